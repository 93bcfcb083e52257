//! From a lesson file to a [`Lesson`].

mod exercise;
mod lines;

use std::sync::Arc;

use xpilot_formats::options::Layers;
use xpilot_formats::{Diagnostic, Findings, Source, counted, map, quoted};

use crate::{Lesson, Words};
use exercise::Ground;
use lines::{Line, Span};

const VERSION: u32 = 1;
/// Far above what a minute's lesson needs.
const MOST_LINES: usize = 1000;
const MOST_ROBOTS: usize = 16;
const MOST_SECONDS: f32 = 3600.0;

/// The names of the lines about the whole lesson, and of those about one exercise.
const HEAD: [&str; 7] = [
    "lessonVersion",
    "title",
    "map",
    "robots",
    "gold",
    "silver",
    "farewell",
];
const EXERCISE: [&str; 8] = [
    "goal", "say", "mark", "radius", "hold", "with", "item", "rule",
];

/// Lines that belong together.
#[derive(Default)]
struct Section<'a>(Vec<Line<'a>>);

impl<'a> Section<'a> {
    fn all(&self, name: &str) -> impl Iterator<Item = Span<'a>> {
        let lines = self.0.iter().filter(move |line| line.name.is(name));
        lines.map(|line| line.value)
    }

    fn get(&self, name: &str) -> Option<Span<'a>> {
        self.all(name).next()
    }

    /// The section must have a line already, at which the error points.
    fn need(&self, name: &str, owner: &str) -> Result<Span<'a>, Diagnostic> {
        let message = || format!("this {owner} has no line `{name}:`");
        (self.get(name)).ok_or_else(|| self.0[0].name.error("missing-line", message()))
    }
}

impl Lesson {
    /// Gives the lesson, unless one of the diagnostics is an error. Its map's are among them.
    ///
    /// `beside` is asked for the map, and only by a plain file name, which leads to no other folder.
    /// Its error says why there is none.
    pub fn read(
        source: &Source,
        beside: impl FnOnce(&str) -> Result<Source, String>,
    ) -> (Option<Self>, Vec<Diagnostic>) {
        let mut findings = Findings::default();
        findings.extend(source.damage());
        let lesson = read(source, beside, &mut findings).map_err(|error| findings.extend(error));
        let diagnostics = findings.finish();
        let is_sound = !diagnostics.iter().any(Diagnostic::is_error);
        (lesson.ok().filter(|_| is_sound), diagnostics)
    }
}

/// It fails with the error that stopped it, unless `findings` has that already.
fn read(
    source: &Source,
    beside: impl FnOnce(&str) -> Result<Source, String>,
    findings: &mut Findings,
) -> Result<Lesson, Option<Diagnostic>> {
    let (head, sections) = sections(source, findings)?;
    let name = head.need("map", "lesson")?.without_comment();
    if name.text.is_empty() || name.text.contains(['/', '\\', ':']) || name.text.starts_with('.') {
        let error = name.error("bad-value", "this is not a plain file name");
        Err(error.with_help("keep the map in the same folder as the lesson"))?;
    }
    let file = beside(name.text).map_err(|why| {
        name.error(
            "no-map",
            format!("cannot read {}: {why}", quoted(name.text)),
        )
    })?;
    let mut layers = Layers::stock();
    layers.set_fine_pace(true);
    layers.set("reserveRobotTeam", "no")?;
    let loaded = map::load(&file, &layers);
    let is_sound = !loaded.has_errors();
    findings.extend(loaded.diagnostics);
    let map = loaded.map.filter(|_| is_sound).ok_or(None)?;

    let robots = head.get("robots");
    let count = robots.map_or(Ok(0), |it| it.number(0..=MOST_ROBOTS))?;
    if map.bases().len() <= count {
        let (has, needs) = (counted(map.bases().len(), "base"), count + 1);
        let message = format!("the map has {has}, and the pilot and the robots need {needs}");
        Err(robots.unwrap_or(name).error("unfit-map", message))?;
    }
    layers.set("timing", "yes")?;
    let ground = Ground {
        map: &map,
        rules: &loaded.rules,
        robots: count,
        places: exercise::places(&map::load(&file, &layers)),
    };
    let exercises = sections.iter().map(|it| exercise::read(it, &ground));
    let exercises: Vec<_> = exercises
        .filter_map(|it| it.map_err(|error| findings.push(error)).ok())
        .collect();

    let gold = head.need("gold", "lesson")?.number(0.0..=MOST_SECONDS)?;
    let farewell = head.get("farewell");
    Ok(Lesson {
        id: format!("{:08x}-{:08x}", digest(source), digest(&file)),
        title: head.need("title", "lesson")?.sentence()?,
        gold,
        silver: head.need("silver", "lesson")?.number(gold..=MOST_SECONDS)?,
        farewell: farewell.map_or(Ok(Words::new("Well flown")), Span::words)?,
        map: Arc::new(map),
        rules: loaded.rules,
        robots: count,
        exercises,
    })
}

/// The same for each way of saving a text.
fn digest(source: &Source) -> u32 {
    let words = source.lines().map(|(_, line)| line.trim_end());
    crc32fast::hash(Vec::from_iter(words).join("\n").trim().as_bytes())
}

/// The lines about the whole lesson, and those of each exercise. None of the sections is empty.
fn sections<'a>(
    source: &'a Source,
    findings: &mut Findings,
) -> Result<(Section<'a>, Vec<Section<'a>>), Option<Diagnostic>> {
    let lines: Vec<_> = lines::lines(source).take(MOST_LINES + 1).collect();
    // A later version may have lines that this one would misread, so it is looked at first.
    let version = lines.iter().flatten().find(|it| it.name.is(HEAD[0]));
    let version = version.map(|it| it.value).ok_or_else(|| {
        Diagnostic::error("not-a-lesson", "this is not a lesson")
            .with_help(format!("a lesson begins with `lessonVersion: {VERSION}`"))
            .at(source.place(0..0))
    })?;
    if version.number(1..=u32::MAX)? > VERSION {
        Err(version.error(
            "later-version",
            "this lesson needs a later release of XPilot",
        ))?;
    }
    if lines.len() > MOST_LINES {
        let message = format!("a lesson may have at most {MOST_LINES} lines");
        Err(version.error("too-long", message))?;
    }

    let (mut head, mut sections) = (Section::default(), Vec::new());
    let errors: Vec<_> = (lines.into_iter())
        .filter_map(|line| line.and_then(|it| file(it, &mut head, &mut sections)).err())
        .collect();
    if !errors.is_empty() {
        findings.extend(errors);
        return Err(None);
    }
    if sections.is_empty() {
        head.need("goal", "lesson")?;
    }
    Ok((head, sections))
}

/// Puts a line in its section.
fn file<'a>(
    line: Line<'a>,
    head: &mut Section<'a>,
    sections: &mut Vec<Section<'a>>,
) -> Result<(), Diagnostic> {
    let names = HEAD.into_iter().chain(EXERCISE).map(|name| (name, name));
    let name = line.name.one_of("line of a lesson", names)?;
    let section = match name {
        "goal" => sections.push_mut(Section::default()),
        _ if HEAD.contains(&name) => head,
        _ => sections.last_mut().ok_or_else(|| {
            let message = format!("`{name}:` belongs to an exercise, so it must follow a `goal:`");
            line.name.error("misplaced-line", message)
        })?,
    };
    if let Some(first) = section.get(name).filter(|_| name != "rule") {
        let message = format!("line {} has given `{name}:` already", first.place().line());
        return Err(line.name.error("repeated-line", message));
    }
    section.0.push(line);
    Ok(())
}
