//! A line of play in a search: what a move does to it, and what it is then worth.

use smallvec::SmallVec;

use super::{
    Choice, Situation, Strategy, Style,
    batch::Batch,
    evaluate::{Placed, Standing, twentieths},
    pursuit::{Deal, FORBIDDEN, Pursuit},
};
use crate::game::{
    grid::{Grid, Piece, PieceId, Place, Turn, without_rows},
    rules::{Ruleset, Spins},
    sim::{ActiveRules, Spin},
};

pub(super) const LOST: i32 = 10_000_000;

/// What is the same for every line of one search.
pub(super) struct Outlook<'a> {
    pub situation: &'a Situation,
    /// As the mode has shaped it.
    pub strategy: Strategy,
    /// The pieces that it can see, from the one in hand.
    pub sequence: SmallVec<[PieceId; 16]>,
    rules: &'a Ruleset,
    /// A bit for each kind of piece that it would spin.
    spinners: u32,
    /// A spinner is sure to come soon enough.
    always_wants_slots: bool,
}

impl<'a> Outlook<'a> {
    pub fn new(situation: &'a Situation, own: Strategy) -> Self {
        let rules = situation.active_rules.ruleset();
        let strategy = situation
            .pursuit
            .as_ref()
            .map_or(own, |pursuit| pursuit.shape(own));
        let seen = situation
            .previews
            .iter()
            .copied()
            .take(strategy.previews.into());
        let sequence: SmallVec<[PieceId; 16]> =
            std::iter::once(situation.piece).chain(seen).collect();
        let attacks = strategy.style == Style::Attack;
        let pieces = situation.active_rules.rules.pieces();
        let spinners = pieces.iter().rev().fold(0, |kinds, piece| {
            kinds << 1 | u32::from(attacks && can_spin(rules, piece))
        });
        let always_wants_slots = attacks && sequence.len() > 3 && rules.spins != Spins::None;
        Self {
            situation,
            strategy,
            sequence,
            rules,
            spinners,
            always_wants_slots,
        }
    }

    /// A mode's own goal may hang on the very pieces, or on how few there are, so nothing is imagined for it.
    pub fn futures(&self) -> usize {
        if self.situation.pursuit.is_some() {
            0
        } else {
            self.strategy.futures.into()
        }
    }

    #[inline(always)]
    fn would_spin(&self, kind: PieceId) -> bool {
        self.spinners >> kind.0 & 1 == 1
    }
}

#[derive(Clone, Copy)]
pub(super) struct Line {
    pub grid: Grid,
    pub held: Option<PieceId>,
    /// How many pieces of the sequence it has used up.
    pub used: usize,
    pub reward: i32,
    /// The index of its first move among the choices.
    pub first: usize,
    stack_height: i8,
    streak: u32,
    back_to_back: bool,
    incoming: u32,
    prize_rows: u64,
    /// It has broken a rule of the mode. Each move from there on costs as much again, so that later is better than sooner.
    has_lost: bool,
}

/// Whether nothing lies above the piece.
#[inline(always)]
pub fn is_open(grid: &Grid, piece: &Piece, at: Place) -> bool {
    piece
        .cells(at)
        .all(|(x, y)| grid.columns()[x as usize] >> y == 0)
}

pub(super) fn can_spin(rules: &Ruleset, piece: &Piece) -> bool {
    matches!(&rules.spins, Spins::ThreeCorner { pieces, .. } | Spins::CornersOrWedged { pieces } if pieces.contains(&piece.name))
}

impl Line {
    pub fn new(situation: &Situation) -> Self {
        let Situation {
            grid,
            held,
            streak,
            back_to_back,
            incoming,
            ..
        } = *situation;
        let stack_height = grid.stack_height();
        let prize_rows = situation
            .pursuit
            .as_ref()
            .map_or(situation.garbage_rows, |pursuit| pursuit.prize_rows);
        Self {
            grid,
            held,
            used: 0,
            reward: 0,
            first: 0,
            stack_height,
            streak,
            back_to_back,
            incoming,
            prize_rows,
            has_lost: false,
        }
    }

    /// Undoes `play`. A plain copy would take a tenth of the search's time.
    #[inline(always)]
    pub fn go_back_to(&mut self, earlier: &Self) {
        let Self {
            ref grid,
            held,
            used,
            reward,
            first: _,
            stack_height,
            streak,
            back_to_back,
            incoming,
            prize_rows,
            has_lost,
        } = *earlier;
        self.grid.go_back_to(grid);
        (self.held, self.used, self.reward, self.stack_height) = (held, used, reward, stack_height);
        (self.streak, self.back_to_back, self.incoming) = (streak, back_to_back, incoming);
        (self.prize_rows, self.has_lost) = (prize_rows, has_lost);
    }

    pub fn is_same_as(&self, other: &Self) -> bool {
        (self.held, self.used) == (other.held, other.used)
            && self.grid.columns() == other.grid.columns()
    }

    #[inline(always)]
    pub fn play(&mut self, choice: Choice, outlook: &Outlook) {
        let Outlook {
            situation,
            strategy,
            rules,
            ..
        } = outlook;
        let piece = situation.active_rules.rules.piece(choice.kind);
        let at = choice.place;
        let shape = piece.shape(at.facing);
        let could_spin = outlook.would_spin(choice.kind);
        // A piece that cannot move up or sideways can only have been turned into place.
        let wedged = could_spin
            && [(0, 1), (-1, 0), (1, 0)]
                .iter()
                .all(|&(dx, dy)| !piece.fits(&self.grid, at.moved(dx, dy)));
        let spin = if wedged {
            Spin::judge(rules, piece, &self.grid, at, Turn::Clockwise, 0)
        } else {
            Spin::None
        };
        let is_tucked = strategy.weights.tuck != 0 && !is_open(&self.grid, piece, at);
        let threat = i32::from(self.stack_height) + self.incoming as i32;
        let danger = if strategy.style == Style::Attack {
            twentieths(threat, rules)
        } else {
            0
        };
        let bombed = situation
            .pursuit
            .as_ref()
            .map_or(0, |pursuit| pursuit.bombed_rows(&self.grid, piece, at));
        self.grid.stamp(shape, at);
        self.stack_height = self.stack_height.max(at.y + shape.height);
        let rows = self.grid.full_rows() | bombed;
        let lines = rows.count_ones();
        let landing = 2 * i32::from(at.y) + i32::from(shape.height) - 1;
        let streak = self.streak;
        let depth = self.used;
        let mut eroded = 0;
        let mut attack = 0;
        let mut dug = 0;
        if lines > 0 {
            eroded = piece.cells(at).filter(|&(_, y)| rows >> y & 1 == 1).count() as u32;
            attack = self.clear(rows, spin, rules);
            dug = (rows & self.prize_rows).count_ones();
            self.prize_rows = without_rows(self.prize_rows, rows);
            self.reward += strategy.leanings.dug_row * dug as i32;
        }
        self.reward -= strategy.leanings.hold_cost * i32::from(choice.hold);
        self.streak = if lines > 0 { streak + 1 } else { 0 };
        self.used += 1 + usize::from(choice.hold && self.held.is_none());
        self.held = if choice.hold {
            outlook.sequence.get(depth).copied()
        } else {
            self.held
        };
        self.reward += strategy.reward(Placed {
            landing,
            lines,
            eroded,
            spin,
            could_spin,
            is_tucked,
            attack,
            danger,
            streak,
            depth,
        });
        if let Some(pursuit) = &situation.pursuit {
            let counted = if rules.big.is_some_and(|big| big.halves_lines) {
                lines.div_ceil(2)
            } else {
                lines
            };
            let deal = Deal {
                lines: counted,
                spin,
                all_clear: self.stack_height == 0,
            };
            let reward = pursuit.reward(deal, dug);
            self.has_lost |= reward < -FORBIDDEN / 2;
            self.reward += if self.has_lost { -FORBIDDEN } else { reward };
        }
        if self.stack_height + 2 >= rules.well.height as i8
            && is_fatal(&self.grid, at, &situation.active_rules)
        {
            self.reward -= LOST;
        }
    }

    /// Returns the rows that it sends.
    #[inline(always)]
    fn clear(&mut self, rows: u64, spin: Spin, rules: &Ruleset) -> u8 {
        self.grid.remove_rows(rows);
        self.stack_height = self.grid.stack_height();
        let lines = rows.count_ones();
        let is_difficult = lines >= 4 || spin != Spin::None;
        let attack = match &rules.garbage.attack {
            Some(table) => table.rows(
                lines,
                spin,
                self.streak,
                is_difficult && self.back_to_back,
                self.stack_height == 0,
            ),
            None => (lines * [u32::from(is_difficult), 0, 2][spin as usize]) as u8,
        };
        self.back_to_back = is_difficult;
        self.incoming = self.incoming.saturating_sub(attack.into());
        attack
    }

    /// Less whatever it leaves for `batch` to give to `owner`.
    #[inline(always)]
    pub fn worth(&self, outlook: &Outlook, batch: &mut Batch, owner: usize) -> i32 {
        let Outlook {
            situation,
            strategy,
            sequence,
            rules,
            ..
        } = outlook;
        let mut coming = sequence.iter().skip(self.used).chain(&self.held);
        let wants_slots = outlook.always_wants_slots
            || outlook.spinners != 0 && coming.any(|&kind| outlook.would_spin(kind));
        let chain = strategy.weights.chain
            * i32::from(strategy.style == Style::Attack && self.back_to_back);
        let spinner = strategy.weights.held_spinner
            * i32::from(self.held.is_some_and(|kind| outlook.would_spin(kind)));
        let pursuit = situation.pursuit.as_deref();
        let mut value = pursuit.map_or(0, |own| own.value(&self.grid, self.prize_rows));
        if !pursuit.is_some_and(Pursuit::ignores_style) {
            let board = Standing {
                grid: &self.grid,
                height: self.stack_height,
                incoming: self.incoming,
                wants_slots,
            };
            value += strategy.value(board, rules, batch, owner);
        }
        self.reward + chain + spinner + value - self.cost_of_cover(strategy.leanings.dug_row)
    }

    /// Four cells over the hole of the top row of garbage cost as much as digging that row is worth.
    #[inline(always)]
    fn cost_of_cover(&self, dug_row: i32) -> i32 {
        if dug_row == 0 {
            return 0;
        }
        dug_row * self.grid.cells_over_gaps_in_top_of(self.prize_rows) as i32 / 4
    }
}

fn is_fatal(grid: &Grid, placed: Place, active_rules: &ActiveRules) -> bool {
    let top_out = active_rules.ruleset().top_out;
    top_out.lock_out && placed.y >= active_rules.ruleset().well.height as i8
        || top_out.line.is_some_and(|line| line.is_crossed(grid))
        || active_rules
            .rules
            .pieces()
            .iter()
            .any(|piece| !piece.fits(grid, piece.spawns[0]))
}
