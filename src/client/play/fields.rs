//! How plain systems read playfields.

use bevy::{ecs::system::SystemParam, prelude::*};

use crate::{
    replay::{Game, Tape},
    sim::{FieldRef, FieldView},
};

#[derive(SystemParam)]
pub(in crate::client) struct Fields<'w, 's>(Query<'w, 's, (FieldRef, &'static Tape)>);

impl Fields<'_, '_> {
    pub fn get(&self, game: Game) -> Option<FieldView<'_>> {
        self.0.get(game.0).ok().map(|(field, _)| FieldView::of(field))
    }

    pub fn tape(&self, game: Game) -> Option<&Tape> {
        self.0.get(game.0).ok().map(|(_, tape)| tape)
    }
}
