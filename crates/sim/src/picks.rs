//! Some of 64 consecutive entries in a list.

/// Their indices, in order.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Picks {
    first: usize,
    bits: u64,
}

impl Picks {
    pub(crate) const MOST: usize = u64::BITS as usize;

    /// The lowest of the `bits` stands for the index `first`.
    #[inline]
    pub(crate) fn new(first: usize, bits: u64) -> Self {
        Self { first, bits }
    }
}

impl Iterator for Picks {
    type Item = usize;

    #[inline]
    fn next(&mut self) -> Option<usize> {
        let bit = (self.bits != 0).then(|| self.bits.trailing_zeros())?;
        self.bits &= self.bits - 1;
        Some(self.first + bit as usize)
    }
}

impl DoubleEndedIterator for Picks {
    #[inline]
    fn next_back(&mut self) -> Option<usize> {
        let bit = self.bits.checked_ilog2()?;
        self.bits ^= 1 << bit;
        Some(self.first + bit as usize)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn they_come_in_order_from_either_end() {
        let picks = Picks::new(128, 1 << 63 | 0b10_0001);
        assert!(picks.eq([128, 133, 191]));
        assert!(picks.rev().eq([191, 133, 128]));
        assert_eq!(Picks::default().next(), None);
    }
}
