//! How the rest of the server reaches a room, which runs as a task of its own.

use std::time::Duration;

use tokio::sync::{mpsc, oneshot, watch};

use super::{Arrival, MemberMessage, Room, Way};
use crate::online::{
    protocol::{Address, Code, Doing, Listing, Reason},
    server::{
        database::{AccountId, Receipt},
        outgoing::Outgoing,
    },
};

pub(in crate::online::server) enum Event {
    Enter(Arrival, Way, oneshot::Sender<Result<(), Reason>>),
    Perform(Outgoing, MemberMessage),
    Lose(Outgoing),
    Leave(Outgoing, Reason, oneshot::Sender<()>),
    SendSeekerTo(Code, Option<Address>),
    Close(Reason),
    Stored(Option<Receipt>),
    Tick,
}

/// What others can know of a room without asking it.
#[derive(Clone, Default, PartialEq)]
pub(in crate::online::server) struct Sign {
    listing: Option<Listing>,
    is_seeking: bool,
    is_private: bool,
    /// In a tournament's room.
    bout: Option<BoutSign>,
}

#[derive(Clone, PartialEq)]
pub(in crate::online::server) struct BoutSign {
    pub tournament: Code,
    pub present: Vec<AccountId>,
    pub is_decided: bool,
}

#[derive(Clone)]
pub(in crate::online::server) struct RoomHandle {
    pub code: Code,
    pub opened: Duration,
    pub events: mpsc::Sender<Event>,
    pub sign: watch::Receiver<Sign>,
}

impl RoomHandle {
    pub fn listing(&self) -> Option<Listing> {
        self.sign.borrow().listing.clone()
    }

    pub fn is_seeking(&self) -> bool {
        !self.events.is_closed() && self.sign.borrow().is_seeking
    }

    pub fn bout(&self) -> Option<BoutSign> {
        self.sign.borrow().bout.clone()
    }

    /// What others may be told of somebody who is in it.
    pub fn doing(&self) -> Option<Doing> {
        match &*self.sign.borrow() {
            Sign {
                is_private: true, ..
            } => None,
            Sign {
                is_seeking: true, ..
            } => Some(Doing::Seeking),
            Sign {
                listing: Some(_), ..
            } => Some(Doing::InRoom(self.code.clone())),
            _ => Some(Doing::Playing),
        }
    }

    pub async fn enter(&self, arrival: &Arrival, way: Way) -> Result<(), Reason> {
        let (reply, answer) = oneshot::channel();
        self.send(Event::Enter(arrival.clone(), way, reply)).await;
        answer.await.unwrap_or(Err(Reason::RoomGone))
    }

    pub async fn perform(&self, from: &Outgoing, message: MemberMessage) {
        self.send(Event::Perform(from.clone(), message)).await;
    }

    pub async fn lose(&self, outgoing: &Outgoing) {
        self.send(Event::Lose(outgoing.clone())).await;
    }

    /// Once this returns, the room sends nothing more to the outlet.
    pub async fn leave(&self, outgoing: &Outgoing, why: Reason) {
        let (reply, answer) = oneshot::channel();
        self.send(Event::Leave(outgoing.clone(), why, reply)).await;
        let _ = answer.await;
    }

    pub async fn send_seeker_to(&self, code: Code, server: Option<Address>) {
        self.send(Event::SendSeekerTo(code, server)).await;
    }

    pub async fn close(&self, why: Reason) {
        self.send(Event::Close(why)).await;
    }

    async fn send(&self, event: Event) {
        // A room that has closed has nobody left to care.
        let _ = self.events.send(event).await;
    }
}

impl Sign {
    pub fn of(room: &Room) -> Self {
        Self {
            listing: room.listing(),
            is_seeking: room.is_seeking(),
            is_private: room.config.is_private(),
            bout: room.config.bout.as_ref().map(|bout| BoutSign {
                tournament: bout.tournament.clone(),
                present: room.present_players(),
                is_decided: room.is_bout_decided(),
            }),
        }
    }
}
