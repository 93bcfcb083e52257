//! What the program, rather than the game, has to tell its pilot.

use glam::Vec2;
use xpilot_formats::map::Block;
use xpilot_pilot::Item;

use crate::Colour;

#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Guide<'a> {
    /// For the foot of the view. A narrow one leaves out the last.
    pub keys: &'a [KeyHint],
    /// A title and a line, for a sign that comes before all others.
    pub alarm: Option<(&'a str, &'a str)>,
    /// What to do now, shown below the HUD.
    pub advice: Option<&'a str>,
    /// Whether the advice points out a mistake.
    pub is_correction: bool,
    /// What the advice is about.
    pub item: Option<Item>,
    /// How the map is won: shown at the top of the view, or heading the help.
    pub goal: Option<&'a str>,
    /// These two are shown at the top of the view.
    pub offer: Option<&'a str>,
    pub warnings: &'a [String],
    /// Groups of keys under their headings. If there are any, they cover the game.
    pub help: &'a [(&'a str, Vec<KeyHint>)],
    /// How to leave the help, shown at its foot.
    pub help_footer: &'a str,
    /// The help for a game that goes on. It takes the score list's place, and leaves the view clear.
    pub help_page: &'a [HelpRow<'a>],
    /// A page of the help with pictures, and its title. It covers the game.
    pub legend: Option<(&'a str, &'a [LegendEntry])>,
    /// Names to write over places on the map.
    pub signposts: &'a [(Vec2, &'static str)],
    pub lesson: Option<&'a LessonCard>,
    /// In seconds: the lap that is being flown, and the pilot's best on this map.
    pub lap_time: Option<f32>,
    pub best_lap: Option<f32>,
    pub ghost: Option<GhostShip>,
}

/// How a lesson stands.
#[derive(Clone, Debug, PartialEq)]
pub struct LessonCard {
    pub title: String,
    pub done: usize,
    pub exercises: usize,
    pub seconds: f32,
    /// A line about the times to beat.
    pub targets: String,
    pub marker: Option<Marker>,
    /// Once it is passed.
    pub banner: Option<Banner>,
}

/// Large words, and a line under them.
#[derive(Clone, Debug, PartialEq)]
pub struct Banner {
    pub title: String,
    pub detail: String,
    pub colour: Colour,
}

/// A place that the pilot is to go or to point to, in the map's pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Marker {
    pub shape: MarkerShape,
    pub place: Vec2,
    /// Half a pad's width.
    pub radius: f32,
    /// From 0 to 1: how much of it is lit, while the pilot holds on.
    pub held: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MarkerShape {
    Ring,
    /// It lies under a ship that has landed at the place.
    Pad,
    Cross,
}

/// The pilot's own ship, as it flew its best lap.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GhostShip {
    pub position: Vec2,
    pub velocity: Vec2,
    /// In a heading's steps, as is the `turn` in a tick.
    pub heading: f32,
    pub turn: f32,
}

/// A picture, and what it stands for.
#[derive(Clone, Debug, PartialEq)]
pub struct LegendEntry {
    pub emblem: Emblem,
    pub name: &'static str,
    pub words: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Emblem {
    Item(Item),
    Block(Block),
    Ball,
    Mine,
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
