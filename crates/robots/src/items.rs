//! Using items.

use serde::{Deserialize, Serialize};
use xpilot_pilot::view::{Object, ObjectKind};
use xpilot_pilot::{Item, Key, Meter, Modifiers, Nuclear, PilotId};

use crate::aim::SHIP_RADIUS;
use crate::driver::Driver;
use crate::duel::Duel;
use crate::senses::{Senses, is_running};
use crate::threats::{ThreatKind, Threats};

/// Fuel that is kept for flying, whatever weapons there are to spend it on.
const RESERVE: f32 = 200.0;
/// Ticks between one use of an item and the next.
const PAUSE: u32 = 14;
/// Pixels from which it is safe to use a nuke.
const NUKE_RANGE: f32 = 400.0;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct ItemUse {
    /// The ticks from which it may use the next weapon, and the next means of escape.
    armed_at: u32,
    wary_at: u32,
}

/// What is about to happen to the ship.
pub(crate) struct Danger<'a> {
    pub(crate) threats: &'a Threats,
    /// Something will hit it.
    pub(crate) struck: bool,
    /// It cannot stop short of a wall.
    pub(crate) doomed: bool,
}

/// Steps the lock along until it is on this pilot.
pub(crate) fn lock_on(pilot: PilotId, driver: &mut Driver, senses: &Senses) {
    if senses.view.hud.lock.is_none_or(|lock| lock.pilot != pilot) {
        let nearest = (senses.foes()).min_by_key(|foe| senses.distance_to(foe.position) as u32);
        driver.keys.tap(match nearest {
            Some(foe) if foe.pilot == pilot => Key::LockClose,
            _ => Key::LockNext,
        });
    }
}

impl ItemUse {
    /// Uses whichever weapon suits the moment.
    pub(crate) fn attack(&mut self, duel: &Duel, driver: &mut Driver, senses: &Senses) {
        if senses.fuel() < RESERVE || duel.foe.devices.emergency_shield {
            return;
        }
        let lock = senses.view.hud.lock;
        let locked =
            lock.is_some_and(|lock| lock.pilot == duel.foe.pilot && lock.bearing.is_some());
        if locked && senses.has(Item::TractorBeam) {
            match duel.distance {
                ..90.0 if !duel.is_ramming() => driver.keys.insist(Key::PressorBeam, false),
                170.0..250.0 => driver.keys.insist(Key::TractorBeam, false),
                _ => {}
            }
        }
        let modifiers = set_modifiers(duel, driver, senses);
        if senses.view.tick < self.armed_at {
            return;
        }
        let close_up =
            |item, range: f32, key| (senses.has(item) && duel.distance < range).then_some(key);
        let key = close_up(Item::Transporter, 180.0, Key::Transporter)
            .or_else(|| close_up(Item::Ecm, 200.0, Key::Ecm))
            .or_else(|| missile(duel, locked, driver, senses).filter(|_| modifiers))
            .or_else(|| is_by_own_mine(duel, senses).then_some(Key::DetonateMines))
            .or_else(|| mine(duel, senses));
        if let Some(key) = key {
            driver.keys.tap(key);
            self.armed_at = senses.view.tick + PAUSE;
        }
    }

    /// Leaves a mine at its post now and then, which a thief will have to get past.
    pub(crate) fn fortify(&mut self, driver: &mut Driver, senses: &Senses) {
        let mut objects = senses.view.objects.iter();
        let mined = objects.any(|it| matches!(it.kind, ObjectKind::Mine { .. }));
        let settled = senses.ship.velocity.length() < 2.0 && senses.view.tick >= self.armed_at;
        if settled
            && !mined
            && senses.has(Item::Mine)
            && senses.fuel() > RESERVE
            && senses.rules.team_immunity
        {
            driver.keys.tap(Key::DropMine);
            self.armed_at = senses.view.tick + 10 * PAUSE;
        }
    }

    /// Switches devices on as danger comes, and off as it goes.
    pub(crate) fn defend(&mut self, danger: &Danger, driver: &mut Driver, senses: &Senses) {
        let (devices, view) = (senses.devices, senses.view);
        let cunning = driver.mood.cunning;
        let mut switch = |key, is_on: bool, wanted: bool| {
            if is_on != wanted && (cunning || is_on) {
                driver.keys.tap(key);
            }
        };
        let is_near = |foe| senses.distance_to(foe) < 1200.0;
        let watched = || senses.fuel() > 2.0 * RESERVE && senses.foe_places().any(is_near);
        let may_cloak =
            senses.has(Item::Cloak) && (senses.rules.cloaked_shield || !senses.rules.allow_shields);
        switch(Key::Cloak, devices.cloak, may_cloak && watched());
        let in_a_fight =
            senses.fuel() > RESERVE && (senses.foes().next().is_some() || danger.struck);
        let may_deflect = senses.has(Item::Deflector);
        switch(Key::Deflector, devices.deflector, may_deflect && in_a_fight);

        let boosting = is_running(Meter::EmergencyThrust, view);
        let needs_boost = if boosting {
            senses.ship.velocity.length() > 8.0
        } else {
            danger.doomed && senses.has(Item::EmergencyThrust)
        };
        switch(Key::EmergencyThrust, boosting, needs_boost);
        // Its charge runs down only while the shield is up, so it can stay on.
        if senses.has(Item::EmergencyShield) && !is_running(Meter::EmergencyShield, view) {
            switch(Key::EmergencyShield, false, true);
        }
        if devices.phasing
            && !danger.struck
            && senses.obstacles.is_free(senses.ship.position, SHIP_RADIUS)
        {
            switch(Key::Phasing, true, false);
        }

        if let Some(key) = escape(danger, senses).filter(|_| cunning && view.tick >= self.wary_at) {
            driver.keys.tap(key);
            self.wary_at = view.tick + PAUSE;
        }
    }
}

pub(crate) fn can_shield(senses: &Senses) -> bool {
    senses.fuel() > 0.0
        && (senses.rules.allow_shields || is_running(Meter::EmergencyShield, senses.view))
}

/// An item that gets it out of this danger.
fn escape(danger: &Danger, senses: &Senses) -> Option<Key> {
    let helpless =
        danger.struck && !can_shield(senses) && !senses.has(Item::Armor) && !senses.devices.phasing;
    let affordable = senses.fuel() > 100.0;
    let options = [
        (Item::Phasing, Key::Phasing, helpless),
        (Item::Hyperjump, Key::Hyperjump, helpless && affordable),
        (
            Item::Ecm,
            Key::Ecm,
            affordable && danger.threats.any_within(200.0, ThreatKind::SmartMissile),
        ),
        // A released tank draws heat seekers after it.
        (
            Item::Tank,
            Key::TankDetach,
            senses.fuel() > 3.0 * RESERVE
                && danger.threats.any_within(350.0, ThreatKind::HeatSeeker),
        ),
    ];
    options
        .into_iter()
        .find(|&(item, _, called_for)| called_for && senses.has(item))
        .map(|(_, key, _)| key)
}

fn missile(duel: &Duel, locked: bool, driver: &mut Driver, senses: &Senses) -> Option<Key> {
    let (rules, ship) = (senses.rules, &senses.ship);
    let ahead = ship.heading.unit().dot(senses.way_to(duel.foe.position)) > 0.9 * duel.distance;
    if !senses.has(Item::Missile)
        || !ahead
        || duel.distance < 130.0
        || duel.foe.devices.shield && !driver.mood.spiteful
    {
        return None;
    }
    // A heat seeker takes the nearest engine, which must not be a friend's.
    let alone = !senses.view.ships.iter().any(|ship| ship.friend);
    let drift = (duel.foe.velocity - ship.velocity).length();
    let options = [
        (
            Key::FireTorpedo,
            rules.allow_torpedoes
                && duel.distance < 300.0
                && drift < 8.0
                && duel.aim.is_some_and(|aim| aim.is_on(ship, 40.0)),
        ),
        (Key::FireMissile, rules.allow_smart_missiles && locked),
        (
            Key::FireHeat,
            rules.allow_heat_seekers && alone && duel.foe.velocity.length() > 3.0,
        ),
    ];
    let &(key, suits) = driver.dice.any_of(&options)?;
    suits.then_some(key)
}

fn mine(duel: &Duel, senses: &Senses) -> Option<Key> {
    let towards = senses.way_to(duel.foe.position).normalize_or_zero();
    let (own, theirs) = (
        senses.ship.velocity.dot(towards),
        -duel.foe.velocity.dot(towards),
    );
    match duel.distance {
        _ if !senses.has(Item::Mine) => None,
        280.0.. if own > 6.0 && own > 0.9 * senses.ship.velocity.length() => Some(Key::DetachMine),
        180.0.. if own < -2.0 && theirs > 2.0 => Some(Key::DropMine),
        _ => None,
    }
}

/// Works the modifier keys towards what suits the range, and tells whether they are there.
fn set_modifiers(duel: &Duel, driver: &mut Driver, senses: &Senses) -> bool {
    let (rules, items) = (senses.rules, &senses.view.hud.items);
    let now = Modifiers::parse(&senses.view.hud.modifiers);
    let missiles = i32::from(items[Item::Missile]);
    let nuke = rules.allow_nukes
        && (1..=missiles).contains(&rules.nuke_min_smarts)
        && duel.distance > NUKE_RANGE
        && senses.fuel() > RESERVE + 40.0 * missiles as f32;
    let level = |wanted: bool| u8::from(wanted && rules.allow_modifiers);
    let settings = [
        (
            Key::ToggleNuclear,
            now.nuclear == if nuke { Nuclear::On } else { Nuclear::Off },
        ),
        (
            Key::ToggleCluster,
            now.cluster == (rules.allow_clusters && missiles > 0),
        ),
        // Two halves are as deadly as a whole, and harder to dodge.
        (Key::ToggleMini, now.minis == level(missiles > 0)),
        (Key::TogglePower, now.power == level(missiles > 0)),
        (
            Key::ToggleSpread,
            now.spread == level(items[Item::WideAngle] > 1),
        ),
    ];
    let wrong = settings.into_iter().filter(|&(_, is_right)| !is_right);
    wrong.map(|(key, _)| driver.keys.tap(key)).count() == 0
}

/// Whether the mine that the detonator would set off, its nearest, is by the foe and far from itself.
fn is_by_own_mine(duel: &Duel, senses: &Senses) -> bool {
    let is_own = |it: &&Object| matches!(it.kind, ObjectKind::Mine { harmless: true, .. });
    let own = senses.view.objects.iter().filter(is_own);
    (senses.nearest(own.map(|mine| mine.position))).is_some_and(|mine| {
        senses.chart.distance(mine, duel.foe.position) < 0.6 * senses.distance_to(mine).min(300.0)
    })
}
