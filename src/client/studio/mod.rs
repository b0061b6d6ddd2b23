//! The Studio: edit a curve, and see what it does to simulated players.

mod board;
mod chart;
mod curve_editor;
mod document;
mod forecast;
mod handles;
mod messages;
mod pace;
mod panels;
mod survival_plot;
mod toolbar;

use bevy::prelude::*;
use bevy_egui::{EguiPrimaryContextPass, egui};

use self::{document::Document, forecast::Forecast};
use crate::{
    bot::{Player, PlayerGroup},
    client::{
        base::{CurrentScreen, FrameSystems, MenuPage, Navigator, Notices, Waker, add_request},
        files::{Catalog, FilesChanged, Watched},
        play::{WatchReplay, close_exhibit},
        ui::{El, Ui},
    },
    data::{Folder, Library},
    replay::Replay,
    rules::{Axis, Level, Repeat, Rules, TrackKind},
};

struct Simulated {
    name: String,
    profile: Player,
    is_shown: bool,
}

impl Simulated {
    fn title(&self, ui: &Ui) -> String {
        self.profile.about.line(&ui.words.code).unwrap_or_else(|| self.name.clone())
    }
}

/// Who has the live board.
#[derive(Clone, Copy, PartialEq)]
enum Watch {
    Nobody,
    Myself,
    Player(usize),
    /// One game of the forecast, from shortly before its end.
    Ending {
        player: usize,
        seed: u64,
        seconds: f64,
    },
}

/// Asks for the Studio, on the ruleset with this name or path.
#[derive(Message)]
pub(super) struct OpenStudio(pub String);

/// Something that would lose the edits.
pub(super) enum Departure {
    Menu,
    Quit,
    Open(String),
    Watch(Replay),
}

#[derive(Resource)]
pub(super) struct Studio {
    document: Document,
    compared: Option<Rules>,
    players: Vec<Simulated>,
    forecast: Option<Forecast>,
    /// What the forecast is of.
    forecast_of: Option<(Rules, Option<Rules>, Vec<bool>)>,
    track: TrackKind,
    /// The first and last level plotted, and the chosen one.
    levels: (Level, Level),
    level: Level,
    handles: Vec<(Level, egui::Pos2)>,
    dragged: Option<(Level, curve_editor::Scale)>,
    watch: Watch,
    wanted: Option<Watch>,
    /// It waits for an answer while there are unsaved edits.
    leaving: Option<Departure>,
    /// A list or a field was open in the last frame. egui closes it before we see the key.
    escape_is_taken: bool,
}

pub(super) fn plugin(app: &mut App) {
    add_request::<OpenStudio>(app);
    app.add_systems(Startup, open).add_systems(OnExit(MenuPage::Studio), (close, close_exhibit));
    app.add_systems(Update, (follow_files, depart).chain().run_if(is_open).in_set(FrameSystems::Screen));
    app.add_systems(Update, open.in_set(FrameSystems::Answer));
}

pub(super) fn presentation(app: &mut App) {
    app.add_systems(
        EguiPrimaryContextPass,
        (panels::show, board::open_wanted, board::follow_edits).chain().run_if(is_open),
    );
}

fn is_open(screen: CurrentScreen, studio: Option<Res<Studio>>) -> bool {
    screen.is_page(MenuPage::Studio) && studio.is_some()
}

fn open(
    mut asked: ResMut<Messages<OpenStudio>>,
    catalog: Res<Catalog>,
    watched: Res<Watched>,
    mut notices: ResMut<Notices>,
    mut navigator: Navigator,
    mut commands: Commands,
) {
    let Some(OpenStudio(name)) = asked.drain().last() else { return };
    let library = &catalog.library;
    let document = match Document::open(library, &name) {
        Ok(document) => document,
        Err(error) => return notices.warn("notice.broken-file", &[&error.summary()]),
    };
    watched.add(library.tree(Folder::Rules, &name).iter().flat_map(|tree| tree.files()));
    let (players, levels) = (players(library, &document.saved), document.saved.plotted_levels().into_inner());
    commands.insert_resource(Studio {
        document,
        players,
        levels,
        compared: None,
        forecast: None,
        forecast_of: None,
        track: TrackKind::Gravity,
        level: levels.0,
        handles: Vec::new(),
        dragged: None,
        watch: Watch::Nobody,
        wanted: Some(Watch::Nobody),
        leaving: None,
        escape_is_taken: false,
    });
    navigator.open(MenuPage::Studio);
}

fn close(mut commands: Commands) {
    commands.remove_resource::<Studio>();
}

fn depart(
    mut studio: ResMut<Studio>,
    mut open: MessageWriter<OpenStudio>,
    mut watch: MessageWriter<WatchReplay>,
    mut exit: MessageWriter<AppExit>,
    mut navigator: Navigator,
) {
    if studio.document.is_unsaved() {
        return;
    }
    match studio.leaving.take() {
        Some(Departure::Menu) => navigator.open(MenuPage::Main),
        Some(Departure::Quit) => _ = exit.write(AppExit::Success),
        Some(Departure::Open(name)) => _ = open.write(OpenStudio(name)),
        Some(Departure::Watch(replay)) => _ = watch.write(WatchReplay(replay)),
        None => {}
    }
}

fn players(library: &Library, rules: &Rules) -> Vec<Simulated> {
    let is_console = matches!(rules.ruleset().controls.repeat, Repeat::SharedCounter { .. });
    let load = |name: String| {
        let profile: Player = library.load(Folder::Players, &name).ok()?;
        let is_shown = is_console || profile.group != PlayerGroup::Console;
        (profile.group != PlayerGroup::Bot).then_some(Simulated { name, profile, is_shown })
    };
    library.list(Folder::Players).into_keys().filter_map(load).collect()
}

impl Studio {
    fn axis_key(&self) -> &'static str {
        if self.document.curve().by == Axis::Seconds { "studio.second" } else { "studio.level" }
    }

    fn keep_forecast_current(&mut self, waker: &Waker) {
        let wanted = Some((
            self.document.edited.clone(),
            self.compared.clone(),
            self.players.iter().map(|player| player.is_shown).collect(),
        ));
        if wanted != self.forecast_of {
            let players: Vec<_> = self
                .players
                .iter()
                .enumerate()
                .filter(|(_, player)| player.is_shown)
                .map(|(index, player)| (index, &player.profile))
                .collect();
            self.forecast = Some(Forecast::start(&self.document.edited, self.compared.as_ref(), &players, waker));
            self.forecast_of = wanted;
        }
    }

    /// Asks about unsaved edits first, if there are any.
    pub fn leave(&mut self, departure: Departure) {
        self.leaving = Some(departure);
    }

    pub fn probe(&self) -> serde_json::Value {
        let handles: Vec<_> = self.handles.iter().map(|(level, at)| (level, at.x, at.y)).collect();
        serde_json::json!({"unsaved": self.document.is_unsaved(), "asking": self.leaving.is_some(), "handles": handles, "games": self.forecast.as_ref().map_or(0, Forecast::played)})
    }
}

fn follow_files(
    mut studio: ResMut<Studio>,
    mut changed: MessageReader<FilesChanged>,
    catalog: Res<Catalog>,
    mut ui: ResMut<Ui>,
    mut notices: ResMut<Notices>,
) {
    if changed.read().count() > 0
        && let Err(error) = studio.document.reload(&catalog.library)
    {
        notices.warn("notice.broken-file", &[&error.summary()]);
    }
    ui.focus.keys_taken = true;
    ui.focus.pointer_taken = true;
    ui.show(El::layer());
}

#[cfg(test)]
impl Studio {
    pub fn edit_for_a_test(&mut self) {
        self.document.edit(crate::rules::Curve { until: Some(7), ..self.document.curve().clone() });
    }

    pub fn discard_for_a_test(&mut self) {
        self.document.revert();
    }
}
