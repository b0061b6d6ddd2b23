//! The rule library as the menus see it.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::{Arc, Mutex, PoisonError},
};

use bevy::prelude::*;

use crate::{
    client::base::{FrameSystems, UserFolder},
    data::{FileError, Folder, Library, Origin},
    game::rules::{Group, Rules},
};

#[derive(Clone)]
pub struct Entry {
    pub name: String,
    pub rules: Result<Rules, FileError>,
    pub fingerprint: u64,
    pub group: Group,
    /// The names of the files that it was read from, or would have been.
    depends_on: BTreeSet<String>,
}

#[derive(Resource, Clone)]
pub struct Catalog {
    pub library: Library,
    /// By group, then by name.
    pub entries: Vec<Entry>,
    /// Modes with other choices than the usual, read when they are first asked for.
    variants: Arc<Mutex<BTreeMap<String, Entry>>>,
}

/// A file under the user's folder or a checkout's assets has changed.
#[derive(Message)]
pub struct FilesChanged;

/// Takes the place of the catalog in force.
#[derive(Message)]
pub struct CatalogRead(pub Catalog);

/// A dropped file has become the user's mode with this name.
#[derive(Message)]
pub struct ModeInstalled(pub String);

impl Entry {
    /// The tab of the browser that it is under.
    pub fn heading(&self) -> Group {
        self.rules
            .as_ref()
            .ok()
            .filter(|_| self.group != Group::Custom)
            .map_or(Group::Custom, |rules| rules.ruleset().heading())
    }

    fn read(library: &Library, name: String, origin: &Origin) -> Self {
        let rules = Rules::from_library(library, &name);
        let is_shipped = !matches!(origin, Origin::User(_))
            || crate::data::embedded(&format!("rules/{name}.ron")).is_some();
        let group = rules
            .as_ref()
            .ok()
            .filter(|_| is_shipped)
            .map_or(Group::Custom, |rules| rules.ruleset().group);
        Self {
            fingerprint: rules.as_ref().map_or(0, Rules::fingerprint),
            name,
            rules,
            group,
            depends_on: library.take_asked(),
        }
    }
}

impl Catalog {
    pub fn load(library: Library) -> Self {
        Self {
            library,
            entries: Vec::new(),
            variants: default(),
        }
        .reloaded(&BTreeSet::new())
    }

    /// Reads again only the rulesets that are new, or depend on a file with one of these names.
    pub fn reloaded(&self, changed: &BTreeSet<String>) -> Self {
        let unchanged = self
            .entries
            .iter()
            .filter(|entry| entry.depends_on.is_disjoint(changed));
        let unchanged: BTreeMap<&str, &Entry> = unchanged
            .map(|entry| (entry.name.as_str(), entry))
            .collect();
        let entry =
            |library: &Library, name: String, origin: Origin| match unchanged.get(name.as_str()) {
                Some(&entry) => entry.clone(),
                None => Entry::read(library, name, &origin),
            };
        let mut entries: Vec<Entry> = self.library.read_each(Folder::Rules, entry);
        // Within a group, games with a goal come before endless ones.
        entries.sort_by_key(|entry| {
            (
                entry.group,
                entry
                    .rules
                    .as_ref()
                    .is_ok_and(|rules| rules.ruleset().goal == crate::game::rules::Goal::Endless),
            )
        });
        Self {
            library: self.library.clone(),
            entries,
            variants: default(),
        }
    }

    /// `name` has picks, as in `sprint@lines=20`.
    pub fn variant(&self, mode: &Entry, name: &str) -> Entry {
        let read = || {
            let rules = Rules::from_library(&self.library.snapshot(), name);
            Entry {
                name: name.into(),
                fingerprint: rules.as_ref().map_or(0, Rules::fingerprint),
                rules,
                ..mode.clone()
            }
        };
        self.variants
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .entry(name.into())
            .or_insert_with(read)
            .clone()
    }

    pub fn playable(&self) -> impl Iterator<Item = (&Entry, &Rules)> {
        self.entries
            .iter()
            .filter_map(|entry| Some((entry, entry.rules.as_ref().ok()?)))
    }
}

pub(super) fn plugin(app: &mut App) {
    let library = app.world().resource::<UserFolder>().library();
    app.insert_resource(Catalog::load(library))
        .add_message::<CatalogRead>()
        .add_message::<FilesChanged>();
    app.add_message::<ModeInstalled>()
        .world_mut()
        .write_message(FilesChanged);
    app.add_systems(Update, install_catalog.in_set(FrameSystems::Receive));
}

pub(super) fn install_catalog(
    mut read: ResMut<Messages<CatalogRead>>,
    mut catalog: ResMut<Catalog>,
    mut changed: MessageWriter<FilesChanged>,
) {
    if let Some(CatalogRead(newest)) = read.drain().last() {
        *catalog = newest;
        changed.write(FilesChanged);
    }
}
