//! The buttons of a touch screen. Advice can name a control only by one of these, so whatever it
//! asks of a pilot with no keyboard is there to press.

use xpilot_client::controls::Action;
use xpilot_formats::Map;
use xpilot_formats::map::Mode;
use xpilot_pilot::{Hud, Item, Key, Meter};
use xpilot_scene::Situation;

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
    PickUpBall, Connector, "Pick up ball", "Hold it near a ball, and fly away until the line is solid.";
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

    fn is_of_use(self, situation: &Situation, map: &Map, has_balls: bool) -> bool {
        let (view, hud) = (situation.view, &situation.view.hud);
        if (self.place() == Place::Watching) != (hud.paused || hud.game_over) {
            return false;
        }
        let is_towing = || (view.balls.iter()).any(|ball| ball.towed_by == Some(situation.me));
        match self {
            Self::Refuel => !map.fuel_stations().is_empty(),
            Self::PickUpBall => has_balls && !is_towing(),
            Self::DropBall => is_towing(),
            Self::Repair => map.mode() == Mode::Teams && !map.targets().is_empty(),
            Self::Lock | Self::NextLock => situation.players.len() > 1,
            Self::DropItem => hud.selected_item.is_some(),
            Self::Resume => hud.paused,
            _ => item_for(self.row().1).is_none_or(|item| is_aboard(item, hud)),
        }
    }
}

/// Those that are of use or `advised`, in the table's order.
pub(crate) fn offers(
    situation: &Situation,
    map: &Map,
    has_balls: bool,
    advised: &[Button],
) -> Vec<Offer> {
    let offer = |&button: &Button| {
        let is_advised = advised.contains(&button);
        let count = item_for(button.row().1).map(|item| situation.view.hud.items[item]);
        (is_advised || button.is_of_use(situation, map, has_balls)).then_some(Offer {
            button,
            count: count.filter(|&count| count > 0),
            is_advised,
        })
    };
    Button::ALL.iter().filter_map(offer).collect()
}

/// What a key cannot work without.
pub(crate) fn item_for(key: Key) -> Option<Item> {
    Some(match key {
        Key::FireMissile | Key::FireHeat | Key::FireTorpedo => Item::Missile,
        Key::DropMine | Key::DetachMine => Item::Mine,
        Key::TractorBeam | Key::PressorBeam => Item::TractorBeam,
        Key::TankDetach | Key::TankNext | Key::TankPrev => Item::Tank,
        Key::FireLaser => Item::Laser,
        Key::Ecm => Item::Ecm,
        Key::Cloak => Item::Cloak,
        Key::Transporter => Item::Transporter,
        Key::Deflector => Item::Deflector,
        Key::Phasing => Item::Phasing,
        Key::Hyperjump => Item::Hyperjump,
        Key::EmergencyThrust => Item::EmergencyThrust,
        Key::EmergencyShield => Item::EmergencyShield,
        Key::ToggleAutopilot => Item::Autopilot,
        _ => return None,
    })
}

/// One that runs on a charge counts until that is spent.
pub(crate) fn is_aboard(item: Item, hud: &Hud) -> bool {
    let meter = match item {
        Item::EmergencyThrust => Some(Meter::EmergencyThrust),
        Item::EmergencyShield => Some(Meter::EmergencyShield),
        Item::Phasing => Some(Meter::Phasing),
        _ => None,
    };
    hud.items[item] > 0 || hud.countdowns.iter().any(|it| Some(it.meter) == meter)
}
