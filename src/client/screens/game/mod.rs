//! The screens of a game: playing, paused and over.

mod arena;
mod brief;
mod comparing;
mod match_results;
mod pause;
mod play;
mod results;
mod review;
mod rival;
mod solo_results;

use bevy::prelude::*;

use super::{AppState, FrameSystems, ResultsPage, Session};
use crate::sim::Field;

pub(super) use results::final_board;

/// Asks for the sandbox, with this position in it.
#[derive(Message)]
pub(super) struct EditPosition(pub Box<Field>);

pub(super) fn plugin(app: &mut App) {
    app.add_message::<EditPosition>().add_plugins(review::plugin);
    let screens = (
        play::show.run_if(in_state(AppState::Playing)),
        pause::show.run_if(in_state(AppState::Paused)),
        results::show.run_if(in_state(ResultsPage::Summary)),
    );
    app.add_systems(Update, screens.run_if(resource_exists::<Session>).in_set(FrameSystems::Screen));
}
