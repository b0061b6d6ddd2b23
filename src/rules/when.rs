//! When-rules: what a mode does of its own accord.

use serde::{Deserialize, Serialize};

use super::{Amount, Condition, Measure};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct When {
    pub on: Trigger,
    /// All must hold.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub only: Vec<Condition>,
    /// If there are any, they must not all hold.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unless: Vec<Condition>,
    pub then: Vec<Deed>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Trigger {
    Lock,
    Clear,
    /// A lock that clears nothing.
    DryLock,
    /// The measure has come up to this.
    Reach(Measure, Amount),
    /// The measure has come down to 0.
    NoneLeft(Measure),
    /// The measure has passed another multiple.
    Every(Amount, Measure),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Deed {
    Win,
    /// As a top-out does, so it may cost only a life.
    Lose,
    /// Whatever lives are left.
    End,
    NextStage,
    Set(Measure, Amount),
    Add(Measure, Amount),
    /// Adds so much to the first for each of the second.
    AddEach(Measure, Amount, Measure),
    /// Rows of garbage, at once.
    Raise(u8),
    /// Rows that never clear.
    RaiseFloor(u8),
    /// An attack, which can be cancelled.
    Incoming(u8),
}

impl Trigger {
    pub fn measure(self) -> Option<Measure> {
        match self {
            Self::Reach(measure, _) | Self::NoneLeft(measure) | Self::Every(_, measure) => Some(measure),
            Self::Lock | Self::Clear | Self::DryLock => None,
        }
    }

    /// `cleared` is the lines of this moment's lock, if it has one. The others are its measure's values.
    pub fn fires(self, cleared: Option<u32>, before: Amount, now: Amount) -> bool {
        match self {
            Self::Lock => cleared.is_some(),
            Self::Clear => cleared.is_some_and(|lines| lines > 0),
            Self::DryLock => cleared == Some(0),
            Self::Reach(_, amount) => before < amount && now >= amount,
            Self::NoneLeft(_) => before > 0 && now <= 0,
            Self::Every(step, _) => now.div_euclid(step) > before.div_euclid(step),
        }
    }
}

impl Deed {
    pub fn changes(self) -> Option<Measure> {
        match self {
            Self::Set(measure, _) | Self::Add(measure, _) | Self::AddEach(measure, ..) => Some(measure),
            _ => None,
        }
    }
}

impl When {
    pub fn applies(&self, read: impl Fn(Measure) -> Amount) -> bool {
        Condition::all_hold(&self.only, &read) && (self.unless.is_empty() || !Condition::all_hold(&self.unless, &read))
    }

    /// Every measure that it reads or changes.
    pub fn measures(&self) -> impl Iterator<Item = Measure> + '_ {
        let of_deed = |deed: &Deed| match *deed {
            Deed::Set(measure, _) | Deed::Add(measure, _) => [Some(measure), None],
            Deed::AddEach(changed, _, read) => [Some(changed), Some(read)],
            _ => [None, None],
        };
        let conditions = self.only.iter().chain(&self.unless).map(|condition| condition.parts().0);
        conditions.chain(self.on.measure()).chain(self.then.iter().flat_map(of_deed).flatten())
    }
}
