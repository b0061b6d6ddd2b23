//! A round in real time: the referee, the clocks that it is held to, and what the room is told of it.

use std::{collections::VecDeque, time::Duration};

use super::{
    crowd::Crowd,
    members::{Member, Presence},
};
use crate::{
    coach::bot::Pilot,
    game::{
        replay::Batch,
        rules::{Rules, TickRate, Ticks},
        sim::{Button, Edit, Input, Logged, Setup},
        versus::{Dispatch, Entrant, Referee, Targeting, is_crowd},
    },
    online::{
        protocol::{
            GRACE, MAX_FOLLOWED, MemberId, Reason, RoundNumber, RoundOutcome, RoundView, SeatCard,
            Standing, ToClient,
        },
        server::{
            database::AccountId,
            limits::{
                INPUTS, LAGGING_BEHIND, MAX_AHEAD, PATIENCE, ROUND_CAP, TAKE_OFFER_WITHIN, WORK,
            },
        },
    },
};

/// A piece that locks with no hard drop is noticed within about this long.
const PLAY_EVERY: Duration = Duration::from_millis(400);

pub(super) struct LiveRound {
    pub number: RoundNumber,
    pub ordinal: u32,
    pub referee: Referee,
    pub seats: Vec<LiveSeat>,
    /// Once it is stored, with the last member to have come by then.
    pub outcome: Option<(RoundOutcome, MemberId)>,
    /// When all of its players were last cut off at once.
    pub blackout_at: Option<Duration>,
    /// Somebody has run out of time after that, so it cannot count.
    pub is_void: bool,
    pub seed: u64,
    pub starts_at: Duration,
    pub rate: TickRate,
    /// `None` in a round whose every seat is played at every client.
    pub crowd: Option<Crowd>,
    /// How far the bots have got, once they are left alone and run ahead of the clock.
    pub hurried_to: Option<Ticks>,
    pub messages: Vec<(ToClient, Hearers)>,
    told: Vec<Standing>,
}

pub(super) struct LiveSeat {
    pub card: SeatCard,
    pub account: Option<AccountId>,
    pub standing: Standing,
    pub pilot: Option<Pilot>,
    /// How far its playfield has been played here.
    played: Ticks,
    offers_made: u32,
    /// For each offer that it has not taken.
    deadlines: VecDeque<Deadline>,
}

/// Whom a message is for.
pub(super) enum Hearers {
    All,
    AllBut(MemberId),
    Only(Vec<MemberId>),
}

struct Deadline {
    offered_at: Duration,
    take_by: Ticks,
}

impl LiveRound {
    pub fn new(
        number: RoundNumber,
        ordinal: u32,
        rules: &Rules,
        seed: u64,
        members: &[(&Member, u8)],
        starts_at: Duration,
    ) -> Self {
        let mut seats = Vec::new();
        let mut entrants = Vec::new();
        for &(member, wins) in members {
            let view = &member.view;
            let handling = member
                .guest()
                .map(|guest| guest.handling)
                .unwrap_or_default();
            let card = SeatCard {
                member: view.id,
                identity: view.identity.clone(),
                team: view.team,
                handling,
                wins,
            };
            let pilot = match &member.presence {
                // A thread would cost more than a small search does.
                Presence::Bot(bot) => bot
                    .opponent()
                    .pilot(rules, seed ^ u64::from(view.id.0), !bot.suits_a_crowd())
                    .ok(),
                _ => None,
            };
            let entrant = Entrant {
                handicap: view.handicap,
                targeting: view.targeting,
                ..card.entrant()
            };
            entrants.push((
                entrant,
                Setup {
                    handling,
                    ..Setup::new(rules, seed)
                },
            ));
            seats.push(LiveSeat {
                card,
                account: member.account,
                standing: Standing::default(),
                pilot,
                played: Ticks::ZERO,
                offers_made: 0,
                deadlines: VecDeque::new(),
            });
        }
        Self {
            referee: Referee::new(entrants, ROUND_CAP),
            told: vec![Standing::default(); seats.len()],
            crowd: is_crowd(seats.len()).then(|| Crowd::new(seats.len())),
            hurried_to: None,
            messages: Vec::new(),
            outcome: None,
            blackout_at: None,
            is_void: false,
            rate: rules.rate(),
            number,
            ordinal,
            seats,
            seed,
            starts_at,
        }
    }

    pub fn members(&self) -> impl Iterator<Item = MemberId> + '_ {
        self.seats.iter().map(|seat| seat.card.member)
    }

    pub fn is_over(&self) -> bool {
        self.referee.is_over()
    }

    pub fn seat_of(&self, id: MemberId) -> Option<usize> {
        self.members().position(|member| member == id)
    }

    pub fn is_playing(&self, seat: usize) -> bool {
        !self.is_over() && self.referee.seats()[seat].is_in()
    }

    pub fn tick_at(&self, time: Duration) -> Ticks {
        self.rate.ticks_in(time.saturating_sub(self.starts_at))
    }

    fn behind(&self, seat: usize, now: Duration) -> Duration {
        now.saturating_sub(self.starts_at + self.rate.time_of(self.referee.sealed(seat)))
    }

    /// Whether the member should be sending keys, and has not for a long while.
    pub fn is_silent(&self, id: MemberId, now: Duration) -> bool {
        self.seat_of(id)
            .is_some_and(|seat| self.is_playing(seat) && self.behind(seat, now) > PATIENCE)
    }

    /// An error is the reason to drop the member.
    pub fn play(&mut self, id: MemberId, batch: &Batch, now: Duration) -> Result<(), Reason> {
        let Some(seat) = self.seat_of(id).filter(|&seat| self.is_playing(seat)) else {
            return Ok(());
        };
        self.note_lag(seat, now);
        let before = self.referee.sealed(seat);
        // Such a batch was sent before the client heard where to resend from.
        if batch.after > before {
            return Ok(());
        }
        let news = batch.news(before).map_err(|_| Reason::Junk)?;
        self.check(seat, &news, batch.sealed, now)?;
        self.referee
            .log(seat, &news, batch.sealed)
            .map_err(|_| Reason::Junk)?;
        self.pass_on(seat, Batch::of(&news, before, batch.sealed));
        if self.is_worth_playing(seat, &news) {
            self.play_seat(seat, now);
        }
        self.note_lag(seat, now);
        if self.seats[seat].standing.forfeit == Some(Reason::TooMuchWork) {
            Err(Reason::TooMuchWork)
        } else {
            Ok(())
        }
    }

    /// Holds a batch to the clock and the limits, before any of it is logged.
    fn check(
        &self,
        seat: usize,
        news: &[Logged],
        sealed: Ticks,
        now: Duration,
    ) -> Result<(), Reason> {
        if sealed > self.tick_at(now + MAX_AHEAD) {
            return Err(Reason::FastClock);
        }
        let LiveSeat {
            offers_made,
            deadlines,
            ..
        } = &self.seats[seat];
        let allowed = INPUTS.after(
            self.rate
                .whole_seconds(sealed.max(self.referee.sealed(seat))),
        );
        if (self.referee.usage(seat).inputs + news.len()) as u64 > allowed + u64::from(*offers_made)
        {
            return Err(Reason::Flood);
        }
        let takes = news
            .iter()
            .filter(|logged| matches!(logged.input, Input::Edit(Edit::Offer(_))));
        let taken_at = takes
            .map(|logged| logged.tick)
            .chain(std::iter::repeat(sealed));
        if deadlines
            .iter()
            .zip(taken_at)
            .any(|(deadline, tick)| tick > deadline.take_by)
        {
            Err(Reason::Overdue)
        } else {
            Ok(())
        }
    }

    /// Most batches only move a piece, and playing several at once costs little more than playing one.
    fn is_worth_playing(&self, seat: usize, news: &[Logged]) -> bool {
        let may_attack = news
            .iter()
            .any(|logged| logged.input == Input::Press(Button::HardDrop));

        let unplayed = self.referee.sealed(seat) - self.seats[seat].played;
        may_attack || self.referee.is_nearly_over() || self.rate.time_of(unplayed) >= PLAY_EVERY
    }

    fn play_seat(&mut self, seat: usize, now: Duration) {
        self.seats[seat].played = self.referee.sealed(seat);
        self.allow_work(seat, self.referee.sealed(seat));
        let dispatches = self.referee.play(seat);
        self.offer(&dispatches, now);
        self.put_out_if_overworked(seat);
    }

    /// What a quiet game has saved up cannot all be spent at once.
    pub fn allow_work(&mut self, seat: usize, until: Ticks) {
        let in_all = WORK.after(self.rate.whole_seconds(until));
        let at_once = self.referee.usage(seat).work + WORK.after(GRACE.as_secs() as u32);
        self.referee.limit_work(seat, in_all.min(at_once));
    }

    pub fn put_out_if_overworked(&mut self, seat: usize) {
        if self.referee.is_overworked(seat) {
            self.put_out(seat, Reason::TooMuchWork);
        }
    }

    fn put_out(&mut self, seat: usize, why: Reason) -> bool {
        let was_playing = self.referee.forfeit(seat, why.key());
        if was_playing {
            let standing = &mut self.seats[seat].standing;
            standing.forfeit = Some(why);
            standing.is_lagging = false;
        }
        was_playing
    }

    pub fn pass_on(&mut self, seat: usize, batch: Batch) {
        let LiveSeat {
            card, deadlines, ..
        } = &mut self.seats[seat];
        deadlines.drain(
            ..deadlines
                .len()
                .saturating_sub(self.referee.untaken(seat).len()),
        );
        let hearers = match &self.crowd {
            Some(crowd) => Hearers::Only(crowd.followers_of(seat)),
            None => Hearers::AllBut(card.member),
        };
        if batch.sealed > batch.after {
            self.messages.push((
                ToClient::Played {
                    round: self.number,
                    seat: seat as u8,
                    batch,
                },
                hearers,
            ));
        }
    }

    pub fn offer(&mut self, dispatches: &[Dispatch], now: Duration) {
        let round = self.number;
        let take_by = self.tick_at(now + TAKE_OFFER_WITHIN);
        for &Dispatch {
            attacker,
            target,
            offer,
        } in dispatches
        {
            let number = self.seats[target].offers_made;
            self.seats[target].offers_made += 1;
            self.seats[target].deadlines.push_back(Deadline {
                offered_at: now,
                take_by,
            });
            let hearers = match self.crowd {
                Some(_) => Hearers::Only(vec![self.seats[target].card.member]),
                None => Hearers::All,
            };
            let attacker = attacker as u8;
            let target = target as u8;
            self.messages.push((
                ToClient::Offered {
                    round,
                    attacker,
                    target,
                    number,
                    offer,
                },
                hearers,
            ));
        }
    }

    fn note_lag(&mut self, seat: usize, now: Duration) {
        let is_lagging = self.is_playing(seat) && self.behind(seat, now) > LAGGING_BEHIND;
        let standing = &mut self.seats[seat].standing;
        standing.is_lagging = is_lagging;
        standing.has_lagged |= is_lagging;
    }

    /// Lets the bots play, and returns the members who have fallen too far behind.
    pub fn watch(&mut self, now: Duration) -> Vec<MemberId> {
        let mut too_slow = Vec::new();
        if self.is_left_to_bots() {
            self.hurry_bots();
            return too_slow;
        }
        let news = self
            .crowd
            .as_mut()
            .and_then(|crowd| crowd.changes(&self.referee, self.number, now));
        self.messages.extend(news.map(|news| (news, Hearers::All)));
        for seat in 0..self.seats.len() {
            if self.is_playing(seat) && self.seats[seat].pilot.is_some() {
                self.play_bot_in_time(seat, now);
            } else if self.seats[seat].played < self.referee.sealed(seat)
                && self.behind(seat, now) > PLAY_EVERY
            {
                // Nothing more comes from a playfield that has topped out.
                self.play_seat(seat, now);
            }
            self.note_lag(seat, now);
            let LiveSeat {
                card, deadlines, ..
            } = &self.seats[seat];
            if self.is_playing(seat) && self.behind(seat, now) > GRACE {
                too_slow.push(card.member);
            } else if deadlines
                .front()
                .is_some_and(|deadline| now > deadline.offered_at + GRACE)
            {
                self.forfeit(card.member, Reason::Overdue, now);
            }
        }
        too_slow
    }

    /// A member who has come back is sent its offers again, and has to take them first thing.
    pub fn renew_offers(&mut self, id: MemberId, now: Duration) {
        let take_by = self.tick_at(now + TAKE_OFFER_WITHIN);
        if let Some(seat) = self.seat_of(id) {
            for deadline in self.seats[seat].deadlines.iter_mut() {
                deadline.take_by = take_by;
            }
        }
    }

    /// In a crowd, sends a member the keys of these seats: those that it lacks, and then each batch as it comes.
    pub fn follow(&mut self, id: MemberId, wanted: &[(u8, Ticks)]) {
        let Some(crowd) = &mut self.crowd else { return };
        let mut seats = Vec::new();
        for &(seat, known) in wanted.iter().take(MAX_FOLLOWED) {
            if usize::from(seat) < self.seats.len() {
                let batch = self
                    .referee
                    .batch_after(seat.into(), known.min(self.referee.sealed(seat.into())));
                self.messages.push((
                    ToClient::Played {
                        round: self.number,
                        seat,
                        batch,
                    },
                    Hearers::Only(vec![id]),
                ));
                seats.push(seat.into());
            }
        }
        crowd.follow(id, seats);
    }

    pub fn aim(&mut self, id: MemberId, targeting: Targeting) {
        if let Some(seat) = self.seat_of(id) {
            self.referee.aim(seat, targeting);
        }
    }

    pub fn forfeit(&mut self, id: MemberId, why: Reason, now: Duration) {
        // Its game may have ended in what has not been played yet.
        for seat in 0..self.seats.len() {
            self.play_seat(seat, now);
        }
        let has_forfeited = self.seat_of(id).is_some_and(|seat| self.put_out(seat, why));
        let is_out_of_time = matches!(why, Reason::Lost | Reason::SlowClock | Reason::Overdue);
        let follows_blackout = self.blackout_at.is_some_and(|time| now < time + GRACE);
        self.is_void |= has_forfeited && is_out_of_time && follows_blackout;
    }

    pub fn take_messages(&mut self) -> Vec<(ToClient, Hearers)> {
        // The last placings are a result, and wait for the database.
        if !self.is_over() {
            for (index, (seat, refereed)) in
                self.seats.iter_mut().zip(self.referee.seats()).enumerate()
            {
                seat.standing.placing = refereed.placing;
                seat.standing.is_out = !refereed.is_in();
                seat.standing.knocked_out_by =
                    self.referee.knocked_out_by(index).map(|seat| seat as u8);
            }
        }
        if !self.seats.iter().map(|seat| &seat.standing).eq(&self.told) {
            self.told = self.seats.iter().map(|seat| seat.standing).collect();
            self.messages.push((
                ToClient::Standings {
                    round: self.number,
                    seats: self.told.clone(),
                },
                Hearers::All,
            ));
        }
        std::mem::take(&mut self.messages)
    }

    pub fn view(&self, own: Option<usize>) -> RoundView {
        let offers = own.into_iter().flat_map(|seat| {
            let untaken = self.referee.untaken(seat);
            (self.seats[seat].offers_made - untaken.len() as u32..).zip(untaken.iter().copied())
        });
        let log = |seat: usize| match self.crowd {
            Some(_) if Some(seat) != own => Batch::of(&[], Ticks::ZERO, Ticks::ZERO),
            _ => self.referee.batch_after(seat, Ticks::ZERO),
        };
        RoundView {
            number: self.number,
            ordinal: self.ordinal,
            seed: self.seed,
            starts_at: self.starts_at,
            seats: self.seats.iter().map(|seat| seat.card.clone()).collect(),
            logs: (0..self.seats.len()).map(log).collect(),
            offers: offers.collect(),
        }
    }

    pub fn was_seen_by(&self, id: MemberId) -> bool {
        self.outcome.as_ref().is_none_or(|(_, last)| id.0 <= last.0)
    }

    /// All that has been said of the round so far.
    pub fn catch_up(&self, id: MemberId) -> Vec<ToClient> {
        let so_far = [
            ToClient::Round(self.view(self.seat_of(id))),
            ToClient::Standings {
                round: self.number,
                seats: self.told.clone(),
            },
        ];
        so_far
            .into_iter()
            .chain(self.crowd.iter().map(|crowd| crowd.whole(self.number)))
            .chain(
                self.outcome
                    .iter()
                    .map(|(outcome, _)| ToClient::Outcome(outcome.clone())),
            )
            .collect()
    }
}
