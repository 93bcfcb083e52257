//! A polygon map as XPilot NG sends it: what is drawn, in whole pixels.
//!
//! ```text
//! u8 fill styles, u8 edge styles, u8 textures
//! each fill style:  u32 colour, u8 texture, u8 edge style, u8 flags
//! each edge style:  i8 width, u32 colour, u8 dash
//! each texture:     s file, u8 scalable
//! u16 polygons:     u8 style, u16 twice n, n x (u16 edge, u16 its style and that of those after it),
//!                   u16 vertices, u16 x, u16 y, and i16 dx, i16 dy to each further vertex
//! u8 bases:         u8 team, u16 x, u16 y, dir
//! u16 fuel stations, u8 checkpoints: u16 x, u16 y
//! ```

use bytes::{Buf, BufMut};
use glam::IVec2;
use xpilot_formats::map::{
    CLICKS_IN_A_PIXEL, EdgeStyle, FillStyle, Mode, NG_TEXTURE_NAME, Polygon, Polygons, Role,
    Styles, Team, Texture, Thing, ThingKind, Vertex,
};
use xpilot_formats::{Map, printable};

use crate::codec::{Charset::Utf8, Get, Malformed, Put, Result, SHORT};

/// The largest real map takes 40 kB.
pub(super) const MAX_BYTES: usize = 4 << 20;
/// How far an outline may run from the map's corner, in pixels, for its clicks to be counted safely.
const MAX_REACH: i32 = 1 << 22;
const RGB: u32 = 0xFF_FFFF;

fn pixel(clicks: IVec2) -> IVec2 {
    clicks.div_euclid(IVec2::splat(CLICKS_IN_A_PIXEL))
}

/// From each vertex to the next, but for the edge that closes the outline.
fn offsets(polygon: &Polygon) -> impl Iterator<Item = IVec2> {
    (polygon.vertices.windows(2)).map(|pair| pixel(pair[1].position) - pixel(pair[0].position))
}

/// Each edge that has another style than the one before it, and that style.
fn changes(polygon: &Polygon, styles: &Styles) -> impl Iterator<Item = (usize, u8)> {
    let fill = styles.fills.get(usize::from(polygon.style));
    let mut style = fill.map_or(EdgeStyle::INTERNAL, |fill| fill.edge);
    let edges = polygon.vertices.iter().map(|vertex| vertex.edge);
    (edges.enumerate()).filter(move |&(_, edge)| std::mem::replace(&mut style, edge) != edge)
}

/// No [`Map`] has more of anything than these fields can count.
pub(super) fn write(map: &Map, all: &Polygons) -> Vec<u8> {
    let mut out = Vec::new();
    write_styles(&mut out, &all.styles);
    out.put_u16(all.polygons.len() as u16);
    for polygon in &all.polygons {
        out.put_u8(polygon.style);
        out.put_u16(2 * changes(polygon, &all.styles).count() as u16);
        for (edge, style) in changes(polygon, &all.styles) {
            out.put_u16(edge as u16);
            out.put_u16(style.into());
        }
        out.put_u16(polygon.vertices.len() as u16);
        let first = polygon.vertices.first().map(|it| pixel(it.position));
        for pair in first.into_iter().chain(offsets(polygon)) {
            put_pair(&mut out, pair);
        }
    }
    out.put_u8(map.bases().len() as u8);
    for base in map.bases() {
        out.put_u8(base.team.map_or(0, Team::number));
        put_pair(&mut out, pixel(base.position));
        out.put_u8(base.direction);
    }
    out.put_u16(map.fuel_stations().len() as u16);
    for station in map.fuel_stations() {
        put_pair(&mut out, pixel(station.position));
    }
    out.put_u8(map.checkpoints().len() as u8);
    for checkpoint in map.checkpoints() {
        put_pair(&mut out, pixel(checkpoint.position));
    }
    out
}

fn put_pair(out: &mut Vec<u8>, pair: IVec2) {
    out.put_i16(pair.x as i16);
    out.put_i16(pair.y as i16);
}

fn write_styles(out: &mut Vec<u8>, styles: &Styles) {
    let counts = [
        styles.fills.len(),
        styles.edges.len(),
        styles.textures.len(),
    ];
    out.extend(counts.map(|count| count as u8));
    for fill in &styles.fills {
        out.put_u32(fill.colour);
        out.put_slice(&[fill.texture, fill.edge, fill.flags]);
    }
    for edge in &styles.edges {
        out.put_i8(edge.width);
        out.put_u32(edge.colour);
        out.put_u8(edge.dash);
    }
    for texture in &styles.textures {
        let file = printable(&texture.file);
        out.put_text(
            &file[..file.floor_char_boundary(NG_TEXTURE_NAME)],
            SHORT,
            Utf8,
        );
        out.put_u8(texture.scalable.into());
    }
}

/// Nothing tells what a polygon is for, so each is a wall.
pub(super) fn read(mut body: &[u8], size: IVec2, wraps: bool, mode: Mode) -> Result<Polygons> {
    let input = &mut body;
    let styles = read_styles(input)?;
    let polygons = (0..input.try_get_u16()?).map(|_| read_polygon(input, &styles, size));
    let polygons = polygons.collect::<Result<_>>()?;
    let mut things = Vec::new();
    for _ in 0..input.try_get_u8()? {
        let team = Team::new(input.try_get_u8()?).filter(|_| mode == Mode::Teams);
        let position = get_place(input, size)? * CLICKS_IN_A_PIXEL;
        let kind = ThingKind::Base {
            direction: input.get_heading()?.steps(),
            team,
            order: 0,
            items: Vec::new(),
        };
        things.push(Thing { position, kind });
    }
    let mut read_things = |input: &mut &[u8], count: u16, kind: ThingKind| -> Result<()> {
        for _ in 0..count {
            let (position, kind) = (get_place(input, size)? * CLICKS_IN_A_PIXEL, kind.clone());
            things.push(Thing { position, kind });
        }
        Ok(())
    };
    let stations = input.try_get_u16()?;
    read_things(input, stations, ThingKind::Fuel { team: None })?;
    let checkpoints = input.try_get_u8()?;
    read_things(input, checkpoints.into(), ThingKind::Checkpoint)?;
    Ok(Polygons {
        size,
        wraps,
        styles,
        polygons,
        things,
    })
}

/// In pixels, on the map.
fn get_place(input: &mut &[u8], size: IVec2) -> Result<IVec2> {
    Ok(IVec2::new(input.try_get_u16()?.into(), input.try_get_u16()?.into()) % size)
}

fn read_styles(input: &mut &[u8]) -> Result<Styles> {
    let (fills, edges, textures) = (
        input.try_get_u8()?,
        input.try_get_u8()?,
        input.try_get_u8()?,
    );
    let mut styles = Styles::default();
    for _ in 0..fills {
        styles.fills.push(FillStyle {
            colour: input.try_get_u32()? & RGB,
            texture: input.try_get_u8()?,
            edge: input.try_get_u8()?,
            flags: input.try_get_u8()?,
        });
    }
    for _ in 0..edges {
        styles.edges.push(EdgeStyle {
            width: input.try_get_i8()?,
            colour: input.try_get_u32()? & RGB,
            dash: input.try_get_u8()?,
        });
    }
    for _ in 0..textures {
        styles.textures.push(Texture {
            file: printable(&input.get_text(SHORT, Utf8)?),
            scalable: input.get_flag()?,
            image: None,
        });
    }
    Ok(styles)
}

fn read_polygon(input: &mut &[u8], styles: &Styles, size: IVec2) -> Result<Polygon> {
    let style = input.try_get_u8()?;
    let fill = styles.fills.get(usize::from(style));
    let mut edge = fill.ok_or(Malformed::Invalid("polygon style"))?.edge;
    let numbers = usize::from(input.try_get_u16()?);
    let mut changes = input.get_slice(2 * numbers)?;
    let (count, mut place) = (input.try_get_u16()?, get_place(input, size)?);
    let mut vertices = Vec::new();
    for index in 0..count {
        if index > 0 {
            place += IVec2::new(input.try_get_i16()?.into(), input.try_get_i16()?.into());
        }
        if place.abs().max_element() > MAX_REACH {
            return Err(Malformed::Invalid("polygon size"));
        }
        while let Some(rest) = changes.strip_prefix(&index.to_be_bytes()) {
            changes = rest;
            edge =
                u8::try_from(changes.try_get_u16()?).or(Err(Malformed::Invalid("edge style")))?;
        }
        let position = place * CLICKS_IN_A_PIXEL;
        vertices.push(Vertex { position, edge });
    }
    Ok(Polygon {
        vertices,
        style,
        destroyed_style: None,
        role: Role::Wall,
    })
}
