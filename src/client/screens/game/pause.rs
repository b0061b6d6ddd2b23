//! The pause menu, over a hidden board.

use bevy::prelude::*;

use super::{EditPosition, arena::Arena};
use crate::{
    client::{
        base::{MenuPage, Navigator, PlayPhase},
        controls::{Devices, Listener},
        files::Prefs,
        play::{Autosave, Fumens, SessionRequest},
        ui::{El, FOOT, Ui},
    },
    store::Action,
};

const WIDTH: f32 = 284.0;
const EDIT: &str = "pause.edit";
const TUNING: &str = "settings.tuning";

pub(super) fn show(
    mut ui: ResMut<Ui>,
    arena: Arena,
    mut prefs: ResMut<Prefs>,
    devices: Res<Devices>,
    autosave: Res<Autosave>,
    mut fumens: Fumens,
    mut requests: MessageWriter<SessionRequest>,
    mut edits: MessageWriter<EditPosition>,
    mut navigator: Navigator,
) {
    let solo = arena.contest.is_solo();
    let purpose = &arena.session.plan.purpose;
    let quit = if purpose.is_game() { "pause.quit" } else { "hint.back" };
    let entries = [
        ("pause.resume", true),
        ("pause.restart", true),
        ("menu.settings", true),
        ("pause.fumen", solo),
        (EDIT, solo),
        (TUNING, purpose.is_game()),
        (quit, true),
    ];
    let mut menu = El::column(2.0);
    for (key, _) in entries.into_iter().filter(|(_, is_offered)| *is_offered) {
        ui.focus.add_row([key.into()]);
        let detail = if key == TUNING { ui.switch(key, prefs.tuning) } else { El::default() };
        menu =
            menu.child(ui.item(key, &ui.say(key), detail, Vec2::new(if key == TUNING { 210.0 } else { 380.0 }, 40.0)));
    }
    ui.hint("↑ ↓", "hint.choose");
    ui.confirm_hint("hint.select");
    let own_pause_key = devices.actions(Listener::everything(&prefs.solo)).contains(&(Action::Pause, true))
        && !ui.focus.is_guarded(ui.now);
    if ui.back("pause.resume")
        || ui.focus.pressed("pause.resume")
        || ui.focus.key("Start")
        || own_pause_key && !devices.presses().any(|edge| edge.control.name == "Enter")
    {
        navigator.play(PlayPhase::Countdown);
    } else if ui.focus.pressed("pause.restart") {
        requests.write(SessionRequest::Restart);
    } else if ui.focus.pressed("menu.settings") {
        navigator.open(MenuPage::Settings);
    } else if ui.focus.pressed("pause.fumen")
        && let Some(field) = arena.fields.get(arena.contest.game())
    {
        fumens.copy(&field);
    } else if ui.focus.pressed(TUNING) {
        prefs.tuning ^= true;
    } else if ui.focus.pressed(EDIT)
        && let Some(field) = arena.fields.get(arena.contest.game())
    {
        edits.write(EditPosition(Box::new(field.snapshot())));
        requests.write(SessionRequest::End);
    } else if ui.focus.pressed(quit) {
        requests.write(SessionRequest::End);
        navigator.open(purpose.page());
    }
    let title = El::row(0.0).centred().height(56.0).child(ui.text(ui.say("pause.title"), 30.0).bold());
    let note = (solo && autosave.has_file)
        .then(|| El::row(0.0).centred().padding(10.0, 4.0).child(ui.paragraph(ui.say("pause.saved"), 13.0).centred()));
    let panel =
        ui.panel().padding(10.0, 10.0).outline(ui.look.line).width(WIDTH).child(title).child(menu).children(note);
    let centred = El::column(0.0).centred().at(0.0, 0.0).width(ui.size.x).height(ui.size.y - FOOT + 50.0).child(panel);
    let screen = arena.draw(&mut ui, true).child(centred);
    ui.show(screen);
}
