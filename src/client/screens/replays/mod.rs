//! Stored games: the list, the records, the twin made from them, the profile, and the viewer.

mod browser;
mod career;
mod filter;
mod records;
mod twin;
mod viewer;

use bevy::prelude::*;

use super::{FrameSystems, MenuPage};

pub(super) use browser::continue_stored;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((browser::plugin, career::plugin, viewer::plugin));
    app.add_systems(Update, records::show.run_if(in_state(MenuPage::Records)).in_set(FrameSystems::Screen));
    app.add_systems(Update, twin::show.run_if(in_state(MenuPage::Twin)).in_set(FrameSystems::Screen));
}
