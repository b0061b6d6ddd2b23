//! Plays one frame of an online round: the player's keys at once, and the others a little behind.

use std::time::Duration;

use bevy::prelude::*;

use crate::{
    client::{
        base::{AppState, Frame},
        controls::Pads,
        play::{BORROWED_MS, ClockStarted, FieldEvents, log_keys, quiet_time},
    },
    net::Mirror,
    replay::Game,
    rules::Ticks,
    sim::{Button, Input},
    versus::{Controller, ProfileId},
};

/// Often enough for the small boards to move smoothly, and it leaves the machine free for the player's keys.
const OTHERS_FRAME: Duration = Duration::from_millis(33);

/// Whether the player's keys go to their playfield. They do not during the countdown, or while a menu is up.
#[derive(Resource, Default)]
pub(super) struct OwnKeys {
    are_logged: bool,
}

pub(super) fn play_frame(world: &mut World, round: &mut Mirror, now: Duration) {
    if round.outcome.is_none() {
        if let Some(game) = round.own_game().filter(|_| now >= round.starts_at) {
            play_own(world, round, game, now);
        }
        round.follow(world, now);
        let own_wait = round
            .own_game()
            .filter(|game| game.view(world).ending().is_none())
            .map(|game| quiet_time(&game.view(world)));
        let wait = own_wait.filter(|_| now >= round.starts_at).unwrap_or(OTHERS_FRAME);
        world.resource_mut::<Frame>().wake_in(if round.seats.len() > 1 { wait.min(OTHERS_FRAME) } else { wait });
    }
    for (index, game) in round.games().enumerate() {
        let is_own = round.own == Some(index);
        let events = FieldEvents::of(game, game.view(world).outbox, is_own);
        world.write_message_batch(
            events.map(|events| FieldEvents { is_silent: !is_own && round.seats.len() > 2, ..events }),
        );
        game.clear_outbox(world);
    }
}

fn play_own(world: &mut World, round: &Mirror, game: Game, now: Duration) {
    if game.view(world).ending().is_some() {
        return;
    }
    let wants_keys = *world.resource::<State<AppState>>().get() == AppState::Playing;
    let had_keys = std::mem::replace(&mut world.resource_mut::<OwnKeys>().are_logged, wants_keys);
    let due = round.own_tick_due(world, now);
    let last_key = match (had_keys, wants_keys) {
        (true, true) => log_keys(world, game, due),
        (false, true) => {
            // The keys that are down already are logged later in this frame, and time goes on in the next.
            world.entity_mut(game.0).insert((Controller::Local(ProfileId::Solo), Pads::All));
            world.write_message(ClockStarted(game));
            return world.resource_mut::<Frame>().wake_now();
        }
        (true, false) => {
            Button::ALL
                .into_iter()
                .filter(|button| button.is_logged_under(round.rules.ruleset()))
                .for_each(|button| game.push(world, Ticks::ZERO, Input::Release(button)));
            None
        }
        (false, false) => None,
    };
    let may_borrow = game.now(world) <= due + round.rules.rate().ticks(BORROWED_MS);
    game.advance(world, last_key.filter(|_| may_borrow).map_or(due, |last| last.max(due)));
}
