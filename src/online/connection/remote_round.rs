//! A round at a client. Its own playfield is played at once, as offline, and the others are played
//! again from their inputs, a little behind. In a crowd only those that it follows are.

use std::time::Duration;

use bevy::ecs::world::World;

use crate::{
    game::{
        replay::{Batch, Game, MAX_SEATS, Replay, Summary, Track},
        rules::{Rules, Ticks},
        sim::{Edit, Input, Logged, Offer, Setup},
        versus::{Glimpse, is_crowd},
    },
    online::protocol::{
        Act, MAX_FOLLOWED, MAX_ROUND_SECONDS, MemberId, Reason, RoundNumber, RoundOutcome,
        RoundView, SeatCard, Standing, ToServer,
    },
};

const SEND_KEYS_EVERY: Duration = Duration::from_millis(50);
/// With no new key, the others need only to hear that time goes on.
const SEAL_EVERY: Duration = Duration::from_millis(200);
/// Another playfield that has fallen this far behind what is known of it jumps ahead.
const MOST_IN_HAND: Duration = Duration::from_millis(700);
/// Play that one call may catch up on, so that coming in late does not freeze the window.
const CATCH_UP_SECONDS: u32 = 20;
/// Stepping through a crowd asks for only some of its seats, or the server would refuse.
const FOLLOW_EVERY: Duration = Duration::from_millis(400);

pub struct RemoteRound {
    pub number: RoundNumber,
    pub ordinal: u32,
    pub starts_at: Duration,
    pub rules: Rules,

    pub seats: Vec<RemoteSeat>,
    /// `None` for a spectator.
    pub own: Option<usize>,
    pub outcome: Option<RoundOutcome>,
    /// Up to where the server has the own log, or will have. Unknown while the connection is down.
    sent: Option<Ticks>,
    sent_at: Duration,
    offers_taken: u32,
    followed_at: Duration,
    /// In a crowd: the seats that are played here besides the own, and those that the server was last asked for.
    followed: Vec<usize>,
    asked_for: (Vec<usize>, Duration),
}

pub struct RemoteSeat {
    pub card: SeatCard,
    pub game: Game,
    pub standing: Standing,
    /// The seat that it attacked last, or in a crowd the one that it aims at.
    pub target: Option<usize>,
    /// Only in a crowd.
    pub glimpse: Glimpse,
    sealed: Ticks,
    /// How far behind the clock it is shown. It grows when inputs come late, and shrinks slowly.
    delay: Duration,
}

impl RemoteRound {
    pub(super) fn new(
        world: &mut World,
        round: &RoundView,
        rules: &Rules,
        you: MemberId,
    ) -> Result<Self, Reason> {
        let is_sound = |card: &SeatCard| card.handling.validate().is_ok();
        if !(1..=MAX_SEATS).contains(&round.seats.len()) || !round.seats.iter().all(is_sound) {
            return Err(Reason::ServerJunk);
        }
        let seat = |card: &SeatCard| {
            let game = Game::start(
                world,
                &Setup {
                    handling: card.handling,
                    ..Setup::new(rules, round.seed)
                },
            );

            let standing = Standing::default();
            let delay = SEAL_EVERY;
            RemoteSeat {
                card: card.clone(),
                game,
                standing,
                target: None,
                glimpse: Glimpse::default(),
                sealed: Ticks::ZERO,
                delay,
            }
        };
        Ok(Self {
            number: round.number,
            ordinal: round.ordinal,
            starts_at: round.starts_at,
            rules: rules.clone(),

            seats: round.seats.iter().map(seat).collect(),
            own: round.seats.iter().position(|card| card.member == you),
            outcome: None,
            sent: None,
            sent_at: Duration::ZERO,
            offers_taken: 0,
            followed_at: Duration::ZERO,
            followed: Vec::new(),
            asked_for: Default::default(),
        })
    }

    pub fn games(&self) -> impl Iterator<Item = Game> + '_ {
        self.seats.iter().map(|seat| seat.game)
    }

    pub fn is_crowd(&self) -> bool {
        is_crowd(self.seats.len())
    }

    /// Whether its playfield here is being played, and does not only stand where it was left.
    pub fn is_played_here(&self, seat: usize) -> bool {
        !self.is_crowd() || self.own == Some(seat) || self.followed.contains(&seat)
    }

    /// In a crowd, chooses the other seats to play here.
    pub fn follow_seats(&mut self, seats: &[usize]) {
        if self.outcome.is_some() {
            return;
        }
        let others = seats
            .iter()
            .copied()
            .filter(|&seat| seat < self.seats.len() && Some(seat) != self.own);
        self.followed = others.take(MAX_FOLLOWED).collect();
    }

    pub(super) fn request_to_follow(&mut self, now: Duration) -> Option<ToServer> {
        let (asked, at) = &self.asked_for;
        if !self.is_crowd()
            || self.outcome.is_some()
            || *asked == self.followed
            || now.abs_diff(*at) < FOLLOW_EVERY
        {
            return None;
        }
        self.asked_for = (self.followed.clone(), now);
        let seats = self
            .followed
            .iter()
            .map(|&seat| (seat as u8, self.seats[seat].sealed));
        Some(ToServer::Act(Act::Follow(seats.collect())))
    }

    pub fn knock_outs(&self, seat: usize) -> usize {
        self.seats
            .iter()
            .filter(|other| other.standing.knocked_out_by.map(usize::from) == Some(seat))
            .count()
    }

    pub fn own_seat(&self) -> Option<&RemoteSeat> {
        self.own.map(|own| &self.seats[own])
    }

    /// The own playfield, unless the server has put it out or ended the round.
    pub fn own_game(&self) -> Option<Game> {
        let seat = self
            .own_seat()
            .filter(|seat| seat.standing.forfeit.is_none() && self.outcome.is_none())?;
        Some(seat.game)
    }

    /// The tick that the own playfield should be played to. Online games never pause.
    pub fn own_tick_due(&self, world: &World, now: Duration) -> Ticks {
        let reached = self.own_game().map_or(Ticks::ZERO, |game| game.now(world));
        self.tick_at(now)
            .min(reached + self.rules.rate().tick_at(CATCH_UP_SECONDS))
    }

    fn tick_at(&self, now: Duration) -> Ticks {
        self.rules
            .rate()
            .ticks_in(now.saturating_sub(self.starts_at))
            .min(self.last_tick())
    }

    /// A round ends at the first batch past its cap.
    fn last_tick(&self) -> Ticks {
        self.rules.rate().tick_at(MAX_ROUND_SECONDS + 60)
    }

    /// What there is to tell the server of the own playfield, if it is time.
    pub(super) fn report(&mut self, world: &World, now: Duration) -> Option<ToServer> {
        let (game, sent) = self.own_game().zip(self.sent)?;
        let since = now.abs_diff(self.sent_at);
        // A playfield may have been played ahead of the clock.
        let sealed = game.now(world).min(self.tick_at(now));
        if sealed <= sent || since < SEND_KEYS_EVERY {
            return None;
        }
        let batch = game.batch(world, sent, sealed);
        if batch.inputs.is_empty() && since < SEAL_EVERY {
            return None;
        }
        self.sent = Some(batch.sealed);
        self.sent_at = now;
        Some(ToServer::Play {
            round: self.number,
            batch,
        })
    }

    /// Plays the other playfields on, for a client with no `Match`.
    pub fn follow(&mut self, world: &mut World, now: Duration) {
        for (game, due) in self.pace_others(world, now) {
            game.advance(world, due);
        }
    }

    /// How far to play each of the other playfields, so that they move as smoothly as their inputs allow.
    pub fn pace_others(&mut self, world: &World, now: Duration) -> Vec<(Game, Ticks)> {
        let mut paces = Vec::new();
        let rate = self.rules.rate();
        let elapsed = now
            .saturating_sub(self.starts_at)
            .min(self.rules.rate().time_of(self.last_tick()));
        let regained = now.saturating_sub(self.followed_at) / 20;
        self.followed_at = now;
        let others = (0..self.seats.len())
            .filter(|&seat| Some(seat) != self.own && self.is_played_here(seat));
        for index in others.collect::<Vec<usize>>() {
            let seat = &mut self.seats[index];
            let least = elapsed.saturating_sub(rate.time_of(seat.sealed));
            let is_far_behind = seat.delay > least + MOST_IN_HAND;
            seat.delay = if is_far_behind {
                least + SEAL_EVERY
            } else {
                seat.delay.saturating_sub(regained).max(least)
            };
            let due = rate
                .ticks_in(elapsed.saturating_sub(seat.delay))
                .min(seat.sealed);
            paces.push((
                seat.game,
                due.min(seat.game.now(world) + rate.tick_at(CATCH_UP_SECONDS)),
            ));
        }
        paces
    }

    pub(super) fn lose_touch(&mut self) {
        self.sent = None;
    }

    pub(super) fn catch_up(&mut self, world: &mut World, round: &RoundView) -> Result<(), Reason> {
        if let Some((game, log)) = self
            .own_game()
            .zip(self.own.and_then(|own| round.logs.get(own)))
        {
            self.adopt_own_log(world, game, log)?;
        }
        for (seat, batch) in round.logs.iter().enumerate() {
            self.hear_batch(world, seat, batch)?;
        }
        // The server has forgotten whom this client follows.
        self.asked_for.0.clear();
        for &(number, offer) in &round.offers {
            self.take_offer(world, number, offer);
        }
        self.sent = self
            .own
            .and_then(|own| round.logs.get(own))
            .map(|log| log.sealed);
        Ok(())
    }

    /// The server has more of it than we do only if the player has left the room and come back.
    fn adopt_own_log(&mut self, world: &mut World, game: Game, log: &Batch) -> Result<(), Reason> {
        let news = log
            .news(game.now(world))
            .ok()
            .filter(|_| log.sealed <= self.last_tick())
            .ok_or(Reason::ServerJunk)?;
        for Logged { tick, input } in news {
            self.offers_taken += u32::from(matches!(input, Input::Edit(Edit::Offer(_))));
            game.push(world, tick, input);
        }
        game.advance(world, log.sealed);
        Ok(())
    }

    pub(super) fn hear_batch(
        &mut self,
        world: &mut World,
        index: usize,
        batch: &Batch,
    ) -> Result<(), Reason> {
        if Some(index) == self.own {
            return Ok(());
        }
        let is_sound = batch.sealed <= self.last_tick();
        let seat = self
            .seats
            .get_mut(index)
            .filter(|_| is_sound)
            .ok_or(Reason::ServerJunk)?;
        for Logged { tick, input } in batch.news(seat.sealed).map_err(|_| Reason::ServerJunk)? {
            seat.game.push(world, tick, input);
        }
        seat.sealed = seat.sealed.max(batch.sealed);
        Ok(())
    }

    pub(super) fn note_attack(&mut self, attacker: usize, target: usize) -> Result<(), Reason> {
        if attacker.max(target) >= self.seats.len() {
            return Err(Reason::ServerJunk);
        }
        if !self.is_crowd() {
            self.seats[attacker].target = Some(target);
        }
        Ok(())
    }

    pub(super) fn see_crowd(
        &mut self,
        boards: Vec<(u8, Glimpse)>,
        aims: Vec<(u8, Option<u8>)>,
    ) -> Result<(), Reason> {
        for (seat, glimpse) in boards {
            self.seats
                .get_mut(usize::from(seat))
                .ok_or(Reason::ServerJunk)?
                .glimpse = glimpse;
        }
        for (seat, target) in aims {
            let target = target
                .map(usize::from)
                .filter(|&target| target < self.seats.len());
            self.seats
                .get_mut(usize::from(seat))
                .ok_or(Reason::ServerJunk)?
                .target = target;
        }
        Ok(())
    }

    /// An offer that has been taken before is passed over.
    pub(super) fn take_offer(&mut self, world: &mut World, number: u32, offer: Offer) {
        if let Some(game) = self.own_game()
            && number == self.offers_taken
        {
            game.push(world, Ticks::ZERO, Input::Edit(Edit::Offer(offer)));
            self.offers_taken += 1;
        }
    }

    /// Takes every playfield to where the server left it.
    pub(super) fn conclude(
        &mut self,
        world: &mut World,
        outcome: RoundOutcome,
    ) -> Result<(), Reason> {
        let is_sound = outcome
            .seats
            .iter()
            .all(|seat| seat.summary.ticks <= self.last_tick());
        if !is_sound || outcome.seats.len() != self.seats.len() {
            return Err(Reason::ServerJunk);
        }
        // A seat that was only just asked for stays where it is.
        let (seats, results) = (&self.seats, &outcome.seats);
        self.followed
            .retain(|&seat| seats[seat].sealed >= results[seat].summary.ticks);
        for (index, result) in outcome.seats.iter().enumerate() {
            let game = self.seats[index].game;
            if self.is_played_here(index) {
                if game.now(world) > result.summary.ticks {
                    game.seek(world, result.summary.ticks);
                }
                game.advance(world, result.summary.ticks);
            }
            let standing = &mut self.seats[index].standing;
            standing.placing = Some(result.placing);
            standing.is_out |= result.summary.ending.is_some();
            standing.knocked_out_by = result.knocked_out_by;
        }
        self.outcome = Some(outcome);
        Ok(())
    }

    /// Whether every playfield that is played here has ended as the server says that it did.
    pub fn agrees(&self, world: &World) -> bool {
        let Some(outcome) = &self.outcome else {
            return false;
        };
        let mut played = (0..self.seats.len()).filter(|&seat| self.is_played_here(seat));
        played.all(|seat| {
            Summary::of(&self.seats[seat].game.view(world)) == outcome.seats[seat].summary
        })
    }

    /// The round as far as it has been played here, with no date.
    pub fn replay(&self, world: &World) -> Replay {
        let is_placed = self.outcome.is_some() && self.seats.len() > 1;
        let track = |seat: &RemoteSeat| Track {
            placing: if is_placed {
                seat.standing.placing
            } else {
                None
            },
            ..seat.card.entrant().sign(seat.game.track(world, ""))
        };
        let tracks: Vec<Track> = self.seats.iter().map(track).collect();
        let finished = if let [only] = &tracks[..] {
            only.summary.ending.is_some()
        } else {
            self.outcome.is_some()
        };
        // One that is played on at leisure must set no record.
        Replay {
            date: 0,
            finished,
            practice: !finished,
            rounds: vec![tracks],
        }
    }
}
