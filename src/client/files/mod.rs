//! The user's files as resources, kept in step with the disk.

mod catalog;
mod prefs;
mod watch;

use bevy::prelude::*;

pub(super) use catalog::{Catalog, Entry, FilesChanged, Records, load_table, refresh_resume};
pub(super) use prefs::{Prefs, save_now};
pub(super) use watch::{Watched, plugin as watcher};

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((prefs::plugin, catalog::plugin));
}
