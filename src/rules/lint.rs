//! Things that are allowed but are probably slips.

use super::*;
use crate::data::Fault;

/// A curve that has more slips of one kind is past helping by a list.
const MOST_OF_A_KIND: usize = 20;

fn axis_of(curve: &Curve) -> &'static str {
    if curve.by == Axis::Level { "level" } else { "second" }
}

/// A slowdown runs from the first level that is slower until the game next gets faster.
fn slowdowns(curve: &Curve, rate: TickRate, last: Level) -> Vec<Fault> {
    let ms = |level: Level| curve.ms(TrackKind::Gravity, level, rate);
    let levels: Vec<Level> = (curve.from..=last).collect();
    let slip = |stretch: &[Level]| {
        let (before, after) = (ms(stretch[0]), ms(stretch[stretch.len() - 1]));
        let level = *stretch.iter().find(|&&level| ms(level) > before).filter(|_| after > before * 1.2)?;
        let is_meant = stretch.iter().any(|&later| later >= level && curve.meant_slowdowns.0.contains(&later));
        let how = if ms(level) > before * 1.2 { "suddenly slows at" } else { "slows from" };
        let message = format!("the game {how} {} {level}, from {before:.1} to {after:.1} ms a row", axis_of(curve));
        let help = Some(format!("if that is meant, list it in the curve: `meant_slowdowns: [{level}]`"));
        (!is_meant).then(|| Fault { help, ..Fault::new("gravity.form", message) })
    };
    levels.chunk_by(|&level, &next| ms(next) >= ms(level)).filter_map(slip).take(MOST_OF_A_KIND).collect()
}

/// The first value of a form that `until` keeps the game from ever reaching, with its level and its path.
fn first_cut_off(form: &Form, begins: Level, until: Level) -> Option<(Level, String)> {
    match form {
        Form::Table(values) => {
            let index = (until + 1).saturating_sub(begins) as usize;
            (index < values.len()).then(|| (begins + index as Level, format!("0.{index}")))
        }
        Form::Steps(points) | Form::Points(points) => {
            points.iter().position(|point| point.0 > until).map(|index| (points[index].0, format!("0.{index}")))
        }
        Form::Joined(parts) => parts.iter().enumerate().find_map(|(index, (begins, part))| match *begins > until {
            true => Some((*begins, format!("0.{index}"))),
            false => first_cut_off(part, *begins, until).map(|(level, path)| (level, format!("0.{index}.1.{path}"))),
        }),
        Form::Constant(_) | Form::Linear { .. } | Form::Geometric { .. } | Form::Formula { .. } => None,
    }
}

/// The `until` may be in a parent's file, so each slip points at both places.
fn cut_off_values(curve: &Curve) -> Vec<Fault> {
    let (axis, mut slips) = (axis_of(curve), Vec::new());
    for kind in TrackKind::ALL {
        let Some((until, track)) = curve.until.zip(curve.track(kind)) else { continue };
        let Some((level, path)) = first_cut_off(&track.form, curve.from, until) else { continue };
        let (name, help) =
            (kind.field(), Some("write `until: None` in your own curve, or a higher `until`".to_owned()));
        slips.push(Fault::new(
            "until",
            format!("the curve stops changing at {axis} {until}, but `{name}` has values beyond it"),
        ));
        let message = format!("the values from {axis} {level} on are never reached, because of `until: {until}`");
        slips.push(Fault { help, ..Fault::new(format!("{name}.form.{path}"), message) });
    }
    slips
}

pub(crate) fn lint_curve(curve: &Curve, rate: TickRate, last_level: Level) -> Vec<Fault> {
    let (axis, levels) = (axis_of(curve), curve.from..=curve.settles_at().min(last_level));
    let mut slips = slowdowns(curve, rate, *levels.end());
    slips.extend(cut_off_values(curve));
    let ms = |level: Level| curve.ms(TrackKind::Gravity, level, rate);
    let leaps = levels.clone().skip(1).filter(|&level| ms(level - 1) > 100.0 && ms(level) < ms(level - 1) / 8.0);
    for level in leaps.take(MOST_OF_A_KIND) {
        slips.push(Fault::new("gravity.form", format!("the game is suddenly over 8 times as fast at {axis} {level}")));
    }
    if let Some(level) = levels.clone().find(|&level| ms(level) > 60_000.0 && !curve.is_weightless(level)) {
        slips.push(Fault::new(
            "gravity.unit",
            format!("a row takes over a minute at {axis} {level}; is the unit right?"),
        ));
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

fn lint_own_curve(rules: &Ruleset) -> Vec<Fault> {
    let last_level = if rules.curve.by == Axis::Level { rules.levels.last } else { MAX_LEVEL };
    let curve = lint_curve(&rules.curve, TickRate::per_second(rules.ticks_per_second), last_level);
    let mut slips: Vec<Fault> = curve.into_iter().map(|fault| fault.under("curve")).collect();
    if rules.locking != Locking::BlockedFall && rules.curve.lock.is_none() {
        slips.push(Fault::new("curve", "the curve has no `lock` delay, so pieces lock as they land"));
    }
    slips
}

fn lint_goal(rules: &Ruleset, is_first: bool) -> Option<Fault> {
    let is_empty = rules.garbage.starting_rows == 0 && !rules.start.marks().any(Mark::is_filled);
    let starts_at_0 = |measure: Measure| match measure {
        Measure::Counter(name) => rules.counters.get(&name).is_some_and(|counter| counter.start <= 0),
        Measure::Height | Measure::Strays => is_empty,
        _ => !matches!(measure, Measure::Garbage | Measure::Gems | Measure::Targets | Measure::Level | Measure::Lives),
    };
    let message = match rules.goal {
        Goal::Level(_) if !rules.has_levels() => "this level is never reached, because `levels.advance` is `Never`",
        Goal::NoneLeft(measure) if is_first && starts_at_0(measure) => {
            "this is 0 at the start, so the goal is met at once"
        }
        _ => return None,
    };
    Some(Fault::new("goal", message))
}

fn deeds_of(rules: &Ruleset) -> impl Iterator<Item = &Deed> {
    let of_stages = rules.stages.iter().flat_map(|stage| stage.when.iter().flatten());
    rules.when.iter().chain(of_stages).flat_map(|rule| &rule.then)
}

fn unchanged_counters(rules: &Ruleset) -> impl Iterator<Item = Fault> {
    let is_changed = |name: CounterName| deeds_of(rules).any(|deed| deed.changes() == Some(Measure::Counter(name)));
    let awaited = [rules.goal.measure(), rules.ranking.measure()];
    let unchanged = rules
        .counters
        .keys()
        .filter(move |&&name| awaited.contains(&Some(Measure::Counter(name))) && !is_changed(name));
    unchanged.map(|name| {
        Fault::new(format!("counters.{}", name.as_str()), "the game waits for this counter, but no rule changes it")
    })
}

/// The rules that ask for a measure to be both above and below some amount.
fn dead_rules(rules: &Ruleset) -> impl Iterator<Item = Fault> {
    let is_dead = |rule: &When| {
        let implied = match rule.on {
            Trigger::Clear => Some(Condition::AtLeast(Measure::Cleared, 1)),
            Trigger::DryLock => Some(Condition::Is(Measure::Cleared, 0)),
            _ => None,
        };
        let all = || rule.only.iter().copied().chain(implied);
        let least = all().filter(|condition| !matches!(condition, Condition::AtMost(..))).map(Condition::parts);
        let most = || all().filter(|condition| !matches!(condition, Condition::AtLeast(..))).map(Condition::parts);
        least.into_iter().any(|(measure, least)| most().any(|(other, most)| measure == other && least > most))
    };
    let dead = rules.when.iter().enumerate().filter(move |(_, rule)| is_dead(rule));
    dead.map(|(index, _)| Fault::new(format!("when.{index}.only"), "these never all hold, so the rule never fires"))
}

fn lint_stage(rules: &Ruleset, index: usize) -> Vec<Fault> {
    let during = rules.during(index);
    let curve = rules.stages[index].curve.iter().flat_map(|_| lint_own_curve(&during));
    let is_endless = during.goal == Goal::Endless && !deeds_of(&during).any(|deed| *deed == Deed::NextStage);
    let blocks = (is_endless && index + 1 < rules.stages.len())
        .then(|| Fault::new("", "nothing ends this stage: give it a `goal`"));
    curve
        .chain(blocks)
        .chain(lint_goal(&during, index == 0))
        .map(|fault| fault.under(format!("stages.{index}")))
        .collect()
}

pub(crate) fn lint_rules(rules: &Ruleset) -> Vec<Fault> {
    let mut slips = lint_own_curve(rules);
    slips.extend(lint_goal(rules, true).filter(|_| rules.stages.is_empty()));
    slips.extend(unchanged_counters(rules).chain(dead_rules(rules)));
    slips.extend((0..rules.stages.len()).flat_map(|index| lint_stage(rules, index)));
    let deeds = || rules.when.iter().flat_map(|rule| &rule.then);
    let has_other_ways_to_win = !rules.stages.is_empty() || deeds().any(|deed| *deed == Deed::Win);
    if rules.ranking == Ranking::Time
        && matches!(rules.goal, Goal::Endless | Goal::Seconds(_))
        && !has_other_ways_to_win
    {
        slips.push(Fault::new("ranking", "games are ranked by time, but the goal cannot be reached sooner or later"));
    }
    if matches!(rules.ranking, Ranking::Least(_)) && rules.goal == Goal::Endless && !has_other_ways_to_win {
        slips.push(Fault::new("ranking", "`Least` ranks only games that reach the goal, and there is none"));
    }
    if let Some(i) = rules.grades.windows(2).position(|pair| pair[1].score < pair[0].score && pair[1].needs.is_empty())
    {
        slips.push(Fault::new(
            format!("grades.{}.score", i + 1),
            "this grade needs fewer points than the one before it",
        ));
    }
    let is_harder = |pair: &[f64]| if rules.ranking.prefers_less() { pair[1] < pair[0] } else { pair[1] > pair[0] };
    if rules.medals.0.is_some_and(|medals| !medals.windows(2).all(is_harder)) {
        slips.push(Fault::new("medals", "they go bronze, silver, gold, and each should be harder than the one before"));
    }
    if rules.stages.is_empty() && deeds().any(|deed| *deed == Deed::NextStage) {
        slips.push(Fault::new("when", "there are no stages, so `NextStage` wins the game"));
    }
    slips
}
