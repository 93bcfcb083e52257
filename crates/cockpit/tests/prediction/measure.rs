//! A pilot who presses keys as a person does, and how true to the server the pictures are.

use std::time::{Duration, Instant};

use glam::Vec2;
use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;
use xpilot_formats::Ship;
use xpilot_pilot::{Key, PilotId, View};

use crate::rig::{Network, Picture, Rig};

/// A ship that goes more pixels in a step has jumped in truth.
const JUMP: f32 = 64.0;

/// Open space with a little friction, so that speeds stay those of a fight.
pub(crate) fn open_space(steps: &str, network: Network, seed: u64) -> Rig {
    let map = "mapWidth: 120\nmapHeight: 120\nedgeWrap: yes\nmapData: _";
    let options = [
        ("stepsPerTick", steps),
        ("friction", "0.02"),
        ("selfImmunity", "yes"),
        ("maxRobots", "0"),
        ("itemProbMult", "0"),
    ];
    Rig::new(map, &options, network, seed)
}

pub(crate) fn dogfight(steps: &str, network: Network, seed: u64) -> Rig {
    let map = include_str!("../../../../assets/maps/citadel.xp");
    let options = [
        ("stepsPerTick", steps),
        ("minRobots", "7"),
        ("maxRobots", "7"),
    ];
    Rig::new(map, &options, network, seed)
}

/// Each of three fingers presses its keys for 5 to 400 ms, and rests for 200 to 900 ms. Gives the presses.
pub(crate) fn fly(rig: &mut Rig, seconds: u64, seed: u64) -> Vec<(Instant, Key)> {
    let (mut dice, start) = (Pcg32::new(seed, 1), rig.link.now);
    let mut between = |least: u32, most: u32| least + dice.next_u32() % (most - least);
    let mut changes = Vec::new();
    for keys in [
        [Key::TurnLeft, Key::TurnRight],
        [Key::Thrust; 2],
        [Key::FireShot; 2],
    ] {
        let mut at = start;
        while at < start + Duration::from_secs(seconds) {
            let key = keys[between(0, 2) as usize];
            for (is_down, least, most) in [(true, 200_000, 900_000), (false, 5000, 400_000)] {
                at += Duration::from_micros(between(least, most).into());
                changes.push((at, key, is_down));
            }
        }
    }
    changes.sort();
    for &(at, key, is_down) in &changes {
        rig.run_until(at);
        rig.set_key(key, is_down);
    }
    rig.run(1.0);
    let presses = changes.into_iter().filter(|change| change.2);
    presses.map(|(at, key, _)| (at, key)).collect()
}

/// The median, the 99th percentile and the greatest.
pub(crate) fn spread(mut values: Vec<f32>) -> [f32; 3] {
    values.sort_by(f32::total_cmp);
    [50, 99, 100].map(|percent| values[(values.len() - 1) * percent / 100])
}

impl Rig {
    pub(crate) fn offset(&self, from: Vec2, to: Vec2) -> Vec2 {
        self.game().map.extent().offset(from, to)
    }

    /// Where the server has something when so many steps have run, unless it jumps just then.
    pub(crate) fn true_place(
        &self,
        steps: f64,
        of: impl Fn(&View) -> Option<Vec2>,
    ) -> Option<Vec2> {
        let after = |step| of(&self.truth.get(&step)?.1.view);
        let (from, to) = (after(steps as u64)?, after(steps as u64 + 1)?);
        let way = self.offset(from, to);
        (way.length() < JUMP).then(|| from + way * steps.fract() as f32)
    }

    /// For each press, the pictures until one shows its effect: 1 if the next does. Left out are
    /// presses whose effect could not be told from that of the last.
    pub(crate) fn pictures_until_effect(&self, presses: &[(Instant, Key)]) -> Vec<f32> {
        let near = |picture: &Picture, place, reach| {
            self.offset(picture.view.centre, place).length() < reach
        };
        let shots = |it: &Picture| {
            it.view
                .shots
                .iter()
                .filter(|shot| near(it, shot.position, 45.0))
                .count()
        };
        let flame = |it: &Picture| {
            let engine = it.view.centre + it.view.hud.heading.rotate(Ship::default().engine());
            let is_fresh = |place| self.offset(engine, place).length() < 10.0;
            it.view.sparks.iter().any(|spark| is_fresh(spark.position))
        };
        let wait = |&(at, key): &(Instant, Key)| {
            let (earlier, later) = self
                .pictures
                .split_at(self.pictures.partition_point(|it| it.at <= at));
            let [.., before, last] = earlier else {
                return None;
            };
            let turn = |it: &Picture| {
                (it.nose.unwrap_or(0.0) - last.nose.unwrap_or(0.0) + 64.0).rem_euclid(128.0) - 64.0
            };
            let shows = |it: &Picture| match key {
                Key::TurnLeft => turn(it) > 0.001,
                Key::TurnRight => turn(it) < -0.001,
                Key::Thrust => flame(it),
                _ => shots(it) > 0,
            };
            let is_ready = match key {
                Key::TurnLeft | Key::TurnRight => turn(before).abs() < 0.001,
                _ => !shows(last),
            };
            is_ready.then(|| 1.0 + later.iter().take_while(|it| !shows(it)).count() as f32)
        };
        presses.iter().filter_map(wait).collect()
    }

    /// For each picture, the pixels from the pilot's ship to where the server has it at that time.
    /// That is all that is ever corrected.
    pub(crate) fn own_errors(&self) -> Vec<f32> {
        let error = |picture: &Picture| {
            let truth = self.true_place(picture.steps?, |view| {
                view.hud.flying.then_some(view.centre)
            })?;
            Some(self.offset(picture.view.centre, truth).length())
        };
        self.pictures.iter().filter_map(error).collect()
    }

    /// How many of the presses that turn or thrust the server has never had in force, and of how many.
    pub(crate) fn lost_taps(&self, presses: &[(Instant, Key)]) -> [usize; 2] {
        let ships: Vec<_> = self.truth.values().filter_map(|it| it.1.own_ship).collect();
        let keys = [Key::TurnLeft, Key::TurnRight, Key::Thrust];
        let count = |key| {
            let pairs = ships.windows(2);
            pairs
                .filter(|it| !it[0].keys.contains(key) && it[1].keys.contains(key))
                .count()
        };
        let made = presses.iter().filter(|it| keys.contains(&it.1)).count();
        [made.abs_diff(keys.map(count).iter().sum()), made]
    }

    /// For each other ship in each picture: the pixels to where the server has it, and by how many
    /// that has changed since the last picture, which is what the eye sees as a jump.
    pub(crate) fn others_errors_and_jumps(&self) -> [Vec<f32>; 2] {
        let me = self.game().me;
        let error = |picture: &Picture, pilot: PilotId| {
            let place =
                |view: &View| Some(view.ships.iter().find(|it| it.pilot == pilot)?.position);
            Some(self.offset(
                self.true_place(picture.steps?, place)?,
                place(&picture.view)?,
            ))
        };
        let (mut errors, mut jumps) = (Vec::new(), Vec::new());
        for [last, picture] in self.pictures.array_windows() {
            for ship in picture.view.ships.iter().filter(|it| it.pilot != me) {
                // One that has gone through a wormhole is shown at the entrance until the news comes.
                if let Some((before, now)) = error(last, ship.pilot).zip(error(picture, ship.pilot))
                    && before.length().max(now.length()) < JUMP
                {
                    errors.push(now.length());
                    jumps.push(now.distance(before));
                }
            }
        }
        [errors, jumps]
    }
}
