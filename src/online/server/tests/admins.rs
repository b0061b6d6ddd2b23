//! What an admin can do from the game, and nobody else.

use super::*;
use crate::online::protocol::{AdminAct, AdminView, BoardName, Doing, PublishAct, Question};

impl Client {
    async fn ask(&mut self, question: Question) -> Answer {
        self.server_session.ask(question);
        self.answer().await
    }

    async fn moderate(&mut self, act: AdminAct) -> AdminView {
        let Answer::Admin(view) = self.ask(Question::Admin(act)).await else {
            panic!("another answer")
        };
        view
    }
}

async fn signed_in(server: &Server, name: &str) -> Client {
    let mut client = Client::at(
        Destination::at(server.public().clone()),
        name,
        Arc::new(OneToken(token_of(name))),
    );
    client.signed_in().await.unwrap();
    client
}

#[tokio::test(flavor = "multi_thread")]
async fn only_an_admin_bans_removes_closes_and_invites_on_any_server_of_the_community() {
    let folder = TempDir::new().unwrap();
    for url in fresh_databases(&folder).await {
        let config = Config {
            owner: "Teacher".parse().ok(),
            ..config(url)
        };
        let [east, west] = [
            Server::start(&config).await.unwrap(),
            Server::start(&config).await.unwrap(),
        ];
        let mut admin = signed_in(&east, "teacher").await;
        let [mut a, mut b] = ["a", "b"].map(|name| Client::new(&west, name, room("club", 2, 1)));
        let (outcome, _) = tokio::join!(a.outcome(), b.outcome());
        a.server_session.ask(Question::Admin(AdminAct::Invite(1)));
        assert_eq!(a.refusal().await, Reason::NotAdmin);

        assert!(
            admin
                .moderate(AdminAct::Invite(5))
                .await
                .invitation
                .is_some()
        );
        assert_eq!(
            admin
                .moderate(AdminAct::Remove(outcome.game.clone(), true))
                .await
                .removed
                .len(),
            1
        );
        assert_eq!(
            east.hub.replay(&outcome.game).await,
            Err(Reason::NoSuchReplay)
        );
        admin
            .moderate(AdminAct::CloseRoom("club".parse().unwrap()))
            .await;
        assert_eq!(a.refusal().await, Reason::RoomClosed);
        assert_eq!(
            admin
                .moderate(AdminAct::Ban("a".parse().unwrap(), true))
                .await
                .banned
                .len(),
            1
        );
        assert_eq!(a.refusal().await, Reason::Banned);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_published_mode_gets_a_leaderboard_that_a_new_version_does_not_change() {
    let folder = TempDir::new().unwrap();
    for url in fresh_databases(&folder).await {
        let server = Server::start(&Config {
            owner: "ada".parse().ok(),
            ..config(url)
        })
        .await
        .unwrap();
        let mut ada = signed_in(&server, "ada").await;
        let publish = |seconds: u32| {
            let rules = written_rules(&format!(
                "(extends: \"modern\", goal: Seconds({seconds}), ranking: Score)"
            ));
            Question::Publishing(PublishAct::Publish(RuleText::of(&rules)))
        };
        let Answer::Modes(modes) = ada.ask(publish(2)).await else {
            panic!("another answer")
        };
        let name = BoardName::of_mode(modes[0].id);
        assert_eq!(server.hub.board(&name).await, Err(Reason::NotRanked));
        assert!(
            ada.moderate(AdminAct::GiveLeaderboard(modes[0].id, true))
                .await
                .modes[0]
                .has_leaderboard
        );
        ada.ask(publish(500)).await;
        let outcome = Client::new(&server, "bo", JoinRequest::Ranked(name.clone()))
            .outcome()
            .await;
        assert_eq!(outcome.place.map(|place| place.number), Some(1));
        for is_open in [true, false] {
            if !is_open {
                ada.moderate(AdminAct::GiveLeaderboard(modes[0].id, false))
                    .await;
            }

            let boards = server.hub.boards().await.unwrap();
            let own: Vec<_> = boards
                .iter()
                .filter(|card| card.name.mode().is_some())
                .collect();
            assert_eq!((own.len(), own[0].open), (1, is_open));
            let card = server.hub.board(&own[0].name).await.unwrap();
            assert_eq!(
                server.hub.leaderboard(&card, true, 9).await.unwrap().len(),
                1
            );
        }
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn the_hall_lists_who_is_on_but_nobody_in_a_private_room() {
    let folder = TempDir::new().unwrap();
    let server = start_in(&folder, Limits::USUAL).await;
    let mut private = room("secret", 2, 1);
    if let JoinRequest::Room {
        or_make: Some(plan),
        ..
    } = &mut private
    {
        plan.settings.is_listed = false;
    }
    let mut people = Vec::new();
    for (name, wish) in [
        ("hidden", private),
        ("host", room("club", 2, 1)),
        ("keen", JoinRequest::Quick { paired: None }),
    ] {
        let guest = Guest::person(name.parse().unwrap(), Default::default());
        let mut client = Client::of(
            guest,
            Destination::at(server.public().clone()),
            Arc::new(OneToken(token_of(name))),
        );
        client.server_session.enter(&mut client.world, wish);
        client.entered().await;
        client.ask(Question::Hall).await;
        people.push(client);
    }
    let expected = [
        ("keen", Doing::Seeking),
        ("host", Doing::InRoom("club".parse().unwrap())),
    ];
    assert_eq!(
        server.hub.people.list(),
        expected.map(|(name, doing)| (name.parse().unwrap(), doing))
    );
}
