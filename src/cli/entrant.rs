//! `chagok join --tournament CODE --bot BOT`: a bot that plays a whole tournament.

use std::{sync::Arc, time::Duration};

use serde::Serialize;
use tokio::time::{self, Instant, MissedTickBehavior};

use super::{
    Context, Outcome,
    online::{BOT_STEP, explained, runtime},
};
use crate::{
    coach::bot::Opponent,
    game::sim::bare_world,
    online::{
        connection::{Destination, Link, News, Part, ServerSession, StandIn},
        protocol::{Code, Guest, Reason, TournamentPhase, TournamentView, Trouble, random},
    },
};

/// How long it goes on trying a server that has gone down.
const PATIENCE: Duration = Duration::from_secs(10 * 60);
const REDIAL_AFTER: Duration = Duration::from_secs(1);

/// Its fields are JSON keys.
#[derive(Serialize)]
struct Finish {
    placing: u8,
    seats: usize,
    wins: u8,
    losses: u8,
}

enum Stop {
    Connection(Trouble),
    Other(String),
}

pub(super) fn run(
    code: &Code,
    destination: &Destination,
    guest: &Guest,
    bot: Opponent,
    context: &mut Context,
) -> Outcome {
    let mut stand_in = StandIn::new(bot, u64::from_le_bytes(random()), true);
    let played = runtime(1)?.block_on(async {
        let mut last_heard: Option<Instant> = None;
        loop {
            let (link, keeper) = Link::new(
                destination.clone(),
                guest.clone(),
                Arc::new(context.home.clone()),
                || {},
            );
            tokio::spawn(keeper);
            match play(link, code, &mut stand_in, &mut last_heard).await {
                Ok(finish) => return Ok(finish),
                Err(Stop::Connection(trouble)) if may_come_back(&trouble, last_heard) => {
                    time::sleep(REDIAL_AFTER).await
                }
                Err(Stop::Connection(trouble)) => return Err(explained(&trouble)),
                Err(Stop::Other(why)) => return Err(why),
            }
        }
    });
    let finish = played.map_err(|why| format!("{}: {why}", destination.server))?;
    if context.json {
        return context.print_json(&finish);
    }
    let Finish {
        placing,
        seats,
        wins,
        losses,
    } = finish;
    Ok(writeln!(
        context.out,
        "placed {placing} of {seats}: won {wins}, lost {losses}"
    )?)
}

/// A server that was never reached is not waited for.
fn may_come_back(trouble: &Trouble, last_heard: Option<Instant>) -> bool {
    use Reason::{Database, Lost, NotAServer, SlowClock, Stopping, Unreachable};
    matches!(
        trouble.reason,
        Database | Lost | NotAServer | SlowClock | Stopping | Unreachable
    ) && last_heard.is_some_and(|heard| heard.elapsed() < PATIENCE)
}

async fn play(
    mut link: Link,
    code: &Code,
    stand_in: &mut StandIn,
    last_heard: &mut Option<Instant>,
) -> Result<Finish, Stop> {
    let mut world = bare_world();
    let mut session = ServerSession::default();
    let mut steps = time::interval(BOT_STEP);
    steps.set_missed_tick_behavior(MissedTickBehavior::Delay);
    session.attend(code.clone(), Part::Entrant);
    loop {
        tokio::select! {
            event = link.next() => session.hear(&mut world, event),
            _ = steps.tick() => stand_in.play(&mut world, &session, link.now()).map_err(|why| Stop::Other(why.to_string()))?,
        }
        for news in session.take_news() {
            match news {
                News::Failed(trouble) => return Err(Stop::Connection(trouble)),
                News::Refused(reason @ Reason::NoSuchTournament) => {
                    return Err(Stop::Other(reason.to_string()));
                }
                _ => {}
            }
        }
        if session.server.is_some() {
            *last_heard = Some(Instant::now());
        }
        if let Some(finish) = session
            .attendance
            .as_ref()
            .filter(|attendance| attendance.part != Part::Entrant)
            .and_then(|attendance| finish_in(attendance.view.as_ref()?))
        {
            return finish;
        }
        session.keep_up_with_tournament(&mut world, link.now(), Duration::ZERO);
        stand_in.get_ready(&mut session, link.now());
        for message in session.take_outgoing(&world, link.now()) {
            link.send(message);
        }
    }
}

/// `None` while it has more to play, or to wait for.
fn finish_in(view: &TournamentView) -> Option<Result<Finish, Stop>> {
    let Some(own) = view.entrant(view.you) else {
        let reason = if view.phase == TournamentPhase::Entering {
            Reason::NotEntered
        } else {
            Reason::TournamentBegun
        };
        return Some(Err(Stop::Other(reason.to_string())));
    };
    let finish = Finish {
        placing: own.placing,
        seats: view.entrants.len(),
        wins: own.wins,
        losses: own.losses,
    };
    (view.phase == TournamentPhase::Finished).then_some(Ok(finish))
}
