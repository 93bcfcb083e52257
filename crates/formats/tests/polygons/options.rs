//! The rules on a polygon map, and that they leave block maps alone.

use xpilot_formats::Source;
use xpilot_formats::options::{self, Layers, Rules};

use crate::{findings, load, load_with, text};

const BLOCK_MAP: &str = "oldThrust: 1\nfireRepeatRate: 2.6\nmapData: _\n";

#[test]
fn ng_s_defaults_lie_beneath_the_map_and_its_stock_file_leaves_the_walls_alone() {
    let mut layers = Layers::stock();
    layers.set_fine_pace(true);
    let rules = load_with(&text("", ""), &layers).rules;
    assert!(rules.is_polygon_map);
    assert_eq!(
        (rules.frames_per_second, rules.ticks_per_second()),
        (50, 12.5)
    );
    assert_eq!((rules.steps_per_tick, rules.map_width), (1, 1400));
    assert_eq!(
        (rules.gravity, rules.max_unshielded_wall_bounce_speed),
        (-0.25, 90.0)
    );
    assert_eq!(load(&text("", "")).rules.gravity, 0.0);
}

#[test]
fn a_tick_is_never_shorter_than_a_frame() {
    let ticks = |options| load(&text(options, "")).rules.ticks_per_second();
    assert_eq!(ticks("FPS=12"), 12.0);
    assert_eq!(ticks("FPS=30 gameSpeed=0"), 30.0);
    assert_eq!(ticks("FPS=200 gameSpeed=1"), 4.0);
}

#[test]
fn the_first_of_two_values_counts_and_the_host_s_flag_beats_both() {
    let map = text("oldThrust=0.5 constantSpeed=1 shots=3 shots=3.0", "");
    let loaded = load(&map);
    assert_eq!(findings(&loaded), ["repeated-option 2"]);
    assert_eq!(loaded.rules.constant_speed, 0.5);
    let mut layers = Layers::default();
    layers.set("constantSpeed", "0").unwrap();
    let loaded = load_with(&map, &layers);
    assert_eq!(loaded.rules.constant_speed, 0.0);
    assert!(
        loaded
            .map_options
            .contains(&("constantSpeed", "0.5".into()))
    );
}

#[test]
fn ng_s_own_names_are_understood() {
    let loaded = load(&text(
        "kineticEnergyFuelDrain=no numRounds=3 fireRepeat=2.6",
        "",
    ));
    assert_eq!(findings(&loaded), [""; 0]);
    let rules = loaded.rules;
    assert!(!rules.shot_hit_fuel_drain_uses_kinetic_energy);
    assert_eq!((rules.rounds_to_play, rules.fire_repeat_rate), (3, 2.6));
}

#[test]
fn all_that_has_no_effect_is_named_in_one_note() {
    let options = "pulseLife=9 pulseSpeed=90.0 mineFuseTime=420 edgeBounce=yes port=1 turnPush=0 =";
    let loaded = load(&text(options, ""));
    assert_eq!(findings(&loaded), ["no-effect 2"]);
    let is_named = |name| loaded.diagnostics[0].message.contains(name);
    assert_eq!(
        ["pulseLife", "mineFuseTime", "contactPort", "turnPush"].map(is_named),
        [true; 4]
    );
    assert_eq!(["pulseSpeed", "edgeBounce"].map(is_named), [false; 2]);
    assert_eq!(
        (loaded.rules.mine_fuse(), loaded.host.contact_port),
        (0, 15345)
    );
}

#[test]
fn a_defaults_file_that_spells_out_the_defaults_of_block_maps_gets_a_warning() {
    let mut layers = Layers::stock();
    layers.set_defaults(Source::new("defaults", "gravity: -0.25\nFPS: 14\nshots: 9"));
    assert_eq!(
        findings(&load_with(&text("", ""), &layers)),
        ["block-defaults 2"]
    );
    assert_eq!(findings(&load_with(&text("FPS=50", ""), &layers)), [""; 0]);
}

#[test]
fn a_password_in_a_map_is_neither_taken_nor_shown() {
    let loaded = load(&text("password=hunter2", ""));
    assert_eq!(loaded.host.password, "");
    assert!(
        loaded.diagnostics[0]
            .place
            .as_ref()
            .unwrap()
            .may_hold_password()
    );
}

#[test]
fn a_block_map_is_untouched_by_the_options_of_polygon_maps() {
    let mut layers = Layers::default();
    layers.set("ballRadius", "1").unwrap();
    layers.set_defaults(Source::new("defaults", "legacyMode: yes"));
    let mut loaded = load_with(BLOCK_MAP, &layers);
    assert_eq!(findings(&loaded), ["no-effect 1", "obsolete-option 1"]);
    (loaded.rules).apply(&options::find("turnGrip").unwrap().parse("1").unwrap());
    assert_eq!(loaded.rules, load("mapData: _\n").rules);
}

#[test]
fn a_map_makes_rules_fit_its_kind() {
    let (blocks, polygons) = (load(BLOCK_MAP), load(&text("", "")));
    let mut rules = Rules::for_polygons();
    blocks.map.unwrap().fit_rules(&mut rules);
    assert_eq!((rules.is_polygon_map, rules.constant_speed), (false, 0.0));
    let mut rules = Rules::default();
    polygons.map.unwrap().fit_rules(&mut rules);
    assert_eq!(
        (rules.is_polygon_map, rules.wall_bounce_fuel_drain_mult),
        (true, 0.0)
    );
}
