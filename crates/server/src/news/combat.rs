//! Deaths, hits and weapons that would not fire.

use xpilot_pilot::{Item, Nuclear, PilotId};
use xpilot_sim::{Cause, Crash, Denial, Event, Obstacle, Weapon, WeaponKind};

use super::labels::name_of;
use super::reporter::Reporter;

impl Reporter<'_> {
    pub(super) fn combat(&self, event: &Event) -> Option<String> {
        Some(match *event {
            Event::Killed { victim, ref cause } => self.death(victim, cause)?,
            Event::NukeLaunched { pilot, weapon } => {
                format!("{} has launched {}!", self.nick(pilot), describe(weapon))
            }
            Event::Absorbed { pilot, weapon, by } => {
                let (nick, credit) = (self.nick(pilot), self.credit("from", by));
                format!("{nick} survived {}{credit}.", describe(weapon))
            }
            Event::MineTripped {
                pilot,
                weapon,
                laid_by,
                controlled_by,
            } => {
                let link = laid_by.map_or("reprogrammed by", |_| "and reprogrammed by");
                let credit = self.credit("laid by", laid_by)
                    + &self.credit(link, controlled_by.filter(|&by| Some(by) != laid_by));
                format!("{} set off {}{credit}.", self.nick(pilot), describe(weapon))
            }
            Event::Stunned { pilot, by } => format!(
                "{} was stunned by a laser{}.",
                self.nick(pilot),
                self.credit("from", by)
            ),
            Event::Robbed {
                victim,
                by,
                item,
                amount,
            } => {
                let thief = by.map_or("A cannon", |by| self.nick(by));
                let loot = quantity(item, amount);
                format!("{thief} stole {loot} from {}.", self.nick(victim))
            }
            _ => return None,
        })
    }

    fn credit(&self, link: &str, by: Option<PilotId>) -> String {
        by.map(|by| format!(" {link} {}", self.nick(by)))
            .unwrap_or_default()
    }

    fn death(&self, victim: PilotId, cause: &Cause) -> Option<String> {
        let nick = self.nick(victim);
        let wonder = |by| match by == Some(victim) {
            true => " How strange!",
            false => "",
        };
        let blame =
            |what: &str, link, by| format!("{nick} {what}{}.{}", self.credit(link, by), wonder(by));
        Some(match *cause {
            Cause::Shot { by } => blame("was killed by a shot", "from", by),
            Cause::Weapon { weapon, by } if by.is_some() && weapon.kind == WeaponKind::Laser => {
                let credit = self.credit("by", by);
                format!("{nick} got roasted alive{credit}'s laser.{}", wonder(by))
            }
            Cause::Weapon { weapon, by } => {
                blame(&format!("was killed by {}", describe(weapon)), "from", by)
            }
            Cause::CannonFire { weapon, .. } if weapon.kind == WeaponKind::Laser => {
                format!("{nick} was burnt by a cannon's laser.")
            }
            Cause::CannonFire { .. } => format!("{nick} was hit by cannonfire."),
            Cause::Explosion { by } => blame("succumbed to an explosion", "from", by),
            Cause::Ball { by } => blame("was killed by a ball", "owned by", by),
            Cause::Asteroid => format!("{nick} was crushed by an asteroid."),
            Cause::RunOver { by } => format!("{} ran over {nick}.", self.nick(by)),
            // Both ships report it.
            Cause::Collision { with } if with < victim => return None,
            Cause::Collision { with } => format!("{nick} and {} crashed.", self.nick(with)),
            Cause::Crash {
                obstacle,
                how,
                head_first,
                ref pushers,
            } => {
                let manner = if head_first { " head first" } else { "" };
                let link = pushers.first().map_or("", |_| " with help from ");
                let (verb, thing) = (verb(obstacle, how), name_of(obstacle).to_lowercase());
                let pushers = self.nicks(pushers);
                format!("{nick} {verb}{manner} against a {thing}{link}{pushers}.")
            }
            Cause::SelfDestruct => format!("{nick} has committed suicide."),
            Cause::TeamBeaten => format!("{nick} went down with the team."),
            _ => format!("{nick} was destroyed."),
        })
    }
}

/// Who has caused a death, and with what.
pub(crate) fn blame(cause: &Cause) -> (Option<PilotId>, String) {
    let (by, what) = match *cause {
        Cause::Weapon { weapon, by } => return (by, describe(weapon)),
        Cause::Crash { obstacle, .. } => return (None, one(&name_of(obstacle).to_lowercase())),
        Cause::Shot { by } => (by, "a shot"),
        Cause::CannonFire { .. } => (None, "a cannon"),
        Cause::Explosion { by } => (by, "an explosion"),
        Cause::Ball { by } => (by, "a ball"),
        Cause::Asteroid => (None, "an asteroid"),
        Cause::RunOver { by } | Cause::Collision { with: by } => (Some(by), "a collision"),
        Cause::SelfDestruct => (None, "self-destruct"),
        Cause::TeamBeaten => (None, "the team's defeat"),
        _ => (None, "something unknown"),
    };
    (by, what.to_owned())
}

fn verb(obstacle: Obstacle, how: Crash) -> &'static str {
    match (obstacle, how) {
        (Obstacle::Wall, Crash::Trashed) => "was trashed",
        (Obstacle::Wall, Crash::Smacked) => "smacked",
        (Obstacle::Wall, Crash::Embedded) => "crashed",
        _ => "smashed",
    }
}

/// Such as `a mini nuclear torpedo`.
fn describe(Weapon { kind, modifiers }: Weapon) -> String {
    let noun = match kind {
        WeaponKind::Fragment => "debris",
        WeaponKind::Mine => "mine",
        WeaponKind::Bomb => "bomb",
        WeaponKind::Torpedo => "torpedo",
        WeaponKind::HeatSeeker => "heatseeker",
        WeaponKind::SmartMissile => "smart missile",
        WeaponKind::Laser => return "a laser".to_owned(),
        _ => return "a shot".to_owned(),
    };
    let is_modified = modifiers.velocity > 0 || modifiers.spread > 0 || modifiers.power > 0;
    let adjectives = [
        (is_modified, "modified "),
        (modifiers.minis > 0, "mini "),
        (modifiers.nuclear == Nuclear::Full, "full "),
        (modifiers.is_nuclear(), "nuclear "),
        (modifiers.implosion, "imploding "),
        (modifiers.cluster, "cluster "),
    ];
    let words = (adjectives.into_iter()).filter_map(|(applies, word)| applies.then_some(word));
    let name: String = words.chain([noun]).collect();
    match kind {
        WeaponKind::Fragment => name,
        _ => one(&name),
    }
}

fn one(noun: &str) -> String {
    match noun.starts_with(['a', 'e', 'i', 'E']) {
        true => format!("an {noun}"),
        false => format!("a {noun}"),
    }
}

fn quantity(item: Item, amount: i32) -> String {
    let noun = match item {
        Item::Fuel => return format!("{amount} fuel"),
        Item::WideAngle => "wide-angle gun",
        Item::RearShot => "rear gun",
        Item::Afterburner => "afterburner",
        Item::Cloak => "cloaking device",
        Item::Sensor => "sensor",
        Item::Transporter => "transporter",
        Item::Tank => "tank",
        Item::Mine => "mine",
        Item::Missile => "missile",
        Item::Ecm => "ECM",
        Item::Laser => "laser",
        Item::EmergencyThrust => "emergency thrust",
        Item::TractorBeam => "tractor beam",
        Item::Autopilot => "autopilot",
        Item::EmergencyShield => "emergency shield",
        Item::Deflector => "deflector",
        Item::Hyperjump => "hyperjump",
        Item::Phasing => "phasing device",
        Item::Mirror => "mirror",
        Item::Armor => "armor plate",
    };
    match amount {
        1 => one(noun),
        _ => format!("{amount} {noun}s"),
    }
}

pub(super) fn excuse(denial: Denial) -> String {
    match denial {
        Denial::TooFew { item, needed } => format!("A nuke takes {}.", quantity(item, needed)),
        Denial::TooLittleFuel { needed } => format!("You need {needed} fuel to launch that."),
        Denial::BaseMining => "You cannot lay a mine this near another's base.".to_owned(),
        Denial::TreasureNotSafe => "That does not count while your own ball is away.".to_owned(),
        Denial::NoFreeBase => "You can play on when your team has a free base.".to_owned(),
        _ => "You cannot do that now.".to_owned(),
    }
}
