//! Accounts and bans.

use std::collections::BTreeSet;

use super::{Database, now_ms};
use crate::net::Name;

impl Database {
    pub(in crate::server) async fn token_hash(&self, name: &Name) -> sqlx::Result<Option<String>> {
        let query = sqlx::query_scalar("SELECT token_hash FROM accounts WHERE name_key = $1");
        query.bind(name.key()).fetch_optional(&self.pool).await
    }

    /// Returns the hash that the account has, which is another's if they were quicker.
    pub(in crate::server) async fn add_account(&self, name: &Name, token_hash: &str) -> sqlx::Result<String> {
        sqlx::query(
            "INSERT INTO accounts (name_key, name, token_hash, created) VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING",
        )
        .bind(name.key())
        .bind(name.to_string())
        .bind(token_hash)
        .bind(now_ms())
        .execute(&self.pool)
        .await?;
        self.token_hash(name).await?.ok_or(sqlx::Error::RowNotFound)
    }

    /// A name can be banned before anybody has it. Returns whether anything changed.
    pub async fn set_banned(&self, name: &Name, is_banned: bool) -> sqlx::Result<bool> {
        let query = match is_banned {
            true => {
                sqlx::query("INSERT INTO bans (since, name_key) VALUES ($1, $2) ON CONFLICT DO NOTHING").bind(now_ms())
            }
            false => sqlx::query("DELETE FROM bans WHERE name_key = $1"),
        };
        Ok(query.bind(name.key()).execute(&self.pool).await?.rows_affected() > 0)
    }

    pub(in crate::server) async fn is_banned(&self, name: &Name) -> sqlx::Result<bool> {
        let query = sqlx::query("SELECT since FROM bans WHERE name_key = $1");
        Ok(query.bind(name.key()).fetch_optional(&self.pool).await?.is_some())
    }

    /// The names' keys.
    pub(in crate::server) async fn bans(&self) -> sqlx::Result<BTreeSet<String>> {
        Ok(sqlx::query_scalar("SELECT name_key FROM bans").fetch_all(&self.pool).await?.into_iter().collect())
    }
}
