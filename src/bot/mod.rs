//! Simulated players and bots: choosing a placement, and pressing the keys for it as a person would.

mod advice;
mod brain_runner;
mod coach;
mod crowd;
mod evaluate;
mod memory;
mod opponent;
mod perception;
mod pilot;
mod player;
mod pursuit;
mod route;
mod search;
mod tbp;
mod tbp_process;

pub(crate) use advice::{Advice, Adviser, Loss};
pub(crate) use brain_runner::{Brain, BrainRunner};
pub(crate) use coach::{Coach, FinesseFault};
pub(crate) use crowd::{Crowd, CrowdFile};
pub(crate) use evaluate::best_slot;
pub(crate) use opponent::{BOT_LEVELS, Opponent};
pub(crate) use perception::{Appearance, Perception};
pub(crate) use pilot::Pilot;
pub(crate) use player::{Player, PlayerGroup};
pub(crate) use route::Move;
pub(crate) use search::{Choice, Searcher, Situation, Strategy, Style, is_open};
pub(crate) use tbp::legal_moves;

#[cfg(test)]
mod tests;
