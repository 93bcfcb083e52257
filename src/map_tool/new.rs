//! `xp-map new`.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::error::ErrorKind;
use clap::{Args, Error};
use glam::IVec2;
use xpilot_formats::Diagnostic;
use xpilot_workshop::generate::{Kind, Plan, any_seed};

use crate::files::Output;

#[derive(Args)]
pub(super) struct New {
    /// A dogfight in caves, a ball game for two teams, or a race.
    #[arg(default_value = "cave", value_parser = kinds())]
    kind: Kind,
    /// The same seed gives the same map [default: any; the map's first line has it].
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// In blocks, from 60x40 to 900x900 [default: what suits the kind].
    #[arg(long, value_name = "WxH", value_parser = size)]
    size: Option<IVec2>,
    /// From 2 to 32 [default: 8].
    #[arg(long, value_name = "N")]
    bases: Option<usize>,
    #[command(flatten)]
    output: Output,
}

fn kinds() -> impl TypedValueParser<Value = Kind> {
    PossibleValuesParser::new(Kind::ALL.map(Kind::name)).try_map(|name| {
        let mut kinds = Kind::ALL.into_iter();
        kinds.find(|kind| kind.name() == name).ok_or("no such kind")
    })
}

fn size(text: &str) -> Result<IVec2, &'static str> {
    let sides = text.split_once(['x', 'X']);
    let size = sides.and_then(|(x, y)| Some(IVec2::new(x.parse().ok()?, y.parse().ok()?)));
    size.ok_or("give a width and a height, such as 120x80")
}

impl New {
    pub(super) fn run(&self) -> Result<bool, Diagnostic> {
        let mut plan = Plan::new(self.kind, self.seed.unwrap_or_else(any_seed));
        plan.size = self.size.unwrap_or(plan.size);
        plan.bases = self.bases.unwrap_or(plan.bases);
        let text = (plan.map_text()).unwrap_or_else(|cause| {
            Error::raw(ErrorKind::InvalidValue, format!("{cause}\n")).exit()
        });
        self.output.write(text.as_bytes())?;
        Ok(true)
    }
}
