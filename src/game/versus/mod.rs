//! Playfields side by side. All that passes between them is garbage, as a logged input.

mod attacks;
mod bracket;
mod contest;

mod glimpse;
mod placings;
mod referee;
mod scoreboard;
mod seat;

pub use crate::game::replay::Placing;
pub use attacks::Dispatch;
pub use bracket::{Bracket, BracketMatch, Format, MatchNumber, Section, Seed, Verdict, standings};
pub use contest::{Cap, Match, Round};
pub use seat::Targeting;

pub use glimpse::{Glimpse, is_crowd};
pub use referee::Referee;
pub use scoreboard::Scoreboard;
pub use seat::{Autopilot, Controller, Entrant, Handicap, ProfileId, Seat};

#[cfg(test)]
mod tests;
