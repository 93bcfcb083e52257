//! Polygon maps, through the crate's public face.
#![cfg(test)]

mod cases;
mod checks;
mod elements;
mod files;
mod mistakes;
mod options;
mod textures;
mod writing;

use xpilot_formats::Source;
use xpilot_formats::map::{self, Loaded, Polygons};
use xpilot_formats::options::Layers;

const TRIANGLE: &str = r#"<Polygon x="6400" y="6400" style="p"><Offset x="6400" y="0"/><Offset x="0" y="6400"/><Offset x="-6400" y="-6400"/></Polygon>"#;
const BASE: &str = r#"<Base team="1" x="44800" y="44800"/>"#;

/// A map of 1400 pixels a side with one base. `options` are `name=value`, and are on line 2; `body`
/// begins on line 4.
fn text(options: &str, body: &str) -> String {
    let sides = ["mapWidth=1400", "mapHeight=1400"].into_iter();
    let sides = sides.filter(|side| !options.contains(&side[..8]));
    let options: String = (options.split_whitespace().chain(sides))
        .map(|option| option.split_once('=').unwrap())
        .map(|(name, value)| format!(r#"<Option name="{name}" value="{value}"/>"#))
        .collect();
    format!(
        "<XPilotMap version=\"1.2\"><GeneralOptions>\n{options}\n</GeneralOptions>\
         <Edgestyle id=\"e\"/><Polystyle id=\"p\" defedge=\"e\"/>\n{body}\n{BASE}\n</XPilotMap>\n"
    )
}

fn load_with(text: &str, layers: &Layers) -> Loaded {
    map::load(&Source::new("test.xp2", text), layers)
}

fn load(text: &str) -> Loaded {
    load_with(text, &Layers::default())
}

fn load_bytes(bytes: &[u8]) -> Loaded {
    let source = Source::decode("test.xp2", bytes);
    source.map_or_else(Loaded::from, |it| map::load(&it, &Layers::default()))
}

/// Each diagnostic as `code line`.
fn findings(loaded: &Loaded) -> Vec<String> {
    let brief = |found: &xpilot_formats::Diagnostic| match &found.place {
        Some(place) => format!("{} {}", found.code, place.line()),
        None => found.code.into(),
    };
    loaded.diagnostics.iter().map(brief).collect()
}

fn polygons_of(loaded: &Loaded) -> Polygons {
    assert!(!loaded.has_errors(), "{:#?}", loaded.diagnostics);
    loaded.map.as_ref().unwrap().polygons().unwrap().clone()
}

/// A map with every element.
fn everything() -> String {
    let body = format!(
        r#"<Bmpstyle id="b" filename="rock.ppm" scalable="yes"/>
<Edgestyle id="h" width="-1" color="FF" style="2"/>
<Polystyle id="q" color="ff8000" texture="b" defedge="h" flags="10"/>
{TRIANGLE}<Decor>{TRIANGLE}</Decor><BallArea>{TRIANGLE}</BallArea>
<BallTarget team="2">{TRIANGLE}</BallTarget><FrictionArea friction="-0.1">{TRIANGLE}</FrictionArea>
<Target team="2"><Polygon x="0" y="0" style="q"><Offset x="600" y="0" style="internal"/>
<Offset x="0" y="400" style="e"/><Offset x="-600" y="-400"/><Style state="destroyed" id="p"/></Polygon>
{TRIANGLE}</Target>
<Cannon x="1" y="2" dir="-1" team="3"><Option name="cannonSmartness" value="2"/>
<Option name="shotSpeed" value="7.5"/><Option name="cannonInitialArmors" value="4"/>{TRIANGLE}</Cannon>
<Wormhole x="3" y="4" type="in">{TRIANGLE}</Wormhole><Wormhole x="5" y="6" type="OUT"/>
<Base team="2" x="7" y="8" dir="130" order="3"><Option name="initialfuel" value="50"/></Base>
<Fuel x="9" y="10"/><Ball x="11" y="12" team="2" style="q"/><Grav x="15" y="16" type="up" force="-2"/>
<ItemConcentrator x="13" y="14"/><AsteroidConcentrator x="17" y="18"/>"#
    );
    text("teamPlay=yes edgeWrap=yes mapAuthor=Bjørn&amp;Åse", &body)
}
