//! Files that are cut, spoilt, forged or from the future.

use std::time::Duration;

use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;
use xpilot_pilot::{PilotId, Viewport};
use xpilot_replay::{Ending, Error, Recorder, Recording};
use xpilot_sim::{Command, Entrant};

use crate::layout::{HEADER, blocks, unpack};
use crate::melee::{self, MODES};
use crate::{forgery, open, replay};

fn start_of_block(file: &[u8], byte: usize) -> usize {
    blocks(file).into_iter().rfind(|&at| at <= byte).unwrap()
}

fn damaged_at(file: Vec<u8>) -> usize {
    match Recording::new(file).map(|recording| recording.ending().clone()) {
        Err(Error::NotARecording) => 0,
        Err(Error::Damaged { place, .. }) | Ok(Ending::Fault(Error::Damaged { place, .. })) => {
            place.byte
        }
        other => panic!("{other:?}"),
    }
}

#[test]
fn a_file_cut_anywhere_is_good_up_to_its_last_block() {
    let game = melee::record(&MODES[..1], 50);
    for length in HEADER..game.file.len() {
        let recording = Recording::new(game.file[..length].to_vec()).unwrap();
        let Ending::CutOff(place) = recording.ending() else {
            panic!("{:?} at {length}", recording.ending());
        };
        assert_eq!(place.byte, start_of_block(&game.file, length));
    }
    let third_second = blocks(&game.file)[3];
    let digests = replay(&game.file[..third_second + 30]).unwrap();
    assert_eq!(digests, game.digests[..28]);
    assert_eq!(replay(&game.file[..20]), Err(Error::Empty));
    assert_eq!(replay(&game.file[..200]), Err(Error::Empty));
    assert_eq!(replay(b""), Err(Error::NotARecording));
}

#[test]
fn any_changed_byte_is_reported_with_its_block() {
    let file = melee::record(&MODES[..1], 50).file;
    for byte in 0..file.len() {
        let mut spoilt = file.clone();
        spoilt[byte] ^= 1 << (byte % 8);
        let block = (byte >= HEADER).then(|| start_of_block(&file, byte));
        assert_eq!(damaged_at(spoilt), block.unwrap_or(0), "byte {byte}");
    }
}

#[test]
fn blocks_cannot_be_dropped_repeated_or_added() {
    let file = melee::record(&MODES[..1], 50).file;
    let [_, _, second, third, .., end] = blocks(&file)[..] else {
        panic!("too few blocks");
    };
    assert_eq!(
        damaged_at([&file[..second], &file[third..]].concat()),
        second
    );
    assert_eq!(
        damaged_at([&file[..third], &file[second..]].concat()),
        third
    );
    assert_eq!(damaged_at([&file[..], &file[..]].concat()), end);
}

#[test]
fn play_stops_before_damage() {
    let mut game = melee::record(&MODES[..1], 50);
    let third_second = blocks(&game.file)[3];
    game.file[third_second + 25] ^= 1;
    let mut playback = open(&game.file).unwrap();
    playback.seek(Duration::MAX);
    assert_eq!(playback.world().digest(), game.digests[27]);
    assert_eq!(
        playback.step().unwrap_err().to_string(),
        format!(
            "the recording is damaged at byte {third_second}, 0:02 into the game: \
             a checksum is wrong"
        )
    );
}

#[test]
fn a_game_that_goes_another_way_is_caught_within_its_second() {
    let mut world = melee::world(MODES[0], 0);
    let (mut recorder, mut last_sound) = (Recorder::new(&world), 0);
    for tick in 0..70 {
        recorder.step(&mut world, &[]);
        match tick {
            27 => last_sound = world.digest(),
            30 => {
                // With the same seed and as many steps, so that the recorder cannot tell.
                world = melee::world(MODES[0], 0);
                world.step(&[Command::Join(PilotId(1), Entrant::default())]);
                (0..tick).for_each(|_| _ = world.step(&[]));
            }
            _ => {}
        }
    }
    let mut playback = open(&melee::written(recorder)).unwrap();
    playback.seek(Duration::MAX);
    assert_eq!(playback.world().digest(), last_sound);
    assert_eq!(playback.recording().duration().as_secs(), 2);
    let fault = playback.step().unwrap_err();
    assert!(matches!(fault, Error::Diverged { place, .. } if place.time.as_secs() == 2));
}

#[test]
fn a_newer_file_says_what_it_needs() {
    for (at, what) in [(8, "format"), (12, "rules")] {
        let mut file = melee::record(&MODES[..1], 0).file;
        file[at] = 99;
        file[16..21].copy_from_slice(b"7.1.0");
        let check = crc32fast::hash(&file[..32]);
        file[32..HEADER].copy_from_slice(&check.to_le_bytes());
        let message = Recording::new(file).unwrap_err().to_string();
        let expected = format!("newer XPilot: release 7.1.0 made it with {what} version 99");
        assert!(message.contains(&expected), "{message}");
    }
}

fn forged(entries: &[u8]) -> String {
    let start = unpack(&melee::record(&MODES[..1], 0).file).concat();
    let file = forgery::pack(&[&start, entries].concat());
    replay(&file).unwrap_err().to_string()
}

#[test]
fn a_small_file_cannot_ask_for_endless_work() {
    // A step; pilot 1 steers by 0; a new round; pilot 1 presses one key, number 200.
    let (step, steer, new_round, press) = ([0], [1, 1, 0], [3, 2], [2, 1, 1, 200, 0]);
    for (entries, why) in [
        (step.repeat(1 << 20), "too many steps"),
        (steer.repeat(1 << 20), "more than 524288 commands"),
        (new_round.repeat(1000), "more than 256 settings and resets"),
        (press.to_vec(), "no key 200"),
        (
            vec![6, 0xff, 0xff, 0xff, 0xff, 0x0f],
            "an entry cannot be read",
        ),
    ] {
        let fault = forged(&entries);
        assert!(fault.contains(why), "{fault}");
    }
}

#[test]
fn a_rule_that_is_not_tunable_cannot_be_set() {
    // An order to set a rule, its name, and yes.
    let fault = forged(&[&[3, 1, 8], &b"edgeWrap"[..], &[0, 1]].concat());
    assert!(fault.contains("edgeWrap cannot change"), "{fault}");
}

/// The header and the first block.
fn with_checks_mended(mut file: Vec<u8>) -> Vec<u8> {
    let (end, mut check) = (blocks(&file)[1], crc32fast::Hasher::new());
    for part in [0..32, HEADER..HEADER + 17, HEADER + 21..end - 4] {
        check.update(&file[part.clone()]);
        file[part.end..][..4].copy_from_slice(&check.clone().finalize().to_le_bytes());
    }
    file[..end].to_vec()
}

#[test]
fn a_first_world_with_another_digest_is_not_shown() {
    let mut file = melee::record(&MODES[..1], 0).file;
    file[HEADER + 9] ^= 1;
    let file = with_checks_mended(file);
    assert!(matches!(open(&file), Err(Error::Diverged { .. })));
}

#[test]
fn a_block_with_an_impossible_rate_is_damage() {
    for rate in [0.0, -14.0, 0.5, 256.0, f32::NAN, f32::INFINITY] {
        let mut file = melee::record(&MODES[..1], 0).file;
        file[HEADER + 5..][..4].copy_from_slice(&rate.to_le_bytes());
        let fault = open(&with_checks_mended(file)).unwrap_err().to_string();
        assert!(fault.contains("an impossible rate"), "{rate}: {fault}");
    }
}

#[test]
fn a_rule_is_never_left_to_a_default() {
    let mut entries = unpack(&melee::record(&MODES[..1], 0).file).concat();
    let at = entries.windows(8).position(|it| it == b"shipMass").unwrap();
    entries[at + 7] = b't';
    let fault = replay(&forgery::pack(&entries)).unwrap_err();
    assert!(fault.to_string().contains("the rule shipMass is missing"));
}

#[test]
fn forged_entries_give_errors_and_no_panic() {
    let mut dice = Pcg32::new(1, 1);
    let mut ticks = 0;
    for mode in MODES {
        let blocks = unpack(&melee::record(&[mode], 45).file);
        let (rules_end, entries) = (blocks[0].len(), blocks.concat());
        for _ in 0..150 {
            let mut entries = entries.clone();
            // The rules' names would take most of the changes, and teach nothing.
            let places = [0..400, rules_end..entries.len()];
            let place = &places[dice.next_u32() as usize % 2];
            entries[place.start + dice.next_u32() as usize % place.len()] =
                dice.next_u32() as u8 % 64;
            let Ok(mut playback) = open(&forgery::pack(&entries)) else {
                continue;
            };
            while playback.step().is_ok_and(|is_tick| is_tick) {
                playback.world().view(PilotId(1), Viewport::default());
                ticks += 1;
            }
            assert!(matches!(playback.recording().ending(), Ending::Fault(_)));
        }
    }
    assert!(ticks > 3000, "only {ticks} ticks were played");
}
