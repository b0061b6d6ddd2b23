//! The game's words in one language.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::data::{Fault, Schema};

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Language {
    /// The language's name for itself.
    pub name: String,
    /// `{0}` and `{1}` stand for values.
    pub words: BTreeMap<String, String>,
}

impl Schema for Language {
    fn validate(&self) -> Result<(), Fault> {
        match self.words.iter().find(|(_, text)| text.chars().count() > 400) {
            Some((key, _)) => Err(Fault::new(format!("words.{key}"), "a text may be up to 400 characters long")),
            None => Ok(()),
        }
    }
}
