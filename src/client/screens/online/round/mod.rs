//! The screens of an online round: playing or watching, the menu over it, and its results.

mod arena;
mod menu;
mod play;
mod results;
mod small_board;

use bevy::prelude::*;

use crate::client::{
    base::{AppState, FrameSystems},
    online::Online,
    play::Session,
};

pub(super) fn plugin(app: &mut App) {
    let screens = (
        play::show.run_if(in_state(AppState::Playing)),
        menu::show.run_if(in_state(AppState::Paused)),
        results::show.run_if(in_state(AppState::GameOver)),
    );
    let is_online = resource_exists::<Online>.and_then(not(resource_exists::<Session>));
    app.init_resource::<menu::Opening>().add_systems(Update, screens.run_if(is_online).in_set(FrameSystems::Screen));
}
