//! The map and the rules, as flight needs them.

use std::sync::{Arc, OnceLock};

use xpilot_formats::Map;
use xpilot_formats::map::{GravityField, Mode, Team};
use xpilot_formats::options::Rules;
use xpilot_motion::{Geometry, Physics, Space, Surface};
use xpilot_pilot::{Pace, View};

#[derive(Debug)]
pub(super) struct FlightModel {
    pub(super) rules: Arc<Rules>,
    pub(super) physics: Physics,
    map: Arc<Map>,
    /// It takes megabytes on a large map, and many clients never ask for it.
    space: OnceLock<Space>,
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
            space: OnceLock::new(),
        }
    }

    pub(super) fn steps_a_second(&self) -> f64 {
        Pace::steps_a_second(&self.rules)
    }

    pub(super) fn space(&self) -> &Space {
        self.space.get_or_init(|| {
            let gravity = GravityField::of(&self.map, &self.rules);
            Space::new(Arc::new(self.map.with_gravity(gravity)))
        })
    }

    /// Where a wormhole leads, whose a cannon is and who last held a ball, only the server knows. So
    /// things pass wormholes, teams' cannons and ball targets.
    pub(super) fn walls(&self, view: &View, mover: Solidity) -> impl Geometry {
        self.space().walls(move |surface| match surface {
            _ if mover == Solidity::PhasedShip => false,
            Surface::Edge | Surface::Wall => true,
            Surface::Wormhole(_) | Surface::BallTarget(_) => false,
            Surface::Treasure(_) | Surface::BallArea => mover != Solidity::Ball,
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

#[cfg(test)]
mod tests {
    use xpilot_formats::options;
    use xpilot_wire::{Dialect, Extensions, Segment, StreamPacket, StreamReceiver, Version};

    use super::*;

    #[test]
    fn every_option_that_the_movement_core_reads_is_sent() {
        let dialect = Dialect::new(Version::POLYGONS, Some(Extensions::all()));
        let kinds = [Rules::default(), Rules::for_polygons()];
        let values = [["3", "yes"], ["0.75", "no"]];
        for (usual, values) in kinds
            .iter()
            .flat_map(|it| values.map(|values| (it, values)))
        {
            let mut rules = usual.clone();
            for spec in options::all() {
                let setting = values.iter().find_map(|value| spec.parse(value).ok());
                setting.into_iter().for_each(|it| rules.apply(&it));
            }
            let (mut data, mut stream) = (Vec::new(), StreamReceiver::new(dialect));
            StreamPacket::Rules(Arc::new(rules.clone())).write(&mut data, dialect);
            stream.accept(Segment {
                offset: 0,
                stamp: 0,
                data: &data,
            });
            let Ok(Some(StreamPacket::Rules(told))) = stream.next_packet() else {
                panic!("no rules");
            };
            assert_ne!(Physics::new(&rules), Physics::new(usual));
            assert_eq!(Physics::new(&told), Physics::new(&rules));
        }
    }
}
