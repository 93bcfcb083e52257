//! Writing small polygon maps, in pixels.

use xpilot_formats::Source;
use xpilot_formats::options::Layers;

use crate::arena::Arena;

/// It is solid on the left of each edge.
pub(crate) fn polygon(corners: &[[i32; 2]]) -> String {
    styled(corners, |_| "e")
}

/// `style` gives that of each edge.
pub(crate) fn styled(corners: &[[i32; 2]], style: impl Fn(usize) -> &'static str) -> String {
    let [x, y] = corners[0].map(|pixels| 64 * pixels);
    let mut text = format!(r#"<Polygon x="{x}" y="{y}" style="p">"#);
    for (index, from) in corners.iter().enumerate() {
        let to = corners[(index + 1) % corners.len()];
        let ([x, y], style) = (
            [0, 1].map(|axis| 64 * (to[axis] - from[axis])),
            style(index),
        );
        text += &format!(r#"<Offset x="{x}" y="{y}" style="{style}"/>"#);
    }
    text + "</Polygon>"
}

pub(crate) fn block([left, bottom]: [i32; 2], [right, top]: [i32; 2]) -> String {
    polygon(&[[left, bottom], [right, bottom], [right, top], [left, top]])
}

pub(crate) fn cage([left, bottom]: [i32; 2], [right, top]: [i32; 2]) -> String {
    polygon(&[[left, bottom], [left, top], [right, top], [right, bottom]])
}

/// An element at a place. `start` has its name and any other attributes.
pub(crate) fn thing(start: &str, [x, y]: [i32; 2], inside: &str) -> String {
    role(&format!(r#"{start} x="{}" y="{}""#, 64 * x, 64 * y), inside)
}

pub(crate) fn role(start: &str, inside: &str) -> String {
    let name = start.split(' ').next().unwrap_or_default();
    format!("<{start}>{inside}</{name}>")
}

pub(crate) fn base(team: u8, place: [i32; 2]) -> String {
    thing(&format!(r#"Base team="{team}""#), place, "")
}

impl Arena {
    /// A map that is no whole number of blocks, on which a ship that meets a wall at more than a crawl dies.
    /// Each of the `options` is `name=value`, and wins over those.
    pub(crate) fn drawn(options: &str, parts: &[String], seed: u64) -> Self {
        let usual = "mapWidth=1613 mapHeight=1111 allowShields=no maxIdleTime=0 maxUnshieldedWallBounceSpeed=6";
        let options: String = (options.split_whitespace().chain(usual.split(' ')))
            .filter_map(|option| option.split_once('='))
            .map(|(name, value)| format!(r#"<Option name="{name}" value="{value}"/>"#))
            .collect();
        let text = format!(
            r#"<XPilotMap><GeneralOptions>{options}</GeneralOptions><Edgestyle id="e"/><Polystyle id="p" defedge="e"/>{}</XPilotMap>"#,
            parts.concat()
        );
        Self::load(&Source::new("test.xp2", text), &Layers::default(), seed).expect("it is sound")
    }
}
