//! A board inside a menu, for trying out handling or a curve. Nothing of it is saved.

use std::time::Duration;

use bevy::prelude::*;

use super::driver::{play_frame, sync_seat};
use crate::{
    bot::Pilot,
    client::{
        base::Frame,
        controls::{Devices, Listener},
        files::Prefs,
    },
    replay::Game,
    sim::Setup,
    store::Profile,
    versus::Seat,
};

#[derive(Resource)]
pub(in crate::client) struct LiveBoard {
    seat: Seat,
    elapsed: Duration,
    /// It stands still otherwise, so that its screen can too.
    pub runs: bool,
    ran: bool,
    /// One of the two seats' profiles, instead of the usual one.
    pub profile: Option<usize>,
    pub speed: f32,
}

impl LiveBoard {
    pub fn open(world: &mut World, setup: &Setup, pilot: Option<Pilot>, runs: bool) {
        Self::close(world);
        let seat = Seat::new(Game::start(world, setup).without_keyframes(world), pilot, 100);
        world.insert_resource(Self { seat, elapsed: Duration::ZERO, runs, ran: false, profile: None, speed: 1.0 });
        world.resource_mut::<Frame>().wake_now();
    }

    pub fn close(world: &mut World) {
        if let Some(board) = world.remove_resource::<Self>() {
            board.seat.game.despawn(world);
        }
    }

    /// Plays on in silence to this much game time.
    pub fn skip_to(world: &mut World, elapsed: Duration) {
        world.try_resource_scope(|world, mut board: Mut<Self>| {
            let tick = board.game().view(world).rules().rate().ticks_in(elapsed);
            crate::versus::advance(world, std::slice::from_mut(&mut board.seat), tick, |_, _| {});
            board.elapsed = elapsed;
        });
    }

    pub fn game(&self) -> Game {
        self.seat.game
    }

    pub fn takes_keys(&self) -> bool {
        self.runs && self.seat.pilot.is_none()
    }
}

pub(super) fn run(world: &mut World) {
    world.resource_scope(|world, mut board: Mut<LiveBoard>| {
        board.runs &= !(board.seat.is_out(world) || board.takes_keys() && world.resource::<Devices>().lost_focus);
        let (runs, prefs) = (board.runs, world.resource::<Prefs>());
        let was_running = std::mem::replace(&mut board.ran, runs);
        if !runs {
            return;
        }
        let profile: Profile = board.profile.map_or(&prefs.solo, |seat| &prefs.seats[seat]).clone();
        let mut actions = Vec::new();
        if was_running {
            let delta = world.resource::<Frame>().delta.min(Duration::from_millis(250)).mul_f32(board.speed);
            board.elapsed += delta;
            actions.extend(
                board.takes_keys().then(|| world.resource::<Devices>().actions(Listener::everything(&profile))),
            );
        } else if board.takes_keys() {
            sync_seat(world, board.game(), Listener::everything(&profile));
        }
        let elapsed = board.elapsed;
        play_frame(world, std::slice::from_mut(&mut board.seat), elapsed, &actions, true);
    });
}
