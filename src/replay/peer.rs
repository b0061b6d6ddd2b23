//! Inputs from another machine. Its log and ours must stay the same, so whatever `Game::push` would
//! quietly put right is an error here.

#![cfg_attr(not(test), expect(dead_code, reason = "online play is not built yet"))]

use std::collections::VecDeque;

use bevy::ecs::prelude::*;

use super::Game;
use crate::{
    rules::Ticks,
    sim::{Button, Edit, Input},
};

/// All that a peer may log. It cannot make up garbage, a curve or a cheat.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PeerInput {
    Press(Button),
    Release(Button),
    Held(Button),
    HeldFor(Button, Ticks),
    Take(OfferNumber),
}

/// Offers to one playfield count up from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct OfferNumber(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Refusal {
    #[error("an input came for a tick that has been played, or before an earlier input")]
    Late,
    #[error("garbage was taken that was not the next on offer")]
    NotOnOffer,
}

/// Garbage that the peer has been offered and has not logged yet.
#[derive(Component, Default)]
struct Offers {
    waiting: VecDeque<Edit>,
    taken: u32,
}

impl Game {
    pub fn offer_garbage(self, world: &mut World, rows: u8, wait: Ticks) -> OfferNumber {
        let mut entity = world.entity_mut(self.0);
        let mut offers = entity.entry::<Offers>().or_default().into_mut();
        let number = OfferNumber(offers.taken + offers.waiting.len() as u32);
        offers.waiting.push_back(Edit::Garbage { rows, wait });
        number
    }

    /// Logs a peer's input for exactly `tick`, or changes nothing.
    pub fn push_from_peer(self, world: &mut World, tick: Ticks, input: PeerInput) -> Result<(), Refusal> {
        let overtakes = self.tape(world).inputs.last().is_some_and(|last| tick < last.tick);
        if tick <= self.now(world) || overtakes {
            return Err(Refusal::Late);
        }
        let input = match input {
            PeerInput::Press(button) => Input::Press(button),
            PeerInput::Release(button) => Input::Release(button),
            PeerInput::Held(button) => Input::Held(button),
            PeerInput::HeldFor(button, ticks) => Input::HeldFor(button, ticks),
            PeerInput::Take(number) => Input::Edit(self.take_offer(world, number).ok_or(Refusal::NotOnOffer)?),
        };
        self.push(world, tick, input);
        Ok(())
    }

    fn take_offer(self, world: &mut World, number: OfferNumber) -> Option<Edit> {
        let mut offers = world.get_mut::<Offers>(self.0).filter(|offers| offers.taken == number.0)?;
        let garbage = offers.waiting.pop_front()?;
        offers.taken += 1;
        Some(garbage)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::{Setup, bare_world, tests::rules};

    fn started() -> (World, Game) {
        let mut world = bare_world();
        let game = Game::start(&mut world, &Setup::new(&rules("versus"), 1));
        game.advance(&mut world, Ticks(100));
        (world, game)
    }

    #[test]
    fn a_late_key_is_refused_and_never_moved() {
        let (mut world, game) = started();
        let keys = [
            (100, PeerInput::Press(Button::Left), Err(Refusal::Late)),
            (105, PeerInput::Held(Button::Left), Ok(())),
            (100, PeerInput::HeldFor(Button::Right, Ticks(9)), Err(Refusal::Late)),
            (104, PeerInput::Release(Button::Left), Err(Refusal::Late)),
            (105, PeerInput::Release(Button::Left), Ok(())),
        ];
        for (tick, input, expected) in keys {
            assert_eq!(game.push_from_peer(&mut world, Ticks(tick), input), expected, "{input:?} at {tick}");
        }
        assert_eq!(game.tape(&world).inputs.iter().map(|logged| logged.tick.0).collect::<Vec<_>>(), [105, 105]);
    }

    #[test]
    fn offers_are_taken_once_each_and_in_order() {
        let (mut world, game) = started();
        let [first, second] = [2, 5].map(|rows| game.offer_garbage(&mut world, rows, Ticks::ZERO));
        let taken = [second, first, first, second, OfferNumber(2)]
            .map(|number| game.push_from_peer(&mut world, Ticks(101), PeerInput::Take(number)).is_ok());
        assert_eq!(taken, [false, true, false, true, false]);
        game.advance(&mut world, Ticks(110));
        assert_eq!(game.view(&world).incoming.rows(), 7);
    }
}
