//! What a robot needs to fly from afar: the server's rules, its pace, and its way of steering.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;

use xpilot_client::{Connection, Game};
use xpilot_formats::Map;
use xpilot_formats::map::GravityField;
use xpilot_formats::options::{self, Rules};
use xpilot_pilot::{Control, HandlingSet, Input, Key, View};
use xpilot_robots::{Character, Chart, Robot};

/// Where the pointer is of no use, a held key turns about this many steps a tick.
const KEY_TURN: i16 = 7;
/// What gives that at full turn speed.
const KEY_TURN_RESISTANCE: f32 = 0.1;

pub(super) struct Pilot {
    /// As the connection has it, by which a new game is told from this one.
    map: Arc<Map>,
    chart: Chart,
    robot: Robot,
    /// XPilot NG sends several frames for each tick's worth of flight; other servers send one.
    frames_per_tick: f32,
    /// The frame that was last answered.
    answered: Option<u32>,
}

impl Pilot {
    pub(super) fn new(
        game: &Game,
        listed: &BTreeMap<String, String>,
        character: Character,
    ) -> Self {
        let mut rules = Rules::default();
        let known = listed
            .iter()
            .filter_map(|(name, value)| options::find(name)?.parse(value).ok());
        known.for_each(|setting| rules.apply(&setting));
        let game_speed = listed
            .get("gameSpeed")
            .and_then(|text| text.parse::<f32>().ok());
        let frames_per_tick = (game_speed.filter(|&speed| speed >= 1.0))
            .map_or(1.0, |speed| (f32::from(game.fps) / speed).max(1.0));
        rules.frames_per_second = (f32::from(game.fps) / frames_per_tick).round() as i32;

        let shown = &game.map;
        let gravity = GravityField::new(shown.grid(), &rules);
        let (name, author) = (shown.name().to_owned(), shown.author().to_owned());
        let map = Map::new(name, author, shown.mode(), shown.grid().clone(), gravity);
        let team = game.player(game.me).and_then(|me| me.team);
        Self {
            map: Arc::clone(shown),
            chart: Chart::new(Arc::new(map), &rules),
            robot: Robot::new(game.me, team, character, RandomState::new().hash_one(())),
            frames_per_tick,
            answered: None,
        }
    }

    pub(super) fn knows(&self, game: &Game) -> bool {
        Arc::ptr_eq(&self.map, &game.map)
    }

    /// Answers the game's view, if a tick has passed since the last.
    pub(super) fn fly(&mut self, game: &Game, connection: &Connection) {
        match self.answered {
            None => self.tune(game, connection),
            Some(last) if ((game.view.tick - last) as f32) < self.frames_per_tick.round() => return,
            Some(_) => {}
        }
        self.answered = Some(game.view.tick);
        let mut view = game.view.clone();
        scale_velocities(&mut view, self.frames_per_tick);
        let input = self.robot.fly(&self.chart, &view);
        connection.input(if game.exact_pointer {
            input
        } else {
            by_keys(input)
        });
    }

    fn tune(&self, game: &Game, connection: &Connection) {
        let mut handling = self.robot.handling();
        if !game.exact_pointer {
            handling.turn_resistance = KEY_TURN_RESISTANCE;
        }
        for control in Control::ALL {
            connection.tune(HandlingSet::Active, control, handling.get(control));
        }
    }
}

fn by_keys(Input { mut keys, pointer }: Input) -> Input {
    keys.set(Key::TurnLeft, pointer < -KEY_TURN / 2);
    keys.set(Key::TurnRight, pointer > KEY_TURN / 2);
    keys.into()
}

fn scale_velocities(view: &mut View, factor: f32) {
    let velocities = (view.ships.iter_mut().map(|it| &mut it.velocity))
        .chain(view.shots.iter_mut().map(|it| &mut it.velocity))
        .chain(view.balls.iter_mut().map(|it| &mut it.velocity))
        .chain(view.objects.iter_mut().map(|it| &mut it.velocity))
        .chain([&mut view.velocity]);
    velocities.for_each(|velocity| *velocity *= factor);
}
