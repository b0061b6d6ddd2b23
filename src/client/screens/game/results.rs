//! How the game or the round went.

use bevy::prelude::*;

use super::arena::Arena;
use crate::{
    client::{
        base::{Navigator, ResultsPage},
        controls::{Control, Device},
        play::{Mode, Session, SessionRequest, Verdict, WatchReplay},
        screens::{MenuPage, captions::seat_name, plots::pace_plot},
        ui::{El, Ui, clock, grouped},
        view::Well,
    },
    replay::Mark,
    rules::{Advance, Goal, Ranking},
    sim::{Ending, FieldView},
    versus::Match,
};

pub(super) fn show(
    mut ui: ResMut<Ui>,
    arena: Arena,
    verdict: Option<Res<Verdict>>,
    mut requests: MessageWriter<SessionRequest>,
    mut watch: MessageWriter<WatchReplay>,
    mut navigator: Navigator,
) {
    let Some(verdict) = verdict.as_deref() else { return };
    if let Some(left) = verdict.shown_from.checked_sub(ui.now).filter(|left| !left.is_zero()) {
        ui.wake_in(left);
        let screen = arena.draw(&mut ui, false);
        return ui.show(screen);
    }
    let (solo, decided) = (arena.contest.is_solo(), arena.contest.is_decided());
    let again = if decided { "results.retry" } else { "results.next-round" };
    let keys: Vec<&str> = [again, "results.watch", "results.review", "results.menu"]
        .into_iter()
        .filter(|&key| key != "results.review" || solo)
        .collect();
    let buttons = ui.buttons(&keys);
    ui.confirm_hint("hint.select");
    // A key that plays the game may still be hit, so it is no shortcut here.
    let plays = |key: &str| {
        let control = Control { device: Device::Keyboard, name: key.into() };
        arena
            .session
            .plan
            .seats
            .iter()
            .filter_map(|seat| seat.who.listener(&ui.settings)?.action(&control)?.button())
            .next()
            .is_some()
    };
    let [retry_key, watch_key] =
        [("KeyR", "F5"), ("KeyW", "F6")].map(|(letter, instead)| if plays(letter) { instead } else { letter });
    if ui.shortcut(retry_key, "West", again) || ui.focus.pressed(again) {
        requests.write(if decided { SessionRequest::Restart } else { SessionRequest::NextRound });
    }
    if ui.shortcut(watch_key, "North", "results.watch") || ui.focus.pressed("results.watch") {
        watch.write(WatchReplay(verdict.replay.clone()));
    }
    if solo && ui.shortcut("KeyV", "Select", "results.review") || ui.focus.pressed("results.review") {
        navigator.show_results(ResultsPage::Review);
    }
    if ui.back("results.menu") || ui.focus.pressed("results.menu") {
        requests.write(SessionRequest::End);
        navigator.open(MenuPage::Main);
    }
    let fields: Vec<FieldView> = arena.contest.games().filter_map(|game| arena.fields.get(game)).collect();
    let Some(field) = fields.first() else { return };
    let marks = arena.fields.tape(arena.contest.game()).map_or(&[][..], |tape| &tape.marks);
    let (title, body) = if solo {
        solo_page(&mut ui, &arena.session, verdict, field, marks, buttons)
    } else {
        match_page(&mut ui, &arena.contest, &fields, buttons)
    };
    ui.show_page(title, body);
}

fn final_board(ui: &Ui, field: &FieldView, size: Vec2) -> El {
    El::canvas(
        size,
        Well::fitted(ui, field.rules(), Rect { min: Vec2::ZERO, max: size }).draw_board(ui, field.rules(), field.board),
    )
}

fn solo_page(
    ui: &mut Ui,
    session: &Session,
    verdict: &Verdict,
    field: &FieldView,
    marks: &[Mark],
    buttons: El,
) -> (El, El) {
    let (score, rules, run) = (field.score, field.active_rules.ruleset(), &verdict.run);
    let headline = match (field.ending(), rules.goal) {
        (Some(Ending::Goal), Goal::Seconds(_)) => "results.time-up",
        (Some(Ending::Goal), _) => "results.cleared",
        _ => "results.over",
    };
    let standing = match verdict.place {
        Some(0) => ui.text(ui.say("results.new-best"), 20.0).bold().colour(ui.look.accent),
        Some(place) => ui.dim(ui.say_with("results.place", &[&(place + 1).to_string()]), 17.0),
        None if verdict.counts => ui.dim("", 17.0),
        None => ui.dim(ui.say(if session.mode == Mode::Ranked { "results.unranked" } else { "play.practice" }), 17.0),
    };
    let title = El::row(18.0)
        .align(AlignItems::Baseline)
        .child(ui.heading(headline))
        .child(ui.dim(ui.title_of(field.rules()), 20.0).within(200.0))
        .child(standing);
    let room = ui.body().size();
    let board = if ui.is_narrow() { Vec2::new(room.x, room.y - 540.0) } else { Vec2::new(room.y * 0.52, room.y) };
    let panel = if ui.is_narrow() { Vec2::new(room.x, 520.0) } else { Vec2::new(room.x - board.x - 30.0, room.y) };
    let inner = panel.x - 56.0;
    let large = |key: &str, value: String, leads: bool| {
        ui.stat(key, ui.text(value, 38.0).colour(if leads { ui.look.accent } else { ui.look.text }).within(inner * 0.4))
    };
    let by_time = rules.ranking == Ranking::Time && run.reached_goal;
    let grade = run.grade.map(|grade| large("hud.grade", rules.grades[usize::from(grade)].name.clone(), true));
    let top = El::row(44.0).children(grade).child(large("hud.score", grouped(run.score), !by_time)).child(large(
        "hud.time",
        clock(run.ms, 2),
        by_time,
    ));
    let small = |(key, value): (&str, String)| {
        ui.stat(key, ui.text(value, 21.0)).width(inner / if inner > 640.0 { 6.0 } else { 4.0 } - 1.0)
    };
    let per = |count: u32, of: f64| format!("{:.2}", f64::from(count) / of.max(1.0));
    let faults = verdict.review.as_ref().map_or("…".into(), |review| review.finesse_faults.to_string());
    let figures = [
        ("hud.lines", score.lines.to_string()),
        if rules.levels.advance == Advance::Never {
            ("results.combo", score.best_streak.saturating_sub(1).to_string())
        } else {
            ("hud.level", score.level.to_string())
        },
        ("results.pieces", score.pieces.to_string()),
        ("hud.pace", per(score.pieces, run.ms as f64 / 1000.0)),
        ("results.keys", per(score.keys, score.pieces.into())),
        ("results.faults", faults),
        ("clear.single", score.clears[0].to_string()),
        ("clear.double", score.clears[1].to_string()),
        ("clear.triple", score.clears[2].to_string()),
        ("clear.quad", (score.clears[3] + score.clears[4]).to_string()),
        ("results.spins", score.spin_clears.to_string()),
        ("clear.all", score.all_clears.to_string()),
    ];
    let plot_height = panel.y - if inner > 640.0 { 372.0 } else { 430.0 };
    let plot = (plot_height > 50.0).then(|| pace_plot(ui, field, marks, Vec2::new(inner, plot_height)));
    let content = El::column(18.0)
        .grow()
        .spread()
        .child(top)
        .child(El::row(0.0).wrapping(14.0).children(figures.map(small)))
        .children(plot)
        .child(buttons);
    let layout = if ui.is_narrow() { El::column(20.0) } else { El::row(30.0) };
    (
        title,
        layout
            .child(final_board(ui, field, board))
            .child(ui.panel().padding(28.0, 24.0).width(panel.x).height(panel.y).child(content)),
    )
}

fn match_page(ui: &mut Ui, contest: &Match, fields: &[FieldView], buttons: El) -> (El, El) {
    let name = |seat: usize| seat_name(ui, &contest.seats()[seat].entrant.name);
    let winner = contest.rounds().last().and_then(|round| round.winners.first().copied());
    let headline = match winner {
        Some(seat) => {
            ui.say_with(if contest.is_decided() { "results.match-won" } else { "results.round-won" }, &[&name(seat)])
        }
        None => ui.say("results.draw"),
    };
    let room = ui.body().size();
    let card = Vec2::new((room.x - 24.0) / 2.0, room.y.min(620.0) - 66.0);
    let (gap, size) = if card.y < 380.0 { (3.0, 18.0) } else { (14.0, 24.0) };
    let seat_card = |(seat, field): (usize, &FieldView)| {
        let seconds = field.rules().rate().seconds(field.clock.tick).max(1.0);
        let figures = [
            ("results.rounds", format!("{} / {}", contest.wins(seat), contest.wins_needed)),
            ("results.attack-rate", format!("{:.1}", f64::from(field.score.attack) * 60.0 / seconds)),
            ("hud.pace", format!("{:.2}", f64::from(field.score.pieces) / seconds)),
            ("hud.attack", field.score.attack.to_string()),
            ("hud.time", clock((seconds * 1000.0) as u64, 1)),
        ];
        let colour = if winner == Some(seat) { ui.look.accent } else { ui.look.text };
        let column = El::column(gap).child(ui.text(name(seat), size).bold().colour(colour).within(card.x * 0.42));
        let column = column.children(figures.map(|(key, value)| ui.stat(key, ui.text(value, size))));
        let board = final_board(ui, field, Vec2::new(card.x * 0.42, card.y - 48.0));
        ui.panel().padding(20.0, 24.0).width(card.x).height(card.y).child(El::row(20.0).child(board).child(column))
    };
    let body = El::column(20.0).child(El::row(24.0).children(fields.iter().enumerate().map(seat_card))).child(buttons);
    (ui.text(headline, 34.0).bold().within(room.x), body)
}
