//! Opens the window, and says plainly why if it cannot or has to stop.

#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod allocator;
#[cfg(windows)]
mod console;
mod log;
mod renderer;
mod system;

use std::{
    num::NonZero,
    panic::{self, AssertUnwindSafe},
};

use bevy::{
    prelude::*, render::RenderPlugin, sprite_render::SpriteRenderPlugin, window::WindowResolution,
};

use super::window::present_mode;
use crate::{
    client::{
        app::{ChagokPlugin, exit, launching::begin_with},
        base::UserFolder,
    },
    launch::Launch,
    store::Home,
};

/// The status with which Bevy exits on Ctrl+C.
const INTERRUPTED: u8 = 130;

pub fn run(home: Home, launch: Launch) -> Result<(), String> {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    allocator::give_back_large_blocks();
    let log = log::path(&home);
    #[cfg(windows)]
    let outcome = console::without_own(|| play(home, launch));
    #[cfg(not(windows))]
    let outcome = play(home, launch).inspect_err(|why| system::show_if_unseen(why));
    outcome.inspect_err(|why| log::note(&log, why))
}

fn play(home: Home, launch: Launch) -> Result<(), String> {
    let (log, first_panic) = (log::path(&home), log::open(&home));
    system::check()?;
    let cause = match panic::catch_unwind(AssertUnwindSafe(|| build(home, launch).run())) {
        Ok(AppExit::Success) => return Ok(()),
        Ok(AppExit::Error(status)) if status.get() == INTERRUPTED => return Ok(()),
        Ok(AppExit::Error(_)) => "the graphics driver reported an error",
        Err(_) => first_panic.get().map_or("", String::as_str),
    };
    Err(system::lack_behind(cause).unwrap_or_else(|| {
        format!(
            "Chagok had to stop: {cause:.200}\nIf you were in a game, choose Continue in the menu. The log is {}",
            log.display()
        )
    }))
}

fn build(home: Home, launch: Launch) -> App {
    // The settings plugin reads these again, and reports any damage.
    let settings = home.peek_settings();
    let window = Window {
        title: "Chagok".into(),
        name: Some("chagok".into()),
        resolution: WindowResolution::new(settings.window.0, settings.window.1),
        present_mode: present_mode(&settings),
        // Each queued frame is a frame of delay between a key and its picture.
        desired_maximum_frame_latency: NonZero::new(1),
        ..default()
    };
    let mut app = App::new();
    app.insert_resource(UserFolder(home));
    exit::wake_on_interrupt(&mut app);
    app.add_plugins((
        DefaultPlugins
            .set(WindowPlugin {
                primary_window: Some(window),
                close_when_requested: false,
                ..default()
            })
            .add_before::<RenderPlugin>(renderer::Renderer)
            .disable::<RenderPlugin>()
            .disable::<SpriteRenderPlugin>()
            .set(log::plugin()),
        ChagokPlugin,
    ));
    app.add_systems(Startup, log::name_the_gpu);
    exit::save_on_panic(&mut app);
    begin_with(&mut app, launch);
    app
}
