//! A round with too many seats to send each client all keys. A client gets those of the few seats that it
//! follows, and a glimpse of every board that changes.

use std::time::Duration;

use crate::{
    game::versus::{Glimpse, Referee},
    online::protocol::{MemberId, RoundNumber, ToClient},
};

const GLIMPSE_EVERY: Duration = Duration::from_millis(250);

pub(super) struct Crowd {
    followed: Vec<(MemberId, Vec<usize>)>,
    /// By seat, as they were last sent.
    boards: Vec<Glimpse>,
    aims: Vec<Option<u8>>,
    due: Duration,
}

impl Crowd {
    pub fn new(seats: usize) -> Self {
        Self {
            followed: Vec::new(),
            boards: vec![Glimpse::default(); seats],
            aims: vec![None; seats],
            due: Duration::ZERO,
        }
    }

    pub fn follow(&mut self, id: MemberId, seats: Vec<usize>) {
        self.followed.retain(|(follower, _)| *follower != id);
        if !seats.is_empty() {
            self.followed.push((id, seats));
        }
    }

    pub fn followers_of(&self, seat: usize) -> Vec<MemberId> {
        let following = self
            .followed
            .iter()
            .filter(|(_, seats)| seats.contains(&seat));
        following.map(|(id, _)| *id).collect()
    }

    /// What there is to tell everybody, if it is time.
    pub fn changes(
        &mut self,
        referee: &Referee,
        round: RoundNumber,
        now: Duration,
    ) -> Option<ToClient> {
        if now < self.due {
            return None;
        }
        self.due = now + GLIMPSE_EVERY;
        let boards = renew(&mut self.boards, |seat| Glimpse::of(&referee.field(seat)));
        let aims = renew(&mut self.aims, |seat| {
            referee.aim_of(seat).map(|target| target as u8)
        });
        (!boards.is_empty() || !aims.is_empty()).then_some(ToClient::Glimpses {
            round,
            boards,
            aims,
        })
    }

    /// For a member who has just come.
    pub fn whole(&self, round: RoundNumber) -> ToClient {
        let boards = (0..).zip(self.boards.clone()).collect();
        ToClient::Glimpses {
            round,
            boards,
            aims: (0..).zip(self.aims.clone()).collect(),
        }
    }
}

/// Brings each seat's value up to date, and returns those that have changed.
fn renew<T: Clone + PartialEq>(values: &mut [T], present: impl Fn(usize) -> T) -> Vec<(u8, T)> {
    let mut changed = Vec::new();
    for (seat, value) in values.iter_mut().enumerate() {
        let new = present(seat);
        if new != *value {
            value.clone_from(&new);
            changed.push((seat as u8, new));
        }
    }
    changed
}
