//! What a signed-in client can send.

use std::num::NonZeroU32;

use super::Connection;
use crate::online::{
    protocol::{Act, HostAct, JoinRequest, Question, Reason, ToClient, ToServer, decode},
    server::{
        entry::{Granted, grant, read_rules},
        limits::BYTES_IN_A_REQUEST,
        room::{Arrival, MemberMessage},
    },
};

impl Connection {
    /// An error drops the client.
    pub(super) async fn hear(&mut self, bytes: &[u8]) -> Result<(), Reason> {
        let now = self.hub.now();
        self.pings.last_heard = now;
        let cost = NonZeroU32::MIN.saturating_add((bytes.len() / BYTES_IN_A_REQUEST) as u32);
        let answer = match decode(bytes).ok_or(Reason::Junk)? {
            ToServer::Pong(number) => return self.pings.answer(number, now),
            ToServer::Play { round, batch } => {
                // Resending is free of the limit on inputs, so its size has to count here.
                if cost > NonZeroU32::MIN && !matches!(self.messages.check_n(cost), Ok(Ok(()))) {
                    return Err(Reason::Flood);
                }
                self.hub.metrics.inputs.inc_by(batch.inputs.len() as u64);
                self.do_in_room(MemberMessage::Play {
                    round,
                    batch,
                    heard: now,
                })
                .await;
                None
            }
            ToServer::Leave => {
                self.leave().await;
                Some(ToClient::Departed)
            }
            ToServer::Enter(join_request) => self
                .enter(join_request, cost)
                .await
                .unwrap_or_else(|why| Some(ToClient::Outside(why))),
            ToServer::Act(act) => self.act(act, cost).await.err().map(ToClient::Refused),
            ToServer::Ask(question) => Some(
                self.ask(question, cost)
                    .await
                    .unwrap_or_else(ToClient::Refused),
            ),
            ToServer::Account(act) => Some(match self.pay(cost) {
                Ok(()) => self
                    .change_account(act)
                    .await
                    .unwrap_or_else(ToClient::Refused),
                Err(why) => ToClient::Refused(why),
            }),
        };
        for answer in answer.iter() {
            self.outgoing.send(answer);
        }
        Ok(())
    }

    fn pay(&self, cost: NonZeroU32) -> Result<(), Reason> {
        if matches!(self.requests.check_n(cost), Ok(Ok(()))) {
            Ok(())
        } else {
            Err(Reason::TooFast)
        }
    }

    async fn ask(&self, question: Question, cost: NonZeroU32) -> Result<ToClient, Reason> {
        self.pay(cost)?;
        // Only now is it listed. Somebody who follows a link into a private room never is.
        if question == Question::Hall {
            self.note_whereabouts();
        }
        self.hub
            .answer(&self.signed_in, self.guest.is_bot, question)
            .await
            .map(ToClient::Answer)
    }

    fn note_whereabouts(&self) {
        if !self.guest.is_bot && !self.guest.is_screen {
            self.hub
                .people
                .note(self.id, self.guest.name.clone(), self.room.clone());
        }
    }

    pub(super) async fn leave(&mut self) {
        self.hub.people.forget(self.id);
        if let Some(room) = self.room.take() {
            room.leave(&self.outgoing, Reason::Left).await;
        }
    }

    /// Returns the way to another server, if the room is there.
    async fn enter(
        &mut self,
        join_request: JoinRequest,
        cost: NonZeroU32,
    ) -> Result<Option<ToClient>, Reason> {
        self.leave().await;
        self.pay(cost)?;
        let account = self.signed_in.account.id;
        // Its room still has its rating.
        let rating = match join_request {
            JoinRequest::Return(_) => None,
            _ => {
                self.hub
                    .query(self.hub.database.rating(account, self.guest.is_bot))
                    .await?
            }
        };
        let arrival = Arrival {
            guest: self.guest.clone(),
            account,
            rating,
            outgoing: self.outgoing.clone(),
            passes: self.passes.clone(),
            rated_seat: None,
        };
        Ok(
            match grant(&self.hub, join_request, arrival, self.ip).await? {
                Granted::Here(room) => {
                    self.room = Some(room);
                    self.note_whereabouts();
                    None
                }
                Granted::Elsewhere(code, server) => Some(ToClient::Redirect {
                    code,
                    server: Some(server),
                }),
            },
        )
    }

    async fn act(&mut self, act: Act, cost: NonZeroU32) -> Result<(), Reason> {
        self.pay(cost)?;
        let message = match act {
            Act::Say(_) if self.chat.check().is_err() => return Err(Reason::TooFast),
            Act::Host(HostAct::ChooseRules(text)) => {
                MemberMessage::ChooseRules(read_rules(text).await?)
            }
            act => MemberMessage::Act(act),
        };
        self.do_in_room(message).await;
        Ok(())
    }

    /// With no room it was sent just as the client was put out, and means nothing.
    async fn do_in_room(&self, message: MemberMessage) {
        if let Some(room) = &self.room {
            room.perform(&self.outgoing, message).await;
        }
    }
}
