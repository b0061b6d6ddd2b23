//! Brings in the next piece or the held one, with its initial turn, and finds block-outs.

use bevy::ecs::{prelude::*, query::QueryData};

use super::{goal::Stakes, *};
use crate::{
    grid::{Facing, Grid, PieceId, Place},
    rules::{Fall, InitialTurn},
};

#[derive(QueryData)]
#[query_data(mutable)]
pub(super) struct Spawning {
    stakes: Stakes,
    active_rules: &'static mut ActiveRules,
    intent: &'static Intent,
    active: &'static mut ActivePiece,
    queue: &'static mut Queue,
    buttons: &'static mut Buttons,
    timers: &'static mut Timers,
    score: &'static mut Score,
}

pub(super) fn spawn_piece(mut fields: Query<Spawning>) {
    for field in &mut fields {
        let SpawningItem {
            mut stakes,
            mut active_rules,
            intent,

            mut active,
            mut queue,
            mut buttons,
            mut timers,
            mut score,
        } = field;
        let (in_hand, holds) = match (*stakes.phase, active.falling) {
            _ if !stakes.clock.runs() => continue,
            (Phase::Waiting { until, .. }, _) if until <= stakes.clock.tick => {
                queue.hold_spent = false;
                score.count_spawn(&active_rules, stakes.clock.tick);
                active_rules.look_up_speed(score.level, stakes.clock.tick);
                (
                    queue.take(&active_rules.rules),
                    std::mem::take(&mut buttons.kept_hold) && queue.can_hold(&active_rules),
                )
            }
            (Phase::Control, Some(falling)) if intent.hold && queue.can_hold(&active_rules) => (falling.dealt, true),
            _ => continue,
        };
        let mut dealt = in_hand;
        if holds {
            dealt = queue.held.replace(in_hand).unwrap_or_else(|| queue.take(&active_rules.rules));
            queue.hold_spent = true;
            stakes.outbox.cues.push(Cue::Held);
        }
        let piece = active_rules.rules.piece(dealt.kind);
        let facing = if active_rules.ruleset().spawn.keep_facing { active.last_facing } else { Facing::North };
        let turned = piece.spawns[(facing as usize + initial_quarters(&mut buttons, &active_rules)) % 4];
        let place = if piece.fits(stakes.board.grid(), turned) { turned } else { piece.spawns[facing as usize] };
        if active_rules.ruleset().top_out.block_out && !piece.fits(stakes.board.grid(), place) {
            active.falling = None;
            stakes.end_or_forgive(Ending::BlockOut, active_rules.ruleset());
            if stakes.clock.stopped {
                continue;
            }
        }
        timers.fall = Fall::ZERO;
        timers.soft = Fall::ZERO;
        timers.lock = Ticks::ZERO;
        if active_rules.ruleset().spawn.gravity_at_once {
            timers.fall.accrue(active_rules.speed.gravity);
        }
        buttons.latched = false;
        active.falling = Some(Falling::new(dealt, active_rules.entered(stakes.board.grid(), dealt.kind, place)));
        *stakes.phase = Phase::Control;
    }
}

fn initial_quarters(buttons: &mut Buttons, active_rules: &ActiveRules) -> usize {
    let controls = active_rules.ruleset().controls;
    let held =
        buttons.held.turn().filter(|&turn| controls.initial_turn == InitialTurn::Held && controls.turns.allows(turn));
    held.map_or(std::mem::take(&mut buttons.kept_quarters).into(), |turn| turn as usize + 1)
}

impl Queue {
    pub fn can_hold(&self, active_rules: &ActiveRules) -> bool {
        active_rules.ruleset().hold && !self.hold_spent
    }
}

impl ActiveRules {
    /// Where a piece that appears at `spawn` comes under control, after the fall that is part of appearing.
    pub fn entered(&self, grid: &Grid, kind: PieceId, spawn: Place) -> Place {
        let rules = self.ruleset().spawn;
        let gravity = if rules.gravity_at_once { self.speed.gravity.0 / Fall::ROW.0 } else { 0 };
        let floor = self.rules.piece(kind).landing(grid, spawn).y;
        Place { y: floor.max(spawn.y - i8::from(rules.step_down) - gravity as i8), ..spawn }
    }
}
