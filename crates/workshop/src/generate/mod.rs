//! New maps from a seed.

mod ball;
mod cave;
mod dice;
mod ground;
mod race;
mod rock;

use std::fmt;
use std::ops::RangeInclusive;

use glam::IVec2;
use xpilot_formats::map::MAX_SIDE;

use dice::Dice;

/// The map name that stands for a new map.
pub const WILD: &str = "wild";

/// Another each time, and short enough to remember if the map turns out well.
pub fn any_seed() -> u64 {
    getrandom::u64().expect("the system has random numbers") % 1_000_000
}

/// The game that a new map is made for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kind {
    /// A dogfight under gravity, in chambers and tunnels that wrap around.
    Cave,
    /// Two teams and two treasures, in an arena that is the same for both.
    Ball,
    /// Laps of a winding circuit.
    Race,
}

impl Kind {
    pub const ALL: [Self; 3] = [Self::Cave, Self::Ball, Self::Race];

    pub fn name(self) -> &'static str {
        match self {
            Self::Cave => "cave",
            Self::Ball => "ball",
            Self::Race => "race",
        }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// What to make. The same plan gives the same map on every machine.
///
/// ```
/// use xpilot_workshop::generate::{Kind, Plan};
///
/// let text = Plan::new(Kind::Race, 7).map_text().expect("the usual size has room");
/// assert!(text.contains("timing: yes"));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Plan {
    pub kind: Kind,
    pub seed: u64,
    /// In blocks.
    pub size: IVec2,
    /// A ball game gets one more if this is odd.
    pub bases: usize,
}

/// Why a [`Plan`] gives no map.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error(
        "a new map is from {} x {} to {MAX_SIDE} x {MAX_SIDE} blocks, not {} x {}",
        Plan::LEAST_SIZE.x, Plan::LEAST_SIZE.y, .0.x, .0.y
    )]
    Size(IVec2),
    #[error("a new map has from {} to {} bases, not {}", Plan::BASES.start(), Plan::BASES.end(), .0)]
    Bases(usize),
    #[error("a map of this size has no room for {0} bases")]
    Crowded(usize),
}

impl Plan {
    pub const LEAST_SIZE: IVec2 = IVec2::new(60, 40);
    const BASES: RangeInclusive<usize> = 2..=32;

    /// With the size that suits the kind, and eight bases.
    pub fn new(kind: Kind, seed: u64) -> Self {
        let size = match kind {
            Kind::Cave => IVec2::new(96, 72),
            Kind::Ball => IVec2::new(88, 52),
            Kind::Race => IVec2::new(102, 68),
        };
        Self {
            kind,
            seed,
            size,
            bases: 8,
        }
    }

    /// The map's file. A ship can fly from any of its bases to any other.
    ///
    /// # Errors
    /// The size or the number of bases is out of range, or the one is too small for the other.
    pub fn map_text(&self) -> Result<String, Error> {
        const TRIES: usize = 20;
        if self.size.cmplt(Self::LEAST_SIZE).any() || self.size.max_element() > MAX_SIDE {
            return Err(Error::Size(self.size));
        }
        if !Self::BASES.contains(&self.bases) {
            return Err(Error::Bases(self.bases));
        }
        let (make, rules, nouns): (fn(&Self, &mut Dice) -> _, _, _) = match self.kind {
            Kind::Cave => (cave::make, cave::RULES, cave::NOUNS),
            Kind::Ball => (ball::make, ball::RULES, ball::NOUNS),
            Kind::Race => (race::make, race::RULES, race::NOUNS),
        };
        let mut dice = Dice::new(self.seed, self.kind as u64);
        let title = format!("{} {}", dice.pick(&ADJECTIVES), dice.pick(&nouns));
        let ground = (0..TRIES).find_map(|_| make(self, &mut dice));
        let rows = ground.ok_or(Error::Crowded(self.bases))?.rows();
        let Self {
            kind, seed, bases, ..
        } = self;
        let (width, height) = self.size.into();
        let robots = (bases - 1).min(5);
        Ok(format!(
            "# xp-map new {kind} --seed {seed} --size {width}x{height} --bases {bases}\n\n\
             mapName: {title}\nmapAuthor: xp-map new, seed {seed}\n\
             mapWidth: {width}\nmapHeight: {height}\nmaxRobots: {robots}\n\n\
             {rules}\n{SOFT_WALLS}\n\
             mapData: \\multiline: EndOfMapdata\n{rows}EndOfMapdata\n"
        ))
    }
}

const ADJECTIVES: [&str; 16] = [
    "Amber", "Broken", "Cobalt", "Crooked", "Distant", "Echoing", "Frozen", "Granite", "Hidden",
    "Iron", "Lonely", "Midnight", "Restless", "Silent", "Sunken", "Winding",
];

const SOFT_WALLS: &str = "\
# A ship may touch a wall at any angle.
maxShieldedWallBounceSpeed: 60
maxShieldedPlayerWallBounceAngle: 180
maxUnshieldedPlayerWallBounceAngle: 180
";
