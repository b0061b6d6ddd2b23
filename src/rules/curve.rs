//! Speed curves, in the designer's own form and units.

use serde::{Deserialize, Serialize};

use super::{Aside, Level, MAX_LEVEL, TickRate};
use crate::data::{Fault, Schema, within};

/// The longest time for a row or a delay: an hour.
pub(crate) const MAX_MS: f64 = 3_600_000.0;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Curve {
    #[serde(default)]
    pub by: Axis,
    /// Where the forms begin. Lower levels have this level's values.
    #[serde(default = "one")]
    pub from: Level,
    /// Higher levels have this level's values.
    #[serde(default)]
    pub until: Option<Level>,
    pub gravity: Track,
    #[serde(default)]
    pub lock: Option<Track>,
    #[serde(default)]
    pub entry: Option<Track>,
    #[serde(default)]
    pub clear: Option<Track>,
    /// The levels at which `check` should not warn that the game slows.
    #[serde(default, skip_serializing)]
    pub meant_slowdowns: Aside<Vec<Level>>,
}

fn one() -> Level {
    1
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Axis {
    #[default]
    Level,
    Seconds,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum TrackKind {
    #[default]
    Gravity,
    Lock,
    Entry,
    Clear,
}

impl TrackKind {
    pub const ALL: [Self; 4] = [Self::Gravity, Self::Lock, Self::Entry, Self::Clear];

    pub fn field(self) -> &'static str {
        ["gravity", "lock", "entry", "clear"][self as usize]
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Track {
    pub unit: Unit,
    pub form: Form,
    #[serde(default)]
    pub floor: Option<f64>,
    #[serde(default)]
    pub cap: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Unit {
    MsPerRow,
    FramesPerRow,
    /// Rows a frame.
    G,
    /// 256ths of a row a frame.
    G256,
    Ms,
    Frames,
}

impl Unit {
    pub fn is_rate(self) -> bool {
        matches!(self, Self::G | Self::G256)
    }

    pub fn to_ms(self, value: f64, rate: TickRate) -> f64 {
        let ms = match self {
            Self::MsPerRow | Self::Ms => value,
            Self::FramesPerRow | Self::Frames => value * rate.frame_ms(),
            Self::G => rate.frame_ms() / value,
            Self::G256 => rate.frame_ms() * 256.0 / value,
        };
        ms.min(MAX_MS)
    }
}

/// `n` counts levels from where the form begins.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) enum Form {
    Constant(f64),
    /// One value a level; the last one stays.
    Table(Vec<f64>),
    /// Each value holds from its level on.
    Steps(Vec<(Level, f64)>),
    /// `start + step × n`
    Linear {
        start: f64,
        step: f64,
    },
    /// `start × ratio ^ n`
    Geometric {
        start: f64,
        ratio: f64,
    },
    /// `start × (base − step × n) ^ n`, as in modern games.
    Formula {
        start: f64,
        base: f64,
        step: f64,
    },
    /// Straight lines between points on a log plot.
    Points(Vec<(Level, f64)>),
    /// Each form holds from its level on, and begins there.
    Joined(Vec<(Level, Form)>),
}

/// The index of the last entry at or below `level`, or else of the first.
fn in_force<T>(entries: &[(Level, T)], level: Level) -> usize {
    entries.partition_point(|entry| entry.0 <= level).saturating_sub(1)
}

impl Form {
    /// May be negative or infinite; `Track::value` bounds it.
    pub(super) fn value(&self, begins: Level, level: Level) -> f64 {
        let steps = level.saturating_sub(begins);
        let n = f64::from(steps);
        match self {
            Self::Constant(value) => *value,
            Self::Table(values) => values[(steps as usize).min(values.len() - 1)],
            Self::Steps(steps) => steps[in_force(steps, level)].1,
            Self::Linear { start, step } => start + step * n,
            Self::Geometric { start, ratio } => start * libm::pow(*ratio, n).min(f64::MAX),
            Self::Formula { start, base, step } => start * libm::pow((base - step * n).max(0.0), n).min(f64::MAX),
            Self::Points(points) => match points[in_force(points, level)..] {
                [(left, from), (right, to), ..] if level > left => {
                    let along = f64::from(level - left) / f64::from(right - left);
                    if from > 0.0 && to > 0.0 { from * libm::pow(to / from, along) } else { from + (to - from) * along }
                }
                [(_, value), ..] => value,
                [] => 0.0,
            },
            Self::Joined(parts) => {
                let (begins, form) = &parts[in_force(parts, level)];
                form.value(*begins, level)
            }
        }
    }

    /// The level from which it surely stays the same.
    fn settles_at(&self, begins: Level) -> Level {
        match self {
            Self::Constant(_) => begins,
            Self::Table(values) => begins + values.len() as Level,
            Self::Steps(points) | Self::Points(points) => points.last().map_or(begins, |point| point.0),
            Self::Joined(parts) => parts.last().map_or(begins, |(begins, form)| form.settles_at(*begins)),
            Self::Linear { .. } | Self::Geometric { .. } | Self::Formula { .. } => MAX_LEVEL,
        }
    }

    fn validate(&self) -> Result<(), Fault> {
        let amount = |path: String, value: f64| match value {
            _ if value < 0.0 => Err(Fault::new(path, format!("{value} is negative: allowed is 0 or more"))),
            _ => within(path, value, 0.0..=MAX_MS),
        };
        match self {
            Self::Constant(value) => amount("0".into(), *value),
            Self::Table(values) if values.is_empty() => Err(Fault::new("0", "the table needs at least one value")),
            Self::Table(values) => {
                values.iter().enumerate().try_for_each(|(i, value)| amount(format!("0.{i}"), *value))
            }
            Self::Steps(points) | Self::Points(points) => {
                rising(points)?;
                points.iter().enumerate().try_for_each(|(i, point)| amount(format!("0.{i}.1"), point.1))
            }
            Self::Linear { start, step } => amount("start".into(), *start).and(within("step", *step, -MAX_MS..=MAX_MS)),
            Self::Geometric { start, ratio } => {
                amount("start".into(), *start).and(within("ratio", *ratio, 0.001..=1000.0))
            }
            Self::Formula { start, base, step } => amount("start".into(), *start)
                .and(within("base", *base, 0.001..=10.0))
                .and(within("step", *step, -1.0..=1.0)),
            Self::Joined(parts) => {
                rising(parts)?;
                let mut parts = parts.iter().enumerate();
                parts.try_for_each(|(i, part)| part.1.validate().map_err(|fault| fault.under(format!("0.{i}.1"))))
            }
        }
    }
}

fn rising<T>(entries: &[(Level, T)]) -> Result<(), Fault> {
    if entries.is_empty() {
        return Err(Fault::new("0", "the list needs at least one (level, value) pair"));
    }
    for (i, (level, _)) in entries.iter().enumerate() {
        within(format!("0.{i}.0"), *level, 0..=MAX_LEVEL)?;
        if i > 0 && *level <= entries[i - 1].0 {
            return Err(Fault::new(
                format!("0.{i}.0"),
                format!("levels must rise, but {level} follows {}", entries[i - 1].0),
            ));
        }
    }
    Ok(())
}

impl Track {
    fn validate(&self, kind: TrackKind) -> Result<(), Fault> {
        match (kind, matches!(self.unit, Unit::Ms | Unit::Frames)) {
            (TrackKind::Gravity, true) => {
                return Err(Fault::new("unit", "allowed for gravity: MsPerRow, FramesPerRow, G, G256"));
            }
            (TrackKind::Gravity, false) | (_, true) => {}
            (_, false) => return Err(Fault::new("unit", "allowed for a delay: Ms, Frames")),
        }
        self.form.validate().map_err(|fault| fault.under("form"))?;
        if self.unit.is_rate() && self.cap == Some(0.0) {
            return Err(Fault::new("cap", "at 0 the piece never falls: allowed is more than 0"));
        }
        let floor = self.floor.unwrap_or(0.0);
        within("floor", floor, 0.0..=MAX_MS)?;
        within("cap", self.cap.unwrap_or(MAX_MS), floor..=MAX_MS)
    }
}

impl Curve {
    pub fn track(&self, kind: TrackKind) -> Option<&Track> {
        match kind {
            TrackKind::Gravity => Some(&self.gravity),
            TrackKind::Lock => self.lock.as_ref(),
            TrackKind::Entry => self.entry.as_ref(),
            TrackKind::Clear => self.clear.as_ref(),
        }
    }

    pub fn track_mut(&mut self, kind: TrackKind) -> Option<&mut Track> {
        match kind {
            TrackKind::Gravity => Some(&mut self.gravity),
            TrackKind::Lock => self.lock.as_mut(),
            TrackKind::Entry => self.entry.as_mut(),
            TrackKind::Clear => self.clear.as_mut(),
        }
    }

    pub fn set_track(&mut self, kind: TrackKind, track: Track) {
        match kind {
            TrackKind::Gravity => self.gravity = track,
            TrackKind::Lock => self.lock = Some(track),
            TrackKind::Entry => self.entry = Some(track),
            TrackKind::Clear => self.clear = Some(track),
        }
    }

    /// The value in the track's own unit: finite, and never negative.
    pub fn value(&self, track: &Track, level: Level) -> f64 {
        let value = track.form.value(self.from, level.clamp(self.from, self.last()));
        // Not `clamp`, which would let a NaN or a negative zero through.
        let floor = track.floor.unwrap_or(0.0).abs();
        if value > floor { value.min(track.cap.unwrap_or(MAX_MS).abs()) } else { floor }
    }

    /// Milliseconds for a row or for a delay; 0 for a delay that the curve does not have.
    pub fn ms(&self, kind: TrackKind, level: Level, rate: TickRate) -> f64 {
        self.track(kind).map_or(0.0, |track| track.unit.to_ms(self.value(track, level), rate))
    }

    /// Whether the gravity is written as 0 rows a frame.
    pub fn is_weightless(&self, level: Level) -> bool {
        let written = self.gravity.form.value(self.from, level.clamp(self.from, self.last()));
        self.gravity.unit.is_rate() && written == 0.0 && self.value(&self.gravity, level) == 0.0
    }

    /// No level beyond this has values of its own.
    pub(super) fn settles_at(&self) -> Level {
        let tracks = TrackKind::ALL.into_iter().filter_map(|kind| self.track(kind));
        tracks.map(|track| track.form.settles_at(self.from)).fold(self.from, Level::max).min(self.last())
    }

    pub fn last(&self) -> Level {
        self.until.unwrap_or(MAX_LEVEL)
    }
}

impl Schema for Curve {
    fn validate(&self) -> Result<(), Fault> {
        within("from", self.from, 0..=MAX_LEVEL)?;
        within("until", self.last(), self.from..=MAX_LEVEL)?;
        for kind in TrackKind::ALL {
            if let Some(track) = self.track(kind) {
                track.validate(kind).map_err(|fault| fault.under(kind.field()))?;
            }
        }
        Ok(())
    }
}
