//! Tests of the real binary. They are one program, because each would link the engine.

mod cli;
#[cfg(all(feature = "client", target_os = "linux"))]
mod desktop;
mod layers;
mod outside_bots;
#[cfg(all(feature = "client", target_os = "linux"))]
mod window;
