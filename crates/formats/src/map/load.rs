//! From a map file and the host's layers to a world and its rules.

use super::rows::Rows;
use super::{Elements, Map, OldMap, Written, old, world, xp2};
use crate::findings::Findings;
use crate::options::{Host, Layers, MAP_DATA, Resolved, Rules, Setter};
use crate::{Diagnostic, Source};

/// All that a map file comes to.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Loaded {
    /// There whenever there is something to show. It is fit to play unless there are errors.
    pub map: Option<Map>,
    /// Where a block map's blocks are in the file.
    pub written: Option<Written>,
    /// Where a polygon map's polygons and things are in the file.
    pub elements: Option<Elements>,
    /// The first name and the value of each rule that the map's own file sets.
    pub map_options: Vec<(&'static str, String)>,
    /// They agree with the map on its size, its credits and its mode; `max_robots` is not -1.
    pub rules: Rules,
    pub host: Host,
    pub diagnostics: Vec<Diagnostic>,
}

impl Loaded {
    pub(super) fn new(map: Option<Map>, options: Resolved) -> Self {
        let values = options.map_values.iter();
        Self {
            map,
            written: None,
            elements: None,
            map_options: Vec::from_iter(
                values.map(|(&name, it)| (name, it.as_str().trim().into())),
            ),
            rules: options.rules,
            host: options.host,
            diagnostics: options.findings.finish(),
        }
    }

    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }
}

/// A file that could not even be read.
impl From<Diagnostic> for Loaded {
    fn from(error: Diagnostic) -> Self {
        Self {
            diagnostics: vec![error],
            ..Self::default()
        }
    }
}

/// Reads a block map, a polygon map or a map of XPilot 1.x, between the host's layers of options.
///
/// ```
/// use xpilot_formats::{Source, map, options::Layers};
///
/// let text = "gravity: 0\nmapData: \\multiline: End\nx_x\nxxx\nEnd\n";
/// let loaded = map::load(&Source::new("nest.xp", text), &Layers::stock());
/// assert_eq!(loaded.rules.gravity, 0.0);
/// assert_eq!(loaded.map.expect("it has a grid").bases().len(), 1);
/// ```
pub fn load(source: &Source, layers: &Layers) -> Loaded {
    load_with_files(source, layers, &|_| None)
}

/// As [`load`], and asks `beside` for the bytes of each texture that a polygon map names and does
/// not bring along. It asks only for plain file names, which lead to no other folder.
pub fn load_with_files(
    source: &Source,
    layers: &Layers,
    beside: &dyn Fn(&str) -> Option<Vec<u8>>,
) -> Loaded {
    if xp2::is_polygon_map(source) {
        return xp2::load(source, layers, beside);
    }
    let old = OldMap::parse(source);
    let mut options = layers.resolve(|resolver| match &old {
        Some(old) => old.read_into(resolver),
        None => resolver.read_file(source, Setter::Map),
    });
    let built = match options.text(MAP_DATA).cloned() {
        Some(data) => Rows::new(&data, &mut options).map(|mut rows| {
            let is_old = old.is_some() && data.place.source() == source;
            let translate = if is_old { old::translate } else { |c| c };
            let drawing = rows.draw(translate, &mut options);
            (world::build(drawing, &rows, &mut options), rows.written)
        }),
        None => {
            report_no_grid(source, &mut options);
            None
        }
    };
    let (map, written) = built.unzip();
    Loaded {
        written,
        ..Loaded::new(map, options)
    }
}

fn report_no_grid(source: &Source, options: &mut Resolved) {
    const HOW: &str =
        r"a map has its rows between a line `mapData: \multiline: End` and a line `End`";
    let text = source.text();
    if options.gave_up {
        return;
    }
    // Complaints about each line of something that is no option file would bury the cause.
    let is_option_file = options.has_options_from(Setter::Map);
    if !is_option_file {
        options.findings = Findings::default();
    }
    let is_binary = |c: char| c.is_control() && !c.is_whitespace();
    let error = if text.trim().is_empty() {
        Diagnostic::error("no-grid", "the file is empty").with_help(HOW)
    } else if !is_option_file && text.contains(is_binary) {
        // Its first line is not worth showing.
        let message = format!("{}: this is a binary file, not a map", source.name());
        let help = "unpack an archive other than gzip; \
                    save UTF-16 that has no byte order mark as UTF-8";
        return (options.findings).push(Diagnostic::error("no-grid", message).with_help(help));
    } else if source.lines().any(|(_, line)| is_quoted_grid(line)) {
        // `>` is a symbol of the grid too, so the marks cannot simply be passed over.
        Diagnostic::error("no-grid", "this map is quoted, as in a reply to a mail")
            .with_help("take the `> ` off the start of each line")
    } else {
        Diagnostic::error("no-grid", "there is no mapData, so this is not a map").with_help(HOW)
    };
    options.findings.push(error.at(source.place(0..0)));
}

fn is_quoted_grid(line: &str) -> bool {
    let name = line.trim_start_matches(['>', ' ']).get(..MAP_DATA.len());
    line.starts_with('>') && name.is_some_and(|name| name.eq_ignore_ascii_case(MAP_DATA))
}
