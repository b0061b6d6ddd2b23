//! Getting into a room, and what one room can do to the others.

use super::*;
use crate::{
    coach::bot::BuiltIn,
    online::protocol::{
        Act, BoardName, Code, HostAct, JoinRequest, Reason, RoomPlan, RoomSettings, RuleText,
        decode, encode,
    },
};

#[tokio::test]
async fn past_a_limit_only_the_newcomer_is_turned_away() {
    let folder = TempDir::new().unwrap();
    let two = 2.try_into().unwrap();
    let cases = [
        (
            Limits {
                max_connections_per_address: two,
                ..Limits::USUAL
            },
            Reason::TooManyConnections,
        ),
        (
            Limits {
                max_connections: two,
                ..Limits::USUAL
            },
            Reason::ServerFull,
        ),
        (
            Limits {
                max_rooms: two,
                ..Limits::USUAL
            },
            Reason::TooManyRooms,
        ),
    ];
    for (limits, reason) in cases {
        let server = start_in(&folder, limits).await;
        let [mut a, mut b] = ["a", "b"].map(|name| Client::new(&server, name, room(name, 2, 9)));
        tokio::join!(a.entered(), b.entered());
        assert_eq!(
            Client::new(&server, "c", room("c", 2, 9)).refusal().await,
            reason
        );
        for _ in 0..20 {
            a.server_session.act(Act::Say("spam".into()));
        }
        assert_eq!(a.refusal().await, Reason::TooFast);
        let ((), goodbye) = tokio::join!(server.stop(), b.refusal());
        assert_eq!((goodbye, b.drops), (Reason::Stopping, 0));
    }
}

#[tokio::test]
async fn a_wish_that_cannot_be_granted_says_why() {
    let folder = TempDir::new().unwrap();
    let server = start_in(&folder, Limits::USUAL).await;
    let settings = RoomSettings {
        title: String::new(),
        seats: 2,
        wins_needed: 1,
        is_listed: true,
        ..RoomSettings::default()
    };
    let naming_a_file = RoomPlan {
        settings,
        rules: decode(&encode(&("mine", "(extends: \"versus\")"))).unwrap(),
    };
    let cases = [
        (
            JoinRequest::Room {
                code: Code::fresh(),
                or_make: None,
            },
            Reason::NoSuchRoom,
        ),
        (JoinRequest::Return(Code::fresh()), Reason::RoomGone),
        (
            JoinRequest::Ranked(BoardName("versus".into())),
            Reason::NotRanked,
        ),
        (JoinRequest::Make(naming_a_file), Reason::BadRules),
    ];
    for (join_request, reason) in cases {
        assert_eq!(
            Client::new(&server, "a", join_request).refusal().await,
            reason
        );
    }
}

#[tokio::test]
async fn every_way_of_trying_a_private_code_is_counted_and_a_listed_room_is_not() {
    let folder = TempDir::new().unwrap();
    let server = start_in(
        &folder,
        Limits {
            max_code_tries_per_minute: 3.try_into().unwrap(),
            ..Limits::USUAL
        },
    )
    .await;
    let JoinRequest::Room {
        or_make: Some(plan),
        ..
    } = room("x", 2, 9)
    else {
        unreachable!()
    };
    let mut codes = Vec::new();
    let mut hosts = Vec::new();
    for (name, is_listed) in [("private", false), ("listed", true)] {
        let plan = RoomPlan {
            settings: RoomSettings {
                is_listed,
                ..plan.settings.clone()
            },
            ..plan.clone()
        };
        let mut host = Client::new(&server, name, JoinRequest::Make(plan));
        codes.push(
            host.until(|server_session, _| Some(server_session.room.as_ref()?.code.clone()))
                .await,
        );
        hosts.push(host);
    }
    assert!(!codes[0].can_be_guessed());
    let enter = |code: &Code| JoinRequest::Room {
        code: code.clone(),
        or_make: None,
    };
    let tries = [
        (enter(&Code::fresh_secret()), Reason::NoSuchRoom),
        (JoinRequest::Return(Code::fresh_secret()), Reason::RoomGone),
        (JoinRequest::Return(codes[0].clone()), Reason::Lost),
        (JoinRequest::Return(codes[0].clone()), Reason::TooManyTries),
        (enter(&codes[0]), Reason::TooManyTries),
        (room("guess", 2, 9), Reason::TooManyTries),
    ];
    for (join_request, reason) in tries {
        assert_eq!(
            Client::new(&server, "guesser", join_request)
                .refusal()
                .await,
            reason
        );
    }
    Client::new(&server, "guesser", enter(&codes[1]))
        .entered()
        .await;
}

#[tokio::test]
async fn a_room_under_rules_that_take_too_much_work_holds_up_no_other_even_on_one_thread() {
    let folder = TempDir::new().unwrap();
    let server = start_in(&folder, Limits::USUAL).await;
    let rules = RuleText::of(&crate::game::sim::tests::heavy_cascade());
    let settings = RoomSettings {
        title: String::new(),
        seats: 7,
        wins_needed: 9,
        is_listed: true,
        ..RoomSettings::default()
    };
    let mut host = Client::new(
        &server,
        "host",
        JoinRequest::Make(RoomPlan { settings, rules }),
    );
    host.entered().await;
    host.server_session.act(Act::Sit(false));
    for _ in 0..6 {
        host.server_session
            .act(Act::Host(HostAct::AddBot(BuiltIn::level(5))));
    }
    host.server_session.act(Act::Host(HostAct::Start));
    host.until(|server_session, _| server_session.round.as_ref().map(drop))
        .await;
    let [mut one, mut two] =
        ["one", "two"].map(|name| Client::new(&server, name, room("other", 2, 3)));
    let overworked = |server_session: &ServerSession, _: &[News]| {
        let seats = &server_session.round.as_ref()?.seats;
        (seats
            .iter()
            .filter(|seat| seat.standing.forfeit == Some(Reason::TooMuchWork))
            .count()
            >= 5)
            .then_some(())
    };
    let (outcome, other, ()) = tokio::join!(one.outcome(), two.outcome(), host.until(overworked));
    assert_eq!((outcome, one.drops + two.drops), (other, 0));
    assert_eq!(server.hub.check_health().await, Ok(()));
}
