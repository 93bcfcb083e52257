//! The file format of polygon maps, `.xp2`, which is XML.

mod element;
mod outline;
mod reader;
mod styles;
mod textures;
mod things;
mod write;
mod xml;

use std::ops::Range;

use glam::IVec2;

pub use write::write_xp2;
pub(super) use xml::is_polygon_map;

use self::element::Element;
use self::reader::Reader;
use super::check::Unpaired;
use super::{
    BLOCK, GravityField, Loaded, MAX_SIDE, Map, Mode, POLYGON_MAP_SIDES, Polygons, Thing,
    ThingKind, settle,
};
use crate::findings::quoted;
use crate::options::{Layers, Resolved, Rules, read_number};
use crate::{Diagnostic, Place, Source};

/// Where a polygon map's polygons and things stand in its file.
#[derive(Clone, Debug)]
pub struct Elements {
    source: Source,
    polygons: Vec<Range<usize>>,
    things: Vec<Range<usize>>,
    options: Vec<(String, String)>,
}

impl Elements {
    /// The names and values in `GeneralOptions`, whether they have an effect or not.
    pub fn options(&self) -> &[(String, String)] {
        &self.options
    }

    /// The opening tag of one of [`Polygons::polygons`].
    pub fn polygon(&self, index: usize) -> Option<Place> {
        Some(self.source.place(self.polygons.get(index)?.clone()))
    }

    /// The opening tag of one of [`Polygons::things`].
    pub fn thing(&self, index: usize) -> Option<Place> {
        Some(self.source.place(self.things.get(index)?.clone()))
    }
}

pub(super) fn load(
    source: &Source,
    layers: &Layers,
    beside: &dyn Fn(&str) -> Option<Vec<u8>>,
) -> Loaded {
    let xml = match xml::parse(source) {
        Ok(xml) => xml,
        Err(error) => {
            return Loaded {
                rules: Rules::for_polygons(),
                ..error.into()
            };
        }
    };
    let root = xml.root();
    let groups = root.descendants().filter(|it| it.is("GeneralOptions"));
    // A group inside another is part of that one.
    let groups = groups.filter(|it| !it.is_inside("GeneralOptions"));
    let named = groups
        .flat_map(Element::descendants)
        .filter(|it| it.is("Option"));
    let named: Vec<_> = named.collect();
    let mut options = layers.resolve(|resolver| {
        resolver.read_polygon_map(named.iter().copied().filter_map(Element::name_and_value));
    });
    options.findings.extend(source.damage());
    let (map, elements) = build(root, &mut options, beside).unzip();
    let as_written = |it: Element| {
        Some((
            it.value("name")?.trim().into(),
            it.value("value")?.trim().into(),
        ))
    };
    let elements = elements.map(|elements| Elements {
        options: named.into_iter().filter_map(as_written).collect(),
        ..elements
    });
    Loaded {
        elements,
        ..Loaded::new(map, options)
    }
}

fn build(
    root: Element,
    options: &mut Resolved,
    beside: &dyn Fn(&str) -> Option<Vec<u8>>,
) -> Option<(Map, Elements)> {
    let size = size(options).filter(|_| !options.gave_up)?;
    let has_checkpoints = root.descendants().any(|it| it.is("Check"));
    let mode = settle::mode(options, has_checkpoints);
    let polygons = Polygons {
        size,
        wraps: options.rules.edge_wrap,
        ..Polygons::default()
    };
    if mode != Mode::Race && options.text("timing").is_none() {
        let first = root.descendants().find(|it| it.is("Check"));
        let message = "the map has checkpoints, but without timing they are left out";
        let warning = Diagnostic::warning("no-race", message)
            .with_help("set the option `timing` to yes for a race, or to no if you want none");
        (options.findings).extend(first.map(|it| warning.at(it.place())));
    }
    let reader = Reader::new(root, polygons, mode, &mut options.findings, beside);
    let (mut polygons, elements) = match reader.read(root) {
        Ok(read) => read,
        Err(limit) => {
            options.findings.push(limit);
            return None;
        }
    };
    (options.findings).extend(pair_wormholes(&mut polygons.things, &elements));
    let (name, author) = settle::credits(options);
    let map = match Map::of_polygons(name, author, mode, polygons, GravityField::default()) {
        Ok(map) => map,
        Err(fault) => {
            (options.findings).push(Diagnostic::error("bad-map", fault).at(root.place()));
            return None;
        }
    };
    settle::seats(options, map.bases(), root.place());
    map.fit_rules(&mut options.rules);
    let gravity = GravityField::of(&map, &options.rules);
    Some((Map { gravity, ..map }, elements))
}

/// In pixels. Only the first side that is wrong is reported, since both have the same cause.
fn size(options: &mut Resolved) -> Option<IVec2> {
    let (least, most) = POLYGON_MAP_SIDES.into_inner();
    let mut side = |name: &str, default: i32| {
        let Some(text) = options.text(name) else {
            return Some(default);
        };
        let number = read_number(text.as_str()).filter(|&(_, is_whole_text)| is_whole_text);
        let number = number.map(|(number, _)| number as i32);
        let error = match number {
            Some(pixels) if POLYGON_MAP_SIDES.contains(&pixels) => return Some(pixels),
            Some(blocks @ 1..=MAX_SIDE) if blocks * BLOCK >= least => {
                let message = format!(
                    "{name} is {blocks}, so this is one of the early polygon maps that are sized \
                     in blocks, which XPilot NG refuses too"
                );
                Diagnostic::error("sized-in-blocks", message).with_help(format!(
                    "give mapWidth and mapHeight in pixels: {blocks} blocks are {}",
                    blocks * BLOCK
                ))
            }
            _ => {
                let given = quoted(text.as_str().trim());
                let message = format!("{name} must be from {least} to {most} pixels, not {given}");
                Diagnostic::error("bad-size", message)
            }
        };
        let place = text.place.clone();
        options.findings.push(error.at(place));
        None
    };
    let defaults = Rules::for_polygons();
    let width = side("mapWidth", defaults.map_width)?;
    Some(IVec2::new(width, side("mapHeight", defaults.map_height)?))
}

/// Wormholes that cannot work are an error, and lead to themselves so that the map can be shown.
fn pair_wormholes(things: &mut [Thing], elements: &Elements) -> Option<Diagnostic> {
    use super::Wormhole::Fixed;
    let kind = |thing: &Thing| match thing.kind {
        ThingKind::Wormhole(kind) if kind != Fixed => Some(kind),
        _ => None,
    };
    let (message, other) = match Unpaired::among(things.iter().filter_map(kind))? {
        Unpaired::NoEntrance => ("no wormhole leads to this one", "in"),
        Unpaired::NoExit | Unpaired::OwnExit => ("this wormhole has none to lead to", "out"),
    };
    let first = things.iter().position(|it| kind(it).is_some())?;
    for thing in things.iter_mut().filter(|it| kind(it).is_some()) {
        thing.kind = ThingKind::Wormhole(Fixed);
    }
    let error = Diagnostic::error("lone-wormhole", message)
        .with_help(format!("add a wormhole of the type `normal` or `{other}`"));
    Some(error.at(elements.thing(first)))
}
