//! What a robot does for itself: finding fuel, items and foes.

use glam::Vec2;
use serde::{Deserialize, Serialize};
use xpilot_formats::map::{Post, Site};
use xpilot_motion::Surface;
use xpilot_motion::clicks::to_pixels;
use xpilot_pilot::view::{BeamKind, Object, ObjectKind, Station};
use xpilot_pilot::{Heading, Item, Key, PilotId};

use crate::driver::Driver;
use crate::map::{Goal, HALF_BLOCK};
use crate::senses::Senses;
use crate::ship::Manoeuvre;

/// Seconds after which a trip is given up.
const PATIENCE: u32 = 40;
/// Ticks that it spends on one item, and then goes without looking for another.
const GRAB: u32 = 70;

/// Pixels to its prey for each tick that it goes without a look at the radar.
const GLANCE: f32 = 50.0;

/// A place, and the tick at which it stops trying for it.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Trip {
    place: Vec2,
    until: u32,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Errands {
    station: Option<Trip>,
    stroll: Option<Trip>,
    prey: Option<Trip>,
    /// Ticks spent going for items, less those spent otherwise.
    greed: u32,
    sated: bool,
}

/// Draws from any station that it happens to pass.
pub(crate) fn top_up(driver: &mut Driver, senses: &Senses) {
    let hud = &senses.view.hud;
    let mut near = stations_in_view(senses)
        .filter(|&(place, fuel)| fuel > 0 && senses.distance_to(place) < Station::SURE_RANGE);
    // On a block map a station is a wall too, which is quicker to rule out.
    let may_be_near = senses.map.blocks().is_none()
        || senses.obstacles.room(senses.ship.position) < Station::SURE_RANGE - HALF_BLOCK;
    if may_be_near && hud.fuel.saturating_add(50) < hud.fuel_capacity && near.next().is_some() {
        (driver.keys).insist(Key::Refuel, senses.is_linked(BeamKind::Refuel));
    }
}

fn stations_in_view(senses: &Senses) -> impl Iterator<Item = (Vec2, u16)> {
    senses.view.stations.iter().filter_map(|station| {
        let site = senses.map.fuel_stations().get(usize::from(station.index))?;
        serves(site, senses).then(|| (to_pixels(site.position), station.fuel))
    })
}

fn serves(station: &Site, senses: &Senses) -> bool {
    !senses.rules.team_fuel || station.team == senses.obstacles.team
}

impl Errands {
    pub(crate) fn is_refuelling(&self) -> bool {
        self.station.is_some()
    }

    /// Goes to a station once it has less fuel than `low`, and stays until it has plenty.
    pub(crate) fn refuel(
        &mut self,
        low: f32,
        driver: &mut Driver,
        senses: &Senses,
    ) -> Option<Manoeuvre> {
        let now = senses.view.tick;
        if let Some(trip) = self.station {
            let dry = stations_in_view(senses).any(|(place, fuel)| place == trip.place && fuel < 5);
            if dry || now > trip.until {
                driver.navigator.shun(trip.place, now);
            }
        } else if senses.fuel() < low {
            let places = (senses.map.fuel_stations().iter())
                .filter(|site| serves(site, senses))
                .map(|site| to_pixels(site.position))
                .filter(|&place| !driver.navigator.shuns(place, now));
            self.station = senses.nearest(places).map(|place| Trip {
                place,
                until: now + senses.chart.ticks(PATIENCE),
            });
        }
        let trip = self.station.take().filter(|_| senses.fuel() < 3.0 * low)?;
        let manoeuvre = driver.travel(
            Goal::resting_within(Station::SURE_RANGE, trip.place),
            senses,
        )?;
        self.station = Some(trip);
        Some(manoeuvre)
    }

    /// Goes for an item in plain sight that is worth a detour of up to `reach` pixels. The last
    /// look was `ticks` ago.
    pub(crate) fn collect(&mut self, reach: f32, ticks: u32, senses: &Senses) -> Option<Manoeuvre> {
        let (ship, obstacles) = (&senses.ship, &senses.obstacles);
        let detour = |object: &Object| match object.kind {
            ObjectKind::Item(item) => senses.distance_to(object.position) / worth(item, senses),
            _ => f32::INFINITY,
        };
        let pack = (senses.view.objects.iter())
            .filter(|object| !self.sated && detour(object) < reach)
            .filter(|pack| {
                let way = senses.way_to(pack.position);
                obstacles.is_clear(ship.position, way, 20.0)
                    && obstacles.is_calm(ship.position, way, ship.thrust)
            })
            .min_by_key(|pack| detour(pack) as u32);
        self.greed = if pack.is_some() {
            self.greed.saturating_add(ticks)
        } else {
            self.greed.saturating_sub(ticks)
        };
        self.sated = self.greed > if self.sated { 0 } else { GRAB };

        let pack = pack?;
        let (towards, distance) = senses.way_to(pack.position).normalize_and_length();
        let speed = (3.0 + (ship.thrust * distance).sqrt() * 0.7).min(senses.talent.cruise);
        Some(ship.make_good(pack.velocity + towards * speed, senses.chart))
    }

    /// Makes for its `quarry` if it can tell where that is, and otherwise for the nearest foe.
    pub(crate) fn hunt(
        &mut self,
        quarry: Option<PilotId>,
        driver: &mut Driver,
        senses: &Senses,
    ) -> Option<Manoeuvre> {
        let now = senses.view.tick;
        if self.prey.is_none_or(|trip| now >= trip.until) {
            let open = |place: &Vec2| !driver.navigator.shuns(*place, now);
            let seen = senses.foes().find(|foe| Some(foe.pilot) == quarry);
            let is_locked = senses.view.hud.lock.map(|lock| lock.pilot) == quarry;
            let place = seen
                .map(|foe| foe.position)
                .or(senses.locked_place().filter(|_| is_locked))
                .filter(open)
                .or_else(|| senses.nearest(senses.foe_places().filter(open)));
            // A far foe is flown towards the same way wherever it has got to.
            self.prey = place.map(|place| Trip {
                place,
                until: now + (senses.distance_to(place) / GLANCE).min(40.0) as u32,
            });
        }
        driver.travel(Goal::beside(self.prey?.place), senses)
    }

    /// Shoots the nearest cannon that has it in its sights.
    pub(crate) fn silence_cannon(driver: &mut Driver, senses: &Senses) -> Option<Manoeuvre> {
        let is_aimed = |post: &Post| {
            let towards = senses.way_to(to_pixels(post.position)).normalize_or_zero();
            towards.dot(Heading::new(post.direction.into()).unit()) < -0.5
                && !senses.obstacles.is_ours(post.team)
        };
        let spots = (senses.view.cannons.iter().map(|it| usize::from(it.index)))
            .filter(|&index| senses.map.cannons().get(index).is_some_and(is_aimed))
            .filter_map(|index| senses.obstacles.weak_spot(Surface::Cannon(index)));
        driver.bombard(senses.nearest(spots)?, senses)
    }

    /// Wanders to bases and odd places, where foes and items may be found. One that wants no
    /// fight keeps to its neighbourhood.
    pub(crate) fn roam(&mut self, driver: &mut Driver, senses: &Senses) -> Option<Manoeuvre> {
        let now = senses.view.tick;
        let is_under_way = |trip: &Trip| now < trip.until && senses.distance_to(trip.place) > 100.0;
        let trip = self.stroll.take().filter(is_under_way).or_else(|| {
            let dice = &mut driver.dice;
            let mut any_way = || Vec2::new(dice.swing(), dice.swing()) * 700.0;
            // A place in plain sight takes little finding.
            let is_open = |&way: &Vec2| senses.obstacles.is_clear(senses.ship.position, way, 10.0);
            let tries = if driver.mood.merciful { 6 } else { 0 };
            let open = (0..tries).map(|_| any_way()).find(is_open);
            let way = open.unwrap_or_else(any_way);
            let nearby = (senses.ship.position + way).rem_euclid(senses.chart.size());
            let base = dice
                .any_of(senses.map.bases())
                .filter(|_| dice.chance(0.5) && !driver.mood.merciful);
            let place = base.map_or(nearby, |base| to_pixels(base.position));
            (base.is_some() || senses.obstacles.is_free(place, 0.0)).then(|| Trip {
                place,
                until: now + senses.chart.ticks(PATIENCE / 2),
            })
        })?;
        let manoeuvre = driver.travel(Goal::beside(trip.place), senses)?;
        self.stroll = Some(trip);
        Some(manoeuvre)
    }
}

/// From 0 to 1. Every item weighs something, so more of the same is worth less.
fn worth(item: Item, senses: &Senses) -> f32 {
    let hud = &senses.view.hud;
    let (first, enough) = match item {
        Item::Fuel if hud.fuel < 500 => return 1.0,
        Item::Fuel if hud.fuel < hud.fuel_capacity / 2 => return 0.6,
        Item::Fuel | Item::Autopilot => return 0.0,
        Item::Missile | Item::Armor | Item::EmergencyShield => (1.0, 8),
        Item::WideAngle | Item::Laser | Item::Afterburner => (1.0, 4),
        Item::Mine | Item::Ecm | Item::Hyperjump => (0.6, 4),
        _ => (0.5, 2),
    };
    if hud.items[item] < enough { first } else { 0.0 }
}
