//! Undo and redo in the game being played.

use bevy::prelude::*;

use super::{Mode, Session, sync_buttons};

pub(super) fn travel(world: &mut World, backwards: bool) {
    let moved = world.resource_scope(|world, mut session: Mut<Session>| {
        let game = session.game();
        session.coaching.hint = None;
        session.saved_at = None;
        if backwards { session.undo.undo(world, game) } else { session.undo.redo(world, game) }
    });
    if moved {
        // Rules that allow undo and also keep records must not rank a game that used it.
        let plan = &mut world.resource_mut::<Session>().into_inner().plan;
        if plan.mode == Mode::Ranked && plan.rules.ruleset().ranking != crate::rules::Ranking::Unranked {
            plan.mode = Mode::Practice;
        }
        sync_buttons(world);
    }
}
