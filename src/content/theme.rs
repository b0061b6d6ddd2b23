//! Colours and the shape of a block.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::{
    data::{Fault, Schema, within},
    rules::{Colour, Localised},
};

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Theme {
    #[serde(default)]
    pub title: Localised,
    pub background: Colour,
    pub well: Colour,
    pub panel: Colour,
    pub line: Colour,
    pub text: Colour,
    pub dim: Colour,
    pub accent: Colour,
    /// Text on the accent colour.
    pub on_accent: Colour,
    pub good: Colour,
    pub danger: Colour,
    pub garbage: Colour,
    /// By piece name.
    pub pieces: BTreeMap<String, Colour>,
    /// For pieces of other names, in turn.
    pub spare: Vec<Colour>,
    /// Replaces every piece colour when the player asks for it.
    pub colour_blind: Vec<Colour>,
    pub blocks: BlockStyle,
    /// From 0 for square corners to 1.
    pub roundness: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub(crate) enum BlockStyle {
    Glossy,
    Flat,
    Pixel,
}

impl Schema for Theme {
    fn validate(&self) -> Result<(), Fault> {
        within("roundness", self.roundness, 0.0..=1.0)?;
        let empty = [("spare", &self.spare), ("colour_blind", &self.colour_blind)]
            .into_iter()
            .find(|(_, list)| list.is_empty());
        empty.map_or(Ok(()), |(path, _)| Err(Fault::new(path, "the list needs at least one colour")))
    }
}
