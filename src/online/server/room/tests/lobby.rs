//! Seats, the host, and the way through a match.

use super::*;
use crate::{
    coach::bot::BuiltIn,
    game::{replay::Team, versus::Handicap},
    online::protocol::{
        Act, Guest, HostAct, Identity, Reason, RoomPhase, RoomSettings, RuleText, ToServer,
    },
};

fn lobby(seats: u8, names: &[&str]) -> SimulatedRoom {
    SimulatedRoom::lobby(&rules("versus"), seats, 1, names)
}

#[test]
fn a_full_room_takes_spectators_up_to_its_limit_and_no_bots() {
    let mut stage = lobby(2, &["a", "b", "c"]);
    let bot = stage.join(Guest::bot("bot".parse().unwrap()));
    let late = ["d", "e"].map(|name| stage.join(person(name)));
    assert_eq!(
        [bot, late[0], late[1]].map(|index| stage.reasons(index)),
        [vec![Reason::RoomFull], vec![], vec![Reason::RoomFull]]
    );
    assert_eq!(
        stage
            .view(0)
            .members
            .iter()
            .map(|member| member.is_seated)
            .collect::<Vec<_>>(),
        [true, true, false, false]
    );
    stage.deliver(1, ToServer::Leave);
    stage.act(2, Act::Sit(true));
    assert_eq!(
        stage
            .view(0)
            .seated()
            .map(|member| member.id)
            .collect::<Vec<_>>(),
        [stage.id(0), stage.id(2)]
    );
}

#[test]
fn only_the_host_sets_the_room_up_and_within_limits() {
    let mut stage = lobby(4, &["host", "b", "c"]);
    let wild = RoomSettings {
        title: format!("\u{202e}<b>{}", "x".repeat(99)),
        seats: 1,
        wins_needed: 200,
        is_listed: false,
        ..RoomSettings::default()
    };
    for act in [
        HostAct::Configure(wild.clone()),
        HostAct::AddBot(BuiltIn::level(1)),
        HostAct::Start,
        HostAct::Remove(stage.id(0)),
    ] {
        stage.host_acts(1, act);
        assert_eq!(stage.reasons(1), [Reason::NotHost]);
    }
    stage.host_acts(0, HostAct::Configure(wild));
    stage.host_acts(
        0,
        HostAct::Arrange {
            member: stage.id(1),
            team: None,
            handicap: Handicap {
                attack_percent: u32::MAX,
            },
        },
    );
    let view = stage.view(2);
    assert_eq!(
        view.settings,
        RoomSettings {
            title: format!("<b>{}", "x".repeat(27)),
            seats: 3,
            wins_needed: 9,
            is_listed: false,
            ..RoomSettings::default()
        }
    );
    assert_eq!(
        (
            view.members[1].handicap.attack_percent,
            stage.room.listing()
        ),
        (200, None)
    );
}

#[test]
fn new_rules_reach_everybody_who_then_has_to_get_ready_again() {
    let mut stage = lobby(3, &["host", "b"]);
    stage.act(1, Act::Ready(true));
    stage.host_acts(0, HostAct::ChooseRules(RuleText::of(&rules("pentomino"))));
    assert_eq!(
        stage.actors[1].server_session.rules,
        Some(rules("pentomino"))
    );
    stage.host_acts(0, HostAct::Start);
    assert_eq!(stage.reasons(0), [Reason::NotReady]);
    stage.act(1, Act::Ready(true));
    stage.host_acts(0, HostAct::Start);
    assert_eq!(stage.round(1).rules.name(), "pentomino");
    stage.host_acts(0, HostAct::ChooseRules(RuleText::of(&rules("versus"))));
    assert_eq!(stage.reasons(0), [Reason::NotNow]);
}

#[test]
fn a_person_takes_over_from_a_host_who_leaves_or_stays_away() {
    let mut stage = lobby(8, &["first"]);
    stage.join(Guest::bot("bot".parse().unwrap()));
    let [second, third] = ["second", "third"].map(|name| stage.join(person(name)));
    stage.deliver(0, ToServer::Leave);
    stage.cut(second);
    stage.run(29.0, &[]);
    assert_eq!(stage.view(third).host, Some(stage.id(second)));
    stage.run(1.5, &[]);
    assert!(stage.actors[third].server_session.is_host());
}

#[test]
fn whoever_is_removed_hears_why_and_stays_out() {
    let mut stage = lobby(4, &["host", "Pest"]);
    stage.host_acts(0, HostAct::Remove(stage.id(1)));
    let again = stage.join(person("pest"));
    assert_eq!(
        [stage.reasons(1), stage.reasons(again)],
        [[Reason::Removed]; 2]
    );
    assert_eq!(stage.view(0).members.len(), 1);
}

#[test]
fn a_team_wins_together_and_cannot_play_against_nobody() {
    let mut stage = lobby(3, &["a", "b", "c"]);
    let join_team = |stage: &mut SimulatedRoom, index: usize, team: u8| {
        stage.host_acts(
            0,
            HostAct::Arrange {
                member: stage.id(index),
                team: Some(Team(team)),
                handicap: Handicap::default(),
            },
        );
    };
    for index in 0..3 {
        join_team(&mut stage, index, 0);
    }
    stage.host_acts(0, HostAct::Start);
    assert_eq!(stage.reasons(0), [Reason::NeedsOpponent]);
    join_team(&mut stage, 1, 1);
    stage.start();
    for (index, tick) in [(0, 0), (1, 500)] {
        stage.bury(index, tick);
    }
    stage.run(2.0, &[0, 1, 2]);
    assert_eq!(stage.placings(0), Some(vec![1, 2, 1]));
}

#[test]
fn rounds_follow_by_themselves_until_the_match_is_won_and_a_rematch_needs_everybody() {
    let mut stage = SimulatedRoom::lobby(&rules("versus"), 4, 2, &["a", "b"]);
    stage.act(1, Act::Ready(true));
    stage.host_acts(0, HostAct::Start);
    for (ordinal, loser) in [(1, 0), (2, 1), (3, 0)] {
        assert_eq!(stage.round(0).ordinal, ordinal);
        stage.act(loser, Act::GiveUp);
        stage.run(0.1, &[]);
        assert_eq!(
            stage.round(0).outcome.as_ref().unwrap().is_match_over,
            ordinal == 3
        );
        stage.run(7.0, &[]);
    }
    let seeds: std::collections::BTreeSet<u64> = stage
        .stored
        .iter()
        .map(|record| record.replay.first().setup.seed)
        .collect();
    assert_eq!(seeds.len(), 3);
    stage.act(0, Act::Ready(true));
    assert_eq!(stage.view(0).phase, RoomPhase::Lobby);
    stage.act(1, Act::Ready(true));
    assert_eq!(
        (stage.view(0).phase, stage.round(0).ordinal),
        (RoomPhase::Round, 1)
    );
}

#[test]
fn the_servers_bots_play_and_are_limited_and_keep_no_room_open() {
    let mut stage = lobby(8, &["host"]);
    let [slow, heavy, rank] =
        ["bot-1", "bot-6", "rank-a"].map(|name| BuiltIn::named(name).unwrap());
    for bot in [slow, heavy, rank, slow] {
        stage.host_acts(0, HostAct::AddBot(bot));
    }
    assert_eq!(stage.reasons(0), [Reason::TooManyBots; 2]);
    assert_eq!(stage.view(0).members[2].identity, Identity::HouseBot(rank));
    stage.host_acts(0, HostAct::Start);
    assert_eq!(stage.room.services.bots.available_permits(), 0);
    // They think on other threads, which need real time.
    while stage
        .room
        .round
        .as_ref()
        .unwrap()
        .referee
        .field(2)
        .score
        .pieces
        < 3
    {
        stage.run(0.05, &[0]);
        std::thread::sleep(Duration::from_millis(5));
    }
    stage.deliver(0, ToServer::Leave);
    assert!(stage.room.is_deserted());
}

#[test]
fn chat_is_one_plain_line_under_its_speakers_name() {
    let mut stage = lobby(2, &["<b>'x'", "b"]);
    stage.actors[1].server_session.take_news();
    for text in ["\u{200b} ", "hi\n<i>\u{1b}there"] {
        stage.act(0, Act::Say(text.into()));
    }
    let news = stage.actors[1].server_session.take_news();
    assert!(
        matches!(&news[..], [News::Chat { from: Identity::Person(name), text }] if name.to_string() == "<b>'x'" && text == "hi <i>there"),
        "{news:?}"
    );
}

#[test]
fn a_change_of_the_teams_the_length_or_the_listing_clears_readiness_and_one_of_the_title_does_not()
{
    let mut stage = lobby(3, &["host", "b"]);
    let base = settings(3, 1);
    let changes = [
        (
            HostAct::Configure(RoomSettings {
                title: "new".into(),
                ..base.clone()
            }),
            true,
        ),
        (
            HostAct::Arrange {
                member: stage.id(1),
                team: Some(Team(1)),
                handicap: Handicap::default(),
            },
            false,
        ),
        (
            HostAct::Arrange {
                member: stage.id(0),
                team: None,
                handicap: Handicap {
                    attack_percent: 200,
                },
            },
            false,
        ),
        (
            HostAct::Configure(RoomSettings {
                wins_needed: 5,
                ..base.clone()
            }),
            false,
        ),
        (
            HostAct::Configure(RoomSettings {
                wins_needed: 5,
                is_listed: false,
                ..base
            }),
            false,
        ),
        (HostAct::ChooseRules(RuleText::of(&rules("league"))), false),
    ];
    for (change, stays_ready) in changes {
        stage.act(1, Act::Ready(true));
        stage.host_acts(0, change.clone());
        assert_eq!(stage.view(1).members[1].is_ready, stays_ready, "{change:?}");
    }
}

#[test]
fn a_seated_player_takes_over_from_the_host_before_an_earlier_watcher() {
    let mut stage = lobby(4, &["host", "watcher", "player"]);
    stage.act(1, Act::Sit(false));
    stage.deliver(0, ToServer::Leave);
    stage.exchange();
    assert!(stage.actors[2].server_session.is_host());
}

#[test]
fn when_a_player_has_left_the_rest_are_told_and_can_have_their_rematch() {
    let mut stage = SimulatedRoom::playing(&["a", "b", "c"]);
    for index in [0, 1] {
        stage.act(index, Act::GiveUp);
    }
    stage.run(0.1, &[]);
    stage.actors[0].server_session.take_news();
    stage.deliver(2, ToServer::Leave);
    stage.exchange();
    let news = stage.actors[0].server_session.take_news();
    assert!(
        matches!(&news[..], [News::Left(who)] if *who == person("c").identity()),
        "{news:?}"
    );
    for index in [0, 1] {
        stage.act(index, Act::Ready(true));
    }
    assert_eq!(
        (stage.view(0).phase, stage.round(0).seats.len()),
        (RoomPhase::Round, 2)
    );
}

#[test]
fn a_game_that_is_started_again_takes_back_its_seat_and_its_round() {
    for has_server_noticed in [true, false] {
        let mut stage = SimulatedRoom::playing(&["a", "b"]);
        stage.run(2.0, &[0, 1]);
        let id = stage.id(0);
        if has_server_noticed {
            stage.cut(0);
        }
        let again = stage.join(person("A"));
        assert_eq!(
            (
                stage.view(1).members.len(),
                stage.id(again),
                stage.round(again).own
            ),
            (2, id, Some(0))
        );
        stage.bury(1, 0);
        stage.run(2.0, &[1, again]);
        assert_eq!(stage.placings(again), Some(vec![1, 2]));
    }
}

#[test]
fn a_round_is_private_if_its_room_is_in_no_list() {
    for is_listed in [true, false] {
        let config = RoomConfig::hosted(
            &RoomSettings {
                is_listed,
                ..settings(2, 1)
            },
            &rules("versus"),
        );
        let mut stage = SimulatedRoom::of(config, &["a", "b"]);
        stage.start();
        stage.act(0, Act::GiveUp);
        stage.run(0.1, &[]);
        assert_eq!(stage.stored[0].is_private, !is_listed);
    }
}
