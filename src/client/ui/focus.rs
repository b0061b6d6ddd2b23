//! Which control has the focus, and what was done to it. Menus have fixed keys of their own, so no
//! binding can lock a player out of them.

use std::{
    collections::{BTreeMap, VecDeque},
    time::Duration,
};

use bevy::{input::ButtonState, prelude::*, ui::ComputedStackIndex, window::WindowEvent};

use super::Ui;
use crate::client::{
    controls::{Control, Devices},
    state::AppState,
};

const REPEAT_DELAY: Duration = Duration::from_millis(380);
const REPEAT_EVERY: Duration = Duration::from_millis(60);
/// Mashing keeps a guard up for this long after each press.
const MASH_GAP: Duration = Duration::from_millis(300);

#[derive(Component, Default, PartialEq)]
pub(super) struct Hotspot(pub Option<String>);

/// For the menu's sounds.
#[derive(Message, Clone, Copy)]
pub(in crate::client) enum Feedback {
    Moved,
    Picked,
}

#[derive(Clone, Debug, PartialEq)]
enum Nav {
    Vertical(isize),
    Sideways(isize),
    Confirm,
    Back,
    Key(String),
    Hover(String),
    /// A control, and how far along it the pointer is.
    Click(String, f32),
}

#[derive(Default)]
pub(in crate::client) struct Focus {
    screen: String,
    is_new: bool,
    /// The first row in view of the screen's long list.
    pub(super) scroll: usize,
    /// By screen, so that going back finds the focus where it was.
    current: BTreeMap<String, String>,
    /// The controls of the last description, top to bottom.
    rows: Vec<Vec<String>>,
    /// One is handled in each frame, so that each meets the screen that the last one left.
    queue: VecDeque<Nav>,
    active: Option<Nav>,
    repeating: Option<(Control, Duration)>,
    pointer: Vec2,
    dragging: Option<String>,
    /// Keys meant for a game that has just stopped are ignored until then.
    guarded_until: Duration,
    /// Set in each frame by a screen that takes the keys itself.
    pub keys_taken: bool,
    /// Set in each frame by a window that lies over the screen.
    pub pointer_taken: bool,
}

impl Focus {
    /// Returns whether this is another screen than before.
    pub(super) fn enter(&mut self, screen: &str) -> bool {
        let is_new = self.screen != screen;
        if is_new {
            if !self.screen.starts_with("Menu") {
                self.current.remove(&self.screen);
            }
            (self.screen, self.repeating, self.dragging) = (screen.into(), None, None);
            (self.is_new, self.scroll) = (true, 0);
            self.rows.clear();
        }
        is_new
    }

    pub fn current(&self) -> &str {
        self.current.get(&self.screen).map_or("", String::as_str)
    }

    pub fn set(&mut self, id: &str) {
        self.current.insert(self.screen.clone(), id.into());
    }

    pub fn guard_until(&mut self, time: Duration) {
        self.guarded_until = time;
        self.queue.clear();
    }

    pub fn is_guarded(&self, now: Duration) -> bool {
        now < self.guarded_until
    }

    /// Declares a row of controls that the keys can reach, whether or not it is in view.
    pub fn add_row(&mut self, ids: impl IntoIterator<Item = String>) {
        self.rows.push(ids.into_iter().collect());
        if self.current().is_empty()
            && let Some(first) = self.rows[0].first().cloned()
        {
            self.set(&first);
        }
    }

    pub fn has(&self, id: &str) -> bool {
        self.current() == id
    }

    pub fn pressed(&self, id: &str) -> bool {
        self.clicked(id).is_some() || self.active == Some(Nav::Confirm) && self.has(id)
    }

    pub fn clicked(&self, id: &str) -> Option<f32> {
        if let Some(Nav::Click(clicked, along)) = &self.active { Some(*along).filter(|_| clicked == id) } else { None }
    }

    /// -1, 0 or 1: Left or Right on the control, or a click on one of its arrows.
    pub fn adjusted(&self, id: &str) -> i32 {
        match &self.active {
            Some(Nav::Sideways(step)) if self.has(id) => *step as i32,
            Some(Nav::Click(clicked, _)) => [("<", -1), (">", 1)]
                .iter()
                .find(|(arrow, _)| clicked.strip_prefix(id) == Some(arrow))
                .map_or(0, |arrow| arrow.1),
            _ => 0,
        }
    }

    pub(super) fn went_back(&self) -> bool {
        self.active == Some(Nav::Back) || self.clicked("back").is_some()
    }

    pub fn key(&self, name: &str) -> bool {
        matches!(&self.active, Some(Nav::Key(key)) if key == name)
    }

    /// Moves the focus, and returns whether it moved.
    fn apply(&mut self, nav: &Nav) -> bool {
        let before = self.current().to_owned();
        let find = |id: &str| {
            self.rows.iter().enumerate().find_map(|(row, ids)| Some((row, ids.iter().position(|other| other == id)?)))
        };
        let (row, column) = find(&before).unwrap_or((0, 0));
        let around = |index: usize, step: isize, count: usize| {
            (index as isize + step).rem_euclid(count.max(1) as isize) as usize
        };
        let (row, column) = match nav {
            Nav::Vertical(step) => (around(row, *step, self.rows.len()), column),
            Nav::Sideways(step) => (row, around(column, *step, self.rows.get(row).map_or(1, Vec::len))),
            Nav::Hover(id) | Nav::Click(id, _) => find(id.trim_end_matches(['<', '>'])).unwrap_or((row, column)),
            _ => (row, column),
        };
        if let Some(id) = self.rows.get(row).and_then(|ids| ids.get(column).or(ids.last())).cloned() {
            self.set(&id);
        }
        self.current() != before
    }
}

fn nav_for(name: &str, in_menu: bool) -> Nav {
    match name {
        "ArrowUp" | "DPadUp" | "StickUp" => Nav::Vertical(-1),
        "ArrowDown" | "DPadDown" | "StickDown" => Nav::Vertical(1),
        "ArrowLeft" | "DPadLeft" | "StickLeft" => Nav::Sideways(-1),
        "ArrowRight" | "DPadRight" | "StickRight" => Nav::Sideways(1),
        "Enter" | "NumpadEnter" | "South" => Nav::Confirm,
        // Near a game, Space is the drop key, and may still be hit.
        "Space" if in_menu => Nav::Confirm,
        "Escape" | "East" => Nav::Back,
        _ => Nav::Key(name.into()),
    }
}

type Hotspots<'w, 's> =
    Query<'w, 's, (&'static Hotspot, &'static ComputedNode, &'static UiGlobalTransform, &'static ComputedStackIndex)>;

pub(super) fn navigate(
    mut ui: ResMut<Ui>,
    devices: Res<Devices>,
    state: Res<State<AppState>>,
    mut events: MessageReader<WindowEvent>,
    hotspots: Hotspots,
    window: Option<Single<&Window>>,
    mut feedback: MessageWriter<Feedback>,
) {
    let now = ui.now;
    let focus = &mut ui.focus;
    if !std::mem::take(&mut focus.keys_taken) && *state.get() != AppState::Playing {
        read_keys(focus, &devices, *state.get() == AppState::Menu, now);
    }
    let pointer_taken = std::mem::take(&mut focus.pointer_taken);
    for event in events.read().filter(|_| !pointer_taken) {
        read_pointer(focus, event, &hotspots, window.as_ref().map_or(1.0, |window| window.scale_factor()));
    }
    // A screen that has just come up has not said what its controls are.
    focus.active = if std::mem::take(&mut focus.is_new) { None } else { focus.queue.pop_front() };
    let nav = focus.active.clone();
    let moved = focus.apply(nav.as_ref().unwrap_or(&Nav::Back));
    match nav {
        Some(Nav::Confirm | Nav::Back) => drop(feedback.write(Feedback::Picked)),
        Some(Nav::Click(..)) if focus.dragging.is_none() => drop(feedback.write(Feedback::Picked)),
        Some(Nav::Sideways(_)) => drop(feedback.write(Feedback::Moved)),
        Some(_) if moved => drop(feedback.write(Feedback::Moved)),
        _ => {}
    }
    focus.rows.clear();
    let repeat_in = focus.repeating.as_ref().map(|(_, at)| at.saturating_sub(now));
    let is_busy = focus.active.is_some() || !focus.queue.is_empty() || moved;
    if let Some(wait) = is_busy.then_some(Duration::ZERO).or(repeat_in).or(focus.guarded_until.checked_sub(now)) {
        ui.wake_in(wait);
    }
}

fn read_keys(focus: &mut Focus, devices: &Devices, in_menu: bool, now: Duration) {
    for edge in devices.presses() {
        let nav = nav_for(&edge.control.name, in_menu);
        if focus.is_guarded(now) {
            focus.guarded_until = focus.guarded_until.max(now + MASH_GAP);
            continue;
        }
        focus.repeating =
            matches!(nav, Nav::Vertical(_) | Nav::Sideways(_)).then(|| (edge.control.clone(), now + REPEAT_DELAY));
        focus.queue.push_back(nav);
    }
    focus.repeating.take_if(|(control, _)| !devices.held.contains(control));
    if let Some((control, at)) = focus.repeating.as_mut().filter(|(_, at)| *at <= now) {
        *at = now + REPEAT_EVERY;
        focus.queue.push_back(nav_for(&control.name, in_menu));
    }
}

fn read_pointer(focus: &mut Focus, event: &WindowEvent, hotspots: &Hotspots, scale: f32) {
    let spots = || {
        hotspots.iter().filter_map(|(spot, node, at, stack)| {
            Some((spot.0.as_ref()?, Rect::from_center_size(at.translation, node.size), stack.0))
        })
    };
    let along = |rect: Rect, pointer: Vec2| ((pointer.x - rect.min.x) / rect.width().max(1.0)).clamp(0.0, 1.0);
    let under = |pointer: Vec2| spots().filter(|spot| spot.1.contains(pointer)).max_by_key(|spot| spot.2);
    match event {
        WindowEvent::CursorMoved(moved) if moved.position * scale != focus.pointer => {
            focus.pointer = moved.position * scale;
            focus.queue.pop_back_if(|nav| {
                matches!(nav, Nav::Hover(_)) || matches!(nav, Nav::Click(id, _) if focus.dragging.as_ref() == Some(id))
            });
            match spots().find(|spot| focus.dragging.as_ref() == Some(spot.0)) {
                Some((id, rect, _)) => focus.queue.push_back(Nav::Click(id.clone(), along(rect, focus.pointer))),
                // The first report comes when the window opens under a pointer that nobody has moved.
                None if moved.delta.is_some() => {
                    focus.queue.extend(under(focus.pointer).map(|spot| Nav::Hover(spot.0.clone())))
                }
                None => {}
            }
        }
        WindowEvent::MouseButtonInput(button) if button.button == MouseButton::Left => {
            let pressed = under(focus.pointer).filter(|_| button.state == ButtonState::Pressed);
            focus.dragging = pressed.map(|spot| spot.0.clone()).filter(|id| id.starts_with("slider"));
            focus.queue.extend(pressed.map(|(id, rect, _)| Nav::Click(id.clone(), along(rect, focus.pointer))));
        }
        WindowEvent::MouseWheel(wheel) if wheel.y != 0.0 && focus.queue.len() < 2 => {
            focus.queue.push_back(Nav::Vertical(-wheel.y.signum() as isize))
        }
        _ => {}
    }
}
