//! Walks through the elements in the file's order, and gathers a map from them.

use glam::{DVec2, IVec2};

use super::Elements;
use super::element::Element;
use super::outline::Outline;
use super::styles::Ids;
use super::textures::Textures;
use super::things;
use crate::Diagnostic;
use crate::findings::{Findings, quoted};
use crate::map::check::{self, FRICTION, MAX_IN_16_BITS, MAX_LENGTH, Tally};
use crate::map::{CLICKS_IN_A_PIXEL, MAX_VERTICES, Mode, Polygons, Role, Thing, ThingKind};

/// Elements in real maps that XPilot NG ignores too.
const IGNORED: [&str; 3] = ["featurecount", "group", "mapdata"];
const VERSIONS: std::ops::RangeInclusive<f64> = 1.0..=1.2;

/// Reading ends with an error only at a limit. Other errors go to the findings.
type Outcome<T = ()> = Result<T, Diagnostic>;

/// What the elements around an element make of it.
#[derive(Clone, Copy, Default)]
struct Context<'a> {
    /// With the element that gives it.
    role: Option<(Role, Element<'a>)>,
    is_decor: bool,
    is_general: bool,
    /// The base or the cannon that an `Option` is for, as an index into the things.
    post: Option<usize>,
}

pub(super) struct Reader<'a> {
    map: Polygons,
    mode: Mode,
    elements: Elements,
    findings: &'a mut Findings,
    ids: Ids<'a>,
    textures: Textures<'a>,
    scale: f64,
    /// The polygon that is being read.
    outline: Option<Outline>,
    tally: Tally,
    vertices: usize,
    /// Of all edges so far, in clicks.
    length: i64,
}

impl<'a> Reader<'a> {
    /// `map` has its size, and nothing on it.
    pub(super) fn new(
        root: Element<'a>,
        mut map: Polygons,
        mode: Mode,
        findings: &'a mut Findings,
        beside: &'a dyn Fn(&str) -> Option<Vec<u8>>,
    ) -> Self {
        Self {
            ids: Ids::new(&mut map.styles),
            map,
            mode,
            elements: Elements {
                source: root.source().clone(),
                polygons: Vec::new(),
                things: Vec::new(),
                options: Vec::new(),
            },
            findings,
            textures: Textures::new(beside),
            scale: 1.0,
            outline: None,
            tally: Tally::default(),
            vertices: 0,
            length: 0,
        }
    }

    pub(super) fn read(mut self, root: Element<'a>) -> Outcome<(Polygons, Elements)> {
        let version = root.number("version", f64::MIN..=f64::MAX, self.findings);
        if version.is_some_and(|it| !VERSIONS.contains(&it)) {
            let message = "only the versions 1 to 1.2 of the format are known; this is read as 1.2";
            let warning = Diagnostic::warning("map-version", message);
            self.findings.push(warning.at(root.place_of("version")));
        }
        self.children(root, Context::default())?;
        self.findings.extend(self.textures.note_of_missing());
        Ok((self.map, self.elements))
    }

    fn children(&mut self, parent: Element<'a>, context: Context<'a>) -> Outcome {
        (parent.children()).try_for_each(|child| self.element(child, context))
    }

    fn element(&mut self, element: Element<'a>, mut context: Context<'a>) -> Outcome {
        let (styles, findings) = (&mut self.map.styles, &mut *self.findings);
        let mut role = None;
        match element.name().to_ascii_lowercase().as_str() {
            "offset" => self.offset(element)?,
            "polygon" => return self.polygon(element, context),
            "style" => self.destroyed_style(element, context),
            "generaloptions" => context.is_general = true,
            "option" => self.option(element, context),
            "edgestyle" => self.ids.add_edge(element, styles, findings)?,
            "polystyle" => self.ids.add_fill(element, styles, findings)?,
            "bmpstyle" => {
                self.ids.add_texture(element)?;
                styles.textures.push(self.textures.read(element, findings));
            }
            "scale" => self.scale = element.number("value", -1e6..=1e6, findings).unwrap_or(1.0),
            "decor" => context.is_decor = true,
            "ballarea" => role = Some(Role::BallArea),
            "balltarget" => role = Some(Role::BallTarget(things::team(element, findings))),
            "frictionarea" => {
                let friction = element.number("friction", FRICTION, findings);
                role = Some(Role::FrictionArea(friction.unwrap_or(0.0) as f32));
            }
            "check" if self.mode != Mode::Race => {}
            name if IGNORED.contains(&name) => {}
            name => match things::read(name, element, self.mode, &self.ids, findings) {
                Some(kind) => return self.thing(element, kind, context),
                None => findings.push_with("unknown-element", || {
                    let message = format!("unknown element {} is ignored", quoted(element.name()));
                    Diagnostic::warning("unknown-element", message).at(element.place())
                }),
            },
        }
        let context = self.with_role(context, role, element);
        self.children(element, context)
    }

    fn error(&mut self, code: &'static str, element: Element, message: impl Into<String>) {
        (self.findings).push_with(code, || {
            Diagnostic::error(code, message).at(element.place())
        });
    }

    fn with_role(
        &mut self,
        context: Context<'a>,
        role: Option<Role>,
        element: Element<'a>,
    ) -> Context<'a> {
        if let (Some(_), Some((_, outer))) = (role, context.role) {
            self.findings.push_with("nested-roles", || {
                let (inner, line) = (quoted(element.name()), outer.place().line());
                let outer = quoted(outer.name());
                let message = format!("{inner} may not stand inside the {outer} of line {line}");
                Diagnostic::error("nested-roles", message)
                    .with_help(
                        "a polygon can have only one role, so close the one before the other",
                    )
                    .at(element.place())
            });
        }
        Context {
            role: role.map(|role| (role, element)).or(context.role),
            ..context
        }
    }

    /// The attributes `x` and `y`, in clicks. One that is missing is -1.
    fn point(&mut self, element: Element) -> IVec2 {
        let [x, y] = ["x", "y"].map(|name| {
            let given = element.whole(name, self.findings);
            given.map_or(-1.0, |it| f64::from(it) * self.scale)
        });
        // Far beyond any map, and far from overflowing.
        DVec2::new(x, y)
            .clamp(DVec2::splat(-1e9), DVec2::splat(1e9))
            .as_ivec2()
    }

    fn outside(&self, element: Element, position: IVec2) -> String {
        let (name, [x, y]) = (quoted(element.name()), position.to_array());
        let [right, top] = (self.map.size * CLICKS_IN_A_PIXEL - 1).to_array();
        match element.value("x").and(element.value("y")) {
            Some(_) => format!("{name} is at {x},{y}, but the map goes from 0,0 to {right},{top}"),
            None => format!("{name} needs both x and y"),
        }
    }

    fn thing(
        &mut self,
        element: Element<'a>,
        kind: ThingKind,
        mut context: Context<'a>,
    ) -> Outcome {
        let number = self.tally.add(&kind).map_err(|most| {
            let message = format!("the map has more than {most} of {}", quoted(element.name()));
            Diagnostic::error("too-many-things", message).at(element.place())
        })?;
        let (index, first_polygon) = (self.map.things.len(), self.map.polygons.len());
        let role = things::role(&kind, number);
        if matches!(kind, ThingKind::Base { .. } | ThingKind::Cannon { .. }) {
            context.post = Some(index);
        }
        let mut position = self.point(element);
        self.map.things.push(Thing { position, kind });
        self.elements.things.push(element.span());
        let context = self.with_role(context, role, element);
        self.children(element, context)?;

        let is_unplaced = element.value("x").or(element.value("y")).is_none();
        match self.map.polygons.get(first_polygon) {
            // Real maps leave out a target's position.
            Some(polygon) if is_unplaced && role.is_some() => position = polygon.middle(),
            _ if check::is_on_map(position, self.map.size) => {}
            _ => {
                let message = format!(
                    "{}; it is wrapped onto the map",
                    self.outside(element, position)
                );
                self.findings.push_with("thing-outside", || {
                    Diagnostic::warning("thing-outside", message).at(element.place())
                });
            }
        }
        self.map.things[index].position = position.rem_euclid(self.map.size * CLICKS_IN_A_PIXEL);
        Ok(())
    }

    fn option(&mut self, element: Element, context: Context) {
        match context.post {
            _ if context.is_general => {}
            Some(index) => things::set(&mut self.map.things[index].kind, element, self.findings),
            None => {
                let message = "an `Option` must stand inside `GeneralOptions`, `Base` or `Cannon`";
                self.error("misplaced-element", element, message);
            }
        }
    }

    fn polygon(&mut self, element: Element<'a>, context: Context<'a>) -> Outcome {
        if self.outline.is_some() {
            self.error(
                "misplaced-element",
                element,
                "a `Polygon` may not stand inside another",
            );
            return Ok(());
        }
        let start = self.point(element);
        let style = self.ids.fills.required(element, "style", self.findings);
        let role = match context.role {
            _ if context.is_decor => Role::Decor,
            Some((role, _)) => role,
            None => Role::Wall,
        };
        if !check::is_on_map(start, self.map.size) {
            self.error("start-outside", element, self.outside(element, start));
            return Ok(());
        }
        let Some(style) = style else { return Ok(()) };
        let edge = self.map.styles.fills[usize::from(style)].edge;
        self.outline = Some(Outline::new(start, style, edge, role));
        self.children(element, context)?;
        match self.outline.take().map(|it| it.close(self.map.size)) {
            Some(Ok(polygon)) => {
                self.map.polygons.push(polygon);
                self.elements.polygons.push(element.span());
            }
            Some(Err((code, message))) => self.error(code, element, message),
            None => {}
        }
        if self.map.polygons.len() > MAX_IN_16_BITS {
            return Err(too_many(format!("{MAX_IN_16_BITS} polygons"), element));
        }
        Ok(())
    }

    fn offset(&mut self, element: Element) -> Outcome {
        let offset = self.point(element);
        let style = self.ids.edges.named(element, "style", self.findings);
        let Some(outline) = &mut self.outline else {
            self.error(
                "misplaced-element",
                element,
                "an `Offset` must stand inside a `Polygon`",
            );
            return Ok(());
        };
        match outline.add(offset, style, self.map.size) {
            Ok(edges) => self.vertices += edges,
            Err(message) => {
                self.error("bad-edge", element, message);
                return Ok(());
            }
        }
        self.length += i64::from(offset.abs().max_element());
        if self.vertices > MAX_VERTICES {
            Err(too_many(format!("{MAX_VERTICES} vertices"), element))
        } else if self.length > MAX_LENGTH * i64::from(CLICKS_IN_A_PIXEL) {
            Err(too_many(format!("{MAX_LENGTH} pixels of edges"), element))
        } else {
            Ok(())
        }
    }

    fn destroyed_style(&mut self, element: Element, context: Context) {
        let style = self.ids.fills.required(element, "id", self.findings);
        let state = element.value("state").unwrap_or_default();
        match &mut self.outline {
            Some(outline) if state.eq_ignore_ascii_case("destroyed") => {
                outline.polygon.destroyed_style = style;
                if context.is_decor
                    && matches!(context.role, Some((Role::Target(_) | Role::Cannon(_), _)))
                {
                    self.findings.push_with("idle-style", || {
                        let message =
                            "only the solid polygons of a target or a cannon change their style";
                        Diagnostic::warning("idle-style", message).at(element.place())
                    });
                }
            }
            Some(_) => self.error("bad-style", element, "the only state is `destroyed`"),
            None => self.error(
                "misplaced-element",
                element,
                "a `Style` must stand inside a `Polygon`",
            ),
        }
    }
}

fn too_many(limit: String, element: Element) -> Diagnostic {
    Diagnostic::error("too-large", format!("the map has more than {limit}")).at(element.place())
}
