//! Which names are settings, which once were, and which are slips.

use xpilot_formats::{Diagnostic, Place};

use crate::setting::Kind;
use crate::table::TABLE;

/// The caller reads these, since they may lead to a file.
pub(crate) const SHIP: [&str; 2] = ["shipShape", "shipShapeFile"];
/// The caller makes it and keeps it. It stands in for `name`, which may yet be set in any place.
pub const CALL_SIGN: &str = "callSign";
pub(crate) const VERSION: &str = "settingsVersion";

/// Settings of the original client and of XPilot NG's that have no effect here, apart from their
/// fonts, colours and textures.
const RETIRED: &str = "\
    host clientPortStart clientPortEnd maxFPS showHUDRadar reverseScroll showNastyShots \
    outlineWorld texturedWalls outlineDecor texturedDecor texturedBalls texturedObjects \
    packetSizeMeter packetDropMeter speedFactHUD showScoreDecimals \
    teamShotSize sparkColors maxMessages charsPerSecond messagesToStdout maxLinesInHistory \
    maxColors autoServerMotdPopup recordFile display keyboard visual colorSwitch multibuffer \
    ignoreWindowManager titleFlip receiveWindowSize refreshMotd selectionAndHistory \
    shieldDrawSolid black white blue red texturePath sounds maxVolume audioServer frameBuffer \
    threadedDraw radarDivisor keyFireNuke \
    baseWarningType clientRanker clientRankFile clientRankHTMLFile clientRankHTMLNOJSFile \
    dirPrediction gameFontSize mapFontSize hudScale hudRadarDotSize hudRadarLimit hudRadarScale \
    hudRadarEnemyShape hudRadarObjectShape hudRadarOtherShape maxCharsInNames maxMouseTurnsPS \
    meterHeight meterWidth mouseAccelInClient mouseAccelDenom mouseAccelNum mouseAccelThresh \
    newbie protocolVersion radarGeometry scoreObjectTime shipLineWidth showLivesByShip \
    showMyShipShape showShipShapes showShipShapesHack smoothLines sound soundFile texturedShips \
    keyExit keyYes keyNo keyToggleRadarScore";
const RETIRED_SWITCHES: [&str; 4] = ["text", "noLocalMotd", "mono", "erase"];

/// What follows a flag.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Takes {
    Value,
    /// Yes or no, or nothing.
    Switch,
}

/// The settings that are flags too.
pub fn flags() -> impl Iterator<Item = (&'static str, Takes)> {
    let listed = TABLE.iter().filter_map(|setting| match setting.kind {
        Kind::Memory => None,
        Kind::Switch => Some((&*setting.name, Takes::Switch)),
        _ => Some((&*setting.name, Takes::Value)),
    });
    listed.chain(SHIP.map(|name| (name, Takes::Value)))
}

/// If the original client has this setting and we pass it over.
pub fn retired_flag(name: &str) -> Option<Takes> {
    let is_it = |known: &str| known.eq_ignore_ascii_case(name);
    let is_look = ["Font", "Color", "ColorRGBA", "TextureFile"]
        .iter()
        .any(|kind| name.ends_with(kind))
        || name
            .strip_prefix("color")
            .is_some_and(|number| number.parse::<u8>().is_ok());
    if RETIRED_SWITCHES.into_iter().any(is_it) {
        Some(Takes::Switch)
    } else {
        (is_look || RETIRED.split(' ').any(is_it)).then_some(Takes::Value)
    }
}

fn live() -> impl Iterator<Item = &'static str> {
    TABLE
        .iter()
        .map(|setting| &*setting.name)
        .chain(SHIP)
        .chain([CALL_SIGN, VERSION])
}

/// What is to be said of a name in a file. Old files are full of other clients' settings, so only
/// a near miss is a warning.
pub(crate) fn check(name: &str, place: &Place) -> Option<Diagnostic> {
    // X lets the first letter be a capital.
    let is_it = |known: &str| known.eq_ignore_ascii_case(name) && known[1..] == name[1..];
    if name == "?" || live().any(is_it) || retired_flag(name).is_some() {
        return None;
    }
    let allowed = if name.len() < 8 { 1 } else { 2 };
    let nearest = (live().filter(|known| known.len().abs_diff(name.len()) <= allowed))
        .map(|known| {
            (
                strsim::osa_distance(&known.to_lowercase(), &name.to_lowercase()),
                known,
            )
        })
        .min_by_key(|&(slips, _)| slips)
        .filter(|&(slips, _)| slips <= allowed);
    let message = format!("`{name}` is no setting");
    let finding = match nearest {
        Some((_, known)) => Diagnostic::warning(
            "unknown-setting",
            format!("{message}; did you mean `{known}`?"),
        ),
        None => Diagnostic::note("unknown-setting", format!("{message} of this client")),
    };
    Some(finding.at(place.clone()))
}
