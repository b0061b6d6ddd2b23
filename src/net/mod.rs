//! Online play as a client sees it: the messages, the connection, and the room that they describe.

mod account;
mod address;
mod discovery;
mod link;
mod messages;
mod mirror;
mod reason;
mod room;
mod server_clock;
mod stand_in;
mod tables;
mod text;
mod visit;

pub(crate) use account::{Challenge, CommunityId, Proof, Token, random};
pub(crate) use address::{Address, DEFAULT_PORT, Invitation, SOCKET_PATH};
pub(crate) use discovery::{Announcement, Found, Search, lan_address};
pub(crate) use link::{Keyring, Link, LinkEvent};
pub(crate) use messages::*;
pub(crate) use mirror::{Mirror, MirroredSeat};
pub(crate) use reason::{Reason, Trouble};
pub(crate) use room::*;
pub(crate) use stand_in::StandIn;
pub(crate) use tables::*;
pub(crate) use text::{CHAT_CHARS, Code, Identity, NAME_CHARS, Name, TITLE_CHARS, plain_line};
pub(crate) use visit::{News, Visit};

#[cfg(test)]
mod tests;
