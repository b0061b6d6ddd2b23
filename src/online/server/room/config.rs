//! What a room is for, and the rules that it plays.

use crate::{
    game::rules::Rules,
    online::{
        protocol::{BoardName, Code, RoomKind, RoomSettings},
        server::{boards::shipped, database::Bout},
    },
};

const QUICK_WINS_NEEDED: u8 = 2;

#[derive(Clone)]
pub(in crate::online::server) struct RoomConfig {
    pub(super) kind: RoomKind,
    pub settings: RoomSettings,
    pub rules: Rules,
    /// The rules are a player's own, and may cost any amount of work.
    pub(super) has_own_rules: bool,
    /// Otherwise each round has its own.
    pub(super) seed: Option<u64>,
    /// In a tournament's room.
    pub(super) bout: Option<Bout>,
}

fn unlisted(seats: u8, wins_needed: u8) -> RoomSettings {
    RoomSettings {
        seats,
        wins_needed,
        ..RoomSettings::default()
    }
}

impl RoomConfig {
    fn new(kind: RoomKind, settings: RoomSettings, rules: &Rules) -> Self {
        let mut config = Self {
            kind,
            settings,
            rules: rules.clone(),
            has_own_rules: true,
            seed: None,
            bout: None,
        };
        config.set_rules(rules);
        config
    }

    pub fn hosted(settings: &RoomSettings, rules: &Rules) -> Self {
        Self::new(RoomKind::Hosted, settings.within_limits(), rules)
    }

    pub fn quick(rules: &Rules) -> Self {
        Self::new(RoomKind::Quick, unlisted(2, QUICK_WINS_NEEDED), rules)
    }

    pub fn ranked(board: BoardName, rules: &Rules, seed: Option<u64>) -> Self {
        Self {
            seed,
            ..Self::new(RoomKind::Ranked(board), unlisted(1, 1), rules)
        }
    }

    pub fn bout(bout: Bout, rules: &Rules) -> Self {
        let config = Self::new(
            RoomKind::Tournament(bout.tournament.clone()),
            unlisted(2, bout.wins_needed),
            rules,
        );
        Self {
            bout: Some(bout),
            ..config
        }
    }

    /// All rooms share one copy of a shipped ruleset, whose tables take more memory than the rest of a room.
    pub(super) fn set_rules(&mut self, rules: &Rules) {
        let shared = shipped(rules.name()).filter(|own| own.ruleset() == rules.ruleset());
        self.rules = shared.unwrap_or(rules).clone();
        self.has_own_rules = shared.is_none();
    }

    /// Quick matches and ranked games are in no list either, but their results are for all to see.
    pub fn is_private(&self) -> bool {
        self.kind == RoomKind::Hosted && !self.settings.is_listed
    }

    pub fn fresh_code(&self) -> Code {
        if self.settings.is_listed {
            Code::fresh()
        } else {
            Code::fresh_secret()
        }
    }
}
