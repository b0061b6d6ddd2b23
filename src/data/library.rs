//! Where named files come from: the user's folder, then a checkout's `assets`, then the binary.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    env,
    path::{Path, PathBuf},
    sync::{Arc, LazyLock, Mutex, MutexGuard},
};

use include_dir::{Dir, File, include_dir};
use rayon::prelude::*;
use strsim::osa_distance;

use super::{
    FileError, Node, Picks, Schema, Source, Value, error::choices, source::BUILT_IN, tree::Field,
};
use crate::platform::storage;

static EMBEDDED: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/assets");

/// Of the names in one directory. Weighing them all for each broken file would take the square of their number.
const MAX_SUGGESTED: usize = 200;
/// Fewer are read by the caller, and so never wait for a thread that a simulation is using.
const FILES_WORTH_A_THREAD: usize = 200;
const MAX_PARENTS: usize = 16;
/// These describe one file, so its children do not inherit them.
const NOT_INHERITED: [&str; 6] = ["title", "about", "keywords", "group", "medals", "options"];

/// The bytes of a file under `assets`, as built into the binary.
pub fn embedded(path: &str) -> Option<&'static [u8]> {
    embedded_file(Path::new(path)).map(File::contents)
}

/// `Dir::get_file` would go through every file each time.
fn embedded_file(path: &Path) -> Option<&'static File<'static>> {
    static BY_PATH: LazyLock<HashMap<&Path, &File>> = LazyLock::new(|| {
        let mut by_path = HashMap::new();
        let mut dirs = vec![&EMBEDDED];
        while let Some(dir) = dirs.pop() {
            by_path.extend(dir.files().map(|file| (file.path(), file)));
            dirs.extend(dir.dirs());
        }
        by_path
    });
    BY_PATH.get(path).copied()
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Folder {
    Rules,
    Curves,
    Rotations,
    Players,
    Themes,
    Lang,
    Sounds,
    Music,
    Lessons,
    Puzzles,
}

impl Folder {
    pub const ALL: [Self; 10] = [
        Self::Rules,
        Self::Curves,
        Self::Rotations,
        Self::Players,
        Self::Themes,
        Self::Lang,
        Self::Sounds,
        Self::Music,
        Self::Lessons,
        Self::Puzzles,
    ];

    pub fn name(self) -> &'static str {
        [
            "rules",
            "curves",
            "rotations",
            "players",
            "themes",
            "lang",
            "sounds",
            "music",
            "lessons",
            "puzzles",
        ][self as usize]
    }

    pub fn noun(self) -> &'static str {
        [
            "ruleset",
            "curve",
            "rotation",
            "player",
            "theme",
            "language",
            "sound set",
            "tune",
            "lesson",
            "puzzle",
        ][self as usize]
    }

    /// Fields whose value may be the name of a file in another folder.
    fn links(self) -> &'static [(&'static str, Self)] {
        match self {
            Self::Rules => &[("curve", Self::Curves), ("rotation", Self::Rotations)],
            _ => &[],
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Origin {
    User(PathBuf),
    Checkout(PathBuf),
    Embedded(&'static Path),
}

impl Origin {
    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::User(path) | Self::Checkout(path) => Some(path),
            Self::Embedded(_) => None,
        }
    }
}

/// A name or a path as a bare name in lower case.
pub fn short_name(name_or_path: &str) -> String {
    let file_name = name_or_path
        .rsplit(['/', '\\'])
        .next()
        .unwrap_or(name_or_path)
        .to_lowercase();
    file_name.strip_suffix(".ron").unwrap_or(&file_name).into()
}

#[derive(Clone, Debug, Default)]
pub struct Library {
    pub user: Option<PathBuf>,
    pub checkout: Option<PathBuf>,
    memory: Option<Arc<Mutex<Memory>>>,
    /// Texts that stand in for their files', the newest last.
    unsaved: Vec<Arc<Source>>,
}

/// The RON files of one directory, by name. Several can differ only in letter case.
type Listing = BTreeMap<String, Vec<PathBuf>>;

#[derive(Debug, Default)]
struct Memory {
    listings: BTreeMap<PathBuf, Arc<Listing>>,
    asked: BTreeSet<String>,
    parsed: BTreeMap<String, Node>,
}

impl Library {
    pub fn with_user_folder(user: &Path) -> Self {
        Self::of(Some(user), checkout_assets().as_deref())
    }

    pub fn of(user: Option<&Path>, checkout: Option<&Path>) -> Self {
        Self {
            user: user.map(PathBuf::from),
            checkout: checkout.map(PathBuf::from),
            ..Self::default()
        }
    }

    /// For loading many files at one go: it reads each directory only once, and so misses later changes.
    pub fn snapshot(&self) -> Self {
        Self {
            memory: Some(Arc::default()),
            ..self.clone()
        }
    }

    /// As it would be if this file had this text.
    pub fn supposing(&self, file: &Source, text: String) -> Self {
        let mut library = self.clone();
        library.unsaved.push(Arc::new(Source {
            name: file.name.clone(),
            path: file.path.clone(),
            text,
        }));
        library
    }

    /// What `supposing` has changed, the newest last.
    pub fn unsaved(&self) -> &[Arc<Source>] {
        &self.unsaved
    }

    fn as_supposed(&self, source: Arc<Source>) -> Arc<Source> {
        self.unsaved
            .iter()
            .rfind(|own| identity(own) == identity(&source))
            .cloned()
            .unwrap_or(source)
    }

    /// The names that a snapshot has looked for since the last call, whether or not they were there.
    pub fn take_asked(&self) -> BTreeSet<String> {
        self.memory()
            .map(|mut memory| std::mem::take(&mut memory.asked))
            .unwrap_or_default()
    }

    /// Every RON file in the user's folders and a checkout's, the hidden defaults too.
    pub fn files_on_disk(&self) -> Vec<PathBuf> {
        let dirs = Folder::ALL
            .into_iter()
            .flat_map(|folder| self.roots().map(move |root| root.join(folder.name())));
        dirs.flat_map(|dir| ron_files(&dir).into_values().flatten())
            .collect()
    }

    /// Every name in `folder`, in lower case, with the file that wins it.
    pub fn list(&self, folder: Folder) -> BTreeMap<String, Origin> {
        let built_in = EMBEDDED
            .get_dir(folder.name())
            .into_iter()
            .flat_map(Dir::files)
            .filter_map(|file| ron_name(file.path()));
        let snapshot = if self.memory.is_some() {
            self.clone()
        } else {
            self.snapshot()
        };
        let on_disk: Vec<_> = self
            .roots()
            .map(|root| snapshot.listing(&root.join(folder.name())))
            .collect();
        let names = on_disk
            .iter()
            .flat_map(|listing| listing.keys().cloned())
            .chain(built_in);
        names
            .filter_map(|name| {
                Some((
                    name.clone(),
                    snapshot.origins(folder, &name).into_iter().next()?,
                ))
            })
            .collect()
    }

    /// Calls `read` for all that `list` gives, on every core, and keeps their order. Each thread has a snapshot of its own.
    pub fn read_each<T: Send>(
        &self,
        folder: Folder,
        read: impl Fn(&Self, String, Origin) -> T + Sync,
    ) -> Vec<T> {
        let files = Vec::from_iter(self.list(folder));
        // A new snapshot lists the folders again, so there should be few.
        let share = files.len() / rayon::current_num_threads() / 2;
        files
            .into_par_iter()
            .with_min_len(share.max(FILES_WORTH_A_THREAD))
            .map_init(
                || self.snapshot(),
                |own, (name, origin)| read(own, name, origin),
            )
            .collect()
    }

    /// Loads a file by its name, in any letter case, or by its path.
    pub fn load<T: Schema>(&self, folder: Folder, name: &str) -> Result<T, FileError> {
        self.tree(folder, name)?.read()
    }

    /// The file with its parents merged in and the files that it names put in their places.
    pub fn tree(&self, folder: Folder, name: &str) -> Result<Node, FileError> {
        match folder {
            Folder::Rules => self.variant(name).map(|(tree, _)| tree),
            _ => self.resolve(folder, self.parse(&self.source(folder, name)?)?),
        }
    }

    /// A ruleset's tree, and those of the picks after its name that are not the usual ones.
    pub fn variant(&self, name: &str) -> Result<(Node, Picks), FileError> {
        let (mode, picks) = self.split_picks(name);
        self.resolve_with(self.parse(&self.source(Folder::Rules, mode)?)?, &picks)
    }

    pub fn resolve(&self, folder: Folder, node: Node) -> Result<Node, FileError> {
        match folder {
            Folder::Rules => self
                .resolve_with(node, &Picks::default())
                .map(|(tree, _)| tree),
            _ => self.expand(folder, node, &mut Vec::new()),
        }
    }

    pub fn resolve_with(&self, rules: Node, picks: &Picks) -> Result<(Node, Picks), FileError> {
        let (tree, picks) = self
            .expand(Folder::Rules, rules, &mut Vec::new())?
            .with_picks(picks)?;
        Ok((tree.with_whole_stages()?, picks))
    }

    /// A ruleset's tree with its options still open, unless its name picks some.
    pub fn whole_ruleset(&self, name: &str) -> Result<Node, FileError> {
        let (mode, picks) = self.split_picks(name);
        let tree = self.expand(
            Folder::Rules,
            self.parse(&self.source(Folder::Rules, mode)?)?,
            &mut Vec::new(),
        )?;
        if picks.0.is_empty() {
            return Ok(tree);
        }
        let (mut tree, _) = tree.with_picks(&picks)?;
        tree.remove("options");
        Ok(tree)
    }

    /// The tree of the file that a field's key names.
    pub fn tree_named_by(&self, folder: Folder, field: &Field) -> Result<Node, FileError> {
        let link = Node {
            span: field.key_span.clone(),
            value: Value::Text(field.key.clone()),
        };
        self.resolve(folder, self.parse(&self.follow(folder, &link, true)?)?)
    }

    pub fn without_picks<'a>(&self, name: &'a str) -> &'a str {
        self.split_picks(name).0
    }

    /// A file may have an `@` in its own name.
    fn split_picks<'a>(&self, name: &'a str) -> (&'a str, Picks) {
        let is_a_file = || {
            name.to_lowercase().ends_with(".ron") || !self.origins(Folder::Rules, name).is_empty()
        };
        if !name.contains('@') || is_a_file() {
            (name, Picks::default())
        } else {
            Picks::split(name)
        }
    }

    /// Most rulesets share a parent, a curve and a rotation, so a snapshot parses each text once.
    fn parse(&self, source: &Arc<Source>) -> Result<Node, FileError> {
        let source = &self.as_supposed(source.clone());
        let is_same = |node: &&Node| node.span.source.text == source.text;
        if let Some(known) = self
            .memory()
            .and_then(|memory| memory.parsed.get(&source.name).filter(is_same).cloned())
        {
            return Ok(known);
        }
        let node = Node::parse(source)?;
        self.memory()
            .iter_mut()
            .for_each(|memory| _ = memory.parsed.insert(source.name.clone(), node.clone()));
        Ok(node)
    }

    pub fn source(&self, folder: Folder, name: &str) -> Result<Arc<Source>, FileError> {
        self.stored_source(folder, name)
            .map(|source| self.as_supposed(source))
    }

    fn stored_source(&self, folder: Folder, name: &str) -> Result<Arc<Source>, FileError> {
        self.note_asked(name);
        if is_path(name) {
            let bare_file_name = name
                .strip_suffix(".ron")
                .filter(|stem| !is_path(stem) && !storage::exists(Path::new(name)));
            return match bare_file_name
                .and_then(|stem| self.origins(folder, stem).into_iter().next())
            {
                Some(origin) => open(&origin),
                None => Source::read(Path::new(name)),
            };
        }
        match self.origins(folder, name).first() {
            Some(origin) => open(origin),
            None if storage::is_file(Path::new(name)) => Source::read(Path::new(name)),
            None => Err(self.missing(folder, name)),
        }
    }

    /// A name or a path in a form that a file anywhere can use.
    pub fn portable_name(&self, folder: Folder, name: &str) -> String {
        let (name, picks) = self.split_picks(name);
        let is_listed = !self.origins(folder, name).is_empty();
        let path = if !is_listed {
            Path::new(name).canonicalize().ok()
        } else {
            None
        };
        picks.added_to(&path.map_or_else(|| short_name(name), |path| path.display().to_string()))
    }

    /// The file that this one extends, taking it for one of `folder`.
    pub fn parent(&self, folder: Folder, node: &Node) -> Option<Node> {
        let mut extends = node.child("extends")?.clone();
        self.take_picks(folder, &mut extends);
        Node::parse(&self.follow(folder, &extends, true).ok()?).ok()
    }

    /// Every other ruleset that could share a file with this one: the listed ones, and those that lie beside it.
    pub fn other_rulesets(&self, own: &Source) -> Vec<String> {
        let dir = own
            .path
            .as_ref()
            .filter(|path| self.folder_of(path).is_none())
            .and_then(|path| path.canonicalize().ok());
        let beside = dir
            .into_iter()
            .flat_map(|path| ron_files(&path.with_file_name("")).into_values().flatten());
        let names = self
            .list(Folder::Rules)
            .into_keys()
            .chain(beside.map(|path| path.display().to_string()));
        names
            .filter(|name| {
                self.source(Folder::Rules, name)
                    .is_ok_and(|other| identity(&other) != identity(own))
            })
            .collect()
    }

    /// The folder of the library that a file lies in.
    pub fn folder_of(&self, file: &Path) -> Option<Folder> {
        let dir = std::path::absolute(file)
            .ok()?
            .parent()?
            .canonicalize()
            .ok()?;
        let is_dir = |folder: &Folder| {
            self.roots().any(|root| {
                root.join(folder.name())
                    .canonicalize()
                    .is_ok_and(|own| own == dir)
            })
        };
        Folder::ALL.into_iter().find(is_dir)
    }

    fn roots(&self) -> impl Iterator<Item = &PathBuf> {
        self.user.iter().chain(&self.checkout)
    }

    fn memory(&self) -> Option<MutexGuard<'_, Memory>> {
        self.memory.as_ref()?.lock().ok()
    }

    fn note_asked(&self, name_or_path: &str) {
        if let Some(mut memory) = self.memory() {
            memory.asked.insert(short_name(name_or_path));
        }
    }

    fn listing(&self, dir: &Path) -> Arc<Listing> {
        match self.memory() {
            Some(mut memory) => memory
                .listings
                .entry(dir.into())
                .or_insert_with(|| ron_files(dir).into())
                .clone(),
            None => ron_files(dir).into(),
        }
    }

    fn files_named(&self, dir: &Path, name: &str) -> Vec<PathBuf> {
        self.listing(dir)
            .get(&name.to_lowercase())
            .cloned()
            .unwrap_or_default()
    }

    /// Every file of this name, the winner first.
    fn origins(&self, folder: Folder, name: &str) -> Vec<Origin> {
        let under = |root: &Option<PathBuf>| {
            root.as_ref().map_or(Vec::new(), |root| {
                self.files_named(&root.join(folder.name()), name)
            })
        };
        let built_in =
            embedded_file(format!("{}/{}.ron", folder.name(), name.to_lowercase()).as_ref());
        let on_disk = under(&self.user)
            .into_iter()
            .map(Origin::User)
            .chain(under(&self.checkout).into_iter().map(Origin::Checkout));
        on_disk
            .chain(built_in.map(|file| Origin::Embedded(file.path())))
            .collect()
    }

    fn missing(&self, folder: Folder, name: &str) -> FileError {
        let built_in = Self::default().list(folder);
        let on_disk: Vec<_> = self
            .roots()
            .map(|root| self.listing(&root.join(folder.name())))
            .collect();
        let names = on_disk
            .iter()
            .flat_map(|listing| listing.keys().take(MAX_SUGGESTED))
            .chain(built_in.keys());
        let known = Vec::from_iter(names.map(String::as_str).collect::<BTreeSet<_>>());
        FileError::new(name, format!("there is no {} of this name", folder.noun()))
            .with_help(Some(choices(name, &known)))
    }

    fn expand(
        &self,
        folder: Folder,
        mut node: Node,
        chain: &mut Vec<PathBuf>,
    ) -> Result<Node, FileError> {
        if let Value::Fields(type_name, _) = &mut node.value {
            *type_name = None;
        }
        chain.push(identity(&node.span.source));
        node.each_patch(&mut |patch: &mut Node| self.put_links_in_place(folder, patch))?;
        // The schemas never see `extends`, so they could not suggest it.
        let is_slip = |key: &str| {
            key != "extends" && key.len() < 16 && osa_distance(&key.to_lowercase(), "extends") <= 2
        };
        if let Some(field) = node.fields().iter().find(|field| is_slip(&field.key)) {
            let error = FileError::at(&field.key_span, format!("unknown field `{}`", field.key));
            return Err(error.with_help(Some("did you mean `extends`?".into())));
        }
        let Some(mut extends) = node.remove("extends") else {
            node.add_more_rules(None);
            return Ok(node);
        };
        let picks = self.take_picks(folder, &mut extends);
        let source = self.follow(folder, &extends, true)?;
        if chain.contains(&identity(&source)) {
            let message = format!(
                "`extends` goes round in a cycle: it leads back to {}",
                source.name
            );
            return Err(FileError::at(&extends.span, message));
        }
        if chain.len() > MAX_PARENTS {
            return Err(FileError::at(
                &extends.span,
                format!("more than {MAX_PARENTS} files extend each other"),
            ));
        }
        let parent = self.expand(folder, self.parse(&source)?, chain)?;
        let (mut parent, _) = parent
            .with_picks(&picks)
            .map_err(|error| error.or_at(&extends.span))?;
        let replaced = folder
            .links()
            .iter()
            .map(|link| link.0)
            .filter(|key| node.child(key).is_some());
        for key in replaced.chain(NOT_INHERITED) {
            parent.remove(key);
        }
        let mut merged = node.over(parent);
        merged.add_more_rules(None);
        Ok(merged)
    }

    fn put_links_in_place(&self, folder: Folder, patch: &mut Node) -> Result<(), FileError> {
        for &(key, linked) in folder.links() {
            if let Some(link) = patch.child_mut(key) {
                let target = match link.value {
                    Value::Text(_) => self.parse(&self.follow(linked, link, false)?)?,
                    _ => link.clone(),
                };
                *link = self.resolve(linked, target)?;
            }
        }
        Ok(())
    }

    /// Takes the picks off the name of a parent.
    fn take_picks(&self, folder: Folder, extends: &mut Node) -> Picks {
        let Value::Text(name) = &extends.value else {
            return Picks::default();
        };
        if folder != Folder::Rules
            || !name.contains('@')
            || self.follow(folder, extends, true).is_ok()
        {
            return Picks::default();
        }
        let (mode, picks) = Picks::split(name);
        extends.value = Value::Text(mode.into());
        picks
    }

    /// Finds the file that `link` names: near the file that holds the link, then in the library.
    fn follow(
        &self,
        folder: Folder,
        link: &Node,
        same_kind: bool,
    ) -> Result<Arc<Source>, FileError> {
        let Value::Text(name) = &link.value else {
            return Err(FileError::at(
                &link.span,
                "expected a name in double quotes",
            ));
        };
        self.note_asked(name);
        let from = &link.span.source;
        let beside = from.path.as_deref().and_then(Path::parent);
        if is_path(name) {
            let path = beside.unwrap_or(Path::new("")).join(name);
            return Source::read(&path).map_err(|error| error.or_at(&link.span));
        }
        // A file in a checkout is a default, so the user's folder still wins over its neighbours.
        let is_default = |dir: &&Path| {
            self.checkout
                .as_ref()
                .is_some_and(|root| dir.starts_with(root))
        };
        let near = beside
            .filter(|dir| !is_default(dir))
            .into_iter()
            .flat_map(|dir| {
                let in_own_folder = dir.ends_with(Folder::Rules.name());
                let dir = if dir.as_os_str().is_empty() {
                    Path::new(".")
                } else {
                    dir
                };
                let parent = if dir.file_name().is_some() {
                    dir.with_file_name("")
                } else {
                    dir.join("..")
                };
                let same = (same_kind || !in_own_folder).then(|| dir.to_path_buf());
                [
                    Some(parent.join(folder.name())).filter(|_| !same_kind),
                    Some(dir.join(folder.name())),
                    same,
                ]
            });
        let near = near
            .flatten()
            .flat_map(|dir| self.files_named(&dir, name))
            .map(Origin::User);
        let mut itself = None;
        for origin in near.chain(self.origins(folder, name)) {
            let source = open(&origin)?;
            // A file may extend the default that it hides.
            if identity(&source) != identity(from) {
                return Ok(source);
            }
            itself = same_kind.then_some(source);
        }
        itself.ok_or_else(|| self.missing(folder, name).or_at(&link.span))
    }
}

fn is_path(name: &str) -> bool {
    name.contains(['/', '\\']) || name.to_lowercase().ends_with(".ron")
}

fn identity(source: &Source) -> PathBuf {
    let on_disk = source
        .path
        .as_ref()
        .and_then(|path| path.canonicalize().ok());
    on_disk.unwrap_or_else(|| source.name.clone().into())
}

fn open(origin: &Origin) -> Result<Arc<Source>, FileError> {
    match origin {
        Origin::User(path) | Origin::Checkout(path) => Source::read(path),
        Origin::Embedded(path) => {
            let text = embedded_file(path)
                .and_then(|file| file.contents_utf8())
                .unwrap_or("");
            Ok(Source::from_text(
                &format!("{BUILT_IN}{}", path.display()),
                text,
            ))
        }
    }
}

/// Editors' hidden lock and swap files have no name.
fn ron_name(path: &Path) -> Option<String> {
    let name = path.file_name()?.to_str()?.to_lowercase();
    name.strip_suffix(".ron")
        .filter(|stem| !stem.starts_with('.'))
        .map(String::from)
}

fn ron_files(dir: &Path) -> Listing {
    let mut paths: Vec<PathBuf> = storage::list(dir);
    paths.sort();
    let mut listing = Listing::new();
    for (name, path) in paths
        .into_iter()
        .filter_map(|path| Some((ron_name(&path)?, path)))
    {
        listing.entry(name).or_default().push(path);
    }
    listing
}

/// The checkout's `assets`, if this binary still lies where Cargo built it.
pub fn checkout_assets() -> Option<PathBuf> {
    if let Some(folder) = env::var_os("CHAGOK_ASSETS") {
        return Some(folder.into()).filter(|folder: &PathBuf| folder.is_dir());
    }
    let in_target_folder = env::current_exe().ok()?.with_file_name("deps").is_dir();
    let assets = Path::new(env!("CARGO_MANIFEST_DIR")).join("assets");
    (in_target_folder && assets.is_dir()).then_some(assets)
}
