//! `xp-replay`, which shows and checks recordings, and makes clips of them.

mod clip;
mod verify;

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Parser;
use xpilot_formats::{Diagnostic, printable};
use xpilot_replay::{Ending, Error, MAX_BYTES, Recording, Replay};

use crate::report;

const AFTER_HELP: &str = "\
While watching: Space pauses, Left and Right seek, Up and Down change the speed, N and P
choose the pilot, and F8 mutes.

Exits with 0 if the recording is sound or only cut off, 1 if not, and 2 for wrong usage.";

/// Plays a recording that was made with -recordFile or with the game's record key.
#[derive(Parser)]
#[command(name = "xp-replay", version, after_help = AFTER_HELP)]
pub struct Arguments {
    /// Open no window: play the whole recording, and check that it is sound.
    #[arg(long)]
    verify: bool,
    /// The recording, or - for standard input.
    file: PathBuf,
    #[command(flatten)]
    clip: clip::Clip,
}

/// `arguments` begin with the program's name.
pub fn main(arguments: impl Iterator<Item = OsString>) -> ExitCode {
    // The programs that record spell their flags with one dash.
    let words = arguments.map(|word| match word.to_str() {
        Some(flag @ ("-verify" | "-version")) => format!("-{flag}").into(),
        _ => word,
    });
    report::exit(run(&Arguments::parse_from(words)))
}

/// Tells whether the recording is sound.
fn run(Arguments { verify, file, clip }: &Arguments) -> Result<bool, Diagnostic> {
    let name = match file.to_string_lossy() {
        name if name == "-" => "<stdin>".to_owned(),
        name => printable(&name),
    };
    let bytes = read(file).map_err(|cause| {
        Diagnostic::error("unreadable-file", format!("cannot read {name}: {cause}"))
    })?;
    let kind = other_kind(&bytes);
    let playback = Recording::new(bytes).and_then(Replay::new);
    let mut playback = playback.map_err(|error| match kind {
        Some(kind) => refusal(&name, &error).with_help(kind),
        None => refusal(&name, &error),
    })?;
    if *verify {
        report::println(verify::summary(&name, &mut playback))?;
    } else if let Some(destination) = &clip.destination {
        destination.write_with(|| clip.film(&mut playback))?;
    } else {
        watch(&name, &mut playback)?;
    }
    match playback.recording().ending() {
        Ending::Fault(fault) => {
            Err(refusal(&name, fault)
                .with_help("the game up to there is sound, and can be watched"))
        }
        Ending::CutOff(place) => {
            let message = format!("{name}: the recording is cut off {place}");
            let help = "its program is still running, was killed, or ran out of room";
            report::eprint(&[Diagnostic::warning("cut-off", message).with_help(help)]);
            Ok(true)
        }
        _ => Ok(true),
    }
}

#[cfg(feature = "window")]
fn watch(name: &str, playback: &mut Replay) -> Result<(), Diagnostic> {
    let settings = crate::play::stored_settings()?;
    xpilot_desktop::watch(name, playback, &settings, crate::signals::catch()?).map_err(|error| {
        let failure = Diagnostic::error("no-window", error.to_string());
        failure.with_help("--verify checks a recording without a window")
    })
}

#[cfg(not(feature = "window"))]
fn watch(_: &str, _: &mut Replay) -> Result<(), Diagnostic> {
    Err(report::no_window().with_help("only --verify and --clip work without it"))
}

/// Reads no further than it takes to refuse what is no recording, or is endless.
fn read(path: &Path) -> io::Result<Vec<u8>> {
    let mut reader: Box<dyn Read> = match path == Path::new("-") {
        true => Box::new(io::stdin().lock()),
        false => Box::new(File::open(path)?),
    };
    let mut bytes = Vec::new();
    reader.by_ref().take(1024).read_to_end(&mut bytes)?;
    if Recording::new(bytes.clone()).is_ok() {
        reader.take(MAX_BYTES as u64).read_to_end(&mut bytes)?;
    }
    Ok(bytes)
}

/// What to say of a file that may be taken for a recording.
fn other_kind(bytes: &[u8]) -> Option<&'static str> {
    match bytes {
        [] => Some("it is empty"),
        [b'X', b'P', b'R', b'C', ..] => {
            Some("it holds the original client's pictures, which only the original xp-replay shows")
        }
        [0x1f, 0x8b, ..] => Some("it is packed: try `gunzip < FILE | xp-replay -`"),
        _ => None,
    }
}

fn refusal(name: &str, error: &Error) -> Diagnostic {
    let found = |code| Diagnostic::error(code, format!("{name}: {error}"));
    match error {
        Error::NotARecording => found("no-recording"),
        Error::TooNew { .. } => found("newer-recording"),
        Error::Diverged { .. } => found("diverged"),
        _ => found("damaged-recording"),
    }
}
