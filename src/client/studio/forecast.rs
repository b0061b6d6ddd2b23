//! Plays simulated games in the background. After an edit, it starts afresh on whatever plays differently.

use std::{
    sync::{
        Arc, Mutex, MutexGuard, PoisonError,
        atomic::{AtomicU32, AtomicUsize, Ordering},
    },
    time::Duration,
};

use super::pace::Pace;
use crate::{
    client::base::Waker,
    coach::bot::Crowd,
    game::{
        rules::{Axis, Level, Rules},
        sim::{Setup, bare_world},
    },
    lab::{Course, Outcome, Pressure, StageRow, Survival, Trial, course_of, funnel},
    platform::{
        Instant,
        jobs::{Cancel, all_cores},
    },
};

pub(super) const GAMES: u32 = 400;
pub(super) const MAX_PIECES: u32 = 800;
/// How often the plot is drawn again while games come in.
const REDRAW: Duration = Duration::from_millis(250);
/// A campaign's stage on screen gets so many games for each that another gets.
const HEAD_START: u32 = 4;

/// One simulated player on the edited rules, or on the ones that they are compared with.
pub(super) struct Series {
    pub player: usize,
    pub is_compared: bool,
    /// Each stage of a campaign has a series of its own.
    stage: Option<usize>,
    pub trial: Trial,
    fingerprint: u64,
    started: AtomicU32,
    results: Mutex<Results>,
}

#[derive(Default)]
struct Results {
    /// Each with its number in the series, in that order.
    games: Vec<(u32, Outcome)>,
    courses: Vec<Course>,
    pace: Pace,
    pressure: Pressure,
}

struct Shared {
    series: Vec<Arc<Series>>,
    /// The one on screen.
    stage: AtomicUsize,
    cancel: Cancel,
}

pub(super) struct Forecast(Arc<Shared>);

impl Series {
    fn results(&self) -> MutexGuard<'_, Results> {
        self.results.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn games(&self) -> Vec<(u32, Outcome)> {
        self.results().games.clone()
    }

    /// Its games up to the first that is still being played, so that those of two series pair up.
    pub fn outcomes(&self) -> Vec<Outcome> {
        let results = self.results();
        (0..)
            .zip(&results.games)
            .take_while(|(number, game)| *number == game.0)
            .map(|(_, game)| game.1)
            .collect()
    }

    pub fn pressure(&self) -> Pressure {
        self.results().pressure.clone()
    }

    fn axis(&self) -> Axis {
        self.trial.setup.rules.ruleset().curve.by
    }

    fn pace(&self) -> Pace {
        self.results().pace.clone()
    }

    fn key(&self) -> (usize, bool, Option<usize>, u64) {
        (self.player, self.is_compared, self.stage, self.fingerprint)
    }
}

impl Shared {
    fn is_shown(&self, series: &Series) -> bool {
        series
            .stage
            .is_none_or(|stage| stage == self.stage.load(Ordering::Relaxed))
    }
}

/// The games that a mode is made of: itself, or each stage of a campaign.
fn games_in(mode: &Rules) -> Vec<(Option<usize>, &Rules)> {
    if mode.ruleset().campaign {
        (0..mode.ruleset().stages.len())
            .map(|index| (Some(index), mode.stage(index)))
            .collect()
    } else {
        vec![(None, mode)]
    }
}

impl Forecast {
    /// It goes on with those of the series `before` whose rules play the same.
    pub fn start(
        edited: &Rules,
        compared: Option<&Rules>,
        players: &[(usize, &Crowd)],
        before: Option<&Self>,
        waker: &Waker,
    ) -> Self {
        let mut all = Vec::new();
        for (mode, is_compared) in
            std::iter::once((edited, false)).chain(compared.map(|rules| (rules, true)))
        {
            for (stage, rules) in games_in(mode) {
                let fingerprint = rules.fingerprint();
                for &(player, profile) in players {
                    let trial = Trial::new(Setup::new(rules, 1), profile, MAX_PIECES);
                    let fresh = Series {
                        player,
                        is_compared,
                        stage,
                        trial,
                        fingerprint,
                        started: AtomicU32::new(0),
                        results: Mutex::default(),
                    };
                    let kept = before
                        .iter()
                        .flat_map(|before| &before.0.series)
                        .find(|old| old.key() == fresh.key());
                    all.push(kept.cloned().unwrap_or_else(|| Arc::new(fresh)));
                }
            }
        }
        let shared = Arc::new(Shared {
            series: all,
            stage: AtomicUsize::new(0),
            cancel: Cancel::default(),
        });
        for core in 0..all_cores() {
            let shared = shared.clone();
            let waker = waker.clone();
            crate::platform::jobs::spawn(move || {
                // During a drag, each move cancels the forecast before this, and so a core is left for the window.
                if core == 1 {
                    std::thread::sleep(REDRAW);
                }
                work(&shared, &waker)
            });
        }
        Self(shared)
    }

    pub fn show_stage(&self, stage: usize) {
        self.0.stage.store(stage, Ordering::Relaxed);
    }

    /// Those of the game on screen.
    pub fn series(&self) -> impl Iterator<Item = &Series> + Clone {
        self.0
            .series
            .iter()
            .map(|series| &**series)
            .filter(|series| self.0.is_shown(series))
    }

    /// How one player does in each stage of the edited mode, or of the compared one.
    pub fn funnel(&self, mode: &Rules, player: usize, is_compared: bool) -> Vec<StageRow> {
        let own = self
            .0
            .series
            .iter()
            .filter(|series| series.player == player && series.is_compared == is_compared);
        let mut stages: Vec<Vec<Outcome>> = Vec::new();
        for series in own {
            if series.stage.is_none() {
                return funnel(mode, &series.results().courses);
            }
            stages.push(series.outcomes());
        }
        let games = stages.iter().map(Vec::len).min().unwrap_or(0);
        let course = |game: usize| {
            (0..)
                .zip(&stages)
                .map(|(stage, outcomes)| outcomes[game].as_visit(stage))
                .collect()
        };
        funnel(mode, &(0..games).map(course).collect::<Vec<Course>>())
    }

    /// Who is alive along the axis of the edited curve, whichever axis the series' own curve has.
    pub fn survival(&self, series: &Series) -> (Survival, Vec<Outcome>) {
        let mut outcomes: Vec<Outcome> = series.games().into_iter().map(|game| game.1).collect();
        let edited = self
            .series()
            .find(|own| !own.is_compared && own.player == series.player)
            .unwrap_or(series);
        if edited.axis() != series.axis() {
            let pace = edited.pace();
            for outcome in &mut outcomes {
                let second = outcome.seconds as Level;
                let position = if edited.axis() == Axis::Seconds {
                    Some(second)
                } else {
                    pace.level_at(second)
                };
                outcome.position = position.unwrap_or(pace.last_level());
                // One that outlasts the axis is alive for the whole of it.
                outcome.ending = outcome.ending.filter(|_| position.is_some());
            }
        }
        let first = if edited.axis() == series.axis() {
            series
        } else {
            edited
        }
        .trial
        .first_position();
        (Survival::of(first, &outcomes), outcomes)
    }

    /// If one curve goes by level and the other by seconds: the player who gets furthest, and their pace.
    pub fn pace_between_axes(&self) -> Option<(usize, Pace)> {
        self.series()
            .find(|series| series.axis() == Axis::Seconds)?;
        let by_level = self.series().filter(|series| series.axis() == Axis::Level);
        by_level
            .map(|series| (series.player, series.pace()))
            .max_by_key(|(_, pace)| pace.last_level())
    }

    /// The games that every series on screen has played.
    pub fn played(&self) -> usize {
        self.series()
            .map(|series| series.results().games.len())
            .min()
            .unwrap_or(0)
    }

    /// The share of all its games that have been played.
    pub fn progress(&self) -> f64 {
        let played: usize = self
            .0
            .series
            .iter()
            .map(|series| series.results().games.len())
            .sum();
        let all = self.0.series.len() * GAMES as usize;
        if all == 0 {
            1.0
        } else {
            played as f64 / all as f64
        }
    }
}

impl Drop for Forecast {
    fn drop(&mut self) {
        self.0.cancel.cancel();
    }
}

fn work(shared: &Shared, waker: &Waker) {
    let mut world = bare_world();
    let mut drawn = Instant::now();
    while !shared.cancel.is_cancelled() {
        let started = |series: &Series| series.started.load(Ordering::Relaxed);
        let unfinished = shared
            .series
            .iter()
            .filter(|series| started(series) < GAMES);
        let Some(series) = unfinished.min_by_key(|series| {
            started(series)
                * if shared.is_shown(series) {
                    1
                } else {
                    HEAD_START
                }
        }) else {
            break;
        };
        let game = series.started.fetch_add(1, Ordering::Relaxed);
        if game >= GAMES {
            continue;
        }
        let setup = &series.trial.setup;
        let (played, pressure) = series
            .trial
            .play_gauged(&mut world, series.trial.seed_of(game));
        let field = played.view(&world);
        let outcome = Outcome::of(&field);
        let mut results = series.results();
        results.pressure.merge(&pressure);
        results.courses.push(course_of(&field));
        results.pace.add(
            &setup.rules,
            setup.level,
            &played.input_log(&world).marks,
            outcome.seconds,
        );
        let place = results.games.partition_point(|earlier| earlier.0 < game);
        results.games.insert(place, (game, outcome));
        drop(results);
        played.despawn(&mut world);
        if drawn.elapsed() >= REDRAW {
            drawn = Instant::now();
            waker.wake();
        }
    }
    waker.wake();
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{data::Library, game::rules::RuleSource};

    #[test]
    fn a_curve_by_level_is_compared_with_one_by_seconds_in_seconds() {
        let library = Library::default();
        let home = tempfile::tempdir().unwrap();
        let path = home.path().join("timed.ron");
        let timed = r#"(extends: "modern", curve: (by: Seconds, gravity: (unit: MsPerRow, form: Constant(20))))"#;
        std::fs::write(&path, timed).unwrap();
        let [timed, endless] = [path.to_str().unwrap(), "modern"]
            .map(|name| RuleSource::named(name).load(&library).unwrap());
        let player = Crowd::load(&library, "beginner").unwrap();
        let forecast = Forecast::start(
            &timed,
            Some(&endless),
            &[(0, &player)],
            None,
            &Waker::default(),
        );
        while forecast.played() < 3 {
            std::thread::yield_now();
        }
        let (survival, outcomes) = forecast.survival(forecast.series().nth(1).unwrap());
        assert!(
            outcomes
                .iter()
                .all(|outcome| outcome.position == outcome.seconds as Level && outcome.level < 30)
        );
        assert!(survival.0[0].level == 0 && survival.0.len() > 60);
        let (_, pace) = forecast.pace_between_axes().unwrap();
        assert_eq!(
            pace.across(Axis::Seconds, 10),
            Some(1),
            "nobody clears ten lines in ten seconds"
        );
    }
}
