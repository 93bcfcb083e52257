//! The elements for things that stand at a point.

use super::element::Element;
use super::styles::Ids;
use crate::Diagnostic;
use crate::findings::{Findings, quoted};
use crate::map::check::{self, MAX_SMARTNESS, STRENGTH};
use crate::map::{Facing, Gravity, InitialItem, Mode, Role, Team, ThingKind, Wormhole};

/// XPilot NG's own number for no team, which its tools write.
const NO_TEAM: i32 = 0xffff;

pub(super) const WORMHOLES: [(&str, Wormhole); 4] = [
    ("normal", Wormhole::BothWays),
    ("in", Wormhole::Entrance),
    ("out", Wormhole::Exit),
    ("fixed", Wormhole::Fixed),
];

/// The types of `Grav`, in pairs. Both types of a pair act as its first kind if the force is
/// positive, and as its second if it is negative.
pub(super) const GRAVITIES: [[(&str, Gravity); 2]; 4] = [
    [("neg", Gravity::Attract), ("pos", Gravity::Repel)],
    [
        ("cwise", Gravity::Clockwise),
        ("acwise", Gravity::Anticlockwise),
    ],
    [
        ("up", Gravity::Current(Facing::Up)),
        ("down", Gravity::Current(Facing::Down)),
    ],
    [
        ("right", Gravity::Current(Facing::Right)),
        ("left", Gravity::Current(Facing::Left)),
    ],
];

/// `name` is the element's, in lower case. `None` if that is no thing's.
pub(super) fn read(
    name: &str,
    element: Element,
    mode: Mode,
    ids: &Ids,
    findings: &mut Findings,
) -> Option<ThingKind> {
    Some(match name {
        "base" => ThingKind::Base {
            direction: direction(element, findings),
            team: Some(base_team(element, findings)).filter(|_| mode == Mode::Teams),
            order: element.whole("order", findings).unwrap_or(0),
            items: Vec::new(),
        },
        "cannon" => ThingKind::Cannon {
            direction: direction(element, findings),
            team: team(element, findings),
            items: Vec::new(),
            smartness: None,
            shot_speed: None,
        },
        "fuel" => ThingKind::Fuel {
            team: team(element, findings),
        },
        "ball" => ThingKind::Ball {
            team: team(element, findings),
            style: ids.fills.named(element, "style", findings),
        },
        "target" => ThingKind::Target {
            team: team(element, findings),
        },
        "wormhole" => ThingKind::Wormhole(wormhole(element, findings)),
        "check" => ThingKind::Checkpoint,
        "itemconcentrator" => ThingKind::ItemConcentrator,
        "asteroidconcentrator" => ThingKind::AsteroidConcentrator,
        "grav" => gravity(element, findings),
        _ => return None,
    })
}

/// That of the polygons inside a thing, which has this number among its kind.
pub(super) fn role(kind: &ThingKind, number: u16) -> Option<Role> {
    match kind {
        ThingKind::Cannon { .. } => Some(Role::Cannon(number)),
        ThingKind::Target { .. } => Some(Role::Target(number)),
        ThingKind::Wormhole(_) => Some(Role::Wormhole(number)),
        _ => None,
    }
}

fn direction(element: Element, findings: &mut Findings) -> u8 {
    (element.whole("dir", findings)).map_or(Facing::Up.steps(), |it| it.rem_euclid(128) as u8)
}

pub(super) fn team(element: Element, findings: &mut Findings) -> Option<Team> {
    let number = element.whole("team", findings)?;
    if Team::new(number).is_none() && ![-1, NO_TEAM].contains(&number) {
        findings.push_with("out-of-range", || {
            let message = format!("team must be from 0 to 9, not {number}; this has no team");
            Diagnostic::warning("out-of-range", message).at(element.place_of("team"))
        });
    }
    Team::new(number)
}

fn base_team(element: Element, findings: &mut Findings) -> Team {
    let team = element.whole("team", findings).and_then(Team::new);
    team.unwrap_or_else(|| {
        findings.push_with("base-team", || {
            let message = "a `Base` needs a team from 0 to 9, even on a map without teams";
            Diagnostic::error("base-team", message).at(element.place_of("team"))
        });
        Team::ZERO
    })
}

fn wormhole(element: Element, findings: &mut Findings) -> Wormhole {
    let given = element.value("type").unwrap_or("normal");
    let known = WORMHOLES.iter().find(|it| it.0.eq_ignore_ascii_case(given));
    if known.is_none() {
        findings.push_with("bad-value", || {
            let given = quoted(given);
            let message = format!("type takes normal, in, out or fixed, not {given}; using normal");
            Diagnostic::warning("bad-value", message).at(element.place_of("type"))
        });
    }
    known.map_or(Wormhole::BothWays, |it| it.1)
}

fn gravity(element: Element, findings: &mut Findings) -> ThingKind {
    let given = element.value("type").unwrap_or_default();
    let is_named = |pair: &&[(&str, _); 2]| pair.iter().any(|it| it.0.eq_ignore_ascii_case(given));
    let pair = GRAVITIES.iter().find(is_named).unwrap_or_else(|| {
        findings.push_with("bad-gravity", || {
            let message = "a `Grav` needs a type: pos, neg, cwise, acwise, up, down, left or right";
            Diagnostic::error("bad-gravity", message).at(element.place_of("type"))
        });
        &GRAVITIES[0]
    });
    let force = element.number("force", STRENGTH, findings).unwrap_or(0.0) as f32;
    ThingKind::Gravity {
        kind: pair[usize::from(force.is_sign_negative())].1,
        force: force.abs(),
    }
}

/// Takes an `Option` inside a base or a cannon. Of two for the same thing, the last counts.
pub(super) fn set(post: &mut ThingKind, option: Element, findings: &mut Findings) {
    let given = option.value("name").unwrap_or_default().trim();
    let lower_case = given.to_ascii_lowercase();
    let (name, items, whose) = match post {
        ThingKind::Cannon {
            items,
            smartness,
            shot_speed,
            ..
        } => match lower_case.strip_prefix("cannon").unwrap_or(&lower_case) {
            "smartness" => {
                let value = option.number("value", 0..=MAX_SMARTNESS, findings);
                return *smartness = value.map(|it| it as u8);
            }
            "shotspeed" => {
                let value = option.number("value", STRENGTH, findings);
                return *shot_speed = value.map(|it| it as f32);
            }
            name => (name, items, "cannon"),
        },
        ThingKind::Base { items, .. } => (lower_case.as_str(), items, "base"),
        _ => return,
    };
    let Some(spec) = check::item_option(name) else {
        return findings.push_with("unknown-option", || {
            let message = format!(
                "a {whose} has no option {}, so it is ignored",
                quoted(given)
            );
            Diagnostic::warning("unknown-option", message).at(option.place_of("name"))
        });
    };
    items.retain(|item| item.option != spec.name());
    // In NG, -1 stands for the map's own amount.
    let count = option.number("value", -1..=i32::from(u16::MAX), findings);
    items.extend(count.filter(|&it| it >= 0.0).map(|count| InitialItem {
        option: spec.name().into(),
        count: count as u16,
    }));
}
