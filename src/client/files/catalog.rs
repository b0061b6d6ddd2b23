//! The rule library as the menus see it, with each ruleset's records.

use std::collections::BTreeMap;

use bevy::prelude::*;

use crate::{
    client::base::{Jobs, Notices, UserFolder},
    data::{FileError, Folder, Library, Origin},
    replay::{Game, Replay},
    rules::{Group, Rules},
    sim::{Field, bare_world},
    store::{Home, Notice, Resume, Table},
};

/// Replays beyond this many bytes are dropped, oldest first.
const REPLAY_CAP: u64 = 200 << 20;

pub(in crate::client) struct Entry {
    pub name: String,
    pub rules: Result<Rules, FileError>,
    pub fingerprint: u64,
    pub group: Group,
}

#[derive(Resource)]
pub(in crate::client) struct Catalog {
    pub library: Library,
    /// By group, then by name.
    pub entries: Vec<Entry>,
}

/// Record tables by their rules' fingerprint, and the game that can be continued.
#[derive(Resource, Default)]
pub(in crate::client) struct Records {
    pub tables: BTreeMap<u64, Table>,
    pub resume: Resume,
    /// Where that game stands, once it has been played through.
    pub resumed: Option<Field>,
}

/// A file under the user's folder or a checkout's assets has changed.
#[derive(Message)]
pub(in crate::client) struct FilesChanged;

impl Catalog {
    pub fn load(library: Library) -> Self {
        let entry = |(name, origin): (String, Origin)| {
            let rules = Rules::from_library(&library, &name);
            let is_shipped =
                !matches!(origin, Origin::User(_)) || crate::data::embedded(&format!("rules/{name}.ron")).is_some();
            let group = rules.as_ref().ok().filter(|_| is_shipped).map_or(Group::Custom, |rules| rules.ruleset().group);
            Entry { fingerprint: rules.as_ref().map_or(0, Rules::fingerprint), name, rules, group }
        };
        let mut entries: Vec<Entry> = library.list(Folder::Rules).into_iter().map(entry).collect();
        // Within a group, games with a goal come before endless ones.
        entries.sort_by_key(|entry| {
            (entry.group, entry.rules.as_ref().is_ok_and(|rules| rules.ruleset().goal == crate::rules::Goal::Endless))
        });
        Self { library, entries }
    }

    pub fn playable(&self) -> impl Iterator<Item = (&Entry, &Rules)> {
        self.entries.iter().filter_map(|entry| Some((entry, entry.rules.as_ref().ok()?)))
    }

    /// Takes the place of the catalog in force, and tells the systems that read files.
    pub fn install(self, world: &mut World) {
        self.entries.iter().for_each(|entry| load_table(world, entry.fingerprint));
        world.insert_resource(self);
        world.write_message(FilesChanged);
    }
}

pub(in crate::client) fn load_table(world: &mut World, fingerprint: u64) {
    if !world.resource::<Records>().tables.contains_key(&fingerprint) {
        let (table, notice) = world.resource::<UserFolder>().table(fingerprint);
        world.resource_mut::<Records>().tables.insert(fingerprint, table);
        report(world, notice);
    }
}

fn report(world: &mut World, notice: Option<Notice>) {
    notice.into_iter().for_each(|notice| world.resource_mut::<Notices>().report(notice));
}

/// Reads which game can be continued, once all earlier writes are done.
pub(in crate::client) fn refresh_resume(jobs: &Jobs) {
    let read = |home: &Home| {
        let resume = home.resume().0;
        let replay = resume.replay.as_ref().and_then(|id| Replay::read(&home.replay_path(id)).ok());
        Ok(if replay.as_ref().is_some_and(|replay| replay.finished) { default() } else { (resume, replay) })
    };
    jobs.read(read, |world, (resume, replay)| {
        let id = resume.replay.clone();
        let mut records = world.resource_mut::<Records>();
        records.resume = resume;
        records.resumed = None;
        world.resource::<Jobs>().spawn(
            move || replay.as_ref().map(last_position),
            move |world, field| {
                let mut records = world.resource_mut::<Records>();
                if records.resume.replay == id {
                    records.resumed = field;
                }
            },
        );
    });
}

fn last_position(replay: &Replay) -> Field {
    let mut world = bare_world();
    let game = Game::load(&mut world, replay.first()).without_keyframes(&mut world);
    game.seek(&mut world, replay.first().summary.ticks);
    game.view(&world).snapshot()
}

pub(super) fn plugin(app: &mut App) {
    let home: Home = app.world().resource::<UserFolder>().0.clone();
    let (resume, notice) = home.resume();
    app.add_message::<FilesChanged>().insert_resource(Records { resume, ..default() });
    report(app.world_mut(), notice);
    Catalog::load(home.library()).install(app.world_mut());
    refresh_resume(app.world().resource());
    app.world().resource::<Jobs>().write(|home| {
        home.prune_replays(REPLAY_CAP);
        Ok(())
    });
}
