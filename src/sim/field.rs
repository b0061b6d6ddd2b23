//! A playfield as one bundle: how it is set up, read and copied.

use bevy::ecs::prelude::*;
use serde::{Deserialize, Serialize};

use super::*;
use crate::{
    data::{Fault, within},
    grid::{Cell, Facing, PieceId, Place},
    rules::{Level, MAX_LEVEL, Rules},
};

/// All that a game starts from.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Setup {
    pub rules: Rules,
    pub seed: u64,
    pub level: Level,
    pub handling: Handling,
    pub position: Position,
}

/// A start other than the empty well.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Position {
    /// Replaces the ruleset's own starting board. A piece's letter gives a cell that piece's colour.
    pub board: Option<Vec<String>>,
    /// The piece in hand: its kind, facing and bottom-left corner.
    pub piece: Option<(PieceId, Facing, Cell)>,
    pub held: Option<PieceId>,
    pub queue: Vec<PieceId>,
    pub lines: u32,
}

impl Setup {
    pub fn new(rules: &Rules, seed: u64) -> Self {
        let level = rules.set().levels.first;
        Self { rules: rules.clone(), seed, level, handling: Handling::default(), position: Position::default() }
    }

    /// Starts at `level` instead of the ruleset's first.
    pub fn at_level(self, level: Option<Level>) -> Result<Self, String> {
        let (levels, level) = (self.rules.set().levels, level.unwrap_or(self.level));
        match (levels.first..=levels.last).contains(&level) {
            true => Ok(Self { level, ..self }),
            false => Err(format!(
                "{} has no level {level}: its levels are {} to {}",
                self.rules.name(),
                levels.first,
                levels.last
            )),
        }
    }

    /// A setup from a file or a script must pass this before it is played.
    pub fn validate(&self) -> Result<(), Fault> {
        let Position { board, piece, held, queue, lines } = &self.position;
        within("level", self.level, 0..=MAX_LEVEL)?;
        within("lines", *lines, 0..=1_000_000)?;
        within("queue", queue.len(), 0..=100_000)?;
        self.handling.validate().map_err(|fault| fault.under("handling"))?;
        let kinds = queue.iter().copied().chain(*held).chain(piece.map(|piece| piece.0));
        kinds
            .into_iter()
            .try_for_each(|kind| within("piece", usize::from(kind.0), 0..=self.rules.pieces().len() - 1))?;
        let grid = self.rules.set().empty_grid();
        let rows = board.as_deref().unwrap_or_default();
        if rows.len() > grid.rows() as usize || rows.iter().any(|row| row.chars().count() != grid.width() as usize) {
            return Err(Fault::new(
                "board",
                format!("allowed are up to {} rows of {} cells each", grid.rows(), grid.width()),
            ));
        }
        match *piece {
            Some((kind, facing, (x, y)))
                if !self.rules.piece(kind).fits(self.board().grid(), Place { facing, x, y }) =>
            {
                Err(Fault::new("piece", "it overlaps the board or lies outside the well"))
            }
            _ => Ok(()),
        }
    }

    fn board(&self) -> Board {
        let mut board = Board::new(self.rules.set().empty_grid());
        for (y, row) in self.position.board.iter().flatten().rev().enumerate() {
            for (x, mark) in row.chars().enumerate().filter(|(_, mark)| *mark != '.') {
                let kind = self.rules.piece_named(mark.encode_utf8(&mut [0; 4]));
                board.set((x as i8, y as i8), Some(kind.map_or(Paint::GARBAGE, |kind| Paint(kind.0))));
            }
        }
        board
    }
}

/// Declares the bundle and its read-only view together, so that a snapshot cannot miss a component.
macro_rules! field {
    ($($name:ident: $component:ty),* $(,)?) => {
        /// The whole state of a playfield. Inserting a copy restores it.
        #[derive(Bundle, Clone, Debug, PartialEq)]
        pub(crate) struct Field {
            $(pub $name: $component,)*
        }

        /// The query for a `FieldView`.
        pub(crate) type FieldRef = ($(&'static $component,)*);

        #[derive(Clone, Copy)]
        pub(crate) struct FieldView<'w> {
            $(pub $name: &'w $component,)*
        }

        impl Field {
            pub fn view(&self) -> FieldView<'_> {
                FieldView { $($name: &self.$name,)* }
            }
        }

        impl<'w> FieldView<'w> {
            pub fn of(($($name,)*): ($(&'w $component,)*)) -> Self {
                Self { $($name,)* }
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
    law: Law,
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
    outbox: Outbox,
}

/// Panics unless `field` is a playfield, which only a bug can cause.
pub(crate) fn view(world: &World, field: Entity) -> FieldView<'_> {
    FieldView::of(world.entity(field).components::<FieldRef>())
}

impl FieldView<'_> {
    pub fn ending(&self) -> Option<Ending> {
        match *self.phase {
            Phase::Over(ending) => Some(ending),
            _ => None,
        }
    }

    pub fn rules(&self) -> &Rules {
        &self.law.rules
    }

    pub fn seconds(&self) -> u32 {
        self.rules().rate().whole_seconds(self.clock.tick)
    }

    /// The piece that the player can steer now.
    pub fn in_hand(&self) -> Option<&Falling> {
        self.active.falling.as_ref().filter(|_| *self.phase == Phase::Control)
    }

    /// What a player can see of the queue.
    pub fn previews(&self) -> impl Iterator<Item = Dealt> + '_ {
        self.queue.next.iter().copied().take(self.law.set().previews.into())
    }
}

impl Field {
    pub fn new(setup: &Setup) -> Self {
        let Setup { rules, seed, level, handling, position } = setup;
        let speeds = rules.speeds().clone();
        let mut queue = Queue::new(rules, *seed, &position.queue);
        queue.held = position.held.map(|kind| queue.dress(rules, kind));
        let falling =
            position.piece.map(|(kind, facing, (x, y))| Falling::new(queue.dress(rules, kind), Place { facing, x, y }));
        let mut incoming = Incoming::new(*seed);
        let mut board = setup.board();
        if position.board.is_none() {
            incoming.lay_starting_rows(&mut board, rules.set().garbage.starting_rows);
        } else {
            board.garbage_rows = rules.set().garbage.starting_rows.min(board.grid().stack_height() as u8);
        }
        let zero = Ticks::ZERO;
        let weightless_until = rules.set().delays.first_piece.map_or(zero, |wait| wait.ticks(rules.rate()));
        Self {
            law: Law { rules: rules.clone(), speed: speeds.at(speeds.position(*level, zero)), speeds },
            clock: Clock::default(),
            inputs: Inputs::default(),
            buttons: Buttons::new(&Timing::new(rules, *handling)),
            timing: Timing::new(rules, *handling),
            intent: Intent::default(),
            contact: Contact::default(),
            board,
            active: ActivePiece { falling, ..ActivePiece::default() },
            phase: if falling.is_some() {
                Phase::Control
            } else {
                Phase::Waiting { since: zero, collapse: zero, until: zero, rows: 0 }
            },
            timers: Timers { weightless_until, ..Timers::default() },
            queue,
            score: Score::new(*level, position.lines),
            incoming,
            outbox: Outbox::default(),
        }
    }
}
