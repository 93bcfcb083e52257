use std::collections::HashSet;
use std::sync::Arc;

use glam::{IVec2, ivec2};
use xpilot_client::controls::Preferences;
use xpilot_formats::map::{Block, GravityField, Grid, centre_of};
use xpilot_formats::options::Layers;
use xpilot_formats::{Source, map};
use xpilot_pilot::view::{Beam, Devices};
use xpilot_pilot::{Heading, PilotId, Player, View};

use super::*;

const ME: PilotId = PilotId(1);
const OURS: IVec2 = ivec2(1, 1);
const THEIRS: IVec2 = ivec2(3, 1);

/// A ship between two treasures.
struct Flight {
    coach: Coach,
    map: Map,
    view: View,
}

impl Flight {
    fn new() -> Self {
        let mut grid = Grid::new(IVec2::splat(9), false).unwrap();
        for (cell, team) in [(OURS, Team::new(2)), (THEIRS, Team::new(4))] {
            grid[cell] = Block::Treasure {
                team,
                has_ball: true,
            };
        }
        let map = Map::new(
            String::new(),
            String::new(),
            Mode::Teams,
            grid,
            GravityField::default(),
        );
        let mut view = View::default();
        (view.hud.flying, view.hud.fuel) = (true, 900);
        view.ships.push(Ship {
            pilot: ME,
            position: centre_of(ivec2(2, 2)),
            velocity: Vec2::ZERO,
            heading: Heading::UP,
            friend: false,
            devices: Devices::default(),
        });
        let coach = Coach::default();
        Self { coach, map, view }
    }

    /// The advice at the next tick.
    fn advice(&mut self) -> String {
        self.view.tick += 1;
        let players = [Player::new(ME, "Ace", Team::new(2), Arc::default())];
        let situation = Situation::new(&self.view, ME, &players);
        let controls = Controls::new(Preferences::default());
        let advice = self.coach.advise(&situation, &self.map, &controls, false);
        advice.map(|advice| advice.words).unwrap_or_default()
    }
}

#[test]
fn the_advice_names_the_key_that_is_needed_most() {
    let mut flight = Flight::new();
    flight.view.ships[0].devices.shield = true;
    for (fuel, keys) in [(900, "Enter shoots"), (99, "hold F"), (0, "press Alt+X")] {
        flight.view.hud.fuel = fuel;
        assert!(flight.advice().contains(keys));
    }
    flight.view.ships.clear();
    assert_eq!(flight.advice(), "");
    flight.view.hud.game_over = true;
    assert_eq!(flight.advice(), "Alt+J and Alt+K choose whom to watch");
}

#[test]
fn an_item_is_explained_when_it_is_picked_up_and_later_more_briefly() {
    let mut flight = Flight::new();
    flight.view.hud.items[Item::Mine] = 1;
    assert_eq!(flight.advice(), "", "the ship began with it");
    for seconds in [ITEM_LESSON, ITEM_REMINDER] {
        flight.view.hud.items[Item::Laser] += 1;
        for _ in 0..seconds * 14 {
            assert_eq!(flight.advice(), "Laser: hold / to fire");
        }
        assert_eq!(flight.advice(), "");
    }
    flight.view.hud.selected_item = Some(Item::Mine);
    assert_eq!(flight.advice(), "Mine: Alt+O drops one");
}

#[test]
fn every_item_s_tip_has_a_key_for_each_gap() {
    for (words, keys) in Item::ALL.map(about) {
        assert_eq!(words.matches("{}").count(), keys.len(), "{words}");
    }
}

#[test]
fn on_a_touch_screen_advice_names_buttons_and_no_two_have_one_label() {
    let mut flight = Flight::new();
    flight.view.balls.push(Ball {
        position: centre_of(THEIRS),
        velocity: Vec2::ZERO,
        towed_by: None,
        style: None,
    });
    let players = [Player::new(ME, "Ace", Team::new(2), Arc::default())];
    let (situation, controls) = (
        Situation::new(&flight.view, ME, &players),
        Controls::new(Preferences::default()),
    );
    let advice = (flight.coach)
        .advise(&situation, &flight.map, &controls, true)
        .unwrap();
    assert_eq!(advice.words, "Hold \"Pick up ball\" to take the ball");
    assert_eq!(advice.buttons, [Button::PickUpBall]);
    let labels: HashSet<_> = Button::ALL.iter().map(|it| it.label()).collect();
    assert_eq!(labels.len(), Button::ALL.len());
}

#[test]
fn taking_a_ball_is_taught_step_by_step() {
    let mut flight = Flight::new();
    flight.view.balls.push(Ball {
        position: centre_of(OURS),
        velocity: Vec2::ZERO,
        towed_by: None,
        style: None,
    });
    assert_eq!(flight.advice(), "", "one's own ball is safe where it is");
    flight.view.ships[0].velocity = -Vec2::ONE;
    assert_eq!(
        flight.advice(),
        "Keep off the treasure: touching it destroys you"
    );
    flight.view.balls[0].position = centre_of(THEIRS);
    assert_eq!(
        flight.advice(),
        "Hold LeftCtrl to take the ball. Touching the treasure destroys you"
    );
    flight.view.beams.push(Beam {
        kind: BeamKind::Connector,
        from: centre_of(THEIRS),
        to: flight.view.ships[0].position,
    });
    assert!(flight.advice().contains("fly away"));
    flight.view.balls[0].towed_by = Some(ME);
    assert!(flight.advice().contains("your own treasure"));
}

/// With the bases of teams 2 and 4 where the treasures were, and these other things.
fn on_polygons(things: &str) -> Flight {
    let base = |cell, team| {
        let IVec2 { x, y } = clicks::centre_of(cell);
        format!(r#"<Base x="{x}" y="{y}" team="{team}"/>"#)
    };
    let options = r#"<GeneralOptions><Option name="teamPlay" value="yes"/></GeneralOptions>"#;
    let text = format!(
        "<XPilotMap>{options}{}{}{things}</XPilotMap>",
        base(OURS, 2),
        base(THEIRS, 4)
    );
    let mut flight = Flight::new();
    flight.map = map::load(&Source::new("test", text), &Layers::default())
        .map
        .unwrap();
    flight.view.balls.push(Ball {
        position: centre_of(OURS),
        velocity: Vec2::ZERO,
        towed_by: None,
        style: None,
    });
    flight
}

#[test]
fn where_no_treasures_are_known_a_ball_at_rest_belongs_to_the_nearest_base() {
    let mut flight = on_polygons("");
    assert!(!guide::has_balls(&flight.map) && guide::shows_a_ball(&flight.view));
    assert_eq!(flight.advice(), "");
    flight.view.balls[0].position = centre_of(THEIRS);
    assert_eq!(flight.advice(), "Hold LeftCtrl to take the ball");
}

#[test]
fn a_ball_that_is_no_playing_team_s_belongs_in_the_enemy_s_goal() {
    for (team, words) in [(1, "enemy's goal"), (4, "your own treasure")] {
        let mut flight = on_polygons(&format!(r#"<Ball x="9000" y="9000" team="{team}"/>"#));
        flight.view.balls[0].towed_by = Some(ME);
        assert!(flight.advice().contains(words));
        assert!(guide::goal(&flight.map, guide::has_balls(&flight.map), false).contains(words));
    }
}
