//! What is written can be read, and what could not be read is refused.

use std::fs;
use std::io::{Cursor, ErrorKind};
use std::sync::Arc;

use xpilot_formats::options::Layers;
use xpilot_formats::{Source, map};
use xpilot_replay::{Ending, Recorder, Writer};
use xpilot_sim::World;

use crate::layout::unpack;
use crate::melee::{self, MODES};
use crate::{open, replay};

#[test]
fn a_full_disk_leaves_a_recording_that_is_only_cut_off() {
    let mut world = melee::world(MODES[0], 0);
    let mut recorder = Recorder::new(&world);
    (0..3000).for_each(|_| _ = recorder.step(&mut world, &[]));
    let mut disk = vec![0; 6000];
    let mut writer = Writer::new(Cursor::new(&mut disk[..])).unwrap();
    let takes = std::iter::from_fn(|| recorder.poll_take());
    let failure = takes.map(|take| writer.write(take)).find_map(Result::err);
    assert_eq!(failure.unwrap().kind(), ErrorKind::WriteZero);
    assert!(writer.finish().is_err());

    let playback = open(&disk).unwrap();
    assert!(matches!(playback.recording().ending(), Ending::CutOff(_)));
    assert!(replay(&disk).unwrap().len() > 100);
}

#[test]
fn a_world_that_could_not_be_made_again_is_refused() {
    let mut stepped = melee::world(MODES[0], 0);
    stepped.step(&[]);
    let take = Recorder::new(&stepped).poll_take().unwrap();
    let refusal = Writer::new(Vec::new()).unwrap().write(take).unwrap_err();
    assert!(
        refusal.to_string().contains("only a new world"),
        "{refusal}"
    );
}

#[test]
fn gravity_that_was_changed_after_the_map_was_loaded_is_recorded() {
    let usual = melee::world(MODES[0], 0);
    let mut rules = usual.rules().clone();
    rules.gravity = 3.0;
    let world = World::new(Arc::clone(usual.map()), rules, 0);
    let playback = open(&melee::written(Recorder::new(&world))).unwrap();
    let pull = |world: &World| world.map().gravity_at([1, 1].into());
    assert_eq!(pull(playback.world()), pull(&world));
    assert_ne!(pull(&world), pull(&usual));
}

#[test]
fn a_world_that_changes_behind_the_recorder_s_back_is_refused() {
    let changes: [fn(&mut World); 3] = [
        |world| _ = world.step(&[]),
        |world| world.reset(1),
        World::share_bases,
    ];
    for change in changes {
        let usual = melee::world(MODES[0], 0);
        let mut world = World::new(Arc::clone(usual.map()), usual.rules().clone(), 0);
        let mut recorder = Recorder::new(&world);
        change(&mut world);
        recorder.step(&mut world, &[]);
        recorder.cut(&world);
        let mut writer = Writer::new(Vec::new()).unwrap();
        writer.write(recorder.poll_take().unwrap()).unwrap();
        let refusal = writer.write(recorder.poll_take().unwrap()).unwrap_err();
        assert!(refusal.to_string().contains("without its recorder"));
    }
}

#[test]
fn a_setting_that_a_world_ignores_is_left_out() {
    let mut world = melee::world(MODES[0], 0);
    let mut recorder = Recorder::new(&world);
    recorder.step(&mut world, &[melee::set("edgeWrap", "no")]);
    recorder.cut(&world);
    let file = melee::written(recorder);
    assert_eq!(unpack(&file)[1], [0]);
}

#[test]
fn the_host_s_options_are_left_out_and_text_is_made_harmless() {
    let mut world = melee::world(MODES[0], 0);
    let mut recorder = Recorder::new(&world);
    recorder.step(&mut world, &[melee::set("password", "sesame")]);
    recorder.say(&"\u{1b}[2Jø".repeat(1000));
    recorder.cut(&world);
    let file = melee::written(recorder);
    assert!(!String::from_utf8_lossy(&unpack(&file).concat()).contains("sesame"));
    let mut playback = open(&file).unwrap();
    playback.step().unwrap();
    let text = &playback.messages()[0].text;
    assert!(text.contains('ø') && !text.contains('\u{1b}') && text.len() < 2000);
}

#[test]
#[ignore = "needs ../shared"]
fn every_real_map_comes_back_as_it_was() {
    let corpus = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../shared/corpus");
    let files = ["maps", "polygon-maps"].map(|it| fs::read_dir(format!("{corpus}/{it}")).unwrap());
    let mut count = 0;
    for path in files.into_iter().flatten().map(|it| it.unwrap().path()) {
        let source = Source::decode("map", &fs::read(&path).unwrap()).unwrap();
        let loaded = map::load(&source, &Layers::stock());
        let Some(map) = loaded.map.clone().filter(|_| !loaded.has_errors()) else {
            continue;
        };
        let world = World::new(Arc::new(map), loaded.rules, 1);
        let mut playback = open(&melee::written(Recorder::new(&world))).unwrap();
        assert_eq!(playback.step(), Ok(false), "{path:?}");
        let (was, is) = (world.map(), playback.world().map());
        assert!(
            was.blocks() == is.blocks() && was.polygons() == is.polygons(),
            "{path:?}"
        );
        count += 1;
    }
    assert!(count > 200, "{count}");
}
