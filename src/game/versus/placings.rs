//! Who has done better than whom in a round.

use std::cmp::Reverse;

use bevy::ecs::world::World;

use super::Seat;
use crate::game::{
    replay::Placing,
    rules::{Ranking, Ticks, in_order},
    sim::{Ending, FieldView},
};

/// Worst first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fate {
    Forfeited(Ticks),
    ToppedOut(Ticks),
    Playing,
    ReachedGoal(Reverse<Ticks>),
}

/// What the ruleset ranks by, what settles a tie in that, and the attack.
type Merit = [u128; 3];

fn fate_of(seat: &Seat, field: &FieldView) -> Fate {
    let tick = field.clock.tick;
    match field.ending() {
        _ if seat.forfeit.is_some() => Fate::Forfeited(tick),
        Some(Ending::Goal) => Fate::ReachedGoal(Reverse(tick)),
        Some(_) => Fate::ToppedOut(tick),
        None => Fate::Playing,
    }
}

fn merit_of(field: &FieldView) -> Merit {
    let score = field.score;
    let rules = field.rules().ruleset();
    let (ranked, tie) = match rules.ranking {
        Ranking::Score => (score.points, 0),
        Ranking::Lines => (score.lines.into(), score.points),
        Ranking::Grade => (
            field.measures().grade().map_or(0, |grade| grade as u64 + 1),
            score.points,
        ),
        Ranking::Most(_) => (in_order(field.ranked_figure().unwrap_or(0)), 0),
        Ranking::Least(_) => (!in_order(field.ranked_figure().unwrap_or(0)), 0),
        Ranking::Time | Ranking::Unranked => (0, 0),
    };
    [ranked.into(), tie.into(), score.attack.into()]
}

/// A side is as far on as its best seat. Survivors are told apart by all that their seats have made.
fn standing(worlds: &[&World], seats: &[Seat], side: usize) -> (Fate, Merit) {
    let mut fate = Fate::Forfeited(Ticks::ZERO);
    let mut merit = Merit::default();
    for (seat, world) in seats
        .iter()
        .zip(worlds)
        .filter(|(seat, _)| seat.side == side)
    {
        let field = seat.game.view(world);
        fate = fate.max(fate_of(seat, &field));
        for (sum, own) in merit.iter_mut().zip(merit_of(&field)) {
            *sum += own;
        }
    }
    (
        fate,
        if fate >= Fate::Playing {
            merit
        } else {
            Merit::default()
        },
    )
}

/// Each seat's placing, if the round were to end now. `worlds` has the world that each seat is in.
pub(super) fn placings(worlds: &[&World], seats: &[Seat]) -> Vec<Placing> {
    let standings: Vec<_> = seats
        .iter()
        .map(|seat| standing(worlds, seats, seat.side))
        .collect();
    let sides = || (0..seats.len()).filter(|&index| seats[index].side == index);
    standings
        .iter()
        .map(|own| Placing(1 + sides().filter(|&side| standings[side] > *own).count() as u8))
        .collect()
}

/// Gives each seat its placing, once all of its side is out or the round is over.
pub(super) fn note_placings(worlds: &[&World], seats: &mut [Seat], is_over: bool) {
    if !is_over && seats.iter().all(Seat::is_in) {
        return;
    }
    for (index, placing) in placings(worlds, seats).into_iter().enumerate() {
        let side_is_in = seats
            .iter()
            .any(|seat| seat.side == seats[index].side && seat.is_in());
        seats[index].placing = (is_over || !side_is_in).then_some(placing);
    }
}

/// Never true of a round that had only one side to begin with.
pub(super) fn is_one_side_left(seats: &[Seat]) -> bool {
    let is_one_side = |is_counted: fn(&Seat) -> bool| {
        let mut sides = seats
            .iter()
            .filter(|seat| is_counted(seat))
            .map(|seat| seat.side);
        sides
            .next()
            .is_none_or(|first| sides.all(|side| side == first))
    };
    is_one_side(Seat::is_in) && !is_one_side(|_| true)
}
