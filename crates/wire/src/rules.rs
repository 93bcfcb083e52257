//! The options that a client needs to predict flight, to count laps, and to say why a key does nothing.
//!
//! ```text
//! RULES: u8 n, n x (s name, s value), as a map would set them
//! ```
//!
//! On a polygon map the first name is `polygonMap`, which is no option.

use bytes::{Buf, BufMut};
use xpilot_formats::options::{self, Host, Rules};

use crate::codec::{Charset::Latin1, Get, Put, Result, SHORT};

const NAMES: &str = "\
    framesPerSecond gameSpeed stepsPerTick \
    gravity gravityAngle gravityPointSource gravityPoint gravityClockwise gravityAnticlockwise \
    friction blockFriction coriolis edgeBounce shipMass minItemMass allowShields cloakedExhaust \
    playerWallBounceBrakeFactor targetTeamCollision \
    maxObjectWallBounceSpeed objectWallBounceBrakeFactor objectWallBounceLifeFactor \
    shotsWallBounce ballsWallBounce shotsGravity shotSpeed shotMass shotLife fireRepeatRate \
    maxPlayerShots wideShotsUseMainGun selfImmunity \
    ballMass ballConnectorLength ballConnectorSpringConstant ballConnectorDamping \
    maxBallConnectorRatio connectorIsString \
    constantSpeed legacyMode ngControls fastAim afterburnerPowerMult playerWallBounceType \
    playerWallFriction turnPushPersistence turnGrip maxSparkWallBounceSpeed ballRadius \
    treasureCollisionKills specialBallTeam sparkSpeed thrustWidth useDebris \
    raceLaps allowSmartMissiles allowHeatSeekers allowTorpedoes shieldedMining \
    checkpointRadius ballrace ballraceConnected initialAfterburners initialEmergencyThrusts \
    initialFuel maxShieldedWallBounceSpeed maxUnshieldedWallBounceSpeed";

const POLYGON_MAP: &str = "polygonMap";

pub(crate) fn write(out: &mut Vec<u8>, rules: &Rules) {
    let specs = NAMES.split(' ').filter_map(options::find);
    let specs: Vec<_> = specs.filter(|spec| spec.acts_under(rules)).collect();
    let host = Host::default();
    out.put_u8(specs.len() as u8 + u8::from(rules.is_polygon_map));
    if rules.is_polygon_map {
        out.put_text(POLYGON_MAP, SHORT, Latin1);
        out.put_text("yes", SHORT, Latin1);
    }
    for spec in specs {
        out.put_text(spec.name(), SHORT, Latin1);
        out.put_text(&spec.get(rules, &host).to_string(), SHORT, Latin1);
    }
}

/// A later server may know more options or wider ranges. What we cannot use keeps its default.
pub(crate) fn read(input: &mut &[u8]) -> Result<Rules> {
    let mut rules = Rules::default();
    for _ in 0..input.try_get_u8()? {
        let name = input.get_text(SHORT, Latin1)?;
        let value = input.get_text(SHORT, Latin1)?;
        if name == POLYGON_MAP {
            rules = Rules::for_polygons();
        } else if let Some(setting) = options::find(&name).and_then(|spec| spec.parse(&value).ok())
        {
            rules.apply(&setting);
        }
    }
    Ok(rules)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_rules_of_a_polygon_map_arrive_as_such() {
        let (mut rules, mut bytes) = (Rules::for_polygons(), Vec::new());
        (rules.constant_speed, rules.fire_repeat_rate) = (0.5, 2.6);
        write(&mut bytes, &rules);
        assert_eq!(read(&mut &bytes[..]).unwrap(), rules);
    }

    #[test]
    fn every_name_is_that_of_a_rule_that_anyone_may_ask_for() {
        for name in NAMES.split(' ') {
            let spec = options::find(name).expect(name);
            assert!(spec.is_rule() && spec.is_listed(), "{name}");
        }
    }
}
