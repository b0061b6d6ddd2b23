//! Playfields side by side. All that passes between them is garbage, as a logged input.

mod duel;

use bevy::ecs::world::World;

pub(crate) use duel::duel;

use crate::{
    bot::Pilot,
    replay::Game,
    rules::Ticks,
    sim::{Edit, Ending, FieldView, Input},
};

/// An attack reaches the other log this long after its clear. Playfields may run this far apart
/// without it changing the game.
const LINK_MS: u32 = 50;

pub(crate) struct Seat {
    pub game: Game,
    /// `None` for a person.
    pub pilot: Option<Pilot>,
    /// The handicap: how much of this seat's attack arrives.
    pub attack_percent: u32,
    /// Hundredths of a row that the handicap has left over.
    remainder: u32,
    pub forfeit: Option<String>,
}

impl Seat {
    pub fn new(game: Game, pilot: Option<Pilot>, attack_percent: u32) -> Self {
        Self { game, pilot, attack_percent, remainder: 0, forfeit: None }
    }

    pub fn is_out(&self, world: &World) -> bool {
        self.forfeit.is_some() || self.game.view(world).ending().is_some()
    }
}

/// Plays one or two seats on to `tick`, or until one is out. `watch` sees each outbox before it is emptied.
pub(crate) fn advance(world: &mut World, seats: &mut [Seat], tick: Ticks, mut watch: impl FnMut(usize, &FieldView)) {
    let Some(first) = seats.first().map(|seat| seat.game) else { return };
    let rules = first.view(world).rules().clone();
    let travel =
        rules.ruleset().garbage.attack.as_ref().map_or(Ticks::ZERO, |attack| attack.travel.ticks(rules.rate()));
    let link = rules.rate().ticks(LINK_MS).min(travel).max(Ticks::ONE);
    while first.now(world) < tick && !seats.iter().any(|seat| seat.is_out(world)) {
        let stop = if seats.len() > 1 { tick.min(first.now(world) + link) } else { tick };
        for seat in seats.iter_mut() {
            match &mut seat.pilot {
                Some(pilot) => seat.forfeit = pilot.play(world, seat.game, stop, u32::MAX).err(),
                None => drop(seat.game.advance(world, stop)),
            }
        }
        for index in 0..seats.len() {
            let (game, rival) = (seats[index].game, seats.get(1 - index).map(|rival| rival.game));
            for lock in 0..game.view(world).outbox.locks.len() {
                let lock = &game.view(world).outbox.locks[lock];
                let seat = &mut seats[index];
                let hundredths = u32::from(lock.outcome.sent) * seat.attack_percent + seat.remainder;
                seat.remainder = hundredths % 100;
                let (rows, arrives) = ((hundredths / 100).min(255) as u8, lock.tick + link);
                if let Some(rival) = rival.filter(|_| rows > 0) {
                    rival.push(world, arrives, Input::Edit(Edit::Garbage { rows, wait: travel - link }));
                }
            }
            watch(index, &game.view(world));
            game.clear_outbox(world);
        }
    }
}

/// Who has won a round in which someone is out; `None` is a draw.
pub(crate) fn winner(world: &World, seats: &[Seat]) -> Option<usize> {
    // Higher is better: first to the goal, then still playing, then last to top out, then a forfeit.
    let standing = |seat: &Seat| {
        let tick = i64::from(seat.game.now(world).0);
        match seat.game.view(world).ending() {
            _ if seat.forfeit.is_some() => (0, 0),
            Some(Ending::Goal) => (3, -tick),
            None => (2, 0),
            Some(_) => (1, tick),
        }
    };
    let [first, second] = seats else { return None };
    (standing(first) != standing(second)).then(|| usize::from(standing(second) > standing(first)))
}

#[cfg(test)]
mod tests;
