//! Aiming, and seeing what is about to hit.

use glam::Vec2;
use xpilot_pilot::view::{Ship, ShotKind};
use xpilot_pilot::{PilotId, View};

use crate::Chart;
use crate::helm::Craft;

/// Pixels from a ship's centre within which a shot hits, and within which another ship does.
const SHOT_HITS: f32 = 16.0;
const SHIP_HITS: f32 = 26.0;
/// Beyond this many ticks of flight a shot is too easily left behind.
const LONGEST_SHOT: f32 = 26.0;

/// Where to fire to meet a ship that keeps its course.
pub(crate) struct Aim {
    pub(crate) direction: Vec2,
    /// Pixels that the shot has to go.
    range: f32,
}

impl Aim {
    /// `None` if the shot cannot get there, or a wall or a friend is in its way.
    pub(crate) fn at(foe: &Ship, craft: &Craft, view: &View, chart: &Chart) -> Option<Self> {
        let rules = &chart.rules;
        let (gap, drift) = (
            chart.offset(craft.position, foe.position),
            foe.velocity - craft.velocity,
        );
        // A foe that holds itself up does not fall as the shot does; one that coasts falls with it.
        let drop = if rules.shots_gravity {
            chart.gravity(craft.position) * 0.35
        } else {
            Vec2::ZERO
        };
        let meeting = |ticks: f32| gap + drift * ticks - drop * ticks * ticks;
        let ticks = (0..4).fold(0.0, |ticks, _| meeting(ticks).length() / rules.shot_speed);
        if !(0.0..LONGEST_SHOT.min(rules.shot_life as f32)).contains(&ticks) {
            return None;
        }
        let (direction, range) = meeting(ticks).normalize_and_length();
        let path = gap + foe.velocity * ticks;
        let in_the_way = |friend: &Ship| {
            Pass::of(-chart.offset(craft.position, friend.position), path)
                .is_some_and(|pass| pass.ticks < 1.0 && pass.miss.length() < 2.0 * SHOT_HITS)
        };
        let endangers_friend = !rules.team_immunity
            && view
                .ships
                .iter()
                .any(|ship| ship.friend && in_the_way(ship));
        (!endangers_friend && chart.is_clear(craft.position, path, 2.0))
            .then_some(Self { direction, range })
    }

    /// Whether a shot fired now would pass within `slack` pixels of the foe's hull.
    pub(crate) fn is_on(&self, craft: &Craft, slack: f32) -> bool {
        let nose = craft.heading.unit();
        nose.dot(self.direction) > 0.0
            && nose.perp_dot(self.direction).abs() * self.range < SHOT_HITS + slack
    }
}

/// The nearest approach of something that is closing in.
pub(crate) struct Pass {
    pub(crate) ticks: f32,
    /// From the ship to where it passes.
    miss: Vec2,
    closing: Vec2,
}

impl Pass {
    fn of(gap: Vec2, closing: Vec2) -> Option<Self> {
        let ticks = -gap.dot(closing) / closing.length_squared();
        (ticks > 0.0).then(|| Self {
            ticks,
            miss: gap + closing * ticks,
            closing,
        })
    }

    /// The soonest shot or ship that is on its way to hit. `ticks` is then the time until it does.
    pub(crate) fn threat(me: PilotId, craft: &Craft, view: &View, chart: &Chart) -> Option<Self> {
        const MARGIN: f32 = 8.0;
        let harmful = chart.rules.allow_player_killing;
        let shots = view
            .shots
            .iter()
            .filter(|shot| harmful && shot.kind != ShotKind::Harmless);
        let ships = view
            .ships
            .iter()
            .filter(|ship| ship.pilot != me && !(ship.friend && chart.rules.team_immunity));
        let shots = shots.map(|shot| (shot.position, shot.velocity, SHOT_HITS));
        let ships = ships.map(|ship| (ship.position, ship.velocity, SHIP_HITS + MARGIN));
        shots
            .chain(ships)
            .filter_map(|(position, velocity, reach)| {
                let pass = Self::of(
                    chart.offset(craft.position, position),
                    velocity - craft.velocity,
                )?;
                (pass.miss.length() < reach + MARGIN).then(|| Self {
                    ticks: pass.ticks - reach / pass.closing.length(),
                    ..pass
                })
            })
            .min_by(|a, b| a.ticks.total_cmp(&b.ticks))
    }

    /// The direction that gets out of its way soonest.
    pub(crate) fn sidestep(&self) -> Vec2 {
        (-self.miss)
            .try_normalize()
            .unwrap_or_else(|| self.closing.perp().normalize_or_zero())
    }
}
