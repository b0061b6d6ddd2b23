//! A room's way from its lobby through the rounds of a match, and back.

use std::time::Duration;

use super::{Room, members::Member, round::LiveRound};
use crate::{
    game::{replay::Batch, versus::Scoreboard},
    online::{
        protocol::{MemberId, Reason, RoomKind, RoundNumber, ToClient},
        server::{database::Receipt, limits::MAX_ROUNDS_IN_A_MATCH},
    },
};

const COUNTDOWN: Duration = Duration::from_secs(3);
/// A solo player tries again and again.
const SOLO_COUNTDOWN: Duration = Duration::from_secs(2);
const INTERVAL: Duration = Duration::from_secs(6);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Stage {
    Lobby,
    /// A quick match has been paired, and waits for both to get ready.
    Confirming {
        until: Duration,
    },
    Playing,
    /// The round is over, and nobody is told how until it is in the database.
    Storing,
    Interval {
        until: Duration,
    },
}

pub(super) fn has_two_sides<'a>(members: impl Iterator<Item = &'a Member>) -> bool {
    let teams: Vec<_> = members.map(|member| member.view.team).collect();
    teams.len() >= 2 && teams.iter().any(|team| team.is_none() || *team != teams[0])
}

impl Room {
    pub(super) fn is_in_match(&self, id: MemberId) -> bool {
        self.stage != Stage::Lobby && self.score.contestants().any(|member| member == id)
    }

    pub(super) fn has_played(&self) -> bool {
        self.score.contestants().next().is_some()
    }

    /// Those of the match who are still in the room.
    fn contestants(&self) -> impl Iterator<Item = &Member> {
        self.score.contestants().filter_map(|id| self.member(id))
    }

    pub(super) fn start_if_due(&mut self, now: Duration) {
        match self.stage {
            Stage::Lobby | Stage::Confirming { .. }
                if self.is_all_set() || self.starts_at.is_some_and(|time| now >= time) =>
            {
                if let Err(reason) = self.start_match(now) {
                    self.tell_all(&ToClient::Refused(reason));
                    self.ask_all_to_get_ready();
                }
            }
            Stage::Confirming { until } if now >= until || self.members.len() < 2 => {
                self.call_off_pairing()
            }
            Stage::Interval { .. } if self.is_decider_forfeited() => self.forfeit_decider(now),
            Stage::Interval { .. } if !has_two_sides(self.contestants()) => {
                self.add_to_tally();
                self.end_match();
            }
            Stage::Interval { until } if now >= until => self.start_next_round(now),
            _ => {}
        }
    }

    /// All are ready, and the room is full or has played before. So only a first match waits for more to come.
    fn is_all_set(&self) -> bool {
        let is_rematch = self.has_played();
        // Fillers only keep seats warm, so a host who watches is still waiting for people.
        let is_host_playing = self
            .seated()
            .any(|member| Some(member.view.id) == self.host);
        let is_full =
            !self.has_free_seat() && (is_host_playing || !self.seated().any(Member::is_filler));
        let is_solo = matches!(self.config.kind, RoomKind::Ranked(_));
        self.seated().all(Member::is_set) && !self.is_bout_decided()
            // Bots alone would play on and on by themselves.
            && self.seated().any(|member| member.guest().is_some())
            && (is_solo || has_two_sides(self.seated()))
            && (is_full || is_rematch)
    }

    pub(super) fn start_early(&mut self, host: MemberId, now: Duration) -> Result<(), Reason> {
        if !has_two_sides(self.seated()) {
            return Err(Reason::NeedsOpponent);
        }
        if self
            .seated()
            .any(|member| member.view.id != host && !member.is_set())
        {
            return Err(Reason::NotReady);
        }
        if let Some(host) = self.member_mut(host) {
            host.view.is_ready = host.view.is_seated;
        }
        self.start_match(now)
    }

    /// A round that is being stored counts, so the host has to ask again in a moment.
    pub(super) fn call_off(&mut self) -> Result<(), Reason> {
        match self.stage {
            Stage::Playing => self.void_round(),
            Stage::Interval { .. } => self.end_match(),
            _ => return Err(Reason::NotNow),
        }
        self.tell_all(&ToClient::Refused(Reason::CalledOff));
        Ok(())
    }

    /// Whoever is not ready sits it out.
    fn start_match(&mut self, now: Duration) -> Result<(), Reason> {
        let permits = self
            .services
            .bots
            .clone()
            .try_acquire_many_owned(self.bot_load() as u32);
        self.bots_at_play = Some(permits.map_err(|_| Reason::TooManyBots)?);
        let players = self
            .seated()
            .filter(|member| member.is_set())
            .map(|member| member.view.id);
        self.score = Scoreboard::new(
            players,
            self.config.settings.wins_needed,
            MAX_ROUNDS_IN_A_MATCH as usize,
        );
        self.take_up_score();
        let played = self
            .config
            .bout
            .iter()
            .flat_map(|bout| bout.wins)
            .map(u32::from);
        self.start_round(1 + played.sum::<u32>(), now);
        Ok(())
    }

    pub(super) fn start_next_round(&mut self, now: Duration) {
        self.start_round(
            self.round.as_ref().map_or(1, |round| round.ordinal + 1),
            now,
        );
    }

    fn start_round(&mut self, ordinal: u32, now: Duration) {
        self.rounds_ever = RoundNumber(self.rounds_ever.0 + 1);
        let seed = self.config.seed.unwrap_or_else(&mut self.services.seeds);
        let seats: Vec<(&Member, u8)> = self
            .contestants()
            .map(|member| (member, self.score.wins(member.view.id)))
            .collect();
        let starts_at = now
            + if seats.len() == 1 {
                SOLO_COUNTDOWN
            } else {
                COUNTDOWN
            };
        let round = LiveRound::new(
            self.rounds_ever,
            ordinal,
            &self.config.rules,
            seed,
            &seats,
            starts_at,
        );
        self.tell_all(&ToClient::Round(round.view(None)));
        self.round = Some(round);
        self.stage = Stage::Playing;
    }

    pub(super) fn play(&mut self, id: MemberId, number: RoundNumber, batch: &Batch, now: Duration) {
        let Some(round) = self.round.as_mut().filter(|round| round.number == number) else {
            return;
        };
        match round.play(id, batch, now) {
            Ok(()) => self.relay_round(),
            Err(reason) => {
                self.drop_member(id, reason, now);
                self.settle(now);
            }
        }
    }

    /// If all of a round's players are cut off at once, the fault lies with the server's own network.
    pub(super) fn note_blackout(&mut self, now: Duration) {
        let Some(round) = &self.round else { return };
        let is_cut_off =
            |member: &Member| member.view.is_away || round.is_silent(member.view.id, now);
        let players: Vec<&Member> = self
            .contestants()
            .filter(|member| member.guest().is_some())
            .collect();
        if players.len() >= 2
            && players.into_iter().all(is_cut_off)
            && let Some(round) = &mut self.round
        {
            round.blackout_at = Some(now);
        }
    }

    pub(super) fn watch_round(&mut self, now: Duration) {
        let Some(round) = self.round.as_mut() else {
            return;
        };
        if self.stage != Stage::Playing {
            return;
        }
        for id in round.watch(now) {
            let is_here = self
                .member(id)
                .is_some_and(|member| member.outgoing().is_some());
            self.drop_member(
                id,
                if is_here {
                    Reason::SlowClock
                } else {
                    Reason::Lost
                },
                now,
            );
        }
    }

    fn drop_member(&mut self, id: MemberId, reason: Reason, now: Duration) {
        if let Some(outgoing) = self.member(id).and_then(Member::outgoing) {
            outgoing.close(reason);
        }
        if reason.is_passing() {
            self.mark_away(id, now)
        } else {
            self.remove(id, reason, now)
        }
    }

    /// Sends what the round has to say, and notes its end.
    pub(super) fn relay_round(&mut self) {
        let Some(round) = self.round.as_mut() else {
            return;
        };
        if self.stage != Stage::Playing {
            return;
        }
        if round.is_void {
            self.tell_all(&ToClient::Refused(Reason::AllCutOff));
            return self.void_round();
        }
        let messages = round.take_messages();
        let is_over = round.is_over();
        if is_over {
            self.unstored = round.record(&self.config);
        }
        for (message, hearers) in messages {
            self.tell(&message, &hearers);
        }
        match (is_over, &self.unstored) {
            (false, _) => {}
            (true, Some(_)) => self.stage = Stage::Storing,
            (true, None) => self.void_round(),
        }
    }

    /// `None` if the round could not be stored.
    pub fn announce(&mut self, receipt: Option<Receipt>, now: Duration) {
        match receipt {
            Some(receipt) => self.announce_outcome(&receipt, now),
            None => {
                self.tell_all(&ToClient::Refused(Reason::NotStored));
                self.void_round();
            }
        }
        self.settle(now);
    }

    fn announce_outcome(&mut self, receipt: &Receipt, now: Duration) {
        let winners = self
            .round
            .as_ref()
            .map(LiveRound::winners)
            .unwrap_or_default();
        self.score.add_round(&winners);
        if self.config.bout.is_some() {
            self.note_bout_round(self.round.as_ref().and_then(LiveRound::winning_account));
        }
        let can_go_on = has_two_sides(self.contestants()) || self.is_decider_forfeited();
        let Some(round) = &mut self.round else { return };
        let is_match_over = self.score.is_decided() || !can_go_on;
        let outcome = round.conclude(receipt, is_match_over, MemberId(self.members_ever));
        for (id, result) in round.members().zip(&outcome.seats) {
            if let Some((member, change)) = self
                .members
                .iter_mut()
                .find(|member| member.view.id == id)
                .zip(result.rating)
            {
                member.view.rating = Some(change.after);
            }
        }
        self.tell_all(&ToClient::Outcome(outcome));
        if is_match_over {
            self.add_to_tally();
            self.end_match()
        } else {
            self.stage = Stage::Interval {
                until: now + INTERVAL,
            }
        }
    }

    /// The match goes to the side that has won most rounds, of those who have stayed.
    fn add_to_tally(&mut self) {
        let wins = |member: &Member| self.score.wins(member.view.id);
        let most = self.contestants().map(wins).max().unwrap_or_default();
        let leaders = || {
            self.contestants()
                .filter(|member| most > 0 && wins(member) == most)
        };
        if has_two_sides(leaders()) {
            return;
        }
        let winners: Vec<MemberId> = leaders().map(|member| member.view.id).collect();
        for member in self
            .members
            .iter_mut()
            .filter(|member| winners.contains(&member.view.id))
        {
            member.view.wins = member.view.wins.saturating_add(1);
            self.tally
                .extend(member.account.map(|account| (account, member.view.wins)));
        }
    }

    pub(super) fn void_round(&mut self) {
        self.round = None;
        self.end_match();
    }

    fn end_match(&mut self) {
        self.bots_at_play = None;
        self.walked_out = None;
        self.stage = Stage::Lobby;
        // A tournament's player who is left waiting must not forfeit for that.
        if self.config.bout.is_none() {
            self.ask_all_to_get_ready();
        }
    }
}
