//! Keeps the database's list of rooms current, and reads the bans from it.

use std::{collections::BTreeMap, sync::Arc};

use tokio::time::{self, MissedTickBehavior};

use super::{Hub, database::RENEW_ROOMS_EVERY};
use crate::net::{Code, Listing, Reason};

pub(super) async fn keep_current(hub: Arc<Hub>) {
    let (mut stopping, mut beat) = (hub.stopping.subscribe(), time::interval(RENEW_ROOMS_EVERY));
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
        if hub.metrics.players.get() > 0
            && let Ok(bans) = hub.query(hub.database.bans()).await
        {
            hub.bans.send_replace(bans);
        }
    }
}

async fn publish_rooms(hub: &Hub, published: &mut BTreeMap<Code, Option<Listing>>) -> Result<(), Reason> {
    let current: BTreeMap<_, _> = hub.rooms().iter().map(|(code, room)| (code.clone(), room.listing())).collect();
    if !current.is_empty() {
        let changed = current.iter().filter(|&(code, listing)| published.get(code) != Some(listing));
        let changed: Vec<_> = changed.map(|(code, listing)| (code.clone(), listing.clone())).collect();
        hub.query(hub.database.renew_rooms(hub.id, &changed)).await?;
    }
    *published = current;
    Ok(())
}
