//! Simulated games of one player on one ruleset, and how each ends.

use bevy::ecs::world::World;

use crate::{
    bot::Player,
    replay::Game,
    rules::{Amount, Level, Ticks},
    sim::{Ending, FieldView, Random, Setup},
};

pub(crate) const DEFAULT_MAX_PIECES: u32 = 2000;
/// Replays hold no more than this, so simulated games stop there too.
const MAX_SECONDS: u32 = 24 * 60 * 60 - 1;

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
    /// What it is ranked by, if it counts.
    pub figure: Option<Amount>,
}

impl Outcome {
    pub fn of(field: &FieldView) -> Self {
        let (score, tick) = (field.score, field.clock.tick);
        Self {
            level: score.level,
            position: field.active_rules.speeds.position(score.pace_level(), tick),
            lines: score.lines,
            pieces: score.pieces,
            score: score.points,
            seconds: field.rules().rate().seconds(tick),
            ending: field.ending(),
            figure: field
                .ranked_figure()
                .filter(|_| !field.rules().ruleset().ranking.prefers_less() || field.ending() == Some(Ending::Goal)),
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
        while game.now(world) == until
            && until < rate.tick_at(self.max_seconds)
            && !game.tape(world).usage().is_nearly_full()
        {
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
