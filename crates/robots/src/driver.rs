//! The manoeuvres that every kind of task is made of.

use glam::Vec2;
use serde::{Deserialize, Serialize};
use xpilot_pilot::Key;

use crate::aim::Aim;
use crate::keys::KeyPresses;
use crate::map::Goal;
use crate::mood::{Dice, Mood};
use crate::navigator::Navigator;
use crate::senses::Senses;
use crate::ship::Manoeuvre;

/// Pixels from which it shoots at a cannon or a target.
const SIEGE_RANGE: f32 = 260.0;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Driver {
    pub(crate) keys: KeyPresses,
    pub(crate) navigator: Navigator,
    pub(crate) dice: Dice,
    pub(crate) mood: Mood,
    /// While it follows a route: the velocity that it wants now, and the ticks for which that will do.
    #[serde(skip)]
    pub(crate) cruising: Option<(Vec2, usize)>,
}

impl Driver {
    pub(crate) fn new(dice: Dice) -> Self {
        Self {
            keys: KeyPresses::default(),
            navigator: Navigator::default(),
            dice,
            mood: Mood::default(),
            cruising: None,
        }
    }

    /// Flies past the goals, and shoots its way through where it must. `None` if there is no way.
    pub(crate) fn follow(
        &mut self,
        goals: &[Goal],
        cruise: f32,
        senses: &Senses,
    ) -> Option<Manoeuvre> {
        let course = self
            .navigator
            .course(&senses.obstacles, &senses.ship, goals, cruise)?;
        self.cruising = Some((course.velocity, course.steady_for));
        let breach = course.blocker.and_then(|spot| self.bombard(spot, senses));
        let manoeuvre =
            breach.unwrap_or_else(|| senses.ship.make_good(course.velocity, senses.chart));
        Some(Manoeuvre {
            tight: course.tight,
            ..manoeuvre
        })
    }

    pub(crate) fn travel(&mut self, goal: Goal, senses: &Senses) -> Option<Manoeuvre> {
        self.follow(&[goal], senses.talent.cruise, senses)
    }

    /// Travels until the place is near and in sight, and then comes to rest there.
    pub(crate) fn settle_at(&mut self, place: Vec2, senses: &Senses) -> Option<Manoeuvre> {
        const APPROACH: f32 = 200.0;
        let (ship, way) = (&senses.ship, senses.way_to(place));
        if way.length() > APPROACH || !senses.obstacles.is_clear(ship.position, way, 10.0) {
            return self.travel(Goal::beside(place), senses);
        }
        Some(ship.make_good(way * 0.05, senses.chart))
    }

    /// Hangs still and shoots at a cannon or a target, if that is in range and in sight.
    pub(crate) fn bombard(&mut self, spot: Vec2, senses: &Senses) -> Option<Manoeuvre> {
        if senses.distance_to(spot) > SIEGE_RANGE {
            return None;
        }
        let aim = Aim::at_fixture(spot, senses)?.skewed(0.3 * self.mood.wobble);
        if aim.is_on(&senses.ship, 14.0) {
            self.fire(senses);
        }
        Some(Self::aim_while_moving(&aim, Vec2::ZERO, 3.0, senses))
    }

    /// Keeps its nose on the mark for as long as its velocity is within `slack` of the `wanted`.
    pub(crate) fn aim_while_moving(
        aim: &Aim,
        wanted: Vec2,
        slack: f32,
        senses: &Senses,
    ) -> Manoeuvre {
        let ship = &senses.ship;
        let shortfall = ship.shortfall(wanted, senses.chart);
        // Having turned away to thrust, it finishes the job before it turns back.
        let busy = senses.view.hud.thrusting
            && ship.heading.unit().dot(shortfall) > ship.thrust
            && ship.heading.unit().dot(aim.direction) < 0.8;
        if busy || shortfall.length() > slack.max(ship.thrust) {
            return ship.push(shortfall);
        }
        let manoeuvre = ship.point(aim.next_direction);
        let ahead = shortfall.dot((ship.heading + manoeuvre.turn).unit());
        Manoeuvre {
            thrust: ahead > ship.thrust,
            thrust_again: ahead > 2.0 * ship.thrust,
            ..manoeuvre
        }
    }

    /// With its gun, or where there are none, its laser.
    pub(crate) fn fire(&mut self, senses: &Senses) {
        // The last of the fuel is for flying.
        if senses.fuel() < 5.0 {
            return;
        }
        if senses.rules.max_player_shots == 0 {
            self.keys.insist(Key::FireLaser, false);
        } else if senses.rules.fire_repeat_rate > 0.0 {
            self.keys
                .insist(Key::FireShot, !senses.view.shots.is_empty());
        } else {
            self.keys.hammer(Key::FireShot);
        }
    }
}
