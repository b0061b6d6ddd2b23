//! What a player can do to a game besides playing it: pause, restart, undo, ask for a hint.

use std::time::Duration;

use bevy::prelude::*;

use super::{GameTimer, Plan, Session, Who, saving, start, teaching, undo::travel};
use crate::{
    client::{
        base::{AppState, Frame, Notices, PlayPhase, go},
        controls::{Devices, Listener},
        files::Prefs,
    },
    store::Action,
};

/// A slip of the finger is shorter than this.
pub(in crate::client) const RESTART_HOLD: Duration = Duration::from_millis(400);
/// A game is put away at this length, well inside what a replay can hold.
const LONGEST_SECONDS: u32 = 12 * 60 * 60;

pub(in crate::client) fn pause(world: &mut World) {
    saving::save(world);
    world.resource_mut::<Session>().restart_held = None;
    go(world, AppState::Paused);
}

/// Counts down, and then plays.
pub(in crate::client) fn resume(world: &mut World) {
    world.resource_mut::<GameTimer>().countdown = None;
    go(world, AppState::Playing);
    go(world, PlayPhase::Countdown);
}

pub(in crate::client) fn restart(world: &mut World) {
    if let Some(plan) =
        world.get_resource::<Session>().map(|session| Plan { mode: session.first_mode, ..session.plan.clone() })
    {
        start(world, plan);
    }
}

pub(super) fn handle_shortcuts(world: &mut World) {
    let (session, devices, prefs) =
        (world.resource::<Session>(), world.resource::<Devices>(), world.resource::<Prefs>());
    if session.verdict.is_some() {
        return;
    }
    let mut listeners: Vec<Listener> = session.plan.seats.iter().filter_map(|(who, _)| who.listener(prefs)).collect();
    let has_people = !listeners.is_empty();
    if !has_people {
        listeners.push(Listener::everything(&prefs.solo));
    }
    let pressed: Vec<Action> = listeners
        .iter()
        .flat_map(|&listener| devices.actions(listener))
        .filter(|edge| edge.1)
        .map(|edge| edge.0)
        .collect();
    // Whatever the bindings say, there is always a way out.
    let asks_to_pause = pressed.contains(&Action::Pause)
        || devices.presses().any(|edge| matches!(&*edge.control.name, "Escape" | "Start"));
    if asks_to_pause || has_people && (devices.lost_focus && !prefs.tuning || devices.unplugged.is_some()) {
        return pause(world);
    }
    if session.game().view(world).seconds() >= LONGEST_SECONDS {
        world.resource_mut::<Notices>().warn("notice.too-long", &[]);
        return restart(world);
    }
    let restart_is_down = listeners.iter().any(|&listener| devices.is_held(listener, Action::Restart));
    let (now, helps) = (world.resource::<Frame>().now, session.allows_help());
    let held_since =
        pressed.contains(&Action::Restart).then_some(now).or(session.restart_held).filter(|_| restart_is_down);
    world.resource_mut::<Session>().restart_held = held_since;
    if held_since.is_some_and(|since| now >= since + RESTART_HOLD) {
        return restart(world);
    }
    for action in pressed.into_iter().filter(|_| helps) {
        match action {
            Action::Undo | Action::Redo => travel(world, action == Action::Undo),
            Action::Hint => teaching::ask_for_hint(world),
            _ => {}
        }
    }
}

/// A pad that is plugged in again may come back under another entity.
pub(super) fn follow_pads(devices: Res<Devices>, session: Option<ResMut<Session>>, mut gone: Local<Option<Entity>>) {
    *gone = devices.unplugged.or(*gone);
    let (Some(mut session), Some(new)) = (session, devices.plugged_in) else { return };
    let old = gone.take();
    for (who, _) in &mut session.plan.seats {
        if let Who::Sharing { pad: pad @ Some(_), .. } = who
            && *pad == old
        {
            *pad = Some(new);
        }
    }
}
