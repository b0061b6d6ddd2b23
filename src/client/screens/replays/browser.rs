//! The replay browser. It lists names only, and opens just the files that are in view.

use std::{collections::BTreeMap, sync::Arc};

use bevy::prelude::*;
use serde_bytes::ByteBuf;

use super::{
    filter::{Filter, is_a_best},
    tabs::tabs,
};
use crate::{
    client::{
        base::{AskForFiles, FrameSystems, Jobs, MenuPage, Navigator, Told},
        files::{Catalog, Records, refresh_resume},
        online::AddressBook,
        play::{Reviewing, Rival, SessionRequest, WatchReplay, race_stored},
        screens::{captions::seat_name, figures::in_short},
        ui::{AddScreen, Control, El, Question, ScreenAction, Ui, clock, date, grouped, stepped},
    },
    game::replay::{Replay, ReplayInfo, Stats, Track},
    import::ANY_EXTENSIONS,
    online::protocol::Identity,
    platform::jobs::Watch,
    store::{ReplayId, StoredReplay},
};

fn row_height(ui: &Ui) -> f32 {
    if ui.is_on_phone && ui.is_upright() {
        100.0
    } else {
        56.0
    }
}

#[derive(Clone, Debug, PartialEq)]
enum Action {
    Watch(ReplayId),
    Review(ReplayId),
    Race(ReplayId),
    Continue(ReplayId),
    Keep(ReplayId, bool),
    Export(ReplayId),
    Delete(ReplayId),
    Filter(i32),
    OpenFile,
}

impl ScreenAction for Action {}

#[derive(Resource, Default)]
struct Browser {
    stored: Vec<StoredReplay>,
    filter: Filter,
    /// Those that the filter lets through.
    all: Vec<StoredReplay>,

    /// By name: `None` while it is being read, or if it cannot be. The input logs are left out.
    opened: BTreeMap<ReplayId, Option<Replay>>,
    /// Of the first person's seat, over all rounds.
    stats: BTreeMap<ReplayId, Stats>,
}

impl Browser {
    fn forget_files(&mut self) {
        self.opened.clear();
        self.stats.clear();
    }

    fn sift(&mut self, records: &Records) {
        self.all = self
            .stored
            .iter()
            .filter(|stored_replay| self.filter.lets_through(stored_replay, records))
            .cloned()
            .collect();
    }
}

#[derive(Message)]
struct Listed(Vec<StoredReplay>);

#[derive(Message)]
struct Opened(ReplayId, Option<Replay>);

#[derive(Message)]
struct Counted(ReplayId, Option<Stats>);

#[derive(Message)]
struct ReviewWanted(Replay);

fn open_review(
    mut wanted: ResMut<Messages<ReviewWanted>>,
    mut navigator: Navigator,
    mut commands: Commands,
) {
    if let Some(ReviewWanted(replay)) = wanted.drain().last() {
        commands.insert_resource(Reviewing::of(replay));
        navigator.open(MenuPage::Review);
    }
}

pub(super) fn plugin(app: &mut App) {
    app.add_message::<ReviewWanted>().add_systems(
        Update,
        open_review
            .run_if(in_state(MenuPage::Replays))
            .in_set(FrameSystems::Receive),
    );
    app.add_message::<Listed>()
        .add_message::<Opened>()
        .add_message::<Counted>()
        .add_systems(Update, take_in.in_set(FrameSystems::Receive));
    app.init_resource::<Browser>()
        .add_systems(OnEnter(MenuPage::Replays), |jobs: Res<Jobs>| refresh(&jobs));
    app.add_systems(OnExit(MenuPage::Replays), |mut browser: ResMut<Browser>| {
        browser.forget_files()
    });
    app.add_screen(in_state(MenuPage::Replays), draw, act);
}

fn refresh(jobs: &Jobs) {
    jobs.read(|home| Ok(Listed(home.replays())));
}

fn open_for_its_row(jobs: &Jobs, id: ReplayId, online_name: Option<String>) {
    let later = jobs.clone();
    jobs.read(move |home| {
        let mut replay = Replay::read(&home.replay_path(&id)).ok();
        if let Some(file) = replay.as_ref().and_then(|replay| replay.encode().ok()) {
            let id = id.clone();
            later.compute(count, (file.into(), online_name), move |stats| {
                Counted(id, stats)
            });
        }
        for track in replay
            .iter_mut()
            .flat_map(|replay| replay.rounds.iter_mut().flatten())
        {
            track.inputs = Vec::new();
        }
        Ok(Opened(id, replay))
    });
}

/// The figures of the player's own seat, or else of the first.
fn count((file, online_name): (ByteBuf, Option<String>), _: &Watch) -> Option<Stats> {
    let replay = Replay::decode(&file).ok()?;
    let is_own =
        |track: &Track| track.player.is_empty() || Some(&track.player) == online_name.as_ref();
    let seat = replay.rounds[0].iter().position(is_own).unwrap_or(0);
    Stats::of_tracks(replay.rounds.iter().filter_map(|round| round.get(seat))).ok()
}

fn take_in(
    mut listed: ResMut<Messages<Listed>>,
    mut opened: ResMut<Messages<Opened>>,
    mut counted: ResMut<Messages<Counted>>,
    mut browser: ResMut<Browser>,
    records: Res<Records>,
) {
    if let Some(Listed(stored)) = listed.drain().last() {
        browser.stored = stored;
        browser.sift(&records);
    }
    browser.stats.extend(
        counted
            .drain()
            .filter_map(|Counted(id, stats)| Some((id, stats?))),
    );
    browser
        .opened
        .extend(opened.drain().map(|Opened(id, replay)| (id, replay)));
}

pub(super) fn watch_stored(jobs: &Jobs, id: ReplayId) {
    jobs.read(move |home| home.open_replay(&id).map(WatchReplay));
    // A damaged one has been set aside by then.
    refresh(jobs);
}

pub(in crate::client::screens) fn continue_stored(jobs: &Jobs, id: ReplayId) {
    jobs.read(move |home| {
        let rival = home.ghost_of(&id).map(|ghost| Arc::new(Rival::of(&ghost)));
        home.open_replay(&id)
            .map(|replay| SessionRequest::Continue(id, replay, rival))
    });
    refresh_resume(jobs);
}

fn draw(
    mut ui: ResMut<Ui>,
    browser: ResMut<Browser>,
    jobs: Res<Jobs>,
    records: Res<Records>,
    catalog: Res<Catalog>,
    book: Res<AddressBook>,
) {
    let Browser {
        stored,
        filter,
        all,
        opened,
        stats,
    } = browser.into_inner();
    // A phone has no room for the filter beside the tabs.
    let is_stacked = ui.is_on_phone && ui.is_upright();
    let room = ui.body().size() - Vec2::Y * if is_stacked { ui.row_height() } else { 0.0 };
    let control_of = |stored_replay: &StoredReplay| {
        Control::button(Action::Watch(stored_replay.id.clone()), "results.watch")
    };
    let controls: Vec<Option<Control>> = all.iter().map(control_of).map(Some).collect();
    let room_for = (room.y / row_height(&ui)) as usize;
    let shown = ui.rows_in_view(&controls, room_for);
    if opened.len() > 200 {
        opened.clear();
        stats.clear();
    }
    let online_name = book
        .name
        .clone()
        .map(|name| Identity::Person(name).stored());
    let mut rows = Vec::new();
    for stored_replay in &all[shown.clone()] {
        let replay = opened.entry(stored_replay.id.clone()).or_insert_with(|| {
            open_for_its_row(&jobs, stored_replay.id.clone(), online_name.clone());
            None
        });
        let control = ui.chosen_first(control_of(stored_replay));
        rows.push(row(
            &ui,
            &control,
            stored_replay,
            replay.as_ref(),
            stats.get(&stored_replay.id),
            &records,
            room.x,
        ));
        if ui.focus.has(&control) {
            add_shortcuts(&mut ui, stored_replay, replay.as_ref());
        }
    }
    let body = if all.is_empty() {
        El::column(0.0).child(ui.paragraph(
            ui.say(if stored.is_empty() {
                "replays.none"
            } else {
                "replays.none-here"
            }),
            17.0,
        ))
    } else {
        ui.scrolled(rows, &shown, all.len(), room)
    };
    ui.shortcut(
        KeyCode::KeyF,
        GamepadButton::RightTrigger2,
        "replays.filter",
        Action::Filter(1),
    );
    ui.shortcut(KeyCode::KeyO, None, "replays.open", Action::OpenFile);
    let filter = ui.stepper(
        &Control::stepper(Action::Filter),
        filter.name(&ui, &catalog),
        110.0,
    );
    if is_stacked {
        let title = tabs(&mut ui, MenuPage::Replays);
        let filter = El::row(0.0).centred().height(ui.row_height()).child(filter);
        return ui.show_page(title, El::column(0.0).child(filter).child(body));
    }
    let title = El::row(8.0)
        .spread()
        .grow()
        .child(tabs(&mut ui, MenuPage::Replays))
        .child(filter);
    ui.show_page(title, body);
}

fn add_shortcuts(ui: &mut Ui, StoredReplay { id, kept }: &StoredReplay, replay: Option<&Replay>) {
    ui.shortcut(
        KeyCode::KeyV,
        GamepadButton::LeftTrigger,
        "results.review",
        Action::Review(id.clone()),
    );
    if let Some(replay) = replay.filter(|replay| replay.is_solo()) {
        ui.shortcut(
            KeyCode::KeyG,
            GamepadButton::LeftTrigger2,
            "race.this",
            Action::Race(id.clone()),
        );
        if !replay.finished && replay.first().player.is_empty() {
            ui.shortcut(
                KeyCode::KeyC,
                GamepadButton::Start,
                "menu.continue",
                Action::Continue(id.clone()),
            );
        }
    }
    let keep = if *kept {
        "replays.release"
    } else {
        "replays.keep"
    };
    ui.shortcut(
        KeyCode::KeyK,
        GamepadButton::West,
        keep,
        Action::Keep(id.clone(), !kept),
    );
    ui.shortcut(
        KeyCode::KeyE,
        GamepadButton::North,
        "replays.export",
        Action::Export(id.clone()),
    );
    let name = replay.map_or(id.file_name(), |replay| {
        format!("{} {}", ui.title_of(replay.rules()), date(replay.date))
    });
    let delete = Question::new(
        "ask.delete-replay",
        "replays.delete",
        Action::Delete(id.clone()),
    )
    .of(name);
    ui.shortcut(
        KeyCode::Delete,
        GamepadButton::Select,
        "replays.delete",
        delete,
    );
}

fn act(
    In(action): In<Action>,
    mut ui: ResMut<Ui>,
    mut browser: ResMut<Browser>,
    jobs: Res<Jobs>,
    records: Res<Records>,
    mut dialogs: MessageWriter<AskForFiles>,
) {
    match action {
        Action::Watch(id) => watch_stored(&jobs, id),
        Action::Review(id) => jobs.read(move |home| home.open_replay(&id).map(ReviewWanted)),
        Action::Race(id) => race_stored(&jobs, id),
        Action::Continue(id) => continue_stored(&jobs, id),
        Action::Keep(id, is_kept) => {
            jobs.write(move |home| home.keep_replay(&id, is_kept));
            refresh(&jobs);
        }
        Action::Export(id) => jobs.read(move |home| {
            let copy = home.export_replay(&id, &home.0.join("exports"))?;
            Ok(Told::new("notice.exported", copy.display()))
        }),
        Action::Delete(id) => {
            let index = browser
                .all
                .iter()
                .position(|stored_replay| stored_replay.id == id)
                .unwrap_or(0);
            if let Some(neighbour) = browser
                .all
                .get(index + 1)
                .or(browser.all.get(index.saturating_sub(1)))
            {
                ui.focus.set(Action::Watch(neighbour.id.clone()));
            }
            jobs.write(move |home| home.delete_replay(&id));
            refresh(&jobs);
            refresh_resume(&jobs);
        }
        Action::Filter(step) => {
            browser.filter = stepped(&Filter::choices(&browser.stored), &browser.filter, step);
            browser.sift(&records);
            ui.focus.reset();
        }
        Action::OpenFile => {
            _ = dialogs.write(AskForFiles {
                title: ui.say("replays.open"),
                extensions: &ANY_EXTENSIONS,
            })
        }
    }
}

fn row(
    ui: &Ui,
    control: &Control,
    stored_replay: &StoredReplay,
    replay: Option<&Replay>,
    stats: Option<&Stats>,
    records: &Records,
    width: f32,
) -> El {
    let (ink, lesser) = ui.inks(control);
    let cell = |text: String, share: f32, colour: Color| {
        El::row(0.0).width((width - 100.0) * share).child(
            ui.inked(control, text, 16.0, colour)
                .within((width - 100.0) * share),
        )
    };
    let star = El::text(
        if stored_replay.kept { "★" } else { "" },
        16.0,
        if ui.focus.has(control) {
            ink
        } else {
            ui.look.accent
        },
    )
    .width(16.0);
    let Some(replay) = replay else {
        return ui.bar(control, row_height(ui)).child(star).child(cell(
            stored_replay.id.file_name(),
            1.0,
            lesser,
        ));
    };
    let info = ReplayInfo::of(replay);
    let result = if replay.is_solo() {
        ui.say_with(
            "replays.result",
            &[&grouped(info.score), &info.lines.to_string()],
        )
    } else {
        seats_with_wins(ui, replay)
    };
    let tag = [
        (is_a_best(records, &stored_replay.id), "replays.best"),
        (!replay.finished, "replays.unfinished"),
        (replay.practice, "replays.practice"),
    ]
    .into_iter()
    .find(|tag| tag.0);
    let figures = stats
        .map(|stats| in_short(ui, stats, replay.rules().ruleset()))
        .unwrap_or_default();
    let figures = El::text(figures, 13.0, lesser);
    if ui.is_on_phone && ui.is_upright() {
        let tag = tag.map(|tag| ui.say(tag.1)).unwrap_or_default();
        let first = El::row(8.0)
            .child(cell(ui.title_of(replay.rules()), 0.4, ink))
            .child(cell(result, 0.64, ink));
        let second = El::row(8.0).children([
            cell(date(replay.date), 0.4, lesser),
            cell(clock((info.seconds * 1000.0) as u64, 2), 0.26, lesser),
            cell(tag, 0.36, lesser),
        ]);
        return ui
            .bar(control, row_height(ui))
            .padding(8.0, 0.0)
            .child(star)
            .child(
                El::column(3.0)
                    .width(width - 50.0)
                    .child(first)
                    .child(second)
                    .child(figures.wraps()),
            );
    }
    let cells = [
        cell(ui.title_of(replay.rules()), 0.19, ink),
        cell(result, 0.31, ink),
        cell(clock((info.seconds * 1000.0) as u64, 2), 0.13, ink),
        cell(
            tag.map(|tag| ui.say(tag.1)).unwrap_or_default(),
            0.14,
            lesser,
        ),
        cell(date(replay.date), 0.2, lesser),
    ];
    let lines = El::column(3.0)
        .grow()
        .child(El::row(0.0).spread().children(cells))
        .child(figures.within(width - 70.0));
    ui.bar(control, row_height(ui)).child(star).child(lines)
}

/// Each seat's name and the rounds that it came through, the winner first. Of many, only the winner is named.
fn seats_with_wins(ui: &Ui, replay: &Replay) -> String {
    const MOST_NAMED: usize = 4;

    let wins = |seat: usize| {
        (0..replay.rounds.len())
            .filter(|&round| replay.winners(round).contains(&seat))
            .count()
    };
    let mut seats: Vec<_> = replay.rounds[0]
        .iter()
        .enumerate()
        .map(|(seat, track)| (wins(seat), &track.player))
        .collect();
    seats.sort_by_key(|seat| std::cmp::Reverse(seat.0));
    let name = |(wins, player): (usize, &String)| {
        format!("{} {}", seat_name(ui, player), "●".repeat(wins.min(9)))
            .trim_end()
            .to_owned()
    };
    if seats.len() > MOST_NAMED {
        return format!("{} · +{}", name(seats[0]), seats.len() - 1);
    }
    seats.into_iter().map(name).collect::<Vec<_>>().join(" · ")
}
