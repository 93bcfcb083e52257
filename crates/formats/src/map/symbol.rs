//! The characters that stand for blocks.

use super::{Block, Corner, Facing, Gravity, Team, Wormhole};

/// Turns the bases beside it, and is itself empty.
pub const BASE_TURNER: char = '$';

/// The symbols that came after XPilot 3.3.
pub(super) const LATER_SYMBOLS: &str = "bhytgimjk^&z";

impl Block {
    /// The block that a symbol stands for, before owners and directions are worked out.
    pub fn from_symbol(symbol: char) -> Option<Self> {
        let cannon = |facing| Self::Cannon { facing, team: None };
        let current = |facing| Self::Gravity(Gravity::Current(facing));
        Some(match symbol {
            ' ' | '.' | BASE_TURNER => Self::Empty,
            'x' => Self::Wall,
            's' => Self::HalfWall(Corner::UpperLeft),
            'w' => Self::HalfWall(Corner::LowerLeft),
            'q' => Self::HalfWall(Corner::LowerRight),
            'a' => Self::HalfWall(Corner::UpperRight),
            '#' => Self::Fuel { team: None },
            'r' => cannon(Facing::Up),
            'd' => cannon(Facing::Left),
            'f' => cannon(Facing::Right),
            'c' => cannon(Facing::Down),
            '_' | '0'..='9' => Self::Base {
                facing: Facing::Up,
                team: symbol.to_digit(10).and_then(Team::new),
            },
            '*' | '^' => Self::Treasure {
                team: None,
                has_ball: symbol == '*',
            },
            '!' => Self::Target { team: None },
            '+' => Self::Gravity(Gravity::Repel),
            '-' => Self::Gravity(Gravity::Attract),
            '>' => Self::Gravity(Gravity::Clockwise),
            '<' => Self::Gravity(Gravity::Anticlockwise),
            'i' => current(Facing::Up),
            'm' => current(Facing::Down),
            'j' => current(Facing::Left),
            'k' => current(Facing::Right),
            '@' => Self::Wormhole(Wormhole::BothWays),
            '(' => Self::Wormhole(Wormhole::Entrance),
            ')' => Self::Wormhole(Wormhole::Exit),
            'A'..='Z' => Self::Checkpoint(symbol as u8 - b'A'),
            '%' => Self::ItemConcentrator,
            '&' => Self::AsteroidConcentrator,
            'b' => Self::Decor,
            'h' => Self::HalfDecor(Corner::UpperLeft),
            'y' => Self::HalfDecor(Corner::LowerLeft),
            't' => Self::HalfDecor(Corner::LowerRight),
            'g' => Self::HalfDecor(Corner::UpperRight),
            'z' => Self::Friction,
            _ => return None,
        })
    }

    /// The character that a map file has for it: a team's base is a digit, a checkpoint its letter.
    pub fn symbol(self) -> char {
        // In the order of `Corner::ALL` and `Facing::ALL`.
        let pick = |symbols: &[u8; 4], index: usize| char::from(symbols[index]);
        match self {
            Self::Empty => ' ',
            Self::Wall => 'x',
            Self::HalfWall(corner) => pick(b"sawq", corner as usize),
            Self::Fuel { .. } => '#',
            Self::Cannon { facing, .. } => pick(b"frdc", facing as usize),
            Self::Base { team, .. } => team.map_or('_', |team| char::from(b'0' + team.number())),
            Self::Treasure { has_ball: true, .. } => '*',
            Self::Treasure { .. } => '^',
            Self::Target { .. } => '!',
            Self::Gravity(Gravity::Repel) => '+',
            Self::Gravity(Gravity::Attract) => '-',
            Self::Gravity(Gravity::Clockwise) => '>',
            Self::Gravity(Gravity::Anticlockwise) => '<',
            Self::Gravity(Gravity::Current(facing)) => pick(b"kijm", facing as usize),
            Self::Wormhole(Wormhole::BothWays) => '@',
            Self::Wormhole(Wormhole::Entrance | Wormhole::Fixed) => '(',
            Self::Wormhole(Wormhole::Exit) => ')',
            Self::Checkpoint(place) => char::from(b'A' + place.min(b'Z' - b'A')),
            Self::ItemConcentrator => '%',
            Self::AsteroidConcentrator => '&',
            Self::Decor => 'b',
            Self::HalfDecor(corner) => pick(b"hgyt", corner as usize),
            Self::Friction => 'z',
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_block_is_written_as_it_is_read() {
        let blocks = (' '..='~').filter_map(|c| Some((c, Block::from_symbol(c)?)));
        let blocks: Vec<_> = blocks.filter(|&(_, block)| block != Block::Empty).collect();
        assert_eq!(blocks.len(), 69);
        for (symbol, block) in blocks {
            assert_eq!(block.symbol(), symbol);
        }
    }
}
