//! The maps of XPilot 1.x: four lines of heading, then rows in an older alphabet.

use super::MAX_SIDE;
use crate::findings::{Findings, quoted};
use crate::options::{MAP_DATA, Resolver, Setter};
use crate::{Diagnostic, Place, Source};

/// The options that a 1.x rule number stands for.
const RULE_OPTIONS: [&str; 7] = [
    "allowPlayerCrashes",
    "allowPlayerKilling",
    "allowShields",
    "limitedVisibility",
    "timing",
    "limitedLives",
    "worldLives",
];
const RULES: [[&str; 7]; 6] = [
    ["yes", "yes", "yes", "yes", "no", "no", "0"], // custom
    ["no", "no", "yes", "no", "no", "yes", "1"],   // adventure
    ["no", "no", "no", "no", "yes", "no", "0"],    // race
    ["no", "no", "no", "no", "yes", "no", "0"],    // heat
    ["yes", "yes", "yes", "no", "no", "no", "0"],  // dogfight
    ["yes", "yes", "yes", "no", "no", "yes", "3"], // limited lives
];

/// A map in the 1.x format. [`load`](super::load) reads these by itself, and says what is doubtful.
#[derive(Clone, Debug)]
pub struct OldMap {
    width: Place,
    height: Place,
    rule: Place,
    name: Place,
    author: Place,
    rows: Place,
}

impl OldMap {
    /// `None` unless the first line that is not blank is a size, such as `12x6`.
    pub fn parse(source: &Source) -> Option<Self> {
        let mut lines = source
            .lines()
            .skip_while(|(_, line)| line.trim().is_empty());
        let (width, rest) = lines.next()?.1.split_once(['x', 'X'])?;
        let (width, height) = (width.trim(), rest.split_whitespace().next()?);
        let is_number = |text: &str| !text.is_empty() && text.bytes().all(|b| b.is_ascii_digit());
        if !is_number(width) || !is_number(height) {
            return None;
        }
        let end = source.text().len();
        let mut heading = || match lines.next() {
            Some((_, line)) => source.place_of(line.trim()),
            None => source.place(end..end),
        };
        Some(Self {
            width: source.place_of(width),
            height: source.place_of(height),
            rule: heading(),
            name: heading(),
            author: heading(),
            rows: source.place(lines.next().map_or(end, |(start, _)| start)..end),
        })
    }

    /// The same map in today's format, with every row as long as the map is wide.
    ///
    /// # Errors
    /// A side is not from 1 to [`MAX_SIDE`].
    pub fn convert(&self) -> Result<String, Diagnostic> {
        let (width, height) = (side(&self.width)?, side(&self.height)?);
        let mut text = format!("mapWidth: {width}\nmapHeight: {height}\n");
        let mut trailer = String::new();
        for (option, value) in [("mapName", &self.name), ("mapAuthor", &self.author)] {
            let value = value.text();
            // A plain value would end at a `#`, and on an original server an empty one swallows a
            // line. Scripts take the first `\multiline:` for the grid, so these come after it.
            if value.is_empty() || value.contains(['#', '\\']) {
                trailer += &format!("{option}: \\multiline: EndOfText\n{value}\nEndOfText\n");
            } else {
                text += &format!("{option}: {value}\n");
            }
        }
        text += &self.rule_options();
        text += "mapData: \\multiline: EndOfMapdata\n";
        let rows = self.rows.lines().map(|(_, row)| row);
        for row in rows.chain(std::iter::repeat("")).take(height) {
            let symbols = row.chars().map(translate).chain(std::iter::repeat(' '));
            text.extend(symbols.take(width).chain(['\n']));
        }
        Ok(text + "EndOfMapdata\n" + &trailer)
    }

    /// Gives the resolver the map's options, with their places in the old file.
    pub(super) fn read_into(&self, resolver: &mut Resolver) {
        self.report(&mut resolver.findings);
        let name = format!("{} (rule)", self.rule.source().name());
        resolver.read_file(&Source::new(name, self.rule_options()), Setter::Map);
        for (option, value) in [
            ("mapWidth", &self.width),
            ("mapHeight", &self.height),
            ("mapName", &self.name),
            ("mapAuthor", &self.author),
            (MAP_DATA, &self.rows),
        ] {
            resolver.set(option, value.clone(), Setter::Map);
        }
    }

    fn report(&self, findings: &mut Findings) {
        let message = "this map is in the format of XPilot 1.x, and is converted as it is read";
        findings.push(Diagnostic::note("old-format", message).at(self.width.clone()));
        findings.extend(self.rows.source().damage());
        if self.rule().is_none() {
            let rule = quoted(self.rule.text());
            let message = format!("the rule must be from 0 to 5, not {rule}; using 0");
            findings.push(Diagnostic::warning("bad-rule", message).at(self.rule.clone()));
        }
    }

    fn rule(&self) -> Option<&'static [&'static str; 7]> {
        let number = self.rule.text().split_whitespace().next()?;
        RULES.get(number.parse::<usize>().ok()?)
    }

    fn rule_options(&self) -> String {
        let values = self.rule().unwrap_or(&RULES[0]);
        let mut text = String::from("teamPlay: no\n");
        for (name, value) in RULE_OPTIONS.iter().zip(values) {
            text += &format!("{name}: {value}\n");
        }
        text
    }
}

fn side(number: &Place) -> Result<usize, Diagnostic> {
    (number.text().parse().ok())
        .filter(|blocks| (1..=MAX_SIDE as usize).contains(blocks))
        .ok_or_else(|| {
            let given = quoted(number.text());
            let message = format!("a side must be from 1 to {MAX_SIDE} blocks, not {given}");
            Diagnostic::error("bad-size", message).at(number.clone())
        })
}

/// Today's symbol for one of 1.x.
pub(super) fn translate(symbol: char) -> char {
    match symbol {
        'x' | 's' | 'w' | 'q' | 'a' | 'r' | 'd' | 'f' | 'c' | '+' | '-' | '>' | '<' => symbol,
        'F' => '#',
        '*' => '_',
        '0'..='9' => char::from(symbol as u8 - b'0' + b'A'),
        'W' => '@',
        'I' => '(',
        'O' => ')',
        '@' => 'x',
        _ => ' ',
    }
}
