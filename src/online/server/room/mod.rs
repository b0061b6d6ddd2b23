//! A room: its members, and the matches that they play. It reads no clock and touches no socket or
//! database, so tests can drive it step by step. `room_task.rs` gives it those.

mod acts;
mod automatic;
mod bots;
mod config;
mod crowd;
mod handle;
mod matches;
mod members;
mod quick;
mod record;
mod round;
mod simulation;
mod tournament;

use std::{
    cell::LazyCell,
    collections::BTreeMap,
    panic::{self, AssertUnwindSafe},
    sync::Arc,
    time::Duration,
};

use axum::body::Bytes;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use self::{
    matches::Stage,
    members::Member,
    round::{Hearers, LiveRound},
};
use super::{
    database::{AccountId, Record},
    outgoing::Outgoing,
};
use crate::{
    game::{replay::Batch, rules::Rules, versus::Scoreboard},
    online::protocol::{
        Act, Code, Listing, MemberId, Reason, RoomPhase, RoomView, RoundNumber, ToClient, encode,
    },
};

pub(super) use config::RoomConfig;
pub(super) use handle::{BoutSign, Event, RoomHandle, Sign};
pub(super) use members::{Arrival, Way, points_of};
pub use simulation::simulate_room;

/// Every change goes to every member, so in a crowded room the changes are gathered.
const FEW: usize = 8;
/// For each member.
const SHOW_EVERY: Duration = Duration::from_millis(10);

/// What a member has sent.
pub(super) enum MemberMessage {
    Play {
        round: RoundNumber,
        batch: Batch,
        heard: Duration,
    },
    Act(Act),
    /// They have been read and checked.
    ChooseRules(Rules),
}

/// What a room has of its server.
pub(super) struct RoomServices {
    /// A permit for each of its bots that is in a match.
    pub bots: Arc<Semaphore>,
    pub max_bots: usize,
    pub max_spectators: usize,
    pub seeds: Box<dyn FnMut() -> u64 + Send>,
}

pub(super) struct Room {
    code: Code,
    config: RoomConfig,
    services: RoomServices,
    /// In the order of their coming.
    members: Vec<Member>,
    members_ever: u32,
    host: Option<MemberId>,
    /// Since when a player who is ready has waited for a host who does nothing.
    host_awaited_since: Option<Duration>,
    /// The host who was replaced for that, and gets the room back by doing anything.
    idle_host: Option<MemberId>,
    /// Those that the host has removed, each with the time when it may come back.
    barred: Vec<(AccountId, Duration)>,
    /// The matches that each has won here. It outlasts a visit to the hall.
    tally: BTreeMap<AccountId, u16>,
    /// When the countdown ends.
    starts_at: Option<Duration>,
    stage: Stage,
    /// Of the match that is under way, or else of the last one.
    score: Scoreboard<MemberId>,
    /// Who has left a quick match between two rounds, and why.
    walked_out: Option<(Member, Reason)>,
    /// The latest. It stays when it is over, for a member who has missed its end.
    round: Option<LiveRound>,
    rounds_ever: RoundNumber,
    bots_at_play: Option<OwnedSemaphorePermit>,
    /// A round that has ended, for the task to store.
    pub unstored: Option<Record>,
    /// What the members were last sent, and when.
    shown: Option<(RoomView, Duration)>,
    /// One member has been sent a later view than that.
    is_shown_unevenly: bool,
}

impl Room {
    pub fn new(code: Code, config: RoomConfig, services: RoomServices) -> Self {
        Self {
            code,
            config,
            services,
            members: Vec::new(),
            members_ever: 0,
            host: None,
            host_awaited_since: None,
            idle_host: None,
            barred: Vec::new(),
            tally: BTreeMap::new(),
            starts_at: None,
            stage: Stage::Lobby,
            score: Scoreboard::new([], 1, 0),
            walked_out: None,
            round: None,
            rounds_ever: RoundNumber::default(),
            bots_at_play: None,
            unstored: None,
            shown: None,
            is_shown_unevenly: false,
        }
    }

    /// A bug must cost no more than this room, and its members must hear of it.
    pub fn guarded(&mut self, work: impl FnOnce(&mut Self)) {
        if panic::catch_unwind(AssertUnwindSafe(|| work(self))).is_err() {
            tracing::error!(rules = self.config.rules.name(), "a room failed");
            self.tell_all(&ToClient::Outside(Reason::RoomFailed));
            self.members.clear();
            self.round = None;
            self.stage = Stage::Lobby;
        }
    }

    /// Whether its work may take long enough to hold up other rooms and connections.
    pub fn is_costly(&self) -> bool {
        self.config.has_own_rules || self.bot_load() > 0
    }

    pub fn perform(&mut self, from: &Outgoing, message: MemberMessage, now: Duration) {
        let Some(id) = self.member_at(from) else {
            return;
        };
        let changes_view = matches!(
            message,
            MemberMessage::Act(Act::Ready(_) | Act::Sit(_) | Act::Host(_))
        );
        let outcome = match message {
            MemberMessage::Play { round, batch, .. } => return self.play(id, round, &batch, now),
            MemberMessage::Act(act) => self.act(id, act, now),
            MemberMessage::ChooseRules(rules) => self.choose_rules(id, &rules),
        };
        if let Err(reason) = outcome {
            from.send(&ToClient::Refused(reason));
        }
        self.settle(now);
        // Whoever has pressed a button sees its effect at once.
        if changes_view
            && self
                .shown
                .as_ref()
                .is_some_and(|(shown, _)| self.is_shown_unevenly || *shown != self.view())
        {
            from.send(&ToClient::Room(self.view()));
            self.is_shown_unevenly = true;
        }
    }

    /// Lets time pass.
    pub fn tick(&mut self, now: Duration) {
        self.note_blackout(now);
        self.give_up_on_absentees(now);
        self.watch_round(now);
        self.settle(now);
    }

    pub fn tick_every(&self) -> Duration {
        let has_bots_at_play =
            self.stage == Stage::Playing && self.round.as_ref().is_some_and(LiveRound::has_bots);
        Duration::from_millis(if has_bots_at_play || self.members.len() > FEW {
            50
        } else {
            500
        })
    }

    /// Does whatever follows from a change, and tells the members.
    fn settle(&mut self, now: Duration) {
        self.relay_round();
        self.seat_the_waiting();
        self.keep_countdown(now);
        self.keep_a_host(now);
        self.start_if_due(now);
        let view = self.view();
        let is_due = self.shown.as_ref().is_none_or(|(shown, at)| {
            let can_wait = self.members.len() > FEW
                && shown.phase == view.phase
                && now < *at + SHOW_EVERY * self.members.len() as u32;
            (*shown != view || self.is_shown_unevenly) && !can_wait
        });
        if is_due {
            self.tell_all(&ToClient::Room(view.clone()));
            self.shown = Some((view, now));
            self.is_shown_unevenly = false;
        }
    }

    pub fn tell_all(&self, message: &ToClient) {
        self.tell(message, &Hearers::All);
    }

    fn tell(&self, message: &ToClient, hearers: &Hearers) {
        let is_hearer = |member: &&Member| match hearers {
            Hearers::All => true,
            Hearers::AllBut(id) => member.view.id != *id,
            Hearers::Only(ids) => ids.contains(&member.view.id),
        };
        let bytes = LazyCell::new(|| Bytes::from(encode(message)));
        for outgoing in self
            .members
            .iter()
            .filter(is_hearer)
            .filter_map(Member::outgoing)
        {
            outgoing.send_encoded(bytes.clone());
        }
    }

    fn view(&self) -> RoomView {
        RoomView {
            code: self.code.clone(),
            kind: self.config.kind.clone(),
            settings: self.config.settings.clone(),
            phase: match self.stage {
                Stage::Lobby if self.is_seeking() => RoomPhase::Seeking,
                Stage::Lobby => RoomPhase::Lobby,
                Stage::Confirming { until } => RoomPhase::Confirming { until },
                Stage::Playing | Stage::Storing => RoomPhase::Round,
                Stage::Interval { until } => RoomPhase::Interval { until },
            },
            starts_at: self.starts_at.filter(|_| self.stage == Stage::Lobby),
            host: self.host,
            members: self
                .members
                .iter()
                .map(|member| member.view.clone())
                .collect(),
        }
    }

    fn listing(&self) -> Option<Listing> {
        let settings = &self.config.settings;
        let players = self.seated().filter(|member| !member.is_filler()).count();
        settings.is_listed.then(|| Listing {
            code: self.code.clone(),
            title: settings.title.clone(),
            rules: self.config.rules.name().into(),
            players: players as u32,
            seats: settings.seats.into(),
            watching: (self.members.len() - self.seated().count()) as u32,
            playing: self.stage != Stage::Lobby,
            names: self
                .seated()
                .filter_map(|member| Some(member.guest()?.name.clone()))
                .collect(),
        })
    }

    /// Bots alone keep no room open.
    pub fn is_deserted(&self) -> bool {
        self.stage != Stage::Storing && !self.members.iter().any(|member| member.guest().is_some())
    }
}

#[cfg(test)]
mod tests;
