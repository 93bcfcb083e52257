//! Ship shapes: an outline and the guns, lights, racks and engine attached to it.

mod collection;
mod draft;
mod findings;
mod hull;
mod part;
mod read;
mod read_common;
mod read_old;
mod rules;
mod syntax;
mod write;

use glam::IVec2;

pub use crate::spelling::nearest_name;
use crate::{Diagnostic, Excerpt};
pub use collection::{Collection, Entry, MAX_SHIPS};
use findings::Findings;
pub use part::Part;
pub(crate) use {collection::starts_another, syntax::ends_open};

/// No point of a [`Ship`] is farther than this from either axis.
pub const REACH: i32 = 15;

/// The most text that one ship may take. The fullest ship needs under 1 KiB.
pub const MAX_SHIP_BYTES: usize = 64 << 10;

/// The most points that XPilot 3.1 takes.
pub const OLD_POINTS: usize = 16;

/// What diagnostics call a text that comes from no file.
const LOOSE_TEXT: &str = "shipShape";

/// A ship and its warnings, or why it is refused: every error, and then the warnings.
pub type Verdict = Result<(Ship, Vec<Diagnostic>), Vec<Diagnostic>>;

/// What becomes of a ship that the format allows and an original program refuses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Strictness {
    /// It flies, with a warning.
    #[default]
    Lenient,
    /// `old-over-16`, `rule-6`, `size-38`, `width-12` and `engine-outside` are errors.
    Strict,
}

impl Strictness {
    pub(crate) const CODES: [&str; 5] = [
        "old-over-16",
        "rule-6",
        "size-38",
        "width-12",
        "engine-outside",
    ];
}

/// A ship with nothing left to resolve: every default is filled in.
///
/// Points are whole pixels from the ship's centre, with the nose towards +x and the left side
/// towards +y.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ship {
    name: Option<String>,
    author: Option<String>,
    outline: Vec<IVec2>,
    engine: IVec2,
    main_gun: IVec2,
    left_guns: Vec<IVec2>,
    right_guns: Vec<IVec2>,
    left_rear_guns: Vec<IVec2>,
    right_rear_guns: Vec<IVec2>,
    left_lights: Vec<IVec2>,
    right_lights: Vec<IVec2>,
    missile_racks: Vec<IVec2>,
}

impl Ship {
    /// Reads either format and applies every rule.
    pub fn parse(text: &str) -> Verdict {
        Self::parse_excerpt(&Excerpt::new(LOOSE_TEXT, text), Strictness::Lenient)
    }

    /// Like [`parse`](Self::parse), but [strict](Strictness::Strict).
    pub fn parse_strict(text: &str) -> Verdict {
        Self::parse_excerpt(&Excerpt::new(LOOSE_TEXT, text), Strictness::Strict)
    }

    /// Reads a part of a file, so that diagnostics point into that file. For a span of a source,
    /// pass `&source.place(span).into()`.
    pub fn parse_excerpt(excerpt: &Excerpt, strictness: Strictness) -> Verdict {
        let mut findings = Findings::new(excerpt, strictness);
        let Some(draft) = read::draft(&mut findings) else {
            return Err(findings.finish());
        };
        let ship = draft.resolve();
        rules::check(&draft, ship.as_ref(), &mut findings);
        match (ship, draft.lost_points) {
            (Some(ship), _) if !findings.has_error() => Ok((ship, findings.finish())),
            // The rules were applied to a part of the outline, so what they say would mislead.
            (_, Some(cause)) => Err(vec![cause]),
            _ => Err(findings.finish()),
        }
    }

    /// Reads a ship that a server has passed. Any three points will do; those beyond [`REACH`] are
    /// pulled in.
    pub fn parse_unchecked(text: &str) -> Option<Self> {
        let excerpt = Excerpt::new(LOOSE_TEXT, text);
        read::draft(&mut Findings::new(&excerpt, Strictness::Lenient))?.resolve()
    }

    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    pub fn author(&self) -> Option<&str> {
        self.author.as_deref()
    }

    /// A closed line of 3 to 24 points, which may cross or retrace itself.
    pub fn outline(&self) -> &[IVec2] {
        &self.outline
    }

    pub fn engine(&self) -> IVec2 {
        self.engine
    }

    pub fn main_gun(&self) -> IVec2 {
        self.main_gun
    }

    pub fn left_guns(&self) -> &[IVec2] {
        &self.left_guns
    }

    pub fn right_guns(&self) -> &[IVec2] {
        &self.right_guns
    }

    pub fn left_rear_guns(&self) -> &[IVec2] {
        &self.left_rear_guns
    }

    pub fn right_rear_guns(&self) -> &[IVec2] {
        &self.right_rear_guns
    }

    /// The red marking lights; at least one.
    pub fn left_lights(&self) -> &[IVec2] {
        &self.left_lights
    }

    /// The blue marking lights; at least one.
    pub fn right_lights(&self) -> &[IVec2] {
        &self.right_lights
    }

    /// At least one.
    pub fn missile_racks(&self) -> &[IVec2] {
        &self.missile_racks
    }

    pub fn points(&self, part: Part) -> &[IVec2] {
        match part {
            Part::Outline => &self.outline,
            Part::Engine => std::slice::from_ref(&self.engine),
            Part::MainGun => std::slice::from_ref(&self.main_gun),
            Part::LeftGun => &self.left_guns,
            Part::RightGun => &self.right_guns,
            Part::LeftRearGun => &self.left_rear_guns,
            Part::RightRearGun => &self.right_rear_guns,
            Part::LeftLight => &self.left_lights,
            Part::RightLight => &self.right_lights,
            Part::MissileRack => &self.missile_racks,
        }
    }
}

/// The triangle that flies in place of a missing or refused shape.
impl Default for Ship {
    fn default() -> Self {
        let [nose, left, right] = [(15, 0), (-9, 8), (-9, -8)].map(IVec2::from);
        Self {
            name: None,
            author: None,
            outline: vec![nose, left, right],
            engine: IVec2::new(-9, 0),
            main_gun: nose,
            left_guns: Vec::new(),
            right_guns: Vec::new(),
            left_rear_guns: Vec::new(),
            right_rear_guns: Vec::new(),
            left_lights: vec![left],
            right_lights: vec![right],
            missile_racks: vec![nose],
        }
    }
}

/// Where each group in parentheses is, and its long keyword. The old format's have `numbers`.
pub(crate) fn spans(text: &str) -> Vec<(std::ops::Range<usize>, Option<&'static str>)> {
    let keyword = |group: &syntax::Group| match group.keyword {
        Some(part::Keyword::Points(part)) => Some(part.keyword()),
        Some(part::Keyword::Name) => Some("name"),
        Some(part::Keyword::Author) => Some("author"),
        None if group.word.is_none() => group.body().numbers::<1>().map(|_| "numbers"),
        None => None,
    };
    let groups = syntax::groups(text);
    groups.map(|it| (it.span.clone(), keyword(&it))).collect()
}

impl Entry {
    /// The author, and the points of each of [`Part::all`], with no default and no rule applied.
    pub(crate) fn as_written(&self) -> Option<(Option<String>, Vec<Vec<IVec2>>)> {
        let draft = read::draft(&mut Findings::new(&self.shape, Strictness::Lenient))?;
        let points = |part| draft.points(part).iter().map(|point| point.at).collect();
        Some((draft.author.clone(), Part::all().map(points).collect()))
    }

    /// The text, and why the reader passes over some or all of its points, if it does.
    pub(crate) fn damage(&self) -> Option<(&str, Diagnostic)> {
        let mut findings = Findings::new(&self.shape, Strictness::Lenient);
        read::draft(&mut findings);
        let loses_points =
            |it: &Diagnostic| it.is_error() || matches!(it.code, "bad-point" | "too-many-points");
        let cause = findings.finish().into_iter().find(loses_points)?;
        Some((self.shape.text(), cause))
    }
}
