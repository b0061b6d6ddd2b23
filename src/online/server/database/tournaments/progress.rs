//! Moves a tournament on: calls the matches that are due, and ends those that are won or forfeited.

use sqlx::AnyConnection;

use super::rows::{AWARDED, BoutRow, NO_SHOW, PLAYED, Tournament};
use crate::{
    game::versus::{Bracket, BracketMatch, MatchNumber, Seed},
    online::{
        protocol::{Code, GameId, TournamentPhase},
        server::database::{AccountId, Database, now_ms, parsed},
    },
};

/// Somebody who has missed their last match is waited for no longer than this.
const ABSENTEE_SECONDS: u16 = 15;
/// After a server has been down, the waits begin again this much later, so that all can reconnect first.
const RECONNECTING_MS: i64 = 15_000;
/// A match with this many drawn rounds goes to whoever leads, or else to the better seed.
const MAX_DRAWS: usize = 10;

enum Step {
    Call(MatchNumber),
    /// With the winner's side.
    End(Code, &'static str, Option<usize>),
    Finish,
}

impl Tournament {
    /// When a player who is neither ready nor playing forfeits.
    pub(super) fn due_ms(&self, bracket: &Bracket, bout: &BoutRow, player: Seed) -> i64 {
        let has_played =
            |game: &&BracketMatch| game.verdict.is_some() && game.players().contains(&Some(player));
        let has_missed = |game: &BracketMatch| {
            let last = &self.bouts[&game.number];
            last.ending.as_deref() == Some(NO_SHOW)
                && last.winner.and_then(|side| game.players()[side]) != Some(player)
        };
        let is_absent = bracket
            .matches()
            .filter(has_played)
            .last()
            .is_some_and(has_missed);
        let seconds = self.settings.wait_seconds.min(if is_absent {
            ABSENTEE_SECONDS
        } else {
            u16::MAX
        });
        bout.called_ms.max(self.entries[player.index()].seen_ms) + 1000 * i64::from(seconds)
    }

    fn steps(&self, now_ms: i64) -> Vec<Step> {
        if self.phase != TournamentPhase::Playing {
            return Vec::new();
        }
        let bracket = self.bracket();
        if bracket.is_finished() {
            return vec![Step::Finish];
        }
        // A match that is played again can be due while one of its players is in a later one.
        let is_on =
            |game: &&BracketMatch| game.verdict.is_none() && self.bouts.contains_key(&game.number);
        let at_play: Vec<Option<Seed>> = bracket
            .matches()
            .filter(is_on)
            .flat_map(BracketMatch::players)
            .collect();
        let is_busy =
            |game: &BracketMatch| game.players().iter().any(|player| at_play.contains(player));
        let step = |game: &BracketMatch| match self.bouts.get(&game.number) {
            None => (game.is_due && !is_busy(game)).then_some(Step::Call(game.number)),
            Some(bout) if bout.ending.is_some() => None,
            Some(bout) => self.judge(&bracket, game, bout, now_ms),
        };
        bracket.matches().filter_map(step).collect()
    }

    fn judge(
        &self,
        bracket: &Bracket,
        game: &BracketMatch,
        bout: &BoutRow,
        now_ms: i64,
    ) -> Option<Step> {
        let players = [game.players()[0]?, game.players()[1]?];
        let wins = self.wins_in(bout, game.players());
        let is_disqualified = players
            .map(|seed| &self.entries[seed.index()])
            .map(|entry| entry.is_disqualified || entry.is_gone);
        let is_late = players.map(|seed| self.due_ms(bracket, bout, seed) <= now_ms);
        let other_than = |is_out: [bool; 2]| is_out.iter().position(|is_out| !is_out);
        let draws = bout
            .rounds
            .iter()
            .filter(|round| round.winner.is_none())
            .count();
        let (ending, winner) = if let Some(side) = wins
            .iter()
            .position(|&wins| wins >= self.settings.wins_needed)
        {
            (PLAYED, Some(side))
        } else if is_disqualified.contains(&true) {
            (AWARDED, other_than(is_disqualified))
        } else if draws >= MAX_DRAWS {
            (
                AWARDED,
                Some(usize::from((wins[1], players[0]) > (wins[0], players[1]))),
            )
        } else if is_late.contains(&true) {
            (NO_SHOW, other_than(is_late))
        } else {
            return None;
        };
        Some(Step::End(bout.room.clone(), ending, winner))
    }
}

/// The transaction must be one of `Database::begin_alone`, so that two servers never take the same step.
pub(super) async fn advance(
    connection: &mut AnyConnection,
    code: &Code,
    now_ms: i64,
) -> sqlx::Result<Option<Tournament>> {
    loop {
        let Some(tournament) = Tournament::read(connection, code).await? else {
            return Ok(None);
        };
        let steps = tournament.steps(now_ms);
        if steps.is_empty() {
            return Ok(Some(tournament));
        }
        for step in steps {
            take_step(connection, code, step).await?;
        }
        note_change(connection, code).await?;
    }
}

async fn take_step(connection: &mut AnyConnection, code: &Code, step: Step) -> sqlx::Result<()> {
    let statement = match step {
        Step::Call(number) => sqlx::query(
            "INSERT INTO bouts (room, tournament, number, called) VALUES ($1, $2, $3, $4)",
        )
        .bind(Code::fresh_secret().to_string())
        .bind(code.to_string())
        .bind(i64::from(number.0))
        .bind(now_ms()),
        Step::End(room, ending, winner) => {
            sqlx::query("UPDATE bouts SET ending = $1, winner = $2 WHERE room = $3")
                .bind(ending)
                .bind(winner.map(|side| side as i64))
                .bind(room.to_string())
        }
        Step::Finish => sqlx::query("UPDATE tournaments SET phase = 'finished' WHERE code = $1")
            .bind(code.to_string()),
    };
    statement.execute(connection).await.map(drop)
}

pub(super) async fn note_change(connection: &mut AnyConnection, code: &Code) -> sqlx::Result<()> {
    let update = sqlx::query("UPDATE tournaments SET revision = revision + 1 WHERE code = $1");
    update
        .bind(code.to_string())
        .execute(connection)
        .await
        .map(drop)
}

/// A round that ends after its match has been awarded, or called anew, does not count.
pub(in crate::online::server::database) async fn insert_bout_round(
    connection: &mut AnyConnection,
    game: &GameId,
    room: &Code,
    winner: Option<AccountId>,
) -> sqlx::Result<()> {
    let query =
        sqlx::query_scalar("SELECT tournament FROM bouts WHERE room = $1 AND ending IS NULL");
    let code: Option<String> = query
        .bind(room.to_string())
        .fetch_optional(&mut *connection)
        .await?;
    let Some(code) = code else { return Ok(()) };
    let insert = sqlx::query("INSERT INTO bout_rounds (game, room, winner) VALUES ($1, $2, $3)");
    insert
        .bind(&game.0)
        .bind(room.to_string())
        .bind(winner.map(|account| account.0))
        .execute(&mut *connection)
        .await?;
    note_change(connection, &parsed(&code)?).await
}

impl Database {
    /// `present` are the players who are ready or playing on this server. With `was_down`, nobody is late.
    pub(in crate::online::server) async fn advance_tournament(
        &self,
        code: &Code,
        present: &[AccountId],
        was_down: bool,
    ) -> sqlx::Result<Option<Tournament>> {
        // Waiting for the turn is no player's fault, so the time is taken first.
        let now = now_ms();
        let mut transaction = self.begin_alone().await?;
        for account in present {
            let update =
                sqlx::query("UPDATE entries SET seen = $1 WHERE tournament = $2 AND account = $3");
            update
                .bind(now)
                .bind(code.to_string())
                .bind(account.0)
                .execute(&mut *transaction)
                .await?;
        }
        if was_down {
            let update = sqlx::query(
                "UPDATE bouts SET called = $1 WHERE tournament = $2 AND ending IS NULL",
            );
            update
                .bind(now + RECONNECTING_MS)
                .bind(code.to_string())
                .execute(&mut *transaction)
                .await?;
            note_change(&mut transaction, code).await?;
        }
        let tournament = advance(&mut transaction, code, now).await?;
        transaction.commit().await?;
        Ok(tournament)
    }
}
