//! Tests of the real binary. They are one program, because each would link the engine.

mod cli;
#[cfg(all(feature = "client", target_os = "linux"))]
mod desktop;
#[cfg(unix)]
mod host;
mod layers;
#[cfg(unix)]
mod online;
#[cfg(all(feature = "client", target_os = "linux"))]
mod online_window;
mod outside_bots;
#[cfg(unix)]
mod process;
#[cfg(all(feature = "client", target_os = "linux"))]
mod window;
