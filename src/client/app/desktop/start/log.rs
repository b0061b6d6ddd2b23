//! The log in the user's folder, which takes the engine's warnings and any panic.

use std::{
    backtrace::Backtrace,
    fs::{self, File},
    io::{self, Write},
    panic,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, OnceLock},
};

use bevy::{
    log::{
        Level, LogPlugin,
        tracing_subscriber::{self, Layer},
    },
    prelude::*,
    render::renderer::RenderAdapterInfo,
};

use crate::{client::base::UserFolder, store::Home};

const MAX_BYTES: u64 = 1 << 20;

pub(super) fn path(home: &Home) -> PathBuf {
    home.0.join("chagok.log")
}

fn append(path: &Path) -> io::Result<File> {
    File::options().create(true).append(true).open(path)
}

/// A log that cannot be written is no reason to stop.
pub(super) fn note(log: &Path, text: &str) {
    let _ = append(log).and_then(|mut file| writeln!(file, "{text}"));
}

/// The engine's own line about it is below our filter.
pub(super) fn name_the_gpu(adapter: Res<RenderAdapterInfo>) {
    info!(
        "drawing with {} ({:?}, {:?}), driver {} {}",
        adapter.name, adapter.device_type, adapter.backend, adapter.driver, adapter.driver_info
    );
}

/// Sends panics to the log. The result gets the message of the first, from which any others follow.
pub(super) fn open(home: &Home) -> Arc<OnceLock<String>> {
    let log = path(home);
    // Earlier runs stay in the log, for the sake of a crash that is reported later.
    let is_long = log.metadata().is_ok_and(|file| file.len() > MAX_BYTES);
    let _ = fs::create_dir_all(&home.0).and_then(|()| {
        if is_long {
            File::create(&log)
        } else {
            append(&log)
        }
    });
    let first_panic = Arc::new(OnceLock::new());
    let noted = first_panic.clone();
    panic::set_hook(Box::new(move |info| {
        note(&log, &format!("{info}\n{}", Backtrace::force_capture()));
        // A helper thread has no name, and the game goes on without it.
        if std::thread::current().name().is_some() {
            noted.get_or_init(|| info.payload_as_str().unwrap_or_default().into());
        }
    }));
    first_panic
}

pub(super) fn plugin() -> LogPlugin {
    LogPlugin {
        level: Level::WARN,
        filter: "chagok=info,wgpu=error,naga=error,bevy_render=error,bevy_core_pipeline=error,bevy_egui=error,winit=error,gilrs=error,icu_provider=error,sctk_adwaita=off".into(),
        custom_layer: |app| {
            let file = append(&path(app.world().resource::<UserFolder>())).ok()?;
            Some(tracing_subscriber::fmt::layer().with_ansi(false).with_writer(Mutex::new(file)).boxed())
        },
        ..default()
    }
}
