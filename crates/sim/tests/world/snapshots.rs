//! Resetting a world, and saving and restoring it, in memory and as bytes.

use std::sync::Arc;

use xpilot_formats::options;
use xpilot_pilot::{Key, Keys, PilotId, View, Viewport};
use xpilot_sim::{Command, Entrant, Event, ObjectState, SnapshotError, World};

use crate::arsenal::plenty;
use crate::game::*;

const PILOTS: u16 = 7;
/// Made by this release's `to_bytes` on [`battlefield`], and never to be made again.
const FIXTURE: &[u8] = include_bytes!("../../fixtures/snapshot-1.bin");

/// It has one of everything. The fixture depends on its blocks, but not on its options.
fn battlefield(options: &str) -> Plan {
    let symbols = "#rdfc*!@@+z%&xw".chars().enumerate();
    let plan = symbols.fold(space(24, 18).floor(), |plan, (n, symbol)| {
        plan.put(symbol, 1 + 3 * n % 22, 2 + 5 * n % 13)
    });
    plan.with(&plenty())
        .with("edgeWrap=yes wormTime=9")
        .with(options)
}

pub(crate) fn melee(options: &str, seed: u64) -> World {
    let mut world = battlefield(options).start_with_seed(seed).world;
    world.share_bases();
    world
}

/// One step, whose commands follow from its number alone.
pub(crate) fn play_a_step(world: &mut World) {
    let step = world.steps();
    let commands = (0..PILOTS).filter_map(|id| {
        let bits = (step * 8 + u64::from(id) + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let key = |n: u64| Key::ALL[(bits >> (8 * n + 20)) as usize % Key::ALL.len()];
        let keys = Keys::from_iter([key(0), key(1), key(2), Key::Thrust, Key::FireShot]);
        match world.standing(PilotId(id)) {
            None => Some(Command::Join(PilotId(id), Entrant::default())),
            Some(_) if bits >> 56 == 0 && step.is_multiple_of(5) => {
                Some(Command::Leave(PilotId(id)))
            }
            Some(_) => (bits >> 62 == 1).then(|| Command::Input(PilotId(id), keys.into())),
        }
    });
    world.step(&commands.collect::<Vec<_>>());
}

/// All that can be seen of a world from outside.
fn looks(world: &World) -> (u64, Vec<ObjectState>, Vec<Option<View>>) {
    let views = world.pilots().map(|id| world.view(id, Viewport::default()));
    (world.digest(), world.objects().collect(), views.collect())
}

pub(crate) fn play(world: &mut World, steps: u32) {
    (0..steps).for_each(|_| play_a_step(world));
}

#[track_caller]
pub(crate) fn assert_go_on_alike(a: &mut World, b: &mut World, steps: u32) {
    for _ in 0..steps {
        assert!(looks(a) == looks(b), "step {}", a.steps());
        play_a_step(a);
        play_a_step(b);
        assert_eq!(a.events(), b.events());
    }
}

pub(crate) fn set(name: &str, value: &str) -> Command {
    Command::Set(
        options::find(name)
            .expect("an option")
            .parse(value)
            .expect("a value"),
    )
}

/// With the checksum that makes them pass for whole.
fn sealed(mut bytes: Vec<u8>) -> Vec<u8> {
    bytes.truncate(bytes.len() - 4);
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

#[test]
fn a_reset_world_is_a_new_one_on_the_same_map() {
    let mut used = melee("stepsPerTick=4", 1);
    let map = Arc::clone(used.map());
    play(&mut used, 203);
    let mut sibling = used.with_seed(9);
    used.reset(9);
    assert!(Arc::ptr_eq(used.map(), &map) && Arc::ptr_eq(sibling.map(), &map));
    assert_eq!((used.seed(), used.steps(), used.events()), (9, 0, &[][..]));
    assert_go_on_alike(&mut used, &mut melee("stepsPerTick=4", 9), 100);
    assert_go_on_alike(&mut sibling, &mut melee("stepsPerTick=4", 9), 100);
}

#[test]
fn a_restored_world_goes_on_alike_whatever_it_was_before() {
    let mut world = melee("stepsPerTick=4", 1);
    play(&mut world, 150);
    let (snapshot, mut changed) = (world.snapshot(), world.clone());
    changed.step(&[set("gravity", "2"), set("shotSpeed", "3")]);
    let mut stranger = space(200, 9).start();
    stranger.join(A).run(3).view(A);
    for mut other in [changed, stranger.world] {
        other.restore(&snapshot);
        assert_go_on_alike(&mut other, &mut world.clone(), 60);
    }
    assert_go_on_alike(&mut World::from(snapshot), &mut world, 60);
}

#[test]
fn a_world_that_is_read_from_bytes_goes_on_alike() {
    for options in ["stepsPerTick=1", "stepsPerTick=4 shotsWallBounce=yes"] {
        let (mut world, reader) = (melee(options, 3), melee("", 0));
        world.step(&[set("gravity", "-0.0703")]);
        for _ in 0..20 {
            play(&mut world, 13);
            let bytes = world.snapshot().to_bytes();
            let mut read = World::from(reader.read_snapshot(&bytes).unwrap());
            assert_eq!(read.rules(), world.rules());
            assert!(read.snapshot().to_bytes() == bytes);
            assert_go_on_alike(&mut read, &mut world, 10);
        }
    }
}

#[test]
fn the_first_stored_format_still_opens_and_plays_as_it_did() {
    let mut world = World::from(melee("", 0).read_snapshot(FIXTURE).unwrap());
    assert_eq!(
        (world.steps(), world.digest()),
        (402, 0x2f23_29e6_8a0f_2007)
    );
    (0..200).for_each(|_| _ = world.step(&[]));
    assert_eq!(world.digest(), 0xc7e8_f690_707e_61a9);
}

#[test]
fn bytes_that_cannot_be_read_are_refused_with_the_reason() {
    let world = melee("", 0);
    let error = |bytes: &[u8]| world.read_snapshot(bytes).unwrap_err();
    assert_eq!(error(b"mapWidth: 20\n"), SnapshotError::NotASnapshot);
    for end in (8..FIXTURE.len()).step_by(97) {
        assert!(matches!(error(&FIXTURE[..end]), SnapshotError::Damaged(_)));
        let mut flipped = FIXTURE.to_vec();
        flipped[end] ^= 4;
        assert_eq!(error(&flipped), SnapshotError::Damaged("checksum"));
    }
    let mut later = FIXTURE.to_vec();
    later[8] += 1;
    assert_eq!(error(&sealed(later)), SnapshotError::TooNew);
    for other in [space(24, 18), battlefield("").put('x', 20, 16)] {
        let error = other.start().world.read_snapshot(FIXTURE).unwrap_err();
        assert_eq!(error, SnapshotError::OtherMap);
    }
}

#[test]
fn forged_bytes_are_refused_or_play_without_a_panic() {
    // With few sparks, most bytes are those of pilots and weapons.
    assert_forgeries_are_harmless(melee("stepsPerTick=4 shotLife=14 useWreckage=no", 5));
}

pub(crate) fn assert_forgeries_are_harmless(mut world: World) {
    play(&mut world, 42);
    let (bytes, empty) = (world.snapshot().to_bytes(), world.with_seed(0).snapshot());
    let start = empty.to_bytes().len() - 400;
    let (mut refused, mut played) = (0, 0);
    for at in (start..bytes.len().min(start + 4500) - 4).step_by(3) {
        let mut forged = bytes.clone();
        match at % 4 {
            0 => forged[at] ^= 0x7f,
            1 => forged[at] = forged[at].wrapping_add(1),
            2 => drop(forged.splice(at..=at, [0xfe, 0xff, 0xff, 0xff, 0x0f])),
            _ => forged[at] = 0x7f,
        }
        match world.read_snapshot(&sealed(forged)) {
            Err(_) => refused += 1,
            Ok(snapshot) => {
                let mut world = World::from(snapshot);
                looks(&world);
                play(&mut world, 4);
                played += 1;
            }
        }
    }
    assert!(refused > 100 && played > 100, "{refused} and {played}");
}

#[test]
fn a_rule_that_is_changed_in_one_world_leaves_its_siblings_alone() {
    let first = melee("", 1);
    let mut second = first.with_seed(1);
    assert!(
        second
            .step(&[set("gravity", "1")])
            .contains(&Event::RulesChanged)
    );
    assert_eq!((first.rules().gravity, second.rules().gravity), (0.0, 1.0));
    assert_ne!(first.map(), second.map());
}
