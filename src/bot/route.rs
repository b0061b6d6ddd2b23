//! The keys, and the time, that it takes to bring a piece to a placement.

use std::{cmp::Reverse, collections::BinaryHeap};

use super::is_open;
use crate::{
    grid::{Facing, Grid, MAX_COLUMNS, Piece, Place, Turn, landing_row},
    rules::{Fall, Locking, Ruleset, SoftDrop, Ticks},
    sim::{ActiveRules, Button, ButtonSet, Spin, Timing},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Move {
    /// One press of a shift key; -1 is left.
    Tap(i8),
    /// A shift key held for auto-repeat.
    Slide(i8),
    Turn(Turn),
    /// Down to the stack, without locking.
    Sink,
    Down,
}

/// One move of a route: its key is down from `press` up to and including `until`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Leg {
    pub what: Move,
    pub press: Ticks,
    pub until: Ticks,
    pub to: Place,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Aim {
    /// Time does not count, and a key is held only to the wall.
    FewestKeys,
    Soonest,
}

/// How the piece falls and how fast the player's hands are.
#[derive(Clone, Copy)]
pub(super) struct RouteLimits {
    pub aim: Aim,
    pub tap: Ticks,
    pub slides: bool,
    pub sinks: bool,
    pub single_rows: bool,
    /// Keeps every way into a place and not only the best, as `route_with_spin` needs.
    pub minds_spins: bool,
    /// The shifts and turns that the player has keys for.
    pub buttons: ButtonSet,
    timing: Timing,
    gravity: Fall,
    soft: Fall,
    /// The ticks before a soft drop's first row.
    soft_start: Ticks,
    locking: Locking,
    lock: Ticks,
}

impl RouteLimits {
    pub fn new(active_rules: &ActiveRules, timing: &Timing, aim: Aim) -> Self {
        let soft_start = match active_rules.ruleset().controls.soft_drop {
            SoftDrop::Latched { first, .. } => first.ticks(active_rules.rules.rate()) - Ticks::ONE,
            _ => Ticks::ZERO,
        };
        Self {
            aim,
            tap: Ticks(2),
            slides: true,
            sinks: false,
            single_rows: false,
            minds_spins: false,
            buttons: ButtonSet::ALL,
            timing: *timing,
            gravity: if aim == Aim::Soonest { active_rules.speed.gravity } else { Fall::ZERO },
            soft: if active_rules.soft_drop_locks() { Fall::ZERO } else { active_rules.soft_pull(timing) },
            soft_start,
            locking: active_rules.ruleset().locking,
            lock: active_rules.speed.lock,
        }
    }

    fn can_stop_slides(&self) -> bool {
        self.aim == Aim::Soonest && self.timing.every > Ticks::ZERO
    }

    /// Whether going down is done with the soft drop, and not by waiting.
    pub fn sinks_softly(&self) -> bool {
        self.soft > self.gravity
    }
}

/// A piece on its way. Gravity has been paid up to and including `time`.
#[derive(Clone, Copy)]
pub(super) struct Moment {
    pub place: Place,
    pub time: Ticks,
    pub fall: Fall,
    pub rested: Ticks,
    /// When the shifting hand and the turning hand can next press.
    pub hands: [Ticks; 2],
}

#[derive(Clone, Copy)]
struct Stop {
    now: Moment,
    /// The row that it would land in.
    floor: i8,
    keys: u16,
    came_by: Option<(u32, Leg)>,
    /// The kick of the last turn.
    kick: u8,
}

#[derive(Clone, Copy, Default)]
struct Visits {
    /// Of two pieces over the same landing, the one that got there first has the other's options too.
    seen_rows: u64,
    /// The row and the cost of the last stop put in `open`. No dearer one need follow it.
    offered: (u64, u64),
}

/// A search that goes only as far as it has been asked to, and can be asked again.
#[derive(Default)]
pub(super) struct Router {
    stops: Vec<Stop>,
    open: BinaryHeap<Reverse<(u64, u32)>>,
    /// By column and facing, for pieces in the air and for resting ones.
    visits: Vec<Visits>,
    /// The rows at which the piece fits, by facing and column.
    free: [[u64; MAX_COLUMNS]; 4],
    /// Landings found so far, each with the best stop above it.
    landings: Vec<(Place, u32)>,
}

pub(super) struct Search<'a> {
    router: &'a mut Router,
    grid: &'a Grid,
    piece: &'a Piece,
    limits: RouteLimits,
    start: Moment,
    scope: Scope,
}

/// Which moves a search is trying.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Scope {
    Unbegun,
    /// Only those that bring the piece nearer this place. It is a tenth of the work, and nearly always enough.
    Towards(Place),
    Everything,
}

impl Router {
    pub fn search<'a>(
        &'a mut self,
        grid: &'a Grid,
        piece: &'a Piece,
        limits: RouteLimits,
        start: Moment,
    ) -> Search<'a> {
        Search { router: self, grid, piece, limits, start, scope: Scope::Unbegun }
    }

    fn reset(&mut self, grid: &Grid, piece: &Piece) {
        self.stops.clear();
        self.open.clear();
        self.landings.clear();
        let width = grid.width() as usize;
        self.visits.clear();
        self.visits.resize(2 * Facing::ALL.len() * width, Visits::default());
        for (free, facing) in self.free.iter_mut().zip(Facing::ALL) {
            grid.find_free_rows(piece.shape(facing), free);
        }
    }
}

// Copying a `Stop` in and out of the small methods would cost more than their work, so they are inlined.
impl Search<'_> {
    /// The moves after which a drop lands the piece on the cells of `target`.
    pub fn route(&mut self, target: Place) -> Option<Vec<Leg>> {
        let target = self.piece.canonical(target);
        // Where a slide cannot stop short, the quickest way may be to the wall and back.
        let is_straightforward = self.limits.can_stop_slides() && is_open(self.grid, self.piece, target);
        if is_straightforward && self.scope == Scope::Unbegun {
            self.begin(Scope::Towards(target));
            if let Some(legs) = self.go_on_to(target) {
                return Some(legs);
            }
        }
        self.begin(Scope::Everything);
        self.go_on_to(target)
    }

    fn begin(&mut self, scope: Scope) {
        if std::mem::replace(&mut self.scope, scope) != scope {
            self.router.reset(self.grid, self.piece);
            let floor = self.piece.landing(self.grid, self.start.place).y;
            self.offer(Stop { now: self.start, floor, keys: 0, came_by: None, kick: 0 });
        }
    }

    fn go_on_to(&mut self, target: Place) -> Option<Vec<Leg>> {
        let mut found = self.router.landings.iter().find(|landing| landing.0 == target).map(|landing| landing.1);
        while found.is_none() {
            found = self.visit_next()?.filter(|(landing, _)| *landing == target).map(|(_, index)| index);
        }
        found.map(|index| self.legs_to(index))
    }

    #[inline(always)]
    fn tries_turn(&self, from: Place, turn: Turn) -> bool {
        let Scope::Towards(target) = self.scope else { return true };
        let faces_it = |facing: Facing| self.piece.canonical(Place { facing, ..from }).facing == target.facing;
        !faces_it(from.facing) && (faces_it(from.facing.turned(turn)) || faces_it(from.facing.turned(Turn::Half)))
    }

    #[inline(always)]
    fn tries_shift(&self, from: Place, direction: i8) -> bool {
        let Scope::Towards(target) = self.scope else { return true };
        let twice_the_middle = |at: Place| 2 * at.x + self.piece.shape(at.facing).width;
        // A turn that is still to come can move the middle by half a column.
        let slack = i8::from(self.piece.canonical(from).facing != target.facing);
        direction * (twice_the_middle(target) - twice_the_middle(from)) + slack > 0
    }

    /// As `route`, and the piece locks with just this spin.
    pub fn route_with_spin(&mut self, target: Place, spin: Spin, rules: &Ruleset) -> Option<Vec<Leg>> {
        self.begin(Scope::Everything);
        while self.visit_next().is_some() {}
        let spin_of = |stop: &Stop| match stop.came_by {
            Some((_, Leg { what: Move::Turn(turn), to, .. })) if to.y == stop.floor => {
                Spin::judge(rules, self.piece, self.grid, to, turn, stop.kick)
            }
            _ => Spin::None,
        };
        let arrives =
            |(_, stop): &(usize, &Stop)| self.landing_of(stop) == self.piece.canonical(target) && spin_of(stop) == spin;
        let (index, _) =
            self.router.stops.iter().enumerate().filter(arrives).min_by_key(|(_, stop)| self.cost_of(stop))?;
        Some(self.legs_to(index as u32))
    }

    /// Goes on from the best open stop, and returns its landing if that stop is new. `None` when none is open.
    fn visit_next(&mut self) -> Option<Option<(Place, u32)>> {
        let Reverse((_, index)) = self.router.open.pop()?;
        let stop = self.router.stops[index as usize];
        let (visits, row) = self.visits(&stop);
        if visits.seen_rows & row != 0 {
            return Some(None);
        }
        visits.seen_rows |= row;
        let landing = (self.landing_of(&stop), index);
        self.router.landings.push(landing);
        if self.scope != Scope::Towards(landing.0) {
            self.expand(index, stop);
        }
        Some(Some(landing))
    }

    fn landing_of(&self, stop: &Stop) -> Place {
        self.piece.canonical(Place { y: stop.floor, ..stop.now.place })
    }

    fn legs_to(&self, index: u32) -> Vec<Leg> {
        let came_by = |index: u32| self.router.stops[index as usize].came_by;
        let mut legs: Vec<Leg> =
            std::iter::successors(came_by(index), |&(before, _)| came_by(before)).map(|(_, leg)| leg).collect();
        legs.reverse();
        legs
    }

    fn cost_of(&self, stop: &Stop) -> u64 {
        let (time, keys) = (u64::from(stop.now.time.0), u64::from(stop.keys));
        if self.limits.aim == Aim::Soonest { time << 16 | keys } else { keys << 32 | time }
    }

    #[inline(always)]
    fn visits(&mut self, stop: &Stop) -> (&mut Visits, u64) {
        let Place { facing, x, y } = stop.now.place;
        let row = if self.limits.single_rows { y } else { stop.floor };
        let index = 2 * (Facing::ALL.len() * x as usize + facing as usize) + usize::from(y == stop.floor);
        (&mut self.router.visits[index], 1 << row)
    }

    #[inline(always)]
    fn offer(&mut self, stop: Stop) {
        let cost = self.cost_of(&stop);
        let (visits, row) = self.visits(&stop);
        if visits.seen_rows & row == 0 && (visits.offered.0 != row || cost < visits.offered.1) {
            visits.offered = (row, cost);
            self.router.open.push(Reverse((cost, self.router.stops.len() as u32)));
        } else if !self.limits.minds_spins {
            return;
        }
        self.router.stops.push(stop);
    }

    fn expand(&mut self, index: u32, from: Stop) {
        let RouteLimits { tap, timing, slides, sinks, single_rows, buttons, .. } = self.limits;
        // A key acts on the tick after `time`, and the key before it has had that tick already.
        let earliest = from.now.time + Ticks(1 + u32::from(from.came_by.is_some()));
        let [shift_at, turn_at] = from.now.hands.map(|ready| ready.max(earliest));
        let arrive = |search: &mut Self, mut stop: Stop, what: Move, press: Ticks, until: Ticks| {
            stop.came_by = Some((index, Leg { what, press, until, to: stop.now.place }));
            stop.keys += u16::from(!matches!(what, Move::Sink | Move::Down));
            search.offer(stop);
        };
        if let Some(mut ready) = self.wait(from, turn_at) {
            ready.now.hands[1] = turn_at + tap;
            for turn in [Turn::Clockwise, Turn::Anticlockwise, Turn::Half] {
                if buttons.has(Button::for_turn(turn))
                    && self.tries_turn(ready.now.place, turn)
                    && let Some((place, kick)) = self.piece.turn(self.grid, ready.now.place, turn)
                {
                    arrive(self, Stop { kick, ..self.steered(ready, place) }, Move::Turn(turn), turn_at, turn_at);
                }
            }
        }
        let Some(mut ready) = self.wait(from, shift_at) else { return };
        ready.now.hands[0] = shift_at + tap;
        for direction in [-1, 1].into_iter().filter(|&direction| buttons.has(Button::for_shift(direction))) {
            let Some(mut stop) = self.shift(ready, direction) else { continue };
            arrive(self, stop, Move::Tap(direction), shift_at, shift_at);
            let mut repeat_at = shift_at + timing.delay.max(Ticks::ONE);
            while let Some(next) =
                self.wait(stop, repeat_at).filter(|_| slides).and_then(|waited| self.shift(waited, direction))
            {
                stop = next;
                stop.now.hands[0] = stop.now.hands[0].max(repeat_at + Ticks(tap.0 / 2 + 1));
                if self.limits.can_stop_slides() || self.shift(stop, direction).is_none() {
                    arrive(self, stop, Move::Slide(direction), shift_at, repeat_at);
                }
                repeat_at += timing.every;
            }
        }
        let gap = ready.now.place.y - ready.floor;
        for (what, rows) in [(Move::Sink, gap), (Move::Down, 1)] {
            if gap > 0 && self.scope == Scope::Everything && if what == Move::Sink { sinks } else { single_rows } {
                let until = shift_at + self.sinking_time(ready.now.fall, rows);
                let hands = [until + Ticks(2), ready.now.hands[1]];
                let now = Moment {
                    place: ready.now.place.moved(0, -rows),
                    time: until - Ticks::ONE,
                    fall: Fall::ZERO,
                    rested: Ticks::ZERO,
                    hands,
                };
                arrive(self, Stop { now, ..ready }, what, shift_at, until);
            }
        }
    }

    fn sinking_time(&self, fall: Fall, rows: i8) -> Ticks {
        let RouteLimits { soft, soft_start, gravity, .. } = self.limits;
        let ticks = |rows: i8, head_start: Fall, pull: Fall| {
            (Fall::ROW.0 * rows as u64).saturating_sub(head_start.0).div_ceil(pull.0.max(1))
        };
        match self.limits.sinks_softly() {
            true => soft_start + Ticks(ticks(rows - 1, Fall::ZERO, soft).min(1 << 24) as u32),
            false => Ticks(ticks(rows, fall, gravity).min(1 << 24) as u32) - Ticks::ONE,
        }
    }

    #[inline(always)]
    fn shift(&self, stop: Stop, direction: i8) -> Option<Stop> {
        if !self.tries_shift(stop.now.place, direction) {
            return None;
        }
        let place = stop.now.place.moved(direction * self.piece.stride, 0);
        let free = self.router.free[place.facing as usize].get(place.x as usize).filter(|_| self.piece.stride != 0)?;
        (free >> place.y & 1 == 1).then(|| self.steered(stop, place))
    }

    #[inline(always)]
    fn steered(&self, mut stop: Stop, place: Place) -> Stop {
        stop.now.place = place;
        stop.floor = landing_row(self.router.free[place.facing as usize][place.x as usize], place.y);
        if let Locking::MoveReset { .. } = self.limits.locking {
            stop.now.rested = Ticks::ZERO;
        }
        stop
    }

    /// Lets gravity work until a key acts on `tick`. `None` if the piece has locked by then.
    #[inline(always)]
    fn wait(&self, mut stop: Stop, tick: Ticks) -> Option<Stop> {
        let RouteLimits { gravity, locking, lock, .. } = self.limits;
        let ticks = tick - Ticks::ONE - stop.now.time;
        let owed = stop.now.fall.0.saturating_add(gravity.0.saturating_mul(ticks.0.into()));
        let (rows, gap) = (owed / Fall::ROW.0, (stop.now.place.y - stop.floor) as u64);
        if locking == Locking::BlockedFall && rows > gap {
            return None;
        }
        if rows > 0 && gap > 0 {
            stop.now.rested = Ticks::ZERO;
        }
        let falling = stop.now.fall;
        stop.now.fall = Fall(owed % Fall::ROW.0);
        if locking != Locking::BlockedFall && rows >= gap && gravity > Fall::ZERO {
            let in_the_air = (gap * Fall::ROW.0).saturating_sub(falling.0).div_ceil(gravity.0);
            stop.now.rested += ticks - Ticks(in_the_air as u32);
            stop.now.fall = Fall::ZERO;
            if stop.now.rested >= lock {
                return None;
            }
        }
        stop.now.place.y -= rows.min(gap) as i8;
        stop.now.time += ticks;
        Some(stop)
    }
}
