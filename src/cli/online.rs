//! What the online subcommands share.

use std::time::Duration;

use tokio::runtime::{Builder, Runtime};

use super::Failure;
use crate::{
    online::{
        protocol::{Reason, Trouble},
        server::{Database, DatabaseError, DatabaseUrl, UrlError},
    },
    store::Home,
};

/// How often a bot on a server gets to play.
pub(super) const BOT_STEP: Duration = Duration::from_millis(25);

/// With one thread, it is the caller's own.
pub(super) fn runtime(threads: usize) -> Result<Runtime, Failure> {
    let mut builder = if threads > 1 {
        Builder::new_multi_thread()
    } else {
        Builder::new_current_thread()
    };
    builder
        .worker_threads(threads)
        .enable_all()
        .build()
        .map_err(|why| format!("cannot start threads: {why}").into())
}

#[derive(clap::Args)]
pub(super) struct DatabaseArg {
    /// A postgres:// URL, or the path of an SQLite file [default: server.sqlite in your folder]
    // Read later, because clap's errors would repeat a password.
    #[arg(
        long,
        value_name = "URL",
        env = "CHAGOK_DATABASE",
        hide_env_values = true
    )]
    database: Option<String>,
}

impl DatabaseArg {
    pub fn url(&self, home: &Home) -> Result<DatabaseUrl, UrlError> {
        self.database
            .as_deref()
            .map_or(Ok(DatabaseUrl::in_home(home)), str::parse)
    }

    /// Works on a database that a server has made, whether or not that is running.
    pub fn work_on<T>(
        &self,
        home: &Home,
        work: impl AsyncFnOnce(&Database) -> sqlx::Result<T>,
    ) -> Result<T, Failure> {
        let url = self.url(home)?;
        runtime(1)?.block_on(async {
            let database = Database::open_existing(&url).await?;
            let outcome = work(&database).await;
            database.close().await;
            Ok(outcome.map_err(|why| DatabaseError::of_query(&url, why))?)
        })
    }
}

/// The sentence, with the flag that is the way on from there.
pub(super) fn explained(trouble: &Trouble) -> String {
    match (trouble.reason, trouble.new_key) {
        (_, Some(key)) => format!(
            "{trouble} If the host confirms that the new key is {key}, add --accept-key {key}"
        ),
        (Reason::NameTaken, _) => {
            format!(
                "{trouble} If it is yours, add --link with a code from your other computer or the host."
            )
        }
        (Reason::NotInvited, _) => format!("{trouble} Give its code with --invite."),
        _ => trouble.to_string(),
    }
}
