//! Writes the edits into the files that they belong in.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use super::Document;
use crate::{
    data::{FileError, Folder, Library, Node, Source, patch},
    rules::{Advance, Curve, Rules, Ruleset},
    store::write_atomically,
};

/// A file to write, and its new text.
type Change = (PathBuf, String);

impl Document {
    /// Returns the last file that was written. Neither is, unless both can take their edits.
    pub fn save(&mut self, library: &Library) -> Result<PathBuf, FileError> {
        self.with_new_advance(library)?;
        let mut written = PathBuf::new();
        // One file may hold both, so the second change is made from the first one's result.
        for change in [Self::with_new_curve, Self::with_new_advance] {
            if let Some((path, text)) = change(self, library)? {
                write_atomically(&path, text.as_bytes()).map_err(|why| FileError::new(path.display(), why))?;
                written = path;
            }
        }
        self.accept(Rules::from_library(library, &self.name)?, true);
        Ok(written)
    }

    fn with_new_curve(&self, library: &Library) -> Result<Option<Change>, FileError> {
        if *self.curve() == self.saved.ruleset().curve && self.is_unsaved() {
            return Ok(None);
        }
        let tree = library.tree(Folder::Rules, &self.name)?;
        let merged = tree.child("curve").unwrap_or(&tree);
        let source = &merged.span.source;
        let root = Node::parse(source)?;
        let written = root.child("curve").filter(|inline| inline.span.bytes == merged.span.bytes).unwrap_or(&root);
        let as_tree = |curve: &Curve| Node::parse(&Source::from_text("the edited curve", &format!("{curve:#}")));
        let text = patch(written, &as_tree(&merged.read()?)?, &as_tree(self.curve())?);
        let folder = if std::ptr::eq(written, &root) { Folder::Curves } else { Folder::Rules };
        let reads_as_edited = |root: Node| {
            let tree = library.resolve(folder, root).ok()?;
            Some(tree.child("curve").unwrap_or(&tree).read::<Curve>().ok()? == *self.curve())
        };
        checked(library, source, text, reads_as_edited).map(Some)
    }

    /// It goes into the ruleset's own file, and so leaves the others that share a parent alone.
    fn with_new_advance(&self, library: &Library) -> Result<Option<Change>, FileError> {
        let [old, new] = [&self.saved, &self.edited].map(|rules| rules.ruleset().levels.advance);
        if old == new {
            return Ok(None);
        }
        let source = library.source(Folder::Rules, library.without_picks(&self.name))?;
        let as_tree =
            |advance: Advance| Node::parse(&Source::from_text("the edit", &format!("({})", field_of(advance))));
        let text = patch(&Node::parse(&source)?, &as_tree(old)?, &as_tree(new)?);
        let reads_as_edited = |root: Node| {
            let (tree, _) = library.resolve_with(root, &self.saved.picks()).ok()?;
            Some(tree.read::<Ruleset>().ok()?.levels.advance == new)
        };
        checked(library, &source, text, reads_as_edited).map(Some)
    }

    /// The text of a ruleset that is this one with the edits, and has a curve of its own.
    pub fn as_new_ruleset(&self, library: &Library) -> String {
        let parent = library.portable_name(Folder::Rules, &self.name);
        let advance =
            Some(self.edited.ruleset().levels.advance).filter(|own| *own != self.saved.ruleset().levels.advance);
        let advance = advance.map(|advance| format!("    {},\n", field_of(advance))).unwrap_or_default();
        format!(
            "(\n    extends: {parent:?},\n{advance}    curve: {},\n)\n",
            self.curve().to_string().replace('\n', "\n    ")
        )
    }

    pub fn is_built_on(&self, library: &Library, file: &Path) -> bool {
        let own =
            library.source(Folder::Rules, library.without_picks(&self.name)).ok().and_then(|own| own.path.clone());
        let mut files = library.tree(Folder::Rules, &self.name).into_iter().flat_map(|tree| tree.files()).chain(own);
        file.canonicalize().is_ok_and(|file| files.any(|own| own.canonicalize().is_ok_and(|own| own == file)))
    }
}

fn field_of(advance: Advance) -> String {
    let one_line = ron::ser::PrettyConfig::new().compact_structs(true);
    format!("levels: (advance: {})", ron::ser::to_string_pretty(&advance, one_line).unwrap_or_default())
}

/// A built-in file becomes a copy in the user's folder.
fn checked(
    library: &Library,
    source: &Source,
    text: String,
    reads_as_edited: impl Fn(Node) -> Option<bool>,
) -> Result<Change, FileError> {
    let patched = Arc::new(Source { name: source.name.clone(), path: source.path.clone(), text: text.clone() });
    if Node::parse(&patched).ok().and_then(reads_as_edited) != Some(true) {
        let why = "this edit cannot be written into the file as it is laid out, so nothing was saved";
        return Err(FileError::new(&source.name, why));
    }
    let path = source.path.clone().or_else(|| Some(library.user.as_ref()?.join(source.short_path())));
    path.map(|path| (path, text)).ok_or_else(|| FileError::new(&source.name, "there is no folder to save it in"))
}
