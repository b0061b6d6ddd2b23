//! The other players' boards, as large as their number allows.

use bevy::prelude::*;

use super::{
    Arena,
    crowd::{Enlarge, lines_left},
    win_marks,
};
use crate::{
    client::{
        screens::captions::{placing_name, team_colour, team_name},
        ui::{El, Quad, Ui},
        view::Well,
    },
    game::versus::Placing,
};

/// Under each board: its name, and a note.
const CAPTIONS: f32 = 38.0;
const GAP: f32 = 14.0;
/// Rows above the well, where a new piece shows.
const HEADROOM: f32 = 2.2;

/// A side's placing, over a board that is out.
pub fn mark_over(ui: &Ui, well: Rect, placing: Placing) -> El {
    // The frame stays as it is.
    let well = well.inflate(-2.0);
    let ink = if placing == Placing(1) {
        ui.look.accent
    } else {
        ui.look.text
    };
    let text = El::text(
        placing_name(ui, placing),
        (well.width() * 0.24).clamp(12.0, 40.0),
        ink,
    )
    .bold();
    let veil = El::column(0.0)
        .centred()
        .at(well.min.x, well.min.y)
        .width(well.width())
        .height(well.height());
    veil.fill(ui.look.background.with_alpha(0.72))
        .round(4.0 * ui.look.roundness)
        .child(text)
}

pub fn grid_of_small_boards(ui: &mut Ui, arena: &mut Arena, seats: &[usize], room: Rect) -> El {
    let rules = arena.contest.rules();
    let well = rules.ruleset().well;
    let cells = Vec2::new(
        f32::from(well.width) + 0.6,
        f32::from(well.height) + HEADROOM,
    );
    let grid = |columns: usize| Vec2::new(columns as f32, seats.len().div_ceil(columns) as f32);
    let cell_in = |columns: usize| {
        ((room.size() / grid(columns) - Vec2::new(GAP, CAPTIONS)) / cells).min_element()
    };
    let columns = (1..=seats.len())
        .max_by(|&a, &b| cell_in(a).total_cmp(&cell_in(b)))
        .unwrap_or(1);
    let cell = cell_in(columns).max(1.0);
    let slot = Vec2::new(
        (room.width() / columns as f32).min(cell * cells.x + 3.0 * GAP),
        cell * cells.y + CAPTIONS,
    );
    let first = room.center() - slot * grid(columns) / 2.0;
    let names = arena.names(ui);
    let mut quads = Vec::new();
    let mut labels = Vec::new();
    for (order, &index) in seats.iter().enumerate() {
        let seat = &arena.contest.seats()[index];
        let Some(field) = arena.fields.get(seat.game) else {
            continue;
        };
        let corner = first + slot * Vec2::new((order % columns) as f32, (order / columns) as f32);
        let space = Rect {
            min: corner + Vec2::new(GAP / 2.0, cell * (HEADROOM - 0.4)),
            max: corner + slot - Vec2::new(GAP / 2.0, CAPTIONS),
        };
        let well = Well::fitted(ui, rules, space);
        let note = arena.notes.get(seat.game.0).ok();
        arena.wells.0.push((seat.game, well));
        quads.extend(well.draw(ui, &field, arena.effects.of(seat.game), None));
        let outer = well.outer();
        let frame = note
            .filter(|note| !note.is_trouble)
            .map(|note| Quad::new(outer.min, outer.size(), note.colour));
        quads.extend(frame.map(|frame| frame.round(4.0 * ui.look.roundness).outlined(2.0)));
        labels.extend(seat.placing.map(|placing| mark_over(ui, outer, placing)));
        let ink = seat.entrant.team.map_or(
            if seat.is_in() {
                ui.look.text
            } else {
                ui.look.dim
            },
            |team| team_colour(ui, team),
        );
        let name = El::text(&names[index], 14.0, ink)
            .bold()
            .within(slot.x - 6.0);
        let team = seat
            .entrant
            .team
            .map(|team| team_name(ui, team))
            .unwrap_or_default();
        let left = lines_left(rules, field.score.lines)
            .map(|left| ui.say_with("hud.lines-to-go", &[&left.to_string()]));
        let usual = format!(
            "{team} {} {}",
            left.unwrap_or_default(),
            win_marks(&arena.contest.score, index)
        );
        let (text, colour) = note.map_or((usual.trim().into(), ui.look.dim), |note| {
            (ui.say(note.key), note.colour)
        });
        if arena.is_watching() {
            labels.push(
                El::default()
                    .at(corner.x, corner.y)
                    .width(slot.x)
                    .height(slot.y)
                    .control(Enlarge(index)),
            );
        }
        let captions = El::column(0.0)
            .centred()
            .at(corner.x, outer.max.y + 3.0)
            .width(slot.x);
        labels.push(
            captions
                .child(name)
                .child(El::text(text, 12.0, colour).within(slot.x - 6.0)),
        );
    }
    El::layer()
        .child(El::canvas(ui.size, quads).at(0.0, 0.0))
        .child(El::layer().children(labels))
}
