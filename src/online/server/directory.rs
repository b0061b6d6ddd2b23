//! Keeps the database's list of rooms current, and reads from it who has been banned or unlinked.

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use tokio::time::{self, MissedTickBehavior};

use super::{Hub, database::RENEW_ROOMS_EVERY};
use crate::online::protocol::{Code, Listing, Reason};

/// By each room's code and the time that it opened.
type Published = BTreeMap<(Code, Duration), Option<Listing>>;

pub(super) async fn keep_current(hub: Arc<Hub>) {
    let mut stopping = hub.stopping.subscribe();
    let mut beat = time::interval(RENEW_ROOMS_EVERY);
    beat.set_missed_tick_behavior(MissedTickBehavior::Delay);
    let mut published = BTreeMap::new();
    loop {
        tokio::select! {
            _ = beat.tick() => {}
            _ = stopping.changed() => return,
        }
        hub.gate.forget_quiet_addresses();
        // A failure is in the log, and the next beat tries again.
        let _ = publish_rooms(&hub, &mut published).await;
        let _ = close_rooms(&hub).await;
        let _ = hub.renew_rated_seats().await;
        if hub.metrics.players.get() > 0
            && let Ok(revoked) = hub.query(hub.database.revoked()).await
        {
            hub.revoked.send_replace(revoked);
        }
    }
}

async fn publish_rooms(hub: &Hub, published: &mut Published) -> Result<(), Reason> {
    // A room can close, and another open under its code, between two beats.
    let current: Published = hub
        .rooms()
        .iter()
        .map(|(code, room)| ((code.clone(), room.opened), room.listing()))
        .collect();
    if !current.is_empty() {
        let changed = current
            .iter()
            .filter(|&(room, listing)| published.get(room) != Some(listing));
        let changed: Vec<_> = changed
            .map(|((code, _), listing)| (code.clone(), listing.clone()))
            .collect();
        hub.query(hub.database.renew_rooms(hub.id, &changed))
            .await?;
    }
    *published = current;
    Ok(())
}

/// Those that an admin on another server has asked for.
async fn close_rooms(hub: &Hub) -> Result<(), Reason> {
    if hub.rooms().is_empty() {
        return Ok(());
    }
    for code in hub.query(hub.database.take_rooms_to_close(hub.id)).await? {
        if let Some(room) = hub.room(&code) {
            room.close(Reason::RoomClosed).await;
        }
    }
    Ok(())
}
