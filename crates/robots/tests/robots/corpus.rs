//! Robots on real maps. `--nocapture` prints a line for each.

use std::fs;

use xpilot_formats::Source;
use xpilot_formats::map::Team;
use xpilot_formats::options::Layers;
use xpilot_sim::Entrant;

use crate::arena::Arena;

const MAPS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../shared/corpus/maps");
const TICKS: u32 = 2000;

#[test]
#[ignore = "needs ../shared"]
fn on_real_maps_robots_shoot_each_other_far_more_than_they_crash() {
    let mut paths: Vec<_> = fs::read_dir(MAPS)
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect();
    paths.sort();
    let (mut maps, mut with_kills, mut shot, mut crashed) = (0, 0, 0, 0);
    for path in paths {
        let name = path.file_name().unwrap().to_string_lossy();
        let source = Source::decode(&name, &fs::read(&path).unwrap()).unwrap();
        let Some(mut arena) = Arena::load(&source, &Layers::stock(), 1) else {
            continue;
        };
        let bases = arena.world.map().bases();
        let teams: Vec<_> = Team::all()
            .filter(|&team| bases.iter().any(|base| base.team == Some(team)))
            .collect();
        arena.world.share_bases();
        for seat in 0..4 {
            arena.add_robot(Entrant::robot(
                Default::default(),
                teams.get(seat % teams.len().max(1)).copied(),
            ));
        }
        arena.run(TICKS);
        println!("{name:32} {:?}", arena.tally);
        maps += 1;
        with_kills += u32::from(arena.tally.shot > 0);
        shot += arena.tally.shot;
        crashed += arena.tally.crashed;
    }
    println!("{maps} maps, {with_kills} with kills; {shot} shot, {crashed} crashed");
    assert!(maps > 200 && with_kills * 4 > maps * 3);
    assert!(shot > 3 * crashed);
}
