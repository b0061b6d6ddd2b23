//! Runs a room as a task of its own, with the clock and the database. Rooms share nothing else.

use std::{sync::Arc, time::Duration};

use tokio::{
    sync::{mpsc, watch},
    time::{self, Instant},
};

use super::{
    Hub,
    database::{Receipt, Record},
    room::{Arrival, Event, MemberMessage, Room, RoomConfig, RoomHandle, RoomServices, Sign, Way},
};
use crate::online::protocol::{Code, Reason, ToClient, random};

/// A connection that finds it full waits, and so stops reading.
const MAILBOX: usize = 256;

/// A database that is restarting is back within this.
const STORE_PATIENCE: Duration = Duration::from_secs(60);

/// Opens a room with its first member in it. `None` if the code is taken.
pub(super) async fn open_room(
    hub: &Arc<Hub>,
    code: &Code,
    config: &RoomConfig,
    founder: &Arrival,
) -> Result<Option<RoomHandle>, Reason> {
    let _claiming = hub.claiming.lock().await;
    if hub.rooms().len() >= hub.limits.max_rooms.get() as usize {
        return Err(Reason::TooManyRooms);
    }
    let is_open_here = hub.room(code).is_some();
    if is_open_here
        || !hub
            .query(hub.database.claim_room(code, hub.id, hub.public()))
            .await?
    {
        return Ok(None);
    }
    let services = RoomServices {
        bots: hub.bots.clone(),
        max_bots: hub.limits.max_bots.into(),
        max_spectators: hub.limits.max_spectators.into(),
        seeds: Box::new(|| u64::from_le_bytes(random())),
    };
    let mut room = Room::new(code.clone(), config.clone(), services);
    room.enter(founder, Way::Founding, hub.now())?;
    let (events, mailbox) = mpsc::channel(MAILBOX);
    let (board, sign) = watch::channel(Sign::of(&room));
    let handle = RoomHandle {
        code: code.clone(),
        opened: hub.now(),
        events,
        sign,
    };
    hub.rooms().insert(code.clone(), handle.clone());
    hub.metrics.rooms.inc();
    // The code of a room that is in no list is a secret.
    let logged = if config.settings.is_listed {
        code.to_string()
    } else {
        "unlisted".into()
    };
    tracing::info!(room = logged, rules = config.rules.name(), "room opened");
    let task = Task {
        hub: hub.clone(),
        mailbox,
        own: handle.events.clone(),
        board,
    };
    tokio::spawn(close_after(
        hub.clone(),
        code.clone(),
        logged,
        tokio::spawn(task.run(Box::new(room))),
    ));
    Ok(Some(handle))
}

struct Task {
    hub: Arc<Hub>,
    mailbox: mpsc::Receiver<Event>,
    own: mpsc::Sender<Event>,
    board: watch::Sender<Sign>,
}

impl Task {
    async fn run(mut self, mut room: Box<Room>) {
        let next_tick = time::sleep(Duration::ZERO);
        tokio::pin!(next_tick);
        while !room.is_deserted() && !*self.hub.stopping.borrow() {
            let event = tokio::select! {
                Some(event) = self.mailbox.recv() => event,
                () = &mut next_tick => Event::Tick,
            };
            let is_tick = matches!(event, Event::Tick);
            let is_play = matches!(event, Event::Perform(_, MemberMessage::Play { .. }));
            let Some(changed) = self.take_turn(room, event).await else {
                return;
            };
            room = changed;
            if is_tick {
                next_tick.as_mut().reset(Instant::now() + room.tick_every());
            }
            if !is_play {
                self.board.send_replace(Sign::of(&room));
            }
            if let Some(record) = room.unstored.take() {
                tokio::spawn(store(self.hub.clone(), record, self.own.clone()));
            }
        }
    }

    /// A costly room works on a thread of its own. For the others, going there would cost more than the work.
    /// `None` if the server is shutting down.
    async fn take_turn(&self, mut room: Box<Room>, event: Event) -> Option<Box<Room>> {
        if !room.is_costly() {
            room.guarded(|room| handle(&self.hub, room, event));
            return Some(room);
        }
        let hub = self.hub.clone();
        let turn = move || {
            room.guarded(|room| handle(&hub, room, event));
            room
        };
        tokio::task::spawn_blocking(turn).await.ok()
    }
}

fn handle(hub: &Hub, room: &mut Room, event: Event) {
    let now = hub.now();
    match event {
        Event::Perform(from, message @ MemberMessage::Play { heard, .. }) => {
            room.perform(&from, message, now);
            hub.metrics
                .batch_seconds
                .observe((hub.now() - heard).as_secs_f64());
        }
        Event::Perform(from, message) => room.perform(&from, message, now),
        Event::Enter(arrival, way, reply) => {
            let outcome = room.enter(&arrival, way, now);
            // Before the answer, so that a rated seat that was not taken is free by then.
            drop(arrival);
            let _ = reply.send(outcome);
        }
        Event::Lose(outgoing) => room.lose(&outgoing, now),
        Event::Leave(outgoing, why, reply) => {
            room.leave(&outgoing, why, now);
            let _ = reply.send(());
        }
        Event::SendSeekerTo(code, server) if room.is_seeking() => {
            room.tell_all(&ToClient::Redirect { code, server })
        }
        Event::SendSeekerTo(..) => {}
        Event::Close(why) => room.close(why),
        Event::Stored(receipt) => room.announce(receipt, now),
        Event::Tick => room.tick(now),
    }
}

/// Frees the code however the room's task ends.
async fn close_after(hub: Arc<Hub>, code: Code, logged: String, task: tokio::task::JoinHandle<()>) {
    if let Err(why) = task.await {
        tracing::error!(room = logged, %why, "a room failed");
    }
    let _claiming = hub.claiming.lock().await;
    hub.rooms().remove(&code);
    hub.metrics.rooms.dec();
    tracing::info!(room = logged, "room closed");
    if !*hub.stopping.borrow() {
        // If this fails, the claim runs out by itself.
        let _ = hub.query(hub.database.release_room(&code, hub.id)).await;
    }
}

async fn store(hub: Arc<Hub>, record: Record, room: mpsc::Sender<Event>) {
    // A stop waits for whoever holds one of these.
    let _awaited = hub.stopping.subscribe();
    let receipt = store_patiently(&hub, record).await;
    let _ = room.send(Event::Stored(receipt)).await;
}

/// Trying again is safe: a round's id can go into the database only once.
async fn store_patiently(hub: &Hub, record: Record) -> Option<Receipt> {
    let (file, record) = tokio::task::spawn_blocking(move || (record.replay.encode(), record))
        .await
        .ok()?;
    // Whoever knows a private round's id can watch it.
    let game = if record.is_private {
        "private"
    } else {
        &record.id.0
    };
    let file = file
        .inspect_err(|why| tracing::error!(game, %why, "a replay cannot be written"))
        .ok()?;
    let since = Instant::now();
    while since.elapsed() < STORE_PATIENCE {
        let stored = hub.query(hub.database.store(&record, &file)).await;
        hub.health.note_store(stored.is_ok(), hub.now());
        if let Ok(receipt) = stored {
            hub.metrics.rounds.inc();
            tracing::info!(
                game,
                rules = record.replay.rules().name(),
                seats = record.seats.len(),
                "round stored"
            );
            return Some(receipt);
        }
        time::sleep(Duration::from_secs(1)).await;
    }
    None
}
