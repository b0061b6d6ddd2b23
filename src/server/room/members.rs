//! Who is in a room: coming, dropping, coming back and leaving.

use std::time::Duration;

use super::{Room, Stage};
use crate::{
    bot::Opponent,
    net::{GRACE, Guest, Identity, MemberId, MemberView, Reason, RoomKind, RuleText, ToClient},
    server::{gate::Passes, outlet::Outlet},
};

/// A client at the door.
#[derive(Clone)]
pub(in crate::server) struct Arrival {
    pub guest: Guest,
    pub rating: Option<i32>,
    pub outlet: Outlet,
    /// Its connection, which goes on counting against its address while its place is kept.
    pub passes: Passes,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::server) enum Way {
    Founding,
    ByCode,
    /// As the second of a quick match.
    Paired,
    /// After its connection has dropped.
    Back,
}

pub(super) struct Member {
    pub view: MemberView,
    pub presence: Presence,
    passes: Passes,
}

pub(super) enum Presence {
    Here(Guest, Outlet),
    /// Since when.
    Away(Guest, Duration),
    Bot(Opponent),
}

impl Member {
    pub fn guest(&self) -> Option<&Guest> {
        match &self.presence {
            Presence::Here(guest, _) | Presence::Away(guest, _) => Some(guest),
            Presence::Bot(_) => None,
        }
    }

    pub fn outlet(&self) -> Option<&Outlet> {
        if let Presence::Here(_, outlet) = &self.presence { Some(outlet) } else { None }
    }
}

impl Room {
    pub(super) fn member(&self, id: MemberId) -> Option<&Member> {
        self.members.iter().find(|member| member.view.id == id)
    }

    pub(super) fn member_mut(&mut self, id: MemberId) -> Option<&mut Member> {
        self.members.iter_mut().find(|member| member.view.id == id)
    }

    /// `None` for a connection that has been put out or replaced.
    pub(super) fn member_at(&self, outlet: &Outlet) -> Option<MemberId> {
        let member = self.members.iter().find(|member| member.outlet().is_some_and(|own| own.is(outlet)))?;
        Some(member.view.id)
    }

    pub(super) fn seated(&self) -> impl Iterator<Item = &Member> {
        self.members.iter().filter(|member| member.view.is_seated)
    }

    pub(super) fn has_free_seat(&self) -> bool {
        self.seated().count() < self.charter.settings.seats.into()
    }

    pub(super) fn has_place_to_watch(&self) -> bool {
        self.members.len() - self.seated().count() < self.means.max_spectators
    }

    pub(super) fn enter(&mut self, arrival: &Arrival, way: Way, now: Duration) -> Result<(), Reason> {
        let is_same_visit = |guest: &Guest| guest.visit == arrival.guest.visit && guest.name == arrival.guest.name;
        let known = self.members.iter().find(|member| member.guest().is_some_and(is_same_visit));
        let (id, is_back) = match known {
            Some(member) => (member.view.id, true),
            None => (self.admit(arrival, way)?, false),
        };
        if is_back {
            self.take_back(id, arrival, now);
        }
        self.show_around(id, &arrival.outlet, is_back);
        self.shown = None;
        self.settle(now);
        Ok(())
    }

    fn admit(&mut self, Arrival { guest, rating, outlet, passes }: &Arrival, way: Way) -> Result<MemberId, Reason> {
        let is_opponent = |other: &Guest| other.is_bot == guest.is_bot && other.name.key() != guest.name.key();
        match (way, &self.charter.kind) {
            (Way::Founding, _) | (Way::ByCode | Way::Back, RoomKind::Hosted) => {}
            (Way::Paired, _)
                if self.is_seeking()
                    && matches!(&self.members[0].presence, Presence::Here(other, _) if is_opponent(other)) => {}
            (Way::Back, _) => return Err(Reason::Lost),
            (Way::ByCode | Way::Paired, _) => return Err(Reason::NoSuchRoom),
        }
        if self.barred.contains(&guest.name.key()) {
            return Err(Reason::Removed);
        }
        // A bot has come to play, and would wait for ever among the spectators.
        if !self.has_free_seat() && (guest.is_bot || !self.has_place_to_watch()) {
            return Err(Reason::RoomFull);
        }
        Ok(self.add_member(guest.identity(), *rating, Presence::Here(guest.clone(), outlet.clone()), passes.clone()))
    }

    pub(super) fn add_member(
        &mut self,
        identity: Identity,
        rating: Option<i32>,
        presence: Presence,
        passes: Passes,
    ) -> MemberId {
        self.members_ever += 1;
        let view = MemberView {
            id: MemberId(self.members_ever),
            is_seated: self.has_free_seat(),
            is_ready: self.charter.kind != RoomKind::Hosted || matches!(presence, Presence::Bot(_)),
            is_away: false,
            team: None,
            handicap: Default::default(),
            targeting: Default::default(),
            identity,
            rating,
        };
        self.members.push(Member { view, presence, passes });
        MemberId(self.members_ever)
    }

    fn take_back(&mut self, id: MemberId, Arrival { guest, outlet, passes, .. }: &Arrival, now: Duration) {
        let Some(member) = self.member_mut(id) else { return };
        if let Some(old) = member.outlet().filter(|old| !old.is(outlet)) {
            old.close(Reason::Replaced);
        }
        member.presence = Presence::Here(guest.clone(), outlet.clone());
        member.passes = passes.clone();
        member.view.is_away = false;
        if let Some(round) = &mut self.round {
            round.renew_offers(id, now);
        }
    }

    /// Sends all that a member needs, whatever it has missed.
    fn show_around(&self, id: MemberId, outlet: &Outlet, is_back: bool) {
        outlet.send(&ToClient::Entered { code: self.code.clone(), you: id, is_back });
        outlet.send(&ToClient::Rules(RuleText::of(&self.charter.rules)));
        let is_on = matches!(self.stage, Stage::Playing | Stage::Storing);
        if let Some(round) = self.round.as_ref().filter(|round| is_on || is_back && round.was_seen_by(id)) {
            round.catch_up(id).iter().for_each(|message| outlet.send(message));
        }
    }

    /// The connection has dropped. The member keeps its place for a while.
    pub(super) fn lose(&mut self, outlet: &Outlet, now: Duration) {
        if let Some(id) = self.member_at(outlet) {
            self.mark_away(id, now);
            self.settle(now);
        }
    }

    pub(super) fn mark_away(&mut self, id: MemberId, now: Duration) {
        if let Some(member) = self.member_mut(id)
            && let Presence::Here(guest, _) = &member.presence
        {
            member.presence = Presence::Away(guest.clone(), now);
            member.view.is_away = true;
        }
    }

    pub(super) fn leave(&mut self, outlet: &Outlet, why: Reason, now: Duration) {
        if let Some(id) = self.member_at(outlet) {
            self.remove(id, why, now);
            self.settle(now);
        }
    }

    pub(super) fn remove(&mut self, id: MemberId, why: Reason, now: Duration) {
        self.members.retain(|member| member.view.id != id);
        if let Some(round) = &mut self.round {
            round.forfeit(id, why, now);
        }
    }

    pub(super) fn give_up_on_absentees(&mut self, now: Duration) {
        let is_gone = |member: &&Member| matches!(member.presence, Presence::Away(_, since) if now >= since + GRACE);
        let gone: Vec<MemberId> = self.members.iter().filter(is_gone).map(|member| member.view.id).collect();
        for id in gone {
            self.remove(id, Reason::Lost, now);
        }
    }

    /// The host stays while it is in the room. A bot is host only until a person comes.
    pub(super) fn keep_a_host(&mut self) {
        let guests = self.members.iter().filter(|member| member.guest().is_some()).map(|member| &member.view);
        let best = guests.min_by_key(|view| (view.identity.is_bot(), Some(view.id) != self.host, view.is_away));
        self.host = best.map(|view| view.id).filter(|_| self.charter.kind == RoomKind::Hosted);
    }
}
