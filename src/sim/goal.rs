//! Ends the game: by its goal first, and otherwise by a top-out.

use bevy::ecs::prelude::*;

use super::*;
use crate::rules::Goal;

pub(super) fn judge_game(mut fields: Query<(&mut Clock, &Law, &Score, &Contact, &mut Board, &mut Phase, &mut Outbox)>) {
    for (mut clock, law, score, contact, mut board, mut phase, mut outbox) in &mut fields {
        if !clock.runs() {
            continue;
        }
        let locked = contact.lock.is_some();
        outbox.locks.extend(contact.lock.iter().cloned());
        let reached = match law.set().goal {
            Goal::Endless => false,
            Goal::Seconds(seconds) => clock.tick >= law.rules.rate().tick_at(seconds),
            Goal::Lines(lines) => locked && score.lines >= lines,
            Goal::Level(level) => locked && score.level >= level,
            Goal::ClearGarbage => {
                locked && contact.lock.as_ref().is_some_and(|lock| lock.lines() > 0) && board.garbage_rows == 0
            }
        };
        let crossed = locked && law.set().top_out.line.is_some_and(|line| line.is_crossed(board.grid()));
        let ending = reached.then_some(Ending::Goal).or(contact.topped_out).or(crossed.then_some(Ending::Overflow));
        if let Some(ending) = ending {
            end_or_forgive(ending, law, &mut clock, &mut board, &mut phase, &mut outbox);
        }
    }
}

pub(super) fn end_or_forgive(
    ending: Ending,
    law: &Law,
    clock: &mut Clock,
    board: &mut Board,
    phase: &mut Phase,
    outbox: &mut Outbox,
) {
    if ending != Ending::Goal && law.set().top_out.forgiven {
        *board = Board::new(law.set().empty_grid());
        *phase = Phase::Waiting { since: clock.tick, collapse: clock.tick, until: clock.tick, rows: 0 };
        outbox.cues.push(Cue::Forgiven);
    } else {
        *phase = Phase::Over(ending);
        clock.stopped = true;
        outbox.cues.push(Cue::Ended(ending));
    }
}
