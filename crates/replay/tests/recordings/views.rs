//! A pilot's own recordings.

use std::io::Read;
use std::sync::Arc;
use std::time::Duration;

use flate2::read::DeflateDecoder;
use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;
use xpilot_pilot::{GameView, Message, View, Viewport};
use xpilot_replay::{Ending, Error, Playback, Recording, Replay, ViewPlayback, ViewWriter};

use crate::{forgery, melee};

const FIXTURE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/views-1.xpr");

/// The first pilot's, at every `stride`th tick of a game that has all weapons and many maps.
fn game_views(stride: usize) -> impl Iterator<Item = GameView> {
    seen_in(
        include_bytes!("../../fixtures/rules-1.xpr").to_vec(),
        stride,
    )
}

pub(crate) fn seen_in(file: Vec<u8>, stride: usize) -> impl Iterator<Item = GameView> {
    let mut replay = Replay::new(Recording::new(file).unwrap()).unwrap();
    let next = move || {
        (0..stride).all(|_| replay.step().unwrap()).then(|| {
            let eyes = replay.witnesses().first()?.id;
            replay.game_view(eyes, Viewport::default())
        })
    };
    std::iter::from_fn(next).flatten()
}

pub(crate) fn record(game_views: &[GameView]) -> Vec<u8> {
    let mut writer = ViewWriter::new(Vec::new()).unwrap();
    game_views
        .iter()
        .for_each(|game_view| writer.write(game_view).unwrap());
    writer.finish().unwrap()
}

pub(crate) fn open(file: &[u8]) -> Result<ViewPlayback, Error> {
    ViewPlayback::new(Recording::new(file.to_vec())?)
}

/// Each tick that is sound, with its time.
pub(crate) fn play(playback: &mut ViewPlayback) -> Vec<(Duration, GameView)> {
    let mut shown = vec![(playback.time(), playback.game_view().clone())];
    while playback.step() == Ok(true) {
        shown.push((playback.time(), playback.game_view().clone()));
    }
    shown
}

fn counts(it: &View) -> [usize; 8] {
    let (ships, shots, objects) = (it.ships.len(), it.shots.len(), it.objects.len());
    let fixtures = it.stations.len() + it.cannons.len() + it.targets.len();
    [
        ships,
        shots,
        objects,
        it.balls.len(),
        it.beams.len(),
        it.radar.len(),
        fixtures,
        it.blinded.into(),
    ]
}

#[test]
fn a_pilot_sees_again_what_they_saw_on_every_map() {
    let seen: Vec<_> = game_views(9).collect();
    let mut playback = open(&record(&seen)).unwrap();
    let shown = play(&mut playback);
    assert_eq!(playback.recording().ending(), &Ending::Complete);
    assert_eq!(shown.len(), seen.len());
    for (was, (_, is)) in seen.iter().zip(&shown) {
        assert_eq!(
            (was.map.blocks().unwrap(), was.map.name()),
            (is.map.blocks().unwrap(), is.map.name())
        );
        assert_eq!(
            (was.me, was.limited_lives, &was.team_scores),
            (is.me, is.limited_lives, &is.team_scores)
        );
        for (was, is) in was.players.iter().zip(&*is.players) {
            assert_eq!(
                (&was.nick, was.team, was.standing),
                (&is.nick, is.team, is.standing)
            );
            assert_eq!(was.ship.outline(), is.ship.outline());
        }
        assert_eq!(
            (was.players.len(), was.awards.last()),
            (is.players.len(), is.awards.last())
        );
        let (grid, was, is) = (was.map.blocks().unwrap(), &was.view, &is.view);
        assert_eq!(
            (was.tick, was.blinded, was.hud.fuel, was.hud.items),
            (is.tick, is.blinded, is.hud.fuel, is.hud.items)
        );
        assert_eq!(
            (&was.stations, &was.cannons, &was.targets),
            (&is.stations, &is.cannons, &is.targets)
        );
        assert_eq!(
            (was.ships.len(), was.objects.len()),
            (is.ships.len(), is.objects.len())
        );
        for (was, is) in was.ships.iter().zip(&is.ships) {
            assert_eq!(
                (was.pilot, was.heading, was.friend, was.devices),
                (is.pilot, is.heading, is.friend, is.devices)
            );
            assert!(grid.offset(was.position, is.position).length() < 0.1);
        }
    }

    let mut random = Pcg32::new(1, 1);
    for _ in 0..100 {
        let (time, game_view) = &shown[random.next_u32() as usize % shown.len()];
        playback.seek(*time - Duration::from_micros((random.next_u32() % 2).into()));
        let found = playback.game_view();
        assert_eq!(
            (playback.time(), &found.view, &found.players),
            (*time, &game_view.view, &game_view.players)
        );
        assert_eq!(
            (found.map.blocks().unwrap(), &found.messages),
            (game_view.map.blocks().unwrap(), &game_view.messages)
        );
    }
}

#[test]
fn a_pilot_s_recording_has_one_frame_a_tick_and_the_right_length_at_any_pace() {
    let game = melee::record(&melee::PACES, 200).file;
    let seen: Vec<_> = seen_in(game.clone(), 1).collect();
    let mut playback = open(&record(&seen)).unwrap();
    let shown = play(&mut playback);
    let mut ticks: Vec<_> = seen.iter().map(|it| (it.tick_rate, it.view.tick)).collect();
    ticks.dedup();
    assert_eq!(ticks.len(), 50 + 200 + 50 + 200);
    assert!(
        shown
            .iter()
            .map(|(_, it)| (it.tick_rate, it.view.tick))
            .eq(ticks)
    );
    let lasted = Recording::new(game).unwrap().duration();
    assert!(playback.recording().duration().abs_diff(lasted) < Duration::from_micros(1));
}

#[test]
fn nothing_private_is_recorded() {
    let mut game_view = game_views(1).next().unwrap();
    let mut players = game_view.players.to_vec();
    (players[0].nick, players[0].user, players[0].host) =
        ("Ann".into(), "secret".into(), "secret".into());
    let lines = [
        (
            "Bob (secret) has entered \"Yard\".",
            Some("Bob has entered \"Yard\"."),
        ),
        (
            "Bob (a (secret), team 2) has entered \"Yard\".",
            Some("Bob has entered \"Yard\"."),
        ),
        (
            "Bob was killed by a shot from Ann.",
            Some("Bob was killed by a shot from Ann."),
        ),
        (
            " < Ann has won the round >",
            Some(" < Ann has won the round >"),
        ),
        ("well flown [Ann]", Some("well flown [Ann]")),
        ("secret [Ann]:[Ann]", None),
        ("secret [Ann]:[2]", None),
        (" /password secret [Ann]", None),
        ("\\password secret [Ann]", None),
        ("Bob plays from secret [*Server reply*]", None),
        ("secret.example [*Message of the day*]", None),
        ("hello [secret SPEAKING FROM ABOVE]", None),
        (" < Option denyHosts set to secret by Ann. >", None),
        ("|*******| SHUTTING DOWN (secret) |*******| \"bye\"", None),
        ("Message not sent, nobody is called secret!", None),
    ];
    let message = |text: &str| Message {
        text: text.into(),
        tick: 1,
    };
    (game_view.players, game_view.messages) =
        (Arc::new(players), lines.map(|it| message(it.0)).into());
    let playback = open(&record(&[game_view])).unwrap();
    let public: Vec<_> = lines.iter().filter_map(|it| it.1.map(message)).collect();
    assert_eq!(playback.game_view().messages, public);
    assert!(!format!("{:?}", playback.game_view()).contains("secret"));
}

#[test]
fn a_file_that_is_cut_off_or_damaged_plays_up_to_there() {
    let file = record(&Vec::from_iter(game_views(1).take(70)));
    let whole = play(&mut open(&file).unwrap());
    let mut lengths = Vec::new();
    for end in (0..file.len()).step_by(file.len() / 40) {
        let mut damaged = file.clone();
        damaged[end] ^= 1;
        let (Ok(mut cut), Ok(mut damaged)) = (open(&file[..end]), open(&damaged)) else {
            assert!(lengths.is_empty(), "{end}");
            continue;
        };
        let shown = play(&mut cut);
        assert!(shown.iter().zip(&whole).all(|(a, b)| a.1.view == b.1.view));
        assert_eq!(play(&mut damaged).len(), shown.len());
        assert!(matches!(cut.recording().ending(), Ending::CutOff(_)));
        assert!(matches!(damaged.step(), Err(Error::Damaged { .. })));
        lengths.push(shown.len());
    }
    lengths.dedup();
    // A block holds a second, or ends with its map.
    assert!(!Arc::ptr_eq(&whole[39].1.map, &whole[40].1.map));
    assert_eq!(lengths[..4], [14, 28, 40, 54]);
}

#[test]
fn a_block_that_makes_no_sense_ends_the_recording_before_it() {
    let file = record(&Vec::from_iter(game_views(1).take(14)));
    let mut playback = open(&forgery::append(&file, 1, b"nonsense")).unwrap();
    playback.seek(Duration::MAX);
    assert_eq!(playback.game_view().view.tick, 14);
    let fault = playback.step().unwrap_err().to_string();
    assert!(
        fault.contains("0:01 into the game: a tick cannot be read"),
        "{fault}"
    );
    assert!(Playback::new(Recording::new(file).unwrap()).is_err());
}

#[test]
fn altered_ticks_with_right_checksums_are_shown_or_refused() {
    let (mut random, mut outcomes) = (Pcg32::new(2, 1), [0; 2]);
    for game_view in game_views(900) {
        let file = record(&[game_view]);
        // The header has 36 bytes, and a block 21 before its entries and 4 after them.
        let map_bytes = u32::from_le_bytes(*file[36..].first_chunk().unwrap()) as usize;
        let mut tick = Vec::new();
        let mut inflater = DeflateDecoder::new(&file[36 + 25 + map_bytes + 21..]);
        inflater.read_to_end(&mut tick).unwrap();
        for _ in 0..100 {
            let mut altered = tick.clone();
            altered[random.next_u32() as usize % tick.len()] = random.next_u32() as u8;
            let mut playback = open(&forgery::append(&file, 1, &altered)).unwrap();
            outcomes[usize::from(playback.step().is_ok())] += 1;
        }
    }
    assert!(outcomes.iter().all(|&count| count > 20), "{outcomes:?}");
}

#[test]
fn the_fixture_of_format_1_shows_what_it_did() {
    if std::env::var_os("XPILOT_RERECORD_VIEWS").is_some() {
        std::fs::write(FIXTURE, record(&Vec::from_iter(game_views(60)))).unwrap();
    }
    let mut playback = open(&std::fs::read(FIXTURE).unwrap()).unwrap();
    let shown = play(&mut playback);
    assert_eq!(playback.recording().ending(), &Ending::Complete);
    assert_eq!(playback.recording().header().format_version, 1);
    let views = || shown.iter().map(|(_, game_view)| &game_view.view);
    let totals: [usize; 8] = std::array::from_fn(|n| views().map(|view| counts(view)[n]).sum());
    let ships = views().flat_map(|view| &view.ships);
    let places: glam::IVec2 = ships.map(|ship| ship.position.as_ivec2()).sum();
    let scores = shown.iter().flat_map(|(_, game_view)| &*game_view.players);
    let scores: i32 = scores.map(|it| it.standing.score as i32).sum();
    let lines: usize = shown
        .iter()
        .map(|(_, it)| it.messages.len() + it.awards.len())
        .sum();
    assert_eq!(
        (shown.len(), totals, places.to_array(), scores, lines),
        (
            124,
            [208, 2808, 6599, 215, 22, 267, 924, 3],
            [69334, 36662],
            -8985,
            1241
        )
    );
}
