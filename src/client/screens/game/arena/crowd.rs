//! A crowd's boards, each drawn from a glimpse in a few rectangles.

use bevy::prelude::*;

use crate::{
    client::{
        screens::captions::team_colour,
        ui::{El, Quad, ScreenAction, Ui, blend},
    },
    game::{
        replay::Team,
        rules::{Goal, Rules},
        versus::{Glimpse, Placing},
    },
};

const GAP: f32 = 6.0;
const NAME_HEIGHT: f32 = 13.0;
/// A board in a narrower slot has no name under it.
const NAMED_FROM: f32 = 40.0;
const MARGIN: f32 = 16.0;

/// A click on a small board.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Enlarge(pub usize);

impl ScreenAction for Enlarge {}

pub struct CrowdBoard<'a> {
    pub seat: usize,
    pub glimpse: Option<&'a Glimpse>,
    pub name: &'a str,
    pub team: Option<Team>,
    pub is_out: bool,
    pub placing: Option<Placing>,
    pub frame: Option<Color>,
}

/// Shares out `room`: the place of one large board, and those of the crowd on either side of it, or above it.
pub fn flanks(ui: &Ui, room: Rect) -> (Rect, Vec<Rect>) {
    let inner = Rect::new(
        room.min.x + MARGIN,
        room.min.y,
        room.max.x - MARGIN,
        room.max.y,
    );
    if ui.is_upright() {
        let above = Rect {
            max: inner.max.with_y(room.min.y + room.height() * 0.27),
            ..inner
        };
        return (
            Rect {
                min: room.min.with_y(above.max.y + 30.0),
                ..room
            },
            vec![above],
        );
    }
    let width = (room.height() * 0.88).min(room.width() * 0.56);
    let middle = Rect::from_center_size(room.center(), Vec2::new(width, room.height()));
    let sides = vec![
        Rect {
            max: inner.max.with_x(middle.min.x),
            ..inner
        },
        Rect {
            min: inner.min.with_x(middle.max.x),
            ..inner
        },
    ];
    (
        Rect {
            min: middle.min + Vec2::Y * 30.0,
            ..middle
        },
        sides,
    )
}

/// How many lines a racer has still to clear.
pub fn lines_left(rules: &Rules, lines: u32) -> Option<u32> {
    if let Goal::Lines(goal) = rules.ruleset().goal {
        Some(goal.saturating_sub(lines))
    } else {
        None
    }
}

/// Somebody who `is_watching` gets names, and can click a board. A player's frame has no time for those.
pub fn crowd(
    ui: &Ui,
    rules: &Rules,
    boards: &[CrowdBoard],
    rooms: &[Rect],
    is_watching: bool,
) -> El {
    let well = rules.ruleset().well;
    let cells = Vec2::new(well.width.into(), well.height.into());
    let in_each = boards.len().div_ceil(rooms.len().max(1)).max(1);
    let mut quads = Vec::new();
    let mut labels = Vec::new();
    for (room, boards) in rooms.iter().zip(boards.chunks(in_each)) {
        let grid = |columns: usize| Vec2::new(columns as f32, in_each.div_ceil(columns) as f32);
        let gaps = Vec2::new(GAP, if is_watching { NAME_HEIGHT + 2.0 } else { GAP });
        let cell_in = |columns: usize| ((room.size() / grid(columns) - gaps) / cells).min_element();
        let columns = (1..=in_each)
            .max_by(|&a, &b| cell_in(a).total_cmp(&cell_in(b)))
            .unwrap_or(1);
        let cell = cell_in(columns).max(0.5);
        let slot = room.size() / grid(columns);
        for (order, board) in boards.iter().enumerate() {
            let corner =
                room.min + slot * Vec2::new((order % columns) as f32, (order / columns) as f32);
            let origin = (corner + Vec2::X * (slot.x - cell * cells.x) / 2.0).round();
            let place = Rect {
                min: origin,
                max: origin + cell * cells,
            };
            draw_board(&mut quads, ui, rules, board, place);
            labels.extend(figure_on(ui, rules, board, place));
            if is_watching {
                let name = (slot.x >= NAMED_FROM)
                    .then(|| El::text(board.name, 10.0, ui.look.text).cut_to(slot.x - 2.0));
                let target = El::column(0.0)
                    .align(AlignItems::Center)
                    .packed_to_end()
                    .at(corner.x, corner.y)
                    .width(slot.x);
                labels.push(
                    target
                        .height(place.height() + NAME_HEIGHT)
                        .control(Enlarge(board.seat))
                        .children(name),
                );
            }
        }
    }
    El::layer()
        .child(El::canvas(ui.size, quads).at(0.0, 0.0))
        .children(labels)
}

/// Its placing once it is out, or in a race its lines left.
fn figure_on(ui: &Ui, rules: &Rules, board: &CrowdBoard, place: Rect) -> Option<El> {
    let (figure, ink) = match board.placing {
        Some(Placing(1)) => (1, ui.look.accent),
        Some(Placing(placing)) => (placing.into(), ui.look.dim),
        None => (lines_left(rules, board.glimpse?.lines)?, ui.look.accent),
    };
    let text = El::text(
        figure.to_string(),
        (place.width() * 0.45).clamp(8.0, 20.0),
        ink,
    )
    .bold();
    let height = place.height() * if board.placing.is_some() { 1.0 } else { 0.4 };
    Some(
        El::column(0.0)
            .centred()
            .at(place.min.x, place.min.y)
            .width(place.width())
            .height(height)
            .child(text),
    )
}

fn draw_board(quads: &mut Vec<Quad>, ui: &Ui, rules: &Rules, board: &CrowdBoard, place: Rect) {
    let well = rules.ruleset().well;
    if let Some(colour) = board.frame {
        let frame = place.inflate(2.0);
        quads.push(Quad::new(frame.min, frame.size(), colour));
    }
    let Some(glimpse) = board.glimpse.filter(|_| !board.is_out) else {
        let has_ground = board.frame.is_some() || !board.is_out;
        quads.extend(has_ground.then(|| Quad::new(place.min, place.size(), ui.look.well)));
        return;
    };
    quads.push(Quad::new(place.min, place.size(), ui.look.well));
    let is_in_danger = 5 * glimpse.pressure(well.width) > 4 * usize::from(well.height);
    let usual = board
        .team
        .map_or(blend(ui.look.dim, ui.look.well, 0.2), |team| {
            team_colour(ui, team)
        });
    let colour = if is_in_danger { ui.look.danger } else { usual };
    let cell = place.width() / f32::from(well.width);
    // On whole pixels, or seams would show between the rectangles.
    let point = |x: u32, y: u32| {
        (Vec2::new(place.min.x + x as f32 * cell, place.max.y - y as f32 * cell) * ui.scale).round()
            / ui.scale
    };
    for URect { min, max } in blocks_of(glimpse, well.width, well.height) {
        let corner = point(min.x, max.y);
        quads.push(Quad::new(corner, point(max.x, min.y) - corner, colour));
    }
}

/// The filled cells as a few rectangles. Each grows to the right and then upwards, as far as it can.
fn blocks_of(glimpse: &Glimpse, width: u8, height: u8) -> Vec<URect> {
    let row = |y: u8| {
        (0..width).fold(0_u64, |row, x| {
            row | u64::from(glimpse.is_filled((x as i8, y as i8), width)) << x
        })
    };
    let mut rows: Vec<u64> = (0..height.min(glimpse.pressure(width).min(u8::MAX.into()) as u8))
        .map(row)
        .collect();
    let mut blocks = Vec::new();
    for y in 0..rows.len() {
        while rows[y] != 0 {
            let x = rows[y].trailing_zeros();
            let length = (rows[y] >> x).trailing_ones();
            let run = (u64::MAX >> (64 - length)) << x;
            let top = y + rows[y..]
                .iter()
                .take_while(|&&row| row & run == run)
                .count();
            for row in &mut rows[y..top] {
                *row &= !run;
            }
            blocks.push(URect::new(x, y as u32, x + length, top as u32));
        }
    }
    blocks
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{
        replay::Game,
        sim::{Setup, bare_world, tests::rules},
    };

    #[test]
    fn the_rectangles_cover_each_filled_cell_once_and_no_other() {
        let mut world = bare_world();
        let game = Game::start(&mut world, &Setup::new(&rules("dig"), 5));
        let glimpse = Glimpse::of(&game.view(&world));
        let blocks = blocks_of(&glimpse, 10, 20);
        for (x, y) in (0..10).flat_map(|x| (0..20).map(move |y| (x, y))) {
            let covers = |block: &&URect| {
                (block.min.x..block.max.x).contains(&x) && (block.min.y..block.max.y).contains(&y)
            };
            let is_filled = game.view(&world).board.grid().blocked((x as i8, y as i8));
            assert_eq!(blocks.iter().filter(covers).count(), usize::from(is_filled));
        }
        assert!((1..30).contains(&blocks.len()));
    }
}
