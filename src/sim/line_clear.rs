//! Finds and collapses full rows, and starts the wait for the next piece.

use bevy::ecs::prelude::*;

use super::*;

pub(super) fn clear_lines(mut fields: Query<(&Clock, &ActiveRules, &mut Board, &mut Contact, &mut Phase)>) {
    for (clock, active_rules, mut board, mut contact, mut phase) in &mut fields {
        let Some(lock) = contact.lock.as_mut().filter(|_| clock.runs()) else { continue };
        while let Some(clear) = board.clear_full_rows() {
            lock.clears.push(clear);
        }
        let rows = lock.filled_rows();
        lock.outcome.all_clear = rows != 0 && board.grid().used_rows() == 0;
        if lock.spin == Spin::Mini && lock.lines() >= 3 {
            lock.spin = Spin::Full;
        }
        let collapse = clock.tick + if rows == 0 { Ticks::ZERO } else { active_rules.speed.clear };
        *phase =
            Phase::Waiting { since: clock.tick, collapse, until: collapse + entry_delay(active_rules, lock), rows };
    }
}

fn entry_delay(active_rules: &ActiveRules, lock: &Lock) -> Ticks {
    let (_, row) = active_rules.rules.piece(lock.dealt.kind).centre_at(lock.place);
    let reached = active_rules.ruleset().delays.entry_by_row.iter().filter(|(from, _)| i16::from(*from) <= row.into());
    active_rules.speed.entry
        + reached.max_by_key(|(from, _)| *from).map_or(Ticks::ZERO, |(_, more)| more.ticks(active_rules.rules.rate()))
}
