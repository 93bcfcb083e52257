//! What it costs a ship to touch a wall: fuel, items or its life.

use glam::IVec2;
use xpilot_formats::map::{Block, Team};
use xpilot_motion::{Bounce, Geometry, Outline, Part, Passage, Surface, Touch, clicks};
use xpilot_pilot::{Heading, Item};

use super::Ship;
use crate::arena::Arena;
use crate::fuel::{self, Fuel, UNIT};
use crate::objects::Burst;
use crate::pilot::Seat;
use crate::{Crash, Obstacle, World};

/// What a ship's fatal crash takes from a target, and the most that a bounce can.
const TARGET_RAMMING: Fuel = 125 * UNIT / 2;

impl Arena {
    /// The walls as a ship meets them: a team passes some things, and a phased ship passes all.
    /// `mouth` is the cell of the wormhole that can catch it.
    #[inline]
    pub(super) fn ship_walls(
        &self,
        team: Option<Team>,
        phased: bool,
        mouth: Option<IVec2>,
    ) -> impl Geometry {
        self.terrain.blocks.walls(move |surface| match surface {
            Surface::Wormhole(index) => Some(self.map().wormholes()[index].0) == mouth,
            _ => !phased && self.is_solid(surface, team),
        })
    }
}

impl Ship {
    pub(crate) fn turn_to_fit(&mut self, arena: &Arena, team: Option<Team>) {
        let walls = arena.ship_walls(team, self.phasing.on, None);
        self.craft.turn_to_fit(&self.shape, &walls);
    }

    /// The wormhole entrance that the ship's centre is in, unless it has just come out there.
    fn wormhole_underneath(&mut self, arena: &Arena, tick: u32) -> Option<IVec2> {
        let cell = self.craft.body.cell();
        self.delivered_to = self.delivered_to.filter(|&exit| exit == cell);
        let entrance = matches!(arena.grid()[cell], Block::Wormhole(kind) if kind.is_entrance());
        let entrance = entrance || arena.wormholes.rift_exit(cell, tick).is_some();
        (entrance && self.delivered_to.is_none() && !self.phasing.on).then_some(cell)
    }

    /// The speed and the steps from tail first that a bounce may have. Armor can buy the shielded ones.
    fn bounce_limits(&mut self, speed: f32, tilt: i32, arena: &Arena) -> (f32, i32) {
        let rules = &arena.rules;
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

    /// Judges a bounce, and gives its cost in units.
    fn survive(&mut self, bounce: &Bounce, arena: &Arena) -> Result<i32, Crash> {
        let (rules, speed, tilt) = (&arena.rules, bounce.incoming.length(), bounce.tilt.abs());
        let (fastest, widest) = self.bounce_limits(speed, tilt, arena);
        if speed > fastest {
            return Err(Crash::Smashed);
        }
        if tilt > widest {
            return Err(Crash::Trashed);
        }
        let brake = rules.player_wall_bounce_brake_factor;
        let load = (self.craft.body.mass - 0.75 * arena.physics.dry_mass(&self.items)).trunc();
        let blow = ((1.0 - brake / 2.0) * load * (speed / 4.0).trunc()).trunc();
        let cost = (blow * (64 + tilt) as f32 / 128.0 * bounce.weight) as i32;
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
        let inside = (ship.craft).stuck_in(&ship.shape, &self.arena.ship_walls(team, false, None));
        inside.is_none_or(|surface| self.ram(seat, surface, Crash::Embedded, Part::Side))
    }

    pub(super) fn move_ship(&mut self, seat: Seat) {
        let (team, ship) = (self.pilots[seat].team, &mut self.pilots[seat].ship);
        let (phased, reach) = (ship.phasing.on, ship.craft.reach());
        let mouth = ship.wormhole_underneath(&self.arena, self.tick);
        let (body, walls) = (
            &mut ship.craft.body,
            self.arena.ship_walls(team, phased, None),
        );
        if self.step.is_first() {
            ship.came_from = body.pixel();
        }
        if mouth.is_none() && body.glide(reach, self.step, &walls) {
            return;
        }

        let (travel, centre) = (body.travel(self.step), body.position);
        let outline = Outline::new(&ship.shape, ship.craft.heading);
        if (outline.iter()).any(|&point| Some(clicks::cell(centre + point)) == mouth) {
            ship.caught_by = mouth;
            return ship.craft.body.rest();
        }
        let embedded = outline
            .iter()
            .find_map(|&point| walls.embedded(centre + point));
        drop(walls);
        if embedded.is_some_and(|surface| !self.ram(seat, surface, Crash::Embedded, Part::Point)) {
            return;
        }

        let mut passage = Passage::new(travel, &self.trails);
        loop {
            let touch = self.pilots[seat].ship.craft.advance(
                &mut passage,
                &outline,
                &self.arena.physics,
                self.arena.pace,
                &self.arena.ship_walls(team, phased, mouth),
                &mut self.trails,
            );
            if !touch.is_some_and(|touch| self.meet(seat, touch)) {
                break;
            }
        }
        self.pilots[seat]
            .ship
            .craft
            .arrive(passage, &mut self.trails);
    }

    /// Deals with what a turn or a move has touched, and tells whether a move goes on.
    pub(super) fn meet(&mut self, seat: Seat, touch: Touch) -> bool {
        let ship = &mut self.pilots[seat].ship;
        match touch.surface {
            Surface::Wormhole(index) => {
                ship.caught_by = Some(self.arena.map().wormholes()[index].0);
                false
            }
            Surface::Cannon(_) | Surface::Treasure(_) => {
                self.ram(seat, touch.surface, Crash::Smashed, touch.part)
            }
            Surface::Edge | Surface::Wall | Surface::Target(_) => {
                ship.touched_wall = true;
                (touch.bounce).is_none_or(|bounce| self.pay_for_bounce(seat, &touch, &bounce))
            }
        }
    }

    fn pay_for_bounce(&mut self, seat: Seat, touch: &Touch, bounce: &Bounce) -> bool {
        let pilot = &mut self.pilots[seat];
        let cost = match pilot.ship.survive(bounce, &self.arena) {
            Ok(cost) => cost as f32,
            Err(how) => return self.ram(seat, touch.surface, how, touch.part),
        };
        let (id, drain) = (pilot.id, self.arena.rules.wall_bounce_fuel_drain_mult);
        let force = (cost * drain.sqrt()) as i32;
        let burst = Burst::scrape(pilot, bounce.incoming, bounce.normal, force);
        self.scatter(burst);
        if !self.pilots[seat].ship.is_invulnerable() {
            self.break_items(
                seat,
                self.arena.rules.wall_bounce_destroy_item_prob * bounce.weight,
            );
        }
        let damage = fuel::units(cost * drain / 4.0).min(TARGET_RAMMING);
        self.damage_target(touch.surface, damage, Some(id));
        true
    }

    /// A fatal touch. Tells whether the ship lives all the same, which only an invulnerable one does,
    /// against a cannon.
    fn ram(&mut self, seat: Seat, surface: Surface, how: Crash, part: Part) -> bool {
        let id = Some(self.pilots[seat].id);
        let (obstacle, how) = match surface {
            Surface::Target(_) => (Obstacle::Target, Crash::Smashed),
            Surface::Treasure(_) => (Obstacle::Treasure, Crash::Smashed),
            Surface::Cannon(_) => (Obstacle::Cannon, Crash::Smashed),
            Surface::Edge | Surface::Wall | Surface::Wormhole(_) => (Obstacle::Wall, how),
        };
        let survives = obstacle == Obstacle::Cannon && self.pilots[seat].ship.is_invulnerable();
        if !survives {
            self.crash(seat, obstacle, how, part == Part::Head);
        }
        if let Some(index) = self.arena.fixtures.standing_cannon(surface)
            && (survives || !self.cannon_is_shielded(index))
        {
            self.destroy_cannon(index, id.filter(|_| survives));
        }
        self.damage_target(surface, TARGET_RAMMING, id);
        survives
    }
}
