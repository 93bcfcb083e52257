//! The world, and the order of a tick.

use std::sync::Arc;

use glam::Vec2;
use xpilot_formats::Map;
use xpilot_formats::map::Team;
use xpilot_formats::options::Rules;
use xpilot_pilot::{HandlingSet, PilotId, Standing};

use crate::arena::Arena;
use crate::neighbours::Neighbours;
use crate::objects::{Ball, Shot, Spark};
use crate::pilot::Pilots;
use crate::random::Random;
use crate::trail::Trails;
use crate::{Command, Event, Placement, clicks, fuel};

/// One game. It has no clock: time passes only in [`step`](Self::step).
#[derive(Clone, Debug)]
pub struct World {
    pub(crate) tick: u32,
    pub(crate) random: Random,
    pub(crate) arena: Arena,
    pub(crate) shares_bases: bool,
    pub(crate) pilots: Pilots,
    pub(crate) team_scores: [f32; Team::COUNT],
    pub(crate) shots: Vec<Shot>,
    pub(crate) sparks: Vec<Spark>,
    pub(crate) balls: Vec<Ball>,
    pub(crate) events: Vec<Event>,
    pub(crate) trails: Trails,
    pub(crate) neighbours: Neighbours,
}

impl World {
    /// Rises with each release that would play the same commands differently.
    pub const RULES_VERSION: u32 = 1;

    /// An empty world. The numbers in `rules` are trusted to be within their options' ranges, as they
    /// are after loading a map.
    pub fn new(map: Arc<Map>, rules: Rules, seed: u64) -> Self {
        let mut random = Random::new(seed);
        let arena = Arena::new(map, rules, &mut random);
        Self {
            tick: 0,
            random,
            shares_bases: false,
            pilots: Pilots::default(),
            team_scores: [0.0; Team::COUNT],
            shots: Vec::new(),
            sparks: Vec::new(),
            balls: Ball::all_at_home(&arena),
            events: Vec::new(),
            trails: Trails::default(),
            neighbours: Neighbours::new(arena.grid()),
            arena,
        }
    }

    /// Lets pilots join when no base is free: they appear in open space near one. A solo game needs
    /// this for its opponents on a map with a single base.
    pub fn share_bases(&mut self) {
        self.shares_bases = true;
    }

    /// Carries out `commands` in order, then runs one tick.
    pub fn step(&mut self, commands: &[Command]) -> &[Event] {
        self.tick = self.tick.saturating_add(1);
        self.events.clear();
        self.trails.clear();
        for command in commands {
            self.carry_out(command);
        }

        self.repeat_fire();
        self.tend_fixtures();
        self.move_balls();
        self.move_shots();
        self.move_sparks();
        for seat in 0..self.pilots.len() {
            self.fly_ship(seat);
        }
        self.collide();
        self.explode_the_killed();
        self.age_shots();
        self.return_destroyed_balls();
        self.age_sparks();
        &self.events
    }

    fn carry_out(&mut self, command: &Command) {
        let (Command::Join(id, ..)
        | Command::Leave(id)
        | Command::Input(id, ..)
        | Command::Tune(id, ..)
        | Command::Place(id, ..)) = *command;
        match (command, self.pilots.find(id)) {
            (Command::Join(_, entrant), _) => self.join(id, entrant),
            (_, None) => {}
            (Command::Leave(_), Some(seat)) => self.leave(seat),
            (&Command::Input(_, input), Some(seat)) => self.obey(seat, input),
            (&Command::Tune(_, HandlingSet::Active, control, value), Some(seat)) => {
                self.pilots[seat].handling.set(control, value)
            }
            (&Command::Tune(_, HandlingSet::Spare, control, value), Some(seat)) => {
                self.pilots[seat].spare_handling.set(control, value)
            }
            (Command::Place(_, placement), Some(seat)) => self.place(seat, placement),
        }
    }

    /// How many steps have run.
    pub fn tick(&self) -> u32 {
        self.tick
    }

    /// What the last step reported.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    pub fn map(&self) -> &Arc<Map> {
        &self.arena.terrain.map
    }

    pub fn rules(&self) -> &Rules {
        &self.arena.rules
    }

    pub fn standing(&self, pilot: PilotId) -> Option<Standing> {
        self.pilots.by_id(pilot).map(|pilot| pilot.standing())
    }

    pub fn team(&self, pilot: PilotId) -> Option<Team> {
        self.pilots.by_id(pilot)?.team
    }

    /// The sum of all that the team's members have won and lost.
    pub fn team_score(&self, team: Team) -> f32 {
        self.team_scores[usize::from(team.number())]
    }

    /// A flying ship's exact state, which no pilot's view has.
    pub fn placement(&self, pilot: PilotId) -> Option<Placement> {
        let ship = &self
            .pilots
            .by_id(pilot)
            .filter(|pilot| pilot.is_flying())?
            .ship;
        Some(Placement {
            position: clicks::to_pixels(ship.body.position),
            velocity: ship.body.velocity,
            heading: ship.heading,
            fuel: fuel::in_units(ship.fuel),
            shield: ship.shield,
        })
    }

    /// The exact position of every shot, oldest first.
    pub fn shots(&self) -> impl Iterator<Item = Vec2> {
        self.shots
            .iter()
            .map(|shot| clicks::to_pixels(shot.body.position))
    }

    /// The exact position of every ball, in the order of their treasures.
    pub fn balls(&self) -> impl Iterator<Item = Vec2> {
        self.balls
            .iter()
            .map(|ball| clicks::to_pixels(ball.body.position))
    }
}
