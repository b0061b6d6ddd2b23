//! What a server's admins can do from the game.

use serde::{Deserialize, Serialize};

use super::{Code, GameId, Name, PassCode, publishing::ModeId};

/// An invitation that is made in the game lasts this long.
pub const INVITATION_DAYS: i64 = 7;

/// Where there is a flag, false undoes it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum AdminAct {
    Look,
    Ban(Name, bool),
    Remove(GameId, bool),
    CloseRoom(Code),
    /// For this many new names.
    Invite(u8),
    GiveLeaderboard(ModeId, bool),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct AdminView {
    pub banned: Vec<Name>,
    /// The latest rounds among those that have been removed, each with the name of its rules.
    pub removed: Vec<(GameId, String)>,
    pub modes: Vec<ClubMode>,
    /// The one that has just been made.
    pub invitation: Option<PassCode>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ClubMode {
    pub id: ModeId,
    pub name: String,
    pub publisher: Name,
    pub has_leaderboard: bool,
}
