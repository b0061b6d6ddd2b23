//! Which server has which room, and who is waiting for a quick match.

use std::time::Duration;

use super::{AccountId, Database, now_ms, parsed};
use crate::online::protocol::{Address, Code, Listing, VisitId};

pub(in crate::online::server) const RENEW_ROOMS_EVERY: Duration = Duration::from_secs(2);
/// A server that has not renewed its rooms for this long has crashed.
const CLAIM_MS: i64 = 8000;
const FORGET_AFTER_MS: i64 = 60 * 60 * 1000;

/// Seekers are paired if their ratings are this close. The longer the first has waited, the wider it gets.
const RATING_GAP: i64 = 100;
const RATING_GAP_PER_SECOND: i64 = 25;

/// New for each run of a server.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::online::server) struct ServerId(pub i64);

pub(in crate::online::server) struct Seeker {
    code: Code,
    account: AccountId,
    is_bot: bool,
    rating: i32,
    pub(super) since_ms: i64,
}

impl Seeker {
    pub fn new(code: Code, account: AccountId, is_bot: bool, rating: i32) -> Self {
        Self {
            code,
            account,
            is_bot,
            rating,
            since_ms: now_ms(),
        }
    }
}

/// Rows that were renewed later than this count.
fn live_since() -> i64 {
    now_ms() - CLAIM_MS
}

impl Database {
    /// Returns whether the code is now this server's.
    pub(in crate::online::server) async fn claim_room(
        &self,
        code: &Code,
        server: ServerId,
        address: &Address,
    ) -> sqlx::Result<bool> {
        let query = "
            INSERT INTO rooms (code, server, address, renewed) VALUES ($1, $2, $3, $4)
            ON CONFLICT (code) DO UPDATE
            SET server = excluded.server, address = excluded.address, renewed = excluded.renewed, listing = NULL, seeker = NULL, closing = 0
            WHERE rooms.server = excluded.server OR rooms.renewed < $5";
        let query = sqlx::query(query)
            .bind(code.to_string())
            .bind(server.0)
            .bind(address.to_string());
        Ok(query
            .bind(now_ms())
            .bind(live_since())
            .execute(&self.pool())
            .await?
            .rows_affected()
            > 0)
    }

    pub(in crate::online::server) async fn renew_rooms(
        &self,
        server: ServerId,
        changed: &[(Code, Option<Listing>)],
    ) -> sqlx::Result<()> {
        let mut transaction = self.pool().begin().await?;
        let renewal = sqlx::query("UPDATE rooms SET renewed = $1 WHERE server = $2");
        renewal
            .bind(now_ms())
            .bind(server.0)
            .execute(&mut *transaction)
            .await?;
        for (code, listing) in changed {
            sqlx::query("UPDATE rooms SET listing = $1 WHERE code = $2 AND server = $3")
                .bind(
                    listing
                        .as_ref()
                        .and_then(|listing| serde_json::to_string(listing).ok()),
                )
                .bind(code.to_string())
                .bind(server.0)
                .execute(&mut *transaction)
                .await?;
        }
        transaction.commit().await
    }

    pub(in crate::online::server) async fn release_room(
        &self,
        code: &Code,
        server: ServerId,
    ) -> sqlx::Result<()> {
        let query = sqlx::query("DELETE FROM rooms WHERE code = $1 AND server = $2");
        query
            .bind(code.to_string())
            .bind(server.0)
            .execute(&self.pool())
            .await
            .map(drop)
    }

    /// Also clears away what crashed servers have left.
    pub(in crate::online::server) async fn release_all(
        &self,
        server: ServerId,
    ) -> sqlx::Result<()> {
        for statement in [
            "DELETE FROM rooms WHERE server = $1 OR renewed < $2",
            "DELETE FROM rated_seats WHERE server = $1 OR renewed < $2",
        ] {
            sqlx::query(statement)
                .bind(server.0)
                .bind(now_ms() - FORGET_AFTER_MS)
                .execute(&self.pool())
                .await?;
        }
        Ok(())
    }

    /// Returns false while the account has a quick match on another server, unless this visit has come from there.
    pub(in crate::online::server) async fn claim_rated_seat(
        &self,
        account: AccountId,
        visit: VisitId,
        server: ServerId,
    ) -> sqlx::Result<bool> {
        let query = "
            INSERT INTO rated_seats (account, server, visit, renewed) VALUES ($1, $2, $3, $4)
            ON CONFLICT (account) DO UPDATE SET server = $2, visit = $3, renewed = $4
            WHERE rated_seats.server = $2 OR rated_seats.visit = $3 OR rated_seats.renewed < $5";
        let query = sqlx::query(query)
            .bind(account.0)
            .bind(server.0)
            .bind(visit.0);
        Ok(query
            .bind(now_ms())
            .bind(live_since())
            .execute(&self.pool())
            .await?
            .rows_affected()
            > 0)
    }

    pub(in crate::online::server) async fn renew_rated_seats(
        &self,
        server: ServerId,
        given_up: &[AccountId],
    ) -> sqlx::Result<()> {
        let mut transaction = self.pool().begin().await?;
        let renewal = sqlx::query("UPDATE rated_seats SET renewed = $1 WHERE server = $2");
        renewal
            .bind(now_ms())
            .bind(server.0)
            .execute(&mut *transaction)
            .await?;
        for account in given_up {
            let release = sqlx::query("DELETE FROM rated_seats WHERE account = $1 AND server = $2");
            release
                .bind(account.0)
                .bind(server.0)
                .execute(&mut *transaction)
                .await?;
        }
        transaction.commit().await
    }

    /// Returns whether there is such a room, on any server.
    pub(in crate::online::server) async fn ask_to_close(&self, code: &Code) -> sqlx::Result<bool> {
        let update = sqlx::query("UPDATE rooms SET closing = 1 WHERE code = $1 AND renewed >= $2");
        Ok(update
            .bind(code.to_string())
            .bind(live_since())
            .execute(&self.pool())
            .await?
            .rows_affected()
            > 0)
    }

    /// Each is named only once.
    pub(in crate::online::server) async fn take_rooms_to_close(
        &self,
        server: ServerId,
    ) -> sqlx::Result<Vec<Code>> {
        let query = sqlx::query_scalar(
            "UPDATE rooms SET closing = 0 WHERE server = $1 AND closing = 1 RETURNING code",
        );
        let codes: Vec<String> = query.bind(server.0).fetch_all(&self.pool()).await?;
        codes.iter().map(|code| parsed(code)).collect()
    }

    /// The other server that has this room.
    pub(in crate::online::server) async fn server_of(
        &self,
        code: &Code,
        asker: ServerId,
    ) -> sqlx::Result<Option<Address>> {
        let query = sqlx::query_scalar(
            "SELECT address FROM rooms WHERE code = $1 AND server <> $2 AND renewed >= $3",
        );
        let query = query
            .bind(code.to_string())
            .bind(asker.0)
            .bind(live_since());
        query
            .fetch_optional(&self.pool())
            .await?
            .map(|address: String| parsed(&address))
            .transpose()
    }

    pub(in crate::online::server) async fn rooms_elsewhere(
        &self,
        asker: ServerId,
    ) -> sqlx::Result<Vec<Listing>> {
        let query = "SELECT listing FROM rooms WHERE server <> $1 AND renewed >= $2 AND listing IS NOT NULL LIMIT 1000";
        let rows: Vec<String> = sqlx::query_scalar(query)
            .bind(asker.0)
            .bind(live_since())
            .fetch_all(&self.pool())
            .await?;
        Ok(rows
            .iter()
            .filter_map(|listing| serde_json::from_str(listing).ok())
            .collect())
    }

    pub(in crate::online::server) async fn offer_seeker(
        &self,
        seeker: &Seeker,
    ) -> sqlx::Result<()> {
        sqlx::query(
            "UPDATE rooms SET seeker = $1, seeker_bot = $2, seeker_rating = $3, seeker_since = $4 WHERE code = $5",
        )
        .bind(seeker.account.0)
        .bind(i64::from(seeker.is_bot))
        .bind(i64::from(seeker.rating))
        .bind(seeker.since_ms)
        .bind(seeker.code.to_string())
        .execute(&self.pool())
        .await
        .map(drop)
    }

    pub(in crate::online::server) async fn is_seeking(&self, code: &Code) -> sqlx::Result<bool> {
        let query = sqlx::query("SELECT code FROM rooms WHERE code = $1 AND seeker IS NOT NULL");
        Ok(query
            .bind(code.to_string())
            .fetch_optional(&self.pool())
            .await?
            .is_some())
    }

    /// Of all who ask for one room, only one gets true.
    pub(in crate::online::server) async fn claim_seeker(&self, code: &Code) -> sqlx::Result<bool> {
        let query =
            sqlx::query("UPDATE rooms SET seeker = NULL WHERE code = $1 AND seeker IS NOT NULL");
        Ok(query
            .bind(code.to_string())
            .execute(&self.pool())
            .await?
            .rows_affected()
            > 0)
    }

    /// The room of the closest in rating among those who have waited longer, if it is close enough.
    pub(in crate::online::server) async fn nearest_seeker(
        &self,
        seeker: &Seeker,
    ) -> sqlx::Result<Option<(Code, ServerId, Address)>> {
        let query = "
            SELECT code, server, address FROM rooms
            WHERE seeker <> $1 AND seeker_bot = $2 AND renewed >= $3 AND (seeker_since, code) < ($4, $5)
                AND ABS(seeker_rating - $6) <= $7 + $8 * ($9 - seeker_since) / 1000
            ORDER BY ABS(seeker_rating - $6), seeker_since LIMIT 1";
        let nearest: Option<(String, i64, String)> = sqlx::query_as(query)
            .bind(seeker.account.0)
            .bind(i64::from(seeker.is_bot))
            .bind(live_since())
            .bind(seeker.since_ms)
            .bind(seeker.code.to_string())
            .bind(i64::from(seeker.rating))
            .bind(RATING_GAP)
            .bind(RATING_GAP_PER_SECOND)
            .bind(now_ms())
            .fetch_optional(&self.pool())
            .await?;
        nearest
            .map(|(code, server, address)| {
                Ok((parsed(&code)?, ServerId(server), parsed(&address)?))
            })
            .transpose()
    }
}
