//! Finds or makes the room that a client wishes for.

use std::sync::Arc;

use super::{
    Hub, quick,
    room::{Arrival, Charter, RoomHandle, Way},
};
use crate::{
    net::{Address, Code, Reason, RoomPlan, RuleText, Wish},
    rules::Rules,
};

/// A room can close, or a code be taken, between one step and the next.
const ATTEMPTS: usize = 5;

pub(super) enum Granted {
    Here(RoomHandle),
    Elsewhere(Code, Address),
}

/// Reading rules takes milliseconds, in which other rooms must not wait.
pub(super) async fn read_rules(text: RuleText) -> Result<Rules, Reason> {
    tokio::task::spawn_blocking(move || text.read().ok()).await.ok().flatten().ok_or(Reason::BadRules)
}

pub(super) async fn grant(hub: &Arc<Hub>, wish: Wish, arrival: &Arrival) -> Result<Granted, Reason> {
    match wish {
        Wish::Room { code, or_make } => enter_or_make(hub, code, or_make, arrival).await,
        Wish::Return(code) => find(hub, &code, arrival, Way::Back).await?.ok_or(Reason::RoomGone),
        Wish::Make(plan) => make(hub, &charter_of(plan).await?, arrival).await.map(Granted::Here),
        Wish::Ranked(name) => {
            let board = hub.boards.find_to_play(&name).ok_or(Reason::NotRanked)?;
            make(hub, &Charter::ranked(board), arrival).await.map(Granted::Here)
        }
        Wish::Quick { paired } => {
            if let Some(room) = paired.and_then(|code| hub.room(&code))
                && room.enter(arrival, Way::Paired).await.is_ok()
            {
                return Ok(Granted::Here(room));
            }
            let room = make(hub, &Charter::quick(hub.boards.quick_rules()), arrival).await?;
            tokio::spawn(quick::seek(hub.clone(), room.clone(), arrival.clone()));
            Ok(Granted::Here(room))
        }
    }
}

async fn charter_of(RoomPlan { settings, rules }: RoomPlan) -> Result<Charter, Reason> {
    Ok(Charter::hosted(&settings, &read_rules(rules).await?))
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
    let charter = charter_of(plan.ok_or(Reason::NoSuchRoom)?).await?;
    for _ in 0..ATTEMPTS {
        if let Some(room) = RoomHandle::open(hub, &code, &charter, arrival).await? {
            return Ok(Granted::Here(room));
        }
        if let Some(granted) = find(hub, &code, arrival, Way::ByCode).await? {
            return Ok(granted);
        }
    }
    Err(Reason::RoomGone)
}

async fn find(hub: &Hub, code: &Code, arrival: &Arrival, way: Way) -> Result<Option<Granted>, Reason> {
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

async fn make(hub: &Arc<Hub>, charter: &Charter, arrival: &Arrival) -> Result<RoomHandle, Reason> {
    for _ in 0..ATTEMPTS {
        if let Some(room) = RoomHandle::open(hub, &Code::fresh(), charter, arrival).await? {
            return Ok(room);
        }
    }
    Err(Reason::TooManyRooms)
}
