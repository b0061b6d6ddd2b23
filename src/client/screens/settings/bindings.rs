//! Binding keys and buttons, by pressing them.

use std::{collections::BTreeMap, time::Duration};

use bevy::prelude::*;

use crate::{
    client::{
        base::{FrameSystems, MenuPage, Navigator, Notices},
        controls::{Device, Devices, Edge, OVERLAY_KEY, PrintedKeys, label},
        files::Prefs,
        screens::{cycle, key_card::shared_between_seats},
        ui::{El, Ui},
    },
    store::{Action, Bindings, Preset, Profile, Settings},
    versus::ProfileId,
};

const ROW: f32 = 38.0;
const MOST_KEYS: usize = 4;
/// A gamepad has no Esc, so waiting cancels too.
const PATIENCE: Duration = Duration::from_secs(5);
pub(super) const WHOSE: &str = "controls.whose";
const DEVICE: &str = "controls.device";
const PRESET: &str = "controls.preset";

#[derive(Resource, Default)]
pub(super) struct Editing {
    pub whose: ProfileId,
    pad: bool,
    listening: Option<(Action, Duration)>,
    /// By profile and device, the player's own bindings that a preset has replaced.
    own: BTreeMap<(ProfileId, bool), Bindings>,
}

impl Editing {
    pub fn profile<'a>(&self, settings: &'a mut Settings) -> &'a mut Profile {
        settings.profile_mut(self.whose)
    }

    fn bindings<'a>(&self, settings: &'a mut Settings) -> &'a mut Bindings {
        let profile = self.profile(settings);
        if self.pad { &mut profile.pad } else { &mut profile.keys }
    }

    /// Goes on to another preset. The player's own bindings stay in the round, as `None`.
    fn step_preset(
        &mut self,
        settings: &mut Settings,
        presets: &[Preset],
        from: Option<usize>,
        step: i32,
    ) -> Option<usize> {
        let (bindings, whose) = (self.bindings(settings), (self.whose, self.pad));
        if from.is_none() {
            self.own.insert(whose, bindings.clone());
        }
        let round: Vec<Bindings> =
            presets.iter().map(|preset| preset.bindings()).chain(self.own.get(&whose).cloned()).collect();
        let next = cycle(from.unwrap_or(presets.len()), step, round.len());
        *bindings = round[next].clone();
        (next < presets.len()).then_some(next)
    }

    /// The stepper that chooses whose profile is edited.
    pub fn whose(&mut self, ui: &Ui) -> El {
        let seats = (0..Settings::SEATS).map(ProfileId::Seat);
        let all: Vec<ProfileId> = std::iter::once(ProfileId::Solo).chain(seats).collect();
        let index = all.iter().position(|&profile| profile == self.whose).unwrap_or(0);
        self.whose = all[cycle(index, ui.focus.adjusted(WHOSE), all.len())];
        let name = match self.whose {
            ProfileId::Solo => ui.say("controls.alone"),
            ProfileId::Seat(seat) => ui.say_with("controls.seat", &[&(seat + 1).to_string()]),
        };
        ui.stepper(WHOSE, name, 170.0)
    }
}

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Editing>()
        .add_systems(Update, show.run_if(in_state(MenuPage::Controls)).in_set(FrameSystems::Screen));
}

fn key_of(action: Action) -> String {
    format!("action.{action:?}")
}

fn show(
    mut ui: ResMut<Ui>,
    mut prefs: ResMut<Prefs>,
    mut editing: ResMut<Editing>,
    devices: Res<Devices>,
    mut notices: ResMut<Notices>,
    mut navigator: Navigator,
) {
    let mut settings = prefs.0.clone();
    let was_listening = editing.listening.is_some();
    if let Some((action, since)) = editing.listening {
        let is_pad = |edge: &&Edge| edge.control.device != Device::Keyboard;
        let pressed = devices.presses().find(|edge| is_pad(edge) == editing.pad || edge.control.name == "Escape");
        if let Some(edge) = pressed.filter(|edge| edge.control.name != "Escape") {
            bind(&ui, &editing, &mut settings, action, edge, &mut notices);
        }
        editing.listening.take_if(|_| pressed.is_some() || ui.now >= since + PATIENCE);
        let left = (since + PATIENCE).saturating_sub(ui.now);
        ui.wake_in(left);
    }
    let ids: Vec<String> =
        [WHOSE, DEVICE, PRESET].map(String::from).into_iter().chain(Action::ALL.iter().copied().map(key_of)).collect();
    let (halves, list, panel) = ui.halves(600.0);
    let shown = ui.list(&ids, (list.y / ROW) as usize);
    editing.pad ^= ui.focus.adjusted(DEVICE) != 0 || ui.focus.pressed(DEVICE);
    let presets: &[Preset] = if editing.pad { &[Preset::Gamepad] } else { &Preset::KEYBOARD };
    let mut preset = presets.iter().position(|preset| preset.bindings() == *editing.bindings(&mut settings));
    if let step @ (-1 | 1) = ui.focus.adjusted(PRESET) {
        preset = editing.step_preset(&mut settings, presets, preset, step);
    }
    let focused = Action::ALL.iter().copied().find(|&action| ui.focus.has(&key_of(action)));
    if let Some(action) = focused.filter(|_| !was_listening) {
        ui.confirm_hint("controls.add");
        editing.listening = ui.focus.pressed(&key_of(action)).then_some((action, ui.now));
        if ui.shortcut("Backspace", "West", "controls.clear") {
            editing.bindings(&mut settings).insert(action, Vec::new());
        }
    }
    let mut row = |index: usize| {
        let id = &ids[index];
        let detail = match index.checked_sub(3).map(|index| Action::ALL[index]) {
            None if id == WHOSE => editing.whose(&ui),
            None if id == DEVICE => {
                ui.stepper(id, ui.say(if editing.pad { "controls.gamepad" } else { "controls.keyboard" }), 170.0)
            }
            None => ui.stepper(
                id,
                ui.say(&preset.map_or("preset.Own".into(), |index| format!("preset.{:?}", presets[index]))),
                170.0,
            ),
            Some(action) if editing.listening.is_some_and(|(own, _)| own == action) => {
                ui.detail(id, ui.say("controls.press")).bold()
            }
            Some(action) => match editing.bindings(&mut settings).get(&action).cloned().unwrap_or_default() {
                names if names.is_empty() => ui.detail(id, ui.say("controls.unbound")),
                names => El::row(5.0).children(names.iter().take(MOST_KEYS).map(|name| ui.keycap(ui.key_label(name)))),
            },
        };
        ui.item(id, &ui.say(id), detail, Vec2::new(list.x * 0.8, ROW))
    };
    let rows = shown.clone().map(&mut row).collect();
    let rows = ui.scrolled(rows, &shown, ids.len(), list);
    // The keys of later seats are no trouble to those who never use them.
    let seats_in_view = match editing.whose {
        ProfileId::Solo => 0,
        ProfileId::Seat(seat) => (seat + 1).max(2),
    };
    let clash = shared_between_seats(&settings, 0..seats_in_view)
        .map(|name| ui.say_with("controls.clash", &[&ui.key_label(name)]));
    let notes = [ui.paragraph(ui.say("settings.controls-about"), 15.0), ui.paragraph(ui.say("controls.menus"), 15.0)];
    let panel = ui
        .panel()
        .padding(26.0, 24.0)
        .width(panel.x)
        .children(notes)
        .children(clash.map(|text| ui.paragraph(text, 15.0).colour(ui.look.danger)));
    if settings != prefs.0 {
        prefs.0 = settings;
    }
    ui.focus.keys_taken = editing.listening.is_some();
    if focused.is_none() {
        ui.hint("← →", "hint.change");
    }
    if ui.back(if editing.listening.is_some() { "hint.cancel" } else { "hint.back" })
        && editing.listening.take().is_none()
    {
        navigator.open(MenuPage::Settings);
    }
    let title = ui.heading("settings.controls");
    ui.show_page(title, halves.child(rows).child(panel));
}

/// A key does one thing, so it leaves the action that had it.
fn bind(ui: &Ui, editing: &Editing, settings: &mut Settings, action: Action, edge: &Edge, notices: &mut Notices) {
    let name = &edge.control.name;
    if name == OVERLAY_KEY {
        return notices.warn("notice.reserved", &[name]);
    }
    settings.key_labels.remove(name);
    let printed = edge
        .typed
        .map(|letter| letter.to_uppercase().to_string())
        .filter(|_| !name.starts_with("Numpad") && !name.starts_with("Digit"));
    if let Some(printed) = printed.filter(|printed| *printed != label(name, settings, &PrintedKeys::default())) {
        settings.key_labels.insert(name.clone(), printed);
    }
    let shown = label(name, settings, &ui.printed_keys);
    let bindings = editing.bindings(settings);
    for (&other, names) in bindings.iter_mut().filter(|(_, names)| names.contains(name)) {
        names.retain(|own| own != name);
        if other != action {
            notices.warn("notice.rebound", &[&shown, &ui.say(&key_of(other))]);
        }
    }
    let names = bindings.entry(action).or_default();
    names.insert(0, name.clone());
    names.truncate(MOST_KEYS);
}
