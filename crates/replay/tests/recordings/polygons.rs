//! Both kinds of recording on polygon maps. `XPILOT_RERECORD=1` makes the fixture of a whole game
//! again, and `XPILOT_RERECORD_VIEWS=1` that of what a pilot saw, but only until they are released.

use std::{env, fs};

use glam::Vec2;
use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;
use xpilot_pilot::GameView;
use xpilot_pilot::view::{Appearing, Restyled};
use xpilot_replay::{Ending, Recorder};
use xpilot_sim::World;

use crate::{forgery, layout, melee, open, replay, views};

const GAME: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/polygons-2.xpr");
const VIEWS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/polygon-views-1.xpr");

const MODES: [&str; 4] = [
    "teamPlay=yes reserveRobotTeam=no limitedLives=yes worldLives=2 baselessPausing=yes \
     treasureCollisionKills=no specialBallTeam=2 ballRadius=8 cannonDeadTicks=20 \
     cannonInitialArmor=1 ballCollisionDetaches=yes playerWallBounceType=2 turnGrip=0.5",
    "tagGame=yes survivalScore=1 fireRepeatRate=2.6 fastAim=yes ngControls=yes pulsesWallBounce=yes \
     turnPushPersistence=0.3 afterburnerPowerMult=1.1 wormholeStableTicks=1 friction=0.01",
    "timing=yes raceLaps=2 elimination=yes constantScoring=yes edgeWrap=no playerWallBounceType=1",
    "FPS=12 legacyMode=yes constantSpeed=0 playerWallBounceType=0 useDebris=no targetDeadTicks=30",
];

fn world(mode: usize) -> World {
    melee::world_of(include_str!("melee.xp2"), MODES[mode], mode as u64)
}

fn record(steps: u32) -> melee::Melee {
    let bouts = (0..MODES.len()).map(|mode| melee::bout(world(mode), steps));
    melee::record_bouts(bouts.collect())
}

/// With all that only a polygon map's frames have, whether or not the game gave any.
fn game_views() -> Vec<GameView> {
    let mut seen: Vec<_> = views::seen_in(record(120).file, 12).collect();
    for GameView { view, me, .. } in &mut seen {
        view.restyled = vec![Restyled {
            polygon: 8,
            style: 1,
        }];
        view.appearing = vec![Appearing {
            pilot: *me,
            position: Vec2::new(150.0, 100.0),
            ticks_left: 2.5,
        }];
    }
    seen
}

#[test]
fn a_game_plays_again_between_block_maps() {
    let worlds = [
        melee::world(melee::MODES[0], 1),
        world(0),
        world(1),
        melee::world("", 2),
    ];
    let game = melee::record_bouts(worlds.map(|it| melee::bout(it, 150)).into());
    assert_eq!(replay(&game.file).unwrap(), game.digests);
}

#[test]
fn the_map_and_its_rules_come_back_as_they_were() {
    for world in (0..MODES.len()).map(world) {
        let playback = open(&melee::written(Recorder::new(&world))).unwrap();
        assert_eq!(playback.world().map(), world.map());
        assert_eq!(playback.world().rules(), world.rules());
    }
}

#[test]
fn a_pilot_sees_again_what_they_saw() {
    let seen = game_views();
    let shown = views::play(&mut views::open(&views::record(&seen)).unwrap());
    assert_eq!(shown.len(), seen.len());
    let styles = |it: &GameView| Vec::from_iter(it.view.balls.iter().map(|ball| ball.style));
    for (was, (_, is)) in seen.iter().zip(&shown) {
        assert_eq!(
            (was.map.polygons(), styles(was)),
            (is.map.polygons(), styles(is))
        );
        let (was, is) = (&was.view, &is.view);
        assert_eq!(
            (was.tick, &was.restyled, &was.appearing),
            (is.tick, &is.restyled, &is.appearing)
        );
        assert_eq!(
            (&was.cannons, was.ships.len()),
            (&is.cannons, is.ships.len())
        );
    }
}

#[test]
fn an_altered_map_with_right_checksums_is_played_or_refused() {
    let (mut random, mut refused) = (Pcg32::new(3, 1), 0);
    let start = layout::unpack(&melee::written(Recorder::new(&world(0)))).remove(0);
    for _ in 0..200 {
        let mut altered = start.clone();
        // The map comes before the rules.
        altered[random.next_u32() as usize % 800] = random.next_u32() as u8;
        refused += usize::from(open(&forgery::pack(&altered)).is_err());
    }
    assert!((20..180).contains(&refused), "{refused}");
}

#[test]
fn the_fixture_of_a_whole_game_plays_on_the_map_that_it_was_made_on() {
    if env::var_os("XPILOT_RERECORD").is_some() {
        fs::write(GAME, record(1500).file).unwrap();
    }
    let file = fs::read(GAME).unwrap();
    assert_eq!(
        open(&file).unwrap().world().map().polygons(),
        world(0).map().polygons()
    );
    let digests = replay(&file).unwrap_or_else(|fault| {
        panic!("play on polygon maps has changed, see docs/replays.md: {fault}")
    });
    assert_eq!(digests.len(), 6000);
}

#[test]
fn the_fixture_of_what_a_pilot_saw_shows_what_it_did() {
    if env::var_os("XPILOT_RERECORD_VIEWS").is_some() {
        fs::write(VIEWS, views::record(&game_views())).unwrap();
    }
    let mut playback = views::open(&fs::read(VIEWS).unwrap()).unwrap();
    let shown = views::play(&mut playback);
    assert_eq!(
        (playback.recording().ending(), shown.len()),
        (&Ending::Complete, 40)
    );
    assert_eq!(shown[0].1.map.polygons(), world(0).map().polygons());
    for (_, GameView { view, .. }) in &shown {
        assert_eq!(
            view.restyled,
            [Restyled {
                polygon: 8,
                style: 1
            }]
        );
        assert_eq!(view.appearing[0].position, Vec2::new(150.0, 100.0));
    }
    let mut balls = shown.iter().flat_map(|(_, it)| &it.view.balls);
    assert!(balls.any(|ball| ball.style == Some(1)));
}
