//! `chagok join`.

use std::{sync::Arc, time::Duration};

use bevy::ecs::world::World;
use serde::Serialize;
use tokio::time::{self, MissedTickBehavior};

use super::{
    Context, Outcome,
    members::invitation_code,
    online::{BOT_STEP, explained, runtime},
    terminal::complain,
};
use crate::{
    coach::bot::Opponent,
    data::short_name,
    game::{replay::MAX_SEATS, rules::roles, sim::bare_world},
    launch::Launch,
    online::{
        connection::{Destination, Link, News, ServerSession, StandIn},
        protocol::{
            Admission, BoardName, Code, Fingerprint, GameId, Guest, Invitation, JoinRequest, Name,
            PassCode, Reason, RoomPlan, RoomSettings, RuleText, SeatOutcome, random,
        },
    },
};

#[derive(clap::Args)]
pub(super) struct Args {
    /// A server's address, or an invitation to a room
    url: Invitation,
    /// Your name there [default: the last one that you used]
    #[arg(long)]
    name: Option<Name>,
    /// A code from the host, for a server that admits only members
    #[arg(long, value_name = "CODE", value_parser = invitation_code)]
    invite: Option<PassCode>,
    /// A code that links this computer to a name that exists
    #[arg(long, value_name = "CODE", conflicts_with = "invite")]
    link: Option<PassCode>,
    /// Trust this key in place of the one that the server had before
    #[arg(long, value_name = "KEY")]
    accept_key: Option<Fingerprint>,
    /// The room to enter. It is made if it is missing
    #[arg(long, value_name = "CODE")]
    room: Option<Code>,
    /// The rules of a room that is made, or of a ranked game [default: versus]
    #[arg(long)]
    rules: Option<String>,
    /// The seats of a room that is made [default: 2]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(2..=MAX_SEATS as i64))]
    seats: Option<u8>,
    /// Keep a room that is made off the list
    #[arg(long)]
    private: bool,
    /// Play a solo game for the leaderboard of --rules, which may be `daily` or `mode-ID`
    #[arg(long, requires = "rules", conflicts_with_all = ["room", "seats", "private", "quick"])]
    ranked: bool,
    /// Be paired by rating. A bot that is given no room does this too
    #[arg(long, conflicts_with_all = ["room", "rules", "seats", "private"])]
    quick: bool,
    /// In a room that is made, count down to a match once this many are ready
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(2..=MAX_SEATS as i64))]
    start_with: Option<u8>,
    /// Enter this tournament. A bot plays all its matches
    #[arg(long, value_name = "CODE", conflicts_with_all = ["room", "rules", "seats", "private", "ranked", "quick", "start_with"])]
    tournament: Option<Code>,
    /// Show the room or the tournament as a big screen, for a projector
    #[arg(long, conflicts_with_all = ["bot", "ranked", "quick"])]
    screen: bool,
    /// Open no window, and let a bot play one round, or a whole tournament: a level from 1 to 6, a simulated player, or tbp:COMMAND
    #[arg(long, value_name = "BOT")]
    bot: Option<String>,
}

/// Its fields are JSON keys.
#[derive(Serialize)]
struct BotResult {
    placing: u8,
    seats: usize,
    score: u64,
    lines: u32,
    pieces: u32,
    replay: GameId,
}

pub(super) fn run(args: Args, context: &mut Context) -> Outcome {
    let destination = destination_of(&args, context)?;
    let Some(bot) = &args.bot else {
        return super::play::open(context, Launch::Join(destination.into()));
    };
    if destination.replay.is_some() {
        return Err(
            String::from("this link leads to a replay; leave out --bot to watch it").into(),
        );
    }
    let bot = Opponent::find(&context.library, bot)?;
    let (name, _claim) = match args.name {
        Some(name) => (name, None),
        None if destination.is_named_by_code() => (Name::unknown(), None),
        None => context
            .home
            .bot_name()
            .map(|(name, claim)| (name, Some(claim)))?,
    };
    if let Some(code) = destination.tournament.clone() {
        return super::entrant::run(&code, &destination, &Guest::bot(name), bot, context);
    }
    let server = destination.server.clone();
    let join_request = destination
        .join_request
        .clone()
        .unwrap_or(JoinRequest::Quick { paired: None });
    let (link, keeper) = Link::new(
        destination,
        Guest::bot(name),
        Arc::new(context.home.clone()),
        || {},
    );
    let played = runtime(1)?.block_on(async {
        let keeper = tokio::spawn(keeper);
        let played = play_one_round(link, bot, join_request).await;
        // The link is gone, so this ends once the server has been told.
        let _ = time::timeout(Duration::from_secs(2), keeper).await;
        played
    });
    let result = played.map_err(|why| format!("{server}: {why}"))?;
    if context.json {
        return context.print_json(&result);
    }
    let BotResult {
        placing,
        seats,
        score,
        lines,
        pieces,
        replay,
    } = result;
    Ok(writeln!(
        context.out,
        "placed {placing} of {seats}: {score} points, {lines} lines, {pieces} pieces, replay {replay}"
    )?)
}

fn destination_of(args: &Args, context: &Context) -> Result<Destination, super::Failure> {
    let invited = Destination::from(args.url.clone());
    let given = args
        .link
        .clone()
        .map(Admission::Link)
        .or(args.invite.clone().map(Admission::Invitation));
    Ok(Destination {
        accepted_key: args.accept_key,
        name: args.name.clone(),
        admission: given.or(invited.admission),
        join_request: wish_of(args, context)?,
        tournament: args.tournament.clone().or(invited.tournament),
        is_screen: args.screen || invited.is_screen,
        ..invited
    })
}

fn wish_of(args: &Args, context: &Context) -> Result<Option<JoinRequest>, super::Failure> {
    let rules = args.rules.as_deref().unwrap_or(&roles().versus);
    if args.ranked {
        if rules.contains(['/', '\\']) {
            return Err(format!("{rules}: {}", Reason::NotRanked).into());
        }
        return Ok(Some(JoinRequest::Ranked(BoardName(short_name(rules)))));
    }
    if args.quick {
        return Ok(Some(JoinRequest::Quick { paired: None }));
    }
    let settings = RoomSettings {
        title: String::new(),
        seats: args.seats.unwrap_or(2),
        wins_needed: if args.bot.is_some() { 1 } else { 2 },
        is_listed: !args.private,
        starts_with: args.start_with,
        ..RoomSettings::default()
    };
    let plan = RoomPlan {
        settings,
        rules: RuleText::of(&context.rules(rules, None)?),
    };
    if !plan.rules.fits_a_message() {
        return Err(format!(
            "{rules}: written out, these rules take more than the limit of 127 KB for a room"
        )
        .into());
    }
    if args.private && args.room.as_ref().is_some_and(Code::can_be_guessed) {
        complain(
            "note: a code of your own choosing can be guessed; leave out --room, and the server makes up one that cannot",
        );
    }
    let describes_a_room =
        args.rules.is_some() || args.seats.is_some() || args.start_with.is_some() || args.private;
    Ok(match (args.room.clone(), args.url.room().cloned()) {
        (Some(code), _) => Some(JoinRequest::Room {
            code,
            or_make: Some(plan),
        }),
        // Whoever follows a stale invitation should hear so, and not sit in an empty room.
        (None, Some(code)) => Some(JoinRequest::Room {
            code,
            or_make: describes_a_room.then_some(plan),
        }),
        (None, None) => describes_a_room.then_some(JoinRequest::Make(plan)),
    })
}

async fn play_one_round(
    mut link: Link,
    bot: Opponent,
    join_request: JoinRequest,
) -> Result<BotResult, String> {
    let mut world = bare_world();
    let mut server_session = ServerSession::default();
    let mut steps = time::interval(BOT_STEP);
    steps.set_missed_tick_behavior(MissedTickBehavior::Delay);
    let mut stand_in = StandIn::new(bot, u64::from_le_bytes(random()), true);
    let mut must_tell_code = matches!(join_request, JoinRequest::Make(_));
    server_session.enter(&mut world, join_request);
    loop {
        tokio::select! {
            event = link.next() => server_session.hear(&mut world, event),
            _ = steps.tick() => stand_in.play(&mut world, &server_session, link.now()).map_err(|why| why.to_string())?,
        }
        if let Some(result) = result_in(&mut server_session, &world)? {
            return Ok(result);
        }
        if let Some(invitation) = server_session
            .invitation()
            .filter(|invitation| must_tell_code && invitation.room().is_some())
        {
            complain(format!("waiting in {invitation}"));
            must_tell_code = false;
        }
        stand_in.get_ready(&mut server_session, link.now());
        for message in server_session.take_outgoing(&world, link.now()) {
            link.send(message);
        }
    }
}

fn result_in(
    server_session: &mut ServerSession,
    world: &World,
) -> Result<Option<BotResult>, String> {
    let news = server_session.take_news();
    for item in &news {
        match item {
            News::Failed(trouble) => return Err(explained(trouble)),
            News::Outside(reason)
            | News::Refused(reason @ (Reason::NotStored | Reason::AllCutOff)) => {
                return Err(reason.to_string());
            }
            _ => {}
        }
    }
    if news
        .iter()
        .any(|item| matches!(item, News::RoundCutShort(_)))
    {
        return Err("the round ended with no result".into());
    }
    let Some((round, (own, outcome))) = server_session
        .round
        .as_ref()
        .and_then(|round| Some((round, round.own.zip(round.outcome.as_ref())?)))
    else {
        return Ok(None);
    };
    if !round.agrees(world) {
        return Err(format!(
            "the server's result {} differs from what was played here",
            outcome.game
        ));
    }
    if round.seats.len() == 1 && round.seats[own].standing.has_lagged {
        complain("note: the game fell 3 s behind the server, so it is not ranked");
    }
    let SeatOutcome {
        placing, summary, ..
    } = outcome.seats[own];
    let score = summary.score;
    let lines = summary.lines;
    let pieces = summary.pieces;
    Ok(Some(BotResult {
        placing: placing.0,
        seats: outcome.seats.len(),
        score,
        lines,
        pieces,
        replay: outcome.game.clone(),
    }))
}
