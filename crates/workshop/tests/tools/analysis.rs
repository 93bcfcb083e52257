//! What spoils a game, and what only seems to.

use glam::ivec2;
use proptest::prelude::*;
use xpilot_formats::map;
use xpilot_formats::options::Layers;
use xpilot_formats::{Severity, Source};
use xpilot_workshop::analysis::{Finding, check};

use crate::load;

const TEAMS: &str = "teamPlay: yes";
const NOTHING: [&str; 0] = [];

/// Rows are parted by `|`.
fn findings(options: &str, rows: &str) -> Vec<Finding> {
    let rows = rows.replace('|', "\n");
    check(&load(&format!(
        "{options}\nmapData: \\multiline: End\n{rows}\nEnd\n"
    )))
}

fn codes(options: &str, rows: &str) -> Vec<&'static str> {
    let findings = findings(options, rows).into_iter();
    findings.map(|finding| finding.diagnostic.code).collect()
}

#[test]
fn bases_are_parted_by_what_a_ship_cannot_pass_or_shoot_away() {
    for rows in ["_x_", "_#_", "_w_", "_q_", "_x|x_", "_*_|.x.", "_q.|qs_"] {
        assert_eq!(codes("", rows), ["base-walled-off"], "{rows}");
    }
    for rows in ["_f_", "_!_", "_b_", "_+_", "_w_|..."] {
        assert_eq!(codes("", rows), NOTHING, "{rows}");
    }
}

#[test]
fn the_smaller_part_is_the_one_walled_off() {
    let found = findings("extraBorder: yes", "__x___");
    assert_eq!(found[0].cells, [ivec2(0, 0), ivec2(1, 0)]);
    assert_eq!(
        found[0].diagnostic.to_string(),
        "test.xp:3:1: this base and 1 more are walled off from the others"
    );
}

#[test]
fn an_edge_that_wraps_is_a_way_round() {
    assert_eq!(codes("edgeWrap: yes", "_x_"), NOTHING);
    assert_eq!(
        codes("edgeWrap: yes\nextraBorder: yes", "_x_"),
        ["base-walled-off"]
    );
}

#[test]
fn wormholes_join_bases_whose_pilots_can_meet() {
    for rows in ["_@x@_", "_(x)_", "_(x.).x(_"] {
        assert_eq!(codes("", rows), NOTHING, "{rows}");
    }
    assert_eq!(
        codes("", "_)x)_x("),
        ["base-walled-off"],
        "nobody gets to the entrance"
    );
    assert_eq!(codes("", "_@x@_x_"), ["base-walled-off"]);
}

#[test]
fn a_diagonal_passage_is_open_to_all_but_wide_ships() {
    let tight = findings("", "xxs.._|xsqxxx|_qxxxx");
    assert_eq!(tight.len(), 1);
    assert_eq!(
        (tight[0].diagnostic.code, tight[0].diagnostic.severity),
        ("tight-gap", Severity::Note)
    );
    assert_eq!(codes("", "xxs..._|xs..qxx|_..qxxx"), NOTHING);
}

#[test]
fn walls_are_no_fault_where_pilots_start_with_phasing() {
    let found = findings("initialPhasings: 1", "_x_");
    assert_eq!(found[0].diagnostic.severity, Severity::Note);
}

#[test]
fn a_gallery_for_team_0_is_neither_walled_off_nor_poor() {
    let options = "teamPlay: yes\nreserveRobotTeam: no";
    assert_eq!(codes(options, "000x...*2..4*|xxxx........."), NOTHING);
    assert_eq!(codes(options, "0x22"), ["base-walled-off"]);
}

#[test]
fn a_checkpoint_counts_from_its_radius() {
    let rows = "_Axxxxx.B";
    assert_eq!(codes("timing: yes\ncheckpointRadius: 8", rows), NOTHING);
    let found = findings("timing: yes\ncheckpointRadius: 2", rows);
    assert_eq!(found[0].diagnostic.code, "checkpoint-walled-off");
    assert_eq!(found[0].cells, [ivec2(8, 0)]);
}

#[test]
fn an_exit_needs_a_way_on() {
    assert_eq!(codes("", "_.)(x)."), ["wormhole-trap"]);
    assert_eq!(codes("", "_.)(x)("), NOTHING);
    assert_eq!(codes("", "_(x)..."), NOTHING, "the game is played there");
}

#[test]
fn a_dollar_needs_a_base_at_its_side() {
    assert_eq!(codes("", "_$"), NOTHING);
    assert_eq!(codes("edgeWrap: yes", "_.$"), NOTHING);
    assert_eq!(findings("", "_.|.$")[0].cells, [ivec2(1, 0)]);
}

#[test]
fn treasures_are_fairly_owned_and_within_reach() {
    assert_eq!(codes(TEAMS, "*1.2*|....."), NOTHING);
    assert_eq!(codes(TEAMS, "*1*2*|....."), ["treasure-tie"]);
    assert_eq!(codes(TEAMS, "1!2"), ["target-tie"]);
    assert_eq!(codes(TEAMS, "1*1|..."), NOTHING);
    assert_eq!(codes(TEAMS, "*1.2"), ["team-without-treasure"]);
    assert_eq!(codes(TEAMS, "*1.2^"), NOTHING, "an empty box takes a ball");
    assert_eq!(codes(TEAMS, "*1.2x*"), ["treasure-walled-off"]);
}

#[test]
fn the_readers_findings_come_too_with_their_blocks() {
    let found = findings("gravty: 0\nextraBorder: yes", "_ø.|..(");
    let summary: Vec<_> = found
        .iter()
        .map(|it| (it.diagnostic.code, &it.cells[..]))
        .collect();
    assert_eq!(
        summary,
        [
            ("unknown-option", &[][..]),
            ("unknown-symbol", &[ivec2(1, 1)]),
            ("wormholes-removed", &[ivec2(2, 0)]),
        ]
    );
}

#[test]
fn a_flood_of_one_kind_is_summed_up() {
    let found = findings("", &"_x".repeat(100));
    assert_eq!(found.len(), 5);
    assert!(
        found[4]
            .diagnostic
            .message
            .ends_with("(and 94 more like this)")
    );
    assert_eq!(found.iter().map(|it| it.cells.len()).sum::<usize>(), 99);
}

#[test]
#[ignore = "needs ../shared/corpus"]
fn few_real_maps_have_bases_that_never_meet() {
    let corpus = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../shared/corpus/maps");
    let mut parted = Vec::new();
    for entry in std::fs::read_dir(corpus).unwrap().flatten() {
        let name = entry.file_name().into_string().unwrap();
        let source = Source::decode(&name, &std::fs::read(entry.path()).unwrap()).unwrap();
        let found = check(&map::load(&source, &Layers::stock()));
        let is_stuck = |code| {
            matches!(
                code,
                "base-walled-off" | "checkpoint-walled-off" | "wormhole-trap"
            )
        };
        if found.iter().any(|it| is_stuck(it.diagnostic.code)) {
            parted.push(name);
        }
    }
    parted.sort();
    // Their pictures show sealed cells, or two sealed halls.
    assert_eq!(parted, ["Chatroom.xp", "arena4.xp", "fall.xp"]);
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(300))]

    #[test]
    fn any_grid_gives_findings_on_its_own_blocks(
        rows in prop::collection::vec("[xsawq.._12$*!@()ABf#]{6}", 1..6),
        switches in any::<[bool; 4]>(),
    ) {
        let names = ["edgeWrap", "extraBorder", "teamPlay", "timing"].into_iter().zip(switches);
        let options: String = names.map(|(name, on)| format!("{name}: {on}\n")).collect();
        let size = ivec2(6, rows.len() as i32);
        for finding in findings(&options, &rows.join("|")) {
            prop_assert!(finding.diagnostic.help.is_some(), "{finding:?}");
            prop_assert!(finding.cells.iter().all(|at| at.min_element() >= 0 && at.cmplt(size).all()));
        }
    }
}
