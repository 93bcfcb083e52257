//! A lesson's description, on a map that has something for every goal. What it gives can be flown.
#![no_main]

use std::time::Instant;

use xpilot_client::Login;
use xpilot_formats::Source;
use xpilot_fuzz::locate;
use xpilot_school::{Lesson, School};

const MAP: &str = include_str!("../../school/tests/fixtures/yard.xp");

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(source) = Source::decode("yard.lesson", bytes) else {
        return;
    };
    let (lesson, diagnostics) = Lesson::read(&source, |name| Ok(Source::new(name, MAP)));
    locate(&diagnostics);
    assert_eq!(lesson.is_none(), diagnostics.iter().any(|it| it.is_error()));
    if let Some(lesson) = lesson {
        let (mut school, mut client) =
            School::open(Instant::now(), lesson.into(), Login::new("Cadet"), 1);
        for _ in 0..20 {
            school.serve(school.poll_timeout(), &mut client);
            school.report().words.spell(|key| format!("{key:?}"));
        }
    }
});
