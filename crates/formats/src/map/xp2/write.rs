//! From polygons and options to the text of an `.xp2`.

use std::collections::BTreeMap;
use std::fmt::{self, Display, Write};

use glam::IVec2;

use super::styles::INTERNAL;
use super::things::{self, GRAVITIES, WORMHOLES};
use crate::map::check::Tally;
use crate::map::{EdgeStyle, InitialItem, Polygon, Polygons, Role, Styles, Team, Thing, ThingKind};
use crate::options::{self, Value};
use crate::xml::Escaped;

/// The text of a polygon map that XPilot NG's server loads too, for polygons that
/// [`Map::of_polygons`](crate::Map::of_polygons) takes. The size and the wrapping come from the
/// polygons, whatever `options` say.
///
/// It reads back the same, but that long edges are split and the polygons of one target, cannon or
/// wormhole come together. Textures are named, and their pictures are not written.
pub fn write_xp2<'a>(
    polygons: &Polygons,
    options: impl IntoIterator<Item = (&'a str, &'a str)>,
) -> String {
    let mut text = String::new();
    write_map(&mut text, polygons, options).expect("a string takes all that is written to it");
    text
}

fn write_map<'a>(
    out: &mut String,
    map: &Polygons,
    options: impl IntoIterator<Item = (&'a str, &'a str)>,
) -> fmt::Result {
    // NG knows the format by these first bytes, so there is no XML declaration.
    writeln!(out, "<XPilotMap version=\"1.2\">\n<GeneralOptions>")?;
    let built_in = [
        ("mapWidth", Value::Int(map.size.x)),
        ("mapHeight", Value::Int(map.size.y)),
        ("edgeWrap", Value::Bool(map.wraps)),
    ];
    for (name, value) in &built_in {
        write_option(out, name, value)?;
    }
    for (name, value) in options {
        let first_name = options::find(name).map_or(name, |spec| spec.name());
        if built_in.iter().all(|it| it.0 != first_name) {
            write_option(out, name, Escaped(value))?;
        }
    }
    writeln!(out, "</GeneralOptions>")?;
    write_styles(out, &map.styles)?;
    write_contents(out, map)?;
    writeln!(out, "</XPilotMap>")
}

fn write_option(out: &mut String, name: &str, value: impl Display) -> fmt::Result {
    writeln!(out, r#"<Option name="{}" value="{value}"/>"#, Escaped(name))
}

fn write_styles(out: &mut String, styles: &Styles) -> fmt::Result {
    for (
        n,
        EdgeStyle {
            width,
            colour,
            dash,
        },
    ) in styles.edges.iter().enumerate().skip(1)
    {
        writeln!(
            out,
            r#"<Edgestyle id="edge{n}" width="{width}" color="{colour:06X}" style="{dash}"/>"#
        )?;
    }
    for (n, texture) in styles.textures.iter().enumerate() {
        let (file, scalable) = (Escaped(&texture.file), Value::Bool(texture.scalable));
        writeln!(
            out,
            r#"<Bmpstyle id="texture{n}" filename="{file}" scalable="{scalable}"/>"#
        )?;
    }
    for (n, fill) in styles.fills.iter().enumerate() {
        write!(
            out,
            r#"<Polystyle id="fill{n}" color="{:06X}""#,
            fill.colour
        )?;
        if !styles.textures.is_empty() {
            write!(out, r#" texture="texture{}""#, fill.texture)?;
        }
        writeln!(
            out,
            r#" defedge="{}" flags="{}"/>"#,
            EdgeId(fill.edge),
            fill.flags
        )?;
    }
    Ok(())
}

/// Things keep their order. So do polygons, as far as each can stand inside its thing.
fn write_contents(out: &mut String, map: &Polygons) -> fmt::Result {
    let (mut tally, mut owners) = (Tally::default(), BTreeMap::new());
    for (index, thing) in map.things.iter().enumerate() {
        let role = (tally.add(&thing.kind).ok()).and_then(|it| things::role(&thing.kind, it));
        owners.extend(role.and_then(Role::owner).map(|key| (key, index)));
    }
    let thing_of = |polygon: &Polygon| owners.get(&polygon.role.owner()?).copied();
    let mut parts = vec![Vec::new(); map.things.len()];
    for polygon in &map.polygons {
        if let Some(index) = thing_of(polygon) {
            parts[index].push(polygon);
        }
    }
    let mut things = map.things.iter().zip(&parts).enumerate().peekable();
    let mut write_things = |out: &mut String, last: usize| {
        while let Some((_, (thing, parts))) = things.next_if(|&(index, _)| index <= last) {
            write_thing(out, thing, parts, &map.styles)?;
        }
        Ok(())
    };
    for polygon in &map.polygons {
        match thing_of(polygon) {
            Some(index) => write_things(out, index)?,
            None => write_with_role(out, polygon, &map.styles)?,
        }
    }
    write_things(out, usize::MAX)
}

fn write_with_role(out: &mut String, polygon: &Polygon, styles: &Styles) -> fmt::Result {
    let (name, attributes) = match polygon.role {
        Role::Decor => ("Decor", String::new()),
        Role::BallArea => ("BallArea", String::new()),
        Role::BallTarget(team) => ("BallTarget", team_attribute(team)),
        Role::FrictionArea(friction) => ("FrictionArea", format!(r#" friction="{friction}""#)),
        _ => return write_polygon(out, polygon, styles),
    };
    writeln!(out, "<{name}{attributes}>")?;
    write_polygon(out, polygon, styles)?;
    writeln!(out, "</{name}>")
}

fn write_polygon(out: &mut String, polygon: &Polygon, styles: &Styles) -> fmt::Result {
    let IVec2 { x, y } = polygon
        .vertices
        .first()
        .map_or(IVec2::ZERO, |it| it.position);
    writeln!(
        out,
        r#"<Polygon x="{x}" y="{y}" style="fill{}">"#,
        polygon.style
    )?;
    if let Some(style) = polygon.destroyed_style {
        writeln!(out, r#"<Style state="destroyed" id="fill{style}"/>"#)?;
    }
    let mut held = styles
        .fills
        .get(usize::from(polygon.style))
        .map(|it| it.edge);
    for (from, to, style) in polygon.edges().filter(|(from, to, _)| from != to) {
        let IVec2 { x, y } = to - from;
        write!(out, r#"<Offset x="{x}" y="{y}""#)?;
        if held.replace(style) != Some(style) {
            write!(out, r#" style="{}""#, EdgeId(style))?;
        }
        writeln!(out, "/>")?;
    }
    writeln!(out, "</Polygon>")
}

fn write_thing(
    out: &mut String,
    thing: &Thing,
    parts: &[&Polygon],
    styles: &Styles,
) -> fmt::Result {
    let mut inside = String::new();
    let write_items = |out: &mut String, items: &[InitialItem]| {
        (items.iter()).try_for_each(|item| write_option(out, &item.option, item.count))
    };
    let (name, attributes) = match thing.kind {
        ThingKind::Base {
            direction,
            team,
            order,
            ref items,
        } => {
            write_items(&mut inside, items)?;
            // NG wants a team even where there are none.
            let mut attributes = team_attribute(team.or(Team::new(1)));
            write!(attributes, r#" dir="{direction}""#)?;
            if order != 0 {
                write!(attributes, r#" order="{order}""#)?;
            }
            ("Base", attributes)
        }
        ThingKind::Cannon {
            direction,
            team,
            ref items,
            smartness,
            shot_speed,
        } => {
            write_items(&mut inside, items)?;
            smartness.map_or(Ok(()), |it| write_option(&mut inside, "smartness", it))?;
            shot_speed.map_or(Ok(()), |it| write_option(&mut inside, "shotSpeed", it))?;
            (
                "Cannon",
                format!(r#"{} dir="{direction}""#, team_attribute(team)),
            )
        }
        ThingKind::Fuel { team } => ("Fuel", team_attribute(team)),
        ThingKind::Ball { team, style } => {
            let style = style.map_or(String::new(), |it| format!(r#" style="fill{it}""#));
            ("Ball", team_attribute(team) + &style)
        }
        ThingKind::Target { team } => ("Target", team_attribute(team)),
        ThingKind::Wormhole(kind) => {
            let names = WORMHOLES.iter().filter(|it| it.1 == kind);
            (
                "Wormhole",
                names.map(|it| format!(r#" type="{}""#, it.0)).collect(),
            )
        }
        ThingKind::Checkpoint => ("Check", String::new()),
        ThingKind::ItemConcentrator => ("ItemConcentrator", String::new()),
        ThingKind::AsteroidConcentrator => ("AsteroidConcentrator", String::new()),
        ThingKind::Gravity { kind, force } => {
            let signed = GRAVITIES
                .iter()
                .flat_map(|pair| pair.iter().zip([force, -force]));
            let named = signed.filter(|(it, _)| it.1 == kind);
            let attributes =
                named.map(|(it, force)| format!(r#" type="{}" force="{force}""#, it.0));
            ("Grav", attributes.collect())
        }
    };
    (parts.iter()).try_for_each(|polygon| write_polygon(&mut inside, polygon, styles))?;
    let IVec2 { x, y } = thing.position;
    write!(out, r#"<{name} x="{x}" y="{y}"{attributes}"#)?;
    match inside.is_empty() {
        true => writeln!(out, "/>"),
        false => writeln!(out, ">\n{inside}</{name}>"),
    }
}

fn team_attribute(team: Option<Team>) -> String {
    team.map_or(String::new(), |team| format!(r#" team="{team}""#))
}

struct EdgeId(u8);

impl Display for EdgeId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            EdgeStyle::INTERNAL => f.write_str(INTERNAL),
            number => write!(f, "edge{number}"),
        }
    }
}
