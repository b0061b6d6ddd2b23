//! Every ruleset, ours and the user's, by group.

use bevy::prelude::*;

use super::preview::{Launcher, Shelf, id_of};
use crate::{
    client::{
        base::{Jobs, MenuPage, Told},
        files::Entry,
        studio::OpenStudio,
        ui::{El, Ui},
    },
    data::Folder,
    rules::Group,
    store::Notice,
};

const FOLDER: &str = "modes.folder";
const ROW: f32 = 40.0;
const GROUPS: [(&[Group], &str); 4] = [
    (&[Group::Featured, Group::Modern], "group.modern"),
    (&[Group::Retro], "group.retro"),
    (&[Group::Hobby], "group.hobby"),
    (&[Group::Custom], "group.custom"),
];

enum Row<'a> {
    Heading(&'static str),
    Rules(&'a Entry),
    Folder,
}

pub(super) fn show(mut ui: ResMut<Ui>, mut shelf: Shelf, jobs: Res<Jobs>, mut launcher: Launcher) {
    let group = |(groups, key): (&'static [Group], &'static str)| {
        std::iter::once(Row::Heading(key))
            .chain(shelf.catalog.entries.iter().filter(|entry| groups.contains(&entry.group)).map(Row::Rules))
    };
    let rows: Vec<Row> = GROUPS.into_iter().flat_map(group).chain([Row::Folder]).collect();
    let id = |row: &Row| match row {
        Row::Heading(_) => String::new(),
        Row::Rules(entry) => id_of(entry),
        Row::Folder => FOLDER.into(),
    };
    let (halves, list, panel) = ui.halves(400.0);
    let shown = ui.list(&rows.iter().map(id).collect::<Vec<_>>(), (list.y / ROW) as usize);
    let drawn = rows[shown.clone()].iter().map(|row| match row {
        Row::Heading(key) => El::row(0.0).height(ROW).padding(18.0, 6.0).align(AlignItems::End).child(ui.caption(key)),
        Row::Rules(entry) => shelf.row(&ui, entry, Vec2::new(list.x, ROW)),
        Row::Folder => ui.item(FOLDER, &ui.say(FOLDER), ui.detail(FOLDER, ""), Vec2::new(list.x * 1.4, ROW)),
    });
    let drawn = ui.scrolled(drawn.collect(), &shown, rows.len(), list);
    ui.hint("↑ ↓", "hint.choose");
    let panel = shelf.focused(&mut ui, &mut launcher, panel).unwrap_or_else(|| {
        ui.confirm_hint("hint.open");
        let path =
            shelf.catalog.library.user.as_ref().map(|home| home.join(Folder::Rules.name()).display().to_string());
        let lines = [
            ui.text(ui.say("group.custom"), 30.0).bold(),
            ui.paragraph(ui.say("modes.folder-about"), 15.0),
            ui.paragraph(path.unwrap_or_default(), 14.0).colour(ui.look.text),
        ];
        ui.panel().padding(32.0, 28.0).width(panel.x).height(panel.y).children(lines)
    });
    if let Some(name) = ui.focus.current().strip_prefix("rules:").map(String::from)
        && ui.shortcut("KeyS", "", "menu.studio")
    {
        launcher.studio.write(OpenStudio(name));
    }
    if ui.focus.pressed(FOLDER) {
        open_folder(&jobs);
    }
    if ui.back("hint.back") {
        launcher.navigator.open(MenuPage::Main);
    }
    let title = ui.heading("menu.modes");
    ui.show_page(title, halves.child(drawn).child(panel));
}

fn open_folder(jobs: &Jobs) {
    let make = |home: &crate::store::Home| {
        let folder = home.0.join(Folder::Rules.name());
        std::fs::create_dir_all(&folder).map_err(|why| Notice::cannot_write(&folder, &why))?;
        let notice = Told::new("notice.folder", folder.display());
        // With no file manager, the notice says where it is.
        std::thread::spawn(move || opener::open(folder).is_ok());
        Ok(notice)
    };
    jobs.read(make);
}
