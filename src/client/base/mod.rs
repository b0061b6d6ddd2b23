//! What every part of the window needs: the frame, the states, jobs, and notices.

mod frame;
mod jobs;
mod notices;
mod state;

use bevy::prelude::*;

pub(super) use frame::{Frame, Waker};
pub(super) use jobs::Jobs;
pub(super) use notices::Notices;
pub(super) use state::{AppState, CurrentScreen, MenuPage, PlayPhase, ResultsPage, go, open_page};

use crate::store::Home;

/// The order of a frame.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum FrameSystems {
    /// Devices, files and other threads.
    Listen,
    /// Runs `Step` for the time that has passed.
    Play,
    /// Sound, effects and coaching answer what happened.
    React,
    /// The current screen describes itself, and handles what was pressed on it.
    Screen,
    /// What lies over every screen.
    Chrome,
    /// The description becomes `bevy_ui` nodes.
    Present,
}

#[derive(Resource, Deref)]
pub(super) struct UserFolder(pub Home);

pub(super) fn plugin(app: &mut App) {
    use FrameSystems::*;
    if !app.world().contains_resource::<UserFolder>() {
        app.insert_resource(UserFolder(Home::find()));
    }
    app.configure_sets(Update, (Listen, Play, React, Screen, Chrome, Present).chain());
    app.add_plugins((frame::plugin, state::plugin, notices::plugin, jobs::plugin));
}
