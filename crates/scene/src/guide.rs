//! What the program, rather than the game, has to tell its pilot.

use xpilot_pilot::Item;

#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Guide<'a> {
    /// For the foot of the view. A narrow one leaves out the last.
    pub keys: &'a [KeyHint],
    /// A title and a line, for a sign that comes before all others.
    pub alarm: Option<(&'a str, &'a str)>,
    /// What to do now, shown below the HUD.
    pub advice: Option<&'a str>,
    /// What the advice is about.
    pub item: Option<Item>,
    /// How the map is won: shown at the top of the view, or heading the help.
    pub goal: Option<&'a str>,
    /// Shown at the top of the view.
    pub warnings: &'a [String],
    /// Groups of keys under their headings. If there are any, they cover the game.
    pub help: &'a [(&'a str, Vec<KeyHint>)],
    /// How to leave the help, shown at its foot.
    pub help_footer: &'a str,
    /// The help for a game that goes on. It takes the score list's place, and leaves the view clear.
    pub help_page: &'a [HelpRow<'a>],
}

/// One line of a page of the help.
#[derive(Clone, Debug, PartialEq)]
pub enum HelpRow<'a> {
    Heading(&'a str),
    Key(KeyHint),
}

/// Keys, and what they do.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct KeyHint {
    pub keys: String,
    pub does: &'static str,
    /// From 0 to 1.
    pub opacity: f32,
}

impl KeyHint {
    pub fn new(keys: String, does: &'static str) -> Self {
        Self {
            keys,
            does,
            opacity: 1.0,
        }
    }
}
