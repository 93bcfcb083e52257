//! The switches that change what weapons do.

use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Nuclear {
    #[default]
    Off,
    /// Uses the least number of missiles or mines that makes a nuke.
    On,
    /// Uses all of them.
    Full,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum LaserMode {
    #[default]
    Plain,
    Stun,
    Blind,
}

/// Prints as the HUD shows it, such as `FNCI V2 X4 Z1 B3 LS`. Each number is from 0 to [`Modifiers::MOST`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Modifiers {
    pub nuclear: Nuclear,
    /// Bursts into lethal shots.
    pub cluster: bool,
    /// The blast pulls.
    pub implosion: bool,
    /// Slows cluster fragments and makes them last.
    pub velocity: u8,
    /// Splits a missile or a mine into this many more.
    pub minis: u8,
    /// Tightens minis, wide-angle and rear shots.
    pub spread: u8,
    /// Makes missiles faster and weaker.
    pub power: u8,
    pub laser: LaserMode,
}

impl Modifiers {
    pub const MOST: u8 = 3;
    /// How many sets a pilot can store.
    pub const BANKS: usize = 4;

    /// Reads the letters in any order and case. As in every XPilot, other characters are passed over
    /// and a number out of range means off.
    pub fn parse(text: &str) -> Self {
        let mut modifiers = Self::default();
        let text = text.to_ascii_uppercase();
        let bytes = text.as_bytes();
        for (at, letter) in bytes.iter().enumerate() {
            let (before, after) = (
                at.checked_sub(1).map(|at| bytes[at]),
                &text.as_bytes()[at + 1..],
            );
            let digits = after.iter().take_while(|b| b.is_ascii_digit());
            let number = digits.fold(0_u8, |n, digit| {
                n.saturating_mul(10).saturating_add(digit - b'0')
            });
            let level = |number: u8| if number <= Self::MOST { number } else { 0 };
            match (letter, before) {
                (b'N', Some(b'F')) => modifiers.nuclear = Nuclear::Full,
                (b'N', _) => modifiers.nuclear = Nuclear::On,
                (b'S', Some(b'L')) => modifiers.laser = LaserMode::Stun,
                (b'B', Some(b'L')) => modifiers.laser = LaserMode::Blind,
                (b'B', _) => modifiers.power = level(number),
                (b'C', _) => modifiers.cluster = true,
                (b'I', _) => modifiers.implosion = true,
                (b'V', _) => modifiers.velocity = level(number),
                (b'X', _) => modifiers.minis = level(number.saturating_sub(1)),
                (b'Z', _) => modifiers.spread = level(number),
                _ => {}
            }
        }
        modifiers
    }

    pub fn is_nuclear(self) -> bool {
        self.nuclear != Nuclear::Off
    }

    /// How many pieces a missile or a mine is launched as.
    pub fn pieces(self) -> i32 {
        i32::from(self.minis) + 1
    }
}

impl fmt::Display for Modifiers {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut gap = "";
        let letters = [
            (self.nuclear == Nuclear::Full, "F"),
            (self.is_nuclear(), "N"),
            (self.cluster, "C"),
            (self.implosion, "I"),
        ];
        for (_, letter) in letters.into_iter().filter(|&(on, _)| on) {
            f.write_str(letter)?;
            gap = " ";
        }
        for (letter, level, base) in [
            ('V', self.velocity, 0),
            ('X', self.minis, 1),
            ('Z', self.spread, 0),
            ('B', self.power, 0),
        ] {
            if level > 0 {
                write!(f, "{gap}{letter}{}", u16::from(level) + base)?;
                gap = " ";
            }
        }
        match self.laser {
            LaserMode::Plain => Ok(()),
            LaserMode::Stun => write!(f, "{gap}LS"),
            LaserMode::Blind => write!(f, "{gap}LB"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_order_and_case_reads_back_in_the_hud_s_form() {
        for (typed, shown) in [
            ("ls b3 z1, x4 v2 i c fn", "FNCI V2 X4 Z1 B3 LS"),
            ("LB", "LB"),
            ("F N", "N"),
            ("X1 V4 Z10 B999 é", ""),
        ] {
            assert_eq!(Modifiers::parse(typed).to_string(), shown);
            assert_eq!(Modifiers::parse(shown), Modifiers::parse(typed));
        }
    }
}
