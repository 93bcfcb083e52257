//! From a policy's action to a pilot's keys.

use glam::{IVec2, Vec2};
use serde::{Deserialize, Serialize};
use xpilot_formats::map::Team;
use xpilot_pilot::{Handling, Input, Key, Keys, PilotId, Viewport};

/// What a ship must be tuned to. It steers by pointer, a heading step to the pixel.
pub const HANDLING: Handling = Handling {
    power: 45.0,
    turn_speed: 64.0,
    turn_resistance: 0.0,
};

/// What a pilot must be shown.
pub const VIEWPORT: Viewport = Viewport {
    size: IVec2::splat(Viewport::MAX_SIDE),
    sparks: 0,
};

/// Heading steps a tick to the right.
const TURNS: [i16; 5] = [-12, -3, 0, 3, 12];
const FIRE: u8 = 1;
const SHIELD: u8 = 2;

/// Three choices: the turn, from hard left to hard right; the engine, off or on; and nothing, the
/// gun or the shield.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "[i64; 3]", into = "[i64; 3]")]
pub struct Action([u8; 3]);

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is no action: its turn is from 0 to 4, its thrust 0 or 1, and its gun from 0 to 2")]
pub struct ActionError([i64; 3]);

impl Action {
    /// How many values each choice has.
    pub const CHOICES: [i64; 3] = [TURNS.len() as i64, 2, 3];
    pub const NOTHING: Self = Self([2, 0, 0]);

    /// # Errors
    /// A choice is out of its range.
    #[inline]
    pub fn new(choices: [i64; 3]) -> Result<Self, ActionError> {
        match (0..3).all(|it| (0..Self::CHOICES[it]).contains(&choices[it])) {
            true => Ok(Self(choices.map(|it| it as u8))),
            false => Err(ActionError(choices)),
        }
    }
}

impl TryFrom<[i64; 3]> for Action {
    type Error = ActionError;

    fn try_from(choices: [i64; 3]) -> Result<Self, ActionError> {
        Self::new(choices)
    }
}

impl From<Action> for [i64; 3] {
    fn from(action: Action) -> Self {
        action.0.map(i64::from)
    }
}

/// One pilot's controls, which remember the keys that are held.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Helm {
    pub(crate) me: PilotId,
    pub(crate) team: Option<Team>,
    /// Where to go, in the tasks Land and Navigate. Without one, Land takes the nearest base.
    pub destination: Option<Vec2>,
    pub(crate) cues: Cues,
    held: Keys,
    /// The shield that a ship appears with comes down only after its key has been pressed.
    has_pressed_shield: bool,
}

/// What the last observation found, for the keys that work by themselves.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Cues {
    pub(crate) is_flying: bool,
    pub(crate) is_shielded: bool,
    pub(crate) wants_ball: bool,
    /// It is low on fuel, and by a station.
    pub(crate) wants_fuel: bool,
    pub(crate) is_refuelling: bool,
    /// Otherwise each shot takes a key press.
    pub(crate) gun_repeats: bool,
}

impl Helm {
    pub fn new(me: PilotId, team: Option<Team>) -> Self {
        Self {
            me,
            team,
            destination: None,
            cues: Cues::default(),
            held: Keys::NONE,
            has_pressed_shield: false,
        }
    }

    /// The answer to the last [observation](crate::Observer::observe). Send it in each tick until the next.
    pub fn input(&mut self, Action([turn, thrust, gun]): Action) -> Input {
        let (cues, held) = (self.cues, std::mem::take(&mut self.held));
        if !cues.is_flying {
            self.has_pressed_shield = false;
            return Input::default();
        }
        let shields = gun == SHIELD || (cues.is_shielded && !self.has_pressed_shield);
        let may_fire = !shields && (cues.gun_repeats || !held.contains(Key::FireShot));
        // A link to a station that has not come about, or has broken, needs a new press.
        let may_refuel = cues.is_refuelling || !held.contains(Key::Refuel);
        self.has_pressed_shield |= shields;
        self.held.set(Key::Thrust, thrust == 1);
        self.held.set(Key::Shield, shields);
        self.held.set(Key::FireShot, gun == FIRE && may_fire);
        self.held.set(Key::Refuel, cues.wants_fuel && may_refuel);
        self.held.set(Key::Connector, cues.wants_ball);
        Input {
            keys: self.held,
            pointer: TURNS[usize::from(turn)],
        }
    }
}
