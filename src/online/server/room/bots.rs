//! The server's own bots: their seats in a room, and their play in a round.

use std::time::Duration;

use super::{
    Room,
    members::{Member, Presence},
    round::LiveRound,
};
use crate::{
    coach::bot::BuiltIn,
    game::{rules::Ticks, versus::Dispatch},
    online::protocol::{Identity, MemberId, MemberView, Reason},
};

/// What a bot that searches much counts as, against the server's limit.
const STRONG_BOT_LOAD: usize = 4;
/// The language files have this many.
const NICKNAMES: usize = 120;
/// Bots that are left alone play by turns, each for this long.
const HURRIED_TURN_MS: u32 = 500;
/// So many turns are played before the room sees to its members again.
const HURRIED_TURNS_AT_ONCE: usize = 2000;

fn load_of(bot: BuiltIn) -> usize {
    if bot.suits_a_crowd() {
        1
    } else {
        STRONG_BOT_LOAD
    }
}

impl Member {
    pub fn bot(&self) -> Option<BuiltIn> {
        if let Presence::Bot(bot) = self.presence {
            Some(bot)
        } else {
            None
        }
    }

    pub fn is_filler(&self) -> bool {
        matches!(self.view.identity, Identity::Filler(..))
    }
}

impl Room {
    /// What its bots count against the server's limit.
    pub(super) fn bot_load(&self) -> usize {
        self.members
            .iter()
            .filter_map(Member::bot)
            .map(load_of)
            .sum()
    }

    pub(super) fn add_bot(&mut self, bot: BuiltIn, identity: Identity) -> Result<(), Reason> {
        if !self.has_free_seat() {
            return Err(Reason::RoomFull);
        }
        if self.bot_load() + load_of(bot) > self.services.max_bots || !bot.suits_a_server() {
            return Err(Reason::TooManyBots);
        }
        let view = MemberView {
            is_seated: true,
            is_ready: true,
            ..self.view_of_newcomer(identity)
        };
        self.members.push(Member {
            view,
            presence: Presence::Bot(bot),
            account: None,
            passes: Vec::new(),
            _rated_seat: None,
        });
        Ok(())
    }

    /// Every strength up to `strongest` takes its turn, so that there is somebody for everybody to beat.
    pub(super) fn fill_seats(&mut self, strongest: BuiltIn) -> Result<(), Reason> {
        let mut ladder = BuiltIn::ladder();
        ladder.truncate(ladder.iter().take_while(|&&bot| bot != strongest).count() + 1);
        ladder.retain(|bot| bot.suits_a_crowd());
        let is_taken = |nickname: u8| {
            self.members.iter().any(|member| matches!(member.view.identity, Identity::Filler(_, own) if own == nickname))
        };
        // A stride with no factor in common with their number visits them all, and neighbours differ in both words.
        let in_turn = (0..NICKNAMES).map(|turn| (turn * 37 % NICKNAMES) as u8);
        let free: Vec<u8> = in_turn.filter(|&nickname| !is_taken(nickname)).collect();
        let seats = usize::from(self.config.settings.seats) - self.seated().count();
        if seats == 0 {
            return Err(Reason::RoomFull);
        }
        let mut fillers = ladder.iter().rev().cycle().zip(free).take(seats);
        fillers.try_for_each(|(&bot, nickname)| self.add_bot(bot, Identity::Filler(bot, nickname)))
    }

    pub(super) fn remove_bots(&mut self) {
        self.members.retain(|member| member.bot().is_none());
    }

    /// Returns whether there is a free seat now. A filler leaves for it, unless it is playing.
    pub(super) fn free_a_seat(&mut self) -> bool {
        let can_go = |member: &Member| member.is_filler() && !self.is_in_match(member.view.id);
        if !self.has_free_seat()
            && let Some(index) = self.members.iter().rposition(can_go)
        {
            self.members.remove(index);
        }
        self.has_free_seat()
    }

    pub(super) fn seat_the_waiting(&mut self) {
        let waiting = self.members.iter().filter(|member| member.view.is_waiting);
        for id in waiting
            .map(|member| member.view.id)
            .collect::<Vec<MemberId>>()
        {
            // One who cannot sit yet goes on waiting.
            let _ = self.sit(id, true);
        }
    }
}

impl LiveRound {
    pub fn has_bots(&self) -> bool {
        self.seats.iter().any(|seat| seat.pilot.is_some())
    }

    /// Whether all who came to play are out. A round that never had anybody else is there to be watched.
    pub fn is_left_to_bots(&self) -> bool {
        let guests = || (0..self.seats.len()).filter(|&seat| self.seats[seat].account.is_some());
        let are_all_out = guests().next().is_some() && !guests().any(|seat| self.is_playing(seat));
        self.hurried_to.is_some()
            || are_all_out && self.has_bots() && !self.referee.is_nearly_over()
    }

    /// Plays the rest of the round as fast as it can be played.
    pub fn hurry_bots(&mut self) {
        let seats = 0..self.seats.len();
        let sent: Vec<Ticks> = seats
            .clone()
            .map(|seat| self.referee.sealed(seat))
            .collect();
        if self.hurried_to.is_none() {
            for (number, pilot) in
                (0..).zip(self.seats.iter_mut().filter_map(|seat| seat.pilot.as_mut()))
            {
                pilot.hurry(self.seed ^ number);
            }
        }
        let mut due = self
            .hurried_to
            .or(sent.iter().copied().max())
            .unwrap_or_default();
        let mut turns = 0;
        while turns < HURRIED_TURNS_AT_ONCE && !self.is_over() {
            due += self.rate.ticks(HURRIED_TURN_MS);
            turns += 1;
            for seat in seats.clone() {
                if self.is_playing(seat) {
                    self.play_bot(seat, due);
                    turns += 1;
                }
            }
        }
        self.hurried_to = Some(due);
        for seat in seats {
            self.pass_on(seat, self.referee.batch_after(seat, sent[seat]));
        }
    }

    pub fn play_bot_in_time(&mut self, seat: usize, now: Duration) {
        let sent = self.referee.sealed(seat);
        let dispatches = self.play_bot(seat, self.tick_at(now));
        self.pass_on(seat, self.referee.batch_after(seat, sent));
        self.offer(&dispatches, now);
    }

    fn play_bot(&mut self, seat: usize, due: Ticks) -> Vec<Dispatch> {
        self.allow_work(seat, due);
        let Some(pilot) = &mut self.seats[seat].pilot else {
            return Vec::new();
        };
        let dispatches = self.referee.play_bot(seat, pilot, due);
        self.put_out_if_overworked(seat);
        dispatches
    }
}
