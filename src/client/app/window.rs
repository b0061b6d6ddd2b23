//! Keeps the window in step with the settings, and the layout in step with the window.

use bevy::{
    prelude::*,
    text::FontAtlasSet,
    window::{MonitorSelection, PresentMode, WindowMode},
};

use crate::{
    client::{base::FrameSystems, files::Prefs, ui::Ui},
    store::Settings,
};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, (apply_settings, fit_layout).chain().in_set(FrameSystems::Play));
}

pub(super) fn present_mode(settings: &Settings) -> PresentMode {
    if settings.vsync { PresentMode::AutoVsync } else { PresentMode::AutoNoVsync }
}

fn apply_settings(mut prefs: ResMut<Prefs>, mut window: Single<&mut Window>) {
    let mode = if prefs.full_screen {
        WindowMode::BorderlessFullscreen(MonitorSelection::Current)
    } else {
        WindowMode::Windowed
    };
    let size = (window.width().round() as u32, window.height().round() as u32);
    if (window.mode, window.present_mode) != (mode, present_mode(&prefs)) {
        window.mode = mode;
        window.present_mode = present_mode(&prefs);
    } else if !prefs.full_screen
        && size != prefs.window
        && [size.0, size.1].iter().all(|side| (240..=16_384).contains(side))
    {
        prefs.window = size;
    }
}

fn fit_layout(
    mut ui: ResMut<Ui>,
    window: Single<&Window>,
    mut scale: ResMut<UiScale>,
    mut clear: ResMut<ClearColor>,
    mut atlases: ResMut<FontAtlasSet>,
) {
    let before = ui.scale;
    ui.fit(window.physical_size().as_vec2());
    // Every text is laid out anew at another scale, and Bevy would keep the old sizes' glyphs for ever.
    if ui.scale != before {
        atlases.clear();
    }
    scale.reborrow().map_unchanged(|scale| &mut scale.0).set_if_neq(ui.scale / window.scale_factor());
    clear.reborrow().map_unchanged(|clear| &mut clear.0).set_if_neq(ui.look.background);
}
