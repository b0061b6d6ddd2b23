//! The only place where real time becomes ticks, and keys become logged inputs.

use std::time::Duration;

use bevy::prelude::*;

use super::{Beat, Session, pause, saving};
use crate::{
    client::{
        base::{Frame, PlayPhase, go},
        controls::{Devices, Listener},
        files::Prefs,
        ui::Ui,
    },
    replay::Game,
    rules::Ticks,
    sim::{Button, Cue, Edit, FieldView, Input, Lock},
    store::Action,
    versus::{self, Seat},
};

/// One of the countdown's three beats.
pub(in crate::client) const COUNT: Duration = Duration::from_millis(450);
/// A frame this late means that the process stood still, and nobody could play meanwhile.
const STALL: Duration = Duration::from_millis(1000);
/// The clock on screen shows tenths.
const CLOCK_STEP_MS: u64 = 100;

#[derive(Resource, Default)]
pub(in crate::client) struct GameTimer {
    /// Game time. A playfield may be a few ticks ahead of it, having borrowed them for an input.
    pub elapsed: Duration,
    /// Left of the countdown; `None` until its first frame.
    pub countdown: Option<Duration>,
    /// The overlay's slow motion: 0 is full speed, and 1 is frozen.
    pub slowness: f32,
}

/// A playfield's outbox, for sound and effects.
#[derive(Message, Clone)]
pub(in crate::client) struct FieldEvents {
    pub game: Game,
    pub is_person: bool,
    pub cues: Vec<Cue>,
    pub locks: Vec<Lock>,
}

pub(in crate::client) fn publish(game: Game, is_person: bool, field: &FieldView) -> Option<FieldEvents> {
    let outbox = field.outbox;
    (!outbox.cues.is_empty() || !outbox.locks.is_empty()).then(|| FieldEvents {
        game,
        is_person,
        cues: outbox.cues.clone(),
        locks: outbox.locks.clone(),
    })
}

pub(super) fn count_down(world: &mut World) {
    let delta = world.resource::<Frame>().delta.min(COUNT);
    let before = world.resource::<GameTimer>().countdown;
    let left = before.map_or(3 * COUNT, |left| left.saturating_sub(delta));
    world.resource_mut::<GameTimer>().countdown = Some(left);
    let beats = |left: Duration| left.div_duration_f32(COUNT).ceil() as u32;
    if before.map(beats) != Some(beats(left)) {
        world.write_message(if left.is_zero() { Beat::Go } else { Beat::Count });
    }
    world.resource_mut::<Frame>().wake_in(left.saturating_sub(COUNT * beats(left).saturating_sub(1)));
    if left.is_zero() {
        sync_buttons(world);
        go(world, PlayPhase::Running);
    }
}

/// After time has stood still or jumped: makes the playfields' buttons and handling the real ones.
pub(in crate::client) fn sync_buttons(world: &mut World) {
    let (session, settings) = (world.resource::<Session>(), world.resource::<Prefs>().0.clone());
    let people: Vec<_> = session
        .seats
        .iter()
        .zip(&session.plan.seats)
        .filter_map(|(seat, (who, _))| Some((seat.game, who.listener(&settings)?)))
        .collect();
    let field = session.game().view(world);
    world.resource_mut::<GameTimer>().elapsed = field.rules().rate().time_of(field.clock.tick);
    people.into_iter().for_each(|(game, listener)| sync_seat(world, game, listener));
}

pub(super) fn sync_seat(world: &mut World, game: Game, listener: Listener) {
    let (field, devices) = (game.view(world), world.resource::<Devices>());
    let mut inputs = Vec::new();
    if field.timing.handling != listener.profile.handling {
        inputs.push(Input::Edit(Edit::Handling(listener.profile.handling)));
    }
    for button in Button::ALL {
        let is_down = matches!(button, Button::Left | Button::Right | Button::SoftDrop)
            && devices.is_held(listener, button.into());
        let last_logged = game.tape(world).inputs.iter().rev().find_map(|logged| match logged.input {
            Input::Press(other) | Input::Held(other) if other == button => Some(true),
            Input::Release(other) if other == button => Some(false),
            _ => None,
        });
        match (last_logged.unwrap_or(false), is_down) {
            (true, false) => inputs.push(Input::Release(button)),
            (false, true) => inputs.push(Input::Held(button)),
            _ => {}
        }
    }
    inputs.into_iter().for_each(|input| game.push(world, Ticks::ZERO, input));
}

pub(super) fn drive(world: &mut World) {
    let (now, delta) = (world.resource::<Frame>().now, world.resource::<Frame>().delta);
    let slowness = world.resource::<GameTimer>().slowness;
    if delta > STALL && slowness < 1.0 && world.resource::<Session>().is_solo() {
        world.resource_mut::<Ui>().focus.guard_until(now + Duration::from_millis(400));
        return pause(world);
    }
    world.resource_scope(|world, mut session: Mut<Session>| {
        let (devices, prefs) = (world.resource::<Devices>(), world.resource::<Prefs>());
        let actions = session
            .plan
            .seats
            .iter()
            .map(|(who, _)| who.listener(prefs).map(|listener| devices.actions(listener)).unwrap_or_default());
        let actions: Vec<_> = actions.collect();
        let mut timer = world.resource_mut::<GameTimer>();
        timer.elapsed += delta.min(STALL).mul_f64((1.0 - slowness).into());
        let elapsed = timer.elapsed;
        play_frame(world, &mut session.seats, elapsed, &actions, slowness < 1.0);
    });
    let session = world.resource::<Session>();
    if session.seats.iter().any(|seat| seat.is_out(world)) {
        saving::finish(world);
    }
}

/// Logs each seat's actions, plays up to `elapsed`, and asks for the next frame that will differ.
pub(super) fn play_frame(
    world: &mut World,
    seats: &mut [Seat],
    elapsed: Duration,
    actions: &[Vec<(Action, bool)>],
    runs: bool,
) {
    let first = seats[0].game;
    let (rate, now) = (first.view(world).rules().rate(), first.now(world));
    let due = rate.ticks_in(elapsed);
    let mut target = due.max(now);
    for (seat, actions) in seats.iter().zip(actions) {
        let inputs: Vec<Input> = actions
            .iter()
            .filter_map(|&(action, down)| action.button().map(if down { Input::Press } else { Input::Release }))
            .collect();
        // The keys woke this frame, so they belong at its end. To act in it, they may borrow ticks.
        let needed = Ticks(if rate.is_frames() {
            inputs.len().min(1)
        } else {
            inputs.len() + seat.game.view(world).inputs.0.len()
        } as u32);
        let first_tick = (due + Ticks::ONE - needed.max(Ticks::ONE)).max(now + Ticks::ONE);
        if !inputs.is_empty() && runs && now <= due + rate.ticks(8) {
            target = target.max(first_tick + needed - Ticks::ONE);
        }
        inputs.into_iter().for_each(|input| seat.game.push(world, first_tick, input));
    }
    let who: Vec<(Game, bool)> = seats.iter().map(|seat| (seat.game, seat.pilot.is_none())).collect();
    let mut happened = Vec::new();
    versus::advance(world, seats, target, |index, field| happened.extend(publish(who[index].0, who[index].1, field)));
    world.write_message_batch(happened);
    let quiet = who
        .iter()
        .map(|&(game, is_person)| if is_person { quiet_time(&game.view(world)) } else { Duration::ZERO })
        .min();
    if runs {
        world.resource_mut::<Frame>().wake_in(quiet.unwrap_or_default());
    }
}

/// How long the picture will stay as it is if no key is pressed. Drawing no sooner leaves the
/// machine free to answer the next key at once.
fn quiet_time(field: &FieldView) -> Duration {
    let (rate, held) = (field.rules().rate(), field.buttons.held);
    let Some(falling) = field.in_hand().filter(|_| field.inputs.0.is_empty() && !held.has(Button::SoftDrop)) else {
        return Duration::ZERO;
    };
    if field.active_rules.rests(field.board, falling) {
        return Duration::ZERO;
    }
    let repeats =
        [Button::Left, Button::Right].into_iter().zip(field.buttons.repeat_in).filter(|(button, _)| held.has(*button));
    let next_move = repeats.map(|(_, wait)| if field.timing.shared_counter { Ticks::ZERO } else { wait });
    let ticks =
        next_move.fold(field.timers.fall.ticks_to_spare(field.active_rules.speed.gravity) + Ticks::ONE, Ticks::min);
    rate.time_of(ticks).min(Duration::from_millis(CLOCK_STEP_MS - rate.ms(field.clock.tick) % CLOCK_STEP_MS))
}
