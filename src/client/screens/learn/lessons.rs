//! The path of lessons. The one that has the focus is shown being played.

use bevy::prelude::*;

use super::{Line, School, list, panel, panel_rooms, tabs, title};
use crate::{
    client::{
        base::MenuPage,
        screens::showing,
        ui::{El, Ui},
    },
    learn::TaskKind,
};

pub(super) fn show(mut ui: ResMut<Ui>, mut school: School) {
    let (syllabus, progress) = school.learning.open(&school.catalog, &mut school.notices);
    let (mut lines, mut chapter) = (Vec::new(), None);
    for task in &syllabus.lessons {
        let TaskKind::Lesson(lesson) = &task.kind else { continue };
        if chapter.replace(lesson.chapter) != Some(lesson.chapter) {
            lines.push(Line::heading(ui.say(&format!("chapter.{:?}", lesson.chapter))));
        }
        let is_done = progress.solved.contains(&task.name);
        lines.push(Line { id: task.name.clone(), name: ui.title_of(&task.rules), detail: String::new(), is_done });
    }
    // The path goes on where it was left, or after the lesson that has just been passed.
    let is_passed = |line: &Line| line.is_done && ui.focus.has(&line.id) && school.preview.0.is_none();
    if (ui.focus.current().is_empty() || lines.iter().any(is_passed))
        && let Some(next) = lines.iter().find(|line| !line.id.is_empty() && !line.is_done)
    {
        ui.focus.set(&next.id);
    }
    let done = format!("{} / {}", lines.iter().filter(|line| line.is_done).count(), syllabus.lessons.len());
    let (halves, list_size, size) = ui.halves(380.0);
    let mut body = halves.child(list(&mut ui, &lines, list_size));
    if let Some(task) = syllabus.lessons.iter().find(|task| ui.focus.has(&task.name)).cloned() {
        school.preview(&ui, &task.name, || Some(task.clone()));
        if ui.focus.pressed(&task.name) || ui.focus.clicked("learn.try").is_some() {
            school.start(task);
        }
    }
    if let Some((task, demo, since)) = &school.preview.0
        && let TaskKind::Lesson(lesson) = &task.kind
    {
        let (field, pressed) = showing::moment(&mut ui, demo, *since);
        let picture = showing::position(&mut ui, &field, panel_rooms(size).0, |ui, well, quads| {
            if let Some(lock) = demo.locks.get(field.score.pieces as usize).filter(|_| lesson.guided) {
                well.mark(quads, ui, &task.rules, lock.dealt.kind, lock.place, ui.look.accent);
            }
        });
        let (name, aim) = showing::task_words(&ui, task);
        let words = [
            title(&ui, name),
            ui.paragraph(lesson.teach.line(&ui.words.code).unwrap_or_default(), 16.0).colour(ui.look.text),
            ui.paragraph(aim, 16.0).colour(ui.look.accent),
            El::column(0.0).grow(),
            showing::keys(&ui, demo, pressed),
            ui.button("learn.try", "learn.try"),
        ];
        body = body.child(panel(&ui, size, picture, words));
    }
    ui.confirm_hint("learn.try");
    let heading = tabs(&mut ui, MenuPage::Lessons, &mut school.navigator);
    let heading = heading.children((!ui.is_narrow()).then(|| ui.dim(done, 17.0)));
    ui.show_page(heading, body);
}
