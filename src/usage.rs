//! What the programs that take the originals' flags say of themselves, in `-help` and in their man pages.

use std::fmt;

pub(crate) const COLUMNS: usize = 80;
/// A longer flag gets a line to itself.
const WIDEST_FLAG: usize = 22;

pub struct Usage {
    pub program: &'static str,
    /// Its first sentence can stand alone.
    pub about: &'static str,
    /// The arguments of each way to run it, and what that is for.
    pub forms: &'static [(&'static str, &'static str)],
    /// Stands above the flags, unless it is empty.
    pub preface: &'static str,
    pub flags: Vec<(&'static str, String)>,
    pub notes: Vec<String>,
}

impl fmt::Display for Usage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut lines = vec![wrapped(self.about, ""), String::new()];

        let width = widest(self.forms.iter().map(|form| form.0.len()));
        for (index, (arguments, purpose)) in self.forms.iter().enumerate() {
            let label = if index == 0 { "Usage:" } else { "" };
            let line = format!("{label:6} {} {arguments:width$}  {purpose}", self.program);
            lines.push(line.trim_end().to_owned());
        }

        lines.push(String::new());
        lines.extend((!self.preface.is_empty()).then(|| wrapped(self.preface, "")));
        let lengths = self.flags.iter().map(|flag| flag.0.len());
        let width = widest(lengths.filter(|&length| length <= WIDEST_FLAG));
        let margin = " ".repeat(width + 4);
        for (flag, help) in &self.flags {
            let help = wrapped(help, &margin);
            lines.push(match flag.len() <= width {
                true => format!("  {flag:width$}  {}", help.trim_start()),
                false => format!("  {flag}\n{help}"),
            });
        }

        lines.extend((!self.notes.is_empty()).then(String::new));
        lines.extend(self.notes.iter().map(|note| wrapped(note, "")));
        f.write_str(&lines.join("\n"))
    }
}

fn widest(lengths: impl Iterator<Item = usize>) -> usize {
    lengths.max().unwrap_or(0)
}

pub(crate) fn wrapped(text: &str, margin: &str) -> String {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split(' ') {
        match lines.last_mut() {
            Some(line) if line.len() + 1 + word.len() <= COLUMNS => *line += &format!(" {word}"),
            _ => lines.push(format!("{margin}{word}")),
        }
    }
    lines.join("\n")
}
