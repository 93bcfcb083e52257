//! All that a robot has to go on in one tick.

use glam::Vec2;
use xpilot_formats::Map;
use xpilot_formats::map::Mode;
use xpilot_formats::options::Rules;
use xpilot_pilot::view::{BeamKind, Blip, Devices, Ship};
use xpilot_pilot::{Item, Meter, PilotId, View};

use crate::character::Talent;
use crate::map::{Chart, Obstacles};
use crate::ship::RobotShip;

pub(crate) fn is_running(meter: Meter, view: &View) -> bool {
    view.hud.countdowns.iter().any(|it| it.meter == meter)
}

pub(crate) struct Senses<'a> {
    pub(crate) id: PilotId,
    pub(crate) talent: &'a Talent,
    pub(crate) chart: &'a Chart,
    pub(crate) map: &'a Map,
    pub(crate) rules: &'a Rules,
    pub(crate) view: &'a View,
    pub(crate) obstacles: Obstacles<'a>,
    pub(crate) ship: RobotShip,
    pub(crate) devices: Devices,
    /// Where it has been told to go.
    pub(crate) destination: Option<Vec2>,
}

impl<'a> Senses<'a> {
    pub(crate) fn new(id: PilotId, talent: &'a Talent, obstacles: Obstacles<'a>) -> Self {
        let Obstacles { chart, view, .. } = obstacles;
        let ship = RobotShip::seen_in(view, chart, id, talent.turn_rate);
        let own = view.ships.iter().find(|ship| ship.pilot == id);
        Self {
            id,
            talent,
            chart,
            map: &chart.map,
            rules: &chart.rules,
            view,
            obstacles,
            ship,
            devices: own.map(|ship| ship.devices).unwrap_or_default(),
            destination: None,
        }
    }

    pub(crate) fn way_to(&self, place: Vec2) -> Vec2 {
        self.chart.offset(self.ship.position, place)
    }

    pub(crate) fn distance_to(&self, place: Vec2) -> f32 {
        self.way_to(place).length()
    }

    pub(crate) fn nearest(&self, places: impl Iterator<Item = Vec2>) -> Option<Vec2> {
        places.min_by_key(|&place| self.way_to(place).length_squared() as u32)
    }

    pub(crate) fn fuel(&self) -> f32 {
        self.view.hud.fuel.into()
    }

    pub(crate) fn has(&self, item: Item) -> bool {
        self.view.hud.items[item] > 0
    }

    /// Whether its gun can hurt a ship.
    pub(crate) fn is_armed(&self) -> bool {
        self.rules.max_player_shots > 0 && self.rules.allow_player_killing
    }

    /// Whether running into a ship can kill it, or push it into a wall. A push costs both of them fuel.
    pub(crate) fn can_ram(&self) -> bool {
        let rules = self.rules;
        rules.allow_player_crashes
            || rules.allow_player_bounces
                && rules.allow_player_killing
                && self.map.mode() != Mode::Race
                && self.fuel() > 4.0 * rules.player_collision_fuel_drain
    }

    /// The far ends of the beams of one kind that touch its ship.
    pub(crate) fn links(&self, kind: BeamKind) -> impl Iterator<Item = Vec2> {
        let beams = self.view.beams.iter().filter(move |beam| beam.kind == kind);
        beams
            .flat_map(|beam| [(beam.from, beam.to), (beam.to, beam.from)])
            .filter(|&(near, _)| self.distance_to(near) < 4.0)
            .map(|(_, far)| far)
    }

    pub(crate) fn is_linked(&self, kind: BeamKind) -> bool {
        self.links(kind).next().is_some()
    }

    pub(crate) fn is_towing(&self, pilot: PilotId) -> bool {
        self.view.balls.iter().any(|it| it.towed_by == Some(pilot))
    }

    /// Those in view.
    pub(crate) fn foes(&self) -> impl Iterator<Item = &'a Ship> + use<'a> {
        let (id, ships) = (self.id, self.view.ships.iter());
        ships.filter(move |ship| ship.pilot != id && !ship.friend)
    }

    /// Where friends or foes show on the radar.
    pub(crate) fn blips(&self, friend: bool) -> impl Iterator<Item = Vec2> + use<'a> {
        let is_wanted = move |blip: &&Blip| blip.size == Blip::SHIP && blip.friend == friend;
        (self.view.radar.iter().filter(is_wanted)).map(|blip| blip.position)
    }

    /// Where the compass points.
    pub(crate) fn locked_place(&self) -> Option<Vec2> {
        let (bearing, distance) = self.view.hud.lock?.bearing?;
        Some(self.ship.position + bearing.unit() * f32::from(distance))
    }

    /// Wherever a foe shows. The locked ship blinks on the radar, and the compass fills the gaps.
    pub(crate) fn foe_places(&self) -> impl Iterator<Item = Vec2> + use<'a> {
        let is_friend = |place| {
            let doubt = 0.1 * self.distance_to(place);
            self.blips(true)
                .any(|friend| self.chart.distance(friend, place) < doubt)
        };
        let locked = self.locked_place().filter(|&place| !is_friend(place));
        let seen = self.foes().map(|foe| foe.position);
        seen.chain(self.blips(false)).chain(locked)
    }

    /// How many friends are nearer to a place than it is.
    pub(crate) fn friends_nearer(&self, place: Vec2) -> usize {
        let own = self.distance_to(place);
        self.blips(true)
            .filter(|&friend| self.chart.distance(friend, place) < own)
            .count()
    }
}
