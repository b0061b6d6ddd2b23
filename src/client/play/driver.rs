//! The only place where real time becomes ticks, keys become logged inputs, and `Step` runs.

use std::time::Duration;

use bevy::prelude::*;

use super::{
    MenuMatch,
    menu_match::stop_when_over_or_left,
    timer::{GameTimer, STALL, SetTheClock, Travel},
};
use crate::{
    client::{
        base::{Frame, FrameSystems, PlayPhase, add_request},
        controls::{Devices, Listener, Pads},
        files::Prefs,
    },
    game::{
        replay::{Game, Undo},
        rules::Ticks,
        sim::{Button, Cue, FieldView, Input, Lock, Outbox},
        versus::{Controller, Match},
    },
    store::KeyAction,
};

/// The clock on screen shows tenths.
const CLOCK_STEP_MS: u64 = 100;
/// How far ahead of the timer a playfield may run, so that a key acts in the frame that it came in.
const BORROWED_MS: u32 = 8;
/// Often enough for remote playfields to move smoothly, and it leaves the machine free for the player's keys.
const REMOTE_FRAME: Duration = Duration::from_millis(33);
const GLIMPSE_FRAME: Duration = Duration::from_millis(200);

/// A playfield's outbox, for sound and effects.
#[derive(Message, Clone)]
pub struct FieldEvents {
    pub game: Game,
    /// A person's playfield, or a replay's at a person's pace.
    pub is_person: bool,
    /// One of a crowd, whose sounds would drown the player's own.
    pub is_silent: bool,
    pub cues: Vec<Cue>,
    pub locks: Vec<Lock>,
}

/// The game being played has jumped in time.
#[derive(Message)]
pub(super) struct Travelled;

/// A playfield's time goes on after it has stood still or jumped.
#[derive(Message)]
pub struct ClockStarted(pub Game);

/// The round has been entered in the `Match`.
#[derive(Message)]
pub(super) struct RoundEnded;

#[derive(Resource, Default, Deref, DerefMut)]
pub(super) struct UndoHistory(pub Undo);

pub(super) fn plugin(app: &mut App) {
    add_request::<Travel>(app);
    app.add_systems(
        Update,
        stop_when_over_or_left
            .run_if(resource_exists::<MenuMatch>)
            .after(travel)
            .in_set(FrameSystems::Travel),
    );
    app.configure_sets(Update, SetTheClock.before(drive).in_set(FrameSystems::Play));
    app.init_resource::<GameTimer>()
        .init_resource::<UndoHistory>();
    app.add_message::<FieldEvents>()
        .add_message::<Travelled>()
        .add_message::<ClockStarted>()
        .add_message::<RoundEnded>();
    app.add_systems(
        Update,
        (
            drive.in_set(FrameSystems::Play),
            travel.in_set(FrameSystems::Travel),
        ),
    );
}

pub(super) fn drive(world: &mut World) {
    world.try_resource_scope(|world, mut contest: Mut<Match>| {
        world.resource_scope(|world, mut timer: Mut<GameTimer>| {
            drive_game(world, &mut contest, &mut timer)
        });
    });
    world.try_resource_scope(|world, mut menu_match: Mut<MenuMatch>| {
        drive_menu_match(world, &mut menu_match)
    });
}

/// A round that cannot pause goes on behind a menu, where it gets no keys.
fn drive_game(world: &mut World, contest: &mut Match, timer: &mut GameTimer) {
    let is_running = world
        .get_resource::<State<PlayPhase>>()
        .is_some_and(|phase| *phase.get() == PlayPhase::Running);
    if contest.can_pause() && !is_running || timer.has_stalled(world.resource(), contest) {
        return;
    }
    play_frame(world, contest, timer, is_running);
    if contest.enter_round(world) {
        world.write_message(RoundEnded);
    }
}

fn drive_menu_match(world: &mut World, menu_match: &mut MenuMatch) {
    if menu_match.runs && menu_match.ran {
        play_frame(world, &mut menu_match.contest, &mut menu_match.timer, true);
    } else if menu_match.runs {
        // This frame's time and keys belong to the still screen before it.
        world.write_message_batch(menu_match.contest.games().map(ClockStarted));
        world.resource_mut::<Frame>().wake_now();
    }
    menu_match.ran = menu_match.runs;
}

/// Logs each person's keys, plays the time that has passed, and asks for the next frame that will differ.
fn play_frame(world: &mut World, contest: &mut Match, timer: &mut GameTimer, takes_keys: bool) {
    if contest.can_pause() {
        timer.elapsed += world
            .resource::<Frame>()
            .delta
            .min(STALL)
            .mul_f64(timer.speed);
    }
    let rate = contest.rules().rate();
    let now = contest.now(world);
    let due = rate.ticks_in(timer.elapsed);
    let may_borrow = !timer.is_frozen() && now <= due + rate.ticks(BORROWED_MS);
    let mut target = due.max(now);
    for seat in contest
        .seats()
        .iter()
        .filter(|seat| seat.is_in() && takes_keys)
    {
        if let Some(last) = log_keys(world, seat.game, due)
            && may_borrow
        {
            target = target.max(last);
        }
    }
    advance(world, contest, target, timer.speed);
    if !timer.is_frozen() && !contest.is_round_over() {
        let wait = time_to_next_change(world, contest);
        world.resource_mut::<Frame>().wake_in(wait);
    }
}

/// Runs `Step`, and passes on what happened as `FieldEvents`.
fn advance(world: &mut World, contest: &mut Match, target: Ticks, speed: f64) {
    let is_person = |game: &Game| match world.get(game.0) {
        Some(Controller::Local(_)) => true,
        Some(Controller::Playback { .. }) => speed <= 1.0,
        _ => false,
    };
    let people: Vec<Game> = contest.games().filter(is_person).collect();
    let is_crowd = contest.seats().len() > 2 && !contest.can_pause();
    let mut events = Vec::new();
    contest.advance(world, target, |game, field| {
        let Outbox { cues, locks } = field.outbox;
        if !cues.is_empty() || !locks.is_empty() {
            let is_person = people.contains(&game);
            events.push(FieldEvents {
                game,
                is_person,
                is_silent: is_crowd && !is_person,
                cues: cues.clone(),
                locks: locks.clone(),
            });
        }
    });
    world.write_message_batch(events);
}

/// Logs this frame's keys of the person at a playfield. Returns the tick by which all will have acted.
fn log_keys(world: &mut World, game: Game, due: Ticks) -> Option<Ticks> {
    let (&Controller::Local(profile), &pads) = world
        .entity(game.0)
        .get_components::<(&Controller, &Pads)>()
        .ok()?
    else {
        return None;
    };
    let listener = Listener {
        profile: world.resource::<Prefs>().profile(profile),
        pads,
    };
    let actions = world.resource::<Devices>().actions(listener).into_iter();
    let field = game.view(world);
    let button_of = |action: KeyAction| {
        action
            .button()
            .filter(|button| button.is_logged_under(field.rules().ruleset()))
    };
    let inputs: Vec<Input> = actions
        .filter_map(|(action, down)| {
            button_of(action).map(if down { Input::Press } else { Input::Release })
        })
        .collect();
    if inputs.is_empty() {
        return None;
    }
    let needed = if field.rules().rate().is_frames() {
        1
    } else {
        inputs.len() + field.inputs.0.len()
    };
    let needed = Ticks(needed as u32);
    // The keys woke this frame, so they belong at its end.
    let first = (due + Ticks::ONE - needed).max(field.clock.tick + Ticks::ONE);
    for input in inputs {
        game.push(world, first, input);
    }
    Some(first + needed - Ticks::ONE)
}

fn time_to_next_change(world: &World, contest: &Match) -> Duration {
    let wait = |game: Game| match world.get(game.0) {
        Some(Controller::Local(_)) => quiet_time(&game.view(world)),
        // One of a crowd that is only glimpsed, a few times a second.
        Some(Controller::Remote { until: Ticks::ZERO }) if contest.is_crowd() => GLIMPSE_FRAME,
        Some(Controller::Remote { .. }) => REMOTE_FRAME,
        _ => Duration::ZERO,
    };
    contest
        .seats()
        .iter()
        .filter(|seat| seat.is_in())
        .map(|seat| wait(seat.game))
        .min()
        .unwrap_or(REMOTE_FRAME)
}

/// How long the picture will stay as it is if no key is pressed. Drawing no sooner leaves the
/// machine free to answer the next key at once.
fn quiet_time(field: &FieldView) -> Duration {
    let rate = field.rules().rate();
    let held = field.buttons.held;
    let Some(falling) = field.in_hand() else {
        return Duration::ZERO;
    };
    if !field.inputs.0.is_empty() || held.has(Button::SoftDrop) {
        return Duration::ZERO;
    }
    if field.active_rules.rests(field.board, falling) {
        return Duration::ZERO;
    }
    let repeats = [Button::Left, Button::Right]
        .into_iter()
        .zip(field.buttons.repeat_in)
        .filter(|(button, _)| held.has(*button));
    let next_move = repeats.map(|(_, wait)| {
        if field.timing.shared_counter {
            Ticks::ZERO
        } else {
            wait
        }
    });
    let ticks = next_move.fold(
        field
            .timers
            .fall
            .ticks_to_spare(field.active_rules.speed.gravity)
            + Ticks::ONE,
        Ticks::min,
    );
    rate.time_of(ticks).min(Duration::from_millis(
        CLOCK_STEP_MS - rate.ms(field.clock.tick) % CLOCK_STEP_MS,
    ))
}

pub(super) fn travel(world: &mut World) {
    let jumps: Vec<Travel> = world.resource_mut::<Messages<Travel>>().drain().collect();
    for jump in jumps {
        match jump {
            Travel::Undo => travel_by_piece(world, Undo::undo),
            Travel::Redo => travel_by_piece(world, Undo::redo),
            Travel::MenuMatch(tick) => {
                world.try_resource_scope(|world, menu_match: Mut<MenuMatch>| {
                    let MenuMatch { contest, timer, .. } = menu_match.into_inner();
                    contest.skip_to(world, tick);
                    timer.follow(world, contest);
                });
            }
        }
    }
}

fn travel_by_piece(world: &mut World, step: fn(&mut Undo, &mut World, Game) -> bool) {
    let Some(game) = world.get_resource::<Match>().map(Match::game) else {
        return;
    };
    if world.resource_scope(|world, mut history: Mut<UndoHistory>| step(&mut history, world, game))
    {
        note_jump(world);
    }
}

/// Call when the game being played has been taken to another moment, and goes on from there.
pub fn note_jump(world: &mut World) {
    world.resource_scope(|world, mut timer: Mut<GameTimer>| timer.follow(world, world.resource()));
    let game = world.resource::<Match>().game();
    world.write_message(Travelled);
    world.write_message(ClockStarted(game));
}
