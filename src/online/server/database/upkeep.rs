//! What a server does to its database by itself: it forgets what has expired, and prunes if the host says so.

use std::num::NonZeroU32;

use sqlx::AssertSqlSafe;

use super::{DAY_MS, Database, now_ms, placeholders};
use crate::{game::replay::Replay, online::protocol::Identity};

/// Small, so that rounds that end meanwhile do not wait long to be stored.
const ROWS_IN_A_STATEMENT: usize = 100;
/// A tournament that has not begun by then is deleted.
const ENTRY_DAYS: i64 = 30;

/// Only the replays of rounds that count for no rating, leaderboard or tournament are pruned. Their results stay.
#[derive(Clone, Copy, Debug, Default, clap::Args)]
#[command(next_help_heading = "Pruning")]
pub struct Pruning {
    /// Delete the replays of unranked rounds that are older than this
    #[arg(long, value_name = "DAYS")]
    pub prune_after_days: Option<NonZeroU32>,
    /// Delete the oldest replays of unranked rounds while they take more than this
    #[arg(long, value_name = "MB")]
    pub prune_above_mb: Option<NonZeroU32>,
}

impl Pruning {
    pub fn max_bytes(self) -> Option<i64> {
        self.prune_above_mb
            .map(|megabytes| i64::from(megabytes.get()) * 1_000_000)
    }
}

#[derive(Debug, Default, PartialEq, Eq)]
pub(in crate::online::server) struct Pruned {
    pub replays: usize,
    /// Of the unranked replays that are left.
    pub bytes_kept: i64,
}

impl Database {
    pub(in crate::online::server) async fn forget_expired(&self) -> sqlx::Result<()> {
        let abandoned = now_ms() - ENTRY_DAYS * DAY_MS;
        let statements = [
            ("DELETE FROM link_codes WHERE expires < $1", now_ms()),
            ("DELETE FROM invitations WHERE expires < $1", now_ms()),
            (
                "DELETE FROM unlinked_devices WHERE since < $1",
                now_ms() - DAY_MS,
            ),
            (
                "DELETE FROM entries WHERE tournament IN (SELECT code FROM tournaments WHERE phase = 'entering' AND opened < $1)",
                abandoned,
            ),
            (
                "DELETE FROM tournaments WHERE phase = 'entering' AND opened < $1",
                abandoned,
            ),
        ];
        for (statement, time) in statements {
            sqlx::query(statement)
                .bind(time)
                .execute(&self.pool())
                .await?;
        }
        Ok(())
    }

    pub(in crate::online::server) async fn prune(&self, pruning: Pruning) -> sqlx::Result<Pruned> {
        if pruning.prune_after_days.is_none() && pruning.prune_above_mb.is_none() {
            return Ok(Pruned::default());
        }
        let query = "
            SELECT id, ended, CAST(LENGTH(file) AS BIGINT) FROM games JOIN replays ON replays.game = games.id
            WHERE kind NOT IN ('quick', 'tournament') AND NOT EXISTS (SELECT 1 FROM results WHERE results.game = games.id AND board IS NOT NULL)
            ORDER BY ended DESC";
        let unranked: Vec<(String, i64, i64)> =
            sqlx::query_as(query).fetch_all(&self.pool()).await?;
        let oldest = pruning
            .prune_after_days
            .map_or(i64::MIN, |days| now_ms() - i64::from(days.get()) * DAY_MS);
        let mut pruned = Pruned {
            replays: unranked.len(),
            bytes_kept: 0,
        };
        for (_, ended, bytes) in &unranked {
            if *ended < oldest
                || pruning
                    .max_bytes()
                    .is_some_and(|most| pruned.bytes_kept + bytes > most)
            {
                break;
            }
            pruned.replays -= 1;
            pruned.bytes_kept += bytes;
        }
        for games in unranked[unranked.len() - pruned.replays..].chunks(ROWS_IN_A_STATEMENT) {
            let statement = format!(
                "DELETE FROM replays WHERE game IN {}",
                placeholders(1, games.len())
            );
            let mut query = sqlx::query(AssertSqlSafe(statement));
            for (game, ..) in games {
                query = query.bind(game);
            }
            query.execute(&self.pool()).await?;
        }
        Ok(pruned)
    }

    /// Takes a deleted account's name out of one replay. Returns false if none is left to do.
    pub(in crate::online::server) async fn erase_one_name(&self) -> sqlx::Result<bool> {
        let query =
            "SELECT erasures.game, seat, file FROM erasures LEFT JOIN replays USING (game) LIMIT 1";
        let next: Option<(String, i64, Option<Vec<u8>>)> =
            sqlx::query_as(query).fetch_optional(&self.pool()).await?;
        let Some((game, seat, old)) = next else {
            return Ok(false);
        };
        let old = old.unwrap_or_default();
        let rewriting =
            tokio::task::spawn_blocking(move || (without_name(&old, seat as usize), old));
        let (new, old) = rewriting.await.map_err(|_| sqlx::Error::WorkerCrashed)?;
        let mut transaction = self.pool().begin().await?;
        if let Some(new) = new {
            let update = sqlx::query("UPDATE replays SET file = $1 WHERE game = $2 AND file = $3");
            // Another server may have just changed it, for another seat. Then this one is tried again.
            if update
                .bind(new)
                .bind(&game)
                .bind(old)
                .execute(&mut *transaction)
                .await?
                .rows_affected()
                == 0
            {
                return Ok(true);
            }
        }
        let done = sqlx::query("DELETE FROM erasures WHERE game = $1 AND seat = $2");
        done.bind(&game)
            .bind(seat)
            .execute(&mut *transaction)
            .await?;
        transaction.commit().await.map(|()| true)
    }
}

fn without_name(file: &[u8], seat: usize) -> Option<Vec<u8>> {
    let mut replay = Replay::decode(file).ok()?;
    replay.rounds[0].get_mut(seat)?.player = Identity::DELETED.into();
    replay.encode().ok()
}
