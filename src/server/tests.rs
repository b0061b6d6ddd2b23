//! Whole servers on loopback, with clients that behave and clients that do not.

use futures_util::{SinkExt, StreamExt};
use tempfile::TempDir;
use tokio::{io::AsyncWriteExt, net::TcpStream, time};
use tokio_tungstenite::{MaybeTlsStream, WebSocketStream, connect_async, tungstenite::Message};

use super::{database::tests::fresh_databases, *};
use crate::{
    bot::Opponent,
    data::Library,
    net::*,
    replay::{Batch, Replay},
    rules::Ticks,
    sim::{bare_world, tests::written_rules},
};

/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(60);

async fn start(database: DatabaseUrl, limits: Limits) -> Server {
    Server::start(Config { listen: ([127, 0, 0, 1], 0).into(), database, public: None, announce: None, limits })
        .await
        .unwrap()
}

async fn start_in(folder: &TempDir, limits: Limits) -> Server {
    start(DatabaseUrl::Sqlite(folder.path().join("server.sqlite")), limits).await
}

/// Everybody's, since a name and its token need not be secret here.
fn token() -> Token {
    "A".repeat(43).try_into().unwrap()
}

fn room(code: &str, seats: u8, seconds: u32) -> Wish {
    let rules = RuleText::of(&written_rules(&format!("(extends: \"versus\", goal: Seconds({seconds}))")));
    let settings = RoomSettings { title: String::new(), seats, wins_needed: 1, is_listed: true };
    Wish::Room { code: code.parse().unwrap(), or_make: Some(RoomPlan { settings, rules }) }
}

/// A bot that behaves.
struct Client {
    link: Link,
    visit: Visit,
    world: bevy::ecs::world::World,
    stand_in: StandIn,
    drops: u32,
}

impl Client {
    fn new(server: &Server, name: &str, wish: Wish) -> Self {
        let (link, keeper) =
            Link::new(server.public().clone(), Guest::bot(name.parse().unwrap()), Arc::new(|_| Ok(token())), || {});
        tokio::spawn(keeper);
        let stand_in = StandIn::new(Opponent::find(&Library::default(), "2").unwrap(), 1, false);
        let mut client = Self { link, visit: Visit::default(), world: bare_world(), stand_in, drops: 0 };
        client.visit.enter(&mut client.world, wish);
        client
    }

    async fn until<T>(&mut self, wanted: impl Fn(&Visit, &[News]) -> Option<T>) -> T {
        let deadline = time::Instant::now() + PATIENCE;
        loop {
            assert!(time::Instant::now() < deadline, "waited in vain in {:?}", self.visit.room);
            if let Ok(event) = time::timeout(Duration::from_millis(20), self.link.next()).await {
                self.drops += u32::from(event == LinkEvent::Dropped);
                self.visit.hear(&mut self.world, event);
            }
            let now = self.link.now();
            self.stand_in.play(&mut self.world, &self.visit, now).unwrap();
            self.stand_in.get_ready(&mut self.visit, now);
            self.visit.take_outgoing(&self.world, now).into_iter().for_each(|message| self.link.send(message));
            let news = self.visit.take_news();
            if let Some(found) = wanted(&self.visit, &news) {
                return found;
            }
        }
    }

    async fn entered(&mut self) {
        self.until(|visit, _| visit.room.as_ref().map(drop)).await;
    }

    async fn outcome(&mut self) -> RoundOutcome {
        let outcome = self.until(|visit, _| visit.round.as_ref()?.outcome.clone()).await;
        assert!(self.visit.round.as_ref().unwrap().agrees(&self.world));
        outcome
    }

    async fn refusal(&mut self) -> Reason {
        let reason = |news: &News| match news {
            News::Outside(reason) | News::Refused(reason) | News::Failed(Trouble { reason, .. }) => Some(*reason),
            _ => None,
        };
        self.until(|_, news| news.iter().find_map(reason)).await
    }
}

/// A socket that sends whatever it is told to.
struct Rogue(WebSocketStream<MaybeTlsStream<TcpStream>>);

impl Rogue {
    async fn dial(server: &Server) -> (Self, Greeting) {
        let mut socket = connect_async(server.public().socket_url()).await.unwrap().0;
        let greeting = decode(&socket.next().await.unwrap().unwrap().into_data()).unwrap();
        (Self(socket), greeting)
    }

    async fn greet(server: &Server, name: &str, token: &Token) -> Self {
        let (mut rogue, greeting) = Self::dial(server).await;
        rogue
            .send(&Hello {
                protocol: PROTOCOL,
                guest: Guest::bot(name.parse().unwrap()),
                proof: token.answer(greeting.challenge),
            })
            .await;
        rogue
    }

    /// Takes a seat, and behaves until the round is announced.
    async fn seated(server: &Server, name: &str, wish: Wish) -> Self {
        let mut rogue = Self::greet(server, name, &token()).await;
        rogue.send(&ToServer::Enter(wish)).await;
        rogue.send(&ToServer::Act(Act::Ready(true))).await;
        loop {
            match decode(&rogue.0.next().await.unwrap().unwrap().into_data()).unwrap() {
                ToClient::Ping { number, .. } => rogue.send(&ToServer::Pong(number)).await,
                ToClient::Round(_) => return rogue,
                _ => {}
            }
        }
    }

    async fn send(&mut self, message: &impl serde::Serialize) {
        // The server may have hung up already.
        let _ = self.0.send(Message::binary(encode(message))).await;
    }

    /// Reads up to the goodbye, whose reason the close frame must give too.
    async fn reason(mut self) -> Reason {
        let reading = async {
            loop {
                if let Some(ToClient::Bye(reason)) = decode(&self.0.next().await.unwrap().unwrap().into_data()) {
                    assert!(
                        matches!(self.0.next().await, Some(Ok(Message::Close(Some(frame)))) if frame.reason == reason.to_string().as_str())
                    );
                    return reason;
                }
            }
        };
        time::timeout(PATIENCE, reading).await.unwrap()
    }
}

fn seal(tick: u32) -> ToServer {
    ToServer::Play { round: RoundNumber(1), batch: Batch { sealed: Ticks(tick), ..Batch::default() } }
}

async fn misbehave(server: &Server, how: &str, wish: Wish) -> Reason {
    let mut rogue = Rogue::seated(server, how, wish).await;
    match how {
        "junk" => rogue.send(&[200_u8; 9]).await,
        "text" => rogue.0.send(Message::text("hello")).await.unwrap(),
        "broken frame" => rogue.0.get_mut().write_all(&[0xff; 16]).await.unwrap(),
        "guessed pong" => rogue.send(&ToServer::Pong(7)).await,
        "huge" => rogue.0.get_mut().write_all(&[0x82, 0xff, 0, 0, 0, 0, 0, 0x10, 0, 0, 1, 2, 3, 4]).await.unwrap(),
        "fast" => rogue.send(&seal(5000)).await,
        "flood" => {
            for _ in 0..1000 {
                rogue.send(&seal(0)).await;
            }
        }
        "never reads" => {
            for _ in 0..64 {
                rogue.send(&seal(0)).await;
                time::sleep(Duration::from_millis(200)).await;
            }
        }
        _ => {}
    }
    rogue.reason().await
}

#[tokio::test(flavor = "multi_thread")]
async fn each_client_that_misbehaves_is_dropped_with_its_reason_while_the_others_play_on() {
    let cases = [
        ("junk", Reason::Junk),
        ("text", Reason::Junk),
        ("broken frame", Reason::Junk),
        ("guessed pong", Reason::Junk),
        ("huge", Reason::Flood),
        ("flood", Reason::Flood),
        ("fast", Reason::FastClock),
        ("never reads", Reason::NotReading),
        ("stalls", Reason::Silent),
    ];
    let folder = TempDir::new().unwrap();
    let (server, wish) = (start_in(&folder, Limits::USUAL).await, room("all", 2 + cases.len() as u8, 10));
    let [mut one, mut two] = ["one", "two"].map(|name| Client::new(&server, name, wish.clone()));
    let rogues = futures_util::future::join_all(cases.map(|(how, _)| misbehave(&server, how, wish.clone())));
    let never_greets = async { Rogue::dial(&server).await.0.reason().await };
    let (reasons, silent, outcome, other) = tokio::join!(rogues, never_greets, one.outcome(), two.outcome());
    assert_eq!((reasons, silent), (cases.map(|case| case.1).into(), Reason::Silent));
    assert_eq!((&outcome, one.drops, two.drops), (&other, 0, 0));
    assert_eq!(
        outcome.seats.iter().filter(|seat| seat.summary.ticks == Ticks(10_000) && seat.placing.0 <= 2).count(),
        2
    );
    assert_eq!(Replay::decode(&server.hub.replay(&outcome.game).await.unwrap()).unwrap().verify(), Ok(()));
    assert!(server.hub.metrics.text().contains("chagok_dropped_total{reason=\"Junk\"} 4"));
}

#[tokio::test]
async fn signing_in_needs_the_same_protocol_and_the_names_own_token() {
    let folder = TempDir::new().unwrap();
    let server = start_in(&folder, Limits { max_new_accounts_per_hour: 1.try_into().unwrap(), ..Limits::USUAL }).await;
    for (protocol, reason) in [(PROTOCOL - 1, Reason::GameTooOld), (PROTOCOL + 1, Reason::ServerTooOld)] {
        let mut rogue = Rogue::dial(&server).await.0;
        rogue.send(&(protocol, "what that version sends")).await;
        assert_eq!(rogue.reason().await, reason);
    }
    Client::new(&server, "Mina", room("a", 2, 9)).entered().await;
    Client::new(&server, "mina", room("b", 2, 9)).entered().await;
    assert_eq!(Rogue::greet(&server, "MINA", &Token::fresh()).await.reason().await, Reason::NameTaken);
    assert_eq!(Rogue::greet(&server, "other", &token()).await.reason().await, Reason::TooManyAccounts);
    let (mut eavesdropper, _) = Rogue::dial(&server).await;
    let overheard = token().answer(Rogue::dial(&server).await.1.challenge);
    eavesdropper
        .send(&Hello { protocol: PROTOCOL, guest: Guest::bot("Mina".parse().unwrap()), proof: overheard })
        .await;
    assert_eq!(eavesdropper.reason().await, Reason::Junk);
}

#[tokio::test]
async fn past_a_limit_only_the_newcomer_is_turned_away() {
    let (folder, two) = (TempDir::new().unwrap(), 2.try_into().unwrap());
    let cases = [
        (Limits { max_connections_per_address: two, ..Limits::USUAL }, Reason::TooManyConnections),
        (Limits { max_connections: two, ..Limits::USUAL }, Reason::ServerFull),
        (Limits { max_rooms: two, ..Limits::USUAL }, Reason::TooManyRooms),
    ];
    for (limits, reason) in cases {
        let server = start_in(&folder, limits).await;
        let [mut a, mut b] = ["a", "b"].map(|name| Client::new(&server, name, room(name, 2, 9)));
        tokio::join!(a.entered(), b.entered());
        assert_eq!(Client::new(&server, "c", room("c", 2, 9)).refusal().await, reason);
        (0..20).for_each(|_| a.visit.act(Act::Say("spam".into())));
        assert_eq!(a.refusal().await, Reason::TooFast);
        let ((), goodbye) = tokio::join!(server.stop(), b.refusal());
        assert_eq!((goodbye, b.drops), (Reason::Stopping, 0));
    }
}

#[tokio::test]
async fn a_wish_that_cannot_be_granted_says_why() {
    let folder = TempDir::new().unwrap();
    let server = start_in(&folder, Limits::USUAL).await;
    let settings = RoomSettings { title: String::new(), seats: 2, wins_needed: 1, is_listed: true };
    let naming_a_file = RoomPlan { settings, rules: decode(&encode(&("mine", "(extends: \"versus\")"))).unwrap() };
    let cases = [
        (Wish::Room { code: Code::fresh(), or_make: None }, Reason::NoSuchRoom),
        (Wish::Return(Code::fresh()), Reason::RoomGone),
        (Wish::Ranked(BoardName("versus".into())), Reason::NotRanked),
        (Wish::Make(naming_a_file), Reason::BadRules),
    ];
    for (wish, reason) in cases {
        assert_eq!(Client::new(&server, "a", wish).refusal().await, reason);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn two_servers_on_one_database_are_one_community() {
    let folder = TempDir::new().unwrap();
    let url = fresh_databases(&folder).await.pop().unwrap();
    let (east, west) = (start(url.clone(), Limits::USUAL).await, start(url, Limits::USUAL).await);
    let [mut a, mut b] =
        [(&east, "a"), (&west, "b")].map(|(server, name)| Client::new(server, name, room("club", 2, 1)));
    let (outcome, other) = tokio::join!(a.outcome(), b.outcome());
    assert_eq!((&outcome, &a.visit.server), (&other, &b.visit.server));
    for server in [&east, &west] {
        assert_eq!(server.hub.history("a", 9).await.unwrap().unwrap().rounds[0].replay, outcome.game);
        assert_eq!(server.hub.listed_rooms().await.unwrap()[0].code.to_string(), "CLUB");
    }
    assert_eq!(Rogue::greet(&west, "a", &Token::fresh()).await.reason().await, Reason::NameTaken);

    let [mut c, mut d] =
        [(&east, "c"), (&west, "d")].map(|(server, name)| Client::new(server, name, Wish::Quick { paired: None }));
    let has_begun = |visit: &Visit, _: &[News]| visit.round.as_ref().map(drop);
    tokio::join!(c.until(has_begun), d.until(has_begun));
    c.visit.act(Act::GiveUp);
    tokio::join!(c.outcome(), d.outcome());
    assert_eq!(west.hub.database.rating(&"d".parse().unwrap(), true).await.unwrap(), Some(1662));

    east.hub.database.set_banned(&"d".parse().unwrap(), true).await.unwrap();
    assert_eq!(d.refusal().await, Reason::Banned);
}
