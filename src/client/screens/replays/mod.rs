//! Stored games: the list, the records and the viewer.

mod browser;
mod records;
mod viewer;

use bevy::prelude::*;

use super::{FrameSystems, MenuPage};

pub(super) use browser::continue_stored;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((browser::plugin, viewer::plugin));
    app.add_systems(Update, records::show.run_if(in_state(MenuPage::Records)).in_set(FrameSystems::Screen));
}
