//! Talk macros: chat lines with `#` codes, each sent by one key.

use std::iter::Peekable;
use std::str::{Chars, FromStr};

use xpilot_pilot::Player;

/// A macro's text, understood.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Macro(Vec<Piece>);

#[derive(Clone, Debug, PartialEq, Eq)]
enum Piece {
    Letter(char),
    Own(Fact),
    Locked(Fact),
    Random(Vec<Macro>),
    /// With `=`, `<` or `>`: two values, the text if that holds, and perhaps the text if not.
    Compare(char, Vec<Macro>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Fact {
    Name,
    Score,
    Team,
    Lives,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum MacroError {
    #[error("it is longer than {} characters", Macro::LONGEST)]
    TooLong,
    #[error("`#{0}` is no code; `##` gives a `#`")]
    UnknownCode(String),
    #[error("`#{0}` needs its fields in brackets, as in `#{0}[a|b|c]`")]
    NoBrackets(char),
    #[error("`#{0}` needs three or four fields")]
    FieldCount(char),
    #[error("macros do not read files")]
    File,
}

impl FromStr for Macro {
    type Err = MacroError;

    fn from_str(text: &str) -> Result<Self, MacroError> {
        // This also bounds how deep the fields nest.
        if text.chars().count() > Self::LONGEST {
            return Err(MacroError::TooLong);
        }
        Self::read(&mut text.chars().peekable(), &[])
    }
}

impl Macro {
    pub const COUNT: usize = 20;
    /// In characters.
    pub const LONGEST: usize = 400;

    /// The lines to send. There are none if it speaks of a locked ship and there is none.
    /// `choose` gives a random number below its argument.
    pub fn expand(
        &self,
        me: &Player,
        locked: Option<&Player>,
        choose: &mut impl FnMut(usize) -> usize,
    ) -> Vec<String> {
        let text = self.text(me, locked, choose).unwrap_or_default();
        let lines = text.lines().filter(|line| !line.trim().is_empty());
        // Chat takes `2:3 enemies` for a score, and would tell everyone what `#t:` meant for the team.
        let team = format!("{}:", Fact::Team.of(me));
        let spaced = |line: &str| match line.strip_prefix(&team).filter(|_| me.team.is_some()) {
            Some(rest) if rest.starts_with(|c: char| c.is_ascii_digit()) => {
                format!("{team} {rest}")
            }
            _ => line.to_owned(),
        };
        lines.map(spaced).collect()
    }

    fn text(
        &self,
        me: &Player,
        locked: Option<&Player>,
        choose: &mut impl FnMut(usize) -> usize,
    ) -> Option<String> {
        let piece = |piece: &Piece| match piece {
            Piece::Letter(letter) => Some(letter.to_string()),
            Piece::Own(fact) => Some(fact.of(me)),
            Piece::Locked(fact) => Some(fact.of(locked?)),
            Piece::Random(fields) => fields.get(choose(fields.len()))?.text(me, locked, choose),
            Piece::Compare(sign, fields) => {
                let left = fields[0].text(me, locked, choose)?;
                let right = fields[1].text(me, locked, choose)?;
                let number = |text: &str| text.trim().parse().unwrap_or(0.0_f64);
                let holds = match sign {
                    '<' => number(&left) < number(&right),
                    '>' => number(&left) > number(&right),
                    _ => left == right,
                };
                let chosen = fields.get(if holds { 2 } else { 3 });
                chosen.map_or(Some(String::new()), |it| it.text(me, locked, choose))
            }
        };
        self.0.iter().map(piece).collect()
    }

    /// Up to the first of `ends`, which is left unread.
    fn read(text: &mut Peekable<Chars>, ends: &[char]) -> Result<Self, MacroError> {
        let mut pieces = Vec::new();
        while let Some(letter) = text.next_if(|letter| !ends.contains(letter)) {
            pieces.push(match letter {
                '#' => Self::code(text)?,
                _ => Piece::Letter(letter),
            });
        }
        Ok(Self(pieces))
    }

    fn code(text: &mut Peekable<Chars>) -> Result<Piece, MacroError> {
        let Some(code) = text.next() else {
            return Ok(Piece::Letter('#'));
        };
        Ok(match code {
            '#' => Piece::Letter('#'),
            'n' => Piece::Letter('\n'),
            // Other pilots have no need to know where the home folder is.
            'h' => Piece::Letter('~'),
            't' => Piece::Own(Fact::Team),
            's' => Piece::Own(Fact::read(code, text.next())?),
            'l' => Piece::Locked(Fact::read(code, text.next())?),
            'r' => Piece::Random(Self::fields(code, text)?),
            '=' | '<' | '>' => match Self::fields(code, text)? {
                fields if matches!(fields.len(), 3 | 4) => Piece::Compare(code, fields),
                _ => return Err(MacroError::FieldCount(code)),
            },
            'f' => return Err(MacroError::File),
            _ => return Err(MacroError::UnknownCode(code.to_string())),
        })
    }

    fn fields(code: char, text: &mut Peekable<Chars>) -> Result<Vec<Self>, MacroError> {
        text.next_if_eq(&'[').ok_or(MacroError::NoBrackets(code))?;
        let mut fields = Vec::new();
        loop {
            fields.push(Self::read(text, &['|', ']'])?);
            if text.next().ok_or(MacroError::NoBrackets(code))? == ']' {
                return Ok(fields);
            }
        }
    }
}

impl Fact {
    fn read(code: char, letter: Option<char>) -> Result<Self, MacroError> {
        match letter {
            Some('n') => Ok(Self::Name),
            Some('s') => Ok(Self::Score),
            Some('t') => Ok(Self::Team),
            Some('l') => Ok(Self::Lives),
            _ => Err(MacroError::UnknownCode(
                [code].into_iter().chain(letter).collect(),
            )),
        }
    }

    fn of(self, player: &Player) -> String {
        match self {
            Self::Name => player.nick.clone(),
            Self::Score => format!("{:.0}", player.standing.score),
            Self::Team => player.team.map(|team| team.to_string()).unwrap_or_default(),
            Self::Lives => player.standing.lives.to_string(),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use xpilot_formats::map::Team;
    use xpilot_pilot::PilotId;

    use super::*;

    fn expand(text: &str, has_lock: bool) -> Vec<String> {
        let mut me = Player::new(PilotId(1), "Ace", Team::new(2), Arc::default());
        (me.standing.score, me.standing.lives) = (12.4, 3);
        let foe = Player::new(PilotId(2), "Bo#n]", None, Arc::default());
        let last = &mut |count| count - 1;
        text.parse::<Macro>()
            .unwrap()
            .expand(&me, has_lock.then_some(&foe), last)
    }

    #[test]
    fn codes_expand_and_nest() {
        for (text, lines) in [
            ("#t:*** BALL - #ln ***", &["2:*** BALL - Bo#n] ***"][..]),
            ("#sn has #ss#n#sl|[#lt] ## #", &["Ace has 12", "3|[] # #"]),
            ("#r[a|b|#r[c|#sn]]!", &["Ace!"]),
            (
                "#>[#ss|9|rich|poor] #<[#ss|9|poor]#=[#st|2|two]",
                &["rich two"],
            ),
            ("#t:#sl left#n1:0", &["2: 3 left", "1:0"]),
            ("#n#n", &[]),
        ] {
            assert_eq!(expand(text, true), lines);
        }
        assert!(expand("get #ln", false).is_empty());
    }

    #[test]
    fn mistakes_are_named() {
        for (text, error) in [
            ("#x", MacroError::UnknownCode("x".into())),
            ("#sq", MacroError::UnknownCode("sq".into())),
            ("#r[a|b", MacroError::NoBrackets('r')),
            ("#=[a|b]", MacroError::FieldCount('=')),
            ("#f[#h/taunts]", MacroError::File),
            (&"#r[".repeat(200), MacroError::TooLong),
        ] {
            assert_eq!(text.parse::<Macro>(), Err(error));
        }
    }
}
