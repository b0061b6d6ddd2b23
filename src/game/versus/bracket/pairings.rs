//! Who meets whom in each format.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Format {
    Knockout,
    /// Double elimination.
    Double,
    RoundRobin,
}

impl Format {
    pub const ALL: [Self; 3] = [Self::Knockout, Self::Double, Self::RoundRobin];

    /// As the command line, the database and the API spell it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Knockout => "knockout",
            Self::Double => "double",
            Self::RoundRobin => "round-robin",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|format| format.name() == name)
    }
}

/// A player of a tournament. The favourite is 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Seed(pub u8);

impl Seed {
    pub fn index(self) -> usize {
        self.0.into()
    }
}

/// From 1. Byes have numbers too. A server stores these, so the order of the pairings must never change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct MatchNumber(pub u16);

impl MatchNumber {
    pub(super) fn at(index: usize) -> Self {
        Self(index as u16 + 1)
    }

    pub(super) fn index(self) -> usize {
        usize::from(self.0) - 1
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Section {
    /// The only one, except in double elimination.
    Main,
    /// For those who have lost once.
    Lower,
    Final,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Source {
    Seed(Seed),
    Winner(MatchNumber),
    Loser(MatchNumber),
    /// The loser of the first final, if that was their first loss.
    BeatenFavourite(MatchNumber),
}

impl Source {
    pub fn earlier(self) -> Option<MatchNumber> {
        match self {
            Self::Seed(_) => None,
            Self::Winner(number) | Self::Loser(number) | Self::BeatenFavourite(number) => {
                Some(number)
            }
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Pairing {
    pub section: Section,
    /// From 1, in its section.
    pub round: u8,
    pub(super) sources: [Source; 2],
}

/// In the order of play. A seed beyond the last player is a bye.
pub(super) fn pairings(format: Format, players: u8) -> Vec<Pairing> {
    let mut draw = Draw::default();
    match format {
        Format::Knockout => draw.knock_out(players),
        Format::Double => draw.double(players),
        Format::RoundRobin => draw.round_robin(players),
    }
    draw.0
}

#[derive(Default)]
struct Draw(Vec<Pairing>);

impl Draw {
    /// Pairs each source with its neighbour. Returns the winners and the losers.
    fn add_round(&mut self, section: Section, sources: &[Source]) -> (Vec<Source>, Vec<Source>) {
        let latest = self.0.iter().rfind(|pairing| pairing.section == section);
        let round = latest.map_or(1, |pairing| pairing.round + 1);
        let add = |pair: &[Source]| {
            let number = MatchNumber::at(self.0.len());
            self.0.push(Pairing {
                section,
                round,
                sources: [pair[0], pair[1]],
            });
            (Source::Winner(number), Source::Loser(number))
        };
        sources.chunks(2).map(add).unzip()
    }

    fn knock_out(&mut self, players: u8) {
        let mut left = seeded(players);
        while left.len() > 1 {
            left = self.add_round(Section::Main, &left).0;
        }
    }

    fn double(&mut self, players: u8) {
        let (mut upper, mut lower) = self.add_round(Section::Main, &seeded(players));
        let mut is_reversed = true;
        while upper.len() > 1 {
            let (winners, mut dropped) = self.add_round(Section::Main, &upper);
            let survivors = self.add_round(Section::Lower, &lower).0;
            // Losers drop into the far end by turns, so that a pair does not soon meet again.
            if is_reversed {
                dropped.reverse();
            }
            is_reversed ^= true;
            let mixed: Vec<Source> = dropped
                .into_iter()
                .zip(survivors)
                .flat_map(<[Source; 2]>::from)
                .collect();
            lower = self.add_round(Section::Lower, &mixed).0;
            upper = winners;
        }
        let first_final = MatchNumber::at(self.0.len());
        self.add_round(Section::Final, &[upper[0], lower[0]]);
        self.add_round(
            Section::Final,
            &[
                Source::BeatenFavourite(first_final),
                Source::Winner(first_final),
            ],
        );
    }

    /// One player stays put while the others go round. The two favourites meet last.
    fn round_robin(&mut self, players: u8) {
        let mut circle: Vec<u8> = (0..players.next_multiple_of(2)).collect();
        for _ in 1..circle.len() {
            let opposite = circle
                .iter()
                .zip(circle.iter().rev())
                .take(circle.len() / 2);
            let seeds = opposite.flat_map(|(&one, &other)| [one.min(other), one.max(other)]);
            let sources: Vec<Source> = seeds.map(|seed| Source::Seed(Seed(seed))).collect();
            self.add_round(Section::Main, &sources);
            circle[1..].rotate_right(1);
        }
    }
}

/// The first round, in which the best meets the worst and the favourites are as far apart as can be.
fn seeded(players: u8) -> Vec<Source> {
    let mut order: Vec<u8> = vec![0, 1];
    while order.len() < players.into() {
        let last = (2 * order.len() - 1) as u8;
        order = order.iter().flat_map(|&seed| [seed, last - seed]).collect();
    }
    order
        .into_iter()
        .map(|seed| Source::Seed(Seed(seed)))
        .collect()
}
