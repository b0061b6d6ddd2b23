//! One row of results for each ruleset and player.

use std::sync::Mutex;

use serde::Serialize;

use super::{Outcome, Pressure, Survival, Trial, abreast, median};
use crate::{data::text_cell, rules::Level};

pub(crate) const CAVEAT: &str = "newcomer, novice, amateur and crowd are fitted to 240 people on rules like classic's \
(Lindstedt and Gray, 2019), and a twin to its own games. On other rules they are a forecast. No human data calibrates the other players.";

#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Row {
    pub rules: String,
    pub player: String,
    pub games: usize,
    pub pieces: u64,
    /// Games that the piece limit stopped, and games that reached their goal. Neither is a death.
    pub stopped: usize,
    pub finished: usize,
    pub median_level: f64,
    pub median_lines: f64,
    pub median_seconds: f64,
    pub median_score: f64,
    pub pieces_per_second: f64,
    pub wall: Option<Level>,
    pub survival: Survival,
    pub pressure: Pressure,
}

impl Row {
    pub fn play(trial: &Trial, player: &str, games: u32, threads: usize, on_game: impl Fn() + Sync) -> Self {
        let pressure = Mutex::new(Pressure::default());
        let on_end = |own: &Pressure| {
            on_game();
            pressure.lock().iter_mut().for_each(|all| all.merge(own));
        };
        let games = abreast(games, threads, |_| Some(trial.clone()), on_end);
        Self { pressure: pressure.into_inner().unwrap_or_default(), ..Self::of(trial, player, &games) }
    }

    pub fn of(trial: &Trial, player: &str, games: &[Outcome]) -> Self {
        let median_of = |value: fn(&Outcome) -> f64| median(games.iter().map(value));
        let survival = Survival::of(trial.first_position(), games);
        Self {
            rules: trial.setup.rules.name().into(),
            player: player.into(),
            games: games.len(),
            pieces: games.iter().map(|game| u64::from(game.pieces)).sum(),
            stopped: games.iter().filter(|game| game.ending.is_none()).count(),
            finished: games.iter().filter(|game| game.ending.is_some() && !game.died()).count(),
            median_level: median_of(|game| game.level.into()),
            median_lines: median_of(|game| game.lines.into()),
            median_seconds: median_of(|game| game.seconds),
            median_score: median_of(|game| game.score as f64),
            pieces_per_second: median_of(|game| f64::from(game.pieces) / game.seconds.max(0.001)),
            wall: survival.wall(),
            survival,
            pressure: Pressure::default(),
        }
    }

    pub const HEADINGS: [&str; 10] =
        ["rules", "player", "games", "stopped", "level", "lines", "length", "score", "pieces/s", "wall"];

    /// The row as people read it. Level, lines, length, score and pace are medians.
    pub fn cells(&self) -> [String; 10] {
        let seconds = self.median_seconds.round() as u64;
        [
            self.rules.clone(),
            self.player.clone(),
            self.games.to_string(),
            self.stopped.to_string(),
            self.median_level.to_string(),
            self.median_lines.to_string(),
            format!("{}:{:02}", seconds / 60, seconds % 60),
            format!("{:.0}", self.median_score),
            format!("{:.2}", self.pieces_per_second),
            self.wall.map_or("none".into(), |level| level.to_string()),
        ]
    }
}

/// One line for each row and level.
pub(crate) fn csv(rows: &[Row]) -> String {
    let mut text = String::from(
        "rules,player,games,stopped,median_level,median_lines,median_seconds,median_score,wall,level,alive,low,high\n",
    );
    for row in rows {
        let (rules, player, wall) = (
            text_cell(&row.rules),
            text_cell(&row.player),
            row.wall.map(|level| level.to_string()).unwrap_or_default(),
        );
        let Row { games, stopped, median_level, median_lines, median_seconds, median_score, .. } = row;
        let summary = format!(
            "{rules},{player},{games},{stopped},{median_level},{median_lines},{median_seconds:.3},{median_score},{wall}"
        );
        text.extend(
            row.survival.0.iter().map(|point| {
                format!("{summary},{},{:.4},{:.4},{:.4}\n", point.level, point.alive, point.low, point.high)
            }),
        );
    }
    text
}
