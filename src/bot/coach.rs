//! Finesse: whether a piece was placed with the fewest keys that its ruleset allows.

use super::{
    Move,
    route::{Aim, Moment, RouteLimits, Router},
};
use crate::{
    grid::{Grid, Piece, Place},
    rules::{Fall, Ticks},
    sim::{ActiveRules, Button, ButtonSet, Lock, Timing},
};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct FinesseFault {
    pub pressed: u16,
    pub better: Vec<Move>,
}

pub(crate) struct Coach {
    router: Box<Router>,
    /// Those that the player has keys for. It advises no others.
    pub buttons: ButtonSet,
}

impl Default for Coach {
    fn default() -> Self {
        Self { router: Box::default(), buttons: ButtonSet::ALL }
    }
}

impl Coach {
    /// The fewest moves from `start` to above `target`. Going down is a last resort, and is not counted.
    pub fn fewest_keys(
        &mut self,
        active_rules: &ActiveRules,
        timing: &Timing,
        grid: &Grid,
        piece: &Piece,
        start: Place,
        target: Place,
    ) -> Option<Vec<Move>> {
        let start =
            Moment { place: start, time: Ticks::ZERO, fall: Fall::ZERO, rested: Ticks::ZERO, hands: [Ticks::ZERO; 2] };
        let mut limits = RouteLimits::new(active_rules, timing, Aim::FewestKeys);
        limits.buttons = self.buttons;
        let legs = [false, self.buttons.has(Button::SoftDrop)].into_iter().find_map(|sinks| {
            limits.sinks = sinks;
            self.router.search(grid, piece, limits, start).route(target)
        });
        Some(legs?.iter().map(|leg| leg.what).collect())
    }

    pub fn judge(&mut self, active_rules: &ActiveRules, timing: &Timing, lock: &Lock) -> Option<FinesseFault> {
        // From a row a frame on, the piece is on the stack before open-air keys could be pressed.
        if active_rules.speed.gravity.times(20) >= active_rules.twenty_g() {
            return None;
        }
        let better = self.fewest_keys(
            active_rules,
            timing,
            &lock.before,
            active_rules.rules.piece(lock.dealt.kind),
            lock.entered,
            lock.place,
        )?;
        // A spin may land where a plain drop could, and is worth its keys.
        let needed = better.iter().filter(|&&what| what != Move::Sink).count();
        (usize::from(lock.presses) > needed && lock.spin == crate::sim::Spin::None)
            .then_some(FinesseFault { pressed: lock.presses, better })
    }
}
