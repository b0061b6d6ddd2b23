//! The beats before play begins or goes on.

use std::time::Duration;

use bevy::prelude::*;

use super::{
    Session,
    driver::{ClockStarted, drive},
    session::{RoundBegan, answer_request},
};
use crate::{
    client::{
        base::{Frame, FrameSystems, Navigator, PlayPhase},
        files::Prefs,
    },
    versus::Match,
};

/// One beat.
pub(in crate::client) const COUNT: Duration = Duration::from_millis(450);

#[derive(Resource, Debug, Default)]
pub(in crate::client) struct Countdown {
    /// `None` until its first frame.
    pub left: Option<Duration>,
}

/// For sounds that no playfield makes.
#[derive(Message, Clone, Copy)]
pub(in crate::client) enum Beat {
    Count,
    Go,
    Fault,
    Medal,
}

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Countdown>().add_message::<Beat>().add_systems(OnEnter(PlayPhase::Countdown), wind_up);
    let counting = in_state(PlayPhase::Countdown).and_then(resource_exists::<Match>);
    app.add_systems(Update, count_down.run_if(counting).before(drive).in_set(FrameSystems::Play));
    app.add_systems(
        Update,
        wind_up.run_if(on_message::<RoundBegan>).after(answer_request).in_set(FrameSystems::Answer),
    );
}

fn wind_up(mut countdown: ResMut<Countdown>, mut frame: ResMut<Frame>) {
    countdown.left = None;
    frame.wake_now();
}

fn count_down(
    mut countdown: ResMut<Countdown>,
    mut frame: ResMut<Frame>,
    (session, contest, prefs): (Res<Session>, Res<Match>, Res<Prefs>),
    mut beats: MessageWriter<Beat>,
    mut started: MessageWriter<ClockStarted>,
    mut navigator: Navigator,
) {
    let before = countdown.left;
    // A piece that cannot fall needs no warning.
    let can_wait = !session.plan.purpose.is_game() && contest.rules().ruleset().curve.is_weightless(0);
    let left = before.map_or(if can_wait { Duration::ZERO } else { COUNT * prefs.rhythm.countdown.into() }, |left| {
        left.saturating_sub(frame.delta.min(COUNT))
    });
    countdown.left = Some(left);
    let beats_in = |left: Duration| left.div_duration_f32(COUNT).ceil() as u32;
    if before.map(beats_in) != Some(beats_in(left)) {
        beats.write(if left.is_zero() { Beat::Go } else { Beat::Count });
    }
    frame.wake_in(left.saturating_sub(COUNT * beats_in(left).saturating_sub(1)));
    if left.is_zero() {
        started.write_batch(contest.games().map(ClockStarted));
        navigator.play(PlayPhase::Running);
    }
}
