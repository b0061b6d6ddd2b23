//! The game being played: how it starts, goes on to the next round, and ends.

mod commands;
mod driver;
mod fields;
mod fumen;
mod live_board;
mod plan;
mod playback;
mod reload;
mod saving;
mod teaching;
mod undo;

use std::time::Duration;

use bevy::prelude::*;

use crate::{
    client::{
        base::{AppState, FrameSystems, Notices, PlayPhase},
        files::{self, Catalog, Prefs, Watched},
    },
    data::FileError,
    replay::{Game, Replay, Track, Undo},
    rules::{Curve, RuleSource, Ticks},
    sim::{Edit, Input, Random, Setup},
    store::ReplayId,
    versus::Seat,
};

pub(super) use commands::{RESTART_HOLD, pause, restart, resume};
pub(super) use driver::{COUNT, FieldEvents, GameTimer, publish, sync_buttons};
pub(super) use fields::Fields;
pub(super) use fumen::{copy_fumen, paste_fumen};
pub(super) use live_board::LiveBoard;
pub(super) use plan::{Mode, Plan, Who};
pub(super) use playback::{SPEEDS, Viewer, watch};
pub(super) use saving::Verdict;
pub(super) use teaching::Coaching;

#[derive(Resource)]
pub(super) struct Session {
    pub plan: Plan,
    /// An undo or the overlay makes this game practice, but not the next.
    first_mode: Mode,
    /// Never empty.
    pub seats: Vec<Seat>,
    pub id: ReplayId,
    date: u64,
    /// Of the rules that this game began with.
    pub fingerprint: u64,
    /// The rounds of a match that are over.
    rounds: Vec<Vec<Track>>,
    pub wins: [u8; 2],
    undo: Undo,
    /// Since when the restart key has been down.
    pub restart_held: Option<Duration>,
    /// Why the rule files cannot be read at the moment.
    pub problem: Option<FileError>,
    /// The files hold a change that only a new game can take.
    pub needs_restart: bool,
    pub coaching: Coaching,
    pub verdict: Option<Verdict>,
    saved_at: Option<Ticks>,
}

/// For sounds that no playfield makes.
#[derive(Message, Clone, Copy)]
pub(super) enum Beat {
    Count,
    Go,
    Fault,
}

impl Session {
    pub fn is_solo(&self) -> bool {
        self.seats.len() == 1
    }

    pub fn game(&self) -> Game {
        self.seats[0].game
    }

    pub fn allows_help(&self) -> bool {
        self.is_solo() && (self.plan.mode != Mode::Ranked || self.plan.rules.ruleset().undo)
    }

    pub fn is_saved(&self) -> bool {
        self.saved_at.is_some()
    }

    pub fn is_decided(&self) -> bool {
        self.is_solo() || self.wins.contains(&self.plan.wins_needed)
    }
}

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<GameTimer>().init_resource::<Watched>().add_message::<FieldEvents>().add_message::<Beat>();
    app.add_plugins(playback::plugin);
    let playing = (
        driver::count_down.run_if(in_state(PlayPhase::Countdown)),
        driver::drive.run_if(in_state(PlayPhase::Running)),
        commands::handle_shortcuts,
        saving::autosave,
    );
    app.add_systems(
        Update,
        playing
            .chain()
            .run_if(in_state(AppState::Playing).and_then(resource_exists::<Session>))
            .in_set(FrameSystems::Play),
    );
    app.add_systems(
        Update,
        (live_board::run.run_if(resource_exists::<LiveBoard>), commands::follow_pads).in_set(FrameSystems::Play),
    );
    app.add_systems(Update, (reload::reload_rules, teaching::teach).in_set(FrameSystems::React));
}

fn fresh_seed() -> u64 {
    use std::hash::{BuildHasher, RandomState};
    RandomState::new().hash_one(0)
}

/// Starts a game, after saving any that is running.
pub(super) fn start(world: &mut World, plan: Plan) {
    end(world);
    if let Some(seats) = seat_players(world, &plan, 0) {
        begin(world, plan, seats, None);
    }
}

fn seat_players(world: &mut World, plan: &Plan, round: usize) -> Option<Vec<Seat>> {
    let seed =
        plan.seed.map_or_else(fresh_seed, |seed| if round == 0 { seed } else { Random::nth_seed(seed, round as u32) });
    let plain = Setup { position: plan.position.clone(), ..Setup::new(&plan.rules, seed) };
    // An edit may have taken away the level or the room that the game began with.
    let setup = plain
        .clone()
        .at_level(plan.level)
        .ok()
        .filter(|setup| setup.validate().is_ok())
        .unwrap_or_else(|| Setup::new(&plan.rules, seed));
    let pilot = |(who, _): &(Who, u32)| {
        if let Who::Bot(bot) = who { bot.pilot(&plan.rules, fresh_seed(), true).map(Some) } else { Ok(None) }
    };
    let pilots: Result<Vec<_>, String> = plan.seats.iter().map(pilot).collect();
    let pilots = pilots.map_err(|why| world.resource_mut::<Notices>().warn("notice.plain", &[&why])).ok()?;
    let seat = |((who, attack), pilot): (&(Who, u32), _)| {
        let handling =
            who.listener(world.resource::<Prefs>()).map(|listener| listener.profile.handling).unwrap_or_default();
        Seat::new(Game::start(world, &Setup { handling, ..setup.clone() }), pilot, *attack)
    };
    Some(plan.seats.iter().zip(pilots).map(seat).collect())
}

fn begin(world: &mut World, plan: Plan, seats: Vec<Seat>, identity: Option<(ReplayId, u64)>) {
    let now = jiff::Timestamp::now();
    let stamp = now.strftime("%Y%m%d-%H%M%S").to_string();
    let (id, date) = identity
        .unwrap_or_else(|| (ReplayId::new(&stamp, plan.rules.name(), fresh_seed()), now.as_second().max(0) as u64));
    world.resource_mut::<GameTimer>().slowness = 0.0;
    let fingerprint = plan.rules.fingerprint();
    files::load_table(world, fingerprint);
    reload::watch_files(world, &plan);
    let (undo, coaching) = (Undo::default(), Coaching::default());
    world.insert_resource(Session {
        first_mode: plan.mode,
        plan,
        seats,
        id,
        date,
        fingerprint,
        undo,
        coaching,
        rounds: Vec::new(),
        wins: [0; 2],
        restart_held: None,
        problem: None,
        needs_restart: false,
        verdict: None,
        saved_at: None,
    });
    resume(world);
}

pub(super) fn next_round(world: &mut World) {
    let Some(mut session) = world.remove_resource::<Session>() else { return };
    if let Some(seats) = seat_players(world, &session.plan, session.rounds.len()) {
        std::mem::replace(&mut session.seats, seats).iter().for_each(|seat| seat.game.despawn(world));
        session.verdict = None;
        session.saved_at = None;
    }
    world.insert_resource(session);
    resume(world);
}

/// Saves the game as it stands, and takes it away.
pub(super) fn end(world: &mut World) {
    saving::save(world);
    if let Some(session) = world.remove_resource::<Session>() {
        session.seats.iter().for_each(|seat| seat.game.despawn(world));
        files::refresh_resume(world.resource());
    }
}

/// Seats the player in a recorded game at `tick`.
fn sit_in(world: &mut World, track: &Track, tick: Ticks, mode: Mode) -> (Plan, Seat) {
    end(world);
    let game = Game::load(world, track);
    game.seek(world, tick);
    game.cut(world);
    let Setup { rules, level, position, .. } = &track.setup;
    let fingerprint = rules.fingerprint();
    let listed = world.resource::<Catalog>().entries.iter().find(|entry| entry.fingerprint == fingerprint);
    let plan = Plan::solo(listed.map(|entry| RuleSource::named(&entry.name)), rules);
    (Plan { level: Some(*level), position: position.clone(), mode, ..plan }, Seat::new(game, None, 100))
}

/// Goes on with an unfinished game, paused.
pub(super) fn continue_game(world: &mut World, id: ReplayId, replay: &Replay) {
    // Another copy of the game may have finished it since the menu looked.
    if replay.finished {
        return world.resource_mut::<Notices>().tell("notice.finished", &[]);
    }
    let mode = if replay.practice { Mode::Practice } else { Mode::Ranked };
    let (plan, seat) = sit_in(world, replay.first(), replay.first().summary.ticks, mode);
    begin(world, plan, vec![seat], Some((id, replay.date)));
    pause(world);
}

/// Plays on from any moment of a replay, as practice, perhaps on another curve.
pub(super) fn take_over(world: &mut World, track: &Track, tick: Ticks, curve: Option<Curve>) {
    let last_alive = track.summary.ticks - Ticks(track.summary.ending.is_some().into());
    let (mut plan, seat) = sit_in(world, track, tick.min(last_alive), Mode::Practice);
    if let Some(rules) = curve.and_then(|curve| plan.rules.with_curve(curve).ok()) {
        seat.game.push(world, Ticks::ZERO, Input::Edit(Edit::Retune(rules.speeds().curve.clone())));
        plan.source = None;
        plan.rules = rules;
    }
    begin(world, plan, vec![seat], None);
}
