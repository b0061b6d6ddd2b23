//! The overlay's controls: freezing, stepping and rewinding, and the cheats.

use bevy::prelude::*;
use bevy_egui::egui;

use crate::{
    client::{
        egui_layer::{colour, paint},
        frame::Frame,
        screens::layouts,
        session::{GameTimer, Mode, Session, sync_buttons},
        ui::{FOOT, Quad, Ui},
    },
    grid::PieceId,
    replay::Game,
    rules::Ticks,
    sim::{Edit, Input},
};

/// Bending time makes a game practice.
fn bend_time(world: &mut World, slowness: f32) {
    world.resource_mut::<GameTimer>().slowness = slowness;
    let plan = &mut world.resource_mut::<Session>().into_inner().plan;
    plan.mode = if plan.mode == Mode::Ranked { Mode::Practice } else { plan.mode };
    world.resource_mut::<Frame>().wake_now();
}

/// After a freeze, play goes on from the moment that is shown.
pub(super) fn run_from_here(world: &mut World) {
    if let Some(game) = world.get_resource::<Session>().filter(|session| session.verdict.is_none()).map(Session::game) {
        game.cut(world);
        sync_buttons(world);
    }
}

fn go_to(world: &mut World, game: Game, tick: Ticks) {
    bend_time(world, 1.0);
    game.seek(world, tick);
    let field = game.view(world);
    world.resource_mut::<GameTimer>().elapsed = field.rules().rate().time_of(field.clock.tick);
}

pub(super) fn controls(ui: &mut egui::Ui, world: &mut World, game: Game) {
    let (now, slowness) = (game.now(world), world.resource::<GameTimer>().slowness);
    let mut speed = 1.0 - slowness;
    ui.horizontal(|ui| {
        if ui.button(if speed == 0.0 { "Run from here" } else { "Freeze" }).clicked() {
            speed = if speed == 0.0 { 1.0 } else { 0.0 };
        }
        ui.spacing_mut().slider_width = 80.0;
        ui.add(egui::Slider::new(&mut speed, 0.0..=1.0).fixed_decimals(2).suffix("×"));
    });
    if speed != 1.0 - slowness {
        bend_time(world, 1.0 - speed);
        if slowness == 1.0 {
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

fn cheat(world: &mut World, game: Game, edit: Edit) {
    game.cut(world);
    game.push(world, Ticks::ZERO, Input::Edit(edit));
    if world.resource::<GameTimer>().slowness == 1.0 {
        go_to(world, game, game.now(world) + Ticks::ONE);
    }
}

pub(super) fn cheats(ui: &mut egui::Ui, world: &mut World, game: Game, paints: &mut bool) {
    let (rules, mut level) = (game.view(world).rules().clone(), game.view(world).score.level);
    ui.checkbox(paints, "Paint cells (right button erases)");
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().button_padding.x = 6.0;
        ui.label("Next");
        for (index, piece) in rules.pieces().iter().enumerate() {
            if ui.button(&piece.name).clicked() {
                cheat(world, game, Edit::NextPiece(PieceId(index as u8)));
            }
        }
    });
    if ui
        .add(egui::Slider::new(&mut level, rules.plotted_levels()).clamping(egui::SliderClamping::Edits).text("level"))
        .changed()
    {
        cheat(world, game, Edit::Level(level));
    }
}

/// Draws the piece's box, and paints cells under the pointer.
pub(super) fn over_the_well(context: &egui::Context, world: &mut World, paints: bool) {
    let session = world.resource::<Session>();
    let (game, ui) = (session.game(), world.resource::<Ui>());
    let field = game.view(world);
    let well = layouts(ui, field.rules(), session.seats.len(), FOOT)[0].well;
    if let Some(falling) = &field.active.falling {
        let (piece, at) = (field.law.piece(falling), falling.place);
        let inset = piece.shape(at.facing).inset;
        let corner = well.corner((at.x - inset.0, at.y - inset.1 + piece.box_size - 1));
        let painter = context.layer_painter(egui::LayerId::background());
        paint(
            &painter,
            egui::Pos2::ZERO,
            &[Quad::new(corner, Vec2::splat(f32::from(piece.box_size) * well.cell), ui.look.accent).outlined(1.0)],
        );
        let centre = well.corner(piece.centre_at(at)) + well.cell / 2.0;
        painter.circle_filled(egui::pos2(centre.x, centre.y), 2.5, colour(ui.look.text));
    }
    let pointer = context.input(|input| input.pointer.hover_pos());
    let is_used = |button: egui::PointerButton| {
        context.input(|input| input.pointer.button_down(button) || input.pointer.button_pressed(button))
    };
    let (fills, erases) = (is_used(egui::PointerButton::Primary), is_used(egui::PointerButton::Secondary));
    let cell = pointer
        .filter(|_| paints && session.is_solo() && fills != erases && !context.is_pointer_over_egui())
        .and_then(|at| well.cell_at(Vec2::new(at.x, at.y)));
    if let Some(cell) = cell.filter(|&cell| field.board.grid().blocked(cell) != fills) {
        cheat(world, game, Edit::Paint { cell, filled: fills });
    }
}
