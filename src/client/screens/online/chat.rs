//! A room's chat: what has been said, and the line that is being typed.

use std::time::Duration;

use bevy::prelude::*;

use crate::{
    client::{
        base::{FrameSystems, Navigator, Notices, PlayPhase},
        controls::Stroke,
        online::{AddressBook, ChatLine, Online, Said},
        play::Fields,
        screens::captions::name_of,
        ui::{AddScreen, Control, El, ScreenAction, TextField, Ui},
    },
    online::protocol::CHAT_CHARS,
};

const LINE_HEIGHT: f32 = 20.0;
const BAR_ROOM: f32 = 16.0;

/// It outlasts a change of screen, so a round that begins loses nothing.
#[derive(Resource, Default)]
pub(super) struct Draft {
    field: TextField,
    /// How many of the latest lines are scrolled out of view.
    scrolled_back: usize,
    /// When it was scrolled. Later lines do not move what is being read.
    scrolled_at: Duration,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Chat {
    Type(Stroke),
    Send,
    /// Gives the box the focus.
    Begin,
    /// Leaves this many of the latest lines out of view.
    ScrollBack(usize),
    /// The scroll bar has been dragged this far along.
    Drag(f32),
}

impl ScreenAction for Chat {}

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Draft>().add_actions(act);
    app.add_systems(
        Update,
        take_back_refused
            .run_if(resource_exists::<Online>)
            .in_set(FrameSystems::Receive),
    );
}

pub(super) fn chat_field() -> Control {
    Control::text_field(Chat::Send, Chat::Type)
}

fn act(
    In(action): In<Chat>,
    mut ui: ResMut<Ui>,
    mut draft: ResMut<Draft>,
    mut online: ResMut<Online>,
    book: Res<AddressBook>,
    fields: Fields,
    mut notices: ResMut<Notices>,
    mut navigator: Navigator,
) {
    match action {
        Chat::Begin => ui.focus.set(chat_field()),
        Chat::Type(stroke) => draft.field.apply(&stroke, CHAT_CHARS),
        Chat::ScrollBack(lines) => (draft.scrolled_back, draft.scrolled_at) = (lines, ui.now),
        Chat::Drag(along) => {
            let hidden = unmuted(&online, &book).count().saturating_sub(1) as f32;
            (draft.scrolled_back, draft.scrolled_at) =
                ((hidden * (1.0 - along)).round() as usize, ui.now);
        }
        Chat::Send => {
            draft.scrolled_back = 0;
            if online.is_reconnecting() {
                notices.warn("online.reconnecting", &[]);
            } else if draft.field.text().trim().is_empty() {
                ui.focus.reset();
            } else {
                online.say(std::mem::take(&mut draft.field).text());
            }
            // Somebody whose pieces are falling needs the keys back.
            let own = online
                .server_session
                .round
                .as_ref()
                .and_then(|round| fields.get(round.own_game()?));
            if own.is_some_and(|field| field.ending().is_none()) {
                navigator.play(PlayPhase::Countdown);
            }
        }
    }
}

/// A line that came too fast is put back, before whatever has been typed since.
fn take_back_refused(mut online: ResMut<Online>, mut draft: ResMut<Draft>) {
    if let Some(line) = online.refused_line.take() {
        draft.field = TextField::holding(format!("{line} {}", draft.field.text()).trim_end());
    }
}

/// Oldest first.
pub(super) fn unmuted<'a>(
    online: &'a Online,
    book: &'a AddressBook,
) -> impl DoubleEndedIterator<Item = &'a ChatLine> {
    online.chat.iter().filter(|line| !book.is_muted(&line.from))
}

pub(super) fn chat_box(
    ui: &mut Ui,
    online: &Online,
    book: &AddressBook,
    draft: &Draft,
    size: Vec2,
) -> El {
    ui.focus.add_row([
        chat_field().hinted(if draft.field.text().trim().is_empty() {
            "hint.back"
        } else {
            "hint.send"
        }),
    ]);
    let height = size.y - ui.row_height() - 8.0;
    let rows = ((height / LINE_HEIGHT) as usize).max(1);
    let all: Vec<&ChatLine> = unmuted(online, book).collect();
    // Each screen comes up at the latest line.
    let scrolled_back = if draft.scrolled_at < ui.entered {
        0
    } else {
        draft.scrolled_back
    };
    let is_unread = |line: &&&ChatLine| scrolled_back > 0 && line.at > draft.scrolled_at;
    let hidden =
        (scrolled_back + all.iter().filter(is_unread).count()).min(all.len().saturating_sub(1));
    let end = all.len() - hidden;
    let shown = end.saturating_sub(rows)..end;
    ui.focus
        .bind(KeyCode::PageUp, Chat::ScrollBack(hidden + rows.div_ceil(2)));
    ui.focus.bind(
        KeyCode::PageDown,
        Chat::ScrollBack(hidden.saturating_sub(rows.div_ceil(2))),
    );
    let line = |line: &ChatLine| {
        let said = match &line.said {
            Said::Text(text) => text,
            Said::Deed(key) => {
                return ui
                    .dim(ui.say_with(key, &[&name_of(ui, &line.from)]), 13.0)
                    .within(size.x - BAR_ROOM);
            }
        };
        let name = ui
            .text(name_of(ui, &line.from), 14.0)
            .bold()
            .colour(ui.look.accent)
            .within(size.x * 0.35);
        let text = El::column(0.0)
            .grow()
            .child(ui.paragraph(said, 14.0).colour(ui.look.text));
        El::row(8.0)
            .rigid()
            .align(AlignItems::Start)
            .child(name)
            .child(text)
    };
    let size_of_log = Vec2::new(size.x - BAR_ROOM, height);
    let lines = El::column(3.0)
        .packed_to_end()
        .clipped()
        .width(size_of_log.x)
        .height(height)
        .padding(4.0, 0.0);
    let lines = lines.children(all[shown.clone()].iter().copied().map(line));
    // Lines wrap, so only the first of them is sure to fit once it is scrolled to the top.
    let bar = (all.len() > rows / 2).then(|| {
        ui.scroll_bar(
            Control::slider(Chat::Drag),
            &(end - 1..end),
            all.len(),
            size_of_log,
        )
    });
    let log = El::column(0.0)
        .width(size.x)
        .height(height)
        .child(lines)
        .children(bar.flatten());
    El::column(8.0).child(log).child(ui.text_box(
        &chat_field(),
        &draft.field,
        "room.say",
        Vec2::new(size.x, ui.row_height()),
    ))
}
