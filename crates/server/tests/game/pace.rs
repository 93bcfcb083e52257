//! The server's clock, at one step a tick and at four.

use std::time::Duration;

use xpilot_pilot::{Key, Keys};
use xpilot_server::{Config, Opponents};
use xpilot_wire::ClientPacket;

use crate::link::{Net, room};
use crate::original::Original;

type Options = &'static [(&'static str, &'static str)];

/// With the ticks in a second and the steps in a tick.
const PACES: [(Options, f32, u32); 4] = [
    (&[], 14.0, 1),
    (&[("stepsPerTick", "4")], 14.0, 4),
    (&[("gameSpeed", "12.5"), ("FPS", "50")], 12.5, 4),
    (&[("FPS", "50")], 50.0, 1),
];

fn paced(pace: Options, more: Options) -> Config {
    room("   _   _   _", &[pace, more].concat())
}

/// Lets the server alone wake so many times, and gives the time that this took.
fn wake(net: &mut Net, times: u32) -> Duration {
    let first = net.server.poll_timeout().unwrap();
    for _ in 0..times {
        net.now = net.server.poll_timeout().unwrap();
        net.server.handle_timeout(net.now);
    }
    net.server.poll_timeout().unwrap() - first
}

#[test]
fn the_server_wakes_for_each_step_without_drift() {
    for (pace, ticks, steps) in PACES {
        let mut net = Net::new(paced(pace, &[("idleRun", "yes"), ("noQuit", "yes")]));
        wake(&mut net, steps - 1);
        let before = net.server.summary().counts.ticks;
        let time = wake(&mut net, (600.0 * ticks) as u32 * steps);
        assert!(time.abs_diff(Duration::from_secs(600)) < Duration::from_micros(50));
        let game = net.server.summary();
        assert_eq!(game.counts.ticks - before, (600.0 * ticks) as u64);
        let told = (game.ticks_per_second, game.pace.steps().into());
        assert_eq!(told, (ticks, steps));
    }
}

#[test]
fn an_idle_server_wakes_once_a_tick() {
    for (pace, ticks, _) in PACES {
        let mut net = Net::new(paced(pace, &[("idleRun", "no")]));
        let time = wake(&mut net, (10.0 * ticks) as u32);
        assert!(time.abs_diff(Duration::from_secs(10)) < Duration::from_micros(50));
    }
}

#[test]
fn an_original_client_gets_a_frame_for_each_tick_and_is_told_their_rate() {
    for (pace, ticks, steps) in PACES {
        let mut net = Net::new(paced(pace, &[("maxRobots", "3")]));
        let mut old = Original::join(&mut net, 1, "Old", "someone").unwrap();
        assert_eq!(old.setup.as_ref().unwrap().fps, ticks.round() as u16);
        old.views.clear();
        old.run(&mut net, 10.0);
        assert!(old.views.len().abs_diff((10.0 * ticks) as usize) <= 1);
        assert!(
            old.views
                .windows(2)
                .all(|two| two[1].tick == two[0].tick + 1)
        );
        old.say(&mut net, "/get stepsPerTick");
        assert!(old.has_heard(&format!("stepsPerTick is {steps}.")));
    }
}

#[test]
fn a_key_takes_effect_in_the_step_in_which_it_arrives() {
    for (pace, _, steps) in PACES {
        let height_after_thrust = |late| {
            let mut net = Net::new(paced(pace, &[]));
            let mut old = Original::join(&mut net, 1, "Old", "someone").unwrap();
            let tick = net.server.summary().counts.ticks;
            while net.server.summary().counts.ticks == tick {
                wake(&mut net, 1);
            }
            wake(&mut net, steps - 1 + late);
            let (sequence, keys) = (1, Keys::from_iter([Key::Thrust]));
            old.send(&mut net, &ClientPacket::Keyboard { sequence, keys });
            wake(&mut net, 7 * steps - late);
            old.run(&mut net, 0.05);
            old.views.last().unwrap().centre.y
        };
        let heights: Vec<_> = (0..=steps).map(height_after_thrust).collect();
        assert!(heights.is_sorted_by(|a, b| a > b), "{heights:?}");
    }
}

#[test]
fn steps_that_wait_for_the_end_of_their_tick_make_the_same_game() {
    let flight = |is_hurried| {
        let mut net = Net::new(paced(PACES[1].0, &[("maxRobots", "3")]));
        let mut old = Original::join(&mut net, 1, "Old", "someone").unwrap();
        for step in 0..600 {
            wake(&mut net, 1);
            // Any datagram makes the steps so far run.
            if is_hurried {
                old.send(&mut net, &ClientPacket::FrameRate(0));
            }
            if step % 7 == 0 {
                let key = [Key::Thrust, Key::TurnLeft, Key::FireShot][step as usize % 3];
                let (sequence, keys) = (step + 1, Keys::from_iter([key]));
                old.send(&mut net, &ClientPacket::Keyboard { sequence, keys });
            }
        }
        old.run(&mut net, 0.05);
        Vec::from_iter(old.views.iter().map(|view| (view.tick, view.centre)))
    };
    let frames = flight(false);
    assert!(frames.len() > 150 && frames[0].1 != frames[100].1);
    assert_eq!(frames, flight(true));
}

#[test]
fn a_silent_pilot_times_out_after_the_same_time_at_every_pace() {
    for (pace, ..) in PACES {
        let mut net = Net::new(paced(pace, &[("noQuit", "yes")]));
        let old = Original::join(&mut net, 1, "Old", "someone").unwrap();
        old.send(&mut net, &ClientPacket::FrameRate(0));
        net.run(29.9);
        assert_eq!(net.server.summary().people, 1);
        net.run(0.3);
        assert_eq!(net.server.summary().people, 0);
    }
}

#[test]
fn the_next_game_starts_after_the_same_time_at_every_pace() {
    for (pace, ..) in PACES {
        let mut net = Net::new(paced(pace, &[("gameDuration", "0.1")]));
        let ace = net.join("Ace");
        net.run_until_heard(ace, "A new game starts in 15 seconds", 10);
        net.run(14.7);
        assert!(!net.has_heard(ace, "Total reset"));
        net.run(0.5);
        assert!(net.has_heard(ace, "Total reset"));
    }
}

#[test]
fn a_paused_solo_game_stands_still_between_two_ticks_and_drops_taps() {
    for (pace, ticks, _) in PACES {
        let mut config = paced(pace, &[("playerStartsShielded", "no")]);
        config.opponents = Some(Opponents::Exactly(0));
        let mut net = Net::new(config);
        let ace = net.join("Ace");
        net.server.set_paused(true);
        net.run(0.2);
        let before = net.game(ace).view.tick;
        net.tap(ace, Key::FireShot);
        let time = wake(&mut net, (2.0 * ticks) as u32);
        assert!(time.abs_diff(Duration::from_secs(2)) < Duration::from_micros(50));
        net.run(0.2);
        assert_eq!(net.game(ace).view.tick, before);
        net.server.set_paused(false);
        net.run(0.3);
        let after = &net.game(ace).view;
        assert!(after.tick > before && after.shots.is_empty());
    }
}

#[test]
fn a_blinded_pilot_is_not_told_where_their_ship_is() {
    let mut net = Net::new(room("   _   _", &[("initialECMs", "1")]));
    let (ace, bob) = (net.join("Ace"), net.join("Bob"));
    net.run(1.0);
    assert!(net.game(bob).own_craft().is_some());
    net.tap(ace, Key::Ecm);
    net.run(0.2);
    let game = net.game(bob);
    assert!(game.view.blinded > 0 && game.own_craft().is_none());
    net.run(3.0);
    assert!(net.game(bob).own_craft().is_some());
}
