//! Random curves, rules and inputs. Each is made from a seed, and every mechanism can turn up.

use std::sync::Arc;

use super::mechanisms;
use crate::{
    data::{self, Colour, Folder, Library},
    game::{
        grid::{Facing, PieceId, Place},
        rules::*,
        sim::{
            AfterSteer, Button, Edit, GivenLock, Handling, Input, Logged, Offer, Random, Setup,
            Spin, Steer, Stream, tests::rules,
        },
    },
};

pub(super) struct Dice(Random);

macro_rules! one_of {
    ($dice:ident: $($option:expr),+ $(,)?) => {{
        let options = [$($option),+];
        $dice.pick(&options)
    }};
}

pub(super) use one_of;

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(Random::new(seed, Stream::Games))
    }

    /// Both ends are included.
    pub fn int<T: TryFrom<i64>>(&mut self, least: i64, most: i64) -> T {
        let value = least + i64::from(self.0.below((most - least + 1) as u32));
        T::try_from(value).unwrap_or_else(|_| panic!("{value} does not fit its type"))
    }

    pub fn one_in(&mut self, chances: u32) -> bool {
        self.0.below(chances) == 0
    }

    pub fn flip(&mut self) -> bool {
        self.one_in(2)
    }

    pub fn pick<T: Clone>(&mut self, options: &[T]) -> T {
        options[self.0.index(options.len())].clone()
    }

    pub fn list<T>(
        &mut self,
        least: i64,
        most: i64,
        mut item: impl FnMut(&mut Self) -> T,
    ) -> Vec<T> {
        let length: usize = self.int(least, most);
        (0..length).map(|_| item(self)).collect()
    }

    pub fn span(&mut self) -> Span {
        one_of!(self: Span::Ms(0), Span::Frames(1), Span::Ms(self.int(1, 300)), Span::Frames(self.int(0, 20)))
    }
}

fn amount(d: &mut Dice, unit: Unit) -> f64 {
    let usual = match unit {
        Unit::MsPerRow | Unit::Ms | Unit::G256 => d.pick(&[1.0, 7.3, 50.0, 333.0, 1000.0]),
        Unit::FramesPerRow | Unit::Frames => d.pick(&[0.4, 1.0, 3.0, 18.0, 48.0]),
        Unit::G => d.pick(&[0.0167, 0.3, 1.0, 2.5, 20.0]),
    };
    let least = if unit.is_rate() {
        d.pick(&[0.0, 1e-9])
    } else {
        0.0
    };
    if d.one_in(8) {
        d.pick(&[least, least, 1e-4, 3_600_000.0])
    } else {
        usual
    }
}

fn rising<T>(d: &mut Dice, mut value: impl FnMut(&mut Dice) -> T) -> Vec<(Level, T)> {
    let mut next: Level = d.int(0, 3);
    d.list(1, 4, |d| {
        let level = next;
        next += d.pick(&[1_u32, 2, 5, 3000]);
        (level, value(d))
    })
}

fn form(d: &mut Dice, unit: Unit, joins_left: u8) -> Form {
    if joins_left > 0 && d.one_in(6) {
        return Form::Joined(rising(d, |d| form(d, unit, joins_left - 1)));
    }
    let start = amount(d, unit);
    one_of!(d:
        Form::Constant(start),
        Form::Table(d.list(1, 6, |d| amount(d, unit))),
        Form::Steps(rising(d, |d| amount(d, unit))),
        Form::Points(rising(d, |d| amount(d, unit))),
        Form::Linear { start, step: d.pick(&[-3_600_000.0, -40.0, -0.5, 0.0, 3.0, 3_600_000.0]) },
        Form::Geometric { start, ratio: d.pick(&[0.001, 0.8, 1.0, 1.2, 1000.0]) },
        Form::Formula { start, base: d.pick(&[0.001, 0.8, 10.0]), step: d.pick(&[-1.0, 0.0, 0.007, 1.0]) },
    )
}

fn track(d: &mut Dice, units: &[Unit]) -> Track {
    let unit = d.pick(units);
    let a = amount(d, unit);
    let b = amount(d, unit);
    Track {
        unit,
        form: form(d, unit, 2),
        floor: d.one_in(4).then_some(a.min(b)),
        cap: d.one_in(4).then_some(a.max(b)),
    }
}

pub(super) fn curve(d: &mut Dice) -> Curve {
    let delay = |d: &mut Dice, chances: u32| {
        d.one_in(chances)
            .then(|| track(d, &[Unit::Ms, Unit::Frames]))
    };
    let from: Level = d.int(0, 3);
    Curve {
        by: d.pick(&[Axis::Level, Axis::Level, Axis::Seconds]),
        from,
        until: d.flip().then(|| from + d.int::<Level>(0, 40)),
        gravity: track(
            d,
            &[Unit::MsPerRow, Unit::FramesPerRow, Unit::G, Unit::G256],
        ),
        lock: if d.one_in(5) { None } else { delay(d, 1) },
        entry: delay(d, 3),
        clear: delay(d, 2),
        meant_slowdowns: Default::default(),
    }
}

pub(super) fn ticks_per_second(d: &mut Dice) -> f64 {
    d.pick(&[
        20.0, 50.007, 60.0, 60.0988, 99.9, 100.0, 240.0, 1000.0, 1000.0,
    ])
}

fn rotation(d: &mut Dice) -> Rotation {
    if d.flip() {
        let names: Vec<String> = Library::default()
            .list(Folder::Rotations)
            .into_keys()
            .collect();
        return Library::default()
            .load(Folder::Rotations, &d.pick(&names))
            .unwrap();
    }
    let shapes = d.list(1, 5, |d| {
        let size: usize = d.pick(&[1, 2, 2, 3, 3, 4, 5]);
        let mask: u32 = d.int(1, (1 << (size * size)) - 1);
        let mark = |bit: usize| if (mask >> bit) & 1 == 1 { '#' } else { '.' };
        let rows: Vec<String> = (0..size)
            .map(|y| (y * size..(y + 1) * size).map(mark).collect::<String>())
            .collect();
        if d.one_in(4) {
            format!("Masks(size: {size}, masks: [{mask}])")
        } else {
            format!("Drawn({rows:?})")
        }
    });
    let pieces: Vec<String> = shapes
        .iter()
        .enumerate()
        .map(|(name, shape)| format!("(name: \"{name}\", shape: {shape})"))
        .collect();
    let offsets: Vec<(i8, i8)> = d.list(1, 6, |d| {
        let reach: i64 = d.pick(&[0, 1, 2, 8]);
        (d.int(-reach, reach), d.int(-reach, reach))
    });
    let kicks = one_of!(d:
        "None".to_string(),
        "LeftByWidth".to_string(),
        format!("Always({offsets:?})"),
        format!("CentreColumn({offsets:?})"),
        format!("ByTurn({{\"N>E\": {offsets:?}, \"E>W\": {offsets:?}}})"),
    );
    let pivot = d.pick(&["Box", "TopLeft", "TopRow"]);
    let text = format!(
        "(pieces: [{}], pivot: {pivot}, kicks: {{\"*\": {kicks}}})",
        pieces.join(", ")
    );
    data::parse("random", &text).unwrap()
}

pub(super) fn controls(d: &mut Dice) -> Controls {
    Controls {
        turns: d.pick(&[
            Turns::Clockwise,
            Turns::BothWays,
            Turns::BothWaysAndHalf,
            Turns::BothWaysAndHalf,
            Turns::Never,
        ]),
        shifts: if d.one_in(12) {
            Shifts::Never
        } else {
            Shifts::BothWays
        },
        repeat: one_of!(d:
            Repeat::Player,
            Repeat::Fixed { delay: d.span(), every: d.span() },
            Repeat::SharedCounter { delay: d.span(), every: d.span() },
        ),
        soft_drop: one_of!(d:
            SoftDrop::None,
            SoftDrop::Player { restarts_gravity: d.flip() },
            SoftDrop::Fixed { every: d.span(), locks: d.flip() },
            SoftDrop::Latched { first: d.span(), every: d.span() },
        ),
        hard_drop: one_of!(d: HardDrop::None, HardDrop::Instant, HardDrop::Sonic, HardDrop::Falls { every: d.span() }),
        initial_turn: d.pick(&[InitialTurn::Never, InitialTurn::Player, InitialTurn::Held]),
        turn_first: d.flip(),
    }
}

pub(super) fn scoring(d: &mut Dice) -> Scoring {
    let points = |d: &mut Dice| d.pick(&[0_u32, 1, 100, 1_000_000]);
    Scoring {
        clears: one_of!(d:
            ClearPoints::PerLine(points(d)),
            ClearPoints::LinesSquared,
            ClearPoints::Table { plain: d.list(2, 6, points), mini: d.list(0, 3, points), full: d.list(0, 5, points) },
            ClearPoints::RunningTotal { per_line: points(d), offset: d.pick(&[i32::MIN, -10, 0, i32::MAX]) },
            ClearPoints::Compound { all_clear: d.int(0, 255) },
        ),
        multiplier: one_of!(d:
            Multiplier::None,
            Multiplier::LevelBefore { plus: d.int(0, 65_535) },
            Multiplier::LevelAfter { plus: d.int(0, 2) },
        ),
        back_to_back_percent: d.pick(&[0, 150, u16::MAX]),
        combo: points(d),
        all_clear: d.list(0, 5, points),
        all_clear_back_to_back: d.flip().then(|| points(d)),
        soft_drop: one_of!(d: SoftDropPoints::PerRow(points(d)), SoftDropPoints::PerRowOfLastRun(points(d))),
        hard_drop: points(d),
        cap: d.pick(&[None, None, Some(0), Some(999)]),
        all_clear_is_difficult: d.flip(),
        multiplies_drops: d.flip(),
    }
}

fn attack(d: &mut Dice) -> Attack {
    let rows = |d: &mut Dice| d.pick(&[0_u8, 1, 4, 255]);
    Attack {
        plain: d.list(0, 5, rows),
        mini: d.list(0, 3, rows),
        full: d.list(0, 4, rows),
        back_to_back: rows(d),
        combo: d.list(0, 4, rows),
        all_clear: rows(d),
        travel: d.span(),
        rows_per_lock: rows(d),
        combo_percent: d.pick(&[0, 25, 255]),
        combo_least: d.list(0, 3, |d| d.int(0, 4)),
        all_clear_apart: d.flip(),
        surge: d.flip().then(|| Surge {
            from: 2,
            parts: d.int(1, 4),
        }),
        garbage_bonus: rows(d),
        opener_pieces: rows(d),
        knock_out_percent: Vec::new(),
        growth: d.flip().then(|| Growth {
            after_seconds: d.int(0, 3),
            thousandths_a_second: d.pick(&[0, 8, u16::MAX]),
        }),
    }
}

/// Usually valid: a piece may not fit the well, or a goal may not suit the rest.
fn ruleset(d: &mut Dice, base: &Ruleset) -> Ruleset {
    let rotation = rotation(d);
    let names: Vec<String> = rotation.names().into_iter().map(String::from).collect();
    // Narrow wells come often, because random play clears lines in them.
    let well = Well {
        width: d.pick(&[4, 4, 5, 6, 10, 10, 17, 32]),
        height: d.pick(&[4, 8, 20, 20, 33, 60]),
        headroom: d.pick(&[0, 2, 5, 20, 255]),
    };
    let width = i64::from(well.width);
    let height = i64::from(well.height);
    let weights = |d: &mut Dice| {
        (0..names.len())
            .map(|_| d.pick(&[0, 1, 9, u16::MAX]))
            .collect::<Vec<u16>>()
    };
    let first: Level = d.pick(&[0, 1, 1, 7, MAX_LEVEL - 5]);
    Ruleset {
        ticks_per_second: ticks_per_second(d),
        well,
        rotation,
        curve: curve(d),
        colours: d.pick(&[Colours::Theme, Colours::Random(vec![Colour([1, 2, 3]); 5])]),
        randomizer: one_of!(d:
            Randomizer::Uniform,
            Randomizer::Bag { copies: d.int(1, 8), without: d.list(0, 1, |d| d.pick(&names)) },
            Randomizer::NewBit { tries: d.int(1, 3) },
            Randomizer::History {
                tries: d.int(1, 6),
                start: d.list(1, 4, |d| d.pick(&names)),
                first: d.list(0, 3, |d| d.pick(&names)),
            },
            Randomizer::Chances(names.iter().map(|name| (name.clone(), weights(d))).collect()),
        ),
        spawn: Spawn {
            row: d.pick(&[
                SpawnRow::TopRow,
                SpawnRow::BoxInTopRow,
                SpawnRow::AboveWell,
                SpawnRow::RowAboveWell,
                SpawnRow::TopIn(well.height - 2),
            ]),
            column: one_of!(d:
                SpawnColumn::BoxCentred,
                SpawnColumn::BoxCentredRight,
                SpawnColumn::Centred,
                SpawnColumn::LeftEdge(d.int(0, width - 4)),
            ),
            step_down: d.flip(),
            gravity_at_once: d.flip(),
            keep_facing: d.one_in(4),
            lifts: d.flip(),
        },
        hold: d.flip(),
        unlimited_hold: d.flip(),
        previews: d.int(0, 6),
        controls: controls(d),
        locking: one_of!(d: Locking::BlockedFall, Locking::StepReset, Locking::MoveReset { limit: d.int(0, 15) }),
        delays: Delays {
            first_piece: d.one_in(3).then(|| d.span()),
            entry_by_row: d.list(0, 2, |d| (d.int(0, height), d.span())),
            repeat_by_level: if d.one_in(4) {
                vec![(first + 1, d.span())]
            } else {
                Vec::new()
            },
        },
        spins: one_of!(d:
            Spins::None,
            Spins::CornersOrWedged { pieces: d.list(0, 1, |d| d.pick(&names)) },
            Spins::ThreeCorner { pieces: names.clone(), upgrade_kick: d.flip().then(|| d.int(0, 5)) },
        ),
        top_out: TopOut {
            block_out: !d.one_in(4),
            lock_out: d.flip(),
            line: d.one_in(4).then(|| DangerLine {
                row: well.height - 1,
                columns: d.flip().then_some((1, 2)),
            }),
            forgiven: d.flip(),
            spare_lives: d.pick(&[0, 0, 2]),
            clear_saves: d.flip(),
            spawn_locks: d.one_in(6).then(|| d.int(1, 3)),
        },
        scoring: scoring(d),
        levels: Levels {
            first,
            last: d.pick(&[first + 5, MAX_LEVEL]),
            advance: one_of!(d:
                Advance::Never,
                Advance::Manual,
                Advance::LinesByLevel { percent: d.pick(&[1, 210]) },
                Advance::Lines(d.int(1, 3)),
                Advance::Pieces(d.int(1, 3)),
                Advance::Sections(d.int(1, 9)),
                Advance::LinesByStart { every: d.int(1, 3), plateau: d.int(1, 5), discount: d.int(0, 9) },
            ),
            ..Levels::default()
        },
        goal: one_of!(d:
            Goal::Endless,
            Goal::Endless,
            Goal::Lines(d.int(1, 9)),
            Goal::Seconds(d.int(1, 20)),
            Goal::Level(first + 4),
            Goal::ClearGarbage,
        ),
        grades: d.list(0, 2, |d| Grade {
            name: "G".into(),
            score: d.int(0, 500),
            checks: vec![Checkpoint {
                level: first + 2,
                score: d.int(0, 500),
                seconds: d.int(0, 9),
            }],
            needs: Vec::new(),
        }),
        garbage: Garbage {
            starting_rows: d.int(0, height / 2),
            attack: d.flip().then(|| attack(d)),
            ..Garbage::default()
        },
        ..base.clone()
    }
}

fn handling(d: &mut Dice) -> Handling {
    Handling {
        das_ms: d.pick(&[0, 1, 40, 167]),
        arr_ms: d.pick(&[0, 1, 33]),
        soft_drop_factor: d.pick(&[0, 1, 20, 255]),
        repeat_cut_ms: d.pick(&[0, 0, 50]),
        drop_guard_ms: d.pick(&[0, 0, 100]),
        initial_turn: d.flip(),
        initial_hold: d.flip(),
        cancels_repeat: d.one_in(3),
        held_keys_act: d.one_in(3),
        soft_drop_steps: d.one_in(3),
    }
}

/// One time in four, the rules are shipped ones.
pub(super) fn setup(seed: u64) -> Setup {
    let d = &mut Dice::new(seed);
    let names: Vec<String> = Library::default().list(Folder::Rules).into_keys().collect();
    let rules = if d.one_in(4) {
        rules(&d.pick(&names))
    } else {
        let base = rules("modern");
        let has_mechanisms = !d.one_in(3);
        let attempt = |_| {
            let plain = ruleset(d, base.ruleset());
            let plain = Rules::compile("random", plain).ok()?;
            let with_mechanisms =
                |_| Rules::compile("random", mechanisms::added_to(d, plain.ruleset())).ok();
            if has_mechanisms {
                (0..8).find_map(with_mechanisms)
            } else {
                Some(plain)
            }
        };
        (0..200)
            .find_map(attempt)
            .expect("some random rules are valid")
    };
    Setup {
        handling: handling(d),
        ..Setup::new(&rules, seed)
    }
}

fn edit(d: &mut Dice, rules: &Rules) -> Edit {
    let well = rules.ruleset().well;
    one_of!(d:
            Edit::Garbage { rows: d.pick(&[0, 1, 3, 255]), wait: Ticks(d.int(0, 40)) },
    Edit::Offer(Offer { rows: d.pick(&[0, 2, 255]), wait: Ticks(d.int(0, 40)), seen: d.pick(&[0, 3, u32::MAX]) }),
            Edit::Retune(Arc::new(curve(d))),
            Edit::Handling(handling(d)),
            Edit::Paint { cell: (d.int(-1, well.width.into()), d.int(-1, well.height.into())), filled: d.flip() },
            Edit::NextPiece(PieceId(d.int(0, 8))),
            Edit::Level(d.pick(&[0, 3, 19, MAX_LEVEL])),
            Edit::GarbageAt { rows: d.pick(&[0, 2, 255]), hole: d.pick(&[0, 3, 255]), wait: Ticks(d.int(0, 40)) },
            Edit::Steer(steer(d)),
        )
}

fn steer(d: &mut Dice) -> Steer {
    let place = Place {
        facing: d.pick(&Facing::ALL),
        x: d.pick(&[i8::MIN, -1, 0, 1, 3, i8::MAX]),
        y: d.pick(&[i8::MIN, -1, 0, 0, 2, i8::MAX]),
    };
    let lock = GivenLock {
        spin: d.pick(&[Spin::None, Spin::Full]),
        attack: d.pick(&[0, 255]),
        sent: d.pick(&[0, 255]),
        cancelled: d.pick(&[0, 1, 255]),
        risen: d.pick(&[0, 2, 255]),
    };
    Steer {
        place,
        then: d.pick(&[
            AfterSteer::Stays,
            AfterSteer::IsHeld,
            AfterSteer::Locks(lock),
        ]),
    }
}

/// An edit or a key stroke for each seed. Strokes overlap, and some share a tick.
pub(super) fn inputs(rules: &Rules, seeds: &[u64]) -> Vec<Logged> {
    let gaps: [u32; 6] = if rules.rate().is_frames() {
        [0, 0, 1, 2, 6, 50]
    } else {
        [0, 1, 2, 9, 40, 250]
    };
    let mut tick = Ticks::ONE;
    let mut log = Vec::new();
    for &seed in seeds {
        let d = &mut Dice::new(seed);
        tick += Ticks(d.pick(&gaps));
        if d.one_in(8) {
            log.push(Logged {
                tick,
                input: Input::Edit(edit(d, rules)),
            });
            continue;
        }
        let button = if d.one_in(3) {
            d.pick(&Button::ALL[..4])
        } else {
            d.pick(&Button::ALL)
        };
        let input = match d.int(0, 23) {
            0 => Input::Held(button),
            1 => Input::HeldFor(button, Ticks(d.pick(&gaps))),
            _ => Input::Press(button),
        };
        log.push(Logged { tick, input });
        log.push(Logged {
            tick: tick + Ticks(2 * d.pick(&gaps)),
            input: Input::Release(button),
        });
    }
    log.sort_by_key(|logged| logged.tick);
    log
}
