//! The rotation file: the pieces, how they turn, and their kicks.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    data::{Fault, Schema, within},
    game::{
        grid::{Cell, Facing, Kicks, LazyMoves, MAX_TURN_REACH, Piece, Place, Shape, Turn},
        rules::{Ruleset, Shifts, Spawn, SpawnColumn, SpawnRow, Well, limits::pair_range},
    },
};

const MAX_PIECES: usize = 32;
const MAX_BOX: usize = 5;
const MAX_KICKS: usize = 16;
const MAX_KICK_DISTANCE: i8 = 8;

/// The pieces, how they turn, and their kicks.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Rotation {
    /// The pieces, each in a square of 1 to 5 cells a side.
    #[schemars(length(min = 1, max = MAX_PIECES))]
    pub pieces: Vec<PieceSpec>,
    /// What stays where it is in a turn.
    #[serde(default)]
    pub pivot: Pivot,
    /// The places that a turn tries, by piece name, with `"*"` for all others. A piece with no entry does not kick.
    #[serde(default)]
    pub kicks: BTreeMap<String, KickSpec>,
}

/// One piece.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PieceSpec {
    /// One letter or digit, which no other piece has.
    #[schemars(length(min = 1, max = 1))]
    pub name: String,
    /// Its cells in each facing.
    pub shape: ShapeSpec,
    /// The cell `(x, y)` of its square, from 0 at the bottom left, that spins and `delays.entry_by_row` go by. With
    /// none it is the middle, leaning right and down.
    #[serde(default)]
    pub centre: Option<Cell>,
}

/// A piece's cells in each facing. A drawing is square, top row first, with `#` or `X` for a cell and `.` for a gap.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub enum ShapeSpec {
    /// The rows of one drawing, which turns about its middle.
    Drawn(#[schemars(length(min = 1, max = MAX_BOX))] Vec<String>),
    /// One, two or four drawings, clockwise from spawn, of one size and with equal numbers of cells.
    Facings(
        #[schemars(length(min = 1, max = 4), inner(length(min = 1, max = MAX_BOX)))]
        Vec<Vec<String>>,
    ),
    /// As `Facings`, with a number for each drawing.
    Masks {
        /// The side of the square, in cells.
        #[schemars(range(min = 1, max = MAX_BOX))]
        size: u8,
        /// One, two or four numbers of `size` × `size` bits, row by row. The highest bit is the top-left cell.
        #[schemars(length(min = 1, max = 4), inner(range(min = 1)))]
        masks: Vec<u32>,
    },
}

/// What stays where it is in a turn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum Pivot {
    /// The square that the piece is drawn in.
    #[default]
    Box,
    /// The top-left corner of the smallest rectangle round its cells.
    TopLeft,
    /// The square's column, and the top cell's row.
    TopRow,
}

/// The places that a turn tries, as offsets `(x, y)` in cells to the right and up. The first that fits wins, so a list
/// begins with `(0, 0)` to allow a plain turn.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum KickSpec {
    /// Only the plain turn.
    None,
    /// The same offsets for every turn.
    Always(#[schemars(transform = limit_offsets)] Vec<Cell>),
    /// Offsets by turn, such as `"N>E"`, between the facings N (spawn), E, S and W. A turn with no entry does not kick.
    ByTurn(#[schemars(transform = limit_offsets_by_turn)] BTreeMap<String, Vec<Cell>>),
    /// As `Always`, but a piece that lies flat does not kick if the first blocked cell, in reading order, is in its
    /// centre column.
    CentreColumn(#[schemars(transform = limit_offsets)] Vec<Cell>),
    /// The plain turn, and then left by 1, 2, … cells up to the turned width.
    LeftByWidth,
}

fn limit_offsets(list: &mut schemars::Schema) {
    list.insert("minItems".into(), 1_usize.into());
    list.insert("maxItems".into(), MAX_KICKS.into());
    for axis in 0..2 {
        pair_range(axis, -MAX_KICK_DISTANCE, MAX_KICK_DISTANCE)(list);
    }
}

fn limit_offsets_by_turn(table: &mut schemars::Schema) {
    if let Some(Ok(list)) = table
        .get_mut("additionalProperties")
        .map(<&mut schemars::Schema>::try_from)
    {
        limit_offsets(list);
    }
}

/// By the facing that a turn begins in, then by the turn.
const TURN_NAMES: [[&str; 3]; 4] = [
    ["N>E", "N>S", "N>W"],
    ["E>S", "E>W", "E>N"],
    ["S>W", "S>N", "S>E"],
    ["W>N", "W>E", "W>S"],
];

fn drawn_cells(rows: &[String]) -> Result<Vec<Cell>, Fault> {
    within("", rows.len(), 1..=MAX_BOX)
        .map_err(|_| Fault::new("", format!("a drawing has 1 to {MAX_BOX} rows")))?;
    let mut cells = Vec::new();
    for (i, row) in rows.iter().enumerate() {
        if row.chars().count() != rows.len() {
            return Err(Fault::new(
                i,
                format!(
                    "a drawing is square, so this row needs {} characters",
                    rows.len()
                ),
            ));
        }
        for (x, mark) in row.chars().enumerate() {
            match mark {
                '#' | 'X' | 'x' => cells.push((x as i8, (rows.len() - 1 - i) as i8)),
                '.' => {}
                _ => {
                    return Err(Fault::new(
                        i,
                        format!("allowed are `#` for a cell and `.` for a gap, not `{mark}`"),
                    ));
                }
            }
        }
    }
    Ok(cells)
}

impl ShapeSpec {
    /// The side of the square, and the cells of each facing in it.
    fn facings(&self) -> Result<(i8, [Vec<Cell>; 4]), Fault> {
        let (size, given): (usize, Vec<Vec<Cell>>) = match self {
            Self::Drawn(rows) => {
                let last = rows.len().min(MAX_BOX) as i8 - 1;
                let clockwise =
                    |cells: &Vec<Cell>| Some(cells.iter().map(|&(x, y)| (y, last - x)).collect());
                let north = drawn_cells(rows).map_err(|fault| fault.under(0))?;
                (
                    rows.len(),
                    std::iter::successors(Some(north), clockwise)
                        .take(4)
                        .collect(),
                )
            }
            Self::Facings(drawings) => {
                let size = drawings.first().map_or(0, Vec::len);
                let read = |(i, rows): (usize, &Vec<String>)| {
                    if rows.len() == size {
                        drawn_cells(rows).map_err(|fault| fault.under(format!("0.{i}")))
                    } else {
                        Err(Fault::new(
                            format!("0.{i}"),
                            "all drawings of a piece must be the same size",
                        ))
                    }
                };
                (
                    size,
                    drawings
                        .iter()
                        .enumerate()
                        .map(read)
                        .collect::<Result<_, _>>()?,
                )
            }
            Self::Masks { size, masks } => {
                within("size", usize::from(*size), 1..=MAX_BOX)?;
                let side = *size as i8;
                let read = |(i, &mask): (usize, &u32)| {
                    within(format!("masks.{i}"), mask, 1..=(1 << (side * side)) - 1)?;
                    let bits = (0..side * side).filter(|bit| mask >> bit & 1 == 1);
                    Ok(bits
                        .map(|bit| (side - 1 - bit % side, bit / side))
                        .collect())
                };
                (
                    (*size).into(),
                    masks
                        .iter()
                        .enumerate()
                        .map(read)
                        .collect::<Result<_, _>>()?,
                )
            }
        };
        if !matches!(given.len(), 1 | 2 | 4) {
            return Err(Fault::new(
                "",
                format!("a piece has 1, 2 or 4 facings, not {}", given.len()),
            ));
        }
        if given
            .iter()
            .any(|cells| cells.is_empty() || cells.len() != given[0].len())
        {
            return Err(Fault::new(
                "",
                "every facing needs the same number of cells, and at least one",
            ));
        }
        Ok((
            size as i8,
            std::array::from_fn(|facing| given[facing % given.len()].clone()),
        ))
    }
}

impl KickSpec {
    fn validate(&self) -> Result<(), Fault> {
        let offsets = |path: String, tests: &[Cell]| {
            within(&path, tests.len(), 1..=MAX_KICKS)
                .map_err(|_| Fault::new(&path, format!("allowed are 1 to {MAX_KICKS} offsets")))?;
            let range = -MAX_KICK_DISTANCE..=MAX_KICK_DISTANCE;
            let mut tests = tests.iter().enumerate();
            tests.try_for_each(|(i, &(x, y))| {
                within(format_args!("{path}.{i}.0"), x, range.clone()).and(within(
                    format_args!("{path}.{i}.1"),
                    y,
                    range.clone(),
                ))
            })
        };
        match self {
            Self::None | Self::LeftByWidth => Ok(()),
            Self::Always(tests) | Self::CentreColumn(tests) => offsets("0".into(), tests),
            Self::ByTurn(table) => table.iter().try_for_each(|(name, tests)| {
                let names = TURN_NAMES.as_flattened();
                if !names.contains(&name.as_str()) {
                    return Err(Fault::unknown(format!("0.{name}"), "turn", name, names));
                }
                offsets(format!("0.{name}"), tests)
            }),
        }
    }

    fn tests(&self, from: Facing, turn: Turn, turned: &Shape) -> Vec<Cell> {
        match self {
            Self::None => vec![(0, 0)],
            Self::Always(tests) | Self::CentreColumn(tests) => tests.clone(),
            Self::ByTurn(table) => table
                .get(TURN_NAMES[from as usize][turn as usize])
                .cloned()
                .unwrap_or_else(|| vec![(0, 0)]),
            Self::LeftByWidth => (0..=turned.width).map(|left| (-left, 0)).collect(),
        }
    }
}

impl Schema for Rotation {
    fn validate(&self) -> Result<(), Fault> {
        within("pieces", self.pieces.len(), 1..=MAX_PIECES)
            .map_err(|_| Fault::new("pieces", format!("allowed are 1 to {MAX_PIECES} pieces")))?;
        let names = self.names();
        for (i, piece) in self.pieces.iter().enumerate() {
            let mut letters = piece.name.chars();
            if !matches!((letters.next(), letters.next()), (Some(letter), None) if letter.is_alphanumeric())
            {
                return Err(Fault::new(
                    format!("pieces.{i}.name"),
                    "a piece's name is one letter or digit",
                ));
            }
            if names[..i].contains(&names[i]) {
                return Err(Fault::new(
                    format!("pieces.{i}.name"),
                    format!("there are two pieces named {}", piece.name),
                ));
            }
            let (size, _) = piece
                .shape
                .facings()
                .map_err(|fault| fault.under(format!("pieces.{i}.shape")))?;
            for offset in piece.centre.iter().flat_map(|&(x, y)| [x, y]) {
                within(format!("pieces.{i}.centre"), offset, 0..=size - 1)?;
            }
        }
        self.kicks.iter().try_for_each(|(name, kicks)| {
            if name != "*" && !names.contains(&name.as_str()) {
                return Err(Fault::unknown(
                    format!("kicks.{name}"),
                    "piece",
                    name,
                    &names,
                ));
            }
            kicks
                .validate()
                .map_err(|fault| fault.under(format!("kicks.{name}")))
        })
    }
}

impl Rotation {
    pub fn names(&self) -> Vec<&str> {
        self.pieces
            .iter()
            .map(|piece| piece.name.as_str())
            .collect()
    }

    pub(crate) fn compile(&self, rules: &Ruleset) -> Result<Vec<Piece>, Fault> {
        self.pieces
            .iter()
            .map(|spec| self.compile_piece(spec, rules))
            .collect()
    }

    fn compile_piece(&self, spec: &PieceSpec, rules: &Ruleset) -> Result<Piece, Fault> {
        let (box_size, facings) = spec.shape.facings()?;
        let scale = rules.scale();
        let turns = rules.controls.turns;
        let scaled = |(x, y): Cell| (x * scale, y * scale);
        let block =
            |(x, y): Cell| (0..scale * scale).map(move |part| (x + part % scale, y + part / scale));
        let drawn = facings.each_ref().map(|cells| Shape::new(cells));
        let shapes = facings.map(|cells| {
            Shape::new(
                &cells
                    .into_iter()
                    .map(scaled)
                    .flat_map(block)
                    .collect::<Vec<_>>(),
            )
        });
        let centre = scaled(spec.centre.unwrap_or((box_size / 2, (box_size - 1) / 2)));
        let kick_spec = self
            .kicks
            .get(&spec.name)
            .or(self.kicks.get("*"))
            .unwrap_or(&KickSpec::None);
        let kicks = Facing::ALL.map(|facing| {
            Turn::ALL.map(|turn| {
                let from = &shapes[facing as usize];
                let to = &shapes[facing.turned(turn) as usize];
                let guarded =
                    matches!(kick_spec, KickSpec::CentreColumn(_)) && from.width > from.height;
                let tests = kick_spec.tests(facing, turn, &drawn[facing.turned(turn) as usize]);
                Kicks {
                    pivot: self.pivot.shift(from, to),
                    tests: tests
                        .into_iter()
                        .filter(|_| turns.allows(turn))
                        .map(scaled)
                        .collect(),
                    refusing_column: guarded.then_some(centre.0 - to.inset.0),
                }
            })
        });
        let reach =
            |kicks: &Kicks, (x, y): Cell| (x + kicks.pivot.0).abs().max((y + kicks.pivot.1).abs());
        if kicks.iter().flatten().any(|kicks| {
            kicks
                .tests
                .iter()
                .any(|&test| reach(kicks, test) > MAX_TURN_REACH)
        }) {
            let message = format!(
                "a turn would move the big piece {} over {MAX_TURN_REACH} cells",
                spec.name
            );
            return Err(Fault::new("big", message));
        }
        let stride = rules.big.map_or(1, |big| big.shift as i8)
            * i8::from(rules.controls.shifts != Shifts::Never);
        let north = spawn_place(&shapes[0], box_size * scale, rules.well, rules.spawn);
        // Steps of two must reach the left wall.
        let north = if stride == 2 {
            Place {
                x: north.x & !1,
                ..north
            }
        } else {
            north
        };
        let spawns = Facing::ALL.map(|facing| {
            let (dx, dy) = self.pivot.shift(&shapes[0], &shapes[facing as usize]);
            Place {
                facing,
                ..north.moved(dx, dy)
            }
        });
        let twin = |facing: Facing| {
            Facing::ALL
                .into_iter()
                .find(|&other| shapes[other as usize].cells == shapes[facing as usize].cells)
        };
        let twins = Facing::ALL.map(|facing| twin(facing).unwrap_or(facing));
        let heights = kicks
            .iter()
            .flatten()
            .flat_map(|turn| turn.tests.iter().map(|test| (test.1 + turn.pivot.1).abs()));
        let kick_height = heights.max().unwrap_or(0).max(1);
        let name = spec.name.clone();
        let box_size = box_size * scale;
        Ok(Piece {
            name,
            shapes,
            kicks,
            spawns,
            box_size,
            centre,
            kick_height,
            twins,
            scale,
            stride,
            moves: LazyMoves::new(rules.well.width as i8),
        })
    }
}

impl Pivot {
    /// How far the tight box's bottom-left corner moves in an unkicked turn.
    fn shift(self, from: &Shape, to: &Shape) -> Cell {
        let in_box = (to.inset.0 - from.inset.0, to.inset.1 - from.inset.1);
        match self {
            Self::Box => in_box,
            Self::TopLeft => (0, from.height - to.height),
            Self::TopRow => (in_box.0, from.height - to.height),
        }
    }
}

fn spawn_place(shape: &Shape, box_size: i8, well: Well, spawn: Spawn) -> Place {
    let width = well.width as i8;
    let height = well.height as i8;
    let x = match spawn.column {
        SpawnColumn::BoxCentred => (width - box_size).div_euclid(2) + shape.inset.0,
        SpawnColumn::BoxCentredRight => (width - box_size + 1).div_euclid(2) + shape.inset.0,
        SpawnColumn::Centred => (width - shape.width).div_euclid(2),
        SpawnColumn::LeftEdge(x) => x as i8,
    };
    let y = match spawn.row {
        SpawnRow::TopRow => height - shape.height,
        SpawnRow::BoxInTopRow => height - box_size + shape.inset.1,
        SpawnRow::AboveWell => height,
        SpawnRow::RowAboveWell => height + 1,
        SpawnRow::TopIn(row) => row.min(well.height) as i8 + 1 - shape.height,
    };
    Place {
        facing: Facing::North,
        x,
        y,
    }
}
