//! The public summary of a replay. Its fields are promised for good, and are JSON keys too.

use serde::Serialize;

use super::Replay;
use crate::sim::Ending;

/// How a replay ends. For a match, the totals are the first seat's over all rounds.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ReplayInfo {
    /// The ruleset's name.
    pub rules: String,
    /// Points.
    pub score: u64,
    /// Lines cleared.
    pub lines: u32,
    /// Pieces locked.
    pub pieces: u32,
    /// Game time.
    pub seconds: f64,
    /// The last level.
    pub level: u32,
    /// False if the game was left, or stopped, before its end.
    pub finished: bool,
    /// Whether it ended by reaching its goal.
    pub won: bool,
}

impl ReplayInfo {
    pub(crate) fn of(replay: &Replay) -> Self {
        let rounds = || replay.rounds.iter().map(|round| round[0].summary);
        Self {
            rules: replay.rules().name().into(),
            score: rounds().fold(0, |total, round| total.saturating_add(round.score)),
            lines: rounds().fold(0, |total, round| total.saturating_add(round.lines)),
            pieces: rounds().fold(0, |total, round| total.saturating_add(round.pieces)),
            seconds: replay
                .rounds
                .iter()
                .map(|round| round[0].setup.rules.rate().seconds(round[0].summary.ticks))
                .sum(),
            level: rounds().next_back().map_or(0, |round| round.level),
            finished: replay.finished,
            won: rounds().next_back().is_some_and(|round| round.ending == Some(Ending::Goal)),
        }
    }
}
