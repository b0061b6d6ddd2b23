//! Rounds of a hundred.

use super::*;
use crate::{
    coach::bot::BuiltIn,
    game::{replay::Replay, versus::Glimpse},
    online::{
        protocol::{Identity, RoomPhase, ToClient, encode},
        server::Limits,
    },
};

/// With the server's usual limit on bots. The countdown has just ended.
fn royale(names: &[&str]) -> SimulatedRoom {
    let mut stage = SimulatedRoom::lobby(&rules("royale"), 100, 1, names);
    stage.allow_bots(Limits::USUAL.max_bots.into());
    stage.host_acts(0, HostAct::FillSeats(BuiltIn::level(3)));
    stage.start();
    stage
}

#[test]
fn a_client_gets_glimpses_of_a_crowd_and_the_keys_of_only_those_it_follows() {
    let mut stage = royale(&["ada"]);
    stage.run(5.0, &[0]);
    stage.actors[0]
        .server_session
        .round
        .as_mut()
        .unwrap()
        .follow_seats(&[7]);
    stage.run(1.0, &[0]);
    let (mut bytes, mut played) = (0, Vec::new());
    for _ in 0..100 {
        stage.pass(STEP);
        stage.play_to(0, stage.now);
        for event in stage.actors[0].take_events() {
            if let LinkEvent::Heard(message) = &event {
                bytes += encode(message).len();
                played.extend(if let ToClient::Played { seat, .. } = message {
                    Some(*seat)
                } else {
                    None
                });
            }
            stage.actors[0].hear(event);
        }
        stage.exchange();
    }
    played.dedup();
    assert_eq!(played, [7]);
    assert!(bytes / 5 < 5000, "{bytes} bytes in five seconds");
    let seats = &stage.round(0).seats;
    assert_eq!(seats.len(), 100);
    assert!(
        seats
            .iter()
            .all(|seat| seat.glimpse != Glimpse::default() || seat.card.identity.name().is_some())
    );
    assert!(
        seats
            .iter()
            .all(|seat| seat.target.is_some() || seat.standing.is_out)
    );
}

#[test]
fn bots_that_are_left_alone_finish_at_once_and_the_replay_of_all_hundred_verifies() {
    let mut stage = royale(&["ada"]);
    stage.actors[0]
        .server_session
        .round
        .as_mut()
        .unwrap()
        .follow_seats(&[99]);
    stage.bury(0, 2000);
    stage.run(6.0, &[0]);
    let placings = stage.placings(0).expect("the round is over within seconds");
    assert_eq!(
        (
            placings[0],
            placings.iter().filter(|&&placing| placing == 1).count()
        ),
        (100, 1)
    );
    assert!(stage.round(0).is_played_here(99) && !stage.round(0).is_played_here(98));
    assert!(
        (0..100)
            .map(|seat| stage.round(0).knock_outs(seat))
            .sum::<usize>()
            > 50
    );
    let replay = Replay::decode_verified(&stage.stored[0].replay.encode().unwrap()).unwrap();
    assert!(
        (60.0..600.0).contains(&replay.seconds()),
        "{}",
        replay.seconds()
    );
    let mut names: Vec<&str> = replay.rounds[0]
        .iter()
        .map(|track| track.player.rsplit('#').next().unwrap())
        .collect();
    names.sort_unstable();
    names.dedup();
    assert_eq!(names.len(), 100);
}

#[test]
fn not_even_a_flawless_player_lasts_ten_minutes_of_royale() {
    let rules = rules("royale");
    let mut world = crate::game::sim::bare_world();
    let game =
        crate::game::replay::Game::start(&mut world, &crate::game::sim::Setup::new(&rules, 1));
    let mut pilot = BuiltIn::level(4)
        .opponent()
        .pilot(&rules, 1, false)
        .unwrap();
    pilot
        .play(&mut world, game, rules.rate().tick_at(600), u32::MAX)
        .unwrap();
    let field = game.view(&world);
    assert!(
        field.ending().is_some() && field.seconds() > 360,
        "{}",
        field.seconds()
    );
}

#[test]
fn a_filler_gives_its_seat_to_whoever_comes_once_it_is_not_playing() {
    let mut stage = SimulatedRoom::lobby(&rules("versus"), 3, 1, &["ada"]);
    stage.host_acts(0, HostAct::FillSeats(BuiltIn::level(2)));
    let fillers = |stage: &SimulatedRoom| {
        stage
            .view(0)
            .members
            .iter()
            .filter(|member| matches!(member.identity, Identity::Filler(..)))
            .count()
    };
    assert_eq!(fillers(&stage), 2);
    stage.join(person("bo"));
    assert_eq!((fillers(&stage), stage.view(0).seated().count()), (1, 3));
    stage.start();
    let late = stage.join(person("cy"));
    assert!(stage.actors[late].server_session.you().unwrap().is_waiting);
    stage.host_acts(0, HostAct::CallOff);
    assert_eq!(
        (fillers(&stage), stage.view(0).phase),
        (0, RoomPhase::Lobby)
    );
    assert!(stage.actors[late].server_session.you().unwrap().is_seated);
    assert!(stage.stored.is_empty() && stage.reasons(1) == [Reason::CalledOff]);
}

#[test]
fn the_first_pupil_to_come_does_not_start_a_royale_that_the_teacher_watches() {
    let mut stage = SimulatedRoom::lobby(&rules("royale"), 3, 1, &["teacher", "pupil"]);
    stage.act(0, Act::Sit(false));
    stage.host_acts(0, HostAct::FillSeats(BuiltIn::level(2)));
    stage.act(1, Act::Ready(true));
    assert_eq!(stage.view(0).phase, RoomPhase::Lobby);
    stage.host_acts(0, HostAct::Start);
    assert_eq!(stage.view(0).phase, RoomPhase::Round);
}

#[test]
fn a_follower_that_reconnects_is_sent_what_it_has_missed() {
    let mut stage = royale(&["ada", "bo"]);
    stage.actors[0]
        .server_session
        .round
        .as_mut()
        .unwrap()
        .follow_seats(&[50]);
    stage.run(2.0, &[0, 1]);
    stage.cut(0);
    stage.run(2.0, &[0, 1]);
    stage.actors[0].connect();
    stage.run(2.0, &[0, 1]);
    stage.act(0, Act::GiveUp);
    stage.act(1, Act::GiveUp);
    stage.run(5.0, &[]);
    assert!(stage.placings(0).is_some() && stage.round(0).is_played_here(50));
}
