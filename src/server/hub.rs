//! What all of a server's connections and rooms share.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

use tokio::sync::{Semaphore, watch};

use super::{
    Database, Limits,
    boards::Boards,
    database::{Community, ServerId},
    gate::Gate,
    metrics::Metrics,
    room::RoomHandle,
};
use crate::net::{Address, Code, Reason, random};

const PATIENCE: Duration = Duration::from_secs(7);

pub(super) struct Hub {
    pub id: ServerId,
    pub public: Address,
    pub community: Community,
    pub database: Database,
    pub boards: Boards,
    pub limits: Limits,
    pub gate: Gate,
    pub metrics: Metrics,
    /// A permit for each of the server's own bots that is in a match.
    pub bots: Arc<Semaphore>,
    /// The keys of the banned names.
    pub bans: watch::Sender<BTreeSet<String>>,
    /// Every task that has to finish holds a receiver.
    pub stopping: watch::Sender<bool>,
    /// Held while a code is claimed or given up, so that the database and `rooms` change together.
    pub claiming: tokio::sync::Mutex<()>,
    /// Tables are read one at a time, so that signing in and storing never queue behind many readers.
    reading: Semaphore,
    rooms: Mutex<BTreeMap<Code, RoomHandle>>,

    started: Instant,
}

impl Hub {
    pub async fn open(database: Database, public: Address, limits: Limits) -> Result<Arc<Self>, String> {
        let unusable = |why: sqlx::Error| format!("cannot use the database: {why}");
        let community = database.community().await.map_err(unusable)?;
        // Whatever was here before has crashed, or it would have left none.
        database.release_rooms_at(&public).await.map_err(unusable)?;
        Ok(Arc::new(Self {
            id: ServerId(i64::from_le_bytes(random())),
            boards: Boards::new(community.secret),
            gate: Gate::new(&limits),
            metrics: Metrics::new(),
            bots: Arc::new(Semaphore::new(limits.max_bots.into())),
            bans: watch::Sender::default(),
            stopping: watch::Sender::new(false),
            claiming: tokio::sync::Mutex::default(),
            reading: Semaphore::new(1),
            rooms: Mutex::default(),

            started: Instant::now(),
            public,
            community,
            database,
            limits,
        }))
    }

    /// The server's clock.
    pub fn now(&self) -> Duration {
        self.started.elapsed()
    }

    pub fn rooms(&self) -> MutexGuard<'_, BTreeMap<Code, RoomHandle>> {
        self.rooms.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn room(&self, code: &Code) -> Option<RoomHandle> {
        self.rooms().get(code).cloned()
    }

    /// As `query`, for a table that somebody has asked to see.
    pub async fn read<T>(&self, query: impl Future<Output = sqlx::Result<T>>) -> Result<T, Reason> {
        let _turn = tokio::time::timeout(PATIENCE, self.reading.acquire()).await.map_err(|_| Reason::ServerFull)?;
        self.query(query).await
    }

    /// Runs a query. The cause of a failure goes to the log, and not to a client.
    pub async fn query<T>(&self, query: impl Future<Output = sqlx::Result<T>>) -> Result<T, Reason> {
        let outcome = tokio::time::timeout(PATIENCE, query).await.unwrap_or(Err(sqlx::Error::PoolTimedOut));
        outcome.map_err(|why| {
            self.metrics.database_errors.inc();
            tracing::error!(%why, "a query failed");
            Reason::Database
        })
    }
}
