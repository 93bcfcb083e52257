//! Polygon maps, where XPilot NG's rules hold. A tick has four steps, and there is no gravity.

mod balls;
mod bases;
mod cannons;
mod flying;
mod modes;
mod places;
mod snapshots;
mod targets;
mod weapons;
mod wormholes;

use xpilot_formats::Source;
use xpilot_sim::{Event, ObjectClass, ObjectState};

use crate::game::Game;

/// A map of 2000 by 2000 pixels. All that is given to it is in pixels.
#[derive(Clone, Default)]
struct Cave {
    elements: String,
    options: String,
}

fn cave(options: &str) -> Cave {
    Cave::default().with(options)
}

/// An obstacle, or a cage if its width is negative. `inside` goes into its element.
fn polygon([x, y, width, height]: [i32; 4], inside: &str) -> String {
    let offsets = [(width, 0), (0, height), (-width, 0), (0, -height)];
    let offsets = offsets.map(|(x, y)| format!(r#"<Offset x="{}" y="{}"/>"#, x * 64, y * 64));
    let (x, y, offsets) = (x * 64, y * 64, offsets.concat());
    format!(r#"<Polygon x="{x}" y="{y}" style="rock">{inside}{offsets}</Polygon>"#)
}

/// Of 60 by 60 pixels, around a point.
fn square(x: i32, y: i32) -> String {
    polygon(
        [x - 30, y - 30, 60, 60],
        r#"<Style state="destroyed" id="ruin"/>"#,
    )
}

/// `Option` elements for `name=value` pairs.
fn own(options: &str) -> String {
    let pairs = options
        .split_whitespace()
        .filter_map(|it| it.split_once('='));
    Vec::from_iter(pairs.map(|(name, value)| format!(r#"<Option name="{name}" value="{value}"/>"#)))
        .concat()
}

impl Cave {
    fn with(mut self, options: &str) -> Self {
        self.options = format!("{} {options}", self.options);
        self
    }

    /// `tag` is the element's name, and any attributes.
    fn around(mut self, tag: &str, inside: &str) -> Self {
        let name = tag.split(' ').next().expect("a name");
        self.elements += &format!("<{tag}>{inside}</{name}>\n");
        self
    }

    fn put_with(self, tag: &str, x: i32, y: i32, inside: &str) -> Self {
        self.around(&format!(r#"{tag} x="{}" y="{}""#, x * 64, y * 64), inside)
    }

    fn put(self, tag: &str, x: i32, y: i32) -> Self {
        self.put_with(tag, x, y, "")
    }

    /// With a [`square`] for its polygon.
    fn build(self, tag: &str, x: i32, y: i32) -> Self {
        self.put_with(tag, x, y, &square(x, y))
    }

    fn wall(mut self, rectangle: [i32; 4]) -> Self {
        self.elements += &polygon(rectangle, "");
        self
    }

    fn start(&self) -> Game {
        self.start_with_seed(1)
    }

    /// A map with no base is given one for each of the teams 1 to 3, near its top.
    fn start_with_seed(&self, seed: u64) -> Game {
        let mut cave = self.clone();
        for team in (1..=3).filter(|_| !self.elements.contains("<Base")) {
            cave = cave.put(&format!("Base team='{team}'"), 200 * team, 1900);
        }
        let text = format!(
            "<XPilotMap><GeneralOptions>{}</GeneralOptions><Edgestyle id='e'/>\
             <Polystyle id='rock' defedge='e'/><Polystyle id='ruin' defedge='e'/>\n{}</XPilotMap>",
            own("mapWidth=2000 mapHeight=2000 reserveRobotTeam=no treasureCollisionDestroys=no"),
            cave.elements
        );
        Game::load(&Source::new("test.xp2", &text), &self.options, seed)
    }
}

impl Game {
    fn all_of(&self, is_meant: impl Fn(ObjectClass) -> bool) -> Vec<ObjectState> {
        self.world
            .objects()
            .filter(|it| is_meant(it.class))
            .collect()
    }

    fn sparks(&self) -> Vec<ObjectState> {
        self.all_of(|class| class == ObjectClass::Spark)
    }

    fn weapons(&self) -> Vec<ObjectState> {
        self.all_of(|class| matches!(class, ObjectClass::Weapon(_)))
    }

    fn has_seen(&self, is_meant: impl Fn(&Event) -> bool) -> bool {
        self.events.iter().any(is_meant)
    }
}
