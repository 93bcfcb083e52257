//! A polygon map as our own client gets it: all that it needs to draw it and to predict flight.
//!
//! ```text
//! u32 length, the plan: `Polygons` without its images, in postcard's encoding, deflated
//! to the end, each image: u8 texture, u16 width, u16 height, u32 length, its RGB bytes, deflated
//! ```

use std::io::Read;
use std::sync::Arc;

use bytes::{Buf, BufMut, Bytes};
use flate2::Compression;
use flate2::bufread::{DeflateDecoder, DeflateEncoder};
use xpilot_formats::map::{FillStyle, Image, MAX_IMAGE_PIXELS, Polygons, Role, ThingKind};

use super::Hidden;
use crate::codec::{Get, Malformed, Result};

/// The bytes of a plan, deflated or not. That of the largest real map has 70 kB.
pub(super) const MAX_PLAN: usize = 8 << 20;
/// The bytes of all images as they are sent, which decides how long a login takes.
pub(super) const MAX_IMAGES: usize = 6 << 20;
const IMAGE_HEAD: usize = 9;

const BAD_TEXTURE: Malformed = Malformed::Invalid("texture");

pub(super) fn write(polygons: &Polygons, hidden: Hidden) -> Vec<u8> {
    let mut plan = polygons.clone();
    for texture in &mut plan.styles.textures {
        texture.image = None;
    }
    plan.things.retain(|thing| match thing.kind {
        ThingKind::Gravity { .. } => !hidden.gravity,
        ThingKind::Wormhole(_) => !hidden.wormholes,
        ThingKind::ItemConcentrator => !hidden.item_concentrators,
        ThingKind::AsteroidConcentrator => !hidden.asteroid_concentrators,
        _ => true,
    });
    // They stay, since polygons are named by their place in the list.
    for polygon in &mut plan.polygons {
        if hidden.wormholes && matches!(polygon.role, Role::Wormhole(_)) {
            polygon.role = Role::Decor;
        }
    }
    let plan = deflate(&postcard::to_allocvec(&plan).expect("a map is plain data"));
    [&(plan.len() as u32).to_be_bytes()[..], &plan].concat()
}

/// An image that no style shows is left out, as is one for which the limit leaves no room. Its
/// polygons then take their style's colour.
pub(super) fn pack_images(polygons: &Polygons) -> Bytes {
    let (styles, mut out) = (&polygons.styles, Vec::new());
    for (index, texture) in (0..=u8::MAX).zip(&styles.textures) {
        let shows = |fill: &FillStyle| fill.has(FillStyle::TEXTURED) && fill.texture == index;
        let Some(image) = texture.image.as_ref() else {
            continue;
        };
        if !styles.fills.iter().any(shows) {
            continue;
        }
        let packed = deflate(&image.rgb);
        if out.len() + IMAGE_HEAD + packed.len() <= MAX_IMAGES {
            out.put_u8(index);
            out.put_u16(image.width);
            out.put_u16(image.height);
            out.put_u32(packed.len() as u32);
            out.put_slice(&packed);
        }
    }
    out.into()
}

pub(super) fn read(mut body: &[u8]) -> Result<Polygons> {
    let input = &mut body;
    let plan = inflate(input, MAX_PLAN)?;
    let mut polygons: Polygons =
        postcard::from_bytes(&plan).or(Err(Malformed::Invalid("map data")))?;
    let mut pixels = 0;
    while !input.is_empty() {
        let textures = &mut polygons.styles.textures;
        let texture = textures.get_mut(usize::from(input.try_get_u8()?));
        let texture = texture.filter(|it| it.image.is_none()).ok_or(BAD_TEXTURE)?;
        let (width, height) = (input.try_get_u16()?, input.try_get_u16()?);
        let area = usize::from(width) * usize::from(height);
        if area > MAX_IMAGE_PIXELS - pixels {
            return Err(BAD_TEXTURE);
        }
        pixels += area;
        let rgb = inflate(input, 3 * area)?;
        if rgb.len() != 3 * area {
            return Err(BAD_TEXTURE);
        }
        texture.image = Some(Arc::new(Image { width, height, rgb }));
    }
    Ok(polygons)
}

fn deflate(bytes: &[u8]) -> Vec<u8> {
    let mut packed = Vec::new();
    let mut encoder = DeflateEncoder::new(bytes, Compression::default());
    (encoder.read_to_end(&mut packed)).expect("memory can be read");
    packed
}

/// Takes a length and so many bytes, which may not come to more than `limit`.
fn inflate(input: &mut &[u8], limit: usize) -> Result<Vec<u8>> {
    let (length, mut bytes) = (input.try_get_u32()? as usize, Vec::new());
    let mut decoder = DeflateDecoder::new(input.get_slice(length)?).take(limit as u64 + 1);
    match decoder.read_to_end(&mut bytes) {
        Ok(length) if length <= limit => Ok(bytes),
        _ => Err(Malformed::Invalid("map data")),
    }
}
