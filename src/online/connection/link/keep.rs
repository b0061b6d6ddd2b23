//! Carries messages both ways, and dials again when the connection drops or the room is elsewhere.

use std::time::Duration;

use tokio::sync::mpsc;

use super::{
    LinkEvent, Stamped,
    dial::{Connection, Dialler},
    socket::Socket,
};
use crate::{
    online::protocol::{Address, GRACE, PING_EVERY, Reason, ToClient, ToServer, Trouble},
    platform::{Instant, sleep, timeout},
};

/// Three pings have not come.
const SILENCE: Duration = PING_EVERY.saturating_mul(3);
const REDIAL_AFTER: Duration = Duration::from_millis(500);
/// Enough to outlast the claim that a crashed server had on a room's code.
const MAX_REDIRECTS: u32 = 30;

pub(super) struct Keeper {
    pub dialler: Dialler,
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
    pub async fn run(mut self) {
        if let Err(trouble) = self.keep().await {
            self.report(LinkEvent::Failed(trouble), 0).await;
        }
    }

    async fn keep(&mut self) -> Result<(), Trouble> {
        let mut connection = self.dialler.dial(&self.dialler.first_server()).await?;
        let mut redirects = 0;
        loop {
            let server = connection.server.clone();
            match self.converse(connection, &mut redirects).await {
                Parting::HungUp => return Ok(()),
                Parting::Failed(trouble) => return Err(trouble),
                Parting::SentOn(_) if redirects > MAX_REDIRECTS => {
                    return Err(Reason::RoomGone.into());
                }
                Parting::SentOn(other) => {
                    self.report(LinkEvent::Dropped, 0).await;
                    // Being sent on again and again means that a crashed server's claim has yet to run out.
                    if redirects > 1 {
                        sleep(REDIAL_AFTER).await;
                    }
                    if let Ok(there) = self.dialler.dial(&other).await {
                        connection = there;
                        continue;
                    }
                }
                Parting::Dropped => self.report(LinkEvent::Dropped, 0).await,
            }
            connection = self.redial(&server).await?;
        }
    }

    async fn redial(&mut self, server: &Address) -> Result<Connection, Trouble> {
        use Reason::{Database, NotAServer, ServerFull, TooManyConnections, Unreachable};
        let since = Instant::now();
        while since.elapsed() < GRACE && !self.reports.is_closed() {
            sleep(REDIAL_AFTER).await;
            match self.dialler.dial(server).await {
                Err(Trouble {
                    reason: Unreachable | NotAServer | TooManyConnections | ServerFull | Database,
                    ..
                }) => {}
                outcome => return outcome,
            }
        }
        Err(Reason::Lost.into())
    }

    async fn converse(&mut self, connection: Connection, redirects: &mut u32) -> Parting {
        let Connection {
            mut socket,
            server,
            key,
            welcome,
        } = connection;
        while self.to_send.try_recv().is_ok() {}
        self.report(LinkEvent::Heard(welcome), 0).await;
        self.report(LinkEvent::Connected { server, key }, 0).await;
        let mut last_heard = Instant::now();
        let mut watchdog = Box::pin(sleep(PING_EVERY));
        loop {
            let parting = tokio::select! {
                biased;
                message = self.to_send.recv() => match message {
                    Some(message) => send(&mut socket, &message).await,
                    None => Some(hang_up(&mut socket).await),
                },
                received = socket.receive() => {
                    last_heard = Instant::now();
                    match received {
                        Ok((message, bytes)) => self.hear(&mut socket, message, bytes, redirects).await,
                        Err(Reason::Unreachable) => Some(Parting::Dropped),
                        Err(reason) => Some(Parting::Failed(reason.into())),
                    }
                }
                () = &mut watchdog => {
                    watchdog.set(sleep(PING_EVERY));
                    (last_heard.elapsed() > SILENCE).then_some(Parting::Dropped)
                }
            };
            if let Some(parting) = parting {
                return parting;
            }
        }
    }

    async fn hear(
        &mut self,
        socket: &mut Socket,
        message: ToClient,
        bytes: usize,
        redirects: &mut u32,
    ) -> Option<Parting> {
        let parting = match &message {
            ToClient::Bye(reason) if reason.is_passing() => Some(Parting::Dropped),
            ToClient::Bye(reason) => Some(Parting::Failed((*reason).into())),
            ToClient::Ping { number, .. } => send(socket, &ToServer::Pong(*number)).await,
            ToClient::Redirect {
                server: Some(other),
                ..
            } => {
                *redirects += 1;
                hang_up(socket).await;
                Some(Parting::SentOn(other.clone()))
            }
            ToClient::Entered { .. } => {
                *redirects = 0;
                None
            }
            ToClient::Renamed(name) => {
                self.dialler.take_name(name);
                None
            }
            _ => None,
        };
        self.report(LinkEvent::Heard(message), bytes).await;
        parting
    }

    async fn report(&self, event: LinkEvent, bytes: usize) {
        // While a round is on, the window draws frames anyway.
        let can_wait = matches!(
            event,
            LinkEvent::Heard(ToClient::Played { .. } | ToClient::Glimpses { .. })
        );
        if self
            .reports
            .send(Stamped {
                event,
                at: Instant::now(),
                bytes,
            })
            .await
            .is_ok()
            && !can_wait
        {
            (self.wake)();
        }
    }
}

async fn send(socket: &mut Socket, message: &ToServer) -> Option<Parting> {
    let sent = timeout(SILENCE, socket.send(message)).await;
    (!matches!(sent, Ok(Ok(())))).then_some(Parting::Dropped)
}

/// Without a `Leave`, the others would wait for the guest to come back.
async fn hang_up(socket: &mut Socket) -> Parting {
    let farewell = async {
        send(socket, &ToServer::Leave).await;
        socket.close().await;
    };
    let _ = timeout(Duration::from_secs(1), farewell).await;
    Parting::HungUp
}
