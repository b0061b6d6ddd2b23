//! The leaderboards that the host has given to published modes.

use super::{Database, from_json, results::ranking_text};
use crate::{
    game::rules::Ranking,
    online::protocol::{BoardCard, BoardName, ModeId, Reason, RuleText},
};

impl Database {
    /// It is for the mode's latest version. One that is taken away keeps its entries, as a board of earlier rules does.
    pub async fn set_club_board(
        &self,
        mode: ModeId,
        has_board: bool,
    ) -> sqlx::Result<Result<(), Reason>> {
        let Some(offered) = self.offered_mode(mode).await? else {
            return Ok(Err(Reason::NoSuchMode));
        };
        let reading = tokio::task::spawn_blocking(move || {
            offered.rules.read().map(|rules| rules.ruleset().ranking)
        });
        let ranking = reading
            .await
            .ok()
            .and_then(Result::ok)
            .unwrap_or(Ranking::Unranked);
        if has_board && ranking == Ranking::Unranked {
            return Ok(Err(Reason::NoRanking));
        }
        let update =
            sqlx::query("UPDATE modes SET board_version = $1, board_ranking = $2 WHERE id = $3");
        let update = update
            .bind(has_board.then_some(i64::from(offered.version)))
            .bind(ranking_text(ranking));
        update.bind(mode.0).execute(&self.pool()).await?;
        Ok(Ok(()))
    }

    pub(in crate::online::server) async fn club_boards(&self) -> sqlx::Result<Vec<BoardCard>> {
        let query = "
            SELECT id, name, board_ranking, fingerprint FROM shown_modes JOIN modes USING (id)
            JOIN mode_versions ON mode = id AND number = board_version ORDER BY name, id";
        let rows: Vec<(i64, String, String, String)> =
            sqlx::query_as(query).fetch_all(&self.pool()).await?;
        let card = |(id, rules, ranking, fingerprint): (i64, String, String, String)| {
            Ok(BoardCard {
                name: BoardName::of_mode(ModeId(id)),
                rules,
                ranking: from_json(&ranking)?,
                fingerprint,
                open: true,
            })
        };
        rows.into_iter().map(card).collect()
    }

    pub(in crate::online::server) async fn club_rules(
        &self,
        mode: ModeId,
    ) -> sqlx::Result<Option<RuleText>> {
        let query = "
            SELECT rules FROM shown_modes JOIN modes USING (id)
            JOIN mode_versions ON mode = id AND number = board_version WHERE id = $1";
        let rules: Option<String> = sqlx::query_scalar(query)
            .bind(mode.0)
            .fetch_optional(&self.pool())
            .await?;
        rules.as_deref().map(from_json).transpose()
    }
}
