//! Robots on real maps. `--nocapture` prints a line for each.

use xpilot_formats::options::Layers;

use crate::arena::{Arena, corpus};

#[test]
#[ignore = "needs ../shared"]
fn on_real_maps_robots_shoot_each_other_far_more_than_they_crash() {
    let (mut maps, mut with_kills, mut shot, mut crashed) = (0, 0, 0, 0);
    for (name, source) in corpus() {
        let Some(mut arena) = Arena::load(&source, &Layers::stock(), 1) else {
            continue;
        };
        arena.fill(4, 5);
        arena.run(1000);
        let (kills, crashes) = (arena.killers().count(), arena.crashed().count());
        println!(
            "{name:32} {kills} kills, {crashes} crashes, {:?}",
            arena.thinking.0
        );
        maps += 1;
        with_kills += u32::from(kills > 0);
        shot += kills;
        crashed += crashes;
    }
    println!("{maps} maps, {with_kills} with kills; {shot} shot, {crashed} crashed");
    assert!(maps > 200 && with_kills * 4 > maps * 3);
    assert!(shot > 3 * crashed);
}
