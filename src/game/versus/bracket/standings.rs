//! Who has done better than whom in a tournament.

use super::{Bracket, BracketMatch, Format, Section, Seed, Slot};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Standing {
    /// From 1. Those who are level share one.
    pub placing: u8,
    /// In matches.
    pub wins: u8,
    pub losses: u8,
}

/// Higher is better.
type Merit = [i32; 3];

/// By seed. The disqualified come last.
pub fn standings(bracket: &Bracket, disqualified: &[Seed]) -> Vec<Standing> {
    let mut standings = vec![Standing::default(); bracket.players.into()];
    for (seed, _, has_won, _) in results(bracket) {
        standings[seed.index()].wins += u8::from(has_won);
        standings[seed.index()].losses += u8::from(!has_won);
    }
    let merits = match bracket.format {
        Format::RoundRobin => league_merits(bracket, &standings),
        Format::Knockout | Format::Double => knock_out_merits(bracket),
    };
    let ranks: Vec<(bool, Merit)> = (0..)
        .zip(merits)
        .map(|(seed, merit)| (!disqualified.contains(&Seed(seed)), merit))
        .collect();
    for (standing, own) in standings.iter_mut().zip(&ranks) {
        standing.placing = 1 + ranks.iter().filter(|&other| other > own).count() as u8;
    }
    standings
}

/// Twice for each match that is over: a player, the opponent, whether the player won, and by how many rounds.
fn results(bracket: &Bracket) -> impl Iterator<Item = (Seed, Seed, bool, i32)> {
    let of_side = |game: &BracketMatch, side: usize| {
        let (verdict, players) = (game.verdict?, game.players());
        let lead = i32::from(verdict.wins[side]) - i32::from(verdict.wins[1 - side]);
        Some((
            players[side]?,
            players[1 - side]?,
            verdict.winner == Some(side),
            lead,
        ))
    };
    bracket
        .matches()
        .flat_map(move |game| [of_side(game, 0), of_side(game, 1)])
        .flatten()
}

/// Matches won, then those won against players with as many, and then rounds won less rounds lost.
fn league_merits(bracket: &Bracket, standings: &[Standing]) -> Vec<Merit> {
    let mut merits = vec![Merit::default(); standings.len()];
    for (seed, opponent, has_won, lead) in results(bracket) {
        let is_level = standings[seed.index()].wins == standings[opponent.index()].wins;
        let [wins, among_equals, rounds] = &mut merits[seed.index()];
        *wins += i32::from(has_won);
        *among_equals += i32::from(has_won && is_level);
        *rounds += lead;
    }
    merits
}

/// Whether a player is still in, and how far they have come.
fn knock_out_merits(bracket: &Bracket) -> Vec<Merit> {
    let mut merits = vec![Merit::default(); bracket.players.into()];
    for game in &bracket.all {
        let round = i32::from(game.pairing.round);
        // An upper round is as far on as the lower one that its losers drop into.
        let depth = match game.pairing.section {
            Section::Main => (2 * round - 2).max(1),
            Section::Lower => round,
            Section::Final => i32::MAX,
        };
        for seed in game.players().into_iter().flatten() {
            let is_in = game.verdict.is_none() || game.outcome()[0] == Slot::Player(seed);
            merits[seed.index()] = [is_in.into(), depth, 0];
        }
    }
    merits
}
