//! A player's name, and which names count as the same.

use std::str::FromStr;

use icu_properties::{
    CodePointMapData, CodePointSetData,
    props::{DefaultIgnorableCodePoint, Emoji, GeneralCategory, GeneralCategoryGroup},
};
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use super::{
    TextError, plain_line,
    text::{NAME_CHARS, checked_text, is_hangul_syllable},
};
use crate::coach::bot::BuiltIn;

/// Asks for the character before it to be drawn as an emoji.
const EMOJI_STYLE: char = '\u{fe0f}';
/// Symbols that draw nothing, though Unicode does not list them as ignorable.
const BLANK_SYMBOLS: [char; 3] = ['\u{2800}', '\u{fffc}', '\u{1d159}'];

/// Reading one is lenient, since names that were taken long ago must still be read.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Name(String);

checked_text!(Name);

impl FromStr for Name {
    type Err = TextError;

    fn from_str(text: &str) -> Result<Self, TextError> {
        let name = plain_line(text, NAME_CHARS + 2);
        if (1..=NAME_CHARS).contains(&name.chars().count()) {
            Ok(Self(name))
        } else {
            Err(TextError::Name)
        }
    }
}

impl Name {
    /// For a guest whose name the server has yet to tell.
    pub fn unknown() -> Self {
        Self("?".into())
    }

    /// The same for names that differ only in letter case or width, which are one account.
    pub fn key(&self) -> String {
        self.0.nfkc().collect::<String>().to_lowercase()
    }

    /// The same for names that look the same, such as `Ada` with a Cyrillic `А`. Only the first can be taken.
    pub fn likeness(&self) -> String {
        let seen: String = self
            .0
            .nfkc()
            .filter(|&letter| !is_invisible(letter))
            .collect();
        let words: Vec<&str> = seen.split_whitespace().collect();
        // Some letters are alike only as capitals, and others only in small.
        skeleton(&skeleton(&words.join(" ")).to_lowercase()).to_lowercase()
    }

    /// Whether every character shows, as they must in a new name.
    pub fn is_all_visible(&self) -> bool {
        let mut previous = ' ';
        for letter in self.0.chars() {
            let styles_an_emoji = letter == EMOJI_STYLE && is_pictograph(previous);
            let marks_nothing =
                previous == ' ' && GeneralCategoryGroup::Mark.contains(category(letter));
            if is_invisible(letter) && !styles_an_emoji || marks_nothing {
                return false;
            }
            previous = letter;
        }
        true
    }
}

fn category(letter: char) -> GeneralCategory {
    CodePointMapData::<GeneralCategory>::new().get(letter)
}

fn is_invisible(letter: char) -> bool {
    CodePointSetData::new::<DefaultIgnorableCodePoint>().contains(letter)
        || GeneralCategoryGroup::Other.contains(category(letter))
        || BLANK_SYMBOLS.contains(&letter)
}

/// Unicode counts the digits as emoji too.
fn is_pictograph(letter: char) -> bool {
    !letter.is_ascii() && CodePointSetData::new::<Emoji>().contains(letter)
}

/// Unicode's own method would take Hangul syllables apart, and then find `각가` like `가까`.
fn skeleton(text: &str) -> String {
    let mut skeleton = String::new();
    for letter in text.chars() {
        if is_hangul_syllable(letter) {
            skeleton.push(letter);
        } else {
            skeleton.extend(unicode_security::skeleton(letter.encode_utf8(&mut [0; 4])));
        }
    }
    skeleton
}

/// Who is in a room or a seat.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Identity {
    Person(Name),
    /// A bot that has joined under a name of its own, and said that it is one.
    Program(Name),
    /// One of the server's own.
    HouseBot(BuiltIn),
    /// One of the server's own that fills a seat until a person wants it. The number picks its nickname.
    Filler(BuiltIn, u8),
}

impl Identity {
    const PERSON: &str = "online:";
    const PROGRAM: &str = "online-bot:";
    /// What a server's replays say in place of a name whose account has been deleted.
    pub const DELETED: &str = "online:?";

    pub fn name(&self) -> Option<&Name> {
        match self {
            Self::Person(name) | Self::Program(name) => Some(name),
            Self::HouseBot(_) | Self::Filler(..) => None,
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
            Self::HouseBot(bot) => bot.name().into(),
            Self::Filler(bot, nickname) => format!("{}#{nickname}", bot.name()),
        }
    }

    /// `None` unless it is the name of an account, or of a bot with a nickname.
    pub fn from_stored(stored: &str) -> Option<Self> {
        let after = |prefix: &str| stored.strip_prefix(prefix)?.parse().ok();
        after(Self::PERSON)
            .map(Self::Person)
            .or_else(|| after(Self::PROGRAM).map(Self::Program))
            .or_else(|| {
                let (bot, nickname) = stored.split_once('#')?;
                Some(Self::Filler(BuiltIn::named(bot)?, nickname.parse().ok()?))
            })
    }
}
