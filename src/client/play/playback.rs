//! Opens a replay and plays it back.

use std::time::Duration;

use bevy::{prelude::*, window::FileDragAndDrop};

use super::{Session, publish};
use crate::{
    client::{
        base::{Frame, FrameSystems, Jobs, MenuPage, Notices, open_page},
        files::Catalog,
    },
    data::Folder,
    replay::{Game, Replay},
    rules::Ticks,
};

pub(in crate::client) const SPEEDS: [f64; 6] = [0.25, 0.5, 1.0, 2.0, 4.0, 8.0];

#[derive(Resource)]
pub(in crate::client) struct Viewer {
    pub replay: Replay,
    pub round: usize,
    pub games: Vec<Game>,
    elapsed: Duration,
    pub paused: bool,
    pub speed: usize,
    /// For taking over: 0 is the replay's own curve, and the rest are the library's.
    pub curve: usize,
    pub curves: Vec<String>,
    pub came_from: MenuPage,
}

pub(super) fn plugin(app: &mut App) {
    let watching = || in_state(MenuPage::Viewer).and_then(resource_exists::<Viewer>);
    app.add_message::<FileDragAndDrop>().add_systems(OnExit(MenuPage::Viewer), close);
    app.add_systems(Update, (open_dropped_file, play.run_if(watching())).in_set(FrameSystems::Play));
}

pub(in crate::client) fn watch(world: &mut World, replay: Replay) {
    let page = world.get_resource::<State<MenuPage>>().map(|page| *page.get());
    let came_from = page.filter(|page| matches!(page, MenuPage::Replays | MenuPage::Records)).unwrap_or_default();
    if world.get_resource::<Session>().is_some_and(|session| session.verdict.is_none()) {
        super::end(world);
    }
    close(world);
    let curves = world.resource::<Catalog>().library.list(Folder::Curves).into_keys().collect();
    let mut viewer = Viewer {
        replay,
        round: 0,
        games: Vec::new(),
        elapsed: Duration::ZERO,
        paused: false,
        speed: 2,
        curve: 0,
        curves,
        came_from,
    };
    viewer.load_round(world, 0);
    world.insert_resource(viewer);
    open_page(world, MenuPage::Viewer);
}

fn close(world: &mut World) {
    world.remove_resource::<Viewer>().into_iter().flat_map(|viewer| viewer.games).for_each(|game| game.despawn(world));
}

fn open_dropped_file(mut drops: MessageReader<FileDragAndDrop>, jobs: Res<Jobs>) {
    for drop in drops.read() {
        if let FileDragAndDrop::DroppedFile { path_buf, .. } = drop {
            let path = path_buf.clone();
            jobs.spawn(
                move || Replay::read_verified(&path),
                |world, read| match read {
                    Ok(replay) => watch(world, replay),
                    Err(error) => world.resource_mut::<Notices>().warn("notice.plain", &[&error.summary()]),
                },
            );
        }
    }
}

impl Viewer {
    pub fn load_round(&mut self, world: &mut World, round: usize) {
        self.games.drain(..).for_each(|game| game.despawn(world));
        self.round = round;
        self.games = self.replay.rounds[round].iter().map(|track| Game::load(world, track)).collect();
        // Playing it through once lays down the keyframes that make seeking quick.
        self.seek(world, self.end());
        self.seek(world, Ticks::ZERO);
    }

    pub fn end(&self) -> Ticks {
        self.replay.rounds[self.round].iter().map(|track| track.summary.ticks).max().unwrap_or_default()
    }

    pub fn now(&self) -> Ticks {
        self.replay.rules().rate().ticks_in(self.elapsed).min(self.end())
    }

    pub fn seek(&mut self, world: &mut World, tick: Ticks) {
        self.elapsed = self.replay.rules().rate().time_of(tick.min(self.end()));
        self.games
            .iter()
            .zip(&self.replay.rounds[self.round])
            .for_each(|(game, track)| game.seek(world, tick.min(track.summary.ticks)));
    }
}

fn play(world: &mut World) {
    world.resource_scope(|world, mut viewer: Mut<Viewer>| {
        if viewer.paused {
            return;
        }
        let delta = world.resource::<Frame>().delta.min(Duration::from_millis(250)).mul_f64(SPEEDS[viewer.speed]);
        viewer.elapsed += delta;
        for (game, track) in viewer.games.iter().zip(&viewer.replay.rounds[viewer.round]) {
            game.advance(world, viewer.now().min(track.summary.ticks));
            let happened = publish(*game, SPEEDS[viewer.speed] <= 1.0, &game.view(world));
            world.write_message_batch(happened);
            game.clear_outbox(world);
        }
        viewer.paused = viewer.now() == viewer.end();
        world.resource_mut::<Frame>().wake_now();
    });
}
