//! What the pilot sees and hears over a real connection, against what the server judges.
#![cfg(test)]

mod keys;
mod measure;
mod polygons;
mod records;
mod rig;

use std::time::Duration;

use glam::Vec2;
use xpilot_client::controls::Action;
use xpilot_cockpit::sound::Sound;
use xpilot_pilot::{Control, HandlingSet, Key, View};
use xpilot_wire::Extensions;

use measure::{dogfight, fly, open_space, spread};
use rig::{Network, Picture, REFRESH, Rig};

const PACES: [&str; 2] = ["4", "1"];
const LOOPBACK: Network = Network {
    delay: 50,
    jitter: 50,
    loss_percent: 0,
    ..Network::POOR
};

/// A closed room with these rows above its floor.
fn room(rows: &[&str], options: &[(&str, &str)]) -> Rig {
    let (wall, air) = ("x".repeat(22), format!("x{:20}x\n", "").repeat(12));
    let rows: String = rows.iter().map(|row| format!("x{row:20}x\n")).collect();
    let map = format!(
        "stepsPerTick: 4\nmaxRobots: 0\nitemProbMult: 0\nmapData: \\multiline: End\n{wall}\n{air}{rows}{wall}\nEnd\n"
    );
    Rig::new(&map, options, Network::POOR, 1)
}

fn heard(rig: &Rig, sound: Sound) -> usize {
    let cues = rig.cues.iter();
    cues.filter(|it| it.sound == sound && it.volume > 0.0)
        .count()
}

/// The spread of how far each picture lies beyond its frame.
fn steps_ahead(rig: &Rig) -> [f32; 3] {
    let ahead = |it: &Picture| (it.steps.unwrap() - it.view.steps() as f64) as f32;
    spread(rig.pictures.iter().map(ahead).collect())
}

#[test]
fn over_a_poor_link_keys_show_in_the_next_picture_and_little_is_corrected() {
    // A picture early in a long step cannot know of a key that is pressed later in it.
    for (steps, limit) in [("4", 0.5), ("1", 2.0)] {
        let mut rig = open_space(steps, Network::POOR, 1);
        let presses = fly(&mut rig, 40, 1);
        let waits = rig.pictures_until_effect(&presses);
        assert!(waits.len() > 100, "{}", waits.len());
        assert_eq!(spread(waits), [1.0; 3], "{steps} steps");
        let errors = rig.own_errors();
        assert!(errors.len() > 2400);
        let [_, high, _] = spread(errors);
        assert!(high < limit, "{high} px at {steps} steps");
        assert_eq!(rig.lost_taps(&presses)[0], 0, "{steps} steps");
    }
}

#[test]
fn no_tap_is_lost_though_a_third_of_the_datagrams_are() {
    let mut rig = open_space("4", Network::POOR, 2);
    rig.network.loss_percent = 33;
    let presses = fly(&mut rig, 30, 2);
    let [lost, made] = rig.lost_taps(&presses);
    assert!(lost == 0 && made > 60, "{lost} of {made}");
}

#[test]
fn others_ships_are_near_the_truth_and_do_not_jump() {
    for (steps, limits) in [("4", [12.0, 3.0]), ("1", [16.0, 4.0])] {
        let mut rig = dogfight(steps, Network::POOR, 1);
        fly(&mut rig, 60, 1);
        let [errors, jumps] = rig.others_errors_and_jumps();
        assert!(errors.len() > 500, "{}", errors.len());
        let found = [errors, jumps].map(|it| spread(it)[1]);
        assert!(
            found[0] < limits[0] && found[1] < limits[1],
            "{found:?} at {steps} steps"
        );
    }
}

#[test]
fn each_own_shot_is_drawn_once_and_where_the_server_has_it() {
    for steps in PACES {
        let mut rig = open_space(steps, Network::POOR, 3);
        fly(&mut rig, 20, 3);
        assert_shots_are_true(&rig);
    }
}

fn assert_shots_are_true(rig: &Rig) {
    let mut compared = 0;
    for Picture { steps, view, .. } in &rig.pictures {
        let steps = steps.unwrap();
        let Some((_, frame)) = rig.truth.get(&(steps as u64 + 1)) else {
            continue;
        };
        let early = (1.0 - steps.fract() as f32) * view.step.pace().share();
        let shots = frame.view.shots.iter();
        let truth: Vec<_> = shots.map(|it| it.position - it.velocity * early).collect();
        let drawn: Vec<_> = view.shots.iter().map(|it| it.position).collect();
        let distance = |from, to| rig.offset(from, to).length();
        let copies = |of, list: &[Vec2]| list.iter().filter(|&&it| distance(it, of) < 2.0).count();
        // A gun that is held shows its next shot only once the key cannot be let go in time.
        let newborn = 18.0 + 21.0 * view.step.pace().share();
        for (list, others, least) in [(&drawn, &truth, 0.0), (&truth, &drawn, newborn)] {
            let is_near = |&&it: &&Vec2| (least..300.0).contains(&distance(view.centre, it));
            for &shot in list.iter().filter(is_near) {
                assert_eq!(copies(shot, others), copies(shot, list), "at {steps}");
                compared += 1;
            }
        }
    }
    assert!(compared > 2000, "{compared}");
}

#[test]
fn the_pointer_turns_the_ship_in_the_next_picture_and_only_once() {
    let mut rig = open_space("4", Network::POOR, 1);
    (rig.link.client).tune(HandlingSet::Active, Control::TurnResistance, 0.0);
    (rig.link.client).tune(HandlingSet::Active, Control::TurnSpeed, 16.0);
    rig.run(1.0);
    let start = rig.pictures.last().unwrap().nose.unwrap();
    for moves in 1..=30 {
        rig.cockpit.move_pointer(-8.0);
        rig.run(REFRESH.as_secs_f32());
        let turned = rig.pictures.last().unwrap().nose.unwrap() - start;
        assert!(
            (turned - 2.0 * moves as f32).abs() < 0.01,
            "{turned} after {moves}"
        );
    }
    rig.run(1.0);
    assert_eq!(
        f32::from(rig.game().view.hud.heading.steps()),
        start.round() + 60.0
    );
}

#[test]
fn a_bounce_is_drawn_when_it_happens_and_heard_once() {
    let options = [("gravity", "0"), ("maxUnshieldedWallBounceSpeed", "50")];
    let mut rig = room(&["         _"], &options);
    rig.tap(Key::Thrust, 0.5);
    rig.run(3.0);
    assert!(rig.game().view.velocity.y < -5.0);
    let [.., most] = spread(rig.own_errors());
    assert!(most < 0.5, "{most}");
    assert_eq!(heard(&rig, Sound::Bounce), 1);
}

#[test]
fn a_towed_ball_is_drawn_at_the_end_of_its_tether() {
    let options = [
        ("gravity", "0"),
        ("teamPlay", "yes"),
        ("allowViewing", "yes"),
    ];
    let mut rig = room(&["    1", "", "    *2", "                 *1"], &options);
    rig.set_key(Key::Connector, true);
    rig.tap(Key::Thrust, 0.15);
    rig.run(3.0);
    rig.pictures.clear();
    rig.tap(Key::TurnRight, 0.3);
    rig.tap(Key::Thrust, 0.3);
    rig.run(1.0);
    assert_tow_is_true(&rig, 1.5);
}

/// Neither the towed ball nor the ship is ever drawn so many `pixels` from where it is.
fn assert_tow_is_true(rig: &Rig, pixels: f32) {
    let ball = |view: &View| Some(view.balls.iter().find(|it| it.towed_by.is_some())?.position);
    let error = |picture: &Picture| {
        let truth = rig.true_place(picture.steps?, ball)?;
        Some(rig.offset(truth, ball(&picture.view)?).length())
    };
    let errors: Vec<_> = rig.pictures.iter().filter_map(error).collect();
    assert!(errors.len() > 80, "{}", errors.len());
    let found = [errors, rig.own_errors()].map(|it| spread(it)[2]);
    assert!(found[0] < pixels && found[1] < pixels, "{found:?}");
}

#[test]
fn an_operator_s_change_of_rules_is_followed() {
    let mut rig = open_space("4", Network::POOR, 1);
    for line in ["/set gravity 0.5", "/set friction 0.1", "/set shotMass 2"] {
        rig.link.client.talk(line);
    }
    rig.run(3.0);
    assert_eq!(rig.game().rules().unwrap().shot_mass, 2.0);
    rig.pictures.clear();
    fly(&mut rig, 5, 1);
    assert!(spread(rig.own_errors())[1] < 0.5);
}

#[test]
fn gravity_that_the_map_hides_is_felt_all_the_same() {
    let mut rig = room(&["     _", "", "       +"], &[("gravityVisible", "no")]);
    let grid = rig.game().map.blocks().unwrap().clone();
    assert!(
        !grid
            .cells()
            .any(|it| matches!(it.1, xpilot_formats::map::Block::Gravity(_)))
    );
    rig.run(3.0);
    assert!(spread(rig.own_errors())[0] < 0.2);
}

#[test]
fn the_exact_tick_rate_is_told() {
    let rig = room(&["  _"], &[("gameSpeed", "12.5")]);
    assert_eq!(
        (rig.game().tick_rate, rig.game().view.step.pace().steps()),
        (12.5, 4)
    );
}

#[test]
fn on_loopback_an_input_hardly_waits_longer_than_it_must() {
    for steps in PACES {
        let mut rig = open_space(steps, LOOPBACK, 1);
        rig.run(8.0);
        let (&step, &(sent, _)) = rig.truth.last_key_value().unwrap();
        let game = rig.game();
        let rate = f64::from(game.tick_rate) * f64::from(game.view.step.pace().steps());
        let ahead = (game.forecast(sent).unwrap().steps - step as f64) / rate;
        assert!((0.0..0.005).contains(&ahead), "{ahead} s at {steps} steps");
    }
}

#[test]
fn the_clock_follows_a_link_that_grows_slower_and_quicker() {
    let mut rig = open_space("4", LOOPBACK, 1);
    for (delay, lead) in [(120_000, 13.0..15.5), (10_000, 1.0..3.0)] {
        rig.network.delay = delay;
        rig.run(9.0);
        rig.pictures.clear();
        fly(&mut rig, 3, 1);
        assert!(spread(rig.own_errors())[1] < 0.5);
        let [found, ..] = steps_ahead(&rig);
        assert!(lead.contains(&found), "{found} steps at {delay}");
    }
}

#[test]
fn the_picture_never_goes_back_when_the_link_grows_slower() {
    for steps in PACES {
        let mut rig = open_space(steps, LOOPBACK, 1);
        rig.network.delay = 150_000;
        rig.run(4.0);
        for [last, next] in rig.pictures.array_windows() {
            assert!(last.steps <= next.steps, "{:?}", [last.steps, next.steps]);
        }
    }
}

#[test]
fn the_clock_is_right_again_soon_after_a_hold_up() {
    for (frames_wait, server_stalls, recovery) in
        [(1.5, 0.0, 0.2), (0.0, 0.3, 1.2), (0.0, 2.0, 0.5)]
    {
        let mut rig = open_space("4", Network::POOR, 1);
        rig.run(1.0);
        let [.., usual] = steps_ahead(&rig);
        rig.frames_wait_until = rig.link.now + Duration::from_secs_f32(frames_wait);
        rig.server_stalls_until = rig.link.now + Duration::from_secs_f32(server_stalls);
        rig.run(frames_wait + server_stalls + recovery);
        rig.pictures.clear();
        fly(&mut rig, 2, 1);
        let found = [steps_ahead(&rig)[0], spread(rig.own_errors())[1]];
        assert!(
            found[0] < usual && found[1] < 0.5,
            "{found:?} for {usual}, after {frames_wait} s and {server_stalls} s"
        );
    }
}

#[test]
fn under_the_autopilot_the_server_s_word_is_shown() {
    let mut rig = room(&["         _"], &[("initialAutopilots", "1")]);
    let is_foreseen = |rig: &Rig| {
        rig.game()
            .forecast(rig.link.now)
            .unwrap()
            .own_turn
            .is_some()
    };
    assert!(is_foreseen(&rig));
    rig.tap(Key::Thrust, 0.3);
    rig.tap(Key::ToggleAutopilot, 0.1);
    rig.run(1.0);
    assert!(!is_foreseen(&rig));
    rig.tap(Key::TurnLeft, 0.1);
    rig.run(0.5);
    assert!(is_foreseen(&rig));
}

#[test]
fn a_new_ship_is_drawn_at_its_base_from_its_first_picture() {
    let mut rig = room(
        &["         _"],
        &[("gravity", "0"), ("maxUnshieldedWallBounceSpeed", "1")],
    );
    let base = rig.game().view.centre;
    rig.tap(Key::Thrust, 1.0);
    rig.run(8.0);
    let mut later = rig.pictures.iter().skip_while(|it| it.view.hud.flying);
    let first = later.find(|it| it.view.hud.flying).unwrap();
    assert_eq!(first.view.centre, base);
}

#[test]
fn every_server_s_ping_and_loss_are_shown_and_its_heading_is_led() {
    let released = Extensions::all() - Extensions::PREDICTION;
    for extensions in [Some(Extensions::all()), Some(released), None] {
        let mut rig = open_space(
            "4",
            Network {
                extensions,
                ..Network::POOR
            },
            1,
        );
        let first_tick = rig.game().view.tick;
        let first_frame = rig.truth.len();
        let losses = (0..20).map(|_| {
            rig.run(1.0);
            rig.game().link.loss
        });
        let loss = losses.sum::<f32>() / 20.0;
        let ping = rig.game().link.ping.unwrap();
        assert!((0.02..0.08).contains(&loss), "{loss} with {extensions:?}");
        assert!(
            ping.abs_diff(Duration::from_millis(100)).as_millis() < 15,
            "{ping:?} with {extensions:?}"
        );
        let frames =
            (rig.truth.len() - first_frame) as f32 / (rig.game().view.tick - first_tick) as f32;
        assert_eq!(
            frames.round(),
            if extensions == Some(Extensions::all()) {
                4.0
            } else {
                1.0
            }
        );

        let says = |rig: &Rig, word: &str| {
            let texts = &rig.cockpit.scene().unwrap().frame().hud.texts;
            texts.iter().any(|it| it.text == word)
        };
        assert!(!says(&rig, "Ping"));
        let key = rig
            .cockpit
            .controls
            .bindings()
            .keys(Action::LinkMeters)
            .next();
        assert_eq!(rig.cockpit.press(key.unwrap(), &mut rig.link), []);
        let pressed = rig.link.now;
        rig.tap(Key::TurnLeft, 0.3);
        assert!(says(&rig, "Ping") && says(&rig, "Loss"));
        let waits = rig.pictures_until_effect(&[(pressed, Key::TurnLeft)]);
        assert!(waits[0] <= 2.0, "{waits:?} with {extensions:?}");
    }
}

#[test]
fn each_volley_is_heard_once_at_every_pace_and_delay() {
    for (steps, network) in PACES
        .into_iter()
        .flat_map(|it| [(it, Network::POOR), (it, LOOPBACK)])
    {
        let mut rig = open_space(steps, network, 1);
        rig.tap(Key::FireShot, 2.9);
        rig.run(0.5);
        let fired = rig.truth.values().last().unwrap().1.own_ship;
        let fired = usize::from(fired.unwrap().shots_in_flight);
        assert!(fired >= 20);
        assert_eq!(
            heard(&rig, Sound::Shot),
            fired,
            "{steps} steps, {network:?}"
        );
    }
}

#[test]
fn a_paused_game_stands_still_and_is_foreseen_again_afterwards() {
    let mut rig = open_space("4", LOOPBACK, 1);
    rig.tap(Key::Thrust, 0.5);
    rig.server.set_paused(true);
    rig.run(1.0);
    let place = rig.pictures.last().unwrap().view.centre;
    assert!(!rig.cockpit.is_moving(rig.link.now));
    rig.tap(Key::FireShot, 0.1);
    rig.run(3.0);
    let last = rig.pictures.last().unwrap();
    assert!(last.view.centre.distance(place) < 0.01 && last.view.shots.is_empty());
    rig.server.set_paused(false);
    rig.run(0.3);
    rig.pictures.clear();
    fly(&mut rig, 3, 1);
    assert!(rig.pictures.iter().all(|it| it.steps.is_some()));
    assert!(spread(rig.own_errors())[1] < 0.5);
}

#[test]
fn damaged_frames_leave_every_number_of_the_picture_finite() {
    let mut rig = open_space("4", Network::POOR, 1);
    rig.network.damage_percent = 50;
    fly(&mut rig, 30, 1);
    assert!(rig.game().view.tick > 36 * 14 && rig.pictures.len() > 1800);
    for Picture { view, nose, .. } in &rig.pictures {
        assert!(view.centre.is_finite() && nose.is_none_or(f32::is_finite));
        assert!(view.shots.iter().all(|it| it.position.is_finite()));
    }
}
