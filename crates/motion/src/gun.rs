//! When a ship's gun can fire, where its shots start, and how they push it back.

use glam::{IVec2, Vec2};
use xpilot_formats::Ship;
use xpilot_formats::map::Extent;
use xpilot_pilot::{Inventory, Item, Pace};

use crate::body::Body;
use crate::clicks;
use crate::craft::Craft;
use crate::physics::{Movement, Physics};

/// Heading steps between neighbouring shots of a volley, before the spread modifier.
const SPREAD: i32 = 3;

/// The steps until a gun that fires every `rate` ticks is ready, and the part of a step by which it is
/// then early. That lengthens the next wait, as `ahead`, so a rate between two steps holds on average.
pub fn reload(rate: f32, pace: Pace, ahead: f32) -> (u32, f32) {
    /// So that waits which add up to a whole step count as one.
    const ROUNDING: f64 = 1e-3;
    let wait = f64::from(ahead) + f64::from(rate) * f64::from(pace.steps());
    let whole = (wait + ROUNDING) as u32;
    (whole, (wait - f64::from(whole)).clamp(-1.0, 1.0) as f32)
}

/// The main gun's shot, the wide-angle pairs and the rear shots. Each has its point of the ship's
/// shape, and its heading steps to the left of the nose.
fn barrels<'a>(
    shape: &'a Ship,
    items: &Inventory,
    spread: u8,
    main_gun_too: bool,
) -> impl Iterator<Item = (IVec2, i32)> + use<'a> {
    let spread = SPREAD - i32::from(spread);
    let wide = (0..i32::from(items[Item::WideAngle])).flat_map(move |pair| {
        [(shape.left_guns(), 1), (shape.right_guns(), -1)].map(|(guns, side)| {
            let turn = pair as usize % (guns.len() + usize::from(main_gun_too)).max(1);
            let gun = guns.get(turn).copied().unwrap_or(shape.main_gun());
            (gun, side * (pair + 1) * spread)
        })
    });
    let count = i32::from(items[Item::RearShot]);
    let rear = (0..count).map(move |shot| {
        let fan = count - 1 - 2 * shot;
        let gun = match fan {
            1.. => in_turn(shape.right_rear_guns(), count / 2 - 1 - shot),
            0 => None,
            _ => in_turn(shape.left_rear_guns(), shot - (count + 1) / 2),
        };
        (gun.unwrap_or(IVec2::ZERO), 64 + fan * spread / 2)
    });
    let main = std::iter::once((shape.main_gun(), 0));
    main.chain(wide).chain(rear)
}

/// Guns take turns; `None` where the shape has none.
fn in_turn(guns: &[IVec2], turn: i32) -> Option<IVec2> {
    (turn as usize)
        .checked_rem(guns.len())
        .map(|index| guns[index])
}

impl Craft {
    /// Where something starts that leaves the ship from a `point` of its shape; `None` if that is
    /// beyond the world's edge.
    #[inline]
    pub fn fitting(&self, point: IVec2, physics: &Physics, extent: Extent) -> Option<IVec2> {
        let (centre, offset) = (self.body.position, self.heading.rotate(point));
        match physics.movement {
            Movement::Classic => clicks::beside(extent, centre, offset),
            Movement::Ng => Some(clicks::confine(extent, centre + clicks::nearest(offset))),
        }
    }

    /// What a shot or a missile takes over from the ship: its velocity, and the constant speed.
    #[inline]
    pub fn launch_velocity(&self, physics: &Physics) -> Vec2 {
        physics.with_constant_speed(self.body.velocity, self.engine)
    }

    /// The shots of one volley, where `spread` is the modifier. The ship takes the recoil of each as
    /// it is drawn, so a caller that can pay for only some takes no more. A muzzle beyond the world's
    /// edge gives none.
    pub fn volley(
        &mut self,
        shape: &Ship,
        items: &Inventory,
        spread: u8,
        physics: &Physics,
        extent: Extent,
    ) -> impl Iterator<Item = Body> {
        let barrels = barrels(shape, items, spread, physics.wide_shots_use_main_gun);
        barrels.filter_map(move |(gun, aside)| {
            let muzzle = self.fitting(gun, physics, extent)?;
            let launch = match aside {
                0 => self.aim(physics),
                _ => (self.heading + aside).unit(),
            };
            let launch = physics.with_constant_speed(launch * physics.shot_speed, self.engine);
            let shot = Body::new(muzzle, self.body.velocity + launch, physics.shot_mass);
            self.body.velocity -= launch * (physics.shot_mass / self.body.mass);
            Some(shot)
        })
    }
}
