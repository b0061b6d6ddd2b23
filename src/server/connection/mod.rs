//! One client's WebSocket, from its greeting to its end.

mod pings;
mod requests;
mod sign_in;

use std::{net::IpAddr, sync::Arc, time::Duration};

use axum::{
    body::Bytes,
    extract::ws::{CloseFrame, Message, WebSocket, close_code},
};
use futures_util::SinkExt;
use governor::{DefaultDirectRateLimiter, RateLimiter};
use tokio::time::{self, MissedTickBehavior};

use self::pings::Pings;
use super::{
    Hub,
    gate::Passes,
    limits::{CHAT, MESSAGES, PATIENCE, REQUESTS},
    outlet::{Drain, Outgoing, Outlet},
    room::RoomHandle,
};
use crate::net::{Guest, PING_EVERY, Reason, ToClient, encode};

/// Why a connection ends.
enum End {
    /// The client or the network has ended it.
    Gone,
    Dropped(Reason),
}

impl From<Reason> for End {
    fn from(reason: Reason) -> Self {
        Self::Dropped(reason)
    }
}

struct Connection {
    hub: Arc<Hub>,
    guest: Guest,
    passes: Passes,
    outlet: Outlet,
    room: Option<RoomHandle>,
    pings: Pings,
    messages: DefaultDirectRateLimiter,
    requests: DefaultDirectRateLimiter,
    chat: DefaultDirectRateLimiter,
}

pub(super) async fn run(hub: Arc<Hub>, mut socket: WebSocket, ip: IpAddr, passes: Passes) {
    // A stop waits for whoever holds one of these.
    let _awaited = hub.stopping.subscribe();
    let signed_in = time::timeout(PATIENCE, sign_in::sign_in(&hub, &mut socket, ip)).await;
    let (end, name) = match signed_in.unwrap_or(Err(Reason::Silent.into())) {
        Ok(guest) => {
            let name = guest.name.to_string();
            tracing::info!(%ip, name, bot = guest.is_bot, "signed in");
            (Connection::attend(&hub, guest, passes.clone(), &mut socket).await, Some(name))
        }
        Err(end) => (end, None),
    };
    match end {
        End::Gone => tracing::info!(%ip, name, "disconnected"),
        End::Dropped(reason) => {
            hub.metrics.count_drop(reason);
            tracing::info!(%ip, name, ?reason, "dropped");
            let _ = time::timeout(Duration::from_secs(2), say_why(&mut socket, reason)).await;
        }
    }
}

impl Connection {
    async fn attend(hub: &Arc<Hub>, guest: Guest, passes: Passes, socket: &mut WebSocket) -> End {
        let (outlet, mut drain) = Outlet::new();
        outlet.send(&ToClient::Welcome { now: hub.now(), public: hub.public.clone() });
        let mut connection = Self {
            hub: hub.clone(),
            guest,
            passes,
            outlet,
            room: None,
            pings: Pings::default(),
            messages: RateLimiter::direct(MESSAGES),
            requests: RateLimiter::direct(REQUESTS),
            chat: RateLimiter::direct(CHAT),
        };
        hub.metrics.players.inc();
        let Err(end) = connection.converse(socket, &mut drain).await;
        hub.metrics.players.dec();
        connection.tell_room(&end).await;
        end
    }

    async fn converse(&mut self, socket: &mut WebSocket, drain: &mut Drain) -> Result<std::convert::Infallible, End> {
        let (mut stopping, mut beat) = (self.hub.stopping.subscribe(), time::interval(PING_EVERY));
        beat.set_missed_tick_behavior(MissedTickBehavior::Skip);
        // Made once: every connection waits on it, so signing up for each message would be slow.
        let stopped = async move { stopping.wait_for(|&is_stopping| is_stopping).await.is_ok() };
        tokio::pin!(stopped);
        loop {
            tokio::select! {
                biased;
                Some(outgoing) = drain.next() => {
                    let written = time::timeout(PATIENCE, write(&self.hub, socket, outgoing, drain)).await;
                    written.unwrap_or(Err(Reason::NotReading.into()))?;
                }
                message = socket.recv() => {
                    self.messages.check().map_err(|_| Reason::Flood)?;
                    if let Some(bytes) = content_of(message)? {
                        self.hear(&bytes).await?;
                    }
                }
                _ = beat.tick() => self.check_on_client()?,
                _ = &mut stopped => return Err(Reason::Stopping.into()),
            }
        }
    }

    fn check_on_client(&mut self) -> Result<(), Reason> {
        if self.hub.bans.borrow().contains(&self.guest.name.key()) {
            return Err(Reason::Banned);
        }
        self.outlet.send(&self.pings.next(self.hub.now())?);
        Ok(())
    }

    async fn tell_room(&mut self, end: &End) {
        let Some(room) = self.room.take() else { return };
        match *end {
            // Nobody should lose a round to that.
            End::Dropped(Reason::Stopping) => {}
            End::Dropped(reason) if !reason.is_passing() => room.leave(&self.outlet, reason).await,
            _ => room.lose(&self.outlet).await,
        }
    }
}

/// `None` for the WebSocket's own pings and pongs.
fn content_of(message: Option<Result<Message, axum::Error>>) -> Result<Option<Bytes>, End> {
    use tokio_tungstenite::tungstenite::{Error, error::ProtocolError};
    match message {
        Some(Ok(Message::Binary(bytes))) => Ok(Some(bytes)),
        Some(Ok(Message::Ping(_) | Message::Pong(_))) => Ok(None),
        Some(Ok(Message::Text(_))) => Err(Reason::Junk.into()),
        Some(Ok(Message::Close(_))) | None => Err(End::Gone),
        Some(Err(why)) => Err(match why.into_inner().downcast_ref() {
            Some(Error::Capacity(_)) => Reason::Flood.into(),
            Some(Error::Protocol(ProtocolError::ResetWithoutClosingHandshake)) => End::Gone,
            Some(Error::Protocol(_) | Error::Utf8(_)) => Reason::Junk.into(),
            _ => End::Gone,
        }),
    }
}

/// Writes all that is waiting, in as few packets as it can.
async fn write(hub: &Hub, socket: &mut WebSocket, first: Outgoing, drain: &mut Drain) -> Result<(), End> {
    let mut next = Some(first);
    while let Some(outgoing) = next {
        match outgoing {
            Outgoing::Message(bytes) => {
                hub.metrics.sent_bytes.inc_by(bytes.len() as u64);
                socket.feed(Message::Binary(bytes)).await.map_err(|_| End::Gone)?;
            }
            Outgoing::Close(reason) => return Err(reason.into()),
        }
        next = drain.try_next();
    }
    socket.flush().await.map_err(|_| End::Gone)
}

/// Also in the close frame, for a client that does not speak our protocol.
async fn say_why(socket: &mut WebSocket, reason: Reason) -> Result<(), axum::Error> {
    let code = if reason == Reason::Stopping { close_code::AWAY } else { close_code::POLICY };
    socket.feed(Message::binary(encode(&ToClient::Bye(reason)))).await?;
    socket.send(Message::Close(Some(CloseFrame { code, reason: reason.to_string().into() }))).await?;
    // Closing with bytes unread would reset the connection, and the reason could be lost.
    while let Some(Ok(_)) = socket.recv().await {}
    Ok(())
}
