//! Answers what the server has said: goes to the screen for it, and keeps what screens will show.

use bevy::prelude::*;

use super::{AddressBook, ChatLine, Hosting, Online};
use crate::{
    client::{
        base::{AppState, Frame, FrameSystems, Jobs, MenuPage, Navigator, Notices, PlayPhase, ResultsPage},
        play::{AFTERMATH, Beat, WatchReplay},
        ui::Ui,
    },
    net::{Answer, News},
    replay::Replay,
};

const CHAT_KEPT: usize = 60;

#[derive(Message)]
pub(super) struct Heard(pub News);

#[derive(Message)]
struct ReplayFetched(Result<Replay, String>);

pub(super) fn plugin(app: &mut App) {
    app.add_message::<Heard>().add_message::<ReplayFetched>();
    let systems = (keep_news, watch_fetched_replay, count_down, follow_news).chain();
    app.add_systems(Update, systems.run_if(resource_exists::<Online>).in_set(FrameSystems::React));
}

fn keep_news(
    mut heard: MessageReader<Heard>,
    mut online: ResMut<Online>,
    mut book: ResMut<AddressBook>,
    hosting: Res<Hosting>,
    frame: Res<Frame>,
    jobs: Res<Jobs>,
) {
    for Heard(news) in heard.read() {
        match news {
            News::Connected if !online.has_connected => {
                online.has_connected = true;
                online.wish = None;
                let server = online.server.clone();
                if hosting.address().as_ref() != Some(&server) {
                    book.change(&jobs, move |contacts| contacts.remember(&server));
                }
            }
            News::Entered => online.chat.clear(),
            News::Chat { from, text } => {
                online.chat.push_back(ChatLine { from: from.clone(), text: text.clone(), at: frame.now });
                let excess = online.chat.len().saturating_sub(CHAT_KEPT);
                online.chat.drain(..excess);
            }
            News::Answer(Answer::Hall(hall)) => online.hall = Some(hall.clone()),
            News::Answer(Answer::Replay(file)) => {
                let file = file.clone();
                jobs.spawn(move || {
                    ReplayFetched(Replay::decode(&file).and_then(|replay| replay.verify().map(|()| replay)))
                });
            }
            News::Answer(table) => online.table = Some(table.clone()),
            _ => {}
        }
    }
}

fn watch_fetched_replay(
    mut fetched: ResMut<Messages<ReplayFetched>>,
    page: Option<Res<State<MenuPage>>>,
    mut watch: MessageWriter<WatchReplay>,
    mut notices: ResMut<Notices>,
) {
    let is_waited_for = page.is_some_and(|page| *page.get() == MenuPage::Boards);
    match fetched.drain().last() {
        Some(ReplayFetched(Ok(replay))) if is_waited_for => _ = watch.write(WatchReplay(replay)),
        Some(ReplayFetched(Err(why))) => notices.warn("notice.bad-replay", &[&why]),
        _ => {}
    }
}

fn follow_news(
    mut heard: MessageReader<Heard>,
    mut online: ResMut<Online>,
    state: Res<State<AppState>>,
    mut ui: ResMut<Ui>,
    mut notices: ResMut<Notices>,
    mut navigator: Navigator,
) {
    for Heard(news) in heard.read() {
        match news {
            News::Refused(reason) | News::Outside(reason) => notices.warn("notice.plain", &[&ui.say(&reason.key())]),
            News::RoundBegan => navigator.play(PlayPhase::Countdown),
            News::RoundEnded(_) => {
                online.results_from = ui.now + AFTERMATH;
                ui.focus.guard_until(online.results_from);
                navigator.show_results(ResultsPage::Summary);
            }
            _ => {}
        }
    }
    // From there, a player who is in no room goes on to the hall.
    if *state.get() != AppState::Menu && online.visit.round.is_none() {
        navigator.open(MenuPage::Room);
    }
}

fn count_down(
    online: Res<Online>,
    phase: Option<Res<State<PlayPhase>>>,
    mut last_count: Local<Option<u64>>,
    mut beats: MessageWriter<Beat>,
    mut navigator: Navigator,
) {
    let Some(round) = online.visit.round.as_ref().filter(|round| round.outcome.is_none()) else { return };
    let count = round.count_at(online.now);
    match (last_count.replace(count), count) {
        (Some(1..), 0) => _ = beats.write(Beat::Go),
        (last, 1..) if last != Some(count) => _ = beats.write(Beat::Count),
        _ => {}
    }
    if count == 0 && phase.is_some_and(|phase| *phase.get() == PlayPhase::Countdown) {
        navigator.play(PlayPhase::Running);
    }
}
