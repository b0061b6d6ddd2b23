//! A club's evening, on a server that the game itself hosts on loopback.

use std::ops::Fn;

use bevy::input::keyboard::KeyCode::*;

use super::*;
use crate::{
    client::{
        online::{Online, OnlineRequest, RoomPresets, Spotlight},
        play::Viewer,
    },
    online::{connection::Destination, protocol::TournamentPhase},
};

impl Rig {
    fn in_the_hall(name: &str) -> Self {
        let mut rig = Self::hosting_a_room(name);
        rig.keys(&[Escape])
            .agree()
            .soon("hall", |rig| rig.screen() == "Menu/Hall");
        rig
    }

    fn soon_on(&mut self, screen: &str) -> &mut Self {
        self.soon(screen, |rig| rig.screen() == screen)
    }

    fn drop_until_out(&mut self) -> &mut Self {
        self.soon("a top-out", |rig| {
            let round = rig
                .keys(&[Space])
                .get::<Online>()
                .server_session
                .round
                .as_ref();
            round.unwrap().own_seat().unwrap().standing.is_out
        })
    }
}

/// Runs all the windows' frames by turns.
fn together(rigs: &mut [&mut Rig], what: &str, holds: impl Fn(&mut [&mut Rig]) -> bool) {
    let deadline = std::time::Instant::now() + Duration::from_secs(90);
    while !holds(rigs) {
        assert!(
            std::time::Instant::now() < deadline,
            "no {what}: {:?}",
            rigs.iter_mut().map(|rig| rig.screen()).collect::<Vec<_>>()
        );
        std::thread::sleep(Duration::from_millis(4));
        rigs.iter_mut().for_each(|rig| _ = rig.frame(16));
    }
}

#[test]
fn a_royale_is_kept_whole_and_can_be_watched_from_any_seat() {
    let mut rig = Rig::in_the_hall("Ada");
    rig.choose("hall.royale")
        .soon("a room", |rig| rig.members() == 1);
    rig.choose("room.ready")
        .choose("room.fill")
        .soon("a full room", |rig| rig.members() == 100)
        .soon_on("Playing/Running");

    rig.drop_until_out()
        .soon_on("GameOver/Summary")
        .soon("results", |rig| rig.shows("of 100"));
    let seats_kept = |rig: &mut Rig| {
        let home = &rig.settle().get::<crate::client::base::UserFolder>().0;
        let files = std::fs::read_dir(home.0.join("replays"))
            .unwrap()
            .flatten()
            .filter(|file| file.path().extension().is_some_and(|end| end == "chagok"));
        files
            .map(|file| {
                crate::game::replay::Replay::read(&file.path())
                    .unwrap()
                    .rounds[0]
                    .len()
            })
            .collect::<Vec<_>>()
    };
    rig.soon("the whole round on disk", |rig| seats_kept(rig) == [100]);
    rig.wait(1000).keys(&[KeyW]).soon_on("Menu/Viewer");
    let winner = rig.get::<Viewer>().seat;
    rig.reach("watch.seat")
        .keys(&[ArrowRight])
        .soon("glimpses", |rig| rig.get::<Viewer>().glimpses.len() == 100);
    assert_eq!(rig.get::<Viewer>().seat, (winner + 1) % 100);
    assert!(!rig.noticed("notice.mismatch"));
}

#[test]
fn somebody_who_is_out_watches_and_practises_and_is_brought_back_for_the_results() {
    let mut host = Rig::hosting_a_room("Ada");
    let mut guest = Rig::guest_of(&host, "Bo");
    together(&mut [&mut host, &mut guest], "guest", |rigs| {
        rigs[0].members() == 2 && rigs[1].members() == 2
    });
    assert!(host.wait(48).shows("Bo has come in"));
    host.choose("room.add-bot")
        .soon("a bot", |rig| rig.members() == 3);
    guest
        .soon("a bot", |rig| rig.members() == 3)
        .choose("room.ready")
        .choose("room.practise")
        .soon_on("Playing/Running");
    assert!(guest.session().plan.purpose.is_warm_up());
    host.choose("room.start");
    together(&mut [&mut host, &mut guest], "round", |rigs| {
        rigs.iter_mut()
            .all(|rig| rig.screen() == "Playing/Running" && rig.session().plan.purpose.is_online())
    });
    guest
        .drop_until_out()
        .soon("a place", |rig| rig.shows("#3 of 3"));
    guest.keys(&[ArrowRight]);
    assert_eq!(guest.get::<Spotlight>().seats, [2]);
    guest
        .keys(&[KeyP])
        .soon_on("Playing/Running")
        .keys(&[Space]);
    assert_eq!((guest.pieces(), guest.contest().is_solo()), (1, true));
    guest.keys(&[Escape]).soon("the round", |rig| {
        rig.screen() == "Playing/Running" && !rig.contest().is_solo()
    });
    guest
        .keys(&[KeyP])
        .soon("practice", |rig| rig.contest().is_solo());
    host.drop_until_out();
    guest.soon_on("GameOver/Summary");
    assert_eq!(guest.verdict().replay.rounds[0].len(), 3);
}

#[test]
fn a_preset_opens_the_same_room_after_a_restart() {
    let mut rig = Rig::hosting_a_room("Ada");
    let settings = |rig: &Rig| {
        rig.get::<Online>()
            .server_session
            .room
            .as_ref()
            .map(|room| room.settings.clone())
    };
    rig.reach("room.lowest-rating")
        .keys(&[ArrowRight])
        .soon("a range", |rig| {
            settings(rig).unwrap().ratings.lowest.is_some()
        });
    let saved = settings(&rig);
    rig.choose("room.save-preset")
        .keys(&[Escape])
        .agree()
        .soon_on("Menu/Hall");
    rig.choose(&format!("UsePreset({:?})", saved.as_ref().unwrap().title))
        .soon("a room", |rig| rig.members() == 1);
    assert_eq!(settings(&rig), saved);
    rig.settle();
    assert_eq!(
        Some(&rig.relaunch().get::<RoomPresets>().rooms[0].settings),
        saved.as_ref()
    );
}

#[test]
fn a_tournament_takes_its_players_and_its_big_screen_from_start_to_finish() {
    let mut host = Rig::in_the_hall("Ada");
    host.choose("hall.new-tournament")
        .until("Menu/NewTournament");
    host.reach("lobby.rounds")
        .keys(&[ArrowLeft])
        .choose("cup.open")
        .soon("a tournament", |rig| rig.is_on("cup.enter"));
    host.keys(&[Enter]);
    let tournament = host
        .get::<Online>()
        .server_session
        .tournament()
        .map(|view| view.code.clone());
    let (mut guest, mut screen) = (Rig::named("Bo"), Rig::new());
    for (rig, is_screen) in [(&mut guest, false), (&mut screen, true)] {
        let destination = Destination {
            tournament: tournament.clone(),
            is_screen,
            ..host.own_server()
        };
        rig.app
            .world_mut()
            .write_message(OnlineRequest::Connect(destination));
    }
    let all = &mut [&mut host, &mut guest, &mut screen];
    together(all, "entries", |rigs| {
        rigs.iter().all(|rig| rig.shows("2 of 16 have entered"))
    });
    all[1].choose("room.practise");
    all[0].choose("room.start").agree();
    together(all, "match", |rigs| {
        rigs[..2].iter().all(|rig| rig.shows("Get ready within"))
    });
    for rig in &mut all[..2] {
        rig.wait(700).keys(&[Enter]);
    }
    together(all, "round", |rigs| {
        rigs.iter_mut().all(|rig| rig.screen() == "Playing/Running")
    });
    assert_eq!(all[2].get::<Spotlight>().seats, [0, 1]);
    together(all, "end", |rigs| {
        rigs[1].keys(&[Space]).screen() == "GameOver/Summary"
    });
    together(all, "bracket", |rigs| {
        rigs.iter().all(|rig| rig.shows("Ada has won"))
    });
    assert_eq!(
        host.get::<Online>()
            .server_session
            .tournament()
            .unwrap()
            .phase,
        TournamentPhase::Finished
    );
}

#[test]
fn whoever_hosts_from_the_game_is_an_admin() {
    let mut rig = Rig::in_the_hall("Ada");
    rig.choose("admin.title").until("Menu/Admin").keys(&[Enter]);
    rig.soon("an invitation", |rig| {
        rig.get::<Online>().membership.is_some()
    });
    rig.keys(&[ArrowDown, ArrowDown])
        .write("Rude")
        .keys(&[Enter]);
    rig.soon("a ban", |rig| {
        rig.get::<Online>()
            .admin
            .as_ref()
            .is_some_and(|view| view.banned.len() == 1)
    });
}
