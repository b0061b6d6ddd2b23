//! What several online screens share.

use std::time::Duration;

use bevy::prelude::*;

use crate::{
    client::{
        base::{CurrentScreen, MenuPage, Notices, Trail},
        files::Catalog,
        online::{Online, OnlineRequest},
        screens::menu::{Modes, captioned},
        ui::{AddScreen, Control, El, Quad, Question, Row, ScreenAction, Ui, width_of},
    },
    game::rules::Rules,
    online::{
        connection::ServerSession,
        protocol::{
            AdminAct, Code, GameId, JoinRequest, MemberView, Name, RoomKind, RoomPhase, RoomView,
        },
    },
    platform::Clipboard,
};

/// What any online screen can ask for.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Go {
    Enter(JoinRequest),
    /// Leaves the room, for the page that it was entered from.
    Leave,
    Disconnect,
    Watch(GameId),
    WarmUp,
    BigScreen(bool),
    Moderate(AdminAct),
    Copy(String),
}

impl ScreenAction for Go {}

pub(super) fn plugin(app: &mut App) {
    app.add_actions(go);
}

fn go(
    In(action): In<Go>,
    mut online: ResMut<Online>,
    trail: Res<Trail>,
    clipboard: Option<ResMut<Clipboard>>,
    mut notices: ResMut<Notices>,
    mut requests: MessageWriter<OnlineRequest>,
) {
    match action {
        // It has signed in as a screen, and cannot play.
        Go::Leave | Go::BigScreen(false) if online.destination.is_screen => {
            _ = requests.write(OnlineRequest::Disconnect)
        }
        Go::Enter(join_request) => _ = requests.write(OnlineRequest::Enter(join_request)),
        Go::Leave => {
            let page = if trail.way_back() == MenuPage::Boards {
                MenuPage::Boards
            } else {
                online.page_outside()
            };
            online.set_big_screen(false);
            requests.write(OnlineRequest::Leave(page));
        }
        Go::Disconnect => _ = requests.write(OnlineRequest::Disconnect),
        Go::Watch(game) => online.watch(game, None),
        Go::WarmUp => _ = requests.write(OnlineRequest::WarmUp),
        Go::BigScreen(is_on) => online.set_big_screen(is_on),
        Go::Moderate(act) => online.moderate(act),
        Go::Copy(link) => {
            if let Some(mut clipboard) = clipboard {
                clipboard.set_text(&link);
            }
            notices.tell("notice.link-copied", &[]);
        }
    }
}

/// A ranked game is the player's alone, and a quick match that is over has nothing to lose.
pub(super) fn leaving(room: &RoomView, you: Option<&MemberView>) -> Question {
    match room.kind {
        RoomKind::Tournament(_) => Question::new("ask.leave-bout", "room.leave", Go::Leave)
            .only_if(room.phase != RoomPhase::Lobby && you.is_some_and(|you| you.is_seated)),
        RoomKind::Hosted => Question::new("ask.leave-room", "room.leave", Go::Leave).of(&room.code),
        RoomKind::Quick => Question::new("ask.leave-match", "room.leave", Go::Leave)
            .only_if(room.phase != RoomPhase::Lobby),
        RoomKind::Ranked(_) => {
            Question::new("ask.leave-match", "room.leave", Go::Leave).only_if(false)
        }
    }
}

pub(super) fn banning(name: &Name) -> Question {
    Question::new(
        "ask.ban",
        "admin.ban",
        Go::Moderate(AdminAct::Ban(name.clone(), true)),
    )
    .of(name)
}

pub(super) fn closing(code: &Code) -> Question {
    Question::new(
        "ask.close-room",
        "admin.close",
        Go::Moderate(AdminAct::CloseRoom(code.clone())),
    )
    .of(code)
}

pub(super) fn is_big_screen(online: Option<Res<Online>>) -> bool {
    online.is_some_and(|online| online.is_big_screen)
}

/// Whole seconds until a time on the server's clock, rounded up. Asks for the frames that count them down.
pub(super) fn seconds_until(ui: &mut Ui, online: &Online, time: Duration) -> String {
    ui.wake_in(Duration::from_millis(250));
    (time.saturating_sub(online.now).as_secs() + 1).to_string()
}

/// What a stepper for a number of players goes through.
pub(super) fn head_counts(most: u8) -> Vec<u8> {
    (2..=16)
        .chain([20, 24, 28, 32, 40, 50, 64, 80, 100, 128])
        .filter(|&count| count <= most)
        .collect()
}

/// The next of `choices` above or below `current`, which need not be among them. It stops at the ends.
pub(super) fn nudged<T: Copy + Ord>(choices: &[T], current: T, step: i32) -> T {
    let mut choices = choices.iter().copied();
    let next = if step < 0 {
        choices.rfind(|&choice| choice < current)
    } else {
        choices.find(|&choice| choice > current)
    };
    next.unwrap_or(current)
}

pub(super) fn modes_for_a_room(catalog: &Catalog) -> impl Iterator<Item = &Rules> {
    catalog
        .playable()
        .map(|(_, rules)| rules)
        .filter(|rules| !rules.ruleset().goes_on_for_ever())
}

/// The page is up, and there is a server to show.
pub(super) fn is_up(page: MenuPage) -> impl Fn(CurrentScreen, Option<Res<Online>>) -> bool {
    move |screen, online| screen.is_page(page) && online.is_some()
}

/// Says what the control that has the focus is for.
pub(super) fn explanation(ui: &Ui, title: String, about: String, size: Vec2) -> El {
    let title = ui.text(title, 30.0).bold().within(size.x - 64.0);
    ui.panel()
        .clipped()
        .padding(32.0, 28.0)
        .width(size.x)
        .child(title)
        .child(ui.paragraph(about, 16.0).rigid())
}

/// The same, beside a board of the ruleset that is named.
pub(super) fn illustrated(
    ui: &mut Ui,
    modes: &mut Modes,
    rules: &str,
    [title, about]: [String; 2],
    size: Vec2,
) -> El {
    let Some(board) = modes.sample_of(rules) else {
        return explanation(ui, title, about, size);
    };
    captioned(ui, board, size, [title, about], None)
}

/// A server names its rulesets, and the shipped ones have titles here too.
pub(super) fn title_of(ui: &Ui, catalog: &Catalog, name: &str) -> String {
    let known = catalog.playable().find(|(entry, _)| entry.name == name);
    known.map_or_else(|| name.into(), |(_, rules)| ui.title_of(rules))
}

/// How the connection is doing, and whether that is bad news.
pub(super) fn connection_note(ui: &Ui, online: &Online) -> (String, bool) {
    match online.round_trip() {
        _ if online.is_reconnecting() => (ui.say("online.reconnecting"), true),
        Some(time) => (format!("{} ms", time.as_millis().max(1)), false),
        None => (String::new(), false),
    }
}

/// A page's title, with the state of the connection at its far end.
pub(super) fn title_bar(ui: &Ui, online: &Online, title: String, more: String) -> El {
    let (note, is_bad) = connection_note(ui, online);
    let width = ui.body().width();
    let note = El::text(
        note,
        15.0,
        if is_bad { ui.look.danger } else { ui.look.dim },
    );
    // The title comes first, where there is too little room for both.
    let title_room = width - if is_bad { 150.0 } else { 80.0 };
    let more_room = title_room - 34.0 * width_of(&title) - 18.0;
    let named = El::row(18.0)
        .align(AlignItems::Baseline)
        .child(ui.text(title, 34.0).bold().within(title_room))
        .children((more_room > 90.0).then(|| ui.dim(more, 18.0).within(more_room)));
    El::row(12.0).spread().width(width).child(named).child(note)
}

/// Figures under an explanation, each with the key of its name.
pub(super) fn figures(
    ui: &Ui,
    figures: impl IntoIterator<Item = (&'static str, String)>,
    width: f32,
) -> El {
    let figure =
        |(key, value): (&str, String)| ui.stat(key, ui.text(value, 24.0).within(width * 0.7));
    El::row(36.0)
        .wrapping(14.0)
        .padding(0.0, 14.0)
        .children(figures.into_iter().map(figure))
}

/// The whole screen, while there is nothing to do but wait.
pub(super) fn show_waiting(ui: &mut Ui, title: String, more: String, give_up: Go) {
    const STEP: Duration = Duration::from_millis(300);
    let lit = if ui.look.moves {
        (ui.now.as_millis() / STEP.as_millis()) as usize % 4
    } else {
        4
    };
    ui.wake_in(STEP);
    let dot = |index: usize| {
        Quad::new(
            Vec2::X * 22.0 * index as f32,
            Vec2::splat(14.0),
            if index == lit {
                ui.look.accent
            } else {
                ui.look.line
            },
        )
        .round(3.0)
    };
    let dots = El::canvas(Vec2::new(80.0, 14.0), (0..4).map(dot).collect());
    let width = ui.body().width();
    let texts = [
        ui.text(title, 30.0).bold().within(width),
        ui.dim(more, 17.0).within(width),
    ];
    ui.back("hint.cancel", give_up);
    ui.show(
        El::layer().child(
            El::column(18.0)
                .centred()
                .width(ui.size.x)
                .height(ui.size.y - 60.0)
                .children(texts)
                .child(dots),
        ),
    );
}

/// Whether it is time to do again what was `last` done. Asks for the frame in which it will be.
pub(super) fn is_due(ui: &mut Ui, last: &mut Option<Duration>, every: Duration) -> bool {
    let is_due = last.is_none_or(|last| last < ui.entered || ui.now >= last + every);
    if is_due {
        *last = Some(ui.now);
    }
    ui.wake_in((last.unwrap_or_default() + every).saturating_sub(ui.now));
    is_due
}

pub(super) const VALUE_WIDTH: f32 = 160.0;

/// A value that everybody sees, and the host can step.
pub(super) fn hosts_row<A: ScreenAction>(
    ui: &Ui,
    server_session: &ServerSession,
    action: impl Fn(i32) -> A,
    key: &str,
    value: String,
) -> Row {
    if server_session.is_host() {
        ui.row(Control::stepper(action), key)
            .stepper(value, VALUE_WIDTH)
    } else {
        ui.row(Control::inert(action(0)), key).detail(value)
    }
}

/// Each list of rows under the heading with its key, unless it is empty.
pub(super) fn headed<'a>(
    ui: &Ui,
    sections: impl IntoIterator<Item = (&'a str, Vec<Row>)>,
) -> Vec<Row> {
    let filled = sections.into_iter().filter(|(_, rows)| !rows.is_empty());
    filled
        .flat_map(|(key, rows)| std::iter::once(Row::heading(ui.say(key))).chain(rows))
        .collect()
}
