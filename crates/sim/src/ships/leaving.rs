//! Leaving the game. Nothing may keep the pilot's id, since the next to come may be given it.

use xpilot_pilot::PilotId;

use crate::event::Event;
use crate::now::Now;
use crate::pilots::{alliance, score};
use crate::state::{Effects, Entities, Objects, Owner, Pilot, PilotKind, Seat, Thief};

pub(crate) fn leave(now: &mut Now, all: &mut Entities, id: PilotId) {
    if !now.rules.keep_shots {
        dismiss_tanks(now, all, |tank| tank.master() == id);
    }
    if let Some(seat) = all.pilots.find(id) {
        alliance::leave(now, &mut all.pilots, seat);
        let gone = remove(now, all, seat);
        if now.rules.team_share_score && !gone.is_tank() {
            score::add_to_team(now, &mut all.pilots, gone.team, -gone.score);
        }
    }
}

pub(crate) fn dismiss_tanks(now: &mut Now, all: &mut Entities, which: impl Fn(&Pilot) -> bool) {
    while let Some(seat) = all.pilots.iter().position(|it| it.is_tank() && which(it)) {
        remove(now, all, seat);
    }
}

fn remove(now: &mut Now, all: &mut Entities, seat: Seat) -> Pilot {
    let gone = all.pilots.remove(seat);
    let id = gone.id;
    clear(&mut all.pilots.tagged, id);
    forget_in_objects(now, &mut all.objects, id);
    for cannon in &mut all.fixtures.cannons {
        cannon.beam.take_if(|beam| beam.target == id);
    }
    for pilot in all.pilots.iter_mut() {
        for other in [&mut pilot.lock, &mut pilot.invited]
            .into_iter()
            .chain(&mut pilot.stored_locks)
        {
            clear(other, id);
        }
        pilot.shoves.forget(id);
        if pilot.kind == (PilotKind::Tank { master: id }) {
            pilot.kind = PilotKind::Tank { master: pilot.id };
        }
    }
    // Under the first rules these passed to the id's next owner.
    if now.rules.version >= 2 {
        let rings = all.objects.effects.rings.iter_mut().map(|it| &mut it.user);
        let glimpses = all.pilots.glimpses.iter_mut().flatten();
        for pilot in rings.chain(glimpses.map(|it| &mut it.observer)) {
            clear(pilot, id);
        }
    }
    now.events.push(Event::Left(id));
    gone
}

/// Tells whether it was that pilot.
fn clear(pilot: &mut Option<PilotId>, id: PilotId) -> bool {
    pilot.take_if(|other| *other == id).is_some()
}

fn forget_in_objects(now: &Now, objects: &mut Objects, id: PilotId) {
    let Objects {
        last_id: _,
        shots,
        sparks,
        balls,
        warheads,
        pulses,
        packs: _,
        asteroids: _,
        effects: Effects { rings: _, thefts },
    } = objects;
    let stays = |owner: &mut Owner| !clear(&mut owner.pilot, id) || now.rules.keep_shots;
    shots.retain_mut(|shot| stays(&mut shot.owner));
    pulses.retain_mut(|pulse| stays(&mut pulse.owner));
    warheads.retain_mut(|warhead| stays(&mut warhead.owner));
    thefts.retain(|theft| theft.victim != id && theft.thief != Thief::Pilot(id));
    for pilot in warheads.iter_mut().flat_map(|it| it.guidance.pilots_mut()) {
        clear(pilot, id);
    }
    for index in 0..sparks.len() {
        sparks.update(index, |spark| clear(&mut spark.owner.pilot, id));
    }
    for ball in balls {
        ball.destroyed |= clear(&mut ball.towed_by, id);
        clear(&mut ball.owner, id);
    }
}
