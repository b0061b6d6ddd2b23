//! What people do to a tournament: open it, enter it, and organise it.

use std::cmp::Reverse;

use sqlx::AnyConnection;

use super::{
    progress::{advance, note_change},
    rows::Tournament,
};
use crate::{
    game::versus::MatchNumber,
    online::{
        protocol::{Code, OrganiserAct, Reason, RuleText, TournamentPhase, TournamentSettings},
        server::database::{
            AccountId, DAY_MS, Database, STARTING_RATING, now_ms,
            ratings::{Rated, read_ledger},
        },
    },
};

/// Of those that have not finished, or were opened within a day.
const MAX_OF_AN_ORGANISER: i64 = 10;
const MAX_UNFINISHED: i64 = 200;
/// No wait has run out at this time. Only the server's round knows who is present, so only it may find somebody late.
const NEVER_LATE: i64 = 0;

type Outcome = sqlx::Result<Result<(), Reason>>;

/// A change to a tournament that exists.
enum Change<'a> {
    Enter {
        is_bot: bool,
    },
    Withdraw,
    Organise {
        act: &'a OrganiserAct,
        is_admin: bool,
    },
}

impl Database {
    /// Opening the same one again, before it has begun, changes nothing.
    pub(in crate::online::server) async fn open_tournament(
        &self,
        code: &Code,
        organiser: AccountId,
        settings: TournamentSettings,
        (rules_name, rules): (&str, &RuleText),
    ) -> Outcome {
        let mut transaction = self.begin_alone().await?;
        if let Some(old) = Tournament::read(&mut transaction, code).await? {
            let is_the_same = (
                old.organiser,
                old.settings,
                old.rules_name.as_str(),
                old.phase,
            ) == (organiser, settings, rules_name, TournamentPhase::Entering);
            return Ok(is_the_same.then_some(()).ok_or(Reason::CodeTaken));
        }
        let counts = "
            SELECT (SELECT COUNT(*) FROM tournaments WHERE phase <> 'finished'),
                (SELECT COUNT(*) FROM tournaments WHERE organiser = $1 AND (phase <> 'finished' OR opened > $2))";
        let counts = sqlx::query_as(counts)
            .bind(organiser.0)
            .bind(now_ms() - DAY_MS);
        let (unfinished, own): (i64, i64) = counts.fetch_one(&mut *transaction).await?;
        if unfinished >= MAX_UNFINISHED || own >= MAX_OF_AN_ORGANISER {
            return Ok(Err(Reason::TooManyTournaments));
        }
        // Revisions begin at the time, so that one that was cancelled is never taken for the next of its code.
        let insert = "
            INSERT INTO tournaments (code, organiser, format, players, wins_needed, wait_seconds, rules_name, rules, phase, opened, revision)
            VALUES ($1, $2, $3, $4, $5, $6, $7, $8, 'entering', $9, $9)";
        sqlx::query(insert)
            .bind(code.to_string())
            .bind(organiser.0)
            .bind(settings.format.name())
            .bind(i64::from(settings.players))
            .bind(i64::from(settings.wins_needed))
            .bind(i64::from(settings.wait_seconds))
            .bind(rules_name)
            .bind(serde_json::to_string(rules).map_err(|why| sqlx::Error::Encode(why.into()))?)
            .bind(now_ms())
            .execute(&mut *transaction)
            .await?;
        transaction.commit().await.map(Ok)
    }

    /// Somebody who has entered already stays as they are.
    pub(in crate::online::server) async fn enter_tournament(
        &self,
        code: &Code,
        account: AccountId,
        is_bot: bool,
    ) -> Outcome {
        self.change_tournament(code, account, Change::Enter { is_bot })
            .await
    }

    /// Once it has begun, that is as a disqualification.
    pub(in crate::online::server) async fn withdraw_from(
        &self,
        code: &Code,
        account: AccountId,
    ) -> Outcome {
        self.change_tournament(code, account, Change::Withdraw)
            .await
    }

    pub(in crate::online::server) async fn organise(
        &self,
        code: &Code,
        account: AccountId,
        act: &OrganiserAct,
    ) -> Outcome {
        let is_admin = self.is_admin(account).await?;
        self.change_tournament(code, account, Change::Organise { act, is_admin })
            .await
    }

    async fn change_tournament(
        &self,
        code: &Code,
        account: AccountId,
        change: Change<'_>,
    ) -> Outcome {
        let mut transaction = self.begin_alone().await?;
        let Some(tournament) = Tournament::read(&mut transaction, code).await? else {
            return Ok(Err(Reason::NoSuchTournament));
        };
        let outcome = match change {
            Change::Enter { is_bot } => tournament.enter(&mut transaction, account, is_bot).await?,
            Change::Withdraw if tournament.phase == TournamentPhase::Finished => {
                Err(Reason::TournamentOver)
            }
            Change::Withdraw => tournament.take_out(&mut transaction, account).await?,
            Change::Organise { act, is_admin } if is_admin || tournament.organiser == account => {
                tournament.organise(&mut transaction, act).await?
            }
            Change::Organise { .. } => Err(Reason::NotOrganiser),
        };
        if outcome.is_ok() {
            note_change(&mut transaction, code).await?;
            advance(&mut transaction, code, NEVER_LATE).await?;
            transaction.commit().await?;
        }
        Ok(outcome)
    }
}

impl Tournament {
    async fn organise(&self, connection: &mut AnyConnection, act: &OrganiserAct) -> Outcome {
        match act {
            OrganiserAct::Start if self.phase != TournamentPhase::Entering => {
                Ok(Err(Reason::TournamentBegun))
            }
            OrganiserAct::Start if self.entries.len() < 2 => Ok(Err(Reason::NeedsOpponent)),
            OrganiserAct::Start => start(connection, &self.code).await.map(Ok),
            OrganiserAct::Replay(number) => self.replay(connection, *number).await,
            OrganiserAct::Disqualify(name) => match self
                .entries
                .iter()
                .find(|entry| entry.name.key() == name.key())
            {
                Some(entry) => self.take_out(connection, entry.account).await,
                None => Ok(Err(Reason::NotEntered)),
            },
            OrganiserAct::Cancel if self.phase == TournamentPhase::Finished => {
                Ok(Err(Reason::TournamentOver))
            }
            OrganiserAct::Cancel => self.delete(connection).await.map(Ok),
        }
    }

    async fn enter(
        &self,
        connection: &mut AnyConnection,
        account: AccountId,
        is_bot: bool,
    ) -> Outcome {
        if self.seed_of(account).is_some() {
            return Ok(Ok(()));
        }
        if self.phase != TournamentPhase::Entering {
            return Ok(Err(Reason::TournamentBegun));
        }
        let insert = "
            INSERT INTO entries (tournament, account, bot, seed)
            VALUES ($1, $2, $3, (SELECT COALESCE(MAX(seed) + 1, 0) FROM entries WHERE tournament = $1))";
        sqlx::query(insert)
            .bind(self.code.to_string())
            .bind(account.0)
            .bind(i64::from(is_bot))
            .execute(&mut *connection)
            .await?;
        if self.entries.len() + 1 >= self.settings.players.into() {
            start(connection, &self.code).await?;
        }
        Ok(Ok(()))
    }

    async fn take_out(&self, connection: &mut AnyConnection, account: AccountId) -> Outcome {
        let statement = match self.phase {
            _ if self.seed_of(account).is_none() => return Ok(Err(Reason::NotEntered)),
            TournamentPhase::Entering => {
                "DELETE FROM entries WHERE tournament = $1 AND account = $2"
            }
            _ => "UPDATE entries SET disqualified = 1 WHERE tournament = $1 AND account = $2",
        };
        sqlx::query(statement)
            .bind(self.code.to_string())
            .bind(account.0)
            .execute(connection)
            .await?;
        Ok(Ok(()))
    }

    async fn replay(&self, connection: &mut AnyConnection, number: MatchNumber) -> Outcome {
        if !self.bouts.contains_key(&number) {
            return Ok(Err(Reason::NoSuchMatch));
        }
        for number in self.bracket().following(number) {
            let delete = sqlx::query("DELETE FROM bouts WHERE tournament = $1 AND number = $2");
            delete
                .bind(self.code.to_string())
                .bind(i64::from(number.0))
                .execute(&mut *connection)
                .await?;
        }
        set_playing(connection, &self.code).await.map(Ok)
    }

    async fn delete(&self, connection: &mut AnyConnection) -> sqlx::Result<()> {
        for statement in [
            "DELETE FROM bouts WHERE tournament = $1",
            "DELETE FROM entries WHERE tournament = $1",
            "DELETE FROM tournaments WHERE code = $1",
        ] {
            sqlx::query(statement)
                .bind(self.code.to_string())
                .execute(&mut *connection)
                .await?;
        }
        Ok(())
    }
}

/// Seeds by rating. Of equals, the first to enter is the better.
async fn start(connection: &mut AnyConnection, code: &Code) -> sqlx::Result<()> {
    let query =
        sqlx::query_as("SELECT account, bot FROM entries WHERE tournament = $1 ORDER BY seed");
    let entries: Vec<(i64, i64)> = query
        .bind(code.to_string())
        .fetch_all(&mut *connection)
        .await?;
    let mut rated = Vec::new();
    for (account, bot) in entries {
        let ledger = read_ledger(
            connection,
            Rated {
                account: AccountId(account),
                is_bot: bot != 0,
            },
        )
        .await?;
        rated.push((
            account,
            ledger.map_or(STARTING_RATING, |ledger| ledger.shown().points),
        ));
    }
    rated.sort_by_key(|&(_, points)| Reverse(points));
    for (seed, (account, _)) in (0_i64..).zip(rated) {
        let update =
            sqlx::query("UPDATE entries SET seed = $1 WHERE tournament = $2 AND account = $3");
        update
            .bind(seed)
            .bind(code.to_string())
            .bind(account)
            .execute(&mut *connection)
            .await?;
    }
    set_playing(connection, code).await
}

async fn set_playing(connection: &mut AnyConnection, code: &Code) -> sqlx::Result<()> {
    let update = sqlx::query("UPDATE tournaments SET phase = 'playing' WHERE code = $1");
    update
        .bind(code.to_string())
        .execute(connection)
        .await
        .map(drop)
}
