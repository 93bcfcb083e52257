//! The shapes that a drawing shows, each with the label that it has from itself and its groups.

use std::rc::Rc;

use kurbo::Affine;
use roxmltree::Node;
use xpilot_formats::map::Team;
use xpilot_formats::{Diagnostic, Findings, quoted};

use super::label::{Kind, Label};
use super::simplify::{File, given_name, tag};
use super::trace::Origin;

/// The copy has none of the elements that these would name.
const PLAIN: &str = "* { filter: none !important; mask: none !important; clip-path: none !important; \
                     font-size: 16px !important }";

pub(super) struct Shape<'a> {
    pub(super) element: Node<'a, 'a>,
    pub(super) origin: Origin,
    pub(super) label: Rc<Label>,
    /// Shapes that have their kind from the same group share this number.
    pub(super) group: usize,
    /// It marks where its group stands.
    pub(super) is_position: bool,
    pub(super) path: &'a usvg::Path,
    /// To the page's pixels.
    pub(super) transform: Affine,
    pub(super) opacity: f32,
}

impl Shape<'_> {
    pub(super) fn kind(&self) -> Kind {
        self.label.kind.unwrap_or(Kind::Wall)
    }
}

/// In the order of drawing.
#[derive(Default)]
pub(super) struct Contents<'a> {
    pub(super) shapes: Vec<Shape<'a>>,
    /// The texts that hold options.
    pub(super) options: Vec<Node<'a, 'a>>,
}

/// Applies styles, units and transforms, and leaves out what is hidden.
pub(super) fn resolve(file: &File) -> Result<usvg::Tree, Diagnostic> {
    let options = usvg::Options {
        style_sheet: Some(PLAIN.into()),
        ..Default::default()
    };
    let resolvers = usvg::Resolvers {
        image_href: usvg::ImageHrefResolver {
            resolve_data: Box::new(|_, _, _, _| None),
            resolve_string: Box::new(|_, _, _| None),
        },
        ..Default::default()
    };
    usvg::Tree::from_str(&file.simplified()?, &options, &resolvers).map_err(|fault| {
        Diagnostic::error(
            "bad-drawing",
            format!("the drawing cannot be read: {fault}"),
        )
        .at(file.place(file.root()))
    })
}

pub(super) fn gather<'a>(
    file: &'a File<'a>,
    tree: &'a usvg::Tree,
    remarks: &mut Findings,
) -> Result<Contents<'a>, Diagnostic> {
    let mut walk = Walk {
        file,
        remarks,
        contents: Contents::default(),
        groups: 0,
    };
    let top = Inherited {
        opacity: 1.0,
        ..Inherited::default()
    };
    walk.children(tree.root(), &top)?;
    Ok(walk.contents)
}

/// What a group hands down.
#[derive(Clone, Default)]
struct Inherited<'a> {
    label: Rc<Label>,
    group: usize,
    is_position: bool,
    transform: Affine,
    opacity: f32,
    /// The outermost clone, which is what an author can select.
    clone: Option<Node<'a, 'a>>,
    /// A clone's team is that of all in it.
    team: Option<Team>,
    /// A clone's kind takes the place of its original's.
    is_relabelled: bool,
}

struct Walk<'a, 'b> {
    file: &'a File<'a>,
    remarks: &'b mut Findings,
    contents: Contents<'a>,
    groups: usize,
}

impl<'a> Walk<'a, '_> {
    fn children(
        &mut self,
        group: &'a usvg::Group,
        outer: &Inherited<'a>,
    ) -> Result<(), Diagnostic> {
        for child in group.children() {
            let element = self.file.element(child.id());
            let mut inherited = match element {
                Some(element) => self.enter(element, outer)?,
                None => outer.clone(),
            };
            match (child, element) {
                _ if inherited.label.kind == Some(Kind::Ignore) => {}
                (usvg::Node::Group(group), Some(element))
                    if matches!(tag(element), "text" | "flowRoot" | "image") =>
                {
                    if matches!(group.children(), [usvg::Node::Path(it)] if it.is_visible()) {
                        self.text_or_image(element, &inherited);
                    }
                }
                (usvg::Node::Group(group), _) if group.opacity().get() > 0.0 => {
                    let it = group.transform();
                    inherited.transform *=
                        Affine::new([it.sx, it.ky, it.kx, it.sy, it.tx, it.ty].map(f64::from));
                    inherited.opacity *= group.opacity().get();
                    self.children(group, &inherited)?;
                }
                (usvg::Node::Path(path), Some(element)) if path.is_visible() => {
                    let mut origin = self.file.origin(element);
                    if let Some(clone) = inherited.clone.map(|it| self.file.origin(it)) {
                        origin = Origin {
                            name: format!("{} in {}", origin.name, clone.name),
                            ..clone
                        };
                    }
                    self.contents.shapes.push(Shape {
                        element,
                        origin,
                        label: inherited.label,
                        group: inherited.group,
                        is_position: inherited.is_position,
                        path,
                        transform: inherited.transform,
                        opacity: inherited.opacity,
                    });
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn text_or_image(&mut self, element: Node<'a, 'a>, inherited: &Inherited) {
        let help = match tag(element) {
            "image" => "Path > Trace Bitmap makes shapes of it; the label `ignore` ends this note",
            _ if inherited.label.kind == Some(Kind::Options) => {
                return self.contents.options.push(element);
            }
            _ => {
                "label it `options` if it holds options, or `ignore`; Path > Object to Path makes shapes of it"
            }
        };
        let origin = self.file.origin(element);
        self.remarks.push(
            origin
                .note("shape-left-out", "is no shape, and is left out")
                .with_help(help),
        );
    }

    fn enter(
        &mut self,
        element: Node<'a, 'a>,
        outer: &Inherited<'a>,
    ) -> Result<Inherited<'a>, Diagnostic> {
        let mut label = self.label(element)?;
        let mut inner = Inherited {
            is_relabelled: false,
            ..outer.clone()
        };
        if outer.is_relabelled {
            label = Label::clone(&outer.label).within(&label);
        }
        if tag(element) == "use" {
            inner.clone = outer.clone.or(Some(element));
            inner.team = outer.team.or(label.team);
            inner.is_relabelled = label.kind.is_some();
        }
        if label.kind == Some(Kind::Position) {
            inner.is_position = outer.label.kind.is_some_and(Kind::has_body);
            if inner.is_position {
                return Ok(inner);
            }
            let fault = "is in no group that is labelled `target`, `cannon` or `wormhole`";
            return Err(self.file.origin(element).error("bad-label", fault));
        }
        if label.kind.is_some() || tag(element) == "use" {
            self.groups += 1;
            inner.group = self.groups;
        }
        if label != Label::default() {
            label.team = inner.team.or(label.team);
            inner.label = Rc::new(label.within(&outer.label));
        }
        if inner.label.kind != Some(Kind::Ignore) && is_clipped(element) {
            let fault = "has a clip or a mask, which a map cannot have, so all of it counts";
            let help = "release the clip, and cut the shape with Path > Intersection";
            self.remarks.push(
                self.file
                    .origin(element)
                    .warning("clip-ignored", fault)
                    .with_help(help),
            );
        }
        Ok(inner)
    }

    fn label(&mut self, element: Node) -> Result<Label, Diagnostic> {
        let given = given_name(element);
        let name = given.or(element.attribute("id")).unwrap_or("");
        let origin = || self.file.origin(element);
        let mut label = Label::parse(name, given.is_none()).map_err(|fault| {
            origin().error("bad-label", &format!("has a label in which {fault}"))
        })?;
        if let Some(word) = label.stray.take().filter(|_| given.is_some()) {
            let fault = format!(
                "has the word {} in its label, which means nothing there",
                quoted(&word)
            );
            self.remarks.push(origin().warning("stray-word", &fault));
        }
        if let Some(meant) = given
            .filter(|_| label.kind.is_none())
            .and_then(Kind::nearly)
        {
            let warning = origin().warning("unknown-label", "has a label that means nothing");
            self.remarks
                .push(warning.with_help(format!("did you mean `{meant}`?")));
        }
        Ok(label)
    }
}

fn is_clipped(element: Node) -> bool {
    let style = element.attribute("style").unwrap_or("").split(';');
    let declarations = style.filter_map(|it| it.split_once(':'));
    let attributes = element.attributes().map(|it| (it.name(), it.value()));
    (declarations.chain(attributes))
        .any(|(name, value)| ["clip-path", "mask"].contains(&name.trim()) && value.trim() != "none")
}
