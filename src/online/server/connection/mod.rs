//! One client's WebSocket, from its greeting to its end.

mod account;
mod pings;
mod requests;
mod sign_in;
mod socket;

use std::{net::IpAddr, sync::Arc, time::Duration};

use axum::extract::ws::WebSocket;
use governor::{DefaultDirectRateLimiter, RateLimiter};
use tokio::time::{self, MissedTickBehavior};

use self::{pings::Pings, socket::Socket};
use super::{
    Hub,
    database::SignedIn,
    gate::Passes,
    limits::{CHAT, MESSAGES, PATIENCE, REQUESTS},
    outgoing::{Drain, Outgoing, OutgoingItem},
    people::ConnectionId,
    room::RoomHandle,
};
use crate::online::protocol::{Guest, PING_EVERY, Reason, ToClient, random};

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
    id: ConnectionId,
    hub: Arc<Hub>,
    ip: IpAddr,
    guest: Guest,
    signed_in: SignedIn,
    passes: Passes,
    outgoing: Outgoing,
    room: Option<RoomHandle>,
    pings: Pings,
    messages: DefaultDirectRateLimiter,
    requests: DefaultDirectRateLimiter,
    chat: DefaultDirectRateLimiter,
}

pub(super) async fn run(hub: Arc<Hub>, stream: WebSocket, ip: IpAddr, passes: Passes) {
    // A stop waits for whoever holds one of these.
    let _awaited = hub.stopping.subscribe();
    let mut socket = Socket::new(stream);
    let signed_in = time::timeout(PATIENCE, sign_in::sign_in(&hub, &mut socket, ip)).await;
    let (end, name) = match signed_in.unwrap_or(Err(Reason::Silent.into())) {
        Ok((guest, signed_in)) => {
            let name = guest.name.to_string();
            tracing::info!(%ip, name, bot = guest.is_bot, "signed in");
            (
                Connection::attend(&hub, ip, guest, signed_in, passes.clone(), &mut socket).await,
                Some(name),
            )
        }
        Err(end) => (end, None),
    };
    match end {
        End::Gone => tracing::info!(%ip, name, "disconnected"),
        End::Dropped(reason) => {
            hub.metrics.count_drop(reason);
            tracing::info!(%ip, name, ?reason, "dropped");
            let _ = time::timeout(Duration::from_secs(2), socket.say_why(reason)).await;
        }
    }
}

impl Connection {
    async fn attend(
        hub: &Arc<Hub>,
        ip: IpAddr,
        guest: Guest,
        signed_in: SignedIn,
        passes: Passes,
        socket: &mut Socket,
    ) -> End {
        let (outgoing, mut drain) = Outgoing::new();
        // Only somebody on this machine needs to choose among its addresses.
        let shown = if ip.is_loopback() {
            hub.addresses.len()
        } else {
            1
        };
        outgoing.send(&ToClient::Welcome {
            now: hub.now(),
            name: guest.name.clone(),
            proof: signed_in.token as u8,
            public: hub.addresses[..shown].into(),
        });
        let mut connection = Self {
            id: ConnectionId(u64::from_le_bytes(random())),
            hub: hub.clone(),
            ip,
            guest,
            signed_in,
            passes,
            outgoing,
            room: None,
            pings: Pings::default(),
            messages: RateLimiter::direct(MESSAGES),
            requests: RateLimiter::direct(REQUESTS),
            chat: RateLimiter::direct(CHAT),
        };
        hub.metrics.players.inc();
        let Err(end) = connection.converse(socket, &mut drain).await;
        hub.metrics.players.dec();
        hub.people.forget(connection.id);
        connection.tell_room(&end).await;
        end
    }

    async fn converse(
        &mut self,
        socket: &mut Socket,
        drain: &mut Drain,
    ) -> Result<std::convert::Infallible, End> {
        let mut stopping = self.hub.stopping.subscribe();
        let mut beat = time::interval(PING_EVERY);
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
                message = socket.receive() => {
                    self.messages.check().map_err(|_| Reason::Flood)?;
                    if let Some(bytes) = message? {
                        self.hear(&bytes).await?;
                    }
                }
                _ = beat.tick() => self.check_on_client()?,
                _ = &mut stopped => return Err(Reason::Stopping.into()),
            }
        }
    }

    fn check_on_client(&mut self) -> Result<(), Reason> {
        let revoked = self.hub.revoked.borrow();
        if revoked.banned.contains(&self.signed_in.account.id) {
            return Err(Reason::Banned);
        }
        if revoked.unlinked.contains(&self.signed_in.device) {
            return Err(Reason::Unlinked);
        }
        self.outgoing.send(&self.pings.next(self.hub.now())?);
        Ok(())
    }

    async fn tell_room(&mut self, end: &End) {
        let Some(room) = self.room.take() else { return };
        match *end {
            // Nobody should lose a round to that.
            End::Dropped(Reason::Stopping) => {}
            // That is no fault of the player's, who can come back for their seat.
            End::Dropped(Reason::Altered) => room.lose(&self.outgoing).await,
            End::Dropped(reason) if !reason.is_passing() => {
                room.leave(&self.outgoing, reason).await
            }
            _ => room.lose(&self.outgoing).await,
        }
    }
}

/// Writes all that is waiting, in as few packets as it can.
async fn write(
    hub: &Hub,
    socket: &mut Socket,
    first: OutgoingItem,
    drain: &mut Drain,
) -> Result<(), End> {
    let mut next = Some(first);
    while let Some(outgoing) = next {
        match outgoing {
            OutgoingItem::Message(bytes) => {
                _ = hub
                    .metrics
                    .sent_bytes
                    .inc_by(socket.queue(&bytes).await? as u64)
            }
            OutgoingItem::Close(reason) => return Err(reason.into()),
        }
        next = drain.try_next();
    }
    socket.flush().await
}
