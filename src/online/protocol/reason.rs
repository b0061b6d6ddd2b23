//! Why something was refused or has ended. The sentences are in the language files, under `why.`.

use std::{fmt, sync::LazyLock};

use serde::{Deserialize, Serialize};

use crate::data::{Folder, Library, content::Language};

/// Declares the reasons from one list, so that a test can find each one's sentence.
macro_rules! reasons {
    ($($reason:ident),* $(,)?) => {
        // Messages hold the discriminants. The first two must stay as they are in every protocol.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
        pub enum Reason {
            $($reason,)*
        }

        #[cfg(test)]
        impl Reason {
            pub const ALL: &[Self] = &[$(Self::$reason,)*];
        }
    };
}

reasons! {
    GameTooOld, ServerTooOld,
    // Of a connection.
    Unreachable, NotAServer, Lost, ServerJunk, NoToken, CannotHost, Altered, WrongKey, KeyChanged,
    TooManyConnections, ServerFull, Stopping, Database, DiskFull, Junk, Flood, Silent, NotReading, Replaced,
    // Of an account.
    NameTaken, NameTooAlike, NameUnseen, Banned, TooManyAccounts, NotInvited, BadInvitation, BadLinkCode,
    CodeOfAnother, TooManyTries, LastDevice, Unlinked, AccountDeleted,
    // Of a request.
    TooFast, NoSuchRoom, RoomGone, RoomFull, RoomFailed, TooManyRooms, TooManyBots, BadRules, NotRanked,
    NoSuchReplay, Removed, NotHost, NotNow, NotReady, NeedsOpponent, AlreadyRated, NotConfirmed, NoShow,
    OutOfRange, CalledOff, RoomClosed, NotAdmin,
    // Of a tournament.
    NoSuchTournament, CodeTaken, TooManyTournaments, TournamentBegun, TournamentOver, NotOrganiser, NotEntered,
    NoSuchMatch, MatchOver, NeverEnds,
    // Of a published mode.
    NoSuchMode, NotSolo, NoRanking, TooManyModes, ModeFull, ModeRemoved, NoRoomForModes, NotOfThisMode, BadGame,
    // Of a round.
    FastClock, SlowClock, Overdue, TooMuchWork, GaveUp, Left, NotStored, AllCutOff,
}

impl Reason {
    pub fn key(self) -> String {
        format!("why.{self:?}")
    }

    /// Whether a bad network is enough to cause it, so that the client should come back.
    pub fn is_passing(self) -> bool {
        matches!(self, Self::Silent | Self::NotReading | Self::Overdue)
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        static ENGLISH: LazyLock<Language> = LazyLock::new(|| {
            Library::default()
                .load(Folder::Lang, "en")
                .expect("English is built in")
        });
        f.write_str(ENGLISH.words.get(&self.key()).map_or("", String::as_str))
    }
}
