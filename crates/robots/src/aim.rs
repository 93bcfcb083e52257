//! Where to point a gun.

use glam::Vec2;
use xpilot_pilot::view::Ship;

use crate::senses::Senses;
use crate::ship::RobotShip;

/// Pixels from a ship's centre within which a shot hits.
pub(crate) const SHIP_RADIUS: f32 = 16.0;
/// Beyond this many ticks of flight a shot is too easily left behind.
const LONGEST_SHOT: f32 = 26.0;

/// Where to fire to meet something that keeps its course.
#[derive(Clone, Copy)]
pub(crate) struct Aim {
    pub(crate) direction: Vec2,
    /// The same a tick from now, which is when a turn made now can be fired from.
    pub(crate) next_direction: Vec2,
    /// Pixels that the shot has to go.
    range: f32,
}

impl Aim {
    /// `None` if the shot cannot get there, or a wall or a friend is in its way.
    pub(crate) fn at_ship(foe: &Ship, senses: &Senses) -> Option<Self> {
        // A foe that holds itself up does not fall as the shot does; one that coasts falls with it.
        let (aim, path) =
            Self::solve(foe.position, foe.velocity * senses.talent.lead, 0.7, senses)?;
        (senses.obstacles.is_clear(senses.ship.position, path, 2.0)
            && !endangers_friend(path, senses))
        .then_some(aim)
    }

    /// The same for a cannon or a target. Where there are no guns, it is for a laser.
    pub(crate) fn at_fixture(spot: Vec2, senses: &Senses) -> Option<Self> {
        let (aim, path) = match senses.rules.max_player_shots > 0 {
            true => Self::solve(spot, Vec2::ZERO, 1.0, senses)?,
            false => (Self::laser(spot, Vec2::ZERO, senses), senses.way_to(spot)),
        };
        (senses.obstacles.is_in_sight(senses.ship.position, path)
            && !endangers_friend(path, senses))
        .then_some(aim)
    }

    /// A laser's pulse flies straight, and takes nothing of the ship's own speed.
    pub(crate) fn laser(position: Vec2, velocity: Vec2, senses: &Senses) -> Self {
        const PULSE_SPEED: f32 = 90.0;
        let gap = senses.way_to(position) - senses.ship.velocity;
        let meeting = gap + velocity * senses.talent.lead * gap.length() / PULSE_SPEED;
        let (direction, range) = meeting.normalize_and_length();
        let next_direction = (meeting + velocity - senses.ship.velocity).normalize_or_zero();
        Self {
            direction,
            next_direction,
            range,
        }
    }

    /// Also gives the shot's path over the ground. `fall` is the share of its fall to allow for.
    fn solve(position: Vec2, velocity: Vec2, fall: f32, senses: &Senses) -> Option<(Self, Vec2)> {
        const MUZZLE: f32 = 15.0;
        let (rules, ship) = (senses.rules, &senses.ship);
        let (gap, drift) = (senses.way_to(position), velocity - ship.velocity);
        let drop = senses.chart.shot_gravity(ship.position) * fall;
        let meeting = |ticks: f32| gap + drift * ticks - drop * senses.chart.flight.fall(ticks);
        let thrust = Vec2::X * ship.thrust * f32::from(senses.view.hud.thrusting);
        let muzzle = (senses.chart.flight).muzzle_velocity(Vec2::X * rules.shot_speed, thrust);
        let ticks_a_pixel = muzzle.x.recip();
        let ticks = (0..5).fold(0.0, |ticks, _| {
            (meeting(ticks).length() - MUZZLE).max(0.0) * ticks_a_pixel
        });
        let (direction, range) = meeting(ticks).normalize_and_length();
        let aim = Self {
            direction,
            next_direction: (meeting(ticks) + drift).normalize_or_zero(),
            range,
        };
        (0.0..LONGEST_SHOT.min(rules.shot_life as f32))
            .contains(&ticks)
            .then_some((aim, gap + velocity * ticks))
    }

    /// The same, off by about this many radians.
    pub(crate) fn skewed(self, radians: f32) -> Self {
        let skew = |direction: Vec2| (direction + direction.perp() * radians).normalize_or_zero();
        Self {
            direction: skew(self.direction),
            next_direction: skew(self.next_direction),
            ..self
        }
    }

    /// Whether a shot fired now would pass within `miss` pixels of the mark.
    pub(crate) fn is_on(&self, ship: &RobotShip, miss: f32) -> bool {
        let nose = ship.heading.unit();
        nose.dot(self.direction) > 0.0 && nose.perp_dot(self.direction).abs() * self.range < miss
    }
}

/// How near to the origin something comes that starts at `gap` and moves by `motion`.
#[inline]
pub(crate) fn nearest_pass(gap: Vec2, motion: Vec2) -> f32 {
    let share = (-gap.dot(motion) / motion.length_squared().max(1e-6)).clamp(0.0, 1.0);
    (gap + motion * share).length()
}

fn endangers_friend(path: Vec2, senses: &Senses) -> bool {
    let mut friends = senses.view.ships.iter().filter(|ship| ship.friend);
    !senses.rules.team_immunity
        && friends
            .any(|friend| nearest_pass(-senses.way_to(friend.position), path) < 2.0 * SHIP_RADIUS)
}
