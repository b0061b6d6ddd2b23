//! Opens and closes the connection to a server, and carries its messages.

use std::{sync::Arc, time::Duration};

use bevy::prelude::*;
use tokio::sync::oneshot;

use super::{
    AddressBook, ConnectionFailure, Hosting, Online, OnlineRequest, Postponed, Spotlight,
    news::Heard, round, threads::NetworkThreads, warm_up,
};
use crate::{
    client::{
        base::{AppState, Frame, FrameSystems, Jobs, MenuPage, Notices, UserFolder, Waker},
        files::Prefs,
        play::{AnswerRequest, Session, SetTheClock},
    },
    online::{
        connection::{Destination, Link, News, Part, ServerSession},
        protocol::{Guest, Name, Reason, RoomPhase, Trouble, random},
    },
    platform::timeout,
};

/// For the server to hear that the player has left, so that the others need not wait for them.
const FAREWELL: Duration = Duration::from_millis(700);
/// A match's result stays up for this long before a tournament moves the player on.
const RESULT_SHOWN: Duration = Duration::from_secs(5);
const TOURNAMENT_FRAME: Duration = Duration::from_millis(500);

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Startup, answer_requests);
    app.add_systems(
        Update,
        receive
            .run_if(resource_exists::<Online>)
            .in_set(SetTheClock),
    );
    let of_the_round =
        (round::ask_for_restart, round::join_new_round).run_if(resource_exists::<Online>);
    app.add_systems(
        Update,
        (answer_requests, of_the_round, send)
            .chain()
            .before(AnswerRequest)
            .in_set(FrameSystems::Answer),
    );
}

fn receive(world: &mut World) {
    let failure = world.resource_scope(|world, mut online: Mut<Online>| {
        let online = &mut *online;
        while let Some(event) = online.link.try_next() {
            online.server_session.hear(world, event);
        }
        online.now = online.link.now();
        online
            .server_session
            .keep_up_with_tournament(world, online.now, RESULT_SHOWN);
        if online.server_session.attendance.is_some() {
            world.resource_mut::<Frame>().wake_in(TOURNAMENT_FRAME);
        }
        let failure = pass_on_news(world, online);
        if let Some(mirror) = &mut online.server_session.round {
            round::follow_server(world, mirror, online.now);
        }
        failure
    });
    if let Some(failure) = failure {
        let destination = close(world).map(|online| online.destination);
        fail(
            world,
            ConnectionFailure {
                destination,
                ..failure
            },
        );
    } else if has_gone_offline(world) {
        close(world);
    }
}

/// A replay can be taken over, and its viewer can lead to the main menu.
fn has_gone_offline(world: &World) -> bool {
    let is_leaving = !matches!(
        world.resource::<NextState<MenuPage>>(),
        NextState::Unchanged
    );
    let in_main_menu = world
        .get_resource::<State<MenuPage>>()
        .is_some_and(|page| *page.get() == MenuPage::Main);
    world.contains_resource::<Session>()
        && !round::is_online_session(world)
        && !warm_up::is_warming_up(world)
        || in_main_menu && !is_leaving
}

/// Keeps the replays, and leaves the rest to `news.rs`. Returns a failure, if there is one.
fn pass_on_news(world: &mut World, online: &mut Online) -> Option<ConnectionFailure> {
    let mut kept_a_round = false;
    let mut failure = None;
    let all_news = online.server_session.take_news();
    let needs_the_player = |news: &News| {
        matches!(
            news,
            News::Entered
                | News::Outside(_)
                | News::RoundBegan
                | News::RoundEnded
                | News::Failed(_)
        )
    };
    let room = online.server_session.room.as_ref();
    if all_news.iter().any(needs_the_player)
        || room.is_some_and(|room| matches!(room.phase, RoomPhase::Confirming { .. }))
    {
        warm_up::stop(world, &online.server_session);
    }
    for news in all_news {
        match news {
            News::Failed(trouble) => {
                failure = Some(ConnectionFailure {
                    trouble,
                    destination: None,
                    kept_a_round,
                })
            }
            News::RoundCutShort(replay) => kept_a_round = round::keep_unfinished(world, replay),
            News::RoundBegan => {
                online.has_new_round = true;
                world.resource_mut::<Spotlight>().seats.clear();
                world.write_message(Heard(news));
            }
            News::RoundEnded => {
                round::ask_for_whole_round(world, online);
                if online
                    .server_session
                    .round
                    .as_ref()
                    .is_some_and(|round| round.outcome.is_some() && !round.agrees(world))
                {
                    world.resource_mut::<Notices>().warn("notice.mismatch", &[]);
                }
            }
            news => _ = world.write_message(Heard(news)),
        }
    }
    round::end_session_of_lost_round(world, &online.server_session);
    failure
}

fn send(world: &mut World) {
    world.try_resource_scope(|world, mut online: Mut<Online>| {
        let now = online.now;
        for message in online.server_session.take_outgoing(world, now) {
            online.link.send(message);
        }
    });
}

fn answer_requests(world: &mut World) {
    let requests: Vec<OnlineRequest> = world
        .resource_mut::<Messages<OnlineRequest>>()
        .drain()
        .collect();
    for request in requests {
        let page = match request {
            OnlineRequest::Connect(destination) => connect(world, destination),
            OnlineRequest::Enter(join_request) => {
                change_session(world, |server_session, world| {
                    server_session.enter(world, join_request)
                });
                MenuPage::Room
            }
            OnlineRequest::Leave(page) => {
                change_session(world, ServerSession::leave);
                page
            }
            OnlineRequest::WarmUp => {
                warm_up::start(world);
                continue;
            }
            OnlineRequest::StopWarmUp => {
                change_session(world, |server_session, world| {
                    warm_up::stop(world, server_session)
                });
                continue;
            }
            OnlineRequest::Disconnect => {
                close(world);
                MenuPage::Servers
            }
        };
        open(world, page);
    }
}

fn change_session(world: &mut World, change: impl FnOnce(&mut ServerSession, &mut World)) {
    world.try_resource_scope(|world, mut online: Mut<Online>| {
        change(&mut online.server_session, world);
        pass_on_news(world, &mut online);
    });
}

fn open(world: &mut World, page: MenuPage) {
    world
        .resource_mut::<NextState<AppState>>()
        .into_inner()
        .set_if_neq(AppState::Menu);
    world
        .resource_mut::<NextState<MenuPage>>()
        .into_inner()
        .set_if_neq(page);
}

fn fail(world: &mut World, failure: ConnectionFailure) {
    info!("online play ended: {}", failure.trouble);
    world.insert_resource(failure);
    open(world, MenuPage::Trouble);
}

/// Returns the page to show meanwhile.
fn connect(world: &mut World, destination: Destination) -> MenuPage {
    close(world);
    let Some(name) = name_for(world, &destination) else {
        world.insert_resource(Postponed(Some(destination)));
        return MenuPage::Name;
    };
    let keyring = Arc::new(world.resource::<UserFolder>().0.clone());
    let waker = world.resource::<Waker>().clone();
    let guest = Guest {
        is_screen: destination.is_screen,
        ..Guest::person(name, world.resource::<Prefs>().solo.handling)
    };
    let (link, keeper) = Link::new(destination.clone(), guest, keyring, move || waker.wake());
    let (hang_up, hung_up) = oneshot::channel();
    let task = async {
        keeper.await;
        drop(hang_up);
    };
    if let Err(why) = world.resource::<NetworkThreads>().spawn(task) {
        fail(
            world,
            ConnectionFailure {
                trouble: Trouble::new(Reason::Unreachable, why),
                destination: None,
                kept_a_round: false,
            },
        );
        return MenuPage::Trouble;
    }
    let mut online = Online::new(destination, link, hung_up);
    let page = match (
        online.destination.join_request.clone(),
        &online.destination.replay,
    ) {
        (Some(join_request), _) => {
            online.server_session.enter(world, join_request);
            MenuPage::Room
        }
        (None, Some(_)) => MenuPage::History,
        (None, None) if let Some(code) = online.destination.tournament.clone() => {
            online.server_session.attend(
                code,
                if online.is_big_screen {
                    Part::Screen
                } else {
                    Part::Entrant
                },
            );
            MenuPage::Tournament
        }
        (None, None) => MenuPage::Hall,
    };
    world.insert_resource(online);
    page
}

/// `None` if the player has to be asked. A name that was given is remembered.
fn name_for(world: &mut World, destination: &Destination) -> Option<Name> {
    if destination.is_named_by_code() {
        return Some(Name::unknown());
    }
    if let Some(name) = destination.name.clone() {
        let jobs = world.resource::<Jobs>().clone();
        world
            .resource_mut::<AddressBook>()
            .change(&jobs, move |contacts| contacts.name = Some(name.clone()));
    }
    let known = world.resource::<AddressBook>().name.clone();
    // Nobody should have to type at a projector.
    let made_up = || {
        format!("screen-{:04x}", u16::from_le_bytes(random()))
            .parse()
            .ok()
    };
    known.or_else(|| destination.is_screen.then(made_up)?)
}

/// A round that is under way is kept as a replay.
fn close(world: &mut World) -> Option<Online> {
    change_session(world, |server_session, world| {
        warm_up::stop(world, server_session)
    });
    change_session(world, ServerSession::leave);
    world.remove_resource::<Online>()
}

/// For the end of the run: leaves the server, and stops one that is hosted here.
pub(in crate::client) fn leave_online(world: &mut World) {
    let hung_up = close(world).map(|online| online.hung_up);
    let hosted = world.resource_mut::<Hosting>().server.take();
    world.resource::<NetworkThreads>().finish(async {
        if let Some(hung_up) = hung_up {
            let _ = timeout(FAREWELL, hung_up).await;
        }
        if let Some(server) = hosted {
            server.stop().await;
        }
    });
}
