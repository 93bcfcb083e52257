//! The file of rankings.
#![allow(
    clippy::unwrap_used,
    reason = "clippy does not see that the helpers here are tests too"
)]

use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

use tempfile::TempDir;
use xpilot_formats::options::Layers;
use xpilot_formats::{Source, map};
use xpilot_ranks::{Day, Deed, FileError, MapId, Pilot, Rankings};
use xpilot_wire::Badge;

/// What [`fill`] wrote in the first release with rankings, as a kill left it. Never change that file.
const VERSION_1: &[u8] = include_bytes!("fixtures/rankings-1.gz");

fn pilot(number: u8, nick: &str) -> Pilot {
    let (badge, nick) = (Badge([number; 32]), nick.to_owned());
    Pilot { badge, nick }
}

fn course() -> MapId {
    let text = "mapName: Ring\ntiming: yes\nmapData: \\multiline: End\nxA B_x\nEnd\n";
    let loaded = map::load(&Source::new("ring", text), &Layers::default());
    MapId::of(&loaded.map.unwrap(), Some(&loaded.rules))
}

fn fill(path: &Path) -> Rankings {
    let mut rankings = Rankings::open(path).unwrap();
    let (ace, bob, day) = (pilot(1, "Ace"), pilot(2, "Björn"), Day(20_000));
    let (winner, loser) = (ace.clone(), bob.clone());
    rankings.note(&Deed::Duel { winner, loser }, day);
    for deed in [
        Deed::Kill(ace.clone()),
        Deed::Death(bob.clone()),
        Deed::Win(ace.clone()),
    ] {
        rankings.note(&deed, day);
    }
    for (pilot, millis, is_record) in [
        (&ace, 9000, true),
        (&bob, 8000, true),
        (&ace, 8500, false),
        (&ace, 9500, false),
    ] {
        assert_eq!(rankings.note_lap(pilot, &course(), millis, day), is_record);
    }
    rankings.save().unwrap();
    rankings
}

fn is_as_filled(rankings: &Rankings) -> bool {
    let board = rankings.board(Some(&course()));
    let rows = board.best.iter();
    let rows = rows.map(|it| {
        (
            it.number,
            &*it.nick,
            it.rating,
            [it.duels, it.kills, it.deaths, it.wins],
        )
    });
    let laps = board.laps.iter().map(|it| (&*it.nick, it.millis));
    rows.eq([
        (1, "Ace", 1662, [1, 1, 0, 1]),
        (2, "Björn", 1338, [1, 0, 1, 0]),
    ]) && laps.eq([("Björn", 8000), ("Ace", 8500)])
}

fn place() -> (TempDir, PathBuf) {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("ranks");
    (folder, path)
}

/// Gives the error, once it has seen that the file is as it was.
fn refusal(path: &Path, bytes: &[u8]) -> Option<FileError> {
    fs::write(path, bytes).unwrap();
    match Rankings::open(path) {
        Ok(rankings) => assert!(is_as_filled(&rankings)),
        Err(error) => {
            assert!(fs::read(path).unwrap() == bytes, "{error}");
            return Some(error);
        }
    }
    None
}

#[test]
fn the_stored_file_of_version_1_opens_whole() {
    let ((_folder, path), mut bytes) = (place(), Vec::new());
    flate2::read::GzDecoder::new(VERSION_1)
        .read_to_end(&mut bytes)
        .unwrap();
    assert!(refusal(&path, &bytes).is_none());
}

#[test]
fn a_second_server_is_refused_and_a_later_one_has_the_same_id() {
    let (_folder, path) = place();
    let first = fill(&path);
    assert!(matches!(Rankings::open(&path), Err(FileError::InUse)));
    let server = first.server();
    drop(first);
    let mut second = Rankings::open(&path).unwrap();
    assert!(second.server() == server && is_as_filled(&second));
    second.remove(second.find("BJÖRN")[0]);
    second.save().unwrap();
    drop(second);
    let board = Rankings::open(&path).unwrap().board(Some(&course()));
    assert_eq!(
        (board.pilots, board.laps.len(), board.laps[0].millis),
        (1, 1, 8500)
    );
}

/// A copy of a file that is open is what a kill would leave. Windows lets nobody make one.
#[test]
#[cfg(unix)]
fn damage_is_refused_and_left_as_it_is_unless_it_hits_nothing_that_is_used() {
    let (_folder, path) = place();
    let rankings = fill(&path);
    let killed = fs::read(&path).unwrap();
    drop(rankings);
    for whole in [fs::read(&path).unwrap(), killed] {
        assert!(refusal(&path, &whole).is_none());
        for bytes in [b"Dear diary", &whole[..0], &whole[..100], &whole[..4096]] {
            assert!(matches!(refusal(&path, bytes), Some(FileError::Damaged(_))));
        }
        let pages = (0..whole.len()).step_by(4096).map(|it| it + 9);
        let nicks = (0..whole.len()).filter(|&at| whole[at..].starts_with(b"Ace"));
        let spots = (0..320)
            .step_by(11)
            .chain(pages.filter(|&at| whole[at - 9] != 0))
            .chain(nicks);
        let is_refused = |&at: &usize| {
            let mut bytes = whole.clone();
            bytes[at] ^= 0x55;
            refusal(&path, &bytes).is_some()
        };
        assert!(spots.filter(is_refused).count() > 5);
    }
}

#[test]
fn a_newer_file_and_another_program_s_database_are_refused_and_left_as_they_are() {
    for (table, is_ours) in [("xpilot-rankings", true), ("recipes", false)] {
        let (_folder, path) = place();
        let database = redb::Database::create(&path).unwrap();
        let transaction = database.begin_write().unwrap();
        let table = redb::TableDefinition::<&str, &[u8]>::new(table);
        (transaction
            .open_table(table)
            .unwrap()
            .insert("version", &b"2"[..]))
        .unwrap();
        transaction.commit().unwrap();
        drop(database);
        let error = refusal(&path, &fs::read(&path).unwrap()).unwrap();
        assert_eq!(matches!(error, FileError::Newer), is_ours, "{error}");
    }
}
