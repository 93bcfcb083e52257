//! A man page, put together from plain help texts.

use roff::{Inline, Roff, bold, italic, roman};

pub(crate) struct Page {
    program: String,
    body: Roff,
    /// A heading opens a paragraph by itself.
    is_under_heading: bool,
}

impl Page {
    /// `summary` is one sentence.
    pub(crate) fn new(program: &str, summary: &str) -> Self {
        let mut page = Self {
            program: program.to_owned(),
            body: Roff::new(),
            is_under_heading: false,
        };
        let (first, rest) = summary.trim_end_matches('.').split_at(1);
        let summary = first.to_lowercase() + &rest.replace('`', "");
        page.section("NAME");
        page.paragraph(&format!("{program} - {summary}"));
        page
    }

    pub(crate) fn program(&self) -> &str {
        &self.program
    }

    pub(crate) fn section(&mut self, title: &str) {
        self.heading("SH", title);
    }

    pub(crate) fn subsection(&mut self, title: &str) {
        self.heading("SS", title);
    }

    fn heading(&mut self, level: &str, title: &str) {
        self.body.control(level, [&*title.replace('-', r"\-")]);
        self.is_under_heading = true;
    }

    fn open_paragraph(&mut self) {
        if !std::mem::take(&mut self.is_under_heading) {
            self.body.control("PP", []);
        }
    }

    /// Indented lines are commands, and are not filled.
    pub(crate) fn paragraph(&mut self, text: &str) {
        self.open_paragraph();
        for line in text.lines() {
            if line.starts_with(' ') {
                (self.body.control("nf", []).text([roman(line)])).control("fi", []);
            } else {
                self.body.text(prose(line));
            }
        }
    }

    pub(crate) fn command(&mut self, line: &str) {
        self.open_paragraph();
        self.body.text(syntax(line));
    }

    pub(crate) fn entry(&mut self, term: &str, help: &str) {
        self.is_under_heading = false;
        (self.body.control("TP", []).text(syntax(term))).text(prose(help));
    }

    pub(crate) fn render(self, date: &str) -> String {
        let source = concat!("XPilot ", env!("CARGO_PKG_VERSION"));
        let mut page = Roff::new();
        page.control("TH", [&*self.program.to_uppercase(), "6", date, source]);
        // Flags and paths must not be hyphenated.
        page.control("nh", []).control("ad", ["l"]);
        page.extend([self.body]);
        page.render()
    }
}

/// What stands between backticks is bold.
fn prose(text: &str) -> Vec<Inline> {
    let styled = |(index, part): (usize, &str)| match index % 2 {
        0 => roman(part),
        _ => bold(part),
    };
    text.split('`').enumerate().map(styled).collect()
}

/// What is typed as it stands is bold, and a word in capitals, which stands for a value, is italic.
fn syntax(line: &str) -> Vec<Inline> {
    let is_mark = |byte: &u8| b" []|,".contains(byte);
    let runs = line.as_bytes().chunk_by(|a, b| is_mark(a) == is_mark(b));
    let styled = |run: &[u8]| {
        let text = String::from_utf8_lossy(run);
        match run {
            [first, ..] if is_mark(first) || *first == b'.' => roman(text),
            [first, ..] if *first != b'-' && !run.iter().any(u8::is_ascii_lowercase) => {
                italic(text)
            }
            _ => bold(text),
        }
    };
    runs.map(styled).collect()
}
