//! Practice while the player waits: for a room's match, a quick match, or the end of a round that they are out of.

use bevy::prelude::*;

use super::{Online, OnlineRequest, round::is_online_session};
use crate::{
    client::{
        base::{AppState, FrameSystems, MenuPage, PlayPhase},
        play::{Mode, Plan, Purpose, Session, SessionRequest},
    },
    game::{
        rules::{Rules, roles},
        versus::Match,
    },
    online::connection::ServerSession,
};

/// The server's round, which goes on meanwhile.
#[derive(Resource)]
struct SetAside(Session, Match);

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        Update,
        go_on_or_stop
            .run_if(resource_exists::<Online>)
            .in_set(FrameSystems::React),
    );
}

pub(super) fn is_warming_up(world: &World) -> bool {
    world
        .get_resource::<Session>()
        .is_some_and(|session| session.plan.purpose.is_warm_up())
}

/// In the room's own rules, if there is a room.
pub(super) fn start(world: &mut World) {
    let Some(online) = world.get_resource::<Online>() else {
        return;
    };
    let rules = online
        .server_session
        .rules
        .clone()
        .unwrap_or_else(|| Rules::in_role(&roles().versus));
    if is_online_session(world)
        && !world.resource::<Match>().is_round_over()
        && let Some((session, contest)) = world.remove_resource().zip(world.remove_resource())
    {
        world.insert_resource(SetAside(session, contest));
    }
    let plan = Plan {
        mode: Mode::Practice,
        purpose: Purpose::WarmUp,
        ..Plan::solo(None, &rules)
    };
    world.write_message(SessionRequest::Start(plan));
}

/// Goes back to the round if it is still there, and otherwise to the room.
pub(super) fn stop(world: &mut World, server_session: &ServerSession) {
    let set_aside = world.remove_resource::<SetAside>();
    if !is_warming_up(world) {
        return;
    }
    world.remove_resource::<Session>();
    if let Some(practice) = world.remove_resource::<Match>() {
        practice.game().despawn(world);
    }
    let present = server_session
        .round
        .as_ref()
        .and_then(|round| round.games().next());
    match set_aside.filter(|SetAside(_, contest)| Some(contest.game()) == present) {
        Some(SetAside(session, contest)) => {
            world.insert_resource(session);
            world.insert_resource(contest);
            world
                .resource_mut::<NextState<AppState>>()
                .into_inner()
                .set_if_neq(AppState::Playing);
            world
                .resource_mut::<NextState<PlayPhase>>()
                .set(PlayPhase::Countdown);
        }
        None => {
            world
                .resource_mut::<NextState<AppState>>()
                .into_inner()
                .set_if_neq(AppState::Menu);
            world
                .resource_mut::<NextState<MenuPage>>()
                .into_inner()
                .set_if_neq(MenuPage::Room);
        }
    }
}

/// It has no menu and no results: a pause ends it, and a top-out begins it again.
fn go_on_or_stop(
    session: Option<Res<Session>>,
    contest: Option<Res<Match>>,
    state: Res<State<AppState>>,
    mut requests: MessageWriter<SessionRequest>,
    mut online_requests: MessageWriter<OnlineRequest>,
) {
    if !session.is_some_and(|session| session.plan.purpose.is_warm_up()) {
        return;
    }
    if *state.get() == AppState::Paused {
        online_requests.write(OnlineRequest::StopWarmUp);
    } else if contest.is_some_and(|contest| contest.is_round_over()) {
        requests.write(SessionRequest::Restart);
    }
}
