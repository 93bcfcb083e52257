//! One line of advice at a time: the key that the pilot needs now.

use std::collections::HashMap;

use xpilot_client::controls::{Action, Controls};
use xpilot_formats::Map;
use xpilot_formats::map::{Mode, cell_at};
use xpilot_pilot::view::{Ball, BeamKind, Ship};
use xpilot_pilot::{Inventory, Item, Key, Meter};
use xpilot_scene::Situation;

/// Where the gauge turns red.
pub(crate) const LOW_FUEL: u16 = 100;
/// In pixels: the connector's reach on most maps.
const BALL_REACH: f32 = 120.0;
/// In seconds: how long a new kind of item is explained, and each step of the ball game.
const ITEM_LESSON: u32 = 6;
const BALL_LESSON: u32 = 20;

/// Words in which each `{}` stands for the next key.
type Tip = (&'static str, &'static [Key]);

/// Remembers what has been taught, so that a veteran is soon left in peace.
#[derive(Default)]
pub(crate) struct Coach {
    tick: u32,
    /// At the last tick, if the pilot was flying.
    items: Option<Inventory>,
    /// Picked up and not yet explained, oldest first.
    found: Vec<Item>,
    /// The ticks for which each lesson has been shown.
    taught: HashMap<&'static str, u32>,
}

impl Coach {
    pub(crate) fn advise(
        &mut self,
        situation: &Situation,
        map: &Map,
        controls: &Controls,
    ) -> Option<String> {
        let hud = &situation.view.hud;
        self.notice_items(hud.flying.then_some(hud.items));
        if let Some(item) = hud.selected_item {
            let name = about(item).0.split(':').next()?;
            return Some(format!(
                "{name}: {}",
                spell(("{} drops one", &[Key::LoseItem]), controls)?
            ));
        }
        let tip = (way_out(situation))
            .or_else(|| self.lesson(situation, map))
            .or_else(|| shield_tip(situation, controls));
        self.tick = situation.view.tick;
        spell(tip?, controls)
    }

    fn notice_items(&mut self, items: Option<Inventory>) {
        let before = std::mem::replace(&mut self.items, items);
        let (Some(before), Some(now)) = (before, items) else {
            return self.found.clear();
        };
        for (item, count) in now.held() {
            if count > before[item] && !self.found.contains(&item) {
                self.found.push(item);
            }
        }
        self.found.retain(|&item| now[item] > 0);
    }

    fn lesson(&mut self, situation: &Situation, map: &Map) -> Option<Tip> {
        let ball = ball_tip(situation, map).map(|tip| (tip, BALL_LESSON));
        let items = self.found.iter().map(|&item| (about(item), ITEM_LESSON));
        let (tip, _) = ball
            .into_iter()
            .chain(items)
            .find(|((words, _), seconds)| {
                self.taught.get(words).copied().unwrap_or(0) < seconds * situation.fps
            })?;
        *self.taught.entry(tip.0).or_default() += u32::from(situation.view.tick != self.tick);
        Some(tip)
    }
}

/// `None` if one of its actions has no key.
fn spell((words, keys): Tip, controls: &Controls) -> Option<String> {
    let mut pieces = words.split("{}");
    let mut line = pieces.next()?.to_owned();
    for (&key, piece) in keys.iter().zip(pieces) {
        let key = controls.bindings().keys(Action::Game(key)).next()?;
        line += &format!("{key}{piece}");
    }
    Some(line)
}

fn own_ship<'a>(situation: &Situation<'a>) -> Option<&'a Ship> {
    let mut ships = situation.view.ships.iter();
    ships.find(|ship| ship.pilot == situation.me)
}

/// For a state that may be puzzling. These are given every time.
fn way_out(situation: &Situation) -> Option<Tip> {
    let hud = &situation.view.hud;
    if hud.paused {
        return Some(("Press {} to fly again", &[Key::Pause]));
    }
    if hud.game_over {
        return Some((
            "{} and {} choose whom to watch",
            &[Key::LockPrev, Key::LockNext],
        ));
    }
    own_ship(situation)?;
    match hud.fuel {
        _ if hud
            .countdowns
            .iter()
            .any(|it| it.meter == Meter::SelfDestruct) =>
        {
            Some(("Press {} to call it off", &[Key::SelfDestruct]))
        }
        0 => Some((
            "No fuel: hold {} near a station, or {} to self-destruct",
            &[Key::Refuel, Key::SelfDestruct],
        )),
        1..LOW_FUEL => Some(("Low on fuel: hold {} near a red station", &[Key::Refuel])),
        _ => None,
    }
}

/// The gun needs a moment once the shield is down, so a mere tap would fire nothing.
fn shield_tip(situation: &Situation, controls: &Controls) -> Option<Tip> {
    (own_ship(situation)?.devices.shield && controls.shield_is_untouched()).then_some((
        "Hold {} to fire. Tap {} to lower the shield and save fuel",
        &[Key::FireShot, Key::Shield],
    ))
}

fn ball_tip(situation: &Situation, map: &Map) -> Option<Tip> {
    let ship = own_ship(situation).filter(|_| map.mode() == Mode::Teams)?;
    let view = situation.view;
    let is_within = |reach, place| map.grid().offset(ship.position, place).length() < reach;
    let me = situation.players.iter().find(|it| it.id == situation.me)?;
    let can_be_taken = |ball: &Ball| {
        let mut ours = map.treasures().iter().filter(|site| site.team == me.team);
        ball.towed_by.is_none()
            && is_within(BALL_REACH, ball.position)
            && !ours.any(|site| site.cell == cell_at(ball.position))
    };
    if view.balls.iter().any(|ball| ball.towed_by == Some(me.id)) {
        Some((
            "Swing the ball into your own treasure. {} lets go",
            &[Key::DropBall],
        ))
    } else if (view.beams.iter()).any(|it| it.kind == BeamKind::Connector && is_within(2.0, it.to))
    {
        Some((
            "Keep {} down, and fly away until the line is solid",
            &[Key::Connector],
        ))
    } else {
        (view.balls.iter().any(can_be_taken))
            .then_some(("Hold {} to take the ball", &[Key::Connector]))
    }
}

/// Its name, a colon, and its use.
fn about(item: Item) -> Tip {
    use Key::*;
    match item {
        Item::Fuel => ("Fuel: it goes straight into the tanks", &[]),
        Item::WideAngle => ("Wide angle: two more shots to the sides", &[]),
        Item::RearShot => ("Rear shot: one more shot behind you", &[]),
        Item::Afterburner => ("Afterburner: more thrust", &[]),
        Item::Cloak => ("Cloak: {} hides you", &[Cloak]),
        Item::Sensor => ("Sensor: helps you see through cloaks", &[]),
        Item::Transporter => ("Transporter: {} robs a ship nearby", &[Transporter]),
        Item::Tank => ("Tank: more fuel. {} drops it as a decoy", &[TankDetach]),
        Item::Mine => ("Mine: {} drops one, {} throws one", &[DropMine, DetachMine]),
        Item::Missile => (
            "Missile: {} follows your lock, {} seeks heat, {} flies straight",
            &[FireMissile, FireHeat, FireTorpedo],
        ),
        Item::Ecm => ("ECM: {} blinds ships and confuses missiles", &[Ecm]),
        Item::Laser => ("Laser: hold {} to fire", &[FireLaser]),
        Item::EmergencyThrust => ("Emergency thrust: {} switches it on", &[EmergencyThrust]),
        Item::TractorBeam => (
            "Tractor beam: {} pulls the locked ship, {} pushes it",
            &[TractorBeam, PressorBeam],
        ),
        Item::Autopilot => ("Autopilot: {} makes the ship hover", &[ToggleAutopilot]),
        Item::EmergencyShield => (
            "Emergency shield: {} switches it on or off",
            &[EmergencyShield],
        ),
        Item::Deflector => ("Deflector: pushes shots away. {} switches it", &[Deflector]),
        Item::Hyperjump => ("Hyperjump: {} takes you somewhere else", &[Hyperjump]),
        Item::Phasing => (
            "Phasing: {} lets you through walls for a moment",
            &[Phasing],
        ),
        Item::Mirror => ("Mirror: may reflect a laser", &[]),
        Item::Armor => ("Armor: takes one hit for you", &[]),
    }
}

#[cfg(test)]
mod tests;
