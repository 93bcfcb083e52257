//! Which laps can be compared, and the fastest of them.

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use xpilot_formats::Map;
use xpilot_formats::map::{Role, Terrain, ThingKind};
use xpilot_formats::options::{self, Host, Rules};
use xpilot_wire::Badge;

use crate::Day;

/// How many pilots' laps a course keeps.
const MAX_LAPS: usize = 100;

/// The rules that make a lap quicker or slower. The pace is not among them, since a ship flies alike
/// at each. Any change to this list, or to how a map is digested, orphans every stored record.
const LAP_RULES: &str = "\
    gravity gravityAngle gravityPointSource gravityPoint gravityClockwise gravityAnticlockwise \
    friction blockFriction coriolis edgeBounce shipMass minItemMass allowShields \
    playerWallBounceBrakeFactor maxShieldedWallBounceSpeed maxUnshieldedWallBounceSpeed \
    constantSpeed legacyMode ngControls afterburnerPowerMult playerWallBounceType playerWallFriction \
    checkpointRadius ballrace ballraceConnected initialAfterburners initialEmergencyThrusts initialFuel";

/// A digest of a map's walls and things, and of the rules of flight there.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Course(pub(crate) String);

impl Course {
    /// An original server does not tell its `rules`, so its maps have records of their own.
    pub fn of(map: &Map, rules: Option<&Rules>) -> Self {
        let mut digest = Sha256::new();
        for number in numbers(map) {
            digest.update(number.to_le_bytes());
        }
        if let Some(grid) = map.blocks() {
            digest.update(String::from_iter(grid.cells().map(|it| it.1.symbol())));
        }
        if let Some(rules) = rules {
            let host = Host::default();
            digest.update(rules.ticks_per_second().to_le_bytes());
            for spec in LAP_RULES.split(' ').filter_map(options::find) {
                digest.update(format!("{};", spec.get(rules, &host)));
            }
        }
        Self(format!("{:x}", digest.finalize())[..24].to_owned())
    }

    pub fn digest(&self) -> &str {
        &self.0
    }
}

/// All but the blocks. Colours, textures and decoration on a polygon map do not count.
fn numbers(map: &Map) -> Vec<i32> {
    let (extent, size) = (map.extent(), map.extent().size());
    let mut numbers = vec![size.x, size.y, extent.wraps().into(), map.mode() as i32];
    if let Terrain::Polygons(terrain) = map.terrain() {
        for polygon in terrain.polygons.iter().filter(|it| it.role != Role::Decor) {
            let kind = match polygon.role {
                Role::FrictionArea(friction) => friction.to_bits() as i32,
                role => (role == Role::Wall).into(),
            };
            numbers.extend([kind, polygon.vertices.len() as i32]);
            numbers.extend(
                polygon
                    .vertices
                    .iter()
                    .flat_map(|it| it.position.to_array()),
            );
        }
        for thing in &terrain.things {
            let force = match thing.kind {
                ThingKind::Gravity { force, .. } => force,
                _ => 0.0,
            };
            numbers.extend([thing.position.x, thing.position.y, force.to_bits() as i32]);
        }
    }
    numbers.extend(
        map.checkpoints()
            .iter()
            .flat_map(|it| it.position.to_array()),
    );
    numbers
}

/// A pilot's fastest lap, as it is shown.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Lap {
    pub nick: String,
    /// Of the pilot's record.
    pub number: u32,
    pub millis: u32,
}

/// Of one course. The order and the types of its fields are the file's format.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Laps {
    pub(crate) last_flown: Day,
    /// Milliseconds and a badge, the fastest first.
    fastest: Vec<(u32, [u8; 32])>,
}

impl Laps {
    pub(crate) fn new(today: Day) -> Self {
        Self {
            last_flown: today,
            fastest: Vec::new(),
        }
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (u32, Badge)> {
        (self.fastest.iter()).map(|&(millis, badge)| (millis, Badge(badge)))
    }

    pub(crate) fn of(&self, badge: Badge) -> Option<u32> {
        Some(self.iter().find(|it| it.1 == badge)?.0)
    }

    /// Gives whether it is faster than all before it.
    pub(crate) fn add(&mut self, badge: Badge, millis: u32) -> bool {
        if self.of(badge).is_some_and(|best| best <= millis) {
            return false;
        }
        self.remove(badge);
        let index = self.fastest.partition_point(|it| it.0 <= millis);
        self.fastest.insert(index, (millis, badge.0));
        self.fastest.truncate(MAX_LAPS);
        index == 0
    }

    /// Gives whether the pilot had a lap.
    pub(crate) fn remove(&mut self, badge: Badge) -> bool {
        let before = self.fastest.len();
        self.fastest.retain(|it| it.1 != badge.0);
        self.fastest.len() < before
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_name_is_that_of_a_rule() {
        for name in LAP_RULES.split(' ') {
            assert!(options::find(name).expect(name).is_rule(), "{name}");
        }
    }
}
