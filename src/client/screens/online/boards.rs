//! A server's leaderboards and ratings. Every entry opens its replay.

use std::time::Duration;

use bevy::prelude::*;

use super::parts::{Go, explanation, figures, illustrated, is_due, is_up, title_bar, title_of};
use crate::{
    client::{
        base::MenuPage,
        files::Catalog,
        online::{Online, join_request_for, undated},
        screens::{
            menu::Modes,
            picking::{ModePicked, Picker, Picking},
        },
        ui::{
            self, AddScreen, Control, El, Open, Row, ScreenAction, Ui, clock, date, figure_text,
            grouped, stepped,
        },
    },
    game::rules::{Ranking, roles},
    online::protocol::{
        AdminAct, Answer, BoardCard, BoardEntry, BoardName, GameId, JoinRequest, Name, Question,
        Rating, RatingEntry,
    },
};

const REFRESH: Duration = Duration::from_secs(5);
/// Stepping through the boards asks for only some of them, or the server would refuse.
const SETTLING: Duration = Duration::from_millis(200);

#[derive(Clone, Copy, Debug, PartialEq)]
enum Action {
    Board(i32),
    PickBoard,
    PeopleOrBots,
    /// An entry, by its index.
    Entry(usize),
}

impl ScreenAction for Action {}

/// Which table is up.
#[derive(Resource)]
pub(super) struct Chosen {
    /// `None` for the ratings.
    board: Option<BoardName>,
    bots: bool,
    asked: Option<Duration>,
    is_stale: bool,
}

impl Chosen {
    pub fn of(board: &BoardName) -> Self {
        Self {
            board: Some(undated(board)),
            bots: false,
            asked: None,
            is_stale: false,
        }
    }
}

struct Standing {
    name: Name,
    result: String,
    figures: Vec<(&'static str, String)>,
    replay: Option<GameId>,
}

pub(super) fn plugin(app: &mut App) {
    app.insert_resource(Chosen::of(&BoardName::today()));
    app.add_screen(
        is_up(MenuPage::Boards),
        (take_picked, keep_current, draw).chain(),
        act,
    );
}

fn card_of<'a>(online: &'a Online, chosen: &Chosen) -> Option<&'a BoardCard> {
    online
        .hall
        .as_ref()?
        .boards
        .iter()
        .find(|card| Some(undated(&card.name)) == chosen.board)
}

fn act(
    In(action): In<Action>,
    online: Res<Online>,
    mut chosen: ResMut<Chosen>,
    mut picker: Picker,
) {
    match action {
        Action::PickBoard => picker.open(Picking {
            asker: MenuPage::Boards,
            offered: modes_boards(&online)
                .map(|card| card.rules.clone())
                .collect(),
            current: card_of(&online, &chosen)
                .map(|card| card.rules.clone())
                .unwrap_or_default(),
            has_options: false,
        }),
        Action::Board(step) => {
            let cards = online.hall.iter().flat_map(|hall| &hall.boards);
            let mut all: Vec<Option<BoardName>> =
                cards.map(|card| Some(undated(&card.name))).collect();
            all.insert(all.len().min(1), None);
            chosen.board = stepped(&all, &chosen.board, step);
        }
        Action::PeopleOrBots => chosen.bots ^= true,
        Action::Entry(_) => return,
    }
    chosen.is_stale = true;
}

/// Without the daily challenge, a club's own, and those of earlier rules.
fn modes_boards(online: &Online) -> impl Iterator<Item = &BoardCard> {
    online
        .hall
        .iter()
        .flat_map(|hall| &hall.boards)
        .filter(|card| card.open && card.name.date().is_none() && card.name.mode().is_none())
}

fn take_picked(
    mut picked: MessageReader<ModePicked>,
    online: Res<Online>,
    mut chosen: ResMut<Chosen>,
) {
    for ModePicked { mode, .. } in picked
        .read()
        .filter(|picked| picked.asker == MenuPage::Boards)
    {
        if let Some(card) = modes_boards(&online).find(|card| card.rules == mode.name) {
            *chosen = Chosen {
                bots: chosen.bots,
                ..Chosen::of(&card.name)
            };
        }
    }
}

fn keep_current(mut ui: ResMut<Ui>, mut online: ResMut<Online>, mut chosen: ResMut<Chosen>) {
    let every = if chosen.is_stale { SETTLING } else { REFRESH };
    if is_due(&mut ui, &mut chosen.asked, every) {
        chosen.is_stale = false;
        if online.hall.is_none() {
            online.server_session.ask(Question::Hall);
        }
        let name = chosen.board.clone();
        let bots = chosen.bots;
        online
            .server_session
            .ask(
                name.map_or(Question::Ratings { bots }, |name| Question::Board {
                    name,
                    bots,
                }),
            );
    }
}

fn result_text(ranking: Ranking, entry: &BoardEntry) -> String {
    match (ranking, &entry.grade) {
        (Ranking::Grade, Some(grade)) => format!("{grade} · {}", grouped(entry.score)),
        (Ranking::Grade, None) => grouped(entry.score),
        _ => figure_text(ranking, &[], entry.figure, 2),
    }
}

/// `None` until the table that is wanted has come.
fn standings_of(online: &Online, chosen: &Chosen) -> Option<Vec<Standing>> {
    let of_board = |ranking: Ranking, entry: &BoardEntry| {
        let ms = (entry.seconds * 1000.0).round() as u64;
        let figures = vec![
            ("hud.score", grouped(entry.score)),
            ("hud.lines", entry.lines.to_string()),
            ("hud.time", clock(ms, 2)),
            ("web.date", date(entry.date)),
        ];
        let result = result_text(ranking, entry);
        Standing {
            name: entry.name.clone(),
            result,
            figures,
            replay: Some(entry.replay.clone()),
        }
    };
    let of_ratings = |entry: &RatingEntry| {
        let rating = Rating {
            points: entry.rating,
            is_provisional: entry.provisional,
        };
        let figures = vec![
            (
                "online.rating",
                format!("{rating} ± {}", entry.deviation.saturating_mul(2)),
            ),
            (
                "results.rounds",
                format!("{} / {}", entry.wins, entry.rounds),
            ),
        ];
        Standing {
            name: entry.name.clone(),
            result: rating.to_string(),
            figures,
            replay: entry.replay.clone(),
        }
    };
    match (online.table.as_ref()?, card_of(online, chosen)) {
        (
            Answer::Board {
                name,
                bots,
                entries,
            },
            Some(card),
        ) if *name == undated(&card.name) && *bots == chosen.bots => Some(
            entries
                .iter()
                .map(|entry| of_board(card.ranking, entry))
                .collect(),
        ),
        (Answer::Ratings { bots, entries }, None) if *bots == chosen.bots => {
            Some(entries.iter().map(of_ratings).collect())
        }
        _ => None,
    }
}

fn draw(mut ui: ResMut<Ui>, online: Res<Online>, chosen: Res<Chosen>, mut modes: Modes) {
    let card = card_of(&online, &chosen);
    let standings = standings_of(&online, &chosen);
    let (title, about) = title_and_about(&ui, &modes.catalog, card);
    let (halves, list_size, panel_size) = ui.halves(520.0);
    let who = ui.say(if chosen.bots {
        "boards.bots"
    } else {
        "boards.people"
    });
    let mut rows = vec![
        ui.row(
            Control::stepper(Action::Board).on_press(Action::PickBoard, "hint.browse"),
            "boards.board",
        )
        .stepper(&title, 200.0),
        ui.row(Control::switch(Action::PeopleOrBots), "boards.who")
            .stepper(who, 200.0),
    ];
    if card.is_none_or(|card| card.open) {
        let join_request = card.map_or(JoinRequest::Quick { paired: None }, |card| {
            join_request_for(&card.name)
        });
        rows.push(ui.row(
            Control::button(Go::Enter(join_request), "hint.play"),
            "boards.play",
        ));
    }
    rows.push(Row::heading(ui.say("boards.best")));
    if standings.as_ref().is_some_and(Vec::is_empty) {
        rows.push(Row::note(ui.say("boards.empty")));
    }
    let standings = standings.unwrap_or_default();
    for (index, standing) in standings.iter().enumerate() {
        let is_own = !chosen.bots
            && online
                .server_session
                .name
                .as_ref()
                .is_some_and(|own| own.key() == standing.name.key());
        rows.push(entry_row(&ui, index, standing, is_own, list_size.x));
    }
    let list = ui.list(rows, list_size);
    ui.back("hint.back", Open(MenuPage::Hall));
    let panel = match ui.focus.current() {
        Some(Action::Entry(index)) if let Some(standing) = standings.get(index) => {
            if let Some(game) = standing.replay.clone().filter(|_| online.is_admin()) {
                let remove = ui::Question::new(
                    "ask.remove-result",
                    "admin.remove",
                    Go::Moderate(AdminAct::Remove(game, true)),
                );
                ui.shortcut(
                    KeyCode::Delete,
                    GamepadButton::West,
                    "admin.remove",
                    remove.of(&standing.name),
                );
            }
            explanation(&ui, standing.name.to_string(), title, panel_size).child(figures(
                &ui,
                standing.figures.clone(),
                panel_size.x,
            ))
        }
        _ => illustrated(
            &mut ui,
            &mut modes,
            card.map_or(&roles().shows_garbage, |card| &card.rules),
            [title, about],
            panel_size,
        ),
    };
    let title = title_bar(&ui, &online, ui.say("online.boards"), String::new());
    ui.show_page(title, halves.child(list).child(panel));
}

fn title_and_about(ui: &Ui, catalog: &Catalog, card: Option<&BoardCard>) -> (String, String) {
    let Some(card) = card else {
        return (
            ui.say("online.quick"),
            format!(
                "{}\n\n{}",
                ui.say("hall.quick-about"),
                ui.say("boards.ratings-about")
            ),
        );
    };
    let title = if card.name.mode().is_some() {
        card.rules.clone()
    } else {
        title_of(ui, catalog, &card.rules)
    };
    if !card.open {
        return (
            format!("{title} · {}", ui.say("boards.earlier")),
            ui.say("boards.earlier-about"),
        );
    }
    if card.name.date().is_some() {
        return (
            ui.say("online.daily"),
            format!("{title}\n\n{}", ui.say("hall.daily-about")),
        );
    }
    if card.name.mode().is_some() {
        return (
            title,
            format!(
                "{}\n\n{}",
                ui.say("boards.club-about"),
                ui.say("boards.about")
            ),
        );
    }
    let rules = catalog
        .playable()
        .find(|(entry, _)| entry.name == card.rules);
    let own = rules
        .and_then(|(_, rules)| rules.ruleset().about.line(&*ui.words))
        .unwrap_or_default();
    (title, format!("{own}\n\n{}", ui.say("boards.about")))
}

fn entry_row(ui: &Ui, index: usize, standing: &Standing, is_own: bool, width: f32) -> Row {
    let mut control = Control::inert(Action::Entry(index));
    if let Some(game) = &standing.replay {
        control = control.on_press(Go::Watch(game.clone()), "results.watch");
    }
    let (ink, lesser) = ui.inks(&control);
    let ink = if is_own && !ui.focus.has(&control) {
        ui.look.accent
    } else {
        ink
    };
    let place = ui
        .inked(&control, (index + 1).to_string(), 16.0, lesser)
        .width(34.0);
    let name = ui
        .inked(&control, standing.name.to_string(), 18.0, ink)
        .within(width - 230.0);
    let result = El::text(&standing.result, 18.0, ink).bold().within(140.0);
    let bar = ui
        .bar(&control, ui.row_height())
        .width(width)
        .child(El::row(4.0).child(place).child(name))
        .child(result);
    Row::new(control, "").drawn_as(bar)
}
