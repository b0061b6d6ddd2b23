//! What is said over a game that is played while the player waits on a server.

use bevy::prelude::*;

use super::room::{room_name, what_is_awaited};
use crate::client::{
    base::{AppState, FrameSystems},
    online::Online,
    play::Session,
    screens::game::draw_round,
    ui::{El, Ui},
};

const WIDTH: f32 = 250.0;

pub(super) fn plugin(app: &mut App) {
    let is_warming_up = |session: Option<Res<Session>>| {
        session.is_some_and(|session| session.plan.purpose.is_warm_up())
    };
    let is_up = in_state(AppState::Playing)
        .and_then(resource_exists::<Online>)
        .and_then(is_warming_up);
    app.add_systems(
        Update,
        draw.after(draw_round)
            .run_if(is_up)
            .in_set(FrameSystems::Screen),
    );
}

fn draw(mut ui: ResMut<Ui>, online: Res<Online>) {
    let session = &online.server_session;
    let (place, awaited) = match (&session.room, session.tournament()) {
        (Some(room), _) => (
            room_name(&ui, room),
            what_is_awaited(&mut ui, &online, room),
        ),
        (None, Some(view)) => (
            ui.say_with("cup.named", &[&view.code.to_string()]),
            ui.say("cup.you-wait"),
        ),
        (None, None) => return,
    };
    let card = ui
        .panel()
        .padding(16.0, 10.0)
        .at(ui.size.x - WIDTH - 20.0, 12.0)
        .width(WIDTH);
    let awaited = El::text(awaited, 14.0, ui.look.accent).within(WIDTH - 32.0);
    let card = card.child(
        El::column(2.0)
            .child(ui.text(place, 16.0).bold().within(WIDTH - 32.0))
            .child(awaited),
    );
    ui.add_layer(card);
}
