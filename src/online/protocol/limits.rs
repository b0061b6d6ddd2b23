//! The protocol's version, and the sizes and times that both sides keep to.

use std::time::Duration;

pub const PROTOCOL: u16 = 4;

/// The largest real one holds a ruleset, and the largest shipped ruleset takes a tenth of this.
pub const MAX_CLIENT_MESSAGE_BYTES: usize = 128 << 10;

/// A server's message may hold a replay.
pub const MAX_SERVER_MESSAGE_BYTES: usize = 17 << 20;

/// A device has several tokens for one name only if its player has merged two files of them.
pub const MAX_PROOFS: usize = 8;

pub const LINK_CODE_MINUTES: u64 = 10;

pub const PING_EVERY: Duration = Duration::from_secs(2);

/// How long a place in a room is kept for a client that has dropped.
pub const GRACE: Duration = Duration::from_secs(30);

/// In a crowd, a client is sent the keys of this many other seats at most.
pub const MAX_FOLLOWED: usize = 4;
/// Whoever a host has removed can come back after this long.
pub const KICK_MINUTES: u64 = 10;
