//! What players type for others to read.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use super::random;

pub(crate) const NAME_CHARS: usize = 20;
const CODE_CHARS: usize = 12;
pub(crate) const TITLE_CHARS: usize = 30;
pub(crate) const CHAT_CHARS: usize = 200;

/// These draw nothing, or turn the text after them round.
fn is_unseen(letter: char) -> bool {
    letter.is_control()
        || matches!(
            letter,
            '\u{ad}' | '\u{34f}' | '\u{61c}' | '\u{115f}' | '\u{1160}' | '\u{3164}' | '\u{feff}' | '\u{ffa0}'
        )
        || matches!(letter, '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{206f}')
}

/// One line of at most `limit` visible characters. Hangul that was typed as parts is put together.
pub(crate) fn plain_line(text: &str, limit: usize) -> String {
    let seen: String = text.chars().filter(|&letter| letter.is_whitespace() || !is_unseen(letter)).nfc().collect();
    let line: String = seen.split_whitespace().collect::<Vec<_>>().join(" ").chars().take(limit).collect();
    line.trim_end().into()
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(crate) struct Name(String);

impl Name {
    /// The same for names that differ only in letter case or width, which are one account.
    pub fn key(&self) -> String {
        self.0.nfkc().collect::<String>().to_lowercase()
    }
}

impl FromStr for Name {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let name = plain_line(text, NAME_CHARS + 2);
        match (1..=NAME_CHARS).contains(&name.chars().count()) {
            true => Ok(Self(name)),
            false => Err(format!("a name has 1 to {NAME_CHARS} characters")),
        }
    }
}

/// Names a room. Letter case does not count.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(crate) struct Code(String);

impl Code {
    pub fn fresh() -> Self {
        // None of these is easily taken for another, and without vowels they spell no word.
        const LETTERS: &[u8] = b"CDFHJKMNPQRTVWXY2345679";
        Self(random::<5>().map(|byte| char::from(LETTERS[usize::from(byte) % LETTERS.len()])).iter().collect())
    }
}

impl FromStr for Code {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let code: String = text.trim().nfkc().collect::<String>().to_uppercase();
        match (1..=CODE_CHARS).contains(&code.chars().count()) && code.chars().all(char::is_alphanumeric) {
            true => Ok(Self(code)),
            false => Err(format!("a room's code is 1 to {CODE_CHARS} letters or digits")),
        }
    }
}

/// What serde and `format!` need of a checked text.
macro_rules! checked_text {
    ($($text:ty),*) => {$(
        impl TryFrom<String> for $text {
            type Error = String;

            fn try_from(text: String) -> Result<Self, String> {
                text.parse()
            }
        }

        impl From<$text> for String {
            fn from(text: $text) -> Self {
                text.0
            }
        }

        impl fmt::Display for $text {
            fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str(&self.0)
            }
        }
    )*};
}

checked_text!(Name, Code);

/// Who is in a room or a seat.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Identity {
    Person(Name),
    /// A bot that has joined under a name of its own, and said that it is one.
    Program(Name),
    /// The server's own bot of this level.
    HouseBot(u8),
}

impl Identity {
    const PERSON: &str = "online:";
    const PROGRAM: &str = "online-bot:";

    pub fn name(&self) -> Option<&Name> {
        match self {
            Self::Person(name) | Self::Program(name) => Some(name),
            Self::HouseBot(_) => None,
        }
    }

    pub fn is_bot(&self) -> bool {
        !matches!(self, Self::Person(_))
    }

    /// As a replay stores it. The prefix keeps a person called `bot-5` apart from that bot.
    pub fn stored(&self) -> String {
        match self {
            Self::Person(name) => format!("{}{name}", Self::PERSON),
            Self::Program(name) => format!("{}{name}", Self::PROGRAM),
            Self::HouseBot(level) => format!("bot-{level}"),
        }
    }

    /// `None` unless it is the name of an account.
    pub fn from_stored(stored: &str) -> Option<Self> {
        let after = |prefix: &str| stored.strip_prefix(prefix)?.parse().ok();
        after(Self::PERSON).map(Self::Person).or_else(|| after(Self::PROGRAM).map(Self::Program))
    }
}
