//! The palette: XPilot's blue, red, green and white, and the quieter tones around them.

/// Red, green, blue and opacity, in sRGB and not premultiplied.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Colour(pub [u8; 4]);

impl Colour {
    pub const BLACK: Self = Self::hex(0x000000);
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
