//! The leaderboards: one for each shipped solo mode, and one for each day. New rules begin a new board.

use std::{collections::BTreeMap, sync::LazyLock};

use jiff::{Timestamp, civil::Date, tz::TimeZone};

use crate::{
    data::{Folder, Library},
    game::rules::{Ranking, Rules, roles},
    online::protocol::{BoardCard, BoardName},
};

/// Every shipped ruleset with its fingerprint, by its name. A name from the network is looked up here, and
/// never on the disk.
static SHIPPED: LazyLock<BTreeMap<String, (Rules, String)>> = LazyLock::new(|| {
    let library = Library::default().snapshot();
    let load = |name: String| {
        let rules = Rules::from_library(&library, &name).ok()?;
        let fingerprint = fingerprint_of(&rules);
        Some((name, (rules, fingerprint)))
    };
    library
        .list(Folder::Rules)
        .into_keys()
        .filter_map(load)
        .collect()
});

/// So that the first player does not wait for it.
pub(super) fn load_shipped() {
    LazyLock::force(&SHIPPED);
}

pub(super) fn shipped(name: &str) -> Option<&'static Rules> {
    SHIPPED.get(name).map(|(rules, _)| rules)
}

pub(super) fn quick_rules() -> &'static Rules {
    &SHIPPED[&roles().quick_match].0
}

pub(super) fn fingerprint_of(rules: &Rules) -> String {
    format!("{:016x}", rules.fingerprint())
}

/// Days change at midnight UTC, so that all players have the same one.
pub(super) fn today() -> Date {
    Timestamp::now().to_zoned(TimeZone::UTC).date()
}

/// The boards that take games. Today's challenge comes first.
pub(super) fn open_boards() -> Vec<BoardCard> {
    let names = std::iter::once(BoardName::today()).chain(SHIPPED.keys().cloned().map(BoardName));
    names.filter_map(|name| current(&name)).collect()
}

/// The board as this release would make it. A past day's can be read, but is not open.
pub(super) fn current(name: &BoardName) -> Option<BoardCard> {
    let name = BoardName(name.0.to_lowercase());
    if name == BoardName::today() {
        return Some(daily(today()));
    }
    if let Some(date) = name.date() {
        return date.parse().ok().filter(|date| *date <= today()).map(daily);
    }
    let ruleset = shipped(&name.0)?.ruleset();
    let is_ranked = ruleset.ranking != Ranking::Unranked && !ruleset.is_match();
    is_ranked.then(|| card(name.clone(), &name.0))
}

/// `played` is every board that has had an entry, the latest first.
pub(super) fn find(name: &BoardName, played: &[BoardCard]) -> Option<BoardCard> {
    let (plain, fingerprint) = name.split();
    let current = current(&BoardName(plain.into()));
    let plain = current
        .as_ref()
        .map_or_else(|| BoardName(plain.to_lowercase()), |card| card.name.clone());
    let mut editions = played.iter().filter(|card| card.name == plain);
    match (fingerprint.map(str::to_lowercase), current) {
        (Some(wanted), Some(current)) if current.fingerprint == wanted => Some(current),
        (Some(wanted), _) => editions
            .find(|card| card.fingerprint == wanted)
            .map(with_fingerprint),
        (None, Some(current)) if current.open => Some(current),
        // A past day, or a mode that is no longer shipped, is shown as it was played.
        (None, current) => editions.next().cloned().or(current),
    }
}

/// Those of `played` that a change of the rules has closed. Past days are not among them.
pub(super) fn earlier_boards(played: &[BoardCard]) -> Vec<BoardCard> {
    let is_replaced = |card: &&BoardCard| match current(&card.name) {
        Some(current) => current.open && current.fingerprint != card.fingerprint,
        None => card.name.date().is_none(),
    };
    played
        .iter()
        .filter(is_replaced)
        .map(with_fingerprint)
        .collect()
}

fn with_fingerprint(card: &BoardCard) -> BoardCard {
    BoardCard {
        name: BoardName(format!("{}@{}", card.name.0, card.fingerprint)),
        ..card.clone()
    }
}

fn card(name: BoardName, rules: &str) -> BoardCard {
    let (shipped, fingerprint) = &SHIPPED[rules];
    BoardCard {
        name,
        rules: rules.into(),
        ranking: shipped.ruleset().ranking,
        fingerprint: fingerprint.clone(),
        open: true,
    }
}

fn daily(date: Date) -> BoardCard {
    let in_turn = &roles().daily;
    let day = date.duration_since(Date::ZERO).as_hours() / 24;
    let rules = &in_turn[day.rem_euclid(in_turn.len() as i64) as usize];
    BoardCard {
        open: date == today(),
        ..card(BoardName(format!("{}-{date}", BoardName::DAILY)), rules)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn named(name: &str) -> BoardName {
        BoardName(name.into())
    }

    #[test]
    fn only_today_and_the_shipped_solo_modes_can_be_played() {
        let names = [
            "daily",
            "SPRINT",
            "daily-2026-01-01",
            "daily-9000-01-01",
            "versus",
            "../rules/sprint.ron",
            "sprint@0",
        ];
        let open = names.map(|name| current(&named(name)).is_some_and(|card| card.open));
        assert_eq!(open, [true, true, false, false, false, false, false]);
    }

    #[test]
    fn a_board_of_earlier_rules_is_found_by_its_fingerprint_and_a_past_day_as_it_was_played() {
        let old = |name: &str| BoardCard {
            name: named(name),
            rules: "ultra".into(),
            ranking: Ranking::Lines,
            fingerprint: "0abc".into(),
            open: false,
        };
        let played = [
            old("sprint"),
            old("daily-2026-01-01"),
            current(&named("ultra")).unwrap(),
        ];
        let earlier = BoardCard {
            name: named("sprint@0abc"),
            ..old("sprint")
        };
        assert_eq!(
            find(&named("Sprint@0ABC"), &played).as_ref(),
            Some(&earlier)
        );
        assert_eq!(find(&named("sprint"), &played), current(&named("sprint")));
        assert_eq!(
            find(&named("daily-2026-01-01"), &played),
            Some(old("daily-2026-01-01"))
        );
        assert_eq!(find(&named("sprint@1"), &played), None);
        assert_eq!(earlier_boards(&played), [earlier]);
    }
}
