//! Noticing that a ship gets nowhere, and whether a new one is the only way on.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::mood::Age;
use crate::plan::Move;
use crate::senses::Senses;

/// Seconds that a ship may go nowhere before it tries for another goal, and before it blows itself up.
const STALLED: u32 = 15;
const STRANDED: u32 = 60;
/// Pixels within which a ship has gone nowhere.
pub(crate) const NOWHERE: f32 = 70.0;
/// The ticks that a self-destruct takes.
const COUNTDOWN: u32 = 150;

/// Where and at what age a ship was last seen to get anywhere.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Landmark(Vec2, u32);

/// What a spell of going nowhere calls for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Remedy {
    AnotherGoal,
    NewShip,
}

impl Landmark {
    /// A ship that `means_to_stay` is not stuck.
    pub(crate) fn watch(
        &mut self,
        age: Age,
        means_to_stay: bool,
        senses: &Senses,
    ) -> Option<Remedy> {
        if age.ticks == 0 || means_to_stay || senses.distance_to(self.0) > NOWHERE {
            *self = Self(senses.ship.position, age.ticks);
            return None;
        }
        let (chart, ticks) = (senses.chart, age.ticks.saturating_sub(self.1));
        let period = chart.ticks(STALLED).max(1);
        if ticks < period {
            return None;
        }
        // A ship that is walled in on a base would only come back to it. It gives up all the same
        // where lives are limited, since the round could not end otherwise.
        if ticks > chart.ticks(STRANDED)
            && (senses.rules.limited_lives || !chart.is_caged_base(senses.ship.position))
        {
            return Some(Remedy::NewShip);
        }
        (Age { ticks, ..age }.is_due(period)).then_some(Remedy::AnotherGoal)
    }
}

/// Whether a ship that has had no fuel for so many ticks should blow itself up. That takes long, so
/// it first waits for an end that is in sight, and leaves the kill to a foe who has earned it.
pub(crate) fn is_adrift_for_good(ticks: u32, senses: &Senses) -> bool {
    let is_under_fire = senses.foes().next().is_some() || !senses.view.shots.is_empty();
    ticks > COUNTDOWN || !(is_under_fire || drifts_into_a_wall(senses))
}

fn drifts_into_a_wall(senses: &Senses) -> bool {
    let mut ship = senses.ship;
    (0..COUNTDOWN).any(|_| {
        let from = ship.position;
        ship = ship.after(Move::default(), senses.chart);
        !senses.obstacles.is_clear(from, ship.position - from, 9.0)
    })
}
