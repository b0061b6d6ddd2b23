//! Where the playfields go.

use bevy::prelude::*;

use super::{Arena, crowd::flanks, header_height};
use crate::{
    client::{
        screens::game::brief,
        ui::Ui,
        view::{Layout, layouts, room_for_buttons},
    },
    store::Settings,
};

const MARGIN: f32 = 24.0;

/// For a line about the player's attacks.
pub const ABOVE_SMALL_BOARDS: f32 = 40.0;

/// Where the playfields go.
pub struct Seating {
    /// By seat.
    pub large: Vec<(usize, Layout)>,
    /// The room for the other seats, if there are any. A crowd may have two.
    pub small: Vec<Rect>,
}

impl Arena<'_, '_> {
    /// One person among several has a large board, and the others small ones.
    pub fn seating(&self, ui: &Ui) -> Seating {
        let rules = self.contest.rules();
        let count = self.contest.seats().len();
        let enlarged = self.enlarged();
        let own = enlarged.first().copied().or(self.session.plan.own_seat());
        let header = if self.session.plan.purpose.is_online() {
            header_height(ui)
        } else {
            8.0
        };
        let foot = ui.foot() + room_for_buttons(ui);
        let room = Rect::new(
            0.0,
            header,
            ui.size.x - self.spotlight.sidebar,
            ui.size.y
                - foot
                - if ui.is_narrow() && !ui.uses_touch {
                    24.0
                } else {
                    0.0
                },
        );
        let inset = |room: Rect| {
            Rect::new(
                room.min.x + MARGIN,
                room.min.y,
                room.max.x - MARGIN,
                room.max.y,
            )
        };
        match own {
            _ if self.attempt.is_some() => Seating {
                large: vec![(0, Layout::new(ui, rules, brief::rooms(ui).1, false))],
                small: Vec::new(),
            },
            _ if let [first, second] = *enlarged => {
                let (pair, rest) = if count > 2 {
                    split(ui, room, 0.72)
                } else {
                    (room, room)
                };
                let (left, right) = (
                    Rect {
                        max: pair.max.with_x(pair.center().x),
                        ..pair
                    },
                    Rect {
                        min: pair.min.with_x(pair.center().x),
                        ..pair
                    },
                );
                let layout = |room: Rect| {
                    Layout::new(
                        ui,
                        rules,
                        Rect {
                            min: room.min + Vec2::Y * 40.0,
                            ..room
                        },
                        count > 2,
                    )
                };
                Seating {
                    large: vec![(first, layout(left)), (second, layout(right))],
                    small: Vec::from_iter((count > 2).then_some(rest)),
                }
            }
            Some(own) if self.contest.is_crowd() => {
                let has_buttons = ui.is_short() && ui.settings.touch.buttons;
                let (middle, mut small) = flanks(ui, room);
                for side in small.iter_mut().filter(|_| has_buttons) {
                    side.max.y = ui.size.y * 0.48;
                }
                Seating {
                    large: vec![(own, Layout::new(ui, rules, middle, false))],
                    small,
                }
            }
            // The player's well needs all of a phone's width, so the others go above it.
            Some(own) if count > 1 && ui.is_on_phone && ui.is_upright() => {
                let middle = room.min.y + room.height() * 0.27;
                let large = Rect {
                    min: room.min.with_y(middle + 30.0),
                    ..room
                };
                let small = Rect::new(
                    MARGIN,
                    room.min.y - if count == 2 { ABOVE_SMALL_BOARDS } else { 0.0 },
                    room.max.x - MARGIN,
                    middle,
                );
                Seating {
                    large: vec![(own, Layout::new(ui, rules, large, false))],
                    small: vec![small],
                }
            }
            // The buttons are on both sides, so the others go above those on the right.
            Some(own) if count > 1 && ui.is_short() && ui.settings.touch.buttons => {
                let large = Rect {
                    min: room.min + Vec2::Y * 30.0,
                    ..room
                };
                let small = Rect::new(
                    room.max.x * 0.72,
                    room.min.y - if count == 2 { ABOVE_SMALL_BOARDS } else { 0.0 },
                    room.max.x - MARGIN,
                    ui.size.y * 0.48,
                );
                Seating {
                    large: vec![(own, Layout::new(ui, rules, large, false))],
                    small: vec![small],
                }
            }
            Some(own) if count > 2 => {
                let (large, rest) = split(ui, room, if ui.is_narrow() { 0.62 } else { 0.54 });
                let layout = Layout::new(
                    ui,
                    rules,
                    Rect {
                        min: large.min + Vec2::Y * 30.0,
                        ..large
                    },
                    false,
                );
                Seating {
                    large: vec![(own, layout)],
                    small: vec![inset(rest)],
                }
            }
            None if count > Settings::SEATS => Seating {
                large: Vec::new(),
                small: vec![inset(room)],
            },
            _ => {
                let mut order = Vec::from_iter(0..count);
                order.sort_by_key(|&seat| Some(seat) != own);
                Seating {
                    large: order
                        .into_iter()
                        .zip(layouts(ui, rules, count, header, foot, 0.0))
                        .collect(),
                    small: Vec::new(),
                }
            }
        }
    }
}

/// Side by side, or one above the other in a narrow window.
fn split(ui: &Ui, room: Rect, share: f32) -> (Rect, Rect) {
    let middle = room.min + room.size() * share;
    if ui.is_narrow() && room.height() > room.width() {
        (
            Rect {
                max: room.max.with_y(middle.y),
                ..room
            },
            Rect {
                min: room.min.with_y(middle.y),
                ..room
            },
        )
    } else {
        (
            Rect {
                max: room.max.with_x(middle.x),
                ..room
            },
            Rect {
                min: room.min.with_x(middle.x),
                ..room
            },
        )
    }
}
