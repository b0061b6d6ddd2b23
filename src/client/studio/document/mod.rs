//! The curve being edited, with the pace of its levels and their history.

mod saving;

use crate::{
    data::{Fault, FileError, Folder, Library},
    rules::{Advance, Curve, Levels, Rules, Ruleset},
};

/// All that the Studio can change.
#[derive(Clone, PartialEq)]
struct Tuning {
    curve: Curve,
    advance: Advance,
}

impl Tuning {
    fn of(rules: &Rules) -> Self {
        Self { curve: rules.ruleset().curve.clone(), advance: rules.ruleset().levels.advance }
    }

    fn laid_over(self, rules: &Rules) -> Result<Rules, Fault> {
        let levels = Levels { advance: self.advance, ..rules.ruleset().levels };
        Rules::compile(rules.name(), Ruleset { curve: self.curve, levels, ..rules.ruleset().clone() })
    }
}

pub(super) struct Document {
    /// The ruleset's name or path.
    pub name: String,
    /// With the curve as it is in the file.
    pub saved: Rules,
    /// With the curve as it is on screen.
    pub edited: Rules,
    /// What messages call the curve's file.
    pub file: String,
    /// Another program has changed the file while there were unsaved edits here.
    pub clash: Option<Rules>,
    undo: Vec<Tuning>,
    redo: Vec<Tuning>,
    /// As it was when the last gesture ended.
    settled: Tuning,
}

impl Document {
    pub fn open(library: &Library, name: &str) -> Result<Self, FileError> {
        let saved = Rules::from_library(library, name)?;
        let file = library
            .tree(Folder::Rules, name)?
            .child("curve")
            .map(|curve| curve.span.source.short_path())
            .unwrap_or_default();
        let settled = Tuning::of(&saved);
        Ok(Self {
            name: name.into(),
            edited: saved.clone(),
            saved,
            file,
            clash: None,
            undo: Vec::new(),
            redo: Vec::new(),
            settled,
        })
    }

    pub fn curve(&self) -> &Curve {
        &self.edited.ruleset().curve
    }

    pub fn is_unsaved(&self) -> bool {
        Tuning::of(&self.edited) != Tuning::of(&self.saved)
    }

    /// A curve that is not valid is ignored, so a drag stops at the limit.
    pub fn edit(&mut self, curve: Curve) {
        _ = self.try_edit(curve);
    }

    pub fn try_edit(&mut self, curve: Curve) -> Result<(), Fault> {
        self.retune(Tuning { curve, advance: self.edited.ruleset().levels.advance })
    }

    pub fn edit_advance(&mut self, advance: Advance) {
        _ = self.retune(Tuning { advance, ..Tuning::of(&self.edited) });
    }

    fn retune(&mut self, tuning: Tuning) -> Result<(), Fault> {
        if tuning != Tuning::of(&self.edited) {
            self.edited = tuning.laid_over(&self.saved)?;
        }
        Ok(())
    }

    pub fn revert(&mut self) {
        self.edited = self.saved.clone();
    }

    /// Ends a gesture, making it one step to undo.
    pub fn settle(&mut self) {
        if self.settled != Tuning::of(&self.edited) {
            self.undo.push(std::mem::replace(&mut self.settled, Tuning::of(&self.edited)));
            self.redo.clear();
        }
    }

    pub fn can_travel(&self, backwards: bool) -> bool {
        !(if backwards { &self.undo } else { &self.redo }).is_empty()
    }

    pub fn travel(&mut self, backwards: bool) {
        self.settle();
        let (from, to) = if backwards { (&mut self.undo, &mut self.redo) } else { (&mut self.redo, &mut self.undo) };
        if let Some(tuning) = from.pop() {
            to.push(std::mem::replace(&mut self.settled, tuning.clone()));
            _ = self.retune(tuning);
        }
    }

    /// Takes in the files as they now are, unless that would lose unsaved work.
    pub fn reload(&mut self, library: &Library) -> Result<(), FileError> {
        let read = Rules::from_library(library, &self.name)?;
        let has_changed = Tuning::of(&read) != Tuning::of(&self.saved);
        match has_changed && self.is_unsaved() && Tuning::of(&read) != Tuning::of(&self.edited) {
            true => self.clash = Some(read),
            false => self.accept(read, !has_changed),
        }
        Ok(())
    }

    pub fn accept(&mut self, read: Rules, keep_edits: bool) {
        let merged = keep_edits.then(|| self.edits_over(&read));
        self.edited = merged.and_then(|tuning| tuning.laid_over(&read).ok()).unwrap_or(read.clone());
        self.saved = read;
        self.clash = None;
        self.settle();
    }

    /// Theirs, but for the parts that have been edited here.
    fn edits_over(&self, theirs: &Rules) -> Tuning {
        fn newer<T: Clone + PartialEq>(part: fn(&Ruleset) -> &T, [saved, mine, theirs]: [&Ruleset; 3]) -> T {
            part(if part(mine) == part(saved) { theirs } else { mine }).clone()
        }
        let sets = [&self.saved, &self.edited, theirs].map(Rules::ruleset);
        let curve = Curve {
            by: newer(|set| &set.curve.by, sets),
            from: newer(|set| &set.curve.from, sets),
            until: newer(|set| &set.curve.until, sets),
            gravity: newer(|set| &set.curve.gravity, sets),
            lock: newer(|set| &set.curve.lock, sets),
            entry: newer(|set| &set.curve.entry, sets),
            clear: newer(|set| &set.curve.clear, sets),
            meant_slowdowns: theirs.ruleset().curve.meant_slowdowns.clone(),
        };
        Tuning { curve, advance: newer(|set| &set.levels.advance, sets) }
    }
}

#[cfg(test)]
mod tests;
