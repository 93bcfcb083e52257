//! What a key can do, and the keys that do it until the pilot says otherwise.

use xpilot_pilot::{Control, Handling, Key};

use Action::*;

/// Something that a key can be bound to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Action {
    /// The server hears of it. All the others are the client's own affair.
    Game(Key),
    Increase(Control),
    Decrease(Control),
    Talk,
    Menu,
    /// Mouse steering on or off.
    PointerControl,
    /// Whether the score list shows nicks, or users and hosts.
    IdMode,
    ToggleOwnedItems,
    ToggleMessages,
    PrintMessages,
}

impl Action {
    /// Each action, with the name of the option that binds it, such as `keyThrust`.
    pub fn options() -> impl Iterator<Item = (&'static str, Self)> {
        TABLE.iter().map(|&(name, action, ..)| (name, action))
    }

    /// The setting that this action changes, and its new value.
    pub fn tuning(self, mut handling: Handling) -> Option<(Control, f32)> {
        let (control, factor) = match self {
            Increase(Control::Power) => (Control::Power, 1.1),
            Decrease(Control::Power) => (Control::Power, 0.9),
            Increase(control) => (control, 1.05),
            Decrease(control) => (control, 0.95),
            _ => return None,
        };
        handling.set(control, handling.get(control) * factor);
        Some((control, handling.get(control)))
    }
}

/// The option, the action, the keys that it has always had, and those that are new to it here.
/// The keypad's digits count as new, since they were dead on a PC.
pub(super) const TABLE: &[(&str, Action, &str, &str)] = &[
    ("keyTurnLeft", Game(Key::TurnLeft), "a", "Left"),
    ("keyTurnRight", Game(Key::TurnRight), "s", "Right"),
    ("keyThrust", Game(Key::Thrust), "Shift_R Shift_L", "Up"),
    ("keyFireShot", Game(Key::FireShot), "Return Linefeed", ""),
    ("keyShield", Game(Key::Shield), "space Caps_Lock", "Down"),
    ("keyFireMissile", Game(Key::FireMissile), "backslash", ""),
    ("keyFireTorpedo", Game(Key::FireTorpedo), "apostrophe", ""),
    ("keyFireHeat", Game(Key::FireHeat), "semicolon", ""),
    ("keyFireLaser", Game(Key::FireLaser), "slash", ""),
    ("keyDropMine", Game(Key::DropMine), "Tab", ""),
    ("keyDetachMine", Game(Key::DetachMine), "bracketright", ""),
    ("keyDetonateMines", Game(Key::DetonateMines), "equal", ""),
    ("keyLockClose", Game(Key::LockClose), "Select", "y"),
    ("keyLockNextClose", Game(Key::LockNextClose), "", "Insert"),
    ("keyLockNext", Game(Key::LockNext), "Next", ""),
    ("keyLockPrev", Game(Key::LockPrev), "Prior", ""),
    ("keyLoadLock1", Game(Key::LoadLock1), "5", ""),
    ("keyLoadLock2", Game(Key::LoadLock2), "6", ""),
    ("keyLoadLock3", Game(Key::LoadLock3), "7", ""),
    ("keyLoadLock4", Game(Key::LoadLock4), "8", ""),
    ("keyRefuel", Game(Key::Refuel), "f Control_L Control_R", ""),
    ("keyRepair", Game(Key::Repair), "f", ""),
    ("keyConnector", Game(Key::Connector), "Control_L", ""),
    ("keyDropBall", Game(Key::DropBall), "d", ""),
    ("keyTankNext", Game(Key::TankNext), "e", ""),
    ("keyTankPrev", Game(Key::TankPrev), "w", ""),
    ("keyTankDetach", Game(Key::TankDetach), "r", ""),
    ("keyCloak", Game(Key::Cloak), "Delete BackSpace", ""),
    ("keyEcm", Game(Key::Ecm), "bracketleft", ""),
    ("keyTransporter", Game(Key::Transporter), "t", ""),
    ("keyTractorBeam", Game(Key::TractorBeam), "comma", ""),
    ("keyPressorBeam", Game(Key::PressorBeam), "period", ""),
    ("keyEmergencyThrust", Game(Key::EmergencyThrust), "j", ""),
    ("keyEmergencyShield", Game(Key::EmergencyShield), "g", ""),
    ("keyDeflector", Game(Key::Deflector), "o", ""),
    ("keyHyperJump", Game(Key::Hyperjump), "q", ""),
    ("keyPhasing", Game(Key::Phasing), "p", ""),
    ("keyToggleAutoPilot", Game(Key::ToggleAutopilot), "h", ""),
    ("keyChangeHome", Game(Key::ChangeHome), "Home h", ""),
    ("keySelfDestruct", Game(Key::SelfDestruct), "End", ""),
    ("keyPause", Game(Key::Pause), "Pause", ""),
    ("keyToggleNuclear", Game(Key::ToggleNuclear), "n", ""),
    ("keyToggleCluster", Game(Key::ToggleCluster), "c", ""),
    ("keyToggleImplosion", Game(Key::ToggleImplosion), "i", ""),
    ("keyToggleVelocity", Game(Key::ToggleVelocity), "v", ""),
    ("keyToggleMini", Game(Key::ToggleMini), "x", ""),
    ("keyToggleSpread", Game(Key::ToggleSpread), "z", ""),
    ("keyTogglePower", Game(Key::TogglePower), "b", ""),
    ("keyToggleLaser", Game(Key::ToggleLaser), "l", ""),
    ("keyClearModifiers", Game(Key::ClearModifiers), "k", ""),
    ("keyLoadModifiers1", Game(Key::LoadModifiers1), "1", ""),
    ("keyLoadModifiers2", Game(Key::LoadModifiers2), "2", ""),
    ("keyLoadModifiers3", Game(Key::LoadModifiers3), "3", ""),
    ("keyLoadModifiers4", Game(Key::LoadModifiers4), "4", ""),
    ("keyReprogram", Game(Key::Reprogram), "grave", ""),
    ("keyToggleCompass", Game(Key::ToggleCompass), "", "KP_7"),
    ("keySelectItem", Game(Key::SelectItem), "KP_0", ""),
    ("keyLoseItem", Game(Key::LoseItem), "KP_Decimal", ""),
    ("keySwapSettings", Game(Key::SwapSettings), "", "0"),
    (
        "keyIncreasePower",
        Increase(Control::Power),
        "KP_Multiply",
        "",
    ),
    (
        "keyDecreasePower",
        Decrease(Control::Power),
        "KP_Divide",
        "",
    ),
    (
        "keyIncreaseTurnspeed",
        Increase(Control::TurnSpeed),
        "KP_Add",
        "",
    ),
    (
        "keyDecreaseTurnspeed",
        Decrease(Control::TurnSpeed),
        "KP_Subtract",
        "",
    ),
    ("keyTalk", Talk, "m", ""),
    ("keyMenu", Menu, "Menu", "Escape"),
    ("keyPointerControl", PointerControl, "KP_Enter", ""),
    ("keyIdMode", IdMode, "u", ""),
    ("keyToggleOwnedItems", ToggleOwnedItems, "", "KP_8"),
    ("keyToggleMessages", ToggleMessages, "", "KP_9"),
    ("keyPrintMessagesStdout", PrintMessages, "Print", ""),
];

/// What the left, middle and right buttons do while the mouse steers.
pub(super) const BUTTONS: [(&str, Key); 3] = [
    ("Pointer_Button1", Key::FireShot),
    ("Pointer_Button2", Key::Thrust),
    ("Pointer_Button3", Key::Shield),
];
