//! SVG drawings as polygon maps, and back. `docs/drawing.md` says what a drawing means.
//!
//! ```
//! use xpilot_formats::{Source, options::Layers};
//!
//! let text = r#"<svg xmlns="http://www.w3.org/2000/svg" width="1400" height="1200">
//!     <circle cx="700" cy="900" r="200" fill="teal"/>
//!     <circle id="base" cx="700" cy="680" r="15"/>
//! </svg>"#;
//! let loaded = xpilot_workshop::svg::load(&Source::new("moon.svg", text), &Layers::stock(), &|_| None);
//! assert_eq!(loaded.diagnostics, []);
//! assert_eq!(loaded.map.expect("it is a map").bases().len(), 1);
//! ```

mod kept;
mod label;
mod limits;
mod options;
mod page;
mod paint;
mod read;
mod shapes;
mod simplify;
mod terrain;
mod things;
mod trace;
mod write;

use xpilot_formats::map::{self, Loaded};
use xpilot_formats::options::Layers;
use xpilot_formats::{Findings, Severity, Source};

pub use write::write;

use self::label::{Kind, Label};
use self::simplify::{File, given_name};
use crate::analysis;
use crate::polygons::Draft;

const INKSCAPE: &str = "http://www.inkscape.org/namespaces/inkscape";

/// Whether a file is SVG, by its first element.
pub fn is_drawing(source: &Source) -> bool {
    let mut text = source.text().trim_start_matches('\u{feff}').trim_start();
    // A declaration, comments and a document type may come first.
    while text.starts_with("<?") || text.starts_with("<!") || text.starts_with(']') {
        let end = if text.starts_with("<!--") { "-->" } else { ">" };
        text = text
            .split_once(end)
            .map_or("", |(_, rest)| rest.trim_start());
    }
    let name = text.strip_prefix('<').and_then(|tag| {
        tag.split(|c: char| c.is_whitespace() || "/>".contains(c))
            .next()
    });
    name.is_some_and(|name| name == "svg" || name.ends_with(":svg"))
}

/// Whether a drawing was saved by Inkscape or has a base, and so is more than a picture.
pub fn may_be_a_map(source: &Source) -> bool {
    let is_base = |name: &str| Label::parse(name, true).is_ok_and(|it| it.kind == Some(Kind::Base));
    let has_base = |file: File| {
        let mut elements = file.root().descendants();
        elements.any(|it| given_name(it).or(it.attribute("id")).is_some_and(is_base))
    };
    source.text().contains(INKSCAPE) || File::parse(source).is_ok_and(has_base)
}

/// Reads a drawing as [`map::load_with_files`] reads a map. The diagnostics name shapes and point
/// into the drawing, and they include those of [`analysis::check`]. Only a drawing that was made from
/// a map with textures asks for the files `beside` it.
pub fn load(source: &Source, layers: &Layers, beside: &dyn Fn(&str) -> Option<Vec<u8>>) -> Loaded {
    load_draft(source, layers, beside).1
}

/// As [`load`], with the draft that the map was made from.
pub(crate) fn load_draft(
    source: &Source,
    layers: &Layers,
    beside: &dyn Fn(&str) -> Option<Vec<u8>>,
) -> (Option<Draft>, Loaded) {
    let mut remarks = Findings::default();
    let (draft, mut loaded) = match read::read(source, &mut remarks) {
        Err(error) => (None, Loaded::from(error)),
        Ok(drawing) => {
            let text = Source::new(source.name(), drawing.draft.to_xp2());
            let mut loaded = map::load_with_files(&text, layers, beside);
            let findings = analysis::check(&loaded).into_iter();
            loaded.diagnostics = findings.map(|finding| finding.diagnostic).collect();
            loaded.elements = None;
            drawing.origins.trace(&text, &mut loaded.diagnostics);
            for found in &mut loaded.diagnostics {
                let is_base = found.code == analysis::BASE_IN_WALL;
                if (is_base || found.code == "thing-in-wall") && !drawing.is_from_a_map {
                    if is_base {
                        found.severity = Severity::Error;
                    }
                    let help = "every filled shape is a wall, whatever its colour; label one `cutout` to \
                                make it open space, or `ignore` if it is only a background";
                    *found = found.clone().with_help(help);
                }
            }
            (Some(drawing.draft), loaded)
        }
    };
    loaded.diagnostics.splice(..0, remarks.finish());
    loaded.diagnostics.sort_by_key(|found| found.is_error());
    (draft, loaded)
}
