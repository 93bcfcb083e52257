//! The palette: XPilot's blue, red, green and white, and the quieter tones around them.

use xpilot_formats::map::{Block, Team};
use xpilot_formats::ship::Part;

/// Red, green, blue and opacity, in sRGB and not premultiplied.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Colour(pub [u8; 4]);

impl Colour {
    pub(crate) const BLACK: Self = Self::hex(0x000000);
    pub const WHITE: Self = Self::hex(0xffffff);
    pub const BLUE: Self = Self::hex(0x4e7cff);
    pub const RED: Self = Self::hex(0xff3a27);
    pub const GREEN: Self = Self::hex(0x3fd060);
    pub const AMBER: Self = Self::hex(0xffbb33);
    /// Plain text.
    pub const SILVER: Self = Self::hex(0xc9d2e6);
    /// Text that matters less.
    pub const SLATE: Self = Self::hex(0x8490ad);
    /// Behind the radar and the score list.
    pub const PANEL: Self = Self::hex(0x0b1020);
    /// The lines that part panels.
    pub const RULE: Self = Self::hex(0x26335c);
    /// Lighter than the walls, so that a team mate shows against them.
    pub(crate) const FRIEND: Self = Self::hex(0x6cb6ff);
    pub(crate) const OCHRE: Self = Self::hex(0xbb7700);

    /// Of a number in the original client's palette. The first five are ours of the same names.
    pub(crate) fn of_palette(number: u8) -> Self {
        const FIRST: [Colour; 5] = [
            Colour([0; 4]),
            Colour::WHITE,
            Colour::BLUE,
            Colour::RED,
            Colour::GREEN,
        ];
        const REST: [u32; 11] = [
            0x992200, 0xbb7700, 0xee9900, 0x770000, 0xcc4400, 0xdd8800, 0xffbb11, 0x9f9f9f,
            0x5f5f5f, 0xdfdfdf, 0x202020,
        ];
        let mut palette = FIRST.into_iter().chain(REST.map(Self::hex));
        palette.nth(number.into()).unwrap_or(Self::WHITE)
    }

    /// Darkened to this share of its light.
    pub(crate) fn dimmed(self, share: f32) -> Self {
        let grey = (255.0 * share) as u8;
        self.tinted(Self([grey, grey, grey, 255]))
    }

    /// As a fill. A map may choose any colour, and ships, shots and words must show against it.
    pub(crate) fn as_ground(self) -> Self {
        self.dimmed(self.ground_share())
    }

    /// How far [`as_ground`](Self::as_ground) dims it. Dark colours stay as they are. Brighter ones
    /// keep their order, and white becomes a grey on which white has a contrast of 4.5 to 1.
    pub(crate) fn ground_share(self) -> f32 {
        const DARK: f32 = 0.33;
        const WHITE: f32 = 0.46;
        let light = |channel: usize| (f32::from(self.0[channel]) / 255.0).powf(2.2);
        let brightness =
            (0.2126 * light(0) + 0.7152 * light(1) + 0.0722 * light(2)).powf(1.0 / 2.2);
        let dimmed = DARK + (brightness - DARK) * (WHITE - DARK) / (1.0 - DARK);
        (dimmed / brightness).min(1.0)
    }

    /// Tints a fire that has this share of its heat left. It reddens as it fades.
    pub(crate) fn ember(heat: f32) -> Self {
        let level = |share: f32| (255.0 * share) as u8;
        Self([
            255,
            level(0.35 + 0.65 * heat),
            level(heat * heat),
            level(heat * (2.0 - heat)),
        ])
    }

    pub(crate) fn is_nearly_black(self) -> bool {
        self.0[..3].iter().all(|&channel| channel < 0x30)
    }

    /// Tells teams apart where nobody is friend or foe. None is the walls' blue.
    pub(crate) fn of_team(team: Team) -> Self {
        const TEAMS: [u32; Team::COUNT] = [
            0xc9d2e6, 0xffd93b, 0xff6b57, 0x4fe07a, 0x4fd8ff, 0xe48bff, 0xff9d2e, 0xc2f04a,
            0xff8fb8, 0x3fd9b8,
        ];
        Self::hex(TEAMS[usize::from(team.number())])
    }

    /// Of the mark for a part of a ship.
    pub fn of_part(part: Part) -> Self {
        match part {
            Part::Engine => Self::AMBER,
            Part::MainGun => Self::hex(0xc2f04a),
            Part::LeftGun | Part::LeftRearGun => Self::hex(0xff8fb8),
            Part::RightGun | Part::RightRearGun => Self::hex(0x4fd8ff),
            Part::LeftLight => Self::RED,
            Part::RightLight => Self::BLUE,
            Part::MissileRack => Self::hex(0xc08bff),
            _ => Self::WHITE,
        }
    }

    /// Of a block that is too small on the screen for its drawing.
    pub fn of_block(block: Block) -> Self {
        let owned = |team: Option<Team>, neutral| team.map_or(neutral, Self::of_team);
        match block {
            Block::Empty => Self::BLACK,
            Block::Wall => Self::hex(0x2f4da6),
            Block::HalfWall(_) => Self::hex(0x1f3370),
            Block::Decor | Block::HalfDecor(_) => Self::hex(0x3d2a06),
            Block::Friction => Self::hex(0x20242e),
            Block::Fuel { .. } | Block::Wormhole(_) => Self::RED,
            Block::Cannon { .. } => Self::SLATE,
            Block::Base { team, .. } => owned(team, Self::WHITE),
            Block::Treasure { team, .. } | Block::Target { team } => owned(team, Self::RED),
            Block::Checkpoint(_) => Self::AMBER,
            Block::Gravity(_) | Block::ItemConcentrator | Block::AsteroidConcentrator => {
                Self::hex(0x801d14)
            }
        }
    }

    pub(crate) const fn hex(rgb: u32) -> Self {
        Self((rgb << 8 | 0xff).to_be_bytes())
    }

    /// Each channel multiplied by the other's, so white takes the other colour.
    #[must_use]
    pub fn tinted(self, other: Self) -> Self {
        Self(std::array::from_fn(|n| {
            (u16::from(self.0[n]) * u16::from(other.0[n]) / 255) as u8
        }))
    }

    pub(crate) fn faded(self, opacity: f32) -> Self {
        let [red, green, blue, alpha] = self.0;
        Self([red, green, blue, (f32::from(alpha) * opacity) as u8])
    }
}

#[cfg(test)]
mod tests {
    use glam::{Mat3, Vec3};

    use super::Colour;

    /// Protanopia, deuteranopia and tritanopia in linear RGB, by rows (Machado, Oliveira and
    /// Fernandes, 2009).
    const DEFICIENCIES: [[f32; 9]; 3] = [
        [
            0.152, 1.053, -0.205, 0.115, 0.786, 0.099, -0.004, -0.048, 1.052,
        ],
        [
            0.367, 0.861, -0.228, 0.280, 0.673, 0.047, -0.012, 0.043, 0.969,
        ],
        [
            1.256, -0.077, -0.179, -0.078, 0.931, 0.148, 0.005, 0.691, 0.304,
        ],
    ];

    fn seen(Colour([red, green, blue, _]): Colour, deficiency: &[f32; 9]) -> Vec3 {
        let light = (Vec3::new(red.into(), green.into(), blue.into()) / 255.0).powf(2.2);
        let light = Mat3::from_cols_array(deficiency).transpose() * light;
        light.clamp(Vec3::ZERO, Vec3::ONE).powf(1.0 / 2.2)
    }

    #[test]
    fn friend_and_foe_differ_for_the_colour_blind() {
        for deficiency in &DEFICIENCIES {
            for foe in [Colour::WHITE, Colour::RED, Colour::AMBER] {
                let difference = seen(Colour::FRIEND, deficiency) - seen(foe, deficiency);
                assert!(difference.length() > 0.4, "{foe:?}: {difference}");
            }
        }
    }
}
