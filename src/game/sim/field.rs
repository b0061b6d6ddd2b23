//! A playfield as one bundle: how it is made, read and copied.

use bevy::ecs::{prelude::*, query::QueryData};

use super::{
    ActivePiece, ActiveRules, Board, Buttons, Clearance, Clock, Contact, Dealt, Ending, Falling,
    Incoming, Inputs, Intent, Outbox, Phase, Queue, Score, Setup, StageProgress, Timers, Timing,
    rule_query::starting_board, stages::MeasureReader,
};
use crate::game::{
    grid::Place,
    rules::{Amount, Clearing, Garbage, Measure, Ranking, Rules, Ticks, Trigger},
};

/// Declares the bundle and its read-only view together, so that a snapshot cannot miss a component.
macro_rules! field {
    ($($name:ident: $component:ty),* $(,)?) => {
        /// The whole state of a playfield. Inserting a copy restores it.
        #[derive(Bundle, Clone, Debug, PartialEq)]
        pub struct Field {
            $(pub $name: $component,)*
        }

        /// The query for a `FieldView`.
        #[derive(QueryData)]
        pub struct FieldRef {
            $($name: &'static $component,)*
        }

        #[derive(Clone, Copy)]
        pub struct FieldView<'w> {
            $(pub $name: &'w $component,)*
        }

        impl Field {
            pub fn view(&self) -> FieldView<'_> {
                FieldView { $($name: &self.$name,)* }
            }
        }

        impl<'w> FieldView<'w> {
            pub fn of(field: FieldRefItem<'w, '_>) -> Self {
                Self { $($name: field.$name,)* }
            }

            /// Every component, for the overlay.
            pub fn components(&self) -> Vec<(&'static str, &dyn std::fmt::Debug)> {
                vec![$((stringify!($component), self.$name)),*]
            }

            pub fn snapshot(&self) -> Field {
                let field = Field { $($name: self.$name.clone(),)* };
                Field { clock: field.clock.settled(), outbox: Outbox::default(), ..field }
            }
        }
    };
}

field! {
    active_rules: ActiveRules,
    clock: Clock,
    inputs: Inputs,
    buttons: Buttons,
    timing: Timing,
    intent: Intent,
    contact: Contact,
    board: Board,
    active: ActivePiece,
    phase: Phase,
    timers: Timers,
    queue: Queue,
    score: Score,
    incoming: Incoming,
    clearance: Clearance,
    stage_progress: StageProgress,
    outbox: Outbox,
}

/// Panics unless `field` is a playfield, which only a bug can cause.
pub fn view(world: &World, field: Entity) -> FieldView<'_> {
    FieldView::of(world.entity(field).components::<FieldRef>())
}

impl FieldView<'_> {
    pub fn ending(&self) -> Option<Ending> {
        match *self.phase {
            Phase::Over(ending) => Some(ending),
            _ => None,
        }
    }

    /// The present stage's. The whole game's are `active_rules.mode`.
    pub fn rules(&self) -> &Rules {
        &self.active_rules.rules
    }

    pub fn seconds(&self) -> u32 {
        self.rules().rate().whole_seconds(self.clock.tick)
    }

    /// The piece that the player can steer now.
    pub fn in_hand(&self) -> Option<&Falling> {
        if *self.phase == Phase::Control {
            self.active.falling.as_ref()
        } else {
            None
        }
    }

    /// What a player can see of the queue.
    pub fn previews(&self) -> impl Iterator<Item = Dealt> + '_ {
        self.queue
            .next
            .iter()
            .copied()
            .take(self.active_rules.ruleset().previews.into())
    }
}

impl Field {
    pub fn new(setup: &Setup) -> Self {
        let Setup {
            rules: mode,
            seed,
            level,
            handling,
            position,
            revision,
        } = setup;
        let rules = mode.stage(0);
        let mut queue = Queue::new(rules, *seed, &position.queue);
        queue.held = position.held.map(|kind| queue.assign_colour(rules, kind));
        let falling = position.piece.map(|(kind, facing, (x, y))| {
            Falling::new(queue.assign_colour(rules, kind), Place { facing, x, y })
        });
        let mut incoming = Incoming::new(*seed);
        let board = match position.board {
            // A given piece has been checked only against an empty well.
            None if falling.is_none() || rules.ruleset().start.board.is_none() => {
                starting_board(rules, &mut incoming, Ticks::ZERO)
            }
            _ => {
                let mut board = setup.board();
                let Garbage {
                    starting_rows,
                    total,
                    ..
                } = rules.ruleset().garbage;
                board.garbage_rows = starting_rows.min(board.grid().stack_height() as u8);
                incoming.supply.to_come = total.map_or(0, |total| total - u32::from(starting_rows));
                board
            }
        };
        let zero = Ticks::ZERO;
        let weightless_until = rules
            .ruleset()
            .delays
            .first_piece
            .map_or(zero, |wait| wait.ticks(rules.rate()));
        let mut field = Self {
            active_rules: ActiveRules::new(mode, *level, *revision),
            clock: Clock::default(),
            inputs: Inputs::default(),
            buttons: Buttons::new(&Timing::new(rules, *handling)),
            timing: Timing::new(rules, *handling),
            intent: Intent::default(),
            contact: Contact::default(),
            board,
            active: ActivePiece {
                falling,
                ..ActivePiece::default()
            },
            phase: if falling.is_some() {
                Phase::Control
            } else {
                Phase::Waiting {
                    since: zero,
                    collapse: zero,
                    until: zero,
                    rows: 0,
                }
            },
            timers: Timers {
                weightless_until,
                ..Timers::default()
            },
            queue,
            score: Score::new(*level, position.lines),
            incoming,
            outbox: Outbox::default(),
            clearance: Clearance::default(),
            stage_progress: StageProgress::new(rules, *seed),
        };
        field.stage_progress.watched = field.view().measures().watch();
        field.stage_progress.plan_next_moment(rules, zero);
        field
            .stage_progress
            .announce(Trigger::StageStart, rules, zero);
        field
    }

    /// The next pass of `Step` puts its first piece in hand.
    pub fn about_to_start(mut self) -> Self {
        self.clock.timeless_due = true;
        self
    }
}

impl FieldView<'_> {
    /// The rules settle a cascade at once. This is the board as it would be by now, while one is shown.
    pub fn cascading_board(&self) -> Option<Board> {
        let Clearing::Cascade { groups, every } = self.active_rules.ruleset().clearing else {
            return None;
        };
        let Phase::Waiting {
            since,
            collapse,
            rows: 1..,
            ..
        } = *self.phase
        else {
            return None;
        };
        if self.clock.tick >= collapse {
            return None;
        }
        let mut board = Board::clone(self.clearance.before_cascade.as_ref()?);
        let every = every.ticks(self.rules().rate());
        let clear = self.active_rules.speed.clear;
        let mut time = since + clear + every;
        while time <= self.clock.tick {
            if board.loosen(groups) {
                time += every;
            } else if board.empty(board.grid().full_rows()).rows != 0 {
                time += clear;
            } else {
                break;
            }
        }
        Some(board)
    }
}

impl<'a> FieldView<'a> {
    pub fn measures(&self) -> MeasureReader<'a> {
        let Self {
            active_rules,
            clock,
            score,
            board,
            incoming,
            stage_progress,
            ..
        } = *self;
        MeasureReader {
            rules: &active_rules.rules,
            now: clock.tick,
            score,
            board,
            incoming,
            stage_progress,
        }
    }

    /// Until time alone may fire a rule, meet the goal or change the speed.
    pub fn ticks_until_rules_act(&self) -> Ticks {
        let now = self.clock.tick;
        self.stage_progress
            .next_moment
            .min(self.active_rules.speeds.next_change(now))
            - now
    }

    /// What the game is ranked by, with time in milliseconds and a grade by its index.
    pub fn ranked_figure(&self) -> Option<Amount> {
        let measures = self.measures();
        let rules = self.rules();
        match rules.ruleset().ranking {
            Ranking::Grade => Some(measures.grade().unwrap_or(0) as Amount),
            ranking => ranking.measure().map(|measure| match measure {
                Measure::Seconds => rules.rate().ms(measures.now) as Amount,
                Measure::StageSeconds => rules
                    .rate()
                    .ms(measures.now - self.stage_progress.stage_began)
                    as Amount,
                _ => measures.read(measure),
            }),
        }
    }
}
