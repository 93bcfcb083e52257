//! The buttons of a touch screen. Advice can name a control only by one of these, so whatever it
//! asks of a pilot with no keyboard is there to press.

use xpilot_client::controls::Action;
use xpilot_formats::Map;
use xpilot_formats::map::Mode;
use xpilot_pilot::Key;
use xpilot_scene::Situation;

use crate::kit::{Kit, item_for};

/// Where a button belongs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// Under the thumbs whenever the pilot has a ship.
    Pad,
    /// Beside the pad, while it is of use.
    Gear,
    /// In place of both, for one who has no ship to fly.
    Watching,
}

macro_rules! buttons {
    ($($place:ident: $($button:ident, $key:ident, $label:literal, $does:literal;)*,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum Button {
            $($($button,)*)*
        }

        impl Button {
            /// Within each place, the most useful come first.
            pub const ALL: &[Self] = &[$($(Self::$button,)*)*];

            fn row(self) -> (Place, Key, &'static str, &'static str) {
                match self {
                    $($(Self::$button => (Place::$place, Key::$key, $label, $does),)*)*
                }
            }
        }
    };
}

buttons! {
    Pad:
    Left, TurnLeft, "Left", "Turns the ship to the left.";
    Right, TurnRight, "Right", "Turns the ship to the right.";
    Shield, Shield, "Shield", "Hold it to stop shots. It burns fuel.";
    Fire, FireShot, "Fire", "Tap for a shot, or hold for a stream.";
    Thrust, Thrust, "Thrust", "Pushes the ship the way that it points.";,
    Gear:
    Refuel, Refuel, "Refuel", "Hold it near a red fuel station.";
    PickUpBall, Connector, "Pick up ball", "Hold it near a ball, and fly away until the line is solid. Never touch the treasure.";
    DropBall, DropBall, "Drop ball", "Lets go of the ball.";
    Missile, FireMissile, "Missile", "Follows the ship that you have locked.";
    Lock, LockClose, "Lock", "Locks on the nearest enemy.";
    Laser, FireLaser, "Laser", "Hold it to fire the laser.";
    DropMine, DropMine, "Drop mine", "Leaves a mine behind.";
    Ecm, Ecm, "ECM", "Blinds ships and confuses missiles.";
    Cloak, Cloak, "Cloak", "Hides the ship, or shows it again.";
    EmergencyShield, EmergencyShield, "Emergency shield", "A shield that burns no fuel, for a while.";
    EmergencyThrust, EmergencyThrust, "Emergency thrust", "Far more thrust, for a while.";
    Hyperjump, Hyperjump, "Hyperjump", "Takes the ship somewhere else.";
    Phasing, Phasing, "Phasing", "Lets the ship through walls for a moment.";
    Deflector, Deflector, "Deflector", "Pushes shots away while it is on.";
    Transporter, Transporter, "Transporter", "Robs a ship nearby.";
    HeatSeeker, FireHeat, "Heat seeker", "A missile that follows an engine's heat.";
    Torpedo, FireTorpedo, "Torpedo", "A missile that flies straight.";
    ThrowMine, DetachMine, "Throw mine", "Sends a mine the way that the ship moves.";
    Tractor, TractorBeam, "Tractor", "Hold it to pull the locked ship.";
    Pressor, PressorBeam, "Pressor", "Hold it to push the locked ship.";
    Autopilot, ToggleAutopilot, "Autopilot", "Makes the ship hover.";
    DropTank, TankDetach, "Drop tank", "Leaves a tank behind as a decoy.";
    DropItem, LoseItem, "Drop item", "Drops the item that is chosen.";
    Repair, Repair, "Repair", "Hold it near your team's target.";
    NextLock, LockNext, "Next lock", "Locks on the next ship.";
    Pause, Pause, "Pause", "Takes you out of the game, if you stand on your base.";
    SelfDestruct, SelfDestruct, "Self-destruct", "Blows up the ship after a countdown, and you get a new one.";,
    Watching:
    Previous, LockPrev, "Previous", "Follows the previous pilot.";
    Next, LockNext, "Next", "Follows the next pilot.";
    FollowAction, LockClose, "Action", "Follows whoever is most worth watching.";
    Join, FireShot, "Join", "Takes a base, or a place in the queue if the game is full.";
    LeaveQueue, Shield, "Leave queue", "Gives up your place, and goes on watching.";
    Resume, Pause, "Resume", "Ends your pause.";,
}

/// A button that is of use now.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Offer {
    pub button: Button,
    /// How many of its item are aboard.
    pub count: Option<u8>,
    /// The advice on the screen names it.
    pub is_advised: bool,
}

impl Button {
    pub fn place(self) -> Place {
        self.row().0
    }

    /// What to give [`Cockpit::press_action`](crate::Cockpit::press_action).
    pub fn action(self) -> Action {
        Action::Game(self.row().1)
    }

    pub fn label(self) -> &'static str {
        self.row().2
    }

    /// Its line in the help.
    pub fn does(self) -> &'static str {
        self.row().3
    }

    fn is_of_use(self, situation: &Situation, map: &Map, kit: &Kit) -> bool {
        let (view, hud) = (situation.view, &situation.view.hud);
        let watching = situation.watching;
        if (self.place() == Place::Watching) != (hud.paused || hud.game_over || watching.is_some())
        {
            return false;
        }
        let is_towing = || (view.balls.iter()).any(|ball| ball.towed_by == Some(situation.me));
        match self {
            Self::Refuel => !map.fuel_stations().is_empty(),
            Self::PickUpBall => kit.has_balls && !is_towing(),
            Self::DropBall => is_towing(),
            Self::Repair => map.mode() == Mode::Teams && !map.targets().is_empty(),
            Self::Lock | Self::NextLock => situation.players.len() > 1,
            Self::DropItem => hud.selected_item.is_some(),
            Self::FollowAction => watching.is_some(),
            Self::Join => watching.is_some_and(|it| !it.wants_to_play),
            Self::LeaveQueue => watching.is_some_and(|it| it.wants_to_play),
            Self::Resume => hud.paused && watching.is_none(),
            _ => kit.lacks_for(self.row().1, hud).is_none(),
        }
    }
}

/// Those that are of use or `advised`, in the table's order.
pub(crate) fn offers(
    situation: &Situation,
    map: &Map,
    kit: &Kit,
    advised: &[Button],
) -> Vec<Offer> {
    let offer = |&button: &Button| {
        let is_advised = advised.contains(&button);
        let count = item_for(button.row().1).map(|item| situation.view.hud.items[item]);
        (is_advised || button.is_of_use(situation, map, kit)).then_some(Offer {
            button,
            count: count.filter(|&count| count > 0),
            is_advised,
        })
    };
    Button::ALL.iter().filter_map(offer).collect()
}
