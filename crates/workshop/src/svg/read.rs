//! From a drawing to a draft.

use glam::IVec2;
use xpilot_formats::map::{CLICKS_IN_A_PIXEL, Polygons, Role, ThingKind};
use xpilot_formats::{Diagnostic, Findings, Source};

use super::label::Kind;
use super::options::Options;
use super::page::{Figure, Page};
use super::simplify::File;
use super::terrain::Terrain;
use super::things::{Things, team_bases};
use super::trace::Origins;
use super::{kept, shapes};
use crate::polygons::Draft;
use crate::polygons::areas::Bounds;
use crate::polygons::palette::Palette;

/// For an area whose label gives none.
const FRICTION: f32 = 0.05;

pub(super) struct Drawing {
    pub(super) draft: Draft,
    pub(super) origins: Origins,
    /// Such a drawing must give the same map again, so nothing is added to it, and it may have
    /// whatever faults the map had.
    pub(super) is_from_a_map: bool,
}

pub(super) fn read(source: &Source, remarks: &mut Findings) -> Result<Drawing, Diagnostic> {
    let file = File::parse(source)?;
    let root = file.origin(file.root());
    let styles = kept::read_styles(&file)?;
    let is_from_a_map = styles.is_some();
    let tree = shapes::resolve(&file)?;
    let contents = shapes::gather(&file, &tree, remarks)?;
    let mut options = Options::read(&file, &contents.options, remarks)?;
    let (mut page, warning) =
        Page::new(tree.size(), options.scale).map_err(|error| error.at(root.place.clone()))?;
    remarks.extend(warning.map(|it| it.at(root.place.clone())));

    let mut figures = Vec::new();
    for shape in contents
        .shapes
        .iter()
        .filter(|it| it.kind() != Kind::Options)
    {
        figures.extend(
            page.place(shape)?
                .filter(|figure| counts(figure, &page, remarks)),
        );
    }
    let mut terrain = Terrain::new(
        &page,
        styles.map_or_else(Palette::default, Palette),
        &figures,
    );
    let mut things = Things::new(&figures);
    for figure in &figures {
        add(figure, &mut terrain, &mut things, remarks)?;
    }
    if !options.wraps && !is_from_a_map {
        terrain.enclose(&root);
    }
    let (polygons, outlines) = terrain.finish()?.into_iter().unzip();
    let things = things.finish(&terrain.palette.0, page.map.max).into_iter();
    let (things, points): (Vec<_>, Vec<_>) = things
        .map(|(thing, shape)| (thing, shape.origin.clone()))
        .unzip();
    let mut polygons = Polygons {
        size: page.map.max / CLICKS_IN_A_PIXEL,
        wraps: options.wraps,
        styles: terrain.palette.0,
        polygons,
        things,
    };
    if !(polygons.things.iter()).any(|it| matches!(it.kind, ThingKind::Base { .. })) {
        let error = Diagnostic::error(
            "no-base",
            "no shape in the drawing is a base, so nobody can join",
        );
        let help = "draw a small circle where a ship should start, and label it `base` under Object > Object \
                    Properties. The label must begin with that word, a hidden layer does not count, and \
                    Plain SVG keeps no labels";
        return Err(error.with_help(help).at(root.place));
    }
    if !is_from_a_map {
        infer_the_game(&mut polygons, &mut options);
    }
    let origins = Origins::new(
        root,
        outlines,
        polygons.things.iter().zip(points),
        &options.lines,
    );
    let options = (options
        .lines
        .into_iter()
        .map(|line| (line.name, line.value)))
    .collect();
    Ok(Drawing {
        draft: Draft { polygons, options },
        origins,
        is_from_a_map,
    })
}

/// Whether a figure is part of the map. If not, there is a remark.
fn counts(figure: &Figure, page: &Page, remarks: &mut Findings) -> bool {
    let Figure {
        shape,
        bounds,
        paint,
        ..
    } = figure;
    let is_kept = shape.element.has_attribute((kept::NAMESPACE, "edges"));
    let is_on_page = match shape.kind().is_marker() && figure.contours.len() == 1 {
        true => page
            .drawn
            .inset(-8 * CLICKS_IN_A_PIXEL)
            .holds(Bounds::of(&[bounds.middle()])),
        false => page.drawn.overlaps(*bounds) || is_kept,
    };
    if !is_on_page {
        remarks.push(
            shape
                .origin
                .warning("shape-left-out", "is off the page, and is left out")
                .with_help("move it onto the page, or label it `ignore`"),
        );
        return false;
    }
    if paint.fill.is_none() && shape.label.kind.is_none() && !is_kept {
        remarks.push(shape.origin.warning("shape-left-out", "has no fill, so it is no wall, and is left out").with_help(
            "fill it, or label it `wall` to be solid or `cage` to keep ships in; Path > Stroke to Path makes a wall of a line",
        ));
        return false;
    }
    true
}

fn add<'a>(
    figure: &'a Figure,
    terrain: &mut Terrain,
    things: &mut Things<'a>,
    remarks: &mut Findings,
) -> Result<(), Diagnostic> {
    let (kind, label) = (figure.shape.kind(), &figure.shape.label);
    let role = match kind {
        Kind::Cutout => return terrain.cut(figure, remarks),
        Kind::Decor => Some(Role::Decor),
        Kind::BallArea => Some(Role::BallArea),
        Kind::BallTarget => Some(Role::BallTarget(label.team)),
        Kind::Friction => Some(Role::FrictionArea(label.amount.unwrap_or(FRICTION))),
        Kind::Treasure => {
            things.add_body(figure);
            terrain.add(figure, Role::BallArea, remarks)?;
            Some(Role::BallTarget(label.team))
        }
        _ if kind.has_body() => things.add_body(figure),
        Kind::Base | Kind::Ball | Kind::Fuel if figure.contours.iter().any(|it| is_scenery(it)) => {
            let fault = "is labelled as a base, a ball or fuel, and is far too large for one";
            let help =
                "a label on its layer or group counts too, so rename a layer such as `Base layer`";
            return Err(figure
                .shape
                .origin
                .error("bad-label", fault)
                .with_help(help));
        }
        _ if kind.is_marker() => {
            things.add_marker(figure);
            None
        }
        _ => Some(Role::Wall),
    };
    role.map_or(Ok(()), |role| terrain.add(figure, role, remarks))
}

/// Whether it is over ten ships across, and so was hardly drawn to mark a place.
fn is_scenery(contour: &[IVec2]) -> bool {
    let Bounds { min, max } = Bounds::of(contour);
    (max - min).max_element() > 300 * CLICKS_IN_A_PIXEL
}

/// Checkpoints make a race, and bases of several teams a team game. There, as on a block map, what
/// needs a team and has none belongs to the nearest base.
fn infer_the_game(polygons: &mut Polygons, options: &mut Options) {
    let bases = team_bases(polygons.things.iter());
    if polygons
        .things
        .iter()
        .any(|it| it.kind == ThingKind::Checkpoint)
        && !options.is_on("teamPlay")
    {
        options.suggest("timing", "yes");
    }
    if bases.iter().any(|base| base.1 != bases[0].1) && !options.is_on("timing") {
        options.suggest("teamPlay", "yes");
    }
    if !options.is_on("teamPlay") {
        return;
    }
    let extent = polygons.extent();
    let pixels = |at: IVec2| (at / CLICKS_IN_A_PIXEL).as_vec2();
    let nearest = |to: IVec2| {
        // More bases than this are an error anyway.
        let bases = bases.iter().take(u8::MAX.into());
        let nearest =
            bases.min_by_key(|base| extent.offset(pixels(base.0), pixels(to)).length() as i32);
        nearest.map(|base| base.1)
    };
    for thing in &mut polygons.things {
        if let ThingKind::Ball { team, .. } | ThingKind::Target { team } = &mut thing.kind {
            *team = team.or_else(|| nearest(thing.position));
        }
    }
    for polygon in &mut polygons.polygons {
        if polygon.role == Role::BallTarget(None) {
            polygon.role = Role::BallTarget(nearest(polygon.middle()));
        }
    }
}
