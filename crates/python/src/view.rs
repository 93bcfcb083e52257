//! All that a pilot sees. Each list becomes Python objects only when it is asked for.

use std::collections::BTreeMap;

use pyo3::prelude::*;
use xpilot_pilot::view::{BeamKind, MineOwner, ObjectKind, ShotKind};
use xpilot_pilot::{PilotId, view};

use crate::record::{Pair, name_of, pair, records};

records! {
    Ship {
        pilot: u16, position: Pair, velocity: Pair, heading: u8, friend: bool,
        shield: bool, cloak: bool, emergency_shield: bool, phasing: bool, deflector: bool,
    }
    Shot { position: Pair, velocity: Pair, kind: &'static str }
    Spark { position: Pair, velocity: Pair, life: u8, blue: bool }
    Ball { position: Pair, velocity: Pair, towed_by: Option<u16> }
    Beam { kind: &'static str, start: Pair, end: Pair }
    Object {
        kind: &'static str, position: Pair, velocity: Pair, harmless: bool,
        item: Option<String>, owner: Option<u16>, heading: Option<u8>, size: Option<u16>,
    }
    Blip { position: Pair, size: u8, friend: bool }
    Station { index: u16, fuel: u16 }
    Cannon { index: u16, standing: bool }
    Target { index: u16, standing: bool, strength: f32 }
    Paused { position: Pair, ticks_left: u16 }
    Appearing { pilot: u16, position: Pair, ticks_left: f32 }
    Lock { pilot: u16, heading: Option<u8>, distance: Option<u16> }
    Countdown { meter: String, ticks_left: u16, full: u16 }
    Hud {
        flying: bool, paused: bool, game_over: bool, thrusting: bool, autopilot_lamp: bool,
        heading: u8, power: f32, turn_speed: f32, turn_resistance: f32,
        fuel: u16, fuel_capacity: u16, selected_tank: u8,
        items: BTreeMap<String, u8>, selected_item: Option<String>, modifiers: String,
        lock: Option<Lock>, next_checkpoint: u8, countdowns: Vec<Countdown>, time_left: Option<u32>,
    }
}

#[pyclass(module = "xpilot", frozen, eq)]
#[derive(PartialEq)]
pub(crate) struct View {
    pub(crate) view: xpilot_pilot::View,
    pub(crate) me: PilotId,
}

impl View {
    pub(crate) fn new(view: xpilot_pilot::View, me: PilotId) -> Self {
        Self { view, me }
    }
}

#[pymethods]
impl View {
    fn __repr__(&self) -> String {
        format!("<View of pilot {} at tick {}>", self.me, self.view.tick)
    }

    #[getter]
    fn me(&self) -> u16 {
        self.me.0
    }

    #[getter]
    fn tick(&self) -> u32 {
        self.view.tick
    }

    #[getter]
    fn centre(&self) -> Pair {
        pair(self.view.centre)
    }

    #[getter]
    fn velocity(&self) -> Pair {
        pair(self.view.velocity)
    }

    #[getter]
    fn size(&self) -> (i32, i32) {
        self.view.size.into()
    }

    #[getter]
    fn blinded(&self) -> u8 {
        self.view.blinded
    }

    #[getter]
    fn hud(&self) -> Hud {
        let hud = &self.view.hud;
        Hud {
            flying: hud.flying,
            paused: hud.paused,
            game_over: hud.game_over,
            thrusting: hud.thrusting,
            autopilot_lamp: hud.autopilot_lamp,
            heading: hud.heading.steps(),
            power: hud.handling.power,
            turn_speed: hud.handling.turn_speed,
            turn_resistance: hud.handling.turn_resistance,
            fuel: hud.fuel,
            fuel_capacity: hud.fuel_capacity,
            selected_tank: hud.selected_tank,
            items: (hud.items.held().map(|(item, n)| (name_of(item), n))).collect(),
            selected_item: hud.selected_item.map(name_of),
            modifiers: hud.modifiers.clone(),
            lock: hud.lock.map(|it| Lock {
                pilot: it.pilot.0,
                heading: it.bearing.map(|(heading, _)| heading.steps()),
                distance: it.bearing.map(|(_, distance)| distance),
            }),
            next_checkpoint: hud.next_checkpoint,
            countdowns: each(&hud.countdowns, |it| Countdown {
                meter: name_of(it.meter),
                ticks_left: it.ticks_left,
                full: it.full,
            }),
            time_left: hud.time_left,
        }
    }

    #[getter]
    fn ships(&self) -> Vec<Ship> {
        each(&self.view.ships, |it| Ship {
            pilot: it.pilot.0,
            position: pair(it.position),
            velocity: pair(it.velocity),
            heading: it.heading.steps(),
            friend: it.friend,
            shield: it.devices.shield,
            cloak: it.devices.cloak,
            emergency_shield: it.devices.emergency_shield,
            phasing: it.devices.phasing,
            deflector: it.devices.deflector,
        })
    }

    #[getter]
    fn shots(&self) -> Vec<Shot> {
        each(&self.view.shots, |it| Shot {
            position: pair(it.position),
            velocity: pair(it.velocity),
            kind: match it.kind {
                ShotKind::Plain => "plain",
                ShotKind::Harmless => "harmless",
                ShotKind::Nuclear => "nuclear",
            },
        })
    }

    #[getter]
    fn sparks(&self) -> Vec<Spark> {
        each(&self.view.sparks, |it| Spark {
            position: pair(it.position),
            velocity: pair(it.velocity),
            life: it.life,
            blue: it.blue,
        })
    }

    #[getter]
    fn balls(&self) -> Vec<Ball> {
        each(&self.view.balls, |it| Ball {
            position: pair(it.position),
            velocity: pair(it.velocity),
            towed_by: it.towed_by.map(|pilot| pilot.0),
        })
    }

    #[getter]
    fn beams(&self) -> Vec<Beam> {
        each(&self.view.beams, |it| Beam {
            kind: match it.kind {
                BeamKind::Refuel => "refuel",
                BeamKind::Connector => "connector",
                BeamKind::Tractor => "tractor",
                BeamKind::Transporter => "transporter",
            },
            start: pair(it.from),
            end: pair(it.to),
        })
    }

    #[getter]
    fn objects(&self) -> Vec<Object> {
        each(&self.view.objects, object)
    }

    #[getter]
    fn radar(&self) -> Vec<Blip> {
        each(&self.view.radar, |it| Blip {
            position: pair(it.position),
            size: it.size,
            friend: it.friend,
        })
    }

    #[getter]
    fn stations(&self) -> Vec<Station> {
        each(&self.view.stations, |it| Station {
            index: it.index,
            fuel: it.fuel,
        })
    }

    #[getter]
    fn cannons(&self) -> Vec<Cannon> {
        each(&self.view.cannons, |it| Cannon {
            index: it.index,
            standing: it.standing,
        })
    }

    #[getter]
    fn targets(&self) -> Vec<Target> {
        each(&self.view.targets, |it| Target {
            index: it.index,
            standing: it.standing,
            strength: f32::from(it.strength) / f32::from(view::Target::INTACT),
        })
    }

    #[getter]
    fn paused(&self) -> Vec<Paused> {
        each(&self.view.paused, |it| Paused {
            position: pair(it.position),
            ticks_left: it.ticks_left,
        })
    }

    #[getter]
    fn appearing(&self) -> Vec<Appearing> {
        each(&self.view.appearing, |it| Appearing {
            pilot: it.pilot.0,
            position: pair(it.position),
            ticks_left: it.ticks_left,
        })
    }
}

fn each<T, R>(list: &[T], record: impl Fn(&T) -> R) -> Vec<R> {
    list.iter().map(record).collect()
}

fn object(seen: &view::Object) -> Object {
    let (kind, harmless, heading, size) = match seen.kind {
        ObjectKind::Item(_) => ("item", true, None, None),
        ObjectKind::Mine { harmless, .. } => ("mine", harmless, None, None),
        ObjectKind::Missile { heading, length } => {
            ("missile", false, Some(heading), Some(length.into()))
        }
        ObjectKind::Laser {
            heading,
            length,
            harmless,
        } => ("laser", harmless, Some(heading), Some(length)),
        ObjectKind::Ecm { diameter } => ("ecm", true, None, Some(diameter)),
        ObjectKind::Wreckage {
            size,
            heading,
            deadly,
            ..
        } => ("wreckage", !deadly, Some(heading), Some(size.into())),
        ObjectKind::Asteroid { size, heading, .. } => {
            ("asteroid", false, Some(heading), Some(size.into()))
        }
        ObjectKind::Wormhole => ("wormhole", true, None, None),
    };
    Object {
        kind,
        position: pair(seen.position),
        velocity: pair(seen.velocity),
        harmless,
        item: match seen.kind {
            ObjectKind::Item(item) => Some(name_of(item)),
            _ => None,
        },
        owner: match seen.kind {
            ObjectKind::Mine {
                owner: MineOwner::Pilot(pilot),
                ..
            } => Some(pilot.0),
            _ => None,
        },
        heading: heading.map(|it| it.steps()),
        size,
    }
}
