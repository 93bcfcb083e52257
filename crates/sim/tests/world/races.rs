//! Checkpoints, laps, places and the next grid.

use glam::{Vec2, vec2};
use xpilot_pilot::{Heading, Key, PilotId, Status};
use xpilot_sim::{Event, Outcome, Reason};

use crate::game::*;
use crate::yard::*;

/// The lower left corners of `A`, `B` and `C`, which reach 70 pixels.
const COURSE: [Vec2; 3] = [vec2(350.0, 700.0), vec2(700.0, 700.0), vec2(1050.0, 700.0)];

fn track(options: &str) -> Plan {
    let plan = yard("timing=yes checkpointRadius=2 raceLaps=1").with(options);
    plan.put('A', 10, 20).put('B', 20, 20).put('C', 30, 20)
}

impl Game {
    /// Side by side, for one tick.
    fn visit(&mut self, pilots: &[PilotId], checkpoint: usize) -> &mut Self {
        for &pilot in pilots {
            let spot = COURSE[checkpoint];
            self.place(
                pilot,
                at(spot.x, spot.y + 30.0 * f32::from(pilot.0) - 75.0).facing(40),
            );
        }
        self.run(1)
    }

    /// From `A` back to it, in this many ticks.
    fn lap(&mut self, pilots: &[PilotId], ticks: u32) -> &mut Self {
        self.visit(pilots, 1)
            .visit(pilots, 2)
            .run(ticks - 3)
            .visit(pilots, 0)
    }

    fn race(&mut self, pilots: &[PilotId], ticks: u32) -> &mut Self {
        self.visit(pilots, 0).lap(pilots, ticks)
    }

    fn columns<const N: usize>(&self, pilots: [PilotId; N]) -> [i32; N] {
        let bases = self.world.map().bases();
        pilots.map(|pilot| {
            bases[usize::from(self.listing(pilot).base.expect("a base"))]
                .cell()
                .x
        })
    }
}

#[test]
fn racers_get_the_bases_nearest_the_start() {
    assert_eq!(track("").seat(&[A, B, C]).columns([A, B, C]), [10, 20, 30]);
}

#[test]
fn a_checkpoint_is_measured_from_its_corner_and_through_walls() {
    let starts = |x| {
        let mut game = track("checkpointRadius=6").wall(7).seat(&[A]);
        game.place(A, at(x, 700.0))
            .run(1)
            .has_told(Event::RaceStarted(A))
    };
    assert_eq!(
        [139.0, 141.0, 559.0, 561.0].map(starts),
        [false, true, true, false]
    );
}

#[test]
fn checkpoints_are_taken_in_order() {
    let mut game = track("").seat(&[A]);
    let mut visit = |checkpoint| {
        let standing = game.visit(&[A], checkpoint).listing(A);
        (
            standing.lap,
            standing.checkpoint,
            game.view(A).hud.next_checkpoint,
        )
    };
    assert_eq!(
        [1, 0, 2, 1, 0, 2].map(&mut visit),
        [
            (0, 0, 0),
            (1, 0, 1),
            (1, 0, 1),
            (1, 1, 2),
            (1, 1, 2),
            (1, 2, 0)
        ]
    );
}

#[test]
fn laps_are_timed_from_the_pilot_s_own_start() {
    let mut game = track("raceLaps=3").seat(&[A, B]);
    game.run(77).race(&[A], 30).lap(&[A], 20).lap(&[A], 25);
    for (lap, ticks, best) in [(1, 30, 30), (2, 20, 20), (3, 25, 20)] {
        assert!(game.has_told(Event::LapCompleted {
            pilot: A,
            lap,
            ticks,
            best
        }));
    }
    assert!(game.has_told(Event::Finished {
        pilot: A,
        position: 1,
        ticks: 75,
        points: 14.0
    }));
    assert!(game.has_told(Event::FastestLap {
        pilots: vec![A],
        ticks: 20
    }));
    assert_eq!(
        (game.score(A), game.run(100).outcomes()),
        (14.0 + 7.0, vec![Outcome::RaceOver])
    );
    assert_eq!(
        (game.listing(A).lap, game.ship(A).position),
        (0, vec2(367.5, 1242.5))
    );
}

#[test]
fn a_new_ship_appears_at_the_last_checkpoint_and_the_wait_is_not_timed() {
    let mut game = track("").seat(&[A]);
    game.visit(&[A], 0)
        .visit(&[A], 1)
        .doom(A)
        .run_until(|game| game.is_flying(A));
    let ship = game.ship(A);
    assert!(ship.position.distance(COURSE[1] + 17.5) < 0.2);
    assert!(ship.heading.turn_to(Heading::new(40)).abs() <= 8);
    game.visit(&[A], 2).visit(&[A], 0);
    assert!(game.has_told(Event::FastestLap {
        pilots: vec![A],
        ticks: 4
    }));
}

#[test]
fn with_limited_lives_each_place_earns_half_of_the_one_before() {
    let mut game = track(ONE_LIFE).seat(&[A, B, C, D]);
    assert_eq!(game.race(&[C], 30).status(C), Status::Dead);
    game.race(&[B], 20).race(&[D], 25).run(50);
    assert_eq!(
        [(C, 1), (B, 2), (D, 3)].map(|(pilot, place)| game.won(pilot, Reason::Position(place))),
        [18.0, 9.0, 4.0]
    );
    assert_eq!(game.outcomes(), [], "the last has not started");
    assert_eq!(game.visit(&[A], 0).outcomes(), [Outcome::RaceOver]);
    assert_eq!(game.won(B, Reason::FastestLap { shared: false }), 9.0);
    assert_eq!(
        (game.columns([B, D, C, A]), game.deadliest()),
        ([10, 20, 30, 40], None)
    );
}

#[test]
fn a_dead_heat_shares_the_places_and_the_fastest_lap() {
    let mut game = track("").seat(&[A, B, C, D]);
    game.race(&[B, C], 10);
    for pilot in [B, C] {
        assert_eq!(game.won(pilot, Reason::Position(1)), 13.0);
        assert_eq!(game.won(pilot, Reason::FastestLap { shared: true }), 9.0);
    }
}

#[test]
fn paused_and_waiting_pilots_are_not_in_the_field() {
    let mut game = track(TWO_LIVES).seat(&[A, B, C]);
    game.tap(C, Key::Pause)
        .doom(B)
        .run(1)
        .join(D)
        .race(&[A], 10);
    assert_eq!(game.score(A), 14.0);
}

#[test]
fn a_finisher_who_leaves_keeps_the_place() {
    let mut game = track(ONE_LIFE).seat(&[A, B, C, D]);
    game.race(&[A], 10).leave(A).race(&[B], 10);
    assert_eq!(game.won(B, Reason::Position(2)), 8.0);
}

#[test]
fn a_race_also_ends_by_deaths_or_by_the_clock() {
    let mut game = track(ONE_LIFE).seat(&[A, B]);
    game.visit(&[A, B], 0).doom(B).run(100);
    assert_eq!(game.outcomes(), []);
    assert_eq!(
        game.tap(B, Key::Pause).run(1).status(B),
        Status::Paused,
        "it has gone home"
    );
    assert_eq!(game.doom(A).run(100).outcomes(), [Outcome::RaceOver]);
    let mut game = track("maxRoundTime=5 roundsToPlay=1").seat(&[A]);
    assert_eq!(
        game.run_until(|game| game.has_told(Event::GameOver { time_up: false })),
        70
    );
}

#[test]
fn a_human_who_has_finished_waits_a_minute_at_most_for_robots() {
    let mut game = track(ONE_LIFE).seat(&[A]);
    game.join_robot(B, None).join_robot(C, None).race(&[A], 10);
    assert_eq!(game.run(839).outcomes(), []);
    assert_eq!(game.run(1).outcomes(), [Outcome::RaceOver]);
}

#[test]
fn a_race_restarts_from_the_grid_and_without_its_tanks() {
    for options in ["reset=yes", "reset=no"] {
        let mut game = track("initialTanks=1").with(options).seat(&[A, B]);
        game.park(B).tap(B, Key::TankDetach).run(1);
        assert_eq!(game.world.pilots().count(), 3);
        game.race(&[A], 10).run(43);
        assert_eq!(game.world.pilots().collect::<Vec<_>>(), [A, B]);
        assert_eq!(game.ship(B).position, vec2(717.5, 1242.5));
    }
}

#[test]
fn a_tank_does_not_race() {
    let mut game = track("initialTanks=1").seat(&[A]);
    game.place(A, at(250.0, 700.0).moving(10.0, 0.0))
        .tap(A, Key::TankDetach)
        .park(A)
        .run(20);
    assert!(
        !game
            .events
            .iter()
            .any(|event| matches!(event, Event::RaceStarted(_)))
    );
}

#[test]
fn a_race_cannot_be_run_standing_still() {
    let mut game = yard("timing=yes raceLaps=1").put('A', 11, 35).seat(&[A]);
    assert_eq!((game.run(200).listing(A).lap, game.outcomes()), (1, vec![]));
    game.park(A).run(1).place(A, at(400.0, 1200.0)).run(200);
    assert_eq!(game.outcomes(), [Outcome::RaceOver]);
}

#[test]
fn in_a_ball_race_the_ball_must_pass() {
    let starts = |options, ticks_towed| {
        let mut game = track("ballrace=yes")
            .with(options)
            .put('*', 10, 14)
            .seat(&[A]);
        assert!(!game.visit(&[A], 0).has_told(Event::RaceStarted(A)));
        game.place(A, at(367.0, 600.0).moving(0.0, 6.0))
            .press(A, Key::Connector)
            .run(ticks_towed);
        game.park(A).run(150).has_told(Event::RaceStarted(A))
    };
    assert!(starts("", 12));
    assert!(!starts("ballraceConnected=yes", 12));
    assert!(starts("ballraceConnected=yes", 100));
}
