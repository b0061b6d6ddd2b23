//! The browser game's files, as `scripts/web` builds them: `index.html`, and a folder named after its content.

use std::{
    collections::HashMap,
    env, fs,
    io::{self, Read},
    path::{Path, PathBuf},
    sync::Arc,
};

use axum::body::Bytes;
use flate2::{Compression, read::GzEncoder};
use tokio::sync::Mutex;

use crate::{
    data::{FileError, checkout_assets},
    online::protocol::RuleText,
    platform::storage,
};

const INDEX: &str = "index.html";
/// What `index.html` has where a packed site names its mode.
const NO_MODE: &str = r#"data-mode="""#;
/// A static host sends no policy, so a packed page carries its own.
const PACKED_POLICY: &str =
    "<meta charset=\"utf-8\">\n<meta http-equiv=\"Content-Security-Policy\" content=\"POLICY\">";

#[derive(Clone, Debug)]
pub struct WebGame {
    folder: PathBuf,
    /// The files that have been asked for with gzip. In a package they would be a third of the download.
    gzipped: Arc<Mutex<HashMap<PathBuf, Bytes>>>,
}

impl WebGame {
    pub const MISSING: &str = "the browser game is not installed: build it with scripts/web, and give its folder with `chagok serve --web dist/web`";
    /// What the page may load. `connect-src` comes last, so that a server can add to it.
    pub(super) const POLICY: &str = "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; worker-src blob:; style-src 'self'; img-src 'self'; base-uri 'none'; form-action 'none'; connect-src 'self'";

    pub fn at(folder: &Path) -> Result<Self, FileError> {
        let index = fs::read_to_string(folder.join(INDEX));
        if !index.is_ok_and(|page| page.contains(NO_MODE)) {
            return Err(FileError::new(
                folder.display(),
                "this is not the browser game, which scripts/web builds into dist/web",
            ));
        }
        Ok(Self {
            folder: folder.into(),
            gzipped: Arc::default(),
        })
    }

    /// Where the packages put it, or where `scripts/web` does if this binary lies where Cargo built it.
    pub fn installed() -> Option<Self> {
        let beside = env::current_exe().ok()?.with_file_name("");
        let packaged =
            ["web", "../share/chagok/web", "../Resources/web"].map(|folder| beside.join(folder));
        let built = checkout_assets().map(|assets| assets.join("../dist/web"));
        packaged
            .into_iter()
            .chain(built)
            .find_map(|folder| Self::at(&folder).ok())
    }

    pub(super) fn folder(&self) -> &Path {
        &self.folder
    }

    pub(super) fn index(&self) -> PathBuf {
        self.folder.join(INDEX)
    }

    /// A file of a build's folder, which never changes. It is compressed once, however many are waiting for it.
    pub(super) async fn gzipped(&self, file: &str) -> io::Result<Bytes> {
        let path = self.folder.join(file).canonicalize()?;
        let mut known = self.gzipped.clone().lock_owned().await;
        let compress = move || {
            if let Some(bytes) = known.get(&path) {
                return Ok(bytes.clone());
            }
            let mut bytes = Vec::new();
            GzEncoder::new(fs::File::open(&path)?, Compression::default())
                .read_to_end(&mut bytes)?;
            Ok(known.entry(path).or_insert(bytes.into()).clone())
        };
        tokio::task::spawn_blocking(compress).await?
    }

    /// Writes a site that plays these rules. It replaces an earlier one of ours, and nothing else.
    pub fn pack(&self, rules: &RuleText, site: &Path) -> Result<(), FileError> {
        let is_ours =
            fs::read_to_string(site.join(INDEX)).map(|page| page.contains(r#"data-mode="mode-"#));
        if site.join(INDEX).exists() && !is_ours.unwrap_or(false) {
            return Err(FileError::new(
                site.join(INDEX).display(),
                "it is another site's page, so nothing was written; choose an empty folder",
            ));
        }
        self.write_site(rules, site)
            .map_err(|why| FileError::new(site.display(), why))
    }

    fn write_site(&self, rules: &RuleText, site: &Path) -> io::Result<()> {
        let folders = [self.folder.clone()]
            .into_iter()
            .chain(storage::list(&self.folder));
        // A static host compresses for itself, if at all.
        let is_needed = |file: &PathBuf| {
            file.is_file()
                && !file.ends_with(INDEX)
                && file.extension().is_none_or(|kind| kind != "br")
        };
        for file in folders
            .flat_map(|folder| storage::list(&folder))
            .filter(is_needed)
        {
            let inner = file.strip_prefix(&self.folder).map_err(io::Error::other)?;
            storage::write_atomically(&site.join(inner), &fs::read(&file)?)?;
        }
        let mode = serde_json::json!({ "rules": rules }).to_string();
        // Named after its content, so that no cache gives a new page an old mode.
        let name = format!("mode-{:08x}.json", crc32fast::hash(mode.as_bytes()));
        storage::write_atomically(&site.join(&name), mode.as_bytes())?;
        let page =
            fs::read_to_string(self.index())?.replace(NO_MODE, &format!(r#"data-mode="{name}""#));
        let page = page.replace(
            r#"<meta charset="utf-8">"#,
            &PACKED_POLICY.replace("POLICY", Self::POLICY),
        );
        storage::write_atomically(&site.join(INDEX), page.as_bytes())
    }
}
