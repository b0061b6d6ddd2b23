//! One file for each of the player's screens, and the parts that several share.

mod captions;
mod game;
mod key_card;
mod menu;
mod plots;
mod replays;
mod settings;

use bevy::prelude::*;

use crate::client::{
    base::{AppState, FrameSystems, MenuPage, ResultsPage, open_page},
    play::{self, Session},
};

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((game::plugin, replays::plugin, menu::plugin, settings::plugin));
}

fn open(commands: &mut Commands, page: MenuPage) {
    commands.queue(move |world: &mut World| open_page(world, page));
}

fn quit_to_menu(world: &mut World) {
    play::end(world);
    open_page(world, MenuPage::Main);
}

/// Steps through `0..count`, round and round.
fn cycle(index: usize, step: i32, count: usize) -> usize {
    (index as i32 + step).rem_euclid(count.max(1) as i32) as usize
}
