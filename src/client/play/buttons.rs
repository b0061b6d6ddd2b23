//! After time has stood still or jumped, makes a playfield's buttons and handling the real ones.

use bevy::prelude::*;

use super::{
    Recorder,
    driver::{ClockStarted, travel},
};
use crate::{
    client::{
        base::FrameSystems,
        controls::{Devices, Listener, Pads},
        files::Prefs,
    },
    replay::Tape,
    sim::{Button, Edit, FieldView, Input},
    versus::Controller,
};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, sync_buttons.after(travel).in_set(FrameSystems::Travel));
}

fn sync_buttons(
    mut started: MessageReader<ClockStarted>,
    controllers: Query<(&Controller, &Pads)>,
    mut recorder: Recorder,
    devices: Res<Devices>,
    prefs: Res<Prefs>,
) {
    for &ClockStarted(game) in started.read() {
        let Ok((&Controller::Local(profile), &pads)) = controllers.get(game.0) else { continue };
        let Some((field, tape)) = recorder.get(game) else { continue };
        for input in corrections(&field, tape, &devices, Listener { profile: prefs.profile(profile), pads }) {
            recorder.log(game, input);
        }
    }
}

fn corrections(field: &FieldView, tape: &Tape, devices: &Devices, listener: Listener) -> Vec<Input> {
    let mut inputs = Vec::new();
    if field.timing.handling != listener.profile.handling {
        inputs.push(Input::Edit(Edit::Handling(listener.profile.handling)));
    }
    for button in Button::ALL {
        let is_down = matches!(button, Button::Left | Button::Right | Button::SoftDrop)
            && devices.is_held(listener, button.into());
        match (is_logged_as_down(tape, button), is_down) {
            (true, false) => inputs.push(Input::Release(button)),
            (false, true) => inputs.push(Input::Held(button)),
            _ => {}
        }
    }
    inputs
}

fn is_logged_as_down(tape: &Tape, button: Button) -> bool {
    let latest = tape.inputs.iter().rev().find_map(|logged| match logged.input {
        Input::Press(other) | Input::Held(other) if other == button => Some(true),
        Input::Release(other) if other == button => Some(false),
        _ => None,
    });
    latest.unwrap_or(false)
}
