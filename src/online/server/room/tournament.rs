//! What is special about a tournament's match: it has two named players, and goes on from the stored score.

use super::{Room, Stage, members::Member};
use crate::online::server::database::{AccountId, Bout};

impl Room {
    fn side_of(&self, member: &Member) -> Option<usize> {
        let bout = self.config.bout.as_ref()?;
        bout.players
            .iter()
            .position(|&player| Some(player) == member.account)
    }

    pub(super) fn is_bout_decided(&self) -> bool {
        let is_won = |bout: &Bout| {
            bout.wins
                .iter()
                .any(|&wins| wins >= self.config.settings.wins_needed)
        };
        self.config.bout.as_ref().is_some_and(is_won)
    }

    /// A player may have left and come back, or the server been restarted.
    pub(super) fn take_up_score(&mut self) {
        let Some(bout) = &self.config.bout else {
            return;
        };
        let wins = |member: &Member| Some((member.view.id, bout.wins[self.side_of(member)?]));
        for (id, wins) in self.seated().filter_map(wins).collect::<Vec<_>>() {
            self.score.set_wins(id, wins);
        }
    }

    /// Once the round is in the database.
    pub(super) fn note_bout_round(&mut self, winner: Option<AccountId>) {
        if let Some(bout) = &mut self.config.bout
            && let Some(side) = bout
                .players
                .iter()
                .position(|&player| Some(player) == winner)
        {
            bout.wins[side] += 1;
        }
    }

    /// The players who are ready or playing. Only the others can forfeit.
    pub(super) fn present_players(&self) -> Vec<AccountId> {
        let is_present = |member: &&Member| self.stage != Stage::Lobby || member.is_set();
        self.seated()
            .filter(is_present)
            .filter_map(|member| member.account)
            .collect()
    }
}
