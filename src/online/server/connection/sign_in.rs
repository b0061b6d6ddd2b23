//! The handshake, and the account that the client then proves to be its own.

use std::net::IpAddr;

use super::{End, socket::Socket};
use crate::online::{
    protocol::{
        Admission, Guest, Hello, MAX_PROOFS, Opening, PassCode, Reason, ToClient, decode, encode,
        plain_line,
    },
    server::{
        Hub,
        database::{Applicant, SignedIn},
    },
};

const SYSTEM_CHARS: usize = 20;

/// The guest has the account's own spelling of its name, so no change of case can make it look like another.
pub(super) async fn sign_in(
    hub: &Hub,
    socket: &mut Socket,
    ip: IpAddr,
) -> Result<(Guest, SignedIn), End> {
    let handshake = socket.shake_hands(&hub.community).await?;
    let Hello {
        guest,
        system,
        proofs,
        admission,
        is_back,
    } = await_hello(hub, socket, ip).await?;
    if guest.handling.validate().is_err() || !(1..=MAX_PROOFS).contains(&proofs.len()) {
        return Err(Reason::Junk.into());
    }
    let tokens = proofs
        .iter()
        .map(|proof| proof.check(handshake))
        .collect::<Option<_>>()
        .ok_or(Reason::Junk)?;
    let applicant = Applicant {
        name: guest.name.clone(),
        tokens,
        system: plain_line(&system, SYSTEM_CHARS),
    };
    let known = hub.query(hub.database.sign_in(&applicant)).await?;
    let has_the_name =
        matches!(&known, Some(Ok(found)) if found.account.name.key() == guest.name.key());
    let signed_in = match (known, admission) {
        (_, Some(Admission::Link(code))) if !has_the_name => {
            hub.gate.count_try(ip)?;
            hub.query(hub.database.link_device(&applicant, &code))
                .await??
        }
        (Some(verdict), _) => verdict?,
        (None, _) if is_back => return Err(Reason::Unlinked.into()),
        (None, Some(Admission::Invitation(code))) => {
            register(hub, &applicant, Some(code), ip).await?
        }
        (None, _) => register(hub, &applicant, None, ip).await?,
    };
    if ip.is_loopback()
        && hub
            .owner
            .as_ref()
            .is_some_and(|owner| owner.key() == signed_in.account.name.key())
    {
        hub.query(hub.database.set_admin(&signed_in.account.name, true))
            .await?;
    }
    // The list in memory may be from before a ban was lifted.
    hub.revoked
        .send_if_modified(|revoked| revoked.banned.remove(&signed_in.account.id));
    Ok((
        Guest {
            name: signed_in.account.name.clone(),
            ..guest
        },
        signed_in,
    ))
}

async fn await_hello(hub: &Hub, socket: &mut Socket, ip: IpAddr) -> Result<Hello, End> {
    let code = match receive(socket).await? {
        Opening::Hello(hello) => return Ok(hello),
        Opening::WhoseCode(code) => code,
    };
    hub.gate.count_try(ip)?;
    let name = hub
        .query(hub.database.name_for(&code))
        .await?
        .ok_or(Reason::BadLinkCode)?;
    socket.send(&encode(&ToClient::CodeIsFor(name))).await?;
    match receive(socket).await? {
        Opening::Hello(hello) => Ok(hello),
        Opening::WhoseCode(_) => Err(Reason::Junk.into()),
    }
}

async fn receive(socket: &mut Socket) -> Result<Opening, End> {
    let bytes = socket.receive().await?.ok_or(Reason::Junk)?;
    Ok(decode(&bytes).ok_or(Reason::Junk)?)
}

async fn register(
    hub: &Hub,
    applicant: &Applicant,
    invitation: Option<PassCode>,
    ip: IpAddr,
) -> Result<SignedIn, Reason> {
    let admit = || match invitation {
        // Strangers who are turned away must not use up their address's new names.
        None if hub.is_for_members_only => Err(Reason::NotInvited),
        Some(code) if hub.is_for_members_only => hub.gate.count_try(ip).map(|()| Some(code)),
        _ if hub.gate.allows_new_account(ip) => Ok(None),
        _ => Err(Reason::TooManyAccounts),
    };
    hub.query(hub.database.register(applicant, admit)).await?
}
