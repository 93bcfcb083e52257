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
pub(crate) const MIN_SIDE: i32 = *POLYGON_MAP_SIDES.start();
pub(crate) const MAX_SIDE: i32 = *POLYGON_MAP_SIDES.end();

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
        let mut textures = map
            .and_then(|it| it.polygons())
            .into_iter()
            .flat_map(|it| &it.styles.textures);
        if textures.any(|it| it.image.is_some()) {
            let note = Diagnostic::note(
                "not-kept",
                "the textures in the .xpd are only named, and not copied",
            );
            diagnostics.push(note.with_help(
                "keep the .xpd beside the new file, under the same name but for the ending",
            ));
        }
        let draft = map.map(|map| match map.terrain() {
            Terrain::Polygons(polygons) => Self {
                polygons: Polygons {
                    things: all_things(source),
                    ..polygons.clone()
                },
                options: own_options(&loaded),
            },
            Terrain::Blocks(grid) => {
                let draft = from_blocks::convert(grid, &loaded, &mut diagnostics);
                diagnostics.extend(density::too_dense(&draft.polygons).map(|it| it.1));
                // A grid can have more corners than a polygon map may.
                let again = map::load(&Source::new(source.name(), draft.to_xp2()), layers);
                diagnostics.extend(again.diagnostics.iter().find(|it| it.is_error()).map(
                    |error| {
                        let message = format!(
                            "{} cannot be a polygon map: {}",
                            source.name(),
                            error.message
                        );
                        Diagnostic::error(error.code, message)
                    },
                ));
                draft
            }
        });
        (draft, diagnostics)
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
/// A host may turn either on, so a copy must have both.
fn all_things(source: &Source) -> Vec<Thing> {
    let things = |team_play, timing| {
        let mut layers = Layers::default();
        let set = (layers.set("teamPlay", team_play)).and_then(|()| layers.set("timing", timing));
        set.expect("both are switches");
        let map = map::load(source, &layers).map;
        map.and_then(|map| Some(map.polygons()?.things.clone()))
            .unwrap_or_default()
    };
    let course = things("no", "yes").into_iter();
    let course = course.filter(|it| it.kind == ThingKind::Checkpoint);
    things("yes", "no").into_iter().chain(course).collect()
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
