//! Tells whose a database is, and brings its tables up to date.

use sqlx::{
    AnyConnection, SqlSafeStr,
    migrate::{Migration, MigrationType, Migrator},
};

use super::{Cause, backfill::backfill, connect::is_sqlite};

/// In order. A new release only adds to this.
const MIGRATIONS: [(&str, &str); 4] = [
    ("first", include_str!("migrations/1-first.sql")),
    ("accounts", include_str!("migrations/2-accounts.sql")),
    ("modes", include_str!("migrations/3-modes.sql")),
    ("clubs", include_str!("migrations/4-clubs.sql")),
];

pub(super) const LATEST: usize = MIGRATIONS.len();
/// Where the driver notes the migrations that it has run.
pub(super) const LEDGER: &str = "_sqlx_migrations";

fn migrations() -> Vec<Migration> {
    let migration = |(version, (name, sql)): (i64, (&'static str, &'static str))| {
        Migration::new(
            version,
            name.into(),
            MigrationType::Simple,
            sql.into_sql_str(),
            false,
        )
    };
    (1..).zip(MIGRATIONS).map(migration).collect()
}

/// In the order of their making, on SQLite.
pub(super) async fn table_names(connection: &mut AnyConnection) -> sqlx::Result<Vec<String>> {
    let query = if is_sqlite(connection) {
        "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite!_%' ESCAPE '!' ORDER BY rowid"
    } else {
        "SELECT CAST(tablename AS TEXT) FROM pg_tables WHERE schemaname = ANY (current_schemas(false))"
    };
    sqlx::query_scalar(query).fetch_all(connection).await
}

/// How many of our migrations the database has had; 0 if it is empty. It changes nothing.
pub(super) async fn version(connection: &mut AnyConnection) -> Result<usize, Cause> {
    let tables = table_names(connection).await?;
    let mut checksums: Vec<Vec<u8>> = Vec::new();
    if tables.iter().any(|table| table == LEDGER) {
        let query = sqlx::query_scalar("SELECT checksum FROM _sqlx_migrations ORDER BY version");
        checksums = query.fetch_all(connection).await?;
    }
    match checksums.first() {
        None if tables.iter().all(|table| table == LEDGER) => Ok(0),
        Some(first) if **first == *migrations()[0].checksum && checksums.len() > LATEST => {
            Err(Cause::Newer)
        }
        Some(first) if **first == *migrations()[0].checksum => Ok(checksums.len()),
        _ => Err(Cause::Foreign),
    }
}

pub(super) async fn migrate_to(
    connection: &mut AnyConnection,
    version: usize,
) -> Result<(), Cause> {
    let migrator = Migrator::with_migrations(migrations().into_iter().take(version).collect());
    Ok(migrator.run_direct(None, connection, false).await?)
}

pub(super) async fn bring_up_to_date(connection: &mut AnyConnection) -> Result<(), Cause> {
    if !is_sqlite(connection) {
        let query = sqlx::query_scalar("SELECT current_setting('server_encoding')");
        let encoding: String = query.fetch_one(&mut *connection).await?;
        // With SQL_ASCII, PostgreSQL keeps whatever bytes it is given.
        if !matches!(encoding.as_str(), "UTF8" | "SQL_ASCII") {
            return Err(Cause::NotUnicode(encoding));
        }
    }
    let is_older = (1..LATEST).contains(&version(connection).await?);
    migrate_to(connection, LATEST).await?;
    if is_older {
        refresh_statistics(connection).await?;
    }
    Ok(backfill(connection).await?)
}

/// After many rows have been written at once, PostgreSQL would plan its queries for empty tables for a while.
pub(super) async fn refresh_statistics(connection: &mut AnyConnection) -> sqlx::Result<()> {
    if !is_sqlite(connection) {
        sqlx::query("ANALYZE accounts, bests, games, ratings, replays, results")
            .execute(connection)
            .await?;
    }
    Ok(())
}
