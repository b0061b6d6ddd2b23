//! Opens a replay, and keeps the round that is being watched in the menu match.

use std::ops::Range;

use bevy::prelude::*;

use super::{MenuMatches, SessionRequest, close_menu_match};
use crate::{
    client::base::{Frame, FrameSystems, Jobs, MenuPage, Navigator, add_request},
    game::{
        replay::{Replay, Track},
        rules::{Rules, Ticks},
        versus::{Glimpse, Match, is_crowd},
    },
    online::protocol::{Invitation, Moment},
};

#[derive(Message)]
pub struct WatchReplay(pub Replay);

/// A replay from a server, with its link. It opens at the link's moment.
#[derive(Message)]
pub(in crate::client) struct WatchLinkedReplay(pub Replay, pub Invitation);

#[derive(Resource)]
pub(in crate::client) struct Viewer {
    pub link: Option<Invitation>,
    pub replay: Replay,
    pub round: usize,
    /// The one to take over, race or copy. Of a crowd, it is the only one that is played.
    pub seat: usize,
    /// Of a crowd, by seat, once they have been worked out.
    pub glimpses: Vec<Vec<(Ticks, Glimpse)>>,
    /// The round that the menu match holds, and its first seat.
    shown: Option<(usize, usize)>,
}

/// With the seed of its round, since the player may have opened another meanwhile.
#[derive(Message)]
struct CrowdGlimpsed(u64, Vec<Vec<(Ticks, Glimpse)>>);

impl Viewer {
    pub fn tracks(&self) -> &[Track] {
        &self.replay.rounds[self.round]
    }

    pub fn is_crowd(&self) -> bool {
        is_crowd(self.tracks().len())
    }

    /// The seats that are played, and drawn in full.
    pub fn played_seats(&self) -> Range<usize> {
        if self.is_crowd() {
            self.seat..self.seat + 1
        } else {
            0..self.tracks().len()
        }
    }

    pub fn track(&self) -> &Track {
        &self.tracks()[self.seat]
    }

    pub fn rules(&self) -> &Rules {
        &self.tracks()[0].setup.rules
    }

    pub fn end(&self) -> Ticks {
        self.tracks()[self.played_seats()]
            .iter()
            .map(|track| track.summary.ticks)
            .max()
            .unwrap_or_default()
    }
}

pub(super) fn plugin(app: &mut App) {
    add_request::<WatchReplay>(app);
    add_request::<WatchLinkedReplay>(app);
    app.add_message::<CrowdGlimpsed>();
    app.add_systems(Startup, open_viewer)
        .add_systems(OnExit(MenuPage::Viewer), (close_viewer, close_menu_match));
    // Before the screen's own requests are saved for and answered.
    app.add_systems(
        Update,
        open_viewer
            .after(FrameSystems::Screen)
            .before(FrameSystems::Answer),
    );
    let watching = in_state(MenuPage::Viewer).and_then(resource_exists::<Viewer>);
    app.add_systems(
        Update,
        (show_round, take_glimpses)
            .run_if(watching)
            .in_set(FrameSystems::Receive),
    );
}

fn open_viewer(
    mut asked: ResMut<Messages<WatchReplay>>,
    mut linked: ResMut<Messages<WatchLinkedReplay>>,

    contest: Option<Res<Match>>,
    mut requests: MessageWriter<SessionRequest>,
    mut frame: ResMut<Frame>,
    mut navigator: Navigator,
    mut commands: Commands,
) {
    let plain = asked.drain().map(|asked| (asked.0, None));
    let Some((replay, link)) = plain
        .chain(linked.drain().map(|asked| (asked.0, Some(asked.1))))
        .last()
    else {
        return;
    };
    // A finished game stays, for the way back to its results.
    if contest.is_some_and(|contest| !contest.is_round_over() && contest.can_pause()) {
        requests.write(SessionRequest::End);
    }
    let winner = replay
        .winners(0)
        .first()
        .copied()
        .filter(|_| is_crowd(replay.rounds[0].len()));
    commands.insert_resource(Viewer {
        seat: winner.unwrap_or_default(),
        glimpses: Vec::new(),
        link,
        replay,
        round: 0,
        shown: None,
    });
    navigator.open(MenuPage::Viewer);
    frame.wake_now();
}

fn close_viewer(mut commands: Commands) {
    commands.remove_resource::<Viewer>();
}

fn show_round(mut viewer: ResMut<Viewer>, mut menu_matches: MenuMatches, jobs: Res<Jobs>) {
    let wanted = (viewer.round, viewer.played_seats().start);
    let before = viewer.shown.replace(wanted);
    if before == Some(wanted) {
        return;
    }
    let rate = viewer.rules().rate();
    let now = menu_matches
        .current
        .as_ref()
        .map(|shown| rate.ticks_in(shown.timer.elapsed));
    menu_matches.open_recording(&viewer.tracks()[viewer.played_seats()]);
    if before.is_some_and(|(round, _)| round == viewer.round) {
        return menu_matches.skip_to(now.unwrap_or_default());
    }
    viewer.glimpses.clear();
    if viewer.is_crowd() {
        let tracks = viewer.tracks().to_vec();
        jobs.spawn(move || {
            CrowdGlimpsed(
                tracks[0].setup.seed,
                tracks.iter().map(Glimpse::throughout).collect(),
            )
        });
    }
    if let Some(Moment(seconds)) = viewer.link.as_mut().and_then(|link| link.moment.take()) {
        menu_matches.skip_to(rate.tick_at(seconds.min(rate.whole_seconds(viewer.end()))));
    }
}

fn take_glimpses(mut glimpsed: ResMut<Messages<CrowdGlimpsed>>, mut viewer: ResMut<Viewer>) {
    for CrowdGlimpsed(seed, glimpses) in glimpsed.drain() {
        if seed == viewer.tracks()[0].setup.seed {
            viewer.glimpses = glimpses;
        }
    }
}
