//! What lasts, in SQLite or PostgreSQL. The same SQL serves both.

mod accounts;
mod admins;
mod backfill;
mod backup;
mod club_boards;
mod community;
mod connect;
mod copy;
mod devices;
mod error;
mod invitations;
mod location;
mod modes;
mod ratings;
mod rerating;
mod restore;
mod results;
mod rooms;
mod schema;
mod sign_in;
mod tables;
mod tournaments;
mod upkeep;

use std::{
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

use sqlx::{Any, AnyPool, Connection, Transaction};

use self::{connect::Role, error::Cause};
use crate::online::protocol::{TextError, random};

pub(super) use accounts::{AccountId, Revoked};
pub use backup::back_up;
pub(super) use community::Community;
pub use error::DatabaseError;
pub use location::{DatabaseUrl, UrlError};
pub(super) use modes::{OfferedMode, SentGame};
pub(super) use ratings::STARTING_RATING;
pub use restore::restore;
pub(super) use results::{Receipt, Record, SeatRecord};
pub(super) use rooms::{RENEW_ROOMS_EVERY, Seeker, ServerId};
pub(super) use sign_in::{Applicant, SignedIn};
pub(super) use tables::{Audience, History};
pub(super) use tournaments::Bout;
pub use upkeep::Pruning;

/// A pool that is still being given its chance is not replaced.
const RENEW_POOL_EVERY: Duration = Duration::from_secs(8);
const DAY_MS: i64 = 24 * 60 * 60 * 1000;

#[derive(Clone)]
pub struct Database {
    url: DatabaseUrl,
    role: Role,
    /// With the time that it was made.
    pool: Arc<Mutex<(AnyPool, Instant)>>,
}

impl Database {
    /// For a server. It makes the tables, or brings them up to date.
    pub async fn open(url: &DatabaseUrl) -> Result<Self, DatabaseError> {
        Self::open_as(url, Role::Server)
            .await
            .map_err(|cause| cause.at(url))
    }

    /// For a command, which works only on a database that a server has made.
    pub async fn open_existing(url: &DatabaseUrl) -> Result<Self, DatabaseError> {
        Self::open_as(url, Role::Command)
            .await
            .map_err(|cause| cause.at(url))
    }

    async fn open_as(url: &DatabaseUrl, role: Role) -> Result<Self, Cause> {
        // A pool would try again and again, and then say only that it has timed out.
        let mut first = connect::first(url, role).await?;
        let set_up = async {
            if schema::version(&mut first).await? == 0 && role == Role::Command {
                return Err(Cause::Missing);
            }
            if let DatabaseUrl::Sqlite(path) = url {
                connect::close_to_others(path);
            }
            schema::bring_up_to_date(&mut first).await?;
            let pool = connect::pool(url, role)?;
            // From here on the pool holds the lock that keeps a restore out.
            pool.acquire().await?;
            Ok(pool)
        };
        let pool = set_up.await;
        let _ = first.close().await;
        Ok(Self {
            url: url.clone(),
            role,
            pool: Arc::new(Mutex::new((pool?, Instant::now()))),
        })
    }

    pub async fn close(&self) {
        self.pool().close().await;
    }

    pub fn url(&self) -> &DatabaseUrl {
        &self.url
    }

    fn lock_pool(&self) -> MutexGuard<'_, (AnyPool, Instant)> {
        self.pool.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn pool(&self) -> AnyPool {
        self.lock_pool().0.clone()
    }

    /// After a query has timed out. A connection that a firewall has forgotten never fails, and so would
    /// keep its place in the pool for ever.
    pub(super) fn drop_connections(&self) {
        let mut pool = self.lock_pool();
        let is_due =
            matches!(self.url, DatabaseUrl::Postgres(_)) && pool.1.elapsed() >= RENEW_POOL_EVERY;
        if is_due && let Ok(fresh) = connect::pool(&self.url, self.role) {
            *pool = (fresh, Instant::now());
        }
    }

    /// Begins a transaction that waits for every other of its kind, in any process. Names and ratings need that.
    async fn begin_alone(&self) -> sqlx::Result<Transaction<'static, Any>> {
        let mut transaction = self.pool().begin().await?;
        sqlx::query("UPDATE community SET only_row = 1")
            .execute(&mut *transaction)
            .await?;
        Ok(transaction)
    }
}

fn now_ms() -> i64 {
    jiff::Timestamp::now().as_millisecond()
}

fn random_id() -> i64 {
    i64::from_le_bytes(random())
}

/// For a column that this program has written.
fn parsed<T: std::str::FromStr<Err = TextError>>(text: &str) -> sqlx::Result<T> {
    text.parse()
        .map_err(|why: TextError| sqlx::Error::Decode(why.into()))
}

fn from_json<T: serde::de::DeserializeOwned>(text: &str) -> sqlx::Result<T> {
    serde_json::from_str(text).map_err(|why| sqlx::Error::Decode(why.into()))
}

/// `($1, $2), ($3, $4)` for two rows of two columns.
fn placeholders(rows: usize, columns: usize) -> String {
    let row = |row: usize| {
        let numbers: Vec<String> = (1..=columns)
            .map(|column| format!("${}", row * columns + column))
            .collect();
        format!("({})", numbers.join(", "))
    };
    (0..rows).map(row).collect::<Vec<_>>().join(", ")
}

#[cfg(test)]
pub(super) mod tests;
