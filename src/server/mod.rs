//! The server: rooms in this process, and everything that lasts in a database.

mod boards;
mod connection;
mod database;
mod directory;
mod entry;
mod gate;
mod hub;
mod limits;
mod listen;
mod metrics;
mod outlet;
mod questions;
mod quick;
mod room;
mod web;

use std::{net::SocketAddr, sync::Arc, time::Duration};

use tokio::net::TcpListener;

use self::hub::Hub;
use crate::net::{Address, Announcement, lan_address};

pub(crate) use database::{Database, DatabaseUrl};
pub(crate) use limits::{Limits, allow_many_files};
pub(crate) use room::rehearse;

/// For goodbyes to be sent, and results that are being stored.
const STOP_PATIENCE: Duration = Duration::from_secs(5);

#[derive(Clone)]
pub(crate) struct Config {
    pub listen: SocketAddr,
    pub database: DatabaseUrl,
    /// Where players reach this very server, if that is not where it listens.
    pub public: Option<Address>,
    /// The title to announce on the local network.
    pub announce: Option<String>,
    pub limits: Limits,
}

pub(crate) struct Server {
    pub listening: SocketAddr,
    hub: Arc<Hub>,
    announcement: Option<Announcement>,
}

impl Server {
    pub async fn start(Config { listen, database, public, announce, limits }: Config) -> Result<Self, String> {
        let cannot_listen = |why: std::io::Error| format!("cannot listen on {listen}: {why}");
        let listener: TcpListener = listen::bind(listen).map_err(cannot_listen)?;
        let listening = listener.local_addr().map_err(cannot_listen)?;
        let reachable = Some(listening.ip()).filter(|ip| !ip.is_unspecified()).or_else(lan_address);
        let public = public
            .unwrap_or_else(|| Address::of((reachable.unwrap_or([127, 0, 0, 1].into()), listening.port()).into()));
        let hub = Hub::open(Database::open(&database).await?, public, limits).await?;
        let announcement = announce.map(|title| Announcement::start(&title, listening)).transpose();
        let announcement = announcement.map_err(|why| format!("cannot announce the server: {why}"))?;
        tokio::spawn(listen::accept(hub.clone(), listener));
        tokio::spawn(directory::keep_current(hub.clone()));
        tracing::info!(%listening, public = %hub.public, %database, "started");
        Ok(Self { listening, hub, announcement })
    }

    pub fn public(&self) -> &Address {
        &self.hub.public
    }

    /// Rounds that are under way are void.
    pub async fn stop(self) {
        drop(self.announcement);
        self.hub.stopping.send_replace(true);
        let tidy = async {
            self.hub.stopping.closed().await;
            let released = self.hub.database.release_rooms_at(&self.hub.public).await;
            self.hub.database.close().await;
            released
        };
        let is_clean = matches!(tokio::time::timeout(STOP_PATIENCE, tidy).await, Ok(Ok(())));
        tracing::info!(is_clean, "stopped");
    }
}

#[cfg(test)]
mod tests;
