//! Batches of simulated games, and what they say about a curve.

mod fit;
mod html;
mod medals;
mod parallel;
mod report;
mod survival;
mod trial;

pub(crate) use fit::{Fitted, fit, why_out_of_reach};
pub(crate) use html::html;
pub(crate) use medals::{medals, medians};
pub(crate) use parallel::{all_cores, in_parallel};
pub(crate) use report::{CAVEAT, Row, csv};
pub(crate) use survival::{Point, Survival};
pub(crate) use trial::{DEFAULT_MAX_PIECES, Outcome, Trial};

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
