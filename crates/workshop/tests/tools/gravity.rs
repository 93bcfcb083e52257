//! What gravity keeps ships from. The root package's tests fly such maps in the real game.

use glam::ivec2;
use xpilot_formats::options::Layers;
use xpilot_formats::{Severity, Source, map};
use xpilot_workshop::analysis::{Finding, check};
use xpilot_workshop::polygons::Draft;

use crate::{corpus, load};

const NOTHING: [&str; 0] = [];
const RACE: &str = "gravity: 0\ntiming: yes\ncheckpointRadius: 1";
/// Too deep for the run-up that [`ROOM`] gives.
const CURRENT: &str = "jjjjjjjjjj";
const ROOM: &str = "....";

/// Rows are parted by `|`.
fn text(options: &str, rows: &str) -> String {
    let rows = rows.replace('|', "\n");
    format!("{options}\nmapData: \\multiline: End\n{rows}\nEnd\n")
}

fn as_polygons(text: &str) -> String {
    let (draft, _) = Draft::read(&Source::new("test.xp", text), &Layers::stock());
    draft.unwrap().to_xp2()
}

fn codes_of(text: &str) -> Vec<&'static str> {
    let findings = check(&load(text)).into_iter();
    findings.map(|it| it.diagnostic.code).collect()
}

/// They must be the same when the map is made of polygons.
fn codes(options: &str, rows: &str) -> Vec<&'static str> {
    let text = text(options, rows);
    assert_eq!(codes_of(&text), codes_of(&as_polygons(&text)), "{text}");
    codes_of(&text)
}

fn first(options: &str, rows: &str) -> Finding {
    check(&load(&text(options, rows))).remove(0)
}

/// Three rows, of which only the middle one has more than currents.
fn corridor(middle: &str) -> String {
    let side = middle.replace(|it| !"jkx".contains(it), ".");
    format!("{side}|{middle}|{side}")
}

fn hangar() -> String {
    corridor(&format!("__..{CURRENT}{}_", ".".repeat(30)))
}

#[test]
fn a_trap_is_told_with_its_place_its_pull_and_a_cure() {
    let found = first("gravity: 0", &hangar());
    assert_eq!(
        found.diagnostic.to_string(),
        "test.xp:4:1: no ship can fly from this base and 1 more to the main part of the map without \
         bouncing: the pull against it is 10.56 (9 blocks right and 1 block down from here), and \
         the engine's best is 2.75"
    );
    assert_eq!(
        found.diagnostic.help.unwrap(),
        "thin out the currents or other gravity there, make room for a run-up, or lower `shipMass`"
    );
    assert_eq!(found.cells, [ivec2(0, 1), ivec2(9, 0), ivec2(1, 1)]);
}

#[test]
fn the_afterburners_that_are_advised_are_a_cure() {
    let shaft = ".|.|.|.|.|.|_";
    let help = first("gravity: -3", shaft).diagnostic.help.unwrap();
    assert!(help.ends_with("`initialAfterburners` to 4"), "{help}");
    assert_eq!(codes("gravity: -3\ninitialAfterburners: 4", shaft), NOTHING);
}

#[test]
fn a_base_under_heavy_gravity_may_be_left_sideways() {
    let sky = ".......|".repeat(7);
    assert_eq!(
        codes("gravity: -5", &format!("{sky}_......")),
        ["no-lift-off"]
    );
    assert_eq!(
        codes("gravity: -5", &format!("{sky}_.x....")),
        ["base-trapped"]
    );
    assert_eq!(
        codes("gravity: -2.5", &format!("{sky}_.x....")),
        ["no-lift-off"]
    );
}

#[test]
fn a_current_that_carries_ships_out_is_no_trap() {
    assert_eq!(codes("gravity: 0", &hangar().replace('j', "k")), NOTHING);
}

#[test]
fn what_walls_shut_off_is_not_blamed_on_gravity() {
    let rows = corridor(&format!("__{ROOM}{CURRENT}x{}___", ".".repeat(30)));
    assert_eq!(codes("gravity: 0", &rows), ["base-walled-off"]);
}

#[test]
fn nothing_is_claimed_where_ships_have_other_means() {
    for means in [
        "shotMass: 75",
        "coriolis: 10",
        "friction: -0.1",
        "playerWallBounceBrakeFactor: 1.5",
        "initialEmergencyThrusts: 1",
        "edgeWrap: yes",
    ] {
        let text = text(&format!("gravity: 0\n{means}"), &hangar());
        assert_eq!(codes_of(&text), NOTHING, "{means}");
    }
    let found = first("gravity: 0\ninitialPhasings: 1", &hangar());
    assert_eq!(found.diagnostic.severity, Severity::Note);
}

#[test]
fn a_base_s_own_items_count() {
    let plain = as_polygons(&text("gravity: -3", ".|.|.|.|.|.|_"));
    let (before, after) = plain.split_at(plain.find("<Base").unwrap());
    let items = r#"><Option name="initialAfterburners" value="9"/></Base>"#;
    assert_eq!(codes_of(&plain), ["base-trapped"]);
    assert_eq!(
        codes_of(&(before.to_owned() + &after.replacen("/>", items, 1))),
        NOTHING
    );
}

#[test]
fn each_leg_of_a_race_must_be_flown() {
    let start = format!("{ROOM}{ROOM}_A");
    let against = corridor(&format!("{start}{CURRENT}{ROOM}B"));
    assert_eq!(codes(RACE, &against), ["checkpoint-out-of-reach"]);
    assert_eq!(first(RACE, &against).cells[0], ivec2(24, 1));
    let no_way_back = against.replace('j', "k");
    assert_eq!(first(RACE, &no_way_back).cells[0], ivec2(9, 1));
    assert_eq!(
        codes(&format!("{RACE}\nedgeWrap: yes"), &no_way_back),
        NOTHING
    );
    assert_eq!(
        codes(&RACE.replace("Radius: 1", "Radius: 13"), &against),
        NOTHING
    );
}

#[test]
fn a_run_up_may_begin_before_the_last_checkpoint() {
    let long = ".".repeat(45);
    let rows = corridor(&format!("_{long}A{CURRENT}{ROOM}B"));
    assert_eq!(codes(RACE, &rows), NOTHING);
}

#[test]
fn a_ball_must_be_within_reach_of_those_who_may_take_it() {
    let rows = corridor(&format!("*2{ROOM}{ROOM}{CURRENT}{ROOM}4*"));
    let options = "gravity: 0\nteamPlay: yes";
    assert_eq!(codes(options, &rows), ["treasure-out-of-reach"]);
    assert_eq!(first(options, &rows).cells[0], ivec2(25, 1));
    assert_eq!(
        codes(&format!("{options}\nballConnectorLength: 450"), &rows),
        NOTHING
    );
}

#[test]
#[ignore = "needs the reference folder"]
fn gravity_spoils_no_real_block_map() {
    for source in corpus("maps") {
        let findings = check(&map::load(&source, &Layers::stock()));
        let ours = findings
            .iter()
            .find(|it| it.diagnostic.message.contains("the engine's"));
        assert_eq!(ours, None, "{}", source.name());
    }
}
