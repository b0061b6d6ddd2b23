//! Changing a mode with no text editor. The result is a small rule file that extends it.

use std::collections::BTreeSet;

use bevy::prelude::*;

use super::{browser::Browser, launcher::Launcher, preview, shelf::Shelf};
use crate::{
    client::{
        base::{FrameSystems, Jobs, MenuPage, Navigator, Notices, Told},
        files::{Catalog, CatalogRead},
        play::Mode,
        ui::{El, TextField, Ui, short_time},
    },
    data::{Folder, Library},
    rules::{Alterations, Aspect, AspectValue, Goal, Hold, Rules},
    store::{Home, Notice, write_atomically},
};

const TITLE: &str = "text:title";
const PLAY: &str = "customise.play";
const SAVE: &str = "customise.save";
const TITLE_CHARS: usize = 32;
const ROW: f32 = 44.0;

#[derive(Resource, Default)]
pub(super) struct Workbench {
    alterations: Option<Alterations>,
    title: TextField,
    is_new: bool,
    /// So that a second press does not make a second file.
    is_saving: bool,
}

impl Workbench {
    pub fn begin(&mut self, ui: &Ui, rules: &Rules) {
        let title: String =
            ui.say_with("customise.mine", &[&rules.title(&ui.words.code)]).chars().take(TITLE_CHARS).collect();
        *self = Self {
            alterations: Some(Alterations::of(rules)),
            title: TextField::holding(title),
            is_new: true,
            is_saving: false,
        };
    }
}

#[derive(Message)]
struct Saved {
    /// The new mode's name, and a catalog that has it. `None` if it could not be written.
    mode: Option<(String, Catalog)>,
    is_to_be_played: bool,
}

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Workbench>().add_message::<Saved>();
    let systems = (open_saved, show).chain().run_if(in_state(MenuPage::Customise));
    app.add_systems(Update, systems.in_set(FrameSystems::Screen));
}

fn key_of(aspect: Aspect) -> String {
    format!("customise.{aspect:?}")
}

fn value_text(ui: &Ui, alterations: &Alterations, aspect: Aspect) -> String {
    match alterations.value(aspect) {
        AspectValue::Original => ui.say("customise.original"),
        AspectValue::Count(count) => count.to_string(),
        AspectValue::Rotation(name) => format!("{name} ({})", alterations.rules().pieces().len()),
        AspectValue::MsPerRow(0) => ui.say("customise.no-gravity"),
        AspectValue::MsPerRow(ms) => ui.say_with("customise.row-time", &[&short_time(ms.into())]),
        AspectValue::EverySeconds(seconds) => ui.say_with("customise.every", &[&seconds.to_string()]),
        AspectValue::Goal(Goal::Endless) => ui.say("customise.endless"),
        AspectValue::Goal(goal) => ui.goal_text(alterations.rules().ruleset(), goal),
        AspectValue::Hold(Hold::Off) => ui.say("common.off"),
        AspectValue::Hold(Hold::Once) => ui.say("common.on"),
        AspectValue::Hold(Hold::Unlimited) => ui.say("customise.unlimited"),
    }
}

fn show(
    mut ui: ResMut<Ui>,
    mut workbench: ResMut<Workbench>,
    mut shelf: Shelf,
    jobs: Res<Jobs>,
    mut notices: ResMut<Notices>,
    mut navigator: Navigator,
) {
    let Workbench { alterations: Some(alterations), title, is_new, is_saving } = &mut *workbench else {
        return navigator.open(MenuPage::Modes);
    };
    if std::mem::take(is_new) {
        ui.focus.set(&key_of(Aspect::ALL[0]));
    }
    for aspect in Aspect::ALL {
        let step = ui.focus.adjusted(&key_of(aspect));
        if step != 0 && alterations.step(&shelf.catalog.library, aspect, step > 0).is_err() {
            notices.tell("notice.cannot-customise", &[]);
        }
    }
    if ui.edit(TITLE, title, TITLE_CHARS) {
        ui.focus.set(PLAY);
    } else if let Some(key) = [PLAY, SAVE].into_iter().find(|key| ui.focus.pressed(key) && !*is_saving) {
        *is_saving = true;
        let (title, alterations, catalog, reply) =
            (title.text(), alterations.clone(), shelf.catalog.clone(), jobs.clone());
        jobs.read(move |home| {
            let saved = save(home, &catalog, &alterations, &title);
            reply.deliver(Saved { mode: saved.clone().ok(), is_to_be_played: key == PLAY });
            saved.map(|(name, _)| Told::new("notice.saved", format!("{}/{name}.ron", Folder::Rules.name())))
        });
    }
    let (halves, list, panel) = ui.halves(470.0);
    let list = choices(&mut ui, alterations, title, list);
    ui.hint("↑ ↓", "hint.choose");
    match ui.focus.current() {
        PLAY | SAVE | TITLE => ui.confirm_hint("hint.select"),
        _ => ui.hint("← →", "hint.change"),
    }
    if ui.back("hint.cancel") {
        navigator.open(MenuPage::Modes);
    }
    let focused = Aspect::ALL.into_iter().find(|&aspect| ui.focus.has(&key_of(aspect)));
    let about = focused.map_or("customise.about".into(), |aspect| format!("{}-about", key_of(aspect)));
    let original = ui.say_with("customise.based-on", &[&ui.title_of(alterations.original())]);
    let panel = preview::panel(&mut ui, shelf.sample(alterations.rules()), panel, |ui, room| {
        let title = ui.text(title.text(), 28.0).bold().within(room.x);
        El::column(10.0)
            .clipped()
            .child(title)
            .child(ui.paragraph(original, 15.0))
            .child(ui.paragraph(ui.say(&about), 15.0).colour(ui.look.text))
    });
    let heading = ui.heading("modes.customise");
    ui.show_page(heading, halves.child(list).child(panel));
}

fn choices(ui: &mut Ui, alterations: &Alterations, title: &TextField, size: Vec2) -> El {
    let ids: Vec<String> = Aspect::ALL.map(key_of).into_iter().chain([TITLE.into()]).collect();
    let room = size - Vec2::Y * 60.0;
    let shown = ui.list(&ids, (room.y / ROW) as usize);
    let row = |index: usize| {
        let (id, width) = (&ids[index], (size.x * 0.36).min(180.0));
        let Some(&aspect) = Aspect::ALL.get(index) else {
            let text_box = ui.text_box(TITLE, title, "customise.name", Vec2::new(width + 70.0, ROW - 6.0));
            let name = ui.text(ui.say("customise.name"), 20.0);
            return El::row(12.0)
                .spread()
                .height(ROW)
                .child(El::row(0.0).padding(18.0, 0.0).child(name))
                .child(text_box);
        };
        let name = format!("{}{}", ui.say(id), if alterations.is_changed(aspect) { " •" } else { "" });
        ui.item(
            id,
            &name,
            ui.stepper(id, value_text(ui, alterations, aspect), width),
            Vec2::new((size.x - width - 100.0) / 0.6, ROW),
        )
    };
    let rows = ui.scrolled(shown.clone().map(row).collect(), &shown, ids.len(), room);
    El::column(18.0).width(size.x).height(size.y).child(rows).child(ui.buttons(&[PLAY, SAVE]))
}

/// A file name from the title's letters and digits, which no ruleset has yet.
fn free_name(library: &Library, title: &str) -> String {
    let title = title.to_lowercase();
    let words: Vec<&str> =
        title.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    // Windows keeps some names of up to four letters for devices.
    let is_safe = words.len() > 1 || words.iter().any(|word| word.len() > 4);
    let stem = if is_safe { words.join("-") } else { [&["my"], &words[..], &["mode"]].concat().join("-") };
    let taken = library.list(Folder::Rules);
    let names = (1..).map(|number: u32| if number == 1 { stem.clone() } else { format!("{stem}-{number}") });
    names.into_iter().find(|name| !taken.contains_key(name)).unwrap_or_default()
}

fn save(home: &Home, catalog: &Catalog, alterations: &Alterations, title: &str) -> Result<(String, Catalog), Notice> {
    let name = free_name(&catalog.library, title);
    let path = home.path_of(Folder::Rules, &name);
    let text = alterations.text(&catalog.library, title.trim());
    write_atomically(&path, text.as_bytes()).map_err(|why| Notice::cannot_write(&path, &why))?;
    Ok((name, catalog.reloaded(&BTreeSet::new())))
}

fn open_saved(
    mut saved: ResMut<Messages<Saved>>,
    mut workbench: ResMut<Workbench>,
    mut browser: ResMut<Browser>,
    mut catalogs: MessageWriter<CatalogRead>,
    mut launcher: Launcher,
) {
    for Saved { mode, is_to_be_played } in saved.drain() {
        workbench.is_saving = mode.is_some();
        let Some((name, catalog)) = mode else { continue };
        browser.show_own(&name);
        match catalog.playable().find(|(entry, _)| is_to_be_played && entry.name == name) {
            Some((_, rules)) => launcher.start(rules, None, Mode::Ranked),
            None => launcher.navigator.open(MenuPage::Modes),
        }
        catalogs.write(CatalogRead(catalog));
    }
}
