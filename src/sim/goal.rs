//! Ends the game: by its goal first, and otherwise by a top-out.

use bevy::ecs::{prelude::*, query::QueryData};

use super::*;
use crate::rules::Goal;

#[derive(QueryData)]
#[query_data(mutable)]
pub(super) struct Judged {
    clock: &'static mut Clock,
    active_rules: &'static ActiveRules,
    score: &'static Score,
    contact: &'static Contact,
    board: &'static mut Board,
    phase: &'static mut Phase,
    outbox: &'static mut Outbox,
}

pub(super) fn judge_game(mut fields: Query<Judged>) {
    for field in &mut fields {
        let JudgedItem { mut clock, active_rules, score, contact, mut board, mut phase, mut outbox } = field;
        if !clock.runs() {
            continue;
        }
        let locked = contact.lock.is_some();
        outbox.locks.extend(contact.lock.iter().cloned());
        let reached = match active_rules.ruleset().goal {
            Goal::Endless => false,
            Goal::Seconds(seconds) => clock.tick >= active_rules.rules.rate().tick_at(seconds),
            Goal::Lines(lines) => locked && score.lines >= lines,
            Goal::Level(level) => locked && score.level >= level,
            Goal::ClearGarbage => {
                locked && contact.lock.as_ref().is_some_and(|lock| lock.lines() > 0) && board.garbage_rows == 0
            }
        };
        let crossed = locked && active_rules.ruleset().top_out.line.is_some_and(|line| line.is_crossed(board.grid()));
        let ending = reached.then_some(Ending::Goal).or(contact.topped_out).or(crossed.then_some(Ending::Overflow));
        if let Some(ending) = ending {
            end_or_forgive(ending, active_rules, &mut clock, &mut board, &mut phase, &mut outbox);
        }
    }
}

pub(super) fn end_or_forgive(
    ending: Ending,
    active_rules: &ActiveRules,
    clock: &mut Clock,
    board: &mut Board,
    phase: &mut Phase,
    outbox: &mut Outbox,
) {
    if ending != Ending::Goal && active_rules.ruleset().top_out.forgiven {
        *board = Board::new(active_rules.ruleset().empty_grid());
        *phase = Phase::Waiting { since: clock.tick, collapse: clock.tick, until: clock.tick, rows: 0 };
        outbox.cues.push(Cue::Forgiven);
    } else {
        *phase = Phase::Over(ending);
        clock.stopped = true;
        outbox.cues.push(Cue::Ended(ending));
    }
}
