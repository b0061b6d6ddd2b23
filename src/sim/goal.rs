//! Ends the game: by its goal first, and otherwise by a top-out.

use bevy::ecs::{prelude::*, query::QueryData};

use super::*;
use crate::rules::{Goal, Ruleset};

/// All that the end of a game, or a forgiven top-out, changes.
#[derive(QueryData)]
#[query_data(mutable)]
pub(super) struct Stakes {
    pub clock: &'static mut Clock,
    pub board: &'static mut Board,
    pub phase: &'static mut Phase,
    pub outbox: &'static mut Outbox,
    incoming: &'static mut Incoming,
    mends: &'static mut Mends,
}

pub(super) fn judge_game(mut fields: Query<(&ActiveRules, &Score, &Contact, Stakes)>) {
    for (active_rules, score, contact, mut stakes) in &mut fields {
        if !stakes.clock.runs() {
            continue;
        }
        let (rules, locked) = (active_rules.ruleset(), contact.lock.is_some());
        stakes.outbox.locks.extend(contact.lock.iter().cloned());
        let reached = match rules.goal {
            Goal::Endless => false,
            Goal::Seconds(seconds) => stakes.clock.tick >= active_rules.rules.rate().tick_at(seconds),
            Goal::Lines(lines) => locked && score.lines >= lines,
            Goal::Level(level) => locked && score.level >= level,
            Goal::ClearGarbage => {
                let is_dug = stakes.board.garbage_rows == 0 && stakes.incoming.wiped_rows == 0;
                is_dug && contact.lock.as_ref().is_some_and(|lock| lock.lines() > 0)
            }
        };
        let crossed = locked && rules.top_out.line.is_some_and(|line| line.is_crossed(stakes.board.grid()));
        let ending = reached.then_some(Ending::Goal).or(contact.topped_out).or(crossed.then_some(Ending::Overflow));
        if let Some(ending) = ending {
            stakes.end_or_forgive(ending, rules);
        }
    }
}

impl StakesItem<'_, '_> {
    pub fn end_or_forgive(&mut self, ending: Ending, rules: &Ruleset) {
        if ending == Ending::Goal || !rules.top_out.forgiven {
            *self.phase = Phase::Over(ending);
            self.clock.stopped = true;
            self.outbox.cues.push(Cue::Ended(ending));
            return;
        }
        if rules.goal == Goal::ClearGarbage && self.mends.apply(Revision::Second) {
            self.incoming.wiped_rows = self.incoming.wiped_rows.saturating_add(self.board.garbage_rows);
        }
        let now = self.clock.tick;
        *self.board = Board::new(rules.empty_grid());
        *self.phase = Phase::Waiting { since: now, collapse: now, until: now, rows: 0 };
        self.outbox.cues.push(Cue::Forgiven);
    }
}
