//! The leaderboards: one for each shipped solo mode, and one for each day.

use std::collections::BTreeMap;

use jiff::{Timestamp, civil::Date, tz::TimeZone};
use sha2::{Digest, Sha256};

use crate::{
    data::{Folder, Library},
    net::{BoardCard, BoardName},
    rules::{Ranking, Rules, roles},
};

/// Every shipped ruleset, by its name. A name from the network is looked up here, and never on the disk.
pub(super) struct Boards {
    shipped: BTreeMap<String, Rules>,
    /// Keeps the seeds of days to come unknown.
    secret: i64,
}

#[derive(Clone)]
pub(super) struct Board {
    /// With the date, for a day's.
    pub name: BoardName,
    pub rules: Rules,
    /// Otherwise each game has its own.
    pub seed: Option<u64>,
}

impl Board {
    pub fn card(&self) -> BoardCard {
        BoardCard { name: self.name.clone(), rules: self.rules.name().into(), ranking: self.rules.ruleset().ranking }
    }
}

/// Days change at midnight UTC, so that all players have the same one.
fn today() -> Date {
    Timestamp::now().to_zoned(TimeZone::UTC).date()
}

impl Boards {
    pub fn new(secret: i64) -> Self {
        let library = Library::default().snapshot();
        let load = |name: String| Some((name.clone(), Rules::from_library(&library, &name).ok()?));
        Self { shipped: library.list(Folder::Rules).into_keys().filter_map(load).collect(), secret }
    }

    pub fn shipped(&self, name: &str) -> Option<&Rules> {
        self.shipped.get(name)
    }

    pub fn quick_rules(&self) -> &Rules {
        &self.shipped[&roles().quick_match]
    }

    /// Today's comes first.
    pub fn all(&self) -> Vec<Board> {
        let names = std::iter::once(BoardName::today()).chain(self.shipped.keys().cloned().map(BoardName));
        names.filter_map(|name| self.find(&name)).collect()
    }

    pub fn find(&self, name: &BoardName) -> Option<Board> {
        let name = BoardName(name.0.to_lowercase());
        if name == BoardName::today() {
            return Some(self.daily(today()));
        }
        if let Some(date) = name.date() {
            return date.parse().ok().filter(|date| *date <= today()).map(|date| self.daily(date));
        }
        let rules = self
            .shipped(&name.0)
            .filter(|rules| rules.ruleset().ranking != Ranking::Unranked && !rules.ruleset().is_match())?;
        Some(Board { name, rules: rules.clone(), seed: None })
    }

    /// A past day's board can be read, but takes no more games.
    pub fn find_to_play(&self, name: &BoardName) -> Option<Board> {
        let board = self.find(name)?;
        (board.seed.is_none() || board.name == self.daily(today()).name).then_some(board)
    }

    fn daily(&self, date: Date) -> Board {
        let in_turn = &roles().daily;
        let day = date.duration_since(Date::ZERO).as_hours() / 24;
        let hash = Sha256::new().chain_update(self.secret.to_le_bytes()).chain_update(day.to_le_bytes()).finalize();
        Board {
            name: BoardName(format!("{}-{date}", BoardName::DAILY)),
            rules: self.shipped[&in_turn[day.rem_euclid(in_turn.len() as i64) as usize]].clone(),
            seed: hash.first_chunk().copied().map(u64::from_le_bytes),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_day_has_one_seed_for_all_of_a_community_and_only_today_can_be_played() {
        let (boards, named) = (Boards::new(7), |name: &str| BoardName(name.into()));
        let seed = |boards: &Boards, name: &str| boards.find(&named(name)).unwrap().seed.unwrap();
        assert_eq!(seed(&boards, "daily-2026-01-01"), seed(&Boards::new(7), "Daily-2026-01-01"));
        assert_ne!(seed(&boards, "daily-2026-01-01"), seed(&Boards::new(8), "daily-2026-01-01"));
        assert_ne!(seed(&boards, "daily-2026-01-01"), seed(&boards, "daily-2026-01-04"));
        let playable = ["daily", "SPRINT", "daily-2026-01-01", "daily-9000-01-01", "versus", "../rules/sprint.ron"];
        assert_eq!(
            playable.map(|name| boards.find_to_play(&named(name)).is_some()),
            [true, true, false, false, false, false]
        );
    }
}
