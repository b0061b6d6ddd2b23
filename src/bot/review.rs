//! Goes through a finished game: its finesse faults, and the placements that cost most.

use std::cmp::Reverse;

use super::{Choice, Coach, Searcher, Situation, Strategy, evaluate::HOLE};
use crate::{
    replay::{Game, Track},
    rules::Ticks,
    sim::{Board, ButtonSet, Dealt, Lock, Phase, Spin, bare_world},
};

const MISTAKES_SHOWN: usize = 3;

#[derive(Clone, Debug, Default)]
pub(crate) struct Review {
    pub finesse_faults: u32,
    /// Worst first.
    pub mistakes: Vec<Mistake>,
}

#[derive(Clone, Debug)]
pub(crate) struct Mistake {
    /// When the piece appeared.
    pub tick: Ticks,
    pub board: Board,
    pub played: Lock,
    pub better: Choice,
    pub cost: i32,
}

/// `buttons` are those that the player has keys for.
pub(crate) fn review(track: &Track, buttons: ButtonSet) -> Review {
    let mut world = bare_world();
    let game = Game::load(&mut world, track);
    game.seek(&mut world, track.summary.ticks);
    let locks: Vec<Ticks> = game.tape(&world).marks.iter().map(|mark| mark.tick).collect();
    game.seek(&mut world, Ticks::ZERO);
    // With no lookahead every placement is weighed on the same scale.
    let mut searcher = Searcher::new(Strategy::advice(track.setup.rules.ruleset(), 1), 0);
    let (mut coach, mut review) = (Coach::default(), Review::default());
    coach.buttons = buttons;
    for lock_tick in locks {
        if let Phase::Waiting { until, .. } = *game.view(&world).phase {
            game.advance(&mut world, until);
        }
        let field = game.view(&world);
        let (tick, board, situation) = (field.clock.tick, field.board.clone(), Situation::of(&field));
        game.clear_outbox(&mut world);
        game.advance(&mut world, lock_tick);
        let field = game.view(&world);
        let (Some(situation), Some(played)) = (situation, field.outbox.locks.last()) else { continue };
        review.finesse_faults += u32::from(coach.judge(&situation.active_rules, field.timing, played).is_some());
        let choices = searcher.rank(&situation);
        let Dealt { kind, .. } = played.dealt;
        let canonical = field.rules().piece(kind).canonical(played.place);
        if let (Some(&better), Some(own)) =
            (choices.first(), choices.iter().find(|choice| (choice.kind, choice.place) == (kind, canonical)))
            && better.worth - own.worth >= HOLE / 2
            && played.spin == Spin::None
        {
            review.mistakes.push(Mistake {
                tick,
                board,
                played: played.clone(),
                better,
                cost: better.worth - own.worth,
            });
            review.mistakes.sort_by_key(|mistake| Reverse(mistake.cost));
            review.mistakes.truncate(MISTAKES_SHOWN);
        }
    }
    review
}
