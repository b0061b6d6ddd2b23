//! `chagok check`.

use std::{path::PathBuf, sync::Arc};

use super::{
    Context, Failure, Outcome,
    terminal::{complain, escaped},
};
use crate::{
    coach::{
        bot::{Crowd, CrowdFile, Player},
        learn::{PuzzleSet, Task, read_lesson, read_puzzles},
    },
    data::{
        Fault, Field, FileError, Folder, Library, Node, Picks, Problems, Schema, Source, Value,
        content::{Language, Theme, music::Tune, sound::SoundSet},
        field_names,
    },
    game::rules::{
        Curve, CurveLinter, MAX_LEVEL, Rotation, Ruleset, TickRate, lint_inherited, lint_rules,
    },
    online::connection::{Contacts, Presets, ServerKeys, Tokens},
    store::{Career, Drafts, ModeNotes, Progress, Resume, Settings, Table},
};

/// Of a ruleset's combinations of choices. Each choice alone comes first, so all of those are checked.
const MAX_VARIANTS: usize = 100;
/// Those that may hold a text in each language.
const TEXT_FIELDS: [&str; 4] = ["title", "about", "keywords", "say"];

#[derive(clap::Args)]
pub(super) struct Args {
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Print only the problems, one to a line, for an editor's list
    #[arg(long)]
    short: bool,
}

pub(super) fn run(Args { files, short }: Args, context: &mut Context) -> Outcome {
    let mut outcome = Ok(());
    let mut reports = Vec::new();
    context.library = context.library.snapshot();
    for file in files {
        let checked = match file
            .to_str()
            .filter(|_| !file.exists() && file.extension().is_none())
        {
            Some(name) => {
                let source = context
                    .library
                    .source(Folder::Rules, context.library.without_picks(name));
                let checked = check_source(&context.library, source, Some(Folder::Rules));
                checked.and_then(|checked| {
                    context
                        .library
                        .variant(name)
                        .map(|_| checked)
                        .map_err(alone)
                })
            }
            None => check_source(
                &context.library,
                Source::read(&file),
                context.library.folder_of(&file),
            ),
        };
        let problems = checked
            .as_ref()
            .map_or_else(|errors| errors, |(_, warnings)| warnings);
        for problem in problems {
            if short && !context.json {
                writeln!(context.out, "{}", escaped(&problem.for_editors()))?;
            } else {
                complain(problem);
            }
        }
        match &checked {
            Ok((kind, _)) if !context.json && !short => writeln!(
                context.out,
                "{}: a valid {kind}",
                escaped(&file.to_string_lossy())
            )?,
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

type Checked = Result<(&'static str, Vec<FileError>), Vec<FileError>>;

fn alone(error: FileError) -> Vec<FileError> {
    vec![error]
}

fn check_source(
    library: &Library,
    source: Result<Arc<Source>, FileError>,
    folder: Option<Folder>,
) -> Checked {
    let tree = source
        .and_then(|source| Node::parse(&source))
        .map_err(alone)?;
    // Rulesets and curves share their parents' names, so only its place can tell what such a file is meant to be.
    let path = tree
        .span
        .source
        .path
        .as_ref()
        .and_then(|path| std::path::absolute(path).ok());
    let is_among_rules =
        path.is_some_and(|path| path.with_file_name("").ends_with(Folder::Rules.name()));
    let has_a_parent_there = is_among_rules && library.parent(Folder::Rules, &tree).is_some();
    check_tree(
        library,
        tree,
        folder.or(has_a_parent_there.then_some(Folder::Rules)),
    )
}

struct Kind {
    noun: &'static str,
    folder: Option<Folder>,
    fields: &'static [&'static str],
    check: Box<dyn Fn(&Library, &Node) -> Result<Vec<Fault>, FileError>>,
}

impl Kind {
    /// A parent of this kind tells most, then the file's own fields, even misspelt, then its parent's, then its folder's name.
    fn likeness(&self, library: &Library, tree: &Node) -> (bool, u32, bool, bool) {
        let is_known = |key: &str| key == "extends" || self.fields.contains(&key);
        let is_near = |key: &str| {
            self.fields
                .iter()
                .any(|field| strsim::osa_distance(key, field) <= 2)
        };
        let keys = tree
            .fields()
            .iter()
            .take(64)
            .map(|field| field.key.as_str())
            .filter(|key| key.len() < 64);
        let own = keys
            .map(|key| {
                if is_known(key) {
                    10
                } else {
                    4 * u32::from(is_near(key))
                }
            })
            .sum();
        let parent = self.folder.and_then(|folder| library.parent(folder, tree));
        let parent_fits = parent
            .as_ref()
            .is_some_and(|parent| parent.fields().iter().all(|field| is_known(&field.key)));
        let dir = tree
            .span
            .source
            .path
            .as_ref()
            .and_then(|path| path.parent());
        (
            parent.is_some(),
            own,
            parent_fits,
            dir.zip(self.folder)
                .is_some_and(|(dir, folder)| dir.ends_with(folder.name())),
        )
    }
}

fn kind<T: Schema + 'static>(
    noun: &'static str,
    folder: Option<Folder>,
    lint: fn(&T) -> Vec<Fault>,
) -> Kind {
    Kind {
        noun,
        folder,
        fields: field_names::<T>(),
        check: Box::new(move |_, tree| Ok(lint(&tree.read()?))),
    }
}

fn in_folder<T: Schema + 'static>(folder: Folder) -> Kind {
    kind::<T>(folder.noun(), Some(folder), |_| Vec::new())
}

/// A theme or a tune that is not there is passed over in play.
fn missing_looks(library: &Library, rules: &Ruleset) -> Vec<Fault> {
    let stages = rules
        .stages
        .iter()
        .enumerate()
        .map(|(index, stage)| (format!("stages.{index}."), &stage.theme, &stage.music));
    let mut slips = Vec::new();
    for (prefix, theme, music) in stages.chain([(String::new(), &rules.theme, &rules.music)]) {
        for (key, folder, name) in [
            ("theme", Folder::Themes, theme),
            ("music", Folder::Music, music),
        ] {
            let Some(name) = name else { continue };
            let listed = library.list(folder);
            if !listed.contains_key(&name.to_lowercase()) {
                let known: Vec<&str> = listed.keys().map(String::as_str).collect();
                slips.push(Fault::unknown(
                    format!("{prefix}{key}"),
                    folder.noun(),
                    name,
                    &known,
                ));
            }
        }
    }
    slips
}

fn check_rules(
    library: &Library,
    tree: &Node,
    curves: &CurveLinter,
) -> Result<Vec<Fault>, FileError> {
    let rules: Ruleset = tree.read()?;
    let mut slips = lint_rules(&rules, curves);
    slips.extend(missing_looks(library, &rules));
    let of_stages = rules
        .stages
        .iter()
        .enumerate()
        .filter_map(|(index, stage)| {
            Some((format!("stages.{index}.curve"), stage.curve.as_ref()?))
        });
    for (path, curve) in of_stages.chain([("curve".into(), &rules.curve)]) {
        slips.extend(
            lint_inherited(curve, tree.deepest(&path))
                .into_iter()
                .map(|slip| slip.under(&path)),
        );
    }
    Ok(slips)
}

fn check_curve(_: &Library, tree: &Node) -> Result<Vec<Fault>, FileError> {
    let curve: Curve = tree.read()?;
    Ok([
        CurveLinter::default().lint(&curve, TickRate::per_second(60.0), MAX_LEVEL),
        lint_inherited(&curve, tree),
    ]
    .concat())
}

/// A warning for each title or description in a language that the game does not have, such as `kr` for `ko`.
fn unknown_languages(tree: &Node, known: &[&str]) -> Vec<FileError> {
    let texts = tree
        .fields()
        .iter()
        .filter(|field| TEXT_FIELDS.contains(&field.key.as_str()));
    let by_language = texts
        .flat_map(|text| text.node.fields())
        .filter(|field| matches!(field.node.value, Value::Text(_)));
    let warning = |field: &Field| {
        let message = format!(
            "there is no language `{}`, so this text is never chosen",
            field.key
        );
        FileError::at(&field.key_span, message)
            .with_help(Some(format!("the game has {}", known.join(", "))))
            .into_warning()
    };
    let own = by_language
        .filter(|field| !known.contains(&field.key.as_str()))
        .map(warning);
    own.chain(
        tree.children()
            .flat_map(|child| unknown_languages(child, known)),
    )
    .collect()
}

/// A player passes for a crowd of one.
fn check_crowd(library: &Library, tree: &Node) -> Result<Vec<Fault>, FileError> {
    Crowd::read(library, tree).map(|_| Vec::new())
}

fn unsolved(task: &Task, path: String) -> Option<Fault> {
    (!task.play(&task.keys).1).then(|| Fault::new(path, "these keys do not solve it"))
}

fn check_lesson(library: &Library, tree: &Node) -> Result<Vec<Fault>, FileError> {
    Ok(Vec::from_iter(unsolved(
        &read_lesson(library, tree.clone())?,
        "lesson.keys".into(),
    )))
}

fn check_puzzles(library: &Library, tree: &Node) -> Result<Vec<Fault>, FileError> {
    let puzzles = read_puzzles(library, tree)?.into_iter().enumerate();
    Ok(puzzles
        .filter_map(|(index, puzzle)| {
            unsolved(&puzzle.task(library).ok()?, format!("puzzles.{index}.keys"))
        })
        .collect())
}

/// Returns what kind of file it is and its likely slips, or all its errors. `folder` is what the game would take it for.
pub fn check_tree(library: &Library, tree: Node, folder: Option<Folder>) -> Checked {
    let curves = CurveLinter::default();
    let kinds = [
        Kind {
            check: Box::new(move |library, tree| check_rules(library, tree, &curves)),
            ..in_folder::<Ruleset>(Folder::Rules)
        },
        Kind {
            check: Box::new(check_curve),
            ..in_folder::<Curve>(Folder::Curves)
        },
        in_folder::<Rotation>(Folder::Rotations),
        Kind {
            check: Box::new(check_crowd),
            ..in_folder::<Player>(Folder::Players)
        },
        Kind {
            check: Box::new(check_crowd),
            ..kind::<CrowdFile>("crowd", Some(Folder::Players), |_| Vec::new())
        },
        Kind {
            noun: "lesson",
            folder: Some(Folder::Lessons),
            fields: &["lesson"],
            check: Box::new(check_lesson),
        },
        Kind {
            check: Box::new(check_puzzles),
            ..in_folder::<PuzzleSet>(Folder::Puzzles)
        },
        kind::<Theme>("theme", Some(Folder::Themes), Theme::lint),
        kind::<Language>("language", Some(Folder::Lang), Language::lint),
        in_folder::<SoundSet>(Folder::Sounds),
        in_folder::<Tune>(Folder::Music),
        kind::<Settings>("settings file", None, |_| Vec::new()),
        kind::<Table>("record table", None, |_| Vec::new()),
        kind::<Contacts>("list of online contacts", None, |_| Vec::new()),
        kind::<Presets>("list of saved rooms", None, |_| Vec::new()),
        kind::<Tokens>("list of online tokens", None, |_| Vec::new()),
        kind::<ServerKeys>("list of servers' keys", None, |_| Vec::new()),
        kind::<ModeNotes>("list of favourites and options", None, |_| Vec::new()),
        kind::<Drafts>("list of the Studio's unsaved edits", None, |_| Vec::new()),
        kind::<Career>("profile", None, |_| Vec::new()),
        kind::<Progress>("record of lessons and puzzles", None, |_| Vec::new()),
        kind::<Resume>("note of the game to continue", None, |_| Vec::new()),
    ];
    let folder = tree.child("lesson").map(|_| Folder::Lessons).or(folder);
    let likeliest = || {
        kinds
            .iter()
            .rev()
            .max_by_key(|kind| kind.likeness(library, &tree))
    };
    let kind = kinds
        .iter()
        .find(|kind| folder.is_some() && kind.folder == folder)
        .or_else(likeliest)
        .unwrap_or(&kinds[0]);
    let resolve = |tree: &Node, picks: &Picks| match kind.folder {
        Some(Folder::Rules) => library
            .resolve_with(tree.clone(), picks)
            .map(|(tree, _)| tree),
        Some(Folder::Lessons) | None => Ok(tree.clone()),
        Some(folder) => library.resolve(folder, tree.clone()),
    };
    let languages: Vec<String> = library.list(Folder::Lang).into_keys().collect();
    let mut warnings = unknown_languages(
        &tree,
        &languages.iter().map(String::as_str).collect::<Vec<_>>(),
    );
    let mut problems = Problems::default();
    // Options that are wrong have no choices to try.
    let has_choices =
        kind.folder == Some(Folder::Rules) && resolve(&tree, &Picks::default()).is_ok();
    let other_picks = if has_choices {
        tree.other_picks(MAX_VARIANTS)
    } else {
        Vec::new()
    };
    for picks in [Picks::default()].into_iter().chain(other_picks) {
        let Some(tree) = problems.gather(&tree, |tree| resolve(tree, &picks)) else {
            continue;
        };
        let slips = problems.gather(&tree, |tree| (kind.check)(library, tree));
        for warning in slips
            .into_iter()
            .flatten()
            .map(|slip| tree.locate(slip).into_warning())
        {
            if warnings
                .iter()
                .all(|earlier| earlier.summary() != warning.summary())
            {
                warnings.push(warning);
            }
        }
    }
    if problems.errors.is_empty() {
        Ok((kind.noun, warnings))
    } else {
        Err(problems.sorted())
    }
}
