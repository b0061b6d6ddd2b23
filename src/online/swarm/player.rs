//! One simulated player of a swarm, and what it measures.

use std::{
    collections::VecDeque,
    f64::consts::GOLDEN_RATIO,
    sync::{
        Arc, Mutex, MutexGuard, PoisonError,
        atomic::{AtomicU32, Ordering::Relaxed},
    },
    time::{Duration, Instant},
};

use bevy::ecs::world::World;
use tokio::{sync::watch, time};

use crate::{
    coach::bot::{Opponent, Player},
    data::Library,
    game::{
        replay::PeerInput,
        rules::{Rules, Ticks, roles},
        sim::{Button, bare_world},
        versus::is_crowd,
    },
    online::{
        connection::{Destination, Link, LinkEvent, News, OneToken, ServerSession, StandIn},
        protocol::{
            Act, Address, Guest, JoinRequest, Question, RoomPlan, RoomSettings, RoundNumber,
            RuleText, ToClient, ToServer, Token,
        },
    },
};

/// As often as the game looks for keys to send.
const STEP: Duration = Duration::from_millis(50);
/// A player plays this many steps at a time, ahead of the clock, and then sends each step's message when
/// it is due. The server gets the same as from a window, and the swarm leaves it the machine.
const STEPS_AHEAD: u32 = 20;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Phase {
    Gathering,
    Measuring,
    Ending,
}

/// What all players share.
pub(super) struct Cast {
    server: Address,
    phase: watch::Receiver<Phase>,
    rules: RuleText,
    bot: Opponent,
    /// Those who are playing, or have failed to.
    arrived: AtomicU32,
}

impl Cast {
    pub fn new(server: Address, seats: u8, phase: watch::Receiver<Phase>) -> Self {
        let library = Library::default();
        let mut bot = Opponent::find(&library, "3").expect("a shipped bot");
        // Two pieces a second, with little search: it is the server that is measured.
        *bot.player = Player {
            reaction_ms: 140,
            thinking_ms: 135,
            taps_per_second: 8.0,
            previews: 0,
            tucks: false,
            nodes: 1,
            ..*bot.player
        };
        let role = if is_crowd(seats.into()) {
            &roles().crowd
        } else {
            &roles().versus
        };
        let rules = RuleText::of(&Rules::in_role(role));
        Self {
            server,
            phase,
            rules,
            bot,
            arrived: AtomicU32::new(0),
        }
    }

    fn phase(&self) -> Phase {
        *self.phase.borrow()
    }

    pub fn arrived(&self) -> u32 {
        self.arrived.load(Relaxed)
    }
}

/// What one room's players share.
pub(super) struct Table {
    number: u32,
    seats: u8,
    writes: Mutex<VecDeque<Write>>,
}

/// A batch with inputs, on its way.
struct Write {
    round: RoundNumber,
    seat: usize,
    sealed: Ticks,
    at: Instant,
}

impl Table {
    pub fn new(number: u32, seats: u8) -> Self {
        Self {
            number,
            seats,
            writes: Mutex::default(),
        }
    }

    fn writes(&self) -> MutexGuard<'_, VecDeque<Write>> {
        self.writes.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[derive(Default)]
pub(super) struct Tally {
    /// Players who kept their first connection to the end.
    pub unbroken: u32,
    pub mismatches: u32,
    pub rounds: u32,
    /// These three count only while the swarm is measuring. There is a relay for each input.
    pub pieces: u64,
    pub bytes: u64,
    pub relays: Vec<Duration>,
}

impl Tally {
    pub fn add(&mut self, other: Self) {
        self.unbroken += other.unbroken;
        self.mismatches += other.mismatches;
        self.rounds += other.rounds;
        self.pieces += other.pieces;
        self.bytes += other.bytes;
        self.relays.extend(other.relays);
    }
}

struct Simulated {
    cast: Arc<Cast>,
    table: Arc<Table>,
    link: Link,
    world: World,
    server_session: ServerSession,
    stand_in: StandIn,
    tally: Tally,
    has_arrived: bool,
    is_broken: bool,
    /// With the server's time at which each is due.
    unsent: VecDeque<(Duration, ToServer)>,
    /// The others' batches, until the next time that it plays.
    unheard: Vec<LinkEvent>,
    played_to: Duration,
}

pub(super) async fn play(cast: Arc<Cast>, table: Arc<Table>, chair: u8) -> Tally {
    let mut player = Simulated::new(cast, table, chair);
    let alarm = time::sleep(Duration::ZERO);
    tokio::pin!(alarm);
    while !player.is_done() {
        let bytes_before = player.link.bytes_received;
        tokio::select! {
            biased;
            event = player.link.next() => player.hear(event, bytes_before),
            () = &mut alarm => alarm.as_mut().reset(time::Instant::now() + player.step()),
        }
    }
    player.arrive();
    Tally {
        unbroken: (!player.is_broken).into(),
        ..player.tally
    }
}

impl Simulated {
    fn new(cast: Arc<Cast>, table: Arc<Table>, chair: u8) -> Self {
        let guest = Guest::bot(
            format!("swarm-{}-{chair}", table.number)
                .parse()
                .expect("a short name"),
        );
        let keyring = Arc::new(OneToken(Token::fresh()));
        let (link, keeper) = Link::new(Destination::at(cast.server.clone()), guest, keyring, || {});
        tokio::spawn(keeper);
        let settings = RoomSettings {
            title: String::new(),
            seats: table.seats,
            wins_needed: 1,
            is_listed: true,
            ..RoomSettings::default()
        };
        let code = format!("S{}", table.number).parse().expect("a short code");
        let mut world = bare_world();
        let mut server_session = ServerSession::default();
        // Spreads any number of players evenly over a second.
        let played_to = Duration::from_secs_f64(
            (f64::from(table.number * 2 + u32::from(chair)) * GOLDEN_RATIO).fract(),
        );
        server_session.enter(
            &mut world,
            JoinRequest::Room {
                code,
                or_make: Some(RoomPlan {
                    settings,
                    rules: cast.rules.clone(),
                }),
            },
        );
        Self {
            stand_in: StandIn::new(
                cast.bot.clone(),
                u64::from(table.number) << 32 | u64::from(chair) << 24,
                false,
            ),
            tally: Tally::default(),
            has_arrived: false,
            is_broken: false,
            unsent: VecDeque::new(),
            unheard: Vec::new(),
            played_to,
            cast,
            table,
            link,
            world,
            server_session,
        }
    }

    fn is_done(&self) -> bool {
        let is_in_round = self
            .server_session
            .round
            .as_ref()
            .is_some_and(|round| round.outcome.is_none());
        self.is_broken || self.cast.phase() == Phase::Ending && !is_in_round
    }

    fn arrive(&mut self) {
        if !std::mem::replace(&mut self.has_arrived, true) {
            self.cast.arrived.fetch_add(1, Relaxed);
        }
    }

    fn hear(&mut self, event: LinkEvent, bytes_before: u64) {
        if self.cast.phase() == Phase::Measuring {
            self.tally.bytes += self.link.bytes_received - bytes_before;
        }
        match &event {
            LinkEvent::Heard(ToClient::Played { round, seat, batch })
                if !batch.inputs.is_empty() =>
            {
                let is_it = |write: &&Write| {
                    (write.round, write.seat, write.sealed)
                        == (*round, (*seat).into(), batch.sealed)
                };
                let relay = self
                    .table
                    .writes()
                    .iter()
                    .rev()
                    .find(is_it)
                    .map(|write| write.at.elapsed());
                let relays = relay
                    .filter(|_| self.cast.phase() == Phase::Measuring)
                    .into_iter()
                    .cycle();
                self.tally.relays.extend(relays.take(batch.inputs.len()));
            }
            LinkEvent::Dropped | LinkEvent::Failed(_) => self.is_broken = true,
            _ => {}
        }
        let can_wait = matches!(
            event,
            LinkEvent::Heard(
                ToClient::Played { .. } | ToClient::Glimpses { .. } | ToClient::Ping { .. }
            )
        );
        self.unheard.push(event);
        if !can_wait {
            self.catch_up();
        }
    }

    fn catch_up(&mut self) {
        for event in self.unheard.drain(..) {
            self.server_session.hear(&mut self.world, event);
        }
        for news in self.server_session.take_news() {
            match news {
                News::RoundEnded => {
                    self.tally.rounds += 1;
                    // As a window does, which has only its own part of a crowd's round.
                    let crowd = self
                        .server_session
                        .round
                        .as_ref()
                        .filter(|round| round.is_crowd());
                    if let Some(outcome) = crowd.and_then(|round| round.outcome.clone()) {
                        self.server_session.ask(Question::Replay(outcome.game));
                    }
                    self.tally.mismatches += u32::from(
                        !self
                            .server_session
                            .round
                            .as_ref()
                            .is_some_and(|round| round.agrees(&self.world)),
                    );
                }
                News::Outside(_) | News::RoundCutShort(_) | News::Failed(_) => {
                    self.is_broken = true
                }
                _ => {}
            }
        }
    }

    /// Sends what is due, and returns how long it can sleep.
    fn step(&mut self) -> Duration {
        if self.server_session.server.is_none() {
            return STEP;
        }
        let now = self.link.now();
        while let Some((_, message)) = self.unsent.pop_front_if(|(due, _)| *due <= now) {
            self.note_write(&message);
            self.count_pieces(&message);
            self.link.send(message);
        }
        if now >= self.played_to {
            self.play_ahead(now);
        }
        self.unsent
            .front()
            .map_or(self.played_to, |(due, _)| *due)
            .saturating_sub(now)
    }

    fn play_ahead(&mut self, now: Duration) {
        self.catch_up();
        // Each keeps its own place in the second, or players who were held up together would stay in a bunch.
        let stretch = STEP * STEPS_AHEAD;
        while self.played_to <= now {
            self.played_to += stretch;
        }
        self.is_broken |= self
            .stand_in
            .play(&mut self.world, &self.server_session, self.played_to)
            .is_err();
        if self.cast.phase() != Phase::Ending {
            self.stand_in.get_ready(&mut self.server_session, now);
        } else if self
            .server_session
            .round
            .as_ref()
            .is_some_and(|round| round.outcome.is_none())
        {
            self.server_session.act(Act::GiveUp);
        }
        for due in (1..=STEPS_AHEAD).map(|step| self.played_to + STEP * step - stretch) {
            self.unsent.extend(
                self.server_session
                    .take_outgoing(&self.world, due)
                    .into_iter()
                    .map(|message| (due, message)),
            );
        }
        let Some(round) = &mut self.server_session.round else {
            return;
        };
        // In a crowd it watches its neighbour, as a player who is out would.
        round.follow_seats(&Vec::from_iter(
            round.own.map(|own| (own + 1) % round.seats.len()),
        ));
        round.follow(&mut self.world, now);
        for game in round.games() {
            game.clear_outbox(&mut self.world);
        }
        if now > round.starts_at {
            self.arrive();
        }
    }

    fn count_pieces(&mut self, message: &ToServer) {
        if let (ToServer::Play { batch, .. }, Phase::Measuring) = (message, self.cast.phase()) {
            let drops = batch
                .inputs
                .iter()
                .filter(|(_, input)| *input == PeerInput::Press(Button::HardDrop));
            self.tally.pieces += drops.count() as u64;
        }
    }

    fn note_write(&self, message: &ToServer) {
        // A relay that takes longer has long since cost its sender the connection.
        const KEPT: Duration = Duration::from_secs(15);
        if let (ToServer::Play { round, batch }, Some(seat)) = (
            message,
            self.server_session
                .round
                .as_ref()
                .and_then(|round| round.own),
        ) && !batch.inputs.is_empty()
        {
            let mut writes = self.table.writes();
            let at = Instant::now();
            writes.pop_front_if(|oldest| at - oldest.at > KEPT);
            writes.push_back(Write {
                round: *round,
                seat,
                sealed: batch.sealed,
                at,
            });
        }
    }
}
