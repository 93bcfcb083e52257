//! Keeping a pilot from harm while their link is down.
//!
//! At first the ship only lets go of its keys and raises its shield, as the pilot could have done. It
//! is taken out of play after a while, and not until what was already flying at it has passed, so
//! that a cut is no way to dodge.

use std::time::{Duration, Instant};

use glam::Vec2;
use xpilot_formats::map::Team;
use xpilot_pilot::{Key, Keys, PilotId, Status};
use xpilot_sim::{Career, Command, ObjectClass, ObjectId, ObjectState, World};

use super::{Peer, QUIET};
use crate::game::HostedGame;

/// The least and the most time that the ship stays in play for.
const LEAST_EXPOSURE: Duration = Duration::from_secs(2);
const LONGEST_EXPOSURE: Duration = Duration::from_secs(6);
/// In pixels. A weapon that is further off holds nothing up.
const THREAT_RANGE: f32 = 600.0;
/// As long as the way home after a death, so that a cut is no quicker.
const LEAST_SHELTER: Duration = Duration::from_secs(3);
/// Well within the time that the world's shelter lasts.
const RENEWAL: Duration = Duration::from_secs(2);

#[derive(Debug)]
pub(super) struct Absence {
    pub(super) since: Instant,
    /// The weapons that were in flight when it was noticed.
    threats: Vec<ObjectId>,
    shelter: Option<Shelter>,
}

#[derive(Debug)]
struct Shelter {
    /// From just before it.
    career: Career,
    team: Option<Team>,
    since: Instant,
    renewed: Instant,
}

impl Peer {
    /// Whether the ship is out of play because the link is down.
    pub(crate) fn is_sheltered(&self) -> bool {
        (self.absence.as_ref()).is_some_and(|it| it.shelter.is_some())
    }

    /// Gives what to say of the pilot, if the ship leaves play or returns to it. Only a client with a
    /// token is looked after, since an original may be silent for seconds, and so may a script.
    pub(crate) fn mind_absence(
        &mut self,
        now: Instant,
        world: &World,
        commands: &mut Vec<Command>,
    ) -> Option<&'static str> {
        let id = self
            .pilot()
            .filter(|_| self.is_playing() && self.guest.has_token())?;
        let is_away = self.says_away || now >= self.last_heard + QUIET;
        if let Some(absence) = self.absence.take_if(|it| !is_away && it.may_end(now)) {
            commands.push(match absence.career(id, world) {
                Some(career) => Command::Resume(id, career),
                None => Command::Input(id, self.inputs.keys.into()),
            });
            return absence.shelter.map(|_| "is back");
        }
        if is_away && self.absence.is_none() {
            self.absence = Some(Absence::begin(self.last_heard, id, world, commands));
        }
        // Once the link is back, the shelter's countdown is left to show when the ship returns.
        let absence = self.absence.as_mut().filter(|_| is_away)?;
        let has_left = absence.go_on(now, id, world, commands);
        has_left.then_some("has lost touch, and is out of play until the link returns")
    }

    /// What the pilot would take along by leaving now.
    pub(crate) fn career(&self, game: &HostedGame) -> Option<Career> {
        let id = self.pilot()?;
        let Some(career) = game.world.career(id) else {
            // What they have brought back is still on its way into the world.
            return game.commands.iter().find_map(|command| match command {
                Command::Join(pilot, entrant) if *pilot == id => entrant.career,
                _ => None,
            });
        };
        let (score, earlier) = (
            career.score,
            (self.absence.as_ref()).and_then(|it| it.career(id, &game.world)),
        );
        Some(earlier.map_or(career, |it| Career { score, ..it }))
    }
}

impl Absence {
    fn begin(since: Instant, id: PilotId, world: &World, commands: &mut Vec<Command>) -> Self {
        // The key would lower a new ship's shield when it is let go.
        let ship = world.ship_state(id);
        let needs_key = ship.is_some_and(|it| !it.shield || it.keys.contains(Key::Shield));
        let keys = Keys::from_iter(needs_key.then_some(Key::Shield));
        commands.push(Command::Input(id, keys.into()));
        let mut threats: Vec<_> = weapons(world, id).map(|it| it.id).collect();
        threats.sort_unstable();
        Self {
            since,
            threats,
            shelter: None,
        }
    }

    fn career(&self, id: PilotId, world: &World) -> Option<Career> {
        let &Shelter {
            mut career, team, ..
        } = self.shelter.as_ref()?;
        // As with /team, nobody changes sides within a round.
        career.is_out |= world.rules().limited_lives && team != world.team(id);
        Some(career)
    }

    /// Gives whether the ship is taken out of play just now.
    fn go_on(
        &mut self,
        now: Instant,
        id: PilotId,
        world: &World,
        commands: &mut Vec<Command>,
    ) -> bool {
        if let Some(shelter) = &mut self.shelter {
            if now >= shelter.renewed + RENEWAL {
                shelter.renewed = now;
                commands.push(Command::Shelter(id));
            }
            return false;
        }
        let is_in_play = world
            .standing(id)
            .is_some_and(|it| it.status == Status::Playing);
        let is_due = is_in_play
            && now >= self.since + LEAST_EXPOSURE
            && (now >= self.since + LONGEST_EXPOSURE || !self.is_threatened(id, world));
        if is_due {
            let (since, renewed) = (now, now);
            self.shelter = (world.career(id)).map(|career| Shelter {
                career,
                team: world.team(id),
                since,
                renewed,
            });
            commands.push(Command::Shelter(id));
        }
        is_due
    }

    fn may_end(&self, now: Instant) -> bool {
        (self.shelter.as_ref()).is_none_or(|it| now >= it.since + LEAST_SHELTER)
    }

    fn is_threatened(&self, id: PilotId, world: &World) -> bool {
        let Some(ship) = world.placement(id) else {
            return false;
        };
        let mut old = weapons(world, id).filter(|it| self.threats.binary_search(&it.id).is_ok());
        old.any(|it| {
            let gap = world.map().extent().offset(it.position, ship.position);
            gap.length() < THREAT_RANGE && gap.dot(it.velocity - ship.velocity) > 0.0
        })
    }
}

/// Those in flight that are not the pilot's own, nor a harmless team mate's.
fn weapons(world: &World, id: PilotId) -> impl Iterator<Item = ObjectState> {
    let all = world
        .objects()
        .filter(|it| matches!(it.class, ObjectClass::Weapon(_)));
    let team = world.team(id).filter(|_| world.rules().team_immunity);
    let is_harmless = move |owner| owner == id || team.is_some() && world.team(owner) == team;
    all.filter(move |it| it.velocity != Vec2::ZERO && !it.owner.is_some_and(is_harmless))
}
