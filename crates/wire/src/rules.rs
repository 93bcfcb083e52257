//! The options that a client needs to predict flight.
//!
//! ```text
//! RULES: u8 n, n x (s name, s value), as a map would set them
//! ```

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
    maxBallConnectorRatio connectorIsString";

pub(crate) fn write(out: &mut Vec<u8>, rules: &Rules) {
    let specs: Vec<_> = NAMES.split(' ').filter_map(options::find).collect();
    let host = Host::default();
    out.put_u8(specs.len() as u8);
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
        if let Some(setting) = options::find(&name).and_then(|spec| spec.parse(&value).ok()) {
            rules.apply(&setting);
        }
    }
    Ok(rules)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_name_is_that_of_a_rule_that_anyone_may_ask_for() {
        for name in NAMES.split(' ') {
            let spec = options::find(name).expect(name);
            assert!(spec.is_rule() && spec.is_listed(), "{name}");
        }
    }
}
