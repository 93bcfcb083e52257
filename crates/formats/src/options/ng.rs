//! The names in polygon maps that the table does not have.

use super::value::{read_number, switch};
use super::{Spec, find, names};

/// Names that only XPilot NG has for options of the table. A block map that has one was made for a
/// server that ignored it.
const ALIASES: [(&str, &str); 4] = [
    ("kineticEnergyFuelDrain", SHOT_DRAIN),
    ("numRounds", "roundsToPlay"),
    ("robotUserName", "robotRealName"),
    ("tankUserName", "tankRealName"),
];

/// The one rule that NG lets a map set, and XPilot 4.5.5 does not.
pub(super) const SHOT_DRAIN: &str = "shotHitFuelDrainUsesKineticEnergy";

const FIXED: &str = "the game has no such setting";
const HOSTING: &str = "they concern the running of NG's own server";
pub(super) const FOR_BLOCKS: &str = "only for block maps, as in XPilot NG";
const DEAD: &str = "XPilot NG ignores them too";

/// NG's options that do nothing here: the reason, and each one's names with its default.
const IDLE: [(&str, &str); 2] = [
    (
        FIXED,
        "cannonKillScoreMult=0.25 laserRepeatRate|laserRepeat=2 \
         multipleConnectors|multipleBallConnectors=yes nukeDebrisLife=120 pulseLength=85 \
         pulseLife=6 pulseSpeed=90 zeroSumScoring|zeroSum=no",
    ),
    (
        HOSTING,
        "cellGetObjectsThreshold|cellThreshold=500 deadFramesPerSecond|deadFPS=0 ignoreMaxFPS=no \
         Log=no metaUpdateMaxSize=4096 playerLimit=0 polygonMode=no rankFileName= \
         rankWebpageCSS|rankCSS= rankWebpageFileName|rankWebpage= recordFileName= \
         recordFlushInterval|recordWait=0 recordMode=0 sound=yes teamcup=no teamcupMailAddress= \
         teamcupMatchNumber|match=0 teamcupName= teamcupScoreFileNamePrefix=",
    ),
];

/// Names in real polygon maps that NG no longer knows, or never knew.
const FORMER: &str =
    "allowrobotshields mapdata robottickspersecond silent teamcupstatport teamtargets turnpush";

/// The option that a polygon map means by this name.
pub(super) fn option(name: &str) -> Option<&'static Spec> {
    let mut aliases = ALIASES.iter();
    let alias = aliases.find(|(alias, _)| alias.eq_ignore_ascii_case(name));
    find(alias.map_or(name, |(_, ours)| ours))
}

/// What there is to say about a name that is no option of ours.
pub(super) enum Idle {
    /// Its value is the one that holds anyway.
    Harmless,
    Because(&'static str),
    Unknown,
}

pub(super) fn idle(name: &str, value: &str) -> Idle {
    let key = name.to_ascii_lowercase();
    if key.is_empty() {
        return Idle::Harmless;
    }
    for (reason, options) in IDLE {
        for (names, default) in options.split(' ').filter_map(|it| it.split_once('=')) {
            if names.split('|').any(|it| it.eq_ignore_ascii_case(name)) {
                return match is_same(value.trim(), default) {
                    true => Idle::Harmless,
                    false => Idle::Because(reason),
                };
            }
        }
    }
    match FORMER.split(' ').any(|former| former == key) || names::is_foreign(&key) {
        true => Idle::Because(DEAD),
        false => Idle::Unknown,
    }
}

fn is_same(value: &str, default: &str) -> bool {
    match read_number(default) {
        Some(number) => read_number(value) == Some(number),
        None => value == default || (switch(value).is_some() && switch(value) == switch(default)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_name_here_is_in_the_table_too() {
        let idle = IDLE.iter().flat_map(|(_, options)| options.split(' '));
        let idle = idle.flat_map(|it| it.split_once('=').unwrap().0.split('|'));
        for name in idle.chain(FORMER.split(' ')) {
            assert_eq!(option(name), None, "{name}");
        }
        for (alias, ours) in ALIASES {
            assert_eq!((find(alias), option(alias).unwrap().name()), (None, ours));
        }
    }
}
