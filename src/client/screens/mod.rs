//! One file for each of the player's screens, and the parts that several share.

mod captions;
mod game;
mod key_card;
mod learn;
mod menu;
mod online;
mod plots;
mod replays;
mod settings;
mod showing;

use bevy::prelude::*;

use crate::client::{
    base::{AppState, FrameSystems, MenuPage, ResultsPage},
    play::Session,
};

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((game::plugin, learn::plugin, replays::plugin, menu::plugin, online::plugin, settings::plugin));
}

/// Steps through `0..count`, round and round.
fn cycle(index: usize, step: i32, count: usize) -> usize {
    (index as i32 + step).rem_euclid(count.max(1) as i32) as usize
}
