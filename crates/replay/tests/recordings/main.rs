//! Recordings, from the game to the file and back.
#![cfg(test)]

mod damage;
mod drill;
mod fixtures;
mod forgery;
mod layout;
mod medley;
mod melee;
mod nonsense;
mod playing;
mod polygons;
mod views;
mod writing;

use xpilot_replay::{Error, Playback, Recording};

fn open(file: &[u8]) -> Result<Playback, Error> {
    Playback::new(Recording::new(file.to_vec())?)
}

/// The digest after each step.
fn replay(file: &[u8]) -> Result<Vec<u64>, Error> {
    let (mut playback, mut digests) = (open(file)?, Vec::new());
    while playback.step()? {
        digests.push(playback.world().digest());
    }
    Ok(digests)
}
