//! Plays a playfield by pressing its keys: reacts, steers for its first idea while it thinks, corrects itself, drops.
//! When the piece is down before all that is done, it stays where it has got to.

use std::vec::Drain;

use bevy::ecs::world::World;

use super::{
    BotError, BrainRunner, Choice, Move, Player, Searcher, Situation,
    memory::remembered_grid,
    perception::log_normal,
    route::{Aim, Leg, Moment, RouteLimits, Router},
    strategy::Strategy,
};
use crate::game::{
    grid::Place,
    replay::Game,
    rules::{Clearing, Fall, HardDrop, SoftDrop, Ticks},
    sim::{Button, ButtonSet, Falling, FieldView, Input, Logged, Phase, Random, Spin, Stream},
    versus::Autopilot,
};

/// How much likelier a misdrop is when the piece cannot be seen.
const BLIND_MISDROPS: f64 = 6.0;
/// A route that keeps going wrong is given up.
const MAX_REROUTES: u8 = 4;
/// A piece that falls for fewer taps' time than this gets full attention, and no fumble.
const TAPS_TO_SPARE: u32 = 8;
const HURRIED_NODES: u32 = 200;

enum PilotState {
    Watching,
    Thinking {
        until: Ticks,
    },
    /// `legs` is in reverse; `expected` is where the last one should have left the piece.
    Steering {
        target: Place,
        spin: Option<Spin>,
        legs: Vec<Leg>,
        expected: Option<Place>,
        reroutes: u8,
    },
    Dropping,
}

/// What is still to come of a choice that is being acted on already.
struct SecondThoughts {
    due: Ticks,
    choices: Vec<Choice>,
}

pub struct Pilot {
    player: Player,
    brain_runner: BrainRunner,
    random: Random,
    routers: Box<[Router; 2]>,
    single_rows: bool,
    state: PilotState,
    second_thoughts: Option<SecondThoughts>,
    /// How many pieces had locked when the one in hand appeared, and the stage and the top-outs then.
    turn: (u32, usize, u32),
    /// When the last piece locked, if a delay followed.
    locked_at: Option<Ticks>,
    /// This piece's time between taps, and when each hand is free.
    tap: Ticks,
    hands: [Ticks; 2],
    soft_drop_held: bool,
    /// The needless keys that this piece is still to get.
    fumbles: u8,
    /// It has chosen for a board that is not the real one.
    misremembers: bool,
    /// The rows of garbage under the stack.
    base: u8,
    wake: Ticks,
    keys: Vec<Logged>,
}

impl Pilot {
    pub(super) fn new(player: &Player, brain_runner: BrainRunner, seed: u64) -> Self {
        Self {
            player: player.clone(),
            brain_runner,
            random: Random::new(!seed, Stream::Player),
            routers: Box::default(),
            single_rows: false,
            state: PilotState::Watching,
            second_thoughts: None,
            turn: (0, 0, 0),
            locked_at: None,
            tap: Ticks::ONE,
            hands: [Ticks::ZERO; 2],
            soft_drop_held: false,
            fumbles: 0,
            misremembers: false,
            base: 0,
            wake: Ticks::ZERO,
            keys: Vec::new(),
        }
    }

    /// Lets it stop a piece at any row, as an outside bot may expect.
    pub(super) fn row_by_row(self) -> Self {
        Self {
            single_rows: true,
            ..self
        }
    }

    /// From now on it takes a quick look on the caller's thread, so that its game can run far ahead of the clock.
    pub fn hurry(&mut self, seed: u64) {
        let strategy = self.player.strategy();
        let strategy = Strategy {
            nodes: strategy.nodes.min(HURRIED_NODES),
            futures: 0,
            ..strategy
        };
        self.brain_runner = BrainRunner::inline(Searcher::new(strategy, seed));
        // The answer that it was waiting for will not come.
        if matches!(self.state, PilotState::Thinking { .. }) {
            self.state = PilotState::Watching;
        }
    }

    /// Plays until `tick`, the end of the game, or `max_pieces`. An error is an outside bot's forfeit.
    pub fn play(
        &mut self,
        world: &mut World,
        game: Game,
        tick: Ticks,
        max_pieces: u32,
    ) -> Result<(), BotError> {
        loop {
            game.advance(world, self.wake.min(tick));
            let field = game.view(world);
            if Self::has_done(&field, tick, max_pieces) || game.is_overworked(world) {
                return Ok(());
            }
            for Logged { tick, input } in self.act(&field, max_pieces)? {
                game.push(world, tick, input);
            }
        }
    }

    pub fn has_done(field: &FieldView, tick: Ticks, max_pieces: u32) -> bool {
        field.clock.tick >= tick || field.ending().is_some() || field.score.pieces >= max_pieces
    }

    /// When it wants to `act` again.
    pub fn wake(&self) -> Ticks {
        self.wake
    }

    /// The keys that it presses on seeing this. All are for ticks that are still to come.
    pub fn act<'a>(
        &'a mut self,
        field: &FieldView,
        max_pieces: u32,
    ) -> Result<Drain<'a, Logged>, BotError> {
        let next = field.clock.tick + Ticks::ONE;
        self.wake = self.look(field)?.max(next);
        if field.score.pieces + 1 == max_pieces && matches!(self.state, PilotState::Dropping) {
            self.wake = next;
        }
        Ok(self.keys.drain(..))
    }

    /// Looks at the playfield, presses what is due on the next tick, and says when to look again.
    fn look(&mut self, field: &FieldView) -> Result<Ticks, BotError> {
        let now = field.clock.tick;
        let turn = (
            field.score.pieces,
            field.stage_progress.stage,
            field.score.top_outs,
        );
        if turn != self.turn {
            self.turn = turn;
            self.state = PilotState::Watching;
            if std::mem::take(&mut self.soft_drop_held) {
                self.keys.push(Logged {
                    tick: now + Ticks::ONE,
                    input: Input::Release(Button::SoftDrop),
                });
            }
        }
        let Some(falling) = field.in_hand() else {
            let Phase::Waiting { since, until, .. } = *field.phase else {
                return Ok(now + field.rules().rate().ticks(16));
            };
            self.locked_at = Some(since);
            return Ok(until);
        };
        loop {
            match self.state {
                PilotState::Watching => self.notice(field),
                PilotState::Thinking { until } if now < until => {
                    return Ok(until.min(lock_time(field, falling, Fall::ZERO)));
                }
                PilotState::Thinking { .. } => match self.brain_runner.answer() {
                    Some(choices) => self.act_on(field, falling, choices?),
                    None => return Ok(now + field.rules().rate().ticks(8)),
                },
                PilotState::Steering { .. } => {
                    let hands_are_free = !self.has_keys_on_their_way(field)
                        && field.buttons.held == ButtonSet::default();
                    match self
                        .second_thoughts
                        .take_if(|thoughts| hands_are_free && thoughts.due <= now)
                    {
                        Some(thoughts) => self.decide(field, falling, &thoughts.choices),
                        None if self.fumbles > 0 && hands_are_free => {
                            return Ok(self.fumble(field, falling));
                        }
                        None => return Ok(self.steer(field, falling)),
                    }
                }
                PilotState::Dropping if !field.inputs.0.is_empty() => return Ok(now),
                PilotState::Dropping => {
                    let pull = if self.soft_drop_held {
                        field.active_rules.soft_pull(field.timing)
                    } else {
                        Fall::ZERO
                    };
                    return Ok(lock_time(field, falling, pull));
                }
            }
        }
    }

    fn varied(&mut self, ms: f64, time_spread: f64, field: &FieldView) -> Ticks {
        let stray = f64::from(self.random.below(1001) + self.random.below(1001)) / 1000.0 - 1.0;
        let factor = if time_spread > 0.0 {
            log_normal(time_spread, &mut self.random)
        } else {
            1.0
        };
        field
            .rules()
            .rate()
            .ticks((ms * (1.0 + self.player.variation * stray) * factor) as u32)
    }

    fn notice(&mut self, field: &FieldView) {
        let now = field.clock.tick;
        let spread = self.player.time_spread;
        let reaction = self.varied(self.player.reaction_ms.into(), spread, field);
        let thinking = self.varied(self.player.thinking_time(field), spread, field);
        self.tap = self
            .varied(1000.0 / self.player.taps_per_second, spread / 2.0, field)
            .max(Ticks(2));
        if self.player.fumbles > 0.0 {
            // Rounding up or down at random keeps the mean.
            self.fumbles =
                (self.player.fumbles + f64::from(self.random.below(1000)) / 1000.0) as u8;
        }
        let saw_it_coming = self.player.previews > 0 && field.active_rules.ruleset().previews > 0;
        let head_start = self
            .locked_at
            .take()
            .filter(|_| saw_it_coming)
            .map_or(Ticks::ZERO, |locked| now - locked);
        self.take_rise(field);
        let due = now + reaction + (thinking - head_start);
        let steers_early = self.player.first_glance > 0.0;
        self.second_thoughts = steers_early.then(|| SecondThoughts {
            due,
            choices: Vec::new(),
        });
        self.state = PilotState::Thinking {
            until: if steers_early { now + reaction } else { due },
        };
        if let Clearing::Zone { charge_lines, .. } = field.rules().ruleset().clearing
            && field.clearance.charge == charge_lines
        {
            self.press(Button::Zone, now + Ticks::ONE, now + Ticks::ONE);
        }
        if let Some(situation) = Situation::of(field) {
            let remembered = remembered_grid(field, self.player.memory_ms);
            self.misremembers = remembered.is_some();
            self.brain_runner.ask(Situation {
                grid: remembered.unwrap_or(situation.grid),
                ..situation
            });
        }
    }

    /// The rows that have risen under the stack since it last looked. They lift its target too.
    fn take_rise(&mut self, field: &FieldView) -> i8 {
        let base = field.board.floor + field.board.garbage_rows;
        let risen = base as i8 - std::mem::replace(&mut self.base, base) as i8;
        for choice in self
            .second_thoughts
            .iter_mut()
            .flat_map(|thoughts| &mut thoughts.choices)
        {
            choice.place.y += risen;
        }
        risen
    }

    fn limits(&self, field: &FieldView) -> RouteLimits {
        let minds_keys = field.rules().counts_faults();
        let mut limits = RouteLimits::new(
            field.active_rules,
            field.timing,
            if minds_keys {
                Aim::FewestKeys
            } else {
                Aim::Soonest
            },
        );
        limits.tap = self.tap;
        limits.slides = self.player.auto_repeat || minds_keys;
        limits.sinks = self.player.tucks;
        limits
    }

    fn moment(&self, field: &FieldView, falling: &Falling) -> Moment {
        Moment {
            place: falling.place,
            time: field.clock.tick,
            fall: field.timers.fall,
            rested: field.timers.lock,
            hands: self.hands,
        }
    }

    fn act_on(&mut self, field: &FieldView, falling: &Falling, choices: Vec<Choice>) {
        let Some(thoughts) = &mut self.second_thoughts else {
            return self.decide(field, falling, &choices);
        };
        // A hold cannot be taken back, so it waits for the final choice.
        let first_ideas: Vec<Choice> = choices
            .iter()
            .copied()
            .filter(|choice| choice.is_seen_first && !choice.hold)
            .collect();
        thoughts.choices = choices;
        self.decide(field, falling, &first_ideas);
    }

    /// They must act before the piece's place means anything.
    fn has_keys_on_their_way(&self, field: &FieldView) -> bool {
        !self.keys.is_empty()
            || field
                .inputs
                .0
                .iter()
                .any(|waiting| matches!(waiting.input, Input::Press(_)))
    }

    /// Takes the best choice that can be reached in time.
    fn decide(&mut self, field: &FieldView, falling: &Falling, choices: &[Choice]) {
        let grid = field.board.grid();
        let now = field.clock.tick;
        let limits = self.limits(field);
        let moment = self.moment(field, falling);
        let after_hold = now + self.tap;
        let risen = self.take_rise(field);
        let [own, other] = &mut *self.routers;
        let mut own = own.search(grid, field.active_rules.piece(falling), limits, moment);
        let mut other = choices.iter().find(|choice| choice.hold).map(|choice| {
            let piece = field.rules().piece(choice.kind);
            let place = field
                .active_rules
                .entered(grid, choice.kind, piece.spawns[0]);
            other.search(
                grid,
                piece,
                limits,
                Moment {
                    place,
                    time: now + Ticks::ONE,
                    fall: Fall::ZERO,
                    rested: Ticks::ZERO,
                    hands: [after_hold; 2],
                },
            )
        });
        let as_it_falls = |choice: &Choice| {
            let piece = field.rules().piece(choice.kind);
            let above = Place {
                y: grid
                    .stack_height()
                    .min(grid.rows() - piece.shape(choice.place.facing).height),
                ..choice.place
            };
            let place = if self.misremembers {
                piece.landing(grid, above)
            } else {
                choice.place.moved(0, risen)
            };
            Choice { place, ..*choice }
        };
        let chosen = choices.iter().map(as_it_falls).find_map(|choice| {
            let legs = if choice.hold {
                other.as_mut()?.route(choice.place)
            } else {
                own.route(choice.place)
            };
            legs.or_else(|| self.single_rows.then(Vec::new))
                .map(|legs| (choice, legs))
        });
        let resting = field
            .active_rules
            .piece(falling)
            .landing(grid, falling.place);
        let spin = chosen.as_ref().and_then(|(choice, _)| choice.spin);
        let (target, mut legs) = chosen
            .as_ref()
            .map_or((resting, Vec::new()), |(choice, legs)| {
                (choice.place, legs.clone())
            });
        // `steer` finds the way to a spin, once the piece is in hand.
        if spin.is_some() {
            legs.clear();
        }
        legs.reverse();
        self.state = PilotState::Steering {
            target,
            spin,
            legs,
            expected: None,
            reroutes: 0,
        };
        if chosen.is_some_and(|(choice, _)| choice.hold) {
            self.press(Button::Hold, now + Ticks::ONE, now + Ticks::ONE);
            self.hands = [after_hold; 2];
        }
    }

    fn press(&mut self, button: Button, press: Ticks, until: Ticks) {
        self.keys.push(Logged {
            tick: press,
            input: Input::Press(button),
        });
        self.keys.push(Logged {
            tick: until + Ticks::ONE,
            input: Input::Release(button),
        });
    }

    /// Presses a needless key, unless the piece is too near the stack for that to be put right.
    fn fumble(&mut self, field: &FieldView, falling: &Falling) -> Ticks {
        let now = field.clock.tick;
        let press = now + Ticks::ONE;
        let room = (falling.place.y - field.board.grid().stack_height()).max(0) as u8;
        let falls_for = Fall::ZERO.ticks_short_of(room, field.active_rules.speed.gravity);
        if falls_for.0 / TAPS_TO_SPARE < self.tap.0 {
            self.fumbles = 0;
            return now;
        }
        let hands_free = self.hands[0].max(self.hands[1]);
        if press < hands_free {
            return hands_free - Ticks::ONE;
        }
        let button = [Button::Left, Button::Right, Button::Clockwise][self.random.index(3)];
        self.press(button, press, press);
        self.hands = [press + self.tap; 2];
        self.fumbles -= 1;
        if let PilotState::Steering { legs, expected, .. } = &mut self.state {
            legs.clear();
            *expected = None;
        }
        press + Ticks::ONE
    }

    fn steer(&mut self, field: &FieldView, falling: &Falling) -> Ticks {
        let now = field.clock.tick;
        let grid = field.board.grid();
        let piece = field.active_rules.piece(falling);
        let mut limits = self.limits(field);
        let moment = self.moment(field, falling);
        let risen = self.take_rise(field);
        let must_wait = self.has_keys_on_their_way(field);
        let PilotState::Steering {
            target,
            spin,
            legs,
            expected,
            reroutes,
        } = &mut self.state
        else {
            return now;
        };
        target.y += risen;
        if must_wait {
            return now;
        }
        let astray =
            expected.is_some_and(|at| (at.facing, at.x) != (falling.place.facing, falling.place.x));
        let arrived =
            piece.canonical(piece.landing(grid, falling.place)) == piece.canonical(*target);
        let lacks_spin = spin.is_some_and(|spin| spin != spin_if_dropped(field, falling));
        if (astray || legs.is_empty() && (!arrived || lacks_spin)) && *reroutes < MAX_REROUTES {
            *reroutes += 1;
            limits.minds_spins = spin.is_some();
            let mut find = |single_rows: bool, spin: Option<Spin>| {
                limits.single_rows = single_rows;
                let mut search = self.routers[0].search(grid, piece, limits, moment);
                match spin {
                    Some(spin) => search.route_with_spin(*target, spin, field.rules().ruleset()),
                    None => search.route(*target),
                }
            };
            let mut find_with = |spin: Option<Spin>| {
                find(false, spin).or_else(|| {
                    if self.single_rows {
                        find(true, spin)
                    } else {
                        None
                    }
                })
            };
            let mut found = find_with(*spin);
            if found.is_none() && spin.take().is_some() {
                found = find_with(None);
            }
            *legs = found.unwrap_or_default();
            *expected = None;
            legs.reverse();
        }
        let Some(&leg) = legs.last() else {
            return self.drop(field, falling);
        };
        if now + Ticks::ONE < leg.press {
            return leg.press - Ticks::ONE;
        }
        legs.pop();
        *expected = Some(leg.to);
        // A press can act late, behind other keys' edges. It is held longer where stopping short would cost a fault or a tuck.
        let must_arrive = match leg.what {
            Move::Slide(_) => limits.aim == Aim::FewestKeys,
            Move::Sink => {
                field.active_rules.waits_when_resting() && !field.rules().rate().is_frames()
            }
            _ => false,
        };
        let spare = Ticks(if must_arrive { 2 } else { 0 });
        let press = now + Ticks::ONE;
        let until = now + Ticks::ONE + (leg.until - leg.press) + spare;
        match leg.what {
            Move::Turn(turn) => self.press(Button::for_turn(turn), press, until),
            Move::Tap(direction) | Move::Slide(direction) => {
                self.press(Button::for_shift(direction), press, until)
            }
            Move::Sink | Move::Down if limits.sinks_softly() => {
                self.press(Button::SoftDrop, press, until)
            }
            Move::Sink | Move::Down => {}
        }
        self.hands[usize::from(matches!(leg.what, Move::Turn(_)))] =
            (press + self.tap).max(until + Ticks(2));
        until
    }

    fn drop(&mut self, field: &FieldView, falling: &Falling) -> Ticks {
        if let Some(thoughts) = &self.second_thoughts {
            return thoughts.due.min(lock_time(field, falling, Fall::ZERO));
        }
        let next = field.clock.tick + Ticks::ONE;
        // A glance to see that the piece is in place: half a tap after the last key.
        let ready = self.hands[0].max(self.hands[1]) - Ticks(self.tap.0 / 2);
        if next < ready {
            return (ready - Ticks::ONE).min(lock_time(field, falling, Fall::ZERO));
        }
        let mut press = next;
        let blindness = if field.rules().ruleset().sight.hidden_piece {
            BLIND_MISDROPS
        } else {
            self.player.strain_without_ghost(field)
        };
        if f64::from(self.random.below(1_000_000)) < self.player.misdrop_rate * blindness * 1e6 {
            let direction = if self.random.below(2) == 0 { -1 } else { 1 };
            self.press(Button::for_shift(direction), press, press);
            press += Ticks(2);
        }
        self.state = PilotState::Dropping;
        let controls = field.active_rules.ruleset().controls;
        if controls.hard_drop != HardDrop::None {
            self.press(Button::HardDrop, press, press);
        }
        if matches!(controls.hard_drop, HardDrop::None | HardDrop::Sonic)
            && controls.soft_drop != SoftDrop::None
        {
            press += Ticks((controls.hard_drop == HardDrop::Sonic).into());
            self.keys.push(Logged {
                tick: press,
                input: Input::Press(Button::SoftDrop),
            });
            self.soft_drop_held = true;
        }
        press
    }
}

fn spin_if_dropped(field: &FieldView, falling: &Falling) -> Spin {
    let rules = field.active_rules;
    let grid = field.board.grid();
    let Some((turn, kick)) = falling.spun else {
        return Spin::None;
    };
    if !rules.rests(field.board, falling) {
        return Spin::None;
    }
    Spin::judge(
        rules.ruleset(),
        rules.piece(falling),
        grid,
        falling.place,
        turn,
        kick,
    )
}

/// A tick no later than the one on which the piece locks, if nothing but `soft` and gravity move it.
fn lock_time(field: &FieldView, falling: &Falling, soft: Fall) -> Ticks {
    let active_rules = field.active_rules;
    let gap = (falling.place.y
        - active_rules
            .piece(falling)
            .landing(field.board.grid(), falling.place)
            .y) as u64;
    let pull = active_rules.speed.gravity.0.max(1) + soft.0;
    let falling_ticks =
        (gap * Fall::ROW.0).saturating_sub(field.timers.fall.0 + field.timers.soft.0) / pull;
    let resting = match active_rules.waits_when_resting() {
        // A soft drop that does not lock leaves the piece its whole delay, unless a rule steps in.
        true if soft > Fall::ZERO && !active_rules.soft_drop_locks() => {
            (active_rules.speed.lock - field.timers.lock).min(field.ticks_until_rules_act())
        }
        _ if soft > Fall::ZERO => Ticks::ZERO,
        true => active_rules.speed.lock - field.timers.lock,
        false if gap == 0 => field.timers.fall.ticks_to_spare(active_rules.speed.gravity),
        false => Ticks::ZERO,
    };
    field.clock.tick + Ticks(falling_ticks.min(1 << 24) as u32) + resting
}

impl Autopilot for Pilot {
    fn play_until(
        &mut self,
        world: &mut World,
        game: Game,
        tick: Ticks,
    ) -> Result<(), Box<dyn std::error::Error>> {
        Ok(self.play(world, game, tick, u32::MAX)?)
    }
}

impl Player {
    /// A pilot that thinks on the caller's thread, and so repeats itself exactly for a seed.
    pub fn pilot(&self, seed: u64) -> Pilot {
        Pilot::new(
            self,
            BrainRunner::inline(Searcher::new(self.strategy(), seed)),
            seed,
        )
    }
}
