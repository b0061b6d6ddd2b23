//! A tournament's page: what the player can do, every match, the standings and the bracket.

mod opening;

use bevy::prelude::*;

use super::{
    bracket::{entering, entrant_name, name_in, overview, round_name, state_of},
    parts::{Go, is_big_screen, is_up, show_waiting, title_bar, title_of},
};
use crate::{
    client::{
        base::{MenuPage, Navigator},
        files::Catalog,
        online::Online,
        screens::captions::placing_name,
        ui::{AddScreen, Control, El, QrCode, Question, Row, ScreenAction, Ui, cycle},
    },
    game::versus::{MatchNumber, Placing},
    online::protocol::{
        Invitation, JoinRequest, MatchState, MatchView, Name, OrganiserAct, Target, TournamentAct,
        TournamentPhase, TournamentView,
    },
};

const STATE_HEIGHT: f32 = 44.0;

#[derive(Clone, Debug, PartialEq)]
enum Action {
    Do(TournamentAct),
    /// The ids of rows.
    Match(MatchNumber),
    Entrant(Name),
    /// Chooses which round of a match to watch.
    Round(MatchNumber, usize),
    Leave,
}

impl ScreenAction for Action {}

#[derive(Resource, Default)]
struct Page {
    code: QrCode,
    round: Option<(MatchNumber, usize)>,
}

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Page>().add_plugins(opening::plugin);
    app.add_screen(
        is_up(MenuPage::Tournament).and_then(not(is_big_screen)),
        draw,
        act,
    );
}

fn organise(act: OrganiserAct) -> Action {
    Action::Do(TournamentAct::Organise(act))
}

fn act(
    In(action): In<Action>,
    mut online: ResMut<Online>,
    mut page: ResMut<Page>,
    mut navigator: Navigator,
) {
    let session = &mut online.server_session;
    match action {
        Action::Do(act @ TournamentAct::Organise(OrganiserAct::Cancel)) => {
            session.act_in_tournament(act);
            session.attendance = None;
        }
        Action::Do(act) => session.act_in_tournament(act),
        Action::Round(number, index) => page.round = Some((number, index)),
        Action::Match(_) | Action::Entrant(_) => {}
        Action::Leave => {
            // A player is still taken to their matches from the hall.
            if !session
                .tournament()
                .is_some_and(|view| view.you.is_some() && view.phase != TournamentPhase::Finished)
            {
                session.attendance = None;
            }
            navigator.open(MenuPage::Hall);
        }
    }
}

fn draw(
    mut ui: ResMut<Ui>,
    online: Res<Online>,
    catalog: Res<Catalog>,
    mut page: ResMut<Page>,
    mut navigator: Navigator,
) {
    let Some(attendance) = &online.server_session.attendance else {
        return navigator.open(MenuPage::Hall);
    };
    let Some(view) = &attendance.view else {
        let title = ui.say("online.connecting");
        return show_waiting(
            &mut ui,
            title,
            online.destination.server.short(),
            Go::Disconnect,
        );
    };
    let link = online.link_to(Some(Target::Tournament(view.code.clone())));
    let (halves, list_size, side) = ui.halves(360.0);
    let mut rows = choices(&ui, view, &link);
    rows.extend(match_rows(&ui, view, page.round));
    rows.extend(standing_rows(&ui, view));
    let list = ui.list(rows, list_size);
    let focused = ui.focus.current::<Action>();
    if view.may_organise {
        offer_to_organise(&mut ui, view, focused.as_ref());
    }
    ui.back("hint.back", Action::Leave);
    let marked = match focused {
        Some(Action::Match(number)) => Some(number),
        _ => view.own_match().map(|game| game.number),
    };
    let size = side - Vec2::Y * STATE_HEIGHT;
    let picture = if view.phase == TournamentPhase::Entering {
        page.code.show(&link.to_string());
        entering(&ui, view, &page.code, size)
    } else {
        overview(&ui, view, marked, size)
    };
    let state = [
        El::text(state_of(&ui, view), 20.0, ui.look.accent).bold(),
        ui.dim(own_state(&ui, view), 15.0),
    ];
    let state = El::row(16.0)
        .spread()
        .align(AlignItems::Start)
        .height(STATE_HEIGHT)
        .children(state.map(|text| text.within(side.x * 0.48)));
    let more = format!(
        "{} · {}",
        ui.say(&format!("cup.format-{:?}", view.settings.format)),
        title_of(&ui, &catalog, &view.rules)
    );
    let title = title_bar(
        &ui,
        &online,
        ui.say_with("cup.named", &[&view.code.to_string()]),
        more,
    );
    ui.show_page(
        title,
        halves
            .child(list)
            .child(El::column(0.0).width(side.x).child(state).child(picture)),
    );
}

fn own_state(ui: &Ui, view: &TournamentView) -> String {
    let Some(own) = view.entrant(view.you) else {
        return String::new();
    };
    match view.own_match() {
        _ if view.phase == TournamentPhase::Entering => ui.say("cup.you-are-in"),
        _ if own.is_disqualified => ui.say("cup.disqualified"),
        Some(game) if game.room().is_some() => ui.say("cup.your-turn"),
        Some(_) => ui.say("cup.you-wait"),
        None => ui.say_with(
            "watch.placed",
            &[
                &placing_name(ui, Placing(own.placing)),
                &view.entrants.len().to_string(),
            ],
        ),
    }
}

fn choices(ui: &Ui, view: &TournamentView, link: &Invitation) -> Vec<Row> {
    let is_open = view.phase == TournamentPhase::Entering;
    let is_in = view.you.is_some() && (is_open || view.own_match().is_some());
    let mut rows = Vec::new();
    if let Some(room) = view.own_match().and_then(MatchView::room) {
        rows.push(ui.row(
            Go::Enter(JoinRequest::Match(room.clone())),
            "cup.go-to-match",
        ));
    } else if is_in {
        rows.push(ui.row(Go::WarmUp, "room.practise"));
    } else if is_open {
        rows.push(ui.row(Action::Do(TournamentAct::Enter), "cup.enter"));
    }
    if view.may_organise && is_open {
        let start = Question::new("ask.start-cup", "room.start", organise(OrganiserAct::Start));
        rows.push(ui.row(start.of(view.entrants.len()), "room.start"));
    }
    rows.push(ui.row(Go::Copy(link.to_string()), "room.invite"));
    if view.you.is_none() {
        rows.push(ui.row(Go::BigScreen(true), "screen.title"));
    }
    rows.push(
        ui.row(
            Go::Copy(
                Invitation {
                    is_for_screen: true,
                    ..link.clone()
                }
                .to_string(),
            ),
            "screen.copy",
        ),
    );
    if is_in {
        let withdraw = Question::new(
            "ask.withdraw",
            "cup.withdraw",
            Action::Do(TournamentAct::Withdraw),
        );
        rows.push(ui.row(withdraw.only_if(!is_open), "cup.withdraw"));
    }
    if view.may_organise && view.phase != TournamentPhase::Finished {
        rows.push(ui.row(
            Question::new(
                "ask.cancel-cup",
                "cup.cancel",
                organise(OrganiserAct::Cancel),
            ),
            "cup.cancel",
        ));
    }
    rows
}

/// Those that are on, and then those that are over, the latest first.
fn match_rows(ui: &Ui, view: &TournamentView, chosen: Option<(MatchNumber, usize)>) -> Vec<Row> {
    let row = |game: &MatchView| {
        let [first, second] = game.players.map(|seed| {
            view.entrant(seed)
                .map_or(name_in(ui, view, seed), |entrant| entrant.name.to_string())
        });
        let name = format!("{first}  {}–{}  {second}", game.wins[0], game.wins[1]);
        let control = Control::inert(Action::Match(game.number));
        let count = game.replays.len();
        let index = chosen
            .filter(|&(number, index)| number == game.number && index < count)
            .map_or(0, |(_, index)| index);
        match (&game.state, game.replays.get(index)) {
            (MatchState::Open { room, .. }, _) => Row::new(
                control.on_press(Go::Enter(JoinRequest::Match(room.clone())), "results.watch"),
                name,
            ),
            (_, Some(replay)) => {
                let control = control.on_press(Go::Watch(replay.clone()), "results.watch");
                let step = |step: i32| Action::Round(game.number, cycle(index, step, count));
                match count {
                    1 => Row::new(ui.chosen_first(control), name).detail("▶"),
                    _ => Row::new(
                        ui.chosen_first(control.with_steps(step, "viewer.round")),
                        name,
                    )
                    .stepper(format!("▶ {}", index + 1), 30.0),
                }
            }
            (_, None) => Row::new(control, name).detail(ui.say("cup.forfeit")),
        }
    };
    let mut rows = Vec::new();
    let live: Vec<Row> = view
        .matches
        .iter()
        .filter(|game| game.room().is_some())
        .map(row)
        .collect();
    if !live.is_empty() {
        rows.push(Row::heading(ui.say("cup.live")));
        rows.extend(live);
    }
    let over: Vec<&MatchView> = view
        .matches
        .iter()
        .rev()
        .filter(|game| game.is_over())
        .collect();
    for round in
        over.chunk_by(|one, other| (one.section, one.round) == (other.section, other.round))
    {
        rows.push(Row::heading(round_name(ui, view, round[0])));
        rows.extend(round.iter().copied().map(row));
    }
    rows
}

fn standing_rows(ui: &Ui, view: &TournamentView) -> Vec<Row> {
    let is_open = view.phase == TournamentPhase::Entering;
    // The names are beside the list already, and only an organiser needs to reach them.
    if is_open && (!view.may_organise || view.entrants.is_empty()) {
        return Vec::new();
    }
    let rows = view.standings().into_iter().map(|entrant| {
        let control = Control::inert(Action::Entrant(entrant.name.clone()));
        if is_open {
            return Row::new(control, entrant_name(ui, entrant));
        }
        let name = format!(
            "{}  {}",
            placing_name(ui, Placing(entrant.placing)),
            entrant_name(ui, entrant)
        );
        let record = format!("{}–{}", entrant.wins, entrant.losses);
        Row::new(control, name).detail(if entrant.is_disqualified {
            ui.say("cup.disqualified")
        } else {
            record
        })
    });
    std::iter::once(Row::heading(ui.say(if is_open {
        "cup.entrants"
    } else {
        "cup.standings"
    })))
    .chain(rows)
    .collect()
}

fn offer_to_organise(ui: &mut Ui, view: &TournamentView, focused: Option<&Action>) {
    match focused {
        Some(&Action::Match(number))
            if let Some(game) = view.matches.iter().find(|game| game.number == number) =>
        {
            let names = game.players.map(|seed| name_in(ui, view, seed)).join(" – ");
            let replay = Question::new(
                "ask.replay-match",
                "cup.replay",
                organise(OrganiserAct::Replay(number)),
            );
            ui.shortcut(
                KeyCode::KeyR,
                GamepadButton::West,
                "cup.replay",
                replay.of(names),
            );
        }
        Some(Action::Entrant(name)) => {
            let disqualify = Question::new(
                "ask.disqualify",
                "cup.disqualify",
                organise(OrganiserAct::Disqualify(name.clone())),
            );
            ui.shortcut(
                KeyCode::Delete,
                GamepadButton::West,
                "cup.disqualify",
                disqualify.of(name),
            );
        }
        _ => {}
    }
}
