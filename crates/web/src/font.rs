//! The game's font, made lighter for a page's first load.

/// In bytes: a glyph's count of contours, and its bounds. After them come the last point of each
/// contour, the length of the hints, the hints, and the points.
const GLYPH_HEAD: usize = 10;

/// Takes the hinting programs out of a TrueType font with long offsets. They are nearly a third
/// of its packed size. Every glyph keeps its place, with zeros after it.
pub(crate) fn without_hints(font: &[u8]) -> Option<Vec<u8>> {
    let short = |at: usize| Some(i16::from_be_bytes(*font.get(at..)?.first_chunk()?));
    let long = |at: usize| Some(u32::from_be_bytes(*font.get(at..)?.first_chunk()?) as usize);
    let table = |name: &[u8]| {
        let mut entries = (12..).step_by(16).take(short(4)?.try_into().ok()?);
        let entry = entries.find(|&at| font.get(at..at + 4) == Some(name))?;
        Some((long(entry + 8)?, long(entry + 12)?))
    };
    let ((glyphs, _), (offsets, length)) = (table(b"glyf")?, table(b"loca")?);
    let mut lighter = font.to_vec();
    for offset in (offsets..offsets + length - 4).step_by(4) {
        let (start, end) = (glyphs + long(offset)?, glyphs + long(offset + 4)?);
        // A blank has no bytes, and a glyph that is made of others has a count below 0.
        if let (true, Ok(contours @ 1..)) = (start < end, usize::try_from(short(start)?)) {
            let at = start + GLYPH_HEAD + 2 * contours;
            let hints = usize::try_from(short(at)?).ok()?;
            let rest = lighter.get_mut(at..end)?;
            rest.get_mut(..2 + hints)?.fill(0);
            rest[2..].rotate_left(hints);
        }
    }
    Some(lighter)
}

#[cfg(test)]
mod tests {
    use super::without_hints;

    #[test]
    fn a_glyph_loses_its_hints_and_keeps_its_points() {
        let font = |after_contours: [u8; 8]| {
            let head = [0, 1, 0, 0, 0, 2, 0, 0, 0, 0, 0, 0];
            let glyf = *b"glyf\0\0\0\0\0\0\0\x38\0\0\0\x14";
            let loca = *b"loca\0\0\0\0\0\0\0\x2c\0\0\0\x0c";
            // A blank, and then a glyph with one contour.
            let offsets = [0, 0, 20].map(u32::to_be_bytes).concat();
            let glyph = [0, 1, 0, 0, 0, 0, 0, 9, 0, 9, 0, 2];
            [&head[..], &glyf, &loca, &offsets, &glyph, &after_contours].concat()
        };
        let lighter = without_hints(&font([0, 2, 88, 99, 1, 2, 3, 4]));
        assert_eq!(lighter, Some(font([0, 0, 1, 2, 3, 4, 0, 0])));
    }
}
