//! Things that are allowed but are probably slips.

use super::*;
use crate::data::Fault;

pub(crate) fn lint_curve(curve: &Curve, rate: TickRate, last_level: Level) -> Vec<Fault> {
    let mut slips = Vec::new();
    let levels = curve.from..=curve.last().min(last_level);
    let axis = if curve.by == Axis::Level { "level" } else { "second" };
    let ms = |level: Level| curve.ms(TrackKind::Gravity, level, rate);
    if let Some(level) = levels.clone().skip(1).find(|&level| ms(level) > ms(level - 1) * 1.2) {
        let (before, after) = (ms(level - 1), ms(level));
        slips.push(Fault::new(
            "gravity.form",
            format!("the game suddenly slows at {axis} {level}, from {before:.1} to {after:.1} ms a row"),
        ));
    }
    if let Some(level) = levels.clone().skip(1).find(|&level| ms(level - 1) > 100.0 && ms(level) < ms(level - 1) / 8.0)
    {
        slips.push(Fault::new("gravity.form", format!("the game is suddenly over 8 times as fast at {axis} {level}")));
    }
    if ms(curve.from) > 60_000.0 {
        slips.push(Fault::new("gravity.unit", "a row takes over a minute; is the unit right?"));
    }
    for kind in TrackKind::ALL {
        if let Some(track) = curve.track(kind).filter(|track| track.floor.is_none())
            && let Some(level) = levels.clone().find(|&level| track.form.value(curve.from, level) < 0.0)
        {
            let message =
                format!("the value drops below 0 at {axis} {level} and counts as 0; add a `floor` or an `until`");
            slips.push(Fault::new(format!("{}.form", kind.field()), message));
        }
    }
    slips
}

pub(crate) fn lint_rules(rules: &Ruleset) -> Vec<Fault> {
    let last_level = if rules.curve.by == Axis::Level { rules.levels.last } else { MAX_LEVEL };
    let curve = lint_curve(&rules.curve, TickRate::per_second(rules.ticks_per_second), last_level);
    let mut slips: Vec<Fault> = curve.into_iter().map(|fault| fault.under("curve")).collect();
    if rules.locking != Locking::BlockedFall && rules.curve.lock.is_none() {
        slips.push(Fault::new("curve", "the curve has no `lock` delay, so pieces lock as they land"));
    }
    if rules.ranking == Ranking::Time && matches!(rules.goal, Goal::Endless | Goal::Seconds(_)) {
        slips.push(Fault::new("ranking", "games are ranked by time, but the goal cannot be reached sooner or later"));
    }
    if let Some(i) = rules.grades.windows(2).position(|pair| pair[1].score < pair[0].score) {
        slips.push(Fault::new(
            format!("grades.{}.score", i + 1),
            "this grade needs fewer points than the one before it",
        ));
    }
    slips
}
