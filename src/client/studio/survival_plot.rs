//! The lower panel: who is still alive at each level.

use bevy::prelude::Color;
use bevy_egui::egui::{self, Align2, FontId, Mesh, RichText};

use super::{
    Studio, Watch,
    chart::Chart,
    forecast::{GAMES, Series},
};
use crate::{
    client::ui::{
        Ui, clock,
        egui_layer::{bold, colour},
    },
    lab::{Survival, median},
    rules::{Advance, Axis},
};

pub(super) fn colour_of(game: &Ui, player: usize) -> Color {
    game.look.named(["S", "I", "T", "L", "Z", "J", "O"][player % 7])
}

pub(super) fn show(ui: &mut egui::Ui, studio: &mut Studio, game: &Ui) {
    let curves: Vec<(&Series, Survival, f64)> = studio
        .forecast
        .iter()
        .flat_map(|forecast| forecast.series().iter().map(move |series| (forecast, series)))
        .map(|(forecast, series)| {
            let (survival, outcomes) = forecast.survival(series);
            (series, survival, median(outcomes.iter().map(|outcome| outcome.seconds)))
        })
        .collect();
    ui.horizontal_wrapped(|ui| {
        ui.label(RichText::new(game.say("studio.alive")).font(bold(15.0)));
        let played = studio.forecast.as_ref().map_or(0, |forecast| forecast.played());
        ui.weak(game.say_with("studio.games", &[&played.to_string(), &GAMES.to_string()]));
    });
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().button_padding.x = 7.0;
        for (index, player) in studio.players.iter_mut().enumerate() {
            let own = curves
                .iter()
                .find(|(series, survival, _)| series.player == index && !series.is_compared && !survival.0.is_empty());
            let lasts = own.map(|(_, survival, seconds)| {
                format!("  {}{}", clock((seconds * 1000.0) as u64, 0), if survival.wall().is_none() { "+" } else { "" })
            });
            let ink = if player.is_shown { colour_of(game, index) } else { game.look.dim };
            let name = format!(
                "{} {}{}",
                if player.is_shown { "●" } else { "○" },
                player.title(game),
                lasts.unwrap_or_default()
            );
            player.is_shown ^= ui
                .add(
                    egui::Button::new(RichText::new(name).size(13.0).color(colour(ink)))
                        .fill(colour(game.look.background)),
                )
                .clicked();
        }
    });
    let marks = [0, 50, 100].map(|percent| (f64::from(percent) / 100.0, format!("{percent}%")));
    let chart = Chart::new(ui, &game.look, studio.levels, &game.say(studio.axis_key()), &marks);
    for (series, survival, _) in &curves {
        let ink = colour_of(game, series.player);
        let points = || survival.0.iter().filter(|point| (chart.first..=chart.last).contains(&point.level));
        if !series.is_compared {
            let (mut band, tint) = (Mesh::default(), colour(ink).gamma_multiply(0.16));
            for (index, point) in (0..).step_by(2).zip(points()) {
                [point.low, point.high]
                    .into_iter()
                    .for_each(|height| band.colored_vertex(chart.at(point.level, height), tint));
                if index > 0 {
                    band.indices.extend([index - 2, index - 1, index, index - 1, index, index + 1]);
                }
            }
            chart.painter.add(band);
        }
        chart.line(
            points().map(|point| (point.level, point.alive)),
            if series.is_compared { 1.0 } else { 2.5 },
            colour(ink),
        );
        if let [only] = survival.0[..] {
            chart.painter.circle_filled(chart.at(only.level, only.alive), 4.0, colour(ink));
        }
    }
    let rules = studio.document.edited.ruleset();
    if rules.curve.by == Axis::Level && (!rules.has_levels() || rules.levels.advance == Advance::Manual) {
        let (middle, font) = (chart.area.center() - egui::vec2(0.0, 16.0), FontId::proportional(13.0));
        chart.painter.text(middle, Align2::CENTER_CENTER, game.say("studio.one-level"), font, colour(game.look.dim));
    }
    let Some(pointer) = chart.response.hover_pos() else { return };
    let points = curves
        .iter()
        .filter(|curve| !curve.0.is_compared)
        .flat_map(|(series, survival, _)| survival.0.iter().map(move |point| (*series, point)));
    let distance = |(_, point): &(&Series, &crate::lab::Point)| chart.at(point.level, point.alive).distance(pointer);
    let Some((series, point)) =
        points.filter(|(_, point)| point.level <= chart.last).min_by(|a, b| distance(a).total_cmp(&distance(b)))
    else {
        return;
    };
    let at = chart.at(point.level, point.alive);
    chart.painter.circle_filled(at, 4.5, colour(colour_of(game, series.player)));
    let values =
        [&studio.players[series.player].title(game), &point.level.to_string(), &format!("{:.0}", point.alive * 100.0)];
    chart.note(&game.look, at, game.say_with("studio.point", &values.map(String::as_str)));
    if chart.response.clicked() {
        let ended_nearest = series
            .games()
            .into_iter()
            .min_by_key(|(_, outcome)| (!outcome.died(), outcome.position.abs_diff(point.level)));
        studio.wanted = ended_nearest.map(|(number, outcome)| Watch::Ending {
            player: series.player,
            seed: series.trial.seed_of(number),
            seconds: outcome.seconds,
        });
    }
}
