//! A map drawn block by block, and a game on it that is played by keys.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Vec2, vec2};
use xpilot_formats::map::Team;
use xpilot_formats::options::Layers;
use xpilot_formats::{Ship, Source, map};
use xpilot_pilot::{Control, HandlingSet, Heading, Input, Key, Keys, PilotId, View, Viewport};
use xpilot_sim::{Cause, Command, Crash, Entrant, Event, Obstacle, Placement, World};

pub(crate) const A: PilotId = PilotId(1);
pub(crate) const B: PilotId = PilotId(2);
pub(crate) const C: PilotId = PilotId(3);

pub(crate) const SQUARE: &str = "(SH: 15,15 -15,15 -15,-15 15,-15)(MG: 15,0)";
/// Any bounce can be survived.
pub(crate) const SOFT_WALLS: &str = "maxShieldedWallBounceSpeed=180 maxUnshieldedWallBounceSpeed=180 \
    maxShieldedPlayerWallBounceAngle=180 maxUnshieldedPlayerWallBounceAngle=180";
/// What a shield or a shot costs, in units of fuel.
pub(crate) const SIP: f32 = 51.0 / 256.0;

#[derive(Clone, Debug)]
pub(crate) struct Plan {
    /// From the bottom up.
    rows: Vec<Vec<char>>,
    options: String,
}

/// Empty space with no gravity, under the built-in rules.
pub(crate) fn space(width: usize, height: usize) -> Plan {
    Plan {
        rows: vec![vec![' '; width]; height],
        options: "gravity=0".into(),
    }
}

impl Plan {
    /// Takes `name=value` pairs.
    pub(crate) fn with(mut self, options: &str) -> Self {
        self.options = format!("{} {options}", self.options);
        self
    }

    pub(crate) fn put(mut self, symbol: char, x: usize, y: usize) -> Self {
        self.rows[y][x] = symbol;
        self
    }

    pub(crate) fn floor(mut self) -> Self {
        self.rows[0].fill('x');
        self
    }

    pub(crate) fn wall(self, x: usize) -> Self {
        (0..self.rows.len()).fold(self, |plan, y| plan.put('x', x, y))
    }

    pub(crate) fn start(&self) -> Game {
        self.start_with_seed(1)
    }

    /// A map with no base is given three, near its upper left corner.
    pub(crate) fn start_with_seed(&self, seed: u64) -> Game {
        let mut rows = self.rows.clone();
        let (width, height) = (rows[0].len(), rows.len());
        if !rows
            .concat()
            .iter()
            .any(|&c| c == '_' || c.is_ascii_digit())
        {
            [1, 3, 5]
                .into_iter()
                .for_each(|x| rows[height - 2][x] = '_');
        }
        let grid: String = rows
            .iter()
            .rev()
            .flat_map(|row| row.iter().chain(&['\n']))
            .collect();
        let text = format!(
            "mapWidth: {width}\nmapHeight: {height}\nmapData: \\multiline: End\n{grid}End\n"
        );
        Game::load(&Source::new("test.xp", &text), &self.options, seed)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Start(Placement);

/// At rest and facing right, with 1000 units of fuel and no shield.
pub(crate) fn at(x: f32, y: f32) -> Start {
    Start(Placement {
        position: vec2(x, y),
        velocity: Vec2::ZERO,
        heading: Heading::new(0),
        fuel: 1000.0,
        shield: false,
    })
}

impl Start {
    pub(crate) fn moving(self, x: f32, y: f32) -> Self {
        Self(Placement {
            velocity: vec2(x, y),
            ..self.0
        })
    }

    pub(crate) fn facing(self, steps: i32) -> Self {
        Self(Placement {
            heading: Heading::new(steps),
            ..self.0
        })
    }

    pub(crate) fn fuel(self, fuel: f32) -> Self {
        Self(Placement { fuel, ..self.0 })
    }

    pub(crate) fn shielded(self) -> Self {
        Self(Placement {
            shield: true,
            ..self.0
        })
    }
}

pub(crate) fn shape(text: &str) -> Arc<Ship> {
    Arc::new(Ship::parse(text).expect("a legal ship").0)
}

/// Whatever is asked of it happens in the next step that it runs.
#[derive(Clone)]
pub(crate) struct Game {
    pub(crate) world: World,
    waiting: Vec<Command>,
    keys: BTreeMap<u16, Keys>,
    /// Of all ticks so far.
    pub(crate) events: Vec<Event>,
}

impl Game {
    /// `options` are `name=value` pairs.
    #[track_caller]
    pub(crate) fn load(source: &Source, options: &str, seed: u64) -> Self {
        let mut layers = Layers::default();
        for option in options.split_whitespace() {
            let (name, value) = option.split_once('=').expect("name=value");
            layers.set(name, value).expect("a valid option");
        }
        let loaded = map::load(source, &layers);
        assert!(!loaded.has_errors(), "{:?}", loaded.diagnostics);
        Self {
            world: World::new(Arc::new(loaded.map.expect("a map")), loaded.rules, seed),
            waiting: Vec::new(),
            keys: BTreeMap::new(),
            events: Vec::new(),
        }
    }

    pub(crate) fn send(&mut self, command: Command) -> &mut Self {
        self.waiting.push(command);
        self
    }

    pub(crate) fn join(&mut self, pilot: PilotId) -> &mut Self {
        self.send(Command::Join(pilot, Entrant::default()))
    }

    pub(crate) fn join_team(&mut self, pilot: PilotId, team: u8) -> &mut Self {
        self.send(Command::Join(
            pilot,
            Entrant::human(Arc::default(), Team::new(team)),
        ))
    }

    pub(crate) fn join_in(&mut self, pilot: PilotId, ship: &str) -> &mut Self {
        self.send(Command::Join(pilot, Entrant::human(shape(ship), None)))
    }

    pub(crate) fn place(&mut self, pilot: PilotId, Start(placement): Start) -> &mut Self {
        let held = placement.shield.then_some(Key::Shield);
        self.keys.insert(pilot.0, held.into_iter().collect());
        self.send(Command::Place(pilot, placement))
    }

    /// Joins in the default ship, away from home.
    pub(crate) fn launch(&mut self, pilot: PilotId, start: Start) -> &mut Self {
        self.join(pilot).place(pilot, start)
    }

    pub(crate) fn tune(&mut self, pilot: PilotId, control: Control, value: f32) -> &mut Self {
        self.send(Command::Tune(pilot, HandlingSet::Active, control, value))
    }

    fn set(&mut self, pilot: PilotId, key: Key, held: bool) -> &mut Self {
        self.keys.entry(pilot.0).or_default().set(key, held);
        self.point(pilot, 0)
    }

    pub(crate) fn press(&mut self, pilot: PilotId, key: Key) -> &mut Self {
        self.set(pilot, key, true)
    }

    pub(crate) fn release(&mut self, pilot: PilotId, key: Key) -> &mut Self {
        self.set(pilot, key, false)
    }

    pub(crate) fn tap(&mut self, pilot: PilotId, key: Key) -> &mut Self {
        self.press(pilot, key).release(pilot, key)
    }

    pub(crate) fn point(&mut self, pilot: PilotId, pointer: i16) -> &mut Self {
        let keys = self.keys.get(&pilot.0).copied().unwrap_or_default();
        self.send(Command::Input(pilot, Input { keys, pointer }))
    }

    pub(crate) fn run(&mut self, ticks: u32) -> &mut Self {
        self.run_steps(ticks * u32::from(self.world.pace().steps()))
    }

    pub(crate) fn run_steps(&mut self, steps: u32) -> &mut Self {
        for _ in 0..steps {
            let commands = std::mem::take(&mut self.waiting);
            self.events.extend_from_slice(self.world.step(&commands));
        }
        self
    }

    /// Gives the tick in which it came true.
    #[track_caller]
    pub(crate) fn run_until(&mut self, done: impl Fn(&Self) -> bool) -> u32 {
        assert!((0..500).any(|_| done(self.run(1))), "it never happened");
        self.world.tick()
    }

    #[track_caller]
    pub(crate) fn ship(&self, pilot: PilotId) -> Placement {
        self.world.placement(pilot).expect("a flying ship")
    }

    pub(crate) fn heading(&self, pilot: PilotId) -> u8 {
        self.ship(pilot).heading.steps()
    }

    pub(crate) fn is_flying(&self, pilot: PilotId) -> bool {
        self.world.placement(pilot).is_some()
    }

    pub(crate) fn score(&self, pilot: PilotId) -> f32 {
        self.world.standing(pilot).expect("a pilot").score
    }

    /// With every spark.
    pub(crate) fn view(&self, pilot: PilotId) -> View {
        let viewport = Viewport {
            sparks: Viewport::ALL_SPARKS,
            ..Viewport::default()
        };
        self.world.view(pilot, viewport).expect("a pilot")
    }

    pub(crate) fn shots(&self) -> Vec<Vec2> {
        self.world.shots().collect()
    }

    pub(crate) fn ball(&self) -> Vec2 {
        self.world.balls().next().expect("a ball")
    }

    /// The pilot's first.
    pub(crate) fn death(&self, pilot: PilotId) -> Option<Cause> {
        self.events.iter().find_map(|event| match event {
            Event::Killed { victim, cause } if *victim == pilot => Some(cause.clone()),
            _ => None,
        })
    }

    pub(crate) fn crash(&self, pilot: PilotId) -> Option<(Crash, Obstacle)> {
        match self.death(pilot)? {
            Cause::Crash { how, obstacle, .. } => Some((how, obstacle)),
            other => panic!("no crash, but {other:?}"),
        }
    }
}

#[track_caller]
pub(crate) fn assert_near(got: f32, wanted: f32) {
    assert!((got - wanted).abs() < 0.002, "{got} is not {wanted}");
}

#[track_caller]
pub(crate) fn assert_xy(got: Vec2, x: f32, y: f32) {
    assert!(
        got.abs_diff_eq(vec2(x, y), 0.002),
        "{got} is not [{x}, {y}]"
    );
}
