//! What a client can ask a server about. The web API gives the same rows, so their fields are JSON keys too.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Code, Name, random};
use crate::rules::Ranking;

/// Names a stored round and its replay.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct GameId(pub String);

impl GameId {
    pub fn fresh() -> Self {
        Self(format!("{:016x}", u64::from_le_bytes(random())))
    }
}

impl fmt::Display for GameId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// A leaderboard: a shipped ruleset's name, `daily` for today's challenge, or `daily-2027-01-31`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct BoardName(pub String);

impl BoardName {
    pub const DAILY: &str = "daily";

    pub fn today() -> Self {
        Self(Self::DAILY.into())
    }

    /// The date in it, if it is a given day's challenge.
    pub fn date(&self) -> Option<&str> {
        self.0.strip_prefix(Self::DAILY)?.strip_prefix('-')
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Question {
    Hall,
    Board { name: BoardName, bots: bool },
    Ratings { bots: bool },
    Replay(GameId),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Answer {
    Hall(Hall),
    Board { name: BoardName, bots: bool, entries: Vec<BoardEntry> },
    Ratings { bots: bool, entries: Vec<RatingEntry> },
    Replay(Vec<u8>),
}

/// What there is to do on a server.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Hall {
    pub rooms: Vec<Listing>,
    /// Today's challenge comes first.
    pub boards: Vec<BoardCard>,
    /// The asker's, once it has one.
    pub rating: Option<i32>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct BoardCard {
    pub name: BoardName,
    /// The name of a shipped ruleset.
    pub rules: String,
    pub ranking: Ranking,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Listing {
    pub code: Code,
    pub title: String,
    pub rules: String,
    pub players: u32,
    pub seats: u32,
    pub watching: u32,
    pub playing: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct BoardEntry {
    pub name: Name,
    pub score: u64,
    pub lines: u32,
    pub seconds: f64,
    pub grade: Option<String>,
    /// What it is ranked by, with time in milliseconds and a grade by its index.
    pub figure: i64,
    /// Seconds since 1970.
    pub date: u64,
    pub replay: GameId,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct RatingEntry {
    pub name: Name,
    pub rating: i32,
    /// The true rating is likely within twice this.
    pub deviation: i32,
    pub rounds: u32,
    pub wins: u32,
    /// Of its latest round.
    pub replay: GameId,
}
