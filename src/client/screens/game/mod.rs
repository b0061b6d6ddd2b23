//! The screens of a game: playing, paused and over.

mod arena;
mod match_results;
mod pause;
mod play;
mod results;
mod review;
mod solo_results;

use bevy::prelude::*;

use super::{AppState, FrameSystems, ResultsPage, Session};

pub(super) use results::final_board;

pub(super) fn plugin(app: &mut App) {
    let screens = (
        play::show.run_if(in_state(AppState::Playing)),
        pause::show.run_if(in_state(AppState::Paused)),
        results::show.run_if(in_state(ResultsPage::Summary)),
        review::show.run_if(in_state(ResultsPage::Review)),
    );
    app.add_systems(Update, screens.run_if(resource_exists::<Session>).in_set(FrameSystems::Screen));
}
