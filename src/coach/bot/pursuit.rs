//! What a mode asks of a placement, worked out from its goal, its ranking and its when-rules.

use serde::{Deserialize, Serialize};

use super::{Strategy, Style, evaluate::HOLE};
use crate::game::{
    grid::{Cell, Grid, Piece, Place, lowest, rows_of},
    rules::{Amount, Goal, Happened, Measure, RuleAction, Ruleset, When},
    sim::{CellKind, FieldView, MeasureReader, Spin},
};

/// Worse than any board, and better than topping out.
pub(super) const FORBIDDEN: i32 = 100 * HOLE;
const BEST_GAIN: i32 = 2 * HOLE;
const ALL_CLEAR: i32 = 8 * HOLE;
const DUG_ROW: i32 = HOLE / 2;
/// All clears are sought within this many rows.
const ALL_CLEAR_ROWS: i32 = 4;
const MAX_THINKING_NODES: u32 = 24_000;

#[derive(Clone, Copy)]
pub(super) struct Deal {
    pub lines: u32,
    pub spin: Spin,
    pub all_clear: bool,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Pursuit {
    /// By lines up to four, spin and all clear.
    worths: [[[i32; 2]; 3]; 5],
    builds_up: bool,
    seeks_all_clear: bool,
    /// Only four lines at a time will do, so the last column stays open for them.
    keeps_a_well: bool,
    /// It takes planning, and not only tidy stacking.
    pub(super) is_puzzle: bool,
    /// The rows that are to be cleared.
    pub(super) prize_rows: u64,
    bombs: Vec<Cell>,
    targets: Option<Grid>,
}

impl Deal {
    fn all() -> impl Iterator<Item = Self> {
        let with_spins =
            |lines: u32| [Spin::None, Spin::Mini, Spin::Full].map(|spin| (lines, spin));
        (0..=4).flat_map(with_spins).flat_map(|(lines, spin)| {
            [false, true].map(|all_clear| Self {
                lines,
                spin,
                all_clear,
            })
        })
    }

    fn plain(lines: u32) -> Self {
        Self {
            lines,
            spin: Spin::None,
            all_clear: false,
        }
    }

    /// What a measure would be after it.
    fn read(self, measures: &MeasureReader, measure: Measure) -> Amount {
        let now = measures.read(measure);
        let lines = Amount::from(self.lines);
        let clears = self.lines > 0;
        let one_if = |holds: bool| now + Amount::from(holds);
        let is_plain = |size: u32| self.lines == size && self.spin == Spin::None;
        match measure {
            Measure::Lines | Measure::StageLines => now + lines,
            Measure::Pieces | Measure::StagePieces => now + 1,
            Measure::Singles => one_if(is_plain(1)),
            Measure::Doubles => one_if(is_plain(2)),
            Measure::Triples => one_if(is_plain(3)),
            Measure::Quads => one_if(is_plain(4)),
            Measure::SpinClears => one_if(clears && self.spin != Spin::None),
            Measure::AllClears => one_if(clears && self.all_clear),
            Measure::Combo if !clears => 0,
            Measure::Combo | Measure::BestCombo => one_if(clears),
            Measure::BackToBack if clears && self.lines < 4 && self.spin == Spin::None => 0,
            Measure::BackToBack => one_if(clears),
            Measure::Cleared => lines,
            Measure::Spin => self.spin as Amount,
            _ => now,
        }
    }

    fn fired<'a>(self, measures: &'a MeasureReader) -> impl Iterator<Item = RuleAction> + 'a {
        let fires = move |rule: &&When| {
            let (before, after) = rule.on.measure().map_or((0, 0), |measure| {
                (measures.read(measure), self.read(measures, measure))
            });
            let happened = Happened {
                cleared: Some(self.lines),
                ..Happened::default()
            };
            rule.on.fires(happened, before, after)
                && rule
                    .obstacle(|measure| self.read(measures, measure))
                    .is_none()
        };
        measures
            .rules
            .ruleset()
            .when
            .iter()
            .filter(fires)
            .flat_map(|rule| rule.then.iter().copied())
    }

    /// How much nearer it brings what is wanted.
    fn gain(self, measures: &MeasureReader, wanted: &[Measure]) -> Amount {
        // A boss's counter has to come down.
        let goal = measures.rules.ruleset().goal;
        let toward_goal = |measure: Measure, amount: Amount| {
            if goal == Goal::NoneLeft(measure) {
                amount.saturating_neg()
            } else {
                amount
            }
        };
        let added = |action: RuleAction| match action {
            RuleAction::Add(measure, amount) if wanted.contains(&measure) => {
                toward_goal(measure, amount)
            }
            RuleAction::AddEach(measure, amount, each) if wanted.contains(&measure) => {
                toward_goal(measure, amount.saturating_mul(self.read(measures, each)))
            }
            _ => 0,
        };
        let own = wanted
            .iter()
            .map(|&measure| self.read(measures, measure) - measures.read(measure));
        own.chain(self.fired(measures).map(added))
            .fold(0, Amount::saturating_add)
    }

    fn loses(self, measures: &MeasureReader) -> bool {
        self.fired(measures)
            .any(|action| matches!(action, RuleAction::Lose | RuleAction::End))
    }
}

/// What the goal and the ranking count, and what the when-rules reward with those. Plain play sees to the rest.
fn wanted(rules: &Ruleset) -> Vec<Measure> {
    let ranked = if !rules.ranking.prefers_less() {
        rules.ranking.measure()
    } else {
        None
    };
    let mut wanted: Vec<Measure> = rules.goal.measure().into_iter().chain(ranked).collect();
    let is_reward = |action: &RuleAction| match *action {
        RuleAction::Add(measure, amount) | RuleAction::AddEach(measure, amount, _) => {
            let is_down = rules.goal == Goal::NoneLeft(measure);
            amount.signum() == if is_down { -1 } else { 1 } && wanted.contains(&measure)
        }
        other => matches!(other, RuleAction::Win | RuleAction::NextStage),
    };
    let means: Vec<Measure> = rules
        .when
        .iter()
        .filter(|rule| rule.then.iter().any(is_reward))
        .filter_map(|rule| rule.on.measure())
        .collect();
    wanted.extend(means);
    use Measure::*;
    wanted.retain(|measure| {
        !matches!(
            measure,
            Score | Lines | Pieces | Seconds | Level | StageSeconds | StageLines | StagePieces
        )
    });
    wanted
}

impl Pursuit {
    /// `None` where tidy stacking is all that the mode asks.
    pub fn of(field: &FieldView) -> Option<Self> {
        let rules = field.rules().ruleset();
        let board = field.board;
        let measures = field.measures();
        let wanted = wanted(rules);
        let bombs: Vec<Cell> = if board.grid().stuck_rows == 0 {
            Vec::new()
        } else {
            board.cells_of(CellKind::Bomb).collect()
        };
        if wanted.is_empty() && rules.when.is_empty() && bombs.is_empty() {
            return None;
        }
        let wants = |measure: Measure| wanted.contains(&measure);
        let gain = |deal: Deal| deal.gain(&measures, &wanted);
        let best = Deal::all()
            .filter(|deal| !deal.all_clear)
            .map(gain)
            .max()
            .unwrap_or(0)
            .max(1);
        let seeks_all_clear = wants(Measure::AllClears);
        let mut worths = [[[0; 2]; 3]; 5];
        for deal in Deal::all() {
            let worth =
                (gain(deal).clamp(-best, best) as f64 / best as f64 * f64::from(BEST_GAIN)) as i32;
            let bonus = ALL_CLEAR * i32::from(seeks_all_clear && deal.all_clear);
            worths[deal.lines as usize][deal.spin as usize][usize::from(deal.all_clear)] =
                if deal.loses(&measures) {
                    -FORBIDDEN
                } else {
                    worth + bonus
                };
        }
        let spins_pay = gain(Deal {
            spin: Spin::Full,
            ..Deal::plain(2)
        }) > gain(Deal::plain(2));
        let size_pays = gain(Deal::plain(3)).max(gain(Deal::plain(4)))
            > gain(Deal::plain(1)).max(0).saturating_mul(4);
        let gem_rows = || {
            board
                .cells_of(CellKind::Gem)
                .fold(0, |rows, (_, y)| rows | 1 << y)
        };
        Some(Self {
            worths,
            builds_up: !seeks_all_clear
                && (wants(Measure::Attack)
                    || spins_pay
                    || size_pays
                    || Deal::plain(1).loses(&measures)),
            seeks_all_clear,
            keeps_a_well: (1..4).all(|lines| Deal::plain(lines).loses(&measures))
                && !Deal::plain(4).loses(&measures),
            is_puzzle: seeks_all_clear
                || field.queue.is_finite()
                || wants(Measure::BestCombo)
                || wants(Measure::Combo)
                || Deal::plain(1).loses(&measures),
            prize_rows: if wants(Measure::Gems) {
                gem_rows()
            } else {
                board.garbage_mask()
            },
            bombs,
            targets: wants(Measure::Targets).then_some(board.targets),
        })
    }

    /// Anybody looks further ahead for a puzzle, though no less wrongly.
    pub(super) fn shape(&self, strategy: Strategy) -> Strategy {
        let style = if self.builds_up {
            Style::Attack
        } else if self.is_puzzle {
            Style::Survive
        } else {
            strategy.style
        };
        match self.is_puzzle {
            true if strategy.nodes > 1 => {
                let nodes = strategy
                    .nodes
                    .saturating_mul(40)
                    .min(MAX_THINKING_NODES)
                    .max(strategy.nodes);
                Strategy {
                    style,
                    nodes,
                    previews: strategy.previews.saturating_add(4),
                    tucks: true,
                    ..strategy
                }
            }
            _ => Strategy { style, ..strategy },
        }
    }

    /// The rows whose bombs a piece here sets off.
    pub(super) fn bombed_rows(&self, grid: &Grid, piece: &Piece, at: Place) -> u64 {
        let is_bomb =
            |&(x, y): &Cell| grid.stuck_rows >> y & 1 == 1 && self.bombs.contains(&(x, y));
        let below = |(x, y): Cell| (0..y).rev().map(move |y| (x, y)).take_while(is_bomb);
        piece
            .cells(at)
            .filter(|_| !self.bombs.is_empty())
            .flat_map(below)
            .fold(0, |rows, (_, y)| rows | 1 << y)
    }

    pub(super) fn reward(&self, deal: Deal, dug: u32) -> i32 {
        self.worths[deal.lines.min(4) as usize][deal.spin as usize][usize::from(deal.all_clear)]
            + DUG_ROW * dug as i32
    }

    /// Whether its `value` takes the place of what the style makes of a board. If not, they are added.
    pub(super) fn ignores_style(&self) -> bool {
        self.targets.is_some() || self.keeps_a_well
    }

    pub(super) fn value(&self, grid: &Grid, prize_rows: u64) -> i32 {
        if let Some(targets) = &self.targets {
            let buried = |(own, marked): (&u64, &u64)| {
                (marked & !own & lowest(u64::BITS - own.leading_zeros())).count_ones()
            };
            let buried: u32 = grid
                .columns()
                .iter()
                .zip(targets.columns())
                .map(buried)
                .sum();
            return -HOLE * (4 * grid.count_outside(targets) + 2 * buried) as i32;
        }
        let mut value = if self.keeps_a_well {
            -well_cost(grid)
        } else {
            0
        };
        for (row, weight) in rows_of(prize_rows.reverse_bits())
            .map(|row| 63 - row)
            .zip([HOLE / 5, HOLE / 16])
        {
            let is_way_in = |x: i8| !grid.blocked((x, row)) || self.bombs.contains(&(x, row));
            let cover = (0..)
                .zip(grid.columns())
                .filter(|(x, _)| is_way_in(*x))
                .map(|(_, column)| ((column >> row >> 1) & !(prize_rows >> row >> 1)).count_ones());
            value -= weight * cover.sum::<u32>() as i32;
        }
        value
            - if self.seeks_all_clear {
                all_clear_cost(grid)
            } else {
                0
            }
    }
}

/// With no lesser clear to dig with, a hole or a cell in the well is there for good.
fn well_cost(grid: &Grid) -> i32 {
    let Some((well, stack)) = grid.columns().split_last() else {
        return 0;
    };
    let height = |column: &u64| (u64::BITS - column.leading_zeros()) as i32;
    let holes: i32 = stack
        .iter()
        .map(|column| height(column) - column.count_ones() as i32)
        .sum();
    let steps = stack
        .windows(2)
        .map(|pair| (height(&pair[0]) - height(&pair[1])).abs());
    let roughness: i32 = steps.map(|step| 3 * step + step * step).sum();
    4 * HOLE * (holes + well.count_ones() as i32)
        + HOLE / 24 * roughness
        + HOLE / 8 * i32::from(grid.stack_height())
}

/// By the rows that it would take at least. A column that is full to there parts the rest, and each part must take whole pieces.
fn all_clear_cost(grid: &Grid) -> i32 {
    let can_be_filled = |rows: i32| {
        let gaps = |column: &u64| (!column & lowest(rows as u32)).count_ones();
        grid.columns()
            .split(|column| gaps(column) == 0)
            .all(|part| part.iter().map(gaps).sum::<u32>() % 4 == 0)
    };
    let height = i32::from(grid.stack_height());
    let rows = (height..=ALL_CLEAR_ROWS).find(|&rows| can_be_filled(rows));
    if rows.is_some() {
        0
    } else {
        2 * HOLE + HOLE / 2 * (height - ALL_CLEAR_ROWS).max(0)
    }
}
