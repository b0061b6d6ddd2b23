//! The menu and the chat, over a round that goes on.

use bevy::prelude::*;

use super::header::header;
use crate::{
    client::{
        base::{Jobs, Navigator, PlayPhase},
        online::{AddressBook, Online, join_request_for},
        screens::{
            game::Arena,
            online::{
                chat::{Draft, chat_box, unmuted},
                parts::{Go, leaving},
            },
        },
        ui::{El, Question, ScreenAction, Ui},
    },
    online::protocol::{Act, HostAct, Name, RoomKind},
};

const WIDTH: f32 = 380.0;
const CHAT_HEIGHT: f32 = 190.0;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Action {
    Resume,
    GiveUp,
    CallOff,
    Mute(Name),
}

impl ScreenAction for Action {}

pub(super) fn draw(
    mut ui: ResMut<Ui>,
    online: Res<Online>,
    mut arena: Arena,
    book: Res<AddressBook>,
    draft: Res<Draft>,
) {
    let Some(room) = &online.server_session.room else {
        return;
    };
    let mut rows = vec![ui.row(Action::Resume, "round.resume")];
    if let RoomKind::Ranked(board) = &room.kind {
        rows.push(ui.row(Go::Enter(join_request_for(board)), "results.retry"));
    } else if arena.is_playing() {
        rows.push(ui.row(
            Question::new("ask.give-up", "round.give-up", Action::GiveUp),
            "round.give-up",
        ));
    }
    if arena.is_watching() {
        rows.push(ui.row(Go::WarmUp, "room.practise"));
    }
    if online.server_session.is_host() {
        rows.push(ui.row(
            Question::new("ask.call-off", "room.call-off", Action::CallOff),
            "room.call-off",
        ));
    }
    let own = online.server_session.you().map(|you| &you.identity);
    if let Some(speaker) = unmuted(&online, &book)
        .rfind(|line| Some(&line.from) != own && line.text().is_some())
        .and_then(|line| line.from.name())
    {
        rows.push(
            ui.row(Action::Mute(speaker.clone()), "member.mute")
                .detail(speaker.to_string()),
        );
    }
    rows.push(ui.row(leaving(room, online.server_session.you()), "room.leave"));
    let menu = ui.short_list(rows, WIDTH);
    let has_chat = !matches!(room.kind, RoomKind::Ranked(_));
    let chat = has_chat.then(|| {
        chat_box(
            &mut ui,
            &online,
            &book,
            &draft,
            Vec2::new(WIDTH, CHAT_HEIGHT),
        )
    });
    ui.back("round.resume", Action::Resume);
    ui.focus.bind(GamepadButton::Start, Action::Resume);

    let note = El::row(0.0)
        .centred()
        .height(34.0)
        .child(ui.dim(ui.say("round.goes-on"), 14.0).within(WIDTH));
    let panel = ui
        .panel()
        .padding(12.0, 12.0)
        .outline(ui.look.line)
        .child(note)
        .child(menu)
        .children(chat);
    // To one side, so that the player's own board stays in view.
    let place = El::column(0.0)
        .centred()
        .align(AlignItems::End)
        .at(0.0, 0.0)
        .width(ui.size.x - 24.0)
        .height(ui.size.y - ui.foot() + 40.0);
    let screen = arena
        .draw(&mut ui, false)
        .child(header(&mut ui, &arena, &online, &book))
        .child(place.child(panel));
    ui.show(screen);
}

pub(super) fn act(
    In(action): In<Action>,
    mut online: ResMut<Online>,
    mut book: ResMut<AddressBook>,
    jobs: Res<Jobs>,
    mut navigator: Navigator,
) {
    match action {
        Action::Resume => navigator.play(PlayPhase::Countdown),
        Action::GiveUp => {
            online.server_session.act(Act::GiveUp);
            navigator.play(PlayPhase::Countdown);
        }
        Action::CallOff => online.server_session.act(Act::Host(HostAct::CallOff)),
        Action::Mute(name) => book.change(&jobs, move |contacts| contacts.set_muted(&name, true)),
    }
}
