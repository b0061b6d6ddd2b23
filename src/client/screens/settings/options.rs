//! The settings, each applied as it changes.

use bevy::prelude::*;

use crate::rules::roles;
use crate::{
    client::{
        base::{MenuPage, Navigator, Notices},
        files::{Catalog, Prefs},
        play::Session,
        screens::{
            cycle,
            menu::{self, Shelf},
        },
        ui::{El, Ui},
    },
    data::Folder,
    store::{Figure, Palette, Rhythm, Settings},
};

const ROW: f32 = 40.0;
const RESET: &str = "settings.reset";
/// By mode, always, and never.
const SHOWINGS: [Option<bool>; 3] = [None, Some(true), Some(false)];
const FRAME_CAPS: [Option<u16>; 8] = [None, Some(30), Some(60), Some(120), Some(144), Some(240), Some(360), Some(0)];

enum Kind {
    Heading,
    Page(MenuPage),
    Switch(fn(&mut Settings) -> &mut bool),
    /// The lowest, the highest, and the step.
    Percent(fn(&mut Settings) -> &mut u8, [u8; 3]),
    Language,
    Theme,
    Palette,
    FrameCap,
    Countdown,
    Figure(Figure),
    Reset,
}

/// Each row's key. With `-about` added, it is the key of the row's description.
const ROWS: [(&str, Kind); 36] = [
    ("settings.playing", Kind::Heading),
    ("settings.controls", Kind::Page(MenuPage::Controls)),
    ("settings.handling", Kind::Page(MenuPage::Handling)),
    ("settings.dead-zone", Kind::Percent(|settings| &mut settings.dead_zone, [10, 90, 5])),
    ("settings.tap-restarts", Kind::Switch(|settings| &mut settings.rhythm.tap_restarts)),
    ("settings.countdown", Kind::Countdown),
    ("settings.coach", Kind::Switch(|settings| &mut settings.coach)),
    ("settings.tuning", Kind::Switch(|settings| &mut settings.tuning)),
    ("settings.sound", Kind::Heading),
    ("settings.music", Kind::Percent(|settings| &mut settings.music_volume, [0, 100, 10])),
    ("settings.effects", Kind::Percent(|settings| &mut settings.effects_volume, [0, 100, 10])),
    ("settings.look", Kind::Heading),
    ("settings.language", Kind::Language),
    ("settings.theme", Kind::Theme),
    ("settings.palette", Kind::Palette),
    ("settings.patterns", Kind::Switch(|settings| &mut settings.patterns)),
    ("settings.contrast", Kind::Switch(|settings| &mut settings.high_contrast)),
    ("settings.ghost", Kind::Percent(|settings| &mut settings.ghost_opacity, [0, 100, 10])),
    ("settings.motion", Kind::Switch(|settings| &mut settings.reduced_motion)),
    ("settings.flashing", Kind::Switch(|settings| &mut settings.no_flashing)),
    ("settings.scale", Kind::Percent(|settings| &mut settings.ui_scale, [60, 130, 10])),
    ("settings.figures", Kind::Heading),
    ("figure.attack-rate", Kind::Figure(Figure::AttackRate)),
    ("figure.keys-a-piece", Kind::Figure(Figure::KeysAPiece)),
    ("figure.faults", Kind::Figure(Figure::Faults)),
    ("figure.quad-rate", Kind::Figure(Figure::QuadRate)),
    ("figure.drought", Kind::Figure(Figure::Drought)),
    ("figure.burns", Kind::Figure(Figure::Burns)),
    ("figure.piece-counts", Kind::Figure(Figure::PieceCounts)),
    ("figure.keys", Kind::Figure(Figure::Keys)),
    ("settings.window", Kind::Heading),
    ("settings.full-screen", Kind::Switch(|settings| &mut settings.full_screen)),
    ("settings.vsync", Kind::Switch(|settings| &mut settings.vsync)),
    ("settings.frame-cap", Kind::FrameCap),
    ("settings.all", Kind::Heading),
    (RESET, Kind::Reset),
];

/// Acts on the row that has the focus. A click gives it the focus first.
pub(super) fn handle_input(
    mut ui: ResMut<Ui>,
    mut prefs: ResMut<Prefs>,
    catalog: Res<Catalog>,
    session: Option<Res<Session>>,
    mut notices: ResMut<Notices>,
    mut asked_once: Local<bool>,
    mut navigator: Navigator,
) {
    ui.hint("↑ ↓", "hint.choose");
    ui.hint("← →", "hint.change");
    ui.confirm_hint("hint.select");
    if ui.back("hint.back") {
        match session {
            Some(_) => navigator.pause(),
            None => navigator.open(MenuPage::Main),
        }
    }
    *asked_once &= ui.focus.has(RESET);
    let Some((id, kind)) = ROWS.iter().find(|(id, _)| ui.focus.has(id)) else { return };
    let (pressed, step) = (ui.focus.pressed(id), ui.focus.adjusted(id));
    if !pressed && step == 0 {
        return;
    }
    let turn = if pressed { 1 } else { step };
    let next_in = |folder: Folder, current: &str| {
        let names: Vec<String> = catalog.library.list(folder).into_keys().collect();
        let index = names.iter().position(|name| name == current).unwrap_or(0);
        names.get(cycle(index, turn, names.len())).cloned().unwrap_or_default()
    };
    match kind {
        Kind::Page(page) if pressed => navigator.open(*page),
        Kind::Switch(field) => *field(&mut prefs) ^= true,
        Kind::Percent(field, [low, high, size]) => {
            let value = field(&mut prefs);
            *value = (i32::from(*value) + step * i32::from(*size)).clamp((*low).into(), (*high).into()) as u8;
        }
        Kind::Language => prefs.language = Some(next_in(Folder::Lang, &ui.words.code)),
        Kind::Theme => prefs.theme = next_in(Folder::Themes, &prefs.theme),
        Kind::Palette if prefs.palette == Palette::Theme => prefs.palette = Palette::ColourBlind,
        Kind::Palette => prefs.palette = Palette::Theme,
        Kind::FrameCap => {
            let index = FRAME_CAPS.iter().position(|&cap| cap == prefs.frame_cap).unwrap_or(0);
            prefs.frame_cap = FRAME_CAPS[cycle(index, turn, FRAME_CAPS.len())];
        }
        Kind::Countdown => {
            let beats = cycle(prefs.rhythm.countdown.into(), turn, usize::from(Rhythm::MOST_BEATS) + 1);
            prefs.rhythm.countdown = beats as u8;
        }
        Kind::Figure(figure) => {
            let shown = prefs.rhythm.figures.remove(figure);
            let index = SHOWINGS.iter().position(|&own| own == shown).unwrap_or(0);
            prefs.rhythm.figures.extend(SHOWINGS[cycle(index, turn, SHOWINGS.len())].map(|shown| (*figure, shown)));
        }
        Kind::Reset if pressed && *asked_once => {
            prefs.0 =
                Settings { language: prefs.language.clone(), window: prefs.window, has_played: true, ..default() };
            notices.tell("notice.reset", &[]);
        }
        Kind::Reset if pressed => {
            *asked_once = true;
            notices.tell("notice.reset-again", &[]);
        }
        Kind::Heading | Kind::Page(_) | Kind::Reset => {}
    }
}

pub(super) fn draw(mut ui: ResMut<Ui>, prefs: Res<Prefs>, mut shelf: Shelf) {
    let ids = ROWS.map(|(key, kind)| if let Kind::Heading = kind { String::new() } else { key.into() });
    let (halves, list, panel) = ui.halves(480.0);
    let shown = ui.list(&ids, (list.y / ROW) as usize);
    // The rows reach their values through `&mut`.
    let mut settings = prefs.0.clone();
    let rows = ROWS[shown.clone()].iter().map(|(id, kind)| row(&ui, id, kind, &mut settings, list.x)).collect();
    let rows = ui.scrolled(rows, &shown, ROWS.len(), list);
    let key = ui.focus.current().to_owned();
    let describe = |ui: &Ui, _: Vec2| {
        El::column(10.0)
            .child(ui.text(ui.say(&key), 24.0).bold().wraps())
            .child(ui.paragraph(ui.say(&format!("{key}-about")), 15.0))
    };
    let panel = shelf.sample_of(&roles().solo).map(|board| menu::panel(&mut ui, board, panel, describe));
    let title = ui.heading("menu.settings");
    ui.show_page(title, halves.child(rows).children(panel));
}

fn row(ui: &Ui, id: &str, kind: &Kind, settings: &mut Settings, width: f32) -> El {
    let stepper = |value: &str| ui.stepper(id, value, 96.0);
    let detail = match kind {
        Kind::Heading => {
            return El::row(0.0).height(ROW).padding(18.0, 6.0).align(AlignItems::End).child(ui.caption(id));
        }
        Kind::Page(_) => El::text("›", 22.0, ui.inks(id).1).padding(8.0, 0.0),
        Kind::Switch(field) => ui.switch(id, *field(settings)),
        Kind::Percent(field, _) => stepper(&format!("{}%", field(settings))),
        Kind::Language => stepper(ui.words.name()),
        Kind::Theme => stepper(ui.look.theme.title.line(&ui.words.code).as_ref().unwrap_or(&settings.theme)),
        Kind::Palette => ui.switch(id, settings.palette == Palette::ColourBlind),
        Kind::FrameCap => stepper(&match settings.frame_cap {
            None => ui.say("settings.frame-cap-auto"),
            Some(0) => ui.say("common.off"),
            Some(cap) => cap.to_string(),
        }),
        Kind::Countdown if settings.rhythm.countdown == 0 => stepper(&ui.say("common.off")),
        Kind::Countdown => stepper(&settings.rhythm.countdown.to_string()),
        Kind::Figure(figure) => stepper(&ui.say(match settings.rhythm.figures.get(figure) {
            None => "settings.by-mode",
            Some(true) => "common.on",
            Some(false) => "common.off",
        })),
        Kind::Reset => El::default(),
    };
    ui.item(id, &ui.say(id), detail, Vec2::new(width * 0.92, ROW))
}
