//! A room and its clients, with time set by hand.

mod agreement;
mod clocks;
mod club;
mod crowd;
mod lobby;
mod quick;

use std::time::Duration;

use super::{RoomConfig, simulation::SimulatedRoom};
use crate::{
    coach::bot::Opponent,
    data::Library,
    game::{
        replay::{Batch, PeerInput},
        rules::{Rules, Ticks},
        sim::{Button, Handling, Input, tests::rules},
    },
    online::{
        connection::*,
        protocol::{
            Act, Guest, HostAct, MemberId, Reason, RoomSettings, RoomView, ToServer, Trouble,
        },
    },
};

const STEP: Duration = Duration::from_millis(50);

fn person(name: &str) -> Guest {
    Guest::person(name.parse().unwrap(), Handling::default())
}

fn stand_in(level: &str, seed: u64) -> StandIn {
    StandIn::new(
        Opponent::find(&Library::default(), level).unwrap(),
        seed,
        false,
    )
}

fn settings(seats: u8, wins_needed: u8) -> RoomSettings {
    RoomSettings {
        title: String::new(),
        seats,
        wins_needed,
        is_listed: true,
        ..RoomSettings::default()
    }
}

impl SimulatedRoom {
    fn lobby(rules: &Rules, seats: u8, wins_needed: u8, names: &[&str]) -> Self {
        Self::of(
            RoomConfig::hosted(&settings(seats, wins_needed), rules),
            names,
        )
    }

    fn of(config: RoomConfig, names: &[&str]) -> Self {
        let mut stage = Self::new(config, 1);
        names.iter().for_each(|name| _ = stage.join(person(name)));
        stage
    }

    /// A round of Versus whose countdown has just ended.
    fn playing(names: &[&str]) -> Self {
        let mut stage = Self::lobby(&rules("versus"), names.len() as u8, 1, names);
        stage.start();
        stage
    }

    fn allow_bots(&mut self, count: usize) {
        self.room.services.max_bots = count;
        self.room.services.bots = std::sync::Arc::new(tokio::sync::Semaphore::new(count));
    }

    fn join(&mut self, guest: Guest) -> usize {
        let index = self.add_actor(guest);
        self.exchange();
        index
    }

    fn start(&mut self) {
        for index in 0..self.actors.len() {
            self.act(index, Act::Ready(true));
        }
        self.run(3.0, &[]);
    }

    fn act(&mut self, index: usize, act: Act) {
        self.actors[index].server_session.act(act);
        self.exchange();
    }

    fn host_acts(&mut self, index: usize, act: HostAct) {
        self.act(index, Act::Host(act));
    }

    /// Lets time pass. The playfields of `running` keep up with it, and the others stand still.
    fn run(&mut self, seconds: f64, running: &[usize]) {
        for _ in 0..(seconds / STEP.as_secs_f64()).round() as u32 {
            self.pass(STEP);
            for &index in running.iter() {
                self.play_to(index, self.now);
            }
            self.exchange();
        }
    }

    fn play_to(&mut self, index: usize, time: Duration) {
        let actor = &mut self.actors[index];
        if let Some((round, game)) = actor
            .server_session
            .round
            .as_ref()
            .and_then(|round| Some((round, round.own_game()?)))
        {
            let due = round.own_tick_due(&actor.world, time);
            game.advance(&mut actor.world, due);
        }
    }

    /// Logs hard drops enough to top out, the first at `tick`.
    fn bury(&mut self, index: usize, tick: u32) {
        let actor = &mut self.actors[index];
        let game = actor
            .server_session
            .round
            .as_ref()
            .unwrap()
            .own_game()
            .unwrap();
        for drop in 0..30 {
            game.push(
                &mut actor.world,
                Ticks(tick + 10 * drop),
                Input::Press(Button::HardDrop),
            );
            game.push(
                &mut actor.world,
                Ticks(tick + 10 * drop + 5),
                Input::Release(Button::HardDrop),
            );
        }
    }

    /// Sends a batch that the client's own playfield knows nothing of.
    fn forge(&mut self, index: usize, sealed: u32, inputs: Vec<(Ticks, PeerInput)>) {
        let round = self.round(index).number;
        self.deliver(
            index,
            ToServer::Play {
                round,
                batch: Batch {
                    after: Ticks::ZERO,
                    sealed: Ticks(sealed),
                    inputs,
                },
            },
        );
        self.exchange();
    }

    fn view(&self, index: usize) -> &RoomView {
        self.actors[index].server_session.room.as_ref().unwrap()
    }

    fn round(&self, index: usize) -> &RemoteRound {
        self.actors[index].server_session.round.as_ref().unwrap()
    }

    fn id(&self, index: usize) -> MemberId {
        self.actors[index].server_session.you().unwrap().id
    }

    fn placings(&self, index: usize) -> Option<Vec<u8>> {
        let outcome = self.actors[index]
            .server_session
            .round
            .as_ref()?
            .outcome
            .as_ref()?;
        assert!(self.round(index).agrees(&self.actors[index].world));
        Some(outcome.seats.iter().map(|seat| seat.placing.0).collect())
    }

    /// Every refusal and failure since the last call.
    fn reasons(&mut self, index: usize) -> Vec<Reason> {
        let reason = |news: News| match news {
            News::Refused(reason)
            | News::Outside(reason)
            | News::Failed(Trouble { reason, .. }) => Some(reason),
            _ => None,
        };
        self.actors[index]
            .server_session
            .take_news()
            .into_iter()
            .filter_map(reason)
            .collect()
    }

    fn cut(&mut self, index: usize) {
        self.room.lose(&self.actors[index].outgoing, self.now);
        self.actors[index].hear(LinkEvent::Dropped);
    }
}
