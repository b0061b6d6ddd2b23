//! Who is on this server, for the list in the hall.

use std::{
    collections::BTreeMap,
    sync::{Mutex, MutexGuard, PoisonError},
};

use super::room::RoomHandle;
use crate::online::protocol::{Doing, Name};

const MOST_LISTED: usize = 200;

/// Tells a connection from another of the same person.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct ConnectionId(pub u64);

type Places = BTreeMap<ConnectionId, (Name, Option<RoomHandle>)>;

#[derive(Default)]
pub(super) struct People(Mutex<Places>);

impl People {
    fn lock(&self) -> MutexGuard<'_, Places> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn note(&self, id: ConnectionId, name: Name, room: Option<RoomHandle>) {
        self.lock().insert(id, (name, room));
    }

    pub fn forget(&self, id: ConnectionId) {
        self.lock().remove(&id);
    }

    /// Those who are waiting for an opponent come first.
    pub fn list(&self) -> Vec<(Name, Doing)> {
        let shown = |(name, room): &(Name, Option<RoomHandle>)| {
            let doing = room
                .as_ref()
                .map_or(Some(Doing::InTheHall), RoomHandle::doing)?;
            Some((name.clone(), doing))
        };
        let by_name: BTreeMap<Name, Doing> = self.lock().values().filter_map(shown).collect();
        let mut people = Vec::from_iter(by_name);
        people.sort_by(|one, other| one.1.cmp(&other.1));
        people.truncate(MOST_LISTED);
        people
    }
}
