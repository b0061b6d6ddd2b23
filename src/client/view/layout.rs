//! Where a well and the columns beside it go.

use bevy::prelude::*;

use super::Well;
use crate::{
    client::ui::{El, Ui},
    rules::Rules,
};

pub(super) const SIDE: f32 = 124.0;
const GAP: f32 = 16.0;

/// Where a playfield goes in the room that it is given.
#[derive(Clone, Copy)]
pub(in crate::client) struct Layout {
    pub well: Well,
    /// The scale of the side columns.
    pub unit: f32,
}

impl Layout {
    pub fn new(ui: &Ui, rules: &Rules, room: Rect) -> Self {
        let unit = (room.width() / 640.0).min(room.height() / 660.0).min(1.5);
        let rows = f32::from(rules.ruleset().well.height);
        // Two rows above the well stay in view, unless the well has only a few large ones.
        let above = (room.height() * 1.7 / (rows + 2.0)).max(room.height() * 0.075);
        let sides = (SIDE + GAP + 12.0) * unit;
        let well = Well::fitted(
            ui,
            rules,
            Rect::new(room.min.x + sides, room.min.y + above - 3.0, room.max.x - sides, room.max.y + 3.0),
        );
        Self { well, unit }
    }

    /// The top and height of the side columns, which a squat well does not shorten.
    fn span(&self) -> (f32, f32) {
        let (outer, least) = (self.well.outer(), 590.0 * self.unit);
        let height = outer.height().max(least);
        (outer.center().y - height / 2.0, height)
    }

    pub(super) fn side(&self, right: bool) -> El {
        let (outer, (top, height)) = (self.well.outer(), self.span());
        let x = if right { outer.max.x + GAP * self.unit } else { outer.min.x - (GAP + SIDE) * self.unit };
        El::column(16.0 * self.unit).at(x, top).width(SIDE * self.unit).height(height).align(if right {
            AlignItems::Start
        } else {
            AlignItems::End
        })
    }
}

/// Where each of `seats` playfields goes: side by side, or one above the other in a tall window.
pub(in crate::client) fn layouts(ui: &Ui, rules: &Rules, seats: usize, foot: f32, under_each: f32) -> Vec<Layout> {
    let (top, name) = if seats > 1 { (8.0, 40.0) } else { (if ui.is_narrow() { 56.0 } else { 0.0 }, 0.0) };
    let room = Rect::new(0.0, top, ui.size.x, ui.size.y - foot - if ui.is_narrow() { 24.0 } else { 0.0 });
    let split = if ui.size.x < ui.size.y * 0.95 { Vec2::Y } else { Vec2::X };
    let size = room.size() / (Vec2::ONE + split * (seats - 1) as f32);
    (0..seats)
        .map(|seat| room.min + size * split * seat as f32)
        .map(|corner| {
            Layout::new(ui, rules, Rect { min: corner + Vec2::Y * name, max: corner + size - Vec2::Y * under_each })
        })
        .collect()
}
