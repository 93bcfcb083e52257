//! `xp-ship`, the ship author's tool.

mod check;
mod input;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{Parser, Subcommand};
use xpilot_formats::ship::Strictness;

use crate::report;

/// Works with XPilot ship shapes.
#[derive(Parser)]
#[command(name = "xp-ship", version)]
struct Arguments {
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
        /// A shape, a file of one or more ships, an .xpilotrc, or - for standard input.
        #[arg(value_name = "SHIP", required = true)]
        ships: Vec<OsString>,
    },
}

pub fn main() -> ExitCode {
    let Command::Check {
        json,
        strict,
        ships,
    } = Arguments::parse().command;
    let strictness = if strict {
        Strictness::Strict
    } else {
        Strictness::Lenient
    };
    let ships = ships.iter().flat_map(|ship| input::read(ship, strictness));
    match check::run(ships, json) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(error) => {
            report::eprint(&[error]);
            ExitCode::FAILURE
        }
    }
}
