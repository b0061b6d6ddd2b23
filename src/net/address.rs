//! Where a server is, as people type and paste it.

use std::{fmt, net::SocketAddr, str::FromStr};

use percent_encoding::{NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde::{Deserialize, Serialize};
use url::{Host, Url};

use super::Code;

pub(crate) const DEFAULT_PORT: u16 = 7427;
pub(crate) const SOCKET_PATH: &str = "/play";
const MAX_BYTES: usize = 1000;

/// A server's front page: `http` or `https`, a host and a port.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(crate) struct Address(Url);

impl Address {
    pub fn of(socket: SocketAddr) -> Self {
        // Without its zone, which a URL cannot hold.
        let socket = SocketAddr::new(socket.ip(), socket.port());
        Self(format!("http://{socket}").parse().expect("an IP address and a port make a URL"))
    }

    pub fn socket_url(&self) -> String {
        format!("{}{SOCKET_PATH}", self.to_string().replacen("http", "ws", 1))
    }

    /// As short as it can be, and still be read back the same.
    pub fn short(&self) -> String {
        let host = self.0.host_str().unwrap_or_default();
        match (self.0.scheme(), self.0.port()) {
            ("http", Some(DEFAULT_PORT)) => host.into(),
            ("http", Some(port)) => format!("{host}:{port}"),
            _ => self.to_string(),
        }
    }

    /// Whether it means another machine to everybody else.
    pub fn is_loopback(&self) -> bool {
        match self.0.host() {
            Some(Host::Ipv4(ip)) => ip.is_loopback() || ip.is_unspecified(),
            Some(Host::Ipv6(ip)) => ip.is_loopback() || ip.is_unspecified(),
            host => host == Some(Host::Domain("localhost")),
        }
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0.origin().ascii_serialization())
    }
}

impl FromStr for Address {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        text.parse().map(|invitation: Invitation| invitation.server)
    }
}

impl TryFrom<String> for Address {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Address> for String {
    fn from(address: Address) -> Self {
        address.to_string()
    }
}

/// A server, and perhaps a room on it. As text it is a link that a browser can open too.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Invitation {
    pub server: Address,
    pub room: Option<Code>,
}

impl fmt::Display for Invitation {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.room {
            Some(code) => {
                write!(f, "{}/rooms/{}", self.server, utf8_percent_encode(&code.to_string(), NON_ALPHANUMERIC))
            }
            None => self.server.fmt(f),
        }
    }
}

impl FromStr for Invitation {
    type Err = String;

    /// A link may stand among other words, as it does in a friend's message.
    fn from_str(text: &str) -> Result<Self, String> {
        const EXPECTED: &str = "expected an address such as example.org:7427 or https://example.org";
        let word = text.split_whitespace().find(|word| word.contains("://")).unwrap_or(text.trim());
        let word = word.trim_matches(['<', '>', '(', ')', '"', '\'', '.', ',', '!']);
        let url = url_in(word).filter(|_| word.len() <= MAX_BYTES).ok_or(EXPECTED)?;
        let room = match url.path().trim_end_matches('/').strip_prefix("/rooms/") {
            Some(code) => Some(percent_decode_str(code).decode_utf8_lossy().parse()?),
            None => None,
        };
        let front_page = url.origin().ascii_serialization().parse().map_err(|_| EXPECTED)?;
        Ok(Self { server: Address(front_page), room })
    }
}

fn url_in(word: &str) -> Option<Url> {
    let (scheme, rest) = word.split_once("://").unwrap_or(("", word));
    let web_scheme = match scheme.to_lowercase().as_str() {
        "" | "http" | "ws" => "http",
        "https" | "wss" => "https",
        _ => return None,
    };
    let mut url = Url::parse(&format!("{web_scheme}://{rest}")).ok()?;
    // A URL forgets a port of 80, so the text must say whether there was one.
    let has_port = rest.split('/').next()?.rsplit(']').next()?.contains(':');
    if scheme.is_empty() && !has_port {
        url.set_port(Some(DEFAULT_PORT)).ok()?;
    }
    (url.username().is_empty() && url.password().is_none()).then_some(url)
}
