//! The menu and the chat, over a round that goes on.

use bevy::prelude::*;

use super::arena::Arena;
use crate::{
    client::{
        base::{Jobs, Navigator, PlayPhase},
        online::{AddressBook, Online, OnlineRequest},
        screens::{
            MenuPage,
            online::{
                boards::wish_for,
                chat::{CHAT, Draft, chat_box, hint_at_enter, unmuted},
                parts::{Line, ROW, list_of},
            },
        },
        ui::{El, FOOT, Ui},
    },
    net::{Act, RoomKind},
};

const RESUME: &str = "round.resume";
const RETRY: &str = "results.retry";
const GIVE_UP: &str = "round.give-up";
const MUTE: &str = "member.mute";
const LEAVE: &str = "room.leave";
const WIDTH: f32 = 380.0;
const CHAT_HEIGHT: f32 = 190.0;

/// What the player came for.
#[derive(Resource, Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Opening {
    #[default]
    Menu,
    Chat,
}

pub(super) fn show(
    mut ui: ResMut<Ui>,
    mut online: ResMut<Online>,
    arena: Arena,
    (mut book, mut draft, opening): (ResMut<AddressBook>, ResMut<Draft>, Res<Opening>),
    jobs: Res<Jobs>,
    mut requests: MessageWriter<OnlineRequest>,
    mut navigator: Navigator,
) {
    let has_chatted = draft.edit(&ui, &mut online);
    let Some((room, round)) = online.visit.room.as_ref().zip(online.visit.round.as_ref()) else { return };
    let board = if let RoomKind::Ranked(board) = &room.kind { Some(board) } else { None };
    let is_playing = round.own_seat().is_some_and(|seat| arena.is_in(seat));
    let own = online.visit.you().map(|you| &you.identity);
    let speaker =
        unmuted(&online, &book).rfind(|line| Some(&line.from) != own).and_then(|line| line.from.name()).cloned();
    let plain = |key: &str| Line::keyed(&ui, key, String::new());
    let mut lines = vec![plain(RESUME)];
    lines.extend(board.map(|_| plain(RETRY)).or(is_playing.then(|| plain(GIVE_UP))));
    lines.extend(speaker.as_ref().map(|name| Line::keyed(&ui, MUTE, name.to_string())));
    lines.push(plain(LEAVE));
    let size = Vec2::new(WIDTH, lines.len() as f32 * ROW);
    let menu = list_of(&mut ui, lines, size);
    let chat = board.is_none().then(|| chat_box(&mut ui, &online, &book, &draft, Vec2::new(WIDTH, CHAT_HEIGHT)));
    if ui.entered == ui.now && *opening == Opening::Chat {
        ui.focus.set(CHAT);
    }
    ui.hint("↑ ↓", "hint.choose");
    hint_at_enter(&mut ui);
    if ui.back(RESUME) || ui.focus.pressed(RESUME) || ui.focus.key("Start") || has_chatted && is_playing {
        navigator.play(PlayPhase::Countdown);
    } else if let Some(board) = board.filter(|_| ui.focus.pressed(RETRY)) {
        requests.write(OnlineRequest::Enter(wish_for(board)));
    } else if ui.focus.pressed(LEAVE) {
        requests.write(OnlineRequest::Leave(MenuPage::Hall));
    }
    let note = El::row(0.0).centred().height(34.0).child(ui.dim(ui.say("round.goes-on"), 14.0).within(WIDTH));
    let panel = ui.panel().padding(12.0, 12.0).outline(ui.look.line).child(note).child(menu).children(chat);
    // To one side, so that the player's own board stays in view.
    let place = El::column(0.0)
        .centred()
        .align(AlignItems::End)
        .at(0.0, 0.0)
        .width(ui.size.x - 24.0)
        .height(ui.size.y - FOOT + 40.0);
    let screen = arena.draw(&mut ui, &online, &book, round).child(place.child(panel));
    ui.show(screen);
    if ui.focus.pressed(GIVE_UP) {
        online.visit.act(Act::GiveUp);
        navigator.play(PlayPhase::Countdown);
    } else if let Some(name) = speaker.filter(|_| ui.focus.pressed(MUTE)) {
        book.change(&jobs, move |contacts| contacts.set_muted(&name, true));
    }
}
