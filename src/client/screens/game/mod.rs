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
pub(super) mod touch;

use bevy::prelude::*;

use crate::{client::play::Session, game::sim::Field};

pub(super) use arena::crowd::{CrowdBoard, Enlarge, crowd, flanks};
pub(super) use arena::{Arena, SeatNote, header_height, win_marks};
pub(super) use play::draw as draw_round;
pub(super) use results::{free_key, offer_inspection};

/// Asks for the sandbox, with this position in it.
#[derive(Message)]
pub(super) struct EditPosition(pub Box<Field>);

pub(super) fn plugin(app: &mut App) {
    app.add_message::<EditPosition>();
    app.add_plugins((
        play::plugin,
        brief::plugin,
        touch::plugin,
        pause::plugin,
        results::plugin,
        review::plugin,
    ));
}

/// An online round has a menu and results of its own, in `screens/online/round/`.
fn is_local(session: Option<Res<Session>>) -> bool {
    session.is_some_and(|session| {
        !session.plan.purpose.is_online() && !session.plan.purpose.is_warm_up()
    })
}
