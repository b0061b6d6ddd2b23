//! The curve being edited: its history, and its file.

use std::{path::PathBuf, sync::Arc};

use crate::{
    data::{FileError, Folder, Library, Node, Source, patch},
    rules::{Curve, Rules},
    store::write_atomically,
};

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
    undo: Vec<Curve>,
    redo: Vec<Curve>,
    /// The curve when the last gesture ended.
    settled: Curve,
}

impl Document {
    pub fn open(library: &Library, name: &str) -> Result<Self, FileError> {
        let saved = Rules::from_library(library, name)?;
        let file = library
            .tree(Folder::Rules, name)?
            .child("curve")
            .map(|curve| curve.span.source.short_path())
            .unwrap_or_default();
        let settled = saved.ruleset().curve.clone();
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
        *self.curve() != self.saved.ruleset().curve
    }

    /// A curve that is not valid is ignored, so a drag stops at the limit.
    pub fn edit(&mut self, curve: Curve) {
        if curve != *self.curve()
            && let Ok(rules) = self.saved.with_curve(curve)
        {
            self.edited = rules;
        }
    }

    pub fn revert(&mut self) {
        self.edited = self.saved.clone();
    }

    /// Ends a gesture, making it one step to undo.
    pub fn settle(&mut self) {
        if self.settled != *self.curve() {
            self.undo.push(std::mem::replace(&mut self.settled, self.edited.ruleset().curve.clone()));
            self.redo.clear();
        }
    }

    pub fn can_travel(&self, backwards: bool) -> bool {
        !(if backwards { &self.undo } else { &self.redo }).is_empty()
    }

    pub fn travel(&mut self, backwards: bool) {
        self.settle();
        let (from, to) = if backwards { (&mut self.undo, &mut self.redo) } else { (&mut self.redo, &mut self.undo) };
        if let Some(curve) = from.pop() {
            to.push(std::mem::replace(&mut self.settled, curve.clone()));
            self.edit(curve);
        }
    }

    /// Takes in the files as they now are, unless that would lose unsaved work.
    pub fn reload(&mut self, library: &Library) -> Result<(), FileError> {
        let read = Rules::from_library(library, &self.name)?;
        let curve_changed = read.ruleset().curve != self.saved.ruleset().curve;
        match curve_changed && self.is_unsaved() && read.ruleset().curve != *self.curve() {
            true => self.clash = Some(read),
            false => self.accept(read, !curve_changed),
        }
        Ok(())
    }

    pub fn accept(&mut self, read: Rules, keep_edits: bool) {
        let merged = keep_edits.then(|| self.edits_over(&read.ruleset().curve));
        self.edited = merged.and_then(|curve| read.with_curve(curve).ok()).unwrap_or(read.clone());
        self.saved = read;
        self.clash = None;
        self.settle();
    }

    /// Their curve, but for the parts that have been edited here.
    fn edits_over(&self, theirs: &Curve) -> Curve {
        fn newer<T: Clone + PartialEq>(part: fn(&Curve) -> &T, [saved, mine, theirs]: [&Curve; 3]) -> T {
            part(if part(mine) == part(saved) { theirs } else { mine }).clone()
        }
        let curves = [&self.saved.ruleset().curve, self.curve(), theirs];
        Curve {
            by: newer(|curve| &curve.by, curves),
            from: newer(|curve| &curve.from, curves),
            until: newer(|curve| &curve.until, curves),
            gravity: newer(|curve| &curve.gravity, curves),
            lock: newer(|curve| &curve.lock, curves),
            entry: newer(|curve| &curve.entry, curves),
            clear: newer(|curve| &curve.clear, curves),
            meant_slowdowns: theirs.meant_slowdowns.clone(),
        }
    }

    /// The file to write and its new text. A built-in curve becomes a copy in the user's folder.
    pub fn patched(&self, library: &Library) -> Result<(PathBuf, String), FileError> {
        let tree = library.tree(Folder::Rules, &self.name)?;
        let merged = tree.child("curve").unwrap_or(&tree);
        let source = &merged.span.source;
        let root = Node::parse(source)?;
        let written = root.child("curve").filter(|inline| inline.span.bytes == merged.span.bytes).unwrap_or(&root);
        let as_tree = |curve: &Curve| Node::parse(&Source::from_text("the edited curve", &format!("{curve:#}")));
        let text = patch(written, &as_tree(&merged.read()?)?, &as_tree(self.curve())?);
        let patched = Arc::new(Source { name: source.name.clone(), path: source.path.clone(), text: text.clone() });
        let folder = if std::ptr::eq(written, &root) { Folder::Curves } else { Folder::Rules };
        if curve_in(library, folder, &patched).as_ref() != Some(self.curve()) {
            return Err(FileError::new(
                &source.name,
                "this edit cannot be written into the file as it is laid out, so nothing was saved",
            ));
        }
        let copy = || library.user.as_ref().map(|user| user.join(&self.file));
        source
            .path
            .clone()
            .or_else(copy)
            .map(|path| (path, text))
            .ok_or_else(|| FileError::new(&source.name, "there is no folder to save it in"))
    }

    pub fn save(&mut self, library: &Library) -> Result<PathBuf, FileError> {
        let (path, text) = self.patched(library)?;
        write_atomically(&path, text.as_bytes()).map_err(|why| FileError::new(path.display(), why))?;
        self.accept(Rules::from_library(library, &self.name)?, true);
        Ok(path)
    }
}

/// What a curve's file, or a ruleset's, would read as.
fn curve_in(library: &Library, folder: Folder, source: &Arc<Source>) -> Option<Curve> {
    let tree = library.resolve(folder, Node::parse(source).ok()?).ok()?;
    tree.child("curve").unwrap_or(&tree).read().ok()
}

#[cfg(test)]
mod tests;
