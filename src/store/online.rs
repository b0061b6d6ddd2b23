//! What is remembered of online play: the player's name, the servers, and a token for each account.

use std::{
    fs::{DirBuilder, File, TryLockError},
    path::PathBuf,
    sync::Arc,
};

use serde::{Deserialize, Serialize};

use super::{Home, Notice, file::Stored};
use crate::{
    data::{Fault, Schema, within},
    net::{Address, CommunityId, Keyring, Name, Token, random},
};

const MAX_UNNAMED_BOTS: u32 = 1000;
const SERVERS_KEPT: usize = 12;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Contacts {
    pub version: u32,
    pub name: Option<Name>,
    /// What the names begin with of bots that are given none.
    bot_name: Option<Name>,
    /// The latest first.
    pub servers: Vec<Address>,
    /// Whose chat is hidden.
    pub muted: Vec<Name>,
}

impl Default for Contacts {
    fn default() -> Self {
        Self { version: Self::VERSION, name: None, bot_name: None, servers: Vec::new(), muted: Vec::new() }
    }
}

impl Contacts {
    pub fn remember(&mut self, server: &Address) {
        self.forget(server);
        self.servers.insert(0, server.clone());
        self.servers.truncate(SERVERS_KEPT);
    }

    pub fn forget(&mut self, server: &Address) {
        self.servers.retain(|known| known != server);
    }

    pub fn set_muted(&mut self, name: &Name, is_muted: bool) {
        self.muted.retain(|muted| muted.key() != name.key());
        self.muted.extend(is_muted.then(|| name.clone()));
    }
}

impl Schema for Contacts {
    fn validate(&self) -> Result<(), Fault> {
        within("version", self.version, 1..=Self::VERSION)
    }
}

impl Stored for Contacts {
    const VERSION: u32 = 1;
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Tokens {
    version: u32,
    accounts: Vec<Account>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Account {
    community: CommunityId,
    name: Name,
    token: Token,
}

impl Default for Tokens {
    fn default() -> Self {
        Self { version: Self::VERSION, accounts: Vec::new() }
    }
}

impl Tokens {
    fn find(&self, community: CommunityId, name: &Name) -> Option<Token> {
        let is_it = |account: &&Account| account.community == community && account.name.key() == name.key();
        self.accounts.iter().find(is_it).map(|account| account.token.clone())
    }
}

impl Schema for Tokens {
    fn validate(&self) -> Result<(), Fault> {
        within("version", self.version, 1..=Self::VERSION)
    }
}

impl Stored for Tokens {
    const VERSION: u32 = 1;
}

impl Home {
    fn online_path(&self, file: &str) -> PathBuf {
        self.0.join("online").join(file)
    }

    pub fn contacts(&self) -> (Contacts, Option<Notice>) {
        Contacts::load(&self.online_path("contacts.ron"))
    }

    pub fn change_contacts(&self, change: impl FnOnce(&mut Contacts)) -> Result<(), Notice> {
        self.change_online("contacts.ron", change)
    }

    /// Unlike any other folder's, and any other running bot's: it is taken while the file is held.
    pub fn bot_name(&self) -> Result<(Name, File), String> {
        let fresh = format!("bot-{:06x}", u32::from_le_bytes(random()) >> 8).parse()?;
        let written = self.change_contacts(|contacts| _ = contacts.bot_name.get_or_insert(fresh));
        let stem = self.contacts().0.bot_name.ok_or_else(|| why_unwritten(written))?;
        for number in 1..=MAX_UNNAMED_BOTS {
            let path = self.online_path(&format!(".bot-{number}.lock"));
            let claim = File::create(&path).map_err(|why| format!("{}: {why}", path.display()))?;
            if !matches!(claim.try_lock(), Err(TryLockError::WouldBlock)) {
                return Ok((format!("{:.15}-{number}", stem.to_string()).parse()?, claim));
            }
        }
        Err(format!("{MAX_UNNAMED_BOTS} bots with no name are running already; give this one a --name"))
    }

    pub fn keyring(&self, name: &Name) -> Keyring {
        let (home, name) = (self.clone(), name.clone());
        Arc::new(move |community| home.token(community, &name))
    }

    /// A new token is on disk before any server hears of it, so no crash can lose a name.
    fn token(&self, community: CommunityId, name: &Name) -> Result<Token, String> {
        const FILE: &str = "tokens.ron";
        let stored = || Tokens::peek(&self.online_path(FILE))?.find(community, name);
        if let Some(token) = stored() {
            return Ok(token);
        }
        let written = self.change_online(FILE, |tokens: &mut Tokens| {
            // Another copy of the game may have been quicker.
            if tokens.find(community, name).is_none() {
                tokens.accounts.push(Account { community, name: name.clone(), token: Token::fresh() });
            }
        });
        stored().ok_or_else(|| why_unwritten(written))
    }

    fn change_online<T: Stored>(&self, file: &str, change: impl FnOnce(&mut T)) -> Result<(), Notice> {
        let path = self.online_path(file);
        let mut folder = DirBuilder::new();
        // Other users of this machine must not read the tokens.
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut folder, 0o700);
        folder.recursive(true).create(path.with_file_name("")).map_err(|why| Notice::cannot_write(&path, &why))?;
        T::update(&path, change)
    }
}

fn why_unwritten(written: Result<(), Notice>) -> String {
    match written {
        Err(Notice::CannotWrite { file, why }) => format!("{}: {why}", file.display()),
        Err(Notice::FromNewerVersion { file }) => format!("{} is from a newer Chagok", file.display()),
        _ => "the folder `online` cannot be read".into(),
    }
}
