//! Radar blips.
//!
//! ```text
//! RADAR:     position, u8 (0x80 friend | size)
//! FASTRADAR: u8 n, n x (u8 x, u8 y low, u8 (y high << 6 | 0x20 friend | size)), on the radar's grid
//! ```

use bytes::{Buf, BufMut};
use glam::Vec2;
use xpilot_formats::map::Extent;
use xpilot_pilot::view::Blip;

use super::motion;
use super::read::Scan;
use super::write::Page;
use crate::code;
use crate::codec::{Get, Result};
use crate::dialect::since;

const COLUMNS: i32 = 256;
/// What FASTRADAR can address; a map that needs more gets the plain packet.
const MAX_ROWS: i32 = 1024;
const MAX_SIZE: u8 = 7;
const FRIEND: u8 = 0x80;
const FAST_FRIEND: u8 = 0x20;

fn rows(extent: Extent) -> i32 {
    (COLUMNS * extent.size().y / extent.size().x).max(1)
}

/// The pixels in one square of the radar's grid.
fn square(extent: Extent) -> Vec2 {
    extent.size().as_vec2() / Vec2::new(COLUMNS as f32, rows(extent) as f32)
}

pub(super) fn write(page: &mut Page<'_>, blips: &[Blip]) {
    if page.dialect.has(since::FAST_RADAR) && rows(page.extent) <= MAX_ROWS {
        for batch in blips.chunks(255) {
            page.fit(|page| write_batch(page, batch));
        }
        return;
    }
    for blip in blips {
        let friend = blip.friend && page.dialect.has_radar_friends();
        page.fit(|page| {
            page.begin(code::RADAR, blip.position);
            page.out
                .put_u8(blip.size.min(MAX_SIZE) | (FRIEND * u8::from(friend)));
        });
    }
}

fn write_batch(page: &mut Page<'_>, blips: &[Blip]) {
    let (square, last_row) = (square(page.extent), rows(page.extent) as u16 - 1);
    page.out.put_slice(&[code::FASTRADAR, blips.len() as u8]);
    let start = page.out.len();
    page.out.put_bytes(0, 3 * blips.len());
    for (bytes, blip) in page.out[start..].as_chunks_mut().0.iter_mut().zip(blips) {
        let place = blip.position / square;
        let [high, low] = (place.y as u16).min(last_row).to_be_bytes();
        let bits = high << 6 | (FAST_FRIEND * u8::from(blip.friend)) | blip.size.min(MAX_SIZE);
        *bytes = [place.x as u8, low, bits];
    }
}

pub(super) fn read_blip(scan: &mut Scan<'_, '_>) -> Result<()> {
    let (position, bits) = (scan.position()?, scan.input.try_get_u8()?);
    let size = (bits & !FRIEND).min(MAX_SIZE);
    scan.view.radar.push(Blip {
        position,
        size,
        friend: bits & FRIEND != 0,
    });
    Ok(())
}

pub(super) fn read_blips(scan: &mut Scan<'_, '_>) -> Result<()> {
    let count = usize::from(scan.input.try_get_u8()?);
    let square = square(scan.extent);
    for &[x, low, bits] in scan.input.get_slice(3 * count)?.as_chunks().0 {
        let place = Vec2::new(x.into(), u16::from_be_bytes([bits >> 6, low]).into());
        scan.view.radar.push(Blip {
            position: motion::on_map((place + 0.5) * square, scan.extent),
            size: bits & MAX_SIZE,
            friend: bits & FAST_FRIEND != 0,
        });
    }
    Ok(())
}
