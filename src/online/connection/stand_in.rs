//! A bot that plays a server session's own seat, in real time and through the same messages as a person.

use std::time::Duration;

use bevy::ecs::world::World;

use super::ServerSession;
use crate::{
    coach::bot::{BotError, Opponent, Pilot},
    online::protocol::{Act, RoomPhase, RoundNumber},
};

/// A request that was lost with its connection is made again after this long.
const ASK_AGAIN_AFTER: Duration = Duration::from_secs(1);

pub struct StandIn {
    bot: Opponent,
    seed: u64,
    /// Whether it thinks off the caller's thread.
    is_threaded: bool,
    /// With its round's number and start. Each room counts its rounds from 1.
    pilot: Option<((RoundNumber, Duration), Pilot)>,
    asked_at: Option<Duration>,
}

impl StandIn {
    pub fn new(bot: Opponent, seed: u64, is_threaded: bool) -> Self {
        Self {
            bot,
            seed,
            is_threaded,
            pilot: None,
            asked_at: None,
        }
    }

    pub fn get_ready(&mut self, server_session: &mut ServerSession, now: Duration) {
        let in_lobby = server_session.room.as_ref().is_some_and(|room| {
            matches!(room.phase, RoomPhase::Lobby | RoomPhase::Confirming { .. })
        });
        let is_wanted = in_lobby
            && server_session
                .you()
                .is_some_and(|you| you.is_seated && !you.is_ready);
        if !is_wanted {
            self.asked_at = None;
        } else if self
            .asked_at
            .is_none_or(|asked| now.abs_diff(asked) > ASK_AGAIN_AFTER)
        {
            self.asked_at = Some(now);
            server_session.act(Act::Ready(true));
        }
    }

    /// An error says why the bot cannot play on.
    pub fn play(
        &mut self,
        world: &mut World,
        server_session: &ServerSession,
        now: Duration,
    ) -> Result<(), BotError> {
        let Some((round, game)) = server_session
            .round
            .as_ref()
            .and_then(|round| Some((round, round.own_game()?)))
        else {
            return Ok(());
        };
        let pilot = match &mut self.pilot {
            Some((played, pilot)) if *played == (round.number, round.starts_at) => pilot,
            stale => {
                let pilot = self.bot.pilot(
                    &round.rules,
                    self.seed.wrapping_add(round.number.0.into()),
                    self.is_threaded,
                )?;
                &mut stale.insert(((round.number, round.starts_at), pilot)).1
            }
        };
        pilot.play(world, game, round.own_tick_due(world, now), u32::MAX)?;
        game.clear_outbox(world);
        Ok(())
    }
}
