//! What the game, the picture and the protocol rely on in a polygon map, wherever it comes from.

use std::ops::RangeInclusive;

use glam::IVec2;

use super::{
    BLOCK, CLICKS_IN_A_PIXEL, Image, InitialItem, Lists, MAX_THINGS, Mode, Polygon, Polygons, Role,
    Styles, Thing, ThingKind, Wormhole,
};
use crate::options::{self, Spec};

/// The width and the height that XPilot NG allows, in pixels.
pub const POLYGON_MAP_SIDES: RangeInclusive<i32> = 1100..=31_500;

/// In all of a map's polygons. The largest real map has 7,240.
pub const MAX_VERTICES: usize = 400_000;
/// Of all edges together, in pixels, with each measured along its longer axis.
pub(super) const MAX_LENGTH: i64 = 20_000_000;
/// The protocol counts the polygons, and the vertices of each, in 16 bits.
pub const MAX_IN_16_BITS: usize = u16::MAX as usize;
/// It counts the bases, the checkpoints and each kind of style in 8.
pub const MAX_IN_8_BITS: usize = u8::MAX as usize;
/// By how many times the map's size an outline may run over the seam.
const MAX_OVERHANG: i32 = 2;

pub(super) const MAX_IMAGE_SIDE: u16 = 2048;
/// In all of a map's textures.
pub const MAX_IMAGE_PIXELS: usize = 4 << 20;
/// The bytes of a texture's name that the protocol carries, in Latin-1.
const MAX_FILE_NAME: usize = 79;
/// Those that XPilot NG keeps. Its client loses its place in the setup after a longer name.
pub const NG_TEXTURE_NAME: usize = 29;

pub(super) const FRICTION: RangeInclusive<f32> = -1.0..=1.0;
/// Of gravity's force, and of a cannon's shot speed.
pub(super) const STRENGTH: RangeInclusive<f32> = -1000.0..=1000.0;
pub(super) const MAX_SMARTNESS: u8 = 3;

type Verdict = Result<(), &'static str>;

fn require(holds: bool, fault: &'static str) -> Verdict {
    holds.then_some(()).ok_or(fault)
}

/// Why a map's wormholes cannot work.
#[derive(Clone, Copy)]
pub(super) enum Unpaired {
    NoEntrance,
    NoExit,
    /// The only exit is also an entrance.
    OwnExit,
}

impl Unpaired {
    pub(super) fn among(kinds: impl Iterator<Item = Wormhole> + Clone) -> Option<Self> {
        let kinds = || kinds.clone().filter(|&kind| kind != Wormhole::Fixed);
        kinds().next()?;
        match kinds().filter(|kind| kind.is_exit()).count() {
            _ if !kinds().any(Wormhole::is_entrance) => Some(Self::NoEntrance),
            0 => Some(Self::NoExit),
            1 if kinds().any(|kind| kind == Wormhole::BothWays) => Some(Self::OwnExit),
            _ => None,
        }
    }
}

pub(super) fn polygons(all: &Polygons, lists: &Lists, mode: Mode) -> Verdict {
    // NG's server can also send a block map as polygons, with a border of blocks.
    let sides = *POLYGON_MAP_SIDES.start()..=POLYGON_MAP_SIDES.end() + 2 * BLOCK;
    let has_size = sides.contains(&all.size.x) && sides.contains(&all.size.y);
    require(has_size, "no map has that size")?;
    styles(&all.styles)?;
    let vertices: usize = all.polygons.iter().map(|it| it.vertices.len()).sum();
    require(vertices <= MAX_VERTICES, "the map has too many vertices")?;
    let has_few = all.polygons.len() <= MAX_IN_16_BITS;
    require(has_few, "the map has too many polygons")?;
    let mut length = 0;
    for polygon in &all.polygons {
        outline(polygon, all.size)?;
        references(polygon, &all.styles, lists)?;
        length += length_in_clicks(polygon);
    }
    let is_short = length <= MAX_LENGTH * i64::from(CLICKS_IN_A_PIXEL);
    require(is_short, "the map's edges are too long")?;
    all.things.iter().try_for_each(|it| thing(it, all))?;
    counts(&all.things)?;
    let is_paired = Unpaired::among(lists.wormholes.iter().map(|it| it.kind)).is_none();
    require(is_paired, "a wormhole has no partner")?;
    let has_teams = lists.bases.iter().all(|base| base.team.is_some());
    require(mode != Mode::Teams || has_teams, "a base has no team")?;
    let has_course = !lists.checkpoints.is_empty();
    require(mode != Mode::Race || has_course, "the race has no course")
}

pub(super) fn length_in_clicks(polygon: &Polygon) -> i64 {
    let edges = polygon.edges();
    (edges.map(|(from, to, _)| i64::from((to - from).abs().max_element()))).sum()
}

pub(super) fn is_on_map(position: IVec2, size: IVec2) -> bool {
    position.min_element() >= 0 && position.cmplt(size * CLICKS_IN_A_PIXEL).all()
}

pub(super) fn is_near_map(position: IVec2, size: IVec2) -> bool {
    let size = size * CLICKS_IN_A_PIXEL;
    position.cmpge(-MAX_OVERHANG * size).all() && position.cmple((MAX_OVERHANG + 1) * size).all()
}

fn styles(styles: &Styles) -> Verdict {
    let (edges, textures) = (styles.edges.len(), styles.textures.len());
    let most = styles.fills.len().max(edges).max(textures);
    require(most <= MAX_IN_8_BITS, "the map has too many styles")?;
    for fill in &styles.fills {
        let has_parts =
            usize::from(fill.edge) < edges && usize::from(fill.texture) < textures.max(1);
        require(
            has_parts,
            "a style names an edge style or a texture that is not there",
        )?;
    }
    let mut pixels = 0;
    for texture in &styles.textures {
        let is_short = texture.file.chars().count() <= MAX_FILE_NAME;
        require(is_short, "a texture's name is too long")?;
        if let Some(Image { width, height, rgb }) = texture.image.as_deref() {
            let area = usize::from(*width) * usize::from(*height);
            let has_size = area > 0 && *width.max(height) <= MAX_IMAGE_SIDE;
            require(
                has_size && rgb.len() == 3 * area,
                "a texture has the wrong size",
            )?;
            pixels += area;
        }
    }
    require(pixels <= MAX_IMAGE_PIXELS, "the textures are too large")
}

pub(super) fn outline(polygon: &Polygon, size: IVec2) -> Verdict {
    let vertices = &polygon.vertices;
    require(vertices.len() >= 3, "a polygon has fewer than three edges")?;
    let has_few = vertices.len() <= MAX_IN_16_BITS;
    require(has_few, "a polygon has more than 65,535 edges")?;
    let starts_on_map = is_on_map(vertices[0].position, size);
    require(starts_on_map, "a polygon starts outside the map")?;
    let is_near = vertices.iter().all(|it| is_near_map(it.position, size));
    require(is_near, "a polygon runs too far beyond the map")?;
    let longest = i32::from(i16::MAX - 1) * CLICKS_IN_A_PIXEL;
    let is_short =
        (polygon.edges()).all(|(from, to, _)| (to - from).abs().max_element() <= longest);
    require(is_short, "a polygon has an edge that is too long")?;
    let changes = vertices.windows(2).filter(|it| it[0].edge != it[1].edge);
    let has_few = changes.count() < MAX_IN_16_BITS / 2;
    require(has_few, "a polygon's edges change their style too often")
}

fn references(polygon: &Polygon, styles: &Styles, lists: &Lists) -> Verdict {
    let last_fill = polygon.style.max(polygon.destroyed_style.unwrap_or(0));
    let mut edges = polygon.vertices.iter().map(|it| usize::from(it.edge));
    let has_styles =
        usize::from(last_fill) < styles.fills.len() && edges.all(|it| it < styles.edges.len());
    require(has_styles, "a polygon has a style that is not there")?;
    let (index, count) = match polygon.role {
        Role::Target(index) => (index, lists.targets.len()),
        Role::Cannon(index) => (index, lists.cannons.len()),
        Role::Wormhole(index) => (index, lists.wormholes.len()),
        Role::FrictionArea(friction) => {
            return require(FRICTION.contains(&friction), "a friction is out of range");
        }
        Role::Wall | Role::Decor | Role::BallArea | Role::BallTarget(_) => return Ok(()),
    };
    let is_there = usize::from(index) < count;
    require(is_there, "a polygon belongs to a thing that is not there")
}

/// The option that a base or a cannon may have a value of its own for.
pub(super) fn item_option(name: &str) -> Option<&'static Spec> {
    options::find(name).filter(|spec| spec.name().starts_with("initial"))
}

fn thing(thing: &Thing, all: &Polygons) -> Verdict {
    let is_inside = is_on_map(thing.position, all.size);
    require(is_inside, "something lies outside the map")?;
    let is_post = |direction: u8, items: &[InitialItem]| {
        let is_known = |(n, item): (usize, &InitialItem)| {
            item_option(&item.option).is_some_and(|spec| spec.name() == item.option)
                && items[..n].iter().all(|other| other.option != item.option)
        };
        direction < 128 && items.iter().enumerate().all(is_known)
    };
    let is_sound = match &thing.kind {
        ThingKind::Base {
            direction, items, ..
        } => is_post(*direction, items),
        ThingKind::Cannon {
            direction,
            items,
            smartness,
            shot_speed,
            ..
        } => {
            is_post(*direction, items)
                && smartness.is_none_or(|it| it <= MAX_SMARTNESS)
                && shot_speed.is_none_or(|it| STRENGTH.contains(&it))
        }
        ThingKind::Ball { style, .. } => {
            style.is_none_or(|it| usize::from(it) < all.styles.fills.len())
        }
        ThingKind::Gravity { force, .. } => STRENGTH.contains(force),
        _ => true,
    };
    require(is_sound, "something on the map has a value out of range")
}

/// How many things of each kind there are so far.
#[derive(Default)]
pub(super) struct Tally([usize; 10]);

impl Tally {
    /// Counts one more, and gives its number among its kind. The error is the limit.
    pub(super) fn add(&mut self, kind: &ThingKind) -> Result<u16, usize> {
        let (slot, most) = match kind {
            ThingKind::Base { .. } => (0, MAX_IN_8_BITS),
            ThingKind::Checkpoint => (1, MAX_IN_8_BITS),
            ThingKind::Cannon { .. } => (2, MAX_THINGS),
            ThingKind::Fuel { .. } => (3, MAX_THINGS),
            ThingKind::Ball { .. } => (4, MAX_THINGS),
            ThingKind::Target { .. } => (5, MAX_THINGS),
            ThingKind::Wormhole(_) => (6, MAX_THINGS),
            ThingKind::ItemConcentrator => (7, MAX_THINGS),
            ThingKind::AsteroidConcentrator => (8, MAX_THINGS),
            ThingKind::Gravity { .. } => (9, MAX_THINGS),
        };
        let number = self.0[slot];
        self.0[slot] += 1;
        (number < most).then_some(number as u16).ok_or(most)
    }
}

fn counts(things: &[Thing]) -> Verdict {
    let mut tally = Tally::default();
    let has_few = things.iter().all(|thing| tally.add(&thing.kind).is_ok());
    require(has_few, "the map has too many things of one kind")
}
