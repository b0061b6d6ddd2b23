//! `chagok check`.

use std::{io::Write, path::PathBuf};

use super::{Context, Failure, Outcome, common::complain};
use crate::{
    bot::Player,
    content::{Language, Theme, music::Tune, sound::SoundSet},
    data::{Fault, FileError, Folder, Library, Node, Schema, Source, field_names},
    rules::{Curve, MAX_LEVEL, Rotation, Ruleset, TickRate, lint_curve, lint_rules},
    store::{Resume, Settings, Table},
};

#[derive(clap::Args)]
pub(super) struct Args {
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
}

pub(super) fn run(Args { files }: Args, context: &mut Context) -> Outcome {
    let (mut outcome, mut reports) = (Ok(()), Vec::new());
    context.library = context.library.snapshot();
    for file in files {
        let source = match file.to_str().filter(|_| !file.exists() && file.extension().is_none()) {
            Some(name) => context.library.source(Folder::Rules, name),
            None => Source::read(&file),
        };
        let checked = source.and_then(|source| check_tree(&context.library, Node::parse(&source)?));
        let problems = checked.as_ref().map_or_else(std::slice::from_ref, |(_, warnings)| warnings);
        problems.iter().for_each(complain);
        match &checked {
            Ok((kind, _)) if !context.json => writeln!(context.out, "{}: a valid {kind}", file.display())?,
            Ok(_) => {}
            Err(_) => outcome = Err(Failure::Reported),
        }
        let problems: Vec<String> = problems.iter().map(FileError::summary).collect();
        reports
            .push(serde_json::json!({"file": file.to_string_lossy(), "valid": checked.is_ok(), "problems": problems}));
    }
    if context.json {
        context.print_json(&reports)?;
    }
    outcome
}

struct Kind {
    noun: &'static str,
    folder: Option<Folder>,
    fields: &'static [&'static str],
    check: Box<dyn Fn(&Node) -> Result<Vec<Fault>, FileError>>,
}

fn kind<T: Schema + 'static>(noun: &'static str, folder: Option<Folder>, lint: fn(&T) -> Vec<Fault>) -> Kind {
    Kind { noun, folder, fields: field_names::<T>(), check: Box::new(move |tree| Ok(lint(&tree.read()?))) }
}

fn in_folder<T: Schema + 'static>(folder: Folder) -> Kind {
    kind::<T>(folder.noun(), Some(folder), |_| Vec::new())
}

/// Returns what kind of file it is, and its likely slips.
pub(crate) fn check_tree(library: &Library, tree: Node) -> Result<(&'static str, Vec<FileError>), FileError> {
    let kinds = [
        kind::<Ruleset>("ruleset", Some(Folder::Rules), lint_rules),
        kind::<Curve>("curve", Some(Folder::Curves), |curve| lint_curve(curve, TickRate::per_second(60.0), MAX_LEVEL)),
        in_folder::<Rotation>(Folder::Rotations),
        in_folder::<Player>(Folder::Players),
        in_folder::<Theme>(Folder::Themes),
        in_folder::<Language>(Folder::Lang),
        in_folder::<SoundSet>(Folder::Sounds),
        in_folder::<Tune>(Folder::Music),
        kind::<Settings>("settings file", None, |_| Vec::new()),
        kind::<Table>("record table", None, |_| Vec::new()),
        kind::<Resume>("note of the game to continue", None, |_| Vec::new()),
    ];
    // Its fields tell best what a file is, even misspelt; its folder settles a tie.
    let likeness = |kind: &&Kind| {
        let weight = |key: &str| {
            if kind.fields.contains(&key) {
                10
            } else {
                i32::from(kind.fields.iter().any(|field| strsim::osa_distance(key, field) <= 2)) * 4
            }
        };
        let folder = tree.span.source.path.as_ref().and_then(|path| path.parent()).zip(kind.folder);
        let fields: i32 =
            tree.fields().iter().take(64).filter(|field| field.key.len() < 64).map(|field| weight(&field.key)).sum();
        fields + 2 * i32::from(folder.is_some_and(|(parent, folder)| parent.ends_with(folder.name())))
    };
    let kind = kinds.iter().rev().max_by_key(likeness).unwrap_or(&kinds[0]);
    let tree = match kind.folder {
        Some(folder) => library.resolve(folder, tree)?,
        None => tree,
    };
    let warnings = (kind.check)(&tree)?.into_iter().map(|slip| tree.locate(slip).into_warning());
    Ok((kind.noun, warnings.collect()))
}
