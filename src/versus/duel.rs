//! One round between two bots, with no window.

use bevy::ecs::world::World;

use super::{Seat, advance, winner};
use crate::{
    bot::Opponent,
    replay::{Game, Replay},
    rules::Rules,
    sim::Setup,
};

/// A round that lasts this long is a draw.
const MAX_SECONDS: u32 = 15 * 60;

pub(crate) struct Round {
    pub winner: Option<usize>,
    pub forfeits: [Option<String>; 2],
    /// Rows of attack, for each seat.
    pub attack: [u32; 2],
    pub replay: Replay,
}

/// Both get the same pieces. An error means that a bot cannot play these rules at all.
pub(crate) fn duel(world: &mut World, rules: &Rules, bots: &[Opponent; 2], seed: u64) -> Result<Round, String> {
    let mut seat = |index: usize| -> Result<Seat, String> {
        let pilot = bots[index].pilot(rules, seed.wrapping_add(index as u64), false)?;
        Ok(Seat::new(Game::start(world, &Setup::new(rules, seed)).without_keyframes(world), Some(pilot), 100))
    };
    let mut seats = [seat(0)?, seat(1)?];
    advance(world, &mut seats, rules.rate().tick_at(MAX_SECONDS), |_, _| {});
    let tracks = seats.iter().zip(bots).map(|(seat, bot)| seat.game.track(world, &bot.name)).collect();
    let round = Round {
        winner: winner(world, &seats),
        forfeits: seats.each_ref().map(|seat| seat.forfeit.clone()),
        attack: seats.each_ref().map(|seat| seat.game.view(world).score.attack),
        replay: Replay { date: 0, finished: true, practice: false, rounds: vec![tracks] },
    };
    seats.iter().for_each(|seat| seat.game.despawn(world));
    Ok(round)
}
