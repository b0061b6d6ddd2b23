//! The settings, each applied as it changes.

use bevy::prelude::*;

use crate::{
    client::{
        base::{AppState, MenuPage, Notices, go},
        files::Prefs,
        play::Session,
        screens::{
            cycle,
            menu::{self, Shelf},
            open,
        },
        ui::{El, Ui},
    },
    content::Theme,
    data::Folder,
    store::{Palette, Settings},
};

const ROW: f32 = 40.0;
const RESET: &str = "settings.reset";
const FRAME_CAPS: [u16; 7] = [30, 60, 120, 144, 240, 360, 0];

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
    Reset,
}

/// Each row's key. With `-about` added, it is the key of the row's description.
const ROWS: [(&str, Kind); 25] = [
    ("settings.playing", Kind::Heading),
    ("settings.controls", Kind::Page(MenuPage::Controls)),
    ("settings.handling", Kind::Page(MenuPage::Handling)),
    ("settings.dead-zone", Kind::Percent(|settings| &mut settings.dead_zone, [10, 90, 5])),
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
    ("settings.window", Kind::Heading),
    ("settings.full-screen", Kind::Switch(|settings| &mut settings.full_screen)),
    ("settings.vsync", Kind::Switch(|settings| &mut settings.vsync)),
    ("settings.frame-cap", Kind::FrameCap),
    ("settings.all", Kind::Heading),
    (RESET, Kind::Reset),
];

pub(super) fn show(
    mut ui: ResMut<Ui>,
    mut prefs: ResMut<Prefs>,
    mut shelf: Shelf,
    mut notices: ResMut<Notices>,
    mut asked_once: Local<bool>,
    mut commands: Commands,
) {
    let ids = ROWS.map(|(key, kind)| if let Kind::Heading = kind { String::new() } else { key.into() });
    let (halves, list, panel) = ui.halves(480.0);
    let shown = ui.list(&ids, (list.y / ROW) as usize);
    let mut settings = prefs.0.clone();
    *asked_once &= ui.focus.has(RESET);
    let mut row = |(id, kind): &(&str, Kind)| {
        let (pressed, step) = (ui.focus.pressed(id), ui.focus.adjusted(id));
        let turn = if pressed { 1 } else { step };
        let next_in = |folder: Folder, current: &str| {
            let names: Vec<String> = shelf.catalog.library.list(folder).into_keys().collect();
            names
                .get(cycle(names.iter().position(|name| name == current).unwrap_or(0), turn, names.len()))
                .cloned()
                .unwrap_or_default()
        };
        let detail = match kind {
            Kind::Heading => {
                return El::row(0.0).height(ROW).padding(18.0, 6.0).align(AlignItems::End).child(ui.caption(id));
            }
            Kind::Page(page) => {
                if pressed {
                    open(&mut commands, *page);
                }
                El::text("›", 22.0, ui.inks(id).1).padding(8.0, 0.0)
            }
            Kind::Switch(field) => {
                *field(&mut settings) ^= turn != 0;
                ui.switch(id, *field(&mut settings))
            }
            Kind::Percent(field, [low, high, size]) => {
                let value = field(&mut settings);
                *value = (i32::from(*value) + step * i32::from(*size)).clamp((*low).into(), (*high).into()) as u8;
                ui.stepper(id, format!("{value}%"), 96.0)
            }
            Kind::Language => {
                if turn != 0 {
                    settings.language = Some(next_in(Folder::Lang, &ui.words.code));
                }
                ui.stepper(id, ui.words.name(), 96.0)
            }
            Kind::Theme => {
                if turn != 0 {
                    settings.theme = next_in(Folder::Themes, &settings.theme);
                }
                let Theme { title, .. } = &ui.look.theme;
                ui.stepper(id, title.get(&ui.words.code).unwrap_or(&settings.theme), 96.0)
            }
            Kind::Palette => {
                let is_on = (settings.palette == Palette::ColourBlind) != (turn != 0);
                settings.palette = if is_on { Palette::ColourBlind } else { Palette::Theme };
                ui.switch(id, is_on)
            }
            Kind::FrameCap => {
                let index = FRAME_CAPS.iter().position(|&cap| cap == settings.frame_cap).unwrap_or(0);
                if turn != 0 {
                    settings.frame_cap = FRAME_CAPS[cycle(index, turn, FRAME_CAPS.len())];
                }
                ui.stepper(
                    id,
                    if settings.frame_cap == 0 { ui.say("common.off") } else { settings.frame_cap.to_string() },
                    96.0,
                )
            }
            Kind::Reset => {
                if pressed && std::mem::replace(&mut *asked_once, true) {
                    settings = Settings {
                        language: settings.language.clone(),
                        window: settings.window,
                        has_played: true,
                        ..default()
                    };
                    notices.tell("notice.reset", &[]);
                } else if pressed {
                    notices.tell("notice.reset-again", &[]);
                }
                El::default()
            }
        };
        ui.item(id, &ui.say(id), detail, Vec2::new(list.x * 0.92, ROW))
    };
    let rows = ROWS[shown.clone()].iter().map(&mut row).collect();
    let rows = ui.scrolled(rows, &shown, ROWS.len(), list);
    if settings != prefs.0 {
        prefs.0 = settings;
    }
    let key = ui.focus.current().to_owned();
    let describe = |ui: &Ui, _: Vec2| {
        El::column(10.0)
            .child(ui.text(ui.say(&key), 24.0).bold().wraps())
            .child(ui.paragraph(ui.say(&format!("{key}-about")), 15.0))
    };
    let panel = shelf.sample_of("modern").map(|board| menu::panel(&mut ui, board, panel, describe));
    ui.hint("↑ ↓", "hint.choose");
    ui.hint("← →", "hint.change");
    ui.confirm_hint("hint.select");
    if ui.back("hint.back") {
        commands.queue(|world: &mut World| {
            if world.contains_resource::<Session>() { go(world, AppState::Paused) } else { go(world, MenuPage::Main) }
        });
    }
    let title = ui.heading("menu.settings");
    ui.show_page(title, halves.child(rows).children(panel));
}
