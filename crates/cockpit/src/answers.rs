//! Why a key has done nothing. A server ignores such a key in silence, so the cockpit works it out:
//! at once where the instruments tell, and otherwise when the key's effect has failed to show.

use xpilot_client::Game;
use xpilot_client::controls::{Controls, WEAPONS};
use xpilot_formats::map::{BLOCK, Site};
use xpilot_motion::clicks;
use xpilot_pilot::view::{Ship, Station};
use xpilot_pilot::{Hud, Item, Key};

use crate::Button;
use crate::coach::{self, Advice, NO_FUEL, Tip};
use crate::kit::Kit;

/// In seconds: how long a key's answer is shown, and other words.
const ANSWER_TIME: u32 = 3;
const READING_TIME: u32 = 5;
/// In units: what an ECM, a transporter or a hyperjump burns.
const DEVICE_COST: u16 = 60;
/// In ticks: how long an effect may take beyond the round trip, and a blink of the autopilot's lamp.
const PATIENCE: u32 = 4;
const BLINK: u32 = 8;

const NO_LOCK: Tip = ("No lock: {} locks on the nearest enemy", &[Button::Lock]);

enum Answer {
    Tip(Tip),
    Lacking(Item),
    Words(String),
}

/// A key whose effect has yet to show.
struct Awaited {
    key: Key,
    before: Hud,
    until: u32,
}

#[derive(Default)]
pub(crate) struct Answers {
    /// With the tick at which it goes.
    shown: Option<(Answer, u32)>,
    awaited: Option<Awaited>,
    /// When the autopilot's lamp was last lit.
    lamp: Option<u32>,
}

impl Answers {
    pub(crate) fn tell(&mut self, words: &str, game: &Game) {
        self.show(Answer::Words(words.to_owned()), READING_TIME, game);
    }

    /// `keys` are all that one press has meant. It gets an answer only if none of them can work.
    pub(crate) fn hear(&mut self, keys: &[Key], game: &Game, kit: &Kit, controls: &Controls) {
        let Some(ship) = own_ship(game) else { return };
        let (tick, held) = (game.view.tick, controls.held());
        let stays_shielded = ship.devices.shield && held.contains(Key::Shield);
        let obstacle = |&key: &Key| obstacle(key, game, ship, kit, stays_shielded);
        if let Some(obstacles) = keys.iter().map(obstacle).collect::<Option<Vec<_>>>() {
            if let Some(first) = obstacles.into_iter().next() {
                self.show(first, ANSWER_TIME, game);
            }
        } else if let [key] = *keys {
            // With the autopilot on, the ship may be hovering, and the key ends that.
            let may_hover = key == Key::Pause && self.lamp.is_some_and(|lit| tick < lit + BLINK);
            let awaited = || {
                let trip = game.link.ping.unwrap_or_default().as_secs_f32() * game.tick_rate;
                let blink = if key == Key::Pause { BLINK } else { 0 };
                let (before, until) =
                    (game.view.hud.clone(), tick + trip as u32 + PATIENCE + blink);
                Awaited { key, before, until }
            };
            // With the compass off, a lock does not show.
            let is_unseen = kit.compass_is_off && key != Key::Pause;
            if excuse(key, game).is_some()
                && !may_hover
                && !is_unseen
                && !held.contains(Key::Reprogram)
            {
                self.awaited = Some(awaited());
            }
        }
    }

    /// To be told of each new view.
    pub(crate) fn follow(&mut self, game: &Game) {
        let (tick, hud) = (game.view.tick, &game.view.hud);
        if hud.autopilot_lamp {
            self.lamp = Some(tick);
        }
        self.shown.take_if(|it| tick >= it.1);
        self.awaited.take_if(|it| !hud.flying || it.has_worked(hud));
        let overdue = self.awaited.take_if(|it| tick >= it.until);
        if let Some(tip) = overdue.and_then(|it| excuse(it.key, game)) {
            self.show(Answer::Tip(tip), ANSWER_TIME, game);
        }
    }

    /// With `touch`, controls are named by their buttons.
    pub(crate) fn current(&self, controls: &Controls, touch: bool) -> Option<Advice> {
        Some(match &self.shown.as_ref()?.0 {
            // If the way out has no key, the reason still stands.
            Answer::Tip(tip) => Advice::of(*tip, None, controls, touch)
                .unwrap_or_else(|| Advice::plain(coach::subject(*tip), None)),
            &Answer::Lacking(item) => {
                let words = format!("{}: you have none aboard", coach::name(item));
                Advice::plain(&words, Some(item))
            }
            Answer::Words(words) => Advice::plain(words, None),
        })
    }

    fn show(&mut self, answer: Answer, seconds: u32, game: &Game) {
        self.shown = Some((answer, game.view.tick + seconds * u32::from(game.fps)));
    }
}

impl Awaited {
    fn has_worked(&self, hud: &Hud) -> bool {
        match self.key {
            Key::Pause => hud.autopilot_lamp,
            Key::FireMissile | Key::FireHeat | Key::FireTorpedo => {
                hud.items[Item::Missile] < self.before.items[Item::Missile]
            }
            _ => hud.modifiers != self.before.modifiers,
        }
    }
}

fn own_ship(game: &Game) -> Option<&Ship> {
    game.view.ships.iter().find(|ship| ship.pilot == game.me)
}

/// What the instruments show to be in the key's way.
fn obstacle(key: Key, game: &Game, ship: &Ship, kit: &Kit, is_shielded: bool) -> Option<Answer> {
    use Key::*;
    let (hud, map, rules) = (&game.view.hud, &game.map, game.rules());
    if let Some(item) = kit.lacks_for(key, hud) {
        return Some(Answer::Lacking(item));
    }
    let team = game.player(game.me).and_then(|me| me.team);
    // The ship flies on while the key is on its way.
    let is_within = |reach: f32, position| {
        let gap = (map.extent()).offset(ship.position, clicks::to_pixels(position));
        gap.length() <= reach + ship.velocity.length() * PATIENCE as f32
    };
    let is_near = |site: &Site| is_within(Station::RANGE, site.position);
    let is_towing = (game.view.balls.iter()).any(|ball| ball.towed_by == Some(game.me));
    let is_weapon = WEAPONS.contains(&key);
    let may_be_shielded =
        matches!(key, DropMine | DetachMine) && rules.is_some_and(|it| it.shielded_mining);
    let is_shieldless = rules.is_some_and(|it| !it.allow_shields) && !ship.devices.shield;
    let tip: Tip = match key {
        Thrust | FireShot | FireLaser | Shield if hud.fuel == 0 => NO_FUEL,
        Ecm | Transporter | Hyperjump if hud.fuel < DEVICE_COST => ("That takes 60 fuel", &[]),
        _ if ship.devices.phasing && (is_weapon || matches!(key, Ecm | Transporter | Refuel)) => {
            ("Not while phasing: {} ends it", &[Button::Phasing])
        }
        _ if is_weapon && is_shielded && !may_be_shielded => {
            ("Your shield is up: lower it with {}", &[Button::Shield])
        }
        Shield if is_shieldless => ("This map allows no shields", &[]),
        TractorBeam | PressorBeam if hud.lock.is_none() && !kit.compass_is_off => NO_LOCK,
        Refuel if map.fuel_stations().is_empty() => ("This map has no fuel stations", &[]),
        Refuel if !map.fuel_stations().iter().any(is_near) => {
            ("No fuel station is near: fly close to a red one", &[])
        }
        Refuel if hud.fuel >= hud.fuel_capacity => ("Your tanks are full", &[]),
        Repair
            if !map
                .targets()
                .iter()
                .any(|it| it.team == team && is_near(it)) =>
        {
            ("No target of your team is near", &[])
        }
        // XPilot NG does not say whether there are balls.
        Connector if !kit.has_balls && map.blocks().is_some() => ("This map has no balls", &[]),
        DropBall if !is_towing => ("You are towing no ball", &[]),
        ChangeHome
            if !(map.bases().iter())
                .any(|it| it.team == team && is_within(1.5 * BLOCK as f32, it.position)) =>
        {
            ("To make a base your home, fly on to it", &[])
        }
        SelectItem | LoseItem if hud.items.held().next().is_none() => ("You carry no items", &[]),
        _ => return None,
    };
    Some(Answer::Tip(tip))
}

/// Why the key has done nothing, if that should turn out to be so.
fn excuse(key: Key, game: &Game) -> Option<Tip> {
    use Key::*;
    let lock = game.view.hud.lock;
    let (smart, heat, torpedo) = (game.rules()).map_or((true, true, true), |it| {
        (
            it.allow_smart_missiles,
            it.allow_heat_seekers,
            it.allow_torpedoes,
        )
    });
    Some(match key {
        Pause => (
            "To pause, stop on your base. To hover, slow down away from it",
            &[],
        ),
        FireMissile if smart && lock.is_none() => NO_LOCK,
        FireMissile if smart && lock.is_some_and(|it| it.bearing.is_none()) => (
            "The locked ship is hidden: {} locks on another",
            &[Button::Lock],
        ),
        FireMissile if !smart && !torpedo => ("This map allows no smart missiles", &[]),
        FireHeat if !heat && !torpedo => ("This map allows no heat seekers", &[]),
        FireTorpedo if !torpedo => ("This map allows no torpedoes", &[]),
        LockClose | LockNextClose | LockNext | LockPrev if lock.is_none() => {
            ("There is no ship to lock on", &[])
        }
        LoadLock1 | LoadLock2 | LoadLock3 | LoadLock4 if lock.is_none() => {
            ("No lock is stored there", &[])
        }
        ToggleNuclear => ("This map allows no nuclear weapons", &[]),
        ToggleCluster => ("This map allows no cluster weapons", &[]),
        ToggleImplosion | ToggleVelocity | ToggleMini | ToggleSpread | TogglePower
        | ToggleLaser => ("This map does not allow that modifier", &[]),
        _ => return None,
    })
}
