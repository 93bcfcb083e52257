//! Whole numbers in as few bytes as they need.

use glam::{I64Vec2, Vec2};

/// In parts of a unit. The limit is far beyond any map, and keeps the page's sums exact.
pub(super) fn fixed(value: Vec2, parts: f32) -> I64Vec2 {
    const LIMIT: i64 = 1 << 28;
    (value * parts)
        .round()
        .as_i64vec2()
        .map(|it| it.clamp(-LIMIT, LIMIT))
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
    pub(super) fn signed(&mut self, number: i64) {
        self.count((number << 1 ^ number >> 63) as usize);
    }

    pub(super) fn pair(&mut self, pair: I64Vec2) {
        self.signed(pair.x);
        self.signed(pair.y);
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
