//! A ruleset as it travels to and from a server.

use serde::{Deserialize, Serialize};

use super::{MAX_CLIENT_MESSAGE_BYTES, plain_line};
use crate::{
    data::{self, short_name},
    game::rules::Rules,
};

const RULES_NAME_CHARS: usize = 40;

/// A ruleset with everything that it names written out, as in a replay. Reading it opens no file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RuleText {
    name: String,
    ron: String,
}

impl RuleText {
    pub fn of(rules: &Rules) -> Self {
        Self {
            name: rules.name().into(),
            ron: ron::to_string(rules.ruleset()).unwrap_or_default(),
        }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// The server would take a longer message for a flood.
    pub fn fits_a_message(&self) -> bool {
        self.ron.len() < MAX_CLIENT_MESSAGE_BYTES - 1024
    }

    pub fn read(&self) -> Result<Rules, String> {
        let ruleset =
            data::parse("the room's rules", &self.ron).map_err(|error| error.summary())?;
        Rules::compile(
            &plain_line(&short_name(&self.name), RULES_NAME_CHARS),
            ruleset,
        )
        .map_err(|fault| fault.message)
    }
}
