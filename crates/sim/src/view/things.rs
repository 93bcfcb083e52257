//! What is in sight.

use glam::Vec2;
use xpilot_formats::map::centre_of;
use xpilot_motion::{Body, clicks};
use xpilot_pilot::view::{self, Beam, BeamKind, Devices, MineOwner, Object, ObjectKind};
use xpilot_pilot::{Heading, Item, View};

use super::viewpoint::Viewpoint;
use crate::arms::{ecm, laser, transporter, warheads};
use crate::event::WeaponKind;
use crate::fuel::UNIT;
use crate::state::{Effects, Guidance, Objects, Presence, Pulse, Shot, SparkKind, Sparks, Warhead};

/// Pixels within which a mine's controller is known, and how many more each sensor gives.
const MINE_SIGHT: f32 = 146.0;
const MINE_SIGHT_PER_SENSOR: f32 = 30.0;

fn object(body: &Body, kind: ObjectKind) -> Object {
    Object {
        position: body.exact(),
        velocity: body.velocity,
        kind,
    }
}

fn still(position: Vec2, kind: ObjectKind) -> Object {
    Object {
        position,
        velocity: Vec2::ZERO,
        kind,
    }
}

pub(super) fn show_fixtures(from: &Viewpoint, view: &mut View) {
    let (stage, map, fixtures) = (from.stage, from.stage.map(), &from.state.entities.fixtures);
    let stations = from.fixtures(&stage.stations, map.fuel_stations(), |site| site.position);
    view.stations.extend(stations.map(|index| view::Station {
        index: index as u16,
        fuel: (fixtures.station_fuel(index) / UNIT) as u16,
    }));
    if !map.cannons().is_empty() {
        let cannons = from.fixtures(&stage.cannons, map.cannons(), |post| post.position);
        view.cannons.extend(cannons.map(|index| view::Cannon {
            index: index as u16,
            standing: fixtures.cannon_stands(index),
        }));
    }
    let targets = fixtures.targets.iter().enumerate();
    (view.targets).extend(targets.map(|(index, target)| view::Target {
        index: index as u16,
        standing: target.stands(),
        strength: target.strength as u16,
    }));
    view.restyled.extend(&from.index.restyled);
}

pub(super) fn show_ships(from: &Viewpoint, view: &mut View) {
    for (seat, pilot) in from.among(&from.index.ships, from.pilots, |it| it.body()) {
        let (ship, position) = (&pilot.ship, pilot.body().exact());
        if let Presence::Paused { ticks_left } = pilot.presence {
            // A base that has been given up is not marked.
            if pilot.home.base.is_some() || !from.rules.baseless_pausing {
                view.paused.push(view::Paused {
                    position,
                    ticks_left: ticks_left as u16,
                });
            }
        } else if pilot.is_flying()
            && from.pilots.sees(from.rules, from.seat, seat)
            && !from.is_secret(seat)
        {
            view.ships.push(view::Ship {
                pilot: pilot.id,
                position,
                velocity: ship.craft.body.velocity,
                heading: ship.craft.heading,
                friend: seat != from.seat && from.eyes.is_friend_of(pilot, from.rules),
                devices: Devices {
                    shield: ship.shield,
                    cloak: ship.cloak,
                    emergency_shield: ship.is_invulnerable(),
                    phasing: ship.phasing.on,
                    deflector: ship.deflector,
                },
            });
        }
    }
}

/// The bases in sight whose pilots are on their way home.
pub(super) fn show_appearing(from: &Viewpoint, view: &mut View) {
    let rest_of_tick = 1.0 - from.step.span()[1];
    view.appearing
        .extend(from.pilots.iter().filter_map(|pilot| {
            let Presence::Returning { ticks_left } = pilot.presence else {
                return None;
            };
            let position = clicks::to_pixels(pilot.home.position);
            (pilot.bench.is_none() && from.holds(position)).then_some(view::Appearing {
                pilot: pilot.id,
                position,
                ticks_left: ticks_left as f32 + rest_of_tick,
            })
        }));
}

/// Within `maxVisibleObject`, sparks give way to shots, and those to everything else.
pub(super) fn show_objects(from: &Viewpoint, view: &mut View) {
    let Objects {
        last_id: _,
        shots,
        sparks,
        balls,
        warheads,
        pulses,
        packs,
        asteroids,
        effects,
    } = &from.state.entities.objects;
    let (index, rules) = (from.index, from.rules);
    let balls = balls.iter().filter(|ball| from.holds(ball.body.exact()));
    view.balls.extend(balls.map(|ball| view::Ball {
        position: ball.body.exact(),
        velocity: ball.body.velocity,
        towed_by: ball.towed_by,
        style: (from.stage.sites.treasures[ball.treasure].style).filter(|_| rules.ball_styles),
    }));
    show_effects(from, effects, view);

    let objects = &mut view.objects;
    objects.extend(pulses.iter().filter_map(|it| pulse(from, it)));
    for (number, it) in from.among(&index.warheads, warheads, |it| &it.body) {
        objects.push(object(&it.body, warhead(from, number, it)));
    }
    let ticks = (from.state.steps % (1 << 16)) as f32 * rules.pace.share();
    for (_, it) in from.among(&index.asteroids, asteroids, |it| &it.body) {
        let kind = ObjectKind::Asteroid {
            shape: it.shape,
            size: it.size,
            heading: Heading::new((ticks * it.spin) as i32),
        };
        objects.push(object(&it.body, kind));
    }
    for (number, pack) in from.among(&index.packs, packs, |it| &it.body) {
        let disguise = || rules.supplies.weighted(from.flicker(number));
        let item = pack.disguised.then(disguise).flatten().unwrap_or(pack.item);
        objects.push(object(&pack.body, ObjectKind::Item(item)));
    }

    let most = rules.max_visible_object as usize;
    objects.truncate(most);
    let (room, shots) = (
        most - objects.len(),
        from.among(&index.shots, shots, |it| &it.body),
    );
    (view.shots).extend(shots.take(room).map(|(_, it)| shot(from, it)));
    show_sparks(from, sparks, room - view.shots.len(), view);
}

/// With the beams, and the wormholes that hyperjumps have opened.
fn show_effects(from: &Viewpoint, Effects { rings, thefts }: &Effects, view: &mut View) {
    let shows = |beam: &&Beam| from.holds(beam.from) || from.holds(beam.to);
    view.beams.extend(from.index.beams.iter().filter(shows));
    view.beams.extend(thefts.iter().filter_map(|theft| {
        Some(Beam {
            kind: BeamKind::Transporter,
            from: from.pilots.by_id(theft.victim)?.body().exact(),
            to: transporter::whereabouts(from.stage.map(), from.pilots, theft.thief)?.0,
        })
    }));
    for ring in rings {
        let diameter = ring.diameter.min(ecm::RANGE as u16);
        (view.objects).push(still(ring.centre, ObjectKind::Ecm { diameter }));
    }
    let rifts = from.state.entities.fixtures.wormholes.open_rifts(from.tick);
    let rifts = rifts.map(|(entrance, _)| still(centre_of(entrance), ObjectKind::Wormhole));
    (view.objects).extend(rifts.filter(|it| from.holds(it.position)));
}

fn show_sparks(from: &Viewpoint, sparks: &Sparks, room: usize, view: &mut View) {
    let (share, pace) = (from.viewport.sparks, from.rules.pace);
    let deadly = from.rules.wreckage_collision_may_kill;
    if share == 0 && !deadly {
        return;
    }
    let shown = (from.index.sparks.sift(sparks.looks(), from.area))
        .filter(|(_, look)| look.least_share() <= share)
        .map(|(index, look)| (index, look, sparks.as_seen(index, pace)))
        .filter(|(.., spark)| from.holds(spark.position));
    for (index, look, spark) in shown.take(room) {
        if !look.is_wreckage {
            view.sparks.push(spark);
        } else if let piece = sparks.get(index)
            && let SparkKind::Wreckage { shape, size, spin } = piece.kind
        {
            let heading = Heading::new(piece.life.wrapping_mul(spin.into()) / pace.steps_in(1));
            let kind = ObjectKind::Wreckage {
                shape,
                size,
                heading,
                deadly,
            };
            view.objects.push(object(&piece.body, kind));
        }
    }
}

fn shot(from: &Viewpoint, shot: &Shot) -> view::Shot {
    let kind = match from.pilots.spares(from.rules, from.eyes, shot.owner) {
        true => view::ShotKind::Harmless,
        false if shot.weapon().modifiers.is_nuclear() => view::ShotKind::Nuclear,
        false => view::ShotKind::Plain,
    };
    view::Shot {
        position: shot.body.exact(),
        velocity: shot.body.velocity,
        kind,
    }
}

fn pulse(from: &Viewpoint, pulse: &Pulse) -> Option<Object> {
    let tail = clicks::to_pixels(pulse.shown_tail(from.stage, from.step));
    let head = tail + pulse.heading.unit() * pulse.length;
    (from.holds(tail) || from.holds(head)).then(|| Object {
        position: tail,
        velocity: pulse.velocity(),
        kind: ObjectKind::Laser {
            heading: pulse.heading,
            length: pulse.length as u16,
            harmless: laser::spares(from.rules, from.pilots, from.eyes, pulse),
        },
    })
}

fn warhead(from: &Viewpoint, number: usize, warhead: &Warhead) -> ObjectKind {
    let (rules, heading) = (from.rules, warhead.heading);
    let Guidance::Mine { confused, .. } = warhead.guidance else {
        let length = match (warhead.weapon.kind, rules.distinguish_missiles) {
            (WeaponKind::Torpedo, true) => 18,
            (WeaponKind::SmartMissile, true) => 12,
            _ => 15,
        };
        return ObjectKind::Missile { heading, length };
    };
    let sight = MINE_SIGHT + MINE_SIGHT_PER_SENSOR * f32::from(from.eyes.ship.items[Item::Sensor]);
    let is_near = rules.identify_mines && from.gap_to(&warhead.body).length() < sight;
    let harmless = warheads::spares(rules, from.pilots, from.eyes, warhead);
    let (harmless, owner) = match (is_near, confused, warhead.owner.pilot) {
        (false, ..) => (harmless, MineOwner::Unknown),
        (true, 1.., _) => (from.flicker(number) < 0.5, MineOwner::Unknown),
        (true, _, None) => (harmless, MineOwner::Expired),
        (true, _, Some(pilot)) => (harmless, MineOwner::Pilot(pilot)),
    };
    ObjectKind::Mine { harmless, owner }
}
