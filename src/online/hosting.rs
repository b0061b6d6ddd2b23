//! All that the window needs of the server: to run one for friends, and to look for others who do.

use std::{io, net::SocketAddr};

use super::{
    protocol::{Address, Fingerprint, Name},
    server::{Config, DatabaseUrl, Server, StartError, WebGame},
};
use crate::store::Home;

pub use super::server::Search;

pub struct HostedServer {
    pub port: u16,
    pub key: Fingerprint,
    /// Where friends reach it.
    pub public: Address,
    server: Server,
}

impl HostedServer {
    /// With `announce`, searches of the local network find it under that title. Its `owner` is an admin.
    pub async fn start(
        listen: SocketAddr,
        home: Home,
        announce: Option<String>,
        owner: Option<Name>,
    ) -> io::Result<Self> {
        let config = Config {
            announce,
            owner,
            web_game: WebGame::installed(),
            ..Config::new(listen, DatabaseUrl::in_home(&home))
        };
        let started = match Server::start(&config).await {
            // Another copy of the game may have the usual port.
            Err(StartError::Listen(..)) => {
                Server::start(&Config {
                    listen: (listen.ip(), 0).into(),
                    ..config
                })
                .await
            }
            started => started,
        };
        let server = started.map_err(io::Error::other)?;
        Ok(Self {
            port: server.listening.port(),
            key: server.key(),
            public: server.public().clone(),
            server,
        })
    }

    pub async fn stop(self) {
        self.server.stop().await;
    }
}
