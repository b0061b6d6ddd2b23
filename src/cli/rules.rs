//! `chagok rules`.

use std::collections::BTreeMap;

use serde::Serialize;

use super::{Context, Outcome};
use crate::{
    data::{FileError, Folder, Origin},
    game::rules::{Rules, Ruleset, search},
};

/// Its fields are JSON keys.
#[derive(Serialize)]
struct Listed {
    name: String,
    source: String,
    about: String,
    options: BTreeMap<String, Vec<String>>,
}

#[derive(clap::Args)]
pub(super) struct Args {
    /// List only the modes that the game's search finds for these words, best first
    #[arg(long, value_name = "WORDS", num_args = 1..)]
    search: Option<Vec<String>>,
}

type Mode = (String, Origin, Result<Rules, FileError>);

fn describe((name, origin, rules): Mode) -> Listed {
    let source = match origin {
        Origin::User(path) | Origin::Checkout(path) => path.display().to_string(),
        Origin::Embedded(_) => "built in".into(),
    };
    let (about, options) = match rules {
        Ok(rules) => (
            rules.ruleset().about.get("en").unwrap_or_default().into(),
            options_of(rules.ruleset()),
        ),
        Err(error) => (format!("broken: {}", error.summary()), BTreeMap::new()),
    };
    Listed {
        name,
        source,
        about,
        options,
    }
}

pub(super) fn run(args: Args, context: &mut Context) -> Outcome {
    let mut modes: Vec<Mode> = context
        .library
        .read_each(Folder::Rules, |library, name, origin| {
            let rules = Rules::from_library(library, &name);
            (name, origin, rules)
        });
    if let Some(words) = args.search {
        modes = search(modes, &words.join(" "), |(name, _, rules)| {
            (name, rules.as_ref().ok().map(Rules::ruleset))
        });
    }
    let listed: Vec<Listed> = modes.into_iter().map(describe).collect();
    if context.json {
        return context.print_json(&listed);
    }
    let row = |Listed {
                   name,
                   source,
                   about,
                   options,
               }: Listed| {
        let options = options
            .iter()
            .map(|(option, choices)| format!(" @{option}={}", choices.join("|")));
        [name, source, about + &options.collect::<String>()]
    };
    context.print_table(
        ["name", "from", "about"],
        &listed.into_iter().map(row).collect::<Vec<_>>(),
        3,
    )
}

fn options_of(rules: &Ruleset) -> BTreeMap<String, Vec<String>> {
    let options = rules.options.0.0.iter();
    options
        .map(|(option, choices)| {
            (
                option.clone(),
                choices.0.iter().map(|(choice, _)| choice.clone()).collect(),
            )
        })
        .collect()
}
