//! The window's stay on a server. Nothing here opens a socket until a request or a screen asks for one.

mod address_book;
mod connection;
mod lan;
mod news;
mod round;
mod threads;
mod warm_up;

use std::{collections::VecDeque, time::Duration};

use bevy::prelude::*;
use tokio::sync::oneshot;

use crate::{
    client::base::{FrameSystems, MenuPage, Trail, add_request},
    online::{
        connection::{Destination, Link, Part, ServerSession},
        protocol::{
            Act, Address, AdminAct, AdminView, Answer, GameId, Hall, Identity, Invitation,
            JoinRequest, LinkedDevice, Moment, PassCode, PastRound, Question, RoomKind, Target,
            Trouble,
        },
    },
    store::ReplayId,
};

pub(super) use address_book::{AddressBook, RoomPresets};
pub(super) use connection::leave_online;
pub(super) use lan::{Hosting, Searching};
pub(super) use round::{join_request_for, undated};
pub(super) use threads::NetworkThreads;

/// It is there from the first try to connect until the player leaves the server, or something fails.
#[derive(Resource)]
pub(super) struct Online {
    /// Where another try would go, if the connection fails.
    pub destination: Destination,
    pub server_session: ServerSession,
    /// The server's time in this frame.
    pub now: Duration,
    pub has_connected: bool,
    pub hall: Option<Hall>,
    /// The last leaderboard or table of ratings to have come.
    pub table: Option<Answer>,
    /// The player's own rounds and devices, once they have come.
    pub history: Option<Vec<PastRound>>,
    pub devices: Option<Vec<LinkedDevice>>,
    /// With the window's time when it came.
    pub link_code: Option<(PassCode, Duration)>,
    /// For an admin. `awaits_admin` says that a change has been asked for, and not answered yet.
    pub admin: Option<AdminView>,
    awaits_admin: bool,
    /// The link of the last invitation that was made here.
    pub membership: Option<Invitation>,
    /// It shows the room or the tournament for a projector, and plays in neither.
    pub is_big_screen: bool,
    /// The room's, oldest first.
    pub chat: VecDeque<ChatLine>,
    /// The player's own lines that have not come back yet, and one that the server has refused.
    unheard_lines: VecDeque<String>,
    pub refused_line: Option<String>,
    /// The link to the replay that has been asked for.
    wanted_replay: Option<Invitation>,
    /// The file that is to hold a crowd's round, which has been asked for.
    wanted_as: Option<ReplayId>,
    /// A round has begun, and is not yet the game being played.
    has_new_round: bool,
    link: Link,
    /// Closes when the link has hung up.
    hung_up: oneshot::Receiver<()>,
}

impl Online {
    fn new(destination: Destination, link: Link, hung_up: oneshot::Receiver<()>) -> Self {
        Self {
            admin: None,
            awaits_admin: false,
            membership: None,
            wanted_as: None,
            is_big_screen: destination.is_screen,
            destination,
            server_session: ServerSession::default(),
            now: Duration::ZERO,
            has_connected: false,
            hall: None,
            table: None,
            history: None,
            devices: None,
            link_code: None,
            chat: VecDeque::new(),
            unheard_lines: VecDeque::new(),
            refused_line: None,
            wanted_replay: None,
            has_new_round: false,
            link,
            hung_up,
        }
    }

    /// At the address that others are likeliest to reach.
    pub fn link_to(&self, target: Option<Target>) -> Invitation {
        let address = self.server_session.addresses().into_iter().next();
        self.server_session
            .link_to(address.unwrap_or(self.destination.server.clone()), target)
    }

    pub fn is_admin(&self) -> bool {
        self.hall.as_ref().is_some_and(|hall| hall.is_admin)
    }

    pub fn moderate(&mut self, act: AdminAct) {
        self.awaits_admin = true;
        self.server_session.ask(Question::Admin(act));
    }

    /// A big screen gives up its seat, and goes from one match of a tournament to the next by itself.
    pub fn set_big_screen(&mut self, is_on: bool) {
        self.is_big_screen = is_on;
        let session = &mut self.server_session;
        if is_on
            && session
                .you()
                .is_some_and(|you| you.is_seated || you.is_waiting)
        {
            session.act(Act::Sit(false));
        }
        if let Some(attendance) = &mut session.attendance
            && attendance
                .view
                .as_ref()
                .is_some_and(|view| view.you.is_none() || !is_on)
        {
            attendance.part = if is_on { Part::Screen } else { Part::Visitor };
        }
    }

    /// Where to go from a room.
    pub fn page_outside(&self) -> MenuPage {
        let session = &self.server_session;
        let is_elsewhere = session
            .room
            .as_ref()
            .is_some_and(|room| !matches!(room.kind, RoomKind::Tournament(_)));
        if session.attendance.is_some() && !is_elsewhere {
            MenuPage::Tournament
        } else {
            MenuPage::Hall
        }
    }

    pub fn watch(&mut self, game: GameId, moment: Option<Moment>) {
        let link = self.link_to(Some(Target::Replay(game.clone())));
        self.wanted_replay = Some(Invitation { moment, ..link });
        self.server_session.ask(Question::Replay(game));
    }

    pub fn say(&mut self, line: String) {
        self.unheard_lines.push_back(line.clone());
        self.server_session.act(Act::Say(line));
    }

    pub fn round_trip(&self) -> Option<Duration> {
        self.link.round_trip
    }

    pub fn is_reconnecting(&self) -> bool {
        self.has_connected && self.server_session.server.is_none()
    }
}

pub(super) struct ChatLine {
    pub from: Identity,
    pub said: Said,
    /// In the window's time.
    pub at: Duration,
}

pub(super) enum Said {
    Text(String),
    /// The key of the words for what they have done.
    Deed(&'static str),
}

impl ChatLine {
    pub fn text(&self) -> Option<&str> {
        if let Said::Text(text) = &self.said {
            Some(text)
        } else {
            None
        }
    }
}

/// What somebody who is not playing looks at in a round.
#[derive(Resource, Default)]
pub(super) struct Spotlight {
    /// One seat, or two on a big screen.
    pub seats: Vec<usize>,
    /// The width at the right that the playfields leave free.
    pub sidebar: f32,
}

#[derive(Message)]
#[expect(clippy::large_enum_variant, reason = "a few are sent in a whole run")]
pub(super) enum OnlineRequest {
    Connect(Destination),
    Enter(JoinRequest),
    /// Leaves the room for this page.
    Leave(MenuPage),
    /// Plays alone until there is something to do on the server.
    WarmUp,
    StopWarmUp,
    Disconnect,
}

/// The server that has served the page. A browser goes to no other.
#[derive(Resource)]
pub(super) struct HomeServer(pub Address);

/// Where the player was going when they were asked for a name or a code.
#[derive(Resource, Default)]
pub(super) struct Postponed(pub Option<Destination>);

/// Why online play has ended.
#[derive(Resource)]
pub(super) struct ConnectionFailure {
    pub trouble: Trouble,
    /// For another try.
    pub destination: Option<Destination>,
    /// A round was under way, and is now a replay.
    pub kept_a_round: bool,
}

pub(super) fn plugin(app: &mut App) {
    add_request::<OnlineRequest>(app);
    let forget_pages = |mut trail: ResMut<Trail>| {
        trail.forget(&[
            MenuPage::Hall,
            MenuPage::Boards,
            MenuPage::History,
            MenuPage::Tournament,
        ])
    };
    app.add_systems(
        Update,
        forget_pages
            .run_if(resource_removed::<Online>)
            .in_set(FrameSystems::Chrome),
    );
    app.init_resource::<Postponed>()
        .init_resource::<Spotlight>()
        .init_resource::<threads::NetworkThreads>();
    app.add_plugins((
        address_book::plugin,
        connection::plugin,
        news::plugin,
        lan::plugin,
        warm_up::plugin,
    ));
}
