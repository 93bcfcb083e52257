//! The syntax of option files, and which layer wins.

use xpilot_formats::Source;
use xpilot_formats::map::Loaded;
use xpilot_formats::options::{self, Kind, Layers, Setter};

use crate::{findings, load, load_with, map_text};

fn with(options: &str) -> Loaded {
    load(&map_text(options, &["_"]))
}

fn layers(defaults: &str, flags: &[(&str, &str)]) -> Layers {
    let mut layers = Layers::default();
    layers.set_defaults(Source::new("defaults", defaults));
    for (name, value) in flags {
        layers.set(name, value).expect("a sound flag");
    }
    layers
}

#[test]
fn names_ignore_case_and_blanks_and_values_end_at_a_comment() {
    let loaded = with("# hello\n  MAP name : A: b  # comment\nshots:7\nmapAuthor: #1 fan");
    assert_eq!(findings(&loaded), [""; 0]);
    assert_eq!(loaded.rules.map_name, "A: b");
    assert_eq!(loaded.rules.map_author, "#1 fan");
    assert_eq!(loaded.rules.max_player_shots, 7);
}

#[test]
fn prefixes_and_macros_ignore_case_too() {
    let loaded = with("DEFINE: M \\MultiLine: E\nshots: \\Override: 7\nE\nExpand: M\nshots: 8");
    assert_eq!(findings(&loaded), [""; 0]);
    assert_eq!(loaded.rules.max_player_shots, 7);
}

#[test]
fn an_empty_value_leaves_the_next_line_alone() {
    let loaded = with("mapAuthor:\nshipMass: 5");
    assert_eq!(
        (&*loaded.rules.map_author, loaded.rules.ship_mass),
        ("", 5.0)
    );
}

#[test]
fn each_doubt_has_its_place() {
    for (options, finding, words) in [
        ("9lives: 1", "bad-line 1:1", "start with a name"),
        ("\n  gravity 3", "bad-line 2:3", "no `:`"),
        ("gravity: \\override:", "bad-line 1:1", "nothing follows"),
        ("mapName: \\overide: A", "bad-prefix 1:10", "as it stands"),
        ("mapName: Lap #1", "cut-value 1:10", "cuts mapName short"),
        ("shotSpeed: fast", "bad-value 1:12", "using 21"),
        ("shotSpeed: NaN", "bad-value 1:12", "using 21"),
        ("shotSpeed:", "bad-value 1:11", "no value"),
        ("shotLife: 2O", "doubtful-number 1:11", "using 2"),
        ("shipMass: 0", "out-of-range 1:11", "using 0.01"),
        ("FPS: inf", "out-of-range 1:6", "using 255"),
        ("shotSped: 1", "unknown-option 1:1", "`shotSpeed`"),
        ("losemass: 1\nteamcup: no", "obsolete-option 1:1", "teamcup"),
        (
            "port: 1\nrobotFile: x",
            "option-not-allowed 1:1",
            "contactPort",
        ),
        (
            "shots: 1\nmaxPlayerShots: 2",
            "repeated-option 2:1",
            "line 1",
        ),
        ("expand: Nothing", "undefined-macro 1:9", "`Nothing`"),
        (
            "define: A expand: A\nexpand: A",
            "macro-loop 1:19",
            "itself",
        ),
        ("Content-Type: text/plain", "mail 1:1", "ignored"),
    ] {
        let loaded = with(options);
        assert_eq!(findings(&loaded), [finding], "{options}");
        let message = &loaded.diagnostics[0].message;
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn the_last_value_wins_unless_an_earlier_one_overrides() {
    let loaded = with("shipMass: 1\nshipMass: 2\nlives: \\override: 3\nlives: \\override: 4");
    assert_eq!((loaded.rules.ship_mass, loaded.rules.world_lives), (2.0, 3));
    assert_eq!(findings(&with("teams: no\nteamPlay: OFF")), [""; 0]);
}

#[test]
fn flags_beat_overriding_defaults_which_beat_the_map_which_beats_defaults() {
    let defaults = "maxMines: 1\nmaxTanks: 1\nmaxECMs: \\override: 1\nmaxArmor: \\override: 1";
    let map = map_text("maxTanks: 2\nmaxECMs: \\override: 2\nmaxArmor: 2", &["_"]);
    let rules = load_with(&map, &layers(defaults, &[("maxArmor", "3")])).rules;
    let found = [
        rules.max_mines,
        rules.max_tanks,
        rules.max_ecms,
        rules.max_armor,
    ];
    assert_eq!(found, [1, 2, 1, 3]);
}

fn on_stock(defaults: &str, options: &str) -> Loaded {
    let mut layers = Layers::stock();
    layers.set_defaults(Source::new("defaults", defaults));
    load_with(&map_text(options, &["_"]), &layers)
}

#[test]
fn an_unreadable_value_leaves_what_would_hold_without_its_line() {
    for (defaults, options, gravity) in [
        ("", "gravity: heavy", -0.25),
        ("gravity: heavy", "", -0.25),
        ("gravity: 1", "gravity: heavy", 1.0),
        ("", "gravity: 2\ngravity: heavy", 2.0),
        ("gravity: \\override: heavy", "gravity: 3", 3.0),
        ("", "gravity: \\override: heavy\ngravity: 4", 4.0),
        ("gravity: 5", "define: M gravity:\nexpand: M", 5.0),
    ] {
        let loaded = on_stock(defaults, options);
        assert_eq!(loaded.rules.gravity, gravity, "{defaults} {options}");
        let [warning] = &loaded.diagnostics[..] else {
            panic!("{:?}", loaded.diagnostics)
        };
        assert!(warning.message.ends_with(&format!("using {gravity}")));
    }
}

#[test]
fn that_goes_for_every_kind_of_value() {
    for (name, kind, sound) in [
        ("edgeWrap", Kind::Bool, "yes"),
        ("shotLife", Kind::Int, "7"),
        ("shipMass", Kind::Real, "7.5"),
        ("wormTime", Kind::Seconds, "7"),
        ("gravityPoint", Kind::Point, "7,8"),
        ("seed", Kind::Seed, "7"),
    ] {
        let spec = options::find(name).unwrap();
        assert_eq!(spec.kind(), kind);
        let (first, second) = (format!("{name}: {sound}\n"), format!("{name}: lots\n"));
        let loaded = match spec.may_be_set_by(Setter::Map) {
            true => on_stock(&first, &second),
            false => on_stock(&(first + &second), ""),
        };
        assert_eq!(spec.get(&loaded.rules, &loaded.host).to_string(), sound);
    }
}

#[test]
fn a_defaults_file_adds_to_the_stock_values_unless_it_says_otherwise() {
    assert_eq!(on_stock("password: x", "").rules, on_stock("", "").rules);
    let rules = |defaults, options| {
        let rules = on_stock(defaults, options).rules;
        (rules.gravity, rules.max_unshielded_wall_bounce_speed)
    };
    assert_eq!(rules("gravity: 1", ""), (1.0, 180.0));
    assert_eq!(rules("gravity: 1\nstockDefaults: no", ""), (1.0, 20.0));
    assert_eq!(rules("", "stockDefaults: no"), (-0.25, 180.0));
}

#[test]
fn one_damaged_byte_is_pointed_at_and_never_shifts_a_row() {
    let damaged = |mark: &str, text: &str| {
        let damage = |byte| if byte == b'?' { 0xe5 } else { byte };
        let bytes: Vec<_> = mark.bytes().chain(text.bytes().map(damage)).collect();
        let source = Source::decode("test.xp", &bytes).unwrap();
        xpilot_formats::map::load(&source, &Layers::default())
    };
    let text = map_text("mapAuthor: Bjørn", &["ø.?.x", "x_..x"]);
    let marked = damaged("\u{feff}", &text);
    assert_eq!(marked.map, load(&text).map);
    let expected = ["unknown-symbol 3:1", "damaged-byte 3:3"];
    assert_eq!(findings(&marked), expected);

    // With no mark the file could be in an older encoding, whose rows would be longer.
    let unmarked = damaged("", &text);
    assert!(unmarked.has_errors() && findings(&unmarked).contains(&"shifted-rows 3:4".into()));

    let text = map_text("mapAuthor: Bjørn", &["..?.x", "x_..x"]);
    let unmarked = damaged("", &text);
    assert!(!unmarked.has_errors() && findings(&unmarked).contains(&"damaged-byte 3:3".into()));
    assert_eq!(
        unmarked.map.unwrap().blocks().unwrap(),
        load(&text).map.unwrap().blocks().unwrap()
    );
}

#[test]
fn a_macro_ranks_with_the_file_that_defines_it() {
    let defaults = "define: Heavy \\multiline: End\nshipMass: 7\nballMass: 7\nEnd\n\
                    define: Hard shotMass: \\override: 8";
    let map = map_text("shipMass: 2\nshotMass: 2\nexpand: heavy", &["_"]);
    let loaded = load_with(&map, &layers(defaults, &[("expand", "Hard,,")]));
    assert_eq!(findings(&loaded), [""; 0]);
    let rules = loaded.rules;
    assert_eq!(
        [rules.ship_mass, rules.ball_mass, rules.shot_mass],
        [2.0, 7.0, 8.0]
    );
}

#[test]
fn a_map_cannot_reach_the_host_s_settings_through_a_macro() {
    let map = map_text("define: Net port: 1\nexpand: Net\nexpand: password", &["_"]);
    let loaded = load_with(&map, &layers("password: swordfish", &[]));
    assert_eq!(loaded.host.contact_port, 15345);
    assert_eq!(
        findings(&loaded),
        ["option-not-allowed 1:13", "undefined-macro 3:9"]
    );
}

#[test]
fn a_password_file_sets_the_password_alone() {
    let mut layers = layers("password: \\override: weak", &[]);
    let file = "password: swordfish\nswordfish\nsword: fish\ngravity: 1";
    layers.set_password_file(Source::new("secret", file));
    let loaded = load_with("mapData: _", &layers);
    assert_eq!(
        (&*loaded.host.password, loaded.rules.gravity),
        ("swordfish", -0.14)
    );
    assert_eq!(
        findings(&loaded),
        [
            "bad-line 2:1",
            "unknown-option 3:1",
            "option-not-allowed 4:1"
        ]
    );
}

#[test]
fn runaway_macros_are_stopped() {
    let tower = |height: usize, calls: usize| {
        let mut text = String::from("define: M0 gravity: 1\n");
        for level in 1..=height {
            let below = format!("M{},", level - 1).repeat(calls);
            text += &format!("define: M{level} expand: {below}\n");
        }
        text + &format!("expand: M{height}")
    };
    let comment = "#".repeat(1 << 20);
    let wide = format!(
        "define: A \\multiline: E\n{comment}\nE\nexpand: {}",
        "A,".repeat(20)
    );
    for options in [tower(12, 10), tower(100, 1), wide] {
        let codes: Vec<_> = with(&options).diagnostics.iter().map(|d| d.code).collect();
        assert_eq!(codes, ["too-many-options"]);
    }
    assert_eq!(with(&tower(10, 2)).rules.gravity, 1.0);
}

#[test]
fn a_flood_is_summed_up() {
    let options: String = (0..1000).map(|n| format!("thing{n}: 1\n?\n")).collect();
    let diagnostics = with(&options).diagnostics;
    assert_eq!(diagnostics.len(), 12);
    assert!(
        diagnostics[11]
            .message
            .ends_with("(and 994 more like this)")
    );
}

#[test]
fn a_misspelt_closing_line_is_pointed_out_with_what_it_costs() {
    let text = "mapWidth: 1\nmapHeight: 1\nmapData: \\multiline: EndOfMapdata\n_\n\
                EndOfMapData\ngravity: 1\nteams: yes\n";
    let loaded = load(text);
    assert_eq!(findings(&loaded), ["unclosed-value 5:1"]);
    assert!(
        loaded.diagnostics[0]
            .message
            .contains("2 options, from gravity on")
    );
}

#[test]
fn a_nul_ends_the_file() {
    let loaded = load("mapData: _\n\0gravity: 1\n");
    assert_eq!(findings(&loaded), ["nul-byte 2:1"]);
    assert_eq!(loaded.rules.gravity, -0.14);
    assert_eq!(findings(&load("mapData: _\n\0\0\0")), [""; 0]);
}

#[test]
fn what_is_no_map_gets_one_error_that_says_what_it_is() {
    for (text, words) in [
        ("", "empty"),
        ("\u{7f}ELF\u{2}\u{1}\0\0junk", "binary"),
        ("Dear pilot,\nhere it is.\n", "no mapData"),
        ("gravity: 1\n", "no mapData"),
        ("> gravity: 1\n> mapData: _\n", "quoted"),
        (
            "<?xml version=\"1.0\"?>\n<XPilotMap version=\"1.1\">\n",
            "ends before",
        ),
    ] {
        let loaded = load(text);
        assert!(loaded.has_errors() && loaded.map.is_none());
        assert_eq!(loaded.diagnostics.len(), 1, "{text}");
        assert!(loaded.diagnostics[0].message.contains(words), "{text}");
    }
}
