//! The block that tells a client the map.
//!
//! ```text
//! blocks:   i32 map bytes, i32 mode, i16 lives, i16 width, i16 height, i16 fps, i16 order, s name, s author
//! polygons: the same with the size in pixels and no order, and then S data URL
//! ```
//!
//! The map's bytes follow: [`blocks`], NG's [`outlines`], or for our own client the [`whole`] map.

mod blocks;
mod outlines;
mod whole;

use std::sync::Arc;

use bytes::{Buf, BufMut, Bytes};
use glam::IVec2;
use xpilot_formats::map::{BLOCK, GravityField, MAX_SIDE, Mode, Terrain};
use xpilot_formats::options::Rules;
use xpilot_formats::{Map, printable};

pub use self::blocks::block_code;
use crate::codec::{Charset, Get, LONG, Malformed, Put, Result, SHORT};
use crate::{Dialect, Version};

const LIMITED_LIVES: u32 = 1 << 3;
const RACE: u32 = 1 << 4;
const TEAMS: u32 = 1 << 8;
const WRAP: u32 = 1 << 9;

const BAD_SIZE: Malformed = Malformed::Invalid("map size");

#[derive(Clone, Debug, PartialEq)]
pub struct Setup {
    /// As received it has no gravity field. A block map's fuel stations and cannons then have no
    /// team, and a polygon map from NG has only walls, bases, fuel stations and checkpoints.
    pub map: Arc<Map>,
    /// The ticks in a second, rounded. NG gives its steps instead, and numbers its frames by them.
    pub fps: u16,
    /// Set where lives are limited.
    pub lives: Option<u16>,
    /// Where NG's client fetches a polygon map's textures.
    pub data_url: String,
    /// Mode bits that report rules, which our client does not act on.
    rule_bits: u32,
    hidden: Hidden,
    /// The textures' images as they are sent, which all connections share.
    images: Bytes,
}

/// What a client is not told of.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Hidden {
    gravity: bool,
    wormholes: bool,
    item_concentrators: bool,
    asteroid_concentrators: bool,
    friction: bool,
}

impl Setup {
    /// It compresses the textures, which takes a while if they are large.
    pub fn new(map: Arc<Map>, rules: &Rules) -> Self {
        let mut setup = Self {
            images: map.polygons().map(whole::pack_images).unwrap_or_default(),
            map,
            fps: 0,
            lives: None,
            data_url: String::new(),
            rule_bits: 0,
            hidden: Hidden::default(),
        };
        setup.follow(rules);
        setup
    }

    /// Takes up rules that have changed.
    pub fn follow(&mut self, rules: &Rules) {
        let rule_bits = [
            (0, rules.allow_player_crashes),
            (1, rules.allow_player_bounces),
            (2, rules.allow_player_killing),
            (6, rules.allow_shields),
            (7, rules.limited_visibility),
            (10, rules.allow_nukes),
            (11, rules.allow_clusters),
            (12, rules.allow_modifiers),
            (13, rules.allow_laser_modifiers),
            (14, rules.allow_alliances && self.map.mode() != Mode::Teams),
        ];
        self.rule_bits = rule_bits.map(|(bit, on)| u32::from(on) << bit).iter().sum();
        self.fps = rules.ticks_per_second().round() as u16;
        self.data_url.clone_from(&rules.data_url);
        self.lives = (rules.limited_lives).then(|| rules.world_lives.clamp(0, 0x7FFF) as u16);
        self.hidden = Hidden {
            gravity: !rules.gravity_visible,
            wormholes: !rules.wormhole_visible,
            item_concentrators: !rules.item_concentrator_visible,
            asteroid_concentrators: !rules.asteroid_concentrator_visible,
            friction: !rules.block_friction_visible,
        };
    }

    /// The newest version that is spoken on this kind of map.
    pub fn newest_version(&self) -> Version {
        match self.map.terrain() {
            Terrain::Blocks(_) => Version::NEWEST,
            Terrain::Polygons(_) => Version::POLYGONS,
        }
    }

    /// Appends the start of the block, and returns the rest. The dialect must be one for this kind
    /// of map.
    pub(crate) fn write(&self, out: &mut Vec<u8>, dialect: Dialect) -> Bytes {
        let (map, extent) = (&*self.map, self.map.extent());
        let (size, body, rest) = match map.terrain() {
            Terrain::Blocks(grid) => {
                let body = blocks::write(grid, self.hidden, dialect);
                (grid.size(), body, Bytes::new())
            }
            Terrain::Polygons(polygons) if dialect.has_whole_map() => {
                let body = whole::write(polygons, self.hidden);
                (extent.size(), body, self.images.clone())
            }
            Terrain::Polygons(it) => (extent.size(), outlines::write(map, it), Bytes::new()),
        };
        let mode = match map.mode() {
            Mode::FreeForAll => 0,
            Mode::Teams => TEAMS,
            Mode::Race => RACE,
        };
        let wrap = if extent.wraps() { WRAP } else { 0 };
        out.put_u32((body.len() + rest.len()) as u32);
        out.put_u32(self.rule_bits | mode | wrap | self.lives.map_or(0, |_| LIMITED_LIVES));
        out.put_amount(self.lives.unwrap_or(0));
        out.put_i16(size.x as i16);
        out.put_i16(size.y as i16);
        out.put_amount(self.fps);
        if !dialect.has_polygons() {
            out.put_i16(blocks::RUN_LENGTH_ORDER);
        }
        // The original clients print these to a terminal.
        for text in [map.name(), map.author()] {
            out.put_text(&printable(text), SHORT, dialect.charset());
        }
        if dialect.has_polygons() {
            out.put_text(&printable(&self.data_url), LONG, dialect.charset());
        }
        out.put_slice(&body);
        rest
    }

    pub(crate) fn read(input: &mut &[u8], dialect: Dialect) -> Result<Self> {
        let (length, bits) = (input.try_get_u32()? as usize, input.try_get_u32()?);
        let lives = input.get_amount()?;
        let size = IVec2::new(input.get_amount()?.into(), input.get_amount()?.into());
        let (fps, wraps) = (input.get_amount()?.max(1), bits & WRAP != 0);
        let mode = match (bits & TEAMS, bits & RACE) {
            (0, 0) => Mode::FreeForAll,
            (0, _) => Mode::Race,
            _ => Mode::Teams,
        };
        let gravity = GravityField::default();
        // Sizes are checked before the map is waited for, which bounds what a server can make us hold.
        let (map, data_url) = if dialect.has_polygons() {
            // NG passes on the UTF-8 of its map file.
            let mut text = |limit| {
                input
                    .get_text(limit, Charset::Utf8)
                    .map(|it| printable(&it))
            };
            let (name, author, data_url) = (text(SHORT)?, text(SHORT)?, text(LONG)?);
            let most = match dialect.has_whole_map() {
                true => whole::MAX_PLAN + whole::MAX_IMAGES,
                false => outlines::MAX_BYTES,
            };
            if size.min_element() < 1
                || size.max_element() > (MAX_SIDE + 2) * BLOCK
                || length > most
            {
                return Err(BAD_SIZE);
            }
            let body = input.get_slice(length)?;
            let polygons = match dialect.has_whole_map() {
                true => whole::read(body),
                false => outlines::read(body, size, wraps, mode),
            };
            // All its bytes are here, so waiting for more would not help.
            let polygons = polygons.map_err(|fault| match fault {
                Malformed::Truncated => Malformed::Invalid("map data"),
                fault => fault,
            })?;
            let map = Map::of_polygons(name, author, mode, polygons, gravity);
            (map.map_err(Malformed::Map)?, data_url)
        } else {
            let order = input.try_get_i16()?;
            let mut text = || (input.get_text(SHORT, dialect.charset())).map(|it| printable(&it));
            let (name, author) = (text()?, text()?);
            if size.max_element() > MAX_SIDE + 2 || length > size.element_product() as usize {
                return Err(BAD_SIZE);
            }
            let grid = blocks::read(input.get_slice(length)?, order, size, wraps, mode, dialect)?;
            (Map::new(name, author, mode, grid, gravity), String::new())
        };
        Ok(Self {
            map: Arc::new(map),
            fps,
            lives: (bits & LIMITED_LIVES != 0).then_some(lives),
            data_url,
            rule_bits: bits & !(LIMITED_LIVES | RACE | TEAMS | WRAP),
            hidden: Hidden::default(),
            images: Bytes::new(),
        })
    }
}
