//! The overlay's readings of a playfield.

use bevy::ecs::world::World;
use bevy_egui::egui;

use crate::{
    client::{files::Catalog, play::Session},
    data::Folder,
    replay::{Game, Tape, script_case_of},
    rules::Fall,
    sim::{FieldView, Input},
};

const INPUTS_SHOWN: usize = 5;

pub(super) fn piece(ui: &mut egui::Ui, field: &FieldView, tape: &Tape) {
    let (active_rules, rate) = (field.active_rules, field.rules().rate());
    let name = |dealt: &crate::sim::Dealt| field.rules().piece(dealt.kind).name.as_str();
    let mut lines = vec![format!("tick {}  {:?}", field.clock.tick.0, field.phase)];
    if let Some(falling) = &field.active.falling {
        let (piece, at) = (active_rules.piece(falling), falling.place);
        let inset = piece.shape(at.facing).inset;
        lines.push(format!(
            "{} {:?}, {}-box at ({}, {})",
            piece.name,
            at.facing,
            piece.box_size,
            at.x - inset.0,
            at.y - inset.1
        ));
        lines.push(format!("lock {}/{}, resets {}", field.timers.lock.0, active_rules.speed.lock.0, falling.resets));
    }
    let rows = |fall: Fall| fall.0 as f64 / Fall::ROW.0 as f64;
    lines.push(format!(
        "gravity {:.4} G, owed {:.2}",
        rows(active_rules.speed.gravity) * rate.ticks_per_frame(),
        rows(field.timers.fall)
    ));
    lines.push(format!("repeat in {:?}, held {:?}", field.buttons.repeat_in.map(|wait| wait.0), field.buttons.held));
    lines.push(format!(
        "queue {}, hold {}",
        field.queue.next.iter().map(name).take(14).collect::<String>(),
        field.queue.held.as_ref().map_or("-", name)
    ));
    if let Some(tried) = field.active.last_turn {
        let tests = &field.rules().piece(tried.kind).kicks(tried.from, tried.turn).tests;
        let tests = &tests[..tried.fitted.map_or(tests.len(), |kick| usize::from(kick) + 1)];
        let verdict = tried.fitted.map_or("refused".into(), |kick| format!("kick {} fitted", kick + 1));
        lines.push(format!("{:?}>{:?} {verdict}: {tests:?}", tried.from, tried.from.turned(tried.turn)));
    }
    let played = tape.inputs.partition_point(|logged| logged.tick <= field.clock.tick);
    lines.extend(tape.inputs[..played].iter().rev().take(INPUTS_SHOWN).map(|logged| match &logged.input {
        Input::Edit(edit) => format!("{:>7} {:.28}", logged.tick.0, format!("{edit:?}")),
        input => format!("{:>7} {input:?}", logged.tick.0),
    }));
    ui.label(egui::RichText::new(lines.join("\n")).monospace().size(11.5));
}

pub(super) fn components(ui: &mut egui::Ui, field: &FieldView) {
    for (name, component) in field.components() {
        // The rules are long, and can be read in their files.
        let component = if name == "ActiveRules" { &field.active_rules.speed } else { component };
        ui.collapsing(name, |ui| ui.label(egui::RichText::new(format!("{component:#?}")).monospace().size(11.0)));
    }
}

pub(super) fn copy_button(ui: &mut egui::Ui, world: &World, game: Game) {
    if ui.button("Copy as a script line").clicked() {
        ui.ctx().copy_text(script_line(world, game));
    }
}

pub(in crate::client) fn script_line(world: &World, game: Game) -> String {
    let (field, library) = (game.view(world), &world.resource::<Catalog>().library);
    let name = world.resource::<Session>().plan.source.as_ref().map_or(field.rules().name(), |source| &source.rules);
    let case = script_case_of(&field, game.tape(world), library.portable_name(Folder::Rules, name));
    serde_json::to_string(&case).unwrap_or_default()
}
