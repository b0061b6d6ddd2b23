//! Where a player is going, and what they bring to be let in.

use crate::online::protocol::{
    Address, Admission, Code, Fingerprint, GameId, Invitation, JoinRequest, Moment, Name, Target,
};

#[derive(Clone)]
pub struct Destination {
    pub server: Address,
    /// The key that an invitation says the server has.
    pub expected_key: Option<Fingerprint>,
    /// A key that the player has chosen to trust in place of the remembered one.
    pub accepted_key: Option<Fingerprint>,
    /// In place of the remembered one.
    pub name: Option<Name>,
    pub admission: Option<Admission>,
    pub join_request: Option<JoinRequest>,
    /// A replay to watch there.
    pub replay: Option<GameId>,
    pub moment: Option<Moment>,
    /// One to enter, or only to show on a big screen.
    pub tournament: Option<Code>,
    pub is_screen: bool,
}

impl Destination {
    pub fn at(server: Address) -> Self {
        Invitation::to(server).into()
    }

    /// Whether the name is to be the one that a code links this device to.
    pub fn is_named_by_code(&self) -> bool {
        self.name.is_none() && matches!(self.admission, Some(Admission::Link(_)))
    }
}

impl From<Invitation> for Destination {
    fn from(invitation: Invitation) -> Self {
        let join_request = invitation.room().map(|code| JoinRequest::Room {
            code: code.clone(),
            or_make: None,
        });
        Self {
            server: invitation.server,
            expected_key: invitation.key,
            accepted_key: None,
            name: None,
            admission: invitation.membership.map(Admission::Invitation),
            join_request,
            moment: invitation.moment,
            is_screen: invitation.is_for_screen,
            tournament: if let Some(Target::Tournament(code)) = &invitation.target {
                Some(code.clone())
            } else {
                None
            },
            replay: if let Some(Target::Replay(game)) = invitation.target {
                Some(game)
            } else {
                None
            },
        }
    }
}
