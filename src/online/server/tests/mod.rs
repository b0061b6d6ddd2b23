//! Whole servers on loopback, with clients that behave and clients that do not.

mod accounts;
mod admins;
mod community;
mod impostors;
mod rogue;
mod rooms;

use tempfile::TempDir;
use tokio::time;

use super::{database::tests::fresh_databases, *};
use crate::{
    coach::bot::Opponent,
    data::Library,
    game::sim::{bare_world, tests::written_rules},
    online::{
        connection::*,
        protocol::{
            Answer, Guest, JoinRequest, Reason, RoomPlan, RoomSettings, RoundOutcome, RuleText,
            Token, Trouble,
        },
    },
    store::Home,
};

/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(60);

fn config(database: DatabaseUrl) -> Config {
    Config::new(([127, 0, 0, 1], 0).into(), database)
}

fn config_in(folder: &TempDir) -> Config {
    config(DatabaseUrl::Sqlite(folder.path().join("server.sqlite")))
}

async fn start_in(folder: &TempDir, limits: Limits) -> Server {
    Server::start(&Config {
        limits,
        ..config_in(folder)
    })
    .await
    .unwrap()
}

/// A name and its token need not be secret here.
fn token_of(name: &str) -> Token {
    format!("{:0>42}A", crc32fast::hash(name.to_lowercase().as_bytes()))
        .try_into()
        .unwrap()
}

fn bot(name: &str) -> Guest {
    Guest::bot(name.parse().unwrap())
}

fn room(code: &str, seats: u8, seconds: u32) -> JoinRequest {
    let rules = RuleText::of(&written_rules(&format!(
        "(extends: \"versus\", goal: Seconds({seconds}))"
    )));
    let settings = RoomSettings {
        title: String::new(),
        seats,
        wins_needed: 1,
        is_listed: true,
        ..RoomSettings::default()
    };
    JoinRequest::Room {
        code: code.parse().unwrap(),
        or_make: Some(RoomPlan { settings, rules }),
    }
}

/// A bot that behaves.
struct Client {
    link: Link,
    server_session: ServerSession,
    world: bevy::ecs::world::World,
    stand_in: StandIn,
    drops: u32,
}

impl Client {
    fn new(server: &Server, name: &str, join_request: JoinRequest) -> Self {
        let mut client = Self::at(
            Destination::at(server.public().clone()),
            name,
            Arc::new(OneToken(token_of(name))),
        );
        client.server_session.enter(&mut client.world, join_request);
        client
    }

    /// On a computer of its own.
    fn from(folder: &TempDir, destination: Destination, name: &str) -> Self {
        Self::at(destination, name, Arc::new(Home(folder.path().into())))
    }

    fn at(destination: Destination, name: &str, keyring: Arc<dyn Keyring>) -> Self {
        Self::of(bot(name), destination, keyring)
    }

    fn of(guest: Guest, destination: Destination, keyring: Arc<dyn Keyring>) -> Self {
        let (link, keeper) = Link::new(destination, guest, keyring, || {});
        tokio::spawn(keeper);
        let stand_in = StandIn::new(Opponent::find(&Library::default(), "2").unwrap(), 1, false);
        Self {
            link,
            server_session: ServerSession::default(),
            world: bare_world(),
            stand_in,
            drops: 0,
        }
    }

    /// The account's name, or why there is none.
    async fn signed_in(&mut self) -> Result<String, Reason> {
        let failure = |news: &News| {
            if let News::Failed(trouble) = news {
                Some(Err(trouble.reason))
            } else {
                None
            }
        };
        let success = |server_session: &ServerSession| {
            server_session
                .server
                .as_ref()
                .and(server_session.name.as_ref())
                .map(|name| Ok(name.to_string()))
        };
        self.until(|server_session, news| news.iter().find_map(failure).or(success(server_session)))
            .await
    }

    async fn answer(&mut self) -> Answer {
        self.until(|_, news| {
            news.iter().find_map(|news| {
                if let News::Answer(answer) = news {
                    Some(answer.clone())
                } else {
                    None
                }
            })
        })
        .await
    }

    async fn until<T>(&mut self, wanted: impl Fn(&ServerSession, &[News]) -> Option<T>) -> T {
        let deadline = time::Instant::now() + PATIENCE;
        loop {
            assert!(
                time::Instant::now() < deadline,
                "waited in vain in {:?}",
                self.server_session.room
            );
            if let Ok(event) = time::timeout(Duration::from_millis(20), self.link.next()).await {
                self.drops += u32::from(event == LinkEvent::Dropped);
                self.server_session.hear(&mut self.world, event);
            }
            let now = self.link.now();
            self.stand_in
                .play(&mut self.world, &self.server_session, now)
                .unwrap();
            self.stand_in.get_ready(&mut self.server_session, now);
            for message in self.server_session.take_outgoing(&self.world, now) {
                self.link.send(message);
            }
            let news = self.server_session.take_news();
            if let Some(found) = wanted(&self.server_session, &news) {
                return found;
            }
        }
    }

    async fn entered(&mut self) {
        self.until(|server_session, _| server_session.room.as_ref().map(drop))
            .await;
    }

    async fn outcome(&mut self) -> RoundOutcome {
        let outcome = self
            .until(|server_session, _| server_session.round.as_ref()?.outcome.clone())
            .await;
        assert!(
            self.server_session
                .round
                .as_ref()
                .unwrap()
                .agrees(&self.world)
        );
        outcome
    }

    async fn refusal(&mut self) -> Reason {
        let reason = |news: &News| match news {
            News::Outside(reason)
            | News::Refused(reason)
            | News::Failed(Trouble { reason, .. }) => Some(*reason),
            _ => None,
        };
        self.until(|_, news| news.iter().find_map(reason)).await
    }
}
