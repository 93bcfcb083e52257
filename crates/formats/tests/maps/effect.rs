//! Each option takes effect, or else says why it does not.

use std::fs;
use std::path::Path;

use xpilot_formats::Source;
use xpilot_formats::options::{self, Layers, Spec};

use crate::{findings, load, load_with, map_text};

const WORKSPACE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");
const TABLE: &str = include_str!("../../src/options/table.rs");
const METHODS: &str = include_str!("../../src/options/rules.rs");
/// How the code names the two structs of options. Another struct may have a field of the same name.
const HOLDERS: [&str; 4] = ["rules", "host", "rules()", "host()"];

/// Appends the code in a folder, less its tests and comments, with each chain of fields on one line.
fn gather(folder: &Path, code: &mut String) {
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        if path.file_stem().is_some_and(|stem| stem == "tests") {
            continue;
        } else if path.is_dir() {
            gather(&path, code);
        } else if path.extension().is_some_and(|ending| ending == "rs") {
            code.push_str(&without_tests_and_comments(
                &fs::read_to_string(path).unwrap(),
            ));
        }
    }
}

fn without_tests_and_comments(file: &str) -> String {
    let mut code = String::new();
    for line in file.lines().take_while(|&line| line != "mod tests {") {
        let line = line.split("//").next().unwrap().trim();
        code.extend((!line.starts_with('.')).then_some('\n'));
        code.push_str(line);
    }
    code
}

fn field_of(spec: &Spec) -> &'static str {
    let name = format!("\"{}\" ", spec.name());
    let row = TABLE
        .lines()
        .find(|row| row.trim_start().starts_with(&name))
        .unwrap();
    row.split_once("=> ").unwrap().1.split_once(':').unwrap().0
}

fn is_read(field: &str, code: &str) -> bool {
    code.match_indices(&format!(".{field}")).any(|(at, found)| {
        let (before, after) = (&code[..at], &code[at + found.len()..]);
        HOLDERS.iter().any(|holder| before.ends_with(holder))
            && !after.starts_with(|c: char| c.is_alphanumeric() || c == '_')
            && ![" = ", " &= ", " |= "]
                .iter()
                .any(|store| after.starts_with(store))
    })
}

#[test]
fn an_option_is_read_by_the_code_unless_it_gives_a_reason() {
    let mut code = without_tests_and_comments(METHODS).replace("self.", "rules.");
    gather(&Path::new(WORKSPACE).join("src"), &mut code);
    for member in fs::read_dir(Path::new(WORKSPACE).join("crates")).unwrap() {
        gather(&member.unwrap().path().join("src"), &mut code);
    }
    let wrong: Vec<_> = options::all()
        .iter()
        .filter_map(|spec| match (is_read(field_of(spec), &code), spec.why_no_effect()) {
            (false, None) => Some(format!("nothing reads {spec:?}: use it as `rules.FIELD` or `host.FIELD`, or give its row a reason")),
            (true, Some(_)) => Some(format!("{spec:?} is read, but its row says that it has no effect")),
            _ => None,
        })
        .collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn only_reading_an_option_in_the_product_counts() {
    let reads = |file| is_read("reset", &without_tests_and_comments(file));
    assert!(reads("if self.arena\n    .rules\n    .reset {"));
    for file in [
        "rules.reset_on_human",
        "rules.reset = true;",
        "timer.reset()",
        "/// rules.reset",
        "mod tests {\nrules.reset",
    ] {
        assert!(!reads(file), "{file}");
    }
}

#[test]
fn setting_one_that_has_no_effect_gets_a_warning_with_the_reason() {
    for spec in options::all() {
        let Some(reason) = spec.why_no_effect() else {
            continue;
        };
        let line = format!("{}: 1", spec.name());
        let (mut flag, mut defaults) = (Layers::default(), Layers::default());
        flag.set(spec.name(), "1").unwrap();
        defaults.set_defaults(Source::new("defaults", &line));
        let plain = map_text("", &["_"]);
        for loaded in [
            load(&map_text(&line, &["_"])),
            load_with(&plain, &flag),
            load_with(&plain, &defaults),
        ] {
            let [warning] = &loaded.diagnostics[..] else {
                panic!("{spec:?}: {:?}", loaded.diagnostics)
            };
            assert!(
                warning.code == "no-effect" && warning.message.contains(reason),
                "{warning}"
            );
        }
        assert!(spec.help().contains(reason));
    }
}

#[test]
fn a_host_may_ask_for_the_default() {
    let mut layers = Layers::default();
    layers.set("pLockServer", "no").unwrap();
    assert_eq!(
        findings(&load_with(&map_text("", &["_"]), &layers)),
        [""; 0]
    );
}
