//! `.xpilotrc`, which is an X resource file.

use std::ops::Range;

use crate::findings::Findings;
use crate::ship::{ends_open, starts_another};
use crate::{Diagnostic, Excerpt, Place, Source};

/// The settings that a resource file has for XPilot.
#[derive(Clone, Debug, Default)]
pub struct Resources {
    settings: Vec<Resource>,
}

#[derive(Clone, Debug)]
struct Resource {
    /// How the specifier names the program; `None` if it skips it with `*`.
    program: Option<(Match, Binding)>,
    option: String,
    binding: Binding,
    /// All that stands before the colon.
    specifier: Place,
    value: Excerpt,
}

/// Weakest first, as is [`Binding`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Match {
    Any,
    Class,
    Name,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Binding {
    Loose,
    Tight,
}

impl Resources {
    /// Reads what it can, and warns of the rest. Other programs' settings are passed over.
    pub fn parse(source: &Source) -> (Self, Vec<Diagnostic>) {
        let mut reader = Reader {
            source,
            settings: Vec::new(),
            warnings: Findings::default(),
            shape_is_open: None,
        };
        reader.warnings.extend(source.damage());
        let mut lines = source.lines();
        while let Some((offset, line)) = lines.next() {
            reader.read(offset, line, &mut lines);
        }
        let settings = reader.settings;
        (Self { settings }, reader.warnings.finish())
    }

    /// The value of an option, such as `shipShape`, by X's rules: case counts, the most specific
    /// line wins, and of equal ones the last. Blanks at the value's end are kept.
    pub fn get(&self, option: &str) -> Option<&Excerpt> {
        self.all(option).next()
    }

    /// Every value that the file gives an option, strongest first, so that one which cannot be
    /// read can give way to the next.
    pub fn all<'a>(&'a self, option: &str) -> impl Iterator<Item = &'a Excerpt> + use<'a> {
        let mut class = option.to_owned();
        if let Some(first) = class.get_mut(..1) {
            first.make_ascii_uppercase();
        }
        let ranked = self.settings.iter().filter_map(|setting| {
            let found = Match::of(&setting.option, option, &class)?;
            Some(((setting.program, found, setting.binding), &setting.value))
        });
        let mut ranked: Vec<_> = ranked.collect();
        ranked.sort_by_key(|&(rank, _)| rank);
        ranked.into_iter().rev().map(|(_, value)| value)
    }

    /// The option that each setting names, as it is spelt, in the file's order.
    pub fn options(&self) -> impl Iterator<Item = &str> {
        self.settings.iter().map(|setting| &*setting.option)
    }

    /// Likewise, with where each is named.
    pub fn places(&self) -> impl Iterator<Item = (&str, &Place)> {
        (self.settings.iter()).map(|setting| (&*setting.option, &setting.specifier))
    }
}

/// A file's text with one option set, or with no value removed. Every other line stays as it is.
pub fn edit(text: &str, option: &str, value: Option<&str>) -> String {
    let (resources, _) = Resources::parse(&Source::new("", text));
    let mut line = value.map(|value| format!("xpilot.{option}: {}\n", escape(value)));
    let (mut edited, mut copied) = (String::new(), 0);
    for setting in resources.settings.iter().filter(|it| it.option == option) {
        let lines = setting.lines(text);
        edited += &text[copied..lines.start];
        edited.extend(line.take());
        copied = lines.end;
    }
    edited += &text[copied..];
    if let Some(line) = line {
        if !edited.is_empty() && !edited.ends_with('\n') {
            edited.push('\n');
        }
        // A last line that ends in a backslash would swallow the new one.
        if edited.trim_end_matches(['\r', '\n']).ends_with('\\') {
            edited.push('\n');
        }
        edited += &line;
    }
    edited
}

fn escape(value: &str) -> String {
    let escaped = value
        .replace('\\', "\\\\")
        .replace('\n', "\\n")
        .replace('\r', "\\015");
    let guard = if value.starts_with(char::is_whitespace) && !escaped.starts_with('\\') {
        "\\"
    } else {
        ""
    };
    format!("{guard}{escaped}")
}

impl Resource {
    /// From its specifier to the start of the line after its value.
    fn lines(&self, text: &str) -> Range<usize> {
        let end = self.value.place().span().end;
        let rest = text[end..].trim_start_matches(|c| c != '\r' && c != '\n');
        let rest = rest.strip_prefix('\r').unwrap_or(rest);
        let rest = rest.strip_prefix('\n').unwrap_or(rest);
        self.specifier.span().start..text.len() - rest.len()
    }
}

impl Match {
    fn of(component: &str, name: &str, class: &str) -> Option<Self> {
        [(name, Self::Name), (class, Self::Class), ("?", Self::Any)]
            .into_iter()
            .find_map(|(word, found)| (word == component).then_some(found))
    }
}

struct Reader<'a> {
    source: &'a Source,
    settings: Vec<Resource>,
    warnings: Findings,
    /// Set while the last setting is a ship shape: whether it stops inside parentheses.
    shape_is_open: Option<bool>,
}

impl<'a> Reader<'a> {
    fn read(&mut self, offset: usize, whole_line: &'a str, more: &mut impl Lines<'a>) {
        let (offset, line) = unindented(offset, whole_line);
        if line.starts_with("#include") {
            let warning = Diagnostic::warning("include", "`#include` is not followed")
                .with_help("copy that file's settings into this one");
            return self.warn(offset, line, warning);
        }
        if line.trim().is_empty() || line.starts_with(['!', '#']) {
            return;
        }
        let specifier = line
            .split_once(':')
            .map(|(specifier, _)| specifier)
            .filter(|specifier| is_specifier(specifier.trim_end()));
        let continues_shape = self
            .shape_is_open
            .is_some_and(|open| open || line.starts_with('('));
        match (specifier, self.settings.last_mut()) {
            (Some(specifier), _) if specifier.contains(['.', '*']) => {
                self.read_setting(specifier, offset, line, more);
            }
            // People keep spare ships below the one in use.
            (_, Some(shape))
                if continues_shape && !starts_another(shape.value.text(), whole_line) =>
            {
                let known = shape.value.text().len();
                shape.value.push("\n", offset..offset);
                unescape(&mut shape.value, offset, line, more);
                let added = &shape.value.text()[known..];
                self.shape_is_open = ends_open(added).or(self.shape_is_open);
            }
            _ => {
                let warning = Diagnostic::warning("not-a-setting", "this line is skipped")
                    .with_help(
                        "a setting looks like `xpilot.name: Ace`; a comment starts with `!`",
                    );
                self.warn(offset, line, warning);
                self.shape_is_open = None;
            }
        }
    }

    fn read_setting(
        &mut self,
        specifier: &str,
        offset: usize,
        line: &'a str,
        more: &mut impl Lines<'a>,
    ) {
        let named = self.source.place(offset..offset + specifier.len());
        let after_colon = specifier.len() + 1;
        let (mut offset, mut text) = unindented(offset + after_colon, &line[after_colon..]);
        while text == "\\"
            && let Some((next_offset, next)) = more.next()
        {
            (offset, text) = unindented(next_offset, next);
        }
        let mut value = Excerpt::from(self.source.place(offset..offset));
        unescape(&mut value, offset, text, more);

        self.shape_is_open = None;
        let (program, (binding, option)) = match components(specifier.trim_end())[..] {
            [option @ (Binding::Loose, _)] => (None, option),
            [(binding, program), option] => match Match::of(program, "xpilot", "XPilot") {
                Some(found) => (Some((found, binding)), option),
                None => return,
            },
            _ => return,
        };
        let is_ship_name = !value.text().is_empty() && !value.text().contains('(');
        if option.eq_ignore_ascii_case("shipShape") && !is_ship_name {
            self.shape_is_open = Some(ends_open(value.text()) == Some(true));
        }
        self.settings.push(Resource {
            program,
            option: option.to_owned(),
            binding,
            specifier: named,
            value,
        });
    }

    fn warn(&mut self, offset: usize, line: &str, warning: Diagnostic) {
        let place = self.source.place(offset..offset + line.len());
        self.warnings.push(warning.at(place));
    }
}

/// What [`Source::lines`] has yet to give.
trait Lines<'a>: Iterator<Item = (usize, &'a str)> {}

impl<'a, T: Iterator<Item = (usize, &'a str)>> Lines<'a> for T {}

fn unindented(offset: usize, line: &str) -> (usize, &str) {
    let text = line.trim_start();
    (offset + line.len() - text.len(), text)
}

fn is_specifier(text: &str) -> bool {
    !text.is_empty()
        && text
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || "_-.*?".contains(c))
}

/// Each word of a specifier, and how it is bound to what comes before it.
fn components(specifier: &str) -> Vec<(Binding, &str)> {
    let mut components = Vec::new();
    let mut binding = Binding::Tight;
    for piece in specifier.split_inclusive(['.', '*']) {
        let word = piece.trim_end_matches(['.', '*']);
        if !word.is_empty() {
            components.push((binding, word));
            binding = Binding::Tight;
        }
        if piece.ends_with('*') {
            binding = Binding::Loose;
        }
    }
    components
}

/// Appends `text`, which starts at `offset`, and the lines that backslashes join to it.
fn unescape<'a>(
    value: &mut Excerpt,
    mut offset: usize,
    mut text: &'a str,
    more: &mut impl Lines<'a>,
) {
    while let Some((plain, escape)) = text.split_once('\\') {
        let backslash = offset + plain.len();
        value.push(plain, offset..backslash);
        let (meant, length) = match *escape.as_bytes() {
            [] => {
                (offset, text) = more.next().unwrap_or((backslash, ""));
                continue;
            }
            [a @ b'0'..=b'3', b @ b'0'..=b'7', c @ b'0'..=b'7', ..] => {
                (Some(char::from((a & 7) << 6 | (b & 7) << 3 | c & 7)), 3)
            }
            [b'n', ..] => (Some('\n'), 1),
            [b'\\', ..] => (Some('\\'), 1),
            // Any other character stands for itself.
            _ => (None, 0),
        };
        (offset, text) = (backslash + 1 + length, &escape[length..]);
        if let Some(meant) = meant {
            value.push(meant.encode_utf8(&mut [0; 4]), backslash..offset);
        }
    }
    value.push(text, offset..offset + text.len());
}
