//! The options of a drawing: lines of `name: value` in texts that are labelled `options`.

use roxmltree::Node;
use xpilot_formats::{Diagnostic, Findings, Place, options, quoted};

use super::simplify::{File, tag};
use crate::polygons::first_name;

pub(super) const SODIPODI: &str = "http://sodipodi.sourceforge.net/DTD/sodipodi-0.dtd";
const DUBLIN_CORE: &str = "http://purl.org/dc/elements/1.1/";

pub(super) struct Line {
    pub(super) name: String,
    pub(super) value: String,
    pub(super) place: Place,
}

pub(super) struct Options {
    /// Those for the map.
    pub(super) lines: Vec<Line>,
    /// The map's pixels to one of the page's.
    pub(super) scale: f64,
    pub(super) wraps: bool,
    root: Place,
}

impl Options {
    pub(super) fn read(
        file: &File,
        texts: &[Node],
        remarks: &mut Findings,
    ) -> Result<Self, Diagnostic> {
        let mut options = Self {
            lines: Vec::new(),
            scale: 1.0,
            wraps: false,
            root: file.place(file.root()),
        };
        for (line, node) in texts.iter().flat_map(|&text| lines(text)) {
            let (line, place) = (line.trim(), file.place(node));
            if let Some((name, value)) = line
                .split_once([':', '='])
                .filter(|_| !line.starts_with('#'))
            {
                options.take(name.trim(), unescaped(value.trim()), place, remarks)?;
            } else if !line.is_empty() && !line.starts_with('#') {
                let message = format!(
                    "the line {} of the options is not `name: value`",
                    quoted(line)
                );
                remarks.push(Diagnostic::warning("bad-line", message).at(place));
            }
        }
        // Inkscape keeps these under File > Document Properties.
        let top = file.root().children();
        let title = top
            .clone()
            .find(|it| tag(*it) == "title")
            .and_then(|it| it.text());
        let metadata = top
            .filter(|it| tag(*it) == "metadata")
            .flat_map(|it| it.descendants());
        let creator = metadata
            .filter(|it| it.has_tag_name((DUBLIN_CORE, "creator")))
            .take(1);
        let mut names = creator
            .flat_map(|it| it.descendants())
            .filter_map(|it| it.text());
        for (name, value) in [
            ("mapName", title),
            ("mapAuthor", names.find(|it| !it.trim().is_empty())),
        ] {
            if let Some(value) = value {
                options.suggest(name, value.trim());
            }
        }
        Ok(options)
    }

    fn take(
        &mut self,
        name: &str,
        value: String,
        place: Place,
        remarks: &mut Findings,
    ) -> Result<(), Diagnostic> {
        let spec = options::find(name);
        match (first_name(name), spec) {
            ("mapWidth" | "mapHeight", _) => {
                let message =
                    format!("{name} has no effect, since the map is as large as the page");
                remarks.push(Diagnostic::warning("size-ignored", message).at(place));
            }
            ("edgeWrap", Some(spec)) => {
                let setting = spec.parse(&value).map_err(|error| error.at(place))?;
                self.wraps = *setting.value() == options::Value::Bool(true);
            }
            _ if name.eq_ignore_ascii_case("scale") => {
                let scale = value.replace(',', ".").parse().ok();
                self.scale = scale
                    .filter(|it| (0.001..=1000.0).contains(it))
                    .ok_or_else(|| {
                        let message = format!(
                            "the scale must be a number from 0.001 to 1000, not {}",
                            quoted(&value)
                        );
                        Diagnostic::error("bad-value", message).at(place)
                    })?;
            }
            _ => self.lines.push(Line {
                name: name.into(),
                value,
                place,
            }),
        }
        Ok(())
    }

    pub(super) fn is_on(&self, name: &str) -> bool {
        let line = self
            .lines
            .iter()
            .find(|line| first_name(&line.name) == name);
        let setting = line.and_then(|line| options::find(name)?.parse(&line.value).ok());
        setting.is_some_and(|it| *it.value() == options::Value::Bool(true))
    }

    /// Sets an option unless the drawing does.
    pub(super) fn suggest(&mut self, name: &str, value: &str) {
        if !self.lines.iter().any(|line| first_name(&line.name) == name) {
            let (name, value, place) = (name.into(), value.into(), self.root.clone());
            self.lines.push(Line { name, value, place });
        }
    }
}

/// A text's lines as they were typed, each with the node in which it begins.
fn lines<'a>(text: Node<'a, 'a>) -> Vec<(String, Node<'a, 'a>)> {
    // Where a text flows in a box, its spans are only where it happens to wrap.
    let style = text.attribute("style").unwrap_or("");
    let flows = style.contains("shape-inside:url") || style.contains("inline-size");
    let (mut lines, mut height) = (Vec::new(), None);
    let mut is_new = true;
    for node in text.descendants() {
        let is_lower = node
            .attribute("y")
            .is_some_and(|y| height.replace(y) != Some(y));
        let is_moved = is_lower || node.attribute("dy").is_some_and(|dy| dy != "0");
        is_new |= tag(node) == "flowPara"
            || node.attribute((SODIPODI, "role")) == Some("line")
            || is_moved && !flows;
        let is_shown = node.is_text()
            && node
                .parent()
                .is_some_and(|it| !matches!(tag(it), "title" | "desc"));
        for (count, part) in node
            .text()
            .filter(|_| is_shown)
            .into_iter()
            .flat_map(|it| it.split('\n'))
            .enumerate()
        {
            if std::mem::take(&mut is_new) || count > 0 {
                lines.push((String::new(), node));
            }
            if let Some((line, start)) = lines.last_mut() {
                if line.is_empty() {
                    *start = node;
                }
                *line += part;
            }
        }
    }
    lines
}

/// A value on one line.
pub(super) fn escaped(value: &str) -> String {
    value.replace('\\', r"\\").replace('\n', r"\n")
}

fn unescaped(value: &str) -> String {
    let parts: Vec<_> = value
        .split(r"\\")
        .map(|it| it.replace(r"\n", "\n"))
        .collect();
    parts.join("\\")
}
