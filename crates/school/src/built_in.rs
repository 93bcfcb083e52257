//! The lessons that come with the game.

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
    Lesson::read(&source, |file| Ok(Source::new(file, map))).0
}
