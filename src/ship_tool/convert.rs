//! `xp-ship convert`.

use std::ffi::OsString;
use std::fs;

use clap::{Args, ValueEnum};
use xpilot_formats::Diagnostic;
use xpilot_workshop::convert::{Format, convert};

use super::input::Checked;
use crate::files::Output;
use crate::report;

#[derive(Args)]
#[group(skip)]
pub(super) struct Convert {
    #[arg(long, value_name = "FORMAT")]
    to: To,
    #[command(flatten)]
    output: Output,
}

#[derive(Clone, Copy, ValueEnum)]
enum To {
    /// (shape: 15,0 ...)
    Long,
    /// (SH: 15,0 ...)
    Short,
    /// (3,1,2)(15,0)..., as XPilot 3.1 has it
    Old,
}

impl Convert {
    /// Only the chosen ships are written, so all else in a file that they came from would be lost.
    pub(super) fn spare(&self, inputs: &[OsString]) -> Result<(), Diagnostic> {
        let output = fs::canonicalize(&self.output.path).ok();
        let is_output = |input| output.is_some() && fs::canonicalize(input).ok() == output;
        if self.output.path.as_os_str() == "-" || !inputs.iter().any(is_output) {
            return Ok(());
        }
        let message = format!(
            "{} is the file being converted, and would lose all but the converted ships",
            self.output.path.display()
        );
        Err(Diagnostic::error("cannot-convert", message).with_help("write to another file"))
    }

    /// Writes a line for each ship that can be converted, and tells whether all could.
    pub(super) fn run(&self, ships: &[Checked]) -> Result<bool, Diagnostic> {
        let format = match self.to {
            To::Long => Format::Long,
            To::Short => Format::Short,
            To::Old => Format::Old,
        };
        let (mut lines, mut left_out) = (String::new(), 0);
        for checked in ships {
            report::eprint(checked.diagnostics());
            let converted = (checked.verdict.as_ref().ok()).map(|(ship, _)| convert(ship, format));
            left_out += usize::from(!matches!(converted, Some(Ok(_))));
            let mut losses = match converted {
                Some(Ok((line, losses))) => {
                    lines += &(line + "\n");
                    losses
                }
                Some(Err(error)) => vec![error],
                None => continue,
            };
            for loss in losses.iter_mut().filter(|_| ships.len() > 1) {
                loss.message = format!("{}: {}", checked.label(), loss.message);
            }
            report::eprint(&losses);
        }
        // The file might be the only copy of the ships that are left out.
        if left_out > 0 && self.output.path.as_os_str() != "-" {
            let message = format!(
                "{} is not written, since {left_out} of the ships cannot be converted",
                self.output.path.display()
            );
            let help = "mend them, choose with --name, or take the rest from standard output";
            return Err(Diagnostic::error("cannot-convert", message).with_help(help));
        }
        self.output.write(lines.as_bytes())?;
        Ok(left_out == 0)
    }
}
