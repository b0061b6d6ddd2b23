//! Who is playing, and what.

use bevy::prelude::*;

use crate::{
    Rules,
    client::{
        ui::{El, Ui, clock, grouped},
        view::Layout,
    },
    rules::Ranking,
    store::Run,
};

/// A seat's name as replays store it, for people.
pub(super) fn seat_name(ui: &Ui, stored: &str) -> String {
    match stored.split_once('-') {
        Some(("player", number)) => ui.say_with("seat.player", &[number]),
        Some(("bot", level)) => ui.say_with("seat.bot", &[level]),
        _ if stored.is_empty() => ui.say("seat.you"),
        _ if stored == "tbp" => ui.say("seat.outside"),
        _ => ui.say_with("seat.simulated", &[stored]),
    }
}

pub(super) fn name_over(ui: &Ui, layout: Layout, name: String) -> El {
    let outer = layout.well.outer();
    let label = El::row(0.0)
        .centred()
        .at(outer.min.x - 60.0, outer.min.y - 2.0 * layout.well.cell - 24.0)
        .width(outer.width() + 120.0);
    label.child(ui.text(name, 17.0).bold().within(outer.width() + 120.0))
}

pub(super) fn corner_title(ui: &Ui, rules: &Rules, note: String) -> El {
    let width = if ui.is_narrow() { 400.0 } else { ((ui.size.x - 640.0) / 2.0).max(150.0) };
    El::column(4.0)
        .at(30.0, 22.0)
        .child(ui.text(ui.title_of(rules), 18.0).bold().within(width))
        .child(ui.dim(note, 14.0).within(width))
}

/// A game's result, in the terms that its ruleset ranks by.
pub(super) fn result_of(run: &Run, rules: &Rules) -> String {
    let grade = run.grade.and_then(|grade| rules.ruleset().grades.get(usize::from(grade)));
    match (rules.ruleset().ranking, grade) {
        (Ranking::Time, _) if run.reached_goal => clock(run.ms, 2),
        (Ranking::Time, _) => "–".into(),
        (Ranking::Lines, _) => run.lines.to_string(),
        (Ranking::Grade, Some(grade)) => format!("{} · {}", grade.name, grouped(run.score)),
        _ => grouped(run.score),
    }
}
