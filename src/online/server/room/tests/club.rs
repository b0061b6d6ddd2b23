//! Rooms that run themselves.

use super::*;
use crate::online::protocol::{Identity, JoinRequest, RatingRange, RoomPhase};

fn room_of(names: &[&str], change: impl FnOnce(&mut RoomSettings)) -> SimulatedRoom {
    let mut settings = settings(8, 1);
    change(&mut settings);
    SimulatedRoom::of(RoomConfig::hosted(&settings, &rules("versus")), names)
}

#[test]
fn a_countdown_needs_most_of_those_present_and_starts_without_the_rest() {
    let mut stage = room_of(&["host", "a", "b", "c"], |settings| {
        settings.starts_with = Some(2)
    });
    for (index, counts_down) in [(1, false), (2, false), (3, true)] {
        stage.act(index, Act::Ready(true));
        assert_eq!(stage.view(0).starts_at.is_some(), counts_down);
    }
    stage.run(10.0, &[]);
    stage.act(3, Act::Ready(false));
    assert_eq!(stage.view(0).starts_at, None);
    stage.act(3, Act::Ready(true));
    stage.run(19.5, &[]);
    assert_eq!(stage.view(0).phase, RoomPhase::Lobby);
    stage.run(1.0, &[]);
    assert_eq!((stage.round(0).seats.len(), stage.round(0).own), (3, None));
}

#[test]
fn a_host_is_replaced_only_after_keeping_somebody_waiting() {
    let mut stage = room_of(&["host", "a"], |_| {});
    stage.run(300.0, &[]);
    stage.act(1, Act::Ready(true));
    stage.run(100.0, &[]);
    stage.act(0, Act::Say("soon".into()));
    stage.run(119.0, &[]);
    assert_eq!(stage.view(0).host, Some(stage.id(0)));
    stage.run(2.0, &[]);
    assert_eq!(stage.view(0).host, Some(stage.id(1)));
    let news = stage.actors[0].server_session.take_news();
    assert!(
        matches!(news.last(), Some(News::NewHost(Identity::Person(name))) if name.to_string() == "a")
    );
    stage.host_acts(1, HostAct::Remove(stage.id(0)));
    stage.act(0, Act::Say("back".into()));
    assert_eq!(
        (stage.view(0).host, stage.reasons(1)),
        (Some(stage.id(0)), vec![Reason::NotHost])
    );
}

#[test]
fn a_kick_lasts_ten_minutes() {
    let mut stage = room_of(&["host", "a"], |_| {});
    stage.host_acts(0, HostAct::Remove(stage.id(1)));
    for (seconds, is_let_in) in [(599, false), (2, true)] {
        stage.pass(Duration::from_secs(seconds));
        let again = stage.join(person("a"));
        assert_eq!(stage.actors[again].server_session.room.is_some(), is_let_in);
    }
}

#[test]
fn somebody_outside_the_range_of_ratings_can_only_watch() {
    let mut stage = room_of(&["host", "a"], |_| {});
    let ratings = RatingRange {
        lowest: Some(1600),
        highest: None,
    };
    stage.host_acts(
        0,
        HostAct::Configure(RoomSettings {
            ratings,
            ..settings(8, 1)
        }),
    );
    stage.act(1, Act::Sit(true));
    assert_eq!(
        (stage.view(1).seated().count(), stage.reasons(1)),
        (0, vec![Reason::OutOfRange])
    );
    let bot = stage.join(Guest::bot("b".parse().unwrap()));
    assert_eq!(stage.reasons(bot), [Reason::OutOfRange]);
}

#[test]
fn teams_differ_by_one_player_at_most() {
    let mut stage = room_of(&["a", "b", "c", "d", "e", "f", "g"], |_| {});
    let teams = |stage: &SimulatedRoom| {
        stage
            .view(0)
            .seated()
            .map(|member| member.team.map(|team| team.0))
            .collect::<Vec<_>>()
    };
    stage.host_acts(0, HostAct::SplitTeams(3));
    assert_eq!(teams(&stage), [0, 1, 2, 2, 1, 0, 0].map(Some));
    stage.host_acts(0, HostAct::SplitTeams(1));
    assert_eq!(teams(&stage), [None; 7]);
}

#[test]
fn the_tally_outlasts_a_visit_to_the_hall() {
    let mut stage = SimulatedRoom::playing(&["a", "b"]);
    stage.act(1, Act::GiveUp);
    stage.run(1.0, &[0]);
    let code = stage.view(0).code.clone();
    let actor = &mut stage.actors[0];
    actor.server_session.leave(&mut actor.world);
    actor.server_session.enter(
        &mut actor.world,
        JoinRequest::Room {
            code,
            or_make: None,
        },
    );
    stage.exchange();
    assert_eq!(
        stage
            .view(1)
            .members
            .iter()
            .map(|member| member.wins)
            .collect::<Vec<_>>(),
        [0, 1]
    );
}

#[test]
fn a_big_screen_takes_neither_its_owners_place_nor_a_seat_nor_the_room() {
    let mut stage = room_of(&["ada"], |_| {});
    let screen = stage.join(Guest {
        is_screen: true,
        ..person("ada")
    });
    stage.act(screen, Act::Sit(true));
    assert_eq!(
        (stage.view(0).members.len(), stage.view(0).seated().count()),
        (2, 1)
    );
    let actor = &mut stage.actors[0];
    actor.server_session.leave(&mut actor.world);
    stage.exchange();
    assert_eq!(stage.view(screen).host, None);
}
