//! `chagok swarm`.

use super::{Context, Outcome, online::runtime};
use crate::{
    game::replay::MAX_SEATS,
    online::{
        server::allow_many_files,
        swarm::{Report, swarm},
    },
};

#[derive(clap::Args)]
pub(super) struct Args {
    /// Simulated players
    #[arg(long, default_value_t = 100, value_parser = clap::value_parser!(u32).range(2..=20_000))]
    players: u32,
    /// The players in each room. With more than 16 they play Royale
    #[arg(long, default_value_t = 2, value_parser = clap::value_parser!(u8).range(2..=MAX_SEATS as i64))]
    seats: u8,
    /// How long to measure, once all are playing
    #[arg(long, default_value_t = 30, value_parser = clap::value_parser!(u64).range(1..=3600))]
    seconds: u64,
}

pub(super) fn run(
    Args {
        players,
        seats,
        seconds,
    }: Args,
    context: &mut Context,
) -> Outcome {
    allow_many_files();
    // The other half of the machine is the server's.
    let threads = crate::platform::jobs::all_cores().div_ceil(2);
    let report = runtime(threads)?.block_on(swarm(
        players,
        seats,
        std::time::Duration::from_secs(seconds),
    ))?;
    if context.json {
        return context.print_json(&report);
    }
    let Report {
        players,
        dropped,
        mismatches,
        rounds,
        relay_ms_p50,
        relay_ms_p99,
        ..
    } = report;
    let rows = [
        ("players", players.to_string()),
        ("dropped", dropped.to_string()),
        ("mismatches", mismatches.to_string()),
        ("rounds compared", rounds.to_string()),
        (
            "pieces a second, each",
            format!("{:.2}", report.pieces_per_player_second),
        ),
        ("relay in ms, median", format!("{relay_ms_p50:.2}")),
        ("relay in ms, 99%", format!("{relay_ms_p99:.2}")),
        (
            "bytes a second, to each",
            format!("{:.0}", report.bytes_per_player_second),
        ),
        (
            "server CPU, % of a core",
            format!("{:.0}", report.server_cpu_percent),
        ),
        (
            "server memory in MB",
            format!("{:.0}", report.server_rss_mb),
        ),
    ];
    context.print_table(
        ["measure", "value"],
        &rows.map(|(name, value)| [name.into(), value]),
        1,
    )
}
