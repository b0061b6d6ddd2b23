//! Finesse: whether a piece was placed with the fewest keys that its ruleset allows.

use super::{
    Move,
    route::{Aim, Conditions, Moment, Router},
};
use crate::{
    grid::{Grid, Piece, Place},
    rules::{Fall, Ticks},
    sim::{Law, Lock, Timing},
};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct FinesseFault {
    pub pressed: u16,
    pub better: Vec<Move>,
}

#[derive(Default)]
pub(crate) struct Coach {
    router: Box<Router>,
}

impl Coach {
    /// The fewest moves from `start` to above `target`. Going down is a last resort, and is not counted.
    pub fn fewest_keys(
        &mut self,
        law: &Law,
        timing: &Timing,
        grid: &Grid,
        piece: &Piece,
        start: Place,
        target: Place,
    ) -> Option<Vec<Move>> {
        let start =
            Moment { place: start, time: Ticks::ZERO, fall: Fall::ZERO, rested: Ticks::ZERO, hands: [Ticks::ZERO; 2] };
        let mut conditions = Conditions::new(law, timing, Aim::FewestKeys);
        let legs = [false, true].into_iter().find_map(|sinks| {
            conditions.sinks = sinks;
            self.router.search(grid, piece, conditions, start).route(target)
        });
        Some(legs?.iter().map(|leg| leg.what).collect())
    }

    pub fn judge(&mut self, law: &Law, timing: &Timing, lock: &Lock) -> Option<FinesseFault> {
        // From a row a frame on, the piece is on the stack before open-air keys could be pressed.
        if law.speed.gravity.times(20) >= law.twenty_g() {
            return None;
        }
        let better =
            self.fewest_keys(law, timing, &lock.before, law.rules.piece(lock.dealt.kind), lock.entered, lock.place)?;
        // A spin may land where a plain drop could, and is worth its keys.
        let needed = better.iter().filter(|&&what| what != Move::Sink).count();
        (usize::from(lock.presses) > needed && lock.spin == crate::sim::Spin::None)
            .then_some(FinesseFault { pressed: lock.presses, better })
    }
}
