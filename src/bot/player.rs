//! The file that describes a simulated player or a bot.

use serde::Deserialize;

use super::{BrainRunner, Pilot, Searcher, Strategy, Style};
use crate::{
    data::{Fault, Schema, within},
    rules::Localised,
};

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Player {
    #[serde(default)]
    pub about: Localised,
    #[serde(default)]
    pub group: PlayerGroup,
    /// From a piece's appearance to the earliest key.
    pub reaction_ms: u32,
    /// Choosing a place. A player who uses previews starts on it when the last piece locks.
    pub thinking_ms: u32,
    /// For each hand; one shifts and the other turns.
    pub taps_per_second: f64,
    /// Holds a key where that is quicker than tapping.
    pub auto_repeat: bool,
    /// How far each piece's times stray from the above, as a fraction.
    pub variation: f64,
    /// The chance of a stray shift just before the drop.
    pub misdrop_rate: f64,
    /// How far it misjudges a placement, where 1 is about what a hole costs.
    pub misjudgement: f64,
    pub uses_hold: bool,
    /// How many previews it looks at.
    pub previews: u8,
    /// Slides and spins pieces under overhangs.
    pub tucks: bool,
    #[serde(default)]
    pub style: Style,
    /// Placements that it may weigh for each piece.
    #[serde(default = "default_nodes")]
    pub nodes: u32,
    /// About how long it remembers a cell that it cannot see.
    #[serde(default = "default_memory_ms")]
    pub memory_ms: u32,
}

/// Where the Studio shows a player.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
pub(crate) enum PlayerGroup {
    #[default]
    General,
    /// Shown at first only for rules with a console's auto-repeat.
    Console,
    /// An opponent, and no model of a person.
    Bot,
}

fn default_nodes() -> u32 {
    200
}

fn default_memory_ms() -> u32 {
    8000
}

impl Schema for Player {
    fn validate(&self) -> Result<(), Fault> {
        within("reaction_ms", self.reaction_ms, 0..=60_000)?;
        within("thinking_ms", self.thinking_ms, 0..=60_000)?;
        within("taps_per_second", self.taps_per_second, 0.2..=500.0)?;
        within("variation", self.variation, 0.0..=0.95)?;
        within("misdrop_rate", self.misdrop_rate, 0.0..=1.0)?;
        within("misjudgement", self.misjudgement, 0.0..=100.0)?;
        within("memory_ms", self.memory_ms, 0..=3_600_000)?;
        within("previews", self.previews, 0..=6)?;
        within("nodes", self.nodes, 1..=1_000_000)
    }
}

impl Player {
    pub fn strategy(&self) -> Strategy {
        let Self { style, nodes, previews, uses_hold, tucks, misjudgement, .. } = *self;
        Strategy { style, nodes, previews, uses_hold, tucks, misjudgement }
    }

    /// A pilot that thinks on the caller's thread, and so repeats itself exactly for a seed.
    pub fn pilot(&self, seed: u64) -> Pilot {
        Pilot::new(self, BrainRunner::inline(Searcher::new(self.strategy(), seed)), seed)
    }
}
