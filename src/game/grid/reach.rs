//! Every place where a piece can come to rest, tucks and spins included.

use multiversion::multiversion;

use super::{
    Grid, Piece, Place,
    plain_flood::PlainFlood,
    simd::{Instructions, WindowFlood},
};

/// The result of a search; reuse one to search without allocating.
pub struct Reach {
    /// With none, every search is plain.
    instructions: Option<Instructions>,
    window: WindowFlood,
    plain: PlainFlood,
    is_plain: bool,
    places: Vec<Place>,
}

impl Default for Reach {
    fn default() -> Self {
        Self::using(Instructions::available().next())
    }
}

impl Reach {
    fn using(instructions: Option<Instructions>) -> Self {
        Self {
            instructions,
            window: WindowFlood::default(),
            plain: PlainFlood::default(),
            is_plain: true,
            places: Vec::new(),
        }
    }

    /// One for each way of searching that this processor has.
    #[cfg(test)]
    pub fn of_each_kind() -> Vec<Self> {
        Instructions::available()
            .map(Some)
            .chain([None])
            .map(Self::using)
            .collect()
    }

    /// Finds where `piece` can rest, moving from `start` by shifts, turns and single rows down.
    #[inline]
    pub fn search(&mut self, grid: &Grid, piece: &Piece, start: Place) -> &mut Self {
        let in_window = self.instructions.zip(piece.moves());
        self.is_plain = !in_window.is_some_and(|(instructions, moves)| {
            self.window.search(instructions, grid, moves, start)
        });
        if self.is_plain {
            self.plain.search(grid, piece, start);
        }
        self
    }

    #[inline(always)]
    pub fn count(&self) -> u64 {
        if self.is_plain {
            self.plain.count()
        } else {
            self.window.count()
        }
    }

    /// By facing, column and row. Places that cover the same cells come once.
    pub fn places(&mut self) -> &[Place] {
        self.places.clear();
        if self.is_plain {
            self.plain.list(&mut self.places)
        } else {
            self.window.list(&mut self.places)
        }
        &self.places
    }
}

/// Counts the sequences of placements of `queue`, each piece from its own start.
pub fn perft(grid: &Grid, queue: &[(&Piece, Place)]) -> u64 {
    count_sequences(
        grid,
        queue,
        &mut queue.iter().map(|_| Reach::default()).collect::<Vec<_>>(),
    )
}

#[multiversion(targets(
    "x86_64+avx512f+avx512vl+avx512bw+avx512dq+lzcnt+popcnt",
    "x86_64+avx2+lzcnt+popcnt+bmi1+bmi2"
))]
fn count_sequences(grid: &Grid, queue: &[(&Piece, Place)], scratch: &mut [Reach]) -> u64 {
    let ([(piece, start), rest @ ..], [reach, deeper @ ..]) = (queue, scratch) else {
        return 1;
    };
    let mut total = 0;
    let mut next = *grid;
    for &at in reach.search(grid, piece, *start).places() {
        next.go_back_to(grid);
        next.place(piece.shape(at.facing), at);
        total += match (rest, &mut *deeper) {
            ([(last, start)], [reach]) => reach.search(&next, last, *start).count(),
            _ => count_sequences(&next, rest, deeper),
        };
    }
    total
}
