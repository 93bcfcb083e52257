//! Whole numbers in as few bytes as they need.

use glam::Vec2;

/// In parts of a unit. The limit is far beyond any map, and lets two be subtracted.
pub(super) fn fixed(value: Vec2, parts: f32) -> [i32; 2] {
    const LIMIT: i32 = 1 << 28;
    (value * parts)
        .to_array()
        .map(|it| (it.round() as i32).clamp(-LIMIT, LIMIT))
}

#[derive(Default)]
pub(super) struct Writer(Vec<u8>);

impl Writer {
    pub(super) fn bytes(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(bytes);
    }

    /// Seven bits to a byte, the lowest first. The top bit says that more follow.
    pub(super) fn count(&mut self, mut count: usize) {
        while count >= 0x80 {
            self.0.push(count as u8 | 0x80);
            count >>= 7;
        }
        self.0.push(count as u8);
    }

    /// 0, -1, 1, -2 and so on are counted as 0, 1, 2, 3.
    pub(super) fn pair(&mut self, pair: [i32; 2]) {
        for number in pair {
            self.count((number << 1 ^ number >> 31) as u32 as usize);
        }
    }

    pub(super) fn each<T>(&mut self, things: &[T], mut write: impl FnMut(&mut Self, &T)) {
        self.count(things.len());
        for thing in things {
            write(self, thing);
        }
    }

    pub(super) fn finish(self) -> Vec<u8> {
        self.0
    }
}
