//! Moderating a server from the game.

use std::time::Duration;

use bevy::prelude::*;

use super::parts::{
    Go, VALUE_WIDTH, explanation, headed, is_due, is_up, nudged, title_bar, title_of,
};
use crate::{
    client::{
        base::{MenuPage, Notices},
        controls::Stroke,
        files::Catalog,
        online::Online,
        ui::{AddScreen, Control, Open, QrCode, Row, ScreenAction, TextField, Ui},
    },
    online::protocol::{self, AdminAct, AdminView, GameId, Invitation, ModeId, Target, TextError},
};

const REFRESH: Duration = Duration::from_secs(5);
const USES: [u8; 6] = [1, 5, 10, 30, 50, 100];
/// A whole link may be pasted.
const FIELD_CHARS: usize = 400;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Subject {
    Name,
    Result,
    Room,
}

#[derive(Clone, Debug, PartialEq)]
enum Action {
    Uses(i32),
    Invite,
    Type(Subject, Stroke),
    Submit(Subject),
    Leaderboard(ModeId),
}

impl ScreenAction for Action {}

#[derive(Resource)]
struct Form {
    uses: u8,
    /// By subject.
    fields: [TextField; 3],
    code: QrCode,
}

pub(super) fn plugin(app: &mut App) {
    app.insert_resource(Form {
        uses: 1,
        fields: default(),
        code: default(),
    });
    app.add_screen(is_up(MenuPage::Admin), draw, act);
}

fn act(
    In(action): In<Action>,
    mut form: ResMut<Form>,
    mut online: ResMut<Online>,
    mut notices: ResMut<Notices>,
) {
    match action {
        Action::Uses(step) => form.uses = nudged(&USES, form.uses, step),
        Action::Invite => online.moderate(AdminAct::Invite(form.uses)),
        Action::Type(subject, stroke) => form.fields[subject as usize].apply(&stroke, FIELD_CHARS),
        Action::Submit(subject) => match act_on(subject, &form.fields[subject as usize].text()) {
            Ok(act) => {
                form.fields[subject as usize] = default();
                online.moderate(act);
            }
            Err(_) => notices.warn(
                ["notice.bad-name", "why.NoSuchReplay", "notice.bad-code"][subject as usize],
                &[],
            ),
        },
        Action::Leaderboard(id) => {
            let mode = online
                .admin
                .iter()
                .flat_map(|view| &view.modes)
                .find(|mode| mode.id == id);
            if let Some(has_leaderboard) = mode.map(|mode| mode.has_leaderboard) {
                online.moderate(AdminAct::GiveLeaderboard(id, !has_leaderboard));
            }
        }
    }
}

/// A result or a room can be named by its link.
fn act_on(subject: Subject, typed: &str) -> Result<AdminAct, TextError> {
    let linked = typed
        .parse::<Invitation>()
        .ok()
        .and_then(|link| link.target);
    Ok(match (subject, linked) {
        (Subject::Name, _) => AdminAct::Ban(typed.parse()?, true),
        (Subject::Result, Some(Target::Replay(game))) => AdminAct::Remove(game, true),
        (Subject::Result, _) => AdminAct::Remove(typed.trim().parse::<GameId>()?, true),
        (Subject::Room, Some(Target::ListedRoom(code) | Target::PrivateRoom(code))) => {
            AdminAct::CloseRoom(code)
        }
        (Subject::Room, _) => AdminAct::CloseRoom(typed.parse()?),
    })
}

fn draw(
    mut ui: ResMut<Ui>,
    mut online: ResMut<Online>,
    mut form: ResMut<Form>,
    catalog: Res<Catalog>,
    mut asked: Local<Option<Duration>>,
) {
    if online.server_session.server.is_some() && is_due(&mut ui, &mut asked, REFRESH) {
        online
            .server_session
            .ask(protocol::Question::Admin(AdminAct::Look));
    }
    let (halves, list_size, panel_size) = ui.halves(500.0);
    let invite = Control::from(Action::Invite).with_steps(Action::Uses, "hint.change");
    let uses = ui.say_with("admin.uses", &[&form.uses.to_string()]);
    let mut rows = vec![
        ui.row(invite.clone(), "admin.invite")
            .stepper(uses, VALUE_WIDTH - 40.0)
            .about("admin.invite-about"),
    ];
    let copy = online
        .membership
        .as_ref()
        .map(|link| Control::from(Go::Copy(link.to_string())));
    rows.extend(
        copy.clone()
            .map(|copy| ui.row(copy, "room.invite").about("admin.invite-about")),
    );
    let fields: [(Subject, fn(Stroke) -> Action, &str); 3] = [
        (
            Subject::Name,
            |stroke| Action::Type(Subject::Name, stroke),
            "admin.ban-name",
        ),
        (
            Subject::Result,
            |stroke| Action::Type(Subject::Result, stroke),
            "admin.remove-result",
        ),
        (
            Subject::Room,
            |stroke| Action::Type(Subject::Room, stroke),
            "admin.close-room",
        ),
    ];
    for (subject, typed, key) in fields {
        let control = Control::text_field(Action::Submit(subject), typed);
        rows.push(
            ui.text_row(control, &form.fields[subject as usize], key, list_size.x)
                .about(format!("{key}-about")),
        );
    }
    rows.extend(
        online
            .admin
            .iter()
            .flat_map(|view| listed(&ui, view, &catalog)),
    );
    let [name, about] = ui.explain(&rows);
    let list = ui.list(rows, list_size);
    ui.back("hint.back", Open(MenuPage::Hall));
    let mut panel = explanation(&ui, name, about, panel_size);
    let is_inviting = [Some(invite), copy]
        .iter()
        .flatten()
        .any(|control| ui.focus.has(control));
    if let Some(link) = online.membership.as_ref().filter(|_| is_inviting) {
        form.code.show(&link.to_string());
        let code = link.membership.as_ref().map(|code| {
            ui.text(code.to_string(), 26.0)
                .bold()
                .colour(ui.look.accent)
        });
        panel = panel
            .children(code)
            .child(form.code.draw(&ui, (panel_size.y - 270.0).max(100.0)));
    }
    let title = title_bar(&ui, &online, ui.say("admin.title"), String::new());
    ui.show_page(title, halves.child(list).child(panel));
}

fn listed(ui: &Ui, view: &AdminView, catalog: &Catalog) -> Vec<Row> {
    let modes = view.modes.iter().map(|mode| {
        let name = format!("{} · {}", mode.name, mode.publisher);
        Row::new(Control::switch(Action::Leaderboard(mode.id)), name)
            .switch(mode.has_leaderboard)
            .about("admin.boards-about")
    });
    let banned = view.banned.iter().map(|name| {
        let lift = Control::button(
            Go::Moderate(AdminAct::Ban(name.clone(), false)),
            "admin.undo",
        );
        Row::new(lift, name.to_string()).about("admin.banned-about")
    });
    let removed = view.removed.iter().map(|(game, rules)| {
        let restore = Control::button(
            Go::Moderate(AdminAct::Remove(game.clone(), false)),
            "admin.undo",
        );
        Row::new(restore, title_of(ui, catalog, rules))
            .detail(game.to_string())
            .about("admin.removed-about")
    });
    let sections: [(&str, Vec<Row>); 3] = [
        ("admin.boards", modes.collect()),
        ("admin.banned", banned.collect()),
        ("admin.removed", removed.collect()),
    ];
    headed(ui, sections)
}
