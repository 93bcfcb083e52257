//! Making polygon maps: from block maps, and the geometry that [drawings](crate::svg) need too.

pub(crate) mod areas;
mod block_options;
pub(crate) mod crossings;
pub(crate) mod density;
pub(crate) mod from_blocks;
pub(crate) mod holes;
pub(crate) mod palette;

use std::collections::HashSet;

use xpilot_formats::map::{self, Loaded, POLYGON_MAP_SIDES, Polygons, Terrain, Thing, ThingKind};
use xpilot_formats::options::{self, Layers};
use xpilot_formats::{Diagnostic, Source};

use crate::svg;

/// The shortest and the longest side of a polygon map, in pixels.
pub(crate) const SHORTEST_SIDE: i32 = *POLYGON_MAP_SIDES.start();
pub(crate) const LONGEST_SIDE: i32 = *POLYGON_MAP_SIDES.end();

/// A polygon map that is ready to be written.
#[derive(Clone, Debug, PartialEq)]
pub struct Draft {
    pub polygons: Polygons,
    /// Names and values. The size and `edgeWrap` are the polygons'.
    pub options: Vec<(String, String)>,
}

impl Draft {
    /// A polygon map or a drawing as it is, or a block map as polygons that play as it does under
    /// the `layers`. There is no draft if there is an error among the diagnostics.
    pub fn read(source: &Source, layers: &Layers) -> (Option<Self>, Vec<Diagnostic>) {
        // Only the names of textures are written, so none is missed.
        let (draft, mut diagnostics) = match svg::is_drawing(source) {
            true => {
                let (draft, loaded) = svg::load_draft(source, layers, &|_| None);
                (draft, loaded.diagnostics)
            }
            false => Self::of_map(source, layers),
        };
        diagnostics.retain(|found| found.code != "missing-texture");
        let is_sound = !diagnostics.iter().any(Diagnostic::is_error);
        (draft.filter(|_| is_sound), diagnostics)
    }

    fn of_map(source: &Source, layers: &Layers) -> (Option<Self>, Vec<Diagnostic>) {
        let loaded = map::load(source, layers);
        let mut diagnostics = loaded.diagnostics.clone();
        let map = loaded.map.as_ref().filter(|_| !loaded.has_errors());
        let draft = map.and_then(|map| match map.terrain() {
            Terrain::Polygons(polygons) => {
                diagnostics.extend(note_of_textures(polygons));
                let polygons = Polygons {
                    things: all_things(source, layers).unwrap_or_else(|| polygons.things.clone()),
                    ..polygons.clone()
                };
                let options = own_options(&loaded);
                Some(Self { polygons, options })
            }
            Terrain::Blocks(grid) => {
                let draft = from_blocks::convert(grid, &loaded, &mut diagnostics);
                let draft = draft.and_then(|it| it.if_it_loads(layers));
                let draft = draft.map_err(|error| {
                    let (name, cause) = (source.name(), &error.message);
                    let message = format!("{name} cannot be a polygon map: {cause}");
                    diagnostics.push(Diagnostic::error(error.code, message));
                });
                let draft = draft.ok()?;
                diagnostics.extend(density::too_dense(&draft.polygons).map(|it| it.1));
                Some(draft)
            }
        });
        (draft, diagnostics)
    }

    /// A grid can have more corners and things than a polygon map may.
    fn if_it_loads(self, layers: &Layers) -> Result<Self, Diagnostic> {
        let again = map::load(&Source::new("map.xp2", self.to_xp2()), layers);
        let error = again.diagnostics.into_iter().find(Diagnostic::is_error);
        error.map_or(Ok(self), Err)
    }

    /// The text of an `.xp2` file.
    pub fn to_xp2(&self) -> String {
        let options = self.options.iter();
        map::write_xp2(
            &self.polygons,
            options.map(|(name, value)| (&**name, &**value)),
        )
    }
}

/// A map that is loaded has its bases' teams only in team play, and its checkpoints only in a race.
/// A host may turn either on, so a copy must have both. `None` if it cannot have them.
fn all_things(source: &Source, layers: &Layers) -> Option<Vec<Thing>> {
    let things = |team_play, timing| {
        let mut layers = layers.clone();
        let set = (layers.set("teamPlay", team_play)).and_then(|()| layers.set("timing", timing));
        set.expect("both are switches");
        Some(map::load(source, &layers).map?.polygons()?.things.clone())
    };
    let course = things("no", "yes")?.into_iter();
    let course = course.filter(|it| it.kind == ThingKind::Checkpoint);
    Some(things("yes", "no")?.into_iter().chain(course).collect())
}

fn note_of_textures(polygons: &Polygons) -> Option<Diagnostic> {
    let message = "the textures in the .xpd are only named, and not copied";
    let help = "keep the .xpd beside the new file, under the same name but for the ending";
    (polygons.styles.textures.iter().any(|it| it.image.is_some()))
        .then(|| Diagnostic::note("not-kept", message).with_help(help))
}

/// As the file has them, with those that only XPilot NG acts on. Of a repeated one, the first counts.
fn own_options(loaded: &Loaded) -> Vec<(String, String)> {
    let mut seen: HashSet<_> = ["", "mapdata"].map(String::from).into();
    let all = loaded.elements.iter().flat_map(|it| it.options());
    let is_wanted =
        |name: &str| !is_of_the_polygons(name) && !xpilot_formats::mentions_password(name);
    all.filter(|(name, _)| {
        is_wanted(first_name(name)) && seen.insert(first_name(name).to_lowercase())
    })
    .cloned()
    .collect()
}

/// Of the option that has this name or alias, if there is one.
pub(crate) fn first_name(name: &str) -> &str {
    options::find(name).map_or(name, |spec| spec.name())
}

/// Whether [`Polygons`] holds this option's value itself.
fn is_of_the_polygons(option: &str) -> bool {
    ["mapWidth", "mapHeight", "edgeWrap"].contains(&option)
}
