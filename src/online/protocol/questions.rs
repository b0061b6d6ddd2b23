//! What a client can ask a server about, and the answers.

use serde::{Deserialize, Serialize};

use super::{
    AdminAct, AdminView, BoardCard, BoardEntry, BoardName, Code, GameId, LinkedDevice, Listing,
    Name, PassCode, PastRound, PublishAct, PublishedMode, Rating, RatingEntry, TesterGame,
    TournamentAct, TournamentListing, TournamentView,
};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Question {
    Hall,
    Board {
        name: BoardName,
        bots: bool,
    },
    Ratings {
        bots: bool,
    },
    Replay(GameId),
    /// The asker's own rounds, the private ones too.
    History,
    Devices,
    Publishing(PublishAct),
    Tournament(Code, TournamentAct),
    Admin(AdminAct),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Answer {
    Hall(Hall),
    Board {
        name: BoardName,
        bots: bool,
        entries: Vec<BoardEntry>,
    },
    Ratings {
        bots: bool,
        entries: Vec<RatingEntry>,
    },
    Replay(Vec<u8>),
    History(Vec<PastRound>),
    Devices(Vec<LinkedDevice>),
    LinkCode(PassCode),
    /// All of the asker's, after the change that was asked for.
    Modes(Vec<PublishedMode>),
    TesterGames(Vec<TesterGame>),
    /// After the change that was asked for. `None` if it is still as the asker knows it.
    Tournament(Option<Box<TournamentView>>),
    /// After the change that was asked for.
    Admin(AdminView),
}

/// What there is to do on a server.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Hall {
    pub rooms: Vec<Listing>,
    /// Today's challenge comes first.
    pub boards: Vec<BoardCard>,
    /// The asker's, once it has one.
    pub rating: Option<Rating>,
    pub tournaments: Vec<TournamentListing>,
    /// The people on this server, but for those in private rooms.
    pub people: Vec<(Name, Doing)>,
    pub is_admin: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Doing {
    /// Waiting for a quick match.
    Seeking,
    InTheHall,
    InRoom(Code),
    Playing,
}
