//! What lasts, in SQLite or PostgreSQL. The same SQL serves both.

mod accounts;
mod location;
mod ratings;
mod results;
mod rooms;
mod tables;

use std::{fs, io, path::Path, time::Duration};

use sqlx::{
    AnyConnection, AnyPool, Connection, Executor, SqlSafeStr,
    any::AnyPoolOptions,
    migrate::{MigrateError, Migration, MigrationType, Migrator},
};

use crate::net::{CommunityId, random};

pub(crate) use location::DatabaseUrl;
pub(super) use ratings::STARTING_RATING;
pub(super) use results::{Receipt, Record, SeatRecord};
pub(super) use rooms::{RENEW_ROOMS_EVERY, Seeker, ServerId};
pub(super) use tables::{History, PastRound};

/// In order. A new release only adds to this.
const MIGRATIONS: [(&str, &str); 1] = [("first", include_str!("migrations/1-first.sql"))];

const PATIENCE: Duration = Duration::from_secs(5);
/// A commit is on the disk before it returns, and readers do not wait for a writer.
const SQLITE_SET_UP: &str = "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON";

#[derive(Clone)]
pub(crate) struct Database {
    pool: AnyPool,
}

pub(super) struct Community {
    pub id: CommunityId,
    pub secret: i64,
}

impl Database {
    /// Makes the tables, or brings them up to date.
    pub async fn open(url: &DatabaseUrl) -> Result<Self, String> {
        let pool = connect(url).await.map_err(|why| format!("cannot open the database {url}: {why}"))?;
        let migrations = (1..).zip(MIGRATIONS).map(|(version, (name, sql))| {
            Migration::new(version, name.into(), MigrationType::Simple, sql.into_sql_str(), false)
        });
        match Migrator::with_migrations(migrations.collect()).run(&pool).await {
            Ok(()) => Ok(Self { pool }),
            Err(MigrateError::VersionMissing(_)) => Err(format!("the database {url} is from a newer Chagok")),
            Err(why) => Err(format!("cannot set up the database {url}: {why}")),
        }
    }

    pub async fn close(&self) {
        self.pool.close().await;
    }

    pub(super) async fn check(&self) -> sqlx::Result<()> {
        sqlx::query("SELECT id FROM community").fetch_one(&self.pool).await.map(drop)
    }

    pub(super) async fn community(&self) -> sqlx::Result<Community> {
        sqlx::query("INSERT INTO community (only_row, id, secret) VALUES (1, $1, $2) ON CONFLICT DO NOTHING")
            .bind(i64::from_le_bytes(random()))
            .bind(i64::from_le_bytes(random()))
            .execute(&self.pool)
            .await?;
        let (id, secret) = sqlx::query_as("SELECT id, secret FROM community").fetch_one(&self.pool).await?;
        Ok(Community { id: CommunityId(id), secret })
    }
}

async fn connect(url: &DatabaseUrl) -> sqlx::Result<AnyPool> {
    sqlx::any::install_default_drivers();
    let options = AnyPoolOptions::new().acquire_timeout(PATIENCE);
    let options = match url {
        // SQLite takes one writer at a time, and several connections would only poll for their turn.
        DatabaseUrl::Sqlite(path) => {
            make_privately(path)?;
            let set_up = options
                .after_connect(|connection, _| Box::pin(async { connection.execute(SQLITE_SET_UP).await.map(drop) }));
            set_up.max_connections(1).test_before_acquire(false)
        }
        DatabaseUrl::Postgres(_) => options.max_connections(8),
    };
    // The pool would try again and again, and then say only that it has timed out.
    let first = tokio::time::timeout(PATIENCE, AnyConnection::connect(&url.with_secrets())).await;
    let mut first = first.map_err(|_| io::Error::from(io::ErrorKind::TimedOut))??;
    if let DatabaseUrl::Sqlite(_) = url {
        first.execute(SQLITE_SET_UP).await?;
    }
    first.close().await?;
    options.connect(&url.with_secrets()).await
}

/// The file holds the secret behind the daily seeds. SQLite gives its journal the same mode.
fn make_privately(path: &Path) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    let mut options = fs::File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    // Closing a file that is there already would take SQLite's locks on it from this whole process.
    match options.write(true).create_new(true).open(path) {
        Err(why) if why.kind() != io::ErrorKind::AlreadyExists => Err(why),
        _ => Ok(()),
    }
}

fn now_ms() -> i64 {
    jiff::Timestamp::now().as_millisecond()
}

/// For a column that this program has written.
fn parsed<T: std::str::FromStr<Err = String>>(text: &str) -> sqlx::Result<T> {
    text.parse().map_err(|why: String| sqlx::Error::Decode(why.into()))
}

#[cfg(test)]
pub(super) mod tests;
