//! What a signed-in client can do to its own account.

use std::time::Duration;

use super::Connection;
use crate::online::protocol::{AccountAct, Answer, LINK_CODE_MINUTES, Reason, ToClient};

impl Connection {
    /// Returns the answer to send.
    pub(super) async fn change_account(&mut self, act: AccountAct) -> Result<ToClient, Reason> {
        let hub = self.hub.clone();
        let account = self.signed_in.account.id;
        // It may have been unlinked a moment ago, and not dropped yet.
        if !hub
            .query(hub.database.is_linked(self.signed_in.device))
            .await?
        {
            return Err(Reason::Unlinked);
        }
        match act {
            AccountAct::Rename(_) if !hub.gate.allows_new_account(self.ip) => {
                Err(Reason::TooManyAccounts)
            }
            AccountAct::Rename(name) => {
                hub.query(hub.database.rename(account, &name)).await??;
                // A room knows its members by the names that they came with.
                self.leave().await;
                tracing::info!(old = %self.guest.name, new = %name, "renamed");
                self.guest.name = name.clone();
                self.signed_in.account.name = name.clone();
                Ok(ToClient::Renamed(name))
            }
            AccountAct::MakeLinkCode => {
                let lasts = Duration::from_secs(LINK_CODE_MINUTES * 60);
                let code = hub
                    .query(hub.database.make_link_code(account, lasts))
                    .await?;
                Ok(ToClient::Answer(Answer::LinkCode(code)))
            }
            AccountAct::Unlink(device) => {
                hub.query(hub.database.unlink(account, device)).await??;
                if device == self.signed_in.device {
                    self.outgoing.close(Reason::Unlinked);
                }
                let devices = hub
                    .query(hub.database.devices(account, self.signed_in.device))
                    .await?;
                Ok(ToClient::Answer(Answer::Devices(devices)))
            }
            AccountAct::Delete => {
                hub.query(hub.database.delete_account(account)).await?;
                self.outgoing.close(Reason::AccountDeleted);
                Ok(ToClient::Answer(Answer::Devices(Vec::new())))
            }
        }
    }
}
