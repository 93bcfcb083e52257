//! What two ends have agreed to speak.

use std::fmt;

use glam::IVec2;
use xpilot_formats::Map;
use xpilot_pilot::{Item, Viewport};

use crate::codec::Charset;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Version(pub u16);

impl Version {
    /// XPilot 3.1.3.
    pub const OLDEST: Self = Self(0x3103);
    /// XPilot 4.5.5, which is the newest for block maps.
    pub const NEWEST: Self = Self(0x4501);
    /// XPilot NG 4.7, on a polygon map.
    pub const POLYGONS: Self = Self(0x4F15);

    pub fn is_supported(self) -> bool {
        (Self::OLDEST..=Self::NEWEST).contains(&self)
            || (since::POLYGONS..=Self::POLYGONS).contains(&self)
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:#06x}", self.0)
    }
}

/// The version that brought each change.
pub(crate) mod since {
    use super::Version;

    pub(crate) const KEYWORD_SHIPS: Version = Version(0x3200);
    pub(crate) const EMERGENCY_SHIELD: Version = Version(0x3200);
    pub(crate) const SECOND_SHIP_STRING: Version = Version(0x3201);
    pub(crate) const POINTER_MOVE: Version = Version(0x3202);
    pub(crate) const REQUEST_AUDIO: Version = Version(0x3250);
    pub(crate) const TIMING: Version = Version(0x3261);
    pub(crate) const ASYNC_FPS: Version = Version(0x3280);
    pub(crate) const OWNER_KEY: Version = Version(0x3310);
    pub(crate) const LOSE_ITEM: Version = Version(0x3400);
    pub(crate) const QUEUE: Version = Version(0x3430);
    pub(crate) const NINTH_KEY_BYTE: Version = Version(0x3800);
    pub(crate) const PHASING: Version = Version(0x3800);
    pub(crate) const ROUND_DELAY: Version = Version(0x3800);
    pub(crate) const WRECKAGE: Version = Version(0x3800);
    pub(crate) const MIRROR: Version = Version(0x4100);
    pub(crate) const EXACT_POINTER: Version = Version(0x4200);
    pub(crate) const ARMOR: Version = Version(0x4201);
    pub(crate) const DEADLY_WRECKAGE: Version = Version(0x4202);
    pub(crate) const SELF_ITEMS: Version = Version(0x4203);
    pub(crate) const COMMANDS: Version = Version(0x4210);
    pub(crate) const RADAR_FRIENDS: Version = Version(0x4210);
    pub(crate) const PHASED_WITHOUT_CLOAK: Version = Version(0x4300);
    pub(crate) const ASTEROIDS: Version = Version(0x4400);
    pub(crate) const FAST_RADAR: Version = Version(0x4401);
    pub(crate) const FINE_SCORES: Version = Version(0x4500);
    pub(crate) const TEAM_SCORES: Version = Version(0x4500);
    pub(crate) const WORMHOLES: Version = Version(0x4501);
    /// NG's earlier versions lack parts of 0x4501, and are not spoken.
    pub(crate) const POLYGONS: Version = Version(0x4F11);
    pub(crate) const APPEARING: Version = Version(0x4F12);
    pub(crate) const TEAM: Version = Version(0x4F12);
    pub(crate) const POINTER_TOTAL: Version = Version(0x4F13);
    pub(crate) const BALL_STYLE: Version = Version(0x4F14);
    pub(crate) const POLYGON_STYLE: Version = Version(0x4F15);
}

bitflags::bitflags! {
    /// What our own client and server add to 0x4501 and 0x4F15. `docs/protocol.md` has the layouts.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Extensions: u32 {
        /// Text after the contact exchange is UTF-8, and its limits count characters.
        const UTF8 = 1;
        /// Frames carry velocities and fractions of a pixel.
        const MOTION = 1 << 1;
        /// A view may be 2048 pixels a side. Needs `MOTION`, since the classic
        /// particle packets cannot reach that far.
        const WIDE_VIEW = 1 << 2;
        /// The server may end a connection by asking the client to log in again, for a new map.
        const REJOIN = 1 << 3;
        /// Chat names its addressee, commands go whole, and secrets are proved instead of sent.
        const SPEECH = 1 << 4;
        /// A pilot enters with any nick and a token to come back by, and may change nick, team and
        /// ship in the game.
        const PILOT = 1 << 5;
        /// Inputs name the step that they are meant for, and frames may follow every step, with all
        /// that the client needs to work out its own flight. Needs `MOTION`.
        const PREDICTION = 1 << 6;
        /// A polygon map is sent whole: exact, with all that stands on it, and with its textures.
        const WHOLE_MAP = 1 << 7;
        /// A client may watch without playing, leave the queue, and say that its pilot is away. Needs
        /// `UTF8`, `MOTION`, `REJOIN`, `PILOT` and `WHOLE_MAP`.
        const PRESENCE = 1 << 8;
        /// A client is told who has won and what has killed its pilot, and the rules have the laps.
        const RESULTS = 1 << 9;
        /// A client can prove the password of a private game. It is of use only with `PILOT`.
        const GATE = 1 << 10;
        /// A client can show the badge by which the rankings know it. It is of use only with `SPEECH`.
        const BADGE = 1 << 11;
    }
}

/// A version, and the extensions in force.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dialect {
    version: Version,
    extensions: Option<Extensions>,
    /// What a lap counts for in a timing.
    lap: u16,
}

impl Dialect {
    const WIDE_SIDE: i32 = 2048;
    /// On a block map, however many checkpoints the course has.
    const BLOCK_LAP: u16 = 26;

    /// `greeting` is what the peer offered, if it is one of ours. Only what can work is kept.
    pub fn new(version: Version, greeting: Option<Extensions>) -> Self {
        let extensions =
            greeting.filter(|_| matches!(version, Version::NEWEST | Version::POLYGONS));
        let extensions = extensions.map(|offered| {
            let mut agreed = offered & Extensions::all();
            if !agreed.contains(Extensions::MOTION) {
                agreed.remove(Extensions::WIDE_VIEW | Extensions::PREDICTION);
            }
            let needed = Extensions::UTF8
                | Extensions::MOTION
                | Extensions::REJOIN
                | Extensions::PILOT
                | Extensions::WHOLE_MAP;
            if !agreed.contains(needed) {
                agreed.remove(Extensions::PRESENCE);
            }
            agreed
        });
        Self {
            version,
            extensions,
            lap: Self::BLOCK_LAP,
        }
    }

    /// The same, once this map has been sent.
    pub(crate) fn on(mut self, map: &Map) -> Self {
        if self.has_polygons() {
            self.lap = map.checkpoints().len().try_into().unwrap_or(u16::MAX);
        }
        self
    }

    pub(crate) fn lap(self) -> u16 {
        self.lap
    }

    /// Whether the map is one of polygons.
    pub fn has_polygons(self) -> bool {
        self.has(since::POLYGONS)
    }

    pub(crate) fn has_whole_map(self) -> bool {
        self.has_polygons() && self.uses(Extensions::WHOLE_MAP)
    }

    /// Whether a client is told which player it is, and need not look for its nick.
    pub fn has_own_player(self) -> bool {
        self.has_polygons()
    }

    /// Whether the pointer can steer at all.
    pub fn has_pointer(self) -> bool {
        self.has(since::POINTER_MOVE)
    }

    /// Whether [`ClientPacket::Pointer`](crate::ClientPacket::Pointer) gives the sum of all moves.
    pub fn has_pointer_total(self) -> bool {
        self.has(since::POINTER_TOTAL)
    }

    pub fn version(self) -> Version {
        self.version
    }

    /// `None` when the peer is not one of ours.
    pub fn extensions(self) -> Option<Extensions> {
        self.extensions
    }

    /// The nearest viewport that can be served.
    pub fn fit(self, viewport: Viewport) -> Viewport {
        let size = viewport.size.max(IVec2::splat(Viewport::MIN_SIDE));
        Viewport {
            size: size.min(IVec2::splat(self.max_side())),
            sparks: viewport.sparks.min(Viewport::ALL_SPARKS),
        }
    }

    /// Whether a turn resistance of 0 makes a ship turn by just what the pointer says. Older servers
    /// then do not turn it at all.
    pub fn has_exact_pointer(self) -> bool {
        self.has(since::EXACT_POINTER)
    }

    /// Whether a line that starts with `/` is kept from the other pilots.
    pub fn has_commands(self) -> bool {
        self.has(since::COMMANDS)
    }

    pub(crate) fn max_side(self) -> i32 {
        if self.uses(Extensions::WIDE_VIEW) {
            Self::WIDE_SIDE
        } else {
            Viewport::MAX_SIDE
        }
    }

    pub(crate) fn has(self, change: Version) -> bool {
        self.version >= change
    }

    pub fn uses(self, extension: Extensions) -> bool {
        self.extensions.is_some_and(|all| all.contains(extension))
    }

    pub(crate) fn charset(self) -> Charset {
        if self.uses(Extensions::UTF8) {
            Charset::Utf8
        } else {
            Charset::Latin1
        }
    }

    pub(crate) fn knows(self, item: Item) -> bool {
        match item {
            Item::EmergencyShield => self.has(since::EMERGENCY_SHIELD),
            Item::Deflector | Item::Hyperjump | Item::Phasing => self.has(since::PHASING),
            Item::Mirror => self.has(since::MIRROR),
            Item::Armor => self.has(since::ARMOR),
            _ => true,
        }
    }

    pub(crate) fn has_radar_friends(self) -> bool {
        // One release had the bit before it came for good.
        self.has(since::RADAR_FRIENDS) || self.version == Version(0x4101)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_extensions_that_can_work_are_agreed() {
        let agreed = |version, bits| {
            Dialect::new(Version(version), Some(Extensions::from_bits_retain(bits))).extensions()
        };
        assert_eq!(agreed(0x4501, u32::MAX), Some(Extensions::all()));
        assert_eq!(agreed(0x4501, 0b100_0101), Some(Extensions::UTF8));
        assert_eq!(agreed(0x4500, u32::MAX), None);
    }
}
