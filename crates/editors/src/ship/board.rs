//! The grid that a ship is drawn on.

use egui::{
    Align2, Color32, CursorIcon, Event, Key, Painter, PointerButton, Pos2, Rect, Shape, Ui, vec2,
};
use glam::{IVec2, Vec2};
use xpilot_formats::Ship;
use xpilot_formats::document::Design;
use xpilot_formats::ship::{Part, REACH};
use xpilot_paint::{self as paint, colour};
use xpilot_scene::{Colour, Picture};
use xpilot_workshop::edit::ship::{self, Rule, Spot, TooManyPoints};

use super::parts::{self, Tool};
use super::report::colour_of;
use crate::input::{self, Gesture};
use crate::theme;

/// From the centre to the edge of the canvas, in the ship's pixels.
pub(super) const EXTENT: f32 = 17.5;
/// What the numbers and words beside the grid need when the window is narrow.
const LABEL_ROOM: egui::Vec2 = vec2(32.0, 0.0);
/// How far a ship must reach to each side.
const LEAST_REACH: f32 = 8.0;

#[derive(Default)]
pub(super) struct Board {
    pub(super) tool: Tool,
    selected: Option<Spot>,
    /// While an outline is drawn from nothing: its latest corner, which the next one follows.
    pen: Option<usize>,
    /// The design as the drag found it, and where it began.
    drag: Option<(Design, IVec2)>,
    hovered: Option<IVec2>,
}

/// Where the grid is on the screen.
#[derive(Clone, Copy)]
struct Sheet {
    rect: Rect,
    zoom: f32,
}

impl Sheet {
    /// A point beyond the grid is shown at its rim.
    fn place(self, at: IVec2) -> Pos2 {
        let at = at
            .as_vec2()
            .clamp(Vec2::splat(0.5 - EXTENT), Vec2::splat(EXTENT - 0.5));
        self.rect.center() + vec2(at.x, -at.y) * self.zoom
    }

    fn point(self, at: Pos2) -> IVec2 {
        let at = (at - self.rect.center()) / self.zoom;
        Vec2::new(at.x, -at.y).round().as_ivec2()
    }
}

impl Board {
    pub(super) fn begin(&mut self, design: &Design) {
        (self.selected, self.pen, self.drag) = (None, None, None);
        self.tool.mirror = ship::is_symmetric(design);
    }

    pub(super) fn hint(&self) -> &'static str {
        match self.tool.part {
            Part::Outline if self.pen.is_some() => {
                "Click the next corner. After Escape, a click bends the nearest side instead."
            }
            Part::Outline => {
                "Click adds a corner, drag moves, right click deletes. Arrows nudge; Shift+arrows move the ship."
            }
            _ => {
                "Click inside the hull to place it; drag moves, right click deletes. Dim marks are defaults."
            }
        }
    }

    pub(super) fn place(&self) -> String {
        self.hovered
            .map_or_else(String::new, |at| format!("{},{}", at.x, at.y))
    }

    pub(super) fn take_keys(&mut self, ui: &Ui, design: &mut Design) {
        for event in input::events(ui)
            .into_iter()
            .filter(|_| self.drag.is_none())
        {
            let selected = self
                .selected
                .and_then(|spot| Some((spot, spot.at(design)?)));
            match event {
                Event::Text(text) if text.eq_ignore_ascii_case("m") => self.tool.mirror ^= true,
                Event::Text(text) => {
                    let chosen = parts::keys().find(|&(_, key)| text.starts_with(key));
                    self.tool.part = chosen.map_or(self.tool.part, |(part, _)| part);
                }
                Event::Key {
                    key,
                    pressed: true,
                    modifiers,
                    ..
                } => match (key, input::arrow(key), selected) {
                    (_, Some(step), _) if modifiers.shift => ship::shift(design, step),
                    (_, Some(step), Some((spot, at))) => {
                        ship::move_point(design, spot, at.saturating_add(step), self.tool.mirror)
                    }
                    (Key::Delete | Key::Backspace, _, Some((spot, _))) => {
                        ship::remove(design, spot, self.tool.mirror);
                        (self.selected, self.pen) = (None, None);
                    }
                    (Key::Escape, ..) => (self.selected, self.pen) = (None, None),
                    _ => {}
                },
                _ => {}
            }
        }
    }

    /// # Errors
    /// The author tried to add a point for which there is no room.
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        design: &mut Design,
        rules: &[Rule],
        is_live: bool,
    ) -> Result<(), TooManyPoints> {
        let room = ui.available_rect_before_wrap();
        let rect = Rect::from_center_size(
            room.center(),
            egui::Vec2::splat((room.size() - LABEL_ROOM).min_elem().max(35.0)),
        );
        let sheet = Sheet {
            rect,
            zoom: rect.width() / (2.0 * EXTENT),
        };
        let response = input::canvas(ui, rect, "Ship grid");
        // A dialog would swallow the end of a drag.
        self.drag.take_if(|_| !is_live);
        let mut outcome = Ok(());
        for (touch, at) in input::touches(ui, rect).into_iter().filter(|_| is_live) {
            outcome = outcome.and(self.touch(design, touch, sheet.point(at)));
        }
        self.hovered = response
            .hover_pos()
            .map(|at| sheet.point(at))
            .filter(|_| is_live);

        let painter = ui.painter_at(room);
        grid(&painter, sheet, self.tool.mirror);
        match self.hovered.filter(|_| self.drag.is_none()) {
            Some(at) if self.grabbed(design, at).is_some() => {
                ui.ctx().set_cursor_icon(CursorIcon::Grab)
            }
            Some(at) => self.foretell(&painter, sheet, design, at),
            None => {}
        }
        draw(&painter, sheet, design);
        for rule in rules {
            for &at in &rule.points {
                painter.circle_stroke(sheet.place(at), 13.0, (2.0, colour_of(rule.standing)));
            }
        }
        if let Some(at) = self.selected.and_then(|spot| spot.at(design)) {
            painter.circle_stroke(sheet.place(at), 8.0, theme::stroke(1.5, Colour::GREEN));
        }
        outcome
    }

    /// A point of the chosen part before any other.
    fn spot_at(&self, design: &Design, at: IVec2) -> Option<Spot> {
        let rim = IVec2::splat(EXTENT as i32);
        let here = Spot::all(design).filter(|(_, point)| point.clamp(-rim, rim) == at);
        here.map(|(spot, _)| spot)
            .min_by_key(|spot| (spot.part != self.tool.part, spot.part == Part::Outline))
    }

    /// An attachment may be put on any other point, so only its own kind gets in its way.
    fn grabbed(&self, design: &Design, at: IVec2) -> Option<Spot> {
        let spot = self.spot_at(design, at);
        spot.filter(|spot| spot.part == self.tool.part || self.tool.part == Part::Outline)
    }

    /// Gives the new point, and whether the outline is drawn on from it.
    fn add(&self, design: &mut Design, at: IVec2) -> Result<(Spot, bool), TooManyPoints> {
        let Tool { part, mirror } = self.tool;
        if part != Part::Outline {
            return Ok((ship::attach(design, part, at, mirror)?, false));
        }
        let side = self.pen.or(ship::nearest_side(design, at)).unwrap_or(0);
        let is_begun = design.points(part).len() >= 3;
        // With the mirror, a point back on the centre line closes the outline.
        let draws_on = !is_begun || self.pen.is_some() && !(mirror && at.y == 0);
        Ok((ship::add_corner(design, side, at, mirror)?, draws_on))
    }

    fn touch(
        &mut self,
        design: &mut Design,
        touch: Gesture,
        at: IVec2,
    ) -> Result<(), TooManyPoints> {
        match touch {
            Gesture::Press(PointerButton::Primary, _) => {
                let (spot, draws_on) = match self.grabbed(design, at) {
                    Some(spot) => (
                        spot,
                        self.pen == Some(spot.index) && spot.part == Part::Outline,
                    ),
                    None => self.add(design, at)?,
                };
                (self.selected, self.pen) = (Some(spot), draws_on.then_some(spot.index));
                self.drag = Some((design.clone(), at));
            }
            Gesture::Press(PointerButton::Secondary, _) => {
                if let Some(spot) = self.spot_at(design, at) {
                    ship::remove(design, spot, self.tool.mirror);
                }
                (self.selected, self.pen, self.drag) = (None, None, None);
            }
            Gesture::Press(..) => {}
            Gesture::Move => {
                if let Some(((start, from), spot)) = self.drag.as_ref().zip(self.selected) {
                    design.clone_from(start);
                    if at != *from {
                        ship::move_point(design, spot, at, self.tool.mirror);
                    }
                }
            }
            Gesture::Release => self.drag = None,
        }
        Ok(())
    }

    /// Shows faintly what a click would do.
    fn foretell(&self, painter: &Painter, sheet: Sheet, design: &Design, at: IVec2) {
        let mut future = design.clone();
        let Ok((spot, _)) = self.add(&mut future, at) else {
            return;
        };
        let faint = colour(Colour::of_part(spot.part)).gamma_multiply(0.4);
        let outline = future.points(Part::Outline);
        for new in [Some(spot), spot.twin(&future).filter(|_| self.tool.mirror)]
            .into_iter()
            .flatten()
        {
            let here = sheet.place(future.points(new.part)[new.index]);
            painter.circle_filled(here, 4.0, faint);
            for step in [1, outline.len().saturating_sub(1)]
                .into_iter()
                .filter(|_| new.part == Part::Outline)
            {
                painter.line_segment(
                    [
                        here,
                        sheet.place(outline[(new.index + step) % outline.len()]),
                    ],
                    (1.5, faint),
                );
            }
        }
    }
}

fn grid(painter: &Painter, sheet: Sheet, mirror: bool) {
    let label = |at: Pos2, anchor, text: &str| {
        painter.text(at, anchor, text, theme::SMALL, colour(Colour::SLATE))
    };
    let field = Rect::from_two_pos(
        sheet.place(IVec2::splat(-REACH)),
        sheet.place(IVec2::splat(REACH)),
    );
    for n in -REACH..=REACH {
        let at = sheet.place(IVec2::splat(n));
        let stroke = (
            1.0,
            if n % 5 == 0 {
                colour(Colour::RULE)
            } else {
                theme::GRID
            },
        );
        painter.vline(at.x, field.y_range(), stroke);
        painter.hline(field.x_range(), at.y, stroke);
        if n % 5 == 0 {
            label(
                egui::pos2(at.x, field.bottom() + 10.0),
                Align2::CENTER_TOP,
                &n.to_string(),
            );
            label(
                egui::pos2(field.left() - 10.0, at.y),
                Align2::RIGHT_CENTER,
                &n.to_string(),
            );
        }
    }
    label(
        field.center_top() - vec2(0.0, 10.0),
        Align2::CENTER_BOTTOM,
        "left side",
    );
    label(
        field.right_center() + vec2(8.0, -12.0),
        Align2::LEFT_BOTTOM,
        "nose",
    );
    let least = Rect::from_center_size(
        field.center(),
        egui::Vec2::splat(2.0 * LEAST_REACH * sheet.zoom),
    );
    let corners = [
        least.left_top(),
        least.right_top(),
        least.right_bottom(),
        least.left_bottom(),
        least.left_top(),
    ];
    painter.extend(Shape::dashed_line(
        &corners,
        (1.0, colour(Colour::SLATE).gamma_multiply(0.6)),
        4.0,
        4.0,
    ));
    if mirror {
        painter.hline(
            field.x_range(),
            field.center().y,
            theme::stroke(1.0, Colour::BLUE),
        );
    }
}

fn draw(painter: &Painter, sheet: Sheet, design: &Design) {
    let size = Vec2::splat(sheet.rect.width());
    let [mut given, mut defaults] = [(); 2].map(|()| Picture::new(size));
    let rim = IVec2::splat(EXTENT as i32);
    let on_canvas = |&at: &IVec2| size / 2.0 + at.clamp(-rim, rim).as_vec2() * sheet.zoom;
    let outline: Vec<_> = design
        .points(Part::Outline)
        .iter()
        .map(|&at| at.clamp(-rim, rim))
        .collect();
    given.hull(&outline, size / 2.0, sheet.zoom);
    let resolved = Ship::parse_unchecked(&design.to_string());
    for part in Part::all().filter(|&part| part != Part::Outline) {
        let (picture, points) = match (design.points(part), &resolved) {
            ([], Some(ship)) => (&mut defaults, ship.points(part)),
            (points, _) => (&mut given, points),
        };
        points
            .iter()
            .for_each(|at| picture.mark(part, on_canvas(at), sheet.zoom));
    }
    for &at in &outline {
        painter.circle_filled(sheet.place(at), 4.0, Color32::WHITE);
    }
    paint::picture(painter, sheet.rect, &given);
    let mut dim = painter.clone();
    dim.multiply_opacity(0.55);
    paint::picture(&dim, sheet.rect, &defaults);
}
