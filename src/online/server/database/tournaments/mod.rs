//! Tournaments. All that is known of one is in its rows, so any server can move it on, and a restart loses nothing.

mod acts;
mod progress;
mod rows;
mod view;

pub(super) use progress::insert_bout_round;
pub(in crate::online::server) use rows::Bout;
