//! The overlay's cheats, and what it draws over the well.

use bevy::prelude::*;
use bevy_egui::egui;

use super::travel::go_to;
use crate::{
    client::{
        play::GameTimer,
        ui::{
            FOOT, Quad, Ui,
            egui_layer::{colour, paint},
        },
        view::layouts,
    },
    grid::PieceId,
    replay::Game,
    rules::Ticks,
    sim::{Edit, Input},
    versus::Match,
};

fn cheat(world: &mut World, game: Game, edit: Edit) {
    game.cut(world);
    game.push(world, Ticks::ZERO, Input::Edit(edit));
    if world.resource::<GameTimer>().is_frozen() {
        go_to(world, game, game.now(world) + Ticks::ONE);
    }
}

pub(super) fn controls(ui: &mut egui::Ui, world: &mut World, game: Game, paints: &mut bool) {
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
    let contest = world.resource::<Match>();
    let (game, ui) = (contest.game(), world.resource::<Ui>());
    let field = game.view(world);
    let well = layouts(ui, field.rules(), contest.seats().len(), FOOT, 0.0)[0].well;
    if let Some(falling) = &field.active.falling {
        let (piece, at) = (field.active_rules.piece(falling), falling.place);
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
        .filter(|_| paints && contest.is_solo() && fills != erases && !context.is_pointer_over_egui())
        .and_then(|at| well.cell_at(Vec2::new(at.x, at.y)));
    if let Some(cell) = cell.filter(|&cell| field.board.grid().blocked(cell) != fills) {
        cheat(world, game, Edit::Paint { cell, filled: fills });
    }
}
