//! A quick match has found an opponent, and waits for both players to say that they are there.

use std::time::Duration;

use bevy::prelude::*;

use super::choices;
use crate::{
    client::{
        online::Online,
        play::Beat,
        screens::{
            captions::name_of,
            online::parts::{Go, seconds_until},
        },
        ui::{Control, El, Ui},
    },
    online::protocol::RoomPhase,
};

pub(super) fn draw(
    mut ui: ResMut<Ui>,
    online: Res<Online>,
    mut announced: Local<Option<Duration>>,
    mut beats: MessageWriter<Beat>,
) {
    let Some((room, you)) = online
        .server_session
        .room
        .as_ref()
        .zip(online.server_session.you())
    else {
        return;
    };
    let RoomPhase::Confirming { until } = room.phase else {
        return;
    };
    let Some(opponent) = room.members.iter().find(|member| member.id != you.id) else {
        return;
    };
    // The player may be looking elsewhere while they wait.
    if announced.replace(until) != Some(until) {
        beats.write(Beat::Go);
        ui.focus.set(choices::Action::Ready);
    }
    let seconds_left = seconds_until(&mut ui, &online, until);
    let rating = opponent
        .rating
        .map_or_else(|| ui.say("quick.unrated"), |rating| rating.to_string());
    let name = ui
        .text(name_of(&ui, &opponent.identity), 34.0)
        .bold()
        .colour(ui.look.accent)
        .within(ui.dialog_width() * 0.7);
    let who = El::row(16.0)
        .align(AlignItems::Baseline)
        .child(name)
        .child(ui.dim(rating, 18.0));
    let state = ui.say_with(
        if you.is_ready {
            "quick.accepted"
        } else {
            "quick.asks"
        },
        &[&seconds_left],
    );
    let mut content = vec![
        ui.dialog_title(ui.say("quick.found")),
        who,
        ui.paragraph(state, 16.0),
    ];
    if !you.is_ready {
        content.push(ui.buttons([
            (Control::from(choices::Action::Ready), "quick.accept"),
            (Go::Leave.into(), "quick.decline"),
        ]));
    }
    ui.back("hint.cancel", Go::Leave);
    let outline = ui.look.accent;
    ui.show_dialog(outline, content);
}
