//! Plays simulated games in the background, and starts afresh after each edit.

use std::{
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, AtomicU32, Ordering},
    },
    time::{Duration, Instant},
};

use crate::{
    bot::Player,
    client::base::Waker,
    lab::{Outcome, Survival, Trial, all_cores},
    rules::Rules,
    sim::{Setup, bare_world},
};

pub(super) const GAMES: u32 = 400;
const MAX_PIECES: u32 = 800;
/// How often the plot is drawn again while games come in.
const REDRAW: Duration = Duration::from_millis(250);

/// One simulated player on the edited rules, or on the ones that they are compared with.
pub(super) struct Series {
    pub player: usize,
    pub is_compared: bool,
    pub trial: Trial,
    /// Each with its number in the series.
    games: Mutex<Vec<(u32, Outcome)>>,
}

struct Shared {
    series: Vec<Series>,
    next: AtomicU32,
    stopped: AtomicBool,
}

pub(super) struct Forecast(Arc<Shared>);

impl Series {
    pub fn games(&self) -> Vec<(u32, Outcome)> {
        self.games.lock().map(|games| games.clone()).unwrap_or_default()
    }

    pub fn survival(&self) -> (Survival, Vec<Outcome>) {
        let outcomes: Vec<Outcome> = self.games().into_iter().map(|game| game.1).collect();
        (Survival::of(self.trial.first_position(), &outcomes), outcomes)
    }
}

impl Forecast {
    pub fn start(edited: &Rules, compared: Option<&Rules>, players: &[(usize, &Player)], waker: &Waker) -> Self {
        let rulesets = std::iter::once((edited, false)).chain(compared.map(|rules| (rules, true)));
        let series = rulesets.flat_map(|(rules, is_compared)| {
            players.iter().map(move |&(player, profile)| Series {
                player,
                is_compared,
                trial: Trial::new(Setup::new(rules, 1), profile, MAX_PIECES),
                games: Mutex::default(),
            })
        });
        let shared =
            Arc::new(Shared { series: series.collect(), next: AtomicU32::new(0), stopped: AtomicBool::new(false) });
        // One core is left for the window.
        for _ in 0..all_cores().saturating_sub(1).max(1) {
            let (shared, waker) = (shared.clone(), waker.clone());
            std::thread::spawn(move || work(&shared, &waker));
        }
        Self(shared)
    }

    pub fn series(&self) -> &[Series] {
        &self.0.series
    }

    /// The games that every series has played.
    pub fn played(&self) -> usize {
        self.series().iter().map(|series| series.games.lock().map_or(0, |games| games.len())).min().unwrap_or(0)
    }
}

impl Drop for Forecast {
    fn drop(&mut self) {
        self.0.stopped.store(true, Ordering::Relaxed);
    }
}

fn work(shared: &Shared, waker: &Waker) {
    let (mut world, mut drawn, count) = (bare_world(), Instant::now(), shared.series.len() as u32);
    while !shared.stopped.load(Ordering::Relaxed) {
        let job = shared.next.fetch_add(1, Ordering::Relaxed);
        if job >= GAMES * count {
            return waker.wake();
        }
        let (series, game) = (&shared.series[(job % count) as usize], job / count);
        let outcome = series.trial.outcome(&mut world, game);
        if let Ok(mut games) = series.games.lock() {
            games.push((game, outcome));
        }
        if drawn.elapsed() >= REDRAW {
            drawn = Instant::now();
            waker.wake();
        }
    }
}
