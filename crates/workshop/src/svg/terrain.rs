//! From figures to polygons: fill rules, cutouts, overlaps and the page's edge.

use xpilot_formats::map::{
    CLICKS_IN_A_PIXEL, EdgeStyle, MAX_IN_8_BITS, MAX_IN_16_BITS, Polygon, Role, Vertex,
};
use xpilot_formats::{Diagnostic, Findings};

use super::kept::Kept;
use super::label::Kind;
use super::limits::Work;
use super::page::{Figure, Page};
use super::paint::Paint;
use super::trace::Origin;
use crate::polygons::areas::{self, Bounds, Contour, FillRule, OverlayRule, Piece, is_clockwise};
use crate::polygons::holes;
use crate::polygons::palette::{BLUE, Look, Palette, line, start_on_the_map};

/// The thickness of the wall round a map that does not wrap.
const FRAME: i32 = 2 * CLICKS_IN_A_PIXEL;
/// How far back a figure looks for others like it, to be joined with.
const LOOK_BACK: usize = 32;

/// Figures that look and act alike, and are joined where they overlap.
struct Area {
    role: Role,
    look: Look,
    is_inside_out: bool,
    /// What is added to it and cut from it, in turn.
    steps: Vec<(OverlayRule, Vec<Contour>)>,
}

impl Area {
    fn step(&mut self, rule: OverlayRule, contours: impl IntoIterator<Item = Contour>) {
        match self.steps.last_mut() {
            Some((last, all)) if *last == rule => all.extend(contours),
            _ => self.steps.push((rule, Vec::from_iter(contours))),
        }
    }

    fn is_rock(&self) -> bool {
        self.role == Role::Wall && !self.is_inside_out
    }
}

enum Content {
    Area(Area),
    /// It came from a map and still has as many vertices, so each edge keeps its style.
    Kept(Polygon),
}

struct Part {
    content: Content,
    bounds: Bounds,
    /// Of its first figure.
    origin: Origin,
}

pub(super) struct Terrain<'a> {
    page: &'a Page,
    pub(super) palette: Palette,
    /// Those still to come, the next last.
    cutouts: Vec<Bounds>,
    /// In the order of drawing.
    parts: Vec<Part>,
    work: Work,
}

impl<'a> Terrain<'a> {
    pub(super) fn new(page: &'a Page, palette: Palette, figures: &[Figure]) -> Self {
        let cutouts = figures
            .iter()
            .rev()
            .filter(|it| it.shape.kind() == Kind::Cutout);
        Self {
            page,
            palette,
            cutouts: cutouts.map(|it| it.bounds).collect(),
            parts: Vec::new(),
            work: Work::default(),
        }
    }

    pub(super) fn add(
        &mut self,
        figure: &Figure,
        role: Role,
        remarks: &mut Findings,
    ) -> Result<(), Diagnostic> {
        let (origin, bounds) = (&figure.shape.origin, figure.bounds);
        let is_inside_out = figure.shape.label.is_inside_out;
        let kept = Kept::of_element(figure.shape.element, &self.palette.0);
        let look = self.look(figure, kept.as_ref(), role).ok_or_else(|| {
            let fault =
                format!("has one colour too many: a map has at most {MAX_IN_8_BITS} styles");
            origin.error("too-many-styles", &fault)
        })?;
        if let Some(kept) = &kept {
            self.spend(self.cutouts.len() + kept.edges.len(), origin)?;
            let is_cut = role == Role::Wall
                && !is_inside_out
                && self.cutouts.iter().any(|it| it.overlaps(bounds));
            if let Some(polygon) = self
                .kept_polygon(figure, kept, look, role)
                .filter(|_| !is_cut)
            {
                self.parts.push(Part {
                    content: Content::Kept(polygon),
                    bounds,
                    origin: origin.clone(),
                });
                return Ok(());
            }
            if kept.edges.iter().any(|&edge| edge != kept.main_edge()) {
                remarks.push(origin.note(
                    "edges-restyled",
                    "has been reshaped, so its edges are now all alike, and solid",
                ));
            }
        }
        let mut contours = self.filled(figure)?;
        if contours.is_empty() {
            remarks.push(
                origin
                    .warning("shape-left-out", "encloses nothing, and is left out")
                    .with_help("Path > Stroke to Path makes a shape of a line"),
            );
            return Ok(());
        }
        // A map's own polygons may run over the seam.
        if kept.is_none() && !self.page.drawn.holds(bounds) {
            let page = [self.page.drawn.contour()];
            contours = areas::combine(&contours, OverlayRule::Intersect, &page, FillRule::NonZero)
                .concat();
        }
        for part in self.parts.iter_mut().rev().take(LOOK_BACK) {
            match &mut part.content {
                Content::Area(area)
                    if (area.role, area.look, area.is_inside_out)
                        == (role, look, is_inside_out) =>
                {
                    area.step(OverlayRule::Union, contours);
                    part.bounds = part.bounds.with(bounds);
                    return Ok(());
                }
                // The figure would no longer be drawn over it.
                _ if part.bounds.overlaps(bounds) => break,
                _ => {}
            }
        }
        let area = Area {
            role,
            look,
            is_inside_out,
            steps: vec![(OverlayRule::Union, contours)],
        };
        self.parts.push(Part {
            content: Content::Area(area),
            bounds,
            origin: origin.clone(),
        });
        Ok(())
    }

    /// Takes a figure out of the walls that are drawn below it.
    pub(super) fn cut(
        &mut self,
        figure: &Figure,
        remarks: &mut Findings,
    ) -> Result<(), Diagnostic> {
        self.cutouts.pop();
        let contours = self.filled(figure)?;
        let (mut copies, cost) = (0, 50 * contours.iter().map(Vec::len).sum::<usize>());
        self.spend(self.parts.len(), &figure.shape.origin)?;
        for at in 0..self.parts.len() {
            let part = &mut self.parts[at];
            if let Content::Area(area) = &mut part.content
                && area.is_rock()
                && part.bounds.overlaps(figure.bounds)
            {
                area.step(OverlayRule::Difference, contours.iter().cloned());
                copies += 1;
                self.spend(cost, &figure.shape.origin)?;
            }
        }
        if copies == 0 {
            let warning = figure
                .shape
                .origin
                .warning("idle-cutout", "has no wall below it to cut");
            remarks.push(warning.with_help("draw the rock first, and raise the cutout above it"));
        }
        Ok(())
    }

    /// Puts a wall round the page, unless there is a cage. It is joined to the largest wall.
    pub(super) fn enclose(&mut self, root: &Origin) {
        let frame = self.page.map.around(self.page.drawn.inset(FRAME));
        let walls = self
            .parts
            .iter_mut()
            .filter_map(|part| match &mut part.content {
                Content::Area(area) if area.role == Role::Wall => Some((part.bounds, area)),
                _ => None,
            });
        let rank = |(bounds, area): &(Bounds, &mut Area)| {
            (area.is_inside_out, (bounds.max - bounds.min).element_sum())
        };
        match walls.max_by_key(rank) {
            Some((_, area)) if area.is_inside_out => {}
            Some((_, area)) => area.step(OverlayRule::Union, frame),
            None => self
                .parts
                .extend(
                    self.palette
                        .look(Some(0), line(BLUE, 2), Role::Wall)
                        .map(|look| Part {
                            content: Content::Area(Area {
                                role: Role::Wall,
                                look,
                                is_inside_out: false,
                                steps: vec![(OverlayRule::Union, frame)],
                            }),
                            bounds: self.page.map,
                            origin: root.clone(),
                        }),
                ),
        }
    }

    /// The polygons in the order of drawing.
    pub(super) fn finish(&mut self) -> Result<Vec<(Polygon, Origin)>, Diagnostic> {
        let mut polygons = Vec::new();
        for Part {
            content, origin, ..
        } in std::mem::take(&mut self.parts)
        {
            let area = match content {
                Content::Area(area) => area,
                Content::Kept(polygon) => {
                    polygons.push((polygon, origin));
                    continue;
                }
            };
            let mut pieces: Vec<Piece> = Vec::new();
            for (rule, contours) in &area.steps {
                pieces = self.combine(
                    &pieces.concat(),
                    *rule,
                    contours,
                    FillRule::NonZero,
                    &origin,
                )?;
            }
            if area.is_inside_out {
                let reversed = |contour: Contour| vec![contour.into_iter().rev().collect()];
                pieces = pieces.into_iter().flatten().map(reversed).collect();
            }
            for piece in pieces {
                self.spend_on_slits(&piece, &origin)?;
                polygons.push((
                    area.look.polygon(&piece, area.role, self.page.map.max),
                    origin.clone(),
                ));
            }
        }
        Ok(polygons)
    }

    fn look(&mut self, figure: &Figure, kept: Option<&Kept>, role: Role) -> Option<Look> {
        if let Some(kept) = kept {
            let (style, edge) = (kept.style, kept.main_edge());
            if Paint::of_styles(&self.palette.0, style, edge)?.has_colours_of(figure.paint) {
                let destroyed_style = kept.destroyed_style;
                return Some(Look {
                    style,
                    destroyed_style,
                    edge,
                    border: edge,
                });
            }
        }
        let mut paint = figure.paint;
        // Ships fly inside a cage, so its filling could only be a rim.
        if figure.shape.kind() == Kind::Cage {
            paint.stroke = paint
                .stroke
                .or(paint.fill.take().map(|colour| line(colour, 2)));
        }
        let is_solid = !matches!(role, Role::Decor | Role::FrictionArea(_));
        self.palette.look(paint.fill, paint.edge(is_solid), role)
    }

    /// `None` if the figure has gained or lost vertices.
    fn kept_polygon(
        &mut self,
        figure: &Figure,
        kept: &Kept,
        look: Look,
        role: Role,
    ) -> Option<Polygon> {
        let (mut piece, is_inside_out) =
            (figure.contours.clone(), figure.shape.label.is_inside_out);
        let is_mirrored = is_clockwise(&piece[0]) != is_inside_out;
        let count = holes::count_with_slits(&piece);
        if count != kept.edges.len()
            || piece.iter().any(|it| it.len() < 3)
            || is_mirrored && piece.len() > 1
        {
            return None;
        }
        self.spend_on_slits(&piece, &figure.shape.origin).ok()?;
        let main = kept.main_edge();
        let mut edges: Vec<_> = (kept.edges.iter())
            .map(|&edge| if edge == main { look.edge } else { edge })
            .collect();
        if is_mirrored {
            piece[0][1..].reverse();
            edges.reverse();
        }
        let outline = holes::with_slits(&piece, |_| EdgeStyle::INTERNAL + 1);
        // An island that has been moved may be reached by another slit.
        let are_slits_alike = |(new, &old): (&Vertex, &u8)| {
            (new.edge == EdgeStyle::INTERNAL) == (old == EdgeStyle::INTERNAL)
        };
        if outline.len() != count
            || piece.len() > 1 && !outline.iter().zip(&edges).all(are_slits_alike)
        {
            return None;
        }
        let mut polygon = Polygon {
            vertices: (outline.into_iter().zip(edges))
                .map(|(vertex, edge)| Vertex { edge, ..vertex })
                .collect(),
            style: look.style,
            destroyed_style: look.destroyed_style,
            role,
        };
        start_on_the_map(&mut polygon, self.page.map.max);
        Some(polygon)
    }

    /// What a figure's fill covers, as anticlockwise outlines and clockwise holes.
    fn filled(&mut self, figure: &Figure) -> Result<Vec<Contour>, Diagnostic> {
        let rule = match figure.shape.path.fill().map(usvg::Fill::rule) {
            Some(usvg::FillRule::NonZero) => FillRule::NonZero,
            _ => FillRule::EvenOdd,
        };
        let pieces = self.combine(
            &figure.contours,
            OverlayRule::Subject,
            &[],
            rule,
            &figure.shape.origin,
        )?;
        Ok(pieces.concat())
    }

    fn combine(
        &mut self,
        first: &[Contour],
        rule: OverlayRule,
        second: &[Contour],
        fill: FillRule,
        origin: &Origin,
    ) -> Result<Vec<Piece>, Diagnostic> {
        match self.work.spend_on(first.iter().chain(second)) {
            true => Ok(areas::combine(first, rule, second, fill)),
            false => Err(too_tangled(origin)),
        }
    }

    fn spend_on_slits(&mut self, piece: &[Contour], origin: &Origin) -> Result<(), Diagnostic> {
        let count = holes::count_with_slits(piece);
        if count > MAX_IN_16_BITS {
            let fault = format!(
                "and the shapes joined to it have {count} vertices, and a polygon has at most {MAX_IN_16_BITS}"
            );
            let help = "use Path > Simplify, or give a part of it another colour";
            return Err(origin.error("drawing-too-complex", &fault).with_help(help));
        }
        self.spend(count * piece.len() / 2, origin)
    }

    fn spend(&mut self, steps: usize, origin: &Origin) -> Result<(), Diagnostic> {
        self.work
            .spend(steps)
            .then_some(())
            .ok_or_else(|| too_tangled(origin))
    }
}

fn too_tangled(origin: &Origin) -> Diagnostic {
    let fault = "crosses itself and other shapes too often to be made into walls";
    (origin.error("drawing-too-complex", fault))
        .with_help("join the shapes with Path > Union, and use Path > Simplify")
}
