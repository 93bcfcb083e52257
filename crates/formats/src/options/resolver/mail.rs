//! Maps went round by mail and news, and many still carry the envelope.

use super::{Statement, is_known, key_of};
use crate::findings::Findings;
use crate::{Diagnostic, Place};

const HEADERS: &str = "cc date delivered-to from message-id mime-version newsgroups organization \
    path received references reply-to return-path sender subject to";
const HEADER_PREFIXES: [&str; 3] = ["content-", "resent-", "x-"];

#[derive(Clone, Copy, Default, PartialEq)]
enum Part {
    #[default]
    Options,
    /// Lasts until a blank line or an option.
    Headers,
    /// Lasts until an option.
    Signature,
}

/// Tells mail headers, MIME boundaries and signatures from the options between them.
#[derive(Default)]
pub(super) struct Filter {
    part: Part,
    has_noted: bool,
}

impl Filter {
    pub(super) fn takes(&mut self, statement: &Statement, findings: &mut Findings) -> bool {
        let start = match statement {
            Statement::Blank if self.part == Part::Signature => return false,
            Statement::Garbled(line, _) => line,
            Statement::Set { name, is_macro, .. }
                if !is_macro && !is_known(&key_of(name.text())) =>
            {
                name
            }
            _ => {
                self.part = Part::Options;
                return false;
            }
        };
        if self.part == Part::Options {
            self.part = part_opened_by(start.text());
        }
        if self.part == Part::Options {
            return false;
        }
        if !std::mem::replace(&mut self.has_noted, true) {
            let note = Diagnostic::note("mail", "mail headers and trailers are ignored");
            findings.push(note.at(start.clone()));
        }
        if let Statement::Set { name, value, .. } = statement
            && name
                .text()
                .eq_ignore_ascii_case("content-transfer-encoding")
        {
            check_encoding(&value.place, findings);
        }
        true
    }
}

fn part_opened_by(start: &str) -> Part {
    let name = start.to_ascii_lowercase();
    let is_header = HEADERS.split(' ').any(|header| header == name)
        || HEADER_PREFIXES.iter().any(|&first| name.starts_with(first));
    let is_boundary = start.starts_with("--") && start.contains(char::is_alphanumeric);
    if start == "--" {
        Part::Signature
    } else if is_header || is_boundary || start.starts_with("From ") {
        Part::Headers
    } else {
        Part::Options
    }
}

fn check_encoding(encoding: &Place, findings: &mut Findings) {
    let name = encoding.text().to_ascii_lowercase();
    if name == "quoted-printable" || name == "base64" {
        let message = format!("this mail says it is in {name}, which is not decoded");
        let warning = Diagnostic::warning("encoded-mail", message)
            .with_help("save the map from a mail program");
        findings.push(warning.at(encoding.clone()));
    }
}
