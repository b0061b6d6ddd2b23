//! A room and its clients in one thread, with no network, no database and a clock that is set by
//! hand. For tests and for fuzzing.

use std::{
    collections::BTreeMap,
    sync::{Arc, LazyLock},
    time::Duration,
};

use bevy::ecs::world::World;
use tokio::sync::Semaphore;

use super::{Arrival, MemberMessage, Room, RoomConfig, RoomServices, Way};
use crate::{
    game::{
        rules::{Rules, roles},
        sim::{Random, bare_world},
    },
    online::{
        connection::{LinkEvent, ServerSession},
        protocol::{
            Act, Address, Code, CommunityId, DEFAULT_PORT, Fingerprint, Guest, HandshakeHash,
            HostAct, JoinRequest, Knock, Opening, Reason, RoomSettings, Seal, ServerKey, ToClient,
            ToServer, decode,
        },
        server::{
            database::{AccountId, Receipt, Record},
            outgoing::{Drain, Outgoing, OutgoingItem},
        },
    },
};

static KEY: LazyLock<Fingerprint> = LazyLock::new(|| ServerKey([0; 32]).fingerprint());

pub(super) struct SimulatedRoom {
    pub room: Room,
    pub now: Duration,
    pub actors: Vec<Actor>,
    pub stored: Vec<Record>,
}

pub(super) struct Actor {
    pub guest: Guest,
    pub server_session: ServerSession,
    pub world: World,
    pub outgoing: Outgoing,
    drain: Drain,
}

impl Actor {
    /// What the room has sent since the last call.
    pub fn take_events(&mut self) -> Vec<LinkEvent> {
        let event = |outgoing: OutgoingItem| match outgoing {
            OutgoingItem::Message(bytes) => {
                LinkEvent::Heard(decode(&bytes).expect("the server's own message"))
            }
            OutgoingItem::Close(reason) if reason.is_passing() => LinkEvent::Dropped,
            OutgoingItem::Close(reason) => LinkEvent::Failed(reason.into()),
        };
        std::iter::from_fn(|| self.drain.try_next())
            .map(event)
            .collect()
    }

    pub fn hear(&mut self, event: LinkEvent) {
        self.server_session.hear(&mut self.world, event);
    }

    /// Takes a new connection, and forgets what was left on the old one.
    pub fn connect(&mut self) {
        (self.outgoing, self.drain) = Outgoing::new();
        let server = Address::of(([127, 0, 0, 1], DEFAULT_PORT).into());
        self.hear(LinkEvent::Connected { server, key: *KEY });
    }
}

impl SimulatedRoom {
    pub fn new(config: RoomConfig, seed: u64) -> Self {
        let mut rounds = 0..;
        let seeds = Box::new(move || Random::nth_seed(seed, rounds.next().unwrap_or_default()));
        let services = RoomServices {
            bots: Arc::new(Semaphore::new(2)),
            max_bots: 2,
            max_spectators: 2,
            seeds,
        };
        Self {
            room: Room::new(Code::fresh(), config, services),
            now: Duration::ZERO,
            actors: Vec::new(),
            stored: Vec::new(),
        }
    }

    /// Returns the index of a new client, whose wish to enter is waiting to be sent.
    pub fn add_actor(&mut self, guest: Guest) -> usize {
        let (outgoing, drain) = Outgoing::new();
        let mut actor = Actor {
            guest,
            server_session: ServerSession::default(),
            world: bare_world(),
            outgoing,
            drain,
        };
        actor.server_session.enter(
            &mut actor.world,
            JoinRequest::Room {
                code: self.room.code.clone(),
                or_make: None,
            },
        );
        actor.connect();
        self.actors.push(actor);
        self.actors.len() - 1
    }

    /// Does what a connection does with a message.
    pub fn deliver(&mut self, from: usize, message: ToServer) {
        let Actor {
            guest, outgoing, ..
        } = &self.actors[from];
        let room = &mut self.room;
        let now = self.now;
        match message {
            ToServer::Play { round, batch } => room.perform(
                outgoing,
                MemberMessage::Play {
                    round,
                    batch,
                    heard: now,
                },
                now,
            ),
            ToServer::Act(Act::Host(HostAct::ChooseRules(text))) => {
                if let Ok(rules) = text.read() {
                    room.perform(outgoing, MemberMessage::ChooseRules(rules), now);
                }
            }
            ToServer::Act(act) => room.perform(outgoing, MemberMessage::Act(act), now),
            ToServer::Leave => {
                room.leave(outgoing, Reason::Left, now);
                outgoing.send(&ToClient::Departed);
            }
            ToServer::Enter(join_request) => {
                let way = match join_request {
                    _ if room.members_ever == 0 => Way::Founding,
                    JoinRequest::Return(_) => Way::Back,
                    JoinRequest::Quick { .. } => Way::Paired,
                    JoinRequest::Match(_) => Way::ToMatch,
                    _ => Way::ByCode,
                };
                let arrival = Arrival {
                    guest: guest.clone(),
                    account: AccountId(crc32fast::hash(guest.name.key().as_bytes()).into()),
                    rating: None,
                    outgoing: outgoing.clone(),
                    passes: Vec::new(),
                    rated_seat: None,
                };
                if let Err(reason) = room.enter(&arrival, way, now) {
                    outgoing.send(&ToClient::Outside(reason));
                }
            }
            ToServer::Pong(_) | ToServer::Ask(_) | ToServer::Account(_) => {}
        }
    }

    pub fn pass(&mut self, time: Duration) {
        self.now += time;
        self.room.tick(self.now);
        if let Some(record) = self.room.unstored.take() {
            let receipt = Receipt {
                id: record.id.clone(),
                ratings: BTreeMap::new(),
                place: None,
            };
            self.stored.push(record);
            self.room.announce(Some(receipt), self.now);
        }
    }

    /// Carries every message that is waiting, both ways.
    pub fn exchange(&mut self) {
        for index in 0..self.actors.len() {
            let actor = &mut self.actors[index];
            for message in actor.server_session.take_outgoing(&actor.world, self.now) {
                self.deliver(index, message);
            }
        }
        for actor in &mut self.actors {
            for event in actor.take_events() {
                actor.hear(event);
            }
        }
    }
}

/// Begins a round of two, and then takes `script` for messages from either client or to it.
pub fn simulate_room(mut script: &[u8]) {
    const MAX_STEPS: usize = 64;
    static VERSUS: LazyLock<Rules> = LazyLock::new(|| Rules::in_role(&roles().versus));
    if let Some(Opening::Hello(hello)) = decode(script) {
        let _ = hello.guest.name.likeness();
        let _ = hello
            .proofs
            .first()
            .map(|proof| proof.check(HandshakeHash([0; 32])));
    }
    let _ = decode::<Knock>(script)
        .map(|knock| Seal::accept(&ServerKey([0; 32]), CommunityId(0), &knock.handshake));
    let settings = RoomSettings {
        title: String::new(),
        seats: 2,
        wins_needed: 2,
        is_listed: true,
        ..RoomSettings::default()
    };
    let mut stage = SimulatedRoom::new(RoomConfig::hosted(&settings, &VERSUS), 1);
    for name in ["one", "two"] {
        let index = stage.add_actor(Guest::bot(name.parse().expect("a name")));
        stage.actors[index].server_session.act(Act::Ready(true));
    }
    stage.exchange();
    for _ in 0..MAX_STEPS {
        // Its bits say whose message it is, which way it goes, and how long after the last.
        let Some(&control) = script.split_off_first() else {
            return;
        };
        let who = usize::from(control & 1);
        stage.pass(Duration::from_millis(100) * u32::from(control >> 2));
        if control & 2 == 0 {
            let Some(message) = next_in(&mut script) else {
                return;
            };
            stage.deliver(who, message);
        } else {
            let Some(message) = next_in(&mut script) else {
                return;
            };
            stage.actors[who].hear(LinkEvent::Heard(message));
        }
        stage.exchange();
        for Actor {
            server_session,
            world,
            ..
        } in &mut stage.actors
        {
            for round in server_session.round.iter_mut() {
                round.follow(world, stage.now);
            }
        }
    }
}

fn next_in<T: serde::de::DeserializeOwned>(script: &mut &[u8]) -> Option<T> {
    let (message, rest) = postcard::take_from_bytes(script).ok()?;
    *script = rest;
    Some(message)
}
