//! The window: the state machine, controls, screens and sound around the simulation.

mod audio;
mod background;
mod camera;
mod catalog;
mod controls;
mod debug;
mod egui_layer;
mod exit;
mod frame;
mod look;
mod notices;
mod prefs;
mod probe;
mod screens;
mod session;
mod start;
mod state;
mod studio;
mod ui;
mod view;
mod waking;
mod watch;
mod window;
mod words;

use bevy::prelude::*;

pub(crate) use start::run;

use crate::store::Home;

/// The whole game. Add it after Bevy's `DefaultPlugins`.
#[derive(Default)]
#[non_exhaustive]
pub struct ChagokPlugin;

impl Plugin for ChagokPlugin {
    fn build(&self, app: &mut App) {
        app.add_plugins((logic, window::plugin, waking::plugin, camera::plugin, ui::presentation, egui_layer::plugin));
        app.add_plugins((audio::plugin, debug::plugin, studio::plugin, watch::plugin, probe::plugin));
    }
}

/// The order of a frame.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
enum FrameSystems {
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
struct UserFolder(Home);

/// All that needs no window, so that tests can run it in a headless `App`.
fn logic(app: &mut App) {
    if !app.world().contains_resource::<UserFolder>() {
        app.insert_resource(UserFolder(Home::find()));
    }
    crate::sim::install(app.world_mut());
    app.configure_sets(
        Update,
        (
            FrameSystems::Listen,
            FrameSystems::Play,
            FrameSystems::React,
            FrameSystems::Screen,
            FrameSystems::Chrome,
            FrameSystems::Present,
        )
            .chain(),
    );
    app.add_plugins((
        frame::plugin,
        state::plugin,
        notices::plugin,
        background::plugin,
        prefs::plugin,
        catalog::plugin,
    ));
    app.add_plugins((controls::plugin, ui::plugin, session::plugin, view::plugin, screens::plugin, exit::plugin));
}

#[cfg(test)]
mod tests;
