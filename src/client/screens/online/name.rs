//! Asks for a name: on the first visit, and whenever the player wants another.

use bevy::prelude::*;

use crate::{
    client::{
        base::{FrameSystems, Jobs, MenuPage, Navigator},
        online::{AddressBook, OnlineRequest, Postponed},
        ui::{El, TextField, Ui},
    },
    net::{NAME_CHARS, Name, random},
};

const FIELD: &str = "text:name";
const GO_ON: &str = "name.go-on";
const INVENT: &str = "name.invent";
const WIDTH: f32 = 460.0;

#[derive(Resource, Default)]
struct Typed(TextField);

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Typed>().add_systems(OnEnter(MenuPage::Name), begin_with_the_old_name);
    app.add_systems(Update, show.run_if(in_state(MenuPage::Name)).in_set(FrameSystems::Screen));
}

fn begin_with_the_old_name(mut typed: ResMut<Typed>, book: Res<AddressBook>) {
    typed.0 = book.name.as_ref().map(TextField::holding).unwrap_or_default();
}

fn show(
    mut ui: ResMut<Ui>,
    mut typed: ResMut<Typed>,
    mut book: ResMut<AddressBook>,
    mut postponed: ResMut<Postponed>,
    jobs: Res<Jobs>,
    mut requests: MessageWriter<OnlineRequest>,
    mut navigator: Navigator,
) {
    ui.focus.add_row([FIELD.into()]);
    if ui.entered == ui.now {
        ui.focus.set(FIELD);
    }
    let is_sent = ui.edit(FIELD, &mut typed.0, NAME_CHARS) || ui.focus.pressed(GO_ON);
    // A gamepad has no letters.
    if ui.focus.pressed(INVENT) {
        let number = u16::from_le_bytes(random()) % 9000 + 1000;
        typed.0 = TextField::holding(ui.say_with("name.invented", &[&number.to_string()]));
        ui.focus.set(GO_ON);
    }
    if let Some(name) = typed.0.text().parse::<Name>().ok().filter(|_| is_sent) {
        book.change(&jobs, move |contacts| contacts.name = Some(name.clone()));
        match postponed.0.take() {
            Some(destination) => _ = requests.write(OnlineRequest::Connect(destination)),
            None => navigator.open(MenuPage::Servers),
        }
    }
    let confirms = if ui.focus.has(INVENT) { "hint.select" } else { GO_ON };
    ui.confirm_hint(confirms);
    if ui.back("hint.back") {
        postponed.0 = None;
        navigator.open(if book.name.is_some() { MenuPage::Servers } else { MenuPage::Main });
    }
    let buttons = ui.buttons(&[GO_ON, INVENT]);
    let content = [
        ui.text(ui.say("name.title"), 30.0).bold().within(WIDTH),
        ui.paragraph(ui.say("name.about"), 16.0),
        ui.text_box(FIELD, &typed.0, "online.name", Vec2::new(WIDTH, 46.0)),
        buttons,
    ];
    let panel = ui.panel().padding(36.0, 32.0).child(El::column(18.0).width(WIDTH).children(content));
    let screen = El::column(0.0).centred().width(ui.size.x).height(ui.size.y - 60.0).child(panel);
    ui.show(screen);
}
