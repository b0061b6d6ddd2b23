//! Hosting from the game, and looking for others who do.

use std::{
    io,
    net::{Ipv4Addr, SocketAddr},
    time::Duration,
};

use bevy::prelude::*;

use super::{AddressBook, ConnectionFailure, OnlineRequest, threads::NetworkThreads};
use crate::{
    client::base::{Frame, FrameSystems, Jobs, MenuPage, Navigator, UserFolder},
    online::{
        connection::Destination,
        hosting::{HostedServer, Search},
        protocol::{Address, DEFAULT_PORT, Found, Reason, Trouble},
    },
};

/// The server that this game runs. It goes on while the player is elsewhere in the game.
#[derive(Resource)]
pub struct Hosting {
    /// Tests keep it on loopback, where nothing is announced.
    pub listen: SocketAddr,
    /// A screen sets it, and the server follows.
    pub is_wanted: bool,
    is_starting: bool,
    pub(super) server: Option<HostedServer>,
}

impl Hosting {
    /// Where this machine reaches it. Its key is known at first hand, whatever else has had the address.
    pub fn destination(&self) -> Option<Destination> {
        let server = self.server.as_ref()?;
        let address = Address::of((Ipv4Addr::LOCALHOST, server.port).into());
        Some(Destination {
            expected_key: Some(server.key),
            accepted_key: Some(server.key),
            ..Destination::at(address)
        })
    }

    /// Where friends reach it.
    pub fn public(&self) -> Option<&Address> {
        self.server.as_ref().map(|server| &server.public)
    }
}

#[derive(Message)]
struct Started(io::Result<HostedServer>);

/// A search of the local network, which lasts while the page of servers is up.
#[derive(Resource)]
pub struct Searching {
    search: Search,
    pub found: Vec<Found>,
}

impl Searching {
    pub fn start() -> io::Result<Self> {
        Ok(Self {
            search: Search::start()?,
            found: Vec::new(),
        })
    }
}

pub(super) fn plugin(app: &mut App) {
    let listen = (Ipv4Addr::UNSPECIFIED, DEFAULT_PORT).into();
    app.insert_resource(Hosting {
        listen,
        is_wanted: false,
        is_starting: false,
        server: None,
    })
    .add_message::<Started>();
    app.add_systems(
        Update,
        (
            join_own_server,
            listen_for_servers.run_if(resource_exists::<Searching>),
        )
            .in_set(FrameSystems::Receive),
    );
    app.add_systems(Update, start_or_stop.in_set(FrameSystems::Answer));
    app.add_systems(OnExit(MenuPage::Servers), |mut commands: Commands| {
        commands.remove_resource::<Searching>()
    });
}

fn start_or_stop(
    mut hosting: ResMut<Hosting>,
    threads: Res<NetworkThreads>,
    home: Res<UserFolder>,
    book: Res<AddressBook>,
    jobs: Res<Jobs>,
) {
    if hosting.is_starting || hosting.is_wanted == hosting.server.is_some() {
        return;
    }
    hosting.is_starting = hosting.is_wanted;
    if let Some(server) = hosting.server.take() {
        // It could not have started without the threads.
        let _ = threads.spawn(server.stop());
        return;
    }
    let announce = book
        .name
        .as_ref()
        .filter(|_| !hosting.listen.ip().is_loopback())
        .map(ToString::to_string);
    let starting = HostedServer::start(hosting.listen, home.0.clone(), announce, book.name.clone());
    let results = jobs.clone();
    if let Err(why) = threads.spawn(async move { results.deliver(Started(starting.await)) }) {
        jobs.deliver(Started(Err(why)));
    }
}

fn join_own_server(
    mut started: ResMut<Messages<Started>>,
    mut hosting: ResMut<Hosting>,
    page: Option<Res<State<MenuPage>>>,
    mut requests: MessageWriter<OnlineRequest>,
    mut navigator: Navigator,
    mut commands: Commands,
) {
    let Some(Started(outcome)) = started.drain().last() else {
        return;
    };
    hosting.is_starting = false;
    hosting.is_wanted &= outcome.is_ok();
    let is_waited_for = page.is_some_and(|page| *page.get() == MenuPage::Servers);
    match outcome {
        Ok(server) => hosting.server = Some(server),
        Err(why) if is_waited_for => {
            commands.insert_resource(ConnectionFailure {
                trouble: Trouble::new(Reason::CannotHost, why),
                destination: None,
                kept_a_round: false,
            });
            navigator.open(MenuPage::Trouble);
        }
        Err(why) => warn!("cannot host: {why}"),
    }
    if is_waited_for && hosting.is_wanted {
        requests.write_batch(hosting.destination().map(OnlineRequest::Connect));
    }
}

fn listen_for_servers(mut searching: ResMut<Searching>, mut frame: ResMut<Frame>) {
    searching.found = searching.search.found().to_vec();
    frame.wake_in(Duration::from_millis(300));
}
