//! Online play, on a server that the game itself hosts on loopback.

use std::net::Ipv4Addr;

use super::*;
use crate::{
    client::{
        online::{AddressBook, Destination, Hosting, Online, OnlineRequest},
        ui::Words,
    },
    data::Library,
    net::Wish,
};

const ODD_NAME: &str = "<b>'x'{1}";

impl Rig {
    fn compose(&mut self, event: Ime) -> &mut Self {
        self.app.world_mut().write_message(WindowEvent::Ime(event));
        self.frame(16)
    }

    fn write(&mut self, text: &str) -> &mut Self {
        self.compose(Ime::Commit { window: Entity::PLACEHOLDER, value: text.into() })
    }

    /// The server keeps real time, so this waits in real time too.
    fn soon(&mut self, what: &str, holds: impl Fn(&mut Self) -> bool) -> &mut Self {
        let deadline = std::time::Instant::now() + Duration::from_secs(60);
        while !holds(self) {
            assert!(std::time::Instant::now() < deadline, "no {what} on {}: {:?}", self.screen(), self.ui().texts());
            std::thread::sleep(Duration::from_millis(4));
            self.frame(16);
        }
        self.wait(48)
    }

    fn named(name: &str) -> Self {
        let mut rig = Self::new();
        rig.choose("menu.online").until("Menu/Name").write(name).keys(&[KeyCode::Enter]).until("Menu/Servers");
        rig
    }

    fn hosting_a_room(name: &str) -> Self {
        let mut rig = Self::named(name);
        rig.app.world_mut().resource_mut::<Hosting>().listen = (Ipv4Addr::LOCALHOST, 0).into();
        rig.choose("servers.host").soon("hall", |rig| rig.ui().focus.has("online.quick"));
        rig.choose("hall.make").soon("room", |rig| rig.members() == 1);
        rig
    }

    fn guest_of(host: &Self, name: &str) -> Self {
        let mut rig = Self::named(name);
        let code = host.get::<Online>().visit.room.as_ref().unwrap().code.clone();
        let (server, wish) = (host.get::<Hosting>().address().unwrap(), Some(Wish::Room { code, or_make: None }));
        rig.app.world_mut().write_message(OnlineRequest::Connect(Destination { server, name: None, wish }));
        rig
    }

    fn members(&self) -> usize {
        let online = self.app.world().get_resource::<Online>();
        online.and_then(|online| online.visit.room.as_ref()).map_or(0, |room| room.members.len())
    }
}

#[test]
fn a_name_is_put_together_by_an_input_method_cut_to_its_limit_and_remembered() {
    let mut rig = Rig::new();
    rig.choose("menu.online").until("Menu/Name").keys(&[KeyCode::Enter]);
    assert_eq!(rig.screen(), "Menu/Name", "no name is no name");
    for value in ["ㅁ", "미", "민"] {
        assert!(
            rig.compose(Ime::Preedit { window: Entity::PLACEHOLDER, value: value.into(), cursor: None }).shows(value)
        );
    }
    rig.write("민").write(&"아".repeat(30)).keys(&[KeyCode::Enter]).until("Menu/Servers").settle();
    let name = rig.relaunch().get::<AddressBook>().name.clone().unwrap();
    assert_eq!(name.to_string(), format!("민{}", "아".repeat(19)));
}

#[test]
fn a_name_with_braces_is_not_taken_for_a_gap_in_a_sentence() {
    let said = Words::load(&Library::default(), Some("en")).unwrap().say("room.players", &[ODD_NAME, "8"]);
    assert!(said.contains(ODD_NAME) && said.contains('8'), "{said}");
}

#[test]
fn chat_shows_under_a_name_as_typed_until_that_name_is_muted() {
    let mut host = Rig::hosting_a_room("Mina");
    let mut guest = Rig::guest_of(&host, ODD_NAME);
    guest.soon("room", |rig| rig.members() == 2).reach("text:chat").write("good luck").keys(&[KeyCode::Enter]);
    assert!(host.soon("chat", |rig| rig.shows("good luck")).shows(ODD_NAME));
    let id = guest.get::<Online>().visit.you().unwrap().id;
    assert!(!host.choose(&format!("member:{}", id.0)).choose("member.mute").shows("good luck"));
    assert!(host.keys(&[KeyCode::Enter]).shows("good luck"));
}

#[test]
fn a_name_that_is_taken_leads_to_another_and_on_into_the_room() {
    let host = Rig::hosting_a_room("Mina");
    let mut guest = Rig::guest_of(&host, "MINA");
    guest.soon("refusal", |rig| rig.screen() == "Menu/Trouble").choose("trouble.rename").until("Menu/Name");
    guest.write("2").keys(&[KeyCode::Enter]).soon("room", |rig| rig.members() == 2);
    assert!(guest.shows("MINA2"));
}

#[test]
fn a_server_that_stops_in_mid_round_leaves_a_sentence_a_replay_and_a_way_back() {
    let mut host = Rig::hosting_a_room("Mina");
    host.choose("room.add-bot").soon("bot", |rig| rig.members() == 2).choose("room.start");
    host.soon("round", |rig| rig.screen() == "Playing/Running").keys(&[KeyCode::Space]);
    host.soon("lock", |rig| {
        let own = rig.get::<Online>().visit.round.as_ref().unwrap().own_seat().unwrap().game;
        own.view(rig.app.world()).score.pieces == 1
    });
    host.app.world_mut().resource_mut::<Hosting>().is_wanted = false;
    host.soon("sentence", |rig| rig.screen() == "Menu/Trouble").settle();
    assert!(host.shows(&host.ui().say("trouble.kept")));
    let home = Home(host.home.path().into());
    let replay = home.open_replay(&home.replays()[0].id).unwrap();
    assert_eq!(replay.rounds[0].iter().find(|track| track.player == "online:Mina").unwrap().summary.pieces, 1);
    host.wait(2000).keys(&[KeyCode::Escape]).until("Menu/Servers");
}
