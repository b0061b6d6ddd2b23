//! Sizes a machine: many simulated players against a real server, through the same link as the game's.

mod player;
mod subject;

use std::{sync::Arc, time::Duration};

use serde::Serialize;
use tokio::{
    sync::watch,
    task::JoinSet,
    time::{self, Instant},
};

use self::{
    player::{Cast, Phase, Table, Tally},
    subject::Subject,
};
use crate::game::replay::MAX_SEATS;

/// Between two rooms' starts, so that their players do not all send at one moment.
const STAGGER: Duration = Duration::from_micros(20_300);
/// For the last room's countdown, and then for the last rounds to be stored.
const PATIENCE: Duration = Duration::from_secs(60);

/// Its fields are JSON keys.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Report {
    pub players: u32,
    /// Players who lost their connection, or never saw their last round's end.
    pub dropped: u32,
    /// Rounds in which a player's boards ended otherwise than the server's.
    pub mismatches: u32,
    /// Counted once for each player who compared it.
    pub rounds: u32,
    pub pieces_per_player_second: f64,
    /// Of inputs, from the sender's write to an opponent's read.
    pub relay_ms_p50: f64,
    pub relay_ms_p99: f64,
    pub bytes_per_player_second: f64,
    /// Of one core.
    pub server_cpu_percent: f64,
    /// The most that was seen.
    pub server_rss_mb: f64,
}

/// The seats of each room. Those left over get a room of their own, but one alone joins the first.
fn rooms_for(players: u32, seats: u8) -> Vec<u8> {
    let mut rooms = vec![seats; (players / u32::from(seats)) as usize];
    match ((players % u32::from(seats)) as u8, rooms.first_mut()) {
        (0, _) => {}
        (1, Some(first)) if usize::from(*first) < MAX_SEATS => *first += 1,
        (1, Some(first)) => {
            *first -= 1;
            rooms.push(2);
        }
        (rest, _) => rooms.push(rest),
    }
    rooms
}

pub async fn swarm(players: u32, seats: u8, length: Duration) -> Result<Report, String> {
    let mut subject = Subject::start(players)?;
    let phase = watch::Sender::new(Phase::Gathering);
    let mut tasks = JoinSet::new();
    let cast = Arc::new(Cast::new(subject.address.clone(), seats, phase.subscribe()));
    for (room, seats) in (0..).zip(rooms_for(players, seats)) {
        let table = Arc::new(Table::new(room, seats));
        for chair in 0..seats {
            tasks.spawn(player::play(cast.clone(), table.clone(), chair));
        }
        time::sleep(STAGGER).await;
    }
    let deadline = Instant::now() + PATIENCE;
    while cast.arrived() < players && Instant::now() < deadline {
        time::sleep(Duration::from_millis(50)).await;
    }
    let began = Instant::now();
    let cpu_before = subject.sample();
    phase.send_replace(Phase::Measuring);
    while began.elapsed() < length {
        time::sleep(
            length
                .saturating_sub(began.elapsed())
                .min(Duration::from_secs(1)),
        )
        .await;
        subject.sample();
    }
    let seconds = began.elapsed().as_secs_f64();
    let cpu = subject.sample().saturating_sub(cpu_before);
    phase.send_replace(Phase::Ending);
    let mut total = gather(tasks).await;
    subject.sample();
    total.relays.sort_unstable();
    let percentile = |percent: usize| {
        total
            .relays
            .get(total.relays.len() * percent / 100)
            .map_or(0.0, |relay| relay.as_secs_f64() * 1000.0)
    };
    let player_seconds = f64::from(players) * seconds;
    Ok(Report {
        players,
        dropped: players - total.unbroken,
        mismatches: total.mismatches,
        rounds: total.rounds,
        pieces_per_player_second: total.pieces as f64 / player_seconds,
        relay_ms_p50: percentile(50),
        relay_ms_p99: percentile(99),
        bytes_per_player_second: total.bytes as f64 / player_seconds,
        server_cpu_percent: cpu.as_secs_f64() / seconds * 100.0,
        server_rss_mb: subject.most_memory as f64 / 1e6,
    })
}

async fn gather(mut tasks: JoinSet<Tally>) -> Tally {
    let mut total = Tally::default();
    let deadline = Instant::now() + PATIENCE;
    while let Ok(Some(joined)) = time::timeout_at(deadline, tasks.join_next()).await {
        total.add(joined.unwrap_or_default());
    }
    total
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_player_has_a_room_with_somebody_else_in_it() {
        assert_eq!(rooms_for(5, 2), [3, 2]);
        assert_eq!(rooms_for(250, 100), [100, 100, 50]);
        assert_eq!(rooms_for(101, 100), [99, 2]);
        assert_eq!(rooms_for(7, 100), [7]);
    }
}
