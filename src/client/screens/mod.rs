//! One file for each of the player's screens.

mod arena;
mod bindings;
mod handling;
mod lobby;
mod main_menu;
mod modes;
mod pause;
mod play;
mod plots;
mod preview;
mod records;
mod replays;
mod results;
mod review;
mod settings;
mod viewer;

use bevy::prelude::*;

pub(super) use arena::layouts;
pub(super) use viewer::watch;

use super::{
    FrameSystems,
    session::Session,
    state::{AppState, MenuPage, ResultsPage, open_page},
    ui::Ui,
    words::{clock, grouped},
};
use crate::{
    rules::{Ranking, Rules},
    store::Run,
};

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((
        preview::plugin,
        lobby::plugin,
        viewer::plugin,
        replays::plugin,
        bindings::plugin,
        handling::plugin,
    ));
    let menus = (
        main_menu::show.run_if(in_state(MenuPage::Main)),
        modes::show.run_if(in_state(MenuPage::Modes)),
        records::show.run_if(in_state(MenuPage::Records)),
        settings::show.run_if(in_state(MenuPage::Settings)),
    );
    let game = (
        play::show.run_if(in_state(AppState::Playing)),
        pause::show.run_if(in_state(AppState::Paused)),
        results::show.run_if(in_state(ResultsPage::Summary)),
        review::show.run_if(in_state(ResultsPage::Review)),
    );
    app.add_systems(Update, (menus, game.run_if(resource_exists::<Session>)).in_set(FrameSystems::Screen));
}

fn open(commands: &mut Commands, page: MenuPage) {
    commands.queue(move |world: &mut World| open_page(world, page));
}

fn quit_to_menu(world: &mut World) {
    super::session::end(world);
    open_page(world, MenuPage::Main);
}

/// A game's result, in the terms that its ruleset ranks by.
fn result_of(run: &Run, rules: &Rules) -> String {
    let grade = run.grade.and_then(|grade| rules.ruleset().grades.get(usize::from(grade)));
    match (rules.ruleset().ranking, grade) {
        (Ranking::Time, _) if run.reached_goal => clock(run.ms, 2),
        (Ranking::Time, _) => "–".into(),
        (Ranking::Lines, _) => run.lines.to_string(),
        (Ranking::Grade, Some(grade)) => format!("{} · {}", grade.name, grouped(run.score)),
        _ => grouped(run.score),
    }
}

/// A seat's name as replays store it, for people.
fn seat_name(ui: &Ui, stored: &str) -> String {
    match stored.split_once('-') {
        Some(("player", number)) => ui.say_with("seat.player", &[number]),
        Some(("bot", level)) => ui.say_with("seat.bot", &[level]),
        _ if stored.is_empty() => ui.say("seat.you"),
        _ if stored == "tbp" => ui.say("seat.outside"),
        _ => ui.say_with("seat.simulated", &[stored]),
    }
}

/// Steps through `0..count`, round and round.
fn cycle(index: usize, step: i32, count: usize) -> usize {
    (index as i32 + step).rem_euclid(count.max(1) as i32) as usize
}
