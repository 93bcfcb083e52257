//! Writes the generated files of a release archive or a wheel, for the scripts in `packaging/`.

mod manuals;
mod notices;
mod page;

use std::fs;
use std::path::PathBuf;

use anyhow::Context;
use clap::Parser;

#[derive(Parser)]
struct Arguments {
    /// The top of the archive.
    folder: PathBuf,
    /// The man pages' date, as YYYY-MM-DD.
    date: String,
    /// The programs were built without the window.
    #[arg(long)]
    no_default_features: bool,
    /// The notices are for the Python wheel.
    #[arg(long)]
    wheel: bool,
}

fn main() -> anyhow::Result<()> {
    let arguments = Arguments::parse();
    let write = |name: &str, text: String| {
        let path = arguments.folder.join(name);
        (path.parent().map_or(Ok(()), fs::create_dir_all))
            .and_then(|()| fs::write(&path, text))
            .with_context(|| format!("cannot write {}", path.display()))
    };
    for page in manuals::all() {
        let name = format!("share/man/man6/{}.6", page.program());
        write(&name, page.render(&arguments.date))?;
    }
    let build: &[&str] = match (arguments.wheel, arguments.no_default_features) {
        (true, _) => &["--package=xpilot-python"],
        (false, true) => &["--package=xpilot", "--no-default-features"],
        (false, false) => &["--package=xpilot"],
    };
    let notices = notices::gather(build)?;
    write("notices/crates.txt", notices)
}
