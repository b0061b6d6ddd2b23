//! Opens a replay that is dropped on the window.

use bevy::{prelude::*, window::FileDragAndDrop};

use crate::{
    FileError,
    client::{
        base::{FrameSystems, Jobs, Notices},
        play::WatchReplay,
        studio::{Departure, Studio},
    },
    replay::Replay,
};

#[derive(Message)]
struct DropRead(Result<Replay, FileError>);

pub(super) fn plugin(app: &mut App) {
    app.add_message::<FileDragAndDrop>().add_message::<DropRead>();
    app.add_systems(Update, (read_dropped_files, watch_dropped_replay).in_set(FrameSystems::Receive));
}

fn read_dropped_files(mut drops: MessageReader<FileDragAndDrop>, jobs: Res<Jobs>) {
    for drop in drops.read() {
        if let FileDragAndDrop::DroppedFile { path_buf, .. } = drop {
            let path = path_buf.clone();
            jobs.spawn(move || DropRead(Replay::read_verified(&path)));
        }
    }
}

fn watch_dropped_replay(
    mut read: ResMut<Messages<DropRead>>,
    mut studio: Option<ResMut<Studio>>,
    mut watch: MessageWriter<WatchReplay>,
    mut notices: ResMut<Notices>,
) {
    for DropRead(replay) in read.drain() {
        match (replay, &mut studio) {
            (Ok(replay), Some(studio)) => studio.leave(Departure::Watch(replay)),
            (Ok(replay), None) => _ = watch.write(WatchReplay(replay)),
            (Err(error), _) => notices.warn("notice.plain", &[&error.summary()]),
        }
    }
}
