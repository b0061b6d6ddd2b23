//! The overlay's controls: freezing, stepping and rewinding.

use bevy::prelude::*;
use bevy_egui::egui;

use crate::{
    client::{
        base::Frame,
        play::{GameTimer, Session, note_jump},
    },
    replay::Game,
    rules::Ticks,
    versus::Match,
};

/// Bending time makes a game practice.
fn bend_time(world: &mut World, speed: f64) {
    world.resource_mut::<GameTimer>().speed = speed;
    world.resource_mut::<Session>().become_practice();
    world.resource_mut::<Frame>().wake_now();
}

/// After a freeze, play goes on from the moment that is shown.
pub(in crate::client) fn run_from_here(world: &mut World) {
    if let Some(game) = world.get_resource::<Match>().filter(|contest| !contest.is_round_over()).map(Match::game) {
        game.cut(world);
        note_jump(world);
    }
}

pub(in crate::client) fn go_to(world: &mut World, game: Game, tick: Ticks) {
    bend_time(world, 0.0);
    game.seek(world, tick);
    let field = game.view(world);
    world.resource_mut::<GameTimer>().elapsed = field.rules().rate().time_of(field.clock.tick);
}

pub(super) fn controls(ui: &mut egui::Ui, world: &mut World, game: Game) {
    let (now, before) = (game.now(world), world.resource::<GameTimer>().speed);
    let mut speed = before;
    ui.horizontal(|ui| {
        if ui.button(if speed == 0.0 { "Run from here" } else { "Freeze" }).clicked() {
            speed = if speed == 0.0 { 1.0 } else { 0.0 };
        }
        ui.spacing_mut().slider_width = 80.0;
        ui.add(egui::Slider::new(&mut speed, 0.0..=1.0).fixed_decimals(2).suffix("×"));
    });
    if speed != before {
        bend_time(world, speed);
        if before == 0.0 {
            run_from_here(world);
        }
    }
    let tape = game.tape(world);
    let (end, mut locks) = (tape.end, tape.marks.iter().map(|mark| mark.tick));
    let (before, after) = (locks.clone().rfind(|&tick| tick < now).unwrap_or_default(), locks.find(|&tick| tick > now));
    let mut target = now;
    ui.horizontal(|ui| {
        ui.spacing_mut().button_padding.x = 6.0;
        for (label, tick) in [
            ("‹ piece", before),
            ("‹ tick", now - Ticks::ONE),
            ("tick ›", now + Ticks::ONE),
            ("piece ›", after.unwrap_or(Ticks::NEVER)),
        ] {
            if ui.button(label).clicked() {
                target = tick;
            }
        }
    });
    ui.spacing_mut().slider_width = 180.0;
    ui.add(egui::Slider::new(&mut target.0, 0..=end.0.max(1)).clamping(egui::SliderClamping::Edits));
    if target == Ticks::NEVER {
        target = next_lock(world, game);
    }
    if target != now {
        go_to(world, game, target);
    }
}

/// Plays on until the piece in hand locks, for ten minutes of game time at most.
fn next_lock(world: &mut World, game: Game) -> Ticks {
    let (pieces, limit) =
        (game.view(world).score.pieces, game.now(world) + game.view(world).rules().rate().tick_at(600));
    while game.view(world).score.pieces == pieces && game.now(world) < limit && game.view(world).ending().is_none() {
        game.seek(world, game.now(world) + Ticks(50));
    }
    game.tape(world).start_of(pieces + 1).unwrap_or(game.now(world))
}
