//! The lessons that come with the game.

use std::sync::{Arc, LazyLock};

use xpilot_formats::Source;

use crate::Lesson;

macro_rules! lessons {
    ($($name:literal),*) => {
        [$((
            $name,
            include_str!(concat!("../../../assets/lessons/", $name, ".lesson")),
            include_str!(concat!("../../../assets/lessons/", $name, ".xp2")),
        )),*]
    };
}

/// Each one's name, description and map.
static LESSONS: [(&str, &str, &str); 11] = lessons![
    "lift-off", "turn", "stop", "land", "refuel", "shoot", "shield", "items", "ball", "lap", "duel"
];

/// In the order in which they are taught. The names never change, so records can be kept by them.
pub fn built_in_names() -> impl ExactSizeIterator<Item = &'static str> {
    LESSONS.iter().map(|lesson| lesson.0)
}

pub fn built_in(name: &str) -> Option<Lesson> {
    let &(_, text, map) = LESSONS.iter().find(|lesson| lesson.0 == name)?;
    let source = Source::new(format!("{name}.lesson"), text);
    let lesson = Lesson::read(&source, |file| Ok(Source::new(file, map))).0?;
    let id = name.to_owned();
    Some(Lesson { id, ..lesson })
}

/// All of them, in order. They are read at the first call.
pub fn syllabus() -> &'static [Arc<Lesson>] {
    static ALL: LazyLock<Vec<Arc<Lesson>>> = LazyLock::new(|| {
        built_in_names()
            .filter_map(built_in)
            .map(Arc::new)
            .collect()
    });
    &ALL
}
