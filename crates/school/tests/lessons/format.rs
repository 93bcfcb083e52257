//! Reading lesson files.

use glam::Vec2;
use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;
use xpilot_formats::Source;
use xpilot_formats::map::Team;
use xpilot_formats::options::Layers;
use xpilot_goals::Goal;
use xpilot_pilot::{Heading, Item, Key};
use xpilot_school::{Lesson, Medal, Mistake, Supply, built_in_names};
use xpilot_workshop::polygons::Draft;

const YARD: &str = include_str!("../fixtures/yard.xp");
const VERSION_1: &str = include_str!("../fixtures/version-1.lesson");

fn read(bytes: impl AsRef<[u8]>) -> (Option<Lesson>, Vec<String>) {
    let source = Source::decode("a.lesson", bytes.as_ref()).expect("it is text");
    let (lesson, diagnostics) = Lesson::read(&source, |name| match name {
        "yard.xp" => Ok(Source::new(name, YARD)),
        "empty.xp" => Ok(Source::new(name, "")),
        _ => Err("there is no such file".to_owned()),
    });
    let line = |it: &xpilot_formats::Diagnostic| match &it.help {
        Some(help) => format!("{it} ({help})"),
        None => it.to_string(),
    };
    (lesson, diagnostics.iter().map(line).collect())
}

pub(crate) fn yard() -> Lesson {
    read(VERSION_1).0.expect("it is sound")
}

#[test]
fn version_1_is_read() {
    assert_eq!(read(VERSION_1).1, [""; 0]);
    let lesson = yard();
    let block = |x: f32, y: f32| (Vec2::new(x, y) + 0.5) * 35.0;
    let (a, c, f) = (block(3.0, 5.0), block(9.0, 1.0), block(12.0, 5.0));
    let facing = Heading::UP;
    assert_eq!(
        Vec::from_iter(lesson.exercises.iter().map(|it| it.goal.clone())),
        [
            Goal::Reach { place: a },
            Goal::Stop { place: f },
            Goal::Face { place: a },
            Goal::Land { place: c, facing },
            Goal::Refuel(1010),
            Goal::Shield(true),
            Goal::Collect(Item::WideAngle),
            Goal::Destroy(1),
            Goal::Tow,
            Goal::Cash(Team::new(1).unwrap()),
            Goal::ShootDown(2),
        ]
    );
    let [reach, stop, _, _, refuel, _, collect, destroy, ..] = &lesson.exercises[..] else {
        unreachable!()
    };
    assert_eq!((&*lesson.title, lesson.robots), ("Yard work #1", 1));
    assert_eq!(
        [reach.radius, reach.hold, stop.radius, stop.hold],
        [60.0, 0.5, 80.0, 1.0]
    );
    assert_eq!(
        reach.words.spell(|key| format!("<{key:?}>")),
        "Hold <Thrust>, or <TurnLeft>"
    );
    let (item, count, place) = (Item::WideAngle, 2, f);
    assert_eq!(
        (refuel.mark, collect.supply),
        (Some(c), Some(Supply { item, count, place }))
    );
    assert_eq!(
        (destroy.with, destroy.rules.len()),
        (Some(Key::FireShot), 2)
    );
    assert_eq!(
        [30.5, 30.6, 60.0, 60.1].map(|it| lesson.medal(it)),
        [Medal::Gold, Medal::Silver, Medal::Silver, Medal::Bronze]
    );
}

#[test]
fn a_file_is_read_however_it_was_saved() {
    let utf_16 = "\u{feff}".encode_utf16().chain(VERSION_1.encode_utf16());
    for bytes in [
        VERSION_1.replace('\n', "\r\n").into_bytes(),
        VERSION_1.replace('\n', " \r\r\t").into_bytes(),
        format!("\u{feff}{VERSION_1}\u{1a}").into_bytes(),
        (VERSION_1
            .replace("goal: reach A", "GOAL :Reach  a # up")
            .replace("0.5", "0,5"))
        .into_bytes(),
        utf_16.flat_map(u16::to_le_bytes).collect(),
    ] {
        let (lesson, said) = read(bytes);
        assert_eq!(
            lesson.map(|it| it.exercises),
            Some(yard().exercises),
            "{said:?}"
        );
    }
}

#[test]
fn each_mistake_in_a_file_is_named_with_its_place() {
    let (long, many) = ("x".repeat(201), "say: more\n".repeat(1000));
    #[rustfmt::skip]
    let cases = [
        ("lessonVersion: 1", "", "1:1: this is not a lesson (a lesson begins with `lessonVersion: 1`)"),
        ("lessonVersion: 1", "lessonVersion: 2\nnew: thing", "2:16: this lesson needs a later release of XPilot"),
        ("say: Tow", &many, "2:16: a lesson may have at most 1000 lines"),
        ("title: Yard work #1", "", "2:1: this lesson has no line `title:`"),
        ("Yard work #1", &long, "3:8: this text must have 1 to 200 characters"),
        ("yard.xp ", "../yard.xp", "4:6: this is not a plain file name (keep the map in the same folder as the lesson)"),
        ("yard.xp ", "yart.xp", "4:6: cannot read `yart.xp`: there is no such file"),
        ("robots: 1", "robots: 2", "5:9: the map has 2 bases, and the pilot and the robots need 3"),
        ("robots: 1", "robots: 0.5", "5:9: `0.5` is not a whole number from 0 to 16"),
        ("robots: 1", "", "47:7: this goal cannot be met, since the lesson has no robots"),
        ("robots: 1", "say: Hello", "5:1: `say:` belongs to an exercise, so it must follow a `goal:`"),
        ("gold: 30.5", "gold: NaN", "6:7: `NaN` is not a number from 0 to 3600"),
        ("silver: 60", "silver: 20", "7:9: `20` is not a number from 30.5 to 3600"),
        ("reach A", "raech A", "10:7: `raech` is no goal (did you mean `reach`?)"),
        ("reach A", "", "10:6: `` is no goal"),
        ("reach A", "reach", "10:7: this goal is written `reach PLACE`"),
        ("reach A", "reach B", "10:13: the map has no place `B` (a place is the letter of one of the map's checkpoints)"),
        ("reach A", "finish", "10:7: this goal cannot be met, since the map is not a race"),
        ("reach A", "destroy 1", "13:7: this goal is met at once, and cannot be held"),
        ("{keyThrust}", "{thrust}", "11:12: `thrust` is no key (did you mean `keyThrust`?)"),
        ("{keyThrust}", "{keyThrust", "11:11: this brace has no partner (braces hold the name of a key, as in `{keyThrust}`)"),
        ("Hold", "\u{1b}[2J", "11:6: this text has a control character"),
        ("radius: 60", "radios: 60", "12:1: `radios` is no line of a lesson (did you mean `radius`?)"),
        ("radius: 60", "radius 60", "12:1: this line has no `:` after its name (each line is `name: value`, or a comment that starts with `#`)"),
        ("radius: 60", "say: Again", "12:1: line 11 has given `say:` already"),
        ("radius: 60", "mark: C", "12:7: this goal marks its own place"),
        ("say: Stop", "", "15:1: this exercise has no line `say:`"),
        ("2 wideangle at F", "2 mine at F", "31:7: this goal cannot be met, since the exercise has no line `item:` for it"),
        ("2 wideangle at F", "wideangle", "32:7: an item is written as in `4 missile at B`"),
        ("allowShields no", "mapWidth 3", "37:7: mapWidth cannot change during this lesson"),
    ];
    for (right, wrong, message) in cases {
        let (lesson, said) = read(VERSION_1.replacen(right, wrong, 1));
        assert_eq!(
            (lesson.is_none(), said),
            (true, vec![format!("a.lesson:{message}")])
        );
    }
    let (lesson, said) = read(VERSION_1.replace("yard.xp", "empty.xp"));
    assert!(lesson.is_none() && said[0].starts_with("empty.xp:1:1: the file is empty"));
}

#[test]
fn a_garbled_file_is_read_or_refused_with_a_reason() {
    let (mut dice, whole) = (Pcg32::new(1, 1), VERSION_1.as_bytes());
    for _ in 0..300 {
        let mut roll = |sides: usize| dice.next_u32() as usize % sides;
        let (at, from) = (roll(whole.len() - 9), roll(whole.len() - 9));
        let stray = ["", "{", "}", "#", ":", "\n", "é"][roll(7)].as_bytes();
        let parts = [
            &whole[..at],
            stray,
            &whole[from..from + roll(9)],
            &whole[at + roll(9)..],
        ];
        let (lesson, said) = read(parts.concat());
        assert!(lesson.is_some() || !said.is_empty());
    }
}

#[test]
fn the_built_in_lessons_are_faultless_and_their_maps_are_what_their_drawings_give() {
    let source = |file: &str| {
        let path = format!("{}/../../assets/lessons/{file}", env!("CARGO_MANIFEST_DIR"));
        Source::new(file, std::fs::read_to_string(path).unwrap())
    };
    for name in built_in_names() {
        let (_, diagnostics) =
            Lesson::read(&source(&format!("{name}.lesson")), |it| Ok(source(it)));
        assert_eq!(diagnostics, []);
        let drawing = Draft::read(&source(&format!("{name}.svg")), &Layers::stock())
            .0
            .unwrap();
        let map = source(&format!("{name}.xp2"));
        assert!(
            drawing.to_xp2().lines().eq(map.text().lines()),
            "convert {name}.svg again"
        );
    }
}

#[test]
fn the_advice_names_only_keys_that_exist() {
    for words in Mistake::ALL.iter().map(|it| it.words()) {
        assert_eq!(
            words.keys().count(),
            format!("{words:?}").matches('{').count()
        );
    }
}

#[test]
fn the_manual_s_example_is_a_lesson() {
    let manual = include_str!("../../../../docs/school.md");
    let file = |name: &str| {
        let (_, rest) = manual.split_once(&format!("```text {name}")).unwrap();
        Source::new(name, rest.split_once("```").unwrap().0)
    };
    let (lesson, diagnostics) = Lesson::read(&file("hop.lesson"), |name| Ok(file(name)));
    assert_eq!(
        (lesson.map(|it| it.exercises.len()), diagnostics),
        (Some(2), vec![])
    );
}
