//! A pilot's records. What is read can be added to, written and read again, and its ghosts can fly.
#![no_main]

use xpilot_records::Records;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Ok(mut records) = Records::read(text) else {
        return;
    };
    records.add(&records.clone());
    let extent = xpilot_school::syllabus()[0].map.extent();
    let laps = records.maps().iter().filter_map(|it| it.lap.as_ref());
    for ghost in laps.filter_map(|it| it.ghost.as_ref()) {
        for share in [0.0, 0.3, 1.0] {
            assert!(ghost.at(share, extent).position.is_finite());
        }
    }
    assert_eq!(Records::read(&records.write()), Ok(records));
});
