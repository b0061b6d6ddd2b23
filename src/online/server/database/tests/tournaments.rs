use std::time::Duration;

use super::*;
use crate::{
    game::versus::{Format, MatchNumber},
    online::protocol::{
        Code, MatchState, OrganiserAct, Reason, RuleText, TournamentPhase, TournamentSettings,
        TournamentView,
    },
};

struct Cup<'a> {
    database: &'a Database,
    code: Code,
    organiser: AccountId,
}

impl<'a> Cup<'a> {
    async fn of(database: &'a Database, format: Format, players: u8, names: &[&str]) -> Self {
        let cup = Self {
            database,
            code: "CUP".parse().unwrap(),
            organiser: account(database, "teacher").await,
        };
        let settings = TournamentSettings {
            format,
            players,
            wins_needed: 2,
            wait_seconds: 60,
        };
        let text = RuleText::of(&rules("versus"));
        assert_eq!(
            database
                .open_tournament(&cup.code, cup.organiser, settings, ("versus", &text))
                .await
                .unwrap(),
            Ok(())
        );
        for who in names {
            assert_eq!(cup.enter(who).await, Ok(()));
        }
        cup
    }

    async fn id(&self, who: &str) -> AccountId {
        account(self.database, who).await
    }

    async fn enter(&self, who: &str) -> Result<(), Reason> {
        self.database
            .enter_tournament(&self.code, self.id(who).await, false)
            .await
            .unwrap()
    }

    async fn organise(&self, act: OrganiserAct) -> Result<(), Reason> {
        self.database
            .organise(&self.code, self.organiser, &act)
            .await
            .unwrap()
    }

    async fn view(&self) -> TournamentView {
        self.database
            .tournament(&self.code)
            .await
            .unwrap()
            .unwrap()
            .view(None, false, Duration::ZERO)
    }

    async fn room(&self, number: u16) -> Code {
        self.view()
            .await
            .matches
            .iter()
            .find(|game| game.number.0 == number)
            .unwrap()
            .room()
            .unwrap()
            .clone()
    }

    /// It is stored twice, as after an answer that was lost.
    async fn win_round(&self, room: &Code, winner: &str) {
        let mut record = record(
            self.database,
            RoomKind::Tournament(self.code.clone()),
            &[(winner, 0), ("other", 0)],
            now(),
        )
        .await;
        record.bout = Some((room.clone(), Some(self.id(winner).await)));
        for _ in 0..2 {
            self.database.store(&record, b"file").await.unwrap();
        }
        self.advance(&[], false).await;
    }

    async fn win(&self, number: u16, winner: &str) {
        let room = self.room(number).await;
        self.win_round(&room, winner).await;
        self.win_round(&room, winner).await;
    }

    async fn advance(&self, present: &[&str], was_down: bool) {
        let mut accounts = Vec::new();
        for who in present {
            accounts.push(self.id(who).await);
        }
        self.database
            .advance_tournament(&self.code, &accounts, was_down)
            .await
            .unwrap();
    }

    async fn pass(&self, seconds: i64) {
        for statement in [
            "UPDATE bouts SET called = called - $1",
            "UPDATE entries SET seen = seen - $1",
        ] {
            sqlx::query(statement)
                .bind(1000 * seconds)
                .execute(&self.database.pool())
                .await
                .unwrap();
        }
    }

    async fn winners(&self) -> Vec<String> {
        let view = self.view().await;
        let winner = |game: &crate::online::protocol::MatchView| {
            view.entrant(game.winner())
                .map_or("-".into(), |entrant| entrant.name.to_string())
        };
        view.matches.iter().map(winner).collect()
    }
}

#[test]
fn it_begins_when_full_seeded_by_rating_and_each_round_counts_once() {
    on_each(async |database| {
        play_rated(&database, "cy", "ada", now()).await;
        let cup = Cup::of(&database, Format::Knockout, 3, &["ada", "bo", "bo", "cy"]).await;
        let view = cup.view().await;
        assert_eq!(
            view.entrants
                .iter()
                .map(|entrant| entrant.name.to_string())
                .collect::<Vec<_>>(),
            ["cy", "bo", "ada"]
        );
        assert_eq!(
            (view.phase, cup.enter("late").await),
            (TournamentPhase::Playing, Err(Reason::TournamentBegun))
        );
        let room = cup.room(2).await;
        cup.win_round(&room, "ada").await;
        assert_eq!(database.bout(&room).await.unwrap().unwrap().0.wins, [0, 1]);
        cup.win_round(&room, "ada").await;
        cup.win_round(&room, "bo").await;
        cup.win(3, "ada").await;
        let view = cup.view().await;
        assert_eq!(
            (view.phase, cup.winners().await),
            (TournamentPhase::Finished, vec!["ada".into(), "ada".into()])
        );
        assert_eq!(
            view.matches
                .iter()
                .map(|game| game.replays.len())
                .collect::<Vec<_>>(),
            [2, 2]
        );
    });
}

#[test]
fn a_no_show_forfeits_after_the_wait_but_never_for_the_servers_own_absence() {
    on_each(async |database| {
        let cup = Cup::of(&database, Format::RoundRobin, 3, &["ada", "bo", "cy"]).await;
        cup.pass(3600).await;
        cup.advance(&[], true).await;
        cup.pass(70).await;
        cup.advance(&["bo"], false).await;
        assert_eq!(cup.winners().await, ["-"; 3]);
        cup.pass(10).await;
        cup.advance(&["bo"], false).await;
        assert_eq!(cup.winners().await, ["bo", "-", "-"]);
        // The second wait for the same player is short.
        cup.pass(16).await;
        cup.advance(&["ada"], false).await;
        assert_eq!(cup.winners().await, ["bo", "ada", "-"]);
        cup.pass(61).await;
        cup.advance(&[], false).await;
        assert_eq!(
            cup.view().await.matches[2].state,
            MatchState::Over {
                winner: None,
                is_forfeit: true
            }
        );
    });
}

#[test]
fn the_organiser_starts_early_has_a_match_replayed_and_disqualifies() {
    on_each(async |database| {
        let cup = Cup::of(&database, Format::Knockout, 8, &["a", "b", "c", "d"]).await;
        let stranger = cup.id("a").await;
        assert_eq!(
            database
                .organise(&cup.code, stranger, &OrganiserAct::Start)
                .await
                .unwrap(),
            Err(Reason::NotOrganiser)
        );
        assert_eq!(cup.organise(OrganiserAct::Start).await, Ok(()));
        cup.win(1, "a").await;
        cup.win(2, "b").await;
        let old_final = cup.room(3).await;
        cup.win(3, "a").await;
        assert_eq!(
            cup.organise(OrganiserAct::Replay(MatchNumber(1))).await,
            Ok(())
        );
        cup.win_round(&old_final, "a").await;
        assert_eq!(cup.winners().await, ["-", "b", "-"]);
        cup.win(1, "d").await;
        assert_eq!(cup.view().await.matches[2].wins, [0, 0]);
        assert_eq!(
            cup.organise(OrganiserAct::Disqualify(name("B"))).await,
            Ok(())
        );
        let view = cup.view().await;
        assert_eq!(
            view.standings()
                .iter()
                .map(|entrant| entrant.name.to_string())
                .collect::<Vec<_>>(),
            ["d", "a", "c", "b"]
        );
        assert_eq!(view.phase, TournamentPhase::Finished);
    });
}

#[test]
fn a_banned_name_shows_in_no_bracket() {
    on_each(async |database| {
        let cup = Cup::of(&database, Format::Double, 2, &["rude", "b"]).await;
        cup.win(1, "rude").await;
        database.set_banned(&name("rude"), true).await.unwrap();
        let view = cup.view().await;
        assert!(!view.as_json().to_string().contains("rude") && view.matches[0].replays.is_empty());
    });
}
