//! `xp-ship check`.

use serde::{Serialize, Serializer};
use xpilot_formats::ship::Part;
use xpilot_formats::{Diagnostic, Severity, Ship, printable};

use super::input::Checked;
use crate::report;

/// Prints a verdict for each ship, and tells whether all were accepted.
pub(super) fn run(ships: &[Checked], json: bool) -> Result<bool, Diagnostic> {
    let (mut total, mut refused) = (0, 0);
    for checked in ships {
        total += 1;
        refused += usize::from(checked.verdict.is_err());
        if json {
            report::print_json(&Json::from(checked))?;
        } else {
            report::eprint(checked.diagnostics());
            report::println(summary(checked))?;
        }
    }
    if total > 1 && !json {
        let accepted = total - refused;
        report::println(format!("{accepted} accepted, {refused} refused"))?;
    }
    Ok(refused == 0)
}

/// Such as `fleet.shp:3: Dart: accepted, 1 warning`.
fn summary(checked: &Checked) -> String {
    let mut line = String::new();
    if let Some(place) = &checked.place {
        line += &format!("{}:{}: ", place.source().name(), place.line());
    }
    if let Some(name) = &checked.name {
        line += &format!("{}: ", printable(name));
    }
    line += match checked.verdict {
        Ok(_) => "accepted",
        Err(_) => "refused",
    };
    for severity in [Severity::Error, Severity::Warning] {
        let found = checked.diagnostics().iter();
        match found.filter(|found| found.severity == severity).count() {
            0 => {}
            1 => line += &format!(", 1 {severity}"),
            count => line += &format!(", {count} {severity}s"),
        }
    }
    line
}

#[derive(Serialize)]
struct Json<'a> {
    name: Option<&'a str>,
    accepted: bool,
    diagnostics: Vec<report::Json>,
    #[serde(flatten)]
    ship: Option<Accepted<'a>>,
}

#[derive(Serialize)]
struct Accepted<'a> {
    #[serde(serialize_with = "geometry")]
    geometry: &'a Ship,
    wire: [String; 2],
    wire_3_1: String,
}

impl<'a> From<&'a Checked> for Json<'a> {
    fn from(checked: &'a Checked) -> Self {
        Self {
            name: checked.name.as_deref(),
            accepted: checked.verdict.is_ok(),
            diagnostics: checked.diagnostics().iter().map(Into::into).collect(),
            ship: checked.verdict.as_ref().ok().map(|(ship, _)| Accepted {
                geometry: ship,
                wire: ship.to_wire(),
                wire_3_1: ship.to_old(),
            }),
        }
    }
}

#[derive(Serialize)]
#[serde(untagged)]
enum Points {
    One([i32; 2]),
    List(Vec<[i32; 2]>),
}

/// Points by long keyword, without the parts that the ship lacks.
fn geometry<S: Serializer>(ship: &Ship, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(Part::all().filter_map(|part| {
        let points = match ship.points(part) {
            [] => return None,
            [only] if part.capacity() == 1 => Points::One(only.to_array()),
            list => Points::List(list.iter().map(|point| point.to_array()).collect()),
        };
        Some((part.keyword(), points))
    }))
}
