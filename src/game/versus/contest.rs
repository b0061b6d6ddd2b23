//! A match: 1 to 100 seats that play rounds in step, until a side has won enough of them.

use std::sync::Arc;

use bevy::ecs::prelude::*;

use super::{
    Controller, Entrant, Placing, Scoreboard, Seat,
    attacks::Attacks,
    glimpse::is_crowd,
    placings::{is_one_side_left, note_placings, placings},
};
use crate::game::{
    replay::{Game, MAX_ROUNDS, MAX_SEATS, Stats, Track, Usage},
    rules::{Rules, Ticks},
    sim::{Ending, FieldView, Setup},
};

#[derive(Resource)]
pub struct Match {
    /// Never empty. Each one's playfield has a `Controller`.
    seats: Vec<Seat>,
    /// Those that are over.
    rounds: Vec<Arc<Round>>,
    /// What they have used up of the replay.
    usage: Usage,
    /// By seat.
    pub score: Scoreboard<usize>,
    /// A server decides who is out and when the round is over, and sends the attacks.
    has_referee: bool,
    pub cap: Option<Cap>,
    rules: Rules,
    attacks: Attacks,
    state: RoundState,
}

/// A round that gets this far ends, and its survivors are placed.
#[derive(Clone, Copy, Debug)]
pub struct Cap {
    pub seconds: u32,
    /// For any one seat.
    pub pieces: u32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum RoundState {
    Running,
    /// Play has stopped.
    Over,
    /// It is among `rounds`.
    Entered,
}

/// A round that is over. Each list has an entry for each seat.
pub struct Round {
    pub tracks: Vec<Track>,
    pub placings: Vec<Placing>,
    pub stats: Vec<Stats>,
    /// The seats of the one side that came first; none for a draw.
    pub winners: Vec<usize>,
}

impl Round {
    /// `worlds` has the world that each seat is in.
    pub(super) fn of(worlds: &[&World], seats: &[Seat]) -> Self {
        // A seat of a round that is over has its placing, which may have come from a server.
        let placings: Vec<Placing> = seats
            .iter()
            .zip(placings(worlds, seats))
            .map(|(seat, so_far)| seat.placing.unwrap_or(so_far))
            .collect();
        let mut winners: Vec<usize> = (0..seats.len())
            .filter(|&seat| placings[seat] == Placing(1))
            .collect();
        if winners
            .iter()
            .any(|&seat| seats[seat].side != seats[winners[0]].side)
        {
            winners.clear();
        }
        let track = |((seat, world), &placing): ((&Seat, &&World), &Placing)| Track {
            placing: (seats.len() > 1).then_some(placing),
            ..seat.entrant.sign(seat.game.track(world, ""))
        };
        let tracks = seats.iter().zip(worlds).zip(&placings).map(track).collect();
        let stats = seats
            .iter()
            .zip(worlds)
            .map(|(seat, world)| Stats::of(&seat.game.view(world)))
            .collect();
        Self {
            tracks,
            placings,
            stats,
            winners,
        }
    }
}

impl Match {
    /// `setup` is what the playfields began from. Panics unless there are 1 to 100 seats.
    pub fn new(setup: &Setup, seats: Vec<(Entrant, Game)>) -> Self {
        assert!(
            (1..=MAX_SEATS).contains(&seats.len()),
            "a match has 1 to {MAX_SEATS} seats"
        );
        Self {
            attacks: Attacks::new(&setup.rules, setup.seed, seats.len()),
            score: Scoreboard::new(0..seats.len(), 1, MAX_ROUNDS),
            has_referee: false,
            seats: Seat::all_of(seats),
            rounds: Vec::new(),
            usage: Usage::default(),

            cap: None,
            rules: setup.rules.clone(),
            state: RoundState::Running,
        }
    }

    /// One round of a match on a server. `follow_referee` tells it how that goes.
    pub fn refereed(setup: &Setup, seats: Vec<(Entrant, Game)>) -> Self {
        Self {
            has_referee: true,
            ..Self::new(setup, seats)
        }
    }

    /// Whether its time can be stopped or changed from this machine.
    pub fn can_pause(&self) -> bool {
        !self.has_referee
    }

    /// Whether it is still running, on this machine's time.
    pub fn is_under_control(&self) -> bool {
        self.can_pause() && !self.is_round_over()
    }

    /// Takes each seat's placing, if it has one yet, and whether the server says that it is out.
    pub fn follow_referee(
        &mut self,
        world: &World,
        standings: impl Iterator<Item = (Option<Placing>, bool)>,
        is_over: bool,
    ) {
        for (seat, (placing, is_put_out)) in self.seats.iter_mut().zip(standings) {
            let field = seat.game.view(world);
            seat.placing = placing;
            let is_out = is_put_out || field.ending().is_some();
            seat.out_at = is_out.then_some(field.clock.tick);
        }
        if is_over && self.state == RoundState::Running {
            self.state = RoundState::Over;
        }
    }

    /// Gives each seat a new playfield. The old ones are the caller's to despawn.
    pub fn begin_round(&mut self, setup: &Setup, games: &[Game]) {
        for (seat, &game) in self.seats.iter_mut().zip(games) {
            *seat = Seat::new(seat.entrant.clone(), game, seat.side);
        }
        self.rules = setup.rules.clone();
        self.attacks = Attacks::new(&setup.rules, setup.seed, self.seats.len());
        self.state = RoundState::Running;
    }

    pub fn seats(&self) -> &[Seat] {
        &self.seats
    }

    pub fn games(&self) -> impl Iterator<Item = Game> + '_ {
        self.seats.iter().map(|seat| seat.game)
    }

    /// The first seat's playfield, which in a solo game is the only one.
    pub fn game(&self) -> Game {
        self.seats[0].game
    }

    pub fn is_solo(&self) -> bool {
        self.seats.len() == 1
    }

    pub fn is_crowd(&self) -> bool {
        is_crowd(self.seats.len())
    }

    /// Those that this round began with.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    pub fn rounds(&self) -> &[Arc<Round>] {
        &self.rounds
    }

    pub fn is_round_over(&self) -> bool {
        self.state != RoundState::Running
    }

    /// The tick that every seat still playing is at.
    pub fn now(&self, world: &World) -> Ticks {
        self.games()
            .map(|game| game.now(world))
            .max()
            .unwrap_or_default()
    }

    pub fn usage_of_past_rounds(&self) -> Usage {
        self.usage
    }

    /// Plays on to `tick`, or to the end of the round. `watch` sees each outbox before it is emptied.
    pub fn advance(
        &mut self,
        world: &mut World,
        tick: Ticks,
        mut watch: impl FnMut(Game, &FieldView),
    ) {
        if self.has_referee {
            return self.play_seats_apart(world, tick, watch);
        }
        let exchanges = !self.is_solo() && !self.is_played_back(world);
        let link = self.attacks.link.0;
        self.take_stock(world);
        while !self.is_round_over() && self.now(world) < tick {
            let next_link = Ticks((self.now(world).0 / link + 1).saturating_mul(link));
            let stop = if exchanges { tick.min(next_link) } else { tick };
            for seat in self.seats.iter_mut().filter(|seat| seat.is_in()) {
                seat.play(world, stop);
            }
            self.take_stock(world);
            if exchanges {
                self.attacks.deliver(world, &self.seats);
            }
            self.empty_outboxes(world, &mut watch);
        }
    }

    /// Online, each seat is at a tick of its own.
    fn play_seats_apart(
        &mut self,
        world: &mut World,
        tick: Ticks,
        watch: impl FnMut(Game, &FieldView),
    ) {
        if !self.is_round_over() {
            for seat in &mut self.seats {
                seat.play(world, tick);
            }
        }
        self.empty_outboxes(world, watch);
    }

    fn empty_outboxes(&self, world: &mut World, mut watch: impl FnMut(Game, &FieldView)) {
        for game in self.games() {
            watch(game, &game.view(world));
            game.clear_outbox(world);
        }
    }

    /// Goes to `tick` in silence. Only playfields that are played back can go backwards.
    pub fn skip_to(&mut self, world: &mut World, tick: Ticks) {
        for game in self.games() {
            if let Some(&Controller::Playback { until }) = world.get(game.0) {
                game.seek(world, tick.min(until));
            }
        }
        self.advance(world, tick, |_, _| {});
    }

    /// Enters the round among `rounds` if it has just ended, and returns whether it has.
    pub fn enter_round(&mut self, world: &World) -> bool {
        if self.state != RoundState::Over {
            return false;
        }
        let round = Round::of(&vec![world; self.seats.len()], &self.seats);
        self.score.add_round(&round.winners);
        self.rounds.push(Arc::new(round));
        self.usage = self.usage + self.games().map(|game| game.input_log(world).usage()).sum();
        self.state = RoundState::Entered;
        true
    }

    fn is_played_back(&self, world: &World) -> bool {
        matches!(world.get(self.game().0), Some(Controller::Playback { .. }))
    }

    /// Notes who is out, and whether the round is over.
    fn take_stock(&mut self, world: &World) {
        if self.state == RoundState::Entered {
            return;
        }
        for seat in &mut self.seats {
            seat.note_whether_out(world);
        }
        let is_over = !self.seats.iter().any(Seat::is_in) || self.is_cut_short(world);
        self.state = if is_over {
            RoundState::Over
        } else {
            RoundState::Running
        };
        note_placings(&vec![world; self.seats.len()], &mut self.seats, is_over);
    }

    /// Whether the round ends for the seats that are still playing. That is asked only where a
    /// link ends, so that the answer does not depend on how time is cut into frames.
    fn is_cut_short(&self, world: &World) -> bool {
        let now = self.now(world);
        if !now.0.is_multiple_of(self.attacks.link.0) || self.is_played_back(world) {
            return false;
        }
        let fields = || self.games().map(|game| game.view(world));
        let is_capped = self.cap.is_some_and(|cap| {
            now >= self.rules.rate().tick_at(cap.seconds)
                || fields().any(|field| field.score.pieces >= cap.pieces)
        });
        is_one_side_left(&self.seats)
            || is_capped
            || fields().any(|field| field.ending() == Some(Ending::Goal))
    }
}
