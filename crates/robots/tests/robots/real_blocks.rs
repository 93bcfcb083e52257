//! Aces on the hardest of the real block maps. The benchmark's `all maps` plays the others too.

use xpilot_formats::map::Mode;
use xpilot_formats::options::Layers;
use xpilot_pilot::Key;
use xpilot_sim::Event;

use crate::arena::{Arena, CORPUS, maps_in};
use crate::stage::ACE;

/// They have lasers or cannons that drain a ship, strong currents, walled-in bases or no guns.
const HARD: &str = "4-team-1 Bali Castle01 Castle02 Chatroom ColonyW DonkeyWoofbark Pin3 PinTeam \
    Worm-Mountain-modified Worm-Mountain accelerator antipodal arena4 barrball \
    cannon_dodgers_tractor catapult1 cool crumbs dodgers_cannons friction homer \
    joust kurd laser_teamcup lion2 measels mega megaworld_krac moon newdarkhell_mod \
    oatmo3 peanuts pitR2 polybloods10 sama_map1 small starship-race suicide2 \
    teamglobe tnwb war war2 wildwest";

#[test]
#[ignore = "needs ../shared"]
fn aces_seldom_self_destruct_or_stand_idle() {
    let (maps, mut gave_up, mut idle) = (maps_in(CORPUS), Vec::new(), Vec::new());
    for name in HARD.split(' ') {
        let (_, source) = (maps.iter().find(|it| it.0 == format!("{name}.xp"))).expect(name);
        let mut arena = Arena::load(source, &Layers::stock(), 1).expect(name);
        arena.fill(4, ACE);
        let has_idler = arena.run_and_find_one_idle(2000);
        if arena.pressed.contains(Key::SelfDestruct) {
            gave_up.push(name);
        } else if has_idler {
            idle.push(name);
        }
    }
    assert!(gave_up.len() <= 5, "{gave_up:?}");
    // No base of these has a way out.
    idle.retain(|name| !["arena4", "Chatroom"].contains(name));
    assert!(idle.is_empty(), "{idle:?}");
}

#[test]
#[ignore = "needs ../shared"]
fn a_lone_ace_finishes_every_race() {
    let mut races = 0;
    for (name, source) in maps_in(CORPUS) {
        let arena = Arena::load(&source, &Layers::stock(), 1);
        if let Some(mut arena) = arena.filter(|it| it.world.map().mode() == Mode::Race) {
            arena.fill(1, ACE);
            let is_finish = |event: &Event| matches!(event, Event::Finished { .. });
            assert!(arena.run_to(20_000, is_finish), "{name}");
            races += 1;
        }
    }
    assert_eq!(races, 9);
}
