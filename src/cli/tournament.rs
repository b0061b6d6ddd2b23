//! `chagok tournament`.

use serde_json::json;

use super::{Context, Failure, Outcome, online::runtime};
use crate::{
    game::{
        rules::roles,
        versus::{Format, MatchNumber, Seed},
    },
    online::{
        connection::{Destination, errand::Errand},
        protocol::{
            Answer, Code, EntrantView, Invitation, MAX_ENTRANTS, MAX_WINS, MatchState, Name,
            OrganiserAct, Question, RuleText, Target, TournamentAct, TournamentPhase,
            TournamentSettings, TournamentView, Trouble, USUAL_WAIT_SECONDS, WAIT_SECONDS,
        },
    },
};

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Open a tournament, which begins when it is full or when you say
    New(NewArgs),
    /// Show the standings and the matches
    Show(Which),
    /// Begin with those who have entered
    Start(Which),
    /// Have a match played again, and those that followed from it
    Replay {
        #[command(flatten)]
        which: Which,
        /// Its number, as `show` and the bracket give it
        #[arg(long = "match", value_name = "N")]
        number: u16,
    },
    /// Take a player out. They forfeit each match that they have left
    Disqualify {
        #[command(flatten)]
        which: Which,
        player: Name,
    },
    /// Delete a tournament that has not finished
    Cancel(Which),
}

#[derive(clap::Args)]
pub(super) struct Which {
    /// 1 to 12 letters or digits
    code: Code,
    /// The server
    #[arg(long, value_name = "URL")]
    on: Invitation,
    /// Your name there [default: the last one that you used]
    #[arg(long)]
    name: Option<Name>,
}

#[derive(clap::Args)]
pub(super) struct NewArgs {
    #[command(flatten)]
    which: Which,
    /// How many can enter
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(2..=i64::from(MAX_ENTRANTS)))]
    players: u8,
    /// knockout, double (for double elimination) or round-robin
    #[arg(long, default_value = Format::Knockout.name(), value_parser = format_named)]
    format: Format,
    /// A ruleset's name or a path
    #[arg(long, default_value = roles().versus.as_str())]
    rules: String,
    /// The rounds that it takes to win a match
    #[arg(long, value_name = "N", default_value_t = 2, value_parser = clap::value_parser!(u8).range(1..=i64::from(MAX_WINS)))]
    rounds: u8,
    /// How long a player has to get ready, before forfeiting a match
    #[arg(long, value_name = "SECONDS", default_value_t = USUAL_WAIT_SECONDS)]
    #[arg(value_parser = clap::value_parser!(u16).range(i64::from(*WAIT_SECONDS.start())..=i64::from(*WAIT_SECONDS.end())))]
    wait: u16,
}

fn format_named(text: &str) -> Result<Format, &'static str> {
    let letters = |name: &str| name.to_lowercase().replace(['-', '_', ' '], "");
    let typed = letters(text).replace("elimination", "");
    Format::ALL
        .into_iter()
        .find(|format| letters(format.name()) == typed)
        .ok_or("expected knockout, double or round-robin")
}

pub(super) fn run(command: Command, context: &mut Context) -> Outcome {
    let organise = TournamentAct::Organise;
    let (which, act) = match command {
        Command::New(args) => return open(args, context),
        Command::Show(which) => (which, TournamentAct::Look(None)),
        Command::Start(which) => (which, organise(OrganiserAct::Start)),
        Command::Replay { which, number } => {
            (which, organise(OrganiserAct::Replay(MatchNumber(number))))
        }
        Command::Disqualify { which, player } => {
            (which, organise(OrganiserAct::Disqualify(player)))
        }
        Command::Cancel(which) => (which, organise(OrganiserAct::Cancel)),
    };
    match ask(&which, act, context)?.0 {
        Some(view) if context.json => context.print_json(&view.as_json()),
        Some(view) => print_view(&view, context),
        None if context.json => context.print_json(&json!({"code": which.code, "cancelled": true})),
        None => Ok(writeln!(context.out, "{} is cancelled", which.code)?),
    }
}

fn open(args: NewArgs, context: &mut Context) -> Outcome {
    let NewArgs {
        which,
        players,
        format,
        rules,
        rounds,
        wait,
    } = args;
    let most = TournamentSettings::most_players(format);
    if players > most {
        return Err(format!("--format {} takes {most} players at most", format.name()).into());
    }
    let text = RuleText::of(&context.rules(&rules, None)?);
    if !text.fits_a_message() {
        return Err(format!(
            "{rules}: written out, these rules take more than the limit of 127 KB for a room"
        )
        .into());
    }
    let settings = TournamentSettings {
        format,
        players,
        wins_needed: rounds,
        wait_seconds: wait,
    };
    let (view, link) = ask(&which, TournamentAct::Open(settings, text), context)?;
    let organiser = view.map_or(Name::unknown(), |view| view.organiser);
    if context.json {
        return context.print_json(
            &json!({"code": which.code, "link": link.to_string(), "organiser": organiser}),
        );
    }
    let screen = Invitation {
        is_for_screen: true,
        ..link.clone()
    };
    Ok(writeln!(
        context.out,
        "{} is open, and {organiser} is its organiser\nplayers enter at\n{link}\nand a big screen opens\n{screen}",
        which.code
    )?)
}

/// Returns the tournament as it then is, and the link that enters it.
fn ask(
    which: &Which,
    act: TournamentAct,
    context: &Context,
) -> Result<(Option<TournamentView>, Invitation), Failure> {
    let destination = Destination {
        name: which.name.clone(),
        ..which.on.clone().into()
    };
    let asked = runtime(1)?.block_on(async {
        let mut errand = Errand::sign_in(&context.home, destination, "organiser").await?;
        let answer = errand
            .ask(Question::Tournament(which.code.clone(), act))
            .await?;
        Ok((
            answer,
            errand.link_to(Target::Tournament(which.code.clone())),
        ))
    });
    let (answer, link) = asked.map_err(|why: Trouble| format!("{}: {why}", which.on.server))?;
    let view = if let Answer::Tournament(view) = answer {
        view.map(|view| *view)
    } else {
        None
    };
    Ok((view, link))
}

fn print_view(view: &TournamentView, context: &mut Context) -> Outcome {
    let state = match view.phase {
        TournamentPhase::Entering => format!(
            "has {} of its {} players",
            view.entrants.len(),
            view.settings.players
        ),
        TournamentPhase::Playing => "is being played".into(),
        TournamentPhase::Finished => "has finished".into(),
    };
    writeln!(context.out, "{} {state}\n", view.code)?;
    let standing = |entrant: &EntrantView| {
        let note = if entrant.is_disqualified {
            " (disqualified)"
        } else {
            ""
        };
        [
            format!("{}{note}", entrant.name),
            entrant.placing.to_string(),
            entrant.wins.to_string(),
            entrant.losses.to_string(),
        ]
    };
    context.print_table(
        ["player", "placing", "won", "lost"],
        &Vec::from_iter(view.standings().into_iter().map(standing)),
        1,
    )?;
    let name = |seed: Option<Seed>| {
        view.entrant(seed)
            .map(|entrant| entrant.name.to_string())
            .unwrap_or_default()
    };
    let called = view
        .matches
        .iter()
        .filter(|game| game.state != MatchState::Waiting)
        .map(|game| {
            let [first, second] = game.players.map(name);
            [
                game.number.0.to_string(),
                first,
                second,
                name(game.winner()),
                if matches!(
                    game.state,
                    MatchState::Over {
                        is_forfeit: true,
                        ..
                    }
                ) {
                    "forfeit".into()
                } else {
                    format!("{}-{}", game.wins[0], game.wins[1])
                },
            ]
        });
    let called = Vec::from_iter(called);
    if called.is_empty() {
        return Ok(());
    }
    writeln!(context.out)?;
    context.print_table(
        ["match", "player", "against", "winner", "rounds"],
        &called,
        4,
    )
}
