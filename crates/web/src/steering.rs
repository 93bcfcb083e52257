//! What a page needs to turn its own ship before the server has. `page/steering.js` uses it.
//!
//! A ship's turning is linear, so the page can add up what each input does from two tables. They
//! are made by the flight model itself.

use std::collections::VecDeque;
use std::time::Instant;

use glam::IVec2;
use serde::Serialize;
use xpilot_client::Game;
use xpilot_formats::Ship;
use xpilot_motion::{Craft, Movement, Surface};
use xpilot_pilot::{Handling, Heading, Key, Keys, Pace};

/// In steps. The page takes a longer turn to go on as the table ends.
const LONGEST_TABLE: usize = 64;
/// In heading steps: how far round a wall is looked for.
const FARTHEST_WALL: i32 = 32;

/// How far an input has turned a ship after each step, in whole turns to the left.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Turning {
    /// In milliseconds.
    step: f32,
    /// For a key that stays down.
    held: Vec<f32>,
    /// For a push of 1 from the pointer.
    pushed: Vec<f32>,
    /// The push of a move to the left, which lies between the next two.
    per_pixel: f32,
    least: f32,
    most: f32,
}

impl Turning {
    pub(crate) fn new(handling: Handling, pace: Pace, movement: Movement, tick_rate: f32) -> Self {
        let at_rest = Craft::new(&Ship::default(), IVec2::ZERO, Heading::UP, 1.0);
        let (mut held, mut pushed) = (at_rest, at_rest);
        held.steer_by_keys(Keys::from_iter([Key::TurnLeft]), handling);
        pushed.turn_rate = 1.0;
        let push = |pixels: i16| {
            let mut craft = at_rest;
            craft.steer_by_pointer(-pixels, handling);
            craft.turn_rate
        };
        let (least, most) = (push(1), push(i16::MAX));
        // A move whose push lies between the limits shows what one pixel adds.
        let pixels = (1..15).map(|power| 1 << power).find(|&it| push(it) > least);
        Self {
            step: 1000.0 * pace.share() / tick_rate,
            held: table(held, handling, pace, movement),
            pushed: table(pushed, handling, pace, movement),
            per_pixel: pixels.map_or(0.0, |it| push(it) / f32::from(it)),
            least,
            most,
        }
    }
}

/// It ends once the turn in a step no longer changes.
fn table(mut craft: Craft, handling: Handling, pace: Pace, movement: Movement) -> Vec<f32> {
    let (mut table, mut sum, mut last_turn) = (vec![0.0], 0.0, 0.0);
    while table.len() <= LONGEST_TABLE {
        let turn = craft.free_turn(handling, pace, movement) / Heading::STEPS as f32;
        sum += turn;
        table.push(sum);
        if (turn - std::mem::replace(&mut last_turn, turn)).abs() <= 1e-4 * sum {
            break;
        }
    }
    table
}

/// The pilot's ship as the server has it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ShipStatus {
    /// In heading steps, with its fraction. Rounding would rock a nose that has stopped.
    pub(crate) heading: f32,
    /// The heading steps that it can turn to the left and to the right, if a wall is in the way.
    pub(crate) room: [Option<u8>; 2],
    pub(crate) is_thrusting: bool,
}

impl ShipStatus {
    /// `None` unless the pilot's keys fly it.
    pub(crate) fn of(game: &Game) -> Option<Self> {
        let ((craft, controls), shape) = (game.own_craft()?, &game.player(game.me)?.ship);
        let stops = |surface| {
            !controls.phased && !matches!(surface, Surface::Wormhole(_) | Surface::BallTarget(_))
        };
        let (space, physics) = game.flight_model()?;
        let walls = space.walls(stops);
        let room = |side: i32| craft.room_to_turn(side * FARTHEST_WALL, shape, physics, &walls);
        Some(Self {
            heading: craft.fine_heading,
            room: [1, -1].map(room),
            is_thrusting: controls.thrusting,
        })
    }
}

/// The last of the page's inputs that a frame shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Applied {
    pub(crate) input: u32,
    /// How many steps it has been at work for.
    pub(crate) steps: u32,
}

/// Follows a page's inputs to the server.
#[derive(Default)]
pub(crate) struct Inputs {
    waiting: VecDeque<Input>,
    /// With the number of the last step that did without it.
    last: Option<(Input, u64)>,
    /// That of the latest view.
    step: u64,
}

#[derive(Clone, Copy)]
struct Input {
    page_number: u32,
    client_number: u32,
    sent: Instant,
}

impl Inputs {
    pub(crate) fn add(&mut self, now: Instant, page_number: u32, client_number: u32) {
        self.waiting.push_back(Input {
            page_number,
            client_number,
            sent: now,
        });
    }

    /// For a new connection to the server, which begins with the keys that are held.
    pub(crate) fn start_again(&mut self) {
        self.last = self.waiting.pop_back().map(|it| (it, 0)).or(self.last);
        self.waiting.clear();
    }

    /// To be given each new view.
    pub(crate) fn follow(&mut self, game: &Game) -> Applied {
        let (pace, step) = (game.view.step.pace(), game.view.steps());
        let last_step = std::mem::replace(&mut self.step, step);
        // The server is beside us, so the clock tells which of the steps since the last view took it.
        let by_the_clock = |input: Input| {
            let age = game.view_arrived.saturating_duration_since(input.sent);
            (age.as_secs_f32() * game.tick_rate / pace.share()) as u64 + 1
        };
        while let Some(input) =
            (self.waiting).pop_front_if(|it| it.client_number <= game.applied_input)
        {
            let before = step.saturating_sub(by_the_clock(input)).max(last_step);
            self.last = Some((input, before));
        }
        self.last.map_or_else(Applied::default, |(input, before)| {
            // Counting is exact, but the page goes by its clock, and a busy server loses steps.
            let about = by_the_clock(input);
            let steps = step.saturating_sub(before).clamp(about - 1, about + 1);
            Applied {
                input: input.page_number,
                steps: steps.max(1) as u32,
            }
        })
    }
}
