//! What a robot wants, tick by tick.

use glam::{IVec2, Vec2};
use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;
use xpilot_formats::map::{Facing, Team, cell_at, centre_of};
use xpilot_pilot::view::{Blip, Ship};
use xpilot_pilot::{Handling, Input, Key, Keys, PilotId, View, Viewport};

use crate::combat::{Aim, Pass};
use crate::helm::{Action, Craft};
use crate::navigator::Navigator;
use crate::{Character, Chart};

/// Pixels a tick.
const CRUISE: f32 = 11.0;
/// The pixels that it likes to fight at.
const STAND_OFF: f32 = 230.0;
/// Ticks between its changes of mind in a fight.
const MOOD_TICKS: u32 = 12;
/// Pixels from a station's centre within which it asks for fuel.
const REFUEL_RANGE: f32 = 85.0;
/// Seconds after which an errand is given up.
const PATIENCE: u32 = 40;
/// Seconds that a ship may go nowhere before it blows itself up.
const STRANDED: u32 = 45;

/// Somewhere to go when no foe can be reached.
#[derive(Clone, Copy, Debug)]
struct Errand {
    place: Vec2,
    /// The station that it draws from there.
    station: Option<usize>,
    until: u32,
}

/// How it fights for the next moment. It is what keeps a robot beatable.
#[derive(Clone, Copy, Debug, Default)]
struct Mood {
    /// Radians that its aim is off by.
    wobble: f32,
    /// It notices shots.
    alert: bool,
    /// It spends shots on a shield.
    spiteful: bool,
    /// Which way it circles, from -1 to 1.
    circling: f32,
}

/// One robot pilot. The same seed and views give the same inputs.
#[derive(Debug)]
pub struct Robot {
    id: PilotId,
    team: Option<Team>,
    character: Character,
    quarry: Option<PilotId>,
    dice: Pcg32,
    navigator: Navigator,
    errand: Option<Errand>,
    mood: Mood,
    /// Ticks since it appeared.
    age: u32,
    /// Where and when it was last seen to get anywhere.
    landmark: (Vec2, u32),
}

impl Robot {
    /// What a robot's ship must be tuned to: it steers by pointer, a step to the pixel.
    pub fn handling(&self) -> Handling {
        Handling {
            power: 46.0 + f32::from(self.character.skill.clamp(1, 9)),
            turn_speed: 64.0,
            turn_resistance: 0.0,
        }
    }

    /// Makes one pilot its first choice of foe, as after a declaration of war or an ECM's order.
    pub fn hunt(&mut self, quarry: Option<PilotId>) {
        self.quarry = quarry;
    }

    /// What it must be shown.
    pub const VIEWPORT: Viewport = Viewport {
        size: IVec2::splat(Viewport::MAX_SIDE),
        sparks: 0,
    };

    pub fn new(id: PilotId, team: Option<Team>, character: Character, seed: u64) -> Self {
        Self {
            id,
            team,
            character,
            quarry: None,
            dice: Pcg32::new(seed, id.0.into()),
            navigator: Navigator::default(),
            errand: None,
            mood: Mood::default(),
            age: 0,
            landmark: (Vec2::ZERO, 0),
        }
    }

    /// Call this once a tick.
    pub fn fly(&mut self, chart: &Chart, view: &View) -> Input {
        let mut keys = Keys::NONE;
        if !view.hud.flying {
            (self.age, self.errand, self.landmark.1) = (0, None, 0);
            self.navigator.forget();
            return keys.into();
        }
        self.age += 1;
        if self.age % MOOD_TICKS == 1 {
            self.change_mood();
        }

        let craft = Craft::seen_in(view, chart);
        let threat = Pass::threat(self.id, &craft, view, chart).filter(|_| self.mood.alert);
        let can_shield = chart.rules.allow_shields && view.hud.fuel > 0;
        let mut wish = match self.foe_in_range(&craft, view, chart) {
            Some((foe, aim)) => self.fight(foe, &aim, &craft, chart, &mut keys),
            None => self.travel(&craft, view, chart, &mut keys),
        };
        if let Some(threat) = threat.as_ref().filter(|threat| threat.ticks < 9.0) {
            wish = craft.push(threat.sidestep());
        }
        let verdict = craft.vet(wish, chart);

        // The shield that a ship appears with comes down only after its key has been pressed.
        let endangered = verdict.brace || threat.is_some_and(|threat| threat.ticks < 2.0);
        if self.age == 1 || (can_shield && endangered) {
            keys.set(Key::Shield, true);
            keys.set(Key::FireShot, false);
        }
        keys.set(Key::Thrust, verdict.action.thrust);
        keys.set(
            Key::SelfDestruct,
            self.is_stranded(&craft, view, chart)
                && view.hud.countdowns.is_empty()
                && self.age.is_multiple_of(2),
        );
        Input {
            keys,
            pointer: -verdict.action.turn as i16,
        }
    }

    fn fraction(&mut self) -> f32 {
        (self.dice.next_u32() >> 8) as f32 / (1 << 24) as f32
    }

    fn any_of<T: Copy>(&mut self, choices: &[T]) -> Option<T> {
        choices
            .get((self.fraction() * choices.len() as f32) as usize)
            .copied()
    }

    fn change_mood(&mut self) {
        self.mood = Mood {
            wobble: 0.2 * (self.fraction() - 0.5),
            alert: self.fraction() < 0.6,
            spiteful: self.fraction() < 0.15,
            circling: 0.8 * self.mood.circling + 0.8 * (self.fraction() - 0.5),
        };
    }

    fn foe_in_range<'a>(
        &self,
        craft: &Craft,
        view: &'a View,
        chart: &Chart,
    ) -> Option<(&'a Ship, Aim)> {
        let refuelling = self.errand.is_some_and(|errand| errand.station.is_some());
        let foes = view.ships.iter().filter(|ship| {
            ship.pilot != self.id && !ship.friend && !(refuelling && ship.devices.shield)
        });
        let appeal = |foe: &Ship| {
            chart.offset(craft.position, foe.position).length()
                + if foe.devices.shield { 400.0 } else { 0.0 }
                - if self.quarry == Some(foe.pilot) {
                    400.0
                } else {
                    0.0
                }
        };
        foes.filter_map(|foe| Some((foe, Aim::at(foe, craft, view, chart)?)))
            .min_by(|a, b| appeal(a.0).total_cmp(&appeal(b.0)))
    }

    /// Keeps its distance and its nose on the foe, and fires when it bears.
    fn fight(
        &mut self,
        foe: &Ship,
        aim: &Aim,
        craft: &Craft,
        chart: &Chart,
        keys: &mut Keys,
    ) -> Action {
        self.navigator.forget();
        let worth_it = !foe.devices.shield || self.mood.spiteful;
        // Tapping is as fast as holding, and works where the gun does not repeat.
        keys.set(
            Key::FireShot,
            worth_it && aim.is_on(craft, 24.0) && self.age.is_multiple_of(2),
        );

        let (towards, distance) = chart
            .offset(craft.position, foe.position)
            .normalize_and_length();
        let closing = ((distance - STAND_OFF) / 25.0).clamp(-5.0, 7.0);
        let wanted =
            (0.6 * foe.velocity + towards * closing + towards.perp() * 4.0 * self.mood.circling)
                .clamp_length_max(CRUISE);
        let shortfall = craft.shortfall(wanted, chart);
        if shortfall.length() > 5.0_f32.max(craft.thrust) {
            return craft.push(shortfall);
        }
        let direction = aim.direction + aim.direction.perp() * self.mood.wobble;
        Action {
            thrust: shortfall.dot(craft.heading.unit()) > craft.thrust,
            ..craft.point(direction)
        }
    }

    /// Goes for fuel if it is short, else for the nearest foe, else wherever foes may be found.
    fn travel(&mut self, craft: &Craft, view: &View, chart: &Chart, keys: &mut Keys) -> Action {
        let needs_fuel = i32::from(view.hud.fuel) < (chart.rules.initial_fuel / 3).min(350);
        self.errand = self
            .errand
            .filter(|errand| !self.is_done(errand, craft, view, chart));
        if needs_fuel
            && self.errand.is_none_or(|errand| errand.station.is_none())
            && self.age.is_multiple_of(MOOD_TICKS)
        {
            self.errand = self.fuel_errand(craft, view, chart).or(self.errand);
        }

        let station = self.errand.and_then(|errand| errand.station);
        let prey = self
            .nearest_prey(craft, view, chart)
            .filter(|_| self.errand.is_none());
        let mut course = prey.and_then(|prey| self.navigator.course(chart, craft, prey, CRUISE));
        if course.is_none() {
            self.errand = self
                .errand
                .or_else(|| self.roam(craft, chart, prey.is_some()));
            course = self
                .errand
                .and_then(|errand| self.navigator.course(chart, craft, errand.place, CRUISE));
            self.errand = self.errand.filter(|_| course.is_some());
        }
        if let Some(station) = station.map(|index| centre_of(chart.map.fuel_stations()[index].cell))
        {
            // A link that has broken needs a new press.
            keys.set(
                Key::Refuel,
                chart.offset(craft.position, station).length() < REFUEL_RANGE
                    && !self.age.is_multiple_of(8),
            );
        }
        craft.make_good(course.unwrap_or_default(), chart)
    }

    fn is_done(&self, errand: &Errand, craft: &Craft, view: &View, chart: &Chart) -> bool {
        let distance = chart.offset(craft.position, errand.place).length();
        let finished = match errand.station {
            Some(index) => {
                let dry = view
                    .stations
                    .iter()
                    .any(|station| usize::from(station.index) == index && station.fuel < 5);
                dry || i32::from(view.hud.fuel) >= chart.rules.initial_fuel
            }
            None if chart
                .map
                .wormholes()
                .iter()
                .any(|&(cell, _)| cell == cell_at(errand.place)) =>
            {
                self.navigator.has_jumped(chart, craft)
            }
            None => distance < 100.0,
        };
        finished || self.age > errand.until
    }

    fn nearest_prey(&self, craft: &Craft, view: &View, chart: &Chart) -> Option<Vec2> {
        let seen = view
            .ships
            .iter()
            .filter(|ship| ship.pilot != self.id && !ship.friend)
            .map(|ship| ship.position);
        let blips = view
            .radar
            .iter()
            .filter(|blip| blip.size == Blip::SHIP && !blip.friend)
            .map(|blip| blip.position);
        seen.chain(blips)
            .min_by_key(|&position| chart.offset(craft.position, position).length() as u32)
    }

    fn errand_to(
        &mut self,
        place: Vec2,
        station: Option<usize>,
        seconds: u32,
        chart: &Chart,
    ) -> Errand {
        self.navigator.forget();
        Errand {
            place,
            station,
            until: self.age + seconds * chart.rules.frames_per_second as u32,
        }
    }

    /// To a place beside one of the nearest stations that is not known to be dry.
    fn fuel_errand(&mut self, craft: &Craft, view: &View, chart: &Chart) -> Option<Errand> {
        let distance = |cell: IVec2| chart.offset(craft.position, centre_of(cell)).length();
        let dry = |index: usize| {
            view.stations
                .iter()
                .any(|station| usize::from(station.index) == index && station.fuel < 50)
        };
        let team = self.team;
        let stations = chart
            .map
            .fuel_stations()
            .iter()
            .enumerate()
            .filter(|&(index, site)| !dry(index) && (!chart.rules.team_fuel || site.team == team));
        let berths = stations.flat_map(|(index, site)| {
            Facing::ALL.map(|side| (index, site.cell + side.unit(), site.cell + 2 * side.unit()))
        });
        let open =
            berths.filter(|&(_, beside, berth)| chart.is_open(beside) && chart.is_open(berth));
        // A little chance in the choice gets it past a station that is near but walled off.
        let (index, _, berth) =
            open.min_by_key(|&(_, _, berth)| (distance(berth) * (1.0 + self.fraction())) as u32)?;
        Some(self.errand_to(centre_of(berth), Some(index), PATIENCE, chart))
    }

    /// To a base or a random place. With its prey walled off, a wormhole may be the way.
    fn roam(&mut self, craft: &Craft, chart: &Chart, walled_off: bool) -> Option<Errand> {
        let entrances = chart
            .map
            .wormholes()
            .iter()
            .filter(|(_, kind)| kind.is_entrance())
            .map(|&(cell, _)| centre_of(cell));
        let entrance = entrances.min_by_key(|&place| {
            (chart.offset(craft.position, place).length() * (0.2 + self.fraction())) as u32
        });
        let nearby = craft.position + (Vec2::new(self.fraction(), self.fraction()) - 0.5) * 1400.0;
        let base = self
            .any_of(chart.map.bases())
            .map(|base| centre_of(base.cell));
        let place = match self.fraction() {
            luck if luck < if walled_off { 0.7 } else { 0.1 } && entrance.is_some() => entrance,
            ..0.5 => base,
            _ => Some(nearby.rem_euclid(chart.grid().size_in_pixels().as_vec2())),
        };
        Some(self.errand_to(place?, None, PATIENCE / 2, chart))
    }

    /// Out of fuel, or wedged somewhere. A new ship is the only way on.
    fn is_stranded(&mut self, craft: &Craft, view: &View, chart: &Chart) -> bool {
        if self.age == 1 || chart.offset(self.landmark.0, craft.position).length() > 70.0 {
            self.landmark = (craft.position, self.age);
        }
        view.hud.fuel == 0
            || self.age - self.landmark.1 > STRANDED * chart.rules.frames_per_second as u32
    }
}
