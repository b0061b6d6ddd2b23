//! Reads leaderboards, histories and replays. Banned names and removed rounds do not show.

use serde::Serialize;

use super::results::unsigned;
use super::{Database, parsed};
use crate::net::{BoardEntry, BoardName, GameId, Name};
use crate::rules::Ranking;

/// Its fields are JSON keys.
#[derive(Debug, PartialEq, Serialize)]
pub(in crate::server) struct History {
    pub name: Name,
    pub rating: Option<i32>,
    pub bot_rating: Option<i32>,
    /// The latest first.
    pub rounds: Vec<PastRound>,
}

#[derive(Debug, PartialEq, Serialize)]
pub(in crate::server) struct PastRound {
    /// Seconds since 1970.
    pub date: u64,
    /// `room`, `quick`, `solo` or `daily`.
    pub kind: String,
    pub rules: String,
    pub bot: bool,
    pub placing: u8,
    pub seats: u8,
    pub score: u64,
    pub lines: u32,
    pub pieces: u32,
    pub seconds: f64,
    /// After a rated round.
    pub rating: Option<i32>,
    pub replay: GameId,
}

type BoardRow = (String, i64, i64, i64, Option<String>, i64, i64, String);
type HistoryRow = (i64, String, String, i64, i64, i64, i64, i64, i64, i64, Option<i64>, String);

impl Database {
    /// Those that have had an entry, though it may since have been removed.
    pub(in crate::server) async fn played_boards(&self, bots: bool) -> sqlx::Result<Vec<BoardName>> {
        let query = sqlx::query_scalar("SELECT DISTINCT board FROM results WHERE board IS NOT NULL AND bot = $1");
        Ok(query.bind(i64::from(bots)).fetch_all(&self.pool).await?.into_iter().map(BoardName).collect())
    }

    /// Each account's best, best first.
    pub(in crate::server) async fn leaderboard(
        &self,
        board: &BoardName,
        ranking: Ranking,
        bots: bool,
        rows: u32,
    ) -> sqlx::Result<Vec<BoardEntry>> {
        let query = "
            SELECT name, score, lines, ms, grade, merit, ended, game FROM best_results WHERE board = $1 AND bot = $2
            ORDER BY merit DESC, tie_break DESC, ended, game DESC LIMIT $3";
        let query = sqlx::query_as(query).bind(&board.0).bind(i64::from(bots)).bind(i64::from(rows));
        let entry = |(name, score, lines, ms, grade, merit, ended, game): BoardRow| {
            Ok(BoardEntry {
                name: parsed(&name)?,
                score: score as u64,
                lines: lines as u32,
                seconds: ms as f64 / 1000.0,
                grade,
                figure: ranking.figure_of(unsigned(merit)),
                date: ended as u64 / 1000,
                replay: GameId(game),
            })
        };
        query.fetch_all(&self.pool).await?.into_iter().map(entry).collect()
    }

    pub(in crate::server) async fn history(&self, name: &Name, rows: u32) -> sqlx::Result<Option<History>> {
        let query = "SELECT name FROM accounts WHERE name_key = $1 AND name_key NOT IN (SELECT name_key FROM bans)";
        let spelling: Option<String> = sqlx::query_scalar(query).bind(name.key()).fetch_optional(&self.pool).await?;
        let Some(spelling) = spelling else { return Ok(None) };
        let query = "
            SELECT ended, kind, rules, bot, place, seats, score, lines, pieces, ms, rating_after, game
            FROM shown_results WHERE name_key = $1 ORDER BY ended DESC, game, seat LIMIT $2";
        let rounds = sqlx::query_as(query).bind(name.key()).bind(i64::from(rows)).fetch_all(&self.pool).await?;
        Ok(Some(History {
            name: parsed(&spelling)?,
            rating: self.rating(name, false).await?,
            bot_rating: self.rating(name, true).await?,
            rounds: rounds.into_iter().map(past_round).collect(),
        }))
    }

    pub(in crate::server) async fn replay(&self, game: &GameId) -> sqlx::Result<Option<Vec<u8>>> {
        let query = "SELECT file FROM replays JOIN games ON games.id = replays.game WHERE game = $1 AND removed = 0";
        sqlx::query_scalar(query).bind(&game.0).fetch_optional(&self.pool).await
    }
}

fn past_round(
    (ended, kind, rules, bot, place, seats, score, lines, pieces, ms, rating, game): HistoryRow,
) -> PastRound {
    PastRound {
        date: ended as u64 / 1000,
        kind,
        rules,
        bot: bot != 0,
        placing: place as u8,
        seats: seats as u8,
        score: score as u64,
        lines: lines as u32,
        pieces: pieces as u32,
        seconds: ms as f64 / 1000.0,
        rating: rating.map(|rating| rating as i32),
        replay: GameId(game),
    }
}
