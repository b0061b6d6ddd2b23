//! The search itself, for any kind of vector. It has no closures, since one would not be compiled for its caller's instructions.

use super::{
    Moves, WindowFlood,
    moves::{Outline, Outlines, Twins},
    pair::{FIRST_HALF, FULL, Pair},
};
use crate::game::grid::{Grid, Place, Turn};

/// Positions, as north and south, then east and west.
type Facings<P> = [P; 2];

/// With one pair, it holds north and east.
struct Flood<P: Pair, const PAIRS: usize> {
    proof: P::Proof,
    /// Where the piece fits.
    free: [P; PAIRS],
    reached: [P; PAIRS],
}

/// False if a window cannot tell.
#[inline(always)]
pub(super) fn run<P: Pair>(
    proof: P::Proof,
    found: &mut WindowFlood,
    grid: &Grid,
    moves: &Moves,
    start: Place,
) -> bool {
    match moves.base(grid, grid.stack_height(), start) {
        // The usual case, apart, so that its work need not wait for the stack's height.
        Some(0) => run_from::<P>(0, proof, found, grid, moves),
        Some(base) => run_from::<P>(base, proof, found, grid, moves),
        None => false,
    }
}

#[inline(always)]
fn run_from<P: Pair>(
    base: i8,
    proof: P::Proof,
    found: &mut WindowFlood,
    grid: &Grid,
    moves: &Moves,
) -> bool {
    let filled = P::cut(proof, grid.narrow_columns(), base as u32);
    // Below a raised window there may be more to reach, by way of any position.
    let may_stop_early = base == 0;
    let flood = match &moves.outlines {
        Outlines::Four(outline) => {
            let mut flood = Flood::from_the_sky(proof, outline, filled);
            if !flood.spread_right_out(may_stop_early) {
                flood.turn_right_out(moves, Twins::None, may_stop_early);
            }
            let floors = flood.floors();
            found.keep(
                base,
                [
                    (flood.reached[0] & floors[0]).store(),
                    (flood.reached[1] & floors[1]).store(),
                ],
            );
            flood
        }
        Outlines::Two(outline) => {
            let mut half = Flood::from_the_sky(proof, outline, filled);
            let [mut floors] = half.floors();
            if moves.twins == Twins::All {
                floors = floors & P::load_rows(proof, &FIRST_HALF);
            }
            if half.spread_right_out(may_stop_early) {
                found.keep_twins(base, floors.store());
                return true;
            }
            let mut flood = half.with_opposites();
            flood.turn_right_out(moves, moves.twins, may_stop_early);
            let [upright, on_side] = flood.as_any_twin(moves.twins);
            let north = P::load_rows(proof, &FIRST_HALF);
            found.keep_twins(
                base,
                ((upright & north | on_side.without(north)) & floors).store(),
            );
            flood
        }
    };
    base == 0
        || !((flood.reached[0] | flood.reached[1]) & P::load_rows(proof, &moves.may_fall_out)).any()
}

/// Whether `these` hold a position that `those` lack.
#[inline(always)]
fn any_without<P: Pair, const PAIRS: usize>(these: [P; PAIRS], those: [P; PAIRS]) -> bool {
    let mut rest = these[0].without(those[0]);
    for pair in 1..PAIRS {
        rest = rest | these[pair].without(those[pair]);
    }
    rest.any()
}

impl<P: Pair, const PAIRS: usize> Flood<P, PAIRS> {
    /// It has dropped straight down, in every facing and column.
    #[inline(always)]
    fn from_the_sky(proof: P::Proof, outline: &Outline<PAIRS>, filled: P) -> Self {
        let full = P::load_rows(proof, &FULL);
        let mut flood = Self {
            proof,
            free: [full; PAIRS],
            reached: [full; PAIRS],
        };
        let mut hits = [full; PAIRS];
        for (hits, outside) in hits.iter_mut().zip(&outline.outside) {
            *hits = P::load(proof, outside);
        }
        // The window's top row is empty, so nothing is lost.
        let filled = filled.raised();
        for cell in &outline.cells {
            for (hits, shift) in hits.iter_mut().zip(cell) {
                *hits = *hits | filled.slid(shift).sunk(shift);
            }
        }
        for (pair, hits) in hits.into_iter().enumerate() {
            let mut shadow = hits;
            for rows in [1, 2, 4, 8] {
                shadow = shadow | shadow.lowered(rows);
            }
            (flood.free[pair], flood.reached[pair]) = (full.without(hits), full.without(shadow));
        }
        flood
    }

    /// Where it could rest, if it could get there.
    #[inline(always)]
    fn floors(&self) -> [P; PAIRS] {
        let mut floors = self.free;
        for free in &mut floors {
            *free = free.without(free.raised());
        }
        floors
    }

    /// Goes a step sideways, and two down. Returns whether that led anywhere new.
    #[inline(always)]
    fn spread(&mut self) -> bool {
        let before = self.reached;
        for (reached, free) in self.reached.iter_mut().zip(self.free) {
            *reached = *reached | reached.beside() & free;
            *reached = *reached | reached.lowered(1) & free;
            *reached = *reached | reached.lowered(1) & free;
        }
        any_without(self.reached, before)
    }

    /// Goes as far as it can with no turn. Returns whether it stopped early, on having reached every floor.
    #[inline(always)]
    fn spread_right_out(&mut self, may_stop_early: bool) -> bool {
        let floors = self.floors();
        loop {
            let has_spread = self.spread();
            let is_done = may_stop_early && !any_without(floors, self.reached);
            if is_done || !has_spread {
                return is_done;
            }
        }
    }
}

impl<P: Pair> Flood<P, 1> {
    #[inline(always)]
    fn with_opposites(self) -> Flood<P, 2> {
        Flood {
            proof: self.proof,
            free: self.free[0].halves(self.proof),
            reached: self.reached[0].halves(self.proof),
        }
    }
}

impl<P: Pair> Flood<P, 2> {
    /// Turns and spreads for as long as that leads anywhere new, or until it may stop early.
    #[inline(always)]
    fn turn_right_out(&mut self, moves: &Moves, twins: Twins, may_stop_early: bool) {
        let floors = self.floors();
        while self.turn(moves) {
            loop {
                let has_spread = self.spread();
                if may_stop_early && !any_without(floors, self.as_any_twin(twins)) {
                    return;
                }
                if !has_spread {
                    break;
                }
            }
        }
    }

    /// Tries every turn from every position. Returns whether that led anywhere new.
    #[inline(always)]
    fn turn(&mut self, moves: &Moves) -> bool {
        let before = self.reached;
        self.turn_into::<0>(moves);
        self.turn_into::<1>(moves);
        any_without(self.reached, before)
    }

    /// Often only one pair has a position left to find.
    #[inline(always)]
    fn turn_into<const PAIR: usize>(&mut self, moves: &Moves) {
        let free = self.free[PAIR];
        if !free.without(self.reached[PAIR]).any() {
            return;
        }
        let may_turn = P::load_rows(self.proof, &moves.may_turn);
        let [upright, on_side] = [self.reached[0] & may_turn, self.reached[1] & may_turn];
        let mut tried_at = self.reached[PAIR];
        for (turn, tests) in &moves.turns {
            let mut trying = match turn {
                Turn::Clockwise => [on_side.swapped(), upright],
                Turn::Half => [upright.swapped(), on_side.swapped()],
                Turn::Anticlockwise => [on_side, upright.swapped()],
            }[PAIR];
            for test in tests {
                let test = &test[PAIR];
                let mut tried = trying;
                if test.slides {
                    tried = tried.slid(&test.shift);
                }
                if test.rolls {
                    tried = tried.rolled(&test.shift);
                }

                let fits = free & P::load_rows(self.proof, &test.allowed);
                tried_at = tried_at | tried;
                trying = tried.without(fits);
            }
        }
        // What has wrapped round from under the floor is in the sky, which it has reached anyway.
        self.reached[PAIR] = tried_at & free;
    }

    /// The positions whose cells it has covered in some facing.
    #[inline(always)]
    fn as_any_twin(&self, twins: Twins) -> Facings<P> {
        let [upright, on_side] = self.reached;
        match twins {
            Twins::None => self.reached,
            Twins::Opposite => [upright | upright.swapped(), on_side | on_side.swapped()],
            Twins::All => [upright | on_side | (upright | on_side).swapped(); 2],
        }
    }
}
