//! Chooses a placement: a beam search over the pieces that a person could see.

use std::{cmp::Reverse, sync::Arc};

use schemars::JsonSchema;
use serde::Deserialize;
use smallvec::SmallVec;

use super::{
    Brain, Perception,
    brain_runner::Answer,
    evaluate::Placed,
    pursuit::{Deal, FORBIDDEN, Pursuit},
};
use crate::{
    grid::{Grid, Piece, PieceId, Place, Reach, Turn, without_rows},
    rules::{Clearing, Ruleset, Spins},
    sim::{ActiveRules, FieldView, Random, Spin, Stream},
};

const LOST: i32 = 10_000_000;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
pub(crate) enum Style {
    /// Clears whatever keeps the stack low and clean.
    #[default]
    Survive,
    /// Builds four-line clears and spins while it is safe, and digs when it is not.
    Attack,
    /// Stacks flat beside one well, and takes any clear.
    Tidy,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Strategy {
    pub style: Style,
    pub nodes: u32,
    pub previews: u8,
    pub uses_hold: bool,
    pub tucks: bool,
    pub perception: Perception,
}

/// All that a player can see.
#[derive(Clone, Debug)]
pub(crate) struct Situation {
    pub active_rules: ActiveRules,
    pub grid: Grid,
    pub piece: PieceId,
    pub place: Place,
    pub held: Option<PieceId>,
    pub can_hold: bool,
    pub previews: Vec<PieceId>,
    /// What counting the pieces tells of the bag after the previews, in no telling order.
    pub bag: SmallVec<[PieceId; 16]>,
    pub streak: u32,
    pub back_to_back: bool,
    pub incoming: u32,
    pub pursuit: Option<Arc<Pursuit>>,
}

impl Situation {
    pub fn of(field: &FieldView) -> Option<Self> {
        let falling = field.in_hand()?;
        let (rules, mut grid) = (field.rules().ruleset(), *field.board.grid());
        if rules.clearing == Clearing::Never {
            grid.stuck_rows = u64::MAX;
        }
        // A preview that is hidden now was seen when it was further off.
        let has_seen_previews = rules.sight.hidden_previews < rules.previews;
        Some(Self {
            active_rules: field.active_rules.clone(),
            grid,
            piece: falling.dealt.kind,
            place: falling.place,
            held: field.queue.held.map(|held| held.kind),
            can_hold: field.queue.can_hold(field.active_rules),
            previews: field.previews().filter(|_| has_seen_previews).map(|next| next.kind).collect(),
            bag: field.queue.left_in_bag(field.rules()),
            streak: field.score.streak,
            back_to_back: field.score.difficult_streak > 0,
            incoming: field.incoming.rows(),
            pursuit: Pursuit::of(field).map(Arc::new),
        })
    }

    /// The stack's height, as a share of the well's.
    pub fn fullness(&self) -> f64 {
        (f64::from(self.grid.stack_height()) / f64::from(self.active_rules.ruleset().well.height)).min(1.0)
    }

    /// Where the piece of this choice sets out from.
    pub fn start_of(&self, choice: Choice) -> Place {
        let spawn = self.active_rules.rules.piece(choice.kind).spawns[0];
        if choice.hold { self.active_rules.entered(&self.grid, choice.kind, spawn) } else { self.place }
    }

    /// The piece that a hold would bring in, if that is allowed and known.
    pub fn after_hold(&self) -> Option<PieceId> {
        self.held.or(self.previews.first().copied()).filter(|_| self.can_hold)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Choice {
    pub hold: bool,
    pub kind: PieceId,
    pub place: Place,
    /// The spin that it must lock with, if that matters.
    pub spin: Option<Spin>,
    /// Higher is better.
    pub worth: i32,
    /// A player who steers before it has chosen knows of this one from the start.
    pub is_seen_first: bool,
}

impl Choice {
    pub fn new(hold: bool, kind: PieceId, place: Place) -> Self {
        Self { hold, kind, place, spin: None, worth: 0, is_seen_first: false }
    }
}

/// A line of play.
#[derive(Clone, Copy)]
struct Line {
    grid: Grid,
    held: Option<PieceId>,
    /// How many pieces of the sequence it has used up.
    used: usize,
    streak: u32,
    back_to_back: bool,
    incoming: u32,
    prize_rows: u64,
    reward: i32,
    /// It has broken a rule of the mode. Each move from there on costs as much again, so that later is better than sooner.
    has_lost: bool,
    /// The index of its first move among the choices.
    first: usize,
}

/// A line with one more move, weighed but not yet kept.
#[derive(Clone, Copy)]
struct Candidate {
    line: usize,
    choice: Choice,
}

pub(crate) struct Searcher {
    own_strategy: Strategy,
    /// As the mode has shaped it.
    strategy: Strategy,
    random: Random,
    reach: Box<Reach>,
    lines: Vec<Line>,
    next_lines: Vec<Line>,
    candidates: Vec<Candidate>,
}

impl Brain for Searcher {
    fn choose(&mut self, situation: &Situation) -> Answer {
        Ok(self.rank(situation))
    }
}

impl Searcher {
    pub fn new(strategy: Strategy, seed: u64) -> Self {
        let random = Random::new(seed, Stream::Player);
        Self {
            own_strategy: strategy,
            strategy,
            random,
            reach: Box::default(),
            lines: Vec::new(),
            next_lines: Vec::new(),
            candidates: Vec::new(),
        }
    }

    /// Every placement of the piece in hand or the held one, best first. Moves whose lines last
    /// longest in the beam come first.
    pub fn rank(&mut self, situation: &Situation) -> Vec<Choice> {
        let sequence = self.begin(situation);
        let mut choices: Vec<&mut Choice> = self.candidates.iter_mut().map(|candidate| &mut candidate.choice).collect();
        let slips = self.strategy.perception.misread(situation, &mut choices, &mut self.random);
        self.candidates.iter_mut().zip(&slips).for_each(|(candidate, slip)| candidate.choice.worth += slip);
        let mut ranked: Vec<(usize, Choice)> = self.candidates.iter().map(|candidate| (0, candidate.choice)).collect();
        let width = self.width(&sequence);
        for depth in (1..sequence.len()).take_while(|_| width > 0) {
            self.keep_best(situation, &sequence, width, (depth == 1).then_some(&slips));
            self.grow(situation, &sequence);
            for candidate in &self.candidates {
                let (deepest, choice) = &mut ranked[self.lines[candidate.line].first];
                if (depth, candidate.choice.worth) > (*deepest, choice.worth) {
                    *deepest = depth;
                    choice.worth = candidate.choice.worth;
                }
            }
        }
        ranked.sort_by_key(|(depth, choice)| Reverse((choice.worth > -LOST / 2, *depth, choice.worth)));
        ranked.into_iter().map(|(_, choice)| choice).collect()
    }

    /// The worth of the best line that begins with `first`, after each piece.
    pub(super) fn follow(&mut self, situation: &Situation, first: Choice) -> Vec<i32> {
        let sequence = self.begin(situation);
        let (width, mut worths) = (self.width(&sequence).max(1), Vec::new());
        self.candidates.retain(|own| (own.choice.kind, own.choice.place) == (first.kind, first.place));
        while let Some(best) = self.candidates.iter().map(|candidate| candidate.choice.worth).max() {
            worths.push(best);
            self.keep_best(situation, &sequence, width, None);
            self.grow(situation, &sequence);
        }
        worths
    }

    /// Weighs the first moves, and returns the pieces that it can see.
    fn begin(&mut self, situation: &Situation) -> Vec<PieceId> {
        let Situation { grid, held, streak, back_to_back, incoming, .. } = *situation;
        let pursuit = situation.pursuit.as_deref();
        self.strategy = pursuit.map_or(self.own_strategy, |pursuit| pursuit.shape(self.own_strategy));
        let prize_rows = pursuit.map_or(0, |pursuit| pursuit.prize_rows);
        let seen = situation.previews.iter().copied().take(self.strategy.previews.into());
        let sequence: Vec<PieceId> = std::iter::once(situation.piece).chain(seen).collect();
        self.lines.clear();
        self.lines.push(Line {
            grid,
            held,
            used: 0,
            streak,
            back_to_back,
            incoming,
            prize_rows,
            reward: 0,
            has_lost: false,
            first: 0,
        });
        self.grow(situation, &sequence);
        sequence
    }

    /// The lines that its budget lets it keep, given the first moves.
    fn width(&self, sequence: &[PieceId]) -> usize {
        (self.strategy.nodes as usize / self.candidates.len().max(1)).saturating_sub(1) / (sequence.len() - 1).max(1)
    }

    /// Weighs every move of every line.
    fn grow(&mut self, situation: &Situation, sequence: &[PieceId]) {
        let Self { strategy, reach, lines, candidates, .. } = self;
        let active_rules = &situation.active_rules;
        candidates.clear();
        for (index, line) in lines.iter().enumerate() {
            let Some(&in_hand) = sequence.get(line.used) else { continue };
            let is_now = line.used == 0;
            let swapped =
                if is_now { situation.after_hold() } else { line.held.or(sequence.get(line.used + 1).copied()) };
            let swapped = swapped.filter(|&kind| strategy.uses_hold && active_rules.ruleset().hold && kind != in_hand);
            for (hold, kind) in [(false, in_hand)].into_iter().chain(swapped.map(|kind| (true, kind))) {
                let piece = active_rules.rules.piece(kind);
                let start = if is_now && !hold {
                    situation.place
                } else {
                    active_rules.entered(&line.grid, kind, piece.spawns[0])
                };
                for &place in reach.search(&line.grid, piece, start).places() {
                    if strategy.tucks || is_open(&line.grid, piece, place) {
                        let choice = Choice::new(hold, kind, place);
                        let worth = line.after(choice, sequence, situation, strategy.style).worth(
                            sequence,
                            situation,
                            strategy.style,
                        );
                        candidates.push(Candidate { line: index, choice: Choice { worth, ..choice } });
                    }
                }
            }
        }
    }

    /// Makes lines of the best candidates. `slips` comes with the first moves, and stays with their lines.
    fn keep_best(&mut self, situation: &Situation, sequence: &[PieceId], width: usize, slips: Option<&Vec<i32>>) {
        let mut order: Vec<usize> = (0..self.candidates.len()).collect();
        let rank = |&index: &usize| (Reverse(self.candidates[index].choice.worth), index);
        if order.len() > 2 * width {
            order.select_nth_unstable_by_key(2 * width, rank);
            order.truncate(2 * width);
        }
        order.sort_unstable_by_key(rank);
        self.next_lines.clear();
        for index in order {
            let Candidate { line, choice } = self.candidates[index];
            let mut next = self.lines[line].after(choice, sequence, situation, self.strategy.style);
            if let Some(slips) = slips {
                next.first = index;
                next.reward += slips[index];
            }
            let is_same = |kept: &Line| {
                (kept.held, kept.used) == (next.held, next.used) && kept.grid.columns() == next.grid.columns()
            };
            if self.next_lines.len() < width && !self.next_lines.iter().rev().take(4).any(is_same) {
                self.next_lines.push(next);
            }
        }
        std::mem::swap(&mut self.lines, &mut self.next_lines);
    }
}

/// Whether nothing lies above the piece.
pub(crate) fn is_open(grid: &Grid, piece: &Piece, at: Place) -> bool {
    piece.cells(at).all(|(x, y)| grid.columns()[x as usize] >> y == 0)
}

pub(super) fn can_spin(rules: &Ruleset, piece: &Piece) -> bool {
    matches!(&rules.spins, Spins::ThreeCorner { pieces, .. } | Spins::CornersOrWedged { pieces } if pieces.contains(&piece.name))
}

impl Line {
    fn after(&self, choice: Choice, sequence: &[PieceId], situation: &Situation, style: Style) -> Self {
        let active_rules = &situation.active_rules;
        let (rules, piece, at) = (active_rules.ruleset(), active_rules.rules.piece(choice.kind), choice.place);
        let shape = piece.shape(at.facing);
        let could_spin = style == Style::Attack && can_spin(rules, piece);
        // A piece that cannot move up or sideways can only have been turned into place.
        let wedged =
            could_spin && [(0, 1), (-1, 0), (1, 0)].iter().all(|&(dx, dy)| !piece.fits(&self.grid, at.moved(dx, dy)));
        let spin = if wedged { Spin::judge(rules, piece, &self.grid, at, Turn::Clockwise, 0) } else { Spin::None };
        let mut next = *self;
        next.grid.stamp(shape, at);
        let bombed = situation.pursuit.as_ref().map_or(0, |pursuit| pursuit.bombed_rows(&self.grid, piece, at));
        let rows = next.grid.full_rows() | bombed;
        next.grid.remove_rows(rows);
        let (lines, mut eroded, mut attack) = (rows.count_ones(), 0, 0);
        if lines > 0 {
            let is_difficult = lines >= 4 || spin != Spin::None;
            let chained = is_difficult && self.back_to_back;
            attack = match &rules.garbage.attack {
                Some(table) => table.rows(lines, spin, self.streak, chained, next.grid.used_rows() == 0),
                None => (lines * [u32::from(is_difficult), 0, 2][spin as usize]) as u8,
            };
            eroded = piece.cells(at).filter(|&(_, y)| rows >> y & 1 == 1).count() as u32;
            next.back_to_back = is_difficult;
            next.incoming = self.incoming.saturating_sub(attack.into());
        }
        next.streak = if lines > 0 { self.streak + 1 } else { 0 };
        next.used += 1 + usize::from(choice.hold && self.held.is_none());
        next.held = if choice.hold { sequence.get(self.used).copied() } else { self.held };
        let danger = (i32::from(self.grid.stack_height()) + self.incoming as i32) * 20 / i32::from(rules.well.height);
        let landing = 2 * i32::from(at.y) + i32::from(shape.height) - 1;
        next.reward += style.reward(Placed { landing, lines, eroded, spin, could_spin, attack, danger });
        if let Some(pursuit) = &situation.pursuit {
            let counted = if rules.big.is_some_and(|big| big.halves_lines) { lines.div_ceil(2) } else { lines };
            let deal = Deal { lines: counted, spin, all_clear: next.grid.used_rows() == 0 };
            let reward = pursuit.reward(deal, (rows & self.prize_rows).count_ones());
            next.has_lost |= reward < -FORBIDDEN / 2;
            next.reward += if next.has_lost { -FORBIDDEN } else { reward };
            next.prize_rows = without_rows(self.prize_rows, rows);
        }
        if next.grid.stack_height() + 2 >= rules.well.height as i8 && is_fatal(&next.grid, at, active_rules) {
            next.reward -= LOST;
        }
        next
    }

    fn worth(&self, sequence: &[PieceId], situation: &Situation, style: Style) -> i32 {
        let (active_rules, rules) = (&situation.active_rules, situation.active_rules.ruleset());
        let mut coming = sequence.iter().skip(self.used).chain(&self.held);
        let wants_slots = style == Style::Attack
            && (sequence.len() > 3 && rules.spins != Spins::None
                || coming.any(|&kind| can_spin(rules, active_rules.rules.piece(kind))));
        let chain = if style == Style::Attack && self.back_to_back { 120 } else { 0 };
        let usual = || style.value(&self.grid, rules.well.height as i8, self.incoming, wants_slots);
        let value = match &situation.pursuit {
            Some(pursuit) => pursuit.value(&self.grid, self.prize_rows, usual),
            None => usual(),
        };
        self.reward + chain + value
    }
}

fn is_fatal(grid: &Grid, placed: Place, active_rules: &ActiveRules) -> bool {
    let top_out = active_rules.ruleset().top_out;
    top_out.lock_out && placed.y >= active_rules.ruleset().well.height as i8
        || top_out.line.is_some_and(|line| line.is_crossed(grid))
        || active_rules.rules.pieces().iter().any(|piece| !piece.fits(grid, piece.spawns[0]))
}
