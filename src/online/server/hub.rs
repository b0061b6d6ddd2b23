//! What all of a server's connections and rooms share.

use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

use tokio::sync::{Semaphore, watch};

use super::{
    Config, Database, Limits, boards,
    database::{AccountId, Community, RENEW_ROOMS_EVERY, Revoked, ServerId},
    gate::Gate,
    health::Health,
    metrics::Metrics,
    people::People,
    rated_seats::{RatedSeat, RatedSeats},
    room::RoomHandle,
    web_game::WebGame,
};
use crate::online::protocol::{Address, Code, Invitation, Name, Reason, VisitId, random};

const PATIENCE: Duration = Duration::from_secs(7);

/// Another server gives up a seat only at its next renewal, so that is waited for.
const ASK_AGAIN_AFTER: Duration = RENEW_ROOMS_EVERY.saturating_add(Duration::from_millis(500));

pub(super) struct Hub {
    pub id: ServerId,
    /// Where players reach this very server, the likeliest first. Never empty.
    pub addresses: Vec<Address>,
    pub is_for_members_only: bool,
    pub owner: Option<Name>,
    pub people: People,
    pub web_game: Option<WebGame>,
    pub community: Community,
    pub database: Database,
    pub limits: Limits,
    pub gate: Gate,
    pub metrics: Metrics,
    pub health: Health,
    pub rated_seats: RatedSeats,
    /// A permit for each of the server's own bots that is in a match.
    pub bots: Arc<Semaphore>,
    pub revoked: watch::Sender<Revoked>,
    /// Every task that has to finish holds a receiver.
    pub stopping: watch::Sender<bool>,
    /// Held while a code or a rated seat is claimed or given up, so that the database and this change together.
    pub claiming: tokio::sync::Mutex<()>,
    /// One permit, for checking a tester's game.
    pub verifying: Arc<Semaphore>,
    /// Tables are read one at a time, so that signing in and storing never queue behind many readers.
    reading: Semaphore,
    rooms: Mutex<BTreeMap<Code, RoomHandle>>,
    started: Instant,
}

impl Hub {
    pub async fn open(
        database: Database,
        addresses: Vec<Address>,
        config: &Config,
    ) -> sqlx::Result<Arc<Self>> {
        let community = database.community().await?;
        let id = ServerId(i64::from_le_bytes(random()));
        database.release_all(id).await?;
        database.note_address(&addresses[0]).await?;
        database.note_server(&addresses[0]).await?;
        boards::load_shipped();
        Ok(Arc::new(Self {
            id,
            addresses,
            is_for_members_only: config.is_for_members_only,
            owner: config.owner.clone(),
            people: People::default(),
            community,
            database,
            limits: config.limits.clone(),
            gate: Gate::new(&config.limits),
            metrics: Metrics::new(),
            health: Health::default(),
            rated_seats: RatedSeats::default(),
            bots: Arc::new(Semaphore::new(config.limits.max_bots.into())),
            revoked: watch::Sender::default(),
            stopping: watch::Sender::new(false),
            claiming: tokio::sync::Mutex::default(),
            reading: Semaphore::new(1),
            verifying: Arc::new(Semaphore::new(1)),
            web_game: config.web_game.clone(),
            rooms: Mutex::default(),
            started: Instant::now(),
        }))
    }

    pub fn public(&self) -> &Address {
        &self.addresses[0]
    }

    pub fn invitation(&self) -> Invitation {
        Invitation {
            key: Some(self.community.key.fingerprint()),
            ..Invitation::to(self.public().clone())
        }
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

    pub async fn check_health(&self) -> Result<(), Reason> {
        let write = self.query(self.database.note_address(self.public()));
        self.health
            .check(self.database.url(), self.now(), write)
            .await
    }

    pub async fn claim_rated_seat(
        &self,
        account: AccountId,
        visit: VisitId,
    ) -> Result<Arc<RatedSeat>, Reason> {
        for wait in [Duration::ZERO, ASK_AGAIN_AFTER] {
            tokio::time::sleep(wait).await;
            let _claiming = self.claiming.lock().await;
            if self.rated_seats.is_held(account) {
                break;
            }
            if self
                .query(self.database.claim_rated_seat(account, visit, self.id))
                .await?
            {
                let seat = Arc::default();
                self.rated_seats
                    .lock()
                    .insert(account, Arc::downgrade(&seat));
                return Ok(seat);
            }
        }
        Err(Reason::AlreadyRated)
    }

    pub async fn renew_rated_seats(&self) -> Result<(), Reason> {
        let accounts: Vec<AccountId> = self.rated_seats.lock().keys().copied().collect();
        if accounts.is_empty() {
            return Ok(());
        }
        let _claiming = self.claiming.lock().await;
        let given_up: Vec<AccountId> = accounts
            .into_iter()
            .filter(|&account| !self.rated_seats.is_held(account))
            .collect();
        self.query(self.database.renew_rated_seats(self.id, &given_up))
            .await?;
        self.rated_seats
            .lock()
            .retain(|account, _| !given_up.contains(account));
        Ok(())
    }

    /// As `query`, for a table that somebody has asked to see.
    pub async fn read<T>(&self, query: impl Future<Output = sqlx::Result<T>>) -> Result<T, Reason> {
        let _turn = tokio::time::timeout(PATIENCE, self.reading.acquire())
            .await
            .map_err(|_| Reason::ServerFull)?;
        self.query(query).await
    }

    /// Runs a query. The cause of a failure goes to the log, and not to a client.
    pub async fn query<T>(
        &self,
        query: impl Future<Output = sqlx::Result<T>>,
    ) -> Result<T, Reason> {
        let outcome = tokio::time::timeout(PATIENCE, query)
            .await
            .unwrap_or(Err(sqlx::Error::PoolTimedOut));
        outcome.map_err(|why| {
            if matches!(why, sqlx::Error::PoolTimedOut) {
                self.database.drop_connections();
            }
            self.metrics.database_errors.inc();
            tracing::error!(%why, "a query failed");
            Reason::Database
        })
    }
}
