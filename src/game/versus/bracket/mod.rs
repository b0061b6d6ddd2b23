//! A tournament's bracket. It follows from the format, the number of players and the results so far,
//! so nothing else of it needs storing.

mod pairings;
mod standings;

use std::collections::BTreeMap;

use self::pairings::{Pairing, Source, pairings};

pub use pairings::{Format, MatchNumber, Section, Seed};
pub use standings::standings;

/// How a match ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Verdict {
    /// The first player's side or the second's. If both have forfeited, both are out.
    pub winner: Option<usize>,
    /// Rounds, by side.
    pub wins: [u8; 2],
}

/// One side of a match.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Slot {
    /// An earlier match has still to say.
    Unknown,
    Nobody,
    Player(Seed),
}

#[derive(Clone, Debug)]
pub struct BracketMatch {
    pub number: MatchNumber,
    pub pairing: Pairing,
    pub verdict: Option<Verdict>,
    /// Both players are known, and have no earlier match to play.
    pub is_due: bool,
    slots: [Slot; 2],
}

impl BracketMatch {
    pub fn players(&self) -> [Option<Seed>; 2] {
        self.slots.map(|slot| {
            if let Slot::Player(seed) = slot {
                Some(seed)
            } else {
                None
            }
        })
    }

    /// A second final is played only if the first is the favourite's first loss.
    pub fn is_in_doubt(&self) -> bool {
        matches!(
            (self.pairing.sources[0], self.slots[0]),
            (Source::BeatenFavourite(_), Slot::Unknown)
        )
    }

    fn is_bye(&self) -> bool {
        self.slots.contains(&Slot::Nobody)
    }

    /// Its winner and its loser.
    fn outcome(&self) -> [Slot; 2] {
        match (self.slots, self.verdict.map(|verdict| verdict.winner)) {
            ([Slot::Nobody, other] | [other, Slot::Nobody], _) => [other, Slot::Nobody],
            (_, None) => [Slot::Unknown; 2],
            (_, Some(None)) => [Slot::Nobody; 2],
            (slots, Some(Some(side))) => [slots[side], slots[1 - side]],
        }
    }
}

pub struct Bracket {
    format: Format,
    players: u8,
    /// In the order of play, with the byes.
    all: Vec<BracketMatch>,
}

impl Bracket {
    pub fn new(format: Format, players: u8, verdicts: &BTreeMap<MatchNumber, Verdict>) -> Self {
        let mut all: Vec<BracketMatch> = Vec::new();
        let mut is_busy = vec![false; players.into()];
        for (index, pairing) in pairings(format, players).into_iter().enumerate() {
            let number = MatchNumber::at(index);
            let slots = pairing.sources.map(|source| fill(source, &all, players));
            let mut game = BracketMatch {
                number,
                pairing,
                slots,
                verdict: None,
                is_due: false,
            };
            if let [Slot::Player(first), Slot::Player(second)] = slots {
                game.verdict = verdicts.get(&number).copied();
                if game.verdict.is_none() {
                    game.is_due = !is_busy[first.index()] && !is_busy[second.index()];
                    is_busy[first.index()] = true;
                    is_busy[second.index()] = true;
                }
            }
            all.push(game);
        }
        Self {
            format,
            players,
            all,
        }
    }

    /// In the order of play, without the byes.
    pub fn matches(&self) -> impl Iterator<Item = &BracketMatch> {
        self.all.iter().filter(|game| !game.is_bye())
    }

    pub fn is_finished(&self) -> bool {
        self.matches().all(|game| game.verdict.is_some())
    }

    /// Where a match's winner plays next.
    pub fn next_of(&self, number: MatchNumber) -> Option<MatchNumber> {
        let takes_winner =
            |game: &&BracketMatch| game.pairing.sources.contains(&Source::Winner(number));
        let next = self.all.iter().find(takes_winner)?;
        if next.is_bye() {
            self.next_of(next.number)
        } else {
            Some(next.number)
        }
    }

    /// A match, and all whose players depend on it.
    pub fn following(&self, number: MatchNumber) -> Vec<MatchNumber> {
        let mut found = vec![number];
        for game in &self.all {
            if game
                .pairing
                .sources
                .iter()
                .filter_map(|source| source.earlier())
                .any(|earlier| found.contains(&earlier))
            {
                found.push(game.number);
            }
        }
        found
    }
}

fn fill(source: Source, earlier: &[BracketMatch], players: u8) -> Slot {
    match source {
        Source::Seed(seed) if seed.0 < players => Slot::Player(seed),
        Source::Seed(_) => Slot::Nobody,
        Source::Winner(number) => earlier[number.index()].outcome()[0],
        Source::Loser(number) => earlier[number.index()].outcome()[1],
        Source::BeatenFavourite(number) => {
            let first_final = &earlier[number.index()];
            match first_final.verdict {
                Some(Verdict {
                    winner: Some(0), ..
                }) => Slot::Nobody,
                _ => first_final.outcome()[1],
            }
        }
    }
}

#[cfg(test)]
mod tests;
