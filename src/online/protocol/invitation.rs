//! A link to a server, and perhaps to something on it.
//!
//! Whatever is secret stands after `#`. A browser never sends that part, so it reaches no log.

use std::{fmt, str::FromStr};

use percent_encoding::{NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use url::{Url, form_urlencoded};

use super::{
    Address, Code, DEFAULT_PORT, Fingerprint, GameId, PassCode, TextError, publishing::ModeId,
};

/// The page that a browser shows for a link with a secret.
pub const JOIN_PATH: &str = "/join";
/// Where a server has the browser game.
pub const GAME_PATH: &str = "/game/";
const MAX_BYTES: usize = 1000;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Invitation {
    pub server: Address,
    /// The key that the server must have.
    pub key: Option<Fingerprint>,
    pub target: Option<Target>,
    /// Admits a new name to a server for members only.
    pub membership: Option<PassCode>,
    /// In a replay.
    pub moment: Option<Moment>,
    /// It opens a room or a tournament as a big screen.
    pub is_for_screen: bool,
}

/// A moment of a replay, in whole seconds. It is written `83`, and `1:23` and `83s` are read too.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Moment(pub u32);

impl FromStr for Moment {
    type Err = TextError;

    fn from_str(text: &str) -> Result<Self, TextError> {
        let whole = text
            .trim_end_matches('s')
            .split('.')
            .next()
            .unwrap_or_default();
        let add =
            |seconds: u32, part: &str| seconds.checked_mul(60)?.checked_add(part.parse().ok()?);
        whole
            .split(':')
            .try_fold(0, add)
            .map(Self)
            .ok_or(TextError::Link)
    }
}

/// What a link leads to on its server.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Target {
    ListedRoom(Code),
    PrivateRoom(Code),
    Replay(GameId),
    /// One that has been published there.
    Mode(ModeId),
    Tournament(Code),
}

impl Invitation {
    pub fn to(server: Address) -> Self {
        Self {
            server,
            key: None,
            target: None,
            membership: None,
            moment: None,
            is_for_screen: false,
        }
    }

    pub fn room(&self) -> Option<&Code> {
        match &self.target {
            Some(Target::ListedRoom(code) | Target::PrivateRoom(code)) => Some(code),
            Some(Target::Replay(_) | Target::Mode(_) | Target::Tournament(_)) | None => None,
        }
    }

    fn path(&self) -> String {
        let encoded =
            |code: &Code| utf8_percent_encode(&code.to_string(), NON_ALPHANUMERIC).to_string();
        match (&self.target, &self.membership) {
            (Some(Target::ListedRoom(code)), _) => format!("/rooms/{}", encoded(code)),
            (Some(Target::Tournament(code)), _) => format!("/tournaments/{}/enter", encoded(code)),
            (Some(Target::Mode(id)), _) => format!("/modes/{id}"),
            (None, None) if self.key.is_none() => String::new(),
            (None, None) => "/".into(),
            _ => JOIN_PATH.into(),
        }
    }

    /// The key comes first, so a link that was cut short cannot keep its secret and lose its key.
    fn fragment(&self) -> String {
        let mut pairs = form_urlencoded::Serializer::new(String::new());
        if let Some(key) = self.key {
            pairs.append_pair("key", &key.to_string());
        }
        match &self.target {
            Some(Target::PrivateRoom(code)) => _ = pairs.append_pair("room", &code.to_string()),
            Some(Target::Replay(game)) => _ = pairs.append_pair("replay", &game.0),
            Some(Target::ListedRoom(_) | Target::Mode(_) | Target::Tournament(_)) | None => {}
        }
        if let Some(Moment(seconds)) = self.moment {
            pairs.append_pair("t", &seconds.to_string());
        }
        if let Some(code) = &self.membership {
            pairs.append_pair("invite", &code.to_string());
        }
        pairs.finish()
    }

    /// The server passes a link's path on to the browser game as a query. Other names there are the page's own.
    fn read_query(&mut self, url: &Url) -> Result<(), TextError> {
        for (name, value) in url.query_pairs() {
            match name.to_lowercase().as_str() {
                "room" => self.target = Some(Target::ListedRoom(value.parse()?)),
                "replay" => self.target = Some(Target::Replay(value.parse()?)),
                "mode" => self.target = Some(Target::Mode(value.parse()?)),
                "tournament" => self.target = Some(Target::Tournament(value.parse()?)),
                "screen" => self.is_for_screen = true,
                "t" => self.moment = Some(value.parse()?),
                _ => {}
            }
        }
        Ok(())
    }

    fn read_fragment(&mut self, fragment: &str) -> Result<(), TextError> {
        for (name, value) in form_urlencoded::parse(fragment.as_bytes()) {
            match name.to_lowercase().as_str() {
                "key" => self.key = Some(value.parse()?),
                "room" => self.target = Some(Target::PrivateRoom(value.parse()?)),
                "replay" => self.target = Some(Target::Replay(value.parse()?)),
                "t" => self.moment = Some(value.parse()?),
                "invite" => self.membership = Some(value.parse()?),
                // It may be a key with a slip in its name, which must not be passed over.
                _ => return Err(TextError::Link),
            }
        }
        Ok(())
    }
}

impl fmt::Display for Invitation {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}{}", self.server, self.path())?;
        if self.is_for_screen {
            f.write_str("?screen")?;
        }
        match self.fragment() {
            fragment if fragment.is_empty() => Ok(()),
            fragment => write!(f, "#{fragment}"),
        }
    }
}

impl FromStr for Invitation {
    type Err = TextError;

    /// A link may stand among other words, as it does in a friend's message.
    fn from_str(text: &str) -> Result<Self, TextError> {
        let word = text
            .split_whitespace()
            .find(|word| word.contains("://"))
            .unwrap_or(text.trim());
        let word = word.trim_matches(['<', '>', '(', ')', '"', '\'', '.', ',', '!']);
        if word.len() > MAX_BYTES {
            return Err(TextError::Address);
        }
        let url = url_in(word).ok_or(TextError::Address)?;
        let mut invitation = Self::to(Address::origin_of(&url).ok_or(TextError::Address)?);
        let path = url.path().trim_end_matches('/');
        if let Some(code) = path.strip_prefix("/rooms/") {
            invitation.target = Some(Target::ListedRoom(
                percent_decode_str(code).decode_utf8_lossy().parse()?,
            ));
        } else if let Some(game) = path.trim_start_matches("/api/v1").strip_prefix("/replays/") {
            invitation.target = Some(Target::Replay(game.parse()?));
        } else if let Some(id) = path.strip_prefix("/modes/") {
            invitation.target = Some(Target::Mode(id.parse()?));
        } else if let Some(code) = path.strip_prefix("/tournaments/") {
            let code = percent_decode_str(code.trim_end_matches("/enter")).decode_utf8_lossy();
            invitation.target = Some(Target::Tournament(code.parse()?));
        }
        invitation.read_query(&url)?;
        invitation.read_fragment(url.fragment().unwrap_or_default())?;
        Ok(invitation)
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
    let has_port = rest
        .split(['/', '#'])
        .next()?
        .rsplit(']')
        .next()?
        .contains(':');
    if scheme.is_empty() && !has_port {
        url.set_port(Some(DEFAULT_PORT)).ok()?;
    }
    (url.username().is_empty() && url.password().is_none()).then_some(url)
}

impl FromStr for Address {
    type Err = TextError;

    fn from_str(text: &str) -> Result<Self, TextError> {
        text.parse().map(|invitation: Invitation| invitation.server)
    }
}
