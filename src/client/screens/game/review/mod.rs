//! A game's review: its graph, a card for each mistake, and the player's habits.

mod graph;
mod words;

use std::{sync::Arc, time::Duration};

use bevy::prelude::*;

use self::graph::{GRAPH, graph};
use crate::{
    client::{
        base::{FrameSystems, MenuPage, Navigator, ResultsPage},
        controls::Devices,
        files::Catalog,
        play::{Plan, Purpose, Reviewing, SessionRequest, Verdict},
        screens::{captions::seat_name, cycle, showing},
        ui::{El, Ui, clock},
    },
    learn::Demo,
    review::{Card, Finding, Review},
};

const TRY: &str = "review.try";
const SUBJECT: &str = "review.subject";
const GRAPH_HEIGHT: f32 = 76.0;
const HABITS_SHOWN: usize = 3;

/// The better move of the card that is up.
#[derive(Resource, Default)]
struct Shown(Option<(Arc<Review>, usize, Demo, Duration)>);

pub(super) fn plugin(app: &mut App) {
    let is_up =
        in_state(ResultsPage::Review).or_else(in_state(MenuPage::Review)).and_then(resource_exists::<Reviewing>);
    app.init_resource::<Shown>()
        .add_systems(Update, (choose, act, draw).chain().run_if(is_up).in_set(FrameSystems::Screen));
}

fn choose(ui: Res<Ui>, mut reviewing: ResMut<Reviewing>, mut shown: ResMut<Shown>, devices: Res<Devices>) {
    let subject = cycle(reviewing.subject, ui.focus.adjusted(SUBJECT), reviewing.subjects.len());
    if std::mem::replace(&mut reviewing.subject, subject) != subject {
        reviewing.card = 0;
    }
    let Some(review) = reviewing.review().cloned().filter(|review| !review.cards.is_empty()) else {
        return shown.0 = None;
    };
    let piece = ui.focus.clicked(GRAPH).map(|along| (along * review.course.len() as f32) as usize);
    let clicked =
        piece.and_then(|piece| (0..review.cards.len()).min_by_key(|&card| review.cards[card].index.abs_diff(piece)));
    let card = clicked.unwrap_or(cycle(reviewing.card, ui.focus.adjusted(TRY), review.cards.len()));
    reviewing.card = card;
    if !shown.0.as_ref().is_some_and(|own| Arc::ptr_eq(&own.0, &review) && own.1 == card) {
        let demo = review.cards[card].demo(devices.bound_buttons(&ui.settings.solo));
        shown.0 = Some((review, card, demo, ui.now));
    }
}

fn act(
    mut ui: ResMut<Ui>,
    reviewing: Res<Reviewing>,
    (verdict, catalog): (Option<Res<Verdict>>, Res<Catalog>),
    mut requests: MessageWriter<SessionRequest>,
    mut navigator: Navigator,
) {
    if let Some(card) = reviewing.review().and_then(|review| review.cards.get(reviewing.card)) {
        let (track, tick) = (|| reviewing.track().clone(), card.before.clock.tick);
        ui.hint("← →", "hint.choose");
        ui.confirm_hint(TRY);
        if ui.focus.pressed(TRY) {
            let plan = Plan::taking_over(track(), tick, &catalog);
            requests.write(SessionRequest::Start(Plan {
                purpose: Purpose::SecondTry(reviewing.card),
                source: None,
                ..plan
            }));
        }
        if ui.shortcut("KeyT", "North", "review.take-over") {
            requests.write(SessionRequest::TakeOver { track: Box::new(track()), tick, curve: None });
        }
    }
    if ui.back("hint.back") {
        if verdict.is_some() {
            navigator.show_results(ResultsPage::Summary)
        } else {
            navigator.open(reviewing.came_from)
        }
    }
}

fn draw(mut ui: ResMut<Ui>, reviewing: Res<Reviewing>, shown: Res<Shown>) {
    let room = ui.body().size();
    let mut body = El::column(14.0);
    match reviewing.review() {
        None => body = body.child(ui.dim(ui.say("review.thinking"), 17.0)),
        Some(review) => {
            let height = reviewing.track().setup.rules.ruleset().well.height;
            body = body.child(graph(&ui, review, height, reviewing.card, Vec2::new(room.x, GRAPH_HEIGHT)));
            let size = Vec2::new(room.x, room.y - GRAPH_HEIGHT - 14.0);
            let (own, summary) = match ui.is_narrow() {
                true => (size.with_y(size.y * 0.66), size.with_y(size.y * 0.34 - 14.0)),
                false => (size.with_x(size.x * 0.7), size.with_x(size.x * 0.3 - 14.0)),
            };
            let card = match shown.0.as_ref().zip(review.cards.get(reviewing.card)) {
                Some(((_, _, demo, since), card)) => card_panel(&mut ui, &reviewing, card, (demo, *since), own),
                None => panel(&ui, own).child(ui.paragraph(ui.say("review.flawless"), 18.0)),
            };
            let panels = if ui.is_narrow() { El::column(14.0) } else { El::row(14.0) };
            body = body.child(panels.child(card).child(summary_panel(&ui, review, summary)));
        }
    }
    let title = El::row(24.0).child(ui.heading("results.review")).children(subject_chooser(&mut ui, &reviewing));
    ui.show_page(title, body);
}

fn panel(ui: &Ui, size: Vec2) -> El {
    ui.panel().clipped().padding(20.0, 16.0).width(size.x).height(size.y)
}

fn subject_chooser(ui: &mut Ui, reviewing: &Reviewing) -> Option<El> {
    let (round, _) = *reviewing.subjects.get(reviewing.subject).filter(|_| reviewing.subjects.len() > 1)?;
    // The cards come first to the focus, so this waits for them.
    if reviewing.review().is_some() {
        ui.focus.add_row([SUBJECT.into()]);
    }
    let name = ui.say_with(SUBJECT, &[&(round + 1).to_string(), &seat_name(ui, &reviewing.track().player)]);
    Some(ui.bar(SUBJECT, 40.0).child(ui.stepper(SUBJECT, name, 220.0)))
}

fn card_panel(ui: &mut Ui, reviewing: &Reviewing, card: &Card, (demo, since): (&Demo, Duration), size: Vec2) -> El {
    let (field, pressed) = showing::moment(ui, demo, since);
    let board = Vec2::new((size.y * 0.46 + 46.0).min(size.x * 0.45), size.y - 32.0);
    let is_finesse = matches!(card.finding, Finding::Finesse(_));
    let picture = showing::position(ui, &field, board, |ui, well, quads| {
        if field.score.pieces == card.before.score.pieces {
            well.frame(quads, ui, field.rules(), card.better.kind, card.better.place, ui.look.text);
            if !is_finesse {
                well.mark(quads, ui, field.rules(), card.played.0, card.played.1, ui.look.danger);
            }
        }
    });
    let when = [(card.index + 1).to_string(), clock(field.rules().rate().ms(card.before.clock.tick), 0)];
    let place = format!("{} / {}", reviewing.card + 1, reviewing.review().map_or(0, |review| review.cards.len()));
    let tried = reviewing.tries.get(&(reviewing.subject, reviewing.card)).map(|&is_mended| {
        let (key, ink) =
            if is_mended { ("review.mended", ui.look.named("S")) } else { ("review.unmended", ui.look.danger) };
        ui.paragraph(ui.say(key), 16.0).bold().colour(ink)
    });
    let words = El::column(12.0)
        .width(size.x - board.x - 56.0)
        .height(board.y)
        .child(
            El::row(8.0)
                .spread()
                .child(ui.dim(ui.say_with("review.when", &[&when[0], &when[1]]), 15.0))
                .child(arrows(ui, place)),
        )
        .child(ui.paragraph(words::finding(ui, card.finding), 22.0).bold().colour(ui.look.text))
        .children((!is_finesse).then(|| showing::legend(ui, "review.better")))
        .child(El::column(0.0).height(6.0))
        .child(ui.caption(if is_finesse { "review.fewer-keys" } else { "review.its-keys" }))
        .child(showing::keys(ui, demo, pressed))
        .child(El::column(0.0).grow())
        .children(tried)
        .child(ui.buttons(&[TRY]));
    panel(ui, size).child(El::row(16.0).child(picture).child(words))
}

fn arrows(ui: &Ui, place: String) -> El {
    let arrow = |sign: &str, glyph: &str| {
        El::row(0.0).centred().width(30.0).height(30.0).control(format!("{TRY}{sign}")).child(ui.dim(glyph, 22.0))
    };
    El::row(0.0).child(arrow("<", "‹")).child(ui.text(place, 15.0)).child(arrow(">", "›"))
}

fn summary_panel(ui: &Ui, review: &Review, size: Vec2) -> El {
    let mistakes = review.course.iter().filter(|moment| moment.is_mistake).count();
    let counts = [
        ("measure.Pieces", review.course.len()),
        ("review.mistakes", mistakes),
        ("review.faults", review.finesse_faults as usize),
    ];
    let counts =
        El::row(20.0).wrapping(8.0).children(counts.map(|(key, count)| ui.stat(key, ui.text(count.to_string(), 22.0))));
    let habits = review
        .habits
        .iter()
        .take(HABITS_SHOWN)
        .map(|&habit| ui.paragraph(words::habit(ui, habit), 14.0).colour(ui.look.text));
    let heading = (!review.habits.is_empty())
        .then(|| El::row(0.0).height(30.0).align(AlignItems::End).child(ui.caption("review.habits")));
    panel(ui, size).child(counts).children(heading).children(habits)
}
