//! A ship's shape as it travels.

use xpilot_formats::Ship;

use crate::Dialect;
use crate::codec::{Charset::Latin1, Get, LONG, Put, Result};
use crate::dialect::since;

/// `S ship`, and in later versions `S ship continued`. It has not been checked.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ShipText([String; 2]);

impl ShipText {
    /// In the format that the peer knows.
    pub fn new(ship: &Ship, dialect: Dialect) -> Self {
        Self(if dialect.has(since::KEYWORD_SHIPS) {
            ship.to_wire()
        } else {
            [ship.to_old(), String::new()]
        })
    }

    pub fn joined(&self) -> String {
        self.0.concat()
    }

    pub(crate) fn write(&self, out: &mut Vec<u8>, dialect: Dialect) {
        for text in &self.0[..strings(dialect)] {
            out.put_text(text, LONG, Latin1);
        }
    }

    pub(crate) fn read(input: &mut &[u8], dialect: Dialect) -> Result<Self> {
        let mut texts = [String::new(), String::new()];
        for text in &mut texts[..strings(dialect)] {
            *text = input.get_text(LONG, Latin1)?;
        }
        Ok(Self(texts))
    }
}

fn strings(dialect: Dialect) -> usize {
    if dialect.has(since::SECOND_SHIP_STRING) {
        2
    } else {
        1
    }
}
