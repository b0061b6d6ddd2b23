//! The settings, and their pages for keys and handling.

mod bindings;
mod handling;
mod options;

use bevy::prelude::*;

use super::{FrameSystems, MenuPage};

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((bindings::plugin, handling::plugin));
    app.add_systems(
        Update,
        (options::handle_input, options::draw)
            .chain()
            .run_if(in_state(MenuPage::Settings))
            .in_set(FrameSystems::Screen),
    );
}
