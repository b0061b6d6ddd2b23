//! Learning: the path of lessons, puzzles, opener drills and the sandbox.

mod lessons;
mod openers;
mod outcome;
mod puzzles;
mod sandbox;

use std::{sync::Arc, time::Duration};

use bevy::{ecs::system::SystemParam, prelude::*};

use super::{FrameSystems, MenuPage};
use crate::{
    client::{
        base::{Navigator, Notices},
        files::{Catalog, Learning},
        play::{Plan, SessionRequest},
        ui::{El, Ui},
    },
    learn::{Demo, Task},
};

const ROW: f32 = 40.0;
const TABS: [(&str, MenuPage); 4] = [
    ("learn.lessons", MenuPage::Lessons),
    ("learn.puzzles", MenuPage::Puzzles),
    ("learn.openers", MenuPage::Openers),
    ("learn.sandbox", MenuPage::Sandbox),
];

/// The task beside the list, with its solution and when it came up.
#[derive(Resource, Default)]
struct Preview(Option<(Arc<Task>, Demo, Duration)>);

/// What these pages work with.
#[derive(SystemParam)]
struct School<'w> {
    learning: ResMut<'w, Learning>,
    catalog: Res<'w, Catalog>,
    notices: ResMut<'w, Notices>,
    preview: ResMut<'w, Preview>,
    requests: MessageWriter<'w, SessionRequest>,
    navigator: Navigator<'w>,
}

impl School<'_> {
    fn start(&mut self, task: Arc<Task>) {
        self.requests.write(SessionRequest::Start(Plan::of_task(task)));
    }

    /// `make` is asked only when another task is wanted than the one that is up.
    fn preview(&mut self, ui: &Ui, name: &str, make: impl FnOnce() -> Option<Arc<Task>>) {
        if self.preview.0.as_ref().is_none_or(|own| own.0.name != name) {
            self.preview.0 = make().map(|task| (task.clone(), task.play(&task.keys).0, ui.now));
        }
    }
}

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Preview>().add_plugins((puzzles::plugin, sandbox::plugin, outcome::plugin));
    let pages = (lessons::show.run_if(in_state(MenuPage::Lessons)), openers::show.run_if(in_state(MenuPage::Openers)));
    app.add_systems(Update, pages.in_set(FrameSystems::Screen));
    let forget = |mut preview: ResMut<Preview>| preview.0 = None;
    app.add_systems(
        Update,
        forget.run_if(on_message::<crate::client::files::FilesChanged>).in_set(FrameSystems::React),
    );
}

fn tabs(ui: &mut Ui, current: MenuPage, navigator: &mut Navigator) -> El {
    let (key, next) = TABS[TABS.iter().position(|tab| tab.1 == current).map_or(0, |own| (own + 1) % TABS.len())];
    if ui.shortcut("Tab", "RightTrigger", key) {
        navigator.open(next);
    } else if let Some((_, clicked)) = TABS.into_iter().find(|tab| ui.focus.clicked(tab.0).is_some()) {
        navigator.open(clicked);
    }
    if ui.back("hint.back") {
        navigator.open(MenuPage::Main);
    }
    let size = if ui.is_narrow() { 26.0 } else { 34.0 };
    El::row(28.0).children(TABS.map(|(key, page)| ui.tab(key, size, page == current)))
}

/// A line of a list. One with no id is a heading.
struct Line {
    id: String,
    name: String,
    detail: String,
    is_done: bool,
}

impl Line {
    fn heading(name: String) -> Self {
        Self { id: String::new(), name, detail: String::new(), is_done: false }
    }
}

fn list(ui: &mut Ui, lines: &[Line], size: Vec2) -> El {
    let ids: Vec<String> = lines.iter().map(|line| line.id.clone()).collect();
    ui.hint("↑ ↓", "hint.choose");
    let shown = ui.list(&ids, (size.y / ROW) as usize);
    let row = |Line { id, name, detail, is_done }: &Line| {
        if id.is_empty() {
            return El::row(0.0).height(ROW).padding(18.0, 6.0).align(AlignItems::End).child(ui.caption_of(name));
        }
        let tick = El::text(
            if *is_done { "✓" } else { "" },
            17.0,
            if ui.focus.has(id) { ui.look.on_accent } else { ui.look.named("S") },
        );
        let detail = El::row(8.0).child(ui.detail(id, detail)).child(tick.bold().width(16.0));
        ui.item(id, name, detail, Vec2::new(size.x * 1.1, ROW))
    };
    ui.scrolled(lines[shown.clone()].iter().map(row).collect(), &shown, lines.len(), size)
}

/// The room for a picture in a panel of this size, and for the words beside it.
fn panel_rooms(size: Vec2) -> (Vec2, Vec2) {
    let picture = Vec2::new((size.y * 0.44 + 40.0).min(size.x * 0.46), size.y - 40.0);
    (picture, Vec2::new(size.x - picture.x - 58.0, picture.y))
}

fn panel(ui: &Ui, size: Vec2, picture: El, words: impl IntoIterator<Item = El>) -> El {
    let room = panel_rooms(size).1;
    let words = El::column(12.0).width(room.x).height(room.y).children(words);
    ui.panel()
        .clipped()
        .padding(20.0, 20.0)
        .width(size.x)
        .height(size.y)
        .child(El::row(18.0).child(picture).child(words))
}

fn title(ui: &Ui, text: String) -> El {
    ui.paragraph(text, 25.0).bold().colour(ui.look.text)
}

#[cfg(test)]
mod tests;
