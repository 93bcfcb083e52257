//! `xp-ship`, the ship author's tool.

mod check;
mod convert;
mod input;
mod show;
mod terminal;

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::builder::{PathBufValueParser, TypedValueParser};
use clap::{Args, Parser, Subcommand};
use xpilot_formats::Diagnostic;
use xpilot_formats::ship::Strictness;

use crate::pictures::Destination;
use crate::report;
use input::Checked;

/// Works with XPilot ship shapes.
#[derive(Parser)]
#[command(name = "xp-ship", version)]
#[command(
    after_help = "Exits with 0 if all is well, 1 for an error in the input, and 2 for wrong usage."
)]
pub struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Says whether ships may fly, and what to mend.
    #[command(after_help = "\
Exits with 0 if every ship is accepted, 1 if not, and 2 for wrong usage.

Example:
  xp-ship check '(shape: 15,0 -9,8 -9,-8) (leftGun: 0,3)'")]
    Check {
        /// Print one line of JSON for each ship.
        #[arg(long)]
        json: bool,
        /// Also refuse what an original XPilot would refuse for its size or engine.
        #[arg(long)]
        strict: bool,
        #[command(flatten)]
        ships: Ships,
    },
    /// Draws a ship with its guns, lights, racks and engine, or a sheet of many.
    #[command(
        after_help = "Examples:\n  xp-ship show Kestrel\n  xp-ship show fleet.shp -o fleet.png"
    )]
    Show {
        /// Write FILE.svg or FILE.png in place of drawing in the terminal.
        #[arg(short, long, value_name = "FILE")]
        #[arg(value_parser = PathBufValueParser::new().try_map(Destination::parse))]
        output: Option<Destination>,
        #[command(flatten)]
        ships: Ships,
    },
    /// Names the ships in files, or else the built-in ones.
    List {
        /// Print one line of JSON for each ship.
        #[arg(long)]
        json: bool,
        /// A file of ships, an .xpilotrc, or - for standard input.
        #[arg(value_name = "FILE")]
        files: Vec<OsString>,
    },
    /// Writes ships in another format, one to a line, and says what is lost.
    Convert {
        #[command(flatten)]
        convert: convert::Convert,
        #[command(flatten)]
        ships: Ships,
    },
    /// Opens the ship editor.
    Edit {
        /// The file to edit. If there is none of that name yet, saving makes it.
        file: Option<PathBuf>,
    },
}

#[derive(Args)]
struct Ships {
    /// Take only the ships of this name.
    #[arg(long)]
    name: Option<String>,
    /// A shape, a file of ships, an .xpilotrc, a built-in ship's name, or - for standard input.
    #[arg(value_name = "SHIP", required = true)]
    ships: Vec<OsString>,
}

impl Ships {
    fn read(&self, strictness: Strictness) -> Result<Vec<Checked>, Diagnostic> {
        let ships = input::read_all(&self.ships, strictness);
        match &self.name {
            Some(name) => input::named(ships, name),
            None => Ok(ships),
        }
    }
}

pub fn main() -> ExitCode {
    report::exit(run(Arguments::parse().command))
}

/// Tells whether the input was sound.
fn run(command: Command) -> Result<bool, Diagnostic> {
    use Strictness::{Lenient, Strict};
    match command {
        Command::Check {
            json,
            strict,
            ships,
        } => check::run(&ships.read(if strict { Strict } else { Lenient })?, json),
        Command::Show { output, ships } => show::show(&ships.read(Lenient)?, output.as_ref()),
        Command::List { json, files } if files.is_empty() => show::list(&input::built_in(), json),
        Command::List { json, files } => show::list(&input::read_all(&files, Lenient), json),
        Command::Convert { convert, ships } => {
            convert.spare(&ships.ships)?;
            convert.run(&ships.read(Lenient)?)
        }
        #[cfg(feature = "window")]
        Command::Edit { file } => crate::play::services::edit_ship(file.as_deref()).map(|()| true),
        #[cfg(not(feature = "window"))]
        Command::Edit { .. } => Err(report::no_window()),
    }
}
