//! `chagok rules`.

use serde_json::json;

use super::{Context, Outcome};
use crate::data::{Folder, Origin};

pub(super) fn run(context: &mut Context) -> Outcome {
    context.library = context.library.snapshot();
    let describe = |(name, origin): (String, Origin)| {
        let source = match origin {
            Origin::User(path) | Origin::Checkout(path) => path.display().to_string(),
            Origin::Embedded(_) => "built in".into(),
        };
        let about = match context.rules(&name, None) {
            Ok(rules) => rules.ruleset().about.get("en").unwrap_or_default().into(),
            Err(error) => format!("broken: {}", error.summary()),
        };
        [name, source, about]
    };
    let rows: Vec<[String; 3]> = context.library.list(Folder::Rules).into_iter().map(describe).collect();
    if !context.json {
        return context.print_table(["name", "from", "about"], &rows, 3);
    }
    context.print_json(
        &rows
            .iter()
            .map(|[name, source, about]| json!({"name": name, "source": source, "about": about}))
            .collect::<Vec<_>>(),
    )
}
