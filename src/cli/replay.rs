//! `chagok replay`.

use std::path::{Path, PathBuf};

use super::{
    Context, Outcome,
    terminal::{complain, escaped},
};
use crate::{
    FileError,
    coach::fumen::GameFumen,
    game::replay::{Replay, ReplayInfo},
    import::read_any_replay,
    launch::Launch,
};

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Play it again and compare the result
    Verify { file: PathBuf },
    /// Open it in the viewer
    Watch { file: PathBuf },
    /// Print its first game as a fumen, with a page for each piece
    Fumen { file: PathBuf },
}

pub(super) fn run(command: Command, context: &mut Context) -> Outcome {
    match command {
        Command::Verify { file } => print_result(&read_any_replay(&file)?, "verified", context),
        Command::Watch { file } => {
            super::play::open(context, Launch::Watch(read_any_replay(&file)?))
        }
        Command::Fumen { file } => print_fumen(&file, context),
    }
}

fn print_fumen(file: &Path, context: &mut Context) -> Outcome {
    let replay = read_any_replay(file)?;
    let refusal = || {
        FileError::new(
            file.display(),
            "a fumen needs a well 10 wide, and a piece that was placed",
        )
    };
    let GameFumen { text, pages } =
        crate::coach::fumen::of_game(replay.first()).ok_or_else(refusal)?;
    let pieces = replay.first().summary.pieces;
    if pages < pieces {
        let message = format!(
            "the fumen stops after piece {pages} of {pieces}, where the stack passes fumen's 23 rows"
        );
        complain(FileError::new(file.display(), message).into_warning());
    }
    if context.json {
        return context
            .print_json(&serde_json::json!({"fumen": text, "pages": pages, "pieces": pieces}));
    }
    Ok(writeln!(context.out, "{text}")?)
}

pub(super) fn print_result(replay: &Replay, verb: &str, context: &mut Context) -> Outcome {
    let info = ReplayInfo::of(replay);
    if context.json {
        let mut json = serde_json::json!(info);
        json["games"] = games_of(replay).collect();
        return context.print_json(&json);
    }
    let ReplayInfo {
        rules,
        score,
        lines,
        pieces,
        seconds,
        level,
        finished,
        won,
        ..
    } = info;
    let state = match (finished, won) {
        (true, true) => "finished at the goal",
        (true, false) => "finished",
        (false, _) => "unfinished",
    };
    Ok(writeln!(
        context.out,
        "{verb}: {}, {score} points, {lines} lines, {pieces} pieces, level {level}, {seconds:.2} s, {state}",
        escaped(&rules)
    )?)
}

/// Each round and seat, of a replay that is known to play out.
fn games_of(replay: &Replay) -> impl Iterator<Item = serde_json::Value> {
    replay.games().filter_map(|(round, seat, track)| {
        let end = track.end().ok()?;
        Some(serde_json::json!({
            "round": round, "seat": seat, "player": track.player_name(), "pieces": end.score.pieces,
            "lines": end.score.lines, "attack": end.score.attack, "board": end.board.drawn(),
        }))
    })
}
