//! Garbage: cancels what is coming, sends the rest, and raises what has arrived.

use std::collections::VecDeque;

use bevy::ecs::{prelude::*, query::QueryData};

use super::*;
use crate::{
    grid::Grid,
    rules::{Attack, entry},
};

/// More attacks than this would bury any well many times over.
const MAX_WAITING: usize = 256;

#[derive(Component, Clone, Debug, PartialEq, Eq)]
pub(crate) struct Incoming {
    /// Oldest first.
    pub attacks: VecDeque<Pending>,
    /// Rows that were to be dug when a forgiven top-out wiped them. They come back.
    pub wiped_rows: u8,
    holes: Random,
    offers_taken: u32,
    /// The rows sent so far, and how many of them no later offer can have crossed.
    sent: u32,
    settled: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Pending {
    pub rows: u8,
    pub arrives: Ticks,
    hole: i8,
}

impl Incoming {
    pub(super) fn new(seed: u64) -> Self {
        Self {
            attacks: VecDeque::new(),
            wiped_rows: 0,
            holes: Random::new(seed, Stream::Garbage),
            offers_taken: 0,
            sent: 0,
            settled: 0,
        }
    }

    pub fn rows(&self) -> u32 {
        self.attacks.iter().map(|attack| u32::from(attack.rows)).sum()
    }

    pub(super) fn receive(&mut self, rows: u8, arrives: Ticks, grid: &Grid) {
        if rows > 0 && self.attacks.len() < MAX_WAITING {
            let hole = self.holes.below(grid.width() as u32) as i8;
            self.attacks.push_back(Pending { rows, arrives, hole });
        }
    }

    /// Rows that were sent while the offer was on its way cancel it, as they would have had it come at once.
    /// `versus/attacks.rs` holds the same rows back, so that nobody receives them.
    pub(super) fn take_offer(&mut self, Offer { rows, wait, seen }: Offer, now: Ticks, grid: &Grid) {
        self.settled = self.settled.max(seen);
        let crossed = self.sent.saturating_sub(self.settled).min(rows.into());
        self.settled += crossed;
        self.offers_taken += 1;
        self.receive(rows - crossed as u8, now + wait, grid);
    }

    /// No hole lies over the one below it, so every row has to be dug.
    pub(super) fn lay_starting_rows(&mut self, board: &mut Board, rows: u8) {
        let width = board.grid().width() as u32;
        let mut hole = self.holes.below(width);
        for _ in 0..rows {
            board.raise(hole as i8);
            hole = (hole + 1 + self.holes.below(width - 1)) % width;
        }
    }

    /// Fills half of the well at most, so that they cannot cause the next top-out by themselves.
    fn return_wiped_rows(&mut self, board: &mut Board, well_height: u8) -> bool {
        let before = board.garbage_rows;
        self.lay_starting_rows(board, self.wiped_rows.min((well_height / 2).saturating_sub(before)));
        self.wiped_rows -= board.garbage_rows - before;
        board.garbage_rows > before
    }

    /// Takes one row of the oldest attack, if it has arrived by `by`, and returns its hole.
    fn take_row(&mut self, by: Ticks) -> Option<i8> {
        let oldest = self.attacks.front_mut().filter(|attack| attack.arrives <= by)?;
        oldest.rows -= 1;
        let Pending { rows, hole, .. } = *oldest;
        if rows == 0 {
            self.attacks.pop_front();
        }
        Some(hole)
    }
}

impl Attack {
    /// The rows that a clear sends. `combo` counts the clears in a row before it.
    pub fn rows(&self, lines: u32, spin: Spin, combo: u32, back_to_back: bool, all_clear: bool) -> u8 {
        if lines == 0 {
            return 0;
        }
        let base = entry([&self.plain, &self.mini, &self.full][spin as usize], lines);
        let bonuses = [
            entry(&self.combo, combo),
            self.back_to_back * u8::from(back_to_back),
            self.all_clear * u8::from(all_clear),
        ];
        bonuses.into_iter().fold(base, u8::saturating_add)
    }
}

#[derive(QueryData)]
#[query_data(mutable)]
pub(super) struct Exchanging {
    clock: &'static Clock,
    active_rules: &'static ActiveRules,
    contact: &'static mut Contact,
    incoming: &'static mut Incoming,
    board: &'static mut Board,
    score: &'static mut Score,
    outbox: &'static mut Outbox,
}

pub(super) fn exchange_garbage(mut fields: Query<Exchanging>) {
    for field in &mut fields {
        let ExchangingItem { clock, active_rules, mut contact, mut incoming, mut board, mut score, mut outbox } = field;
        let Contact { lock: Some(lock), topped_out, .. } = &mut *contact else { continue };
        if !clock.runs() {
            continue;
        }
        let rules = active_rules.ruleset();
        if incoming.wiped_rows > 0 && lock.lines() == 0 && incoming.return_wiped_rows(&mut board, rules.well.height) {
            outbox.cues.push(Cue::GarbageRose);
        }
        let Some(attack) = &rules.garbage.attack else { continue };
        let outcome = lock.outcome;
        let rows = attack.rows(lock.lines(), lock.spin, outcome.combo, outcome.back_to_back > 0, outcome.all_clear);
        let cancelled = (0..rows).map_while(|_| incoming.take_row(Ticks::NEVER)).count();
        score.attack += u32::from(rows);
        lock.outcome.sent = rows - cancelled as u8;
        lock.outcome.offers_taken = incoming.offers_taken;
        incoming.sent = incoming.sent.saturating_add(lock.outcome.sent.into());
        if lock.lines() > 0 {
            continue;
        }
        for (row, hole) in (0..attack.rows_per_lock).map_while(|_| incoming.take_row(clock.tick)).enumerate() {
            if !board.raise(hole) {
                *topped_out = Some(Ending::Overflow);
            } else if row == 0 {
                outbox.cues.push(Cue::GarbageRose);
            }
        }
    }
}
