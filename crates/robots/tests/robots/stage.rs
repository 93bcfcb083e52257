//! Setting up small scenes.

use glam::Vec2;
use xpilot_formats::Source;
use xpilot_formats::map::Team;
use xpilot_formats::options::Layers;
use xpilot_motion::clicks::to_pixels;
use xpilot_pilot::{Heading, Key, Keys, PilotId};
use xpilot_sim::{Command, Entrant, Event, Placement};

use crate::arena::Arena;

pub(crate) const ACE: u8 = 9;
/// The first robot to be added.
pub(crate) const HERO: PilotId = PilotId(1);
/// A ship that does only what a test tells it to.
pub(crate) const DUMMY: PilotId = PilotId(99);

pub(crate) const CAVE: &[&str] = &[
    "xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx",
    "xs           axxs                     ax",
    "x             as                       x",
    "x                                      x",
    "x                        qxxxxw        x",
    "x     _                  axxxxs        x",
    "x   xxx#x                              x",
    "x                qw                    x",
    "x               qxxw                   x",
    "x               axxs             _     x",
    "x                as            x#xxx   x",
    "x                                      x",
    "x                                      x",
    "xw      _                  _          qx",
    "xxxxxxxxxxxxxxxx#xxxxxxxxxxxxxxxxxxxxxxx",
];

pub(crate) const HALL: &[&str] = &[
    "xxxxxxxxxxxxxxxxxxxxxxxxxxxxxx",
    "x                            x",
    "x                            x",
    "x                            x",
    "x                            x",
    "x                            x",
    "x       _            _       x",
    "x                            x",
    "x                            x",
    "x                            x",
    "x                            x",
    "x                            x",
    "xxxxxxxxxxxxxxxxxxxxxxxxxxxxxx",
];

pub(crate) fn at_pace(mut layers: Layers) -> Layers {
    let steps = crate::STEPS_PER_TICK.to_string();
    layers.set("stepsPerTick", &steps).expect("it is an option");
    layers
}

pub(crate) fn is_kill(event: &Event) -> bool {
    matches!(event, Event::Killed { victim: DUMMY, .. })
}

impl Arena {
    /// With the built-in rules, under which walls are deadly.
    pub(crate) fn new(options: &str, rows: &[&str], seed: u64) -> Self {
        let text = format!(
            "{options}\nmapData: \\multiline: End\n{}\nEnd\n",
            rows.join("\n")
        );
        Self::load(
            &Source::new("test", text),
            &at_pace(Layers::default()),
            seed,
        )
        .expect("the map is sound")
    }

    /// An ace on the first base and the dummy on the last, each of that base's team.
    pub(crate) fn hunt_dummy(options: &str, rows: &[&str], seed: u64) -> Self {
        Self::new(options, rows, seed).with_dummy(ACE)
    }

    pub(crate) fn with_dummy(mut self, skill: u8) -> Self {
        let bases = self.world.map().bases();
        let (left, right) = (bases[0], bases[bases.len() - 1]);
        self.add_robot(skill, left.team);
        self.add_dummy(DUMMY, right.team);
        self.place(HERO, to_pixels(left.position), Vec2::ZERO, 1000.0);
        self.place(DUMMY, to_pixels(right.position), Vec2::ZERO, 1000.0);
        self
    }

    pub(crate) fn add_dummy(&mut self, id: PilotId, team: Option<Team>) {
        self.command(Command::Join(id, Entrant::human(Default::default(), team)));
    }

    pub(crate) fn place(&mut self, pilot: PilotId, position: Vec2, velocity: Vec2, fuel: f32) {
        self.place_facing(Heading::UP, pilot, position, velocity, fuel);
    }

    /// The dummy hangs still and holds its trigger, pointing left.
    pub(crate) fn open_fire_from(&mut self, position: Vec2) {
        self.place_facing(Heading::new(64), DUMMY, position, Vec2::ZERO, 1000.0);
        self.run(5);
        self.command(Command::Input(
            DUMMY,
            Keys::from_iter([Key::FireShot]).into(),
        ));
    }

    fn place_facing(
        &mut self,
        heading: Heading,
        pilot: PilotId,
        position: Vec2,
        velocity: Vec2,
        fuel: f32,
    ) {
        let placement = Placement {
            position,
            velocity,
            heading,
            fuel,
            shield: false,
        };
        self.command(Command::Place(pilot, placement));
    }
}
