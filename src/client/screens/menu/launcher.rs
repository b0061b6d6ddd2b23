//! Starting a game from a menu.

use bevy::{ecs::system::SystemParam, prelude::*};

use super::lobby::LobbyRules;
use crate::{
    client::{
        base::{MenuPage, Navigator},
        play::{Fumens, Mode, Plan, SessionRequest},
        studio::OpenStudio,
    },
    rules::{Level, RuleSource, Rules},
};

/// What a menu can open.
#[derive(SystemParam)]
pub(super) struct Launcher<'w> {
    pub navigator: Navigator<'w>,
    pub studio: MessageWriter<'w, OpenStudio>,
    games: MessageWriter<'w, SessionRequest>,
    lobby_rules: ResMut<'w, LobbyRules>,
    fumens: Fumens<'w>,
}

fn plan_for(rules: &Rules, level: Option<Level>) -> Plan {
    Plan { level, ..Plan::solo(Some(RuleSource::named(rules.name())), rules) }
}

impl Launcher<'_> {
    /// A match needs seats first, but can be practised alone.
    pub fn start(&mut self, rules: &Rules, level: Option<Level>, mode: Mode) {
        if mode == Mode::Ranked && rules.ruleset().is_match() {
            self.lobby_rules.0 = rules.mode_name().into();
            self.navigator.open(MenuPage::Lobby);
        } else {
            self.games.write(SessionRequest::Start(Plan { mode, ..plan_for(rules, level) }));
        }
    }

    pub fn practise_pasted_board(&mut self, rules: &Rules, level: Option<Level>) {
        if let Some(position) = self.fumens.paste(rules) {
            self.games.write(SessionRequest::Start(plan_for(rules, level).practising(position)));
        }
    }
}
