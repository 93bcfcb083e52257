//! Best laps, ghosts and results, as a real server's frames and news bring them.

use xpilot_cockpit::Records;
use xpilot_records::MapRecord;
use xpilot_scene::Colour;

use super::*;

/// Gravity alone carries a ship round this course, each lap a little quicker than the last.
fn chute(options: &[(&str, &str)]) -> Rig {
    let (air, course) = (
        format!("{:60}\n", "").repeat(9),
        format!("{:<25}{:<25}{:<10}", " _", "A", "B"),
    );
    let map = format!(
        "mapName: Chute\ntiming: yes\nedgeWrap: yes\nstepsPerTick: 4\nmaxRobots: 0\nitemProbMult: 0\nraceLaps: 9\n\
         gravity: 0.3\ngravityAngle: 0\nfriction: 0.01\ncheckpointRadius: 3\nmapWidth: 60\nmapHeight: 19\n\
         mapData: \\multiline: End\n{air}{course}\n{air}End\n"
    );
    Rig::new(&map, options, Network::POOR, 1)
}

fn record(rig: &Rig) -> &MapRecord {
    &rig.cockpit.records().maps()[0]
}

fn shows(rig: &Rig, words: &str) -> bool {
    let texts = &rig.cockpit.scene().unwrap().frame().hud.texts;
    texts.iter().any(|it| it.text.contains(words))
}

fn run_to(rig: &mut Rig, news: &str) -> String {
    for _ in 0..1200 {
        if let Some(found) = rig.game().messages.iter().find(|it| it.text.contains(news)) {
            rig.run(0.3);
            return found.text.clone();
        }
        rig.run(0.05);
    }
    panic!("no `{news}` in {:?}", rig.game().messages);
}

/// How far it is to the right of the pilot's ship.
fn ghost_s_lead(rig: &Rig) -> Option<f32> {
    let frame = rig.cockpit.scene()?.frame();
    let is_ghostly = |Colour([red, green, blue, _])| [red, green, blue] == [0x8f, 0xf0, 0xe0];
    let ghost = frame
        .hud
        .instances
        .iter()
        .find(|it| is_ghostly(it.colour))?;
    let ship = frame.world.instances[frame.own_ship.as_ref()?.parts.start];
    let [ghost, ship] = [(&frame.hud, *ghost), (&frame.world, ship)]
        .map(|(layer, it)| layer.locate(it.position, it.velocity, 0.5));
    Some(ghost.x - ship.x)
}

#[test]
fn the_best_lap_has_the_server_s_time_and_flies_along() {
    let mut rig = chute(&[]);
    assert_eq!(ghost_s_lead(&rig), None);
    run_to(&mut rig, "completed lap 1");
    rig.run(2.5);
    assert!(
        ghost_s_lead(&rig).unwrap() < -40.0,
        "the first lap was slow"
    );
    let news = run_to(&mut rig, "completed lap 6");
    let best = record(&rig).lap.as_ref().unwrap().seconds;
    assert!(news.ends_with(&format!("(best {best:.2} s).")), "{news}");
    for _ in 0..8 {
        rig.run(0.5);
        // At the ship's top speed each lap is like the last. It flies 30 pixels in a tick.
        let lead = ghost_s_lead(&rig).unwrap();
        assert!(lead.abs() < 45.0, "{lead}");
    }
    let mut stored = Records::default();
    stored.add(&rig.cockpit.take_earned().unwrap());
    assert_eq!(
        (&stored, rig.cockpit.take_earned()),
        (rig.cockpit.records(), None)
    );

    rig.link.client.talk("/set friction 0.001");
    rig.run(1.0);
    assert!(!shows(&rig, "Best") && ghost_s_lead(&rig).is_none());
    run_to(&mut rig, "completed lap 7");
    assert_eq!(
        rig.cockpit.records(),
        &stored,
        "that lap had two sets of rules"
    );
}

#[test]
fn the_lap_that_ends_a_race_has_its_ghost_and_the_race_its_table() {
    let mut rig = chute(&[("raceLaps", "1")]);
    rig.tap(Key::FireShot, 0.3);
    run_to(&mut rig, "finished in position 1");
    rig.run(1.0);
    let MapRecord {
        name, lap, totals, ..
    } = record(&rig).clone();
    assert!(name == "Chute" && lap.unwrap().ghost.is_some() && totals.shots > 0);
    assert_eq!((totals.played, totals.won), (1, 1));
    assert!(shows(&rig, "YOU WIN") && shows(&rig, "Accuracy") && shows(&rig, " 1 Ace"));

    // The server's count for the whole game includes that race.
    let mut tallies = rig.game().results.as_ref().unwrap().tallies.clone();
    tallies[0].shots += 5;
    (0..2).for_each(|_| rig.cockpit.leave_game(&tallies));
    assert_eq!(record(&rig).totals.shots, totals.shots + 5);
}
