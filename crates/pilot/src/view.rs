//! One moment of the world, as one pilot sees it.

use glam::{IVec2, Vec2};

use crate::{Heading, Hud, Item, PilotId, Step};

/// The rectangle that a pilot asks to see, centred on the ship.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Viewport {
    /// In pixels.
    pub size: IVec2,
    /// The share of sparks to show, out of [`Viewport::ALL_SPARKS`].
    pub sparks: u8,
}

impl Viewport {
    pub const ALL_SPARKS: u8 = 128;
    /// What the classic protocol allows for each side.
    pub const MIN_SIDE: i32 = 384;
    pub const MAX_SIDE: i32 = 1024;
}

impl Default for Viewport {
    fn default() -> Self {
        Self {
            size: IVec2::splat(768),
            sparks: 85,
        }
    }
}

/// Everything in sight after one step.
///
/// Positions are the world's own, inside the map: where it wraps, use
/// [`Extent::offset`](xpilot_formats::map::Extent::offset) from [`centre`](Self::centre).
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct View {
    /// Counts from 1, and may skip.
    pub tick: u32,
    /// The step of that tick which has just run.
    pub step: Step,
    /// The position of the ship that the view follows, which glides home after a death.
    pub centre: Vec2,
    pub velocity: Vec2,
    /// The rectangle that was searched, in pixels.
    pub size: IVec2,
    /// False where a server sent positions alone; unknown velocities are then zero.
    pub has_velocities: bool,
    /// Ticks of blindness left. While there are any, nothing else is seen.
    pub blinded: u8,
    pub hud: Hud,
    /// The pilot's own is among them while it flies.
    pub ships: Vec<Ship>,
    pub paused: Vec<Paused>,
    pub shots: Vec<Shot>,
    pub sparks: Vec<Spark>,
    pub balls: Vec<Ball>,
    pub beams: Vec<Beam>,
    pub objects: Vec<Object>,
    /// The whole map over; the pilot's own ship is left out.
    pub radar: Vec<Blip>,
    /// The fuel stations in sight.
    pub stations: Vec<Station>,
    /// The cannons in sight.
    pub cannons: Vec<Cannon>,
    /// Every target, since the radar shows them.
    pub targets: Vec<Target>,
    /// Every polygon that is not in its own style, in the map's order.
    pub restyled: Vec<Restyled>,
    /// The ships in sight that are about to appear on their bases.
    pub appearing: Vec<Appearing>,
}

impl View {
    /// How many steps of the game had run by then.
    pub fn steps(&self) -> u64 {
        let earlier_ticks = u64::from(self.tick.saturating_sub(1));
        earlier_ticks * u64::from(self.step.pace().steps()) + u64::from(self.step.index()) + 1
    }

    /// Empties the lists and keeps their memory, so that a view can be filled again each tick.
    pub fn clear(&mut self) {
        self.hud.countdowns.clear();
        self.ships.clear();
        self.paused.clear();
        self.shots.clear();
        self.sparks.clear();
        self.balls.clear();
        self.beams.clear();
        self.objects.clear();
        self.radar.clear();
        self.stations.clear();
        self.cannons.clear();
        self.targets.clear();
        self.restyled.clear();
        self.appearing.clear();
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ship {
    pub pilot: PilotId,
    pub position: Vec2,
    pub velocity: Vec2,
    pub heading: Heading,
    /// A team mate or an ally; not the viewer's own ship.
    pub friend: bool,
    pub devices: Devices,
}

/// What others can see running on a ship.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Devices {
    pub shield: bool,
    pub cloak: bool,
    pub emergency_shield: bool,
    pub phasing: bool,
    pub deflector: bool,
}

/// The marker of a paused pilot.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Paused {
    pub position: Vec2,
    /// Until the pilot may resume.
    pub ticks_left: u16,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Appearing {
    pub pilot: PilotId,
    /// Of the base.
    pub position: Vec2,
    pub ticks_left: f32,
}

/// The look of a polygon whose cannon or target is destroyed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Restyled {
    /// An index into the map's polygons.
    pub polygon: u16,
    /// An index into the map's fill styles.
    pub style: u8,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shot {
    pub position: Vec2,
    pub velocity: Vec2,
    pub kind: ShotKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ShotKind {
    Plain,
    /// It cannot hurt the viewer.
    Harmless,
    Nuclear,
}

/// Exhaust or debris.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spark {
    pub position: Vec2,
    pub velocity: Vec2,
    /// Ticks of life left, by which it cools.
    pub life: u8,
    /// From an afterburner, and so hotter.
    pub blue: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ball {
    pub position: Vec2,
    pub velocity: Vec2,
    pub towed_by: Option<PilotId>,
    /// On a polygon map, the fill style that colours it.
    pub style: Option<u8>,
}

/// A line between two things.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Beam {
    pub kind: BeamKind,
    pub from: Vec2,
    pub to: Vec2,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BeamKind {
    /// From a station to a ship, or from a ship to the target that it repairs.
    Refuel,
    /// From a ball to the ship that is about to tow it.
    Connector,
    Tractor,
    Transporter,
}

/// Anything else that is in flight.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Object {
    pub position: Vec2,
    pub velocity: Vec2,
    pub kind: ObjectKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ObjectKind {
    Item(Item),
    Mine {
        harmless: bool,
        owner: MineOwner,
    },
    /// The position is its nose.
    Missile {
        heading: Heading,
        length: u8,
    },
    Laser {
        heading: Heading,
        length: u16,
        harmless: bool,
    },
    Ecm {
        diameter: u16,
    },
    /// `size` is in 256ths of the full shape.
    Wreckage {
        shape: u8,
        size: u8,
        heading: Heading,
        deadly: bool,
    },
    /// `size` is from 1 to 4.
    Asteroid {
        shape: u8,
        size: u8,
        heading: Heading,
    },
    /// One that a hyperjump has opened for a while.
    Wormhole,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MineOwner {
    Unknown,
    /// Nobody's: it armed itself, or its owner has left.
    Expired,
    Pilot(PilotId),
}

/// A dot on the radar.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Blip {
    pub position: Vec2,
    /// 0 is a missile or a mine, 2 a ball and 3 a ship.
    pub size: u8,
    pub friend: bool,
}

impl Blip {
    pub const BALL: u8 = 2;
    pub const SHIP: u8 = 3;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Station {
    /// An index into the map's fuel stations.
    pub index: u16,
    pub fuel: u16,
}

impl Station {
    pub const FULL: u16 = 500;
    /// A ship can draw fuel within so many pixels of its centre.
    pub const RANGE: f32 = 90.0;
    /// The same with room to spare, since the rules measure from whole pixels.
    pub const SURE_RANGE: f32 = Self::RANGE - 2.0;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cannon {
    /// An index into the map's cannons.
    pub index: u16,
    pub standing: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Target {
    /// An index into the map's targets.
    pub index: u16,
    pub standing: bool,
    /// Out of [`Target::INTACT`].
    pub strength: u16,
}

impl Target {
    pub const INTACT: u16 = 64_000;
}
