//! `xp-map render`.

use clap::Args;
use clap::builder::{PathBufValueParser, TypedValueParser};
use glam::Vec2;
use xpilot_formats::Diagnostic;
use xpilot_formats::map::Loaded;
use xpilot_scene::{Picture, Poster};

use crate::pictures::Destination;
use crate::report;

#[derive(Args)]
#[group(skip)]
pub(super) struct Render {
    /// The picture to write: FILE.svg, FILE.png, or - for SVG on standard output.
    #[arg(short, long, value_name = "FILE")]
    #[arg(value_parser = PathBufValueParser::new().try_map(Destination::parse))]
    output: Destination,
    /// The picture's longer side [default: the map's in the game, up to 2400].
    #[arg(long, value_name = "PIXELS")]
    #[arg(value_parser = clap::value_parser!(u32).range(64..=Picture::MAX_SIDE.into()))]
    size: Option<u32>,
    /// Show the gravity field with arrows.
    #[arg(long)]
    gravity: bool,
    /// Draw flat colours with no caption, 256 pixels long unless --size is given.
    #[arg(long, conflicts_with = "gravity")]
    thumbnail: bool,
}

impl Render {
    /// Draws what there is, and tells whether the map is free of errors.
    pub(super) fn run(&self, loaded: &Loaded) -> Result<bool, Diagnostic> {
        report::eprint(&loaded.diagnostics);
        if let Some(map) = &loaded.map {
            let mut poster = Poster::default();
            (poster.size, poster.gravity) = (self.size.map(|size| size as f32), self.gravity);
            self.output.write(&match self.thumbnail {
                true => Picture::thumbnail(map, Vec2::splat(poster.size.unwrap_or(256.0))),
                false => Picture::of_map(map, poster),
            })?;
        }
        Ok(!loaded.has_errors())
    }
}
