//! The keys at the foot of the view, each of which fades once it has been used.

use xpilot_client::controls::{Action, Controls};
use xpilot_formats::Map;
use xpilot_formats::map::Mode;
use xpilot_pilot::Key;
use xpilot_scene::KeyHint;

use Action::Game as Press;

/// In seconds of flight: how long a hint stays once used, how long if never, and its fading.
const AFTER_USE: f32 = 4.0;
const UNUSED: f32 = 300.0;
const FADE: f32 = 1.5;

#[derive(Default)]
pub(crate) struct Hints {
    /// Seconds of flight.
    flown: f32,
    /// When each was first used.
    used: Vec<(Action, f32)>,
}

impl Hints {
    pub(crate) fn fly(&mut self, seconds: f32) {
        self.flown += seconds;
    }

    pub(crate) fn notice(&mut self, action: Action) {
        if self.used.iter().all(|used| used.0 != action) {
            self.used.push((action, self.flown));
        }
    }

    /// Those that matter on a map. The most needed come first, since a narrow view drops the last.
    pub(crate) fn current(&self, controls: &Controls, map: &Map, has_balls: bool) -> Vec<KeyHint> {
        let teams = map.mode() == Mode::Teams;
        let balls = teams && has_balls;
        let entries: [(bool, &[Action], _); _] = [
            (true, &[Press(Key::TurnLeft), Press(Key::TurnRight)], "turn"),
            (true, &[Press(Key::Thrust)], "thrust"),
            (true, &[Press(Key::FireShot)], "fire"),
            (true, &[Press(Key::Shield)], "shield"),
            (true, &[Action::Help], "help"),
            (true, &[Action::Menu], "menu"),
            (balls, &[Press(Key::Connector)], "take ball"),
            (balls, &[Press(Key::DropBall)], "drop it"),
            (
                !map.fuel_stations().is_empty(),
                &[Press(Key::Refuel)],
                "refuel",
            ),
            (
                teams && !map.targets().is_empty(),
                &[Press(Key::Repair)],
                "repair",
            ),
            (true, &[Press(Key::LockClose)], "lock"),
            (true, &[Action::Talk], "chat"),
        ];
        let faded = |(matters, actions, does): (bool, &[Action], _)| {
            let opacity =
                Some(self.opacity(actions)).filter(|&opacity| matters && opacity > 0.0)?;
            let mut hint = hint(actions, does, controls)?;
            hint.opacity = opacity;
            Some(hint)
        };
        entries.into_iter().filter_map(faded).collect()
    }

    fn opacity(&self, actions: &[Action]) -> f32 {
        let uses = self.used.iter().filter(|used| actions.contains(&used.0));
        let end = uses.map(|used| used.1 + AFTER_USE).fold(UNUSED, f32::min);
        ((end - self.flown) / FADE).min(1.0)
    }
}

/// With the best key of each action, unless none has one.
pub(crate) fn hint(actions: &[Action], does: &'static str, controls: &Controls) -> Option<KeyHint> {
    let best = |&action: &Action| controls.labels(action).next();
    let keys: Vec<_> = actions.iter().filter_map(best).collect();
    (!keys.is_empty()).then(|| KeyHint::new(keys.join("/"), does))
}

#[cfg(test)]
mod tests {
    use glam::{IVec2, ivec2};
    use xpilot_client::controls::{Bindings, Preferences};
    use xpilot_formats::map::{Block, GravityField, Grid, Team};

    use super::*;

    fn map(mode: Mode) -> Map {
        let mut grid = Grid::new(IVec2::splat(9), false).unwrap();
        let (team, has_ball) = (Some(Team::ZERO), true);
        grid[ivec2(0, 0)] = Block::Treasure { team, has_ball };
        grid[ivec2(1, 0)] = Block::Target { team };
        Map::new(
            String::new(),
            String::new(),
            mode,
            grid,
            GravityField::default(),
        )
    }

    fn line(hints: &Hints, bindings: &Bindings, mode: Mode) -> String {
        let mut preferences = Preferences::default();
        preferences.bindings = bindings.clone();
        let each = hints
            .current(&Controls::new(preferences), &map(mode), true)
            .into_iter();
        let each: Vec<_> = each.map(|it| format!("{} {}", it.keys, it.does)).collect();
        each.join(", ")
    }

    #[test]
    fn hints_name_what_the_map_has_a_use_for() {
        let line = |mode| line(&Hints::default(), &Bindings::default(), mode);
        let ending = "Esc menu, LeftCtrl take ball, D drop it, F repair, Y lock, M chat";
        assert!(line(Mode::Teams).ends_with(ending));
        assert!(line(Mode::FreeForAll).ends_with("F1 help, Esc menu, Y lock, M chat"));
    }

    #[test]
    fn hints_follow_the_bindings() {
        let mut bindings = Bindings::default();
        assert!(bindings.bind(Press(Key::Thrust), "w Up").is_empty());
        assert!(bindings.bind(Press(Key::FireShot), "").is_empty());
        let line = line(&Hints::default(), &bindings, Mode::Race);
        assert!(line.starts_with("Left/Right turn, W thrust, Down shield"));
    }

    #[test]
    fn a_hint_fades_once_used_and_the_rest_in_the_end() {
        let (mut hints, controls) = (Hints::default(), Controls::new(Preferences::default()));
        let first = |hints: &Hints| {
            let first = hints
                .current(&controls, &map(Mode::Race), true)
                .into_iter()
                .next();
            first.map(|hint| (hint.does, hint.opacity))
        };
        hints.fly(60.0);
        hints.notice(Press(Key::TurnRight));
        assert_eq!(first(&hints), Some(("turn", 1.0)));
        hints.fly(AFTER_USE - FADE / 2.0);
        hints.notice(Press(Key::TurnRight));
        assert_eq!(first(&hints), Some(("turn", 0.5)));
        hints.fly(FADE);
        assert_eq!(first(&hints), Some(("thrust", 1.0)));
        hints.fly(UNUSED);
        assert_eq!(first(&hints), None);
    }
}
