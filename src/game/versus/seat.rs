//! Who takes part in a match, and where a playfield's inputs come from.

use bevy::ecs::prelude::*;
use serde::{Deserialize, Serialize};

use super::Placing;
use crate::game::{
    replay::{Game, Team, Track},
    rules::Ticks,
    sim::Ending,
};

/// Where a playfield's inputs come from.
#[derive(Component)]
pub enum Controller {
    /// A person at this machine, whose keys the window's driver logs.
    Local(ProfileId),
    Bot(Box<dyn Autopilot>),
    /// Somebody on another machine. Their inputs come over the network, and are complete up to `until`.
    Remote {
        until: Ticks,
    },
    /// They are on its input log already.
    Playback {
        until: Ticks,
    },
}

/// Plays a seat by itself.
pub trait Autopilot: Send + Sync {
    /// Logs its inputs and plays the game up to `tick`. An error puts the seat out.
    fn play_until(
        &mut self,
        world: &mut World,
        game: Game,
        tick: Ticks,
    ) -> Result<(), Box<dyn std::error::Error>>;
}

/// Whose keys and handling a person uses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum ProfileId {
    /// The only person, who has every device.
    #[default]
    Solo,
    /// One of several people, by their seat.
    Seat(usize),
}

/// How much of a seat's attack arrives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Handicap {
    pub attack_percent: u32,
}

impl Default for Handicap {
    fn default() -> Self {
        Self {
            attack_percent: 100,
        }
    }
}

/// What stays the same about a seat from round to round.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Entrant {
    /// As replays store it.
    pub name: String,
    /// With none, it plays for itself.
    pub team: Option<Team>,
    pub handicap: Handicap,
    pub targeting: Targeting,
}

impl Entrant {
    pub fn sign(&self, track: Track) -> Track {
        Track {
            player: self.name.clone(),
            team: self.team,
            ..track
        }
    }
}

#[derive(Debug)]
pub struct Seat {
    pub entrant: Entrant,
    /// Its playfield in this round.
    pub game: Game,
    /// The tick at which its round ended.
    pub out_at: Option<Ticks>,
    /// It is out because its stack has reached the top.
    pub(super) has_topped_out: bool,
    /// Why an outside bot was put out.
    pub forfeit: Option<String>,
    /// Known once all of its side is out.
    pub placing: Option<Placing>,
    /// The index of the first seat of its team, or its own.
    pub(super) side: usize,
}

impl Seat {
    pub(super) fn new(entrant: Entrant, game: Game, side: usize) -> Self {
        Self {
            entrant,
            game,
            out_at: None,
            has_topped_out: false,
            forfeit: None,
            placing: None,
            side,
        }
    }

    pub(super) fn all_of(seats: Vec<(Entrant, Game)>) -> Vec<Self> {
        let teams: Vec<_> = seats.iter().map(|(entrant, _)| entrant.team).collect();
        let seat = |(index, (entrant, game)): (usize, (Entrant, Game))| {
            let first_of_team = teams
                .iter()
                .position(|&team| team.is_some() && team == entrant.team);
            Self::new(entrant, game, first_of_team.unwrap_or(index))
        };
        seats.into_iter().enumerate().map(seat).collect()
    }

    pub fn is_in(&self) -> bool {
        self.out_at.is_none()
    }

    pub(super) fn play(&mut self, world: &mut World, tick: Ticks) {
        let Some(mut controller) = world.get_mut::<Controller>(self.game.0) else {
            return;
        };
        // A pilot needs the whole world, so it leaves its place there while it plays.
        let mut taken = std::mem::replace(&mut *controller, Controller::Local(ProfileId::Solo));
        match &mut taken {
            Controller::Local(_) => self.game.advance(world, tick),
            Controller::Playback { until } => self.game.advance(world, tick.min(*until)),
            Controller::Remote { until } => self.game.advance(world, *until),
            Controller::Bot(pilot) => {
                self.forfeit = pilot
                    .play_until(world, self.game, tick)
                    .err()
                    .map(|why| why.to_string())
            }
        }
        world.entity_mut(self.game.0).insert(taken);
    }

    pub(super) fn note_whether_out(&mut self, world: &World) {
        let field = self.game.view(world);
        let has_played_back = matches!(world.get(self.game.0), Some(Controller::Playback { until }) if field.clock.tick >= *until);
        let is_out = self.forfeit.is_some() || field.ending().is_some() || has_played_back;
        self.out_at = is_out.then_some(field.clock.tick);
        self.has_topped_out = field.ending().is_some_and(|ending| ending != Ending::Goal);
    }
}

/// Which opponent a seat attacks. Among equals, it goes round the seats.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Targeting {
    #[default]
    InTurn,
    Random,
    /// Whoever attacked it last.
    Payback,
    /// The highest stack.
    Weakest,
    /// Whoever has sent most.
    Leader,
}

impl Targeting {
    pub const ALL: [Self; 5] = [
        Self::InTurn,
        Self::Random,
        Self::Payback,
        Self::Weakest,
        Self::Leader,
    ];
}
