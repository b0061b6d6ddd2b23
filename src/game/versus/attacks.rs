//! Sends each attack to one opponent, less what it cancels of the attacks that it crosses.
//!
//! Attacks are dealt with in the order of their ticks, and a target is chosen only by what earlier
//! locks showed. So how time is cut into frames changes nothing.

use std::collections::VecDeque;

use bevy::ecs::world::World;

use super::{Seat, seat::Targeting};
use crate::game::{
    rules::{Rules, Ticks, entry},
    sim::{Edit, Input, Lock, Offer, Random, Stream, Volleys},
};

/// An attack reaches the other log this long after its clear. Playfields may run this far apart
/// without it changing the game.
const LINK_MS: u32 = 50;

#[derive(Clone, Default)]
struct Ledger {
    /// Hundredths of a row that the percentage has left over.
    remainder: u32,
    sent: u32,
    /// As its last piece found it.
    stack_height: u32,
    last_target: Option<usize>,
    last_attacker: Option<usize>,
    /// The rows of the locks dealt with so far, before crossing and the handicap.
    seen: u32,
    /// What is left to cancel of each offer that the seat has not taken.
    on_the_way: VecDeque<u8>,
    offers_taken: u32,
}

impl Ledger {
    /// Returns the rows of each attack that the lock sends, of which `percent` arrive.
    fn enter(&mut self, lock: &Lock, percent: u32) -> Volleys {
        self.stack_height = lock.before.stack_height() as u32;
        while self.offers_taken < lock.outcome.offers_taken {
            self.on_the_way.pop_front();
            self.offers_taken += 1;
        }
        lock.outcome.volleys.map(|rows| {
            let hundredths = u32::from(self.after_crossing(rows)) * percent + self.remainder;
            self.remainder = hundredths % 100;
            self.sent += hundredths / 100;
            (hundredths / 100).min(u8::MAX.into()) as u8
        })
    }

    /// The playfield nets the same rows when it takes each offer, in `sim/garbage.rs`.
    fn after_crossing(&mut self, mut rows: u8) -> u8 {
        self.seen += u32::from(rows);
        for offered in &mut self.on_the_way {
            let crossed = rows.min(*offered);
            *offered -= crossed;
            rows -= crossed;
        }
        rows
    }
}

/// An attack on its way from one seat to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dispatch {
    pub attacker: usize,
    pub target: usize,
    pub offer: Offer,
}

pub(super) struct Attacks {
    pub link: Ticks,
    travel: Ticks,
    knock_out_percent: Vec<u8>,
    /// One for each seat.
    ledgers: Vec<Ledger>,
    random: Random,
}

impl Attacks {
    pub fn new(rules: &Rules, seed: u64, seats: usize) -> Self {
        let attack = rules.ruleset().garbage.attack.as_ref();
        let travel = attack.map_or(Ticks::ZERO, |attack| attack.travel.ticks(rules.rate()));
        Self {
            link: rules.rate().ticks(LINK_MS).min(travel).max(Ticks::ONE),
            travel,
            knock_out_percent: attack
                .map(|attack| attack.knock_out_percent.clone())
                .unwrap_or_default(),
            ledgers: vec![Ledger::default(); seats],
            random: Random::new(seed, Stream::Targets),
        }
    }

    /// Logs the attacks that are in the seats' outboxes on their targets' input logs.
    pub fn deliver(&mut self, world: &mut World, seats: &[Seat]) {
        let mut locks: Vec<(usize, Lock)> = Vec::new();
        for (index, seat) in seats.iter().enumerate() {
            locks.extend(
                seat.game
                    .view(world)
                    .outbox
                    .locks
                    .iter()
                    .map(|lock| (index, lock.clone())),
            );
        }
        locks.sort_by_key(|(index, lock)| (lock.tick, *index));
        for (attacker, lock) in locks {
            for Dispatch { target, offer, .. } in self.dispatch(attacker, &lock, lock.tick, seats) {
                seats[target].game.push(
                    world,
                    lock.tick + self.link,
                    Input::Edit(Edit::Offer(offer)),
                );
            }
        }
    }

    /// Deals with a seat's next lock. Its attacks go to one opponent who is still in at `tick`.
    pub fn dispatch(
        &mut self,
        attacker: usize,
        lock: &Lock,
        tick: Ticks,
        seats: &[Seat],
    ) -> Vec<Dispatch> {
        let bonus = entry(
            &self.knock_out_percent,
            self.knock_outs(attacker, tick, seats),
        );
        let percent =
            seats[attacker].entrant.handicap.attack_percent * (100 + u32::from(bonus)) / 100;
        let volleys = self.ledgers[attacker].enter(lock, percent);
        let target =
            (volleys != Volleys::default()).then(|| self.choose_target(attacker, tick, seats));
        let Some(target) = target.flatten() else {
            return Vec::new();
        };
        self.ledgers[attacker].last_target = Some(target);
        let ledger = &mut self.ledgers[target];
        let wait = self.travel - self.link;
        ledger.last_attacker = Some(attacker);
        let volleys = volleys.into_iter().filter(|&rows| rows > 0);
        ledger.on_the_way.extend(volleys.clone());
        volleys
            .map(|rows| Dispatch {
                attacker,
                target,
                offer: Offer {
                    rows,
                    wait,
                    seen: ledger.seen,
                },
            })
            .collect()
    }

    /// Who was the last to attack a seat that has topped out.
    pub fn knocked_out_by(&self, seat: usize, seats: &[Seat]) -> Option<usize> {
        seats[seat]
            .has_topped_out
            .then_some(self.ledgers[seat].last_attacker)?
    }

    /// How many opponents a seat has knocked out by `tick`.
    pub fn knock_outs(&self, attacker: usize, tick: Ticks, seats: &[Seat]) -> u32 {
        let is_victim = |&seat: &usize| {
            self.knocked_out_by(seat, seats) == Some(attacker)
                && seats[seat].out_at.is_some_and(|out| out <= tick)
        };
        (0..seats.len()).filter(is_victim).count() as u32
    }

    fn choose_target(&mut self, attacker: usize, tick: Ticks, seats: &[Seat]) -> Option<usize> {
        if seats[attacker].entrant.targeting != Targeting::Random {
            return self.aim_of(attacker, tick, seats);
        }
        let opponents = self.opponents_in_turn(attacker, tick, seats);
        opponents.get(self.random.index(opponents.len())).copied()
    }

    /// Where a seat's next attack would go. A random one is not drawn until it is sent, so that is the last one's target.
    pub fn aim_of(&self, attacker: usize, tick: Ticks, seats: &[Seat]) -> Option<usize> {
        let Ledger {
            last_target,
            last_attacker,
            ..
        } = self.ledgers[attacker];
        let opponents = self.opponents_in_turn(attacker, tick, seats);
        let first_with_most = |measure: &dyn Fn(usize) -> u32| {
            opponents
                .iter()
                .copied()
                .rev()
                .max_by_key(|&index| measure(index))
        };
        match seats[attacker].entrant.targeting {
            Targeting::InTurn => opponents.first().copied(),
            Targeting::Random => last_target.filter(|target| opponents.contains(target)),
            Targeting::Payback => first_with_most(&|index| (Some(index) == last_attacker).into()),
            Targeting::Weakest => first_with_most(&|index| self.ledgers[index].stack_height),
            Targeting::Leader => first_with_most(&|index| self.ledgers[index].sent),
        }
    }

    /// Those who are still in at `tick`, from the one after the last target.
    fn opponents_in_turn(&self, attacker: usize, tick: Ticks, seats: &[Seat]) -> Vec<usize> {
        let last = self.ledgers[attacker].last_target.unwrap_or(attacker);
        let is_open = |&index: &usize| {
            seats[index].side != seats[attacker].side
                && seats[index].out_at.is_none_or(|out| out > tick)
        };
        (1..=seats.len())
            .map(|step| (last + step) % seats.len())
            .filter(is_open)
            .collect()
    }
}
