//! A recording gives the game that was played.

use std::time::Duration;

use xpilot_pilot::{PilotId, Viewport};
use xpilot_replay::{Ending, Playback};

use crate::melee::{self, MODES, PACES, Pilots};
use crate::{open, replay};

#[test]
fn every_tick_is_as_it_was_through_changes_of_map_and_rules() {
    let game = melee::record(&MODES, 600);
    assert_eq!(replay(&game.file).unwrap(), game.digests);
    let playback = open(&game.file).unwrap();
    assert_eq!(playback.recording().ending(), &Ending::Complete);
    assert_eq!(playback.recording().duration().as_secs(), 42 + 50 + 12);
}

#[test]
fn every_step_is_as_it_was_and_takes_its_time_through_changes_of_pace() {
    let game = melee::record(&PACES, 350);
    assert_eq!(replay(&game.file).unwrap(), game.digests);
    let mut playback = open(&game.file).unwrap();
    assert_eq!(playback.recording().duration().as_millis(), 66_250);
    for millis in [6_250, 34_250, 41_250, 66_250] {
        (0..350).for_each(|_| assert_eq!(playback.step(), Ok(true)));
        assert_eq!(playback.time().as_millis(), millis);
    }
}

#[test]
fn the_world_has_the_same_map_and_rules() {
    for mode in MODES {
        let playback = open(&melee::record(&[mode], 0).file).unwrap();
        let world = melee::world(mode, 0);
        assert_eq!(playback.world().map(), world.map());
        assert_eq!(playback.world().rules(), world.rules());
    }
}

#[test]
fn names_news_and_points_are_there_for_a_viewer() {
    let mut playback = open(&melee::record(&MODES[..1], 400).file).unwrap();
    playback.step().unwrap();
    let players = playback.players();
    assert_eq!((players.len(), &*players[1].nick), (5, "Øy 2"));
    assert_eq!(players[0].ship.outline().len(), 4);
    assert_eq!(players[0].ship.author(), None);
    assert_eq!(playback.messages()[0].text, "Øy 1 has come.");
    playback.seek(Duration::MAX);
    assert!((1..=5).any(|id| playback.awards(PilotId(id)).next().is_some()));
}

#[test]
fn a_seek_arrives_where_playing_does() {
    seek_through(&MODES);
    seek_through(&PACES);
}

fn seek_through(modes: &[&str]) {
    let mut playback = open(&melee::record(modes, 300).file).unwrap();
    let state = |it: &Playback| {
        (
            it.time(),
            it.world().digest(),
            it.players(),
            it.messages().to_vec(),
        )
    };
    let mut states = vec![state(&playback)];
    let mut seeker = Playback::new(playback.recording().clone()).unwrap();
    while playback.step().unwrap() {
        states.push(state(&playback));
    }
    for step in [500, 3, 900, 301, 300, 299, 0, 601, 600, 140, 141, 140, 1] {
        seeker.seek(states[step].0);
        assert_eq!(state(&seeker), states[step], "to step {step}");
        seeker.seek(states[step].0.saturating_sub(Duration::from_millis(1)));
        assert_eq!(state(&seeker), states[step], "into step {step}");
    }
}

#[test]
fn sixteen_worlds_on_threads_play_alike_with_or_without_spectators() {
    let play = |is_watched: bool| {
        let (mut world, mut pilots) = (melee::world(MODES[0], 0), Pilots::new(0));
        let step = |tick| {
            world.step(&[pilots.commands(tick), melee::changes(&world)].concat());
            for pilot in world.pilots().filter(|_| is_watched) {
                world.view(pilot, Viewport::default()).unwrap();
            }
            world.digest()
        };
        (0..300).map(step).collect::<Vec<_>>()
    };
    let alone = melee::record(&MODES[..1], 300).digests;
    std::thread::scope(|scope| {
        let spawn = |number| scope.spawn(move || play(number % 2 == 0));
        for thread in (0..16).map(spawn).collect::<Vec<_>>() {
            assert_eq!(thread.join().unwrap(), alone);
        }
    });
}
