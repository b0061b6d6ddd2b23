//! What the window needs of the system, and what to tell a player who lacks it.

use crate::client::app::desktop::window::{is_set, is_wayland};

const NO_GPU: &str = "no graphics driver: Chagok needs Vulkan, Metal, DirectX 12 or OpenGL. On Debian or Ubuntu, install libvulkan1 and mesa-vulkan-drivers.";
const DISPLAY_HELP: &str = "Start Chagok from a desktop, or under xvfb-run. `chagok --help` lists the commands that need no window.";

/// What is missing, if a panic of the engine's means that something is.
pub(super) fn lack_behind(panic: &str) -> Option<String> {
    if panic.contains("Unable to find a GPU") || panic.contains("create wgpu surface") {
        return Some(NO_GPU.into());
    }
    panic
        .contains("event loop")
        .then(|| format!("no display: the window system cannot be reached. {DISPLAY_HELP}"))
}

/// The engine answers a missing display or library with a panic or worse, so look first.
pub(super) fn check() -> Result<(), String> {
    if !cfg!(target_os = "linux") {
        return Ok(());
    }
    let needed: &[(&str, &str)] = if is_wayland() {
        &[
            ("libwayland-client.so.0", "libwayland-client0"),
            ("libxkbcommon.so.0", "libxkbcommon0"),
        ]
    } else if is_set("DISPLAY") {
        &[
            ("libX11.so.6", "libx11-6"),
            ("libX11-xcb.so.1", "libx11-xcb1"),
            ("libXcursor.so.1", "libxcursor1"),
            ("libXi.so.6", "libxi6"),
            ("libxkbcommon-x11.so.0", "libxkbcommon-x11-0"),
        ]
    } else {
        return Err(format!(
            "no display: neither DISPLAY nor WAYLAND_DISPLAY is set. {DISPLAY_HELP}"
        ));
    };
    #[expect(
        unsafe_code,
        reason = "these are the system libraries that the engine is about to load itself"
    )]
    let is_missing = |(library, _): &&(&str, &str)| {
        unsafe { libloading::Library::new(library) }
            .map(std::mem::forget)
            .is_err()
    };
    match needed.iter().find(is_missing) {
        Some((library, package)) => Err(format!(
            "a system library is missing: {library}. On Debian or Ubuntu, install {package}."
        )),
        None => Ok(()),
    }
}

/// Nobody sees the errors of a game that a desktop's menu started.
#[cfg(not(windows))]
pub(super) fn show_if_unseen(why: &str) {
    use std::{io::IsTerminal, sync::mpsc, time::Duration};

    let has_desktop = is_set("XDG_CURRENT_DESKTOP") && (is_wayland() || is_set("DISPLAY"));
    if !has_desktop || std::io::stderr().is_terminal() {
        return;
    }
    let dialog = rfd::MessageDialog::new()
        .set_level(rfd::MessageLevel::Error)
        .set_title("Chagok")
        .set_description(why);
    let (closed, on_closing) = mpsc::channel();
    std::thread::spawn(move || closed.send(dialog.show()));
    // The dialog is another program, and outlives us. A script must not be kept waiting for a click.
    let _ = on_closing.recv_timeout(Duration::from_secs(1));
}
