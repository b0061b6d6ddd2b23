//! The rulesets that the game falls back on, so that no code has to name one.

use std::{collections::BTreeMap, sync::LazyLock};

use serde::Deserialize;

use super::{Ghost, HardDrop, Locking, Rules, Ruleset};
use crate::data::{Library, embedded};

/// Each is the name of a shipped ruleset, player or lesson.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Roles {
    pub solo: String,
    pub versus: String,
    pub quick_match: String,
    pub crowd: String,
    pub daily: Vec<String>,
    pub handling_test: String,
    pub scores_imports: String,
    pub shows_variety: String,
    pub shows_garbage: String,
    pub retro_players: Vec<String>,
    modern_players: Vec<String>,
    pub twins_start_from: String,
    /// By the key of a habit that a review names: the lesson that mends it.
    pub habit_lessons: BTreeMap<String, String>,
}

impl Roles {
    /// The simulated players that were calibrated on the rules most like these.
    pub fn players_for(&self, rules: &Ruleset) -> &[String] {
        let marks_of_modern_rules = [
            rules.hold,
            rules.ghost != Ghost::Never,
            rules.previews > 1,
            rules.controls.hard_drop == HardDrop::Instant,
            matches!(rules.locking, Locking::MoveReset { .. }),
        ];
        let marks = marks_of_modern_rules.iter().filter(|&&has| has).count();
        if 2 * marks > marks_of_modern_rules.len() {
            &self.modern_players
        } else {
            &self.retro_players
        }
    }
}

pub fn roles() -> &'static Roles {
    static ROLES: LazyLock<Roles> = LazyLock::new(|| {
        ron::de::from_bytes(embedded("roles.ron").unwrap_or_default()).expect("a built-in file")
    });
    &ROLES
}

impl Rules {
    /// As it is built in, whatever the user's folder holds. Panics unless `name` is a role's.
    pub(crate) fn in_role(name: &str) -> Self {
        Self::from_library(&Library::default(), name).expect("a shipped ruleset")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_role_has_a_ruleset_that_suits_it() {
        let Roles {
            solo,
            versus,
            quick_match,
            crowd,
            daily,
            handling_test,
            shows_variety,
            shows_garbage,
            ..
        } = roles();
        let is_match = |name: &String| Rules::in_role(name).ruleset().is_match();
        assert!([versus, quick_match, crowd].into_iter().all(is_match));
        assert!(
            !daily
                .iter()
                .chain([solo, handling_test, shows_variety, shows_garbage])
                .any(is_match)
        );
        assert!(Rules::in_role(handling_test).ruleset().top_out.forgiven);
    }
}
