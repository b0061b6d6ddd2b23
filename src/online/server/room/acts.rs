//! What members do, and what only the host may.

use std::{cmp::Reverse, time::Duration};

use super::{
    Room, Stage,
    members::{Member, points_of},
};
use crate::{
    game::{
        replay::Team,
        rules::Rules,
        versus::{Handicap, Targeting, is_crowd},
    },
    online::protocol::{
        Act, CHAT_CHARS, HostAct, Identity, KICK_MINUTES, MAX_ATTACK_PERCENT, MAX_TEAMS, MemberId,
        MemberView, Reason, RoomKind, RoomSettings, RuleText, ToClient, plain_line,
    },
};

/// Removing more names than this from one room forgets the earliest.
const MAX_BARRED: usize = 200;

impl Room {
    pub(super) fn act(&mut self, id: MemberId, act: Act, now: Duration) -> Result<(), Reason> {
        // A window follows seats by itself.
        if !matches!(act, Act::Follow(_)) {
            self.note_activity(id);
        }
        match act {
            // A ranked game is begun by wishing for one, which also finds the day's seed.
            Act::Ready(_) if matches!(self.config.kind, RoomKind::Ranked(_)) => {
                return Err(Reason::NotNow);
            }
            Act::Ready(is_ready) => {
                self.change_member(id, |view| view.is_ready = is_ready && view.is_seated)
            }
            Act::Sit(wants_seat) => self.sit(id, wants_seat)?,
            Act::Say(text) => self.say(id, &text),
            Act::Aim(targeting) => self.aim(id, targeting),
            Act::Follow(seats) => self
                .round
                .iter_mut()
                .for_each(|round| round.follow(id, &seats)),
            Act::GiveUp => self
                .round
                .iter_mut()
                .for_each(|round| round.forfeit(id, Reason::GaveUp, now)),
            Act::Host(act) => self.act_as_host(id, act, now)?,
        }
        Ok(())
    }

    fn change_member(&mut self, id: MemberId, change: impl FnOnce(&mut MemberView)) {
        if let Some(member) = self.member_mut(id) {
            change(&mut member.view);
        }
    }

    pub(super) fn sit(&mut self, id: MemberId, wants_seat: bool) -> Result<(), Reason> {
        if !wants_seat {
            self.change_member(id, |view| view.is_waiting = false);
        }
        let Some(member) = self
            .member(id)
            .filter(|member| member.view.is_seated != wants_seat)
        else {
            return Ok(());
        };
        if self.config.kind != RoomKind::Hosted || self.is_in_match(id) {
            return Err(Reason::NotNow);
        }
        if let Some((guest, account)) = member.guest().zip(member.account)
            && wants_seat
        {
            self.may_sit(guest, account, member.view.rating)?;
        }
        let has_place = if wants_seat {
            self.free_a_seat()
        } else {
            self.has_place_to_watch()
        };
        let can_wait = wants_seat && self.members.iter().any(Member::is_filler);
        if !has_place && !can_wait {
            return Err(Reason::RoomFull);
        }
        self.change_member(id, |view| {
            view.is_seated = wants_seat && has_place;
            view.is_waiting = !has_place;
            view.is_ready = false;
        });
        Ok(())
    }

    fn say(&self, id: MemberId, text: &str) {
        let text = plain_line(text, CHAT_CHARS);
        if let Some(member) = self.member(id)
            && !text.is_empty()
        {
            self.tell_all(&ToClient::Chat {
                from: member.view.identity.clone(),
                text,
            });
        }
    }

    fn aim(&mut self, id: MemberId, targeting: Targeting) {
        if self.member(id).is_some_and(|member| member.view.is_seated) {
            self.change_member(id, |view| view.targeting = targeting);
        }
        // A crowd changes its aims all the time, and nobody else needs to hear of it.
        if let Some((shown, _)) = &mut self.shown
            && is_crowd(self.members.len())
            && let Some(view) = shown.members.iter_mut().find(|view| view.id == id)
        {
            view.targeting = targeting;
        }
        if let Some(round) = &mut self.round {
            round.aim(id, targeting);
        }
    }

    fn may_set_up(&self, id: MemberId) -> Result<(), Reason> {
        match (self.host == Some(id), self.stage) {
            (false, _) => Err(Reason::NotHost),
            (true, Stage::Lobby) => Ok(()),
            (true, _) => Err(Reason::NotNow),
        }
    }

    fn act_as_host(&mut self, id: MemberId, act: HostAct, now: Duration) -> Result<(), Reason> {
        match act {
            HostAct::Remove(member) if self.idle_host == Some(member) => {
                return Err(Reason::NotHost);
            }
            HostAct::Remove(member) if self.host == Some(id) => self.put_out(id, member, now),
            HostAct::CallOff if self.host == Some(id) => self.call_off()?,
            _ if let Err(reason) = self.may_set_up(id) => return Err(reason),
            HostAct::Start => self.start_early(id, now)?,
            HostAct::Configure(settings) => self.configure(settings.within_limits()),
            HostAct::AddBot(bot) => self.add_bot(bot, Identity::HouseBot(bot))?,
            HostAct::FillSeats(strongest) => self.fill_seats(strongest)?,
            HostAct::RemoveBots => self.remove_bots(),
            HostAct::SplitTeams(teams) => self.split_teams(teams.min(MAX_TEAMS)),
            HostAct::Arrange {
                member,
                team,
                handicap,
            } => self.arrange(member, team, handicap),
            // The connection reads the rules first, and they come as `MemberMessage::ChooseRules`.
            HostAct::ChooseRules(_) | HostAct::Remove(_) | HostAct::CallOff => {}
        }
        Ok(())
    }

    /// Whoever got ready agreed to the match as it was: to its length, and to who may see it.
    fn configure(&mut self, settings: RoomSettings) {
        let staying = self.seated().filter(|member| !member.is_filler()).count();
        let seats = settings.seats.max(staying as u8);
        while self.seated().count() > seats.into()
            && let Some(index) = self.members.iter().rposition(Member::is_filler)
        {
            self.members.remove(index);
        }
        let old = &self.config.settings;
        if (settings.wins_needed, settings.is_listed, seats)
            != (old.wins_needed, old.is_listed, old.seats)
        {
            self.ask_all_to_get_ready();
        }
        self.config.settings = RoomSettings { seats, ..settings };
        for member in self
            .members
            .iter_mut()
            .filter(|member| member.account.is_some())
        {
            if !self
                .config
                .settings
                .ratings
                .contains(points_of(member.view.rating))
            {
                member.view.is_seated = false;
                member.view.is_waiting = false;
                member.view.is_ready = false;
            }
        }
    }

    /// Teams pick by strength, and the one that picked last then picks first.
    fn split_teams(&mut self, teams: u8) {
        let mut players: Vec<&mut Member> = self
            .members
            .iter_mut()
            .filter(|member| member.view.is_seated)
            .collect();
        let strength = |member: &Member| match member.bot() {
            Some(bot) => (false, bot.strength().attack_per_minute as i32),
            None => (true, points_of(member.view.rating)),
        };
        players.sort_by_key(|member| Reverse(strength(member)));
        let mut picks = (0..teams).chain((0..teams).rev()).cycle().map(Team);
        for player in players {
            player.view.team = if teams < 2 { None } else { picks.next() };
        }
        self.ask_all_to_get_ready();
    }

    fn arrange(&mut self, id: MemberId, team: Option<Team>, handicap: Handicap) {
        self.change_member(id, |view| {
            view.team = team.map(|Team(number)| Team(number % MAX_TEAMS));
            view.handicap = Handicap {
                attack_percent: handicap.attack_percent.min(MAX_ATTACK_PERCENT),
            };
        });
        self.ask_all_to_get_ready();
    }

    /// Nobody has agreed to the new rules yet.
    pub(super) fn choose_rules(&mut self, id: MemberId, rules: &Rules) -> Result<(), Reason> {
        self.may_set_up(id)?;
        self.config.set_rules(rules);
        self.round = None;
        self.ask_all_to_get_ready();
        self.tell_all(&ToClient::Rules(RuleText::of(rules)));
        Ok(())
    }

    pub(super) fn ask_all_to_get_ready(&mut self) {
        for member in &mut self.members {
            member.view.is_ready = member.guest().is_none();
        }
    }

    fn put_out(&mut self, host: MemberId, id: MemberId, now: Duration) {
        let account_of = |id: MemberId| self.member(id)?.account;
        let barred = account_of(id).filter(|&account| Some(account) != account_of(host));
        if let Some(outgoing) = self.member(id).and_then(|member| member.outgoing()) {
            outgoing.send(&ToClient::Outside(Reason::Removed));
        }
        self.barred
            .extend(barred.map(|account| (account, now + Duration::from_secs(60 * KICK_MINUTES))));
        self.barred
            .drain(..self.barred.len().saturating_sub(MAX_BARRED));
        self.remove(id, Reason::Removed, now);
    }
}
