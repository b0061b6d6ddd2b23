//! Keeps the game in progress on disk, and enters a finished one in the records.

use std::time::Duration;

use bevy::prelude::*;

use super::{Mode, Session};
use crate::{
    bot::{Review, review},
    client::{
        base::{AppState, Frame, Jobs, Notices, go},
        files::{Records, refresh_resume},
        ui::Ui,
    },
    replay::{Game, Replay, Tape, Track, is_edited},
    sim::Setup,
    store::Run,
    versus,
};

/// With the time that a write takes, a crash loses under three seconds.
const AUTOSAVE_MS: u32 = 1500;
/// The top-out animation plays, and keys that were meant for the game are ignored.
const AFTERMATH: Duration = Duration::from_millis(900);

/// How a game or a round ended.
pub(in crate::client) struct Verdict {
    pub replay: Replay,
    pub run: Run,
    pub counts: bool,
    /// Its place among the best, from 0.
    pub place: Option<usize>,
    pub winner: Option<usize>,
    /// Until then the board stays up.
    pub shown_from: Duration,
    /// Arrives a moment later, for a solo game.
    pub review: Option<Review>,
}

impl Session {
    fn players(&self) -> Vec<(Game, String)> {
        self.seats.iter().zip(&self.plan.seats).map(|(seat, (who, _))| (seat.game, who.name())).collect()
    }

    fn replay(&self, rounds: Vec<Vec<Track>>, finished: bool) -> Replay {
        Replay { date: self.date, finished, practice: self.plan.mode != Mode::Ranked, rounds }
    }
}

pub(super) fn autosave(world: &mut World) {
    let session = world.resource::<Session>();
    let field = session.game().view(world);
    if field.clock.tick >= session.saved_at.unwrap_or_default() + field.rules().rate().ticks(AUTOSAVE_MS) {
        save(world);
    }
}

/// Writes an unfinished game, if it has moved on. One that was left before it began is not worth a file.
pub(super) fn save(world: &mut World) {
    let Some(session) = world.get_resource::<Session>().filter(|session| session.verdict.is_none()) else { return };
    let (field, tape) = (session.game().view(world), session.game().tape(world));
    let now = field.clock.tick;
    if session.saved_at == Some(now) || field.ending().is_some() || tape.inputs.is_empty() && field.seconds() < 1 {
        return;
    }
    let (id, mut replay, seats) =
        (session.id.clone(), session.replay(session.rounds.clone(), false), session.players());
    let tracks: Vec<_> = seats
        .into_iter()
        .filter_map(|(game, player)| {
            let field = game.view(world).snapshot();
            let later = world.get_mut::<Tape>(game.0)?.track_later(&field.view());
            Some(move || Track { player, ..later() })
        })
        .collect();
    world.resource::<Jobs>().write(move |home| {
        replay.rounds.push(tracks.into_iter().map(|track| track()).collect());
        home.save_replay(&id, &replay)
    });
    world.resource_mut::<Session>().saved_at = Some(now);
}

pub(super) fn finish(world: &mut World) {
    let jobs = world.resource::<Jobs>().clone();
    let shown_from = world.resource::<Frame>().now + AFTERMATH;
    world.resource_scope(|world, mut session: Mut<Session>| {
        let tracks = session.players().iter().map(|(game, name)| game.track(world, name)).collect();
        let winner = versus::winner(world, &session.seats);
        session.rounds.push(tracks);
        winner.into_iter().for_each(|seat| session.wins[seat] += 1);
        for why in session.seats.iter().filter_map(|seat| seat.forfeit.as_ref()) {
            world.resource_mut::<Notices>().warn("notice.forfeit", &[why]);
        }
        let replay = session.replay(session.rounds.clone(), session.is_decided());
        let (id, saved) = (session.id.clone(), replay.clone());
        jobs.write(move |home| home.save_replay(&id, &saved));
        let run = Run::of(&session.game().view(world), session.id.clone(), session.date);
        let counts = session.is_solo()
            && !replay.practice
            && !is_edited(&replay.first().inputs)
            && starts_fairly(&replay.first().setup);
        let place = if counts { enter_record(world, &session, &run) } else { None };
        if session.is_solo() {
            let (id, track) = (session.id.clone(), replay.first().clone());
            jobs.spawn(
                move || review(&track),
                move |world, review| {
                    let session = world.get_resource_mut::<Session>().filter(|session| session.id == id);
                    if let Some(verdict) = session.and_then(|session| session.into_inner().verdict.as_mut()) {
                        verdict.review = Some(review);
                    }
                },
            );
        }
        session.verdict = Some(Verdict { replay, run, counts, place, winner, shown_from, review: None });
    });
    refresh_resume(&jobs);
    world.resource_mut::<Ui>().focus.guard_until(shown_from);
    go(world, AppState::GameOver);
}

fn enter_record(world: &mut World, session: &Session, run: &Run) -> Option<usize> {
    let tape = session.game().tape(world);
    let (rules, marks, run) = (tape.setup.rules.clone(), tape.marks.clone(), run.clone());
    let place =
        world.resource_mut::<Records>().tables.entry(session.fingerprint).or_default().add(&rules, &run, &marks);
    world.resource::<Jobs>().write(move |home| home.add_record(&rules, &run, &marks));
    place
}

/// The command line can start a game at a level that the menu does not offer, where points come cheap.
fn starts_fairly(setup: &Setup) -> bool {
    let levels = setup.rules.ruleset().levels;
    setup.level <= levels.highest_start.unwrap_or(levels.first)
}
