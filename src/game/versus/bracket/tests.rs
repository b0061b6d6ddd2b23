use std::collections::BTreeSet;

use super::*;
use crate::game::sim::{Random, Stream};

type Verdicts = BTreeMap<MatchNumber, Verdict>;

/// Plays all that is due, wave after wave, and checks on the way that nobody has two matches at once.
fn play_out(
    format: Format,
    players: u8,
    mut judge: impl FnMut([Seed; 2]) -> Option<usize>,
) -> Bracket {
    let mut verdicts = Verdicts::new();
    loop {
        let bracket = Bracket::new(format, players, &verdicts);
        if bracket.is_finished() {
            return bracket;
        }
        let mut busy = BTreeSet::new();
        for game in bracket.matches().filter(|game| game.is_due) {
            let pair = game.players().map(Option::unwrap);
            assert!(
                busy.insert(pair[0]) && busy.insert(pair[1]),
                "{format:?} of {players}"
            );
            verdicts.insert(
                game.number,
                Verdict {
                    winner: judge(pair),
                    wins: [0; 2],
                },
            );
        }
        assert!(!busy.is_empty(), "{format:?} of {players} is stuck");
    }
}

fn placings(bracket: &Bracket) -> Vec<u8> {
    standings(bracket, &[])
        .iter()
        .map(|standing| standing.placing)
        .collect()
}

fn favourite([first, second]: [Seed; 2]) -> Option<usize> {
    Some(usize::from(second < first))
}

#[test]
fn every_bracket_of_2_to_128_ends_with_the_right_number_of_matches_and_losses() {
    for (players, format) in
        (2..=128_u8).flat_map(|players| Format::ALL.map(|format| (players, format)))
    {
        let mut random = Random::new(players.into(), Stream::Targets);
        let bracket = play_out(format, players, |_| Some(random.index(2)));
        let (count, matches) = (usize::from(players), bracket.matches().count());
        let mut table = standings(&bracket, &[]);
        table.sort_by_key(|standing| standing.placing);
        let (champion, others) = table.split_first().unwrap();
        match format {
            Format::Knockout => {
                assert_eq!((matches, champion.losses), (count - 1, 0));
                assert!(
                    others
                        .iter()
                        .all(|other| other.losses == 1 && other.placing > 1)
                );
            }
            Format::Double => {
                assert_eq!(matches, 2 * count - 2 + usize::from(champion.losses));
                assert!(
                    champion.losses <= 1
                        && others
                            .iter()
                            .all(|other| other.losses == 2 && other.placing > 1)
                );
            }
            Format::RoundRobin => {
                let pairs: BTreeSet<_> = bracket.matches().map(BracketMatch::players).collect();
                assert_eq!([matches, pairs.len()], [count * (count - 1) / 2; 2]);
                assert!(table.is_sorted_by(|one, other| one.wins >= other.wins));
            }
        }
    }
}

#[test]
fn every_knock_out_ends_however_many_never_come() {
    for (players, format) in
        (2..=128_u8).flat_map(|players| [(players, Format::Knockout), (players, Format::Double)])
    {
        let mut random = Random::new(players.into(), Stream::Targets);
        let bracket = play_out(format, players, |_| {
            [Some(0), Some(1), None][random.index(3)]
        });
        let most = if format == Format::Double { 2 } else { 1 };
        assert!(
            standings(&bracket, &[])
                .iter()
                .all(|standing| standing.losses <= most)
        );
    }
}

#[test]
fn favourites_get_the_byes_and_meet_last() {
    let opening = Bracket::new(Format::Knockout, 13, &Verdicts::new());
    let first_round = opening.matches().filter(|game| game.pairing.round == 1);
    let seeds: BTreeSet<u8> = first_round
        .flat_map(BracketMatch::players)
        .map(|seed| seed.unwrap().0)
        .collect();
    assert_eq!(seeds, (3..13).collect());
    assert_eq!(
        placings(&play_out(Format::Knockout, 8, favourite)),
        [1, 2, 3, 3, 5, 5, 5, 5]
    );
    assert_eq!(
        placings(&play_out(Format::Double, 8, favourite)),
        [1, 2, 3, 4, 5, 5, 7, 7]
    );
    let league = play_out(Format::RoundRobin, 6, favourite);
    assert_eq!(placings(&league), [1, 2, 3, 4, 5, 6]);
    let top = league
        .matches()
        .find(|game| game.players() == [Some(Seed(0)), Some(Seed(1))]);
    assert_eq!(top.unwrap().pairing.round, 5);
}

#[test]
fn a_replayed_match_takes_along_only_those_that_followed_from_it() {
    let bracket = play_out(Format::Knockout, 8, favourite);
    assert_eq!(
        bracket.following(MatchNumber(3)),
        [3, 6, 7].map(MatchNumber)
    );
    assert_eq!(bracket.next_of(MatchNumber(3)), Some(MatchNumber(6)));
    assert_eq!(standings(&bracket, &[Seed(0)])[0].placing, 8);
}
