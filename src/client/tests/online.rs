//! Online play, on a server that the game itself hosts on loopback.

use std::net::Ipv4Addr;

use super::*;
use crate::{
    client::{
        online::{AddressBook, Hosting, Online, OnlineRequest},
        ui::Words,
    },
    data::Library,
    online::{connection::Destination, protocol::JoinRequest},
};

const ODD_NAME: &str = "<b>'x'{1}";

impl Rig {
    fn compose(&mut self, event: Ime) -> &mut Self {
        self.app.world_mut().write_message(WindowEvent::Ime(event));
        self.frame(16)
    }

    pub(super) fn write(&mut self, text: &str) -> &mut Self {
        self.compose(Ime::Commit {
            window: Entity::PLACEHOLDER,
            value: text.into(),
        })
    }

    /// The server keeps real time, so this waits in real time too.
    pub(super) fn soon(&mut self, what: &str, holds: impl Fn(&mut Self) -> bool) -> &mut Self {
        let deadline = std::time::Instant::now() + Duration::from_secs(60);
        while !holds(self) {
            assert!(
                std::time::Instant::now() < deadline,
                "no {what} on {}: {:?}",
                self.screen(),
                self.ui().texts()
            );
            std::thread::sleep(Duration::from_millis(4));
            self.frame(16);
        }
        self.wait(48)
    }

    pub(super) fn named(name: &str) -> Self {
        let mut rig = Self::new();
        rig.choose("menu.online")
            .until("Menu/Name")
            .write(name)
            .keys(&[KeyCode::Enter])
            .until("Menu/Servers");
        rig
    }

    pub(super) fn hosting_a_room(name: &str) -> Self {
        let mut rig = Self::named(name);
        rig.app.world_mut().resource_mut::<Hosting>().listen = (Ipv4Addr::LOCALHOST, 0).into();
        rig.choose("servers.host")
            .soon("hall", |rig| rig.is_on("online.quick"));
        rig.choose("hall.make")
            .soon("room", |rig| rig.members() == 1);
        rig
    }

    pub(super) fn guest_of(host: &Self, name: &str) -> Self {
        let mut rig = Self::named(name);
        let code = host
            .get::<Online>()
            .server_session
            .room
            .as_ref()
            .unwrap()
            .code
            .clone();
        let join_request = Some(JoinRequest::Room {
            code,
            or_make: None,
        });
        rig.app
            .world_mut()
            .write_message(OnlineRequest::Connect(Destination {
                join_request,
                ..host.own_server()
            }));
        rig
    }

    pub(super) fn own_server(&self) -> Destination {
        Destination::at(self.get::<Hosting>().destination().unwrap().server)
    }

    pub(super) fn members(&self) -> usize {
        let online = self.app.world().get_resource::<Online>();
        online
            .and_then(|online| online.server_session.room.as_ref())
            .map_or(0, |room| room.members.len())
    }
}

#[test]
fn a_name_is_put_together_by_an_input_method_cut_to_its_limit_and_remembered() {
    let mut rig = Rig::new();
    rig.choose("menu.online")
        .until("Menu/Name")
        .keys(&[KeyCode::Enter]);
    assert!(rig.noticed("notice.bad-name"));
    assert_eq!(rig.screen(), "Menu/Name", "no name is no name");
    for value in ["ㅁ", "미", "민"] {
        assert!(
            rig.compose(Ime::Preedit {
                window: Entity::PLACEHOLDER,
                value: value.into(),
                cursor: None
            })
            .shows(value)
        );
    }
    rig.write("민")
        .write(&"아".repeat(30))
        .keys(&[KeyCode::Enter])
        .until("Menu/Servers")
        .settle();
    let name = rig.relaunch().get::<AddressBook>().name.clone().unwrap();
    assert_eq!(name.to_string(), format!("민{}", "아".repeat(19)));
}

#[test]
fn a_name_with_braces_is_not_taken_for_a_gap_in_a_sentence() {
    let said = Words::load(&Library::default(), Some("en"))
        .unwrap()
        .say("room.players", &[ODD_NAME, "8"]);
    assert!(said.contains(ODD_NAME) && said.contains('8'), "{said}");
}

#[test]
fn chat_shows_under_a_name_as_typed_until_that_name_is_muted() {
    let mut host = Rig::hosting_a_room("Mina");
    let mut guest = Rig::guest_of(&host, ODD_NAME);
    guest
        .soon("room", |rig| rig.members() == 2)
        .reach("Send")
        .write("good luck")
        .keys(&[KeyCode::Enter]);
    assert!(
        host.soon("chat", |rig| rig.shows("good luck"))
            .shows(ODD_NAME)
    );
    let id = guest.get::<Online>().server_session.you().unwrap().id;
    assert!(
        !host
            .choose(&format!("Open({id:?})"))
            .choose("member.mute")
            .shows("good luck")
    );
    assert!(host.keys(&[KeyCode::Enter]).shows("good luck"));
}

#[test]
fn a_name_that_is_taken_leads_to_another_and_on_into_the_room() {
    let host = Rig::hosting_a_room("Mina");
    let mut guest = Rig::guest_of(&host, "MINA");
    guest
        .soon("refusal", |rig| rig.screen() == "Menu/Trouble")
        .choose("trouble.rename")
        .until("Menu/Name");
    guest
        .write("2")
        .keys(&[KeyCode::Enter])
        .soon("room", |rig| rig.members() == 2);
    assert!(guest.shows("MINA2"));
}

#[test]
fn a_server_that_stops_in_mid_round_leaves_a_sentence_a_replay_and_a_way_back() {
    let mut host = Rig::hosting_a_room("Mina");
    host.choose("room.add-bot")
        .soon("bot", |rig| rig.members() == 2)
        .choose("room.start");
    host.soon("round", |rig| rig.screen() == "Playing/Running")
        .keys(&[KeyCode::Space]);
    host.soon("lock", |rig| {
        let own = rig
            .get::<Online>()
            .server_session
            .round
            .as_ref()
            .unwrap()
            .own_seat()
            .unwrap()
            .game;
        own.view(rig.app.world()).score.pieces == 1
    });
    host.app.world_mut().resource_mut::<Hosting>().is_wanted = false;
    host.soon("sentence", |rig| rig.screen() == "Menu/Trouble")
        .settle();
    assert!(host.shows(&host.ui().say("trouble.kept")));
    let home = Home(host.home.path().into());
    let replay = home.open_replay(&home.replays()[0].id).unwrap();
    assert_eq!(
        replay.rounds[0]
            .iter()
            .find(|track| track.player == "online:Mina")
            .unwrap()
            .summary
            .pieces,
        1
    );
    host.wait(2000)
        .keys(&[KeyCode::Escape])
        .until("Menu/Servers");
}

fn hosting(name: &str) -> Rig {
    let mut host = Rig::hosting_a_room(name);
    host.keys(&[KeyCode::Escape])
        .agree()
        .soon("hall", |rig| rig.screen() == "Menu/Hall");
    host
}

fn visiting(host: &Rig, name: &str) -> Rig {
    let mut rig = Rig::named(name);
    rig.app
        .world_mut()
        .write_message(OnlineRequest::Connect(host.own_server()));
    rig
}

#[test]
fn a_name_is_linked_renamed_unlinked_and_deleted_from_the_games_own_screens() {
    let mut desk = hosting("Mina");
    desk.choose("account.title")
        .until("Menu/Account")
        .soon("devices", |rig| rig.shows("This computer"));
    desk.choose("account.link")
        .soon("code", |rig| rig.get::<Online>().link_code.is_some());
    let code = desk
        .get::<Online>()
        .link_code
        .clone()
        .unwrap()
        .0
        .to_string();
    assert!(desk.shows(&code));

    let mut laptop = visiting(&desk, "mina");
    laptop
        .soon("refusal", |rig| rig.screen() == "Menu/Trouble")
        .keys(&[KeyCode::ArrowRight, KeyCode::Enter]);
    laptop
        .until("Menu/PassCode")
        .write(&code.to_lowercase())
        .keys(&[KeyCode::Enter]);
    laptop.soon("hall", |rig| rig.shows("Your account") && rig.shows("Mina"));

    desk.reach("Rename")
        .write("2")
        .keys(&[KeyCode::Enter])
        .soon("new name", |rig| rig.noticed("notice.renamed"));
    assert_eq!(
        desk.get::<AddressBook>().name.as_ref().unwrap().to_string(),
        "Mina2"
    );
    desk.soon("second device", |rig| {
        rig.get::<Online>().devices.as_ref().unwrap().len() == 2
    });
    let other = desk.get::<Online>().devices.as_ref().unwrap()[1].id;
    desk.choose(&format!("Unlink({other:?})"))
        .wait(48)
        .keys(&[KeyCode::ArrowRight, KeyCode::Enter]);
    laptop.soon("sign-out", |rig| rig.shows(&rig.ui().say("why.Unlinked")));

    desk.choose("account.delete")
        .wait(48)
        .keys(&[KeyCode::Enter])
        .wait(48);
    assert!(
        desk.shows("Link another device"),
        "Enter alone keeps the account"
    );
    desk.choose("account.delete")
        .wait(48)
        .keys(&[KeyCode::ArrowRight, KeyCode::Enter]);
    desk.soon("goodbye", |rig| {
        rig.shows(&rig.ui().say("why.AccountDeleted"))
    });
}

#[test]
fn a_changed_key_is_trusted_only_by_choice() {
    let host = hosting("Mina");
    let mut guest = Rig::named("Bo");
    let address = host.own_server().server;
    guest.save_file(
        "online/keys.ron",
        &format!("(addresses: [(\"{address}\", \"{:032}\")])", 7),
    );
    for (keys, screen) in [
        (&[KeyCode::Enter][..], "Menu/Servers"),
        (&[KeyCode::ArrowRight, KeyCode::Enter], "Menu/Hall"),
    ] {
        guest
            .app
            .world_mut()
            .write_message(OnlineRequest::Connect(host.own_server()));
        guest
            .soon("warning", |rig| rig.shows(&rig.ui().say("why.KeyChanged")))
            .keys(keys)
            .until(screen);
    }
    guest.soon("hall", |rig| rig.shows("Quick match"));
}

#[test]
fn typing_goes_on_as_a_private_round_ends_and_the_round_is_then_among_ones_own_games() {
    let mut host = hosting("Mina");
    host.choose("hall.make-private")
        .soon("room", |rig| rig.members() == 1);
    let mut guest = Rig::guest_of(&host, "Bo");
    guest
        .soon("room", |rig| rig.members() == 2)
        .choose("room.ready")
        .wait(48);
    host.soon("readiness", |rig| rig.shows("The host can start now"))
        .choose("room.start");
    host.soon("round", |rig| rig.screen() == "Playing/Running")
        .keys(&[KeyCode::Enter])
        .until("Paused")
        .wait(48)
        .write("good ");
    guest
        .soon("round", |rig| rig.screen() == "Playing/Running")
        .keys(&[KeyCode::Escape])
        .until("Paused")
        .choose("room.leave")
        .agree();
    host.soon("results", |rig| rig.screen() == "GameOver/Summary")
        .write("game")
        .keys(&[KeyCode::Enter]);
    host.soon("chat", |rig| {
        rig.get::<Online>()
            .chat
            .iter()
            .any(|line| line.text() == Some("good game"))
    });
    assert!(host.shows("Bo has left"));

    guest
        .soon("hall", |rig| rig.shows("Your games"))
        .choose("history.title");
    guest
        .soon("history", |rig| rig.shows("Private room"))
        .keys(&[KeyCode::Enter]);
    guest
        .soon("replay", |rig| rig.screen() == "Menu/Viewer")
        .keys(&[KeyCode::Escape])
        .until("Menu/History");
}

#[test]
fn an_online_round_is_a_match_that_goes_on_behind_its_menu_and_cannot_be_bent() {
    let mut host = Rig::hosting_a_room("Mina");
    host.choose("room.add-bot")
        .soon("bot", |rig| rig.members() == 2)
        .choose("room.start");
    host.soon("round", |rig| rig.screen() == "Playing/Running")
        .down(KeyCode::ArrowLeft);
    host.soon("the key", |rig| {
        rig.field().buttons.held.has(crate::game::sim::Button::Left)
    });
    assert!(
        !host.contest().can_pause()
            && !host.session().allows_help()
            && !host.session().allows_restart()
    );
    assert_eq!(host.focus(false).wait(48).screen(), "Playing/Running");

    host.focus(true)
        .down(KeyCode::ArrowRight)
        .wait(48)
        .keys(&[KeyCode::Escape])
        .until("Paused");
    let paused_at = host.field().clock.tick;
    host.soon("time to go on", |rig| {
        rig.field().clock.tick.0 > paused_at.0 + 100
    });
    assert_eq!(host.field().buttons.held, default());
    host.soon("the bot's piece", |rig| {
        rig.contest().seats()[1]
            .game
            .view(rig.app.world())
            .score
            .pieces
            > 0
    });

    host.up(KeyCode::ArrowRight)
        .choose("round.give-up")
        .agree()
        .soon("results", |rig| rig.screen() == "GameOver/Summary")
        .settle();
    assert_eq!(
        (host.contest().score.wins(0), host.contest().score.wins(1)),
        (0, 1)
    );
    let home = Home(host.home.path().into());
    let replay = home.open_replay(&home.replays()[0].id).unwrap();
    assert!(replay.finished && replay.verify().is_ok());
    assert_eq!(replay.winners(0), [1]);
    assert_eq!(home.resume().0.replay, None);
    assert_eq!(home.career().0.totals.games, 1);
}

#[test]
fn a_quick_match_begins_when_both_have_accepted() {
    let mut first = hosting("Mina");
    let mut second = visiting(&first, "Bo");
    second.soon("hall", |rig| rig.shows("Quick match"));
    for rig in [&mut first, &mut second] {
        rig.choose("online.quick")
            .soon("search", |rig| rig.members() > 0);
    }
    second
        .soon("opponent", |rig| rig.shows("Mina") && rig.shows("Accept"))
        .keys(&[KeyCode::Enter]);
    first.soon("opponent", |rig| rig.shows("Bo") && rig.shows("Accept"));
    assert!(first.get::<Online>().server_session.round.is_none());
    first
        .keys(&[KeyCode::Enter])
        .soon("round", |rig| rig.screen().starts_with("Playing"));
}

#[test]
fn leaving_a_room_and_removing_a_person_both_ask() {
    let mut host = Rig::hosting_a_room("Mina");
    let mut guest = Rig::guest_of(&host, "Bo");
    assert_eq!(
        guest
            .soon("room", |rig| rig.members() == 2)
            .keys(&[KeyCode::Escape; 7])
            .members(),
        2
    );
    let code = guest
        .get::<Online>()
        .server_session
        .room
        .as_ref()
        .unwrap()
        .code
        .to_string();
    assert!(guest.shows("Leave the room?") && guest.shows(&code));
    let id = guest.get::<Online>().server_session.you().unwrap().id;
    host.soon("guest", |rig| rig.members() == 2)
        .choose(&format!("Open({id:?})"))
        .choose("member.remove");
    assert!(host.shows("Remove Bo?") && host.keys(&[KeyCode::Enter]).wait(200).members() == 2);
    host.keys(&[KeyCode::Enter])
        .agree()
        .soon("an empty seat", |rig| rig.members() == 1);
}

#[test]
fn a_wrong_code_and_a_line_that_came_too_fast_stay_with_a_reason() {
    let mut host = hosting("Mina");
    host.soon("hall", |rig| rig.shows("Quick match"))
        .reach("SubmitCode")
        .write("n0pe")
        .keys(&[KeyCode::Enter]);
    host.soon("refusal", |rig| {
        rig.noticed("notice.plain") && rig.screen() == "Menu/Hall"
    });
    assert!(host.shows("n0pe") && host.shows("No room has this code"));

    host.choose("hall.make")
        .soon("room", |rig| rig.members() == 1)
        .reach("Send");
    let refused = (0..60).map(|number| format!("line {number}")).find(|line| {
        let is_heard = |rig: &Rig| {
            rig.get::<Online>()
                .chat
                .iter()
                .any(|heard| heard.text() == Some(line))
        };
        host.write(line)
            .keys(&[KeyCode::Enter])
            .soon("an answer", |rig| is_heard(rig) || rig.shows("too quick"));
        !is_heard(&host)
    });
    assert_eq!(
        host.ui().focused_texts(),
        [refused.unwrap().replace(' ', "\u{a0}")]
    );
}

#[test]
fn a_room_is_offered_every_mode_that_can_end_and_takes_the_one_that_is_picked() {
    let mut host = Rig::hosting_a_room("Mina");
    let rules_of = |rig: &Rig| {
        rig.get::<Online>()
            .server_session
            .rules
            .as_ref()
            .unwrap()
            .name()
            .to_owned()
    };
    host.choose("records.rules")
        .until("Menu/Picker")
        .wait(48)
        .keys(&[KeyCode::Slash])
        .write("zen")
        .wait(48);
    assert!(!host.shows("Zen"));
    host.keys(&[KeyCode::Escape, KeyCode::Slash])
        .write("40l")
        .keys(&[KeyCode::Enter; 2]);
    host.soon("the mode", |rig| {
        rules_of(rig) == "sprint" && rig.screen() == "Menu/Room"
    });
}

#[test]
fn a_ranked_game_is_a_few_presses_away_and_its_results_retry_watch_and_review() {
    let mut rig = hosting("Mina");
    rig.soon("hall", |rig| rig.shows("Quick match"))
        .choose("online.boards")
        .until("Menu/Boards")
        .wait(48);
    rig.keys(&[KeyCode::Enter])
        .until("Menu/Picker")
        .wait(48)
        .keys(&[KeyCode::Slash])
        .write("40l")
        .keys(&[KeyCode::Enter; 2]);
    rig.until("Menu/Boards")
        .wait(48)
        .choose("boards.play")
        .soon("game", |rig| rig.screen() == "Playing/Running");
    assert_eq!(rig.contest().rules().name(), "sprint");
    let finish = |rig: &mut Rig| {
        rig.soon("results", |rig| {
            rig.screen() == "GameOver/Summary" || rig.keys(&[KeyCode::Space]).screen().is_empty()
        })
        .wait(1500);
    };
    finish(&mut rig);
    rig.keys(&[KeyCode::KeyW])
        .until("Menu/Viewer")
        .wait(48)
        .keys(&[KeyCode::Escape])
        .until("GameOver/Summary")
        .wait(48);
    rig.keys(&[KeyCode::KeyV])
        .until("GameOver/Review")
        .await_thread(|rig| rig.shows("WHERE THE TIME WENT"));
    rig.keys(&[KeyCode::Escape])
        .until("GameOver/Summary")
        .wait(48);
    rig.keys(&[KeyCode::KeyR])
        .soon("another game", |rig| rig.screen() == "Playing/Running");
    finish(&mut rig);
    rig.keys(&[KeyCode::Escape]).until("Menu/Boards");
}
