//! The file, which is a redb database.
//!
//! | Table | Key | Value |
//! |---|---|---|
//! | `xpilot-rankings` | `version`, `server` | The version in decimal digits, and the server's id |
//! | `pilots` | A badge | A [`Record`], encoded by `postcard` |
//! | `courses` | A [`MapId`] | Its [`Laps`], likewise |

use std::collections::BTreeMap;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::{fs, path};

use redb::backends::InMemoryBackend;
use redb::{
    Builder, Database, DatabaseError, ReadableDatabase, ReadableTable, StorageBackend,
    TableDefinition, WriteTransaction,
};
use serde::Serialize;
use xpilot_wire::{Badge, ServerId};

use crate::MapId;
use crate::laps::Laps;
use crate::record::Record;

const ABOUT: TableDefinition<&str, &[u8]> = TableDefinition::new("xpilot-rankings");
const PILOTS: TableDefinition<[u8; 32], &[u8]> = TableDefinition::new("pilots");
const COURSES: TableDefinition<&str, &[u8]> = TableDefinition::new("courses");
const VERSION: &[u8] = b"1";
/// Many times what full rankings take.
const MAX_BYTES: u64 = 512 << 20;
/// The records are in memory anyway.
const CACHE_BYTES: usize = 1 << 20;

/// Why the file cannot be used. Opening has then left it as it was.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum FileError {
    #[error("it is damaged, or is no file of rankings ({0})")]
    Damaged(String),
    #[error("it was written by a later release")]
    Newer,
    #[error("another server is using it")]
    InUse,
    #[error(transparent)]
    Io(#[from] io::Error),
}

fn damaged(cause: impl ToString) -> FileError {
    FileError::Damaged(cause.to_string())
}

fn failure(cause: impl Into<redb::Error>) -> FileError {
    match cause.into() {
        redb::Error::DatabaseAlreadyOpen => FileError::InUse,
        redb::Error::Io(cause) => cause.into(),
        cause => io::Error::other(cause).into(),
    }
}

#[derive(Debug)]
pub(crate) struct Contents {
    pub(crate) server: ServerId,
    pub(crate) pilots: BTreeMap<Badge, Record>,
    pub(crate) courses: BTreeMap<MapId, Laps>,
}

#[derive(Debug)]
pub(crate) struct RankFile {
    path: PathBuf,
    /// `None` after a failure, since redb must then be opened again.
    database: Option<Database>,
}

impl RankFile {
    /// It is made if there is none.
    pub(crate) fn open(path: &Path) -> Result<(Self, Contents), FileError> {
        let path = path::absolute(path)?;
        if fs::metadata(&path).is_err_and(|it| it.kind() == ErrorKind::NotFound) {
            create(&path)?;
        }
        let contents = read_a_copy(&path)?;
        let database = Some(builder().open(&path).map_err(failure)?);
        Ok((Self { path, database }, contents))
    }

    /// Stores these pilots and courses as `contents` has them, or removes them if it has not.
    /// All of it is on the disk when this returns, or else none.
    pub(crate) fn save<'a>(
        &mut self,
        contents: &Contents,
        pilots: impl IntoIterator<Item = &'a Badge>,
        courses: impl IntoIterator<Item = &'a MapId>,
    ) -> Result<(), FileError> {
        let database = (self.database.take()).map_or_else(|| builder().open(&self.path), Ok);
        let database = database.map_err(failure)?;
        let written = write(&database, |transaction| {
            let mut table = transaction.open_table(PILOTS)?;
            for badge in pilots {
                match contents.pilots.get(badge) {
                    Some(record) => table.insert(badge.0, &*encoded(record))?,
                    None => table.remove(badge.0)?,
                };
            }
            let mut table = transaction.open_table(COURSES)?;
            for course in courses {
                match contents.courses.get(course) {
                    Some(laps) => table.insert(&*course.0, &*encoded(laps))?,
                    None => table.remove(&*course.0)?,
                };
            }
            Ok(())
        });
        self.database = written.is_ok().then_some(database);
        written.map_err(failure)
    }
}

fn encoded(value: &impl Serialize) -> Vec<u8> {
    postcard::to_allocvec(value).expect("it has only numbers, texts and lists")
}

fn builder() -> Builder {
    let mut builder = Builder::new();
    builder.set_cache_size(CACHE_BYTES);
    builder.set_check_integrity_on_open(true);
    builder
}

fn write(
    database: &Database,
    change: impl FnOnce(&WriteTransaction) -> Result<(), redb::Error>,
) -> Result<(), redb::Error> {
    let mut transaction = database.begin_write()?;
    // Otherwise damage to the last commit would pass for a crash in the middle of it.
    transaction.set_two_phase_commit(true);
    change(&transaction)?;
    Ok(transaction.commit()?)
}

/// It gets its name only when it is whole, so a kill leaves nothing that would be refused.
fn create(path: &Path) -> Result<(), FileError> {
    let folder = path.parent().unwrap_or(path);
    let draft = tempfile::NamedTempFile::new_in(folder).map_err(|it| io::Error::from(it.kind()))?;
    let draft = draft.into_temp_path();
    let database = builder().create(&draft).map_err(failure)?;
    let begin = |transaction: &WriteTransaction| {
        let mut about = transaction.open_table(ABOUT)?;
        about.insert("version", VERSION)?;
        about.insert("server", ServerId::random().0.as_slice())?;
        transaction.open_table(PILOTS)?;
        transaction.open_table(COURSES)?;
        Ok(())
    };
    write(&database, begin).map_err(failure)?;
    database.close().map_err(failure)?;
    Ok(draft.persist_noclobber(path).map_err(|it| it.error)?)
}

/// redb writes to a file as it opens it, and must do so to read one whose server was killed. So the
/// file is judged by a copy in memory.
fn read_a_copy(path: &Path) -> Result<Contents, FileError> {
    let metadata = fs::metadata(path)?;
    match metadata.len() {
        _ if !metadata.is_file() => return Err(damaged("it is no plain file")),
        0 => return Err(damaged("it is empty")),
        MAX_BYTES.. => return Err(damaged("it is too large")),
        _ => {}
    }
    // A copy of a file that is being written would look damaged.
    if let Err(DatabaseError::DatabaseAlreadyOpen) = builder().open_read_only(path) {
        return Err(FileError::InUse);
    }
    let (bytes, copy) = (fs::read(path)?, InMemoryBackend::new());
    copy.set_len(bytes.len() as u64).map_err(damaged)?;
    copy.write(0, &bytes).map_err(damaged)?;
    drop(bytes);
    read(&builder().create_with_backend(copy).map_err(damaged)?)
}

fn read(database: &Database) -> Result<Contents, FileError> {
    let transaction = database.begin_read().map_err(damaged)?;
    let about = transaction.open_table(ABOUT).map_err(damaged)?;
    let fact = |name: &str| match about.get(name).map_err(damaged)? {
        Some(value) => Ok(value.value().to_vec()),
        None => Err(damaged(format!("it names no {name}"))),
    };
    if fact("version")? != VERSION {
        return Err(FileError::Newer);
    }
    let server = <[u8; 16]>::try_from(&*fact("server")?).map_err(damaged)?;
    let mut contents = Contents {
        server: ServerId(server),
        pilots: BTreeMap::new(),
        courses: BTreeMap::new(),
    };
    let pilots = transaction.open_table(PILOTS).map_err(damaged)?;
    for entry in pilots.iter().map_err(damaged)? {
        let (badge, record) = entry.map_err(damaged)?;
        let record = postcard::from_bytes(record.value()).map_err(damaged)?;
        contents.pilots.insert(Badge(badge.value()), record);
    }
    let courses = transaction.open_table(COURSES).map_err(damaged)?;
    for entry in courses.iter().map_err(damaged)? {
        let (course, laps) = entry.map_err(damaged)?;
        let laps = postcard::from_bytes(laps.value()).map_err(damaged)?;
        (contents.courses).insert(MapId(course.value().to_owned()), laps);
    }
    Ok(contents)
}
