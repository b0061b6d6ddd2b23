//! Opens the window, says plainly why if it cannot, and saves the game however the run ends.

use std::{
    fs::File,
    io::Write,
    num::NonZero,
    panic::{self, AssertUnwindSafe},
    path::PathBuf,
    sync::Mutex,
};

use bevy::{
    ecs::schedule::ScheduleLabel,
    log::{
        Level, LogPlugin,
        tracing_subscriber::{self, Layer},
    },
    prelude::*,
    window::WindowResolution,
};

use super::{ChagokPlugin, UserFolder, background::Background, prefs, screens, session, studio, window::present_mode};
use crate::{Launch, store::Home};

/// Runs Bevy's `Main`, and saves before a panic goes on.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
struct GuardedMain;

const MAX_LOG_BYTES: u64 = 1 << 20;

static LAST_PANIC: Mutex<String> = Mutex::new(String::new());

pub(crate) fn run(home: Home, launch: Launch) -> Result<(), String> {
    check_system()?;
    let log = log_path(&home);
    // Earlier runs stay in the log, for the sake of a crash that is reported later.
    let is_long = log.metadata().is_ok_and(|file| file.len() > MAX_LOG_BYTES);
    let _ = std::fs::create_dir_all(&home.0).and_then(|()| if is_long { File::create(&log) } else { append(&log) });
    let panic_log = log.clone();
    panic::set_hook(Box::new(move |info| {
        let _ =
            append(&panic_log).map(|mut file| writeln!(file, "{info}\n{}", std::backtrace::Backtrace::force_capture()));
        if let Some(mut last) = LAST_PANIC.lock().ok().filter(|last| last.is_empty()) {
            *last = info.payload_as_str().unwrap_or_default().into();
        }
    }));
    let exit = panic::catch_unwind(AssertUnwindSafe(|| build(home, launch).run()));
    let cause = LAST_PANIC.lock().map(|last| last.clone()).unwrap_or_default();
    match exit {
        Ok(AppExit::Success) => Ok(()),
        Ok(AppExit::Error(code)) if code.get() == 130 => Ok(()),
        _ if cause.contains("Unable to find a GPU") || cause.contains("create wgpu surface") => Err(NO_GPU.into()),
        _ if cause.contains("event loop") => {
            Err(format!("no display: the window system cannot be reached. {DISPLAY_HELP}"))
        }
        _ => Err(format!(
            "Chagok had to stop: {cause:.200}\nYour game is saved; choose Continue in the menu. The log is {}",
            log.display()
        )),
    }
}

const NO_GPU: &str = "no graphics driver: Chagok needs Vulkan, Metal or DirectX 12. On Debian or Ubuntu, install libvulkan1 and mesa-vulkan-drivers.";
const DISPLAY_HELP: &str =
    "Start Chagok from a desktop, or under xvfb-run. `chagok --help` lists the commands that need no window.";

fn log_path(home: &Home) -> PathBuf {
    home.0.join("chagok.log")
}

fn append(path: &PathBuf) -> std::io::Result<File> {
    File::options().create(true).append(true).open(path)
}

/// The engine answers a missing display or library with a panic or worse, so look first.
fn check_system() -> Result<(), String> {
    if !cfg!(target_os = "linux") {
        return Ok(());
    }
    let is_set = |name: &str| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    let needed: &[(&str, &str)] = if is_set("WAYLAND_DISPLAY") || is_set("WAYLAND_SOCKET") {
        &[("libwayland-client.so.0", "libwayland-client0"), ("libxkbcommon.so.0", "libxkbcommon0")]
    } else if is_set("DISPLAY") {
        &[
            ("libX11.so.6", "libx11-6"),
            ("libX11-xcb.so.1", "libx11-xcb1"),
            ("libXcursor.so.1", "libxcursor1"),
            ("libXi.so.6", "libxi6"),
            ("libxkbcommon-x11.so.0", "libxkbcommon-x11-0"),
        ]
    } else {
        return Err(format!("no display: neither DISPLAY nor WAYLAND_DISPLAY is set. {DISPLAY_HELP}"));
    };
    #[expect(unsafe_code, reason = "these are the system libraries that the engine is about to load itself")]
    let is_missing =
        |(library, _): &&(&str, &str)| unsafe { libloading::Library::new(library) }.map(std::mem::forget).is_err();
    match needed.iter().chain(&[("libvulkan.so.1", "libvulkan1")]).find(is_missing) {
        Some((library, package)) => {
            Err(format!("a system library is missing: {library}. On Debian or Ubuntu, install {package}."))
        }
        None => Ok(()),
    }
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
    let log = LogPlugin {
        level: Level::WARN,
        filter: "chagok=info,wgpu=error,naga=error,bevy_render=error,bevy_egui=error,winit=error,gilrs=error,icu_provider=error".into(),
        custom_layer: |app| {
            let file = append(&log_path(app.world().resource::<UserFolder>())).ok()?;
            Some(tracing_subscriber::fmt::layer().with_ansi(false).with_writer(Mutex::new(file)).boxed())
        },
        ..default()
    };
    let mut app = App::new();
    app.insert_resource(UserFolder(home));
    app.add_plugins((
        DefaultPlugins.set(WindowPlugin { primary_window: Some(window), ..default() }).set(log),
        ChagokPlugin,
    ));
    app.add_systems(GuardedMain, run_frame).main_mut().update_schedule = Some(GuardedMain.intern());
    let world = app.world_mut();
    match launch {
        Launch::Menu => {}
        Launch::Play { source, rules, level, seed, against } => {
            let plan = session::Plan { level, seed, ..session::Plan::solo(Some(source), &rules) };
            session::start(world, against.into_iter().fold(plan, session::Plan::against));
        }
        Launch::Watch(replay) => screens::watch(world, replay),
        Launch::Studio(rules) => studio::open(world, &rules),
    }
    app
}

fn run_frame(world: &mut World) {
    let frame = panic::catch_unwind(AssertUnwindSafe(|| world.run_schedule(Main)));
    if let Err(cause) = frame {
        save_everything(world);
        panic::resume_unwind(cause);
    }
}

pub(super) fn save_everything(world: &mut World) {
    session::end(world);
    prefs::save_now(world);
    world.resource::<Background>().flush();
}
