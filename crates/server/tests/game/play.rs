//! Flying and fighting, as clients see it.

use glam::IVec2;
use xpilot_pilot::{Control, Handling, HandlingSet, Heading, Input, Key, Keys, Viewport};

use crate::link::{Net, config, room};

#[test]
fn velocities_foretell_the_next_frame_to_a_pixel() {
    let mut net = Net::new(room("   _", &[]));
    let ace = net.join("Ace");
    net.hold(ace, &[Key::Thrust]);
    net.run(0.3);
    assert!(
        net.game(ace)
            .view
            .sparks
            .iter()
            .any(|spark| spark.velocity.y < 0.0)
    );
    net.hold(ace, &[]);
    net.run(0.2);
    let before = net.game(ace).view.clone();
    net.run(1.0 / 14.0);
    let after = &net.game(ace).view;
    assert!(before.has_velocities && before.velocity.y > 1.0);
    assert_eq!(after.tick, before.tick + 1);
    assert!(
        after
            .centre
            .abs_diff_eq(before.centre + before.velocity, 1.0),
        "{before:?} {after:?}"
    );
}

#[test]
fn a_tap_between_two_ticks_fires() {
    let mut net = Net::new(room("   _", &[("playerStartsShielded", "no")]));
    let ace = net.join("Ace");
    net.hold(ace, &[Key::FireShot]);
    net.hold(ace, &[]);
    net.run(0.2);
    assert_eq!(net.game(ace).view.shots.len(), 1);
}

#[test]
fn lost_keys_and_a_lost_viewport_are_sent_again() {
    let mut net = Net::new(room("   _", &[]));
    let (ace, size) = (net.join("Ace"), IVec2::new(1920, 1080));
    net.link.loss = 100;
    net.hold(ace, &[Key::Thrust]);
    net.clients[ace].set_viewport(Viewport {
        size,
        ..Viewport::default()
    });
    net.run(1.0);
    net.link.loss = 0;
    net.run(0.3);
    assert!(net.game(ace).view.hud.thrusting);
    assert_eq!(net.game(ace).view.size, size);
}

#[test]
fn settings_and_the_pointer_reach_the_ship() {
    let mut net = Net::new(room("   _", &[]));
    let ace = net.join("Ace");
    net.clients[ace].tune(HandlingSet::Active, Control::Power, 20.0);
    net.clients[ace].input(Input {
        keys: Keys::NONE,
        pointer: 60,
    });
    net.run(0.5);
    let hud = &net.game(ace).view.hud;
    assert_eq!(hud.handling.power, 20.0);
    assert!(Heading::UP.turn_to(hud.heading) < 0, "{hud:?}");
}

#[test]
fn a_kill_is_told_scored_and_awarded() {
    let shaft = "xxxxx\nx   x\nx _ x\nx   x\nx   x\nx   x\nx _ x\nxxxxx";
    let mut net = Net::new(config(
        shaft,
        &[("playerStartsShielded", "no"), ("gravity", "-0.001")],
    ));
    let mut pilots = ["Ace", "Bob"].map(|nick| (net.join(nick), nick));
    pilots.sort_by_key(|&(pilot, _)| net.game(pilot).view.centre.y as i32);
    let [(killer, killers_nick), (victim, victims_nick)] = pilots;
    net.hold(killer, &[Key::FireShot]);
    net.hold(killer, &[]);
    net.run(2.0);

    for (pilot, points, label) in [(killer, 10.0, victims_nick), (victim, -10.0, killers_nick)] {
        assert!(net.has_heard(
            pilot,
            &format!("{victims_nick} was killed by a shot from {killers_nick}.")
        ));
        let game = net.game(pilot);
        assert_eq!(
            (
                game.awards.len(),
                game.awards[0].points,
                game.awards[0].label.as_str()
            ),
            (1, points, label)
        );
        assert_eq!(
            net.game(1 - pilot).player(game.me).unwrap().standing.score,
            points
        );
    }
}

#[test]
fn the_fuel_in_a_station_follows_the_servers() {
    let mut net = Net::new(room("   _#", &[]));
    let ace = net.join("Ace");
    let fuel = |net: &Net| net.game(ace).view.stations[0].fuel;
    let at_first = fuel(&net);
    net.run(120.0);
    let filled = fuel(&net);
    net.hold(ace, &[Key::Refuel]);
    net.run(2.0);
    assert!(
        at_first < filled && fuel(&net) < filled,
        "{at_first}, {filled}, {}",
        fuel(&net)
    );
}

#[test]
fn a_tap_fires_once_though_its_press_or_all_of_it_is_lost() {
    for loss_of_release in [0, 100] {
        let mut net = Net::new(room("   _", &[("playerStartsShielded", "no")]));
        let ace = net.join("Ace");
        for (loss, keys) in [(100, &[Key::FireShot][..]), (loss_of_release, &[])] {
            net.link.loss = loss;
            net.hold(ace, keys);
            net.run(0.0);
        }
        net.link.loss = 0;
        net.run(0.4);
        assert_eq!(net.game(ace).view.shots.len(), 1);
    }
}

#[test]
fn a_lost_setting_is_sent_again() {
    let mut net = Net::new(room("   _", &[]));
    let ace = net.join("Ace");
    net.link.loss = 100;
    net.clients[ace].tune(HandlingSet::Active, Control::Power, 20.0);
    net.clients[ace].tune(HandlingSet::Spare, Control::Power, 30.0);
    net.run(1.0);
    net.link.loss = 0;
    net.run(0.3);
    assert_eq!(net.game(ace).view.hud.handling.power, 20.0);
    net.hold(ace, &[Key::SwapSettings]);
    net.run(0.3);
    assert_eq!(net.game(ace).view.hud.handling.power, 30.0);
}

#[test]
fn a_repeated_setting_does_not_undo_a_swap() {
    let mut net = Net::new(room("   _", &[]));
    let ace = net.join("Ace");
    net.link.delay_ms = 300;
    net.clients[ace].tune(HandlingSet::Active, Control::Power, 20.0);
    net.hold(ace, &[Key::SwapSettings]);
    net.hold(ace, &[]);
    net.run(2.0);
    assert_eq!(net.game(ace).view.hud.handling.power, Handling::SPARE.power);
}
