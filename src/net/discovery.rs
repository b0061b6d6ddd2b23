//! Finding servers on the local network, by multicast DNS. Either side does it only when asked to.

use std::net::{IpAddr, SocketAddr};

use mdns_sd::{IfKind, ServiceDaemon, ServiceEvent, ServiceInfo};

use super::{Address, TITLE_CHARS, plain_line, random};

const SERVICE: &str = "_chagok._tcp.local.";
const TITLE: &str = "title";

/// This machine's address on its local network.
pub(crate) fn lan_address() -> Option<IpAddr> {
    let interfaces = if_addrs::get_if_addrs().ok()?.into_iter();
    let usable = interfaces.filter(|interface| !interface.is_loopback() && !interface.is_link_local());
    // Home routers mostly give out 192.168.x.x, while 172.x is often a container's bridge.
    let preference = |ip: &IpAddr| match ip {
        IpAddr::V4(ip) => [192, 10].iter().position(|&first| ip.octets()[0] == first).unwrap_or(2),
        IpAddr::V6(_) => 3,
    };
    usable.map(|interface| interface.ip()).min_by_key(preference)
}

/// Answers searches until it is dropped.
pub(crate) struct Announcement(Daemon, String);

impl Announcement {
    pub fn start(title: &str, listening: SocketAddr) -> Result<Self, String> {
        let id = format!("chagok-{:08x}", u32::from_le_bytes(random()));
        let ip = Some(listening.ip()).filter(|ip| !ip.is_unspecified());
        let ips = ip.map(|ip| ip.to_string()).unwrap_or_default();
        let properties = [(TITLE, plain_line(title, TITLE_CHARS))];
        let service = ServiceInfo::new(SERVICE, &id, &format!("{id}.local."), ips, listening.port(), &properties[..]);
        let service = service.map_err(|why| why.to_string())?;
        let service = if ip.is_none() { service.enable_addr_auto() } else { service };
        let (daemon, name) = (Daemon::start()?, service.get_fullname().to_owned());
        daemon.0.register(service).map_err(|why| why.to_string())?;
        Ok(Self(daemon, name))
    }
}

impl Drop for Announcement {
    fn drop(&mut self) {
        // Without this, searchers forget the server only when its record runs out.
        let _ = self.0.0.unregister(&self.1);
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Found {
    pub title: String,
    pub address: Address,
    id: String,
}

/// Listens for servers until it is dropped.
pub(crate) struct Search {
    _daemon: Daemon,
    events: mdns_sd::Receiver<ServiceEvent>,
    found: Vec<Found>,
}

impl Search {
    const MAX_FOUND: usize = 50;

    pub fn start() -> Result<Self, String> {
        let daemon = Daemon::start()?;
        let events = daemon.0.browse(SERVICE).map_err(|why| why.to_string())?;
        Ok(Self { _daemon: daemon, events, found: Vec::new() })
    }

    /// Those that have answered so far.
    pub fn found(&mut self) -> &[Found] {
        for event in self.events.try_iter() {
            match event {
                ServiceEvent::ServiceResolved(service) => {
                    let Some(ip) = service.get_addresses_v4().into_iter().min_by_key(|ip| (ip.is_loopback(), *ip))
                    else {
                        continue;
                    };
                    let title = plain_line(service.get_property_val_str(TITLE).unwrap_or_default(), TITLE_CHARS);
                    self.found.retain(|known| known.id != service.fullname);
                    self.found.truncate(Self::MAX_FOUND - 1);
                    self.found.push(Found {
                        title,
                        address: Address::of((ip, service.port).into()),
                        id: service.fullname,
                    });
                }
                ServiceEvent::ServiceRemoved(_, name) => self.found.retain(|known| known.id != name),
                _ => {}
            }
        }
        &self.found
    }
}

/// The library's thread and its sockets, which would outlive their handle.
struct Daemon(ServiceDaemon);

impl Daemon {
    fn start() -> Result<Self, String> {
        let daemon = Self(ServiceDaemon::new().map_err(|why| why.to_string())?);
        // A URL cannot hold the zone of a link-local IPv6 address.
        daemon.0.disable_interface(IfKind::IPv6).map_err(|why| why.to_string())?;
        Ok(daemon)
    }
}

impl Drop for Daemon {
    fn drop(&mut self) {
        let _ = self.0.shutdown();
    }
}
