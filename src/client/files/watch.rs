//! Notices saved files by reading them again. That works however an editor saves, and for folders
//! that do not exist yet, which file system notifications do not.

use std::{
    collections::BTreeSet,
    hash::{DefaultHasher, Hash, Hasher},
    path::PathBuf,
    sync::{Arc, Mutex},
    time::Duration,
};

use bevy::prelude::*;

use super::{Catalog, catalog::CatalogRead};
use crate::{
    client::base::Jobs,
    data::{Folder, Library, MAX_FILE_BYTES, read_at_most},
};

const INTERVAL: Duration = Duration::from_millis(200);

/// Files in use that may lie outside the library's folders.
#[derive(Resource, Clone, Default)]
pub(in crate::client) struct Watched(Arc<Mutex<BTreeSet<PathBuf>>>);

impl Watched {
    pub fn add(&self, files: impl IntoIterator<Item = PathBuf>) {
        if let Ok(mut watched) = self.0.lock() {
            watched.extend(files);
        }
    }
}

pub(in crate::client) fn plugin(app: &mut App) {
    let world = app.world();
    let (library, watched) = (world.resource::<Catalog>().library.clone(), world.resource::<Watched>().clone());
    let jobs = world.resource::<Jobs>().clone();
    let mut seen = digest(&library, &watched);
    std::thread::spawn(move || {
        loop {
            std::thread::sleep(INTERVAL);
            if digest(&library, &watched) != seen {
                // An editor that empties a file before writing it is done by now.
                std::thread::sleep(Duration::from_millis(20));
                seen = digest(&library, &watched);
                let catalog = Catalog::load(library.clone());
                jobs.deliver(CatalogRead(catalog));
            }
        }
    });
}

fn digest(library: &Library, watched: &Watched) -> u64 {
    let mut files = watched.0.lock().map(|files| files.clone()).unwrap_or_default();
    files.extend(
        Folder::ALL
            .into_iter()
            .flat_map(|folder| library.list(folder).into_values())
            .filter_map(|origin| origin.path().map(PathBuf::from)),
    );
    let mut hasher = DefaultHasher::new();
    files.iter().for_each(|file| (file, read_at_most(file, MAX_FILE_BYTES).ok()).hash(&mut hasher));
    hasher.finish()
}
