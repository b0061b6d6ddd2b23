//! What a client and a server say to each other: one `postcard` value in each WebSocket message.
//! After the handshake, each is sealed.
//!
//! Any change to these types, or to how a game plays, needs a new `PROTOCOL`. Times are on the server's clock.

use std::{cmp::Ordering, time::Duration};

use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::{
    AccountAct, Address, Admission, Answer, BoardName, Code, Identity, MemberId, Name, PassCode,
    Proof, Question, Reason, RoomPlan, RoomSettings, RoomView, RoundNumber, RoundOutcome,
    RoundView, RuleText, Standing, random,
};
use crate::{
    coach::bot::BuiltIn,
    game::{
        replay::{Batch, Team},
        rules::Ticks,
        sim::{Handling, Offer, WholeHandling},
        versus::{Glimpse, Handicap, Targeting},
    },
};

/// Marks a server's own refusal of a connection, which a proxy's answer of the same status is not.
pub const REFUSAL_HEADER: &str = "chagok-refusal";

pub fn encode(message: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(message).expect("messages hold only what postcard can write")
}

pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    postcard::take_from_bytes(bytes)
        .ok()
        .filter(|(_, rest)| rest.is_empty())
        .map(|(message, _)| message)
}

/// Each side's first message begins with its protocol, whatever follows.
pub fn protocol_of(first_message: &[u8]) -> Option<u16> {
    postcard::from_bytes(first_message).ok()
}

pub fn check_protocols(game: u16, server: u16) -> Result<(), Reason> {
    match game.cmp(&server) {
        Ordering::Less => Err(Reason::GameTooOld),
        Ordering::Equal => Ok(()),
        Ordering::Greater => Err(Reason::ServerTooOld),
    }
}

/// The client's answer to the server's first message, which is only its protocol.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Knock {
    pub protocol: u16,
    pub handshake: Vec<u8>,
}

/// The first sealed messages, before the client has signed in.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Opening {
    /// Asks which name a code would link this device to. It may come once, before the `Hello`.
    WhoseCode(PassCode),
    Hello(Hello),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Hello {
    pub guest: Guest,
    /// Such as `linux`, for the player's list of their devices.
    pub system: String,
    /// One for each token that the device has for the name.
    pub proofs: Vec<Proof>,
    pub admission: Option<Admission>,
    /// It has signed in earlier in this visit, so it must not make a deleted account again.
    pub is_back: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Guest {
    pub name: Name,
    pub is_bot: bool,
    /// A big screen only watches, so it can be in a room beside its owner's own game.
    pub is_screen: bool,
    #[serde(with = "WholeHandling")]
    pub handling: Handling,
    pub visit: VisitId,
}

/// The same over all of a client's connections. It tells a reconnection from another copy of the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct VisitId(pub i64);

impl Guest {
    pub fn person(name: Name, handling: Handling) -> Self {
        Self {
            name,
            is_bot: false,
            is_screen: false,
            handling,
            visit: VisitId(i64::from_le_bytes(random())),
        }
    }

    pub fn bot(name: Name) -> Self {
        Self {
            is_bot: true,
            ..Self::person(name, Handling::default())
        }
    }

    pub fn identity(&self) -> Identity {
        if self.is_bot {
            Identity::Program(self.name.clone())
        } else {
            Identity::Person(self.name.clone())
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ToServer {
    /// Gives back a ping's number.
    Pong(u32),
    Play {
        round: RoundNumber,
        batch: Batch,
    },
    /// Leaves any other room first.
    Enter(JoinRequest),
    Leave,
    Act(Act),
    Ask(Question),
    Account(AccountAct),
}

/// The room that a client wants to be in.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum JoinRequest {
    Room {
        code: Code,
        or_make: Option<RoomPlan>,
    },
    /// A new room, with a code of the server's choosing.
    Make(RoomPlan),
    /// The one that it was in before its connection dropped.
    Return(Code),
    /// `paired` is the room that a `Redirect` named.
    Quick {
        paired: Option<Code>,
    },
    Ranked(BoardName),
    /// The room of a tournament's match, to play in or to watch.
    Match(Code),
}

/// What a member does in its room.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Act {
    Ready(bool),
    /// Takes a seat, or goes to watch.
    Sit(bool),
    Say(String),
    Aim(Targeting),
    /// In a crowd: the seats whose keys it wants from now on, each with the tick that it has them up to.
    Follow(Vec<(u8, Ticks)>),
    GiveUp,
    Host(HostAct),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum HostAct {
    /// Begins although seats are free.
    Start,
    Configure(RoomSettings),
    ChooseRules(RuleText),
    AddBot(BuiltIn),
    /// With bots up to this strength, which give their seats to people who come.
    FillSeats(BuiltIn),
    RemoveBots,
    /// Into this many teams of like size and strength. With fewer than two, each plays alone.
    SplitTeams(u8),
    /// Stops a match. The round that is on does not count.
    CallOff,
    Arrange {
        member: MemberId,
        team: Option<Team>,
        handicap: Handicap,
    },
    Remove(MemberId),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ToClient {
    /// The last message. It must stay first here, so that any version can read it.
    Bye(Reason),
    CodeIsFor(Name),
    Welcome {
        now: Duration,
        /// The account's own spelling. If another device has renamed it, it is another name altogether.
        name: Name,
        /// Which of the proofs signed in.
        proof: u8,
        /// The addresses to give to others, the likeliest first.
        public: Vec<Address>,
    },
    Renamed(Name),
    Ping {
        number: u32,
        now: Duration,
        round_trip: Option<Duration>,
    },
    /// A request was not carried out.
    Refused(Reason),
    /// The client is in no room: its wish was refused, or it was put out.
    Outside(Reason),
    /// The room to go to, and its server if that is another.
    Redirect {
        code: Code,
        server: Option<Address>,
    },
    /// `is_back` says that its place was kept for it.
    Entered {
        code: Code,
        you: MemberId,
        is_back: bool,
    },
    Rules(RuleText),
    Room(RoomView),
    Chat {
        from: Identity,
        text: String,
    },
    /// Comes again, with all that has been played, after a reconnection.
    Round(RoundView),
    Played {
        round: RoundNumber,
        seat: u8,
        batch: Batch,
    },
    /// Offers to one seat are numbered from 0.
    Offered {
        round: RoundNumber,
        attacker: u8,
        target: u8,
        number: u32,
        offer: Offer,
    },
    /// In a crowd: the boards that have changed, and the seats that now aim elsewhere.
    Glimpses {
        round: RoundNumber,
        boards: Vec<(u8, Glimpse)>,
        aims: Vec<(u8, Option<u8>)>,
    },
    Standings {
        round: RoundNumber,
        seats: Vec<Standing>,
    },
    Outcome(RoundOutcome),
    Answer(Answer),
    /// The answer to `Leave`. Nothing after it is about an earlier room.
    Departed,
}
