//! Choosing what to play.

mod browser;
mod customise;
mod launcher;
mod lobby;
mod main_menu;
mod player;
mod preview;
mod shelf;

use bevy::prelude::*;

use super::{FrameSystems, MenuPage};

pub(super) use preview::panel;
pub(super) use shelf::Shelf;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((shelf::plugin, player::plugin, lobby::plugin, browser::plugin, customise::plugin));
    app.add_systems(Update, main_menu::show.run_if(in_state(MenuPage::Main)).in_set(FrameSystems::Screen));
}
