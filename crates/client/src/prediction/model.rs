//! The map and the rules, as flight needs them.

use std::sync::{Arc, OnceLock};

use xpilot_formats::Map;
use xpilot_formats::map::{GravityField, Mode, Team};
use xpilot_formats::options::Rules;
use xpilot_motion::{Blocks, Geometry, Physics, Surface};
use xpilot_pilot::{Pace, View};

#[derive(Debug)]
pub(super) struct FlightModel {
    pub(super) rules: Arc<Rules>,
    pub(super) physics: Physics,
    map: Arc<Map>,
    /// They take megabytes on a large map, and many clients never ask for them.
    blocks: OnceLock<Blocks>,
}

/// Who meets the walls.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Solidity {
    Ship(Option<Team>),
    PhasedShip,
    Shot,
    Ball,
}

impl FlightModel {
    pub(super) fn new(map: Arc<Map>, rules: Arc<Rules>) -> Self {
        Self {
            physics: Physics::new(&rules),
            rules,
            map,
            blocks: OnceLock::new(),
        }
    }

    pub(super) fn steps_a_second(&self) -> f64 {
        f64::from(self.rules.ticks_per_second()) * f64::from(Pace::of(&self.rules).steps())
    }

    pub(super) fn blocks(&self) -> &Blocks {
        self.blocks.get_or_init(|| {
            let gravity = GravityField::new(self.map.grid(), &self.rules);
            Blocks::new(Arc::new(self.map.with_gravity(gravity)))
        })
    }

    /// Where a wormhole leads, and whose a cannon is, only the server knows. So things pass them.
    pub(super) fn walls(&self, view: &View, mover: Solidity) -> impl Geometry {
        self.blocks().walls(move |surface| match surface {
            _ if mover == Solidity::PhasedShip => false,
            Surface::Edge | Surface::Wall => true,
            Surface::Wormhole(_) => false,
            Surface::Treasure(_) => mover != Solidity::Ball,
            Surface::Cannon(index) => {
                let mut standing = view.cannons.iter().filter(|cannon| cannon.standing);
                mover != Solidity::Ball
                    && self.map.mode() != Mode::Teams
                    && standing.any(|cannon| usize::from(cannon.index) == index)
            }
            Surface::Target(index) => {
                let team = self.map.targets()[index].team;
                let is_own = team.is_some() && mover == Solidity::Ship(team);
                view.targets.get(index).is_some_and(|it| it.standing)
                    && (self.rules.target_team_collision || !is_own)
            }
        })
    }
}
