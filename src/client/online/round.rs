//! Makes the server's round the game being played, and keeps its `Match` and timer in step with the server.
//! The window's one driver then plays it like any other.

use std::time::Duration;

use bevy::prelude::*;

use super::{Online, OnlineRequest, Spotlight};
use crate::{
    client::{
        base::Jobs,
        controls::Pads,
        play::{
            GameResult, GameTimer, Mode, Plan, Purpose, SeatPlan, Session, SessionRequest, Who,
        },
    },
    game::{
        replay::Replay,
        rules::Ticks,
        sim::Setup,
        versus::{Controller, Glimpse, Match, ProfileId},
    },
    online::{
        connection::{RemoteRound, ServerSession},
        protocol::{BoardName, JoinRequest, Question, RoomKind},
    },
};

pub(super) fn join_new_round(
    mut online: ResMut<Online>,
    mut requests: MessageWriter<SessionRequest>,
    mut commands: Commands,
) {
    if !std::mem::take(&mut online.has_new_round) {
        return;
    }
    let Some((room, round)) = online
        .server_session
        .room
        .as_ref()
        .zip(online.server_session.round.as_ref())
    else {
        return;
    };
    let mut plan = Plan {
        seats: Vec::new(),
        purpose: Purpose::Online,
        wins_needed: room.settings.wins_needed,
        ..Plan::solo(None, &round.rules)
    };
    // The daily challenge deals known pieces, so like any seeded game it sets no record.
    if matches!(&room.kind, RoomKind::Ranked(board) if board.date().is_some()) {
        plan.mode = Mode::Seeded;
    }
    for (index, seat) in round.seats.iter().enumerate() {
        let is_own = round.own == Some(index);
        plan.seats.push(SeatPlan {
            who: if is_own { Who::ALONE } else { Who::Remote },
            entrant: seat.card.entrant(),
        });
        if !is_own {
            commands
                .entity(seat.game.0)
                .insert(Controller::Remote { until: Ticks::ZERO });
        } else {
            commands
                .entity(seat.game.0)
                .insert((Controller::Local(ProfileId::Solo), Pads::All));
        }
    }
    let seats = round
        .seats
        .iter()
        .map(|seat| (seat.card.entrant(), seat.game))
        .collect();
    // Attacks come from the server, so the seed that would aim them is not needed.
    let mut contest = Match::refereed(&Setup::new(&round.rules, 0), seats);
    contest.score.wins_needed = plan.wins_needed;
    for (index, seat) in round.seats.iter().enumerate() {
        contest.score.set_wins(index, seat.card.wins);
    }
    requests.write(SessionRequest::Join(plan, Box::new(contest)));
}

/// A ranked game is restarted by entering its leaderboard again.
pub(super) fn ask_for_restart(
    mut asked: MessageReader<SessionRequest>,
    online: Res<Online>,
    mut requests: MessageWriter<OnlineRequest>,
) {
    if asked
        .read()
        .any(|request| matches!(request, SessionRequest::Restart))
        && let Some(RoomKind::Ranked(board)) =
            online.server_session.room.as_ref().map(|room| &room.kind)
    {
        requests.write(OnlineRequest::Enter(join_request_for(board)));
    }
}

/// The day may have changed since the board was named.
pub fn undated(board: &BoardName) -> BoardName {
    if board.date().is_some() && board.split().1.is_none() {
        BoardName::today()
    } else {
        board.clone()
    }
}

pub fn join_request_for(board: &BoardName) -> JoinRequest {
    JoinRequest::Ranked(undated(board))
}

pub(super) fn is_online_session(world: &World) -> bool {
    world
        .get_resource::<Session>()
        .is_some_and(|session| session.plan.purpose.is_online())
}

/// Call after any change to the server session: a round that is gone has taken its playfields with it.
pub(super) fn end_session_of_lost_round(world: &mut World, server_session: &ServerSession) {
    let present = server_session
        .round
        .as_ref()
        .and_then(|round| round.games().next());
    if is_online_session(world) && world.get_resource::<Match>().map(Match::game) != present {
        world.remove_resource::<Session>();
        world.remove_resource::<Match>();
        world.remove_resource::<GameResult>();
    }
}

/// Saves a round that is gone before its outcome came. Returns false if it had not begun.
pub(super) fn keep_unfinished(world: &World, replay: Replay) -> bool {
    let has_begun = replay.rounds[0]
        .iter()
        .any(|track| track.summary.ticks > Ticks::ZERO);
    if !has_begun || !is_online_session(world) {
        return false;
    }
    let session = world.resource::<Session>();
    let save = session.saver();
    let replay = session.replay(replay.rounds, replay.finished);
    world
        .resource::<Jobs>()
        .write(move |home| save(home, &replay));
    true
}

/// Sets the timer, how far each remote playfield may be played, and who is out.
pub(super) fn follow_server(world: &mut World, round: &mut RemoteRound, now: Duration) {
    if !is_online_session(world) {
        return;
    }
    let due = round.own_tick_due(world, now);
    let mut timer = world.resource_mut::<GameTimer>();
    timer.elapsed = round.rules.rate().time_of(due);
    timer.starts_in = round.starts_at.saturating_sub(now);

    round.follow_seats(&world.resource::<Spotlight>().seats);
    if round.is_crowd() {
        show_crowd(world, round);
    }
    for (game, until) in round.pace_others(world, now) {
        world
            .entity_mut(game.0)
            .insert(Controller::Remote { until });
    }
    if let Some(own) = round
        .own_seat()
        .filter(|seat| seat.standing.forfeit.is_some())
    {
        world
            .entity_mut(own.game.0)
            .insert(Controller::Remote { until: Ticks::ZERO });
    }
    // A playfield that is played here is out when it gets to its end, a moment after the server has said so.
    let standings = round.seats.iter().enumerate().map(|(index, seat)| {
        let is_out =
            seat.standing.forfeit.is_some() || seat.standing.is_out && !round.is_played_here(index);
        (seat.standing.placing, is_out)
    });
    world.resource_scope(|world, mut contest: Mut<Match>| {
        contest.follow_referee(world, standings, round.outcome.is_some())
    });
}

/// Gives each playfield its glimpse, and stops those that are no longer followed.
fn show_crowd(world: &mut World, round: &RemoteRound) {
    for (index, seat) in round.seats.iter().enumerate() {
        let mut playfield = world.entity_mut(seat.game.0);
        if playfield.get::<Glimpse>() != Some(&seat.glimpse) {
            playfield.insert(seat.glimpse.clone());
        }
        if !round.is_played_here(index) {
            playfield.insert(Controller::Remote { until: Ticks::ZERO });
        }
    }
}

/// Only the server has all of a crowd's round. Its replay takes the place of the player's own part.
pub(super) fn ask_for_whole_round(world: &World, online: &mut Online) {
    let round = online
        .server_session
        .round
        .as_ref()
        .filter(|round| round.is_crowd());
    let session = world
        .get_resource::<Session>()
        .filter(|session| session.is_stored());
    if let Some((outcome, session)) = round.and_then(|round| round.outcome.as_ref()).zip(session) {
        online.wanted_as = Some(session.id.clone());
        online
            .server_session
            .ask(Question::Replay(outcome.game.clone()));
    }
}
