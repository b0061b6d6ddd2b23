//! The live board beside the plots.

use std::time::Duration;

use bevy::prelude::*;
use bevy_egui::egui;

use super::{Studio, Watch};
use crate::{
    client::{
        files::Prefs,
        play::LiveBoard,
        ui::{Ui, egui_layer::paint, short_time},
        view::{Effects, Well},
    },
    rules::{Advance, Axis, Curve, Goal, Levels, Rules, Ruleset, Ticks, TopOut, tidy},
    sim::{Edit, Input, Setup},
};

/// A clicked game is joined this long before its end.
const LAST_SECONDS: f64 = 15.0;

/// The edited rules, held at one point of their curve for as long as one likes.
fn held_at_level(rules: &Rules) -> Rules {
    let set = rules.ruleset();
    let held = Ruleset {
        curve: Curve { by: Axis::Level, ..set.curve.clone() },
        levels: Levels { advance: Advance::Never, ..set.levels },
        top_out: TopOut { forgiven: true, ..set.top_out },
        goal: Goal::Endless,
        ..set.clone()
    };
    Rules::compile(rules.name(), held).unwrap_or_else(|_| rules.clone())
}

/// Makes the board what the designer last asked for, and keeps it on the edited curve.
pub(super) fn keep_up(world: &mut World, studio: &mut Studio) {
    if let Some(watch) = studio.wanted.take() {
        let rules = &studio.document.edited;
        let held = Setup { level: studio.level, ..Setup::new(&held_at_level(rules), 1) };
        match watch {
            Watch::Nobody | Watch::Myself => LiveBoard::open(
                world,
                &Setup { handling: world.resource::<Prefs>().solo.handling, ..held },
                None,
                watch == Watch::Myself,
            ),
            Watch::Player(player) => LiveBoard::open(world, &held, Some(studio.players[player].profile.pilot(1)), true),
            Watch::Ending { player, seed, seconds } => {
                LiveBoard::open(
                    world,
                    &Setup::new(rules, seed),
                    Some(studio.players[player].profile.pilot(seed)),
                    true,
                );
                LiveBoard::skip_to(world, Duration::from_secs_f64((seconds - LAST_SECONDS).max(0.0)));
            }
        }
        studio.watch = watch;
    }
    let Some((game, runs)) = world.get_resource::<LiveBoard>().map(|board| (board.game(), board.runs)) else { return };
    let (field, curve) = (game.view(world), Curve { by: Axis::Level, ..studio.document.curve().clone() });
    let edits = [
        (field.score.level != studio.level).then_some(Edit::Level(studio.level)),
        (*field.active_rules.speeds.curve != curve).then(|| Edit::Retune(curve.into())),
    ];
    if !matches!(studio.watch, Watch::Ending { .. }) && field.inputs.0.is_empty() {
        for edit in edits.into_iter().flatten() {
            game.push(world, Ticks::ZERO, Input::Edit(edit));
            if !runs {
                game.advance(world, game.now(world) + Ticks::ONE);
            }
        }
    }
}

pub(super) fn show(ui: &mut egui::Ui, studio: &mut Studio, game: &mut Ui, world: &World) {
    let Some(board) = world.get_resource::<LiveBoard>() else { return };
    let field = board.game().view(world);
    let (response, painter) = ui.allocate_painter(ui.available_size() - egui::vec2(0.0, 104.0), egui::Sense::click());
    let well = Well::fitted(
        game,
        field.rules(),
        Rect::new(0.0, 18.0, response.rect.width(), response.rect.height().max(40.0)),
    );
    paint(&painter, response.rect.min, &well.draw(game, &field, world.get::<Effects>(board.game().0), None));
    let position = field.active_rules.speeds.position(field.score.level, field.clock.tick);
    let ms = field.active_rules.speeds.curve.ms(crate::rules::TrackKind::Gravity, position, field.rules().rate());
    let g = tidy(field.rules().rate().frame_ms() / ms.max(0.01), 2);
    ui.label(format!(
        "{} {position}  ·  {}  ·  {g} G",
        game.say(studio.axis_key()),
        game.say_with("studio.a-row", &[&short_time(ms)])
    ));
    ui.horizontal(|ui| {
        if board.runs {
            if ui.button(game.say("studio.stop")).clicked() {
                studio.wanted = Some(Watch::Nobody);
            }
        } else if ui.button(game.say("hint.play")).clicked() || response.clicked() {
            studio.wanted = Some(Watch::Myself);
        }
        egui::ComboBox::from_id_salt("watch").selected_text(game.say("results.watch")).show_ui(ui, |ui| {
            for (index, player) in studio.players.iter().enumerate() {
                if ui.selectable_label(false, player.title(game)).clicked() {
                    studio.wanted = Some(Watch::Player(index));
                }
            }
        });
    });
    ui.weak(match studio.watch {
        Watch::Myself if board.runs => game.say("studio.playing"),
        Watch::Player(player) => game.say_with("studio.watching", &[&studio.players[player].title(game)]),
        Watch::Ending { player, .. } => game.say_with("studio.ending", &[&studio.players[player].title(game)]),
        _ => game.say("studio.idle"),
    });
}
