//! A room or a tournament for a projector. Nobody works it: it shows the way in, and follows the closest fight.

use std::{cmp::Reverse, time::Duration};

use bevy::prelude::*;

use super::{
    bracket::{entering, name_table, overview, round_name, state_of},
    parts::{Go, is_big_screen, is_up, show_waiting},
    room::{room_name, what_is_awaited},
};
use crate::{
    client::{
        base::{AppState, FrameSystems, MenuPage, Navigator, PlayPhase},
        online::{Online, OnlineRequest, Spotlight},
        play::{Fields, Session},
        screens::{
            captions::{name_of, team_name},
            game::{Arena, draw_round},
        },
        ui::{El, QrCode, Ui},
    },
    game::versus::Glimpse,
    online::{
        connection::RemoteRound,
        protocol::{
            Identity, Invitation, MemberView, RoomPhase, RoomView, Target, TournamentPhase,
        },
    },
};

const MARGIN: f32 = 32.0;
const SIDEBAR: f32 = 260.0;
/// It stays with a fight for this long, unless one of the two goes out.
const FIGHT_SHOWN: Duration = Duration::from_secs(8);
const RESULT_SHOWN: Duration = Duration::from_secs(6);

#[derive(Resource, Default, Deref, DerefMut)]
struct WayIn(QrCode);

pub(super) fn plugin(app: &mut App) {
    let has_round = |session: Option<Res<Session>>| {
        session.is_some_and(|session| session.plan.purpose.is_online())
    };
    let screens = (
        draw_between_rounds.run_if(is_up(MenuPage::Room).or_else(is_up(MenuPage::Tournament))),
        draw_result.run_if(in_state(AppState::GameOver).and_then(has_round)),
        draw_sidebar.run_if(
            in_state(AppState::Playing)
                .or_else(in_state(AppState::GameOver))
                .and_then(has_round),
        ),
    );
    app.init_resource::<WayIn>();
    app.add_systems(
        Update,
        screens
            .chain()
            .after(draw_round)
            .run_if(is_big_screen)
            .in_set(FrameSystems::Screen),
    );
    app.add_systems(
        Update,
        (make_room, follow_fight.run_if(is_big_screen)).in_set(FrameSystems::React),
    );
}

fn make_room(ui: Res<Ui>, online: Option<Res<Online>>, mut spotlight: ResMut<Spotlight>) {
    spotlight.sidebar = if is_big_screen(online) && !ui.is_narrow() {
        SIDEBAR
    } else {
        0.0
    };
}

fn way_in(online: &Online) -> Option<Invitation> {
    let tournament = online
        .server_session
        .tournament()
        .map(|view| online.link_to(Some(Target::Tournament(view.code.clone()))));
    tournament.or(online.server_session.invitation())
}

fn follow_fight(
    ui: Res<Ui>,
    online: Res<Online>,
    fields: Fields,
    mut spotlight: ResMut<Spotlight>,
    mut chosen_at: Local<Duration>,
) {
    let Some(round) = online
        .server_session
        .round
        .as_ref()
        .filter(|round| round.outcome.is_none())
    else {
        return;
    };
    let is_in = |&seat: &usize| {
        round
            .seats
            .get(seat)
            .is_some_and(|seat| !seat.standing.is_out)
    };
    if spotlight.seats.len() == 2
        && spotlight.seats.iter().all(is_in)
        && ui.now < *chosen_at + FIGHT_SHOWN
    {
        return;
    }
    let glimpse = |seat: usize| match fields.get(round.seats[seat].game) {
        Some(field) if !round.is_crowd() => Glimpse::of(&field),
        _ => round.seats[seat].glimpse.clone(),
    };
    if let Some(mut pair) =
        closest_fight(round, &Vec::from_iter((0..round.seats.len()).map(glimpse)))
    {
        pair.sort_unstable();
        spotlight.seats = pair.into();
        *chosen_at = ui.now;
    }
}

/// The player who is nearest to the top, and one who aims at them. In a race it is the two leaders. People come before bots.
fn closest_fight(round: &RemoteRound, glimpses: &[Glimpse]) -> Option<[usize; 2]> {
    let rules = round.rules.ruleset();
    let interest = |seat: usize| match rules.garbage.attack {
        Some(_) => glimpses[seat].pressure(rules.well.width),
        None => glimpses[seat].lines as usize,
    };
    let mut seats: Vec<usize> = (0..round.seats.len())
        .filter(|&seat| !round.seats[seat].standing.is_out)
        .collect();
    seats.sort_by_key(|&seat| {
        let identity = &round.seats[seat].card.identity;
        (
            identity.is_bot(),
            identity.name().is_none(),
            Reverse(interest(seat)),
        )
    });
    let (&first, others) = seats.split_first()?;
    let attacker = others
        .iter()
        .find(|&&other| round.seats[other].target == Some(first));
    Some([first, *attacker.or(others.first())?])
}

/// The evening's wins, best first. Bots that only fill seats are left out until they have won.
fn tally(ui: &Ui, room: &RoomView) -> Vec<(String, String)> {
    let is_shown = |member: &&MemberView| {
        member.wins > 0
            || (member.is_seated || member.is_waiting)
                && !matches!(member.identity, Identity::Filler(..))
    };
    let mut members: Vec<&MemberView> = room.members.iter().filter(is_shown).collect();
    members.sort_by_key(|member| Reverse(member.wins));
    let line = |member: &MemberView| {
        let lamp = match room.phase {
            RoomPhase::Lobby if member.is_ready => "● ",
            RoomPhase::Lobby => "○ ",
            _ => "",
        };
        let wins = (member.wins > 0).then(|| format!("★{}", member.wins));
        (
            format!("{lamp}{}", name_of(ui, &member.identity)),
            wins.unwrap_or_default(),
        )
    };
    members.into_iter().map(line).collect()
}

fn draw_between_rounds(
    mut ui: ResMut<Ui>,
    mut online: ResMut<Online>,
    mut code: ResMut<WayIn>,
    mut requests: MessageWriter<OnlineRequest>,
    mut navigator: Navigator,
) {
    let session = &online.server_session;
    if session
        .round
        .as_ref()
        .is_some_and(|round| round.outcome.is_none())
    {
        navigator.play(PlayPhase::Countdown);
    }
    if let Some(link) = way_in(&online) {
        code.show(&link.to_string());
    }
    let size = Vec2::new(ui.size.x - 2.0 * MARGIN, ui.size.y - ui.foot() - 110.0);
    let beside_code = |ui: &Ui, side: f32, content: El| {
        let how = ui.paragraph(
            ui.say(if session.attendance.is_some() {
                "screen.scan"
            } else {
                "room.scan"
            }),
            17.0,
        );
        El::row(24.0).align(AlignItems::Start).child(content).child(
            El::column(8.0)
                .width(side)
                .child(code.draw(ui, side))
                .child(how),
        )
    };
    let (title, state, body) = match (session.tournament(), &session.room) {
        (Some(view), _) => {
            let side = size.x * 0.15;
            let body = match view.phase {
                TournamentPhase::Entering => entering(&ui, view, &code, size),
                _ => beside_code(
                    &ui,
                    side,
                    overview(&ui, view, None, size - Vec2::X * (side + 24.0)),
                ),
            };
            (
                ui.say_with("cup.named", &[&view.code.to_string()]),
                state_of(&ui, view),
                body,
            )
        }
        (None, Some(room)) => {
            let side = (size.x * 0.42).min(size.y - 34.0);
            let names = name_table(&ui, tally(&ui, room), size - Vec2::X * (side + 24.0));
            (
                room_name(&ui, room),
                what_is_awaited(&mut ui, &online, room),
                beside_code(&ui, side, names),
            )
        }
        (None, None) if session.is_entering() || session.attendance.is_some() => {
            let title = ui.say("online.connecting");
            return show_waiting(
                &mut ui,
                title,
                online.destination.server.short(),
                Go::Disconnect,
            );
        }
        (None, None) => {
            online.set_big_screen(false);
            requests.write(if online.destination.is_screen {
                OnlineRequest::Disconnect
            } else {
                OnlineRequest::Leave(MenuPage::Hall)
            });
            return;
        }
    };
    let heading = [ui.text(title, 44.0), El::text(state, 32.0, ui.look.accent)]
        .map(|text| text.bold().within(size.x * 0.48));
    let heading = El::row(24.0)
        .spread()
        .align(AlignItems::Baseline)
        .at(MARGIN, 24.0)
        .width(size.x)
        .children(heading);
    ui.back("screen.leave", Go::BigScreen(false));
    ui.show(El::layer().child(heading).child(body.at(MARGIN, 100.0)));
}

fn draw_result(
    mut ui: ResMut<Ui>,
    online: Res<Online>,
    mut arena: Arena,
    mut navigator: Navigator,
) {
    let Some((round, outcome)) = online
        .server_session
        .round
        .as_ref()
        .and_then(|round| Some((round, round.outcome.as_ref()?)))
    else {
        return;
    };
    match (ui.entered + RESULT_SHOWN).checked_sub(ui.now) {
        Some(left) => ui.wake_in(left),
        None if outcome.is_match_over => navigator.open(MenuPage::Room),
        None => {}
    }
    let winner = outcome
        .seats
        .iter()
        .position(|seat| seat.has_won)
        .map(|seat| &round.seats[seat].card);
    let name = winner.map(|card| {
        card.team
            .map_or(name_of(&ui, &card.identity), |team| team_name(&ui, team))
    });
    let key = if outcome.is_match_over {
        "results.match-won"
    } else {
        "results.round-won"
    };
    let headline = name.map_or(ui.say("results.draw"), |name| ui.say_with(key, &[&name]));
    let width = ui.size.x - arena.spotlight.sidebar;
    let text = El::text(headline, 48.0, ui.look.accent)
        .bold()
        .within(width - 140.0);
    let banner = ui
        .panel()
        .padding(36.0, 22.0)
        .outline(ui.look.accent)
        .child(text);
    let screen = arena.draw(&mut ui, false).child(
        El::column(0.0)
            .centred()
            .at(0.0, 0.0)
            .width(width)
            .height(ui.size.y)
            .child(banner),
    );
    ui.back("screen.leave", Go::BigScreen(false));
    ui.show(screen);
}

fn draw_sidebar(
    mut ui: ResMut<Ui>,
    online: Res<Online>,
    spotlight: Res<Spotlight>,
    mut code: ResMut<WayIn>,
) {
    let session = &online.server_session;
    let Some((room, round)) = session.room.as_ref().zip(session.round.as_ref()) else {
        return;
    };
    let game = session
        .tournament()
        .and_then(|view| Some((view, view.match_in(&room.code)?)));
    let left = round
        .seats
        .iter()
        .filter(|seat| !seat.standing.is_out)
        .count();
    let state = match game {
        Some((view, game)) => round_name(&ui, view, game),
        None if round.seats.len() > 2 && round.outcome.is_none() => ui.say_with(
            "round.left",
            &[&left.to_string(), &round.seats.len().to_string()],
        ),
        None => ui.title_of(&round.rules),
    };
    let heading = ui
        .text(format!("{} · {state}", room_name(&ui, room)), 24.0)
        .bold()
        .within(ui.size.x - SIDEBAR - 2.0 * MARGIN);
    ui.add_layer(heading.at(24.0, 10.0));
    if spotlight.sidebar == 0.0 {
        return;
    }
    if let Some(link) = way_in(&online) {
        code.show(&link.to_string());
    }
    let side = SIDEBAR - MARGIN;
    let size = Vec2::new(side, ui.size.y - ui.foot() - side - 36.0);
    let standing = match session.tournament() {
        Some(view) => overview(&ui, view, game.map(|(_, game)| game.number), size),
        None => name_table(&ui, tally(&ui, room), size),
    };
    let sidebar = El::column(12.0)
        .at(ui.size.x - SIDEBAR + 12.0, 20.0)
        .child(standing)
        .child(code.draw(&ui, side));
    ui.add_layer(sidebar);
}
