//! A room and its rounds, as messages describe them.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{BoardName, Code, GameId, Identity, Rating, Reason, RuleText, TITLE_CHARS, plain_line};
use crate::game::{
    replay::{Batch, MAX_SEATS, Stats, Summary, Team},
    sim::{Handling, Offer, WholeHandling},
    versus::{Entrant, Handicap, Placing, Targeting},
};

pub const MAX_WINS: u8 = 9;
pub const MAX_TEAMS: u8 = 8;
pub const MAX_ATTACK_PERCENT: u32 = 200;
/// No round lasts longer.
pub const MAX_ROUND_SECONDS: u32 = 2 * 60 * 60;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct MemberId(pub u32);

/// Counts all of a room's rounds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct RoundNumber(pub u32);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RoomSettings {
    pub title: String,
    pub seats: u8,
    pub wins_needed: u8,
    pub is_listed: bool,
    /// A countdown begins once this many people are ready, if they are more than half of those who have a seat.
    pub starts_with: Option<u8>,
    /// Others can only watch.
    pub ratings: RatingRange,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct RatingRange {
    pub lowest: Option<i32>,
    pub highest: Option<i32>,
}

impl RatingRange {
    pub fn contains(self, points: i32) -> bool {
        self.lowest.is_none_or(|lowest| points >= lowest)
            && self.highest.is_none_or(|highest| points <= highest)
    }
}

impl Default for RoomSettings {
    fn default() -> Self {
        Self {
            title: String::new(),
            seats: 2,
            wins_needed: 1,
            is_listed: false,
            starts_with: None,
            ratings: RatingRange::default(),
        }
    }
}

impl RoomSettings {
    pub fn within_limits(&self) -> Self {
        let seats = self.seats.clamp(2, MAX_SEATS as u8);
        let RatingRange { lowest, highest } = self.ratings;
        Self {
            title: plain_line(&self.title, TITLE_CHARS),
            seats,
            wins_needed: self.wins_needed.clamp(1, MAX_WINS),
            is_listed: self.is_listed,
            starts_with: self.starts_with.map(|count| count.clamp(2, seats)),
            ratings: RatingRange {
                lowest,
                highest: highest.map(|highest| highest.max(lowest.unwrap_or(highest))),
            },
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RoomPlan {
    pub settings: RoomSettings,
    pub rules: RuleText,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum RoomKind {
    /// It has a host, who sets it up.
    Hosted,
    /// Two players whom the server has paired, for their ratings.
    Quick,
    /// One seat, for a leaderboard.
    Ranked(BoardName),
    /// One match of the tournament with this code.
    Tournament(Code),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum RoomPhase {
    Lobby,
    /// A quick match has only its first player.
    Seeking,
    /// A quick match has its two players, who have until then to say that they are ready.
    Confirming {
        until: Duration,
    },
    Round,
    /// The match's next round begins by itself.
    Interval {
        until: Duration,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RoomView {
    pub code: Code,
    pub kind: RoomKind,
    pub settings: RoomSettings,
    pub phase: RoomPhase,
    /// When the match begins for those who are ready by then.
    pub starts_at: Option<Duration>,
    pub host: Option<MemberId>,
    /// In the order of their coming.
    pub members: Vec<MemberView>,
}

impl RoomView {
    pub fn member(&self, id: MemberId) -> Option<&MemberView> {
        self.members.iter().find(|member| member.id == id)
    }

    pub fn seated(&self) -> impl Iterator<Item = &MemberView> {
        self.members.iter().filter(|member| member.is_seated)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct MemberView {
    pub id: MemberId,
    pub identity: Identity,
    pub rating: Option<Rating>,
    /// Otherwise it watches.
    pub is_seated: bool,
    /// It takes a bot's seat when the match is over.
    pub is_waiting: bool,
    pub is_screen: bool,
    pub is_ready: bool,
    /// Matches, since the room opened.
    pub wins: u16,
    /// Its connection has dropped.
    pub is_away: bool,
    pub team: Option<Team>,
    pub handicap: Handicap,
    pub targeting: Targeting,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RoundView {
    pub number: RoundNumber,
    /// Counted from 1 in each match.
    pub ordinal: u32,
    pub seed: u64,
    pub starts_at: Duration,
    pub seats: Vec<SeatCard>,
    /// For each seat, all that it has played. In a crowd, all but the receiver's own are empty.
    pub logs: Vec<Batch>,
    /// Those that the receiver has still to take, with their numbers.
    pub offers: Vec<(u32, Offer)>,
}

/// What stays the same about a seat during a round.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SeatCard {
    pub member: MemberId,
    pub identity: Identity,
    pub team: Option<Team>,
    #[serde(with = "WholeHandling")]
    pub handling: Handling,
    /// In this match, before this round.
    pub wins: u8,
}

impl SeatCard {
    pub fn entrant(&self) -> Entrant {
        Entrant {
            name: self.identity.stored(),
            team: self.team,
            ..Entrant::default()
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Standing {
    /// Known once all of its side is out. A seat that is behind can still change it.
    pub placing: Option<Placing>,
    pub forfeit: Option<Reason>,
    pub is_out: bool,
    pub knocked_out_by: Option<u8>,
    pub is_lagging: bool,
    /// It has lagged, which costs a solo game its place on the leaderboard.
    pub has_lagged: bool,
}

/// How a round ended. It is in the database by the time that anybody gets this.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RoundOutcome {
    pub round: RoundNumber,
    pub game: GameId,
    pub seats: Vec<SeatOutcome>,
    pub is_match_over: bool,
    /// Where a solo game puts its player's best on the leaderboard, if it counts.
    pub place: Option<Place>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Place {
    /// From 1.
    pub number: u32,
    /// This game is that best.
    pub is_new_best: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SeatOutcome {
    pub placing: Placing,
    pub has_won: bool,
    pub summary: Summary,
    pub stats: Stats,
    pub knocked_out_by: Option<u8>,
    pub rating: Option<RatingChange>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RatingChange {
    pub before: i32,
    pub after: Rating,
}
