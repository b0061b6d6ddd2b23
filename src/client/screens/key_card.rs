//! The keys that a ruleset uses.

use crate::{
    Button,
    client::ui::{El, Ui},
    rules::Ruleset,
    store::{Action, Profile, Settings},
};

/// The controls that these rules have, each with the key of its name.
pub(super) fn controls(rules: &Ruleset) -> impl Iterator<Item = (Vec<Action>, &'static str)> {
    const ALL: [(&[Button], &str); 6] = [
        (&[Button::Left, Button::Right], "hint.move"),
        (&[Button::Clockwise, Button::Anticlockwise], "hint.turn"),
        (&[Button::SoftDrop], "action.SoftDrop"),
        (&[Button::HardDrop], "hint.drop"),
        (&[Button::Hold], "action.Hold"),
        (&[Button::Faster, Button::Slower], "hint.speed"),
    ];
    let used = |buttons: &[Button]| -> Vec<Action> {
        buttons.iter().copied().filter(|button| button.is_used_by(rules)).map(Action::from).collect()
    };
    ALL.into_iter().map(move |(buttons, key)| (used(buttons), key)).filter(|(actions, _)| !actions.is_empty())
}

pub(super) fn key_card(ui: &Ui, profile: &Profile, rules: &Ruleset) -> El {
    let line = |(actions, key): (Vec<Action>, &str)| {
        El::row(14.0).spread().child(ui.text(ui.say(key), 16.0)).child(ui.keycap(ui.keys_of(profile, &actions)))
    };
    El::column(8.0).children(controls(rules).map(line))
}

/// A key that would move both players' pieces.
pub(super) fn shared_between_seats(settings: &Settings) -> Option<&String> {
    let keys = |seat: usize| {
        settings.seats[seat].keys.iter().filter(|(action, _)| action.button().is_some()).flat_map(|(_, names)| names)
    };
    keys(0).find(|&name| keys(1).any(|other| other == name))
}
