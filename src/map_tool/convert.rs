//! `xp-map convert`.

use std::path::Path;

use clap::{Args, ValueEnum};
use xpilot_formats::Diagnostic;
use xpilot_formats::options::Layers;
use xpilot_workshop::polygons::Draft;
use xpilot_workshop::svg;

use crate::files::Output;
use crate::{maps, report};

#[derive(Args)]
#[group(skip)]
pub(super) struct Convert {
    #[command(flatten)]
    output: Output,
    /// What to write [default: what the ending of FILE says, and xp2 on standard output].
    #[arg(long, value_name = "FORMAT")]
    to: Option<Format>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Xp2,
    Svg,
}

impl Convert {
    /// Tells whether the map was free of errors. If not, nothing is written.
    pub(super) fn run(&self, map: &Path, layers: &Layers) -> Result<bool, Diagnostic> {
        let Some(format) = self.to.or_else(|| format_of(&self.output.path)) else {
            let message = format!(
                "cannot tell what to write from the name `{}`: it must end in .xp2 or .svg, since \
                 nothing is converted to a block map\n",
                xpilot_formats::printable(&self.output.path.to_string_lossy())
            );
            clap::Error::raw(clap::error::ErrorKind::InvalidValue, message).exit()
        };
        let found = maps::find(map)?;
        let (draft, diagnostics) = Draft::read(&found.source, &found.layers(layers));
        report::eprint(&diagnostics);
        let Some(draft) = draft else {
            return Ok(false);
        };
        let text = match format {
            Format::Xp2 => draft.to_xp2(),
            Format::Svg => svg::write(&draft),
        };
        self.output.write(text.as_bytes()).map(|()| true)
    }
}

fn format_of(path: &Path) -> Option<Format> {
    let name = path.to_string_lossy().to_lowercase();
    match name.trim_end_matches(".gz").rsplit('.').next()? {
        "xp2" | "-" => Some(Format::Xp2),
        "svg" => Some(Format::Svg),
        _ => None,
    }
}
