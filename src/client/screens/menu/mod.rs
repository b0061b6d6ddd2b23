//! Choosing what to play.

mod lobby;
mod main_menu;
mod modes;
mod preview;

use bevy::prelude::*;

use super::{FrameSystems, MenuPage};

pub(super) use preview::{Shelf, panel};

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((preview::plugin, lobby::plugin));
    let screens = (main_menu::show.run_if(in_state(MenuPage::Main)), modes::show.run_if(in_state(MenuPage::Modes)));
    app.add_systems(Update, screens.in_set(FrameSystems::Screen));
}
