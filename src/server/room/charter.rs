//! What a room is for, and the rules that it plays.

use crate::{
    net::{RoomKind, RoomSettings},
    rules::Rules,
    server::boards::Board,
};

const QUICK_WINS_NEEDED: u8 = 2;

#[derive(Clone)]
pub(in crate::server) struct Charter {
    pub(super) kind: RoomKind,
    pub(super) settings: RoomSettings,
    pub(super) rules: Rules,
    /// Otherwise each round has its own.
    pub(super) seed: Option<u64>,
}

fn unlisted(seats: u8, wins_needed: u8) -> RoomSettings {
    RoomSettings { title: String::new(), seats, wins_needed, is_listed: false }
}

impl Charter {
    pub fn hosted(settings: &RoomSettings, rules: &Rules) -> Self {
        Self { kind: RoomKind::Hosted, settings: settings.within_limits(), rules: rules.clone(), seed: None }
    }

    pub fn quick(rules: &Rules) -> Self {
        Self { kind: RoomKind::Quick, settings: unlisted(2, QUICK_WINS_NEEDED), rules: rules.clone(), seed: None }
    }

    pub fn ranked(Board { name, rules, seed }: Board) -> Self {
        Self { kind: RoomKind::Ranked(name), settings: unlisted(1, 1), rules, seed }
    }
}
