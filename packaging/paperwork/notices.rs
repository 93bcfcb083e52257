//! The licence notices of the crates and fonts inside the programs, from the crates' own files.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

const PREFACE: &str = "\
XPilot's programs are built with the Rust crates below, and epaint_default_fonts brings their fonts.
Each crate's source is at https://crates.io/crates/NAME. A text that several crates share stands once.
Code that comes with no licence text of its own is used under the Apache License 2.0.
The notices of Rust's standard library are in rust.html.
";
/// Has a folder for each crate that is published without its licence, with the text from its repository.
const SUPPLIED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/packaging/licences");
const NOTICE_NAMES: [&str; 5] = ["license", "licence", "copying", "copyright", "notice"];
/// Nothing in these folders is part of a program.
const UNUSED_FOLDERS: [&str; 3] = ["tests", "examples", "benches"];

#[derive(Deserialize)]
struct Metadata {
    packages: Vec<Package>,
}

#[derive(Deserialize)]
struct Package {
    name: String,
    version: String,
    /// Our own crates have none.
    source: Option<String>,
    license: Option<String>,
    authors: Vec<String>,
    manifest_path: PathBuf,
}

/// `build` has Cargo's flags for the package and its features.
pub(crate) fn gather(build: &[&str]) -> Result<String> {
    let mut list = String::new();
    let mut holders = BTreeMap::<String, Vec<String>>::new();
    for package in packages(build)? {
        let title = format!("{} {}", package.name, package.version);
        let licence = package.license.as_deref().unwrap_or("see its files");
        list += &format!("{title}: {licence}\n");
        for author in &package.authors {
            list += &format!("    {author}\n");
        }
        let folder = Some(Path::new(SUPPLIED).join(&package.name)).filter(|it| it.is_dir());
        let folder = folder.unwrap_or_else(|| package.manifest_path.with_file_name(""));
        let files = notices_in(&folder).with_context(|| format!("cannot search {title}"))?;
        // Unlike the others, this licence's text names no holder, so another crate's copy serves.
        let offers_apache = licence.split(" OR ").any(|choice| choice == "Apache-2.0");
        ensure!(
            offers_apache || !files.is_empty(),
            "{title} is under {licence}, but comes with no text of it"
        );
        for file in files {
            let text = String::from_utf8_lossy(&fs::read(&file)?).replace('\r', "");
            let name = file.strip_prefix(&folder)?.display();
            let names = holders.entry(text.trim_end().to_owned()).or_default();
            names.push(format!("{title}: {name}"));
        }
    }
    let mut texts = Vec::from_iter(holders.into_iter().map(|(text, names)| (names, text)));
    texts.sort();
    let rule = "=".repeat(80);
    let framed = |(names, text): (Vec<String>, String)| {
        format!("\n{rule}\n{}\n{rule}\n\n{text}\n", names.join("\n"))
    };
    let texts: String = texts.into_iter().map(framed).collect();
    Ok(format!("{PREFACE}\n{list}{texts}"))
}

/// Others' crates that the programs use on this platform. Only `cargo tree` knows which the features leave out.
fn packages(build: &[&str]) -> Result<Vec<Package>> {
    let flags = build.join(" ");
    let tree = cargo(&format!("tree --edges normal --prefix none {flags}"))?;
    let used: BTreeSet<_> = (tree.lines())
        .filter_map(|line| line.split(" (").next()?.split_once(" v"))
        .collect();
    let metadata = cargo("metadata --format-version 1 --filter-platform host-tuple")?;
    let Metadata { mut packages } = serde_json::from_str(&metadata)?;
    packages.retain(|it| used.contains(&(&*it.name, &*it.version)));
    ensure!(
        packages.len() == used.len(),
        "cargo's tree and metadata disagree"
    );
    packages.retain(|it| it.source.is_some());
    Ok(packages)
}

fn cargo(arguments: &str) -> Result<String> {
    let output = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()))
        .args(arguments.split_whitespace())
        .args(["--locked", "--color", "never"])
        .current_dir(env!("CARGO_MANIFEST_DIR"))
        .stderr(Stdio::inherit())
        .output()
        .context("cannot run cargo")?;
    ensure!(output.status.success(), "cargo {arguments} failed");
    Ok(String::from_utf8(output.stdout)?)
}

/// Licence files at any depth, since a crate may hold others' code, and the texts beside fonts.
fn notices_in(folder: &Path) -> Result<BTreeSet<PathBuf>> {
    let is_full_of_them = folder.ends_with("fonts") || folder.ends_with("LICENSES");
    let mut found = BTreeSet::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().to_lowercase();
        let is_notice = NOTICE_NAMES.iter().any(|it| name.contains(it)) && !name.ends_with(".rs");
        if entry.file_type()?.is_dir() {
            if !UNUSED_FOLDERS.contains(&&*name) {
                found.extend(notices_in(&entry.path())?);
            }
        } else if is_notice || is_full_of_them && name.ends_with(".txt") {
            found.insert(entry.path());
        }
    }
    Ok(found)
}
