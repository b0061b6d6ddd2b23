//! The curve being edited: its history, and its file.

use std::path::PathBuf;

use crate::{
    data::{FileError, Folder, Library, Node, Source, patch},
    rules::{Curve, Rules, TrackKind},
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

    /// Their curve, but for the tracks that have been edited here.
    fn edits_over(&self, theirs: &Curve) -> Curve {
        let mut merged = theirs.clone();
        for kind in TrackKind::ALL {
            let edited =
                self.curve().track(kind).filter(|&track| Some(track) != self.saved.ruleset().curve.track(kind));
            edited.into_iter().for_each(|track| merged.set_track(kind, track.clone()));
        }
        merged
    }

    /// The file to write and its new text. A built-in curve becomes a copy in the user's folder.
    pub fn patched(&self, library: &Library) -> Result<(PathBuf, String), FileError> {
        let tree = library.tree(Folder::Rules, &self.name)?;
        let merged = tree.child("curve").unwrap_or(&tree);
        let source = &merged.span.source;
        let root = Node::parse(source)?;
        let written = root.child("curve").filter(|inline| inline.span.bytes == merged.span.bytes).unwrap_or(&root);
        let as_tree = |curve: &Curve| Node::parse(&Source::from_text("the edited curve", &curve.to_string()));
        let text = patch(written, &as_tree(&merged.read()?)?, &as_tree(self.curve())?);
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::Form;

    fn faster(document: &mut Document, start: f64) {
        let mut curve = document.curve().clone();
        curve.gravity.form = Form::Linear { start, step: -200.0 };
        document.edit(curve);
        document.settle();
    }

    #[test]
    fn saving_a_built_in_curve_makes_a_copy_with_one_value_changed() {
        let home = tempfile::tempdir().unwrap();
        let library = Library { user: Some(home.path().into()), checkout: None };
        let mut document = Document::open(&library, "slowburn").unwrap();
        faster(&mut document, 3900.0);
        let path = document.save(&library).unwrap();
        let original = str::from_utf8(crate::data::embedded("curves/slowburn.ron").unwrap()).unwrap();
        assert_eq!(path, home.path().join("curves/slowburn.ron"));
        assert_eq!(std::fs::read_to_string(path).unwrap(), original.replace("4000", "3900"));
        assert!(!document.is_unsaved());
    }

    #[test]
    fn keeping_my_edits_keeps_outside_edits_to_other_tracks_too() {
        let home = tempfile::tempdir().unwrap();
        let library = Library { user: Some(home.path().into()), checkout: None };
        let text = |start: u32, lock: u32| {
            format!(
                "(gravity: (unit: MsPerRow, form: Linear(start: {start}, step: -200)), lock: (unit: Ms, form: Constant({lock})))"
            )
        };
        let path = home.path().join("curves/modern.ron");
        write_atomically(&path, text(4000, 500).as_bytes()).unwrap();
        let mut document = Document::open(&library, "modern").unwrap();
        faster(&mut document, 3000.0);
        write_atomically(&path, text(5000, 400).as_bytes()).unwrap();
        document.reload(&library).unwrap();
        let theirs = document.clash.clone().unwrap();
        document.accept(theirs, true);
        assert_eq!(std::fs::read_to_string(document.save(&library).unwrap()).unwrap(), text(3000, 400));
    }

    #[test]
    fn an_outside_edit_comes_in_unless_it_clashes_and_undo_goes_back() {
        let home = tempfile::tempdir().unwrap();
        let library = Library { user: Some(home.path().into()), checkout: None };
        let write = |ms: u32| {
            write_atomically(
                &home.path().join("curves/slowburn.ron"),
                format!("(gravity: (unit: MsPerRow, form: Constant({ms})))").as_bytes(),
            )
            .unwrap()
        };
        let mut document = Document::open(&library, "slowburn").unwrap();
        write(500);
        document.reload(&library).unwrap();
        assert_eq!((&document.curve().gravity.form, document.clash.is_some()), (&Form::Constant(500.0), false));
        faster(&mut document, 3000.0);
        write(600);
        document.reload(&library).unwrap();
        assert!(document.clash.is_some() && document.curve().gravity.form != Form::Constant(600.0));
        document.travel(true);
        assert_eq!(document.curve().gravity.form, Form::Constant(500.0));
        document.travel(false);
        assert!(matches!(document.curve().gravity.form, Form::Linear { .. }));
    }
}
