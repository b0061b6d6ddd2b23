//! Stores a round: its replay, each seat's result and the new ratings, all or nothing.

use std::collections::BTreeMap;

use jiff::Timestamp;
use sqlx::AnyConnection;

use super::{
    AccountId, Database,
    ratings::{Rated, RatedRound, read_ledger, write_ledger},
    tournaments::insert_bout_round,
};
use crate::{
    game::{replay::Replay, rules::Ranking, versus::Placing},
    online::{
        protocol::{Code, GameId, Place, RatingChange, RoomKind, RoundKind},
        server::boards::fingerprint_of,
    },
    store::Run,
};

pub(in crate::online::server) struct Record {
    pub id: GameId,
    pub ended: Timestamp,
    pub kind: RoomKind,
    /// Its room was in no list.
    pub is_private: bool,
    /// In a tournament: the code of its room, and who has won it.
    pub bout: Option<(Code, Option<AccountId>)>,
    pub seats: Vec<SeatRecord>,
    pub replay: Replay,
}

pub(in crate::online::server) struct SeatRecord {
    /// The server's own bots have none.
    pub account: Option<AccountId>,
    pub is_bot: bool,
    pub placing: Placing,
    pub run: Run,
    pub pieces: u32,
    pub grade: Option<String>,
    /// Higher is better. `None` unless it counts for the room's leaderboard.
    pub merit: Option<(u64, u64)>,
}

impl SeatRecord {
    pub(super) fn rated(&self) -> Option<Rated> {
        self.account.map(|account| Rated {
            account,
            is_bot: self.is_bot,
        })
    }
}

/// What the database says of a round that is in it.
#[derive(Debug, PartialEq)]
pub(in crate::online::server) struct Receipt {
    pub id: GameId,
    /// By seat.
    pub ratings: BTreeMap<usize, RatingChange>,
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

pub(super) fn ranking_text(ranking: Ranking) -> String {
    serde_json::to_string(&ranking).unwrap_or_default()
}

impl Database {
    /// Storing the same record again changes nothing.
    pub(in crate::online::server) async fn store(
        &self,
        record: &Record,
        file: &[u8],
    ) -> sqlx::Result<Receipt> {
        let is_rated = record.kind == RoomKind::Quick;
        let fingerprint = fingerprint_of(record.replay.rules());
        let is_ranked = record.kind != RoomKind::Hosted;
        let mut transaction = if is_ranked {
            self.begin_alone().await?
        } else {
            self.pool().begin().await?
        };
        if insert_game(&mut transaction, record, &fingerprint).await? {
            let replay = sqlx::query("INSERT INTO replays (game, file) VALUES ($1, $2)");
            replay
                .bind(&record.id.0)
                .bind(file)
                .execute(&mut *transaction)
                .await?;
            insert_results(&mut transaction, record, &fingerprint).await?;
            queue_erasures(&mut transaction, &record.id).await?;
            if let Some((room, winner)) = &record.bout {
                insert_bout_round(&mut transaction, &record.id, room, *winner).await?;
            }
            if is_rated {
                rate(&mut transaction, record).await?;
            }
        }
        let ratings = if is_rated {
            rating_changes(&mut transaction, record).await?
        } else {
            BTreeMap::new()
        };
        let place = place_after(&mut transaction, record, &fingerprint).await?;
        // Last, so that no failure can follow it.
        transaction.commit().await?;
        Ok(Receipt {
            id: record.id.clone(),
            ratings,
            place,
        })
    }
}

async fn rating_changes(
    connection: &mut AnyConnection,
    record: &Record,
) -> sqlx::Result<BTreeMap<usize, RatingChange>> {
    let query =
        "SELECT seat, rating_before FROM results WHERE game = $1 AND rating_before IS NOT NULL";
    let rows: Vec<(i64, i64)> = sqlx::query_as(query)
        .bind(&record.id.0)
        .fetch_all(&mut *connection)
        .await?;
    let mut changes = BTreeMap::new();
    for (seat, before) in rows {
        if let Some(who) = record.seats[seat as usize].rated()
            && let Some(ledger) = read_ledger(connection, who).await?
        {
            changes.insert(
                seat as usize,
                RatingChange {
                    before: before as i32,
                    after: ledger.shown(),
                },
            );
        }
    }
    Ok(changes)
}

async fn place_after(
    connection: &mut AnyConnection,
    record: &Record,
    fingerprint: &str,
) -> sqlx::Result<Option<Place>> {
    let (RoomKind::Ranked(board), [seat @ SeatRecord { merit: Some(_), .. }]) =
        (&record.kind, &record.seats[..])
    else {
        return Ok(None);
    };
    let query = "
        SELECT own.game, (
            SELECT COUNT(*) FROM bests AS other JOIN shown_accounts ON shown_accounts.id = other.account
            WHERE other.board = own.board AND other.fingerprint = own.fingerprint AND other.bot = own.bot
                AND other.merit >= own.merit
                AND (other.merit, other.tie_break, -other.ended, other.game) > (own.merit, own.tie_break, -own.ended, own.game)
        )
        FROM bests AS own WHERE own.account = $1 AND own.board = $2 AND own.fingerprint = $3 AND own.bot = $4";
    let best: Option<(String, i64)> = sqlx::query_as(query)
        .bind(seat.account.map(|account| account.0))
        .bind(&board.0)
        .bind(fingerprint)
        .bind(i64::from(seat.is_bot))
        .fetch_optional(connection)
        .await?;
    Ok(best.map(|(game, better)| Place {
        number: better as u32 + 1,
        is_new_best: game == record.id.0,
    }))
}

/// Returns whether it is new.
async fn insert_game(
    connection: &mut AnyConnection,
    record: &Record,
    fingerprint: &str,
) -> sqlx::Result<bool> {
    let kind = match &record.kind {
        RoomKind::Hosted => RoundKind::Room,
        RoomKind::Quick => RoundKind::Quick,
        RoomKind::Ranked(board) if board.date().is_some() => RoundKind::Daily,
        RoomKind::Ranked(_) => RoundKind::Solo,
        RoomKind::Tournament(_) => RoundKind::Tournament,
    };
    let query = "
        INSERT INTO games (id, ended, kind, private, rules, fingerprint, seats, ages_ratings)
        VALUES ($1, $2, $3, $4, $5, $6, $7, 1) ON CONFLICT DO NOTHING";
    let inserted = sqlx::query(query)
        .bind(&record.id.0)
        .bind(record.ended.as_millisecond())
        .bind(kind.name())
        .bind(i64::from(record.is_private))
        .bind(record.replay.rules().name())
        .bind(fingerprint)
        .bind(record.seats.len() as i64)
        .execute(connection)
        .await?;
    Ok(inserted.rows_affected() > 0)
}

async fn insert_results(
    connection: &mut AnyConnection,
    record: &Record,
    fingerprint: &str,
) -> sqlx::Result<()> {
    let query = "
        INSERT INTO results
            (game, seat, account, bot, place, score, lines, pieces, ms, round_ms, grade, board, fingerprint, merit, tie_break)
        VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15)";
    let round_ms = record
        .seats
        .iter()
        .map(|seat| seat.run.ms)
        .max()
        .unwrap_or_default();
    for (index, seat) in (0_i64..).zip(&record.seats) {
        let Some(account) = seat.account else {
            continue;
        };
        let board = match &record.kind {
            RoomKind::Ranked(board) if seat.merit.is_some() => Some(board.0.as_str()),
            _ => None,
        };
        sqlx::query(query)
            .bind(&record.id.0)
            .bind(index)
            .bind(account.0)
            .bind(i64::from(seat.is_bot))
            .bind(i64::from(seat.placing.0))
            .bind(capped(seat.run.score))
            .bind(i64::from(seat.run.lines))
            .bind(i64::from(seat.pieces))
            .bind(capped(seat.run.ms))
            .bind(capped(round_ms))
            // A room's own rules name their grades as they please.
            .bind(board.and(seat.grade.clone()))
            .bind(board)
            .bind(board.and(Some(fingerprint)))
            .bind(seat.merit.map(|merit| signed(merit.0)))
            .bind(seat.merit.map(|merit| signed(merit.1)))
            .execute(&mut *connection)
            .await?;
        if let Some(board) = board {
            insert_board(connection, board, fingerprint, record).await?;
            find_best(connection, account, board).await?;
        }
    }
    Ok(())
}

/// After a result of this account on this board has come or gone.
pub(super) async fn find_best(
    connection: &mut AnyConnection,
    account: AccountId,
    board: &str,
) -> sqlx::Result<()> {
    for statement in [
        "DELETE FROM bests WHERE account = $1 AND board = $2",
        "INSERT INTO bests SELECT * FROM best_results WHERE account = $1 AND board = $2",
    ] {
        sqlx::query(statement)
            .bind(account.0)
            .bind(board)
            .execute(&mut *connection)
            .await?;
    }
    Ok(())
}

async fn insert_board(
    connection: &mut AnyConnection,
    name: &str,
    fingerprint: &str,
    first: &Record,
) -> sqlx::Result<()> {
    let query = "
        INSERT INTO boards (name, fingerprint, rules, ranking, opened) VALUES ($1, $2, $3, $4, $5) ON CONFLICT DO NOTHING";
    sqlx::query(query)
        .bind(name)
        .bind(fingerprint)
        .bind(first.replay.rules().name())
        .bind(ranking_text(first.replay.rules().ruleset().ranking))
        .bind(first.ended.as_millisecond())
        .execute(connection)
        .await
        .map(drop)
}

/// An account can be deleted, on another device, while it plays.
async fn queue_erasures(connection: &mut AnyConnection, game: &GameId) -> sqlx::Result<()> {
    let query = "
        INSERT INTO erasures (game, seat)
        SELECT game, seat FROM results JOIN accounts ON accounts.id = results.account WHERE game = $1 AND name IS NULL";
    sqlx::query(query)
        .bind(&game.0)
        .execute(connection)
        .await
        .map(drop)
}

/// The transaction must be one of `Database::begin_alone`.
pub(super) async fn rate(connection: &mut AnyConnection, record: &Record) -> sqlx::Result<()> {
    let [first, second] = &record.seats[..] else {
        return Ok(());
    };
    let (Some(one), Some(other)) = (first.rated(), second.rated()) else {
        return Ok(());
    };
    let before = [
        read_ledger(connection, one).await?.unwrap_or_default(),
        read_ledger(connection, other).await?.unwrap_or_default(),
    ];
    let round = RatedRound {
        game: record.id.clone(),
        ended: record.ended.as_millisecond(),
        ages_ratings: true,
        places: [first, second].map(|seat| seat.placing.0.into()),
    };
    let after = round.apply(&before);
    for (seat, who) in [one, other].into_iter().enumerate() {
        write_ledger(connection, who, &after[seat]).await?;
        sqlx::query("UPDATE results SET rating_before = $1, rating_after = $2 WHERE game = $3 AND seat = $4")
            .bind(before[seat].points())
            .bind(after[seat].points())
            .bind(&record.id.0)
            .bind(seat as i64)
            .execute(&mut *connection)
            .await?;
    }
    Ok(())
}
