//! `xp-map`, the map author's tool.

mod check;
mod convert;
mod info;
mod new;
mod render;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Args, Parser, Subcommand};
use xpilot_formats::Diagnostic;
use xpilot_formats::map::Loaded;
use xpilot_formats::options::Layers;

use crate::{files, maps, report};

/// Works with XPilot maps: block maps (.xp), polygon maps (.xp2) and drawings of those (.svg).
#[derive(Parser)]
#[command(name = "xp-map", version)]
pub struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Says whether maps can be played, what would spoil a game, and how to mend it.
    #[command(after_help = "Exits with 0 if every map passes, 1 if not, and 2 for wrong usage.")]
    Check {
        /// Print one line of JSON for each map.
        #[arg(long)]
        json: bool,
        /// Fail on warnings too.
        #[arg(long)]
        strict: bool,
        #[command(flatten)]
        defaults: Defaults,
        /// A file, the name of a built-in map, or - for standard input. Also a FILE.lesson.
        #[arg(value_name = "MAP", required = true)]
        maps: Vec<PathBuf>,
    },
    /// Describes a map: its size, its mode, what stands on it and the options it sets.
    #[command(after_help = "Exits with 0, with 1 if the map has an error, and 2 for wrong usage.")]
    Info {
        /// Print one line of JSON, which includes a block map's grid.
        #[arg(long)]
        json: bool,
        #[command(flatten)]
        defaults: Defaults,
        /// A file, the name of a built-in map, or - for standard input.
        map: PathBuf,
    },
    /// Draws a map as SVG or PNG, with every symbol as the game draws it.
    #[command(after_help = "Example:\n  xp-map render citadel --gravity -o citadel.png")]
    Render {
        #[command(flatten)]
        render: render::Render,
        #[command(flatten)]
        defaults: Defaults,
        /// A file, the name of a built-in map, or - for standard input.
        map: PathBuf,
    },
    /// Turns a block map or an SVG drawing into a polygon map, or any map into a drawing.
    #[command(
        after_help = "Examples:\n  xp-map convert citadel -o citadel.svg\n  xp-map convert cave.svg -o cave.xp2"
    )]
    Convert {
        #[command(flatten)]
        convert: convert::Convert,
        #[command(flatten)]
        defaults: Defaults,
        /// A file, the name of a built-in map, or - for standard input.
        map: PathBuf,
    },
    /// Makes a map that is ready to play, from a seed.
    #[command(
        after_help = "Example:\n  xp-map new race --seed 7 -o seven.xp && xpilot -map seven.xp"
    )]
    New(new::New),
    /// Opens the editor for block maps. To edit a polygon map, convert it to SVG.
    Edit {
        /// The file to edit. If there is none of that name yet, saving makes it.
        file: Option<PathBuf>,
    },
}

#[derive(Args)]
struct Defaults {
    /// Add this file of options to the stock defaults, as a server would.
    #[arg(long = "defaults", value_name = "FILE")]
    file: Option<PathBuf>,
}

impl Defaults {
    fn layers(&self) -> Result<Layers, Diagnostic> {
        let mut layers = Layers::stock();
        if let Some(path) = &self.file {
            layers.set_defaults(files::read(path)?);
        }
        Ok(layers)
    }
}

pub fn main() -> ExitCode {
    report::exit(run(Arguments::parse().command))
}

/// Tells whether the input was sound.
fn run(command: Command) -> Result<bool, Diagnostic> {
    match command {
        Command::Check {
            json,
            strict,
            defaults,
            maps,
        } => check::run(&maps, &defaults.layers()?, json, strict),
        Command::Info {
            json,
            defaults,
            map,
        } => info::run(&open(&map, &defaults.layers()?), json),
        Command::Render {
            render,
            defaults,
            map,
        } => render.run(&open(&map, &defaults.layers()?).loaded),
        Command::Convert {
            convert,
            defaults,
            map,
        } => convert.run(&map, &defaults.layers()?),
        Command::New(new) => new.run(),
        #[cfg(feature = "window")]
        Command::Edit { file } => crate::play::services::edit_map(file.as_deref()).map(|()| true),
        #[cfg(not(feature = "window"))]
        Command::Edit { .. } => Err(report::no_window()),
    }
}

struct Opened {
    /// The file that was found, or else the name that was asked for. Safe to print.
    file: String,
    loaded: Loaded,
    /// What it was loaded with.
    layers: Layers,
}

impl Opened {
    fn diagnostics_as_json(&self) -> Vec<report::Json> {
        self.loaded.diagnostics.iter().map(Into::into).collect()
    }
}

fn open(name: &Path, layers: &Layers) -> Opened {
    match maps::find(name) {
        Ok(found) => Opened {
            file: found.source.name().to_owned(),
            loaded: found.load(layers),
            layers: found.layers(layers),
        },
        Err(error) => Opened {
            file: xpilot_formats::printable(&name.to_string_lossy()),
            loaded: error.into(),
            layers: layers.clone(),
        },
    }
}

/// `1 base`, `2 bases`; `None` for none.
fn counted(count: usize, noun: impl std::fmt::Display) -> Option<String> {
    (count > 0).then(|| xpilot_formats::counted(count, &noun.to_string()))
}
