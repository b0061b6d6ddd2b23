//! The rows of a server's lists. The web API gives the same rows, so their fields are JSON keys too.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

use super::{Code, Name, TextError, publishing::ModeId, random};
use crate::game::rules::Ranking;

/// Names a stored round and its replay. It is random, so only those who are told it can open a private one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct GameId(pub String);

impl GameId {
    pub fn fresh() -> Self {
        Self(format!("{:016x}", u64::from_le_bytes(random())))
    }
}

impl FromStr for GameId {
    type Err = TextError;

    fn from_str(text: &str) -> Result<Self, TextError> {
        let is_sound = !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_hexdigit());
        if is_sound {
            Ok(Self(text.to_lowercase()))
        } else {
            Err(TextError::ReplayId)
        }
    }
}

impl fmt::Display for GameId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// A leaderboard: a shipped ruleset's name, `daily` for today's challenge, `daily-2027-01-31`,
/// or `mode-` and the id of a published mode.
/// With `@` and a fingerprint after it, it is that board under earlier rules.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct BoardName(pub String);

impl BoardName {
    pub const DAILY: &str = "daily";
    const CLUB: &str = "mode-";

    pub fn today() -> Self {
        Self(Self::DAILY.into())
    }

    pub fn of_mode(mode: ModeId) -> Self {
        Self(format!("{}{mode}", Self::CLUB))
    }

    /// The published mode that it is for, if it is a club's own.
    pub fn mode(&self) -> Option<ModeId> {
        self.split().0.strip_prefix(Self::CLUB)?.parse().ok()
    }

    /// The date in it, if it is a given day's challenge.
    pub fn date(&self) -> Option<&str> {
        self.split().0.strip_prefix(Self::DAILY)?.strip_prefix('-')
    }

    /// The parts before and after `@`.
    pub fn split(&self) -> (&str, Option<&str>) {
        match self.0.split_once('@') {
            Some((name, fingerprint)) => (name, Some(fingerprint)),
            None => (&self.0, None),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rating {
    pub points: i32,
    /// It rests on too few rounds, or on old ones.
    pub is_provisional: bool,
}

impl fmt::Display for Rating {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(
            f,
            "{}{}",
            self.points,
            if self.is_provisional { "?" } else { "" }
        )
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct BoardCard {
    pub name: BoardName,
    /// The name of a shipped ruleset, or of a published mode.
    pub rules: String,
    pub ranking: Ranking,
    /// Of the rules that its games were played under.
    pub fingerprint: String,
    /// Whether it takes new games. It does not once its day is over, or its rules have changed.
    pub open: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Listing {
    pub code: Code,
    pub title: String,
    pub rules: String,
    pub players: u32,
    pub seats: u32,
    pub watching: u32,
    pub playing: bool,
    /// Of the people and programs that have a seat.
    #[serde(default)]
    pub names: Vec<Name>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BoardEntry {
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
pub struct RatingEntry {
    pub name: Name,
    pub rating: i32,
    /// The true rating is likely within twice this.
    pub deviation: i32,
    /// What it is ranked by: the rating less twice the deviation.
    pub cautious: i32,
    pub provisional: bool,
    pub rounds: u32,
    pub wins: u32,
    /// Of its latest round, unless that is hidden.
    pub replay: Option<GameId>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PastRound {
    /// Seconds since 1970.
    pub date: u64,
    pub kind: RoundKind,
    /// Only its own players are ever shown such a round.
    pub private: bool,
    pub rules: String,
    pub bot: bool,
    pub placing: u8,
    pub seats: u8,
    pub score: u64,
    pub lines: u32,
    pub pieces: u32,
    /// This player's own game.
    pub seconds: f64,
    /// Until the last player's game ended.
    pub round_seconds: f64,
    /// False for a solo game that did not reach a goal which its ranking needs.
    pub finished: bool,
    /// The other accounts that had a seat.
    pub opponents: Vec<Name>,
    /// After a rated round.
    pub rating: Option<i32>,
    /// `None` if it has been pruned, or has a banned name in it.
    pub replay: Option<GameId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum RoundKind {
    Room,
    Quick,
    Solo,
    Daily,
    Tournament,
}

impl RoundKind {
    pub const ALL: [Self; 5] = [
        Self::Room,
        Self::Quick,
        Self::Solo,
        Self::Daily,
        Self::Tournament,
    ];

    /// As the database and the API spell it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Room => "room",
            Self::Quick => "quick",
            Self::Solo => "solo",
            Self::Daily => "daily",
            Self::Tournament => "tournament",
        }
    }
}
