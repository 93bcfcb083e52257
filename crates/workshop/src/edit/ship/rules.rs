//! The rules of a ship as a list to tick off. The verdicts are the reader's own.

use glam::IVec2;
use xpilot_formats::Diagnostic;
use xpilot_formats::document::Design;
use xpilot_formats::ship::Part;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RuleState {
    Met,
    /// It can be judged once the outline has three points, all within reach.
    Waiting,
    /// The ship flies here, and original servers refuse it.
    Doubtful,
    Broken,
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Rule {
    pub demand: &'static str,
    pub standing: RuleState,
    /// What is wrong, and how to mend it.
    pub findings: Vec<Diagnostic>,
    /// The points to blame, if it is not the outline as a whole.
    pub points: Vec<IVec2>,
}

/// What a rule needs before the reader applies it.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Needs {
    Nothing,
    Point,
    Area,
    Hull,
}

/// Each demand, with the codes and the endings of the messages that speak against it.
const RULES: [(&str, Needs, &[&str]); 11] = [
    (
        "3 different points",
        Needs::Nothing,
        &["too-few-points", "no-outline"],
    ),
    ("A point 8 behind the centre", Needs::Point, &["(rule 2)"]),
    ("A point 8 ahead", Needs::Point, &["(rule 3)"]),
    ("A point 8 to the left", Needs::Point, &["(rule 4)"]),
    ("A point 8 to the right", Needs::Point, &["(rule 5)"]),
    (
        "3 points 8 from the centre",
        Needs::Area,
        &["(rule 6)", "rule-6"],
    ),
    ("Nothing beyond 15", Needs::Point, &["too-big"]),
    ("Width + height at least 38", Needs::Hull, &["size-38"]),
    ("At least 12 across", Needs::Hull, &["width-12"]),
    (
        "Attachments inside the hull",
        Needs::Hull,
        &["outside-hull"],
    ),
    ("Engine inside the hull", Needs::Hull, &["engine-outside"]),
];

/// Every rule, always in the same order.
pub fn rules(design: &Design) -> Vec<Rule> {
    let (ship, found) = design
        .check()
        .map_or_else(|found| (None, found), |(ship, found)| (Some(ship), found));
    let has = |code| found.iter().any(|finding| finding.code == code);
    let reached = match () {
        () if design.points(Part::Outline).is_empty() => Needs::Nothing,
        () if has("too-few-points") => Needs::Point,
        () if has("too-big") => Needs::Area,
        () => Needs::Hull,
    };
    let rule = |(demand, needs, signs): (_, Needs, &[&str])| {
        let is_about = |it: &&Diagnostic| {
            signs
                .iter()
                .any(|&sign| it.code == sign || it.message.ends_with(sign))
        };
        let findings: Vec<_> = found.iter().filter(is_about).cloned().collect();
        let standing = match () {
            () if findings.iter().any(Diagnostic::is_error) => RuleState::Broken,
            () if !findings.is_empty() => RuleState::Doubtful,
            () if needs > reached => RuleState::Waiting,
            () => RuleState::Met,
        };
        // An engine that takes its default is written nowhere.
        let engine = |it: &Diagnostic| {
            Some(
                ship.as_ref()
                    .filter(|_| it.code == "engine-outside")?
                    .engine(),
            )
        };
        let points = findings
            .iter()
            .filter_map(|it| point_of(it).or_else(|| engine(it)))
            .collect();
        Rule {
            demand,
            standing,
            findings,
            points,
        }
    };
    RULES.into_iter().map(rule).collect()
}

fn point_of(finding: &Diagnostic) -> Option<IVec2> {
    let place = finding.place.as_ref()?;
    let (x, y) = place.source().text()[place.span()].split_once(',')?;
    Some(IVec2::new(x.parse().ok()?, y.parse().ok()?))
}
