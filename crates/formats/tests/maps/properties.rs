//! What holds for any input.

use std::io::Write;

use flate2::{Compression, write::GzEncoder};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use xpilot_formats::map::{self, Loaded, Site};
use xpilot_formats::options::{self, Layers};
use xpilot_formats::{Diagnostic, Source};

use crate::{load, map_text};

fn load_bytes(bytes: &[u8]) -> Loaded {
    Source::decode("test.xp", bytes)
        .map_or_else(Loaded::from, |source| map::load(&source, &Layers::stock()))
}

/// Pieces of the syntax in any order, which get further than random bytes.
fn soup() -> impl Strategy<Value = String> {
    let pieces = "\n|\n|\n|\r|\0| |\t|:|#|,|ø|\u{feff}|E|A|_|1|-|$|@|3x2|--|From |0x|9e99|yes|\
                  \\override:|\\multiline:|\\multiline: E\n|\nE\n|define: |expand: |mapData: |\
                  \nmapData: \\multiline: E\n|\nmapWidth: |\nmapHeight: |\nmapName: |\ntiming: 1|\
                  \nteams: 1|\nedgeWrap: 1|\nextraBorder: 1|\ngravityPoint: |\ngravityPointSource: 1";
    vec(select(pieces.split('|').collect::<Vec<_>>()), 0..40).prop_map(|pieces| pieces.concat())
}

fn grid(symbols: &'static str) -> impl Strategy<Value = Vec<String>> {
    let symbol = select(symbols.chars().collect::<Vec<_>>());
    (1..12_usize).prop_flat_map(move |width| {
        vec(
            vec(symbol.clone(), width).prop_map(String::from_iter),
            1..12,
        )
    })
}

fn grid_text(options: &str, rows: &[String]) -> String {
    map_text(
        options,
        &rows.iter().map(String::as_str).collect::<Vec<_>>(),
    )
}

/// One way in which a file gets saved.
#[derive(Clone, Debug)]
struct Saving {
    line_end: &'static str,
    encoding: u8,
    is_trimmed: bool,
    is_padded: bool,
    is_mailed: bool,
    lacks_last_newline: bool,
    is_gzipped: bool,
}

fn saving() -> impl Strategy<Value = Saving> {
    (
        select(&["\n", "\r\n", "\r"][..]),
        0..5_u8,
        any::<[bool; 5]>(),
    )
        .prop_map(
            |(
                line_end,
                encoding,
                [
                    is_trimmed,
                    is_padded,
                    is_mailed,
                    lacks_last_newline,
                    is_gzipped,
                ],
            )| Saving {
                line_end,
                encoding,
                is_trimmed,
                is_padded,
                is_mailed,
                lacks_last_newline,
                is_gzipped,
            },
        )
}

impl Saving {
    fn text(&self, clean: &str) -> String {
        let mut text = clean.to_owned();
        if self.is_trimmed {
            text = text
                .lines()
                .flat_map(|line| [line.trim_end(), "\n"])
                .collect();
        }
        if self.is_padded {
            text = text.replace("\nEndOf", "\n EndOf").replace('\n', "  \n");
        }
        if self.is_mailed {
            let head = "From a@example.org Mon Jul 4 12:00:00 1994\nReceived: by b\n\tid 1\n\n";
            text = format!("{head}{text}\n-- \nA pilot\n\nPhone: 1\n--boundary--\n");
        }
        if self.lacks_last_newline {
            text.pop();
        }
        text.replace('\n', self.line_end)
    }

    fn bytes(&self, clean: &str) -> Vec<u8> {
        let text = self.text(clean);
        let marked = format!("\u{feff}{text}");
        let bytes = match self.encoding {
            0 => text.into_bytes(),
            1 => marked.into_bytes(),
            2 => marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            3 => marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            _ => text.chars().map(|c| c as u8).collect(),
        };
        if !self.is_gzipped {
            return bytes;
        }
        let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
        encoder.write_all(&bytes).expect("it writes to memory");
        encoder.finish().expect("it writes to memory")
    }
}

proptest! {
    #[test]
    fn any_bytes_give_a_map_or_an_error(bytes in vec(any::<u8>(), 0..200)) {
        let loaded = load_bytes(&bytes);
        prop_assert!(loaded.map.is_some() || loaded.has_errors());
    }

    #[test]
    fn any_syntax_gives_a_map_or_an_error_and_places(texts in vec(soup(), 8)) {
        for text in texts {
            let loaded = load(&text);
            prop_assert!(loaded.map.is_some() || loaded.has_errors());
            for found in &loaded.diagnostics {
                prop_assert!(found.to_string().starts_with("test.xp:"), "{found}");
            }
        }
    }

    #[test]
    fn any_value_is_held_to_its_range(
        spec in select(options::all().iter().collect::<Vec<_>>()),
        value in "[-+]?(inf|nan|0x[0-9a-f]{1,20}|[0-9]{0,12}[.,]?[0-9]{0,3}(e-?[0-9]{1,3})?)",
    ) {
        let loaded = load(&map_text(&format!("{}: {value}", spec.name()), &["_-"]));
        let held = spec.get(&loaded.rules, &loaded.host);
        prop_assert_eq!(spec.parse(&held.to_string()).err(), None::<Diagnostic>);
        prop_assert!(loaded.map.unwrap().gravity_at(glam::IVec2::ZERO).is_finite());
    }

    #[test]
    fn every_way_of_saving_gives_the_same_world(
        rows in grid("     xxsw#r_12*!+-<@()AB$%bk^ø"),
        saving in saving(),
    ) {
        let (width, height) = (rows[0].chars().count(), rows.len());
        let options = format!("mapWidth: {width}\nmapHeight: {height}\nmapAuthor: Ærø\nteams: on");
        let text = grid_text(&options, &rows) + "gravity: 0.5\n";
        let (clean, saved) = (load_bytes(text.as_bytes()), load_bytes(&saving.bytes(&text)));
        prop_assert_eq!(saved.rules.gravity, 0.5);
        prop_assert_eq!((&saved.map, &saved.rules), (&clean.map, &clean.rules));
        let codes = |loaded: &Loaded| -> Vec<_> {
            let codes = loaded.diagnostics.iter().map(|found| found.code);
            codes.filter(|code| !["mail", "ragged-rows"].contains(code)).collect()
        };
        prop_assert_eq!(codes(&saved), codes(&clean));
    }

    #[test]
    fn owners_are_those_of_a_search_through_all_bases(
        rows in grid("........**123456"),
        wraps in any::<bool>(),
    ) {
        let map = load(&grid_text(&format!("teams: on\nedgeWrap: {wraps}"), &rows)).map.unwrap();
        for site @ &Site { team, .. } in map.treasures() {
            let cell = site.cell();
            let nearest = map.bases().iter().min_by_key(|base| {
                let offset = map.blocks().unwrap().offset(map::centre_of(cell), map::centre_of(base.cell()));
                offset.length_squared() as i32
            });
            prop_assert_eq!(team, nearest.and_then(|base| base.team));
        }
    }
}
