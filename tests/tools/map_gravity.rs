//! What the check says of gravity, held against ships that fly in the real game.

use glam::Vec2;
use xpilot_formats::map::{self, BLOCK, CLICKS_IN_A_PIXEL, Loaded};
use xpilot_formats::{Source, options::Layers};
use xpilot_pilot::{Control, HandlingSet, Key, Keys, PilotId};
use xpilot_sim::{Command, Entrant, World};
use xpilot_workshop::analysis::check;
use xpilot_workshop::polygons::Draft;

const ME: PilotId = PilotId(1);
/// The check allows for a ship that has burnt its fuel.
const LIGHT: &str = "initialFuel: 40\nplayerStartsShielded: no\nitemProbMult: 0";

/// As a block map, and as a polygon map. Rows are parted by `|`.
fn both_kinds(options: &str, rows: &str) -> [Loaded; 2] {
    let rows = rows.replace('|', "\n");
    let text = format!("{LIGHT}\n{options}\nmapData: \\multiline: End\n{rows}\nEnd\n");
    let blocks = Source::new("made.xp", text);
    let draft = Draft::read(&blocks, &Layers::stock()).0.unwrap();
    [blocks, Source::new("made.xp2", draft.to_xp2())].map(|it| map::load(&it, &Layers::stock()))
}

fn says(loaded: &Loaded, code: &str) -> bool {
    check(loaded).iter().any(|it| it.diagnostic.code == code)
}

/// How far right and up of its base, in blocks, a ship gets by holding its engine at full power.
fn furthest(loaded: &Loaded) -> Vec2 {
    let map = loaded.map.clone().unwrap();
    let base = map.bases()[0].position.as_vec2() / CLICKS_IN_A_PIXEL as f32;
    let mut world = World::new(map.into(), loaded.rules.clone(), 1);
    world.step(&[
        Command::Join(ME, Entrant::default()),
        Command::Tune(ME, HandlingSet::Active, Control::Power, 55.0),
    ]);
    let keys = Keys::from_iter([Key::Thrust, Key::EmergencyThrust]);
    let places = (0..400).filter_map(|_| {
        world.step(&[Command::Input(ME, keys.into())]);
        Some((world.placement(ME)?.position - base) / BLOCK as f32)
    });
    places.fold(Vec2::ZERO, Vec2::max)
}

#[test]
fn a_shaft_is_a_trap_from_the_gravity_that_the_engine_cannot_lift() {
    let shaft = "x.x|".repeat(12) + "x_x|xxx";
    for (outfit, weak, strong) in [
        ("", 2.6, 2.9),
        ("shipMass: 100", 0.52, 0.7),
        ("initialAfterburners: 5", 4.1, 4.6),
        ("initialEmergencyThrusts: 1", 10.0, 11.5),
    ] {
        for (gravity, is_a_trap) in [(weak, false), (strong, true)] {
            for map in both_kinds(&format!("{outfit}\ngravity: -{gravity}"), &shaft) {
                let case = (outfit, gravity, map.rules.is_polygon_map);
                assert_eq!(furthest(&map).y < 4.0, is_a_trap, "{case:?}");
                assert_eq!(says(&map, "base-trapped"), is_a_trap, "{case:?}");
            }
        }
    }
}

/// A base at the closed end of a corridor, and then a current that blows towards it.
fn corridor(options: &str, run_up: &str, current: usize) -> [Loaded; 2] {
    let beyond = "j".repeat(current) + &".".repeat(130);
    let side = format!("x..{}{beyond}x", run_up.replace(['(', ')'], "."));
    let wall = "x".repeat(side.len());
    let rows = format!("{wall}|{side}|x_${run_up}{beyond}x|{side}|{wall}");
    both_kinds(&format!("gravity: 0\n{options}"), &rows)
}

#[test]
fn a_current_is_no_trap_with_the_run_up_that_a_ship_needs() {
    for (options, current, too_short, enough) in [
        ("", 4, 4, 11),
        ("stepsPerTick: 4", 7, 12, 25),
        ("shipMass: 60", 2, 8, 21),
    ] {
        for (run_up, is_a_trap) in [(too_short, true), (enough, false)] {
            for map in corridor(options, &".".repeat(run_up), current) {
                let case = (options, run_up, map.rules.is_polygon_map);
                let is_held = furthest(&map).x < (run_up + current + 12) as f32;
                assert_eq!(is_held, is_a_trap, "{case:?}");
                assert_eq!(says(&map, "base-trapped"), is_a_trap, "{case:?}");
            }
        }
    }
}

#[test]
fn friction_limits_what_a_run_up_gives() {
    for map in corridor("friction: 0.1", &".".repeat(22), 4) {
        assert!(furthest(&map).x < 30.0 && says(&map, "base-trapped"));
    }
}

#[test]
fn a_ship_keeps_its_speed_through_a_wormhole() {
    for (run_up, is_a_trap) in [(0, true), (14, false)] {
        let way = format!("{}((..x)", ".".repeat(run_up));
        for map in corridor("", &way, 4) {
            let case = (run_up, map.rules.is_polygon_map);
            assert_eq!(furthest(&map).x < 40.0, is_a_trap, "{case:?}");
            assert_eq!(says(&map, "base-trapped"), is_a_trap, "{case:?}");
        }
    }
}

#[test]
fn a_slope_throws_a_sliding_ship_up_to_a_checkpoint() {
    let options = "gravity: -3\ntiming: yes\ncheckpointRadius: 1\nplayerWallBounceBrakeFactor: 0.98\nwallBounceFuelDrainMult: 0";
    for (end, is_too_high) in [('q', false), ('.', true)] {
        let (sky, floor) = (".".repeat(24), "x".repeat(25));
        let rows = format!("{sky}A|{sky}.|{sky}.|{sky}.|_${}{end}|{floor}", &sky[2..]);
        let [map, _] = both_kinds(options, &rows);
        assert_eq!(furthest(&map).y < 3.0, is_too_high, "{end}");
        assert_eq!(says(&map, "checkpoint-out-of-reach"), is_too_high, "{end}");
        assert!(says(&map, "no-lift-off") && !says(&map, "base-trapped"));
    }
}
