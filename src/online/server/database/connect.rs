//! Opens connections, and takes the locks that keep a server and a restore apart.

use std::{fs, io, path::Path, time::Duration};

use sqlx::{AnyConnection, AnyPool, Connection, Executor, any::AnyPoolOptions};

use super::{Cause, DatabaseUrl};

const PATIENCE: Duration = Duration::from_secs(5);
const POSTGRES_CONNECTIONS: u32 = 8;

/// A commit is on the disk before it returns, and readers do not wait for a writer.
const SQLITE_SET_UP: &str = "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL";
/// A server that has lost its connection must not keep its locks.
const POSTGRES_SET_UP: &str = "
    SET idle_in_transaction_session_timeout = '10s'; SET statement_timeout = '10s';
    SET tcp_keepalives_idle = 10; SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 3";
/// The number is "chagok" in ASCII.
const SHARE_POSTGRES: &str = "SELECT pg_try_advisory_lock_shared(109299961917291)";
const TAKE_POSTGRES: &str = "SELECT pg_try_advisory_lock(109299961917291)";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Server,
    /// Works beside a server, and may take its time.
    Command,
    /// Has the database to itself.
    Restore,
}

pub(super) fn is_sqlite(connection: &AnyConnection) -> bool {
    connection.backend_name() == "SQLite"
}

pub(super) async fn to(url: &str) -> Result<AnyConnection, Cause> {
    sqlx::any::install_default_drivers();
    let connected = tokio::time::timeout(PATIENCE, AnyConnection::connect(url)).await;
    Ok(connected.map_err(|_| io::Error::from(io::ErrorKind::TimedOut))??)
}

/// It changes nothing in a database that is there already, which may turn out to be another program's.
pub(super) async fn first(url: &DatabaseUrl, role: Role) -> Result<AnyConnection, Cause> {
    match url {
        DatabaseUrl::Sqlite(path) if path.exists() => {}
        DatabaseUrl::Sqlite(_) if role == Role::Command => return Err(Cause::Missing),
        DatabaseUrl::Sqlite(path) => make_privately(path)?,
        DatabaseUrl::Postgres(_) => {}
    }
    let mut connection = to(&url.with_secrets()).await?;
    if let Err(cause) = lock(&mut connection, role).await {
        // One that is only dropped closes later, by when a restore may be moving its files.
        let _ = connection.close().await;
        return Err(cause);
    }
    Ok(connection)
}

async fn lock(connection: &mut AnyConnection, role: Role) -> Result<(), Cause> {
    match role {
        Role::Restore => take_alone(connection).await,
        Role::Server | Role::Command if share(connection).await? => Ok(()),
        Role::Server | Role::Command => Err(Cause::BeingRestored),
    }
}

/// It always has a connection open, whose lock tells a restore that the database is in use.
pub(super) fn pool(url: &DatabaseUrl, role: Role) -> sqlx::Result<AnyPool> {
    let options = AnyPoolOptions::new()
        .acquire_timeout(PATIENCE)
        .min_connections(1);
    let options = options.after_connect(move |connection, _| Box::pin(set_up(connection, role)));
    let options = match url {
        // SQLite takes one writer at a time, and several connections would only poll for their turn.
        DatabaseUrl::Sqlite(_) => options
            .max_connections(1)
            .test_before_acquire(false)
            .max_lifetime(None)
            .idle_timeout(None),
        DatabaseUrl::Postgres(_) => options.max_connections(POSTGRES_CONNECTIONS),
    };
    options.connect_lazy(&url.with_secrets())
}

async fn set_up(connection: &mut AnyConnection, role: Role) -> sqlx::Result<()> {
    if is_sqlite(connection) {
        connection.execute(SQLITE_SET_UP).await?;
        // The lock on the file begins with the first read.
        connection.execute("SELECT id FROM community").await?;
    } else if !share(connection).await? {
        return Err(io::Error::other(Cause::BeingRestored).into());
    } else if role == Role::Server {
        connection.execute(POSTGRES_SET_UP).await?;
    }
    Ok(())
}

/// Returns false during a restore. SQLite has locks of its own for this.
async fn share(connection: &mut AnyConnection) -> sqlx::Result<bool> {
    if is_sqlite(connection) {
        return Ok(true);
    }
    sqlx::query_scalar(SHARE_POSTGRES)
        .fetch_one(connection)
        .await
}

async fn take_alone(connection: &mut AnyConnection) -> Result<(), Cause> {
    if is_sqlite(connection) {
        let take =
            "PRAGMA busy_timeout = 1000; PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT";
        connection.execute(take).await?;
        return Ok(());
    }
    // PostgreSQL takes a moment to notice that a server has just stopped.
    for _ in 0..10 {
        if sqlx::query_scalar(TAKE_POSTGRES)
            .fetch_one(&mut *connection)
            .await?
        {
            return Ok(());
        }
        tokio::time::sleep(Duration::from_millis(100)).await;
    }
    Err(Cause::InUse)
}

/// The file holds the server's key and the private rounds. SQLite gives its journal the same mode.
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

/// For a database that was copied into place with the mode of an ordinary file.
pub(super) fn close_to_others(path: &Path) {
    #[cfg(unix)]
    for suffix in ["", "-wal", "-shm"] {
        use std::os::unix::fs::PermissionsExt;
        let file = beside(path, suffix);
        if let Ok(mode) = file.metadata().map(|file| file.permissions().mode())
            && mode & 0o077 != 0
            && let Err(why) = fs::set_permissions(&file, fs::Permissions::from_mode(mode & 0o700))
        {
            tracing::warn!(file = %file.display(), %why, "others can read the database");
        }
    }
    #[cfg(not(unix))]
    let _ = path;
}

/// The name of one of SQLite's side files, such as `server.sqlite-wal`.
pub(super) fn beside(path: &Path, suffix: &str) -> std::path::PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}
