//! The greeting, and the account that answers it.

use std::net::IpAddr;

use axum::extract::ws::{Message, WebSocket};

use super::{End, content_of};
use crate::{
    net::{Challenge, Greeting, Guest, Hello, PROTOCOL, Reason, check_protocols, decode, encode, protocol_of, random},
    server::Hub,
};

pub(super) async fn sign_in(hub: &Hub, socket: &mut WebSocket, ip: IpAddr) -> Result<Guest, End> {
    let challenge = Challenge(random());
    let greeting = Greeting { protocol: PROTOCOL, community: hub.community.id, challenge };
    socket.send(Message::binary(encode(&greeting))).await.map_err(|_| End::Gone)?;
    let first = content_of(socket.recv().await)?.ok_or(Reason::Junk)?;
    check_protocols(protocol_of(&first).ok_or(Reason::Junk)?, PROTOCOL)?;
    let Hello { guest, proof, .. } = decode(&first).ok_or(Reason::Junk)?;
    guest.handling.validate().map_err(|_| Reason::Junk)?;
    check_account(hub, &guest, &proof.check(challenge).ok_or(Reason::Junk)?, ip).await?;
    Ok(guest)
}

/// Whoever comes first with a name gets it.
async fn check_account(hub: &Hub, guest: &Guest, token_hash: &str, ip: IpAddr) -> Result<(), Reason> {
    let (database, name) = (&hub.database, &guest.name);
    if hub.query(database.is_banned(name)).await? {
        return Err(Reason::Banned);
    }
    // The list in memory may be from before the ban was lifted.
    hub.bans.send_if_modified(|bans| bans.remove(&name.key()));
    let stored = match hub.query(database.token_hash(name)).await? {
        Some(stored) => stored,
        None if hub.gate.allows_new_account(ip) => hub.query(database.add_account(name, token_hash)).await?,
        None => return Err(Reason::TooManyAccounts),
    };
    if stored == token_hash { Ok(()) } else { Err(Reason::NameTaken) }
}
