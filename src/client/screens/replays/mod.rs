//! Stored games: the list, the records and the viewer.

mod browser;
mod records;
mod viewer;

use bevy::prelude::*;

use super::{FrameSystems, MenuPage};
use crate::client::play::Viewer;

pub(super) use browser::continue_stored;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(browser::plugin);
    let screens = (
        records::show.run_if(in_state(MenuPage::Records)),
        viewer::show.run_if(in_state(MenuPage::Viewer).and_then(resource_exists::<Viewer>)),
    );
    app.add_systems(Update, screens.in_set(FrameSystems::Screen));
}
