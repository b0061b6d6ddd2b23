//! Takes the place of `hosting.rs` in a browser, which can neither listen nor search a network.

use std::{io, net::SocketAddr};

use super::protocol::{Address, Fingerprint, Found, Name};
use crate::store::Home;

pub struct HostedServer {
    pub port: u16,
    pub key: Fingerprint,
    pub public: Address,
}

impl HostedServer {
    pub async fn start(
        _: SocketAddr,
        _: Home,
        _: Option<String>,
        _: Option<Name>,
    ) -> io::Result<Self> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub async fn stop(self) {}
}

pub enum Search {}

impl Search {
    pub fn start() -> io::Result<Self> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub fn found(&mut self) -> &[Found] {
        match *self {}
    }
}
