//! The gallery, and what is said of a ship that a visitor brings.

use glam::Vec2;
use serde::Serialize;
use xpilot_client::names;
use xpilot_formats::ship::{Verdict, nearest_name};
use xpilot_formats::{Diagnostic, Ship, printable};
use xpilot_scene::Picture;

use crate::{Config, Profile, limits};

/// `text` is a shape, or a name in the gallery, or empty for the usual ship.
pub(crate) fn choose(text: &str, gallery: &[Ship], profile: &Profile) -> Verdict {
    let names = || gallery.iter().filter_map(Ship::name);
    let is_named = |ship: &&Ship| {
        ship.name()
            .is_some_and(|it| it.eq_ignore_ascii_case(text.trim()))
    };
    if text.len() > limits::SHIP_BYTES {
        let message = format!("a shape may be {} bytes long", limits::SHIP_BYTES);
        Err(vec![Diagnostic::error("too-long", message)])
    } else if text.trim().is_empty() {
        Ok((profile.login.ship.clone(), Vec::new()))
    } else if let Some(ship) = gallery.iter().find(is_named) {
        Ok((ship.clone(), Vec::new()))
    } else if text.contains('(') {
        Ship::parse(text)
    } else {
        let message = "this is neither a shape nor the name of a ship in the gallery";
        // The search is slow for a long text, which is no misspelt name anyway.
        let nearest = (text.trim().len() <= 64)
            .then(|| nearest_name(text.trim(), names()))
            .flatten();
        let help = nearest.map_or(String::new(), |it| format!("the nearest name is `{it}`; "));
        let help = help + "a shape looks like (shape: 15,0 -9,8 -9,-8)";
        Err(vec![
            Diagnostic::error("unknown-ship", message).with_help(help),
        ])
    }
}

/// An SVG document, which the page shows as an image.
fn picture(zoom: f32, draw: impl FnOnce(&mut Picture, Vec2, f32)) -> String {
    let size = Vec2::splat(38.0 * zoom);
    let mut picture = Picture::new(size);
    draw(&mut picture, size / 2.0, zoom);
    picture.to_svg()
}

/// `/gallery.json`.
#[derive(Serialize)]
pub(crate) struct Gallery<'a> {
    nick: &'a str,
    /// For a visitor who has no name yet, the page puts a number after one of these.
    call_signs: &'static [&'static str],
    ships: Vec<GalleryShip<'a>>,
}

#[derive(Serialize)]
struct GalleryShip<'a> {
    label: &'a str,
    /// What to [`choose`] it by.
    text: &'a str,
    author: Option<&'a str>,
    picture: String,
}

impl<'a> Gallery<'a> {
    pub(crate) fn of(gallery: &'a [Ship], profile: &'a Profile) -> Self {
        let usual = &profile.login.ship;
        let label = if *usual == Ship::default() {
            "Classic"
        } else {
            "Yours"
        };
        let gallery = gallery.iter();
        let gallery = gallery.filter_map(|ship| Some((ship.name()?, ship.name()?, ship)));
        let ships = [(label, "", usual)].into_iter().chain(gallery);
        let ships = ships.map(|(label, text, ship)| GalleryShip {
            label,
            text,
            author: ship.author(),
            picture: picture(1.5, |it, at, zoom| it.hull(ship.outline(), at, zoom)),
        });
        Self {
            nick: &profile.login.nick,
            call_signs: &names::CALL_SIGNS,
            ships: ships.collect(),
        }
    }
}

/// The answer to `POST /ship`.
#[derive(Serialize)]
pub(crate) struct Review {
    accepted: bool,
    /// Why the server would fly another in its place, though it is sound.
    objection: Option<String>,
    /// Another's server does not say that beforehand.
    is_certain: bool,
    /// A refused ship has one too, if it has any points.
    picture: Option<String>,
    findings: Vec<Finding>,
}

#[derive(Serialize)]
struct Finding {
    severity: String,
    message: String,
    help: Option<String>,
    /// In UTF-16 units, as the page's text box counts.
    span: Option<[usize; 2]>,
}

impl Review {
    pub(crate) fn of(text: &str, config: &Config, profile: &Profile) -> Self {
        let (accepted, ship, findings) = match choose(text, &config.gallery, profile) {
            Ok((ship, findings)) => (true, Some(ship), findings),
            Err(findings) => (false, Ship::parse_unchecked(text), findings),
        };
        let summary = config.upstream.summary();
        let sound = ship.as_ref().filter(|_| accepted);
        let objection = summary
            .as_ref()
            .zip(sound)
            .and_then(|(it, ship)| it.objection_to(ship));
        let units = |bytes: usize| Some(text.get(..bytes)?.encode_utf16().count());
        let findings = findings.iter().map(|finding| Finding {
            severity: finding.severity.to_string(),
            message: printable(&finding.message),
            help: finding.help.as_deref().map(printable),
            span: (finding.place.as_ref())
                .and_then(|place| Some([units(place.span().start)?, units(place.span().end)?])),
        });
        Self {
            accepted,
            objection: objection.as_deref().map(printable),
            is_certain: summary.is_some(),
            picture: ship.map(|ship| picture(5.0, |it, at, zoom| it.ship(&ship, at, zoom))),
            findings: findings.collect(),
        }
    }
}
