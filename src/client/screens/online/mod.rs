//! The screens of online play.

mod account;
mod admin;
mod big_screen;
mod boards;
mod bracket;
mod chat;
mod hall;
mod history;
mod name;
mod parts;
mod pass_code;
mod room;
mod round;
mod servers;
mod tournament;
mod trouble;
mod warm_up;

use bevy::prelude::*;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((
        servers::plugin,
        name::plugin,
        pass_code::plugin,
        trouble::plugin,
        parts::plugin,
        chat::plugin,
    ));
    app.add_plugins((
        hall::plugin,
        boards::plugin,
        history::plugin,
        account::plugin,
        room::plugin,
        round::plugin,
        admin::plugin,
        big_screen::plugin,
        tournament::plugin,
        warm_up::plugin,
    ));
}
