//! Pairs players by rating, through the database, so that all of a community's servers have one pool.
//!
//! Each seeker waits in a room of its own, and moves only to one that has waited longer. So two never swap.

use std::{sync::Arc, time::Duration};

use tokio::time::{Instant, sleep};

use super::{
    Hub,
    database::Seeker,
    room::{Arrival, RoomHandle, points_of},
};
use crate::online::protocol::Reason;

const LOOK_EVERY: Duration = Duration::from_secs(1);
/// Whoever has claimed a room and not come by then is not coming.
const ARRIVAL_PATIENCE: Duration = Duration::from_secs(10);

pub(super) fn seeker_of(arrival: &Arrival, room: &RoomHandle) -> Seeker {
    let rating = points_of(arrival.rating);
    Seeker::new(
        room.code.clone(),
        arrival.account,
        arrival.guest.is_bot,
        rating,
    )
}

pub(super) async fn seek(hub: Arc<Hub>, room: RoomHandle, seeker: Seeker) {
    let mut reopen_at = Some(Instant::now());
    while room.is_seeking() {
        // A failure is in the log, and the next look may work.
        let _ = look(&hub, &room, &seeker, &mut reopen_at).await;
        sleep(LOOK_EVERY).await;
    }
    let _ = hub.query(hub.database.claim_seeker(&room.code)).await;
}

async fn look(
    hub: &Hub,
    room: &RoomHandle,
    seeker: &Seeker,
    reopen_at: &mut Option<Instant>,
) -> Result<(), Reason> {
    let database = &hub.database;
    if reopen_at.is_some_and(|moment| moment <= Instant::now()) {
        hub.query(database.offer_seeker(seeker)).await?;
        *reopen_at = None;
    }
    if !hub.query(database.is_seeking(&room.code)).await? {
        reopen_at.get_or_insert(Instant::now() + ARRIVAL_PATIENCE);
        return Ok(());
    }
    let Some((code, id, address)) = hub.query(database.nearest_seeker(seeker)).await? else {
        return Ok(());
    };
    // Its own room closes first, or somebody could be sent to it just as it leaves.
    if !hub.query(database.claim_seeker(&room.code)).await? {
        return Ok(());
    }
    *reopen_at = Some(Instant::now());
    if hub.query(database.claim_seeker(&code)).await? {
        *reopen_at = Some(Instant::now() + ARRIVAL_PATIENCE);
        room.send_seeker_to(code, (id != hub.id).then_some(address))
            .await;
    }
    Ok(())
}
