//! A piece's shapes and kicks, compiled into shifts and masks.

use super::{
    SIDE,
    pair::{Columns, Shift},
};
use crate::game::grid::{Cell, Facing, Grid, Kicks, Place, Shape, Turn, lowest};

/// The facings in each pair.
const PAIRS: [[Facing; 2]; 2] = [[Facing::North, Facing::South], [Facing::East, Facing::West]];

/// As much of a `Piece` as its moves are compiled from.
pub struct Geometry<'a> {
    pub shapes: &'a [Shape; 4],
    pub kicks: &'a [[Kicks; 3]; 4],
    pub twins: [Facing; 4],
    pub stride: i8,
}

impl Geometry<'_> {
    fn shape(&self, facing: Facing) -> &Shape {
        &self.shapes[facing as usize]
    }

    fn kicks(&self, from: Facing, turn: Turn) -> &Kicks {
        &self.kicks[from as usize][turn as usize]
    }
}

/// Which facings have the same cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Twins {
    None,
    Opposite,
    All,
}

/// One test of a turn, for the pair that the turn ends in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Test {
    /// From where the test before it tried.
    pub shift: Shift,
    /// Whether the shift has columns, and rows. Most have only one or the other.
    pub slides: bool,
    pub rolls: bool,

    /// Leaves out what has wrapped round from under the floor, and a facing that has run out of tests.
    pub allowed: Columns,
}

/// How far the corner of a piece strays while it turns right round with no kick.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Sweep {
    left: i8,
    /// With the shape's own size, as `top` is.
    right: i8,
    bottom: i8,
    top: i8,
}

/// What tells where some pairs of facings fit.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Outline<const PAIRS: usize> {
    /// For each cell of the shapes, what brings the board's cell there to the corner, from a row higher.
    pub cells: Vec<[Shift; PAIRS]>,
    /// The positions that are not between the walls.
    pub outside: [Columns; PAIRS],
}

/// Until they turn, opposite facings with the same cells go the same ways, so two of the four will do.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Outlines {
    Four(Outline<2>),
    Two(Outline<1>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Moves {
    pub(super) outlines: Outlines,
    pub(super) turns: Vec<(Turn, Vec<[Test; 2]>)>,
    pub(super) twins: Twins,
    /// The rows from which no turn leaves the window by its top.
    pub(super) may_turn: Columns,
    /// The rows from which a move may leave the window by its bottom.
    pub(super) may_fall_out: Columns,
    /// By the facing that it begins in.
    sweeps: [Sweep; 4],
    /// From this far above the stack, no turn ends below the stack's top.
    clearance: i8,
    /// The most that a turn lifts or lowers it, and at least 1. So many rows at the window's top are sky.
    lift: i8,
    height: i8,
    well_width: i8,
}

impl Moves {
    /// `None` for what only the plain search can do.
    pub fn compile(piece: &Geometry, well_width: i8) -> Option<Self> {
        let tests = || {
            Facing::ALL
                .into_iter()
                .flat_map(|from| Turn::ALL.map(|turn| offsets(piece, from, turn)))
                .flatten()
        };
        let sideways = tests().map(|(dx, _)| dx.abs()).fold(1, i8::max);
        let lift = tests().map(|(_, dy)| dy).fold(1, i8::max);
        let dip = tests().map(|(_, dy)| -dy).fold(1, i8::max);
        let is_regular = piece.stride == 1
            && piece
                .kicks
                .iter()
                .flatten()
                .all(|kicks| kicks.refusing_column.is_none())
            && piece
                .shapes
                .iter()
                .all(|shape| shape.cells.len() == piece.shapes[0].cells.len());
        if !is_regular || well_width + sideways > SIDE as i8 || lift + dip > SIDE as i8 / 2 {
            return None;
        }
        let lift = lift.max(dip);
        let twins = Twins::of(piece)?;

        let outlines = match twins {
            Twins::None => Outlines::Four(Outline::of(piece, PAIRS, well_width)),
            _ => Outlines::Two(Outline::of(
                piece,
                [[Facing::North, Facing::East]],
                well_width,
            )),
        };
        let turns = Turn::ALL
            .into_iter()
            .map(|turn| (turn, tests_of(piece, turn)));
        let [north, east, south, west] = Facing::ALL.map(|facing| Sweep::of(piece, facing));
        Some(Self {
            outlines,
            turns: turns.filter(|(_, tests)| !tests.is_empty()).collect(),
            twins,
            may_turn: Columns::of(|_, _| u16::MAX >> lift),
            may_fall_out: Columns::of(|_, _| lowest(dip as u32) as u16),
            sweeps: [north?, east?, south?, west?],
            clearance: clearance(piece, well_width),
            lift,
            height: piece.shapes.iter().map(|shape| shape.height).max()?,
            well_width,
        })
    }

    /// The lowest row of a window that holds every position that matters, if the piece can get above all of the stack in every facing.
    #[inline(always)]
    pub(super) fn base(&self, grid: &Grid, stack_height: i8, start: Place) -> Option<i8> {
        let sweep = self.sweeps[start.facing as usize];
        let sky = stack_height + self.clearance;
        let is_free = (grid.width() == self.well_width)
            & (start.x + sweep.left >= 0)
            & (start.x + sweep.right <= grid.width())
            & (start.y + sweep.bottom >= sky)
            & (start.y + sweep.top <= grid.rows())
            & (sky + self.lift + self.height <= grid.rows());
        is_free.then_some((sky + self.lift - SIDE as i8).max(0))
    }
}

/// How far each test of a turn moves the piece's corner.
fn offsets(piece: &Geometry, from: Facing, turn: Turn) -> Vec<Cell> {
    let kicks = piece.kicks(from, turn);
    kicks
        .tests
        .iter()
        .map(|&(dx, dy)| (dx + kicks.pivot.0, dy + kicks.pivot.1))
        .collect()
}

fn tests_of(piece: &Geometry, turn: Turn) -> Vec<[Test; 2]> {
    let into = |target: Facing| offsets(piece, target.turned(turn).turned(turn).turned(turn), turn);
    let lists = PAIRS.map(|pair| pair.map(into));
    let test = |index: usize, halves: &[Vec<Cell>; 2]| {
        let step = |list: &Vec<Cell>| {
            let before = index
                .checked_sub(1)
                .and_then(|before| list.get(before))
                .unwrap_or(&(0, 0));
            list.get(index)
                .map_or((0, 0), |own| (own.0 - before.0, own.1 - before.1))
        };
        let allowed = |half: usize, _| {
            halves[half]
                .get(index)
                .map_or(0, |&(_, dy)| u16::MAX >> (-dy).max(0))
        };
        Test {
            shift: Shift::new(halves.each_ref().map(step)),
            slides: halves.iter().any(|list| step(list).0 != 0),
            rolls: halves.iter().any(|list| step(list).1 != 0),
            allowed: Columns::of(allowed),
        }
    };
    let longest = lists.iter().flatten().map(Vec::len).max().unwrap_or(0);
    (0..longest)
        .map(|index| lists.each_ref().map(|halves| test(index, halves)))
        .collect()
}

/// The first test between the walls is sure to fit if it is above the stack, and then no later one is tried.
fn clearance(piece: &Geometry, well_width: i8) -> i8 {
    let mut most = 0;
    for (from, turn) in Facing::ALL
        .into_iter()
        .flat_map(|from| Turn::ALL.map(|turn| (from, turn)))
    {
        let tests = offsets(piece, from, turn);
        let room = 0..=well_width - piece.shape(from.turned(turn)).width;
        for x in 0..=well_width - piece.shape(from).width {
            most = most.max(
                tests
                    .iter()
                    .find(|(dx, _)| room.contains(&(x + dx)))
                    .map_or(0, |(_, dy)| -dy),
            );
        }
    }
    most
}

impl<const PAIRS: usize> Outline<PAIRS> {
    fn of(piece: &Geometry, pairs: [[Facing; 2]; PAIRS], well_width: i8) -> Self {
        let to_corner = |cell: usize, facing: Facing| {
            (
                -piece.shape(facing).cells[cell].0,
                piece.shape(facing).cells[cell].1 + 1,
            )
        };
        let cell =
            |cell: usize| pairs.map(|pair| Shift::new(pair.map(|facing| to_corner(cell, facing))));
        let outside = pairs.map(|pair| {
            Columns::of(|half, x| {
                if x as i8 + piece.shape(pair[half]).width > well_width {
                    u16::MAX
                } else {
                    0
                }
            })
        });
        Self {
            cells: (0..piece.shapes[0].cells.len()).map(cell).collect(),
            outside,
        }
    }
}

impl Twins {
    fn of(piece: &Geometry) -> Option<Self> {
        match piece.twins.map(|facing| facing as u8) {
            [0, 1, 2, 3] => Some(Self::None),
            [0, 1, 0, 1] => Some(Self::Opposite),
            [0, 0, 0, 0] => Some(Self::All),
            _ => None,
        }
    }
}

impl Sweep {
    fn of(piece: &Geometry, facing: Facing) -> Option<Self> {
        let mut sweep = Self {
            left: 0,
            right: 0,
            bottom: 0,
            top: 0,
        };
        let mut at = Place { facing, x: 0, y: 0 };
        for _ in 0..4 {
            let shape = piece.shape(at.facing);
            sweep = Self {
                left: sweep.left.min(at.x),
                right: sweep.right.max(at.x + shape.width),
                bottom: sweep.bottom.min(at.y),
                top: sweep.top.max(at.y + shape.height),
            };
            let &(dx, dy) = offsets(piece, at.facing, Turn::Clockwise).first()?;
            at = Place {
                facing: at.facing.turned(Turn::Clockwise),
                ..at.moved(dx, dy)
            };
        }
        Some(sweep)
    }
}
