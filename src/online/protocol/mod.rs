//! What a client and a server say to each other, and how it is encrypted.

mod account;
mod address;
mod admin;
mod invitation;
mod limits;
mod messages;
mod name;
mod publishing;
mod questions;
mod random;
mod reason;
mod room;
mod rule_text;
mod seal;
mod tables;
mod text;
mod tournament;
mod trouble;

pub use account::*;
pub use address::{Address, DEFAULT_PORT, Found, SOCKET_PATH};
pub use admin::*;
pub use invitation::{GAME_PATH, Invitation, JOIN_PATH, Moment, Target};
pub use limits::*;
pub use messages::*;
pub use name::Identity;
pub use name::Name;
pub use publishing::*;
pub use questions::*;
pub use random::*;
pub use reason::Reason;
pub use room::*;
pub use rule_text::RuleText;
pub use seal::CommunityId;
pub use seal::{Fingerprint, Handshake, HandshakeHash, Seal, ServerCard, ServerKey};
pub use tables::*;
pub use text::NAME_CHARS;
pub use text::{CHAT_CHARS, Code, PassCode, TITLE_CHARS, TextError, plain_line};
pub use tournament::*;
pub use trouble::Trouble;

#[cfg(test)]
mod tests;
