//! A room's chat: what has been said, and the line that is being typed.

use bevy::prelude::*;

use crate::{
    client::{
        online::{AddressBook, ChatLine, Online},
        screens::captions::name_of,
        ui::{El, TextField, Ui},
    },
    net::{Act, CHAT_CHARS},
};

pub(super) const CHAT: &str = "text:chat";
const INPUT_HEIGHT: f32 = 38.0;
const LINE_HEIGHT: f32 = 20.0;

/// It outlasts a change of screen, so a round that begins loses nothing.
#[derive(Resource, Default)]
pub(super) struct Draft(TextField);

impl Draft {
    /// Lets the player type. Returns whether they pressed Enter.
    pub fn edit(&mut self, ui: &Ui, online: &mut Online) -> bool {
        let is_sent = ui.edit(CHAT, &mut self.0, CHAT_CHARS);
        if is_sent && online.visit.server.is_some() && !self.0.text().trim().is_empty() {
            online.visit.act(Act::Say(std::mem::take(&mut self.0).text()));
        }
        is_sent
    }
}

/// Oldest first.
pub(super) fn unmuted<'a>(online: &'a Online, book: &'a AddressBook) -> impl DoubleEndedIterator<Item = &'a ChatLine> {
    online.chat.iter().filter(|line| !book.is_muted(&line.from))
}

pub(super) fn chat_box(ui: &mut Ui, online: &Online, book: &AddressBook, draft: &Draft, size: Vec2) -> El {
    ui.focus.add_row([CHAT.into()]);
    let height = size.y - INPUT_HEIGHT - 8.0;
    let line = |line: &ChatLine| {
        let name = ui.text(name_of(ui, &line.from), 14.0).bold().colour(ui.look.accent).within(size.x * 0.35);
        let text = El::column(0.0).grow().child(ui.paragraph(&line.text, 14.0).colour(ui.look.text));
        El::row(8.0).rigid().align(AlignItems::Start).child(name).child(text)
    };
    let mut lines: Vec<El> = unmuted(online, book).rev().take((height / LINE_HEIGHT) as usize).map(line).collect();
    lines.reverse();
    let log = El::column(3.0).packed_to_end().clipped().width(size.x).height(height).padding(4.0, 0.0).children(lines);
    El::column(8.0).child(log).child(ui.text_box(CHAT, &draft.0, "room.say", Vec2::new(size.x, INPUT_HEIGHT)))
}

pub(super) fn hint_at_enter(ui: &mut Ui) {
    ui.confirm_hint(if ui.focus.has(CHAT) { "hint.send" } else { "hint.select" });
}
