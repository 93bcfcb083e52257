//! A game of robots, and a record of what happens in it. The benchmark uses it too.

use std::fs;
use std::sync::Arc;
use std::time::{Duration, Instant};

use glam::Vec2;
use xpilot_formats::map::Team;
use xpilot_formats::options::Layers;
use xpilot_formats::{Source, map};
use xpilot_pilot::{Control, HandlingSet, Keys, PilotId, View};
use xpilot_robots::{Character, Chart, Robot};
use xpilot_sim::{Cause, Command, Entrant, Event, World};

use crate::link::Link;

pub(crate) const BUILT_IN: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../assets/maps");
pub(crate) const CORPUS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../shared/corpus/maps");

/// Every map in a folder, by name.
pub(crate) fn maps_in(folder: &str) -> Vec<(String, Source)> {
    let entries = fs::read_dir(folder).unwrap_or_else(|error| panic!("{folder}: {error}"));
    let read = |entry: fs::DirEntry| {
        let name = entry.file_name().into_string().ok()?;
        let source = Source::decode(&name, &fs::read(entry.path()).ok()?).ok()?;
        Some((name, source))
    };
    let mut maps: Vec<_> = entries.flatten().filter_map(read).collect();
    maps.sort_by(|a, b| a.0.cmp(&b.0));
    maps
}

/// Of all robots together.
#[derive(Clone, Default)]
pub(crate) struct Effort {
    /// Spent inside [`Robot::fly`].
    pub(crate) thinking: Duration,
    pub(crate) ticks: u32,
    /// The ticks that took a view.
    pub(crate) looks: u32,
}

#[derive(Clone)]
pub(crate) struct Arena {
    pub(crate) world: World,
    pub(crate) events: Vec<Event>,
    pub(crate) robots: Vec<(PilotId, Robot)>,
    /// Every key that any robot has pressed.
    pub(crate) pressed: Keys,
    pub(crate) effort: Effort,
    /// What the first robot flies over, if it is remote.
    pub(crate) link: Option<Link>,
    /// Robots are asked after each step, not only after the last of a tick.
    pub(crate) asks_every_step: bool,
    /// Robots are shown a view even when they need none.
    pub(crate) always_shows: bool,
    chart: Arc<Chart>,
    commands: Vec<Command>,
    view: View,
    seed: u64,
}

impl Arena {
    /// `None` for a map with errors.
    pub(crate) fn load(source: &Source, layers: &Layers, seed: u64) -> Option<Self> {
        let loaded = Some(map::load(source, layers)).filter(|loaded| !loaded.has_errors())?;
        let map = Arc::new(loaded.map?);
        Some(Self {
            asks_every_step: false,
            always_shows: false,
            chart: Chart::new(Arc::clone(&map), &loaded.rules).into(),
            world: World::new(map, loaded.rules, seed),
            events: Vec::new(),
            robots: Vec::new(),
            pressed: Keys::NONE,
            effort: Effort::default(),
            link: None,
            commands: Vec::new(),
            view: View::default(),
            seed,
        })
    }

    pub(crate) fn command(&mut self, command: Command) {
        self.commands.push(command);
    }

    pub(crate) fn add_robot(&mut self, skill: u8, team: Option<Team>) -> PilotId {
        let id = PilotId(self.robots.len() as u16 + 1);
        let mut character = Character::default();
        character.skill = skill;
        let robot = Robot::new(id, team, character, self.seed);
        self.command(Command::Join(id, Entrant::robot(Default::default(), team)));
        for control in Control::ALL {
            self.command(Command::Tune(
                id,
                HandlingSet::Active,
                control,
                robot.handling().get(control),
            ));
        }
        self.robots.push((id, robot));
        id
    }

    /// Deals robots out to the map's teams in turn, however few bases there are.
    pub(crate) fn fill(&mut self, robots: usize, skill: u8) {
        let bases = self.world.map().bases();
        let teams: Vec<_> = Team::all()
            .filter(|&team| bases.iter().any(|base| base.team == Some(team)))
            .collect();
        self.world.share_bases();
        for seat in 0..robots {
            self.add_robot(skill, teams.get(seat % teams.len().max(1)).copied());
        }
    }

    pub(crate) fn step(&mut self) {
        let now = self.world.steps();
        if self.asks_every_step || now.is_multiple_of(self.world.pace().steps().into()) {
            self.ask_robots();
        }
        self.step_world();
    }

    pub(crate) fn step_world(&mut self) {
        let now = self.world.steps();
        while let Some(input) = self.link.as_mut().and_then(|link| link.receive(now)) {
            self.command(Command::Input(self.robots[0].0, input));
        }
        let events = self.world.step(&std::mem::take(&mut self.commands));
        self.events.extend_from_slice(events);
    }

    pub(crate) fn ask_robots(&mut self) {
        let now = self.world.steps();
        for (seat, (id, robot)) in self.robots.iter_mut().enumerate() {
            let link = self.link.as_mut().filter(|_| seat == 0);
            let may_coast = link.is_none() && !self.always_shows;
            let input = may_coast.then(|| robot.coast(now)).flatten().or_else(|| {
                self.world
                    .view_into(*id, Robot::VIEWPORT, &mut self.view)
                    .then_some(())?;
                if link.as_ref().is_some_and(|link| link.is_coarse) {
                    Link::coarsen(&mut self.view);
                }
                let start = Instant::now();
                let input = robot.fly(&self.chart, &self.view);
                self.effort.thinking += start.elapsed();
                self.effort.looks += 1;
                Some(input)
            });
            let Some(input) = input else { continue };
            self.effort.ticks += 1;
            self.pressed = Keys::from_bits(self.pressed.bits() | input.keys.bits());
            match link {
                Some(link) => link.send(input, self.world.tick(), now),
                None => self.commands.push(Command::Input(*id, input)),
            }
        }
    }

    /// Tells whether `done` came true within this many ticks.
    pub(crate) fn run_until(&mut self, ticks: u32, mut done: impl FnMut(&Self) -> bool) -> bool {
        (0..ticks).any(|_| {
            (0..self.world.pace().steps()).for_each(|_| self.step());
            done(self)
        })
    }

    /// Tells whether such an event came within this many ticks.
    pub(crate) fn run_to(&mut self, ticks: u32, wanted: impl Fn(&Event) -> bool) -> bool {
        let mut heard = self.events.len();
        self.run_until(ticks, |arena| {
            let first = std::mem::replace(&mut heard, arena.events.len());
            arena.events[first..].iter().any(&wanted)
        })
    }

    /// Runs for so many ticks, and tells whether any robot's ship stayed in one spot for 50 seconds
    /// of them without firing. That is less than a robot waits before it self-destructs.
    pub(crate) fn run_and_find_one_idle(&mut self, ticks: u32) -> bool {
        let (mut spots, mut longest) = (vec![(Vec2::ZERO, 0); self.robots.len()], 0);
        self.run_until(ticks, |Self { world, robots, .. }| {
            for ((id, _), (spot, stay)) in robots.iter().zip(&mut spots) {
                let at_rest = world.ship_state(*id).filter(|ship| !ship.firing);
                let place = at_rest.map(|ship| ship.craft.body.exact());
                *stay += 1;
                if place.is_none_or(|it| world.map().extent().offset(it, *spot).length() > 70.0) {
                    (*spot, *stay) = (place.unwrap_or(*spot), 0);
                }
                longest = longest.max(*stay);
            }
            false
        });
        longest > self.world.rules().ticks(50)
    }

    pub(crate) fn run(&mut self, ticks: u32) {
        self.run_until(ticks, |_| false);
    }

    pub(crate) fn deaths(&self) -> impl Iterator<Item = (PilotId, &Cause)> {
        self.events.iter().filter_map(|event| match event {
            Event::Killed { victim, cause } => Some((*victim, cause)),
            _ => None,
        })
    }

    /// Robots that died against a wall, a cannon, a target or a treasure, shoved or not.
    pub(crate) fn crashed(&self) -> impl Iterator<Item = PilotId> {
        let is_robot = |pilot| self.robots.iter().any(|&(id, _)| id == pilot);
        self.deaths()
            .filter(move |&(victim, cause)| {
                is_robot(victim) && matches!(cause, Cause::Crash { .. })
            })
            .map(|(victim, _)| victim)
    }

    /// The killer, each time that one pilot's weapon killed another.
    pub(crate) fn killers(&self) -> impl Iterator<Item = PilotId> {
        self.deaths().filter_map(|(victim, cause)| match cause {
            Cause::Shot { by } | Cause::Weapon { by, .. } => by.filter(|&by| by != victim),
            _ => None,
        })
    }
}
