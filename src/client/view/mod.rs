//! Draws a playfield from its state: the well, its effects, and the figures round it.

mod blocks;
mod call_out;
mod effects;
mod hud;
mod layout;
mod well;

use bevy::{ecs::system::SystemParam, prelude::*};

pub(super) use blocks::block;
pub(super) use effects::Effects;
pub(super) use hud::Hud;
pub(super) use layout::Layout;
pub(super) use well::{Well, is_in_danger};

use super::FrameSystems;
use crate::{
    replay::{Game, Tape},
    sim::{FieldRef, FieldView},
};

/// Reads playfields from a system.
#[derive(SystemParam)]
pub(super) struct Fields<'w, 's>(Query<'w, 's, (FieldRef, &'static Tape, Option<&'static Effects>)>);

impl Fields<'_, '_> {
    pub fn get(&self, game: Game) -> Option<FieldView<'_>> {
        self.0.get(game.0).ok().map(|(field, ..)| FieldView::of(field))
    }

    pub fn tape(&self, game: Game) -> Option<&Tape> {
        self.0.get(game.0).ok().map(|(_, tape, _)| tape)
    }

    pub fn effects(&self, game: Game) -> Option<&Effects> {
        self.0.get(game.0).ok()?.2
    }
}

pub(super) fn plugin(app: &mut App) {
    app.register_required_components::<Tape, Effects>()
        .add_systems(Update, effects::start_effects.in_set(FrameSystems::React));
}
