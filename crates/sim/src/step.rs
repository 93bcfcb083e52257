//! The order of a step.

use crate::arms::{gun, laser, mine, strays, tractor, warheads};
use crate::cannons;
use crate::modes::{race, round};
use crate::now::Now;
use crate::objects::{asteroids, balls, damage, packs, sparks};
use crate::pilots::{survival, tag};
use crate::scratch::Scratch;
use crate::ships::{cargo, collisions, death, flight, pause, tanks};
use crate::state::{Entities, Objects, Round};

/// Things move and meet in every step. What is decided, drawn by chance or timed in ticks is done
/// once a tick, and so just as often at every pace.
pub(crate) fn run(now: &mut Now, all: &mut Entities, round: &mut Round, scratch: &mut Scratch) {
    // A new kind of object does not compile until it is named here. It then needs its three systems
    // below: to fly, to collide and to age.
    let Objects {
        last_id: _,
        shots: _,
        sparks: _,
        balls: _,
        warheads: _,
        pulses: _,
        packs: _,
        asteroids: _,
        effects: _,
    } = all.objects;
    let (begins_a_tick, trails) = (now.step.is_first(), &mut scratch.trails);
    trails.clear();
    if now.rules.fast_aim {
        (all.pilots.seats()).for_each(|seat| flight::turn_early(now, all, seat));
    }
    gun::repeat_fire(now, &mut all.pilots, &mut all.objects);
    if begins_a_tick {
        tanks::drive(now, &mut all.pilots);
        packs::spawn(now, &mut all.objects);
        damage::tend_fixtures(now, &mut all.fixtures, &all.pilots);
        if now.rules.edition.has_random_wormholes {
            all.fixtures.wormholes.shuffle(now);
        }
    }
    balls::fly(now, all, round, trails);
    gun::fly(now, &mut all.objects.shots, &all.fixtures, trails);
    warheads::fly(now, all, trails);
    sparks::fly(now, &mut all.objects.sparks, &all.fixtures, trails);
    packs::fly(now, &mut all.objects.packs, &mut all.fixtures, trails);
    if begins_a_tick {
        asteroids::spawn(now, &all.pilots, &mut all.objects);
    }
    asteroids::fly(now, all, trails);
    if begins_a_tick {
        cannons::work(now, all);
        all.objects.effects.fade(now.tick);
    }
    (all.pilots.seats()).for_each(|seat| flight::fly(now, all, trails, seat));
    (all.pilots.seats()).for_each(|seat| tractor::work(now, &mut all.pilots, seat));

    collide(now, all, scratch);
    if now.stage.has_checkpoints {
        race::run(now, &mut all.pilots, &mut all.objects.balls, round);
    }
    death::explode_the_killed(now, all, &scratch.trails);

    // In this order, so that what an expiring thing bursts into starts with its whole life.
    let (pilots, objects) = (&mut all.pilots, &mut all.objects);
    objects.sparks.age();
    gun::age(now, pilots, objects, &scratch.trails);
    warheads::age(now, objects, &scratch.trails);
    strays::age_packs(now, objects);
    asteroids::age(now, objects);
    balls::replace_destroyed(now, pilots, objects);
    if now.step.is_last() {
        pause::pause_the_idle(now, pilots, &mut objects.balls);
        survival::reward(now, pilots);
        tag::choose(now, pilots);
        round::referee(now, all, round);
    }
}

fn collide(now: &mut Now, all: &mut Entities, scratch: &mut Scratch) {
    let (pilots, objects) = (&mut all.pilots, &mut all.objects);
    let solid = pilots.seats().filter(|&seat| pilots.can_be_hit(seat));
    let trails = solid.map(|seat| (seat, &pilots[seat].body().trail));
    scratch.ships.survey(trails, &scratch.trails);

    balls::batter(now, objects, scratch);
    mine::shoot_down(now, objects, scratch);
    for seat in pilots.seats() {
        collisions::with_ships(now, pilots, scratch, seat);
        if pilots[seat].ship.connecting && pilots.can_be_hit(seat) {
            balls::connect(now, &mut pilots[seat], &mut objects.balls);
        }
    }
    gun::collide(now, pilots, &mut objects.shots, scratch);
    warheads::collide(now, pilots, &mut objects.warheads, scratch);
    collisions::with_sparks(now, pilots, &mut objects.sparks, scratch);
    cargo::pick_up(now, pilots, &mut objects.packs, scratch);
    collisions::with_balls(now, pilots, &mut objects.balls, scratch);
    laser::fly(now, all);
    asteroids::collide(now, &mut all.pilots, &mut all.objects, scratch);
    warheads::land(now, all);
    gun::land(now, all);
}
