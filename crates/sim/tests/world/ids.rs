//! Every object has an id that lasts its life.

use std::collections::{BTreeMap, BTreeSet};

use xpilot_pilot::Key;
use xpilot_sim::{ObjectClass, ObjectId, ObjectState, WeaponKind};

use crate::game::*;
use crate::snapshots::{melee, play_a_step};

#[test]
fn an_id_names_one_object_from_its_first_step_to_its_last() {
    let mut world = melee("stepsPerTick=4", 2);
    let mut before: BTreeMap<ObjectId, ObjectState> = BTreeMap::new();
    let (mut newest, mut classes) = (None, BTreeSet::new());
    for _ in 0..600 {
        play_a_step(&mut world);
        let now: BTreeMap<_, _> = world.objects().map(|it| (it.id, it)).collect();
        assert_eq!(now.len(), world.object_count());
        for (id, object) in &now {
            match before.get(id) {
                Some(old) => assert_eq!(old.class, object.class),
                None if Some(*id) > newest => {
                    classes.insert(format!("{:.4}", format!("{:?}", object.class)));
                }
                None => panic!("{id:?} has come back"),
            }
        }
        newest = newest.max(now.keys().last().copied());
        before = now;
    }
    assert_eq!(classes.len(), 6, "{classes:?}");
}

#[test]
fn a_shot_keeps_its_id_while_older_ones_go() {
    let mut game = space(100, 20).with("shotLife=10").start();
    game.launch(A, at(100.0, 300.0)).tap(A, Key::FireShot);
    game.run(5).tap(A, Key::FireShot).run(1);
    let [first, second] = game.world.objects().collect::<Vec<_>>()[..] else {
        panic!("two shots");
    };
    assert!(first.id < second.id && second.owner == Some(A));
    assert!(matches!(second.class, ObjectClass::Weapon(it) if it.kind == WeaponKind::Shot));
    let left = game.run(6).world.objects().collect::<Vec<_>>();
    assert_eq!((left.len(), left[0].id), (1, second.id));
    let expected = second.position + 6.0 * second.velocity;
    assert!(left[0].position.distance(expected) < 0.1);
}
