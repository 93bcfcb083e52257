//! Shots and sparks, which travel in bulk as offsets from the view's lower left corner.
//!
//! The classic packets cut the view into tiles of 256 pixels, and hold one *bucket* each: the
//! particles of one colour in one tile.
//!
//! ```text
//! FASTSHOT:        u8 (0x80 special | bucket), u8 n, n x (u8 x, u8 y)
//! DEBRIS + bucket: u8 n, n x (u8 x, u8 y)
//! MOVING_SHOTS, MOVING_SPARKS: u16 n, n x 48 bits:
//!     12 x, 12 y (half pixels), 10 vx, 10 vy (quarter pixels, plus 512), 4 kind
//! ```

use bytes::{Buf, BufMut};
use glam::{IVec2, UVec2, Vec2};
use xpilot_formats::map::Extent;
use xpilot_pilot::View;
use xpilot_pilot::view::{Shot, ShotKind, Spark};

use super::read::Scan;
use super::write::Page;
use super::{hud, motion};
use crate::codec::{Get, Malformed, Result};
use crate::{Extensions, code};

const WHITE: u8 = 1;
pub(super) const BLUE: u8 = 2;
pub(super) const RED: u8 = 3;
/// More would overflow a bucket's number in the largest classic view.
pub(super) const MAX_SPARK_COLOURS: u8 = 8;

const TILE: i32 = 256;
const SPECIAL_SHOT: u8 = 0x80;
const MOVING_SIZE: usize = 6;
const SHOT_KINDS: [ShotKind; 3] = [ShotKind::Plain, ShotKind::Harmless, ShotKind::Nuclear];
/// In a moving spark's kind, beside its heat on a scale of [`MAX_SPARK_COLOURS`].
const BLUE_SPARK: u8 = 8;

/// A particle's bucket, x and y.
type Point = [u8; 3];

/// The view's rectangle, as both ends know it from SELF.
#[derive(Clone, Copy, Debug)]
pub(super) struct Window {
    /// On a whole pixel.
    centre: Vec2,
    size: IVec2,
    spark_colours: u8,
}

impl Window {
    pub(super) fn new(centre: Vec2, size: IVec2, spark_colours: u8) -> Self {
        Self {
            centre,
            size,
            spark_colours,
        }
    }

    /// A position's offset from the corner in `steps` to the pixel, if it is inside.
    #[inline]
    fn offset(&self, position: Vec2, steps: i32, extent: Extent) -> Option<IVec2> {
        let offset = extent.offset(self.centre, position) + (self.size / 2).as_vec2();
        let offset = UVec2::from((offset * steps as f32 + 0.5).to_array().map(whole_part));
        let is_inside = offset.cmplt((self.size * steps).as_uvec2()).all();
        is_inside.then(|| offset.as_ivec2())
    }

    fn position(&self, offset: Vec2, extent: Extent) -> Vec2 {
        motion::on_map(self.centre - (self.size / 2).as_vec2() + offset, extent)
    }

    fn tiles(&self) -> IVec2 {
        (self.size + (TILE - 1)) / TILE
    }

    #[inline]
    fn bucket(&self, colour: u8, offset: IVec2) -> u8 {
        let (tiles, tile) = (self.tiles(), offset >> TILE.ilog2());
        ((i32::from(colour) * tiles.y + tile.y) * tiles.x + tile.x) as u8
    }

    /// A bucket's colour, and the offset of its tile.
    fn unpack(&self, bucket: u8) -> (u8, Vec2) {
        let (tiles, bucket) = (self.tiles(), i32::from(bucket));
        let tile = IVec2::new(bucket % tiles.x, bucket / tiles.x % tiles.y);
        (
            (bucket / tiles.element_product()) as u8,
            (tile * TILE).as_vec2(),
        )
    }

    /// How many ticks of a spark's life one colour lasts, where colours show heat: a power of two.
    fn ticks_per_colour(&self) -> Option<u8> {
        match self.spark_colours {
            0..=2 => None,
            3..=4 => Some(8),
            _ => Some(4),
        }
    }

    #[inline]
    fn spark_colour(&self, spark: &Spark) -> u8 {
        match self.ticks_per_colour() {
            Some(ticks) => {
                let life = spark.life.saturating_mul(1 + u8::from(spark.blue));
                (life >> ticks.trailing_zeros()).min(self.spark_colours - 1)
            }
            None if spark.blue => BLUE,
            None => RED,
        }
    }
}

/// Rounds to a 256th and drops the fraction, which is exact for positions in clicks. What rounds to
/// below 0 or to 16,384 or more gives at least 16,384. A cast, which must check its range, would be
/// a good part of a particle's cost.
#[inline]
fn whole_part(number: f32) -> u32 {
    /// Added to this, a number has 8 bits left for its fraction.
    const BIAS: f32 = (3 << 14) as f32;
    (number + BIAS).to_bits().wrapping_sub(BIAS.to_bits()) >> 8
}

/// The middle of the span of life that a heat stands for.
fn life_of(heat: u8, ticks_per_colour: u8) -> u8 {
    heat.saturating_mul(ticks_per_colour)
        .saturating_add(ticks_per_colour / 2)
}

/// Shots take the room that they need before sparks get any.
pub(super) fn write(page: &mut Page<'_>, view: &View, sparks: &[Spark], spark_colours: u8) {
    let size = hud::sent_size(view.size, page.dialect);
    let window = Window::new(motion::pixel(view.centre), size, spark_colours);
    let extent = page.extent;
    if page.dialect.uses(Extensions::MOTION) {
        let shots = view
            .shots
            .iter()
            .map(|shot| (shot.position, shot.velocity, shot.kind as u8));
        write_moving(page, code::MOVING_SHOTS, window, shots);
        let sparks = sparks.iter().map(|spark| {
            let kind = (BLUE_SPARK * u8::from(spark.blue)) | (spark.life / 4).min(7);
            (spark.position, spark.velocity, kind)
        });
        write_moving(page, code::MOVING_SPARKS, window, sparks);
        return;
    }
    let shots = view.shots.iter().filter_map(|shot| {
        let (special, colour) = match shot.kind {
            ShotKind::Harmless => (SPECIAL_SHOT, BLUE),
            ShotKind::Nuclear if view.tick & 2 != 0 => (SPECIAL_SHOT, RED),
            ShotKind::Nuclear | ShotKind::Plain => (0, WHITE),
        };
        let offset = window.offset(shot.position, 1, extent)?;
        Some([
            special | window.bucket(colour, offset),
            offset.x as u8,
            offset.y as u8,
        ])
    });
    if !view.shots.is_empty() {
        write_buckets(page, [code::FASTSHOT], shots);
    }
    let points = sparks.iter().filter_map(|spark| {
        let offset = window.offset(spark.position, 1, extent)?;
        let bucket = window.bucket(window.spark_colour(spark), offset);
        Some([code::DEBRIS | bucket, offset.x as u8, offset.y as u8])
    });
    if !sparks.is_empty() {
        write_buckets(page, [], points);
    }
}

/// Writes `prefix, bucket, n, points` for each bucket, by a counting sort.
fn write_buckets<const PREFIX: usize>(
    page: &mut Page<'_>,
    prefix: [u8; PREFIX],
    points: impl Iterator<Item = Point>,
) {
    // `used` has a bit for each bucket that is not empty.
    let (mut counts, mut used, mut size) = ([0_u8; 256], [0_u64; 4], 0);
    let (start, room) = (page.out.len(), page.room());
    for point @ [bucket, ..] in points {
        let count = &mut counts[usize::from(bucket)];
        let grown = size + 2 + (PREFIX + 2) * usize::from(*count == 0);
        if grown > room {
            break;
        }
        // A second packet for a bucket would replace the first.
        if *count < u8::MAX {
            (*count, size) = (*count + 1, grown);
            used[usize::from(bucket / 64)] |= 1 << (bucket % 64);
            page.out.put_slice(&point);
        }
    }
    // The points wait in the datagram's own buffer, which is in the cache for every client.
    let length = page.out.len() - start;
    page.out.resize(start + length + size, 0);
    let (kept, packets) = page.out[start..].split_at_mut(length);
    let (mut cursors, mut at) = ([0_u16; 256], 0);
    for (first, mut used) in [0, 64, 128, 192].into_iter().zip(used) {
        while used != 0 {
            let bucket = first + used.trailing_zeros() as usize;
            used &= used - 1;
            packets[at..][..PREFIX].copy_from_slice(&prefix);
            packets[at + PREFIX..][..2].copy_from_slice(&[bucket as u8, counts[bucket]]);
            cursors[bucket] = (at + PREFIX + 2) as u16;
            at += PREFIX + 2 + 2 * usize::from(counts[bucket]);
        }
    }
    for &[bucket, x, y] in kept.as_chunks().0 {
        let cursor = &mut cursors[usize::from(bucket)];
        packets[usize::from(*cursor)..][..2].copy_from_slice(&[x, y]);
        *cursor += 2;
    }
    page.out.drain(start..start + length);
}

/// `particles` are position, velocity and kind.
fn write_moving(
    page: &mut Page<'_>,
    code: u8,
    window: Window,
    particles: impl Iterator<Item = (Vec2, Vec2, u8)>,
) {
    let (start, extent) = (page.out.len(), page.extent);
    let most = page.room().saturating_sub(3) / MOVING_SIZE;
    let records = particles.filter_map(|(position, velocity, kind)| {
        let [x, y] = window
            .offset(position, 2, extent)?
            .to_array()
            .map(|part| part as u64);
        let [vx, vy] = (velocity * 4.0 + 512.5)
            .to_array()
            .map(|part| (part as u64).min(1023));
        Some(x << 36 | y << 24 | vx << 14 | vy << 4 | u64::from(kind))
    });
    page.out.put_slice(&[code, 0, 0]);
    for record in records.take(most) {
        page.out.put_uint(record, MOVING_SIZE);
    }
    match (page.out.len() - start - 3) / MOVING_SIZE {
        0 => page.out.truncate(start),
        count => page.out[start + 1..start + 3].copy_from_slice(&(count as u16).to_be_bytes()),
    }
}

fn window(scan: &Scan<'_, '_>) -> Result<Window> {
    scan.window
        .ok_or(Malformed::Invalid("particles before SELF"))
}

pub(super) fn read_moving(scan: &mut Scan<'_, '_>, code: u8) -> Result<()> {
    let window = window(scan)?;
    for _ in 0..scan.input.try_get_u16()? {
        let record = scan.input.try_get_uint(MOVING_SIZE)?;
        let field = |shift: u32, bits: u32| (record >> shift & ((1 << bits) - 1)) as f32;
        let position = window.position(Vec2::new(field(36, 12), field(24, 12)) / 2.0, scan.extent);
        let velocity = (Vec2::new(field(14, 10), field(4, 10)) - 512.0) / 4.0;
        let kind = record as u8 & 15;
        if code == code::MOVING_SHOTS {
            let kind = *SHOT_KINDS
                .get(usize::from(kind))
                .unwrap_or(&ShotKind::Plain);
            scan.view.shots.push(Shot {
                position,
                velocity,
                kind,
            });
        } else {
            let (life, blue) = (life_of(kind & !BLUE_SPARK, 4), kind & BLUE_SPARK != 0);
            scan.view.sparks.push(Spark {
                position,
                velocity,
                life,
                blue,
            });
        }
    }
    Ok(())
}

/// A bucket's colour, and the positions in it.
fn read_bucket<'a, 'b>(
    scan: &mut Scan<'a, 'b>,
    bucket: u8,
) -> Result<(u8, impl Iterator<Item = Vec2> + use<'a, 'b>)> {
    let (window, extent) = (window(scan)?, scan.extent);
    let (colour, tile) = window.unpack(bucket);
    let count = usize::from(scan.input.try_get_u8()?);
    let points = scan.input.get_slice(2 * count)?.as_chunks().0.iter();
    let place =
        move |&[x, y]: &[u8; 2]| window.position(tile + Vec2::new(x.into(), y.into()), extent);
    Ok((colour, points.map(place)))
}

pub(super) fn read_shot_bucket(scan: &mut Scan<'_, '_>) -> Result<()> {
    let bucket = scan.input.try_get_u8()?;
    let (colour, positions) = read_bucket(scan, bucket & !SPECIAL_SHOT)?;
    let kind = match (bucket & SPECIAL_SHOT, colour) {
        (0, _) => ShotKind::Plain,
        (_, RED) => ShotKind::Nuclear,
        _ => ShotKind::Harmless,
    };
    let velocity = Vec2::ZERO;
    scan.view.shots.extend(positions.map(|position| Shot {
        position,
        velocity,
        kind,
    }));
    Ok(())
}

pub(super) fn read_spark_bucket(scan: &mut Scan<'_, '_>, bucket: u8) -> Result<()> {
    let (colour, positions) = read_bucket(scan, bucket)?;
    let (life, blue) = match window(scan)?.ticks_per_colour() {
        Some(ticks) => (life_of(colour, ticks), false),
        None => (u8::MAX, colour == BLUE),
    };
    let velocity = Vec2::ZERO;
    scan.view.sparks.extend(positions.map(|position| Spark {
        position,
        velocity,
        life,
        blue,
    }));
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_whole_part_is_a_cast_within_its_range_and_large_beyond_it() {
        for number in (0..16_384 * 64).step_by(7).map(|it| it as f32 / 64.0) {
            assert_eq!(whole_part(number), number as u32);
        }
        let below = [-0.01, -20_000.0, -49_152.0, -1e9, f32::NEG_INFINITY];
        for number in below.into_iter().chain([16_384.0, 1e9, f32::NAN]) {
            assert!(whole_part(number) >= 16_384, "{number}");
        }
    }
}
