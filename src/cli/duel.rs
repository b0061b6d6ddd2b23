//! `chagok duel`.

use std::{io::Write, path::PathBuf};

use super::{
    Context, Outcome,
    common::{Threads, complain, progress_bar, write_replay},
};
use crate::{bot::Opponent, lab::in_parallel, sim::Random, versus::duel};

#[derive(clap::Args)]
pub(super) struct Args {
    /// A level from 1 to 5, or tbp:COMMAND
    a: String,
    /// The same
    b: String,
    /// Rounds to play
    #[arg(long, default_value_t = 10, value_parser = clap::value_parser!(u32).range(1..=100_000))]
    games: u32,
    /// The same seed gives the same result
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// The ruleset to play
    #[arg(long, default_value = "versus")]
    rules: String,
    /// Write the first round as a replay
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    #[command(flatten)]
    threads: Threads,
}

pub(super) fn run(args: Args, context: &mut Context) -> Outcome {
    let (rules, names) = (context.rules(&args.rules, None)?, [&args.a, &args.b]);
    let bots = [Opponent::find(&context.library, &args.a)?, Opponent::find(&context.library, &args.b)?];
    // An outside bot thinks in real time, so it must not have to share the cores.
    let threads = if bots.iter().any(Opponent::is_outside) { 1 } else { args.threads.count() };
    let bar = progress_bar(args.games.into());
    let rounds = in_parallel(0..args.games, threads, |world, game| {
        let round = duel(world, &rules, &bots, Random::nth_seed(args.seed, game))?;
        bar.inc(1);
        let seconds = rules.rate().seconds(round.replay.first().summary.ticks);
        let pieces = [0, 1].map(|seat| round.replay.rounds[0][seat].summary.pieces);
        Ok::<_, String>((
            round.winner,
            round.forfeits,
            round.attack,
            pieces,
            seconds,
            (game == 0).then_some(round.replay),
        ))
    });
    drop(bar);
    let (mut wins, mut draws, mut attack, mut pieces, mut seconds) = ([0_u32; 2], 0, [0.0; 2], [0.0; 2], 0.001);
    for (game, round) in rounds.into_iter().enumerate() {
        let (winner, forfeits, round_attack, round_pieces, round_seconds, replay) = round?;
        *winner.map_or(&mut draws, |seat| &mut wins[seat]) += 1;
        seconds += round_seconds;
        for seat in 0..2 {
            attack[seat] += f64::from(round_attack[seat]);
            pieces[seat] += f64::from(round_pieces[seat]);
            if let Some(why) = &forfeits[seat] {
                complain(format!("game {}: {} forfeits: {why}", game + 1, names[seat]));
            }
        }
        if let Some((path, replay)) = args.save.as_ref().zip(replay) {
            write_replay(path, &replay)?;
        }
    }
    let (attack, pace) = (attack.map(|rows| rows * 60.0 / seconds), pieces.map(|pieces| pieces / seconds));
    if context.json {
        return context.print_json(
            &serde_json::json!({"wins": wins, "draws": draws, "attack_per_minute": attack, "pieces_per_second": pace}),
        );
    }
    let row = |seat: usize| {
        [names[seat].clone(), wins[seat].to_string(), format!("{:.1}", attack[seat]), format!("{:.2}", pace[seat])]
    };
    context.print_table(["bot", "wins", "attack/min", "pieces/s"], &[row(0), row(1)], 1)?;
    Ok(writeln!(context.out, "draws: {draws}")?)
}
