//! The file of a pilot's records, which several windows may share.

use std::fs::File;
use std::path::Path;

use xpilot_formats::Diagnostic;
use xpilot_records::Records;
use xpilot_workshop::disk;

use super::settings::UserFiles;

pub(super) const RECORDS_FILE: &str = "records.json";
/// The records' own file cannot be locked, since each save replaces it.
const LOCK_FILE: &str = "records.lock";

impl UserFiles {
    pub(super) fn records(&self) -> Result<Records, Diagnostic> {
        let Some(file) = self.read(RECORDS_FILE).map_err(not_saved)? else {
            return Ok(Records::default());
        };
        let damage = file.damage().map(|it| it.message);
        let records = damage.map_or_else(
            || Records::read(file.text()).map_err(|it| it.to_string()),
            Err,
        );
        records.map_err(|cause| {
            let message = format!("cannot use those in {}: {cause}", file.name());
            not_saved(Diagnostic::error("bad-records", message))
                .with_help("move that file away to start afresh")
        })
    }

    /// Adds to what the file has by now, and gives the sum. One that cannot be read is left alone.
    pub(super) fn keep_records(&self, earned: &Records) -> Result<Records, Diagnostic> {
        let _lock = self
            .folder_for(RECORDS_FILE)
            .and_then(lock)
            .map_err(not_saved)?;
        let mut records = self.records()?;
        records.add(earned);
        self.write(RECORDS_FILE, &records.write())
            .map_err(not_saved)?;
        Ok(records)
    }
}

/// Waits for any other window's save to end.
fn lock(folder: &Path) -> Result<File, Diagnostic> {
    disk::make_folder(folder)?;
    let path = folder.join(LOCK_FILE);
    let file = File::options()
        .create(true)
        .append(true)
        .read(true)
        .open(&path);
    (file.and_then(|file| file.lock().map(|()| file)))
        .map_err(|cause| disk::unwritable(&path, &cause))
}

fn not_saved(mut error: Diagnostic) -> Diagnostic {
    error
        .message
        .insert_str(0, "Your records are not being saved: ");
    error
}
