//! The world, and the order of a tick.

use std::sync::Arc;

use glam::Vec2;
use xpilot_formats::map::Team;
use xpilot_formats::options::Rules;
use xpilot_formats::{Map, Ship};
use xpilot_pilot::{HandlingSet, Modifiers, Pace, PilotId, Standing, Step};

use crate::arena::Arena;
use crate::arms::{Pulse, Ring, Theft, Warhead};
use crate::cannons::Cannon;
use crate::items::Pack;
use crate::modes::Round;
use crate::neighbours::Neighbours;
use crate::objects::{Asteroid, Ball, Beacon, Shot, Swarm};
use crate::pilot::Pilots;
use crate::random::Random;
use crate::view::Panorama;
use crate::{Command, Event, Placement, Thing, fuel};
use xpilot_motion::Trails;
use xpilot_motion::clicks;

/// One game. It has no clock: time passes only in [`step`](Self::step).
#[derive(Clone, Debug)]
pub struct World {
    rules_version: u32,
    seed: u64,
    pub(crate) tick: u32,
    /// The one that is running, or has just run.
    pub(crate) step: Step,
    pub(crate) random: Random,
    pub(crate) arena: Arena,
    pub(crate) shares_bases: bool,
    pub(crate) pilots: Pilots,
    pub(crate) team_scores: [f32; Team::COUNT],
    pub(crate) shots: Vec<Shot>,
    pub(crate) sparks: Swarm,
    pub(crate) balls: Vec<Ball>,
    pub(crate) warheads: Vec<Warhead>,
    pub(crate) pulses: Vec<Pulse>,
    pub(crate) rings: Vec<Ring>,
    pub(crate) thefts: Vec<Theft>,
    pub(crate) packs: Vec<Pack>,
    pub(crate) asteroids: Vec<Asteroid>,
    /// In the order of the map's own.
    pub(crate) cannons: Vec<Cannon>,
    pub(crate) round: Round,
    /// The ticks in which the scores, and the lives, were last reset.
    pub(crate) game_began: u32,
    pub(crate) round_began: u32,
    pub(crate) events: Vec<Event>,
    pub(crate) trails: Trails,
    pub(crate) neighbours: Neighbours,
    pub(crate) asteroid_neighbours: Neighbours,
    pub(crate) panorama: Panorama,
    /// Room for finding the sparks that are near a ship.
    pub(crate) beacons: Vec<Beacon>,
    pub(crate) suspects: Vec<usize>,
}

impl World {
    /// Rises with each release that would play the same commands differently. The old behaviour
    /// stays, chosen by [`rules_version`](Self::rules_version), so that recordings go on playing.
    pub const RULES_VERSION: u32 = 2;

    /// An empty world. The numbers in `rules` are trusted to be within their options' ranges, as they
    /// are after loading a map.
    pub fn new(map: Arc<Map>, rules: Rules, seed: u64) -> Self {
        Self::create(Self::RULES_VERSION, map, rules, seed)
    }

    /// As [`new`](Self::new), but it plays as the releases with that
    /// [`RULES_VERSION`](Self::RULES_VERSION) did. `None` for a version that this one does not know.
    pub fn with_rules_version(
        version: u32,
        map: Arc<Map>,
        rules: Rules,
        seed: u64,
    ) -> Option<Self> {
        (1..=Self::RULES_VERSION)
            .contains(&version)
            .then(|| Self::create(version, map, rules, seed))
    }

    fn create(rules_version: u32, map: Arc<Map>, rules: Rules, seed: u64) -> Self {
        let mut random = Random::new(seed);
        let arena = Arena::new(map, rules, &mut random);
        Self {
            rules_version,
            seed,
            tick: 0,
            step: arena.pace.step(arena.pace.steps() - 1),
            cannons: arena
                .map()
                .cannons()
                .iter()
                .map(|_| Cannon::new(&arena, &mut random))
                .collect(),
            random,
            shares_bases: false,
            pilots: Pilots::default(),
            team_scores: [0.0; Team::COUNT],
            shots: Vec::new(),
            sparks: Swarm::default(),
            balls: Ball::all_at_home(&arena),
            warheads: Vec::new(),
            pulses: Vec::new(),
            rings: Vec::new(),
            thefts: Vec::new(),
            packs: Vec::new(),
            asteroids: Vec::new(),
            round: Round::default(),
            game_began: 0,
            round_began: 0,
            events: Vec::new(),
            trails: Trails::default(),
            neighbours: Neighbours::new(arena.grid()),
            asteroid_neighbours: Neighbours::new(arena.grid()),
            panorama: Panorama::new(arena.grid()),
            beacons: Vec::new(),
            suspects: Vec::new(),
            arena,
        }
    }

    /// Lets pilots join when no base is free: they appear in open space near one. A solo game needs
    /// this for its opponents on a map with a single base.
    pub fn share_bases(&mut self) {
        self.shares_bases = true;
    }

    pub fn shares_bases(&self) -> bool {
        self.shares_bases
    }

    pub fn rules_version(&self) -> u32 {
        self.rules_version
    }

    /// The one that it was made with.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// Carries out `commands` in order, then runs one step. That is a whole tick, unless the rules
    /// set a finer [`pace`](Self::pace).
    pub fn step(&mut self, commands: &[Command]) -> &[Event] {
        self.step = self.step.next();
        let begins_a_tick = self.step.is_first();
        self.tick = self.tick.saturating_add(begins_a_tick.into());
        self.events.clear();
        self.trails.clear();
        self.end_taps();
        for command in commands {
            self.carry_out(command);
        }

        // Things move and meet in every step. What is decided, drawn by chance or timed in ticks is
        // done once a tick, and so just as often at every pace.
        self.repeat_fire();
        if begins_a_tick {
            self.drive_tanks();
            self.spawn_packs();
            self.tend_fixtures();
        }
        self.move_balls();
        self.move_shots();
        self.move_warheads();
        self.move_sparks();
        self.move_packs();
        if begins_a_tick {
            self.spawn_asteroid();
        }
        self.move_asteroids();
        if begins_a_tick {
            self.work_cannons();
            self.shrink_rings();
            self.fade_thefts();
        }
        (0..self.pilots.len()).for_each(|seat| self.fly_ship(seat));
        (0..self.pilots.len()).for_each(|seat| self.work_tractor(seat));
        self.collide();
        self.run_race();

        self.explode_the_killed();

        // In this order, so that what an expiring thing bursts into starts with its whole life.
        self.sparks.age();
        self.age_shots();
        self.age_warheads();
        self.age_packs();
        self.age_asteroids();
        self.return_destroyed_balls();
        if self.step.is_last() {
            self.referee();
        }
        self.take_panorama();
        &self.events
    }

    fn carry_out(&mut self, command: &Command) {
        let id = match *command {
            Command::Join(id, ref entrant) => return self.join(id, entrant),
            Command::Leave(id) => return self.leave(id),
            Command::Set(ref setting) => return self.set_rule(setting),
            Command::NewRound => return self.restart(false),
            Command::NewGame => return self.restart(true),
            Command::Spawn {
                thing,
                position,
                velocity,
            } => return self.spawn(thing, position, velocity),
            Command::Input(id, ..)
            | Command::Tune(id, ..)
            | Command::Bank(id, ..)
            | Command::Ally(id, ..)
            | Command::ChangeTeam(id, ..)
            | Command::Reshape(id, ..)
            | Command::Pause(id)
            | Command::Place(id, ..) => id,
        };
        let Some(seat) = self
            .pilots
            .find(id)
            .filter(|&seat| !self.pilots[seat].is_tank())
        else {
            return;
        };
        let pilot = &mut self.pilots[seat];
        match *command {
            Command::Input(_, input) => self.obey(seat, input),
            Command::Tune(_, HandlingSet::Active, control, value) => {
                pilot.handling.set(control, value)
            }
            Command::Tune(_, HandlingSet::Spare, control, value) => {
                pilot.spare_handling.set(control, value)
            }
            Command::Bank(_, bank, modifiers) if usize::from(bank) < Modifiers::BANKS => {
                pilot.banks[usize::from(bank)] = modifiers
            }
            Command::Ally(_, request) => self.negotiate(seat, request),
            Command::ChangeTeam(_, team) => self.change_team(seat, team),
            Command::Reshape(_, ref shape) => pilot.next_shape = Some(Arc::clone(shape)),
            Command::Pause(_) => self.force_pause(seat),
            Command::Place(_, ref placement) => self.place(seat, placement),
            _ => {}
        }
    }

    fn spawn(&mut self, thing: Thing, position: Vec2, velocity: Vec2) {
        let spot = clicks::confine(self.arena.extent(), clicks::from_pixels(position));
        match thing {
            Thing::Pack { item, count } => {
                self.add_pack(item, count, spot, velocity).falls = velocity != Vec2::ZERO
            }
            Thing::Asteroid { size } => self.add_asteroid(spot, velocity, size),
        }
    }

    /// How many ticks have begun.
    pub fn tick(&self) -> u32 {
        self.tick
    }

    /// How many steps have run.
    pub fn steps(&self) -> u64 {
        let steps = u64::from(self.pace().steps());
        u64::from(self.tick) * steps + u64::from(self.step.index()) + 1 - steps
    }

    /// How many steps a tick has.
    pub fn pace(&self) -> Pace {
        self.arena.pace
    }

    /// The number of the step that comes so many ticks after this one.
    pub(crate) fn after(&self, ticks: i32) -> u64 {
        self.steps()
            .saturating_add_signed(self.pace().steps_in(ticks).into())
    }

    /// What the last step reported.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    pub fn map(&self) -> &Arc<Map> {
        self.arena.terrain.blocks.map()
    }

    pub fn rules(&self) -> &Rules {
        &self.arena.rules
    }

    /// Everyone in the game, released tanks too, in the order they joined.
    pub fn pilots(&self) -> impl Iterator<Item = PilotId> {
        self.pilots.iter().map(|pilot| pilot.id)
    }

    /// The shape that a ship has.
    pub fn shape(&self, pilot: PilotId) -> Option<&Arc<Ship>> {
        self.pilots.by_id(pilot).map(|pilot| &pilot.ship.shape)
    }

    /// How many things other than ships are in flight.
    pub fn object_count(&self) -> usize {
        self.shots.len()
            + self.sparks.len()
            + self.balls.len()
            + self.warheads.len()
            + self.pulses.len()
            + self.packs.len()
            + self.asteroids.len()
    }

    pub fn standing(&self, pilot: PilotId) -> Option<Standing> {
        self.pilots
            .by_id(pilot)
            .map(|pilot| pilot.standing(self.arena.map().checkpoints().len()))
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
            position: clicks::to_pixels(ship.craft.body.position),
            velocity: ship.craft.body.velocity,
            heading: ship.craft.heading,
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
