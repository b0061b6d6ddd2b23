//! The playfield's components, and the `Step` schedule that holds the rules.
//!
//! A playfield's state is a function of its setup and its own inputs. So nothing here reads a wall
//! clock, uses a float, or keeps state outside the `Field` bundle.

mod active_rules;
mod attack;
mod board;
mod clock;
mod collision;
mod components;
mod edits;
mod exam;
mod field;
mod finesse;
mod garbage;
mod goal;
mod gravity;
mod handling;
mod idle;
mod input;
mod line_clear;
mod locking;
mod log;
mod outbox;
mod queue;
mod random;
mod repeat;
mod revision;
mod rule_query;
mod scoring;
mod script;
mod setup;
mod spawn;
mod stages;
mod when;

use bevy::ecs::{
    prelude::*,
    schedule::{ScheduleLabel, SingleThreadedExecutor},
};

use crate::game::rules::Ticks;

pub use active_rules::ActiveRules;
pub use board::Clear;
pub use board::{Board, CellKind, Paint, Tile};
pub use components::Clock;
pub use components::{ActivePiece, Contact, Falling, Firing, Intent, Phase, Timers, TurnTried};
pub use field::{Field, FieldRef, FieldView, view};
pub use garbage::Incoming;
pub use handling::{Handling, Timing, WholeHandling};
pub use line_clear::Clearance;
pub use log::Button;
pub use log::{AfterSteer, Edit, GivenLock, Input, Inputs, Logged, Nudge, Offer, Steer};
pub use outbox::Ending;
pub use outbox::{Cue, Lock, LockCause, Outbox, Outcome, Spin, Volleys};
pub use queue::{Dealt, Queue};
pub use random::{Random, Stream};
pub use repeat::{ButtonSet, Buttons};
pub use revision::RulesRevision;
pub use scoring::Score;
pub use script::{ScriptCase, ScriptResult, run_script, run_tokens};
pub use setup::{Position, Setup};
pub use stages::{MeasureReader, StageProgress};

/// One pass advances every playfield that has a tick due.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
pub struct Step;

/// Lists the systems of `Step` once, in order, for both the schedule and the overlay's timings.
macro_rules! step_systems {
    ($($module:ident :: $system:ident),* $(,)?) => {
        fn step_schedule() -> Schedule {
            let mut schedule = Schedule::new(Step);
            schedule.set_executor(SingleThreadedExecutor::new());
            // No system here has `Commands`.
            schedule.set_apply_final_deferred(false);
            schedule.add_systems(($($module::$system),*).chain());
            schedule
        }

        /// Each system of `Step` by itself, with its file's name.
        pub(crate) fn step_systems() -> Vec<(&'static str, bevy::ecs::system::BoxedSystem)> {
            vec![$((stringify!($module), Box::new(IntoSystem::into_system($module::$system)))),*]
        }
    };
}

step_systems![
    idle::skip_idle_ticks,
    clock::count_tick,
    input::read_inputs,
    edits::apply_edits,
    gravity::apply_gravity,
    collision::move_piece,
    locking::lock_piece,
    line_clear::clear_lines,
    scoring::award_points,
    garbage::exchange_garbage,
    when::fire_rules,
    // Before the spawn, so that a finishing clear beats a block-out.
    goal::judge_game,
    spawn::spawn_piece,
];

pub fn install(world: &mut World) {
    world.add_schedule(step_schedule());
}

/// A world that holds nothing but the rules.
pub fn bare_world() -> World {
    let mut world = World::new();
    install(&mut world);
    world
}

/// Spawns a playfield with its first piece in hand.
pub fn spawn_field(world: &mut World, setup: &Setup) -> Entity {
    let field = world.spawn(Field::new(setup).about_to_start()).id();
    world.run_schedule(Step);
    field
}

/// Runs `Step` until the playfield reaches `tick`, its game ends, or it has taken `most_work`.
/// Returns the work that it took, in plain passes.
pub fn run_until(world: &mut World, field: Entity, tick: Ticks, most_work: u64) -> u64 {
    let Some(mut clock) = world.get_mut::<Clock>(field) else {
        return 0;
    };
    clock.ask_for(tick);
    if !clock.is_behind() {
        return 0;
    }
    world.schedule_scope(Step, |world, step| {
        let mut work = 0;
        while let Some(mut clock) = world.get_mut::<Clock>(field) {
            work += u64::from(std::mem::take(&mut clock.extra_work));
            if work >= most_work {
                // Or the passes of another playfield in this world would play it on.
                let reached = clock.tick;
                clock.ask_for(reached);
            }
            if !clock.is_behind() {
                break;
            }
            step.run(world);
            work += 1;
        }
        work
    })
}

/// One pass in which no time goes by: inputs act, but gravity and the timers stand still.
pub fn run_timeless(world: &mut World, field: Entity) {
    if let Some(mut clock) = world.get_mut::<Clock>(field) {
        clock.timeless_due = true;
        world.run_schedule(Step);
    }
}

#[cfg(test)]
pub mod tests;
