//! Everything that can act on a playfield from outside.

use std::{collections::VecDeque, sync::Arc};

use bevy::ecs::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{
    data::{Fault, within},
    grid::{Cell, PieceId, Turn},
    rules::{Curve, Level, Ticks},
};

/// A button of the game, whichever key it is bound to.
// Replays store the discriminants: add new buttons at the end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Button {
    /// Shifts the piece left.
    Left,
    /// Shifts the piece right.
    Right,
    /// Makes the piece fall faster.
    SoftDrop,
    /// Drops the piece and locks it.
    HardDrop,
    /// Turns the piece clockwise.
    Clockwise,
    /// Turns the piece anticlockwise.
    Anticlockwise,
    /// Turns the piece by half a circle.
    HalfTurn,
    /// Swaps the piece with the held one.
    Hold,
    /// Raises the level, where the player sets it.
    Faster,
    /// Lowers the level, where the player sets it.
    Slower,
}

impl Button {
    pub(crate) const ALL: [Self; 10] = [
        Self::Left,
        Self::Right,
        Self::SoftDrop,
        Self::HardDrop,
        Self::Clockwise,
        Self::Anticlockwise,
        Self::HalfTurn,
        Self::Hold,
        Self::Faster,
        Self::Slower,
    ];

    pub(crate) fn for_turn(turn: Turn) -> Self {
        [Self::Clockwise, Self::HalfTurn, Self::Anticlockwise][turn as usize]
    }

    pub(crate) fn for_shift(direction: i8) -> Self {
        if direction < 0 { Self::Left } else { Self::Right }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Input {
    Press(Button),
    Release(Button),
    /// The button was already down when play began: no press, and auto-repeat is charged.
    Held(Button),
    Edit(Edit),
    Nudge(Nudge),
}

/// A change to a playfield that is not a button.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Edit {
    /// An attack, which may enter the board after `wait`.
    Garbage {
        rows: u8,
        wait: Ticks,
    },
    Retune(Arc<Curve>),
    Handling(Handling),
    Paint {
        cell: Cell,
        filled: bool,
    },
    NextPiece(PieceId),
    Level(Level),
}

/// One action of a script, done while no time passes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Nudge {
    Tap(Button),
    Lower(u8),
    GravityStep,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Logged {
    /// The first tick at which it may act.
    pub tick: Ticks,
    pub input: Input,
}

/// Inputs that have not acted yet, oldest first.
#[derive(Component, Clone, Debug, Default, PartialEq)]
pub(crate) struct Inputs(pub VecDeque<Logged>);

/// The player's own feel, where the rules leave it to them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Handling {
    /// The delay before auto-repeat, and the time between repeats, where 0 is straight to the wall.
    pub das_ms: u16,
    pub arr_ms: u16,
    /// Times gravity; 0 is instant.
    pub soft_drop_factor: u8,
    /// Auto-repeat rests for this long after a turn or a hard drop.
    pub repeat_cut_ms: u16,
    /// A hard drop is ignored for this long after a piece has locked by itself.
    pub drop_guard_ms: u16,
    pub initial_turn: bool,
    pub initial_hold: bool,
}

impl Default for Handling {
    fn default() -> Self {
        Self {
            das_ms: 167,
            arr_ms: 33,
            soft_drop_factor: 20,
            repeat_cut_ms: 0,
            drop_guard_ms: 0,
            initial_turn: true,
            initial_hold: true,
        }
    }
}

impl Handling {
    pub fn validate(&self) -> Result<(), Fault> {
        let times = [
            ("das_ms", self.das_ms),
            ("arr_ms", self.arr_ms),
            ("repeat_cut_ms", self.repeat_cut_ms),
            ("drop_guard_ms", self.drop_guard_ms),
        ];
        times.into_iter().try_for_each(|(name, ms)| within(name, ms, 0..=5000))
    }
}
