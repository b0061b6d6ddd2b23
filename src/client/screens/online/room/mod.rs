//! A room between matches: its choices, its members and its chat.

mod bout;
mod choices;
mod club;
mod confirming;
mod invitation;
mod member_menu;
mod members;

use bevy::prelude::*;

use self::{choices::Choices, invitation::Shown, member_menu::Selected};
use super::{
    chat::{Chat, Draft, chat_box},
    parts::{Go, is_big_screen, is_up, show_waiting, title_bar},
};
use crate::{
    client::{
        base::{FrameSystems, MenuPage, Navigator, PlayPhase},
        files::Catalog,
        online::{AddressBook, Online, OnlineRequest},
        screens::online::parts::leaving,
        ui::{AddScreen, El, ScreenAction, Ui, clock},
    },
    online::protocol::{RoomKind, RoomPhase, RoomView},
};

pub(super) use members::what_is_awaited;

const GAP: f32 = 14.0;

#[derive(Clone, Debug, PartialEq)]
struct StopTyping;

impl ScreenAction for StopTyping {}

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Selected>()
        .init_resource::<Choices>()
        .init_resource::<club::Teams>();
    app.add_systems(OnEnter(MenuPage::Room), |mut selected: ResMut<Selected>| {
        selected.0 = None
    });
    app.add_plugins(invitation::plugin);
    app.add_systems(
        Update,
        choices::take_picked
            .run_if(resource_exists::<Online>)
            .in_set(FrameSystems::React),
    );
    app.add_actions(choices::act)
        .add_actions(member_menu::act)
        .add_actions(club::act);
    let screens = (
        draw.run_if(is_inside),
        (wait, confirming::draw, bout::draw).run_if(not(is_inside)),
    );
    app.add_screen(
        is_up(MenuPage::Room).and_then(not(is_big_screen)),
        screens,
        |_: In<StopTyping>, mut ui: ResMut<Ui>, online: Res<Online>| {
            ui.focus.set(choices::first(&online.server_session))
        },
    );
}

/// A ranked game has no lobby, and a quick match none until there has been a round.
fn is_inside(online: Option<Res<Online>>) -> bool {
    online.is_some_and(
        |online| match online.server_session.room.as_ref().map(|room| &room.kind) {
            Some(RoomKind::Hosted) => true,
            Some(RoomKind::Quick) => online.server_session.round.is_some(),
            Some(RoomKind::Ranked(_) | RoomKind::Tournament(_)) | None => false,
        },
    )
}

fn wait(mut ui: ResMut<Ui>, online: Res<Online>, mut requests: MessageWriter<OnlineRequest>) {
    let server_session = &online.server_session;
    let phase = server_session.room.as_ref().map(|room| room.phase);
    let is_bout = server_session
        .room
        .as_ref()
        .is_some_and(|room| matches!(room.kind, RoomKind::Tournament(_)));
    if is_bout || matches!(phase, Some(RoomPhase::Confirming { .. })) {
        return;
    }
    let is_seeking = phase == Some(RoomPhase::Seeking);
    // Whatever else has brought the player here is over.
    if !is_seeking && !server_session.is_entering() && server_session.round.is_none() {
        requests.write(OnlineRequest::Leave(online.page_outside()));
        return;
    }
    if is_seeking {
        ui.shortcut(
            KeyCode::KeyP,
            GamepadButton::North,
            "room.practise",
            Go::WarmUp,
        );
    }
    let (title, more) = if is_seeking {
        (
            ui.say("room.seeking"),
            clock((ui.now - ui.entered).as_millis() as u64, 0),
        )
    } else {
        (
            ui.say(if online.has_connected {
                "room.entering"
            } else {
                "online.connecting"
            }),
            online.destination.server.short(),
        )
    };
    show_waiting(
        &mut ui,
        title,
        more,
        if online.has_connected {
            Go::Leave
        } else {
            Go::Disconnect
        },
    );
}

fn draw(
    mut ui: ResMut<Ui>,
    online: Res<Online>,
    draft: Res<Draft>,
    selected: Res<Selected>,
    choices: Res<Choices>,
    catalog: Res<Catalog>,
    book: Res<AddressBook>,
    teams: Res<club::Teams>,
    mut invitation: ResMut<Shown>,
    mut navigator: Navigator,
) {
    let server_session = &online.server_session;
    let Some(room) = &server_session.room else {
        return;
    };
    let is_round_on = room.phase == RoomPhase::Round
        && server_session
            .round
            .as_ref()
            .is_some_and(|round| round.outcome.is_none());
    // Somebody who is typing has been sent on already, with their text.
    if is_round_on && !ui.focus.is_typing() {
        navigator.play(PlayPhase::Countdown);
    }
    ui.start_on(choices::first(server_session));
    let link = choices
        .link(server_session)
        .filter(|_| room.kind == RoomKind::Hosted);
    if let Some(link) = &link
        && invitation.is_enlarged
    {
        let title = room_name(&ui, room);
        return invitation.show_large(&mut ui, link, title);
    }
    let member = selected.0.and_then(|id| room.member(id));
    let (halves, list_size, side) = ui.halves(420.0);
    let rows = match member {
        Some(member) => member_menu::rows(&ui, &online, &book, member, list_size.x),
        None => choices.rows(&ui, server_session, &catalog, &teams, list_size.x),
    };
    let menu = ui.list(rows, list_size);
    let members_size = Vec2::new(side.x, ((side.y - GAP) * 0.6).floor());
    let members = members::draw(&mut ui, &online, room, &book, members_size);
    let below = side.y - members_size.y - GAP;
    let code_side = below.min(side.x * 0.36);
    let code = link.map(|link| invitation.small(&mut ui, &link, code_side));
    let chat_width = side.x - if code.is_some() { code_side + GAP } else { 0.0 };
    let chat = chat_box(
        &mut ui,
        &online,
        &book,
        &draft,
        Vec2::new(chat_width, below),
    );
    let chat = El::row(0.0)
        .spread()
        .align(AlignItems::End)
        .width(side.x)
        .child(chat)
        .children(code);
    ui.shortcut(KeyCode::KeyT, None, "hint.chat", Chat::Begin);
    if member.is_some() {
        ui.back("hint.back", member_menu::Action::Close);
    } else if ui.focus.is_typing() {
        ui.back("hint.back", StopTyping);
    } else {
        ui.back("room.leave", leaving(room, server_session.you()));
    }
    let title = title_bar(
        &ui,
        &online,
        room_name(&ui, room),
        room.settings.title.clone(),
    );
    ui.show_page(
        title,
        halves
            .child(menu)
            .child(El::column(GAP).child(members).child(chat)),
    );
}

pub(super) fn room_name(ui: &Ui, room: &RoomView) -> String {
    match &room.kind {
        RoomKind::Hosted => ui.say_with("room.named", &[&room.code.to_string()]),
        RoomKind::Quick => ui.say("online.quick"),
        RoomKind::Tournament(code) => ui.say_with("cup.named", &[&code.to_string()]),
        RoomKind::Ranked(board) => ui.say(if board.date().is_some() {
            "online.daily"
        } else {
            "online.ranked"
        }),
    }
}
