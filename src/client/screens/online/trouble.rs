//! Says why online play has ended, and shows the ways on.

use bevy::prelude::*;

use crate::{
    client::{
        base::{MenuPage, Navigator},
        online::{Mishap, OnlineRequest, Postponed},
        play::AFTERMATH,
        ui::{El, Ui},
    },
    net::{Reason, plain_line},
};

const BACK: &str = "hint.back";
const AGAIN: &str = "trouble.again";
const RENAME: &str = "trouble.rename";
const DETAIL_CHARS: usize = 240;

pub(super) fn show(
    mut ui: ResMut<Ui>,
    mishap: Res<Mishap>,
    mut postponed: ResMut<Postponed>,
    mut requests: MessageWriter<OnlineRequest>,
    mut navigator: Navigator,
) {
    let Mishap { trouble, destination, kept_a_round } = &*mishap;
    let way_on = destination.as_ref().map(|_| if trouble.reason == Reason::NameTaken { RENAME } else { AGAIN });
    let buttons = ui.buttons(&way_on.into_iter().chain([BACK]).collect::<Vec<_>>());
    if ui.entered == ui.now {
        // The player may have been in the middle of a game.
        let until = ui.now + AFTERMATH * u32::from(*kept_a_round);
        ui.focus.guard_until(until);
        ui.focus.set(way_on.unwrap_or(BACK));
    }
    ui.confirm_hint("hint.select");
    if ui.back(BACK) || ui.focus.pressed(BACK) {
        navigator.open(MenuPage::Servers);
    } else if ui.focus.pressed(RENAME) {
        postponed.0 = destination.clone();
        navigator.open(MenuPage::Name);
    } else if ui.focus.pressed(AGAIN) {
        requests.write_batch(destination.clone().map(OnlineRequest::Connect));
    }
    let server = destination.as_ref().map(|destination| ui.paragraph(destination.server.short(), 15.0));
    let content = El::column(16.0)
        .width((ui.size.x - 140.0).min(560.0))
        .children(server)
        .child(ui.paragraph(ui.say(&trouble.reason.key()), 24.0).bold().colour(ui.look.text))
        .children(trouble.detail.as_ref().map(|detail| ui.paragraph(plain_line(detail, DETAIL_CHARS), 14.0)))
        .children(kept_a_round.then(|| ui.paragraph(ui.say("trouble.kept"), 16.0).colour(ui.look.good)))
        .child(buttons);
    let panel = ui.panel().padding(36.0, 32.0).outline(ui.look.danger).child(content);
    let screen = El::column(0.0).centred().width(ui.size.x).height(ui.size.y - 60.0).child(panel);
    ui.show(screen);
}
