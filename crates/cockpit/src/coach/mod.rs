//! One line of advice at a time: the key that the pilot needs now.

use std::collections::HashMap;

use glam::Vec2;
use xpilot_client::controls::Controls;
use xpilot_formats::Map;
use xpilot_formats::map::{BLOCK, Mode, Site, Team};
use xpilot_motion::clicks;
use xpilot_pilot::view::{Ball, BeamKind, Ship};
use xpilot_pilot::{Inventory, Item, Meter};
use xpilot_scene::Situation;

use crate::{Button, guide};

/// Where the gauge turns red.
pub(crate) const LOW_FUEL: u16 = 100;
/// In pixels: the connector's reach on most maps.
const BALL_REACH: f32 = 120.0;
/// In seconds: how long an item is explained at first and later on, and each step of the ball game.
const ITEM_LESSON: u32 = 6;
const ITEM_REMINDER: u32 = 2;
const BALL_LESSON: u32 = 20;

/// Words in which each `{}` stands for the next button, or its key.
pub(crate) type Tip = (&'static str, &'static [Button]);

pub(crate) const NO_FUEL: Tip = (
    "No fuel: hold {} near a station, or press {} to get a new ship",
    &[Button::Refuel, Button::SelfDestruct],
);

pub(crate) struct Advice {
    pub(crate) words: String,
    /// What it is about.
    pub(crate) item: Option<Item>,
    /// Those that it names.
    pub(crate) buttons: Vec<Button>,
}

impl Advice {
    pub(crate) fn plain(words: &str, item: Option<Item>) -> Self {
        Self {
            words: words.to_owned(),
            item,
            buttons: Vec::new(),
        }
    }

    /// With `touch`, controls are named by their buttons. `None` if one that is needed has no key.
    pub(crate) fn of(
        tip: Tip,
        item: Option<Item>,
        controls: &Controls,
        touch: bool,
    ) -> Option<Self> {
        let (mut pieces, buttons) = (tip.0.split("{}"), tip.1);
        let mut words = pieces.next()?.to_owned();
        for (button, piece) in buttons.iter().zip(pieces) {
            words += &match touch {
                true => format!("\"{}\"{piece}", button.label()),
                false => format!("{}{piece}", controls.labels(button.action()).next()?),
            };
        }
        Some(Self {
            words,
            item,
            buttons: buttons.to_vec(),
        })
    }
}

/// Remembers what has been taught, so that a veteran is soon left in peace.
#[derive(Default)]
pub(crate) struct Coach {
    tick: u32,
    /// At the last tick, if the pilot was flying.
    items: Option<Inventory>,
    /// Picked up and not yet explained, oldest first, each with the ticks that it is still due.
    found: Vec<(Item, u32)>,
    /// The ticks for which each lesson has been shown.
    taught: HashMap<&'static str, u32>,
}

impl Coach {
    /// With `touch`, controls are named by their buttons.
    pub(crate) fn advise(
        &mut self,
        situation: &Situation,
        map: &Map,
        controls: &Controls,
        touch: bool,
    ) -> Option<Advice> {
        let hud = &situation.view.hud;
        let ticks = u32::from(self.tick != situation.view.tick);
        self.tick = situation.view.tick;
        self.notice_items(hud.flying.then_some(hud.items), situation.fps);
        let advice = |tip, item| Advice::of(tip, item, controls, touch);
        if let Some(item) = hud.selected_item {
            let mut advice = advice((": {} drops one", &[Button::DropItem]), Some(item))?;
            advice.words.insert_str(0, name(item));
            return Some(advice);
        }
        if let Some(tip) = way_out(situation) {
            return advice(tip, None);
        }
        if let Some((item, due)) = self.found.first_mut() {
            *due = due.saturating_sub(ticks);
            let keyless = || Advice::plain(name(*item), Some(*item));
            return Some(advice(about(*item), Some(*item)).unwrap_or_else(keyless));
        }
        let lessons = [ball_tip(situation, map), treasure_tip(situation, map)];
        let lesson = lessons.into_iter().flatten().find(|(words, _)| {
            let taught = self.taught.entry(words).or_default();
            *taught += ticks;
            *taught <= BALL_LESSON * situation.fps
        });
        advice(lesson.or_else(|| shield_tip(situation, controls))?, None)
    }

    fn notice_items(&mut self, items: Option<Inventory>, fps: u32) {
        let before = std::mem::replace(&mut self.items, items);
        let (Some(before), Some(now)) = (before, items) else {
            return self.found.clear();
        };
        self.found.retain(|&(item, due)| now[item] > 0 && due > 0);
        for (item, count) in now.held() {
            if count > before[item] && self.found.iter().all(|found| found.0 != item) {
                let is_new = self.taught.insert(name(item), 0).is_none();
                let seconds = if is_new { ITEM_LESSON } else { ITEM_REMINDER };
                self.found.push((item, seconds * fps));
            }
        }
    }

    /// What a ship begins with on a new map was not picked up.
    pub(crate) fn change_map(&mut self) {
        self.items = None;
    }
}

/// The words before the colon.
pub(crate) fn subject((words, _): Tip) -> &'static str {
    words.split(':').next().unwrap_or_default()
}

pub(crate) fn name(item: Item) -> &'static str {
    subject(about(item))
}

/// For one who has paused a moment ago, and may not fly for so many seconds.
pub(crate) fn pause_countdown(seconds: f32) -> Advice {
    Advice::plain(&format!("You can fly again in {} s", seconds.ceil()), None)
}

fn own_ship<'a>(situation: &Situation<'a>) -> Option<&'a Ship> {
    let mut ships = situation.view.ships.iter();
    ships.find(|ship| ship.pilot == situation.me)
}

/// For a state that may be puzzling. These are given every time.
fn way_out(situation: &Situation) -> Option<Tip> {
    let hud = &situation.view.hud;
    if situation.is_game_over() {
        return None;
    }
    if hud.paused {
        return Some(("Press {} to fly again", &[Button::Resume]));
    }
    if hud.game_over {
        return Some((
            "{} and {} choose whom to watch",
            &[Button::Previous, Button::Next],
        ));
    }
    own_ship(situation)?;
    match hud.fuel {
        _ if hud
            .countdowns
            .iter()
            .any(|it| it.meter == Meter::SelfDestruct) =>
        {
            Some(("Press {} to call it off", &[Button::SelfDestruct]))
        }
        0 => Some(NO_FUEL),
        1..LOW_FUEL => Some(("Low on fuel: hold {} near a red station", &[Button::Refuel])),
        _ => None,
    }
}

fn shield_tip(situation: &Situation, controls: &Controls) -> Option<Tip> {
    (own_ship(situation)?.devices.shield && controls.shield_is_untouched()).then_some((
        "{} shoots. Tap {} to lower the shield and save fuel",
        &[Button::Fire, Button::Shield],
    ))
}

fn ball_tip(situation: &Situation, map: &Map) -> Option<Tip> {
    let ship = own_ship(situation).filter(|_| map.mode() == Mode::Teams)?;
    let view = situation.view;
    let is_within = |reach, place| map.extent().offset(ship.position, place).length() < reach;
    let me = situation.players.iter().find(|it| it.id == situation.me)?;
    let can_be_taken = |ball: &Ball| {
        ball.towed_by.is_none()
            && is_within(BALL_REACH, ball.position)
            && !is_at_home(ball, me.team, map)
    };
    if view.balls.iter().any(|ball| ball.towed_by == Some(me.id)) {
        let words = match guide::has_one_ball_for_all(map) {
            true => "Swing the ball into the enemy's goal. {} lets go",
            false => "Swing the ball into your own treasure. {} lets go",
        };
        Some((words, &[Button::DropBall]))
    } else if (view.beams.iter()).any(|it| it.kind == BeamKind::Connector && is_within(2.0, it.to))
    {
        Some((
            "Keep {} down, and fly away until the line is solid",
            &[Button::PickUpBall],
        ))
    } else {
        let words = match treasure_tip(situation, map) {
            Some(_) => "Hold {} to take the ball. Touching the treasure destroys you",
            None => "Hold {} to take the ball",
        };
        (view.balls.iter().any(can_be_taken)).then_some((words, &[Button::PickUpBall]))
    }
}

/// It looks like something to fly into. On a polygon map a ball's home is only a point.
fn treasure_tip(situation: &Situation, map: &Map) -> Option<Tip> {
    let ship = own_ship(situation).filter(|_| map.blocks().is_some())?;
    let is_ahead = |site: &Site| {
        let way = (map.extent()).offset(ship.position, clicks::to_pixels(site.position));
        way.length() < 2.5 * BALL_REACH && way.dot(ship.velocity) > 0.0
    };
    (map.treasures().iter().any(is_ahead))
        .then_some(("Keep off the treasure: touching it destroys you", &[]))
}

/// Whether it lies in a treasure of this team's. XPilot NG does not tell of those, so there a ball at
/// rest is taken to belong to the nearest base.
fn is_at_home(ball: &Ball, team: Option<Team>, map: &Map) -> bool {
    let distance = |place| {
        map.extent()
            .offset(clicks::to_pixels(place), ball.position)
            .length()
    };
    if map.treasures().is_empty() {
        let nearest = map
            .bases()
            .iter()
            .min_by_key(|base| distance(base.position) as u32);
        return ball.velocity == Vec2::ZERO && nearest.is_some_and(|base| base.team == team);
    }
    let mut ours = map.treasures().iter().filter(|site| site.team == team);
    ours.any(|site| distance(site.position) < BLOCK as f32 / 2.0)
}

/// Its name, a colon, and its use.
pub(crate) fn about(item: Item) -> Tip {
    use Button::*;
    match item {
        Item::Fuel => ("Fuel: it goes straight into the tanks", &[]),
        Item::WideAngle => ("Wide angle: two more shots to the sides", &[]),
        Item::RearShot => ("Rear shot: one more shot behind you", &[]),
        Item::Afterburner => ("Afterburner: more thrust", &[]),
        Item::Cloak => ("Cloak: {} hides you", &[Cloak]),
        Item::Sensor => ("Sensor: helps you see through cloaks", &[]),
        Item::Transporter => ("Transporter: {} robs a ship nearby", &[Transporter]),
        Item::Tank => ("Tank: more fuel. {} drops it as a decoy", &[DropTank]),
        Item::Mine => ("Mine: {} drops one, {} throws one", &[DropMine, ThrowMine]),
        Item::Missile => (
            "Missile: {} follows your lock, {} seeks heat, {} flies straight",
            &[Missile, HeatSeeker, Torpedo],
        ),
        Item::Ecm => ("ECM: {} blinds ships and confuses missiles", &[Ecm]),
        Item::Laser => ("Laser: hold {} to fire", &[Laser]),
        Item::EmergencyThrust => ("Emergency thrust: {} switches it on", &[EmergencyThrust]),
        Item::TractorBeam => (
            "Tractor beam: {} pulls the locked ship, {} pushes it",
            &[Tractor, Pressor],
        ),
        Item::Autopilot => ("Autopilot: {} makes the ship hover", &[Autopilot]),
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
