//! The classic robots file.
//!
//! ```text
//! type:   default
//! para:   70 40
//! ship:   (SH: 15,0 -9,12 -9,-12)
//! name:   Comet
//! ```
//!
//! An empty line ends a record. It needs a name, and takes any other field that it lacks from the
//! record before it.

use std::sync::Arc;

use crate::findings::{Findings, quoted};
use crate::ship::Strictness;
use crate::{Diagnostic, Ship, Source};

/// The longest nick, in characters.
const MAX_NAME: usize = 15;
/// Far more than a server seats.
const MAX_ROBOTS: usize = 10_000;

#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Record {
    pub name: String,
    /// Attack and defence, each from 1 to 99. `None` leaves them to chance.
    pub temper: Option<(u8, u8)>,
    /// `None` where there is none, or the one given is refused.
    pub ship: Option<Arc<Ship>>,
}

/// The robots of a file, and warnings about all that was not taken as written.
pub fn read(source: &Source, strictness: Strictness) -> (Vec<Record>, Vec<Diagnostic>) {
    let mut reader = Reader {
        source,
        strictness,
        draft: Record::default(),
        records: Vec::new(),
        findings: Findings::default(),
    };
    reader.findings.extend(source.damage());
    for (_, line) in source.lines() {
        if reader.records.len() == MAX_ROBOTS {
            let message = format!("only the first {MAX_ROBOTS} robots are read");
            reader.warn("too-many-robots", message, line);
            break;
        }
        reader.take(line);
    }
    reader.end_record();
    if reader.records.is_empty() {
        let message = format!("{} names no robot, so the built-in ones fly", source.name());
        let help = "each robot needs a line such as `name: Comet`";
        (reader.findings).push(Diagnostic::warning("no-robots", message).with_help(help));
    }
    (reader.records, reader.findings.finish())
}

struct Reader<'a> {
    source: &'a Source,
    strictness: Strictness,
    draft: Record,
    records: Vec<Record>,
    findings: Findings,
}

impl Reader<'_> {
    fn take(&mut self, line: &str) {
        match line.split_once(':').map(|(key, value)| (key, value.trim())) {
            Some(("name", name)) => self.name(name),
            Some(("para", numbers)) => self.temper(numbers),
            Some(("ship", text)) => self.draft.ship = self.ship(text),
            Some(("type", "default")) => {}
            Some(("type", other)) => {
                let message = format!("there is no type {}; using `default`", quoted(other));
                self.warn("robot-type", message, other);
            }
            _ if line.trim().is_empty() => self.end_record(),
            _ if line.starts_with('#') => {}
            _ => {
                let message = "this line is ignored: it does not start with `name:`, `para:`, \
                               `ship:` or `type:`";
                self.warn("bad-line", message.into(), line);
            }
        }
    }

    fn name(&mut self, name: &str) {
        if !self.draft.name.is_empty() {
            let message = format!(
                "this name replaces {}; an empty line must come between two robots",
                quoted(&self.draft.name)
            );
            self.warn("robot-name", message, name);
        }
        self.draft.name = name.chars().take(MAX_NAME).collect();
        if name.is_empty() {
            self.warn(
                "robot-name",
                "a robot without a name is left out".into(),
                name,
            );
        } else if self.draft.name != name {
            self.warn(
                "robot-name",
                format!("a name is cut to {MAX_NAME} characters"),
                name,
            );
        }
    }

    fn temper(&mut self, text: &str) {
        let mut numbers = text.split_whitespace().map(str::parse::<i32>);
        if let (Some(Ok(attack)), Some(Ok(defence))) = (numbers.next(), numbers.next()) {
            self.draft.temper = Some((attack.clamp(1, 99) as u8, defence.clamp(1, 99) as u8));
        } else if text.is_empty() {
            self.draft.temper = None;
        } else {
            let message =
                "this line is ignored: `para:` takes two whole numbers, attack and defence";
            self.warn("bad-value", message.into(), text);
        }
    }

    /// What an original server would make of it does not matter here.
    fn ship(&mut self, text: &str) -> Option<Arc<Ship>> {
        if text.is_empty() {
            return None;
        }
        match Ship::parse_excerpt(&self.source.place_of(text).into(), self.strictness) {
            Ok((ship, warnings)) => {
                let is_slip = |warning: &Diagnostic| {
                    !Strictness::CODES.contains(&warning.code) && warning.code != "damaged-byte"
                };
                warnings
                    .into_iter()
                    .filter(is_slip)
                    .for_each(|warning| self.findings.push(warning));
                Some(Arc::new(ship))
            }
            Err(faults) => {
                let fault = faults.into_iter().find(Diagnostic::is_error)?;
                let message = format!("this robot flies the default ship: {}", fault.message);
                self.findings
                    .push(Diagnostic::warning("robot-ship", message).at(fault.place));
                None
            }
        }
    }

    fn end_record(&mut self) {
        if !self.draft.name.is_empty() {
            self.records.push(self.draft.clone());
            self.draft.name.clear();
        }
    }

    fn warn(&mut self, code: &'static str, message: String, part: &str) {
        let place = self.source.place_of(part);
        self.findings
            .push(Diagnostic::warning(code, message).at(place));
    }
}
