//! Stores a round: its replay, each seat's result and the new ratings, all or nothing.

use std::collections::BTreeMap;

use jiff::Timestamp;
use sqlx::AnyConnection;

use super::{Database, ratings::rate};
use crate::{
    net::{GameId, Identity, Place, RoomKind},
    replay::Replay,
    store::Run,
    versus::Placing,
};

pub(in crate::server) struct Record {
    pub id: GameId,
    pub ended: Timestamp,
    pub kind: RoomKind,
    pub seats: Vec<SeatRecord>,
    pub replay: Replay,
}

pub(in crate::server) struct SeatRecord {
    pub identity: Identity,
    pub placing: Placing,
    pub has_won: bool,
    pub run: Run,
    pub pieces: u32,
    pub grade: Option<String>,
    /// Higher is better. `None` unless it counts for the room's leaderboard.
    pub merit: Option<(u64, u64)>,
}

/// What the database says of a round that is in it.
#[derive(Debug, PartialEq)]
pub(in crate::server) struct Receipt {
    pub id: GameId,
    /// By seat: before and after.
    pub ratings: BTreeMap<usize, (i32, i32)>,
    pub place: Option<Place>,
}

/// SQL has no unsigned numbers. This keeps the order.
fn signed(merit: u64) -> i64 {
    (merit ^ 1 << 63) as i64
}

pub(super) fn unsigned(merit: i64) -> u64 {
    merit as u64 ^ 1 << 63
}

fn capped(number: u64) -> i64 {
    number.try_into().unwrap_or(i64::MAX)
}

impl Database {
    /// Storing the same record again changes nothing.
    pub(in crate::server) async fn store(&self, record: &Record, file: &[u8]) -> sqlx::Result<Receipt> {
        let mut transaction = self.pool.begin().await?;
        if insert_game(&mut transaction, record).await? {
            let replay = sqlx::query("INSERT INTO replays (game, file) VALUES ($1, $2)");
            replay.bind(&record.id.0).bind(file).execute(&mut *transaction).await?;
            insert_results(&mut transaction, record).await?;
            if record.kind == RoomKind::Quick {
                rate(&mut transaction, record).await?;
            }
        }
        let (ratings, place) =
            (rating_changes(&mut transaction, &record.id).await?, place_after(&mut transaction, record).await?);
        // Last, so that no failure can follow it.
        transaction.commit().await?;
        Ok(Receipt { id: record.id.clone(), ratings, place })
    }

    /// Hides a round everywhere, or shows it again. Returns whether there is such a round.
    pub async fn set_removed(&self, game: &GameId, is_removed: bool) -> sqlx::Result<bool> {
        let query =
            sqlx::query("UPDATE games SET removed = $1 WHERE id = $2").bind(i64::from(is_removed)).bind(&game.0);
        Ok(query.execute(&self.pool).await?.rows_affected() > 0)
    }
}

async fn rating_changes(connection: &mut AnyConnection, game: &GameId) -> sqlx::Result<BTreeMap<usize, (i32, i32)>> {
    let query = "SELECT seat, rating_before, rating_after FROM results WHERE game = $1 AND rating_after IS NOT NULL";
    let rows: Vec<(i64, i64, i64)> = sqlx::query_as(query).bind(&game.0).fetch_all(connection).await?;
    Ok(rows.into_iter().map(|(seat, before, after)| (seat as usize, (before as i32, after as i32))).collect())
}

async fn place_after(connection: &mut AnyConnection, record: &Record) -> sqlx::Result<Option<Place>> {
    let (RoomKind::Ranked(board), [seat @ SeatRecord { merit: Some(_), .. }]) = (&record.kind, &record.seats[..])
    else {
        return Ok(None);
    };
    let query = "
        SELECT own.game, (
            SELECT COUNT(DISTINCT other.name_key) FROM shown_results AS other
            WHERE other.board = own.board AND other.bot = own.bot AND other.merit >= own.merit
                AND (other.merit, other.tie_break, -other.ended, other.game) > (own.merit, own.tie_break, -own.ended, own.game)
        )
            FROM best_results AS own WHERE own.name_key = $1 AND own.board = $2 AND own.bot = $3";
    let best: Option<(String, i64)> = sqlx::query_as(query)
        .bind(seat.identity.name().map(|name| name.key()))
        .bind(&board.0)
        .bind(i64::from(seat.identity.is_bot()))
        .fetch_optional(connection)
        .await?;
    Ok(best.map(|(game, better)| Place { number: better as u32 + 1, is_new_best: game == record.id.0 }))
}

/// Returns whether it is new.
async fn insert_game(connection: &mut AnyConnection, record: &Record) -> sqlx::Result<bool> {
    let kind = match &record.kind {
        RoomKind::Hosted => "room",
        RoomKind::Quick => "quick",
        RoomKind::Ranked(board) if board.date().is_some() => "daily",
        RoomKind::Ranked(_) => "solo",
    };
    let query = "
        INSERT INTO games (id, ended, kind, rules, fingerprint, seats) VALUES ($1, $2, $3, $4, $5, $6)
        ON CONFLICT DO NOTHING";
    let inserted = sqlx::query(query)
        .bind(&record.id.0)
        .bind(record.ended.as_millisecond())
        .bind(kind)
        .bind(record.replay.rules().name())
        .bind(format!("{:016x}", record.replay.rules().fingerprint()))
        .bind(record.seats.len() as i64)
        .execute(connection)
        .await?;
    Ok(inserted.rows_affected() > 0)
}

async fn insert_results(connection: &mut AnyConnection, record: &Record) -> sqlx::Result<()> {
    let query = "
        INSERT INTO results (game, seat, name_key, bot, place, score, lines, pieces, ms, grade, board, merit, tie_break)
        VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13)";
    for (index, seat) in (0_i64..).zip(&record.seats) {
        let Some(name) = seat.identity.name() else { continue };
        let board = if let RoomKind::Ranked(board) = &record.kind { seat.merit.map(|_| board.0.clone()) } else { None };
        sqlx::query(query)
            .bind(&record.id.0)
            .bind(index)
            .bind(name.key())
            .bind(i64::from(seat.identity.is_bot()))
            .bind(i64::from(seat.placing.0))
            .bind(capped(seat.run.score))
            .bind(i64::from(seat.run.lines))
            .bind(i64::from(seat.pieces))
            .bind(capped(seat.run.ms))
            // A room's own rules name their grades as they please.
            .bind(seat.grade.clone().filter(|_| board.is_some()))
            .bind(board)
            .bind(seat.merit.map(|merit| signed(merit.0)))
            .bind(seat.merit.map(|merit| signed(merit.1)))
            .execute(&mut *connection)
            .await?;
    }
    Ok(())
}
