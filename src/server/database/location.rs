//! Where a database is.

use std::{fmt, path::PathBuf, str::FromStr};

use percent_encoding::{NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use url::Url;

use crate::store::Home;

#[derive(Clone)]
pub(crate) enum DatabaseUrl {
    Sqlite(PathBuf),
    Postgres(Url),
}

impl DatabaseUrl {
    pub fn in_home(home: &Home) -> Self {
        Self::Sqlite(home.0.join("server.sqlite"))
    }

    pub(super) fn with_secrets(&self) -> String {
        match self {
            Self::Sqlite(path) => {
                format!("sqlite:{}?mode=rwc", utf8_percent_encode(&path.to_string_lossy(), NON_ALPHANUMERIC))
            }
            Self::Postgres(url) => url.to_string(),
        }
    }
}

/// Leaves out the password, and the options, which can hold one.
impl fmt::Display for DatabaseUrl {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Sqlite(path) => path.display().fmt(f),
            Self::Postgres(url) => {
                write!(f, "postgres://{}", &url[url::Position::BeforeHost..url::Position::AfterPath])
            }
        }
    }
}

impl FromStr for DatabaseUrl {
    /// It never repeats the text.
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim();
        let (scheme, rest) = text.split_once(':').unwrap_or_default();
        let path = match scheme.to_lowercase().as_str() {
            "postgres" | "postgresql" => {
                return text
                    .parse()
                    .map(Self::Postgres)
                    .map_err(|why| format!("the database's URL cannot be read: {why}"));
            }
            "sqlite" => {
                let path = rest.strip_prefix("//").unwrap_or(rest).split('?').next().unwrap_or_default();
                percent_decode_str(path).decode_utf8_lossy().into_owned()
            }
            _ if rest.starts_with("//") || text.contains("password=") => String::new(),
            _ => text.into(),
        };
        match path.as_str() {
            "" | ":memory:" => {
                Err("a database is a URL that begins with postgres://, or the path of an SQLite file".into())
            }
            _ => Ok(Self::Sqlite(path.into())),
        }
    }
}
