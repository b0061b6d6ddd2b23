//! Published modes, their versions, and their testers' games.

use futures_util::TryStreamExt;
use serde::Serialize;
use sqlx::AnyConnection;

use super::{AccountId, Database, from_json, parsed};
use crate::online::protocol::{ModeId, Name, PublishedMode, Reason, RuleText, TesterGame};

const MAX_MODES_OF_AN_ACCOUNT: i64 = 20;
const MAX_VERSIONS: i64 = 100;
const MAX_GAMES_OF_A_MODE: i64 = 5000;
const MAX_BYTES_OF_A_MODE: i64 = 50_000_000;
/// An answer ends with the game that takes it past this.
const BYTES_IN_AN_ANSWER: usize = 128 << 10;

/// What a tester's page is given. Its fields are JSON keys.
#[derive(Debug, Serialize)]
pub(in crate::online::server) struct OfferedMode {
    pub publisher: Name,
    pub version: u32,
    pub rules: RuleText,
}

/// A replay that has been verified.
pub(in crate::online::server) struct SentGame {
    pub tester: u32,
    pub fingerprint: String,
    pub seed: u64,
    pub ticks: u32,
    pub file: Vec<u8>,
}

/// Counts `bytes` against the mode and the server, unless that would pass a limit.
async fn take_room(
    connection: &mut AnyConnection,
    mode: i64,
    bytes: usize,
    most_in_all: i64,
) -> sqlx::Result<Result<(), Reason>> {
    let bytes = bytes as i64;
    let query = sqlx::query_scalar("SELECT CAST(COALESCE(SUM(bytes), 0) AS BIGINT) FROM modes");
    let in_all: i64 = query.fetch_one(&mut *connection).await?;
    if in_all + bytes > most_in_all {
        return Ok(Err(Reason::NoRoomForModes));
    }
    let update =
        sqlx::query("UPDATE modes SET bytes = bytes + $1 WHERE id = $2 AND bytes + $1 <= $3");
    let changed = update
        .bind(bytes)
        .bind(mode)
        .bind(MAX_BYTES_OF_A_MODE)
        .execute(connection)
        .await?;
    Ok(if changed.rows_affected() > 0 {
        Ok(())
    } else {
        Err(Reason::ModeFull)
    })
}

/// The account's mode of this name, which is made if it is new.
async fn mode_named(
    connection: &mut AnyConnection,
    account: AccountId,
    name: &str,
) -> sqlx::Result<Result<i64, Reason>> {
    let query =
        sqlx::query_as("SELECT id, name, removed FROM modes WHERE account = $1").bind(account.0);
    let own: Vec<(i64, String, i64)> = query.fetch_all(&mut *connection).await?;
    if let Some(&(id, _, removed)) = own.iter().find(|(_, known, _)| known == name) {
        return Ok(if removed == 0 {
            Ok(id)
        } else {
            Err(Reason::ModeRemoved)
        });
    }
    if own.len() as i64 >= MAX_MODES_OF_AN_ACCOUNT {
        return Ok(Err(Reason::TooManyModes));
    }
    let ModeId(id) = ModeId::fresh();
    let insert = sqlx::query("INSERT INTO modes (id, account, name) VALUES ($1, $2, $3)");
    insert
        .bind(id)
        .bind(account.0)
        .bind(name)
        .execute(connection)
        .await?;
    Ok(Ok(id))
}

impl Database {
    /// Rules that are the latest version already make no new one.
    pub(in crate::online::server) async fn publish(
        &self,
        account: AccountId,
        name: &str,
        fingerprint: &str,
        rules: &RuleText,
        most_bytes: i64,
    ) -> sqlx::Result<Result<ModeId, Reason>> {
        let text = serde_json::to_string(rules).map_err(|why| sqlx::Error::Encode(why.into()))?;
        let mut transaction = self.begin_alone().await?;
        let mode = match mode_named(&mut transaction, account, name).await? {
            Ok(mode) => mode,
            Err(reason) => return Ok(Err(reason)),
        };
        let query = sqlx::query_as(
            "SELECT number, rules FROM mode_versions WHERE mode = $1 ORDER BY number DESC LIMIT 1",
        );
        let latest: Option<(i64, String)> =
            query.bind(mode).fetch_optional(&mut *transaction).await?;
        let number = match latest {
            Some((_, latest)) if latest == text => return Ok(Ok(ModeId(mode))),
            Some((MAX_VERSIONS.., _)) => return Ok(Err(Reason::ModeFull)),
            Some((number, _)) => number + 1,
            None => 1,
        };
        if let Err(reason) = take_room(&mut transaction, mode, text.len(), most_bytes).await? {
            return Ok(Err(reason));
        }
        let insert = sqlx::query(
            "INSERT INTO mode_versions (mode, number, fingerprint, rules) VALUES ($1, $2, $3, $4)",
        );
        insert
            .bind(mode)
            .bind(number)
            .bind(fingerprint)
            .bind(text)
            .execute(&mut *transaction)
            .await?;
        let update = sqlx::query("UPDATE modes SET versions = $1 WHERE id = $2");
        update
            .bind(number)
            .bind(mode)
            .execute(&mut *transaction)
            .await?;
        transaction.commit().await?;
        Ok(Ok(ModeId(mode)))
    }

    pub(in crate::online::server) async fn modes_of(
        &self,
        account: AccountId,
    ) -> sqlx::Result<Vec<PublishedMode>> {
        let query = sqlx::query_as(
            "SELECT id, name, versions, games FROM modes WHERE account = $1 AND removed = 0 ORDER BY name",
        );
        let rows: Vec<(i64, String, i64, i64)> =
            query.bind(account.0).fetch_all(&self.pool()).await?;
        let mode = |(id, name, versions, games): (i64, String, i64, i64)| PublishedMode {
            id: ModeId(id),
            name,
            version: versions as u32,
            games: games as u32,
        };
        Ok(rows.into_iter().map(mode).collect())
    }

    /// Its latest version, unless it has been removed or its publisher banned.
    pub(in crate::online::server) async fn offered_mode(
        &self,
        mode: ModeId,
    ) -> sqlx::Result<Option<OfferedMode>> {
        let query = "
            SELECT publisher, number, rules FROM shown_modes
            JOIN mode_versions ON mode_versions.mode = shown_modes.id AND number = versions
            WHERE id = $1";
        let row: Option<(String, i64, String)> = sqlx::query_as(query)
            .bind(mode.0)
            .fetch_optional(&self.pool())
            .await?;
        let Some((publisher, number, rules)) = row else {
            return Ok(None);
        };
        let rules = from_json(&rules)?;
        Ok(Some(OfferedMode {
            publisher: parsed(&publisher)?,
            version: number as u32,
            rules,
        }))
    }

    /// A page may have been open since an earlier version, so a game of any version is taken.
    pub(in crate::online::server) async fn add_tester_game(
        &self,
        mode: ModeId,
        game: &SentGame,
        most_bytes: i64,
    ) -> sqlx::Result<Result<(), Reason>> {
        let mut transaction = self.begin_alone().await?;
        let query = "SELECT games FROM shown_modes JOIN mode_versions ON mode = id WHERE id = $1 AND fingerprint = $2 LIMIT 1";
        let query = sqlx::query_scalar(query)
            .bind(mode.0)
            .bind(&game.fingerprint);
        let games: i64 = match query.fetch_optional(&mut *transaction).await? {
            None => return Ok(Err(Reason::NotOfThisMode)),
            Some(MAX_GAMES_OF_A_MODE..) => return Ok(Err(Reason::ModeFull)),
            Some(games) => games,
        };
        let insert = "INSERT INTO tester_games (mode, number, tester, seed, ticks, file) VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT DO NOTHING";
        let insert = sqlx::query(insert)
            .bind(mode.0)
            .bind(games + 1)
            .bind(i64::from(game.tester));
        let insert = insert
            .bind(game.seed.cast_signed())
            .bind(i64::from(game.ticks))
            .bind(game.file.clone());
        if insert.execute(&mut *transaction).await?.rows_affected() == 0 {
            return Ok(Ok(()));
        }
        if let Err(reason) =
            take_room(&mut transaction, mode.0, game.file.len(), most_bytes).await?
        {
            return Ok(Err(reason));
        }
        let update = sqlx::query("UPDATE modes SET games = games + 1 WHERE id = $1");
        update.bind(mode.0).execute(&mut *transaction).await?;
        transaction.commit().await.map(Ok)
    }

    /// The caller has made sure that the mode is the asker's.
    pub(in crate::online::server) async fn tester_games(
        &self,
        mode: ModeId,
        after: u32,
    ) -> sqlx::Result<Vec<TesterGame>> {
        let pool = self.pool();
        let query = sqlx::query_as(
            "SELECT number, tester, file FROM tester_games WHERE mode = $1 AND number > $2 ORDER BY number LIMIT 100",
        );
        let mut rows = query.bind(mode.0).bind(i64::from(after)).fetch(&pool);
        let mut games = Vec::new();
        let mut bytes = 0;
        while bytes < BYTES_IN_AN_ANSWER
            && let Some(row) = rows.try_next().await?
        {
            let (number, tester, file): (i64, i64, Vec<u8>) = row;
            bytes += file.len();
            games.push(TesterGame {
                number: number as u32,
                tester: tester as u32,
                file,
            });
        }
        Ok(games)
    }

    /// The caller has made sure that the mode is the asker's.
    pub(in crate::online::server) async fn delete_mode(&self, mode: ModeId) -> sqlx::Result<()> {
        let mut transaction = self.begin_alone().await?;
        for statement in [
            "DELETE FROM tester_games WHERE mode = $1",
            "DELETE FROM mode_versions WHERE mode = $1",
            "DELETE FROM modes WHERE id = $1",
        ] {
            sqlx::query(statement)
                .bind(mode.0)
                .execute(&mut *transaction)
                .await?;
        }
        transaction.commit().await
    }

    /// For the host. Returns whether there is such a mode.
    pub async fn set_mode_removed(&self, mode: ModeId, is_removed: bool) -> sqlx::Result<bool> {
        let update = sqlx::query("UPDATE modes SET removed = $1 WHERE id = $2")
            .bind(i64::from(is_removed))
            .bind(mode.0);
        Ok(update.execute(&self.pool()).await?.rows_affected() > 0)
    }
}
