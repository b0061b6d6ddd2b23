//! `chagok admin` and `chagok leaderboard`.

use serde_json::json;

use super::{Context, Outcome, online::DatabaseArg};
use crate::online::protocol::{BoardName, Invitation, ModeId, Name, Target, TextError};

#[derive(clap::Args)]
pub(super) struct AdminArgs {
    /// Somebody who has signed in there. With none, it lists the admins
    name: Option<Name>,
    /// Make them an ordinary player again
    #[arg(long, requires = "name")]
    undo: bool,
    #[command(flatten)]
    database: DatabaseArg,
}

pub(super) fn admin(
    AdminArgs {
        name,
        undo,
        database,
    }: AdminArgs,
    context: &mut Context,
) -> Outcome {
    let Some(name) = name else {
        return list_admins(&database, context);
    };
    if !database.work_on(&context.home, async |database| {
        database.set_admin(&name, !undo).await
    })? {
        return Err(
            format!("nobody has the name {name}; they have to join the server first").into(),
        );
    }
    if context.json {
        return context.print_json(&json!({"name": name, "admin": !undo}));
    }
    Ok(writeln!(
        context.out,
        "{name} is {} admin",
        if undo { "not an" } else { "an" }
    )?)
}

fn list_admins(database: &DatabaseArg, context: &mut Context) -> Outcome {
    let admins = database.work_on(&context.home, async |database| database.admins().await)?;
    if context.json {
        return context.print_json(&admins);
    }
    if admins.is_empty() {
        writeln!(context.out, "there is no admin")?;
    }
    admins
        .iter()
        .try_for_each(|name| Ok(writeln!(context.out, "{name}")?))
}

#[derive(clap::Args)]
pub(super) struct LeaderboardArgs {
    /// The id of a published mode, or its link
    #[arg(value_name = "ID", value_parser = mode_id)]
    mode: ModeId,
    /// Close it. Its entries can still be read
    #[arg(long)]
    undo: bool,
    #[command(flatten)]
    database: DatabaseArg,
}

fn mode_id(text: &str) -> Result<ModeId, String> {
    match text.parse() {
        Ok(Invitation {
            target: Some(Target::Mode(id)),
            ..
        }) => Ok(id),
        _ => text.parse().map_err(|_: TextError| {
            "expected the id or the link that `chagok publish` gave".into()
        }),
    }
}

pub(super) fn leaderboard(
    LeaderboardArgs {
        mode,
        undo,
        database,
    }: LeaderboardArgs,
    context: &mut Context,
) -> Outcome {
    let outcome = database.work_on(&context.home, async |database| {
        database.set_club_board(mode, !undo).await
    })?;
    outcome.map_err(|why| format!("{mode}: {why}"))?;
    let BoardName(name) = BoardName::of_mode(mode);
    if context.json {
        return context.print_json(&json!({"name": name, "open": !undo}));
    }
    Ok(writeln!(
        context.out,
        "the leaderboard {name} is {}",
        if undo { "closed" } else { "open" }
    )?)
}
