//! What the player's screens are made of. In each frame a screen describes itself as a tree of `El`,
//! with a `Control` on whatever can be used. `reconcile` keeps `bevy_ui`'s nodes equal to that tree,
//! so a screen has no state to keep in step with the language, the theme or the window's size.

mod action;
mod backdrop;
mod canvas;
mod control;
#[cfg(not(target_family = "wasm"))]
pub(super) mod egui_layer;
mod element;
mod fills;
mod focus;
mod hints;
mod list;
mod look;
mod notices;
mod plot;
mod qr_code;
mod question;
mod reconcile;
mod terms;
mod text_field;
mod underlay;
mod widgets;
mod words;

use std::{sync::Arc, time::Duration};

use bevy::prelude::*;

use crate::{
    client::{
        base::{AppState, CurrentScreen, Frame, FrameSystems, Notices},
        controls::{Device, Devices, PrintedKeys, ReadDevices},
        files::{Catalog, FilesChanged, ModeLooks, Prefs},
    },
    data::{FileError, Folder, Library, content::Theme},
    store::Settings,
};

pub(super) use action::{AddScreen, Back, Open, ScreenAction};
pub(super) use backdrop::Backdrop;
pub(super) use canvas::{Picture, Quad};
pub(super) use control::Control;
pub(super) use element::{El, height_of, width_of};
pub(super) use focus::{ControlSpots, Feedback, Focus, cycle, stepped};
pub(super) use list::{Row, table_row};
pub(super) use look::{Look, blend};
pub(super) use plot::Plot;
pub(super) use qr_code::QrCode;
pub(super) use question::Question;
#[cfg(target_family = "wasm")]
pub(super) use reconcile::TextSpot;
pub(super) use terms::{figure_text, signed};
pub(super) use text_field::TextField;
pub(super) use underlay::Underlay;

pub(super) use words::{Words, clock, date, grouped, short_time};

const FADE: Duration = Duration::from_millis(130);
const SLIDE: f32 = 36.0;

/// Moves the screen, but not a scene that is laid behind it afterwards.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct BringIn;

/// Turns this frame's keys, typing and pointers into actions.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Navigate;

#[derive(Resource)]
pub(super) struct Ui {
    pub look: Arc<Look>,
    pub words: Arc<Words>,
    pub settings: Arc<Settings>,
    /// The window in layout units, and the physical pixels in one of them.
    pub size: Vec2,
    pub scale: f32,
    pub now: Duration,
    pub uses_pad: bool,
    pub uses_touch: bool,
    /// A small touch screen, on which everything is drawn larger.
    pub is_on_phone: bool,
    pub printed_keys: PrintedKeys,
    pub focus: Focus,
    /// When the current screen came up.
    pub entered: Duration,
    /// A screen may set it in each frame.
    pub backdrop: Backdrop,
    /// The theme's `skin`, once it has been read.
    pub own_skin: Option<Picture>,
    screen: Option<El>,
    overlays: Vec<El>,
    hints: Vec<El>,
    /// It goes after the others.
    last_hint: Option<El>,
    wake: Option<Duration>,
}

impl Ui {
    pub fn say(&self, key: &str) -> String {
        self.words.say(key, &[])
    }

    pub fn say_with(&self, key: &str, values: &[&str]) -> String {
        self.words.say(key, values)
    }

    /// Whether side-by-side parts should go one above the other.
    pub fn is_narrow(&self) -> bool {
        self.size.x < 860.0
    }

    pub fn is_upright(&self) -> bool {
        self.size.x < self.size.y
    }

    /// Whether there is too little height for all that a screen usually shows, as on a phone on its side.
    pub fn is_short(&self) -> bool {
        self.is_on_phone && !self.is_upright()
    }

    /// The screen of this frame.
    pub fn show(&mut self, screen: El) {
        self.screen = Some(screen);
    }

    /// Lays something over the screen that another system has shown in this frame.
    pub fn add_layer(&mut self, layer: El) {
        self.screen = self
            .screen
            .take()
            .map(|screen| El::layer().child(screen).child(layer));
    }

    /// Gives a control the focus, if the screen has only just come up.
    pub fn start_on(&mut self, control: impl Into<Control>) {
        if self.entered == self.now {
            self.focus.set(control);
        }
    }

    pub fn overlay(&mut self, overlay: El) {
        self.overlays.push(overlay);
    }

    pub fn wake_in(&mut self, wait: Duration) {
        self.wake = Some(self.wake.map_or(wait, |sooner| sooner.min(wait)));
    }

    /// How far along something that began at `since` is, or `None` once it is over. Asks for frames meanwhile.
    pub fn progress(&mut self, since: Duration, length: Duration) -> Option<f32> {
        let done = self.now.saturating_sub(since).div_duration_f32(length);
        (done < 1.0).then(|| {
            self.wake_in(Duration::ZERO);
            done
        })
    }

    /// Rounds a length down to whole physical pixels.
    pub fn snap(&self, length: f32) -> f32 {
        (length * self.scale).floor().max(1.0) / self.scale
    }

    /// Fits the layout to a window of this many physical pixels.
    pub fn fit(&mut self, window: Vec2) {
        let window = window.max(Vec2::splat(64.0));
        let needed = match (window.x < window.y * 0.95, self.is_on_phone) {
            (true, true) => Vec2::new(520.0, 900.0),
            (true, false) => Vec2::new(660.0, 960.0),
            (false, true) => Vec2::new(960.0, 560.0),
            (false, false) => Vec2::new(960.0, 720.0),
        };
        // A phone's layout is as large as its screens can be.
        let percent = if self.is_on_phone {
            self.settings.ui_scale.min(100)
        } else {
            self.settings.ui_scale
        };
        let scale = (window / needed).min_element() * f32::from(percent) / 100.0;
        // Each font size makes a new atlas, so the scale moves in steps.
        self.scale = ((scale * 24.0).floor() / 24.0).max(0.08);
        self.size = window / self.scale;
    }
}

pub(super) fn plugin(app: &mut App) {
    let library = Library::default();
    let settings = Settings::default();
    let theme: Theme = library
        .load(Folder::Themes, &settings.theme)
        .expect("the default theme is built in");
    app.insert_resource(Ui {
        look: Arc::new(Look::new(theme, &settings)),
        words: Arc::new(Words::load(&library, Some("en")).expect("English is built in")),
        settings: Arc::new(settings),
        size: Vec2::new(1280.0, 720.0),
        scale: 1.0,
        now: Duration::ZERO,
        uses_pad: false,
        uses_touch: false,
        is_on_phone: false,
        printed_keys: PrintedKeys::default(),
        focus: Focus::default(),
        entered: Duration::ZERO,
        backdrop: Backdrop::default(),
        own_skin: None,
        screen: None,
        overlays: Vec::new(),
        hints: Vec::new(),
        last_hint: None,
        wake: None,
    });
    app.add_message::<Feedback>()
        .add_plugins((action::plugin, list::plugin, notices::plugin));
    app.add_systems(
        Update,
        (begin_frame, focus::navigate.in_set(Navigate))
            .chain()
            .after(ReadDevices)
            .in_set(FrameSystems::Listen),
    );
    app.add_systems(Update, (restyle, relabel_keys).in_set(FrameSystems::React))
        .add_systems(
            Update,
            (question::show_question, hints::add_foot, bring_in)
                .chain()
                .in_set(BringIn)
                .in_set(FrameSystems::Chrome),
        );
    app.add_systems(PostUpdate, ask_for_frames);
}

pub(super) fn presentation(app: &mut App) {
    app.add_plugins((
        reconcile::plugin,
        canvas::plugin,
        fills::plugin,
        underlay::plugin,
        text_field::plugin,
    ));
}

fn begin_frame(
    mut ui: ResMut<Ui>,
    frame: Res<Frame>,
    devices: Res<Devices>,
    current_screen: CurrentScreen,
) {
    ui.now = frame.now;
    ui.uses_pad = matches!(devices.last_used, Device::Pad(_));
    ui.uses_touch = devices.last_used == Device::Touch;
    ui.screen = None;
    ui.backdrop = Backdrop::default();
    ui.overlays.clear();
    ui.hints.clear();
    ui.last_hint = None;
    if ui.focus.enter(current_screen.get()) {
        ui.entered = frame.now;
    }
}

fn relabel_keys(mut ui: ResMut<Ui>, printed_keys: Res<PrintedKeys>) {
    ui.printed_keys = printed_keys.clone();
}

/// A broken theme or language leaves the last good one in force.
fn restyle(
    mut ui: ResMut<Ui>,
    prefs: Res<Prefs>,
    catalog: Res<Catalog>,
    mode_looks: Res<ModeLooks>,
    mut changed: MessageReader<FilesChanged>,
    mut notices: ResMut<Notices>,
) {
    let files_changed = changed.read().count() > 0;
    if !files_changed
        && !mode_looks.is_changed()
        && (!prefs.is_changed() || prefs.0 == *ui.settings)
    {
        return;
    }
    let mut complain = |error: FileError| notices.warn("notice.broken-file", &[&error.summary()]);
    let mut theme = ui.look.theme.clone();
    if files_changed || mode_looks.is_changed() || prefs.theme != ui.settings.theme {
        theme = catalog
            .library
            .load(
                Folder::Themes,
                mode_looks.theme.as_ref().unwrap_or(&prefs.theme),
            )
            .map_err(&mut complain)
            .unwrap_or(theme);
    }
    if (files_changed || prefs.language != ui.settings.language)
        && let Ok(words) =
            Words::load(&catalog.library, prefs.language.as_deref()).map_err(&mut complain)
    {
        ui.words = Arc::new(words);
    }
    ui.look = Arc::new(Look::new(theme, &prefs));
    ui.settings = Arc::new(prefs.0.clone());
    ui.wake_in(Duration::ZERO);
}

/// A menu slides over a scene, and otherwise fades in.
fn bring_in(mut ui: ResMut<Ui>, state: Res<State<AppState>>) {
    let entered = ui.entered;
    let is_animated = ui.look.moves && *state.get() == AppState::Menu;
    let Some(done) = is_animated.then(|| ui.progress(entered, FADE)).flatten() else {
        return;
    };
    if ui.look.scenes().is_empty() {
        let veil = ui.look.background.with_alpha((1.0 - done * done) * 0.95);
        ui.overlay(El::layer().fill(veil));
    } else {
        ui.screen = ui
            .screen
            .take()
            .map(|screen| screen.at(SLIDE * (1.0 - done).powi(2), 0.0));
    }
}

fn ask_for_frames(mut ui: ResMut<Ui>, mut frame: ResMut<Frame>) {
    if let Some(wait) = ui.wake.take() {
        frame.wake_in(wait);
    }
}

#[cfg(test)]
impl Ui {
    /// Every text on screen.
    pub fn texts(&self) -> Vec<String> {
        self.screen
            .iter()
            .chain(&self.overlays)
            .flat_map(El::texts)
            .collect()
    }

    /// The texts on the control that has the focus.
    pub fn focused_texts(&self) -> Vec<String> {
        self.screen
            .iter()
            .zip(self.focus.id())
            .flat_map(|(screen, id)| screen.texts_on(id))
            .collect()
    }

    /// Each hint at the foot of the screen: its keys, and its words.
    pub fn foot_texts(&self) -> Vec<Vec<String>> {
        let foot = self
            .screen
            .as_ref()
            .and_then(|screen| screen.children.last());
        foot.iter()
            .flat_map(|foot| &foot.children)
            .map(El::texts)
            .collect()
    }

    pub fn drawn(&self) -> Vec<Quad> {
        self.screen.iter().flat_map(El::all_quads).collect()
    }
}
