//! Batches of simulated games, and what they say about a curve.

mod abreast;
mod fit;
mod fit_line;
mod html;
mod medals;
mod parallel;
mod playtest;
mod pressure;
mod report;
mod survival;
mod trial;
mod tuning;

pub(crate) use abreast::abreast;
pub(crate) use fit::{Fitted, MAX_MINUTES, Shape, fit, why_out_of_reach};
pub(crate) use fit_line::{FittedLine, MAX_TARGETS, Target, fit_line, why_not_this_line};
pub(crate) use html::html;
pub(crate) use medals::{medals, medians};
pub(crate) use parallel::{all_cores, in_parallel};
pub(crate) use playtest::{Playtest, TestedGame, Version, replay_files};
pub(crate) use pressure::{Pressure, SECONDS_A_BIN, Strain};
pub(crate) use report::{CAVEAT, Row, csv};
pub(crate) use survival::{Point, Survival};
pub(crate) use trial::{DEFAULT_MAX_PIECES, Outcome, Trial};
pub(crate) use tuning::Tuning;

pub(crate) fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.into_iter().collect();
    values.sort_by(f64::total_cmp);
    match values.len() {
        0 => 0.0,
        count => values[(count - 1) / 2].midpoint(values[count / 2]),
    }
}

#[cfg(test)]
mod tests;
