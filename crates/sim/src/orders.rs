//! What each command does.

use glam::Vec2;
use xpilot_formats::map::Mode;
use xpilot_formats::options::{Effect, Rules, Spec};
use xpilot_motion::clicks;
use xpilot_pilot::{HandlingSet, Modifiers, PilotId};

use crate::command::{Command, Thing};
use crate::event::Event;
use crate::keys;
use crate::modes::{joining, round};
use crate::now::Now;
use crate::objects::{asteroids, packs};
use crate::pilots::alliance;
use crate::rejection::Rejection;
use crate::ships::{leaving, life, pause};
use crate::state::{Asteroid, Entities, Pilots, Round, Seat, Shape, Wormholes};

/// A [`Command::Set`] finds its rule changed already, and does what must follow.
pub(crate) fn carry_out(
    now: &mut Now,
    all: &mut Entities,
    round: &mut Round,
    command: &Command,
) -> Result<(), Rejection> {
    // The first rules made the best of any number.
    let checked = bad_number(command).filter(|_| now.rules.version >= 2);
    let checked = checked.map_or(Ok(()), |name| Err(Rejection::BadNumber(name)));
    let (pilots, balls) = (&mut all.pilots, &mut all.objects.balls);
    let seat_of = |pilots: &Pilots, id: PilotId| -> Result<Seat, Rejection> {
        let seat = pilots.find(id).filter(|&seat| !pilots[seat].is_tank());
        checked.and(seat.ok_or(Rejection::NoSuchPilot(id)))
    };
    match *command {
        Command::Join(id, ref entrant) => checked
            .and_then(|()| joining::join(now, all, round, id, entrant))
            .inspect_err(|_| now.events.push(Event::Refused(id)))?,
        Command::Leave(id) if pilots.find(id).is_none() => return Err(Rejection::NoSuchPilot(id)),
        Command::Leave(id) => leaving::leave(now, all, id),
        Command::Input(id, input) => keys::obey(now, all, round, seat_of(&all.pilots, id)?, input),
        Command::Tune(id, set, control, value) => {
            let seat = seat_of(pilots, id)?;
            match set {
                HandlingSet::Active => pilots[seat].handling.set(control, value),
                HandlingSet::Spare => pilots[seat].spare_handling.set(control, value),
            }
        }
        Command::Bank(id, bank, modifiers) => {
            let seat = seat_of(pilots, id)?;
            let slot = pilots[seat].banks.get_mut(usize::from(bank));
            *slot.ok_or(Rejection::NoSuchBank(bank))? = modifiers;
        }
        Command::Ally(id, request) => {
            alliance::negotiate(now, pilots, seat_of(pilots, id)?, request)?
        }
        Command::ChangeTeam(id, team) => {
            joining::change_team(now, pilots, balls, seat_of(pilots, id)?, team)?
        }
        Command::Reshape(id, ref shape) => {
            let seat = seat_of(pilots, id)?;
            pilots[seat].next_shape = Some(Shape(shape.clone()));
        }
        Command::Pause(id) => {
            let seat = seat_of(pilots, id)?;
            if pilots[seat].is_paused() {
                return Err(Rejection::PausedAlready);
            }
            pause::take_out(now, &mut pilots[seat], balls);
        }
        Command::Shelter(id) => {
            let seat = seat_of(pilots, id)?;
            pause::shelter(now, &mut pilots[seat], balls);
        }
        Command::Resume(id, career) => {
            pause::come_back(now, all, round, seat_of(&all.pilots, id)?, career)
        }
        Command::Set(ref setting) => follow_rule(now, all, round, setting.spec()),
        Command::NewRound => round::restart(now, all, round),
        Command::NewGame => round::new_game(now, all, round),
        Command::Place(id, ref at) => life::place(now, all, seat_of(&all.pilots, id)?, at),
        Command::Spawn {
            thing,
            position,
            velocity,
        } => {
            checked?;
            let spot = clicks::confine(now.extent(), clicks::from_pixels(position));
            match thing {
                Thing::Pack { item, count } => {
                    let pack = packs::add(now, &mut all.objects, (item, count), spot, velocity);
                    pack.falls = velocity != Vec2::ZERO;
                }
                Thing::Asteroid { size } => {
                    asteroids::add(now, &mut all.objects, spot, velocity, size)
                }
            }
        }
    }
    Ok(())
}

/// The name of a number in the command that is out of its range.
fn bad_number(command: &Command) -> Option<&'static str> {
    let unless = |is_good: bool, name| (!is_good).then_some(name);
    let motion = |position: Vec2, velocity: Vec2| {
        unless(position.is_finite(), "position").or(unless(velocity.is_finite(), "velocity"))
    };
    match *command {
        Command::Join(_, ref entrant) => {
            let career = entrant.career?;
            unless(career.score.is_finite(), "score")
                .or(unless(career.lives >= 0, "number of lives"))
        }
        Command::Resume(_, career) => unless(career.lives >= 0, "number of lives"),
        Command::Tune(.., value) => unless(!value.is_nan(), "setting"),
        Command::Bank(.., modifiers) => unless(is_in_range(modifiers), "level of a modifier"),
        Command::Place(_, at) => {
            motion(at.position, at.velocity).or(unless(at.fuel.is_finite(), "fuel"))
        }
        Command::Spawn {
            thing,
            position,
            velocity,
        } => motion(position, velocity).or(match thing {
            Thing::Pack { count, .. } => unless(count > 0, "count"),
            Thing::Asteroid { size } => unless((1..=Asteroid::LARGEST).contains(&size), "size"),
        }),
        Command::Leave(_) | Command::Input(..) | Command::Ally(..) | Command::ChangeTeam(..) => {
            None
        }
        Command::Reshape(..) | Command::Pause(_) | Command::Shelter(_) | Command::Set(_) => None,
        Command::NewRound | Command::NewGame => None,
    }
}

pub(crate) fn is_in_range(it: Modifiers) -> bool {
    it.velocity.max(it.minis).max(it.spread).max(it.power) <= Modifiers::MOST
}

/// Whether a [`Command::Set`] may change it.
pub(crate) fn check_rule(spec: &'static Spec, rules: &Rules) -> Result<(), Rejection> {
    if !spec.is_rule() {
        Err(Rejection::NotARule(spec))
    } else if !spec.is_tunable() || spec.effect() == Some(Effect::Loading) {
        Err(Rejection::FixedRule(spec))
    } else if !spec.acts_under(rules) {
        Err(Rejection::OtherKindOfMap(spec))
    } else {
        Ok(())
    }
}

fn follow_rule(now: &mut Now, all: &mut Entities, round: &mut Round, spec: &Spec) {
    let (stage, rules) = (now.stage, now.rules);
    match spec.effect() {
        Some(Effect::Wormholes) => {
            all.fixtures.wormholes = Wormholes::new(stage, rules, now.random)
        }
        Some(Effect::Lives) if rules.limited_lives => round::restart(now, all, round),
        Some(Effect::Laps) if stage.mode == Mode::Race => round::restart(now, all, round),
        Some(Effect::RoundClock) => round::set_round_clock(now, round),
        Some(Effect::GameClock) => {
            round.game_ticks_left = None;
            round::start_game_clock(now, &all.pilots, round);
        }
        Some(Effect::Alliances) if !rules.allow_alliances => {
            for seat in all.pilots.seats() {
                all.pilots[seat].invited = None;
                alliance::leave(now, &mut all.pilots, seat);
            }
        }
        Some(Effect::Lives | Effect::Laps | Effect::Alliances) | None => {}
        // These are the stage's, and the server's.
        Some(Effect::Loading | Effect::Gravity | Effect::MostRobots | Effect::FewestRobots) => {}
        Some(Effect::Password | Effect::DeniedHosts) => {}
    }
    now.events.push(Event::RulesChanged);
}
