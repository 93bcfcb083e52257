//! The JSON that goes over a WebSocket beside the scene stream. `page/messages.js` has the same types.

use std::collections::BTreeMap;

use axum::extract::ws::Message;
use serde::{Deserialize, Serialize};
use xpilot_pilot::PilotId;
use xpilot_records::MapId;

use crate::keys::{KeyUse, Role};
use crate::pilot::{ButtonRow, Choice, Join, Stage};
use crate::settings::{Adjustment, Sheet};
use crate::steering::Turning;

/// A message with its number as an input, which the page gives to those that steer.
#[derive(Deserialize)]
pub(crate) struct Numbered {
    #[serde(flatten)]
    pub(crate) message: FromPage,
    pub(crate) input: Option<u32>,
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "camelCase")]
pub(crate) enum FromPage {
    /// First, and once.
    Join(Join),
    /// For the pilot's next life.
    Change(Choice),
    Screen(Screen),
    /// A [key](crate::keys::keysym), or the options of some [actions](crate::keys::actions).
    Press {
        key: String,
    },
    Release {
        key: String,
    },
    /// What each `code` types, as far as the page knows.
    Keymap {
        typed: BTreeMap<String, char>,
    },
    /// The text of the settings, after each `Welcome` and when another tab has changed it.
    Stored {
        text: String,
    },
    Adjust(Adjustment),
    /// The [excerpt](crate::records::Answer) for this map, and whether to offer the flight school.
    Records {
        text: String,
        offer: bool,
    },
    /// For a spectator.
    Follow {
        pilot: PilotId,
    },
    Menu {
        open: bool,
    },
    ReleaseAll,
    /// In pixels to the right, with the pilot's `pointerSpeed` counted in.
    Steer {
        by: f64,
    },
    /// The start of a line that is being typed.
    Draft {
        text: String,
    },
    Talk {
        text: String,
        /// Whatever stands before a colon is part of the text.
        #[serde(default)]
        everyone: bool,
    },
    /// How many frames the page has painted or passed over.
    Seen {
        frames: u64,
    },
}

#[derive(Clone, Copy, Debug, Deserialize)]
pub(crate) struct Screen {
    /// Of the canvas, in CSS pixels.
    pub(crate) size: [u16; 2],
    /// Whether the pilot has no keyboard.
    #[serde(default)]
    pub(crate) touch: bool,
    /// How high the page's own things reach at the foot of the side panel.
    #[serde(default)]
    pub(crate) foot: u16,
}

#[derive(Debug, Serialize)]
#[serde(
    tag = "type",
    rename_all = "camelCase",
    rename_all_fields = "camelCase"
)]
pub(crate) enum ToPage {
    /// First on each socket. Its form must never change, since pages of other versions read it.
    Edition {
        edition: &'static str,
    },
    Keys {
        uses: BTreeMap<String, KeyUse>,
        /// Of the keys and buttons that steer.
        roles: BTreeMap<String, Vec<Role>>,
        /// How much of the mouse's motion counts, in percent.
        pointer_speed: u16,
    },
    Settings(Sheet),
    /// The page is to send its records. In a race, they are to have the best lap of this map.
    Course {
        id: Option<MapId>,
    },
    /// New records, which the page is to have added to its own.
    Earned {
        text: String,
    },
    /// Only in the flight school.
    Lesson {
        stage: Option<Stage>,
    },
    /// The page is to begin a new visit: to that lesson, or else to the game.
    Go {
        lesson: Option<&'static str>,
    },
    /// The scene's side panel is so many CSS pixels wide, or 0 where it lies across the top.
    Panel {
        width: f32,
    },
    /// All that are of use now. A pilot with a keyboard gets only those for watching.
    Buttons {
        buttons: Vec<ButtonRow>,
    },
    /// Those whom a spectator can follow, by name. Nobody is `followed` while the action is.
    Pilots {
        pilots: Vec<(PilotId, String)>,
        followed: Option<PilotId>,
    },
    /// For a touch screen: how the map is won, and each button's label and use.
    Help {
        goal: &'static str,
        buttons: Vec<(&'static str, &'static str)>,
    },
    /// Before the first frame, and whenever it changes, if the page is to turn its own ship.
    Turning(Turning),
    Reading {
        /// The help is open, so the menu's key is to close that.
        help: bool,
        /// No frames come, and the page is not to take that for a fault.
        paused: bool,
    },
    Welcome {
        sounds: Sounds,
    },
    /// At first, and while the map changes. The next frame ends it.
    Connecting {
        queue: Option<u16>,
    },
    /// Before the first frame of each map.
    Map {
        name: String,
    },
    /// The whole message of the day.
    Motd {
        text: String,
    },
    /// The scene shows these too, but not for long, and not to a screen reader.
    Lines {
        lines: Vec<String>,
    },
    /// Who would get the draft, or why nobody would.
    Addressee {
        words: String,
        goes: bool,
    },
    /// Gives a line back, so that the pilot can mend it.
    Unsent {
        text: String,
        why: String,
        /// Whether it can be sent to everyone.
        doubtful: bool,
    },
    /// Each is a sound's number, its volume, and its place from left to right, in hundredths.
    Cues {
        cues: Vec<(usize, u8, i8)>,
    },
    /// Tells a page that the connection lives, when nothing else does.
    Heartbeat,
    Closed {
        why: String,
        /// Whether joining again could help.
        passing: bool,
        wants_password: bool,
    },
}

impl From<&ToPage> for Message {
    fn from(message: &ToPage) -> Self {
        Self::text(serde_json::to_string(message).expect("every map in it has texts for keys"))
    }
}

#[derive(Debug, Serialize)]
pub(crate) struct Sounds {
    pub(crate) rate: u32,
    /// Seconds for which a loop goes on without a cue.
    pub(crate) hold: f32,
    /// For each sound, whether it is one.
    pub(crate) loops: Vec<bool>,
}
