//! Who may moderate from the game, and what they are shown.

use super::{AccountId, Database, accounts::account_named, parsed};
use crate::online::protocol::{AdminView, ClubMode, GameId, ModeId, Name};

impl Database {
    /// Returns whether anybody has the name. It is the account that is an admin, whatever it is called later.
    pub async fn set_admin(&self, name: &Name, is_admin: bool) -> sqlx::Result<bool> {
        let mut connection = self.pool().acquire().await?;
        let Some(account) = account_named(&mut connection, name).await? else {
            return Ok(false);
        };
        let statement = if is_admin {
            "INSERT INTO admins (account) VALUES ($1) ON CONFLICT DO NOTHING"
        } else {
            "DELETE FROM admins WHERE account = $1"
        };
        sqlx::query(statement)
            .bind(account.id.0)
            .execute(&mut *connection)
            .await?;
        Ok(true)
    }

    pub async fn admins(&self) -> sqlx::Result<Vec<Name>> {
        self.names("SELECT name FROM admins JOIN shown_accounts ON id = account ORDER BY name_key")
            .await
    }

    pub(in crate::online::server) async fn is_admin(
        &self,
        account: AccountId,
    ) -> sqlx::Result<bool> {
        let query = sqlx::query(
            "SELECT account FROM admins JOIN shown_accounts ON id = account WHERE account = $1",
        );
        Ok(query
            .bind(account.0)
            .fetch_optional(&self.pool())
            .await?
            .is_some())
    }

    pub(in crate::online::server) async fn admin_view(&self) -> sqlx::Result<AdminView> {
        let banned = "SELECT COALESCE(name, name_key) FROM bans LEFT JOIN accounts USING (name_key) ORDER BY since DESC LIMIT 100";
        let removed = "SELECT id, rules FROM games WHERE removed = 1 AND private = 0 ORDER BY ended DESC LIMIT 20";
        let removed: Vec<(String, String)> =
            sqlx::query_as(removed).fetch_all(&self.pool()).await?;
        let modes = "
            SELECT id, name, publisher, board_version FROM shown_modes JOIN modes USING (id)
            ORDER BY CASE WHEN board_version IS NULL THEN 1 ELSE 0 END, name LIMIT 200";
        let modes: Vec<(i64, String, String, Option<i64>)> =
            sqlx::query_as(modes).fetch_all(&self.pool()).await?;
        let mode = |(id, name, publisher, version): (i64, String, String, Option<i64>)| {
            Ok(ClubMode {
                id: ModeId(id),
                name,
                publisher: parsed(&publisher)?,
                has_leaderboard: version.is_some(),
            })
        };
        Ok(AdminView {
            banned: self.names(banned).await?,
            removed: removed
                .into_iter()
                .map(|(id, rules)| (GameId(id), rules))
                .collect(),
            modes: modes.into_iter().map(mode).collect::<sqlx::Result<_>>()?,
            invitation: None,
        })
    }

    /// The key of a banned name that nobody has may be too long for a name, and is then left out.
    async fn names(&self, query: &'static str) -> sqlx::Result<Vec<Name>> {
        let names: Vec<String> = sqlx::query_scalar(query).fetch_all(&self.pool()).await?;
        Ok(names.iter().filter_map(|name| name.parse().ok()).collect())
    }
}
