//! What a robot needs to fly from afar: the server's rules, and its way of steering.

use std::collections::BTreeMap;

use xpilot_client::{Connection, Game, ServerOptions};
use xpilot_pilot::{Control, HandlingSet, Input, Key};
use xpilot_robots::{Character, Chart, Robot};

/// Where the pointer is of no use, a held key turns about this many heading steps a tick.
const KEY_TURN: i16 = 7;
/// What gives that at full turn speed.
const KEY_TURN_RESISTANCE: f32 = 0.1;

pub(super) struct Pilot {
    options: ServerOptions,
    chart: Chart,
    robot: Robot,
    /// The tick that was last answered.
    answered: Option<u32>,
}

impl Pilot {
    pub(super) fn new(
        game: &Game,
        listed: &BTreeMap<String, String>,
        character: Character,
    ) -> Self {
        let options = ServerOptions::new(game, listed);
        // Any seed flies as well as another.
        let seed = getrandom::u64().unwrap_or_default();
        let team = game.player(game.me).and_then(|me| me.team);
        Self {
            chart: Chart::new(options.map_with_gravity(), &options.rules),
            options,
            robot: Robot::new(game.me, team, character, seed),
            answered: None,
        }
    }

    pub(super) fn knows(&self, game: &Game) -> bool {
        self.options.are_of(game)
    }

    /// Follows a change of rule, if the message is the server's news of one.
    pub(super) fn hear(&mut self, message: &str) {
        if self.options.hear(message) {
            (self.chart).follow_rules(self.options.map_with_gravity(), &self.options.rules);
        }
    }

    /// Answers the game's view, if a tick has passed since the last.
    pub(super) fn fly(&mut self, game: &Game, connection: &Connection) {
        let tick = game.view.tick;
        match self.answered.replace(tick) {
            None => self.tune(game, connection),
            Some(last) if last == tick => return,
            Some(_) => {}
        }
        let input = self.robot.fly(&self.chart, &game.view);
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

#[cfg(test)]
mod tests {
    use std::sync::Arc;
    use std::time::Instant;

    use xpilot_client::{Client, Login, State};
    use xpilot_formats::options::Layers;
    use xpilot_formats::{Source, map};
    use xpilot_server::{Config, Core};

    use super::*;

    /// The game as an operator has it, a few seconds after saying these lines.
    fn game_after(lines: &[&str]) -> Arc<Game> {
        let text = "mapWidth: 3\nmapHeight: 1\nmaxRobots: 0\nmapData: _ _\n";
        let loaded = map::load(&Source::new("test.xp", text), &Layers::default());
        let config = Config::new(Arc::new(loaded.map.unwrap()), loaded.rules, loaded.host, 1);
        let [here, there] = [1, 2].map(|port| ([127, 0, 0, 1], port).into());
        let mut now = Instant::now();
        let mut server = Core::new(now, 2, config).unwrap();
        let mut login = Login::new("Op by night");
        login.owner_key = Some(server.owner_key().clone());
        let mut client = Client::new(now, there, 1, login);
        lines.iter().for_each(|line| client.talk(line));
        for _ in 0..100 {
            while let Some(it) = client.poll_transmit() {
                server.handle_datagram(now, here, &it.datagram);
            }
            now = server.poll_timeout().unwrap();
            server.handle_timeout(now);
            client.handle_timeout(now);
            while let Some((_, datagram)) = server.poll_transmit() {
                client.handle_datagram(now, there, datagram);
            }
        }
        match client.state() {
            State::Playing(game) => game,
            other => panic!("{other:?}"),
        }
    }

    #[test]
    fn a_bot_follows_the_rules_that_the_server_announces_and_none_that_a_pilot_does() {
        let forged = " < Option shotLife set to 7 by Eve. >";
        let game = game_after(&["/set gravity 0.375", "/set shotSpeed 33", forged]);
        assert!(game.messages.iter().any(|it| it.text.contains("shotLife")));
        let mut pilot = Pilot::new(&game, &BTreeMap::new(), Character::default());
        let mut expected = pilot.options.rules.clone();
        (expected.gravity, expected.shot_speed) = (0.375, 33.0);
        game.messages.iter().for_each(|it| pilot.hear(&it.text));
        assert_eq!(pilot.options.rules, expected);
    }
}
