//! How a wall throws a ship back in XPilot NG.

use glam::DVec2;
use xpilot_formats::options::Rules;

/// What becomes of the part of a velocity that runs along the wall. `playerWallBounceType` numbers them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Grip {
    /// It is braked like the part across.
    Braked,
    /// It loses a fixed share.
    Fixed,
    /// It loses more the steeper the blow is.
    Steepness,
    /// It loses in proportion to the blow, as with dry friction.
    Blow,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Rebound {
    grip: Grip,
    brake: f32,
    pub(crate) friction: f32,
}

impl Rebound {
    pub(crate) fn of_ships(rules: &Rules) -> Self {
        Self {
            grip: match rules.player_wall_bounce_type {
                1 => Grip::Fixed,
                2 => Grip::Steepness,
                3 => Grip::Blow,
                _ => Grip::Braked,
            },
            brake: rules.player_wall_bounce_brake_factor.clamp(0.0, 1.0),
            friction: rules.player_wall_friction.max(0.0),
        }
    }

    /// A mirror that keeps this share of the speed.
    pub(crate) fn even(brake: f32) -> Self {
        Self {
            grip: Grip::Braked,
            brake: brake.clamp(0.0, 1.0),
            friction: 0.0,
        }
    }

    /// What a wall with this unit normal makes of a velocity or a move.
    pub(crate) fn turn_back(self, vector: DVec2, normal: DVec2) -> DVec2 {
        let (brake, friction) = (f64::from(self.brake), f64::from(self.friction));
        let (across, along) = (vector.dot(normal), vector.dot(normal.perp()));
        let kept = match self.grip {
            Grip::Braked => along * brake,
            Grip::Fixed => along * (1.0 - friction).max(0.0),
            Grip::Steepness => {
                let steepness = vector.normalize_or_zero().dot(normal).abs();
                along * (1.0 - friction * steepness).max(0.0)
            }
            Grip::Blow => {
                let most = (1.0 - brake) * along.abs();
                along - (friction * (1.0 + brake) * across.abs()).min(most) * along.signum()
            }
        };
        normal.perp() * kept - normal * (across * brake)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_type_keeps_its_own_share_along_the_wall() {
        for (kind, incoming, along) in [
            (0, [3.0, -4.0], 1.5),
            (1, [3.0, -4.0], 2.25),
            (2, [3.0, -4.0], 2.4),
            (3, [3.0, -4.0], 1.5),
            (3, [-20.0, -4.0], -18.5),
        ] {
            let mut rules = Rules::for_polygons();
            rules.player_wall_bounce_type = kind;
            (
                rules.player_wall_bounce_brake_factor,
                rules.player_wall_friction,
            ) = (0.5, 0.25);
            let rebound = Rebound::of_ships(&rules);
            let outgoing = rebound.turn_back(incoming.into(), DVec2::Y);
            let expected = DVec2::new(along, 2.0);
            assert!(outgoing.abs_diff_eq(expected, 1e-9), "{kind}: {outgoing}");
        }
    }
}
