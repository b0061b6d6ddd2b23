//! What an online round adds to the one round screen, and its own menu and results.

mod header;
mod menu;
mod play;
mod results;
mod watching;

use bevy::prelude::*;

use super::parts::is_big_screen;
use crate::client::{
    base::{AppState, FrameSystems, ResultsPage},
    online::Online,
    play::{GameResult, Session},
    screens::game::draw_round,
    ui::AddScreen,
};

pub(super) fn plugin(app: &mut App) {
    let is_up = |state: AppState| {
        in_state(state)
            .and_then(resource_exists::<Online>)
            .and_then(is_online)
    };
    app.add_systems(
        Update,
        header::note_seats
            .run_if(resource_exists::<Online>)
            .in_set(FrameSystems::React),
    );
    app.add_screen(
        is_up(AppState::Playing).and_then(not(is_big_screen)),
        (play::draw, watching::draw).chain().after(draw_round),
        play::act,
    );
    app.add_actions(watching::enlarge);
    app.add_systems(
        Update,
        watching::choose_a_seat
            .run_if(is_up(AppState::Playing).and_then(not(is_big_screen)))
            .in_set(FrameSystems::React),
    );
    app.add_screen(is_up(AppState::Paused), menu::draw, menu::act);
    app.add_screen(
        is_up(AppState::GameOver)
            .and_then(not(is_big_screen))
            .and_then(in_state(ResultsPage::Summary))
            .and_then(resource_exists::<GameResult>),
        results::draw,
        results::act,
    );
}

fn is_online(session: Option<Res<Session>>) -> bool {
    session.is_some_and(|session| session.plan.purpose.is_online())
}
