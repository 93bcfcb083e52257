//! How well a robot flies, and what it likes to do.

/// Values out of range count as the nearest in range.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Character {
    /// From 1, a gentle novice, through 5 to 9, an ace.
    pub skill: u8,
    /// From 1 to 99: how hard it presses a fight. The first number of `para:` in a robots file.
    pub attack: u8,
    /// From 1 to 99: how much care it takes. The second number of `para:`.
    pub defence: u8,
}

impl Default for Character {
    fn default() -> Self {
        Self {
            skill: 4,
            attack: 50,
            defence: 50,
        }
    }
}
