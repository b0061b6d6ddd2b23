//! A client's side of online play: the link to a server, the room and the round as it sees them, and what it remembers.

mod attendance;
mod contacts;
mod destination;
#[cfg(not(target_family = "wasm"))]
pub mod errand;
mod keyring;
mod link;
mod presets;
#[cfg(not(target_family = "wasm"))]
pub mod publisher;
mod remote_round;
mod server_clock;
mod server_session;
mod stand_in;

pub use attendance::Part;
pub use contacts::Contacts;
pub use destination::Destination;
pub use keyring::{ServerKeys, Tokens};
pub use link::{Keyring, Link, LinkEvent, OneToken};
pub use presets::{MAX_PRESETS, Presets};
pub use remote_round::RemoteRound;
pub use server_session::{News, ServerSession};
pub use stand_in::StandIn;
