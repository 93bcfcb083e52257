//! The world cannot be misused in silence.

use std::sync::Arc;

use glam::Vec2;
use xpilot_formats::map::Team;
use xpilot_formats::options::{self, Rules, Spec, Value};
use xpilot_pilot::{Control, HandlingSet, Item, Key, Keys, Modifiers, PilotId};
use xpilot_sim::{
    Command, Diplomacy, Entrant, Event, Placement, Rejection, RuleError, Thing, World,
};

use crate::game::*;

fn option(name: &str) -> &'static Spec {
    options::find(name).expect("an option")
}

/// A world on an empty map, under rules that were changed after the map was loaded.
fn made_with(change: impl Fn(&mut Rules)) -> (Game, Option<RuleError>) {
    let mut game = space(20, 20).start();
    let (map, mut rules) = (Arc::clone(game.world.map()), game.world.rules().clone());
    change(&mut rules);
    game.world = World::new(Arc::clone(&map), rules.clone(), 1);
    (game, World::try_new(map, rules, 1).err())
}

#[test]
fn gravity_that_is_changed_after_loading_pulls() {
    let (mut game, error) = made_with(|rules| rules.gravity = -0.5);
    assert_eq!(error, None);
    let ship = game.launch(A, at(300.0, 300.0)).run(2).ship(A);
    assert_xy(ship.velocity, 0.0, -1.0);
}

#[test]
fn a_rule_out_of_its_range_is_held_to_it_and_reported() {
    let (mut game, error) = made_with(|rules| rules.frames_per_second = 0);
    let (option, given) = (option("FPS"), Value::Int(0));
    let wanted = RuleError::OutOfRange { option, given };
    assert_eq!(
        wanted.to_string(),
        "0 is out of the range of framesPerSecond"
    );
    assert_eq!(error.as_ref(), Some(&wanted));
    let told = [Event::RuleCorrected(wanted)];
    assert_eq!(game.world.events(), told);
    assert_eq!(game.run(5).events, told);
    assert_eq!(game.world.rules().frames_per_second, 1);
}

#[test]
fn rules_that_are_no_numbers_leave_a_game_that_can_be_played() {
    let (mut game, _) = made_with(|rules| {
        (rules.ship_mass, rules.game_speed, rules.gravity) = (0.0, f32::NAN, f32::INFINITY);
        (rules.steps_per_tick, rules.shot_life, rules.max_fuel) = (-3, i32::MIN, i32::MAX);
    });
    assert_eq!(game.world.events().len(), 6);
    game.join(A).tap(A, Key::FireShot).run(50);
    assert!(game.view(A).centre.is_finite());
}

#[test]
fn a_rule_that_is_built_into_the_map_is_reported() {
    let (game, error) = made_with(|rules| rules.edge_wrap = true);
    assert_eq!(error, Some(RuleError::BuiltIntoMap(option("edgeWrap"))));
    assert!(!game.world.rules().edge_wrap);
}

#[test]
fn a_command_that_cannot_be_carried_out_says_why_and_changes_nothing() {
    use Rejection::*;
    let mut game = space(20, 20).start();
    game.join(A).join(B).send(Command::Pause(B)).run(1);
    let set = |name, value| Command::Set(option(name).parse(value).unwrap());
    let (here, nan) = (game.ship(A), Vec2::NAN);
    let place = |change: &dyn Fn(&mut Placement)| {
        let mut placement = here;
        change(&mut placement);
        Command::Place(A, placement)
    };
    let spawn = |thing| Command::Spawn {
        thing,
        position: here.position,
        velocity: Vec2::ZERO,
    };
    let (item, plain) = (Item::Mine, Modifiers::default());
    let tune = |value| Command::Tune(A, HandlingSet::Active, Control::Power, value);
    for (command, why) in [
        (Command::Input(C, Keys::NONE.into()), NoSuchPilot(C)),
        (Command::Leave(C), NoSuchPilot(C)),
        (Command::Place(C, here), NoSuchPilot(C)),
        (Command::Join(A, Entrant::default()), IdTaken(A)),
        (
            Command::Join(PilotId(4000), Entrant::default()),
            IdTaken(PilotId(4000)),
        ),
        (Command::Bank(A, 4, plain), NoSuchBank(4)),
        (
            Command::Bank(A, 0, Modifiers { minis: 9, ..plain }),
            BadNumber("level of a modifier"),
        ),
        (tune(f32::NAN), BadNumber("setting")),
        (place(&|it| it.position = nan), BadNumber("position")),
        (
            place(&|it| it.position.x = f32::INFINITY),
            BadNumber("position"),
        ),
        (place(&|it| it.velocity = nan), BadNumber("velocity")),
        (place(&|it| it.fuel = f32::NAN), BadNumber("fuel")),
        (spawn(Thing::Asteroid { size: 5 }), BadNumber("size")),
        (spawn(Thing::Pack { item, count: 0 }), BadNumber("count")),
        (set("FPS", "20"), FixedRule(option("FPS"))),
        (set("teamCannons", "yes"), FixedRule(option("teamCannons"))),
        (set("password", "sesame"), NotARule(option("password"))),
        (Command::ChangeTeam(A, Team::ZERO), NoSuchTeam),
        (Command::Ally(A, Diplomacy::Invite(C)), NoSuchPilot(C)),
        (Command::Ally(A, Diplomacy::Invite(A)), FriendsAlready),
        (Command::Ally(A, Diplomacy::Accept(B)), NoSuchTie),
        (Command::Pause(B), PausedAlready),
    ] {
        let (mut told, mut spared) = (game.world.clone(), game.world.clone());
        let events = told.step(&[tune(45.0), command]);
        assert_eq!(events.last(), Some(&Event::Rejected { command: 1, why }));
        spared.step(&[]);
        assert!(
            told.snapshot().to_bytes() == spared.snapshot().to_bytes(),
            "{why}"
        );
    }
}

#[test]
fn the_first_rules_still_make_the_best_of_a_bad_number() {
    let mut game = space(20, 20).start();
    let (map, rules) = (Arc::clone(game.world.map()), game.world.rules().clone());
    game.world = World::with_rules_version(1, map, rules, 1).unwrap();
    let ship = game
        .launch(A, at(f32::NAN, 300.0).fuel(f32::NAN))
        .run(1)
        .ship(A);
    assert_eq!((ship.position.x, ship.fuel), (0.0, 0.0));
}
