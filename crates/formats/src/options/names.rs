//! Finding an option by what someone typed.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use super::{Spec, table};
use crate::spelling;

/// Names in real maps that XPilot 4.5.5 ignores too: those of earlier versions and other servers.
const FOREIGN: &str = "\
    allowimplosionmodifiers allowminimodifiers allowpowermodifiers allowspreadmodifiers \
    allowvelocitymodifiers analyticalcollisiondetection asteroidscoring \
    fullframerate fullzeroframerate \
    itemfuelprob kineticenergyfueldrain losemass maxnuke numberofrounds numrounds \
    oneplayeronly playerminimumstartfuel pulsespeed robotsfilename rogueheatseaker \
    roguemissileprob teamcup teamzeropausing treatballaspoint";

/// More of the kind, and slips that map editors have spread, with the option that was meant.
const RENAMED: [(&str, &str); 15] = [
    ("allowplayerbounce", "allowPlayerBounces"),
    ("crashwithpayer", "allowPlayerCrashes"),
    ("crashwithplayer", "allowPlayerCrashes"),
    ("distinguishmissles", "distinguishMissiles"),
    ("dropitemonkill", "dropItemOnKillProb"),
    ("emcsreprogrammines", "ecmsReprogramMines"),
    ("initailecms", "initialECMs"),
    ("itempprobmult", "itemProbMult"),
    ("missleswallbounce", "missilesWallBounce"),
    ("nuclearclusterdamage", "nukeClusterDamage"),
    ("playerkillings", "allowPlayerKilling"),
    ("playershielding", "allowShields"),
    ("playerstartssheilded", "playerStartsShielded"),
    ("robotsleavelife", "robotLeaveLife"),
    ("wreckage", "useWreckage"),
];

/// Every option, by topic.
pub fn all() -> &'static [Spec] {
    static ROWS: LazyLock<Vec<Spec>> = LazyLock::new(table::rows);
    &ROWS
}

/// The option with this name or alias, in any case.
pub fn find(name: &str) -> Option<&'static Spec> {
    static INDEX: LazyLock<BTreeMap<String, &Spec>> = LazyLock::new(|| {
        all()
            .iter()
            .flat_map(|spec| {
                let keys = spec.names.iter().map(|name| name.to_ascii_lowercase());
                keys.map(move |key| (key, spec))
            })
            .collect()
    });
    INDEX.get(&name.to_ascii_lowercase()).copied()
}

/// The name or alias, of an option or among `others`, that `typo` was most likely meant to be.
pub fn nearest<'a>(typo: &str, others: &[&'a str]) -> Option<&'a str> {
    let mut names = others.to_vec();
    names.extend(all().iter().flat_map(|spec| spec.names));
    spelling::meant(typo, names.into_iter())
}

pub(super) fn is_foreign(key: &str) -> bool {
    FOREIGN.split(' ').any(|name| name == key) || successor(key).is_some()
}

pub(super) fn successor(key: &str) -> Option<&'static str> {
    let renamed = RENAMED.iter().find(|&&(old, _)| old == key);
    renamed.map(|&(_, today)| today)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_name_and_alias_leads_to_its_own_option() {
        for spec in all() {
            for name in spec.names {
                assert_eq!(find(&name.to_uppercase()), Some(spec));
                assert!(!is_foreign(&name.to_lowercase()));
            }
        }
    }

    #[test]
    fn successors_exist() {
        assert!(RENAMED.iter().all(|(_, today)| find(today).is_some()));
    }

    #[test]
    fn slips_find_their_name_and_nonsense_finds_none() {
        assert_eq!(nearest("gravty", &[]), Some("gravity"));
        assert_eq!(nearest("edge-wrap", &[]), Some("edgeWrap"));
        assert_eq!(nearest("mpa", &[]), Some("map"));
        assert_eq!(nearest("author", &[]), Some("mapAuthor"));
        assert_eq!(nearest("shipshap", &["shipShape"]), Some("shipShape"));
        assert_eq!(nearest("robbots", &[]), Some("robots"));
        assert_eq!(nearest("verison", &["version"]), Some("version"));
        assert_eq!(nearest("qqqqqq", &[]), None);
        assert_eq!(nearest("", &[]), None);
    }
}
