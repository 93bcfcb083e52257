//! `mapmapper`, which converts the maps of XPilot 1.x.

use std::ffi::OsString;
use std::io::{self, BufRead, Read};
use std::path::Path;
use std::process::ExitCode;

use xpilot_formats::map::{self, OldMap};
use xpilot_formats::options::Layers;
use xpilot_formats::{Diagnostic, Severity, Source, printable};
use xpilot_workshop::disk;

use crate::files::{self, Overwrite};
use crate::report;
use crate::usage::Usage;

const ARGUMENTS: &str = "[ -f ] [ oldmap [ newmap ] ]";

pub fn usage() -> Usage {
    Usage {
        program: "mapmapper",
        about: "Converts a map of XPilot 1.x to today's format. Without oldmap it reads standard \
                input, and without newmap it writes standard output.",
        forms: &[(ARGUMENTS, "")],
        preface: "",
        flags: vec![("-f", "Overwrite newmap without asking.".into())],
        notes: Vec::new(),
    }
}

/// Like the original, it exits with 1 for every failure, wrong usage included.
pub fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    report::exit(run(&arguments))
}

fn run(arguments: &[OsString]) -> Result<bool, Diagnostic> {
    let first = arguments.first().map(|word| word.to_string_lossy());
    let (overwrite, names) = match first.as_deref().unwrap_or_default() {
        "-f" => (Overwrite::Yes, &arguments[1..]),
        "-version" | "--version" => {
            report::println(concat!("mapmapper ", env!("CARGO_PKG_VERSION")))?;
            return Ok(true);
        }
        word if word.starts_with("-h") || word == "--help" => {
            report::println(usage())?;
            return Ok(true);
        }
        _ => (Overwrite::No, arguments),
    };
    let is_flag = |name: &OsString| name.len() > 1 && name.as_encoded_bytes()[0] == b'-';
    if names.len() > 2 || names.iter().any(is_flag) {
        eprintln!("Usage: mapmapper {ARGUMENTS}");
        return Ok(false);
    }
    let [old, new] = [0, 1].map(|n| names.get(n).map_or(Path::new("-"), Path::new));

    let bytes = convert(&files::read(old)?)?;
    match files::write(new, &bytes, overwrite) {
        Err(error) if error.code == disk::EXISTS => {
            // After a map, what is left of standard input is no answer.
            if old == Path::new("-") || !may_overwrite(new) {
                eprintln!("Not overwritten");
                return Ok(false);
            }
            files::write(new, &bytes, Overwrite::Yes)?;
        }
        written => written?,
    }
    Ok(true)
}

/// Also prints what is doubtful about the map.
fn convert(source: &Source) -> Result<Vec<u8>, Diagnostic> {
    let loaded = map::load(source, &Layers::stock());
    let Some(old) = OldMap::parse(source) else {
        let help = match loaded.map {
            Some(_) => "this map is in today's format already",
            None => "a 1.x map begins with its size, a rule number, a title and an author",
        };
        let error = Diagnostic::error("not-old", "the first line is no size such as `80x40`");
        return Err(error.with_help(help).at(source.place(0..0)));
    };
    let text = old.convert()?;
    let mut doubts = loaded.diagnostics;
    doubts.retain(|found| found.code != "old-format");
    // A map that cannot be played is converted all the same, so that it can be mended.
    for doubt in &mut doubts {
        doubt.severity = doubt.severity.min(Severity::Warning);
    }
    report::eprint(&doubts);
    Ok(source.encode_for_originals(&text))
}

fn may_overwrite(path: &Path) -> bool {
    const LONGEST_ANSWER: u64 = 1000;
    let name = printable(&path.to_string_lossy());
    eprint!("Output file {name} already exists, overwrite? (y/n) ");
    let mut answer = String::new();
    let read = io::stdin()
        .lock()
        .take(LONGEST_ANSWER)
        .read_line(&mut answer);
    read.is_ok() && answer.starts_with(['y', 'Y'])
}
