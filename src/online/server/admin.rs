//! Carries out what an admin asks for from the game.

use jiff::{SignedDuration, Timestamp};

use super::{Hub, database::SignedIn};
use crate::online::protocol::{AdminAct, AdminView, Answer, GameId, INVITATION_DAYS, Reason};

impl Hub {
    pub async fn attend_admin(&self, asker: &SignedIn, act: AdminAct) -> Result<Answer, Reason> {
        let database = &self.database;
        if !self.query(database.is_admin(asker.account.id)).await? {
            return Err(Reason::NotAdmin);
        }
        let admin = asker.account.name.to_string();
        let mut invitation = None;
        // The log has no code and no replay's id, which may be secrets.
        match act {
            AdminAct::Look => {}
            AdminAct::Ban(name, true) if name.key() == asker.account.name.key() => {
                return Err(Reason::NotNow);
            }
            AdminAct::Ban(name, is_banned) => {
                self.query(database.set_banned(&name, is_banned)).await?;
                tracing::info!(admin, %name, is_banned, "ban changed");
            }
            AdminAct::Remove(game, is_removed) => {
                let game: GameId = game.0.parse().map_err(|_| Reason::NoSuchReplay)?;
                let is_there = self.query(database.set_removed(&game, is_removed)).await?;
                is_there.then_some(()).ok_or(Reason::NoSuchReplay)?;
                tracing::info!(admin, is_removed, "result changed");
            }
            AdminAct::CloseRoom(code) => {
                match self.room(&code) {
                    Some(room) => room.close(Reason::RoomClosed).await,
                    None if self.query(database.ask_to_close(&code)).await? => {}
                    None => return Err(Reason::NoSuchRoom),
                }
                tracing::info!(admin, "room closed by an admin");
            }
            AdminAct::Invite(uses) => {
                let expires = Timestamp::now() + SignedDuration::from_hours(24 * INVITATION_DAYS);
                invitation = Some(
                    self.query(database.invite(uses.max(1).into(), expires))
                        .await?
                        .code,
                );
                tracing::info!(admin, uses, "invitation made");
            }
            AdminAct::GiveLeaderboard(mode, has_board) => {
                self.query(database.set_club_board(mode, has_board))
                    .await??;
                tracing::info!(admin, %mode, has_board, "leaderboard changed");
            }
        }
        Ok(Answer::Admin(AdminView {
            invitation,
            ..self.read(database.admin_view()).await?
        }))
    }
}
