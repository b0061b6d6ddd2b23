//! Carries messages both ways, and dials again when the connection drops or the room is elsewhere.

use std::time::{Duration, Instant};

use futures_util::SinkExt;
use tokio::{sync::mpsc, time};
use tokio_tungstenite::tungstenite::Message;

use super::{
    Keyring, LinkEvent, Stamped,
    dial::{Socket, dial, receive},
};
use crate::net::{Address, GRACE, Guest, PING_EVERY, Reason, ToClient, ToServer, Trouble, decode, encode};

/// Three pings have not come.
const SILENCE: Duration = PING_EVERY.saturating_mul(3);
const REDIAL_AFTER: Duration = Duration::from_millis(500);
/// Enough to outlast the claim that a crashed server had on a room's code.
const MAX_REDIRECTS: u32 = 30;
/// The header of a short WebSocket frame from a server.
const FRAME_BYTES: usize = 2;

pub(super) struct Keeper {
    pub guest: Guest,
    pub keyring: Keyring,
    pub to_send: mpsc::UnboundedReceiver<ToServer>,
    pub reports: mpsc::Sender<Stamped>,
    pub wake: Box<dyn Fn() + Send + Sync>,
}

enum Parting {
    HungUp,
    Dropped,
    SentOn(Address),
    Failed(Trouble),
}

impl Keeper {
    pub async fn run(mut self, server: Address) {
        if let Err(trouble) = self.keep(server).await {
            self.report(LinkEvent::Failed(trouble), 0).await;
        }
    }

    async fn keep(&mut self, mut server: Address) -> Result<(), Trouble> {
        let mut connection = dial(&server, &self.guest, &self.keyring).await?;
        let mut redirects = 0;
        loop {
            match self.converse(&server, connection, &mut redirects).await {
                Parting::HungUp => return Ok(()),
                Parting::Failed(trouble) => return Err(trouble),
                Parting::SentOn(_) if redirects > MAX_REDIRECTS => return Err(Reason::RoomGone.into()),
                Parting::SentOn(other) => {
                    self.report(LinkEvent::Dropped, 0).await;
                    if let Ok(there) = dial(&other, &self.guest, &self.keyring).await {
                        (server, connection) = (other, there);
                        continue;
                    }
                }
                Parting::Dropped => self.report(LinkEvent::Dropped, 0).await,
            }
            connection = self.redial(&server).await?;
        }
    }

    async fn redial(&self, server: &Address) -> Result<(Socket, ToClient), Trouble> {
        let since = Instant::now();
        while since.elapsed() < GRACE && !self.reports.is_closed() {
            time::sleep(REDIAL_AFTER).await;
            match dial(server, &self.guest, &self.keyring).await {
                Err(Trouble {
                    reason:
                        Reason::Unreachable
                        | Reason::NotAServer
                        | Reason::TooManyConnections
                        | Reason::ServerFull
                        | Reason::Database,
                    ..
                }) => {}
                outcome => return outcome,
            }
        }
        Err(Reason::Lost.into())
    }

    async fn converse(&mut self, server: &Address, connection: (Socket, ToClient), redirects: &mut u32) -> Parting {
        let (mut socket, welcome) = connection;
        while self.to_send.try_recv().is_ok() {}
        self.report(LinkEvent::Heard(welcome), 0).await;
        self.report(LinkEvent::Connected { server: server.clone() }, 0).await;
        let (mut last_heard, mut watchdog) = (Instant::now(), time::interval(PING_EVERY));
        loop {
            let parting = tokio::select! {
                biased;
                message = self.to_send.recv() => match message {
                    Some(message) => send(&mut socket, &message).await,
                    None => Some(hang_up(&mut socket).await),
                },
                bytes = receive(&mut socket) => {
                    last_heard = Instant::now();
                    match bytes {
                        Some(bytes) => self.hear(&mut socket, &bytes, redirects).await,
                        None => Some(Parting::Dropped),
                    }
                }
                _ = watchdog.tick() => (last_heard.elapsed() > SILENCE).then_some(Parting::Dropped),
            };
            if let Some(parting) = parting {
                return parting;
            }
        }
    }

    async fn hear(&self, socket: &mut Socket, bytes: &[u8], redirects: &mut u32) -> Option<Parting> {
        let Some(message) = decode::<ToClient>(bytes) else { return Some(Parting::Failed(Reason::ServerJunk.into())) };
        let parting = match &message {
            ToClient::Bye(reason) if reason.is_passing() => Some(Parting::Dropped),
            ToClient::Bye(reason) => Some(Parting::Failed((*reason).into())),
            ToClient::Ping { number, .. } => send(socket, &ToServer::Pong(*number)).await,
            ToClient::Redirect { server: Some(other), .. } => {
                *redirects += 1;
                hang_up(socket).await;
                Some(Parting::SentOn(other.clone()))
            }
            ToClient::Entered { .. } => {
                *redirects = 0;
                None
            }
            _ => None,
        };
        self.report(LinkEvent::Heard(message), bytes.len() + FRAME_BYTES).await;
        parting
    }

    async fn report(&self, event: LinkEvent, bytes: usize) {
        // While a round is on, the window draws frames anyway.
        let can_wait = matches!(event, LinkEvent::Heard(ToClient::Played { .. }));
        if self.reports.send(Stamped { event, at: Instant::now(), bytes }).await.is_ok() && !can_wait {
            (self.wake)();
        }
    }
}

async fn send(socket: &mut Socket, message: &ToServer) -> Option<Parting> {
    let sent = time::timeout(SILENCE, socket.send(Message::binary(encode(message)))).await;
    (!matches!(sent, Ok(Ok(())))).then_some(Parting::Dropped)
}

/// Without a `Leave`, the others would wait for the guest to come back.
async fn hang_up(socket: &mut Socket) -> Parting {
    let farewell = async {
        send(socket, &ToServer::Leave).await;
        if socket.close(None).await.is_ok() {
            // Closing a socket with unread bytes would throw away what is still to be sent.
            while receive(socket).await.is_some() {}
        }
    };
    let _ = time::timeout(Duration::from_secs(1), farewell).await;
    Parting::HungUp
}
