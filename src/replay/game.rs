//! A playfield with its tape: every input is recorded, and any moment can be gone back to.

use std::sync::Arc;

use bevy::ecs::prelude::*;

use super::{Summary, Track, is_edited, limits::Usage};
use crate::{
    rules::Ticks,
    sim::{self, Edit, Field, FieldView, Input, Inputs, Logged, Outbox, Setup},
};

/// Seeking costs at most this much simulated play.
const KEYFRAME_SECONDS: u32 = 10;
const BLOCK_INPUTS: usize = 256;

#[derive(Component, Clone)]
pub(crate) struct Tape {
    pub setup: Setup,
    /// In the order of their ticks.
    pub inputs: Vec<Logged>,
    /// One for each locked piece.
    pub marks: Vec<Mark>,
    /// The furthest tick played.
    pub end: Ticks,
    /// It holds a live edit or a cheat.
    pub is_edited: bool,
    /// Copies of the first inputs, so that an autosave costs a frame no more in a long game.
    blocks: Vec<Arc<[Logged]>>,
    /// Of `Step`, less those that only ended a slice of time.
    passes: u64,
    /// How many inputs the playfield has been given.
    fed: usize,
    keyframes: Vec<Field>,
    keyframe_every: Ticks,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Mark {
    pub tick: Ticks,
    pub lines: u32,
    pub points: u64,
}

/// The entity of a playfield that has a `Tape`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Game(pub Entity);

impl Game {
    pub fn start(world: &mut World, setup: &Setup) -> Self {
        let field = sim::spawn_field(world, setup);
        let keyframes = vec![sim::view(world, field).snapshot()];
        let keyframe_every = setup.rules.rate().tick_at(KEYFRAME_SECONDS);
        let tape = Tape {
            setup: setup.clone(),
            inputs: Vec::new(),
            marks: Vec::new(),
            end: Ticks::ZERO,
            is_edited: false,
            blocks: Vec::new(),
            passes: 0,
            fed: 0,
            keyframes,
            keyframe_every,
        };
        world.entity_mut(field).insert(tape);
        Self(field)
    }

    /// A recorded game, at its start.
    pub fn load(world: &mut World, track: &Track) -> Self {
        let game = Self::start(world, &track.setup);
        game.with_tape(world, |tape| {
            tape.inputs = track.inputs.clone();
            tape.end = track.summary.ticks;
            tape.is_edited = is_edited(&tape.inputs);
        });
        game
    }

    /// For games that nobody will seek in.
    pub fn without_keyframes(self, world: &mut World) -> Self {
        self.with_tape(world, |tape| tape.keyframe_every = Ticks::NEVER);
        self
    }

    pub fn despawn(self, world: &mut World) {
        world.despawn(self.0);
    }

    pub fn view(self, world: &World) -> FieldView<'_> {
        sim::view(world, self.0)
    }

    pub fn tape(self, world: &World) -> &Tape {
        world.entity(self.0).components::<&Tape>()
    }

    pub fn now(self, world: &World) -> Ticks {
        world.entity(self.0).components::<&sim::Clock>().tick
    }

    fn with_tape(self, world: &mut World, change: impl FnOnce(&mut Tape)) {
        if let Some(mut tape) = world.get_mut::<Tape>(self.0) {
            change(&mut tape);
        }
    }

    /// Logs an input for `tick`, or for the next tick if that has passed.
    pub fn push(self, world: &mut World, tick: Ticks, input: Input) {
        let tick = tick.max(self.now(world) + Ticks::ONE);
        // Garbage goes before the keys of its tick: which is pushed first depends on how time was sliced.
        let order = |logged: &Logged| (logged.tick, !matches!(logged.input, Input::Edit(Edit::Garbage { .. })));
        let new = Logged { tick, input };
        self.with_tape(world, |tape| {
            let before = tape.inputs.iter().rposition(|earlier| order(earlier) <= order(&new));
            let index = before.map_or(0, |index| index + 1);
            tape.is_edited |= is_edited(std::slice::from_ref(&new));
            tape.inputs.insert(index, new);
            tape.blocks.truncate(index / BLOCK_INPUTS);
        });
    }

    /// Plays on to `tick`, or to the end of the game. Returns the passes of `Step` that it took.
    pub fn advance(self, world: &mut World, tick: Ticks) -> u32 {
        let mut passes = 0;
        loop {
            let mut entity = world.entity_mut(self.0);
            let Ok((mut tape, mut inputs, outbox)) = entity.get_components_mut::<(&mut Tape, &mut Inputs, &Outbox)>()
            else {
                return passes;
            };
            let next_keyframe =
                tape.keyframes.last().map_or(Ticks::ZERO, |field| field.clock.tick) + tape.keyframe_every;
            let (stop, old_locks) = (tick.min(next_keyframe), outbox.locks.len());
            let due = tape.inputs[tape.fed..].iter().take_while(|logged| logged.tick <= stop).count();
            inputs.0.extend(tape.inputs[tape.fed..][..due].iter().cloned());
            tape.fed += due;
            let made = sim::run_until(world, self.0, stop);
            passes += made;
            let now = self.note_progress(world, old_locks, made.saturating_sub((due == 0).into()));
            if now == next_keyframe {
                let keyframe = self.view(world).snapshot();
                self.with_tape(world, |tape| tape.keyframes.push(keyframe));
            }
            if now >= tick || now < stop {
                return passes;
            }
        }
    }

    fn note_progress(self, world: &mut World, old_locks: usize, passes: u32) -> Ticks {
        let mut entity = world.entity_mut(self.0);
        let Ok((mut tape, outbox, clock)) = entity.get_components_mut::<(&mut Tape, &Outbox, &sim::Clock)>() else {
            return Ticks::ZERO;
        };
        for lock in &outbox.locks[old_locks..] {
            if lock.outcome.pieces as usize > tape.marks.len() {
                tape.marks.push(Mark {
                    tick: lock.tick,
                    lines: lock.outcome.total_lines,
                    points: lock.outcome.total_points,
                });
            }
        }
        tape.passes += u64::from(passes);
        tape.end = tape.end.max(clock.tick);
        clock.tick
    }

    pub fn clear_outbox(self, world: &mut World) {
        if let Some(mut outbox) = world.get_mut::<Outbox>(self.0) {
            outbox.clear();
        }
    }

    /// Goes to any moment, backwards or forwards, in silence.
    pub fn seek(self, world: &mut World, tick: Ticks) {
        let (tape, now) = (self.tape(world), self.now(world));
        let keyframe = &tape.keyframes[tape.keyframes.partition_point(|field| field.clock.tick <= tick) - 1];
        if tick < now || keyframe.clock.tick > now {
            let keyframe = keyframe.clone();
            self.restore(world, keyframe);
        }
        while self.now(world) < tick && self.view(world).ending().is_none() {
            self.advance(world, tick.min(self.now(world) + Ticks(10_000)));
            self.clear_outbox(world);
        }
        self.clear_outbox(world);
    }

    fn restore(self, world: &mut World, field: Field) {
        let tick = field.clock.tick;
        world.entity_mut(self.0).insert(field);
        self.with_tape(world, |tape| tape.fed = tape.inputs.partition_point(|logged| logged.tick <= tick));
    }

    /// Puts another tape of the same game in, and goes to `tick` on it.
    pub(super) fn replace_tape(self, world: &mut World, tape: Tape, tick: Ticks) {
        let start = tape.keyframes[0].clone();
        world.entity_mut(self.0).insert(tape);
        self.restore(world, start);
        self.seek(world, tick);
    }

    /// Forgets all that comes after the present, so that play can go another way.
    pub fn cut(self, world: &mut World) {
        let now = self.now(world);
        self.with_tape(world, |tape| {
            tape.inputs.truncate(tape.fed);
            tape.blocks.truncate(tape.fed / BLOCK_INPUTS);
            tape.is_edited = is_edited(&tape.inputs);
            tape.marks.retain(|mark| mark.tick <= now);
            tape.keyframes.retain(|field| field.clock.tick <= now);
            tape.end = now;
        });
    }

    /// The game up to the present.
    pub fn track(self, world: &World, player: &str) -> Track {
        let (tape, summary) = (self.tape(world), Summary::of(&self.view(world)));
        let played = tape.inputs.partition_point(|logged| logged.tick <= summary.ticks);
        Track {
            player: player.into(),
            team: None,
            setup: tape.setup.clone(),
            inputs: tape.inputs[..played].to_vec(),
            summary,
        }
    }

    /// As `track`, but the inputs are copied together when the result is called, on any thread.
    pub fn track_later(self, world: &mut World, player: String) -> impl FnOnce() -> Track + Send + use<> {
        self.with_tape(world, |tape| {
            let unshared = tape.inputs[tape.blocks.len() * BLOCK_INPUTS..].chunks_exact(BLOCK_INPUTS);
            tape.blocks.extend(unshared.map(Arc::from));
        });
        let (tape, summary) = (self.tape(world), Summary::of(&self.view(world)));
        let played = tape.inputs.partition_point(|logged| logged.tick <= summary.ticks);
        let (setup, mut blocks) = (tape.setup.clone(), tape.blocks[..played / BLOCK_INPUTS].to_vec());
        blocks.push(tape.inputs[played - played % BLOCK_INPUTS..played].into());
        move || Track { player, team: None, setup, inputs: blocks.concat(), summary }
    }
}

impl Tape {
    pub fn usage(&self) -> Usage {
        Usage { inputs: self.inputs.len(), passes: self.passes }
    }

    /// When the piece after `pieces` locked ones began.
    pub fn start_of(&self, pieces: u32) -> Option<Ticks> {
        match pieces {
            0 => Some(Ticks::ZERO),
            _ => self.marks.get(pieces as usize - 1).map(|mark| mark.tick),
        }
    }
}
