//! The user's folder, and writing to it without ever leaving half a file.

use std::{
    fs::{self, File},
    io::{self, Read, Write},
    path::{Path, PathBuf},
    thread,
    time::Duration,
};

use atomic_write_file::AtomicWriteFile;

/// Before each new try at a file that another program holds: 2.5 s in all.
const WAITS_MS: [u64; 8] = [10, 20, 40, 80, 160, 320, 640, 1280];

/// Windows refuses to touch a file while a virus scanner, an indexer or a sync client has it open.
fn patiently<T>(attempt: impl Fn() -> io::Result<T>) -> io::Result<T> {
    // Access denied, a sharing violation and a lock violation.
    let is_held =
        |why: &io::Error| cfg!(windows) && matches!(why.raw_os_error(), Some(5 | 32 | 33));
    for wait in WAITS_MS {
        match attempt() {
            Err(why) if is_held(&why) => thread::sleep(Duration::from_millis(wait)),
            outcome => return outcome,
        }
    }
    attempt()
}

/// Where this system keeps a program's data.
pub fn user_folder() -> Option<PathBuf> {
    directories::ProjectDirs::from("", "", "Chagok").map(|dirs| dirs.data_dir().into())
}

pub fn is_file(path: &Path) -> bool {
    path.is_file()
}

pub fn exists(path: &Path) -> bool {
    path.exists()
}

/// Surely not there. A broken link, or a file in a folder that cannot be read, is not missing.
pub fn is_missing(path: &Path) -> bool {
    path.symlink_metadata()
        .is_err_and(|why| why.kind() == io::ErrorKind::NotFound)
}

/// Reads no more than `limit` bytes of a plain file. A pipe or a device could block for ever.
pub fn read_start(path: &Path, limit: u64) -> io::Result<Vec<u8>> {
    if !path.metadata()?.is_file() {
        return Err(io::Error::other("this is not a plain file"));
    }
    let mut bytes = Vec::new();
    patiently(|| File::open(path))?
        .take(limit)
        .read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Empty if the folder cannot be read.
pub fn list(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.map(|entry| entry.path()).collect()
}

/// Writes a file for the player to take elsewhere, and returns where they will find it.
pub fn export(path: &Path, bytes: &[u8]) -> io::Result<PathBuf> {
    write_atomically(path, bytes)?;
    Ok(path.into())
}

pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    to.parent().map_or(Ok(()), fs::create_dir_all)?;
    patiently(|| fs::rename(from, to))
}

pub fn remove(path: &Path) -> io::Result<()> {
    patiently(|| fs::remove_file(path))
}

/// Other copies of the game wait until the result is dropped.
pub fn lock_folder_of(path: &Path) -> io::Result<File> {
    let folder = path.with_file_name("");
    fs::create_dir_all(&folder)?;
    let lock = patiently(|| File::create(folder.join(".lock")))?;
    // Some network file systems have no locks, and the change is worth the small risk.
    let _ = lock.lock();
    Ok(lock)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WriteStep {
    MakeFolder,
    Open,
    WriteFirstHalf,
    WriteSecondHalf,
    Commit,
}

/// Replaces the file whole, or leaves it as it was.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    patiently(|| write_in_steps(path, bytes, |_| Ok(())))
}

/// `before` lets a test make any step fail.
pub fn write_in_steps(
    path: &Path,
    bytes: &[u8],
    before: impl Fn(WriteStep) -> io::Result<()>,
) -> io::Result<()> {
    // Renaming over a link would replace the link, and renaming over a device would destroy it.
    let path = &path.canonicalize().unwrap_or_else(|_| path.into());
    if path.metadata().is_ok_and(|there| !there.is_file()) {
        return fs::write(path, bytes);
    }
    before(WriteStep::MakeFolder)?;
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    before(WriteStep::Open)?;
    let mut file = AtomicWriteFile::open(path)?;
    let (first, second) = bytes.split_at(bytes.len() / 2);
    before(WriteStep::WriteFirstHalf)?;
    file.write_all(first)?;
    before(WriteStep::WriteSecondHalf)?;
    file.write_all(second)?;
    before(WriteStep::Commit)?;
    file.commit().inspect_err(|_| remove_drafts_of(path))
}

/// `AtomicWriteFile` leaves its draft, such as `.settings.ron.a1B2c3`, if that cannot be renamed.
fn remove_drafts_of(path: &Path) {
    let stem = format!(".{}", path.file_name().unwrap_or_default().display());
    let is_draft = |file: &PathBuf| {
        file.file_stem().is_some_and(|own| own == stem.as_str())
            && file.extension().is_some_and(|random| random.len() == 6)
    };
    for draft in list(&path.with_file_name("")).into_iter().filter(is_draft) {
        let _ = fs::remove_file(draft);
    }
}

/// Makes a folder that other users of this machine cannot open, or closes one that is there already.
pub fn make_private_folder(folder: &Path) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;
        let mode = folder.metadata()?.permissions().mode();
        if mode & 0o077 != 0 {
            fs::set_permissions(folder, fs::Permissions::from_mode(mode & 0o700))?;
        }
    }
    Ok(())
}
