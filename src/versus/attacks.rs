//! Sends each attack to one opponent.
//!
//! Attacks are dealt with in the order of their ticks, and a target is chosen only by what earlier
//! locks showed. So how time is cut into frames changes nothing.

use bevy::ecs::world::World;

use super::Seat;
use crate::{
    rules::{Rules, Ticks},
    sim::{Edit, Input, Lock, Random, Stream},
};

/// An attack reaches the other log this long after its clear. Playfields may run this far apart
/// without it changing the game.
const LINK_MS: u32 = 50;

/// Which opponent a seat attacks. Among equals, it goes round the seats.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Targeting {
    #[default]
    InTurn,
    Random,
    /// Whoever attacked it last.
    Payback,
    /// The highest stack.
    Weakest,
    /// Whoever has sent most.
    Leader,
}

impl Targeting {
    pub const ALL: [Self; 5] = [Self::InTurn, Self::Random, Self::Payback, Self::Weakest, Self::Leader];
}

#[derive(Clone, Default)]
struct Ledger {
    /// Hundredths of a row that the handicap has left over.
    remainder: u32,
    sent: u32,
    /// As its last piece found it.
    stack_height: u32,
    last_target: Option<usize>,
    last_attacker: Option<usize>,
}

pub(super) struct Attacks {
    pub link: Ticks,
    travel: Ticks,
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
            ledgers: vec![Ledger::default(); seats],
            random: Random::new(seed, Stream::Targets),
        }
    }

    /// Logs the attacks that are in the seats' outboxes on their targets' tapes.
    pub fn deliver(&mut self, world: &mut World, seats: &[Seat]) {
        let mut locks: Vec<(usize, Lock)> = Vec::new();
        for (index, seat) in seats.iter().enumerate() {
            locks.extend(seat.game.view(world).outbox.locks.iter().map(|lock| (index, lock.clone())));
        }
        locks.sort_by_key(|(index, lock)| (lock.tick, *index));
        for (attacker, lock) in locks {
            let rows = self.enter(attacker, &lock, seats);
            if rows == 0 {
                continue;
            }
            let Some(target) = self.choose_target(attacker, lock.tick, seats) else { continue };
            self.ledgers[attacker].last_target = Some(target);
            self.ledgers[target].last_attacker = Some(attacker);
            let garbage = Edit::Garbage { rows, wait: self.travel - self.link };
            seats[target].game.push(world, lock.tick + self.link, Input::Edit(garbage));
        }
    }

    /// Returns the rows that the lock sends, after the handicap.
    fn enter(&mut self, attacker: usize, lock: &Lock, seats: &[Seat]) -> u8 {
        let ledger = &mut self.ledgers[attacker];
        let percent = seats[attacker].entrant.handicap.attack_percent;
        let hundredths = u32::from(lock.outcome.sent) * percent + ledger.remainder;
        ledger.remainder = hundredths % 100;
        ledger.sent += hundredths / 100;
        ledger.stack_height = lock.before.stack_height() as u32;
        (hundredths / 100).min(u8::MAX.into()) as u8
    }

    fn choose_target(&mut self, attacker: usize, tick: Ticks, seats: &[Seat]) -> Option<usize> {
        let Ledger { last_target, last_attacker, .. } = self.ledgers[attacker];
        let is_open = |&index: &usize| {
            seats[index].side != seats[attacker].side && seats[index].out_at.is_none_or(|out| out > tick)
        };
        let in_turn = (1..=seats.len()).map(|step| (last_target.unwrap_or(attacker) + step) % seats.len());
        let opponents: Vec<usize> = in_turn.filter(is_open).collect();
        let first_with_most =
            |measure: &dyn Fn(usize) -> u32| opponents.iter().copied().rev().max_by_key(|&index| measure(index));
        match seats[attacker].entrant.targeting {
            Targeting::InTurn => opponents.first().copied(),
            Targeting::Random => opponents.get(self.random.index(opponents.len())).copied(),
            Targeting::Payback => first_with_most(&|index| (Some(index) == last_attacker).into()),
            Targeting::Weakest => first_with_most(&|index| self.ledgers[index].stack_height),
            Targeting::Leader => first_with_most(&|index| self.ledgers[index].sent),
        }
    }
}
