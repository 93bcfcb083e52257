//! Robots fighting on a built-in map.

use std::sync::Arc;

use glam::IVec2;
use xpilot_formats::options::Layers;
use xpilot_formats::{Source, map};
use xpilot_pilot::{Control, HandlingSet, PilotId, View, Viewport};
use xpilot_robots::{Character, Chart, Robot};
use xpilot_sim::{Command, Entrant, World};

/// Through whose eyes it is seen.
pub(crate) const ME: PilotId = PilotId(1);

pub(crate) struct Dogfight {
    pub(crate) world: World,
    chart: Chart,
    robots: Vec<(PilotId, Robot)>,
}

impl Dogfight {
    pub(crate) fn new(robots: u16, seed: u64) -> Self {
        let text = include_bytes!("../../../../assets/maps/citadel.xp");
        let source = Source::decode("citadel", text).expect("it is text");
        let loaded = map::load(&source, &Layers::stock());
        let map = Arc::new(loaded.map.expect("a built-in map is sound"));
        let chart = Chart::new(map.clone(), &loaded.rules);
        let mut world = World::new(map, loaded.rules, seed);
        world.share_bases();
        let robot = |id| (id, Robot::new(id, None, Character::default(), seed));
        let robots: Vec<_> = (1..=robots).map(PilotId).map(robot).collect();
        let mut commands = Vec::new();
        for (id, robot) in &robots {
            commands.push(Command::Join(*id, Entrant::robot(Arc::default(), None)));
            commands.extend(Control::ALL.map(|control| {
                Command::Tune(
                    *id,
                    HandlingSet::Active,
                    control,
                    robot.handling().get(control),
                )
            }));
        }
        world.step(&commands);
        Self {
            world,
            chart,
            robots,
        }
    }

    pub(crate) fn step(&mut self) {
        let fly = |(id, robot): &mut (PilotId, Robot)| {
            let view = self.world.view(*id, Robot::VIEWPORT)?;
            Some(Command::Input(*id, robot.fly(&self.chart, &view)))
        };
        let commands: Vec<_> = self.robots.iter_mut().filter_map(fly).collect();
        self.world.step(&commands);
    }

    pub(crate) fn view(&self, size: IVec2) -> View {
        let viewport = Viewport {
            size,
            ..Viewport::default()
        };
        self.world.view(ME, viewport).expect("the pilot has joined")
    }
}
