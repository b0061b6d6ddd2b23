//! All that a client knows of its stay on a server. It touches no socket and reads no clock, so the
//! window, a bot and a test drive it alike.

use std::time::Duration;

use bevy::ecs::world::World;

use super::{
    LinkEvent, RemoteRound,
    attendance::{Attendance, Move, Part, Whereabouts},
};
use crate::{
    game::{replay::Replay, rules::Rules},
    online::protocol::{
        AccountAct, Act, Address, Answer, CHAT_CHARS, Code, Fingerprint, Identity, Invitation,
        JoinRequest, MemberId, MemberView, Name, Question, Reason, RoomKind, RoomPhase,
        RoomSettings, RoomView, RoundNumber, RoundView, TITLE_CHARS, Target, ToClient, ToServer,
        TournamentAct, TournamentView, Trouble, plain_line,
    },
};

/// What has happened, for whoever shows or plays the server session.
#[derive(Debug)]
pub enum News {
    Connected,
    /// The server has said what the account is called, for the first time or after a change.
    Named(Name),
    Entered,
    /// Another person or program has come into the room, left it, or become its host.
    Came(Identity),
    Left(Identity),
    NewHost(Identity),
    Outside(Reason),
    Refused(Reason),
    Chat {
        from: Identity,
        text: String,
    },
    RoundBegan,
    RoundEnded,
    /// A round is gone before its outcome came. This is as far as it got.
    RoundCutShort(Replay),
    Answer(Answer),
    Failed(Trouble),
}

#[derive(Default)]
pub struct ServerSession {
    /// Where the link is up, if it is.
    pub server: Option<Address>,
    pub key: Option<Fingerprint>,
    /// The addresses that the server gives for itself, the likeliest first.
    pub public: Vec<Address>,
    /// The account's, once it has signed in.
    pub name: Option<Name>,
    pub room: Option<RoomView>,
    pub rules: Option<Rules>,
    /// The latest, which stays when it is over.
    pub round: Option<RemoteRound>,
    /// The tournament that it takes part in or looks at.
    pub attendance: Option<Attendance>,
    /// Until the server grants or refuses it.
    join_request: Option<JoinRequest>,
    place: Option<(Code, MemberId)>,
    /// Until the server has answered them all, what it says of a room is about one that has been left.
    unanswered_leaves: usize,
    outgoing: Vec<ToServer>,
    news: Vec<News>,
}

impl ServerSession {
    pub fn you(&self) -> Option<&MemberView> {
        self.room.as_ref()?.member(self.place.as_ref()?.1)
    }

    pub fn is_host(&self) -> bool {
        self.room
            .as_ref()
            .and_then(|room| room.host)
            .zip(self.you())
            .is_some_and(|(host, you)| host == you.id)
    }

    /// Whether it is on its way into a room.
    pub fn is_entering(&self) -> bool {
        self.join_request.is_some() || self.place.is_some() && self.room.is_none()
    }

    /// The addresses at which others may reach this server, the likeliest first.
    pub fn addresses(&self) -> Vec<Address> {
        match &self.server {
            Some(server) if !server.is_loopback() => vec![server.clone()],
            _ => self.public.clone(),
        }
    }

    /// A link to the server at `address`, with its key.
    pub fn link_to(&self, address: Address, target: Option<Target>) -> Invitation {
        Invitation {
            key: self.key,
            target,
            ..Invitation::to(address)
        }
    }

    /// To the room, if the server session is in one.
    pub fn invitation_at(&self, address: Address) -> Invitation {
        let target = self.room.as_ref().map(|room| {
            if room.settings.is_listed {
                Target::ListedRoom(room.code.clone())
            } else {
                Target::PrivateRoom(room.code.clone())
            }
        });
        self.link_to(address, target)
    }

    pub fn invitation(&self) -> Option<Invitation> {
        self.addresses()
            .into_iter()
            .next()
            .map(|address| self.invitation_at(address))
    }

    pub fn enter(&mut self, world: &mut World, join_request: JoinRequest) {
        self.forget_room(world);
        self.outgoing.push(ToServer::Enter(join_request.clone()));
        self.join_request = Some(join_request);
    }

    pub fn leave(&mut self, world: &mut World) {
        self.forget_room(world);
        self.join_request = None;
        self.unanswered_leaves += 1;
        self.outgoing.push(ToServer::Leave);
    }

    pub fn attend(&mut self, code: Code, part: Part) {
        self.attendance = Some(Attendance::new(code, part));
    }

    pub fn tournament(&self) -> Option<&TournamentView> {
        self.attendance.as_ref()?.view.as_ref()
    }

    pub fn act_in_tournament(&mut self, act: TournamentAct) {
        let question = self
            .attendance
            .as_ref()
            .map(|attendance| attendance.question(act));
        self.outgoing.extend(question.map(ToServer::Ask));
    }

    /// Call at least once a second. It keeps the bracket current, and goes to each match as it is called,
    /// once the result of the last has been up for `result_shown`.
    pub fn keep_up_with_tournament(
        &mut self,
        world: &mut World,
        now: Duration,
        result_shown: Duration,
    ) {
        let round = self.round.as_ref().filter(|round| round.outcome.is_none());
        let here = Whereabouts {
            room: self.room.as_ref().map(|room| &room.code),
            is_in_a_match_room: self.is_in_a_match_room(),
            is_busy: self.is_entering()
                || round
                    .and_then(RemoteRound::own_seat)
                    .is_some_and(|seat| !seat.standing.is_out),
            is_round_on: round.is_some(),
        };
        let Some(attendance) = self.attendance.as_mut().filter(|_| self.server.is_some()) else {
            return;
        };
        let question = attendance.next_question(now);
        // Moves are made only when it asks, so that a room which refuses it is not tried again at once.
        let next_move = question
            .as_ref()
            .and_then(|_| attendance.next_move(&here, now, result_shown));
        self.outgoing.extend(question.map(ToServer::Ask));
        match next_move {
            Some(Move::Enter(room)) => self.enter(world, JoinRequest::Match(room)),
            Some(Move::Leave) => self.leave(world),
            None => {}
        }
    }

    fn is_in_a_match_room(&self) -> bool {
        self.room
            .as_ref()
            .is_some_and(|room| matches!(room.kind, RoomKind::Tournament(_)))
    }

    pub fn act(&mut self, act: Act) {
        // In a crowd, the server tells nobody of a change of aim.
        if let (Act::Aim(targeting), Some(room), Some((_, you))) =
            (&act, &mut self.room, &self.place)
            && let Some(own) = room
                .members
                .iter_mut()
                .find(|member| member.id == *you && member.is_seated)
        {
            own.targeting = *targeting;
        }
        self.outgoing.push(ToServer::Act(act));
    }

    pub fn ask(&mut self, question: Question) {
        self.outgoing.push(ToServer::Ask(question));
    }

    pub fn change_account(&mut self, act: AccountAct) {
        self.outgoing.push(ToServer::Account(act));
    }

    /// What to send now. Without a connection it is thrown away: the wish and the keys go again later.
    pub fn take_outgoing(&mut self, world: &World, now: Duration) -> Vec<ToServer> {
        let report = self
            .round
            .as_mut()
            .and_then(|round| round.report(world, now));
        let follow = self
            .round
            .as_mut()
            .and_then(|round| round.request_to_follow(now));
        let messages = report
            .into_iter()
            .chain(follow)
            .chain(self.outgoing.drain(..));
        messages.filter(|_| self.server.is_some()).collect()
    }

    pub fn take_news(&mut self) -> Vec<News> {
        std::mem::take(&mut self.news)
    }

    pub fn hear(&mut self, world: &mut World, event: LinkEvent) {
        match event {
            LinkEvent::Connected { server, key } => {
                self.key = Some(key);
                self.resume(server);
            }
            LinkEvent::Dropped => {
                self.server = None;
                self.round.iter_mut().for_each(RemoteRound::lose_touch);
            }
            LinkEvent::Failed(trouble) => self.fail(world, trouble),
            LinkEvent::Heard(message) => {
                if let Err(trouble) = self.hear_message(world, message) {
                    self.fail(world, trouble);
                }
            }
        }
    }

    fn resume(&mut self, server: Address) {
        self.server = Some(server);
        self.outgoing
            .retain(|message| !matches!(message, ToServer::Enter(_)));
        let leaves = self
            .outgoing
            .iter()
            .filter(|message| **message == ToServer::Leave);
        self.unanswered_leaves = leaves.count();
        self.attendance.iter_mut().for_each(Attendance::start_over);
        // A tournament's room is opened again if its server has lost it.
        let way = if self.is_in_a_match_room() {
            JoinRequest::Match
        } else {
            JoinRequest::Return
        };
        let way_back = self.place.as_ref().map(|(code, _)| way(code.clone()));
        self.outgoing.splice(
            ..0,
            self.join_request.clone().or(way_back).map(ToServer::Enter),
        );
        self.news.push(News::Connected);
    }

    fn fail(&mut self, world: &mut World, trouble: Trouble) {
        self.forget_room(world);
        self.server = None;
        self.join_request = None;
        self.news.push(News::Failed(trouble));
    }

    fn hear_message(&mut self, world: &mut World, message: ToClient) -> Result<(), Trouble> {
        let is_expected = self.join_request.is_some() || self.place.is_some();
        match message {
            ToClient::Bye(_) | ToClient::Ping { .. } | ToClient::CodeIsFor(_) => {}
            ToClient::Welcome { name, public, .. } => {
                self.public = public;
                self.take_name(name);
            }
            ToClient::Renamed(name) => self.take_name(name),
            ToClient::Refused(reason) => {
                // A tournament that could not be opened is not the one that has its code.
                if matches!(reason, Reason::NoSuchTournament | Reason::CodeTaken) {
                    self.attendance = None;
                }
                self.news.push(News::Refused(reason));
            }
            ToClient::Answer(Answer::Tournament(view)) => {
                if let Some((attendance, view)) = self.attendance.as_mut().zip(view)
                    && attendance.code == view.code
                {
                    attendance.see(*view);
                }
            }
            ToClient::Answer(answer) => self.news.push(News::Answer(answer)),
            ToClient::Departed => self.unanswered_leaves = self.unanswered_leaves.saturating_sub(1),
            _ if self.unanswered_leaves > 0 => {}
            ToClient::Outside(Reason::NoShow) if is_expected => {
                self.enter(world, JoinRequest::Quick { paired: None });
                self.news.push(News::Refused(Reason::NoShow));
            }
            ToClient::Outside(reason) if is_expected => {
                self.attendance.iter_mut().for_each(Attendance::start_over);
                self.forget_room(world);
                self.join_request = None;
                self.news.push(News::Outside(reason));
            }
            ToClient::Redirect { code, server } if is_expected => {
                self.follow_redirect(world, code, server.is_some())
            }
            ToClient::Entered { code, you, is_back } if is_expected => {
                self.take_place(world, code, you, is_back)
            }
            // What is left of a room that has been left.
            _ if self.place.is_none() => {}
            ToClient::Rules(text) => {
                self.rules = Some(
                    text.read()
                        .map_err(|why| Trouble::new(Reason::ServerJunk, why))?,
                )
            }
            ToClient::Room(room) => self.see_room(world, room),
            ToClient::Chat { from, text } => self.news.push(News::Chat {
                from,
                text: plain_line(&text, CHAT_CHARS),
            }),
            ToClient::Round(round) => self.see_round(world, &round)?,
            message => self.hear_of_round(world, message)?,
        }
        Ok(())
    }

    fn take_name(&mut self, name: Name) {
        if self.name.as_ref() != Some(&name) {
            self.name = Some(name.clone());
            self.news.push(News::Named(name));
        }
    }

    fn follow_redirect(&mut self, world: &mut World, code: Code, is_elsewhere: bool) {
        if is_elsewhere {
            self.server = None;
        }
        let join_request = match self.join_request.take() {
            Some(join_request @ (JoinRequest::Room { .. } | JoinRequest::Match(_))) => join_request,
            None if self.place.as_ref().is_some_and(|(own, _)| *own == code) => return,
            _ => JoinRequest::Quick { paired: Some(code) },
        };
        self.enter(world, join_request);
    }

    fn take_place(&mut self, world: &mut World, code: Code, you: MemberId, is_back: bool) {
        let place = Some((code, you));
        if self.place != place || !is_back {
            self.forget_room(world);
            self.place = place;
            self.news.push(News::Entered);
        }
        self.join_request = None;
    }

    fn see_room(&mut self, world: &mut World, room: RoomView) {
        if room.phase != RoomPhase::Round
            && self
                .round
                .as_ref()
                .is_some_and(|round| round.outcome.is_none())
        {
            self.forget_round(world);
        }
        if let Some(old) = &self.room {
            self.news.extend(changes(old, &room));
        }
        self.room = Some(RoomView {
            settings: RoomSettings {
                title: plain_line(&room.settings.title, TITLE_CHARS),
                ..room.settings
            },
            ..room
        });
    }

    fn see_round(&mut self, world: &mut World, view: &RoundView) -> Result<(), Reason> {
        if self
            .round
            .as_ref()
            .is_none_or(|round| round.number < view.number)
        {
            self.forget_round(world);
            let (rules, (_, you)) = self
                .rules
                .as_ref()
                .zip(self.place.as_ref())
                .ok_or(Reason::ServerJunk)?;
            self.round = Some(RemoteRound::new(world, view, rules, *you)?);
            self.news.push(News::RoundBegan);
        }
        self.round_in_play(view.number)
            .map_or(Ok(()), |round| round.catch_up(world, view))
    }

    fn round_in_play(&mut self, number: RoundNumber) -> Option<&mut RemoteRound> {
        self.round
            .as_mut()
            .filter(|round| round.number == number && round.outcome.is_none())
    }

    fn hear_of_round(&mut self, world: &mut World, message: ToClient) -> Result<(), Reason> {
        match message {
            ToClient::Played { round, seat, batch }
                if let Some(round) = self.round_in_play(round) =>
            {
                round.hear_batch(world, seat.into(), &batch)?;
            }
            ToClient::Offered {
                round,
                attacker,
                target,
                number,
                offer,
            } if let Some(round) = self.round_in_play(round) => {
                round.note_attack(attacker.into(), target.into())?;
                if round.own == Some(target.into()) {
                    round.take_offer(world, number, offer);
                }
            }
            ToClient::Glimpses {
                round,
                boards,
                aims,
            } if let Some(round) = self.round_in_play(round) => round.see_crowd(boards, aims)?,
            ToClient::Standings { round, seats } if let Some(round) = self.round_in_play(round) => {
                for (seat, standing) in round.seats.iter_mut().zip(seats) {
                    seat.standing = standing;
                }
            }
            ToClient::Outcome(outcome) if let Some(round) = self.round_in_play(outcome.round) => {
                round.conclude(world, outcome)?;

                self.news.push(News::RoundEnded);
            }
            _ => {}
        }
        Ok(())
    }

    fn forget_room(&mut self, world: &mut World) {
        self.forget_round(world);
        self.place = None;
        self.room = None;
        self.rules = None;
    }

    fn forget_round(&mut self, world: &mut World) {
        let Some(round) = self.round.take() else {
            return;
        };
        if round.own.is_some() && round.outcome.is_none() {
            self.news.push(News::RoundCutShort(round.replay(world)));
        }
        for game in round.games() {
            game.despawn(world);
        }
    }
}

/// The server's own bots and big screens come and go without a word.
fn changes(old: &RoomView, new: &RoomView) -> Vec<News> {
    let only_in = |room: &RoomView, other: &RoomView| -> Vec<Identity> {
        let is_news = |member: &&MemberView| {
            member.identity.name().is_some()
                && !member.is_screen
                && other.member(member.id).is_none()
        };
        room.members
            .iter()
            .filter(is_news)
            .map(|member| member.identity.clone())
            .collect()
    };
    let host = new
        .host
        .filter(|&host| Some(host) != old.host)
        .and_then(|host| new.member(host));
    let left = only_in(old, new).into_iter().map(News::Left);
    let came = only_in(new, old).into_iter().map(News::Came);
    left.chain(came)
        .chain(host.map(|host| News::NewHost(host.identity.clone())))
        .collect()
}
#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_late_answer_about_a_room_that_was_left_is_not_taken_for_the_next_rooms() {
        let (mut session, mut world) = (ServerSession::default(), World::new());
        let [first, second]: [Code; 2] = ["FIRST", "SECOND"].map(|code| code.parse().unwrap());
        let entered = |code: &Code| ToClient::Entered {
            code: code.clone(),
            you: MemberId(1),
            is_back: false,
        };
        session.enter(&mut world, JoinRequest::Return(first.clone()));
        session.leave(&mut world);
        session.enter(&mut world, JoinRequest::Return(second.clone()));

        for message in [
            entered(&first),
            ToClient::Outside(Reason::Left),
            ToClient::Departed,
        ] {
            session.hear(&mut world, LinkEvent::Heard(message));
        }
        assert!(session.place.is_none() && session.is_entering());
        session.hear(&mut world, LinkEvent::Heard(entered(&second)));
        assert_eq!(session.place, Some((second, MemberId(1))));
    }
}
