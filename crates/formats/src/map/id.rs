//! Telling maps apart by what is on them. Two maps may share a name, and a renamed one is the same.

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::{Map, Role, Terrain, ThingKind};
use crate::options::{self, Host, Rules};

/// The rules that make a lap quicker or slower. The pace is not among them, since a ship flies alike
/// at each. Any change to this list, or to how a map is digested, orphans every stored record.
const LAP_RULES: &str = "\
    gravity gravityAngle gravityPointSource gravityPoint gravityClockwise gravityAnticlockwise \
    friction blockFriction coriolis edgeBounce shipMass minItemMass allowShields \
    playerWallBounceBrakeFactor maxShieldedWallBounceSpeed maxUnshieldedWallBounceSpeed \
    constantSpeed legacyMode ngControls afterburnerPowerMult playerWallBounceType playerWallFriction \
    checkpointRadius ballrace ballraceConnected initialAfterburners initialEmergencyThrusts initialFuel";

/// A digest of a map's walls and things, and of the rules of flight there.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct MapId(pub String);

impl MapId {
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
