//! One recording for each rules version, which every release must play in every profile.
//!
//! A fixture of a released version is never made again: if it fails, the change needs a new rules
//! version. That of the version in the making comes from:
//!
//! ```sh
//! XPILOT_RERECORD=1 cargo test -p xpilot-replay fixture
//! ```

use std::{env, fs};

use xpilot_replay::{Ending, Recording};
use xpilot_sim::World;

use crate::melee::{self, MODES, PACES};
use crate::{drill, medley, replay};

/// That of each fixture in turn. Every format must have one.
const FORMATS: [u32; World::RULES_VERSION as usize] = [1, 2];

fn path(version: u32) -> String {
    format!(
        "{}/fixtures/rules-{version}.xpr",
        env!("CARGO_MANIFEST_DIR")
    )
}

#[test]
fn each_rules_version_plays_its_fixture() {
    if env::var_os("XPILOT_RERECORD").is_some() {
        // The viewer's tests rely on these being first.
        let mut bouts = melee::bouts(&PACES[..3], 400);
        bouts.extend(melee::bouts(&MODES, 600));
        bouts.extend(medley::extremes());
        bouts.extend(drill::bouts(1));
        bouts.extend((0..12).map(|seed| medley::bout(seed, 1)));
        let fine = MODES.map(|mode| format!("{mode} stepsPerTick=4"));
        bouts.extend(melee::bouts(
            &fine.each_ref().map(String::as_str)[1..],
            1200,
        ));
        bouts.extend(drill::bouts(4));
        bouts.extend((12..18).map(|seed| medley::bout(seed, 4)));
        let file = melee::record_bouts(bouts).file;
        fs::write(path(World::RULES_VERSION), file).unwrap();
    }
    for version in 1..=World::RULES_VERSION {
        let file = fs::read(path(version)).unwrap();
        let recording = Recording::new(file.clone()).unwrap();
        assert_eq!(recording.header().rules_version, version);
        let format = FORMATS[version as usize - 1];
        assert_eq!(recording.header().format_version, format);
        assert_eq!(recording.ending(), &Ending::Complete);
        let digests = replay(&file).unwrap_or_else(|fault| {
            panic!("rules version {version} has changed, see docs/replays.md: {fault}")
        });
        assert!(digests.len() > 7000, "{}", digests.len());
    }
}
