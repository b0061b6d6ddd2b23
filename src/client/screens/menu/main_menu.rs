//! The first screen.

use bevy::prelude::*;

use super::{
    launcher::Launcher,
    player::MenuBot,
    preview,
    shelf::{Shelf, id_of},
};
use crate::{
    client::{
        base::{Jobs, MenuPage},
        files::{Learning, Prefs},
        screens::replays::continue_stored,
        studio::OpenStudio,
        ui::{El, Ui},
        view::block,
    },
    data::Folder,
    rules::{Group, roles},
};

/// Each entry's id, which is also the key of its name, and the key of its description.
const ENTRIES: [(&str, &str); 8] = [
    ("menu.modes", "menu.modes-about"),
    ("menu.learn", "menu.learn-about"),
    ("menu.versus", "menu.versus-about"),
    ("menu.online", "menu.online-about"),
    ("menu.replays", "menu.replays-about"),
    ("menu.studio", "menu.studio-about"),
    ("menu.settings", "menu.settings-about"),
    ("menu.quit", "menu.quit-about"),
];
const CONTINUE: (&str, &str) = ("menu.continue", "menu.continue-about");

pub(super) fn show(
    mut ui: ResMut<Ui>,
    mut shelf: Shelf,
    mut prefs: ResMut<Prefs>,
    mut learning: ResMut<Learning>,
    jobs: Res<Jobs>,
    mut launcher: Launcher,
    mut bot: MenuBot,
    mut exit: MessageWriter<AppExit>,
) {
    let resume = shelf.records.resume.clone();
    let featured: Vec<_> =
        shelf.catalog.entries.iter().filter(|entry| entry.group == Group::Featured).cloned().collect();
    let first = resume.replay.iter().map(|_| CONTINUE.0.to_owned());
    let ids: Vec<String> = first.chain(featured.iter().map(id_of)).chain(ENTRIES.map(|entry| entry.0.into())).collect();
    let (halves, list, panel) = ui.halves(400.0);
    let row = Vec2::new(list.x, (list.y / ids.len() as f32).clamp(36.0, 48.0).floor());
    let shown = ui.list(&ids, (list.y / row.y) as usize);
    let rows = ids[shown.clone()].iter().map(|id| {
        let detail = match id.as_str() {
            "menu.continue" => resume.title.line(&ui.words.code).unwrap_or_else(|| resume.name.clone()),
            "menu.modes" => shelf.catalog.entries.len().to_string(),
            _ => String::new(),
        };
        match featured.iter().find(|entry| id_of(entry) == *id) {
            Some(entry) => shelf.row(&ui, entry, row),
            None => ui.item(id, &ui.say(id), ui.detail(id, detail).within(150.0), row),
        }
    });
    let rows = ui.scrolled(rows.collect(), &shown, ids.len(), list);
    ui.hint("↑ ↓", "hint.choose");
    let panel = shelf.focused(&mut ui, &mut launcher, &mut bot, panel).or_else(|| describe(&mut ui, &mut shelf, panel));
    if let Some(id) = resume.replay.filter(|_| ui.focus.pressed(CONTINUE.0)) {
        continue_stored(&jobs, id);
    }
    let pages = [
        ("menu.modes", MenuPage::Modes),
        ("menu.learn", MenuPage::Lessons),
        ("menu.versus", MenuPage::Lobby),
        ("menu.online", MenuPage::Servers),
        ("menu.replays", MenuPage::Replays),
        ("menu.settings", MenuPage::Settings),
    ];
    if let Some((_, page)) = pages.into_iter().find(|(id, _)| ui.focus.pressed(id)) {
        launcher.navigator.open(page);
    }
    if ui.focus.pressed("menu.studio") {
        launcher.studio.write(OpenStudio(roles().solo.clone()));
    }
    if ui.focus.pressed("menu.quit") {
        exit.write(AppExit::Success);
    }
    if ui.shortcut("F1", "", "hint.other-language") {
        let codes: Vec<String> = shelf.catalog.library.list(Folder::Lang).into_keys().collect();
        prefs.language = codes
            .iter()
            .cycle()
            .skip_while(|code| **code != ui.words.code && codes.contains(&ui.words.code))
            .nth(1)
            .cloned();
    }
    let is_new = !prefs.has_played && !learning.was_offered && learning.solved.is_empty();
    let offer = is_new.then(|| offer_a_lesson(&ui, &mut learning, &jobs, &mut launcher));
    let title = El::row(12.0).spread().width(ui.body().width()).child(logo(&ui)).children(offer);
    ui.show_page(title, halves.child(rows).children(panel));
}

/// It stands beside the title, so that it is in nobody's way.
fn offer_a_lesson(ui: &Ui, learning: &mut Learning, jobs: &Jobs, launcher: &mut Launcher) -> El {
    let choices = [("KeyL", "LeftTrigger", "offer.take"), ("KeyX", "RightTrigger", "offer.skip")];
    let [is_taken, is_skipped] =
        choices.map(|(key, pad, id)| ui.focus.key(key) || ui.focus.key(pad) || ui.focus.clicked(id).is_some());
    if is_taken || is_skipped {
        learning.change(jobs, |progress| progress.was_offered = true);
    }
    if is_taken {
        launcher.navigator.open(MenuPage::Lessons);
    }
    let choice = |(key, pad, id): (&str, &str, &str)| {
        El::row(8.0)
            .control(id)
            .child(ui.keycap(ui.key_label(if ui.uses_pad { pad } else { key })))
            .child(ui.text(ui.say(id), 15.0))
    };
    let question = ui.text(ui.say("offer.question"), 16.0).bold().colour(ui.look.accent);
    let card =
        El::row(18.0).padding(18.0, 12.0).fill(ui.look.panel).outline(ui.look.accent).round(12.0 * ui.look.roundness);
    card.children((!ui.is_narrow()).then_some(question)).children(choices.map(choice))
}

/// The panel of an entry that is not a ruleset.
fn describe(ui: &mut Ui, shelf: &mut Shelf, size: Vec2) -> Option<El> {
    let (key, about) = ENTRIES.into_iter().chain([CONTINUE]).find(|entry| ui.focus.has(entry.0))?;
    ui.confirm_hint("hint.open");
    let board = match key {
        "menu.continue" if shelf.records.resumed.is_some() => shelf.records.resumed.as_ref()?,
        "menu.modes" => shelf.sample_of(&roles().shows_variety)?,
        "menu.versus" | "menu.online" => shelf.sample_of(&roles().shows_garbage)?,
        _ => shelf.sample_of(&roles().solo)?,
    };
    Some(preview::panel(ui, board, size, |ui, room| {
        El::column(8.0).child(ui.text(ui.say(key), 30.0).bold().within(room.x)).child(ui.paragraph(ui.say(about), 15.0))
    }))
}

fn logo(ui: &Ui) -> El {
    let (mut quads, cell) = (Vec::new(), ui.snap(26.0));
    for (name, x, y) in [("T", 0.0, 0.0), ("I", 1.0, 0.0), ("S", 0.0, 1.0), ("O", 1.0, 1.0)] {
        block(&mut quads, ui, Vec2::new(x, y) * cell, cell, (ui.look.named(name), None));
    }
    El::row(14.0)
        .child(El::canvas(Vec2::splat(2.0 * cell), quads))
        .child(ui.text("Chagok", 50.0).bold())
        .child(El::row(0.0).height(44.0).align(AlignItems::End).child(ui.dim("차곡", 23.0)))
}
