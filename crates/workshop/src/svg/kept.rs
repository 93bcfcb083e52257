//! What a drawing that was made from a map keeps of it, beyond what SVG can show: the map's styles
//! in the metadata, and on each shape the numbers of its own. This is version 1 of that form.

use std::collections::BTreeMap;
use std::fmt::{self, Write};
use std::str::FromStr;

use roxmltree::Node;
use xpilot_formats::Diagnostic;
use xpilot_formats::map::{
    EdgeStyle, FillStyle, MAX_IN_8_BITS, MAX_VERTICES, Polygon, Styles, Texture,
};
use xpilot_formats::xml::Escaped;

use super::simplify::File;

pub(super) const NAMESPACE: &str = "urn:xpilot:drawing";
const VERSION: &str = "1";

pub(super) fn write_styles(out: &mut String, styles: &Styles) -> fmt::Result {
    writeln!(out, "  <metadata>\n    <xp:styles version=\"{VERSION}\">")?;
    for EdgeStyle {
        width,
        colour,
        dash,
    } in styles.edges.iter().skip(1)
    {
        writeln!(
            out,
            "      <xp:edge width=\"{width}\" color=\"{colour:06x}\" dash=\"{dash}\"/>"
        )?;
    }
    for Texture { file, scalable, .. } in &styles.textures {
        writeln!(
            out,
            "      <xp:texture file=\"{}\" scalable=\"{scalable}\"/>",
            Escaped(file)
        )?;
    }
    for FillStyle {
        colour,
        texture,
        edge,
        flags,
    } in &styles.fills
    {
        writeln!(
            out,
            "      <xp:fill color=\"{colour:06x}\" texture=\"{texture}\" edge=\"{edge}\" flags=\"{flags}\"/>"
        )?;
    }
    writeln!(out, "    </xp:styles>\n  </metadata>")
}

/// `None` for a drawing that was not made from a map.
pub(super) fn read_styles(file: &File) -> Result<Option<Styles>, Diagnostic> {
    let Some(list) = (file.root().descendants()).find(|it| it.has_tag_name((NAMESPACE, "styles")))
    else {
        return Ok(None);
    };
    let refuse = |message| Diagnostic::error("bad-styles", message).at(file.place(list));
    if list.attribute("version") != Some(VERSION) {
        return Err(refuse(
            "the drawing's list of styles is from a later version of XPilot",
        ));
    }
    let styles = styles_in(list).ok_or_else(|| refuse("the drawing's list of styles is damaged"));
    styles.map(Some)
}

fn styles_in(list: Node) -> Option<Styles> {
    fn get<T: FromStr>(node: Node, name: &str) -> Option<T> {
        node.attribute(name)?.parse().ok()
    }
    let mut styles = Styles {
        edges: vec![EdgeStyle::default()],
        ..Styles::default()
    };
    for node in list.children() {
        let colour = || u32::from_str_radix(node.attribute("color")?, 16).ok();
        match node.tag_name().name() {
            "edge" => styles.edges.push(EdgeStyle {
                width: get(node, "width")?,
                colour: colour()?,
                dash: get(node, "dash")?,
            }),
            "texture" => styles.textures.push(Texture {
                file: get(node, "file")?,
                scalable: get(node, "scalable")?,
                image: None,
            }),
            "fill" => styles.fills.push(FillStyle {
                colour: colour()?,
                texture: get(node, "texture")?,
                edge: get(node, "edge")?,
                flags: get(node, "flags")?,
            }),
            _ => {}
        }
    }
    let [fills, edges, textures] = [
        styles.fills.len(),
        styles.edges.len(),
        styles.textures.len(),
    ];
    let is_sound =
        |it: &FillStyle| usize::from(it.edge) < edges && usize::from(it.texture) < textures.max(1);
    (fills.max(edges).max(textures) <= MAX_IN_8_BITS && styles.fills.iter().all(is_sound))
        .then_some(styles)
}

/// The styles of one polygon.
pub(super) struct Kept {
    pub(super) style: u8,
    pub(super) destroyed_style: Option<u8>,
    /// One for each vertex.
    pub(super) edges: Vec<u8>,
}

impl Kept {
    pub(super) fn of_polygon(polygon: &Polygon) -> Self {
        Self {
            style: polygon.style,
            destroyed_style: polygon.destroyed_style,
            edges: polygon.vertices.iter().map(|it| it.edge).collect(),
        }
    }

    /// `None` for a shape that has none, or that was pasted from a map with more styles.
    pub(super) fn of_element(element: Node, styles: &Styles) -> Option<Self> {
        let mut edges = Vec::new();
        for run in element.attribute((NAMESPACE, "edges"))?.split_whitespace() {
            let (style, count) = run.split_once('*')?;
            let style = style
                .parse::<u8>()
                .ok()
                .filter(|&it| usize::from(it) < styles.edges.len())?;
            let total = edges.len() + usize::from(count.parse::<u16>().ok()?);
            edges.resize(Some(total).filter(|&it| it <= MAX_VERTICES)?, style);
        }
        Some(Self {
            style: style(element, "style", styles)?,
            destroyed_style: style(element, "destroyed", styles),
            edges,
        })
    }

    /// The commonest style among the edges that are solid.
    pub(super) fn main_edge(&self) -> u8 {
        let mut counts = BTreeMap::new();
        for &edge in self.edges.iter().filter(|&&it| it != EdgeStyle::INTERNAL) {
            *counts.entry(edge).or_insert(0) += 1;
        }
        let commonest = counts.into_iter().rev().max_by_key(|&(_, count)| count);
        commonest.map_or(EdgeStyle::INTERNAL, |(edge, _)| edge)
    }
}

/// As attributes.
impl fmt::Display for Kept {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "xp:style=\"{}\" ", self.style)?;
        if let Some(style) = self.destroyed_style {
            write!(f, "xp:destroyed=\"{style}\" ")?;
        }
        let runs = self.edges.chunk_by(|a, b| a == b);
        let runs: Vec<_> = runs
            .map(|run| format!("{}*{}", run[0], run.len()))
            .collect();
        write!(f, "xp:edges=\"{}\"", runs.join(" "))
    }
}

/// The fill style that an attribute of ours names.
pub(super) fn style(element: Node, name: &str, styles: &Styles) -> Option<u8> {
    let style = element.attribute((NAMESPACE, name))?.parse::<u8>().ok();
    style.filter(|&it| usize::from(it) < styles.fills.len())
}
