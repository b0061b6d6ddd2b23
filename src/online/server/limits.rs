//! Most bounds on what a client can make the server do. `docs/reference/server.md` lists them.

use std::{net::IpAddr, num::NonZeroU32, time::Duration};

use governor::Quota;
use ipnet::IpNet;

use crate::{
    game::versus::Cap,
    online::protocol::{Address, MAX_ROUND_SECONDS},
};

/// Those that a host can set.
#[derive(Clone, Debug, clap::Args)]
#[command(next_help_heading = "Limits")]
pub struct Limits {
    /// Connections in all
    #[arg(long, value_name = "N", default_value_t = Self::USUAL.max_connections)]
    pub max_connections: NonZeroU32,
    /// Connections from one address; a classroom shares one
    #[arg(long, value_name = "N", default_value_t = Self::USUAL.max_connections_per_address)]
    pub max_connections_per_address: NonZeroU32,
    /// New names from one address in an hour
    #[arg(long, value_name = "N", default_value_t = Self::USUAL.max_new_accounts_per_hour)]
    pub max_new_accounts_per_hour: NonZeroU32,
    /// Codes tried from one address in a minute: of private rooms, invitations and devices
    #[arg(long, value_name = "N", default_value_t = Self::USUAL.max_code_tries_per_minute)]
    pub max_code_tries_per_minute: NonZeroU32,
    /// Web requests from one address in a second
    #[arg(long, value_name = "N", default_value_t = Self::USUAL.max_pages_per_second)]
    pub max_pages_per_second: NonZeroU32,
    /// Rooms in all, ranked solo games included
    #[arg(long, value_name = "N", default_value_t = Self::USUAL.max_rooms)]
    pub max_rooms: NonZeroU32,
    /// Spectators in one room
    #[arg(long, value_name = "N", default_value_t = Self::USUAL.max_spectators)]
    pub max_spectators: u16,
    /// The server's own bots that play at one time; a strong one counts as four
    #[arg(long, value_name = "N", default_value_t = Self::USUAL.max_bots)]
    pub max_bots: u16,
    /// Published modes and their testers' games, in all; 0 lets nobody publish
    #[arg(long, value_name = "MB", default_value_t = Self::USUAL.max_published_mb)]
    pub max_published_mb: u32,
    /// Another site whose pages may connect to the game's socket; may be given several times
    #[arg(long, value_name = "URL")]
    pub allow_origin: Vec<Address>,
    /// A reverse proxy whose X-Forwarded-For is believed; may be given several times
    #[arg(long, value_name = "IP")]
    pub trusted_proxy: Vec<IpAddr>,
    /// An address or a network, such as 10.0.0.0/24, that may read /metrics; may be given several times
    #[arg(long, value_name = "IP", value_parser = network)]
    pub metrics_from: Vec<IpNet>,
}

fn network(text: &str) -> Result<IpNet, &'static str> {
    let alone = || text.trim().parse::<IpAddr>().map(IpNet::from).ok();
    text.trim()
        .parse()
        .ok()
        .or_else(alone)
        .ok_or("expected an address such as 10.0.0.5, or a network such as 10.0.0.0/24")
}

const fn count(number: u32) -> NonZeroU32 {
    NonZeroU32::new(number).expect("a limit is above zero")
}

impl Limits {
    pub const USUAL: Self = Self {
        max_connections: count(4000),
        max_connections_per_address: count(256),
        max_new_accounts_per_hour: count(200),
        max_code_tries_per_minute: count(120),
        max_pages_per_second: count(100),
        max_rooms: count(2000),
        max_spectators: 64,
        max_bots: 120,
        trusted_proxy: Vec::new(),
        metrics_from: Vec::new(),
        max_published_mb: 2000,
        allow_origin: Vec::new(),
    };

    pub(super) fn max_published_bytes(&self) -> i64 {
        i64::from(self.max_published_mb) * 1_000_000
    }
}

/// From one connection. A client sends 20 a second, and a stall lets up to 10 s of them come at once.
pub(super) const MESSAGES: Quota = Quota::per_second(count(60)).allow_burst(count(300));
/// All but keys and pongs. These are refused, and the client stays. A large one counts as several.
pub(super) const REQUESTS: Quota = Quota::per_second(count(6)).allow_burst(count(40));
pub(super) const BYTES_IN_A_REQUEST: usize = 4 << 10;
pub(super) const CHAT: Quota = Quota::per_second(count(1)).allow_burst(count(6));

/// For a request's headers, for the `Hello`, for a pong, and for a write.
pub(super) const PATIENCE: Duration = Duration::from_secs(10);
pub(super) const PAGE_PATIENCE: Duration = Duration::from_secs(60);
/// For a file of the browser game, on a slow network that a class shares.
pub(super) const DOWNLOAD_PATIENCE: Duration = Duration::from_secs(15 * 60);
/// From one address.
pub(super) const TESTER_GAMES: Quota = Quota::per_minute(count(120));
pub(super) const MAX_TESTER_GAME_BYTES: usize = 512 << 10;
pub(super) const TESTER_GAME_WORK: u64 = 3_000_000;
pub(super) const MAX_UNSENT_BYTES: usize = 512 << 10;

/// How far a playfield's clock may be from the server's.
pub(super) const MAX_AHEAD: Duration = Duration::from_secs(1);
pub(super) const LAGGING_BEHIND: Duration = Duration::from_secs(3);
/// In the playfield's time.
pub(super) const TAKE_OFFER_WITHIN: Duration = Duration::from_secs(3);

/// So much for each second that a playfield has played, and so much besides.
pub(super) struct Allowance {
    per_second: u64,
    besides: u64,
}

impl Allowance {
    pub fn after(&self, seconds: u32) -> u64 {
        self.per_second * u64::from(seconds) + self.besides
    }
}

/// The fastest people make about 60 a second.
pub(super) const INPUTS: Allowance = Allowance {
    per_second: 150,
    besides: 300,
};
/// In plain passes of `Step`. Fast play takes under 300 a second.
pub(super) const WORK: Allowance = Allowance {
    per_second: 800,
    besides: 30_000,
};

pub(super) const ROUND_CAP: Cap = Cap {
    seconds: MAX_ROUND_SECONDS,
    pieces: 30_000,
};
/// For both players of a quick match to say that they are there.
pub(super) const CONFIRM_WITHIN: Duration = Duration::from_secs(15);
/// Draws could go on for ever.
pub(super) const MAX_ROUNDS_IN_A_MATCH: u32 = 200;

/// Each connection is a file, and many systems begin by allowing 1,024.
pub fn allow_many_files() {
    #[cfg(unix)]
    {
        use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
        let limit = getrlimit(Resource::Nofile);
        // If this fails, connections beyond the old limit wait until others end.
        let _ = setrlimit(
            Resource::Nofile,
            Rlimit {
                current: limit.maximum.or(Some(10_240)),
                ..limit
            },
        );
    }
}
