//! The command line: one file for each subcommand.

mod autoplay;
mod backup;
mod batches;
mod board_file;
mod check;
mod club;
mod common;
mod compare;
mod curve;
mod duel;
mod entrant;
mod find;
mod fit;
mod import;
mod join;
mod lab;
mod lessons;
mod man_pages;
mod medals;
mod members;
mod moderate;
mod new;
mod online;
mod pack;
mod perft;
mod play;
mod playtest;
mod publish;
mod replay;
mod report;
mod review;
mod rules;
mod schema;
mod script;
mod sensitivity;
mod serve;
mod solve;
mod swarm;
mod terminal;
mod tournament;
mod tune;
mod twin;

use std::{io, process::ExitCode};

use clap::{CommandFactory, Parser, Subcommand};

use crate::{
    data::{FileError, Library},
    game::rules::roles,
    launch::Launch,
    online::server::{DatabaseError, StartError, UrlError},
    store::Home,
};

pub use check::check_tree;
pub use script::answer as answer_script_line;

/// A falling-block puzzle game whose rules and speed curves are data. With no command it opens the menu.
#[derive(Parser)]
#[command(
    name = "chagok",
    version,
    after_help = "RULES is a ruleset's name or a path. CHAGOK_HOME replaces the user's folder."
)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    /// Write JSON, for programs
    #[arg(long, global = true)]
    json: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Open straight into a game
    Play(play::Args),
    /// Run scripted games: JSON Lines in, JSON Lines out
    Script(script::Args),
    /// List the rulesets and where each comes from
    Rules(rules::Args),
    /// Write a commented ruleset and its curve into your folder
    New(new::Args),
    /// Validate rule, curve and other RON files
    Check(check::Args),
    /// List every field and choice of the rule files, with its meaning and limits
    Schema(schema::Args),
    /// Show the speeds in force at each level, or import a table of them
    Curve(curve::Args),
    /// Verify or watch a replay, or write it as a fumen
    #[command(subcommand)]
    Replay(replay::Command),
    /// Turn TETR.IO replays into Chagok's. Chagok is not affiliated with TETR.IO
    Import(import::Args),
    /// List the mistakes in each game of a replay
    Review(review::Args),
    /// Open the curve editor
    Studio {
        #[arg(default_value = roles().solo.as_str())]
        rules: String,
    },
    /// Let a simulated player play one game
    Autoplay(autoplay::Args),
    /// Let simulated players play many games, and see how far they get
    Lab(lab::Args),
    /// Write a ruleset whose curve gives wanted game lengths, or a survival line
    Fit(fit::Args),
    /// Say what differs between two rulesets, and what that does to simulated players
    Compare(compare::Args),
    /// Rank a mode's numbers by how much each changes the length of a game
    Sensitivity(sensitivity::Args),
    /// Write one page about a mode, to send to a team
    Report(report::Args),
    /// Write a simulated player who plays like some real games
    Twin(twin::Args),
    /// Write a ruleset and all that it names as one file to send
    Pack(pack::Args),
    /// List testers' games, and set their survival beside simulated players'
    Playtest(playtest::Args),
    /// Put a mode on a server, for testers to play by a link
    Publish(publish::Args),
    /// Suggest a mode's medals from simulated players' results
    Medals(medals::Args),
    /// Let two bots play each other
    Duel(duel::Args),
    /// Write a bot whose weights are tuned by self-play
    Tune(tune::Args),
    /// Find the chance of an all clear, and a way to it
    Solve(solve::Args),
    /// List the lessons and puzzles, and play each one's stored solution
    Lessons,
    /// Write a set of new puzzles, each proved by the solver
    MakePuzzles(lessons::MakeArgs),
    /// Count the sequences of placements of a queue
    Perft(perft::Args),
    /// Run a server for online play
    Serve(serve::Args),
    /// Open the game on a server, or let a bot play there
    Join(join::Args),
    /// Open a tournament on a server, or organise one
    #[command(subcommand)]
    Tournament(tournament::Command),
    /// Search the local network for servers
    Find(find::Args),
    /// Let a player moderate your server from the game
    Admin(club::AdminArgs),
    /// Give a published mode a leaderboard on your server
    Leaderboard(club::LeaderboardArgs),
    /// Ban a name from your server
    Ban(moderate::BanArgs),
    /// Remove a result, or a published mode, from your server
    Remove(moderate::RemoveArgs),
    /// Invite new members to your server
    Invite(members::InviteArgs),
    /// Make a code that gives a name back to a player who has lost their computer
    ResetName(members::ResetArgs),
    /// Write your server's whole database as one file
    Backup(backup::BackupArgs),
    /// Put a backup into a database of either kind
    Restore(backup::RestoreArgs),
    /// Size this machine: play many simulated players against a server of its own
    Swarm(swarm::Args),
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
    /// Write a man page for each command into a folder
    ManPages { folder: std::path::PathBuf },
}

#[derive(Debug, thiserror::Error)]
enum Failure {
    #[error("{0}")]
    File(#[from] FileError),
    #[error("error: {0}")]
    Message(String),
    #[error("error: {0}")]
    Bot(#[from] crate::coach::bot::BotError),
    #[error("error: {0}")]
    Database(#[from] DatabaseError),
    #[error("error: {0}")]
    DatabaseUrl(#[from] UrlError),
    #[error("error: {0}")]
    Server(#[from] StartError),
    #[error("error: cannot write the output: {0}")]
    Output(#[from] io::Error),
    /// The causes have been printed already.
    #[error("")]
    Reported,
}

impl From<String> for Failure {
    fn from(message: String) -> Self {
        Self::Message(message)
    }
}

type Outcome = Result<(), Failure>;

/// What every subcommand gets.
struct Context {
    home: Home,
    library: Library,
    json: bool,
    out: terminal::Output,
}

/// Runs the `chagok` command with this process's arguments.
pub fn run_command_line() -> ExitCode {
    let Cli { command, json } = match Cli::try_parse() {
        Ok(cli) => cli,
        // Clap would repeat an argument as it is, and a shell's `*` can bring in a stranger's file name.
        Err(error) if error.use_stderr() => {
            terminal::complain(error.render().to_string().trim_end());
            return ExitCode::from(2);
        }
        Err(help) => help.exit(),
    };
    let home = Home::find();
    let mut context = Context {
        library: home.library(),
        home,
        json,
        out: terminal::Output::new(),
    };
    let outcome = dispatch(command, &mut context);
    let flushed = context.out.flush();
    match outcome.and(flushed.map_err(Failure::Output)) {
        Ok(()) => return ExitCode::SUCCESS,
        Err(Failure::Output(why)) if why.kind() == io::ErrorKind::BrokenPipe => {
            return ExitCode::SUCCESS;
        }
        Err(Failure::Reported) => {}
        Err(failure) => terminal::complain(failure),
    }
    ExitCode::FAILURE
}

fn dispatch(command: Option<Command>, context: &mut Context) -> Outcome {
    let Some(command) = command else {
        return play::open(context, Launch::Menu);
    };
    match command {
        Command::Play(args) => play::run(args, context),
        Command::Script(args) => script::run(args, context),
        Command::Rules(args) => rules::run(args, context),
        Command::New(args) => new::run(args, context),
        Command::Check(args) => check::run(args, context),
        Command::Curve(args) => curve::run(args, context),
        Command::Replay(command) => replay::run(command, context),
        Command::Import(args) => import::run(args, context),
        Command::Review(args) => review::run(args, context),
        Command::Studio { rules } => {
            context.rules(&rules, None)?;
            play::open(context, Launch::Studio(rules))
        }
        Command::Autoplay(args) => autoplay::run(args, context),
        Command::Lab(args) => lab::run(args, context),
        Command::Fit(args) => fit::run(args, context),
        Command::Compare(args) => compare::run(args, context),
        Command::Sensitivity(args) => sensitivity::run(args, context),
        Command::Report(args) => report::run(args, context),
        Command::Twin(args) => twin::run(args, context),
        Command::Publish(args) => publish::run(args, context),
        Command::Pack(args) => pack::run(args, context),
        Command::Playtest(args) => playtest::run(args, context),
        Command::Schema(args) => schema::run(args, context),
        Command::Medals(args) => medals::run(args, context),
        Command::Duel(args) => duel::run(args, context),
        Command::Tune(args) => tune::run(args, context),
        Command::Solve(args) => solve::run(args, context),
        Command::Lessons => lessons::run(context),
        Command::MakePuzzles(args) => lessons::make(args, context),
        Command::Perft(args) => perft::run(args, context),
        Command::Serve(args) => serve::run(args, context),
        Command::Join(args) => join::run(args, context),
        Command::Tournament(command) => tournament::run(command, context),
        Command::Admin(args) => club::admin(args, context),
        Command::Leaderboard(args) => club::leaderboard(args, context),
        Command::Find(args) => find::run(args, context),
        Command::Ban(args) => moderate::ban(args, context),
        Command::Remove(args) => moderate::remove(args, context),
        Command::Invite(args) => members::invite(args, context),
        Command::ResetName(args) => members::reset_name(args, context),
        Command::Backup(args) => backup::back_up(args, context),
        Command::Restore(args) => backup::restore(args, context),
        Command::Swarm(args) => swarm::run(args, context),
        Command::ManPages { folder } => man_pages::run(Cli::command(), &folder),
        Command::Completions { shell } => {
            // Generating into the pipe itself would panic if it closed.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "chagok", &mut script);
            Ok(context.out.write_script(&script)?)
        }
    }
}
