//! Spare tanks that are released as decoys.

use xpilot_pilot::{Inventory, PilotId};

use crate::event::Event;
use crate::now::Now;
use crate::sites::OwnItems;
use crate::state::{Guidance, Pilot, PilotKind, Pilots, Seat, Shape, Ship, TANK_IDS, Warhead};

/// Of its master's power.
const POWER: f32 = 0.7;
const SHIELD_SECONDS: i32 = 30;

/// Sends off the selected spare, or the last, as a ship with nobody in it.
pub(crate) fn release(now: &mut Now, pilots: &mut Pilots, warheads: &mut [Warhead], seat: Seat) {
    let is_free = |&id: &_| pilots.find(id).is_none() && !now.events.contains(&Event::Left(id));
    let (free, master) = (TANK_IDS.map(PilotId).find(is_free), &mut pilots[seat]);
    let Some(id) = free.filter(|_| master.ship.spares() > 0 && !master.ship.phasing.on) else {
        return;
    };
    let fuel = master.ship.remove_tank(match master.ship.tanks.selected {
        0 => master.ship.spares(),
        spare => spare.into(),
    });

    let (old, rules) = (&master.ship.craft, now.rules);
    let shape = Shape(rules.tank_shape.clone());
    let mut ship = Ship::new(
        shape,
        old.body.position,
        old.heading,
        (fuel, OwnItems::NONE),
        rules,
    );
    ship.items = Inventory::default();
    ship.weigh(rules);
    ship.craft.body.velocity = old.body.velocity;
    (ship.craft.turn_rate, ship.craft.turn_input) = (old.turn_rate, old.turn_input);
    (ship.shield, ship.thrusting, ship.deflector, ship.unplaced) = (true, true, false, true);
    ship.spawn_shield_ticks = rules.timer(SHIELD_SECONDS);

    let (by, kind) = (master.id, PilotKind::Tank { master: master.id });
    let mut tank = Pilot::new(id, kind, master.team, master.home, ship);
    (tank.home.base, tank.handling, tank.alliance) = (None, master.handling, master.alliance);
    tank.handling.power *= POWER;
    tank.score = master.score - rules.tank_score_decrement as f32;

    for missile in warheads {
        if let Guidance::Heat { target, .. } = &mut missile.guidance
            && *target == Some(by)
        {
            *target = Some(id);
        }
    }
    pilots.add(tank);
    now.events.push(Event::TankReleased { tank: id, by });
}

/// All tanks thrust in the same bursts.
pub(crate) fn drive(now: &Now, pilots: &mut Pilots) {
    let rest = now.rules.timer(1) as u32 + 2;
    let burst = rest / 2 + 1;
    let phase = now.tick % (rest + burst);
    if phase == 0 || phase == burst {
        for tank in pilots.iter_mut().filter(|pilot| pilot.is_tank()) {
            tank.ship.thrusting = phase == 0;
        }
    }
}
