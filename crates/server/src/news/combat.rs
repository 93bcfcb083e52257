//! Deaths, hits and weapons that would not fire.

use xpilot_pilot::{Item, Nuclear, PilotId};
use xpilot_sim::{Cause, Crash, Denial, Event, Obstacle, Weapon, WeaponKind};

use super::Reporter;
use super::labels::name_of;

impl Reporter<'_> {
    pub(super) fn combat(&self, event: &Event) -> Option<String> {
        Some(match *event {
            Event::Killed { victim, ref cause } => self.death(victim, cause)?,
            Event::NukeLaunched { pilot, weapon } => {
                format!("{} has launched {}!", self.nick(pilot), describe(weapon))
            }
            Event::Absorbed { pilot, weapon, by } => {
                format!(
                    "{} survived {}{}.",
                    self.nick(pilot),
                    describe(weapon),
                    self.credit("from", by)
                )
            }
            Event::MineTripped {
                pilot,
                weapon,
                laid_by,
                controlled_by,
            } => {
                let link = if laid_by.is_some() {
                    "and reprogrammed by"
                } else {
                    "reprogrammed by"
                };
                format!(
                    "{} set off {}{}{}.",
                    self.nick(pilot),
                    describe(weapon),
                    self.credit("laid by", laid_by),
                    self.credit(link, controlled_by.filter(|&by| Some(by) != laid_by))
                )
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
                format!(
                    "{thief} stole {} from {}.",
                    quantity(item, amount),
                    self.nick(victim)
                )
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
        let wonder = |by| {
            if by == Some(victim) {
                " How strange!"
            } else {
                ""
            }
        };
        let blame =
            |what: &str, link, by| format!("{nick} {what}{}.{}", self.credit(link, by), wonder(by));
        Some(match *cause {
            Cause::Shot { by } => blame("was killed by a shot", "from", by),
            Cause::Weapon {
                weapon,
                by: Some(by),
            } if weapon.kind == WeaponKind::Laser => {
                format!(
                    "{nick} got roasted alive by {}'s laser.{}",
                    self.nick(by),
                    wonder(Some(by))
                )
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
                let link = if pushers.is_empty() {
                    ""
                } else {
                    " with help from "
                };
                let (verb, thing) = (verb(obstacle, how), name_of(obstacle).to_lowercase());
                format!(
                    "{nick} {verb}{manner} against a {thing}{link}{}.",
                    self.nicks(pushers)
                )
            }
            Cause::SelfDestruct => format!("{nick} has committed suicide."),
            Cause::TeamBeaten => format!("{nick} went down with the team."),
            _ => format!("{nick} was destroyed."),
        })
    }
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
    let adjectives = [
        (
            modifiers.velocity > 0 || modifiers.spread > 0 || modifiers.power > 0,
            "modified ",
        ),
        (modifiers.minis > 0, "mini "),
        (modifiers.nuclear == Nuclear::Full, "full "),
        (modifiers.is_nuclear(), "nuclear "),
        (modifiers.implosion, "imploding "),
        (modifiers.cluster, "cluster "),
    ];
    let words = adjectives
        .into_iter()
        .filter_map(|(applies, word)| applies.then_some(word));
    let name: String = words.chain([noun]).collect();
    if kind == WeaponKind::Fragment {
        name
    } else {
        one(&name)
    }
}

fn one(noun: &str) -> String {
    let article = if noun.starts_with(['a', 'e', 'i', 'E']) {
        "an"
    } else {
        "a"
    };
    format!("{article} {noun}")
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
    if amount == 1 {
        one(noun)
    } else {
        format!("{amount} {noun}s")
    }
}

pub(super) fn excuse(denial: Denial) -> String {
    match denial {
        Denial::TooFew { item, needed } => format!("A nuke takes {}.", quantity(item, needed)),
        Denial::TooLittleFuel { needed } => format!("You need {needed} fuel to launch that."),
        Denial::BaseMining => "You cannot lay a mine this near another's base.".to_owned(),
        Denial::TreasureNotSafe => "That does not count while your own ball is away.".to_owned(),
        _ => "You cannot do that now.".to_owned(),
    }
}
