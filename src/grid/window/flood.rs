//! The search itself, for any kind of vector. It has no closures, since one would not be compiled for its caller's instructions.

use super::{
    Moves, SIDE, WindowFlood,
    moves::Twins,
    pair::{Columns, Pair},
};
use crate::grid::{Grid, Place, Turn};

const EMPTY: Columns = Columns([[0; SIDE]; 2]);
const FULL: Columns = Columns([[u16::MAX; SIDE]; 2]);
const FIRST_HALF: Columns = Columns([[u16::MAX; SIDE], [0; SIDE]]);

/// Positions, as north and south, then east and west.
type Facings<P> = [P; 2];

struct Flood<'a, P: Pair> {
    proof: P::Proof,
    moves: &'a Moves,
    /// Where the piece fits.
    free: Facings<P>,
    reached: Facings<P>,
}

/// False if a window cannot tell.
#[inline(always)]
pub(super) fn run<P: Pair>(proof: P::Proof, found: &mut WindowFlood, grid: &Grid, moves: &Moves, start: Place) -> bool {
    match moves.base(grid, grid.stack_height(), start) {
        // The usual case, apart, so that its work need not wait for the stack's height.
        Some(0) => run_from::<P>(0, proof, found, grid, moves),
        Some(base) => run_from::<P>(base, proof, found, grid, moves),
        None => false,
    }
}

#[inline(always)]
fn run_from<P: Pair>(base: i8, proof: P::Proof, found: &mut WindowFlood, grid: &Grid, moves: &Moves) -> bool {
    let filled = P::cut(proof, grid.narrow_columns(), base as u32);
    let mut flood = Flood::from_the_sky(proof, moves, filled);
    let floors = [flood.free[0].without(flood.free[0].raised()), flood.free[1].without(flood.free[1].raised())];
    loop {
        let has_spread = flood.spread();
        // Below a raised window there may be more to reach, by way of any position.
        if base == 0 && flood.has_all(floors) || !has_spread && !flood.turn() {
            break;
        }
    }
    if base > 0 && ((flood.reached[0] | flood.reached[1]) & P::load(proof, &moves.may_fall_out)).any() {
        return false;
    }
    let reached = flood.as_any_twin();
    let canonical = match moves.twins {
        Twins::None => [&FULL, &FULL],
        Twins::Opposite => [&FIRST_HALF, &FIRST_HALF],
        Twins::All => [&FIRST_HALF, &EMPTY],
    };
    let resting =
        [reached[0] & floors[0] & P::load(proof, canonical[0]), reached[1] & floors[1] & P::load(proof, canonical[1])];
    let count = resting[0].count() + resting[1].count();
    *found = WindowFlood { resting: [resting[0].store(), resting[1].store()], base, count };
    true
}

impl<'a, P: Pair> Flood<'a, P> {
    /// It has dropped straight down, in every facing and column.
    #[inline(always)]
    fn from_the_sky(proof: P::Proof, moves: &'a Moves, filled: P) -> Self {
        let (mut hits, full) =
            ([P::load(proof, &moves.outside[0]), P::load(proof, &moves.outside[1])], P::load(proof, &FULL));
        for cell in &moves.cells {
            for pair in 0..2 {
                hits[pair] = hits[pair] | filled.slid(&cell[pair]).sunk(&cell[pair]);
            }
        }
        let mut shadow = hits;
        for rows in [1, 2, 4, 8] {
            shadow = [shadow[0] | shadow[0].lowered(rows), shadow[1] | shadow[1].lowered(rows)];
        }
        let free = [full.without(hits[0]), full.without(hits[1])];
        Self { proof, moves, free, reached: [full.without(shadow[0]), full.without(shadow[1])] }
    }

    /// Goes a step sideways, and two down. Returns whether that led anywhere new.
    #[inline(always)]
    fn spread(&mut self) -> bool {
        let ([left, right], before) = (&self.moves.sideways, self.reached);
        for (reached, free) in self.reached.iter_mut().zip(self.free) {
            *reached = *reached | (reached.slid(left) | reached.slid(right)) & free;
            *reached = *reached | reached.lowered(1) & free;
            *reached = *reached | reached.lowered(1) & free;
        }
        self.has_gained_on(before)
    }

    #[inline(always)]
    fn has_gained_on(&self, before: Facings<P>) -> bool {
        (self.reached[0].without(before[0]) | self.reached[1].without(before[1])).any()
    }

    /// Tries every turn from every position. Returns whether that led anywhere new.
    #[inline(always)]
    fn turn(&mut self) -> bool {
        let (before, may_turn) = (self.reached, P::load(self.proof, &self.moves.may_turn));
        let [upright, on_side] = [before[0] & may_turn, before[1] & may_turn];
        for (turn, tests) in &self.moves.turns {
            let mut trying = match turn {
                Turn::Clockwise => [on_side.swapped(), upright],
                Turn::Half => [upright.swapped(), on_side.swapped()],
                Turn::Anticlockwise => [on_side, upright.swapped()],
            };
            for test in tests {
                for pair in 0..2 {
                    let tried = trying[pair].slid(&test[pair].shift).rolled(&test[pair].shift);
                    let fits = self.free[pair] & P::load(self.proof, &test[pair].allowed);
                    self.reached[pair] = self.reached[pair] | tried & fits;
                    trying[pair] = tried.without(fits);
                }
            }
        }
        self.has_gained_on(before)
    }

    /// The positions whose cells it has covered in some facing.
    #[inline(always)]
    fn as_any_twin(&self) -> Facings<P> {
        let [upright, on_side] = self.reached;
        match self.moves.twins {
            Twins::None => self.reached,
            Twins::Opposite => [upright | upright.swapped(), on_side | on_side.swapped()],
            Twins::All => [upright | on_side | (upright | on_side).swapped(); 2],
        }
    }

    #[inline(always)]
    fn has_all(&self, floors: Facings<P>) -> bool {
        let reached = self.as_any_twin();
        !(floors[0].without(reached[0]) | floors[1].without(reached[1])).any()
    }
}
