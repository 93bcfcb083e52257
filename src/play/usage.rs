//! What `xpilot` says of its flags.

use crate::usage::Usage;
use crate::{flags, ships};

const FORMS: &[(&str, &str)] = &[
    ("[-map MAP] [-robots N] [OPTION]...", "play against robots"),
    (
        "-serverHost 0.0.0.0 [OPTION]...",
        "play, and let friends join",
    ),
    ("-school", "learn to fly"),
    ("-lesson FILE", "fly a lesson of your own"),
    ("HOST[:PORT] [SETTING]...", "join a server"),
    ("-watch HOST[:PORT]", "watch its game"),
    (
        "-browser [HOST[:PORT]] [-webPort N]",
        "print a link to play at",
    ),
    ("-list HOST[:PORT]", "print its map and players"),
    (
        "-bot HOST[:PORT] [-robotSkill 1..9]",
        "send a robot to play there",
    ),
];

/// The help of this flag ends with the built-in ships.
const SHIP: &str = "-shipShape SHAPE";

#[rustfmt::skip]
const SETTINGS: &[(&str, &str)] = &[
    ("-name NICK", "What others call you. [a call sign, made once]"),
    ("-user NAME", "Given to the server beside the nick. [pilot]"),
    ("-team 0..9", "The team to ask for. [the server chooses]"),
    ("-port PORT", "The server's UDP port. [15345]"),
    ("-joinPassword TEXT", "The password of a private game. With no host, it makes your own game private."),
    ("-serverList HOST[:PORT]", "The metaserver whose games the Join page lists, when you ask. [meta.xpilot.org]"),
    (SHIP, "A shape, a name in shipShapeFile, or one of"),
    ("-shipShapeFile FILE", "A collection of ships."),
    ("-power 5..55", "The engine's power. [45]"),
    ("-turnSpeed 4..64", "How hard the ship turns. [35]"),
    ("-turnResistance 0..1", "How much of a turn carries on to the next tick. [0.12]"),
    ("-altPower, -altTurnSpeed, -altTurnResistance", "The spare set, which a key swaps in. [35, 25, 0.12]"),
    ("-autoShield yes|no", "Firing lowers the shield. [yes]"),
    ("-toggleShield yes|no", "The shield key switches, and need not be held. [no]"),
    ("-modifierBank1 'FN C'", "The weapon modifiers that key 1 recalls. So also modifierBank2 to modifierBank4. [none]"),
    ("-geometry WxH[+X+Y]", "The window's size and place. [1280x768]"),
    ("-fullScreen, -mute", "Each a switch, as are these, which are on unless you write `no`: -smooth, -showHints, -showMessages."),
    ("-volume 0..100", "How loud the sounds are. [70]"),
    ("-scaleFactor 0.2..8", "Pixels of the world to one of the window. A key swaps in -altScaleFactor. [1, 2]"),
    ("-sparkProb 0..1", "The share of sparks shown. [0.66]"),
    ("-plainPicture", "Draws bare lines, with no glow, stars or fire. -reducedMotion leaves out only what shakes, flickers or drifts."),
    ("-clock, -filledWorld", "Switches for the picture, as are -clockAMPM, -filledDecor, -slidingRadar, -verticalHUDLine, -fuelMeter, -powerMeter, -turnSpeedMeter, -packetLagMeter (the ping) and -packetLossMeter."),
    ("-showHUD no", "Hides the instruments round the ship. So also -showItems, -fuelGauge, -horizontalHUDLine, -showShipName, -showMineName, -markingLights and -showDecor."),
    ("-fuelWarning N", "The fuel turns amber below this, and red below -fuelCritical. It is hidden from -fuelNotify up. [200, 100, never]"),
    ("-shotSize 1..20", "In pixels. Other numbers for the picture are -sparkSize, -backgroundPointSize, -backgroundPointDist, -showItemsTime and -speedFactPTR. [3]"),
    ("-hudColor 0..15", "A colour of the original client. So also -hudLockColor, -wallColor and -decorColor. [4]"),
    ("-clockColor 0..15", "XPilot NG's way to switch the clock, where 0 is off. So also -hudHLineColor, -hudVLineColor, -fuelGaugeColor, -fuelMeterColor, -powerMeterColor, -turnSpeedMeterColor, -packetLagMeterColor, -packetLossMeterColor, -shipNameColor and -mineNameColor."),
    ("-pointerControl", "Steer with the mouse; -pointerSpeed 10..400 is how fast, and -pointerButton1 to 5 name its actions."),
    ("-msg1 '#t:Cover me'", "What F1 says. So also msg2 to msg20. [nothing]"),
    ("-preset NAME", "The keys: default, wasd, or classic, which is chosen by itself if you have an old .xpilotrc."),
    ("-keyThrust 'Up w'", "An action's keys, by their X keysym names. So also keyTurnLeft, keyFireShot, keyShield and the rest."),
    ("-help, -version", "Print the help, or the version."),
];

pub fn usage() -> Usage {
    let ships = ships::built_in();
    let ships: Vec<_> = ships.iter().filter_map(|ship| ship.name()).collect();
    let described = |&(flag, help): &(&'static str, &str)| match flag {
        SHIP => (flag, format!("{help} {}.", ships.join(", "))),
        _ => (flag, help.to_owned()),
    };
    Usage {
        program: "xpilot",
        about: "Plays XPilot, the multiplayer gravity shooter. \
                In the game, F1 lists the keys and Escape opens the menu.",
        forms: FORMS,
        preface: "Settings win over the menu's choices, and those over ~/.xpilotrc.",
        flags: SETTINGS.iter().map(described).collect(),
        notes: vec![
            "Names may be in any case, and --name VALUE and --name=VALUE work too.".into(),
            "The options of `xpilots` set up a game of your own.".into(),
            flags::note_on_maps(),
        ],
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::usage::COLUMNS;

    #[test]
    fn every_setting_is_described_within_a_terminal_s_width() {
        let help = usage().to_string();
        // One of each family stands for the rest.
        for (name, _) in xpilot_settings::flags().filter(|(name, _)| !name.starts_with("key")) {
            let family = name.trim_end_matches(char::is_numeric);
            assert!(help.contains(&format!("-{family}")), "{name}");
        }
        assert!(help.lines().all(|line| line.len() <= COLUMNS), "{help}");
    }
}
