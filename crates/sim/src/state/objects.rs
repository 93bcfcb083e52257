//! Things in flight other than ships.

use glam::{IVec2, Vec2};
use serde::{Deserialize, Serialize};
use xpilot_formats::Map;
use xpilot_formats::map::Site;
use xpilot_motion::{Body, clicks};
use xpilot_pilot::{Heading, Item, LaserMode, PilotId, Step};

use super::bump::Bump;
use super::owner::{ObjectId, Owner};
use super::reuse::clone_by_field;
use super::shot::Shot;
use super::sparks::Sparks;
use super::warhead::Warhead;
use crate::ruleset::Ruleset;
use crate::stage::Stage;

/// Whatever walks all the lists names each of them, with no `..`, so that a new one does not compile
/// until it is dealt with everywhere.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Objects {
    pub(crate) last_id: ObjectId,
    pub(crate) shots: Vec<Shot>,
    pub(crate) sparks: Sparks,
    pub(crate) balls: Vec<Ball>,
    pub(crate) warheads: Vec<Warhead>,
    pub(crate) pulses: Vec<Pulse>,
    pub(crate) packs: Vec<Pack>,
    pub(crate) asteroids: Vec<Asteroid>,
    pub(crate) effects: Effects,
}

/// What is shown for a while after a device has acted. These touch nothing, and are no objects.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Effects {
    pub(crate) rings: Vec<EcmRing>,
    pub(crate) thefts: Vec<Theft>,
}

clone_by_field! {
    Objects { last_id, shots, sparks, balls, warheads, pulses, packs, asteroids, effects }
}
clone_by_field! { Effects { rings, thefts } }

impl Effects {
    /// Once a tick.
    pub(crate) fn fade(&mut self, tick: u32) {
        self.rings.iter_mut().for_each(|ring| ring.diameter /= 2);
        self.rings.retain(|ring| ring.diameter > 0);
        self.thefts.retain(|theft| tick < theft.until);
    }
}

impl Objects {
    pub(crate) fn count(&self) -> usize {
        let Self {
            last_id: _,
            shots,
            sparks,
            balls,
            warheads,
            pulses,
            packs,
            asteroids,
            effects: _,
        } = self;
        let weapons = shots.len() + warheads.len() + pulses.len();
        weapons + sparks.len() + balls.len() + packs.len() + asteroids.len()
    }

    pub(crate) fn put_balls_at_home(&mut self, stage: &Stage, rules: &Ruleset) {
        self.balls.clear();
        for treasure in 0..stage.sites.treasures.len() {
            (self.balls).extend(Ball::at_home(&mut self.last_id, treasure, stage, rules));
        }
    }

    /// Puts a new ball in the treasure that this one came from.
    pub(crate) fn replace_ball(&mut self, index: usize, stage: &Stage, rules: &Ruleset) {
        let old = &mut self.balls[index];
        *old = Ball::at_home(&mut self.last_id, old.treasure, stage, rules).unwrap_or(*old);
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Ball {
    pub(crate) id: ObjectId,
    pub(crate) body: Body,
    /// Its home, as an index into the map's treasures.
    pub(crate) treasure: usize,
    pub(crate) towed_by: Option<PilotId>,
    /// Who towed it last.
    pub(crate) owner: Option<PilotId>,
    /// The tick in which it was first picked up. It is weightless until then.
    pub(crate) loose_since: Option<u32>,
    /// It goes home at the end of this step.
    pub(crate) destroyed: bool,
    pub(crate) bump: Bump,
}

impl Ball {
    /// In pixels.
    pub(crate) const RADIUS: f32 = 10.0;

    /// `None` for a treasure that has no ball.
    fn at_home(
        last_id: &mut ObjectId,
        treasure: usize,
        stage: &Stage,
        rules: &Ruleset,
    ) -> Option<Self> {
        let rest = stage.sites.treasures[treasure].ball?;
        Some(Self {
            id: last_id.advance(),
            body: Body::new(rest, Vec2::ZERO, rules.ball_mass),
            treasure,
            towed_by: None,
            owner: None,
            loose_since: None,
            destroyed: false,
            bump: Bump::default(),
        })
    }

    pub(crate) fn home(&self, map: &Map) -> Site {
        map.treasures()[self.treasure]
    }

    pub(crate) fn is_loose(&self) -> bool {
        self.loose_since.is_some()
    }
}

/// A pulse of a laser.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Pulse {
    pub(crate) id: ObjectId,
    /// In clicks.
    pub(crate) tail: IVec2,
    pub(crate) heading: Heading,
    /// In pixels; cut short where it ends on something.
    pub(crate) length: f32,
    /// Ticks in which it is still to be tested.
    pub(crate) life: i32,
    pub(crate) owner: Owner,
    pub(crate) mode: LaserMode,
    /// It has been tested where it is, and moves on before the next test.
    pub(crate) lit: bool,
    pub(crate) reflected: bool,
    /// The step of each tick in which it moves. Being tested more often would make it hit more.
    pub(crate) step: u8,
}

impl Pulse {
    /// In the whole world.
    pub(crate) const MOST: usize = 320;
    /// In pixels, and in pixels a tick.
    pub(crate) const LENGTH: f32 = 85.0;
    pub(crate) const SPEED: f32 = 90.0;

    /// Where its tail is shown between its moves, in clicks.
    pub(crate) fn shown_tail(&self, stage: &Stage, step: Step) -> IVec2 {
        let pace = step.pace();
        let since = (step.index() + pace.steps() - self.step) % pace.steps();
        let ahead = clicks::from_pixels(self.velocity() * f32::from(since) * pace.share());
        clicks::confine(stage.extent(), self.tail + ahead)
    }

    pub(crate) fn velocity(&self) -> Vec2 {
        match self.life {
            1.. => self.heading.unit() * Self::SPEED,
            _ => Vec2::ZERO,
        }
    }
}

/// Items that lie about.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Pack {
    pub(crate) id: ObjectId,
    pub(crate) body: Body,
    pub(crate) item: Item,
    pub(crate) count: u8,
    /// Steps left; 0 once it is taken.
    pub(crate) life: i32,
    pub(crate) falls: bool,
    /// It shows as another kind in every tick.
    pub(crate) disguised: bool,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Asteroid {
    pub(crate) id: ObjectId,
    pub(crate) body: Body,
    /// From 1 to [`LARGEST`](Self::LARGEST).
    pub(crate) size: u8,
    /// Steps left, which damage also takes from.
    pub(crate) life: i32,
    pub(crate) shape: u8,
    /// Heading steps a tick.
    pub(crate) spin: f32,
}

impl Asteroid {
    pub(crate) const LARGEST: u8 = 4;
    /// In pixels, for each size.
    pub(crate) const REACH: f32 = 12.8;

    pub(crate) fn reach(&self) -> f32 {
        (Self::REACH * f32::from(self.size)).trunc()
    }

    /// How many of the smallest it ends as.
    pub(crate) fn weight(&self) -> usize {
        1 << (self.size - 1)
    }
}

/// What is seen of an ECM's burst; it halves each tick.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct EcmRing {
    pub(crate) centre: Vec2,
    pub(crate) diameter: u16,
    pub(crate) user: Option<PilotId>,
}

/// What is seen of a transporter's theft.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Theft {
    pub(crate) victim: PilotId,
    pub(crate) thief: Thief,
    pub(crate) until: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Thief {
    Pilot(PilotId),
    Cannon(usize),
}
