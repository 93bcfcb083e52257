//! A ship's outline against the walls: turning, moving, bouncing and crashing.

use std::ops::Deref;

use glam::IVec2;
use xpilot_formats::map::{Block, Team};
use xpilot_formats::options::Rules;
use xpilot_pilot::{Heading, Item};

use super::Ship;
use crate::arena::Arena;
use crate::body::MAX_BOUNCES;
use crate::clicks::{self, BLOCK_CLICKS};
use crate::fuel::{self, Fuel, UNIT};
use crate::objects::Burst;
use crate::pilot::Seat;
use crate::walls::{self, Contact, Part, Solid, Walls, sides};
use crate::{Crash, Obstacle, World};

const MOST_POINTS: usize = 24;
/// What a ship's fatal crash takes from a target, and the most that a bounce can.
const TARGET_RAMMING: Fuel = 125 * UNIT / 2;
/// Within this many steps of tail first, a bounce sets the ship more upright.
const RIGHTING_STEPS: i32 = 8;

/// An outline at one heading, in clicks from the centre.
struct Hull {
    points: [IVec2; MOST_POINTS],
    count: usize,
}

impl Deref for Hull {
    type Target = [IVec2];

    fn deref(&self) -> &[IVec2] {
        &self.points[..self.count]
    }
}

/// Who is asking the way: a team passes some things, and a phased ship passes all.
#[derive(Clone, Copy)]
struct Pass {
    team: Option<Team>,
    phased: bool,
}

/// The walls as a ship meets them. `mouth` is the wormhole that can catch it.
fn walls(
    arena: &Arena,
    pass: Pass,
    mouth: Option<IVec2>,
) -> Walls<'_, impl Fn(IVec2, Block) -> Option<Solid>> {
    let solid = move |cell, block| {
        if Some(cell) == mouth {
            Some(Solid::Mouth)
        } else {
            arena.solid(cell, block, pass.team).filter(|_| !pass.phased)
        }
    };
    Walls {
        grid: arena.grid(),
        solid,
    }
}

fn obstacle(block: Block) -> Obstacle {
    match block {
        Block::Target { .. } => Obstacle::Target,
        Block::Treasure { .. } => Obstacle::Treasure,
        Block::Cannon { .. } => Obstacle::Cannon,
        _ => Obstacle::Wall,
    }
}

impl Ship {
    fn pass(&self, team: Option<Team>) -> Pass {
        Pass {
            team,
            phased: self.phasing.on,
        }
    }

    fn hull(&self, heading: Heading) -> Hull {
        let outline = self.shape.outline();
        let mut points = [IVec2::ZERO; MOST_POINTS];
        for (place, &point) in points.iter_mut().zip(outline) {
            *place = clicks::from_pixels(heading.rotate(point));
        }
        Hull {
            points,
            count: outline.len().min(MOST_POINTS),
        }
    }

    /// Shifts the ship a little, unless something is in the way.
    pub(super) fn nudge(&mut self, shift: IVec2, arena: &Arena, team: Option<Team>) {
        if walls(arena, self.pass(team), None)
            .first_contact(self.body.position, &self.hull(self.heading), shift)
            .is_none()
        {
            self.body.position = clicks::confine(arena.grid(), self.body.position + shift);
        }
    }

    /// A wide ship that a wormhole lets out beside a wall turns just enough to be clear of it. Every
    /// ship fits in its block when it faces along an axis.
    pub(crate) fn turn_to_fit(&mut self, arena: &Arena, team: Option<Team>) {
        let (walls, centre) = (walls(arena, self.pass(team), None), self.body.position);
        let fits = |&heading: &Heading| {
            sides(&self.hull(heading)).all(|(a, b)| {
                walls.between(centre, centre + a).is_none()
                    && walls.between(centre + a, centre + b).is_none()
            })
        };
        let nearest = (0..=Heading::STEPS / 8)
            .flat_map(|steps| [self.heading + steps, self.heading - steps])
            .find(fits);
        if let Some(heading) = nearest.filter(|&heading| heading != self.heading) {
            self.face(heading);
        }
    }

    /// Turns by one step, or tells what is in the way. The world's edge pushes the ship inwards.
    fn turn_one_step(
        &mut self,
        side: i32,
        arena: &Arena,
        team: Option<Team>,
    ) -> Result<(), Contact> {
        let (old, new) = (self.hull(self.heading), self.hull(self.heading + side));
        let from = self.body.position;
        let mut to = from;
        if !arena.grid().wraps() {
            let (low, high) = walls::bounds(&new);
            to = from
                .max(-low)
                .min(arena.grid().size() * BLOCK_CLICKS - 1 - high);
        }
        let walls = walls(arena, self.pass(team), None);
        let swept = old
            .iter()
            .zip(new.iter())
            .enumerate()
            .find_map(|(index, (&old, &new))| {
                let part = if index == 0 { Part::Head } else { Part::Point };
                walls
                    .between(from + old, to + new)
                    .map(|contact| Contact { part, ..contact })
            });
        let cut = || {
            sides(&new)
                .find_map(|(a, b)| walls.between(to + a, to + b))
                .map(|contact| Contact {
                    part: Part::Side,
                    ..contact
                })
        };
        if let Some(contact) = swept.or_else(cut) {
            return Err(contact);
        }
        self.body.position = clicks::confine(arena.grid(), to);
        self.heading = self.heading + side;
        Ok(())
    }

    /// The wormhole entrance that the ship's centre is in, unless it has just come out there.
    fn wormhole_underneath(&mut self, arena: &Arena, tick: u32) -> Option<IVec2> {
        let cell = self.body.cell();
        self.delivered_to = self.delivered_to.filter(|&exit| exit == cell);
        let entrance = matches!(arena.grid()[cell], Block::Wormhole(kind) if kind.is_entrance());
        let entrance = entrance || arena.wormholes.rift_exit(cell, tick).is_some();
        (entrance && self.delivered_to.is_none() && !self.phasing.on).then_some(cell)
    }

    /// The speed and the steps from tail first that a bounce may have. Armor can buy the shielded ones.
    fn bounce_limits(&mut self, speed: f32, tilt: i32, rules: &Rules) -> (f32, i32) {
        let steps = |degrees: f32| (degrees * Heading::STEPS as f32 / 360.0) as i32;
        let shielded = (
            rules.max_shielded_wall_bounce_speed,
            steps(rules.max_shielded_player_wall_bounce_angle),
        );
        let bare = (
            rules.max_unshielded_wall_bounce_speed,
            steps(rules.max_unshielded_player_wall_bounce_angle),
        );
        let armor_helps =
            (speed > bare.0 && shielded.0 > bare.0) || (tilt > bare.1 && shielded.1 > bare.1);
        if self.is_invulnerable() {
            (shielded.0.max(100.0), Heading::STEPS)
        } else if self.shield || (armor_helps && self.spend(Item::Armor)) {
            shielded
        } else {
            bare
        }
    }

    /// Judges a bounce at `speed` off a surface that faces `normal`, and gives its cost in units.
    fn survive_bounce(&mut self, speed: f32, normal: Heading, rules: &Rules) -> Result<i32, Crash> {
        let brake = rules.player_wall_bounce_brake_factor;
        let tilt = self.heading.turn_to(normal);
        let (fastest, widest) = self.bounce_limits(speed, tilt.abs(), rules);
        if speed > fastest {
            return Err(Crash::Smashed);
        }
        if tilt.abs() > widest {
            return Err(Crash::Trashed);
        }
        if tilt.abs() <= RIGHTING_STEPS {
            self.fine_heading =
                (self.fine_heading + (1.0 - brake) * tilt as f32).rem_euclid(Heading::STEPS as f32);
        }
        let load = (self.body.mass - 0.75 * self.dry_mass(rules)).trunc();
        let blow = ((1.0 - brake / 2.0) * load * (speed / 4.0).trunc()).trunc();
        let cost = (blow * (64 + tilt.abs()) as f32 / 128.0) as i32;
        self.suffer(fuel::units(cost as f32 * rules.wall_bounce_fuel_drain_mult));
        if self.fuel == 0 && rules.wall_bounce_fuel_drain_mult != 0.0 {
            return Err(Crash::Smacked);
        }
        Ok(cost)
    }
}

impl World {
    /// A ship that turns solid with any of its outline in a wall dies. Tells whether it lives.
    pub(super) fn materialise(&mut self, seat: Seat) -> bool {
        let (team, ship) = (self.pilots[seat].team, &mut self.pilots[seat].ship);
        if !std::mem::replace(&mut ship.unplaced, ship.phasing.on) || ship.phasing.on {
            return true;
        }
        let (walls, centre) = (
            walls(&self.arena, ship.pass(team), None),
            ship.body.position,
        );
        let inside = sides(&ship.hull(ship.heading)).find_map(|(a, b)| {
            // The ends of a side may both lie on the seams between blocks.
            (walls.embedded(centre + (a + b) / 2))
                .or_else(|| walls.between(centre + a, centre + b)?.cell)
        });
        drop(walls);
        inside.is_none_or(|cell| self.ram(seat, cell, Crash::Embedded, Part::Side))
    }

    /// Turns towards `wanted` until a wall is in the way.
    pub(super) fn turn_ship(&mut self, seat: Seat, wanted: Heading) {
        let pilot = &mut self.pilots[seat];
        let ship = &mut pilot.ship;
        if self
            .arena
            .terrain
            .is_clear(ship.body.position, IVec2::ZERO, ship.reach)
        {
            ship.heading = wanted;
        }
        let turn = ship.heading.turn_to(wanted);
        let Err(contact) = (0..turn.abs())
            .try_for_each(|_| ship.turn_one_step(turn.signum(), &self.arena, pilot.team))
        else {
            return;
        };
        ship.face(ship.heading);
        ship.touched_wall = true;
        if let Some(cell) = contact.cell.filter(|&cell| {
            matches!(
                obstacle(self.arena.grid()[cell]),
                Obstacle::Cannon | Obstacle::Treasure
            )
        }) {
            self.ram(seat, cell, Crash::Smashed, contact.part);
        }
    }

    pub(super) fn move_ship(&mut self, seat: Seat) {
        let (team, ship) = (self.pilots[seat].team, &mut self.pilots[seat].ship);
        let (pass, mut travel) = (ship.pass(team), ship.body.travel());
        let mouth = ship.wormhole_underneath(&self.arena, self.tick);
        ship.came_from = ship.body.pixel();
        if mouth.is_none()
            && self
                .arena
                .terrain
                .is_clear(ship.body.position, travel, ship.reach)
        {
            return ship.body.glide(travel, self.arena.grid());
        }

        let (centre, hull) = (ship.body.position, ship.hull(ship.heading));
        if hull
            .iter()
            .any(|&point| Some(clicks::cell(centre + point)) == mouth)
        {
            ship.caught_by = mouth;
            return ship.body.rest();
        }
        let embedded = hull
            .iter()
            .find_map(|&point| walls(&self.arena, pass, None).embedded(centre + point));
        if embedded.is_some_and(|cell| !self.ram(seat, cell, Crash::Embedded, Part::Point)) {
            return;
        }

        let mut trails = std::mem::take(&mut self.trails);
        let mut tracer = trails.begin();
        for _ in 0..MAX_BOUNCES {
            let (walls, body) = (
                walls(&self.arena, pass, mouth),
                &mut self.pilots[seat].ship.body,
            );
            let contact = walls.next_contact(body, &hull, travel);
            let step = contact.map_or(travel, |contact| {
                walls.approach(body.position, &hull, travel, &contact)
            });
            tracer.leg(
                body.position,
                body.position + step,
                contact.map_or(1.0, |contact| contact.when.as_f32()),
            );
            body.position = clicks::confine(self.arena.grid(), body.position + step);
            travel -= step;
            drop(walls);
            if !contact.is_some_and(|contact| self.meet(seat, &contact, &mut travel)) {
                break;
            }
        }
        let body = &mut self.pilots[seat].ship.body;
        tracer.leg(body.position, body.position, 1.0);
        body.trail = tracer.finish();
        self.trails = trails;
    }

    /// Deals with one contact, and tells whether the `rest` of the move goes on.
    fn meet(&mut self, seat: Seat, contact: &Contact, rest: &mut IVec2) -> bool {
        let ship = &mut self.pilots[seat].ship;
        let Some(cell) = contact.cell else {
            ship.touched_wall = true;
            self.arena.meet_edge(contact, &mut ship.body.velocity, rest);
            return true;
        };
        match self.arena.grid()[cell] {
            Block::Wormhole(_) => {
                ship.caught_by = Some(cell);
                false
            }
            Block::Cannon { .. } | Block::Treasure { .. } => {
                self.ram(seat, cell, Crash::Smashed, contact.part)
            }
            _ => self.bounce(seat, cell, contact, rest),
        }
    }

    fn bounce(&mut self, seat: Seat, cell: IVec2, contact: &Contact, rest: &mut IVec2) -> bool {
        let (pilot, rules) = (&mut self.pilots[seat], &self.arena.rules);
        let ship = &mut pilot.ship;
        let incoming = ship.body.velocity;
        contact.rebound(&mut ship.body.velocity, rest);
        if !contact.opposes(incoming) {
            return true;
        }
        ship.touched_wall = true;
        ship.body.velocity *= rules.player_wall_bounce_brake_factor;
        ship.body.limit_speed();
        *rest = crate::body::scaled(*rest, rules.player_wall_bounce_brake_factor);

        let normal = Heading::nearest(contact.normal.as_vec2());
        match ship.survive_bounce(incoming.length(), normal, rules) {
            Ok(cost) => {
                let drain = rules.wall_bounce_fuel_drain_mult;
                let (id, burst) = (
                    pilot.id,
                    Burst::scrape(pilot, incoming, normal, (cost as f32 * drain.sqrt()) as i32),
                );
                self.scatter(burst);
                if !self.pilots[seat].ship.is_invulnerable() {
                    self.break_items(seat, self.arena.rules.wall_bounce_destroy_item_prob);
                }
                self.damage_target(
                    cell,
                    fuel::units(cost as f32 * drain / 4.0).min(TARGET_RAMMING),
                    Some(id),
                );
                true
            }
            Err(how) => self.ram(seat, cell, how, contact.part),
        }
    }

    /// A fatal touch of the block in `cell`. Tells whether the ship lives all the same, which only an
    /// invulnerable one does, against a cannon.
    fn ram(&mut self, seat: Seat, cell: IVec2, how: Crash, part: Part) -> bool {
        let (id, obstacle) = (
            Some(self.pilots[seat].id),
            obstacle(self.arena.grid()[cell]),
        );
        let survives = obstacle == Obstacle::Cannon && self.pilots[seat].ship.is_invulnerable();
        if !survives {
            let how = if obstacle == Obstacle::Wall {
                how
            } else {
                Crash::Smashed
            };
            self.crash(seat, obstacle, how, part == Part::Head);
        }
        if survives || !self.cannon_is_shielded(cell) {
            self.destroy_cannon(cell, id.filter(|_| survives));
        }
        self.damage_target(cell, TARGET_RAMMING, id);
        survives
    }
}
