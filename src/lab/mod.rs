//! Batches of simulated games, and what they say about a curve.

mod fit;
mod html;
mod report;
mod survival;

use std::{
    num::NonZero,
    ops::Range,
    sync::{
        Mutex,
        atomic::{AtomicU32, Ordering},
    },
};

use bevy::ecs::world::World;

pub(crate) use fit::{Fitted, fit};
pub(crate) use html::html;
pub(crate) use report::{CAVEAT, Row, csv};
pub(crate) use survival::{Point, Survival};

use crate::{
    bot::Player,
    replay::Game,
    rules::{Level, Ticks},
    sim::{Ending, FieldView, Random, Setup, bare_world},
};

pub(crate) const DEFAULT_MAX_PIECES: u32 = 2000;
/// Replays hold no more than this, so simulated games stop there too.
const MAX_SECONDS: u32 = 24 * 60 * 60 - 1;

/// One player on one ruleset.
#[derive(Clone)]
pub(crate) struct Trial {
    /// Its seed is the series': every game gets one of its own from it.
    pub setup: Setup,
    pub player: Player,
    pub max_pieces: u32,
    pub max_seconds: u32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Outcome {
    pub level: Level,
    /// Where it was on the curve: the level, or the second for a curve by time.
    pub position: Level,
    pub lines: u32,
    pub pieces: u32,
    pub score: u64,
    pub seconds: f64,
    /// `None` if it was stopped.
    pub ending: Option<Ending>,
}

impl Outcome {
    pub fn of(field: &FieldView) -> Self {
        let (score, tick) = (field.score, field.clock.tick);
        Self {
            level: score.level,
            position: field.law.speeds.position(score.level, tick),
            lines: score.lines,
            pieces: score.pieces,
            score: score.points,
            seconds: field.rules().rate().seconds(tick),
            ending: field.ending(),
        }
    }

    pub fn died(&self) -> bool {
        self.ending.is_some_and(|ending| ending != Ending::Goal)
    }
}

impl Trial {
    pub fn new(setup: Setup, player: &Player, max_pieces: u32) -> Self {
        Self { setup, player: player.clone(), max_pieces, max_seconds: MAX_SECONDS }
    }

    pub fn seed_of(&self, game: u32) -> u64 {
        Random::nth_seed(self.setup.seed, game)
    }

    /// Plays one game through the real rules, and leaves it in the world.
    pub fn play(&self, world: &mut World, seed: u64) -> Game {
        let game = Game::start(world, &Setup { seed, ..self.setup.clone() }).without_keyframes(world);
        let mut pilot = self.player.pilot(seed);
        let (rate, mut until) = (self.setup.rules.rate(), Ticks::ZERO);
        while game.now(world) == until && until < rate.tick_at(self.max_seconds) {
            until = (until + rate.tick_at(10)).min(rate.tick_at(self.max_seconds));
            // Only an outside bot can fail.
            let _ = pilot.play(world, game, until, self.max_pieces);
            game.clear_outbox(world);
        }
        game
    }

    pub fn outcome(&self, world: &mut World, index: u32) -> Outcome {
        let game = self.play(world, self.seed_of(index));
        let outcome = Outcome::of(&game.view(world));
        game.despawn(world);
        outcome
    }

    pub fn first_position(&self) -> Level {
        self.setup.rules.speeds().position(self.setup.level, Ticks::ZERO)
    }
}

pub(crate) fn all_cores() -> usize {
    std::thread::available_parallelism().map_or(1, NonZero::get)
}

/// Does `work` for every index, on `threads` threads that each have a world of their own.
/// The results are in the order of the indices, however the work was shared.
pub(crate) fn in_parallel<T: Send>(
    indices: Range<u32>,
    threads: usize,
    work: impl Fn(&mut World, u32) -> T + Sync,
) -> Vec<T> {
    let next = AtomicU32::new(indices.start);
    let results: Mutex<Vec<Option<T>>> = Mutex::new(indices.clone().map(|_| None).collect());
    std::thread::scope(|scope| {
        for _ in 0..threads.min(indices.len()) {
            scope.spawn(|| {
                let mut world = bare_world();
                for index in std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed))
                    .take_while(|index| indices.contains(index))
                {
                    let result = work(&mut world, index);
                    if let Ok(mut results) = results.lock() {
                        results[(index - indices.start) as usize] = Some(result);
                    }
                }
            });
        }
    });
    results.into_inner().unwrap_or_default().into_iter().flatten().collect()
}

pub(crate) fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.into_iter().collect();
    values.sort_by(f64::total_cmp);
    match values.len() {
        0 => 0.0,
        count => values[(count - 1) / 2].midpoint(values[count / 2]),
    }
}

#[cfg(test)]
mod tests;
