//! Chooses a placement: a beam search over the pieces that a person could see.

use std::cmp::Reverse;

use multiversion::multiversion;

use super::{
    Choice, Situation, Style,
    batch::Batch,
    futures::{PIECES_IMAGINED, Regrets, imagined_pieces},
    line::{LOST, Line, Outlook, is_open},
    strategy::Strategy,
};
use crate::game::{
    grid::{PieceId, Reach},
    sim::{Random, Stream},
};

/// A line with one more move, weighed but not yet kept.
#[derive(Clone, Copy)]
struct Candidate {
    line: usize,
    choice: Choice,
}

pub struct Searcher {
    strategy: Strategy,
    random: Random,
    reach: Box<Reach>,
    batch: Box<Batch>,
    lines: Vec<Line>,
    next_lines: Vec<Line>,
    candidates: Vec<Candidate>,
    /// The candidates' worths and indices, while the best are picked.
    order: Vec<(Reverse<i32>, u32)>,
}

impl Searcher {
    pub fn new(strategy: Strategy, seed: u64) -> Self {
        let random = Random::new(seed, Stream::Player);
        Self {
            strategy,
            random,
            reach: Box::default(),
            batch: Box::default(),
            lines: Vec::new(),
            next_lines: Vec::new(),
            candidates: Vec::new(),
            order: Vec::new(),
        }
    }

    /// Every placement of the piece in hand or the held one, best first. Moves whose lines last
    /// longest in the beam come first.
    pub fn rank(&mut self, situation: &Situation) -> Vec<Choice> {
        let mut outlook = self.begin(situation);
        let mut ranked: Vec<Choice> = self
            .candidates
            .iter()
            .map(|candidate| candidate.choice)
            .collect();
        let slips = outlook
            .strategy
            .perception
            .misread(situation, &mut ranked, &mut self.random);
        for ((candidate, choice), slip) in self.candidates.iter_mut().zip(&mut ranked).zip(&slips) {
            choice.worth += slip;
            candidate.choice = *choice;
        }
        let width = self.width(&outlook);
        let mut depths = vec![0; ranked.len()];
        for depth in (1..outlook.sequence.len() as u8).take_while(|_| width > 0) {
            self.keep_best(&outlook, width, (depth == 1).then_some(&slips));
            self.grow(&outlook);
            for candidate in &self.candidates {
                let first = self.lines[candidate.line].first;
                if (depth, candidate.choice.worth) > (depths[first], ranked[first].worth) {
                    depths[first] = depth;
                    ranked[first].worth = candidate.choice.worth;
                }
            }
        }
        let favourite = self.try_futures(&mut outlook, width, ranked.len());
        if let Some(first) = favourite {
            depths[first] = u8::MAX;
        }
        // One integer sorts several times as fast as a tuple.
        let key = |(index, (choice, depth)): (u64, (&Choice, u8))| {
            let worth = u64::from(i32::MAX.abs_diff(choice.worth));
            u64::from(choice.worth <= -LOST / 2) << 56
                | u64::from(!depth) << 48
                | worth << 16
                | index
        };
        let mut keys: Vec<u64> = (0..).zip(ranked.iter().zip(depths)).map(key).collect();
        keys.sort_unstable();
        keys.into_iter()
            .map(|key| ranked[usize::from(key as u16)])
            .collect()
    }

    /// Plays its best lines on through pieces that may follow the previews, and returns the first move that fares best.
    fn try_futures(
        &mut self,
        outlook: &mut Outlook,
        width: usize,
        first_moves: usize,
    ) -> Option<usize> {
        let seen = outlook.sequence.len();
        if outlook.futures() == 0 || width == 0 || seen < 2 {
            return None;
        }
        self.keep_best(outlook, width, None);
        let starts = self.lines.clone();
        let mut regrets = Regrets::new(first_moves);
        if starts.iter().all(|line| line.first == starts[0].first) {
            return None;
        }
        for _ in 0..outlook.futures() {
            outlook.sequence.truncate(seen);
            outlook
                .sequence
                .extend(imagined_pieces(outlook.situation, seen, &mut self.random));
            self.lines.clone_from(&starts);
            self.grow(outlook);
            for _ in 1..PIECES_IMAGINED {
                self.keep_best(outlook, width, None);
                self.grow(outlook);
            }
            regrets.add(
                self.candidates
                    .iter()
                    .map(|own| (self.lines[own.line].first, own.choice.worth)),
            );
        }
        regrets.least()
    }

    /// The worth of the best line that begins with `first`, after each piece.
    pub(super) fn follow(&mut self, situation: &Situation, first: Choice) -> Vec<i32> {
        let outlook = self.begin(situation);
        let width = self.width(&outlook).max(1);
        let mut worths = Vec::new();
        self.candidates
            .retain(|own| (own.choice.kind, own.choice.place) == (first.kind, first.place));
        while let Some(best) = self
            .candidates
            .iter()
            .map(|candidate| candidate.choice.worth)
            .max()
        {
            worths.push(best);
            self.keep_best(&outlook, width, None);
            self.grow(&outlook);
        }
        worths
    }

    /// For each of `futures`, which follow the previews: the worth of the best line that begins with `first`.
    /// Any tidy line ends on much the same board, so there it is the mean along the way, which shows how long a mess lasted.
    pub(super) fn play_out(
        &mut self,
        situation: &Situation,
        first: Choice,
        futures: &[Vec<PieceId>],
        future_width: usize,
    ) -> Vec<i32> {
        let mut outlook = self.begin(situation);
        let width = self.width(&outlook).max(1);
        let is_first =
            |own: &Candidate| (own.choice.kind, own.choice.place) == (first.kind, first.place);
        self.candidates.retain(is_first);
        // An empty hold uses up a piece, so every line stops one short, and all are equally long.
        outlook.sequence.truncate(1);
        outlook.sequence.extend(situation.previews.iter().copied());
        let known = outlook.sequence.len();
        let mut so_far = vec![self.best_worth()];
        for _ in 2..known {
            self.keep_best(&outlook, width, None);
            self.grow(&outlook);
            so_far.push(self.best_worth());
        }
        let lines = self.lines.clone();
        let candidates = self.candidates.clone();

        let mut worths = Vec::new();
        for future in futures {
            outlook.sequence.truncate(known);
            outlook.sequence.extend(future.iter().copied());
            self.lines.clone_from(&lines);
            self.candidates.clone_from(&candidates);
            let mut along = so_far.clone();
            for step in 0..future.len() {
                // The lines narrow by halves, as the first imagined pieces tell them apart.
                self.keep_best(&outlook, (width >> (step + 1)).max(future_width), None);
                self.grow(&outlook);
                along.push(self.best_worth());
            }
            let mean = along.iter().copied().map(i64::from).sum::<i64>() / along.len() as i64;
            worths.push(if outlook.strategy.style == Style::Tidy {
                mean as i32
            } else {
                self.best_worth()
            });
        }
        worths
    }

    fn best_worth(&self) -> i32 {
        self.candidates
            .iter()
            .map(|candidate| candidate.choice.worth)
            .max()
            .unwrap_or(-LOST)
    }

    /// Weighs the first moves.
    fn begin<'a>(&mut self, situation: &'a Situation) -> Outlook<'a> {
        let outlook = Outlook::new(situation, self.strategy);
        self.lines.clear();
        self.lines.push(Line::new(situation));
        self.grow(&outlook);
        outlook
    }

    /// The lines that its budget lets it keep, given the first moves.
    fn width(&self, outlook: &Outlook) -> usize {
        let expansions = outlook.strategy.nodes as usize / self.candidates.len().max(1);
        expansions.saturating_sub(1)
            / (outlook.sequence.len() - 1 + outlook.futures() * PIECES_IMAGINED).max(1)
    }

    fn grow(&mut self, outlook: &Outlook) {
        self.candidates.clear();
        weigh_every_move(
            outlook,
            &self.lines,
            &mut self.reach,
            &mut self.batch,
            &mut self.candidates,
        );
    }

    /// Makes lines of the best candidates. `slips` comes with the first moves, and stays with their lines.
    fn keep_best(&mut self, outlook: &Outlook, width: usize, slips: Option<&Vec<i32>>) {
        self.order.clear();
        self.order.extend(
            self.candidates
                .iter()
                .map(|candidate| Reverse(candidate.choice.worth))
                .zip(0..),
        );
        if self.order.len() > 2 * width {
            self.order.select_nth_unstable(2 * width);
            self.order.truncate(2 * width);
        }
        self.order.sort_unstable();
        self.next_lines.clear();
        for index in self.order.iter().map(|&(_, index)| index as usize) {
            let Candidate { line, choice } = self.candidates[index];
            let mut next = self.lines[line];
            next.play(choice, outlook);
            if let Some(slips) = slips {
                next.first = index;
                next.reward += slips[index];
            }
            if !self
                .next_lines
                .iter()
                .rev()
                .take(4)
                .any(|kept| kept.is_same_as(&next))
            {
                self.next_lines.push(next);
            }
            if self.next_lines.len() == width {
                break;
            }
        }
        std::mem::swap(&mut self.lines, &mut self.next_lines);
    }
}

// The baseline x86-64 has no instruction that counts bits. All that this calls is inlined, to share its instructions.
#[multiversion(targets(
    "x86_64+avx512f+avx512vl+avx512bw+avx512dq+avx512cd+avx512vpopcntdq+popcnt+lzcnt+bmi1+bmi2",
    "x86_64+avx2+popcnt+lzcnt+bmi1+bmi2"
))]
fn weigh_every_move(
    outlook: &Outlook,
    lines: &[Line],
    reach: &mut Reach,
    batch: &mut Batch,
    candidates: &mut Vec<Candidate>,
) {
    let Outlook {
        situation,
        strategy,
        sequence,
        ..
    } = outlook;
    let active_rules = &situation.active_rules;
    for (index, line) in lines.iter().enumerate() {
        let Some(&in_hand) = sequence.get(line.used) else {
            continue;
        };
        let is_now = line.used == 0;
        let mut next = *line;
        let swapped = if is_now {
            situation.after_hold()
        } else {
            line.held.or(sequence.get(line.used + 1).copied())
        };
        let swapped = swapped
            .filter(|&kind| strategy.uses_hold && active_rules.ruleset().hold && kind != in_hand);
        for (hold, kind) in [(false, in_hand)]
            .into_iter()
            .chain(swapped.map(|kind| (true, kind)))
        {
            let piece = active_rules.rules.piece(kind);
            let start = if is_now && !hold {
                situation.place
            } else {
                active_rules.entered(&line.grid, kind, piece.spawns[0])
            };
            for &place in reach.search(&line.grid, piece, start).places() {
                if strategy.tucks || is_open(&line.grid, piece, place) {
                    let choice = Choice::new(hold, kind, place);
                    next.go_back_to(line);
                    next.play(choice, outlook);
                    let worth = next.worth(outlook, batch, candidates.len());
                    candidates.push(Candidate {
                        line: index,
                        choice: Choice { worth, ..choice },
                    });
                    if batch.is_full() {
                        settle(batch, strategy, candidates);
                    }
                }
            }
        }
    }
    settle(batch, strategy, candidates);
}

/// Completes the worths of the candidates that wait in `batch`.
#[inline(always)]
fn settle(batch: &mut Batch, strategy: &Strategy, candidates: &mut [Candidate]) {
    for (owner, value) in batch.weigh(strategy) {
        candidates[owner].choice.worth += value;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        coach::bot::Player,
        data::{Folder, Library},
        game::{
            replay::Game,
            rules::Ticks,
            sim::{Setup, bare_world, tests::rules},
        },
    };

    #[test]
    fn a_batch_changes_no_choice() {
        let mut world = bare_world();
        let mut compared = 0;
        for mode in ["modern", "sprint", "dig"] {
            for name in ["casual", "rank-d", "rank-s"] {
                let player: Player = Library::default().load(Folder::Players, name).unwrap();
                let game = Game::start(&mut world, &Setup::new(&rules(mode), 1));
                let mut pilot = player.pilot(1);
                for second in (2..60).step_by(2) {
                    pilot
                        .play(&mut world, game, Ticks(1000 * second), u32::MAX)
                        .unwrap();
                    let Some(situation) = Situation::of(&game.view(&world)) else {
                        continue;
                    };
                    let [one_by_one, batched] = [false, true].map(|is_used| {
                        let mut searcher = Searcher::new(player.strategy(), 1);
                        searcher.batch.is_used = is_used;
                        searcher.rank(&situation)
                    });
                    assert_eq!(one_by_one, batched, "{name} in {mode} at {second} s");
                    compared += 1;
                }
                game.despawn(&mut world);
            }
        }
        assert!(compared > 100, "{compared}");
    }
}
