//! Who is still alive at each level: the Kaplan–Meier estimate, in which a game that was stopped
//! or won counts as alive for as far as it went.

use serde::Serialize;

use super::Outcome;
use crate::rules::Level;

/// The normal quantile of a 95% interval.
const Z: f64 = 1.96;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) struct Point {
    pub level: Level,
    /// The share of players who reach this level.
    pub alive: f64,
    pub low: f64,
    pub high: f64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[serde(transparent)]
pub(crate) struct Survival(pub Vec<Point>);

impl Survival {
    pub fn of(first: Level, games: &[Outcome]) -> Self {
        let Some(last) = games.iter().map(|game| game.position + u32::from(game.died())).max() else {
            return Self::default();
        };
        let mut ended = vec![(0.0, 0.0); (last.saturating_sub(first) + 1) as usize];
        for game in games {
            let (deaths, all) = &mut ended[game.position.saturating_sub(first) as usize];
            *deaths += f64::from(game.died());
            *all += 1.0;
        }
        let (mut alive, mut greenwood, mut playing) = (1.0, 0.0, games.len() as f64);
        let point = |(level, (deaths, all)): (Level, (f64, f64))| {
            // Wilson's interval, at the sample size that gives Greenwood's variance.
            let effective =
                if alive > 0.0 && greenwood > 0.0 { (1.0 - alive) / (alive * greenwood) } else { games.len() as f64 };
            let (low, high) = wilson(alive, effective);
            let point = Point { level, alive, low, high };
            if deaths > 0.0 {
                alive *= 1.0 - deaths / playing;
                greenwood += deaths / (playing * (playing - deaths).max(1.0));
            }
            playing -= all;
            point
        };
        Self((first..).zip(ended).map(point).collect())
    }

    /// Beyond the last game it stays as it was.
    pub fn alive_at(&self, level: Level) -> f64 {
        self.0[..self.0.partition_point(|point| point.level <= level)].last().map_or(1.0, |point| point.alive)
    }

    /// The level that half of the players do not get through.
    pub fn wall(&self) -> Option<Level> {
        self.0.iter().find(|point| point.alive <= 0.5).map(|point| point.level - 1)
    }
}

fn wilson(share: f64, count: f64) -> (f64, f64) {
    let weight = Z * Z / count;
    let half = Z * (share * (1.0 - share) / count + weight / (4.0 * count)).sqrt();
    let bound = |side: f64| (share + weight / 2.0 + side * half) / (1.0 + weight);
    (bound(-1.0).clamp(0.0, share), bound(1.0).clamp(share, 1.0))
}
