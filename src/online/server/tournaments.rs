//! Answers questions about tournaments, and keeps those that are running on the move.

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use tokio::time::{self, Instant, MissedTickBehavior};

use super::{
    Hub,
    database::AccountId,
    entry::read_rules,
    room::{BoutSign, RoomHandle},
};
use crate::online::protocol::{
    Answer, Code, OrganiserAct, Reason, RuleText, TournamentAct, TournamentView,
};

const ADVANCE_EVERY: Duration = Duration::from_secs(1);
/// If it has not looked for this long, it or its database has been down.
const OUTAGE: Duration = Duration::from_secs(4);

impl Hub {
    pub async fn attend_entrant(
        &self,
        account: AccountId,
        is_bot: bool,
        code: &Code,
        act: TournamentAct,
    ) -> Result<Answer, Reason> {
        let database = &self.database;
        match act {
            TournamentAct::Look(known) => {
                if known.is_some() && self.read(database.revision_of(code)).await? == known {
                    return Ok(Answer::Tournament(None));
                }
            }
            TournamentAct::Open(settings, text) => {
                let rules = read_rules(text).await?;
                if rules.ruleset().goes_on_for_ever() {
                    return Err(Reason::NeverEnds);
                }
                let text = RuleText::of(&rules);
                self.query(database.open_tournament(
                    code,
                    account,
                    settings.within_limits(),
                    (rules.name(), &text),
                ))
                .await??;
                tracing::info!(%code, rules = rules.name(), "tournament opened");
            }
            TournamentAct::Enter => {
                self.query(database.enter_tournament(code, account, is_bot))
                    .await??
            }
            TournamentAct::Withdraw => self.query(database.withdraw_from(code, account)).await??,
            TournamentAct::Organise(act) => {
                self.query(database.organise(code, account, &act)).await??;
                tracing::info!(%code, ?act, "tournament changed");
                if act == OrganiserAct::Cancel {
                    return Ok(Answer::Tournament(None));
                }
            }
        }
        Ok(Answer::Tournament(Some(Box::new(
            self.tournament(code, Some(account)).await?,
        ))))
    }

    pub async fn tournament(
        &self,
        code: &Code,
        asker: Option<AccountId>,
    ) -> Result<TournamentView, Reason> {
        let tournament = self
            .read(self.database.tournament(code))
            .await?
            .ok_or(Reason::NoSuchTournament)?;
        let is_admin = match asker {
            Some(account) => self.read(self.database.is_admin(account)).await?,
            None => false,
        };
        Ok(tournament.view(asker, is_admin, self.now()))
    }
}

pub(super) async fn keep_moving(hub: Arc<Hub>) {
    let mut stopping = hub.stopping.subscribe();
    let mut beat = time::interval(ADVANCE_EVERY);
    beat.set_missed_tick_behavior(MissedTickBehavior::Delay);
    let mut last_done: Option<Instant> = None;
    loop {
        tokio::select! {
            _ = beat.tick() => {}
            _ = stopping.changed() => return,
        }
        // A failure is in the log, and the next beat tries again.
        if advance_all(&hub, last_done.is_none_or(|done| done.elapsed() > OUTAGE))
            .await
            .is_ok()
        {
            last_done = Some(Instant::now());
        }
    }
}

async fn advance_all(hub: &Hub, was_down: bool) -> Result<(), Reason> {
    let running = hub.query(hub.database.running_tournaments()).await?;
    let mut rooms: BTreeMap<Code, Vec<RoomHandle>> =
        running.into_iter().map(|code| (code, Vec::new())).collect();
    // A tournament that has been finished or cancelled by its organiser may have left rooms open.
    for room in hub.rooms().values() {
        if let Some(BoutSign {
            tournament,
            is_decided: false,
            ..
        }) = room.bout()
        {
            rooms.entry(tournament).or_default().push(room.clone());
        }
    }
    for (code, rooms) in rooms {
        let present: Vec<AccountId> = rooms
            .iter()
            .filter_map(RoomHandle::bout)
            .flat_map(|bout| bout.present)
            .collect();
        let tournament = hub
            .query(hub.database.advance_tournament(&code, &present, was_down))
            .await?;
        for room in rooms {
            if !tournament
                .as_ref()
                .is_some_and(|tournament| tournament.has_use_for(&room.code))
            {
                room.close(Reason::MatchOver).await;
            }
        }
    }
    Ok(())
}
