//! Every place where a piece can come to rest, tucks and spins included. A column of positions is
//! one integer, so each shift, fall and kick is tried for all rows at once.

use super::{Facing, Grid, MAX_COLUMNS, Piece, Place, Turn, bits::lowest, rows_of};

/// One mask of rows for each facing and column.
type Map = [[u64; MAX_COLUMNS]; 4];

/// Scratch space and result; reuse one to search without allocating.
#[derive(Default)]
pub(crate) struct Reach {
    free: Map,
    reached: Map,
    unexplored: Map,
    /// Resting places, with twins folded into their canonical facing.
    resting: Map,
    /// How many columns the piece's left edge can be in, by facing.
    spans: [usize; 4],
    distinct: [bool; 4],
}

impl Reach {
    /// Finds where `piece` can rest, moving from `start` by shifts, turns and single rows down.
    pub fn search(&mut self, grid: &Grid, piece: &Piece, start: Place) -> &Self {
        self.map_free_rows(grid, piece);
        let in_open_air = self.fill_from_above(grid, piece, start);
        if !in_open_air {
            for facing in 0..4 {
                self.reached[facing][..self.spans[facing]].fill(0);
            }
            if piece.fits(grid, start) {
                self.reached[start.facing as usize][start.x as usize] = 1 << start.y;
            }
        }
        if !self.collect_resting(piece) {
            self.flood(grid, piece);
            self.collect_resting(piece);
        }
        self
    }

    pub fn count(&self) -> u64 {
        let count = |facing: usize| {
            self.resting[facing][..self.spans[facing]].iter().map(|rows| u64::from(rows.count_ones())).sum::<u64>()
        };
        (0..4).filter(|&facing| self.distinct[facing]).map(count).sum()
    }

    /// Places that cover the same cells come once.
    pub fn for_each(&self, mut visit: impl FnMut(Place)) {
        for facing in Facing::ALL.into_iter().filter(|&facing| self.distinct[facing as usize]) {
            for (x, &rows) in self.resting[facing as usize][..self.spans[facing as usize]].iter().enumerate() {
                rows_of(rows).for_each(|y| visit(Place { facing, x: x as i8, y }));
            }
        }
    }

    fn map_free_rows(&mut self, grid: &Grid, piece: &Piece) {
        for (facing, shape) in piece.shapes.iter().enumerate() {
            let span = (grid.width() - shape.width + 1).max(0) as usize;
            let twin = piece.twins[facing] as usize;
            self.spans[facing] = span;
            self.distinct[facing] = twin == facing;
            if twin != facing {
                self.free[facing] = self.free[twin];
                continue;
            }
            let free = &mut self.free[facing][..span];
            free.fill(lowest((grid.rows() - shape.height + 1).max(0) as u32));
            for &(dx, dy) in &shape.cells {
                for (rows, filled) in free.iter_mut().zip(&grid.columns()[dx as usize..]) {
                    *rows &= !(filled >> dy);
                }
            }
        }
    }

    /// With room to spare above the stack, every facing and column can be reached up there, and
    /// dropped from. Returns whether there was that room.
    fn fill_from_above(&mut self, grid: &Grid, piece: &Piece, start: Place) -> bool {
        let stack = grid.stack_height();
        let mut at = start;
        let mut tops = [0; 4];
        for _ in 0..4 {
            tops[at.facing as usize] = at.y;
            match piece.turn(grid, at, Turn::Clockwise) {
                Some((to, _)) if at.y >= stack + 2 * piece.box_size && piece.fits(grid, at) => at = to,
                _ => return false,
            }
        }
        for (facing, top) in tops.into_iter().enumerate() {
            let below_top = lowest(top as u32 + 1);
            let span = self.spans[facing];
            for (reached, free) in self.reached[facing][..span].iter_mut().zip(&self.free[facing]) {
                *reached = below_top & !lowest(u64::BITS - (!free & below_top).leading_zeros());
            }
        }
        true
    }

    /// Returns whether every resting place that exists has been reached.
    fn collect_resting(&mut self, piece: &Piece) -> bool {
        let mut missed = 0;
        for facing in (0..4).rev() {
            if self.distinct[facing] {
                self.resting[facing][..self.spans[facing]].fill(0);
            }
        }
        for facing in 0..4 {
            let resting = &mut self.resting[piece.twins[facing] as usize][..self.spans[facing]];
            for ((resting, reached), free) in resting.iter_mut().zip(&self.reached[facing]).zip(&self.free[facing]) {
                *resting |= reached & !(free << 1);
            }
        }
        for facing in (0..4).filter(|&facing| self.distinct[facing]) {
            for (resting, free) in self.resting[facing][..self.spans[facing]].iter().zip(&self.free[facing]) {
                missed |= free & !(free << 1) & !resting;
            }
        }
        missed == 0
    }

    fn flood(&mut self, grid: &Grid, piece: &Piece) {
        for facing in 0..4 {
            let span = self.spans[facing];
            self.unexplored[facing][..span].copy_from_slice(&self.reached[facing][..span]);
        }
        let mut waiting = 0b1111_u8;
        // Slides are cheap and usually find all that is left, so kicks wait for them.
        (0..4).for_each(|facing| self.slide(facing));
        if self.collect_resting(piece) {
            return;
        }
        while waiting != 0 {
            let facing = waiting.trailing_zeros() as usize;
            waiting &= waiting - 1;
            self.slide(facing);
            for turn in Turn::ALL {
                if self.kick(grid, piece, Facing::ALL[facing], turn) {
                    waiting |= 1 << Facing::ALL[facing].turned(turn) as usize;
                }
            }
            self.unexplored[facing][..self.spans[facing]].fill(0);
        }
    }

    /// Spreads one facing sideways and down as far as it goes.
    fn slide(&mut self, facing: usize) {
        let span = self.spans[facing];
        let (free, reached, unexplored) =
            (&self.free[facing][..span], &mut self.reached[facing][..span], &mut self.unexplored[facing][..span]);
        let mut x = 0;
        while x < span {
            let left = if x > 0 { reached[x - 1] } else { 0 };
            let mut rows = (left | reached[x] | reached.get(x + 1).unwrap_or(&0)) & free[x];
            while rows >> 1 & free[x] & !rows != 0 {
                rows |= rows >> 1 & free[x];
            }
            let new = rows & !reached[x];
            reached[x] = rows;
            unexplored[x] |= new;
            x = if new != 0 && x > 0 { x - 1 } else { x + 1 };
        }
    }

    /// Turns from every unexplored position of one facing. Returns whether that led anywhere new.
    fn kick(&mut self, grid: &Grid, piece: &Piece, from: Facing, turn: Turn) -> bool {
        let kicks = piece.kicks(from, turn);
        if kicks.tests.is_empty() {
            return false;
        }
        let (source, target) = (from as usize, from.turned(turn) as usize);
        let mut found = 0;
        for x in 0..self.spans[source] {
            let mut rows = self.unexplored[source][x];
            if kicks.refusing_column.is_some() {
                let refused =
                    rows_of(rows).filter(|&y| piece.turn(grid, Place { facing: from, x: x as i8, y }, turn).is_none());
                rows &= !refused.fold(0, |mask, y| mask | 1 << y);
            }
            for &(dx, dy) in &kicks.tests {
                if rows == 0 {
                    break;
                }
                let (to_x, dy) = (x.wrapping_add_signed((dx + kicks.pivot.0).into()), dy + kicks.pivot.1);
                if to_x >= self.spans[target] {
                    continue;
                }
                let fitting = lifted(rows, dy) & self.free[target][to_x];
                let new = fitting & !self.reached[target][to_x];
                self.reached[target][to_x] |= new;
                self.unexplored[target][to_x] |= new;
                found |= new;
                rows &= !lifted(fitting, -dy);
            }
        }
        found != 0
    }
}

fn lifted(rows: u64, by: i8) -> u64 {
    if by >= 0 { rows << by } else { rows >> -by }
}

/// Counts the sequences of placements of `queue`, each piece from its own start.
pub(crate) fn perft(grid: &Grid, queue: &[(&Piece, Place)]) -> u64 {
    fn count(grid: &Grid, queue: &[(&Piece, Place)], scratch: &mut [Reach]) -> u64 {
        let ([(piece, start), rest @ ..], [reach, deeper @ ..]) = (queue, scratch) else { return 1 };
        let reach = reach.search(grid, piece, *start);
        if rest.is_empty() {
            return reach.count();
        }
        let mut total = 0;
        reach.for_each(|at| {
            let mut next = *grid;
            next.place(piece.shape(at.facing), at);
            total += count(&next, rest, deeper);
        });
        total
    }
    count(grid, queue, &mut queue.iter().map(|_| Reach::default()).collect::<Vec<_>>())
}
