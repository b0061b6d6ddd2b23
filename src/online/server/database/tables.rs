//! Reads leaderboards, histories and replays. Banned names and removed rounds do not show.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use sqlx::AssertSqlSafe;

use super::{
    AccountId, Database, accounts::Account, from_json, parsed, placeholders, results::unsigned,
};
use crate::online::protocol::{
    BoardCard, BoardEntry, BoardName, GameId, Name, PastRound, RoundKind,
};

/// Its fields are JSON keys.
#[derive(Debug, PartialEq, Serialize)]
pub(in crate::online::server) struct History {
    pub name: Name,
    pub rating: Option<i32>,
    pub provisional: Option<bool>,
    pub bot_rating: Option<i32>,
    pub bot_provisional: Option<bool>,
    /// The latest first.
    pub rounds: Vec<PastRound>,
}

/// Who is looking at an account's rounds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::online::server) enum Audience {
    Anybody,
    /// Sees the private ones too.
    Owner,
}

type BoardRow = (String, i64, i64, i64, Option<String>, i64, i64, String);
type HistoryRow = (
    i64,
    String,
    i64,
    String,
    i64,
    i64,
    i64,
    i64,
    i64,
    i64,
    i64,
    i64,
    Option<i64>,
    Option<String>,
    String,
    i64,
);

impl Database {
    /// Every board that has had an entry, the latest first. None is marked as open.
    pub(in crate::online::server) async fn played_boards(&self) -> sqlx::Result<Vec<BoardCard>> {
        let query = "SELECT name, fingerprint, rules, ranking FROM boards ORDER BY opened DESC, fingerprint";
        let card = |(name, fingerprint, rules, ranking): (String, String, String, String)| {
            let ranking = from_json(&ranking)?;
            Ok(BoardCard {
                name: BoardName(name),
                rules,
                ranking,
                fingerprint,
                open: false,
            })
        };
        sqlx::query_as(query)
            .fetch_all(&self.pool())
            .await?
            .into_iter()
            .map(card)
            .collect()
    }

    /// Each account's best, best first.
    pub(in crate::online::server) async fn leaderboard(
        &self,
        board: &BoardCard,
        bots: bool,
        rows: u32,
    ) -> sqlx::Result<Vec<BoardEntry>> {
        let query = "
            SELECT name, score, lines, ms, grade, top.merit, ended, game
            FROM (
                SELECT name, merit, tie_break, ended, game FROM bests JOIN shown_accounts ON shown_accounts.id = bests.account
                WHERE board = $1 AND fingerprint = $2 AND bot = $3 ORDER BY merit DESC, tie_break DESC, ended, game DESC LIMIT $4
            ) AS top
            JOIN results USING (game)
            ORDER BY top.merit DESC, top.tie_break DESC, ended, game DESC";
        let query = sqlx::query_as(query)
            .bind(board.name.split().0)
            .bind(&board.fingerprint);
        let query = query.bind(i64::from(bots)).bind(i64::from(rows));
        let entry = |(name, score, lines, ms, grade, merit, ended, game): BoardRow| {
            Ok(BoardEntry {
                name: parsed(&name)?,
                score: score as u64,
                lines: lines as u32,
                seconds: ms as f64 / 1000.0,
                grade,
                figure: board.ranking.figure_of(unsigned(merit)),
                date: ended as u64 / 1000,
                replay: GameId(game),
            })
        };
        query
            .fetch_all(&self.pool())
            .await?
            .into_iter()
            .map(entry)
            .collect()
    }

    /// What anybody may know of a name.
    pub(in crate::online::server) async fn history(
        &self,
        name: &Name,
        rows: u32,
    ) -> sqlx::Result<Option<History>> {
        let query = sqlx::query_as("SELECT id, name FROM shown_accounts WHERE name_key = $1")
            .bind(name.key());
        let Some(account) = query
            .fetch_optional(&self.pool())
            .await?
            .map(Account::of)
            .transpose()?
        else {
            return Ok(None);
        };
        let as_person = self.rating(account.id, false).await?;
        let as_bot = self.rating(account.id, true).await?;
        Ok(Some(History {
            name: account.name,
            rating: as_person.map(|rating| rating.points),
            provisional: as_person.map(|rating| rating.is_provisional),
            bot_rating: as_bot.map(|rating| rating.points),
            bot_provisional: as_bot.map(|rating| rating.is_provisional),
            rounds: self.rounds_of(account.id, Audience::Anybody, rows).await?,
        }))
    }

    /// The latest first.
    pub(in crate::online::server) async fn rounds_of(
        &self,
        account: AccountId,
        audience: Audience,
        rows: u32,
    ) -> sqlx::Result<Vec<PastRound>> {
        let query = "
            SELECT ended, kind, private, rules, bot, place, seats, score, lines, pieces, ms, round_ms, rating_after,
                (SELECT game FROM shown_replays WHERE shown_replays.game = latest.game),
                game, CAST(CASE WHEN merit IS NULL THEN 0 ELSE 1 END AS BIGINT)
            FROM (
                SELECT * FROM shown_results WHERE account = $1 AND private <= $2 ORDER BY ended DESC, game, seat LIMIT $3
            ) AS latest
            ORDER BY ended DESC, latest.game, seat";
        let query = sqlx::query_as(query)
            .bind(account.0)
            .bind(i64::from(audience == Audience::Owner));
        let rows: Vec<HistoryRow> = query.bind(i64::from(rows)).fetch_all(&self.pool()).await?;
        let mut opponents = self
            .opponents(account, rows.iter().map(|row| row.14.as_str()))
            .await?;
        Ok(rows
            .into_iter()
            .map(|row| past_round(row, &mut opponents))
            .collect())
    }

    /// By game, best placed first.
    async fn opponents(
        &self,
        account: AccountId,
        games: impl Iterator<Item = &str>,
    ) -> sqlx::Result<BTreeMap<String, Vec<Name>>> {
        let games: Vec<&str> = games.collect();
        let mut opponents: BTreeMap<String, Vec<Name>> = BTreeMap::new();
        if games.is_empty() {
            return Ok(opponents);
        }
        let statement = format!(
            "SELECT game, name, account FROM shown_results WHERE game IN {} ORDER BY place, seat",
            placeholders(1, games.len())
        );
        let mut query = sqlx::query_as::<_, (String, String, i64)>(AssertSqlSafe(statement));
        for game in games {
            query = query.bind(game);
        }
        for (game, name, other) in query.fetch_all(&self.pool()).await? {
            if other != account.0 {
                opponents.entry(game).or_default().push(parsed(&name)?);
            }
        }
        Ok(opponents)
    }

    /// Names that have this text in them, in any letter case. Those that have only played in private are left out.
    pub(in crate::online::server) async fn names_like(
        &self,
        text: &Name,
        rows: u32,
    ) -> sqlx::Result<Vec<Name>> {
        let query = "
            SELECT name FROM shown_accounts
            WHERE name_key LIKE $1 ESCAPE '!'
            AND EXISTS (SELECT 1 FROM shown_results WHERE account = shown_accounts.id AND private = 0)
            ORDER BY name_key LIMIT $2";
        let plain = text
            .key()
            .replace('!', "!!")
            .replace('%', "!%")
            .replace('_', "!_");
        let query = sqlx::query_scalar(query)
            .bind(format!("%{plain}%"))
            .bind(i64::from(rows));
        let names: Vec<String> = query.fetch_all(&self.pool()).await?;
        names.iter().map(|name| parsed(name)).collect()
    }

    pub(in crate::online::server) async fn replay(
        &self,
        game: &GameId,
    ) -> sqlx::Result<Option<Vec<u8>>> {
        let query = sqlx::query_scalar("SELECT file FROM shown_replays WHERE game = $1");
        query.bind(&game.0).fetch_optional(&self.pool()).await
    }

    /// Those of these rounds whose replays open.
    pub(super) async fn shown_replays(
        &self,
        games: impl Iterator<Item = &GameId>,
    ) -> sqlx::Result<BTreeSet<String>> {
        let games: Vec<&GameId> = games.collect();
        if games.is_empty() {
            return Ok(BTreeSet::new());
        }
        let statement = format!(
            "SELECT game FROM shown_replays WHERE game IN {}",
            placeholders(1, games.len())
        );
        let mut query = sqlx::query_scalar(AssertSqlSafe(statement));
        for game in games {
            query = query.bind(&game.0);
        }
        Ok(query.fetch_all(&self.pool()).await?.into_iter().collect())
    }
}

fn past_round(row: HistoryRow, opponents: &mut BTreeMap<String, Vec<Name>>) -> PastRound {
    let (
        ended,
        kind,
        private,
        rules,
        bot,
        place,
        seats,
        score,
        lines,
        pieces,
        ms,
        round_ms,
        rating,
        replay,
        game,
        has_merit,
    ) = row;
    PastRound {
        date: ended as u64 / 1000,
        kind: RoundKind::ALL
            .into_iter()
            .find(|known| known.name() == kind)
            .unwrap_or(RoundKind::Room),
        private: private != 0,
        rules,
        bot: bot != 0,
        placing: place as u8,
        seats: seats as u8,
        score: score as u64,
        lines: lines as u32,
        pieces: pieces as u32,
        seconds: ms as f64 / 1000.0,
        round_seconds: round_ms as f64 / 1000.0,
        rating: rating.map(|rating| rating as i32),
        replay: replay.map(GameId),
        finished: seats > 1 || has_merit != 0 || kind == RoundKind::Room.name(),
        opponents: opponents.remove(&game).unwrap_or_default(),
    }
}
