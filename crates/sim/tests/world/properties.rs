//! Random ships, flown at random through random caves.

use std::sync::Arc;

use glam::{I64Vec2, Vec2, i64vec2};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use xpilot_formats::Ship;
use xpilot_formats::options::{self, Kind, Spec};
use xpilot_pilot::{Input, Key, Keys, PilotId};
use xpilot_sim::{Cause, Command, Crash, Entrant, Event, Placement};

use crate::game::*;

/// The geometry here is in sixteenths of a click, so that it can probe between clicks.
const FINE: i64 = 16;
const BLOCK: i64 = 35 * 64 * FINE;

#[derive(Clone, Debug)]
pub(crate) struct Cave {
    width: usize,
    /// Row by row from the bottom.
    blocks: Vec<char>,
    wraps: bool,
}

impl Cave {
    pub(crate) fn start(&self, options: &str, ships: &[Ship]) -> Game {
        let empty = space(self.width, self.blocks.len() / self.width);
        let blocks = self.blocks.iter().enumerate();
        let plan = blocks.fold(empty, |plan, (n, &block)| {
            plan.put(block, n % self.width, n / self.width)
        });
        let mut game = plan
            .with(options)
            .with(&format!("edgeWrap={}", self.wraps))
            .start();
        game.world.share_bases();
        for (id, ship) in (0..).zip(ships) {
            game.send(Command::Join(
                PilotId(id),
                Entrant::human(Arc::new(ship.clone()), None),
            ));
        }
        game
    }

    fn is_rock(&self, point: I64Vec2) -> bool {
        let size = i64vec2(self.width as i64, (self.blocks.len() / self.width) as i64);
        let cell = point.div_euclid(I64Vec2::splat(BLOCK));
        let wrapped = cell.rem_euclid(size);
        let I64Vec2 { x, y } = point - cell * BLOCK;
        let solid = match self.blocks[(wrapped.y * size.x + wrapped.x) as usize] {
            'x' | '#' => true,
            'w' => x + y < BLOCK,
            'a' => x + y > BLOCK,
            'q' => x > y,
            's' => x < y,
            _ => false,
        };
        solid && (self.wraps || cell == wrapped)
    }

    /// Whether there is rock in each of the eight wedges that walls can make around a point.
    fn rock_around(&self, point: I64Vec2) -> [bool; 8] {
        [
            (2, 1),
            (1, 2),
            (-1, 2),
            (-2, 1),
            (-2, -1),
            (-1, -2),
            (1, -2),
            (2, -1),
        ]
        .map(|(x, y)| self.is_rock(point + i64vec2(x, y)))
    }

    /// A point of the outline, or of a side, that is in a wall; or a wall's corner that is in the outline.
    pub(crate) fn overlap(&self, ship: &Ship, place: Placement) -> Option<I64Vec2> {
        let fine = |pixels: Vec2| (pixels * 64.0).as_i64vec2() * FINE;
        let centre = fine(place.position);
        let points = ship
            .outline()
            .iter()
            .map(|&point| centre + fine(place.heading.rotate(point)));
        let sides: Vec<_> = points.clone().zip(points.cycle().skip(1)).collect();
        let mut along = sides
            .iter()
            .flat_map(|&(a, b)| (0..4).map(move |n| a + (b - a) * n / 4));
        let mut corners = (0..4).map(|n| (centre / BLOCK + i64vec2(n % 2, n / 2)) * BLOCK);
        along
            .find(|&point| self.rock_around(point) == [true; 8])
            .or_else(|| {
                corners.find(|&corner| {
                    self.rock_around(corner) != [false; 8] && encloses(&sides, corner)
                })
            })
    }
}

/// By counting crossings. A point on a side is not enclosed.
fn encloses(sides: &[(I64Vec2, I64Vec2)], point: I64Vec2) -> bool {
    let turn = |&(a, b): &(I64Vec2, I64Vec2)| (a - point).perp_dot(b - point);
    let touches = sides
        .iter()
        .any(|side| turn(side) == 0 && (side.0 - point).dot(side.1 - point) <= 0);
    let crossed = sides.iter().filter(|&side @ &(a, b)| {
        (a.y > point.y) != (b.y > point.y) && (turn(side) > 0) == (b.y > a.y)
    });
    !touches && crossed.count() % 2 == 1
}

pub(crate) fn cave(sides: &'static [usize], symbols: &'static str) -> impl Strategy<Value = Cave> {
    (select(sides), select(sides), any::<bool>()).prop_flat_map(move |(width, height, wraps)| {
        let blocks = vec(select(symbols.chars().collect::<Vec<_>>()), width * height);
        (blocks, 0..width * height).prop_map(move |(mut blocks, base)| {
            blocks[base] = '_';
            Cave {
                width,
                blocks,
                wraps,
            }
        })
    })
}

/// The outline may be concave, and may cross itself.
pub(crate) fn ship() -> impl Strategy<Value = Ship> {
    vec((-15..=15, -15..=15), 4..12).prop_filter_map(
        "an illegal ship",
        |points: Vec<(i32, i32)>| {
            let points: Vec<_> = points.iter().map(|(x, y)| format!("{x},{y}")).collect();
            let text = format!(
                "(SH: {})(EN: {1})(MG: {1})(LL: {1})(RL: {1})(MR: {1})",
                points.join(" "),
                points[0]
            );
            Ship::parse(&text).ok().map(|(ship, _)| ship)
        },
    )
}

/// Inputs, each with the ticks until the next.
pub(crate) fn script(
    keys: &'static [Key],
    length: usize,
) -> impl Strategy<Value = Vec<(Input, u32)>> {
    let held = vec(select(keys), 0..5).prop_map(Keys::from_iter);
    let pointer = prop_oneof![6 => Just(0), 1 => any::<i16>()];
    vec(
        (
            (held, pointer).prop_map(|(keys, pointer)| Input { keys, pointer }),
            1..8_u32,
        ),
        length,
    )
}

/// The pilots take the inputs in turn. `check` sees every step.
pub(crate) fn fly(
    game: &mut Game,
    pilots: usize,
    script: &[(Input, u32)],
    mut check: impl FnMut(&Game),
) {
    for (n, &(input, ticks)) in script.iter().enumerate() {
        game.send(Command::Input(PilotId((n % pilots) as u16), input));
        let steps = ticks * u32::from(game.world.pace().steps());
        (0..steps).for_each(|_| check(game.run_steps(1)));
    }
}

fn assert_clear_of_walls(game: &Game, cave: &Cave, ships: &[Ship]) {
    for event in game.world.events() {
        let embedded = matches!(
            event,
            Event::Killed {
                cause: Cause::Crash {
                    how: Crash::Embedded,
                    ..
                },
                ..
            }
        );
        assert!(!embedded, "tick {}: {event:?}", game.world.tick());
    }
    for (id, ship) in (0..).zip(ships) {
        if let Some(place) = game.world.placement(PilotId(id)) {
            assert_eq!(
                cave.overlap(ship, place),
                None,
                "tick {}: {place:?}",
                game.world.tick()
            );
        }
    }
}

pub(crate) fn assert_finite(game: &Game, pilots: usize) {
    let size = game.world.map().extent().size().as_vec2();
    for pilot in (0..pilots as u16).map(PilotId) {
        let view = game.view(pilot);
        let velocities = (view.shots.iter().map(|shot| shot.velocity))
            .chain(view.sparks.iter().map(|spark| spark.velocity))
            .chain(view.balls.iter().map(|ball| ball.velocity))
            .chain(view.objects.iter().map(|object| object.velocity))
            .chain(view.ships.iter().map(|ship| ship.velocity))
            .chain([view.velocity]);
        for velocity in velocities {
            assert!(velocity.is_finite(), "tick {}", game.world.tick());
        }
        for place in game
            .world
            .shots()
            .chain(game.world.balls())
            .chain(view.objects.iter().map(|object| object.position))
            .chain([view.centre])
        {
            assert!(
                place.min_element() >= 0.0 && place.cmplt(size).all(),
                "{place} is off the map"
            );
        }
        assert!(game.score(pilot).is_finite());
    }
}

/// The values at the ends of a rule's range.
fn extremes(spec: &Spec) -> Option<[String; 2]> {
    match (spec.kind(), spec.range()) {
        (_, Some((least, most))) => Some([least.to_string(), most.to_string()]),
        (Kind::Bool, _) => Some(["no".into(), "yes".into()]),
        _ => None,
    }
}

/// About half of all rules at one end or the other, but for those that decide what the map is.
pub(crate) fn extreme_options() -> impl Strategy<Value = String> {
    const FIXED: [&str; 6] = [
        "mapWidth",
        "mapHeight",
        "extraBorder",
        "teamPlay",
        "timing",
        "classicSymbols",
    ];
    let rules = options::all()
        .iter()
        .filter(|spec| spec.is_rule() && !FIXED.contains(&spec.name()));
    let choices = rules.filter_map(|spec| {
        let [least, most] = extremes(spec)?.map(|value| format!("{}={value} ", spec.name()));
        Some(select(vec![String::new(), String::new(), least, most]))
    });
    choices
        .collect::<Vec<_>>()
        .prop_map(|options| options.concat())
}

const ROCKS: &str = "             xxqwas#@-";
pub(crate) const EVERYTHING: &str = "                xxqwas#@@()-+<>zrcfd*!";
const CLIMATES: &[&str] = &[
    "gravity=-0.3",
    "edgeBounce=no",
    "playerWallBounceBrakeFactor=1 initialAfterburners=9",
    "gravity=-0.3 stepsPerTick=4",
    "playerWallBounceBrakeFactor=1 initialAfterburners=9 edgeBounce=no stepsPerTick=4",
];
const FLIGHT_KEYS: &[Key] = &[
    Key::Thrust,
    Key::Thrust,
    Key::TurnLeft,
    Key::TurnRight,
    Key::Shield,
    Key::ToggleAutopilot,
];

const BUSY_KEYS: &[Key] = &[
    Key::Thrust,
    Key::TurnLeft,
    Key::FireShot,
    Key::Shield,
    Key::Connector,
    Key::Refuel,
    Key::Pause,
    Key::EmergencyThrust,
];

pub(crate) fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        max_shrink_iters: 0,
        ..ProptestConfig::default()
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn no_ship_ever_overlaps_a_wall(
        cave in cave(&[1, 2, 4, 6, 9], ROCKS),
        ships in vec(ship(), 1..3),
        script in script(FLIGHT_KEYS, 80),
        options in select(CLIMATES),
    ) {
        let options = format!("{SOFT_WALLS} wallBounceFuelDrainMult=0 initialAutopilots=1 {options}");
        fly(&mut cave.start(&options, &ships), ships.len(), &script, |game| {
            assert_clear_of_walls(game, &cave, &ships);
        });
    }

    #[test]
    fn any_keys_are_safe_among_everything_a_map_can_hold(
        cave in cave(&[1, 2, 5, 12], EVERYTHING),
        ships in vec(ship(), 3),
        script in script(Key::ALL, 30),
        steps in select(&[1, 4][..]),
    ) {
        let options = format!(
            "gravity=-0.14 initialEmergencyShields=1 playerStartsShielded=no stepsPerTick={steps}"
        );
        fly(&mut cave.start(&options, &ships), ships.len(), &script, |game| {
            assert_finite(game, ships.len());
            assert_clear_of_walls(game, &cave, &ships);
        });
    }
}

proptest! {
    // These are slow, since the heaviest ship explodes into as many sparks as a world can hold.
    #![proptest_config(seeded(20))]

    #[test]
    fn rules_at_the_ends_of_their_ranges_are_safe(
        cave in cave(&[1, 2, 9], EVERYTHING),
        ships in vec(ship(), 2),
        script in script(BUSY_KEYS, 8),
        options in extreme_options(),
    ) {
        fly(&mut cave.start(&options, &ships), ships.len(), &script, |game| {
            assert_finite(game, ships.len());
            assert_clear_of_walls(game, &cave, &ships);
        });
    }
}

#[test]
fn a_placement_that_is_not_a_number_does_no_harm() {
    for bad in [f32::NAN, f32::INFINITY, f32::MIN] {
        for options in ["edgeWrap=yes", "edgeWrap=no"] {
            let mut game = space(10, 10).with(options).start();
            assert_finite(
                game.launch(B, at(100.0, 100.0))
                    .launch(PilotId(0), at(bad, bad).moving(bad, bad).fuel(bad))
                    .run(5),
                1,
            );
        }
    }
}
