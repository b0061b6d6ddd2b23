//! What a rule file can say, the checks on it, and its compiled form.
//!
//! Choices are named for mechanisms, never for games. A record table is keyed by the serialised
//! rules, so a field added later must be left out of the output while it has its default.

mod compiled;
mod curve;
mod curve_text;
mod lint;
mod progress;
mod rotation;
mod ruleset;
mod speeds;
mod text;
mod time;
mod validate;

pub(crate) use compiled::RuleSource;
pub use compiled::Rules;
pub(crate) use curve::{Axis, Curve, Form, Track, TrackKind, Unit};
pub(crate) use curve_text::tidy;
pub(crate) use lint::{lint_curve, lint_rules};
pub(crate) use progress::*;
pub(crate) use rotation::Rotation;
pub(crate) use ruleset::*;
pub(crate) use speeds::{Fall, Speed, Speeds};
pub(crate) use text::{Colour, Localised};
pub(crate) use time::{Span, TickRate, Ticks};

pub(crate) type Level = u32;

/// Curves are worked out up to this level, and no game goes past it.
pub(crate) const MAX_LEVEL: Level = 10_000;

#[cfg(test)]
mod tests;
