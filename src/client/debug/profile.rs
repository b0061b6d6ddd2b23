//! Times each system of `Step`, by playing the last seconds again in a world of their own.

use std::time::{Duration, Instant};

use bevy::{ecs::system::BoxedSystem, prelude::*};
use bevy_egui::egui;

use crate::{
    replay::{Game, Track},
    sim::{Step, bare_world, step_systems},
};

const SECONDS: u32 = 10;

#[derive(Resource)]
struct Timed(Vec<(&'static str, BoxedSystem, Duration)>);

/// Nanoseconds a pass, the stopwatch's own included.
fn measure(track: &Track) -> Vec<(&'static str, f64)> {
    let mut world = bare_world();
    let game = Game::load(&mut world, track);
    game.seek(&mut world, track.summary.ticks - track.setup.rules.rate().tick_at(SECONDS));
    let mut systems: Vec<_> = step_systems().into_iter().map(|(name, system)| (name, system, Duration::ZERO)).collect();
    systems.iter_mut().for_each(|(_, system, _)| drop(system.initialize(&mut world)));
    let mut step = Schedule::new(Step);
    step.add_systems(run_timed);
    world.insert_resource(Timed(systems));
    world.add_schedule(step);
    let passes = f64::from(game.advance(&mut world, track.summary.ticks).max(1));
    world.resource::<Timed>().0.iter().map(|(name, _, spent)| (*name, spent.as_nanos() as f64 / passes)).collect()
}

fn run_timed(world: &mut World) {
    world.resource_scope(|world, mut timed: Mut<Timed>| {
        for (_, system, spent) in &mut timed.0 {
            let began = Instant::now();
            let _ = system.run((), world);
            *spent += began.elapsed();
        }
    });
}

pub(super) fn table(ui: &mut egui::Ui, world: &World, game: Game, timings: &mut Vec<(&'static str, f64)>) {
    if ui.button(format!("Measure the last {SECONDS} s")).clicked() || timings.is_empty() {
        *timings = measure(&game.track(world, ""));
    }
    let lines: Vec<String> =
        timings.iter().map(|(name, nanoseconds)| format!("{name:<11}{nanoseconds:>7.0} ns a pass")).collect();
    ui.label(egui::RichText::new(lines.join("\n")).monospace().size(11.5));
}
