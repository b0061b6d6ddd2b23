//! Simulated players and bots: choosing a placement, and pressing the keys for it as a person would.

mod advice;
mod background_search;
mod batch;
mod brain_runner;
mod built_in;
mod coach;
mod crowd;
mod duel;
mod error;
mod evaluate;
mod features;
mod futures;
mod line;
mod memory;
mod opponent;
mod perception;
mod pilot;
mod player;
mod playout;
mod pursuit;
mod route;
mod search;
mod situation;
mod slots;
mod strategy;
mod tbp;
mod tbp_process;
mod weights;

pub use advice::{Advice, Adviser};
pub use brain_runner::{Brain, BrainRunner};
pub use built_in::BuiltIn;
pub use coach::{Coach, FinesseFault};
pub use crowd::{Crowd, CrowdFile};
pub use duel::{Duel, duel};
pub use error::BotError;
pub use evaluate::Loss;
pub use line::is_open;
pub use opponent::Opponent;
pub use perception::Appearance;
pub use pilot::Pilot;
pub use player::{MAX_NODES, Player, PlayerGroup, SpeedRange, Strength};
pub use playout::{Gain, Trials};
pub use route::Move;
pub use search::Searcher;
pub use situation::{Choice, Situation};
pub use slots::best_slot;
pub use strategy::Perception;
pub use strategy::{Strategy, Style};
pub use tbp::legal_moves;
pub use weights::{MAX_WEIGHT, Weights};

#[cfg(test)]
mod tests;
