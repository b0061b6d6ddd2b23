//! How an online round went, as the server has stored it.

use bevy::prelude::*;

use super::{header::header, watching::fate_of_own_seat};
use crate::{
    client::{
        base::MenuPage,
        online::{AddressBook, Online, OnlineRequest, join_request_for},
        play::GameResult,
        screens::{
            captions::{self, leading_figures, name_of, placing_name, team_colour, team_name},
            figures::{CELL, columns_in, compared, grid, line_colour, round_plots},
            game::{Arena, free_key, offer_inspection, win_marks},
            online::{
                boards::Chosen,
                chat::{Chat, Draft, chat_box},
                parts::{Go, leaving, seconds_until, title_bar},
                room::room_name,
            },
            plots::pace_plot,
            showing::final_board,
        },
        ui::{Control, El, Open, ScreenAction, Ui, clock, grouped, table_row},
    },
    game::{
        replay::{Mark, Stats},
        sim::FieldView,
    },
    online::{
        connection::RemoteRound,
        protocol::{
            Act, BoardName, JoinRequest, MemberView, Place, RatingChange, RoomKind, RoomPhase,
            RoomView, RoundOutcome, SeatOutcome,
        },
    },
};

const GAP: f32 = 20.0;
const PLOTTED_SEATS: usize = 4;
const FATE_HEIGHT: f32 = 36.0;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Action {
    Rematch,
    Leaderboard(BoardName),
    StopTyping,
}

impl ScreenAction for Action {}

pub(super) fn act(
    In(action): In<Action>,
    mut ui: ResMut<Ui>,
    mut online: ResMut<Online>,
    mut chosen: ResMut<Chosen>,
    mut requests: MessageWriter<OnlineRequest>,
) {
    match action {
        Action::Rematch => {
            let is_ready = online.server_session.you().is_some_and(|you| you.is_ready);
            online.server_session.act(Act::Ready(!is_ready));
        }
        Action::Leaderboard(board) => {
            *chosen = Chosen::of(&board);
            requests.write(OnlineRequest::Leave(MenuPage::Boards));
        }
        Action::StopTyping => ui.focus.reset(),
    }
}

pub(super) fn draw(
    mut ui: ResMut<Ui>,
    online: Res<Online>,
    mut arena: Arena,
    verdict: Res<GameResult>,
    book: Res<AddressBook>,
    draft: Res<Draft>,
) {
    let Some((room, round)) = online
        .server_session
        .room
        .as_ref()
        .zip(online.server_session.round.as_ref())
    else {
        return;
    };
    let Some(outcome) = &round.outcome else {
        return;
    };
    if let Some(left) = verdict
        .shown_from
        .checked_sub(ui.now)
        .filter(|left| !left.is_zero())
    {
        ui.wake_in(left);
        let screen = arena
            .draw(&mut ui, false)
            .child(header(&mut ui, &arena, &online, &book));
        return ui.show(screen);
    }
    let you = online.server_session.you();
    let keys = choices(room, you);
    let status = status(&mut ui, &online, room);
    // On an upright phone the status goes under the buttons.
    let is_stacked = ui.is_on_phone && ui.is_upright();
    let height = ui.button_height() + if is_stacked { 34.0 } else { 0.0 };
    let buttons = if is_stacked {
        El::column(10.0)
    } else {
        El::row(18.0)
    };
    let buttons = buttons.height(height).child(ui.buttons(keys)).child(status);
    let size = ui.body().size() - Vec2::Y * (height + 14.0);
    let (headline, content) = match (&room.kind, arena.fields.get(round.seats[0].game)) {
        (RoomKind::Ranked(_), Some(field)) => {
            let marks = arena
                .fields
                .input_log(round.seats[0].game)
                .map_or(&[][..], |input_log| &input_log.marks);
            solo_figures(&ui, &field, marks, round, outcome, size)
        }
        _ => {
            let (table_size, chat_size, both) = share_out(&ui, size);
            let table = table_and_figures(&mut ui, &arena, round, outcome, table_size);
            (
                headline(&ui, &arena, outcome),
                both.child(table)
                    .child(chat_box(&mut ui, &online, &book, &draft, chat_size)),
            )
        }
    };
    let title = title_bar(
        &ui,
        &online,
        headline,
        format!("{} · {}", room_name(&ui, room), ui.title_of(&round.rules)),
    );
    if let RoomKind::Ranked(board) = &room.kind {
        let key = free_key(&ui, &arena, KeyCode::KeyR, KeyCode::F5);
        ui.shortcut(
            key,
            GamepadButton::West,
            "results.retry",
            Go::Enter(join_request_for(board)),
        );
    }
    if round.is_crowd() {
        let key = free_key(&ui, &arena, KeyCode::KeyW, KeyCode::F6);
        ui.shortcut(
            key,
            GamepadButton::North,
            "results.watch",
            Go::Watch(outcome.game.clone()),
        );
    } else {
        offer_inspection(&mut ui, &arena);
    }
    if let RoomKind::Ranked(_) = room.kind {
        ui.back("hint.back", Go::Leave);
    } else if ui.focus.is_typing() {
        ui.back("hint.back", Action::StopTyping);
    } else {
        ui.shortcut(KeyCode::KeyT, None, "hint.chat", Chat::Begin);
        ui.back("hint.back", Open(MenuPage::Room));
    }
    ui.show_page(title, El::column(14.0).child(content).child(buttons));
}

fn choices(room: &RoomView, you: Option<&MemberView>) -> Vec<(Control, &'static str)> {
    let mut choices = Vec::new();
    if room.phase == RoomPhase::Lobby
        && you.is_some_and(|you| you.is_seated)
        && room.seated().count() > 1
        && !matches!(room.kind, RoomKind::Tournament(_))
    {
        choices.push((Action::Rematch.into(), "round.rematch"));
    }
    match &room.kind {
        RoomKind::Ranked(board) => {
            choices.push((Go::Enter(join_request_for(board)).into(), "results.retry"));
            choices.push((Action::Leaderboard(board.clone()).into(), "boards.board"));
        }
        RoomKind::Quick if room.phase == RoomPhase::Lobby => choices.push((
            Go::Enter(JoinRequest::Quick { paired: None }).into(),
            "room.another",
        )),
        RoomKind::Tournament(_) if room.phase == RoomPhase::Lobby => {
            return vec![(Go::Leave.into(), "cup.to-bracket")];
        }
        RoomKind::Tournament(_) => {}
        RoomKind::Quick | RoomKind::Hosted => {
            choices.push((Open(MenuPage::Room).into(), "round.to-room"))
        }
    }
    choices.push((leaving(room, you).into(), "room.leave"));
    choices
}

/// What comes next.
fn status(ui: &mut Ui, online: &Online, room: &RoomView) -> El {
    let people = || {
        room.seated()
            .filter(|member| member.identity.name().is_some())
    };
    let ready = people().filter(|member| member.is_ready).count();
    let text = match room.phase {
        RoomPhase::Interval { until } => {
            let left = seconds_until(ui, online, until);
            ui.say_with("round.next-in", &[&left])
        }
        RoomPhase::Lobby if matches!(room.kind, RoomKind::Tournament(_)) => String::new(),
        RoomPhase::Lobby if let Some(time) = room.starts_at => {
            let left = seconds_until(ui, online, time);
            ui.say_with("room.starts-in", &[&left])
        }
        RoomPhase::Lobby if ready > 0 => ui.say_with(
            "round.ready",
            &[&ready.to_string(), &people().count().to_string()],
        ),
        _ => String::new(),
    };
    let mut players = online
        .server_session
        .round
        .iter()
        .flat_map(|round| &round.seats);
    let text = match players.find(|seat| room.member(seat.card.member).is_none()) {
        Some(gone) if room.seated().count() < 2 => {
            ui.say_with("round.has-left", &[&name_of(ui, &gone.card.identity)])
        }
        _ => text,
    };
    let is_own = room.phase != RoomPhase::Lobby
        || online.server_session.you().is_some_and(|you| you.is_ready);
    El::text(
        text,
        17.0,
        if is_own { ui.look.accent } else { ui.look.dim },
    )
    .bold()
    .within(if ui.is_on_phone && ui.is_upright() {
        ui.body().width()
    } else {
        (ui.body().width() - 440.0).max(120.0)
    })
}

fn share_out(ui: &Ui, size: Vec2) -> (Vec2, Vec2, El) {
    if ui.is_narrow() {
        let table = Vec2::new(size.x, (size.y * 0.7).floor());
        return (
            table,
            Vec2::new(size.x, size.y - table.y - GAP),
            El::column(GAP),
        );
    }
    let table = Vec2::new((size.x * 0.68).floor(), size.y);
    (
        table,
        Vec2::new(size.x - table.x - GAP, size.y),
        El::row(GAP).align(AlignItems::Start),
    )
}

fn headline(ui: &Ui, arena: &Arena, outcome: &RoundOutcome) -> String {
    let Some(seat) = outcome.seats.iter().position(|seat| seat.has_won) else {
        return ui.say("results.draw");
    };
    let winner = arena.contest.seats()[seat]
        .entrant
        .team
        .map_or(arena.names(ui)[seat].clone(), |team| team_name(ui, team));
    ui.say_with(
        if outcome.is_match_over {
            "results.match-won"
        } else {
            "results.round-won"
        },
        &[&winner],
    )
}

/// Under a short table there is room for one seat's figures and the plots: the player's own, or else the winner's.
fn table_and_figures(
    ui: &mut Ui,
    arena: &Arena,
    round: &RemoteRound,
    outcome: &RoundOutcome,
    size: Vec2,
) -> El {
    if round.seats.len() > PLOTTED_SEATS
        && let Some(fate) = fate_of_own_seat(ui, round)
    {
        let fate = El::row(0.0)
            .height(FATE_HEIGHT)
            .child(El::text(fate, 20.0, ui.look.accent).bold().within(size.x));
        return El::column(0.0).child(fate).child(table(
            ui,
            arena,
            round,
            outcome,
            size - Vec2::Y * FATE_HEIGHT,
        ));
    }
    let table_height = (50.0 + 36.0 * round.seats.len() as f32).min(size.y);
    let mut order = Vec::from_iter(0..round.seats.len());
    order.sort_by_key(|&seat| (Some(seat) != round.own, outcome.seats[seat].placing));
    order.truncate(PLOTTED_SEATS);
    let inner = Vec2::new(size.x - 40.0, size.y - table_height - 10.0 - 24.0);
    let figures = arena
        .fields
        .get(round.seats[order[0]].game)
        .map(|field| compared(&Stats::of(&field), round.rules.ruleset()))
        .unwrap_or_default();
    let figures_size = inner.with_y(figures.len().div_ceil(columns_in(inner.x)) as f32 * CELL.y);
    if inner.y < figures_size.y + 24.0 {
        return table(ui, arena, round, outcome, size);
    }
    let table = table(ui, arena, round, outcome, size.with_y(table_height));
    let plots_size = inner - Vec2::Y * (figures_size.y + 36.0);
    order.truncate(if plots_size.y > 70.0 {
        PLOTTED_SEATS
    } else {
        1
    });
    let names = arena.names(ui);
    let name = |(index, &seat): (usize, &usize)| {
        El::text(&names[seat], 15.0, line_colour(ui, index))
            .bold()
            .within(inner.x / 4.0 - 14.0)
    };
    let mut names = order.iter().enumerate().map(name);
    let marks: Vec<&[Mark]> = order
        .iter()
        .filter_map(|&seat| arena.fields.input_log(round.seats[seat].game))
        .map(|log| &log.marks[..])
        .collect();
    let content = El::column(4.0).grow().spread().child(
        El::row(0.0)
            .spread()
            .children(names.next())
            .child(El::row(14.0).children(names)),
    );
    let plots = (plots_size.y > 70.0).then(|| round_plots(ui, &round.rules, &marks, plots_size));
    let content = content
        .child(grid(ui, &figures, figures_size))
        .children(plots);
    El::column(10.0).child(table).child(
        ui.panel()
            .padding(20.0, 12.0)
            .width(size.x)
            .height(inner.y + 24.0)
            .child(content),
    )
}

fn table(
    ui: &mut Ui,
    arena: &Arena,
    round: &RemoteRound,
    outcome: &RoundOutcome,
    size: Vec2,
) -> El {
    const HEADING: f32 = 30.0;
    let names = arena.names(ui);
    let mut order = Vec::from_iter(0..round.seats.len());
    order.sort_by_key(|&seat| outcome.seats[seat].placing);
    let height = ((size.y - HEADING - 20.0) / order.len() as f32)
        .clamp(26.0, 46.0)
        .floor();
    let shown = ui.table_in_view(order.len(), ((size.y - HEADING - 20.0) / height) as usize);
    let has_attacks = round.rules.ruleset().garbage.attack.is_some();
    let is_rated = outcome.seats.iter().any(|seat| seat.rating.is_some());
    let counts_knock_outs = has_attacks && round.is_crowd();
    let keys = [
        if has_attacks {
            "results.attack-rate"
        } else {
            "hud.score"
        },
        "hud.pace",
        "hud.time",
        if is_rated {
            "online.rating"
        } else if counts_knock_outs {
            "round.knock-outs"
        } else {
            "hud.lines"
        },
    ];
    let width = size.x - 20.0;
    let text_size = (height * 0.5).clamp(15.0, 19.0);
    // An upright phone leaves out the first two.
    let skipped = if ui.is_on_phone && ui.is_upright() {
        2
    } else {
        0
    };
    let column = (width * if skipped > 0 { 0.18 } else { 0.135 }).floor();
    let cell = |text: El, width: f32| El::row(0.0).width(width).child(text.within(width - 4.0));
    let row = |place: usize| {
        let control = &table_row(place);
        let index = order[place];
        let seat = &round.seats[index];
        let result = &outcome.seats[index];
        let ink = if round.own == Some(index) && !ui.focus.has(control) {
            ui.look.accent
        } else {
            ui.inks(control).0
        };
        let name_room = width - (keys.len() - skipped) as f32 * column - 90.0;
        let team = seat.card.team.map(|team| {
            El::text(
                team_name(ui, team),
                13.0,
                if ui.focus.has(control) {
                    ink
                } else {
                    team_colour(ui, team)
                },
            )
            .bold()
        });
        let wins = win_marks(&arena.contest.score, index);
        let name = ui
            .inked(control, &names[index], text_size, ink)
            .within(name_room - 48.0 - if team.is_some() { 56.0 } else { 0.0 });
        let who = El::row(8.0)
            .width(name_room)
            .child(name)
            .children(team)
            .child(ui.detail(control, wins));
        let mut figures = figures_of(result, has_attacks);
        if counts_knock_outs {
            figures[3] = round.knock_outs(index).to_string();
        }
        let placing = cell(
            El::text(placing_name(ui, result.placing), text_size, ink).bold(),
            54.0,
        );
        let cells = El::row(0.0).child(placing).child(who).children(
            figures
                .into_iter()
                .skip(skipped)
                .map(|figure| cell(ui.inked(control, figure, text_size - 1.0, ink), column)),
        );
        ui.bar(control, height).child(cells)
    };
    let heading = El::row(0.0)
        .packed_to_end()
        .height(HEADING)
        .padding(18.0, 0.0)
        .children(
            keys.into_iter()
                .skip(skipped)
                .map(|key| cell(ui.caption(key), column)),
        );
    let rows = ui.scrolled(
        shown.clone().map(row).collect(),
        &shown,
        order.len(),
        Vec2::new(width, shown.len() as f32 * height),
    );
    ui.panel()
        .padding(10.0, 10.0)
        .width(size.x)
        .height(size.y)
        .child(El::column(0.0).child(heading).child(rows))
}

fn figures_of(result: &SeatOutcome, has_attacks: bool) -> [String; 4] {
    let SeatOutcome { stats, summary, .. } = result;
    let first = if has_attacks {
        format!("{:.1}", stats.attack_a_minute())
    } else {
        grouped(summary.score)
    };
    let rating = |RatingChange { before, after }| {
        format!("{after} {:+}", after.points.saturating_sub(before)).replace('-', "−")
    };
    let last = result.rating.map_or(summary.lines.to_string(), rating);
    [
        first,
        format!("{:.2}", stats.pieces_a_second()),
        clock(stats.ms, 1),
        last,
    ]
}

fn solo_figures(
    ui: &Ui,
    field: &FieldView,
    marks: &[Mark],
    round: &RemoteRound,
    outcome: &RoundOutcome,
    size: Vec2,
) -> (String, El) {
    let (standing, colour) = match outcome.place {
        Some(Place {
            number,
            is_new_best: true,
        }) => (
            ui.say_with("round.new-best", &[&number.to_string()]),
            ui.look.accent,
        ),
        Some(Place { number, .. }) => (
            ui.say_with("round.old-best", &[&number.to_string()]),
            ui.look.text,
        ),
        None if round.seats[0].standing.has_lagged => (ui.say("round.fell-behind"), ui.look.dim),
        None => (ui.say("round.unfinished"), ui.look.dim),
    };
    let board = (!ui.is_narrow()).then(|| size.with_x(size.y * 0.52));
    let panel = size - Vec2::X * board.map_or(0.0, |board| board.x + 30.0);
    let inner = panel - Vec2::new(60.0, 44.0);
    let large = |(name, value, leads): (String, String, bool)| {
        let value = El::text(
            value,
            34.0,
            if leads { ui.look.accent } else { ui.look.text },
        );
        El::column(3.0)
            .child(ui.caption_of(&name))
            .child(value.bold().within(inner.x * 0.3))
    };
    let mut figures = vec![("results.pieces", field.score.pieces.to_string())];
    figures.extend(compared(&Stats::of(field), field.rules().ruleset()));
    let figures_size = inner.with_y(figures.len().div_ceil(columns_in(inner.x)) as f32 * CELL.y);
    let plot_size = inner - Vec2::Y * (figures_size.y + 170.0);
    let content = ui
        .panel()
        .spread()
        .padding(30.0, 22.0)
        .width(panel.x)
        .height(panel.y)
        .child(ui.paragraph(standing, 22.0).bold().colour(colour))
        .child(El::row(inner.x * 0.06).children(leading_figures(ui, field).into_iter().map(large)))
        .child(grid(ui, &figures, figures_size))
        .children((plot_size.y > 60.0).then(|| pace_plot(ui, field, marks, plot_size)));
    let board = board.map(|board| final_board(ui, field, board));
    (
        ui.say(captions::headline(field)),
        El::row(30.0).children(board).child(content),
    )
}
