//! Who is in a room: coming, dropping, coming back and leaving.

use std::{sync::Arc, time::Duration};

use super::{FEW, Room, Stage};
use crate::{
    coach::bot::BuiltIn,
    online::{
        protocol::{
            GRACE, Guest, Identity, MemberId, MemberView, Rating, Reason, RoomKind, RuleText,
            ToClient,
        },
        server::{
            database::{AccountId, Bout, STARTING_RATING},
            gate::Passes,
            outgoing::Outgoing,
            rated_seats::RatedSeat,
        },
    },
};

/// A client at the door.
#[derive(Clone)]
pub(in crate::online::server) struct Arrival {
    pub guest: Guest,
    pub account: AccountId,
    pub rating: Option<Rating>,
    pub outgoing: Outgoing,
    /// Its connection, which goes on counting against its address while its place is kept.
    pub passes: Passes,
    pub rated_seat: Option<Arc<RatedSeat>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::online::server) enum Way {
    Founding,
    ByCode,
    /// As the second of a quick match.
    Paired,
    /// To play or watch a tournament's match.
    ToMatch,
    /// To a place that has been kept for it.
    Back,
}

pub(super) struct Member {
    pub view: MemberView,
    pub presence: Presence,
    /// The server's own bots have none.
    pub account: Option<AccountId>,
    /// These two count against limits for as long as they are held.
    pub passes: Passes,
    pub _rated_seat: Option<Arc<RatedSeat>>,
}

pub(super) enum Presence {
    Here(Guest, Outgoing),
    /// Since when.
    Away(Guest, Duration),
    Bot(BuiltIn),
}

impl Presence {
    pub fn gone_away(&self, now: Duration) -> Self {
        match self {
            Self::Here(guest, _) => Self::Away(guest.clone(), now),
            Self::Away(guest, since) => Self::Away(guest.clone(), *since),
            Self::Bot(bot) => Self::Bot(*bot),
        }
    }
}

impl Member {
    pub fn guest(&self) -> Option<&Guest> {
        match &self.presence {
            Presence::Here(guest, _) | Presence::Away(guest, _) => Some(guest),
            Presence::Bot(_) => None,
        }
    }

    /// Whether a match could begin with it now.
    pub fn is_set(&self) -> bool {
        self.view.is_ready && !self.view.is_away
    }

    pub fn outgoing(&self) -> Option<&Outgoing> {
        if let Presence::Here(_, outgoing) = &self.presence {
            Some(outgoing)
        } else {
            None
        }
    }
}

/// Somebody with no rating counts as a newcomer does.
pub(in crate::online::server) fn points_of(rating: Option<Rating>) -> i32 {
    rating.map_or(STARTING_RATING, |rating| rating.points)
}

impl Room {
    pub(super) fn member(&self, id: MemberId) -> Option<&Member> {
        self.members.iter().find(|member| member.view.id == id)
    }

    pub(super) fn member_mut(&mut self, id: MemberId) -> Option<&mut Member> {
        self.members.iter_mut().find(|member| member.view.id == id)
    }

    /// `None` for a connection that has been put out or replaced.
    pub(super) fn member_at(&self, outgoing: &Outgoing) -> Option<MemberId> {
        let member = self
            .members
            .iter()
            .find(|member| member.outgoing().is_some_and(|own| own.is(outgoing)))?;
        Some(member.view.id)
    }

    pub(super) fn seated(&self) -> impl Iterator<Item = &Member> {
        self.members.iter().filter(|member| member.view.is_seated)
    }

    pub(super) fn has_free_seat(&self) -> bool {
        self.seated().count() < self.config.settings.seats.into()
    }

    pub(super) fn has_place_to_watch(&self) -> bool {
        self.members.len() - self.seated().count() < self.services.max_spectators
    }

    pub fn enter(&mut self, arrival: &Arrival, way: Way, now: Duration) -> Result<(), Reason> {
        let kept_place = self.kept_place(arrival, way, now);
        let id = match kept_place {
            Some(id) => self.take_back(id, arrival, now),
            None => self.admit(arrival, way, now)?,
        };
        self.show_around(id, &arrival.outgoing, kept_place.is_some());
        self.settle(now);
        arrival.outgoing.send(&ToClient::Room(self.view()));
        self.is_shown_unevenly |= self.members.len() > FEW;
        Ok(())
    }

    /// A name has one place in a room. A game that was killed and started again gets it back.
    fn kept_place(&mut self, arrival: &Arrival, way: Way, now: Duration) -> Option<MemberId> {
        let is_own = |member: &&Member| {
            member.account == Some(arrival.account)
                && member.view.identity.is_bot() == arrival.guest.is_bot
                && member.view.is_screen == arrival.guest.is_screen
        };
        let member = self.members.iter().find(is_own)?;
        let id = member.view.id;
        if member.guest()?.visit == arrival.guest.visit
            || way == Way::ByCode && self.config.kind == RoomKind::Hosted
            || way == Way::ToMatch && self.config.bout.is_some()
        {
            return Some(id);
        }
        if way != Way::Back || !member.view.is_away {
            return None;
        }
        // Whoever asks for a quick match does not want the results of their last.
        if self.config.kind == RoomKind::Quick && self.stage == Stage::Lobby && !self.is_seeking() {
            self.remove(id, Reason::Left, now);
            return None;
        }
        Some(id)
    }

    fn admit(&mut self, arrival: &Arrival, way: Way, now: Duration) -> Result<MemberId, Reason> {
        match (way, &self.config.kind) {
            (Way::Founding, _)
            | (Way::ByCode, RoomKind::Hosted)
            | (Way::ToMatch, RoomKind::Tournament(_)) => {}
            (Way::Paired, _) if self.suits_as_opponent(arrival) => self.ask_both_to_confirm(now),
            (Way::Back, _) => return Err(Reason::Lost),
            (Way::ByCode | Way::Paired | Way::ToMatch, _) => return Err(Reason::NoSuchRoom),
        }
        self.barred.retain(|&(_, until)| now < until);
        if self
            .barred
            .iter()
            .any(|&(account, _)| account == arrival.account)
        {
            return Err(Reason::Removed);
        }
        let may_sit = self.may_sit(&arrival.guest, arrival.account, arrival.rating);
        let is_seated = may_sit.is_ok() && self.free_a_seat();
        // A bot has come to play, and would wait for ever among the spectators.
        if !is_seated && (arrival.guest.is_bot || !self.has_place_to_watch()) {
            return Err(may_sit.err().unwrap_or(Reason::RoomFull));
        }
        let view = self.view_of_newcomer(arrival.guest.identity());
        self.members.push(Member {
            view: MemberView {
                rating: arrival.rating,
                is_seated,
                is_waiting: !is_seated
                    && may_sit.is_ok()
                    && self.members.iter().any(Member::is_filler),
                is_screen: arrival.guest.is_screen,
                wins: self
                    .tally
                    .get(&arrival.account)
                    .copied()
                    .unwrap_or_default(),
                ..view
            },
            presence: Presence::Here(arrival.guest.clone(), arrival.outgoing.clone()),
            account: Some(arrival.account),
            passes: arrival.passes.clone(),
            _rated_seat: arrival.rated_seat.clone(),
        });
        Ok(MemberId(self.members_ever))
    }

    /// Whether it may have a seat, if there is one.
    pub(super) fn may_sit(
        &self,
        guest: &Guest,
        account: AccountId,
        rating: Option<Rating>,
    ) -> Result<(), Reason> {
        let has_a_seat = self.seated().any(|member| member.account == Some(account));
        let is_left_out = |bout: &Bout| !bout.players.contains(&account) || has_a_seat;
        if guest.is_screen || self.config.bout.as_ref().is_some_and(is_left_out) {
            return Err(Reason::RoomFull);
        }
        let is_in_range = self.config.settings.ratings.contains(points_of(rating));
        is_in_range.then_some(()).ok_or(Reason::OutOfRange)
    }

    pub(super) fn view_of_newcomer(&mut self, identity: Identity) -> MemberView {
        self.members_ever += 1;
        MemberView {
            id: MemberId(self.members_ever),
            identity,
            rating: None,
            is_seated: false,
            is_waiting: false,
            is_screen: false,
            wins: 0,
            is_ready: matches!(self.config.kind, RoomKind::Ranked(_)),
            is_away: false,
            team: None,
            handicap: Default::default(),
            targeting: Default::default(),
        }
    }

    fn take_back(
        &mut self,
        id: MemberId,
        Arrival {
            guest,
            outgoing,
            passes,
            ..
        }: &Arrival,
        now: Duration,
    ) -> MemberId {
        let Some(member) = self.member_mut(id) else {
            return id;
        };
        if let Some(old) = member.outgoing().filter(|old| !old.is(outgoing)) {
            old.close(Reason::Replaced);
        }
        member.presence = Presence::Here(guest.clone(), outgoing.clone());
        member.passes = passes.clone();
        member.view.is_away = false;
        if let Some(round) = &mut self.round {
            round.renew_offers(id, now);
            // What was on its way is lost, so it has to say again what it has.
            round.follow(id, &[]);
        }
        id
    }

    /// Sends all that a member needs, whatever it has missed.
    fn show_around(&self, id: MemberId, outgoing: &Outgoing, is_back: bool) {
        outgoing.send(&ToClient::Entered {
            code: self.code.clone(),
            you: id,
            is_back,
        });
        outgoing.send(&ToClient::Rules(RuleText::of(&self.config.rules)));
        let is_on = matches!(self.stage, Stage::Playing | Stage::Storing);
        if let Some(round) = self
            .round
            .as_ref()
            .filter(|round| is_on || is_back && round.was_seen_by(id))
        {
            for message in round.catch_up(id).iter() {
                outgoing.send(message);
            }
        }
    }

    /// The connection has dropped. The member keeps its place for a while.
    pub fn lose(&mut self, outgoing: &Outgoing, now: Duration) {
        if let Some(id) = self.member_at(outgoing) {
            self.mark_away(id, now);
            self.settle(now);
        }
    }

    pub(super) fn mark_away(&mut self, id: MemberId, now: Duration) {
        if let Some(member) = self.member_mut(id) {
            member.presence = member.presence.gone_away(now);
            member.view.is_away = true;
        }
    }

    pub fn leave(&mut self, outgoing: &Outgoing, why: Reason, now: Duration) {
        if let Some(id) = self.member_at(outgoing) {
            self.remove(id, why, now);
            self.settle(now);
        }
    }

    pub(super) fn remove(&mut self, id: MemberId, why: Reason, now: Duration) {
        if let Some(index) = self.members.iter().position(|member| member.view.id == id) {
            let member = self.members.remove(index);
            self.note_walk_out(member, why);
        }
        if let Some(round) = &mut self.round {
            round.follow(id, &[]);
            round.forfeit(id, why, now);
        }
    }

    pub(super) fn give_up_on_absentees(&mut self, now: Duration) {
        let is_gone = |member: &&Member| matches!(member.presence, Presence::Away(_, since) if now >= since + GRACE);
        let gone: Vec<MemberId> = self
            .members
            .iter()
            .filter(is_gone)
            .map(|member| member.view.id)
            .collect();
        for id in gone {
            self.remove(id, Reason::Lost, now);
        }
    }

    /// Puts everybody out. A round that is on is void.
    pub fn close(&mut self, why: Reason) {
        self.tell_all(&ToClient::Outside(why));
        self.members.clear();
        if self.stage != Stage::Storing {
            self.void_round();
        }
    }
}
