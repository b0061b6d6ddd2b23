//! Keyboards and gamepads as one ordered list of presses and releases.
//!
//! `ButtonInput` loses order and double taps, so this reads the raw messages.

mod layout;
mod names;
mod pad;
mod typing;

use std::time::Duration;

use bevy::{
    input::{ButtonState, keyboard::Key},
    prelude::*,
    window::WindowEvent,
    winit::RawWinitWindowEvent,
};

use crate::{
    client::base::{Frame, FrameSystems},
    sim::{Button, ButtonSet},
    store::{Action, Profile},
};

pub(super) use layout::PrintedKeys;
pub(super) use names::label;
pub(super) use typing::Stroke;

pub(super) const OVERLAY_KEY: &str = "F3";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Device {
    #[default]
    Keyboard,
    Pad(Entity),
}

/// A physical key or button, by the name that bindings use.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Control {
    pub device: Device,
    pub name: String,
}

#[derive(Clone, Debug)]
pub(super) struct Edge {
    pub control: Control,
    pub down: bool,
    /// What the key types, if that is a Latin letter or a sign.
    pub typed: Option<char>,
    /// What else was down at the time.
    others: Vec<Control>,
}

impl Control {
    /// Ctrl, or the Command key of a Mac.
    pub fn is_command(&self) -> bool {
        self.name.starts_with("Control") || self.name.starts_with("Super")
    }
}

impl Edge {
    pub fn is_command(&self) -> bool {
        self.others.iter().any(Control::is_command)
    }

    /// Ctrl+Z, unless that Ctrl plays the game: then it is two moves.
    pub fn is_undo_for(&self, listener: Listener) -> bool {
        let is_free_command = |other: &Control| other.is_command() && listener.action(other).is_none();
        self.typed.map_or(self.control.name == "KeyZ", |typed| typed.eq_ignore_ascii_case(&'z'))
            && self.others.iter().any(is_free_command)
    }

    /// Whether a key whose name begins with `prefix` was down, such as either `Shift`.
    pub fn with(&self, prefix: &str) -> bool {
        self.others.iter().any(|other| other.name.starts_with(prefix))
    }
}

#[derive(Resource, Default)]
pub(super) struct Devices {
    /// This frame's, in the order of arrival.
    pub edges: Vec<Edge>,
    /// This frame's, each with the number of `edges` that came before it.
    pub strokes: Vec<(usize, Stroke)>,
    pub held: Vec<Control>,
    pub last_used: Device,
    pub lost_focus: bool,
    pub unplugged: Option<Entity>,
    pub plugged_in: Option<Entity>,
    /// `None` until the window system has said.
    has_focus: Option<bool>,
    now: Duration,
    /// When each of `held` went down.
    held_since: Vec<Duration>,
    /// Keys that were already down when the focus came. Their presses were meant for another window.
    foreign_keys: Vec<String>,
}

/// Whose input a seat takes.
#[derive(Clone, Copy)]
pub(super) struct Listener<'a> {
    pub profile: &'a Profile,

    pub pads: Pads,
}

/// The gamepads that work a playfield.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Pads {
    All,
    Only(Option<Entity>),
}

impl<'a> Listener<'a> {
    pub fn everything(profile: &'a Profile) -> Self {
        Self { profile, pads: Pads::All }
    }

    pub fn action(&self, control: &Control) -> Option<Action> {
        let bindings = match control.device {
            Device::Keyboard => &self.profile.keys,
            Device::Pad(pad) if self.pads == Pads::All || self.pads == Pads::Only(Some(pad)) => &self.profile.pad,
            _ => return None,
        };
        bindings.iter().find(|(_, names)| names.contains(&control.name)).map(|(action, _)| *action)
    }
}

impl Devices {
    fn change(&mut self, control: Control, down: bool, typed: Option<char>) {
        if self.held.contains(&control) == down {
            return;
        }
        if let Some(index) = self.held.iter().position(|other| *other == control) {
            self.held.remove(index);
            self.held_since.remove(index);
        }
        self.edges.push(Edge { control: control.clone(), down, typed, others: self.held.clone() });
        if down {
            self.last_used = control.device;
            self.held.push(control);
            self.held_since.push(self.now);
        }
    }

    fn note_typing(&mut self, event: &WindowEvent) {
        // Windows reports AltGr as Ctrl and Alt, and that types signs.
        let is_command =
            self.held.iter().any(Control::is_command) && !self.held.iter().any(|held| held.name.starts_with("Alt"));
        let stroke = match event {
            WindowEvent::KeyboardInput(key) if key.state.is_pressed() => Stroke::of_key(key, is_command),
            WindowEvent::Ime(event) => Stroke::of_input_method(event),
            _ => None,
        };
        self.strokes.extend(stroke.map(|stroke| (self.edges.len(), stroke)));
    }

    /// Releases never come from a window without the focus, or from a pad that is gone.
    fn release_all(&mut self, of: impl Fn(Device) -> bool) {
        for control in self.held.clone().into_iter().filter(|control| of(control.device)) {
            self.change(control, false, None);
        }
    }

    /// This frame's presses and releases of actions. Of two keys for one action, each press
    /// counts, and the last release.
    pub fn actions(&self, listener: Listener) -> Vec<(Action, bool)> {
        let mut actions = Vec::new();
        for edge in &self.edges {
            let Some(action) = listener.action(&edge.control) else { continue };
            let shared = edge.others.iter().any(|other| listener.action(other) == Some(action));
            if edge.down == shared {
                actions.push((action, false));
            }
            if edge.down {
                actions.push((action, true));
            }
        }
        actions
    }

    pub fn is_held(&self, listener: Listener, action: Action) -> bool {
        self.held_for(listener, action).is_some()
    }

    /// How long an action's key has been down.
    pub fn held_for(&self, listener: Listener, action: Action) -> Option<Duration> {
        let index = self.held.iter().position(|control| listener.action(control) == Some(action))?;
        Some(self.now - self.held_since[index])
    }

    /// The buttons that have a key on the device last used.
    pub fn bound_buttons(&self, profile: &Profile) -> ButtonSet {
        let bindings = if self.last_used == Device::Keyboard { &profile.keys } else { &profile.pad };
        let mut bound = ButtonSet::default();
        for button in Button::ALL {
            bound.set(button, bindings.get(&button.into()).is_some_and(|keys| !keys.is_empty()));
        }
        bound
    }

    pub fn presses(&self) -> impl Iterator<Item = &Edge> {
        self.edges.iter().filter(|edge| edge.down)
    }
}

#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct ReadDevices;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Devices>().add_message::<WindowEvent>();
    app.init_resource::<PrintedKeys>().add_message::<PrintedKeys>();
    app.add_systems(Update, layout::learn.in_set(FrameSystems::Receive));
    app.add_systems(Update, (read_keyboard, pad::read_pads).chain().in_set(ReadDevices).in_set(FrameSystems::Listen));
}

pub(super) fn window_system(app: &mut App) {
    app.add_systems(Update, (note_foreign_keys, layout::ask_on_focus).before(ReadDevices).in_set(FrameSystems::Listen));
}

/// Bevy drops winit's word of these keys, and their first repeat then looks like a press.
fn note_foreign_keys(mut events: MessageReader<RawWinitWindowEvent>, mut devices: ResMut<Devices>) {
    use winit::{event::WindowEvent, keyboard::PhysicalKey};
    for raw in events.read() {
        match &raw.event {
            WindowEvent::Focused(false) => devices.foreign_keys.clear(),
            WindowEvent::KeyboardInput { event, is_synthetic: true, .. } if event.state.is_pressed() => {
                if let PhysicalKey::Code(code) = event.physical_key {
                    devices.foreign_keys.push(format!("{code:?}"));
                }
            }
            _ => {}
        }
    }
}

/// Windows sends one release for the two Shifts, when the last comes up.
fn also_released(key: &str, is_windows: bool) -> Option<Control> {
    let other = match key {
        "ShiftLeft" => "ShiftRight",
        "ShiftRight" => "ShiftLeft",
        _ => return None,
    };
    is_windows.then(|| Control { device: Device::Keyboard, name: other.into() })
}

fn read_keyboard(mut events: MessageReader<WindowEvent>, mut devices: ResMut<Devices>, frame: Res<Frame>) {
    devices.now = frame.now;
    devices.edges.clear();
    devices.strokes.clear();
    devices.lost_focus = false;
    devices.unplugged = None;
    devices.plugged_in = None;
    for event in events.read() {
        devices.note_typing(event);
        match event {
            WindowEvent::KeyboardInput(key) if !key.repeat => {
                let typed = if let Key::Character(text) = &key.logical_key { text.chars().next() } else { None };
                let control = Control { device: Device::Keyboard, name: format!("{:?}", key.key_code) };
                if key.state == ButtonState::Released {
                    devices.foreign_keys.retain(|name| *name != control.name);
                } else if devices.foreign_keys.contains(&control.name) {
                    continue;
                }
                if key.state == ButtonState::Released {
                    also_released(&control.name, cfg!(windows))
                        .into_iter()
                        .for_each(|other| devices.change(other, false, None));
                }
                devices.change(control, key.state == ButtonState::Pressed, typed.filter(layout::is_printable));
            }
            WindowEvent::WindowFocused(focus) => {
                devices.lost_focus |= devices.has_focus == Some(true) && !focus.focused;
                devices.has_focus = Some(focus.focused);
                if !focus.focused {
                    devices.release_all(|device| device == Device::Keyboard);
                }
            }
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn on_windows_either_shift_releases_the_other() {
        let other = |key: &str, is_windows: bool| also_released(key, is_windows).map(|control| control.name);
        assert_eq!(
            [other("ShiftLeft", true), other("ShiftRight", true)],
            [Some("ShiftRight".into()), Some("ShiftLeft".into())]
        );
        assert_eq!([other("ShiftLeft", false), other("KeyA", true)], [None, None]);
    }
}
