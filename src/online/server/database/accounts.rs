//! Accounts, their names, and bans.

use std::collections::BTreeSet;

use sqlx::AnyConnection;

use super::{Database, now_ms, parsed, random_id};
use crate::online::protocol::{DeviceId, Name, Reason};

/// It stays the same when the account's name changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::online::server) struct AccountId(pub i64);

#[derive(Clone, Debug, PartialEq, Eq)]
pub(in crate::online::server) struct Account {
    pub id: AccountId,
    pub name: Name,
}

impl Account {
    pub(super) fn of((id, name): (i64, String)) -> sqlx::Result<Self> {
        Ok(Self {
            id: AccountId(id),
            name: parsed(&name)?,
        })
    }
}

/// Who has to be dropped, if they are connected.
#[derive(Debug, Default, PartialEq, Eq)]
pub(in crate::online::server) struct Revoked {
    pub banned: BTreeSet<AccountId>,
    pub unlinked: BTreeSet<DeviceId>,
}

pub(super) async fn account_named(
    connection: &mut AnyConnection,
    name: &Name,
) -> sqlx::Result<Option<Account>> {
    let query =
        sqlx::query_as("SELECT id, name FROM accounts WHERE name_key = $1").bind(name.key());
    query
        .fetch_optional(connection)
        .await?
        .map(Account::of)
        .transpose()
}

pub(super) async fn is_banned(connection: &mut AnyConnection, name: &Name) -> sqlx::Result<bool> {
    let query = sqlx::query("SELECT since FROM bans WHERE name_key = $1").bind(name.key());
    Ok(query.fetch_optional(connection).await?.is_some())
}

/// Why `account`, or a new one, cannot have this name.
pub(super) async fn objection_to(
    connection: &mut AnyConnection,
    name: &Name,
    account: Option<AccountId>,
) -> sqlx::Result<Option<Reason>> {
    let is_other = |id: i64| Some(AccountId(id)) != account;
    if is_banned(connection, name).await? {
        return Ok(Some(Reason::Banned));
    }
    if account_named(connection, name)
        .await?
        .is_some_and(|owner| is_other(owner.id.0))
    {
        return Ok(Some(Reason::NameTaken));
    }
    if !name.is_all_visible() {
        return Ok(Some(Reason::NameUnseen));
    }
    let query =
        sqlx::query_scalar("SELECT id FROM accounts WHERE likeness = $1").bind(name.likeness());
    let alike: Vec<i64> = query.fetch_all(connection).await?;
    Ok(alike
        .into_iter()
        .any(is_other)
        .then_some(Reason::NameTooAlike))
}

pub(super) async fn insert_account(
    connection: &mut AnyConnection,
    name: &Name,
) -> sqlx::Result<Account> {
    let id = random_id();
    sqlx::query(
        "INSERT INTO accounts (id, name, name_key, likeness, created) VALUES ($1, $2, $3, $4, $5)",
    )
    .bind(id)
    .bind(name.to_string())
    .bind(name.key())
    .bind(name.likeness())
    .bind(now_ms())
    .execute(connection)
    .await?;
    Ok(Account {
        id: AccountId(id),
        name: name.clone(),
    })
}

impl Database {
    pub(in crate::online::server) async fn rename(
        &self,
        account: AccountId,
        name: &Name,
    ) -> sqlx::Result<Result<(), Reason>> {
        let mut transaction = self.begin_alone().await?;
        if let Some(reason) = objection_to(&mut transaction, name, Some(account)).await? {
            return Ok(Err(reason));
        }
        // A ban follows the name, so a banned account must not slip out of it before it is dropped.
        let query = "
            UPDATE accounts SET name = $1, name_key = $2, likeness = $3
            WHERE id = $4 AND EXISTS (SELECT 1 FROM shown_accounts WHERE id = $4)";
        let update = sqlx::query(query)
            .bind(name.to_string())
            .bind(name.key())
            .bind(name.likeness())
            .bind(account.0);
        if update.execute(&mut *transaction).await?.rows_affected() == 0 {
            return Ok(Err(Reason::Banned));
        }
        transaction.commit().await.map(Ok)
    }

    /// Its name, devices, published modes and solo games go. Rounds that it shared stay for the others, without its name.
    pub(in crate::online::server) async fn delete_account(
        &self,
        account: AccountId,
    ) -> sqlx::Result<()> {
        const STATEMENTS: [&str; 12] = [
            "DELETE FROM admins WHERE account = $1",
            "DELETE FROM tester_games WHERE mode IN (SELECT id FROM modes WHERE account = $1)",
            "DELETE FROM mode_versions WHERE mode IN (SELECT id FROM modes WHERE account = $1)",
            "DELETE FROM modes WHERE account = $1",
            "DELETE FROM bests WHERE account = $1",
            "DELETE FROM devices WHERE account = $1",
            "DELETE FROM link_codes WHERE account = $1",
            "UPDATE accounts SET name = NULL, name_key = NULL, likeness = NULL WHERE id = $1",
            "INSERT INTO erasures (game, seat) SELECT game, seat FROM results WHERE account = $1 ON CONFLICT DO NOTHING",
            "DELETE FROM replays WHERE game IN (
                SELECT game FROM results JOIN games ON games.id = results.game WHERE account = $1 AND seats = 1)",
            "DELETE FROM erasures WHERE game IN (SELECT game FROM results WHERE account = $1)
                AND NOT EXISTS (SELECT 1 FROM replays WHERE replays.game = erasures.game)",
            "DELETE FROM results WHERE account = $1
                AND EXISTS (SELECT 1 FROM games WHERE games.id = results.game AND seats = 1)",
        ];
        let mut transaction = self.begin_alone().await?;
        let unlink = sqlx::query(
            "INSERT INTO unlinked_devices (id, since) SELECT id, $1 FROM devices WHERE account = $2",
        );
        unlink
            .bind(now_ms())
            .bind(account.0)
            .execute(&mut *transaction)
            .await?;
        for statement in STATEMENTS {
            sqlx::query(statement)
                .bind(account.0)
                .execute(&mut *transaction)
                .await?;
        }
        transaction.commit().await
    }

    /// A name can be banned before anybody has it. Returns whether anything changed.
    pub async fn set_banned(&self, name: &Name, is_banned: bool) -> sqlx::Result<bool> {
        let query = if is_banned {
            sqlx::query("INSERT INTO bans (since, name_key) VALUES ($1, $2) ON CONFLICT DO NOTHING")
                .bind(now_ms())
        } else {
            sqlx::query("DELETE FROM bans WHERE name_key = $1")
        };
        Ok(query
            .bind(name.key())
            .execute(&self.pool())
            .await?
            .rows_affected()
            > 0)
    }

    pub(in crate::online::server) async fn revoked(&self) -> sqlx::Result<Revoked> {
        let pool = self.pool();
        let banned = sqlx::query_scalar("SELECT id FROM bans JOIN accounts USING (name_key)")
            .fetch_all(&pool)
            .await?;
        let unlinked = sqlx::query_scalar("SELECT id FROM unlinked_devices")
            .fetch_all(&pool)
            .await?;
        Ok(Revoked {
            banned: banned.into_iter().map(AccountId).collect(),
            unlinked: unlinked.into_iter().map(DeviceId).collect(),
        })
    }
}
