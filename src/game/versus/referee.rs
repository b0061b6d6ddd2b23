//! A round whose playfields are played on other machines, each at its own tick. It plays every
//! one again from its inputs, so no result rests on anybody's word.

use std::collections::VecDeque;

use bevy::ecs::world::World;

use super::{
    Autopilot, Cap, Dispatch, Entrant, Round, Seat, Targeting,
    attacks::Attacks,
    placings::{is_one_side_left, note_placings},
};
use crate::game::{
    replay::{Batch, Game, Refusal, Usage},
    rules::Ticks,
    sim::{Edit, Ending, FieldView, Input, Logged, Offer, Setup, bare_world},
};

/// A pass of `Step` visits every playfield in its world, and each world costs memory.
const SEATS_IN_A_WORLD: usize = 4;

pub struct Referee {
    worlds: Vec<World>,
    seats: Vec<Seat>,
    /// For each seat, the tick that its log is complete up to. It may not have been played that far yet.
    sealed: Vec<Ticks>,
    /// For each seat, the offers that are not in its log yet.
    untaken: Vec<VecDeque<Offer>>,
    usages: Vec<Usage>,
    attacks: Attacks,
    cap: Cap,
    is_over: bool,
}

impl Referee {
    /// The setups differ only in their handling. Panics if there is none.
    pub fn new(seats: Vec<(Entrant, Setup)>, cap: Cap) -> Self {
        let mut worlds: Vec<World> = seats
            .chunks(SEATS_IN_A_WORLD)
            .map(|_| bare_world())
            .collect();
        let first = seats[0].1.clone();
        let start = |(seat, (entrant, setup)): (usize, (Entrant, Setup))| {
            let world = &mut worlds[seat / SEATS_IN_A_WORLD];
            (entrant, Game::start(world, &setup).without_keyframes(world))
        };
        let seats = Seat::all_of(seats.into_iter().enumerate().map(start).collect());
        let attacks = Attacks::new(&first.rules, first.seed, seats.len());
        let untaken = vec![VecDeque::new(); seats.len()];
        let sealed = vec![Ticks::ZERO; seats.len()];
        let usages = vec![Usage::default(); seats.len()];
        let mut referee = Self {
            worlds,
            seats,
            sealed,
            untaken,
            usages,
            attacks,
            cap,
            is_over: false,
        };
        for seat in 0..referee.seats.len() {
            referee.take_stock(seat);
        }
        referee
    }

    pub fn seats(&self) -> &[Seat] {
        &self.seats
    }

    pub fn is_over(&self) -> bool {
        self.is_over
    }

    pub fn field(&self, seat: usize) -> FieldView<'_> {
        self.seats[seat]
            .game
            .view(&self.worlds[seat / SEATS_IN_A_WORLD])
    }

    pub fn sealed(&self, seat: usize) -> Ticks {
        self.sealed[seat]
    }

    fn reached(&self, seat: usize) -> Ticks {
        self.seats[seat]
            .game
            .now(&self.worlds[seat / SEATS_IN_A_WORLD])
    }

    pub fn usage(&self, seat: usize) -> Usage {
        self.usages[seat]
    }

    /// The seat is played no further once it has taken this much in all.
    pub fn limit_work(&mut self, seat: usize, most: u64) {
        self.seats[seat]
            .game
            .limit_work(&mut self.worlds[seat / SEATS_IN_A_WORLD], most);
    }

    pub fn is_overworked(&self, seat: usize) -> bool {
        self.seats[seat]
            .game
            .is_overworked(&self.worlds[seat / SEATS_IN_A_WORLD])
    }

    pub fn batch_after(&self, seat: usize, tick: Ticks) -> Batch {
        self.seats[seat].game.batch(
            &self.worlds[seat / SEATS_IN_A_WORLD],
            tick,
            self.sealed(seat),
        )
    }

    /// Oldest first.
    pub fn untaken(&self, seat: usize) -> &VecDeque<Offer> {
        &self.untaken[seat]
    }

    pub fn aim(&mut self, seat: usize, targeting: Targeting) {
        self.seats[seat].entrant.targeting = targeting;
    }

    /// Where a seat that is still in would send its next attack.
    pub fn aim_of(&self, seat: usize) -> Option<usize> {
        let is_playing = self.seats[seat].is_in();
        is_playing.then(|| self.attacks.aim_of(seat, Ticks::NEVER, &self.seats))?
    }

    pub fn knocked_out_by(&self, seat: usize) -> Option<usize> {
        self.attacks.knocked_out_by(seat, &self.seats)
    }

    /// Whether it only waits for seats that are behind.
    pub fn is_nearly_over(&self) -> bool {
        let has_finished =
            |seat: &Seat| !seat.is_in() && !seat.has_topped_out && seat.forfeit.is_none();
        self.seats.iter().any(has_finished) || is_one_side_left(&self.seats)
    }

    /// Logs what `Batch::news` has found new for a seat, or changes nothing.
    pub fn log(&mut self, seat: usize, news: &[Logged], sealed: Ticks) -> Result<(), Refusal> {
        let taken: Vec<Offer> = news.iter().filter_map(offer_in).collect();
        if !self.untaken[seat].iter().take(taken.len()).eq(&taken) {
            return Err(Refusal::NotOnOffer);
        }
        self.untaken[seat].drain(..taken.len());
        for Logged { tick, input } in news {
            self.seats[seat].game.push(
                &mut self.worlds[seat / SEATS_IN_A_WORLD],
                *tick,
                input.clone(),
            );
        }
        self.usages[seat].inputs += news.len();
        self.sealed[seat] = self.sealed[seat].max(sealed);
        Ok(())
    }

    /// Plays a seat as far as it is sealed, and returns the attacks that come of it.
    pub fn play(&mut self, seat: usize) -> Vec<Dispatch> {
        if self.is_over || !self.seats[seat].is_in() {
            return Vec::new();
        }
        self.seats[seat]
            .game
            .advance(&mut self.worlds[seat / SEATS_IN_A_WORLD], self.sealed[seat]);
        self.deal_with_locks(seat)
    }

    /// Lets a bot on this machine play its seat up to `tick`.
    pub fn play_bot(
        &mut self,
        seat: usize,
        pilot: &mut impl Autopilot,
        tick: Ticks,
    ) -> Vec<Dispatch> {
        if self.is_over || !self.seats[seat].is_in() {
            return Vec::new();
        }
        let game = self.seats[seat].game;
        for offer in self.untaken[seat].drain(..) {
            game.push(
                &mut self.worlds[seat / SEATS_IN_A_WORLD],
                Ticks::ZERO,
                Input::Edit(Edit::Offer(offer)),
            );
        }
        self.seats[seat].forfeit = pilot
            .play_until(&mut self.worlds[seat / SEATS_IN_A_WORLD], game, tick)
            .err()
            .map(|why| why.to_string());
        self.sealed[seat] = self.reached(seat);
        self.deal_with_locks(seat)
    }

    /// Puts a seat out, unless its game has ended already. Returns whether it did.
    pub fn forfeit(&mut self, seat: usize, why: String) -> bool {
        let is_playing = !self.is_over && self.seats[seat].is_in();
        if is_playing {
            self.seats[seat].forfeit = Some(why);
            self.take_stock(seat);
        }
        is_playing
    }

    pub fn round(&self) -> Round {
        Round::of(&world_of_each(&self.worlds, self.seats.len()), &self.seats)
    }

    fn deal_with_locks(&mut self, seat: usize) -> Vec<Dispatch> {
        let game = self.seats[seat].game;
        let locks = game
            .view(&self.worlds[seat / SEATS_IN_A_WORLD])
            .outbox
            .locks
            .iter();
        // A seat that is out at a later tick than the lock's can take nothing either.
        let dispatches: Vec<Dispatch> = locks
            .flat_map(|lock| self.attacks.dispatch(seat, lock, Ticks::NEVER, &self.seats))
            .collect();
        game.clear_outbox(&mut self.worlds[seat / SEATS_IN_A_WORLD]);
        for dispatch in &dispatches {
            self.untaken[dispatch.target].push_back(dispatch.offer);
        }
        self.take_stock(seat);
        dispatches
    }

    /// Reads only the seat that has changed while it can: with many rooms, every playfield is far from the cache.
    fn take_stock(&mut self, seat: usize) {
        self.seats[seat].note_whether_out(&self.worlds[seat / SEATS_IN_A_WORLD]);
        self.usages[seat] = self.seats[seat]
            .game
            .input_log(&self.worlds[seat / SEATS_IN_A_WORLD])
            .usage();
        let is_decided =
            !self.seats.iter().any(Seat::is_in) || self.is_nearly_over() && self.is_won();
        self.is_over = is_decided || self.is_capped(seat);
        // Placings change only when somebody goes out, and a crowd's take long to work out.
        if self.is_over || !self.seats[seat].is_in() {
            note_placings(
                &world_of_each(&self.worlds, self.seats.len()),
                &mut self.seats,
                self.is_over,
            );
        }
    }

    /// A seat that is behind could still top out sooner, or reach the goal sooner, so it is waited for.
    fn is_won(&self) -> bool {
        let all = || 0..self.seats.len();
        let playing = || all().filter(|&seat| self.seats[seat].is_in());
        let ended = |seat: usize| Some((self.field(seat).ending()?, self.reached(seat)));
        let first_goal = all()
            .filter_map(ended)
            .filter(|end| end.0 == Ending::Goal)
            .map(|end| end.1)
            .min();
        if let Some(tick) = first_goal {
            return playing().all(|seat| self.reached(seat) >= tick);
        }
        let last_top_out = all()
            .filter_map(ended)
            .map(|end| end.1)
            .max()
            .unwrap_or_default();
        is_one_side_left(&self.seats) && playing().any(|seat| self.reached(seat) >= last_top_out)
    }

    fn is_capped(&self, seat: usize) -> bool {
        let field = self.field(seat);
        let is_at_cap =
            field.seconds() >= self.cap.seconds || field.score.pieces >= self.cap.pieces;
        is_at_cap || self.usages.iter().copied().sum::<Usage>().is_nearly_full()
    }
}

fn world_of_each(worlds: &[World], seats: usize) -> Vec<&World> {
    (0..seats)
        .map(|seat| &worlds[seat / SEATS_IN_A_WORLD])
        .collect()
}

fn offer_in(logged: &Logged) -> Option<Offer> {
    if let Input::Edit(Edit::Offer(offer)) = logged.input {
        Some(offer)
    } else {
        None
    }
}
