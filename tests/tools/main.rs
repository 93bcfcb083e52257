//! The authors' tools, as their users run them.
#![cfg(test)]

mod game;
mod manuals;
mod map_check;
mod map_convert;
mod map_gravity;
mod map_new;
mod map_render;
mod mapmapper;
mod ship_check;
mod ship_show;

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};

use serde_json::Value;

struct Run {
    status: i32,
    out: String,
    err: String,
}

impl Run {
    fn of(mut child: Child, input: &str) -> Self {
        // A program may end without reading its input.
        let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
        let output = child.wait_with_output().unwrap();
        Self {
            status: output.status.code().unwrap(),
            out: String::from_utf8(output.stdout).unwrap(),
            err: String::from_utf8(output.stderr).unwrap(),
        }
    }

    fn json(&self) -> Vec<Value> {
        self.out.lines().map(|line| line.parse().unwrap()).collect()
    }

    /// Of each line of JSON.
    fn field(&self, name: &str) -> Value {
        self.json().iter().map(|line| line[name].clone()).collect()
    }
}

fn program(name: &str) -> Command {
    let mut command = Command::new(match name {
        "xp-map" => env!("CARGO_BIN_EXE_xp-map"),
        "xp-ship" => env!("CARGO_BIN_EXE_xp-ship"),
        "mapmapper" => env!("CARGO_BIN_EXE_mapmapper"),
        _ => panic!("{name} is none of the tools"),
    });
    command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    command
}

/// A folder to work in.
struct Desk(tempfile::TempDir);

impl Desk {
    fn with(files: &[(&str, &str)]) -> Self {
        let desk = Self(tempfile::tempdir().unwrap());
        for (name, text) in files {
            fs::write(desk.path(name), text).unwrap();
        }
        desk
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// A PNG's width and height.
    fn png_size(&self, name: &str) -> [u32; 2] {
        let bytes = fs::read(self.path(name)).unwrap();
        assert!(bytes.starts_with(b"\x89PNG"));
        [4, 5].map(|word| u32::from_be_bytes(bytes.as_chunks().0[word]))
    }

    /// Of a shell's syntax, `line` may use single quotes.
    fn command(&self, line: &str) -> Command {
        let mut words = line
            .split('\'')
            .enumerate()
            .flat_map(|(n, part)| match n % 2 {
                0 => part.split_whitespace().collect(),
                _ => vec![part],
            });
        let mut command = program(words.next().unwrap());
        command.args(words).current_dir(&self.0);
        command
    }

    fn run_reading(&self, line: &str, input: &str) -> Run {
        Run::of(self.command(line).spawn().unwrap(), input)
    }

    fn run(&self, line: &str) -> Run {
        self.run_reading(line, "")
    }
}
