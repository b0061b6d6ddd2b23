//! `chagok fit`.

use std::path::PathBuf;

use super::{
    Context, Outcome,
    common::{Threads, progress_bar, write_output},
};
use crate::{
    data::{FileError, Folder, short_name},
    lab::{CAVEAT, Fitted, fit, why_out_of_reach},
};

#[derive(clap::Args)]
pub(super) struct Args {
    rules: String,
    /// A simulated player's name or path
    #[arg(long, value_name = "NAME")]
    player: String,
    /// The median game length wanted
    #[arg(long, value_name = "M", value_parser = minutes)]
    minutes: f64,
    /// The ruleset to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// The same seed gives the same curve
    #[arg(long, default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    threads: Threads,
}

fn minutes(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|minutes: &f64| minutes.is_finite() && *minutes > 0.0).ok_or("expected a number above 0")
}

/// A longer target would take hours to search for.
const MAX_MINUTES: f64 = 120.0;

pub(super) fn run(
    Args { rules: name, player: player_name, minutes, out, seed, threads }: Args,
    context: &mut Context,
) -> Outcome {
    let (rules, player) = (context.rules(&name, None)?, context.player(&player_name)?);
    if minutes > MAX_MINUTES {
        return Err(format!("{minutes} minutes cannot be reached: the longest target is {MAX_MINUTES}").into());
    }
    if let Some(why) = why_out_of_reach(&rules, minutes * 60.0) {
        return Err(format!("{minutes} minutes cannot be reached: {} {why}", rules.name()).into());
    }
    let tree = context.library.tree(Folder::Rules, &name)?;
    if out
        .canonicalize()
        .is_ok_and(|out| tree.files().iter().any(|file| file.canonicalize().is_ok_and(|file| file == out)))
    {
        return Err(
            FileError::new(out.display(), "the new ruleset builds on this file, so it cannot replace it").into()
        );
    }
    let bar = progress_bar(Fitted::GAMES.into());
    let Fitted { curve, seconds, on_target } =
        fit(&rules, &player, minutes * 60.0, seed, threads.count(), || bar.inc(1));
    drop(bar);
    let (player_name, reached) = (short_name(&player_name), seconds / 60.0);
    if !on_target {
        let nearest =
            if reached >= 2.0 * minutes { "over twice as long".into() } else { format!("{reached:.2} minutes") };
        let message = format!(
            "{minutes} minutes cannot be reached: on the nearest curve, {player_name} lasts {nearest} in {}",
            rules.name()
        );
        return Err(message.into());
    }
    let parent = context.library.portable_name(Folder::Rules, &name);
    let curve = curve.to_string().replace('\n', "\n    ");
    let note = format!("The simulated player {player_name:?} lasts a median of {reached:.1} minutes on this curve.");
    let text = format!("// {note}\n(\n    extends: {parent:?},\n    curve: {curve},\n)\n");
    // A designer may have edited an earlier one, so none counts as spare.
    let kept = write_output(&out, text.as_bytes(), |_| false)?.map(|kept| kept.to_string_lossy().into_owned());
    if context.json {
        return context
            .print_json(&serde_json::json!({"file": out.to_string_lossy(), "median_seconds": seconds, "kept": kept}));
    }
    Ok(writeln!(
        context.out,
        "{}\nOn fresh seeds {player_name} lasts a median of {reached:.2} minutes.\n{CAVEAT}",
        out.display()
    )?)
}
