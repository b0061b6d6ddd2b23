//! Finds or makes the room that a client wishes for.

use std::{net::IpAddr, sync::Arc};

use tokio::sync::Semaphore;

use super::{
    Hub, boards, quick,
    room::{Arrival, RoomConfig, RoomHandle, Way},
    room_task::open_room,
};
use crate::{
    game::rules::Rules,
    online::protocol::{Address, BoardName, Code, JoinRequest, Reason, RoomPlan, RuleText},
};

/// A room can close, or a code be taken, between one step and the next.
const ATTEMPTS: usize = 5;

pub(super) enum Granted {
    Here(RoomHandle),
    Elsewhere(Code, Address),
}

/// Reading rules takes milliseconds, in which other rooms must not wait. It takes megabytes too, so few are read at once.
pub(super) async fn read_rules(text: RuleText) -> Result<Rules, Reason> {
    static READERS: Semaphore = Semaphore::const_new(2);
    if let Some(shipped) =
        boards::shipped(text.name()).filter(|shipped| RuleText::of(shipped) == text)
    {
        return Ok(shipped.clone());
    }
    let _turn = READERS.acquire().await;
    tokio::task::spawn_blocking(move || text.read().ok())
        .await
        .ok()
        .flatten()
        .ok_or(Reason::BadRules)
}

pub(super) async fn grant(
    hub: &Arc<Hub>,
    join_request: JoinRequest,
    arrival: Arrival,
    ip: IpAddr,
) -> Result<Granted, Reason> {
    match join_request {
        JoinRequest::Room { code, or_make } => {
            // A listed room's code is no secret, so naming it is no try.
            if hub.room(&code).is_none_or(|room| room.listing().is_none()) {
                hub.gate.count_try(ip)?;
            }
            enter_or_make(hub, code, or_make, &arrival).await
        }
        JoinRequest::Return(code) => {
            // A whole class may lose its network, and come back from one address.
            if let Some(room) = enter_here(hub, Some(&code), &arrival, Way::Back).await {
                return Ok(Granted::Here(room));
            }
            hub.gate.count_try(ip)?;
            let server = hub.query(hub.database.server_of(&code, hub.id)).await?;
            match server {
                Some(server) => Ok(Granted::Elsewhere(code, server)),
                None if hub.room(&code).is_some() => Err(Reason::Lost),
                None => Err(Reason::RoomGone),
            }
        }
        JoinRequest::Make(plan) => make(hub, &charter_of(plan).await?, &arrival)
            .await
            .map(Granted::Here),
        JoinRequest::Ranked(name) => make(hub, &ranked_charter(hub, &name).await?, &arrival)
            .await
            .map(Granted::Here),
        JoinRequest::Match(code) => enter_match(hub, code, &arrival).await,
        JoinRequest::Quick { paired } => quick_match(hub, paired, arrival).await.map(Granted::Here),
    }
}

/// A failure says nothing of whether there is such a room.
async fn enter_here(
    hub: &Hub,
    code: Option<&Code>,
    arrival: &Arrival,
    way: Way,
) -> Option<RoomHandle> {
    let room = hub.room(code?)?;
    room.enter(arrival, way).await.is_ok().then_some(room)
}

async fn quick_match(
    hub: &Arc<Hub>,
    paired: Option<Code>,
    arrival: Arrival,
) -> Result<RoomHandle, Reason> {
    let own = hub.rated_seats.room_of(arrival.account);
    if let Some(room) = enter_here(hub, own.as_ref(), &arrival, Way::Back).await {
        return Ok(room);
    }
    let seat = hub
        .claim_rated_seat(arrival.account, arrival.guest.visit)
        .await?;
    let arrival = Arrival {
        rated_seat: Some(seat.clone()),
        ..arrival
    };
    let room = match enter_here(hub, paired.as_ref(), &arrival, Way::Paired).await {
        Some(room) => room,
        None => {
            let room = make(hub, &RoomConfig::quick(boards::quick_rules()), &arrival).await?;
            tokio::spawn(quick::seek(
                hub.clone(),
                room.clone(),
                quick::seeker_of(&arrival, &room),
            ));
            room
        }
    };
    seat.room.get_or_init(|| room.code.clone());
    Ok(room)
}

async fn ranked_charter(hub: &Hub, name: &BoardName) -> Result<RoomConfig, Reason> {
    if let Some(mode) = name.mode() {
        let text = hub
            .query(hub.database.club_rules(mode))
            .await?
            .ok_or(Reason::NotRanked)?;
        return Ok(RoomConfig::ranked(
            BoardName::of_mode(mode),
            &read_rules(text).await?,
            None,
        ));
    }
    let board = boards::current(name)
        .filter(|board| board.open)
        .ok_or(Reason::NotRanked)?;
    let rules = boards::shipped(&board.rules).ok_or(Reason::NotRanked)?;
    let seed = match board.name.date().and_then(|date| date.parse().ok()) {
        Some(date) => Some(hub.query(hub.database.daily_seed(date)).await?),
        None => None,
    };
    Ok(RoomConfig::ranked(board.name, rules, seed))
}

async fn charter_of(RoomPlan { settings, rules }: RoomPlan) -> Result<RoomConfig, Reason> {
    Ok(RoomConfig::hosted(&settings, &read_rules(rules).await?))
}

async fn enter_or_make(
    hub: &Arc<Hub>,
    code: Code,
    plan: Option<RoomPlan>,
    arrival: &Arrival,
) -> Result<Granted, Reason> {
    if let Some(granted) = find(hub, &code, arrival, Way::ByCode).await? {
        return Ok(granted);
    }
    let config = charter_of(plan.ok_or(Reason::NoSuchRoom)?).await?;
    // A tournament's match has its code before it has its room.
    if !code.can_be_guessed() && hub.query(hub.database.bout(&code)).await?.is_some() {
        return Err(Reason::CodeTaken);
    }
    open_or_find(hub, &code, &config, arrival, Way::ByCode).await
}

/// The first to come opens the room, on whichever server they are.
async fn enter_match(hub: &Arc<Hub>, code: Code, arrival: &Arrival) -> Result<Granted, Reason> {
    if let Some(room) = hub.room(&code).filter(|room| room.bout().is_some()) {
        match room.enter(arrival, Way::ToMatch).await {
            Err(Reason::RoomGone) => {}
            entered => return entered.map(|()| Granted::Here(room)),
        }
    }
    // The database is asked first, so that private rooms' codes cannot be tried out this way.
    let (bout, rules) = hub
        .query(hub.database.bout(&code))
        .await?
        .ok_or(Reason::MatchOver)?;
    let config = RoomConfig::bout(bout, &read_rules(rules).await?);
    open_or_find(hub, &code, &config, arrival, Way::ToMatch).await
}

async fn open_or_find(
    hub: &Arc<Hub>,
    code: &Code,
    config: &RoomConfig,
    arrival: &Arrival,
    way: Way,
) -> Result<Granted, Reason> {
    for _ in 0..ATTEMPTS {
        if let Some(room) = open_room(hub, code, config, arrival).await? {
            return Ok(Granted::Here(room));
        }
        if let Some(granted) = find(hub, code, arrival, way).await? {
            return Ok(granted);
        }
    }
    Err(Reason::RoomGone)
}

async fn find(
    hub: &Hub,
    code: &Code,
    arrival: &Arrival,
    way: Way,
) -> Result<Option<Granted>, Reason> {
    let Some(room) = hub.room(code) else {
        let server = hub.query(hub.database.server_of(code, hub.id)).await?;
        return Ok(server.map(|server| Granted::Elsewhere(code.clone(), server)));
    };
    match room.enter(arrival, way).await {
        Ok(()) => Ok(Some(Granted::Here(room))),
        Err(Reason::RoomGone) => Ok(None),
        Err(reason) => Err(reason),
    }
}

async fn make(
    hub: &Arc<Hub>,
    config: &RoomConfig,
    arrival: &Arrival,
) -> Result<RoomHandle, Reason> {
    for _ in 0..ATTEMPTS {
        if let Some(room) = open_room(hub, &config.fresh_code(), config, arrival).await? {
            return Ok(room);
        }
    }
    Err(Reason::TooManyRooms)
}
