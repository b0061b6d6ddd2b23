//! The user's files as resources, kept in step with the disk.

mod catalog;
mod prefs;
mod records;
mod watch;

use bevy::prelude::*;

#[cfg(test)]
pub(super) use catalog::CatalogRead;
pub(super) use catalog::{Catalog, Entry, FilesChanged};
pub(super) use prefs::{Prefs, save_prefs};
pub(super) use records::{Records, refresh_resume};
pub(super) use watch::{Watched, plugin as watcher};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Watched>().add_plugins((prefs::plugin, catalog::plugin, records::plugin));
}
