//! A short visit to a server, to ask it something: for a command, or for the Studio.

use std::{sync::Arc, time::Duration};

use super::{Destination, Link, LinkEvent};
use crate::{
    online::protocol::{
        Address, Answer, Fingerprint, Guest, Invitation, Name, Question, Reason, Target, ToClient,
        ToServer, Trouble, random,
    },
    platform::sleep,
    store::Home,
};

/// After the server has said that requests come too fast.
const BREATHER: Duration = Duration::from_millis(500);

pub struct Errand {
    link: Link,
    /// Where others reach the server.
    address: Address,
    key: Option<Fingerprint>,
}

impl Errand {
    /// Signs in under the destination's name, or else the last one, or else one made up from `role`. Call it on Tokio.
    pub async fn sign_in(
        home: &Home,
        destination: Destination,
        role: &str,
    ) -> Result<Self, Trouble> {
        let made_up = || {
            format!("{role}-{:06x}", u32::from_le_bytes(random()) >> 8)
                .parse()
                .ok()
        };
        let name: Name = destination
            .name
            .clone()
            .or(home.contacts().0.name)
            .or_else(made_up)
            .ok_or(Reason::NameUnseen)?;
        let address = destination.server.clone();
        let guest = Guest::person(name.clone(), Default::default());
        let (link, keeper) = Link::new(destination, guest, Arc::new(home.clone()), || {});
        tokio::spawn(keeper);
        let mut errand = Self {
            link,

            address,
            key: None,
        };
        while errand.key.is_none() {
            errand.hear().await?;
        }
        // What it leaves there belongs to this name. Its token is stored already, so a failure here loses nothing.
        let _ = home.change_contacts(|contacts| contacts.name = Some(name));
        Ok(errand)
    }

    async fn hear(&mut self) -> Result<LinkEvent, Trouble> {
        let event = self.link.next().await;
        match &event {
            LinkEvent::Failed(trouble) => return Err(trouble.clone()),
            LinkEvent::Connected { key, .. } => self.key = Some(*key),
            LinkEvent::Heard(ToClient::Welcome { public, .. }) if self.address.is_loopback() => {
                self.address = public.first().unwrap_or(&self.address).clone();
            }
            _ => {}
        }
        Ok(event)
    }

    /// Every request may safely be made twice.
    pub async fn ask(&mut self, question: Question) -> Result<Answer, Trouble> {
        let request = ToServer::Ask(question);
        // A reconnection that has happened meanwhile must not make it send the request again.
        while let Some(event) = self.link.try_next() {
            if let LinkEvent::Failed(trouble) = event {
                return Err(trouble);
            }
        }
        self.link.send(request.clone());
        loop {
            match self.hear().await? {
                LinkEvent::Heard(ToClient::Answer(answer)) => return Ok(answer),
                LinkEvent::Heard(ToClient::Refused(Reason::TooFast)) => sleep(BREATHER).await,
                LinkEvent::Heard(ToClient::Refused(reason)) => return Err(reason.into()),
                LinkEvent::Connected { .. } => {}
                _ => continue,
            }
            self.link.send(request.clone());
        }
    }

    pub fn link_to(&self, target: Target) -> Invitation {
        Invitation {
            key: self.key,
            target: Some(target),
            ..Invitation::to(self.address.clone())
        }
    }
}
