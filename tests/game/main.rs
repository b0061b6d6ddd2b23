//! Tests of the real binary. They are one program, because each would link the engine.

#[cfg(unix)]
mod backups;
#[cfg(target_os = "linux")]
mod certificate;
mod cli;
#[cfg(unix)]
mod databases;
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
#[cfg(all(feature = "client", target_os = "linux"))]
mod platforms;
#[cfg(unix)]
mod privacy;
#[cfg(unix)]
mod process;
#[cfg(unix)]
mod publishing;
#[cfg(unix)]
mod site;
#[cfg(unix)]
mod skipping;
#[cfg(unix)]
mod tournaments;
#[cfg(unix)]
mod upgrade;
#[cfg(all(feature = "client", target_os = "linux"))]
mod window;
