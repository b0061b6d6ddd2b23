//! Answers what the server has said: goes to the screen for it, and keeps what screens will show.

use bevy::prelude::*;

use super::{AddressBook, ChatLine, Hosting, Online, Said};
use crate::{
    client::{
        base::{
            AppState, Frame, FrameSystems, Jobs, MenuPage, Navigator, Notices, PlayPhase, Screen,
            UserFolder,
        },
        play::{Session, WatchLinkedReplay},
        ui::Ui,
    },
    game::replay::{Replay, ReplayError},
    online::{
        connection::News,
        protocol::{
            Answer, Identity, Invitation, JoinRequest, Name, Reason, RoomKind, TournamentView,
        },
    },
};

const CHAT_KEPT: usize = 300;

#[derive(Message)]
pub(super) struct Heard(pub News);

#[derive(Message)]
struct ReplayFetched(Result<Replay, ReplayError>);

pub(super) fn plugin(app: &mut App) {
    app.add_message::<Heard>().add_message::<ReplayFetched>();
    let systems = (keep_news, note_way_back, watch_fetched_replay, follow_news).chain();
    app.add_systems(
        Update,
        systems
            .run_if(resource_exists::<Online>)
            .in_set(FrameSystems::React),
    );
}

fn keep_news(
    mut heard: MessageReader<Heard>,
    mut online: ResMut<Online>,
    mut book: ResMut<AddressBook>,
    hosting: Res<Hosting>,
    home: Res<UserFolder>,
    frame: Res<Frame>,
    jobs: Res<Jobs>,
    mut notices: ResMut<Notices>,
) {
    for Heard(news) in heard.read() {
        if let Some((from, said)) = line_for(news) {
            online.chat.push_back(ChatLine {
                from: from.clone(),
                said,
                at: frame.now,
            });
            let excess = online.chat.len().saturating_sub(CHAT_KEPT);
            online.chat.drain(..excess);
        }
        if let News::Refused(_) = news {
            online.wanted_as = None;
            online.awaits_admin = false;
        }
        match news {
            News::Named(name) if is_usual_name(name, &online, &book, &home) => {
                let name = name.clone();
                book.change(&jobs, move |contacts| contacts.name = Some(name.clone()));
            }
            News::Connected if !online.has_connected => {
                online.has_connected = true;
                online.destination.name = None;
                online.destination.admission = None;
                if let Some(game) = online.destination.replay.take() {
                    let moment = online.destination.moment;
                    online.watch(game, moment);
                }
                let server = online.destination.server.clone();
                if hosting.destination().is_none_or(|own| own.server != server) {
                    book.change(&jobs, move |contacts| contacts.remember(&server));
                }
            }
            News::Entered => {
                online.chat.clear();
                online.unheard_lines.clear();
            }
            // A refusal comes at once, so it is of the latest line.
            News::Refused(Reason::TooFast) => online.refused_line = online.unheard_lines.pop_back(),
            News::Chat { from, .. }
                if online
                    .server_session
                    .you()
                    .is_some_and(|you| you.identity == *from) =>
            {
                online.unheard_lines.pop_front();
            }
            News::Answer(Answer::Admin(view)) => {
                if let Some(code) = view.invitation.clone() {
                    online.membership = Some(Invitation {
                        membership: Some(code),
                        ..online.link_to(None)
                    });
                } else if online.awaits_admin {
                    notices.tell("admin.done", &[]);
                }
                online.awaits_admin = false;
                online.admin = Some(view.clone());
            }
            News::Answer(Answer::Replay(file)) if let Some(id) = online.wanted_as.take() => {
                let file = file.clone();
                jobs.write(move |home| {
                    Replay::decode(&file).map_or(Ok(()), |replay| home.write_replay(&id, &replay))
                });
            }
            News::Answer(Answer::Hall(hall)) => online.hall = Some(hall.clone()),
            News::Answer(Answer::Replay(file)) => {
                let file = file.clone();
                jobs.spawn(move || ReplayFetched(Replay::decode_verified(&file)));
            }
            News::Answer(Answer::History(rounds)) => online.history = Some(rounds.clone()),
            News::Answer(Answer::Devices(devices)) => online.devices = Some(devices.clone()),
            News::Answer(Answer::LinkCode(code)) => {
                online.link_code = Some((code.clone(), frame.now))
            }
            News::Answer(table) => online.table = Some(table.clone()),
            _ => {}
        }
    }
}

fn line_for(news: &News) -> Option<(&Identity, Said)> {
    match news {
        News::Chat { from, text } => Some((from, Said::Text(text.clone()))),
        News::Came(who) => Some((who, Said::Deed("room.came"))),
        News::Left(who) => Some((who, Said::Deed("room.went"))),
        News::NewHost(who) => Some((who, Said::Deed("room.new-host"))),
        _ => None,
    }
}

/// Whether an account's name is now the one to use on any server. After a renaming, the keyring has decided that.
fn is_usual_name(name: &Name, online: &Online, book: &AddressBook, home: &UserFolder) -> bool {
    let is_it = |usual: &Name| usual.key() == name.key();
    let is_stored = || home.contacts().0.name.as_ref().is_some_and(is_it);
    online.destination.is_named_by_code() || book.name.as_ref().is_some_and(is_it) || is_stored()
}

/// So that another try after a lost connection leads back into the room, whose code may be known nowhere else.
fn note_way_back(mut online: ResMut<Online>) {
    if online.has_connected && !online.server_session.is_entering() {
        let room = online
            .server_session
            .room
            .as_ref()
            .filter(|room| room.kind == RoomKind::Hosted);
        online.destination.join_request = room.map(|room| JoinRequest::Room {
            code: room.code.clone(),
            or_make: None,
        });
        let is_drawn_back = |view: &&TournamentView| view.you.is_some() || online.is_big_screen;
        let has_heard = online
            .server_session
            .attendance
            .as_ref()
            .is_none_or(|attendance| attendance.view.is_some());
        if has_heard {
            online.destination.tournament = online
                .server_session
                .tournament()
                .filter(is_drawn_back)
                .map(|view| view.code.clone());
        }
    }
}

fn watch_fetched_replay(
    mut fetched: ResMut<Messages<ReplayFetched>>,
    page: Option<Res<State<MenuPage>>>,
    state: Res<State<AppState>>,
    online: Res<Online>,
    mut watch: MessageWriter<WatchLinkedReplay>,
    mut notices: ResMut<Notices>,
) {
    let is_waited_for = *state.get() == AppState::GameOver
        || page.is_some_and(|page| {
            matches!(
                page.get(),
                MenuPage::Boards | MenuPage::History | MenuPage::Tournament
            )
        });
    match fetched.drain().last() {
        Some(ReplayFetched(Ok(replay))) if is_waited_for => {
            watch.write_batch(
                online
                    .wanted_replay
                    .clone()
                    .map(|link| WatchLinkedReplay(replay, link)),
            );
        }
        Some(ReplayFetched(Err(why))) => notices.warn("notice.bad-replay", &[&why.to_string()]),
        _ => {}
    }
}

fn follow_news(
    mut heard: MessageReader<Heard>,
    online: Res<Online>,
    state: Res<State<AppState>>,
    session: Option<Res<Session>>,
    mut ui: ResMut<Ui>,
    mut notices: ResMut<Notices>,
    mut navigator: Navigator,
) {
    for Heard(news) in heard.read() {
        match news {
            // A projector has nobody to tell.
            News::Outside(Reason::MatchOver) if online.is_big_screen => {}
            News::Entered if online.server_session.attendance.is_some() => {
                navigator.open(MenuPage::Room)
            }
            News::Refused(reason) | News::Outside(reason) => {
                notices.warn("notice.plain", &[&ui.say(&reason.key())])
            }
            // In a larger room, the list of members says it.
            News::Left(identity)
                if online.server_session.round.as_ref().is_some_and(|round| {
                    round.seats.len() == 2
                        && round
                            .seats
                            .iter()
                            .any(|seat| seat.card.identity == *identity)
                }) =>
            {
                let name = identity.name().map(ToString::to_string);
                for name in name.iter() {
                    notices.tell("round.has-left", &[name]);
                }
            }
            // Somebody who only watches has no need of their keys.
            News::RoundBegan
                if ui.focus.is_typing()
                    && online
                        .server_session
                        .round
                        .as_ref()
                        .is_some_and(|round| round.own.is_none()) =>
            {
                ui.focus.carry_to(Screen::Paused);
                navigator.pause();
            }
            News::RoundBegan => navigator.play(PlayPhase::Countdown),
            _ => {}
        }
    }
    // From there, a player who is in no room goes on to the hall.
    let is_warming_up = session.is_some_and(|session| session.plan.purpose.is_warm_up());
    if *state.get() != AppState::Menu && online.server_session.round.is_none() && !is_warming_up {
        navigator.open(MenuPage::Room);
    }
}
