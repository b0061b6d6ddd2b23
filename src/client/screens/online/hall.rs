//! What there is to do on a server: quick match, the daily challenge, leaderboards and rooms.

use std::time::Duration;

use bevy::prelude::*;

use super::{
    boards::Chosen,
    parts::{
        Go, banning, closing, explanation, figures, headed, illustrated, is_due, is_up,
        show_waiting, title_bar, title_of,
    },
};
use crate::{
    client::{
        base::{FrameSystems, Jobs, MenuPage, Navigator, Notices},
        controls::Stroke,
        files::Catalog,
        online::{Online, OnlineRequest, RoomPresets},
        screens::menu::Modes,
        ui::{self, AddScreen, Control, El, Open, Row, ScreenAction, TextField, Ui},
    },
    game::{
        replay::MAX_SEATS,
        rules::{Rules, roles},
    },
    online::{
        connection::Part,
        protocol::{
            BoardName, Code, Doing, Hall, Invitation, JoinRequest, Listing, Name, Question,
            RoomPlan, RoomSettings, RuleText, TITLE_CHARS, plain_line,
        },
    },
};

const REFRESH: Duration = Duration::from_secs(2);
const NEW_ROOM_SEATS: u8 = 8;
/// A whole invitation may be pasted for a code.
const CODE_FIELD_CHARS: usize = 400;

#[derive(Clone, Debug, PartialEq)]
enum Action {
    Daily,
    MakeRoom,
    MakePrivateRoom,
    MakeRoyale,
    ForgetPreset(String),
    UsePreset(String),
    Attend(Code),
    Board(BoardName),
    Person(Name),
    TypeCode(Stroke),
    SubmitCode,
    Join(Code),
}

impl ScreenAction for Action {}

#[derive(Resource, Default)]
struct TypedCode(TextField);

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<TypedCode>()
        .add_screen(is_up(MenuPage::Hall), draw, act);
    // A code stays until it has led into a room, so that a wrong one can be mended.
    let is_in_a_room = |online: Option<Res<Online>>| {
        online.is_some_and(|online| online.server_session.room.is_some())
    };
    let forget_code = |mut typed: ResMut<TypedCode>| *typed = default();
    app.add_systems(
        Update,
        forget_code.run_if(is_in_a_room).in_set(FrameSystems::React),
    );
}

fn act(
    In(action): In<Action>,
    ui: Res<Ui>,
    mut online: ResMut<Online>,
    mut presets: ResMut<RoomPresets>,
    mut chosen: ResMut<Chosen>,
    jobs: Res<Jobs>,
    mut navigator: Navigator,
    mut typed: ResMut<TypedCode>,
    mut notices: ResMut<Notices>,
    mut requests: MessageWriter<OnlineRequest>,
) {
    let name = online.server_session.name.as_ref();
    let join_request = match action {
        Action::Daily => JoinRequest::Ranked(BoardName::today()),
        Action::MakeRoom => JoinRequest::Make(new_room(&ui, name, true)),
        Action::MakePrivateRoom => JoinRequest::Make(new_room(&ui, name, false)),
        Action::MakeRoyale => {
            let usual = new_room(&ui, name, true).settings;
            let settings = RoomSettings {
                seats: MAX_SEATS as u8,
                wins_needed: 1,
                ..usual
            };
            JoinRequest::Make(RoomPlan {
                settings,
                rules: RuleText::of(&Rules::in_role(&roles().crowd)),
            })
        }
        Action::UsePreset(title) => match presets
            .rooms
            .iter()
            .find(|room| room.settings.title == title)
        {
            Some(plan) => JoinRequest::Make(plan.clone()),
            None => return,
        },
        Action::ForgetPreset(title) => {
            return presets.change(&jobs, move |presets| presets.forget(&title));
        }
        Action::Attend(code) => {
            online.server_session.attend(code, Part::Visitor);
            return navigator.open(MenuPage::Tournament);
        }
        Action::Board(board) => {
            *chosen = Chosen::of(&board);
            return navigator.open(MenuPage::Boards);
        }
        Action::Person(_) => return,
        Action::Join(code) => JoinRequest::Room {
            code,
            or_make: None,
        },
        Action::TypeCode(stroke) => return typed.0.apply(&stroke, CODE_FIELD_CHARS),
        Action::SubmitCode => {
            requests.write_batch(request_for(&typed.0.text(), &mut notices));
            return;
        }
    };
    requests.write(OnlineRequest::Enter(join_request));
}

fn draw(
    mut ui: ResMut<Ui>,
    mut online: ResMut<Online>,
    typed: Res<TypedCode>,
    presets: Res<RoomPresets>,
    mut asked: Local<Option<Duration>>,
    mut modes: Modes,
) {
    if online.server_session.server.is_some() && is_due(&mut ui, &mut asked, REFRESH) {
        online.server_session.ask(Question::Hall);
    }
    let Some(hall) = &online.hall else {
        let title = ui.say("online.connecting");
        return show_waiting(
            &mut ui,
            title,
            online.destination.server.short(),
            Go::Disconnect,
        );
    };
    let (halves, list_size, panel_size) = ui.halves(450.0);
    let mut rows = rows(
        &ui,
        hall,
        online.server_session.name.as_ref(),
        &typed.0,
        &modes.catalog,
        list_size.x,
    );
    rows.extend(club_rows(&ui, hall, &presets, &modes.catalog));
    let texts = ui.explain(&rows);
    let list = ui.list(rows, list_size);
    ui.back("hall.disconnect", Go::Disconnect);
    offer_shortcut(&mut ui, &online);
    let about = match ui.focus.current() {
        Some(Action::Join(code))
            if let Some(room) = hall.rooms.iter().find(|room| room.code == code) =>
        {
            describe_room(&ui, &modes.catalog, room, panel_size)
        }
        Some(Action::Daily) if let Some(daily) = hall.boards.first() => {
            illustrated(&mut ui, &mut modes, &daily.rules, texts, panel_size)
        }
        _ => illustrated(
            &mut ui,
            &mut modes,
            &roles().shows_garbage,
            texts,
            panel_size,
        ),
    };
    let address = online
        .server_session
        .invitation()
        .map_or(online.destination.server.short(), |invitation| {
            invitation.server.short()
        });
    let title = title_bar(&ui, &online, ui.say("menu.online"), address);
    ui.show_page(title, halves.child(list).child(about));
}

fn request_for(typed: &str, notices: &mut Notices) -> Option<OnlineRequest> {
    let enter = |code: Code| JoinRequest::Room {
        code,
        or_make: None,
    };
    match (typed.parse::<Code>(), typed.parse::<Invitation>()) {
        (Ok(code), _) => Some(OnlineRequest::Enter(enter(code))),
        (
            _,
            Ok(
                invitation @ Invitation {
                    target: Some(_), ..
                },
            ),
        ) => Some(OnlineRequest::Connect(invitation.into())),
        _ => {
            notices.warn("notice.bad-code", &[]);
            None
        }
    }
}

fn new_room(ui: &Ui, name: Option<&Name>, is_listed: bool) -> RoomPlan {
    let title = name
        .map(|name| ui.say_with("hall.room-of", &[&name.to_string()]))
        .unwrap_or_default();
    let rules = Rules::in_role(&roles().versus);
    RoomPlan {
        settings: RoomSettings {
            title,
            seats: NEW_ROOM_SEATS,
            wins_needed: 2,
            is_listed,
            starts_with: Some(2),
            ..RoomSettings::default()
        },
        rules: RuleText::of(&rules),
    }
}

fn room_title(room: &Listing) -> String {
    Some(plain_line(&room.title, TITLE_CHARS))
        .filter(|title| !title.is_empty())
        .unwrap_or_else(|| room.code.to_string())
}

fn state_of(ui: &Ui, room: &Listing) -> String {
    ui.say(if room.playing {
        "hall.playing"
    } else {
        "hall.waiting"
    })
}

fn rows(
    ui: &Ui,
    hall: &Hall,
    name: Option<&Name>,
    typed: &TextField,
    catalog: &Catalog,
    width: f32,
) -> Vec<Row> {
    let daily = hall
        .boards
        .first()
        .map(|board| title_of(ui, catalog, &board.rules));
    let rating = hall.rating.map(|rating| rating.to_string());
    let code = Control::text_field(Action::SubmitCode, Action::TypeCode);
    let mut rows = vec![
        ui.row(
            Go::Enter(JoinRequest::Quick { paired: None }),
            "online.quick",
        )
        .detail(rating.unwrap_or_default())
        .about("hall.quick-about"),
        ui.row(Action::Daily, "online.daily")
            .detail(daily.unwrap_or_default())
            .about("hall.daily-about"),
        ui.row(Open(MenuPage::Boards), "online.boards")
            .about("hall.boards-about"),
        ui.row(Action::MakeRoom, "hall.make")
            .about("hall.make-about"),
        ui.row(Action::MakePrivateRoom, "hall.make-private")
            .about("hall.make-private-about"),
        ui.row(Action::MakeRoyale, "hall.royale")
            .about("hall.royale-about"),
        ui.row(Open(MenuPage::NewTournament), "hall.new-tournament")
            .about("hall.new-tournament-about"),
        ui.text_row(code, typed, "hall.code", width)
            .named(ui.say("hall.code-title"))
            .about("hall.code-about"),
        ui.row(Open(MenuPage::History), "history.title")
            .about("history.about"),
        ui.row(Open(MenuPage::Account), "account.title")
            .detail(name.map(ToString::to_string).unwrap_or_default())
            .about("account.about"),
    ];
    if hall.is_admin {
        rows.push(
            ui.row(Open(MenuPage::Admin), "admin.title")
                .about("admin.about"),
        );
    }
    rows.push(Row::heading(ui.say("hall.rooms")));
    for room in &hall.rooms {
        let detail = format!("{} / {} · {}", room.players, room.seats, state_of(ui, room));
        rows.push(Row::new(Action::Join(room.code.clone()), room_title(room)).detail(detail));
    }
    if hall.rooms.is_empty() {
        rows.push(Row::note(ui.say("hall.no-rooms")));
    }
    rows
}

/// The tournaments, the club's own leaderboards, the player's presets, and who is on.
fn club_rows(ui: &Ui, hall: &Hall, presets: &RoomPresets, catalog: &Catalog) -> Vec<Row> {
    let tournaments = hall.tournaments.iter().map(|cup| {
        let name = format!("{} · {}", cup.code, title_of(ui, catalog, &cup.rules));
        let detail = format!(
            "{} / {} · {}",
            cup.entered,
            cup.players,
            ui.say(&format!("cup.phase-{:?}", cup.phase))
        );
        Row::new(Action::Attend(cup.code.clone()), name)
            .detail(detail)
            .about(format!("cup.about-{:?}", cup.format))
    });
    let boards = hall
        .boards
        .iter()
        .filter(|card| card.open && card.name.mode().is_some());
    let boards = boards.map(|card| {
        Row::new(Action::Board(card.name.clone()), &card.rules).about("boards.club-about")
    });
    let presets = presets.rooms.iter().map(|RoomPlan { settings, rules }| {
        Row::new(Action::UsePreset(settings.title.clone()), &settings.title)
            .detail(title_of(ui, catalog, rules.name()))
            .about("hall.presets-about")
    });
    let people = hall.people.iter().map(|(name, doing)| {
        let control = Control::inert(Action::Person(name.clone()));
        let (control, doing) = match doing {
            Doing::Seeking => (
                control.on_press(
                    Go::Enter(JoinRequest::Quick { paired: None }),
                    "online.quick",
                ),
                ui.say("hall.seeking"),
            ),
            Doing::InRoom(code) => (
                control.on_press(Action::Join(code.clone()), "hint.select"),
                ui.say_with("room.named", &[&code.to_string()]),
            ),
            Doing::InTheHall => (control, String::new()),
            Doing::Playing => (control, ui.say("hall.playing")),
        };
        Row::new(control, name.to_string())
            .detail(doing)
            .about("hall.people-about")
    });
    let sections: [(&str, Vec<Row>); 4] = [
        ("hall.tournaments", tournaments.collect()),
        ("boards.club", boards.collect()),
        ("hall.presets", presets.collect()),
        ("hall.people", people.collect()),
    ];
    headed(ui, sections)
}

/// For the row that has the focus.
fn offer_shortcut(ui: &mut Ui, online: &Online) {
    let (key, question) = match ui.focus.current() {
        Some(Action::UsePreset(title)) => (
            "hint.forget",
            ui::Question::new(
                "ask.forget-preset",
                "hint.forget",
                Action::ForgetPreset(title.clone()),
            )
            .of(title),
        ),
        Some(Action::Join(code)) if online.is_admin() => ("admin.close", closing(&code)),
        Some(Action::Person(name))
            if online.is_admin() && online.server_session.name.as_ref() != Some(&name) =>
        {
            ("admin.ban", banning(&name))
        }
        _ => return,
    };
    ui.shortcut(KeyCode::Delete, GamepadButton::West, key, question);
}

fn describe_room(ui: &Ui, catalog: &Catalog, room: &Listing, size: Vec2) -> El {
    let about = match (room.players < room.seats, room.playing) {
        (true, false) => "hall.room-open",
        (true, true) => "hall.room-busy",
        (false, _) => "hall.room-full",
    };
    let shown = [
        ("web.code", room.code.to_string()),
        ("records.rules", title_of(ui, catalog, &room.rules)),
        ("web.players", format!("{} / {}", room.players, room.seats)),
        ("web.watching", room.watching.to_string()),
    ];
    explanation(ui, room_title(room), ui.say(about), size).child(figures(ui, shown, size.x))
}
