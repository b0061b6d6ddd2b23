//! The Studio's top bar and its shortcuts. It asks before work could be lost.

use bevy::prelude::*;
use bevy_egui::egui::{self, RichText};

use super::{Departure, Errand, Studio, Watch, messages::ask, nudging, panels::Surroundings};
use crate::{
    client::{
        base::Notices,
        controls::Edge,
        files::Catalog,
        play::Exhibit,
        ui::{
            Ui,
            egui_layer::{bold, colour},
        },
    },
    data::Library,
};

pub(super) fn show(ui: &mut egui::Ui, surroundings: &mut Surroundings, studio: &mut Studio, game: &Ui) {
    let Surroundings { catalog, devices, notices, exhibit, .. } = surroundings;
    let (context, board) = (ui.ctx().clone(), exhibit.as_deref());
    let is_playing = board.is_some_and(Exhibit::takes_keys);
    if is_playing {
        context.memory_mut(|memory| memory.focused().into_iter().for_each(|id| memory.surrender_focus(id)));
    }
    let typing = context.egui_wants_keyboard_input();
    // egui knows only the modifiers at the end of the frame, and so misses a quick chord.
    let chord = |letter: char, shift: bool| {
        let is_letter = |edge: &Edge| {
            edge.typed.map_or(edge.control.name == format!("Key{letter}"), |typed| typed.eq_ignore_ascii_case(&letter))
        };
        let mut presses = devices.presses().filter(|edge| edge.is_command());
        !is_playing && presses.any(|edge| is_letter(edge) && edge.with("Shift") == shift)
    };
    let mut redo = !typing && (chord('Z', true) || chord('Y', false));
    let (mut undo, mut saves) = (!typing && chord('Z', false), chord('S', false));
    let errands = [
        ('O', false, Errand::Open),
        ('S', true, Errand::SaveAs),
        ('C', false, Errand::Copy),
        ('V', false, Errand::Paste),
    ];
    if let Some((.., errand)) = errands.into_iter().find(|(letter, shift, _)| !typing && chord(*letter, *shift)) {
        studio.ask_for(errand);
    }
    if !typing && !is_playing && studio.leaving.is_none() && !egui::Popup::is_any_open(&context) {
        nudging::read_keys(&context, studio, devices.presses().any(|edge| edge.with("Shift")));
    }
    let mut back = !studio.escape_is_taken
        && studio.document.clash.is_none()
        && devices.presses().any(|edge| edge.control.name == "Escape" || edge.control.name == "East" && !is_playing);
    if back && board.is_some_and(|board| board.runs) {
        back = false;
        studio.wanted = Some(Watch::Nobody);
    }
    back &= studio.leaving.take_if(|_| back).is_none();
    ui.horizontal_wrapped(|ui| {
        back |= ui.button(format!("‹ {}", game.say("results.menu"))).clicked();
        ui.label(RichText::new(game.say("menu.studio")).font(bold(19.0)));
        ui.menu_button(game.say("studio.file"), |ui| file_menu(ui, studio, game));
        choosers(ui, catalog, studio, game);
        ui.weak(&studio.document.file);
        undo |= ui.add_enabled(studio.document.can_travel(true), egui::Button::new(game.say("action.Undo"))).clicked();
        redo |= ui.add_enabled(studio.document.can_travel(false), egui::Button::new(game.say("action.Redo"))).clicked();
        let is_unsaved = studio.document.is_unsaved();
        if ui.add_enabled(is_unsaved, egui::Button::new(game.say("studio.revert"))).clicked() {
            studio.document.revert();
        }
        saves |= ui.add_enabled(is_unsaved, main_button(game, "studio.save")).clicked();
        if is_unsaved {
            ui.colored_label(colour(game.look.accent), format!("● {}", game.say("studio.unsaved")));
        }
    });
    if undo || redo {
        studio.document.travel(undo);
    }
    if saves && studio.document.is_unsaved() {
        save(studio, &catalog.library, notices);
    }
    if back {
        studio.leaving = Some(Departure::Menu);
    }
    if let Some(theirs) = studio.document.clash.clone() {
        if let Some(answer) = ask(&context, game, "studio.clash", &["studio.keep-mine", "studio.take-theirs"]) {
            studio.document.accept(theirs, answer == 0);
        }
    } else if studio.leaving.is_some() && studio.document.is_unsaved() {
        match ask(&context, game, "studio.leave", &["studio.save", "studio.discard", "hint.cancel"]) {
            Some(0) => save(studio, &catalog.library, notices),
            Some(1) => studio.document.revert(),
            Some(_) => studio.leaving = None,
            None => {}
        }
    }
}

pub(super) fn main_button(game: &Ui, key: &str) -> egui::Button<'static> {
    let text = RichText::new(game.say(key)).font(bold(14.0)).color(colour(game.look.on_accent));
    egui::Button::new(text).fill(colour(game.look.accent))
}

fn file_menu(ui: &mut egui::Ui, studio: &mut Studio, game: &Ui) {
    for (key, errand) in [
        ("studio.open", Errand::Open),
        ("studio.save-as", Errand::SaveAs),
        ("studio.import", Errand::Import),
        ("studio.export", Errand::Export),
        ("studio.pack", Errand::Pack),
    ] {
        if ui.button(game.say(key)).clicked() {
            studio.ask_for(errand);
        }
    }
}

fn choosers(ui: &mut egui::Ui, catalog: &Catalog, studio: &mut Studio, game: &Ui) {
    egui::ComboBox::from_id_salt("rules").height(480.0).selected_text(game.title_of(&studio.document.saved)).show_ui(
        ui,
        |ui| {
            for (entry, rules) in catalog.playable() {
                if ui.selectable_label(false, game.title_of(rules)).clicked() {
                    studio.leaving = Some(Departure::Open(entry.name.clone()));
                }
            }
        },
    );
    let compared = studio.compared.as_ref().map_or(game.say("studio.nothing"), |rules| game.title_of(rules));
    egui::ComboBox::from_id_salt("compare")
        .height(480.0)
        .selected_text(game.say_with("studio.compare", &[&compared]))
        .show_ui(ui, |ui| {
            if ui.selectable_label(false, game.say("studio.nothing")).clicked() {
                studio.compared = None;
            }
            for (_, rules) in catalog.playable() {
                if ui.selectable_label(false, game.title_of(rules)).clicked() {
                    studio.compared = Some(rules.clone());
                }
            }
        });
}

fn save(studio: &mut Studio, library: &Library, notices: &mut Notices) {
    // An outside edit of the last instant must ask first too.
    let saved = studio
        .document
        .reload(library)
        .and_then(|()| studio.document.clash.is_none().then(|| studio.document.save(library)).transpose());
    match saved {
        Ok(Some(path)) => notices.tell("notice.saved", &[&path.display().to_string()]),
        Ok(None) => {}
        Err(error) => notices.warn("notice.plain", &[&error.summary()]),
    }
}
