//! What the online subcommands share, and the small ones: `find`, `ban` and `remove`.

use std::time::Duration;

use serde_json::json;
use tokio::runtime::{Builder, Runtime};

use super::{Context, Outcome};
use crate::{
    net::{GameId, Name, Search},
    server::{Database, DatabaseUrl},
    store::Home,
};

/// With one thread, it is the caller's own.
pub(super) fn runtime(threads: usize) -> Result<Runtime, String> {
    let mut builder = if threads > 1 { Builder::new_multi_thread() } else { Builder::new_current_thread() };
    builder.worker_threads(threads).enable_all().build().map_err(|why| format!("cannot start threads: {why}"))
}

#[derive(clap::Args)]
pub(super) struct DatabaseArg {
    /// A postgres:// URL, or the path of an SQLite file [default: server.sqlite in your folder]
    // Read later, because clap's errors would repeat a password.
    #[arg(long, value_name = "URL", env = "CHAGOK_DATABASE", hide_env_values = true)]
    database: Option<String>,
}

impl DatabaseArg {
    pub fn url(&self, home: &Home) -> Result<DatabaseUrl, String> {
        self.database.as_deref().map_or(Ok(DatabaseUrl::in_home(home)), str::parse)
    }

    /// Works on a database that a server has made, whether or not that is running.
    fn change(&self, home: &Home, change: impl AsyncFnOnce(&Database) -> sqlx::Result<bool>) -> Result<bool, String> {
        let url = self.url(home)?;
        if matches!(&url, DatabaseUrl::Sqlite(path) if !path.exists()) {
            return Err(format!("there is no database at {url}; name the server's with --database"));
        }
        runtime(1)?.block_on(async {
            let database = Database::open(&url).await?;
            let outcome = change(&database).await.map_err(|why| format!("cannot change the database {url}: {why}"));
            database.close().await;
            outcome
        })
    }
}

#[derive(clap::Args)]
pub(super) struct BanArgs {
    name: Name,
    /// Lift the ban
    #[arg(long)]
    undo: bool,
    #[command(flatten)]
    database: DatabaseArg,
}

pub(super) fn ban(BanArgs { name, undo, database }: BanArgs, context: &mut Context) -> Outcome {
    let changed = database.change(&context.home, async |database| database.set_banned(&name, !undo).await)?;
    if context.json {
        return context.print_json(&json!({"name": name, "banned": !undo, "changed": changed}));
    }
    let state = match (undo, changed) {
        (false, true) => "is banned",
        (false, false) => "was banned already",
        (true, true) => "is no longer banned",
        (true, false) => "was not banned",
    };
    Ok(writeln!(context.out, "{name} {state}")?)
}

#[derive(clap::Args)]
pub(super) struct RemoveArgs {
    /// The id of its replay, or a link to that
    #[arg(value_name = "ID")]
    replay: String,
    /// Show it again
    #[arg(long)]
    undo: bool,
    #[command(flatten)]
    database: DatabaseArg,
}

pub(super) fn remove(RemoveArgs { replay, undo, database }: RemoveArgs, context: &mut Context) -> Outcome {
    let id = GameId(replay.trim().rsplit('/').next().unwrap_or_default().trim_end_matches(".chagok").to_lowercase());
    if !database.change(&context.home, async |database| database.set_removed(&id, !undo).await)? {
        return Err(format!("no result has the replay {id}").into());
    }
    if context.json {
        return context.print_json(&json!({"replay": id, "removed": !undo}));
    }
    Ok(writeln!(context.out, "{id} is {}", if undo { "shown again" } else { "removed" })?)
}

#[derive(clap::Args)]
pub(super) struct FindArgs {
    /// How long to listen for answers
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u64).range(1..=60))]
    seconds: u64,
}

pub(super) fn find(FindArgs { seconds }: FindArgs, context: &mut Context) -> Outcome {
    let mut search = Search::start().map_err(|why| format!("cannot search the network: {why}"))?;
    // The library's queue is short, and it waits while that is full.
    for _ in 0..seconds * 10 {
        std::thread::sleep(Duration::from_millis(100));
        search.found();
    }
    let found = search.found().iter();
    if context.json {
        return context
            .print_json(&found.map(|found| json!({"url": found.address, "title": found.title})).collect::<Vec<_>>());
    }
    let rows: Vec<_> = found.map(|found| [found.address.to_string(), found.title.clone()]).collect();
    match rows.is_empty() {
        true => Ok(writeln!(context.out, "no server answered")?),
        false => context.print_table(["url", "title"], &rows, 2),
    }
}
