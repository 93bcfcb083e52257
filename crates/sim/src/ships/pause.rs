//! Stepping out of the game for a while.

use glam::Vec2;
use xpilot_formats::map::Mode;

use super::life;
use crate::command::Career;
use crate::event::{Denial, Event};
use crate::now::Now;
use crate::objects::balls;
use crate::pilots::{bases, score};
use crate::state::{
    Ball, Bench, Entities, Pilot, PilotKind, Pilots, Presence, Progress, Round, Seat, Ship,
};

/// A pause lasts at least this long, and is free for as long.
const PAUSE_SECONDS: i32 = 10;

/// A shelter is free for so long, and a little more, in which the server renews or ends it.
const SHELTER_SECONDS: i32 = 3;

const HOVER_SECONDS: i32 = 5;
/// A human who dies after this long without touching a key is paused.
const IDLE_SECONDS: i32 = 60;

/// Slow and at home, the key pauses. Slow and well away from home, it hovers.
pub(crate) fn toggle(now: &mut Now, all: &mut Entities, round: &Round, seat: Seat) {
    let pilot = &mut all.pilots[seat];
    let (body, ship) = (*pilot.body(), &mut pilot.ship);
    let is_away = (now.stage).is_away_from_base(body.position, pilot.home.position);
    let excess_speed = body.velocity.length() - now.stage.space.gravity(body.position).length();
    let is_at_home =
        now.stage.is_on_base(body.position, pilot.home.position) && excess_speed <= 3.0;
    match pilot.presence {
        Presence::Paused { ticks_left: 0 } => resume(now, all, round, seat),
        Presence::Flying if ship.hover == Some(0) => {
            ship.hover = None;
            ship.stop_autopilot();
        }
        Presence::Flying if ship.is_hovering() => {}
        Presence::Flying | Presence::Returning { .. } if is_at_home => {
            pause(now, pilot, &mut all.objects.balls)
        }
        Presence::Returning { .. } if now.rules.edition.pausing.on_the_way_home => {
            pause(now, pilot, &mut all.objects.balls)
        }
        Presence::Flying if is_away && excess_speed <= 5.0 => hover(now, ship),
        Presence::Flying | Presence::Killed => {}
        Presence::Returning { .. } | Presence::Paused { .. } => {}
    }
}

/// The autopilot flies, with no item needed, and the pilot's keys do nothing.
fn hover(now: &Now, ship: &mut Ship) {
    ship.hover = Some(now.rules.timer(HOVER_SECONDS));
    ship.start_autopilot();
    ship.shield |= now.rules.allow_shields;
    (ship.firing, ship.lasing, ship.connecting, ship.cloak) = (false, false, false, false);
    (
        ship.refuelling,
        ship.repairing,
        ship.tractor,
        ship.self_destruct,
    ) = (None, None, None, None);
    (ship.emergency_thrust.on, ship.emergency_shield.on) = (false, false);
}

pub(crate) fn pause(now: &Now, pilot: &mut Pilot, balls: &mut [Ball]) {
    balls::let_go(pilot, balls);
    let ticks_left = now.rules.timer(PAUSE_SECONDS);
    pilot.presence = Presence::Paused { ticks_left };
    pilot.body_mut().position = pilot.home.position;
    pilot.body_mut().velocity = Vec2::ZERO;
    (pilot.home.base).take_if(|_| gives_up_bases(now));
    // Its timers stand still now.
    pilot.ship.blinded = 0;
}

/// The ship is taken away, unscored, wherever it is.
pub(crate) fn take_out(now: &mut Now, pilot: &mut Pilot, balls: &mut [Ball]) {
    if pilot.is_flying() {
        life::send_home(now, pilot, balls);
    }
    pause(now, pilot, balls);
}

/// The same for a pilot whose link is down, who keeps the base.
pub(crate) fn shelter(now: &mut Now, pilot: &mut Pilot, balls: &mut [Ball]) {
    let base = pilot.home.base;
    take_out(now, pilot, balls);
    let ticks_left = now.rules.ticks(SHELTER_SECONDS) + now.rules.ticks(1) / 4 + 1;
    (pilot.home.base, pilot.presence) = (base, Presence::Paused { ticks_left });
}

fn gives_up_bases(now: &Now) -> bool {
    now.rules.baseless_pausing && now.stage.mode == Mode::Teams
}

/// Pausing is no way back into a round that the pilot is out of.
fn resume(now: &mut Now, all: &mut Entities, round: &Round, seat: Seat) {
    let (pilots, balls, rules) = (&mut all.pilots, &mut all.objects.balls, now.rules);
    if !has_a_home(now, pilots, seat) {
        return;
    }
    let is_foe = |other: &Pilot| !rules.are_friends(other.team, pilots[seat].team);
    let waits =
        round.game_over || pilots[seat].bench.is_some() || pilots.are_under_way(rules, is_foe);
    (pilots[seat].progress, pilots[seat].bench) = (Progress::default(), None);
    if rules.limited_lives {
        pilots[seat].lives = rules.full_lives();
    }
    life::respawn(now, &mut pilots[seat], balls, &all.fixtures);
    if waits {
        life::bench(now, pilots, balls, seat, Bench::Waiting);
    }
}

/// Ends a pause that the pilot did not choose.
pub(crate) fn come_back(
    now: &mut Now,
    all: &mut Entities,
    round: &Round,
    seat: Seat,
    career: Career,
) {
    if !all.pilots[seat].is_paused() {
        return;
    }
    if career.tick < round.began || round.game_over {
        return resume(now, all, round, seat);
    }
    let (pilots, balls) = (&mut all.pilots, &mut all.objects.balls);
    if has_a_home(now, pilots, seat) {
        (pilots[seat].lives, pilots[seat].round_deaths) = (career.lives, career.deaths);
        life::respawn(now, &mut pilots[seat], balls, &all.fixtures);
        if career.is_out {
            let why = pilots[seat].bench.unwrap_or(Bench::Waiting);
            life::bench(now, pilots, balls, seat, why);
        }
    }
}

/// One who has given up their base takes another, or is told that none is free.
fn has_a_home(now: &mut Now, pilots: &mut Pilots, seat: Seat) -> bool {
    let is_guest = pilots.shares_bases && !gives_up_bases(now);
    let has_one = pilots[seat].home.base.is_some() || is_guest || bases::rehouse(now, pilots, seat);
    let (pilot, denial) = (pilots[seat].id, Denial::NoFreeBase);
    (now.events).extend((!has_one).then_some(Event::Denied { pilot, denial }));
    has_one
}

/// One tick of a pause.
pub(super) fn sit_out(now: &mut Now, pilots: &mut Pilots, seat: Seat) {
    let (pilot, longest) = (
        &mut pilots[seat],
        now.rules.ticks_in(now.rules.max_pause_time),
    );
    if longest > 0 && now.tick - pilot.last_active >= longest as u32 {
        pilot.last_active = now.tick;
        now.events.push(Event::PausedTooLong(pilot.id));
    }
    if pilot.has_settled() {
        score::add(now, pilots, seat, -now.rules.edition.pausing.cost);
    } else if let Presence::Paused { ticks_left } = &mut pilot.presence {
        *ticks_left -= 1;
    }
}

/// Spares the others from hunting a ship that nobody is flying.
pub(super) fn pause_if_idle(now: &mut Now, pilots: &mut Pilots, balls: &mut [Ball], seat: Seat) {
    let is_idle = now.tick - pilots[seat].last_active > now.rules.timer(IDLE_SECONDS) as u32;
    let is_due = is_idle && now.rules.edition.pausing.after_an_idle_death;
    if is_due && pilots[seat].kind == PilotKind::Human && pilots.humans() > 1 {
        now.events.push(Event::PausedForIdling(pilots[seat].id));
        pause(now, &mut pilots[seat], balls);
    }
}

/// Once a tick, under `maxIdleTime`.
#[inline]
pub(crate) fn pause_the_idle(now: &mut Now, pilots: &mut Pilots, balls: &mut [Ball]) {
    let longest = now.rules.ticks_in(now.rules.max_idle_time);
    if longest <= 0 || pilots.humans() < 2 || pilots.are_held() {
        return;
    }
    for pilot in pilots
        .iter_mut()
        .filter(|it| it.kind == PilotKind::Human && it.is_flying())
    {
        if now.tick - pilot.last_active > longest as u32 {
            now.events.push(Event::PausedForIdling(pilot.id));
            take_out(now, pilot, balls);
        }
    }
}
