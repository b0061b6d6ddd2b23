//! How an attempt went, what went wrong, and where to go from there.

use std::{sync::Arc, time::Duration};

use bevy::prelude::*;

use super::{School, openers::dealt_again, panel, panel_rooms, title};
use crate::{
    client::{
        base::{FrameSystems, MenuPage},
        play::{Attempt, End, Purpose},
        screens::showing,
        ui::{El, Ui},
    },
    learn::{Stray, Task, TaskKind},
    sim::{Field, Phase},
    store::Progress,
};

const NEXT: &str = "outcome.next";
const AGAIN: &str = "outcome.again";
const SHOW: &str = "outcome.show";

#[derive(Resource, Default)]
struct Onwards {
    next: Option<Arc<Task>>,
    /// When the solution began to be shown.
    shown_since: Option<Duration>,
}

pub(super) fn plugin(app: &mut App) {
    let has_attempt = resource_exists::<Attempt>;
    app.init_resource::<Onwards>().add_systems(OnEnter(MenuPage::Outcome), find_next.run_if(has_attempt));
    app.add_systems(
        Update,
        show.run_if(in_state(MenuPage::Outcome).and_then(has_attempt)).in_set(FrameSystems::Screen),
    );
}

fn find_next(attempt: Res<Attempt>, mut school: School, mut onwards: ResMut<Onwards>) {
    let (syllabus, progress) = school.learning.open(&school.catalog, &mut school.notices);
    let (name, library) = (&attempt.task.name, &school.catalog.library);
    let is_this = |puzzle: &crate::learn::Puzzle| name.strip_prefix("puzzle:") == Some(&puzzle.name);
    let next = match attempt.task.kind {
        TaskKind::Lesson(_) => syllabus.lessons.iter().skip_while(|task| task.name != *name).nth(1).cloned(),
        TaskKind::Puzzle(_) => {
            let next = [&syllabus.puzzles, &syllabus.own_puzzles]
                .into_iter()
                .find_map(|set| set.iter().skip_while(|own| !is_this(own)).nth(1));
            next.and_then(|puzzle| puzzle.task(library).ok()).map(Arc::new)
        }
        TaskKind::Mistake(_) => {
            progress.mistakes.iter().filter(|own| !is_this(own)).find_map(|own| own.task(library).ok()).map(Arc::new)
        }
        TaskKind::Opener(_) => dealt_again(name),
    };
    *onwards = Onwards { next, shown_since: None };
    school.preview.0 = None;
}

fn show(mut ui: ResMut<Ui>, attempt: Res<Attempt>, mut onwards: ResMut<Onwards>, mut school: School) {
    let Some(end) = &attempt.end else { return };
    let order = if end.is_solved { [NEXT, AGAIN, SHOW] } else { [AGAIN, SHOW, NEXT] };
    let offered: Vec<&str> =
        order.into_iter().filter(|&key| key != NEXT || onwards.next.is_some()).chain(["hint.back"]).collect();
    if onwards.is_changed() && onwards.shown_since.is_none() {
        ui.focus.set(offered[0]);
    }
    let page = Purpose::Task(attempt.task.clone()).page();
    match onwards.next.clone().filter(|_| ui.focus.pressed(NEXT)) {
        // A lesson is shown before it is tried.
        Some(next) if page == MenuPage::Lessons => {
            school.preview(&ui, &next.name, || Some(next.clone()));
            ui.focus.set_on("Menu/Lessons", &next.name);
            school.navigator.open(page);
        }
        Some(next) => school.start(next),
        None if ui.shortcut("KeyR", "West", AGAIN) || ui.focus.pressed(AGAIN) => school.start(attempt.task.clone()),
        None if ui.back("hint.back") || ui.focus.pressed("hint.back") => school.navigator.open(page),
        None if ui.focus.pressed(SHOW) => onwards.shown_since = Some(ui.now),
        None => {}
    }
    let room = ui.body().size();
    let size = room.with_y(room.y.min(600.0));
    let (picture, keys) = picture(&mut ui, &attempt, end, onwards.shown_since, panel_rooms(size).0);
    let verdict = title(&ui, ui.say(if end.is_solved { "outcome.solved" } else { "outcome.failed" }));
    let mut words = vec![verdict.colour(if end.is_solved { ui.look.named("S") } else { ui.look.text })];
    words.extend(
        remarks(&ui, &attempt, end, &school.learning)
            .into_iter()
            .map(|text| ui.paragraph(text, 17.0).colour(ui.look.text)),
    );
    let next = onwards.next.as_ref().filter(|_| end.is_solved && page != MenuPage::Openers);
    words.extend(
        next.map(|next| ui.paragraph(ui.say_with("outcome.up-next", &[&showing::task_words(&ui, next).0]), 17.0)),
    );
    words.extend(keys);
    offered.iter().for_each(|&key| ui.focus.add_row([key.into()]));
    words.extend([
        El::column(0.0).grow(),
        El::column(8.0).width(280.0).children(offered.iter().map(|key| ui.button(key, key))),
    ]);
    let heading = ui.text(showing::task_words(&ui, &attempt.task).0, 34.0).bold().within(room.x);
    let body = El::column(0.0).child(panel(&ui, size, picture, words));
    ui.show_page(heading, body);
}

/// A puzzle's answer is given away only when it is asked for.
fn shows_the_stray(attempt: &Attempt, end: &End) -> bool {
    !end.is_solved && !matches!(attempt.task.kind, TaskKind::Puzzle(_))
}

/// With what goes under the words: a legend, or the keys.
fn picture(ui: &mut Ui, attempt: &Attempt, end: &End, shown_since: Option<Duration>, size: Vec2) -> (El, Option<El>) {
    if let Some(since) = shown_since {
        let (field, pressed) = showing::moment(ui, &attempt.solution, since);
        return (
            showing::position(ui, &field, size, |_, _, _| {}),
            Some(showing::keys(ui, &attempt.solution, pressed)),
        );
    }
    let stray = end.diagnosis.stray.as_ref().filter(|_| shows_the_stray(attempt, end));
    let last = attempt.locks.len().saturating_sub(1);
    let board =
        attempt.boards.get(stray.map_or(last, |stray| stray.index)).filter(|_| stray.is_some() || end.is_solved);
    let mut still = Field { active: default(), phase: Phase::Control, ..end.field.clone() };
    still.board = board.cloned().unwrap_or(still.board);
    still.queue.next.clear();
    still.queue.held = None;
    let picture = showing::position(ui, &still.view(), size, |ui, well, quads| {
        let rules = &attempt.task.rules;
        if let Some(Stray { played, wanted, .. }) = stray {
            well.frame(quads, ui, rules, wanted.0, wanted.1, ui.look.text);
            well.mark(quads, ui, rules, played.0, played.1, ui.look.danger);
        } else if let Some(lock) = attempt.locks.last().filter(|_| end.is_solved) {
            well.frame(quads, ui, rules, lock.dealt.kind, lock.place, ui.look.named("S"));
            well.mark(quads, ui, rules, lock.dealt.kind, lock.place, ui.look.named("S"));
        }
    });
    (picture, stray.map(|_| showing::legend(ui, "outcome.wanted")))
}

fn remarks(ui: &Ui, attempt: &Attempt, end: &End, progress: &Progress) -> Vec<String> {
    let (task, diagnosis) = (&attempt.task, &end.diagnosis);
    let remark = match (&task.kind, end.is_solved) {
        (TaskKind::Opener(_), true) if progress.fading_of(&task.name) == Progress::FADED => ui.say("outcome.by-heart"),
        (TaskKind::Opener(_), true) => ui.say("outcome.fades"),
        (TaskKind::Opener(_), false) => ui.say("outcome.astray"),
        (TaskKind::Mistake(_), true) => {
            ui.say(if attempt.was_helped { "outcome.comes-back" } else { "outcome.mended" })
        }
        (TaskKind::Mistake(_), false) => ui.say("outcome.unmended"),
        (_, true) => return Vec::new(),
        (_, false) => match diagnosis.said.as_ref().and_then(|said| said.line(&ui.words.code)) {
            Some(said) => said,
            None if diagnosis.topped_out => ui.say("outcome.topped-out"),
            None if diagnosis.new_holes > 0 => ui.say_with("outcome.holes", &[&diagnosis.new_holes.to_string()]),
            None => ui.say("outcome.ran-out"),
        },
    };
    let stray = diagnosis
        .stray
        .as_ref()
        .filter(|_| !end.is_solved && matches!(task.kind, TaskKind::Lesson(_)) && attempt.solution.locks.len() > 1);
    let stray = stray.map(|stray| ui.say_with("outcome.stray", &[&(stray.index + 1).to_string()]));
    [remark].into_iter().chain(stray).collect()
}
