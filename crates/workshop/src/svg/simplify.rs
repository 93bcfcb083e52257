//! A copy of a drawing with only what a map can use, for `usvg` to resolve.
//!
//! `usvg` keeps no label, and no id inside a clone. So here clones are written out, and every element
//! gets an id that leads back to the file. Nothing is copied that could name another file.

use std::collections::HashMap;
use std::fmt::Write;

use roxmltree::{Document, Node, NodeId};
use xpilot_formats::map::MAX_VERTICES;
use xpilot_formats::xml::{self, Escaped};
use xpilot_formats::{Diagnostic, Place, Source, quoted};

use super::INKSCAPE;
use super::limits::{self, MAX_BYTES, MAX_DEPTH, MAX_ELEMENTS, MAX_GRADIENTS, too_much};
use super::trace::Origin;

const SVG: &str = "http://www.w3.org/2000/svg";
const XLINK: &str = "http://www.w3.org/1999/xlink";
/// The attributes that place a clone or an inner drawing.
const PLACING: [&str; 6] = [
    "x",
    "y",
    "width",
    "height",
    "viewBox",
    "preserveAspectRatio",
];
/// Enough to tell a gradient's colour.
const MOST_STOPS: usize = 8;

/// A drawing's XML.
pub(super) struct File<'a> {
    source: &'a Source,
    /// Of the blank lines in front, which XML does not allow.
    skipped: usize,
    xml: Document<'a>,
    ids: HashMap<String, NodeId>,
}

impl<'a> File<'a> {
    pub(super) fn parse(source: &'a Source) -> Result<Self, Diagnostic> {
        let text = source.text().trim_start_matches('\u{feff}').trim_start();
        let skipped = source.text().len() - text.len();
        let xml = xml::parse(source, text, "svg")?;
        let mut ids = HashMap::new();
        for node in xml.descendants() {
            if let Some(id) = node
                .attribute("id")
                .filter(|id| id.starts_with(char::is_alphanumeric) || id.starts_with('_'))
            {
                ids.entry(id.to_owned()).or_insert(node.id());
            }
        }
        Ok(Self {
            source,
            skipped,
            xml,
            ids,
        })
    }

    pub(super) fn root(&self) -> Node<'_, 'a> {
        self.xml.root_element()
    }

    /// The element that has this id in the copy.
    pub(super) fn element(&self, id: &str) -> Option<Node<'_, 'a>> {
        let given = || Some(NodeId::new(id.strip_prefix('#')?.parse().ok()?));
        self.xml.get_node(self.ids.get(id).copied().or_else(given)?)
    }

    /// Its own where that tells it apart, so that style sheets still find it.
    fn id(&self, element: Node) -> String {
        let own = element
            .attribute("id")
            .filter(|&id| self.ids.get(id) == Some(&element.id()));
        own.map_or_else(|| format!("#{}", element.id().get()), str::to_owned)
    }

    /// Of an element's name, or of a text.
    pub(super) fn place(&self, node: Node) -> Place {
        let start = self.skipped + node.range().start;
        self.source.place(match node.is_element() {
            true => start..start + 1 + node.tag_name().name().len(),
            false => start..start + node.range().len(),
        })
    }

    pub(super) fn origin(&self, element: Node) -> Origin {
        let tag = element.tag_name().name();
        let id = element.attribute("id").map(quoted);
        let name = match (given_name(element).map(quoted), id) {
            (Some(label), Some(id)) if label != id => format!("{tag} {label} (id {id})"),
            (Some(name), _) | (_, Some(name)) => format!("{tag} {name}"),
            _ => format!("this {tag}"),
        };
        Origin {
            name,
            place: self.place(element),
        }
    }

    /// The text of the copy.
    pub(super) fn simplified(&self) -> Result<String, Diagnostic> {
        let mut copy = Copy {
            file: self,
            text: String::new(),
            elements: 0,
            nodes: 0,
            depth: 0,
        };
        copy.open("svg", self.root(), |_| true);
        copy.paints()
            .map_err(|error| error.at(self.place(self.root())))?;
        copy.children(self.root(), 1)?;
        let sheets = self.xml.descendants().filter(|it| tag(*it) == "style");
        let texts = sheets.flat_map(|sheet| sheet.children().filter_map(|it| it.text()));
        let sheet: String = texts.collect();
        limits::check_style_sheet(&sheet, copy.elements, 2 * copy.depth)
            .map_err(|error| error.at(self.place(self.root())))?;
        Ok(format!(
            "{}<style>{}</style></svg>",
            copy.text,
            Escaped(&sheet)
        ))
    }
}

/// Empty for anything but an element of SVG's.
pub(super) fn tag<'a>(node: Node<'a, '_>) -> &'a str {
    match node.tag_name().namespace() {
        None | Some(SVG) => node.tag_name().name(),
        _ => "",
    }
}

/// What the author called an element: in Inkscape, Illustrator or Affinity, or in any editor's title.
pub(super) fn given_name<'a>(element: Node<'a, '_>) -> Option<&'a str> {
    let title = || {
        element
            .children()
            .take(3)
            .find(|it| tag(*it) == "title")?
            .text()
    };
    (element.attribute((INKSCAPE, "label")))
        .or_else(|| element.attribute("data-name"))
        .or_else(|| element.attribute(("http://www.serif.com/", "id")))
        .or_else(title)
}

fn link<'a>(element: Node<'a, '_>) -> Option<&'a str> {
    (element.attribute("href")).or_else(|| element.attribute((XLINK, "href")))
}

struct Copy<'a> {
    file: &'a File<'a>,
    text: String,
    elements: usize,
    nodes: usize,
    depth: usize,
}

impl Copy<'_> {
    fn open(&mut self, tag: &str, element: Node, is_wanted: impl Fn(&str) -> bool) {
        let id = self.file.id(element);
        let _ = write!(self.text, "<{tag} id=\"{}\"", Escaped(&id));
        if let Some(other) = link(element).filter(|_| tag.ends_with("Gradient")) {
            let _ = write!(self.text, " href=\"{}\"", Escaped(other));
        }
        self.attributes(element, is_wanted);
        self.text += ">";
    }

    fn attributes(&mut self, element: Node, is_wanted: impl Fn(&str) -> bool) {
        for attribute in element.attributes().filter(|it| it.namespace().is_none()) {
            let name = attribute.name();
            if is_wanted(name) && !["id", "href"].contains(&name) && !name.starts_with("data-") {
                let _ = write!(self.text, " {name}=\"{}\"", Escaped(attribute.value()));
            }
        }
    }

    fn close(&mut self, tag: &str) {
        let _ = write!(self.text, "</{tag}>");
    }

    /// Gradients are kept for their colours. Any other paint becomes grey.
    fn paints(&mut self) -> Result<(), Diagnostic> {
        const PAINTS: [&str; 5] = [
            "linearGradient",
            "radialGradient",
            "pattern",
            "hatch",
            "meshgradient",
        ];
        let paints = self
            .file
            .root()
            .descendants()
            .filter(|it| PAINTS.contains(&tag(*it)));
        for (count, paint) in paints.enumerate() {
            if count == MAX_GRADIENTS {
                return Err(too_much(format!(
                    "the drawing has more than {MAX_GRADIENTS} gradients and patterns"
                )));
            }
            self.open("linearGradient", paint, |_| false);
            if PAINTS[2..].contains(&tag(paint)) {
                self.text += "<stop stop-color=\"gray\"/>";
            }
            for stop in paint
                .children()
                .filter(|it| tag(*it) == "stop")
                .take(MOST_STOPS)
            {
                self.open("stop", stop, |_| true);
                self.close("stop");
            }
            self.close("linearGradient");
        }
        Ok(())
    }

    fn children(&mut self, parent: Node, depth: usize) -> Result<(), Diagnostic> {
        let mut children = parent.children().filter(Node::is_element);
        children.try_for_each(|child| self.element(child, depth))
    }

    fn element(&mut self, element: Node, depth: usize) -> Result<(), Diagnostic> {
        let file = self.file;
        let refuse = |code, fault: &str| {
            let origin = file.origin(element);
            Diagnostic::error(code, format!("{} {fault}", origin.name)).at(origin.place)
        };
        (self.elements, self.depth) = (self.elements + 1, self.depth.max(depth));
        if depth > MAX_DEPTH {
            let fault = format!(
                "is inside more than {MAX_DEPTH} groups and clones, or is a clone of itself"
            );
            return Err(refuse("drawing-too-complex", &fault));
        }
        if self.elements > MAX_ELEMENTS || self.text.len() > MAX_BYTES {
            let fault = format!(
                "takes the drawing past {MAX_ELEMENTS} elements or {} MiB, with its clones counted in full",
                MAX_BYTES >> 20
            );
            return Err(refuse("drawing-too-complex", &fault));
        }
        let name = tag(element);
        let is_group = matches!(name, "g" | "a" | "switch" | "svg" | "use");
        let is_shape = matches!(
            name,
            "path" | "rect" | "circle" | "ellipse" | "line" | "polyline" | "polygon"
        );
        if is_group || is_shape {
            self.nodes +=
                limits::count_nodes(element).map_err(|fault| refuse("bad-shape", &fault))?;
        }
        // A path's last node may repeat its first, and is followed by its closing.
        if self.nodes > 2 * MAX_VERTICES {
            let origin = file.origin(element);
            return Err(limits::too_many_vertices(&origin.name).at(origin.place));
        }
        match name {
            "svg" => self.placed(element, element, depth)?,
            "use" => {
                let Some(id) = link(element).and_then(|it| it.strip_prefix('#')) else {
                    return Err(refuse(
                        "bad-shape",
                        "is a clone of something in another file, and no other file is read",
                    ));
                };
                // As in an editor, a clone whose original has been deleted shows nothing.
                if let Some(original) = file.element(id) {
                    self.placed(element, original, depth)?;
                }
            }
            _ if is_group || is_shape => {
                self.open(name, element, |_| true);
                if is_group {
                    self.children(element, depth + 1)?;
                }
                self.close(name);
            }
            // A stand-in tells whether it is hidden.
            "text" | "flowRoot" | "image" => {
                self.open("g", element, |name| {
                    ["style", "class", "display", "visibility"].contains(&name)
                });
                self.text += "<rect width=\"1\" height=\"1\" fill=\"red\"/></g>";
            }
            _ => {}
        }
        Ok(())
    }

    /// A clone, or a drawing inside the drawing, which is its own `original`.
    fn placed(&mut self, element: Node, original: Node, depth: usize) -> Result<(), Diagnostic> {
        let is_placing = |name: &str| PLACING.contains(&name);
        self.open("g", element, |name| !is_placing(name));
        self.text += "<svg overflow=\"visible\"";
        self.attributes(element, is_placing);
        let is_symbol = tag(original) == "symbol";
        if is_symbol {
            self.attributes(original, |name| {
                is_placing(name) && !element.has_attribute(name)
            });
        }
        self.text += ">";
        if is_symbol {
            self.open("g", original, |name| !is_placing(name));
            self.children(original, depth + 1)?;
            self.close("g");
        } else if original == element && tag(element) == "svg" {
            self.children(element, depth + 1)?;
        } else {
            self.element(original, depth + 1)?;
        }
        self.text += "</svg></g>";
        Ok(())
    }
}
