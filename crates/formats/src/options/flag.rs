//! One word of a command line in XPilot's style.

use std::fmt;

use super::resolver::{EXPAND, MAP_DATA};
use super::{Kind, find, nearest};
use crate::Diagnostic;
use crate::findings::quoted;

/// `-name`, `+name`, `--name` or `--name=value`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Flag<'a> {
    word: &'a str,
    name: &'a str,
    attached: Option<&'a str>,
}

/// Without what follows `=`, which may be the password.
impl fmt::Debug for Flag<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Flag").field(&self.word).finish()
    }
}

impl<'a> Flag<'a> {
    /// `None` for a word that is no flag, such as a host's name.
    pub fn parse(word: &'a str) -> Option<Self> {
        let body = (word.strip_prefix("--")).or_else(|| word.strip_prefix(['-', '+']))?;
        let (name, attached) = body
            .split_once('=')
            .map_or((body, None), |(name, value)| (name, Some(value)));
        (!name.is_empty()).then_some(Self {
            word: &word[..word.len() - body.len() + name.len()],
            name,
            attached,
        })
    }

    /// As typed, without the sign.
    pub fn name(&self) -> &'a str {
        self.name
    }

    /// Whether it has this name, in any case.
    pub fn is(&self, name: &str) -> bool {
        self.name.eq_ignore_ascii_case(name)
    }

    /// Whether [`Layers::take_flag`](super::Layers::take_flag) knows it.
    pub fn is_server_option(&self) -> bool {
        find(self.name).is_some() || self.is(MAP_DATA) || self.is(EXPAND)
    }

    /// Its value: what follows `=`, or else the next word.
    ///
    /// # Errors
    /// The command line ends here.
    pub fn value(&self, rest: &mut impl Iterator<Item = String>) -> Result<String, Diagnostic> {
        (self.attached.map(str::to_owned))
            .or_else(|| rest.next())
            .ok_or_else(|| {
                let wanted = find(self.name).map_or(Kind::Text, |spec| spec.kind());
                let mut message = format!("{} needs a value", quoted(self.word));
                if wanted != Kind::Text {
                    message += &format!(": {}", wanted.wanted());
                }
                Diagnostic::error("missing-value", message)
            })
    }

    /// Its value as a switch: on for `-name`, off for `+name`, or what follows `=`.
    ///
    /// # Errors
    /// What follows `=` is neither yes nor no.
    pub fn switch(&self) -> Result<bool, Diagnostic> {
        let Some(text) = self.attached else {
            return Ok(!self.word.starts_with('+'));
        };
        super::value::switch(text).ok_or_else(|| {
            let message = format!(
                "{} takes yes or no, not {}",
                quoted(self.word),
                quoted(text)
            );
            Diagnostic::error("bad-value", message)
        })
    }

    /// The error for a flag that is neither a server option nor among the program's `own_flags`.
    pub fn unknown(&self, own_flags: &[&str]) -> Diagnostic {
        let names = [own_flags, &[MAP_DATA, EXPAND]].concat();
        let mut message = format!("unknown flag {}", quoted(self.word));
        if let Some(name) = nearest(self.name, &names) {
            let sign = &self.word[..self.word.len() - self.name.len()];
            message += &format!("; did you mean `{sign}{name}`?");
        }
        Diagnostic::error("unknown-flag", message).with_help("`-help` lists the flags")
    }
}
