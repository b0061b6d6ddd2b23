//! What a room does by itself when its host does nothing: it counts down to a match, and finds another host.

use std::time::Duration;

use super::{Room, Stage, matches::has_two_sides, members::Member};
use crate::online::protocol::{MemberId, RoomKind};

const COUNTDOWN: Duration = Duration::from_secs(20);
/// A host who keeps a player who is ready waiting for this long is replaced.
const HOST_PATIENCE: Duration = Duration::from_secs(120);

impl Room {
    /// Starts the countdown when enough are ready, and stops it when they no longer are.
    pub(super) fn keep_countdown(&mut self, now: Duration) {
        let is_due = self.stage == Stage::Lobby && self.are_enough_ready();
        self.starts_at = is_due.then(|| self.starts_at.unwrap_or(now + COUNTDOWN));
    }

    /// Two keen players must not start without a class that is still arriving.
    fn are_enough_ready(&self) -> bool {
        let ready = || self.seated().filter(|member| member.is_set());
        let is_guest = |member: &&Member| member.guest().is_some();
        let ready_guests = ready().filter(is_guest).count();
        self.config
            .settings
            .starts_with
            .is_some_and(|least| ready_guests >= least.into())
            && 2 * ready_guests > self.seated().filter(is_guest).count()
            && has_two_sides(ready())
    }

    /// The host stays while it is in the room. A bot is host only until a person comes, and
    /// a player takes over before somebody who only watches.
    pub(super) fn keep_a_host(&mut self, now: Duration) {
        let guests = self
            .members
            .iter()
            .filter(|member| member.guest().is_some() && !member.view.is_screen);
        let best = guests.map(|member| &member.view).min_by_key(|view| {
            (
                view.identity.is_bot(),
                Some(view.id) != self.host,
                view.is_away,
                !view.is_seated,
            )
        });
        self.host = best
            .map(|view| view.id)
            .filter(|_| self.config.kind == RoomKind::Hosted);
        self.replace_idle_host(now);
    }

    /// A teacher who has been talking to the class must not lose the room for good.
    pub(super) fn note_activity(&mut self, id: MemberId) {
        self.host = self.idle_host.take_if(|idle| *idle == id).or(self.host);
        if self.host == Some(id) {
            self.host_awaited_since = None;
        }
    }

    fn replace_idle_host(&mut self, now: Duration) {
        let is_kept_waiting = |member: &&Member| {
            member.is_set() && !member.view.identity.is_bot() && Some(member.view.id) != self.host
        };
        let is_stuck =
            self.host.is_some() && self.stage == Stage::Lobby && self.starts_at.is_none();
        let heir = self
            .seated()
            .find(is_kept_waiting)
            .map(|member| member.view.id);
        if !is_stuck || heir.is_none() {
            self.host_awaited_since = None;
        } else if now >= *self.host_awaited_since.get_or_insert(now) + HOST_PATIENCE {
            self.idle_host = self
                .idle_host
                .filter(|&id| self.member(id).is_some())
                .or(self.host);
            self.host = heir;
            self.host_awaited_since = None;
        }
    }
}
