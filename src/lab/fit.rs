//! Finds a curve on which a simulated player lasts a given time.

use super::{Trial, median};
use crate::{
    bot::Crowd,
    rules::{Advance, Axis, Curve, Form, Goal, Locking, Rules, Track, TrackKind, Unit, tidy},
    sim::Setup,
};

/// A longer target would take hours to search for.
pub(crate) const MAX_MINUTES: f64 = 120.0;
const TOLERANCE: f64 = 0.1;
/// Games in each round of the search: a rough answer is enough while the range is wide.
const ROUNDS: [u32; 13] = [24, 24, 24, 32, 48, 64, 96, 128, 160, 240, 320, 320, 320];
const CHECK_GAMES: u32 = 240;
/// The search ends early once this many games put the median this close.
const CLOSE_ENOUGH: (u32, f64) = (96, 0.02);

pub(crate) struct Fitted {
    pub curve: Curve,
    /// The median game on seeds that the search did not see. Games are stopped at twice the target.
    pub seconds: f64,
    pub on_target: bool,
}

impl Fitted {
    /// The most games that a search plays.
    pub const GAMES: u32 = {
        let (mut total, mut round) = (CHECK_GAMES, 0);
        while round < ROUNDS.len() {
            total = total + ROUNDS[round];
            round = round + 1;
        }
        total
    };
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shape {
    /// The designer's own, slower or faster throughout.
    Kept,
    Smooth,
}

/// From gentlest at -1 to harshest at 3. Up to 2 the gravity is scaled, from 60 times as slow to 1,000 times as fast.
/// Beyond 1 the lock delay is scaled too.
fn scaled_curve(rules: &Rules, harshness: f64) -> Curve {
    let (curve, up_to) = (&rules.ruleset().curve, |end: f64| harshness.min(end));
    let gravity = curve.gravity.slowed(libm::pow(if harshness < 0.0 { 60.0 } else { 32.0 }, -up_to(2.0)));
    let lock = curve.lock.as_ref().map(|lock| lock.slowed(libm::pow(0.15, harshness - up_to(1.0))));
    Curve { gravity, lock, ..curve.clone() }
}

/// A family of smooth curves, from gentlest at -1 to harshest at 3. It starts slower, then rises
/// faster, then shortens the lock delay, then starts faster.
fn smooth_curve(rules: &Rules, harshness: f64) -> Curve {
    let (set, rate) = (rules.ruleset(), rules.rate());
    let from = if set.curve.by == Axis::Level { set.levels.first } else { 0 };
    let stage = |begins: f64| (harshness - begins).clamp(0.0, 1.0);
    let first_ms = set.curve.ms(TrackKind::Gravity, from, rate).clamp(50.0, 4000.0);
    let geometric = |unit: Unit, start: f64, ratio: f64, floor: f64| Track {
        unit,
        form: Form::Geometric { start: tidy(start, 3), ratio: tidy(ratio, 4) },
        floor: Some(floor),
        cap: None,
    };
    let rises = set.curve.by == Axis::Seconds || set.has_levels() && set.levels.advance != Advance::Manual;
    let (steeper, quicker) = (stage(0.0) * stage(0.0) * stage(0.0), stage(1.0) * stage(1.0));
    let (ratio, lock_ratio, faster) = match rises {
        true => (1.0 - 0.4 * steeper, 1.0 - 0.6 * quicker, stage(2.0)),
        false => (1.0, 1.0, (harshness / 3.0).max(0.0)),
    };
    let start = first_ms * libm::pow(8.0, 1.0 - stage(-1.0)) * libm::pow(1.0 / first_ms, faster);
    let mut curve = Curve {
        from,
        until: None,
        meant_slowdowns: Default::default(),
        gravity: geometric(Unit::MsPerRow, start, ratio, 0.5),
        ..set.curve.clone()
    };
    let lock_ms = set.curve.ms(TrackKind::Lock, from, rate);
    if set.locking != Locking::BlockedFall && lock_ms > 0.0 && harshness > 1.0 {
        curve.lock = Some(geometric(Unit::Ms, lock_ms * libm::pow(0.1, stage(2.0)), lock_ratio, 20.0));
    }
    curve
}

/// Why no curve could give this length, where the rules alone show it.
pub(crate) fn why_out_of_reach(rules: &Rules, target_seconds: f64) -> Option<String> {
    let is_forgiving = rules.ruleset().top_out.forgiven;
    let stays_on_one_level = !rules.ruleset().has_levels();
    match rules.ruleset().goal {
        Goal::Level(_) if is_forgiving && stays_on_one_level => Some("can be neither lost nor won".into()),
        Goal::Endless if is_forgiving => Some("cannot be lost, so no curve ends it".into()),
        Goal::Seconds(limit) => {
            let miss = f64::from(limit) / target_seconds - 1.0;
            let how = if is_forgiving { "cannot be lost, and always ends" } else { "ends" };
            (miss < -TOLERANCE || is_forgiving && miss > TOLERANCE).then(|| format!("{how} after {limit} seconds"))
        }
        _ => None,
    }
}

/// `goes_on` is asked before each game. Once it says no, the result means nothing.
pub(crate) fn fit(
    rules: &Rules,
    player: &Crowd,
    (target_seconds, shape): (f64, Shape),
    seed: u64,
    threads: usize,
    goes_on: impl Fn() -> bool + Sync,
) -> Fitted {
    let curve_of = if shape == Shape::Kept { scaled_curve } else { smooth_curve };
    let median_seconds = |curve: &Curve, seed: u64, games: u32, stop_at: f64| {
        let Ok(rules) = rules.with_curve(curve.clone()) else { return 0.0 };
        let trial = Trial::new(Setup::new(&rules, seed), player, u32::MAX);
        // The median does not care how long the longer half would have gone on.
        let trial = Trial { max_seconds: trial.max_seconds.min((target_seconds * stop_at).ceil() as u32), ..trial };
        median(trial.outcomes(games, threads, &goes_on).iter().map(|game| game.seconds))
    };
    let (mut gentle, mut harsh) = (-1.0, 3.0);
    for (round, games) in ROUNDS.into_iter().enumerate() {
        let middle = f64::midpoint(gentle, harsh);
        // A small sample can point the wrong way, so each round keeps a little of the other half.
        let margin = (harsh - gentle) * 0.06;
        let miss = median_seconds(&curve_of(rules, middle), seed.wrapping_add(round as u64), games, 1.05)
            / target_seconds
            - 1.0;
        if games >= CLOSE_ENOUGH.0 && miss.abs() <= CLOSE_ENOUGH.1 {
            break;
        }
        if miss > 0.0 {
            gentle = middle - margin;
        } else {
            harsh = middle + margin;
        }
    }
    let curve = curve_of(rules, f64::midpoint(gentle, harsh));
    let seconds = median_seconds(&curve, !seed, CHECK_GAMES, 2.0);
    Fitted { curve, seconds, on_target: (seconds / target_seconds - 1.0).abs() <= TOLERANCE }
}
