//! The server: rooms in this process, and everything that lasts in a database.

mod admin;
mod boards;
mod certificate;
mod connection;
mod database;
mod directory;
mod discovery;
mod entry;
mod gate;
mod health;
mod hub;
mod limits;
mod listen;
mod metrics;
mod outgoing;
mod people;
mod publishing;
mod questions;
mod quick;
mod rated_seats;
mod room;
mod room_task;
mod tournaments;
mod upkeep;
mod web;
mod web_game;

use std::{
    fmt, io,
    net::{Ipv4Addr, SocketAddr},
    path::Path,
    sync::Arc,
    time::Duration,
};

use self::hub::Hub;
use crate::{
    data::FileError,
    online::{
        protocol::{Address, Fingerprint, Invitation, Name},
        server::discovery::{Announcement, lan_addresses},
    },
};

pub use certificate::CertificateOrder;
pub use database::{Database, DatabaseError, DatabaseUrl, Pruning, UrlError, back_up, restore};
pub use discovery::Search;
pub use limits::{Limits, allow_many_files};
pub use room::simulate_room;
pub use web_game::WebGame;

/// For goodbyes to be sent, and results that are being stored.
const STOP_PATIENCE: Duration = Duration::from_secs(4);

#[derive(Clone)]
pub struct Config {
    pub listen: SocketAddr,
    pub database: DatabaseUrl,
    /// Where players reach this very server, if that is not where it listens.
    pub public: Option<Address>,
    /// The title to announce on the local network.
    pub announce: Option<String>,
    /// With one, it speaks HTTPS.
    pub certificate: Option<CertificateOrder>,
    pub web_game: Option<WebGame>,
    pub is_for_members_only: bool,
    /// Whoever signs in under this name from this machine becomes an admin.
    pub owner: Option<Name>,
    pub pruning: Pruning,
    pub limits: Limits,
}

impl Config {
    pub fn new(listen: SocketAddr, database: DatabaseUrl) -> Self {
        Self {
            listen,
            database,
            public: None,
            announce: None,
            certificate: None,
            web_game: None,
            is_for_members_only: false,
            owner: None,
            pruning: Pruning::default(),
            limits: Limits::USUAL,
        }
    }

    /// Where players reach it, the likeliest first. Never empty.
    fn addresses(&self, listening: SocketAddr) -> Vec<Address> {
        if let Some(public) = &self.public {
            return vec![public.clone()];
        }
        if let Some(order) = &self.certificate
            && let Ok(address) = format!("https://{}:{}", order.domain, listening.port()).parse()
        {
            return vec![address];
        }
        let mut ips = if listening.ip().is_unspecified() {
            lan_addresses()
        } else {
            vec![listening.ip()]
        };
        ips.retain(|ip| ip.is_ipv4() || listening.is_ipv6());
        if ips.is_empty() {
            ips.push(Ipv4Addr::LOCALHOST.into());
        }
        ips.into_iter()
            .map(|ip| Address::of((ip, listening.port()).into()))
            .collect()
    }
}

#[derive(Debug, thiserror::Error)]
pub enum StartError {
    #[error("cannot listen on {0}: {1}")]
    Listen(SocketAddr, io::Error),
    #[error("{0}")]
    Database(#[from] DatabaseError),
    #[error("cannot announce the server: {0}")]
    Announce(std::io::Error),
    #[error("{}", .0.summary())]
    File(FileError),
    #[error("this system trusts no certificate authority; install the package ca-certificates")]
    NoRoots,
}

impl StartError {
    fn file(path: &Path, why: impl fmt::Display) -> Self {
        Self::File(FileError::new(path.display(), why))
    }
}

pub struct Server {
    pub listening: SocketAddr,
    hub: Arc<Hub>,
    announcement: Option<Announcement>,
}

impl Server {
    pub async fn start(config: &Config) -> Result<Self, StartError> {
        let cannot_listen = |why: io::Error| StartError::Listen(config.listen, why);
        let listener = listen::bind(config.listen).map_err(cannot_listen)?;
        let listening = listener.local_addr().map_err(cannot_listen)?;
        let (tls, renewal) = config
            .certificate
            .as_ref()
            .map(CertificateOrder::place)
            .transpose()?
            .unzip();
        let database = Database::open(&config.database).await?;
        let hub = Hub::open(database, config.addresses(listening), config).await;
        let hub = hub.map_err(|why| DatabaseError::of_query(&config.database, why))?;
        let announcement = config
            .announce
            .as_ref()
            .map(|title| Announcement::start(title, listening));
        let announcement = announcement.transpose().map_err(StartError::Announce)?;
        tokio::spawn(listen::accept(hub.clone(), listener, tls));
        tokio::spawn(directory::keep_current(hub.clone()));
        tokio::spawn(tournaments::keep_moving(hub.clone()));
        tokio::spawn(upkeep::run(hub.clone(), config.pruning));
        if let Some(renewal) = renewal {
            tokio::spawn(renewal.run(hub.stopping.subscribe()));
        }
        let key = hub.community.key.fingerprint();
        tracing::info!(%listening, public = %hub.public(), %key, database = %config.database, "started");
        if config.web_game.is_none() {
            tracing::warn!("{}", WebGame::MISSING);
        }
        Ok(Self {
            listening,
            hub,
            announcement,
        })
    }

    pub fn public(&self) -> &Address {
        self.hub.public()
    }

    pub fn key(&self) -> Fingerprint {
        self.hub.community.key.fingerprint()
    }

    /// One for each of its addresses, the likeliest first.
    pub fn invitations(&self) -> Vec<Invitation> {
        let to = |address: &Address| Invitation {
            server: address.clone(),
            ..self.hub.invitation()
        };
        self.hub.addresses.iter().map(to).collect()
    }

    /// Rounds that are under way are void.
    pub async fn stop(self) {
        drop(self.announcement);
        self.hub.stopping.send_replace(true);
        let tidy = async {
            self.hub.stopping.closed().await;
            let released = self.hub.database.release_all(self.hub.id).await;
            self.hub.database.close().await;
            released
        };
        let is_clean = matches!(tokio::time::timeout(STOP_PATIENCE, tidy).await, Ok(Ok(())));
        tracing::info!(is_clean, "stopped");
    }
}

#[cfg(test)]
mod tests;
