//! What a rule file tells the menus. None of it changes how a game plays.

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, de};

use super::{Goal, Ranking, Ruleset};

/// A value that is left out of replays and of the key of the records. Rules that differ only in it count as equal.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(transparent)]
pub(crate) struct Aside<T>(pub T);

impl<T> PartialEq for Aside<T> {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

/// The menu's heading for a ruleset.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Group {
    /// As `Modern`, and on the menu's first page too.
    Featured,
    /// Whichever of the next four its goal suggests.
    Modern,
    Race,
    Score,
    Dig,
    Versus,
    Skill,
    Retro,
    Master,
    Odd,
    /// As `Odd`.
    Hobby,
    #[default]
    Custom,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Medal {
    Bronze,
    Silver,
    Gold,
}

impl Medal {
    pub const ALL: [Self; 3] = [Self::Bronze, Self::Silver, Self::Gold];
}

/// A map's entries in the order in which they were written.
#[derive(Clone, Debug)]
pub(crate) struct InOrder<T>(pub Vec<(String, T)>);

/// By name, each with its choices. A choice's fields have been put in force, or passed over, by now.
pub(crate) type Options = InOrder<InOrder<InOrder<de::IgnoredAny>>>;

impl<T> Default for InOrder<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for InOrder<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self::default())
    }
}

impl<'de, T: Deserialize<'de>> de::Visitor<'de> for InOrder<T> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("names, each with its fields, as in `{\"lines\": {\"20\": (goal: Lines(20)), \"40\": ()}}`")
    }

    fn visit_map<A: de::MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(entry) = map.next_entry()? {
            self.0.push(entry);
        }
        Ok(self)
    }
}

impl InOrder<InOrder<de::IgnoredAny>> {
    /// Of an option's choices: the one that changes nothing, or else the first.
    pub fn usual(&self) -> usize {
        self.0.iter().position(|(_, fields)| fields.0.is_empty()).unwrap_or(0)
    }
}

impl Ruleset {
    /// The heading that it is listed under.
    pub fn heading(&self) -> Group {
        match self.group {
            Group::Hobby => Group::Odd,
            Group::Featured | Group::Modern if self.is_match() => Group::Versus,
            Group::Featured | Group::Modern if self.goal == Goal::ClearGarbage => Group::Dig,
            Group::Featured | Group::Modern if self.ranking == Ranking::Time => Group::Race,
            Group::Featured | Group::Modern => Group::Score,
            group => group,
        }
    }

    /// The ranked figure that earns a medal, in the unit that records keep it in.
    pub fn medal_bar(&self, medal: Medal) -> Option<i64> {
        let written = self.medals.0.filter(|_| self.ranking != Ranking::Unranked)?[medal as usize];
        let is_time = self.ranking.is_by_time();
        Some((written * if is_time { 1000.0 } else { 1.0 }).round() as i64)
    }

    pub fn medal_for(&self, figure: i64) -> Option<Medal> {
        let earns = |bar: i64| if self.ranking.prefers_less() { figure <= bar } else { figure >= bar };
        Medal::ALL.into_iter().rfind(|&medal| self.medal_bar(medal).is_some_and(earns))
    }
}
