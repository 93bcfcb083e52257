//! From a draft to a drawing, which [reads back](super::load) as the same map.

use std::fmt::{self, Write};

use glam::{DVec2, IVec2};
use xpilot_formats::map::{
    CLICKS_IN_A_PIXEL, InitialItem, Polygon, Role, Team, Thing, ThingKind, Wormhole,
};
use xpilot_formats::xml::Escaped;

use super::kept::{self, Kept, NAMESPACE};
use super::label::{GRAVITIES, WORMHOLES, word_for};
use super::paint::Paint;
use super::{INKSCAPE, options};
use crate::polygons::areas::{Contour, is_clockwise};
use crate::polygons::{Draft, holes};

const PIXEL: f64 = CLICKS_IN_A_PIXEL as f64;
/// For the bases of each team.
const TEAM_COLOURS: [u32; Team::COUNT] = [
    0xc9d2e6, 0xffd93b, 0xff6b57, 0x4fe07a, 0x4fd8ff, 0xe48bff, 0xff9d2e, 0xc2f04a, 0xff8fb8,
    0x3fd9b8,
];

/// The text of an SVG file, with layers and labels for Inkscape.
pub fn write(draft: &Draft) -> String {
    let mut writer = Writer {
        draft,
        out: String::new(),
    };
    writer
        .all()
        .expect("a string takes all that is written to it");
    writer.out
}

struct Writer<'a> {
    draft: &'a Draft,
    out: String,
}

/// As [`Role::owner`] numbers the lists.
fn list_of(thing: &Thing) -> Option<usize> {
    match thing.kind {
        ThingKind::Target { .. } => Some(0),
        ThingKind::Cannon { .. } => Some(1),
        ThingKind::Wormhole(_) => Some(2),
        _ => None,
    }
}

impl Writer<'_> {
    fn all(&mut self) -> fmt::Result {
        let all = &self.draft.polygons;
        let IVec2 {
            x: width,
            y: height,
        } = all.size;
        writeln!(
            self.out,
            r##"<?xml version="1.0" encoding="UTF-8"?>
<svg xmlns="http://www.w3.org/2000/svg" xmlns:inkscape="{INKSCAPE}"
     xmlns:sodipodi="{}" xmlns:xp="{NAMESPACE}"
     width="{width}" height="{height}" viewBox="0 0 {width} {height}" style="background-color:#000000">
  <sodipodi:namedview pagecolor="#000000" bordercolor="#888888" inkscape:pageopacity="1" inkscape:deskcolor="#303030"
     inkscape:document-units="px" inkscape:current-layer="terrain"/>"##,
            options::SODIPODI
        )?;
        kept::write_styles(&mut self.out, &all.styles)?;
        self.layer("terrain", Self::terrain)?;
        self.layer("things", |writer| {
            let mut things = all.things.iter().filter(|thing| list_of(thing).is_none());
            let mut checkpoints = 0;
            things.try_for_each(|thing| {
                let mut label = label(&thing.kind);
                if thing.kind == ThingKind::Checkpoint {
                    checkpoints += 1;
                    write!(label, " {checkpoints}")?;
                }
                writer.marker(thing, &label)
            })
        })?;
        self.layer("options", Self::options)?;
        writeln!(self.out, "</svg>")
    }

    fn layer(
        &mut self,
        name: &str,
        contents: impl FnOnce(&mut Self) -> fmt::Result,
    ) -> fmt::Result {
        writeln!(
            self.out,
            r#"  <g id="{name}" inkscape:groupmode="layer" inkscape:label="{name}">"#
        )?;
        contents(self)?;
        writeln!(self.out, "  </g>")
    }

    /// Polygons and the things that own some must both keep their order, so they share a layer.
    fn terrain(&mut self) -> fmt::Result {
        let all = &self.draft.polygons;
        let lists = [0, 1, 2]
            .map(|list| Vec::from_iter(all.things.iter().filter(|it| list_of(it) == Some(list))));
        let mut bodies = lists.each_ref().map(|list| vec![Vec::new(); list.len()]);
        for polygon in &all.polygons {
            if let Some((list, at)) = polygon.role.owner() {
                bodies[list][at].push(polygon);
            }
        }
        let mut written = [0; 3];
        let mut catch_up = |writer: &mut Self, list: usize, end: usize| {
            for at in written[list]..end {
                writer.group(lists[list][at], &bodies[list][at])?;
            }
            written[list] = written[list].max(end);
            Ok(())
        };
        for polygon in &all.polygons {
            match polygon.role.owner() {
                Some((list, at)) => catch_up(self, list, at + 1)?,
                None => self.polygon(polygon, role_label(polygon.role))?,
            }
        }
        (0..3).try_for_each(|list| catch_up(self, list, lists[list].len()))
    }

    fn group(&mut self, thing: &Thing, body: &[&Polygon]) -> fmt::Result {
        writeln!(
            self.out,
            r#"    <g inkscape:label="{}">"#,
            label(&thing.kind)
        )?;
        for polygon in body {
            self.polygon(polygon, String::new())?;
        }
        self.marker(thing, "position")?;
        writeln!(self.out, "    </g>")
    }

    fn on_page(&self, clicks: IVec2) -> DVec2 {
        DVec2::new(0.0, self.draft.polygons.size.y.into())
            + clicks.as_dvec2() * DVec2::new(1.0, -1.0) / PIXEL
    }

    fn polygon(&mut self, polygon: &Polygon, mut label: String) -> fmt::Result {
        let points: Contour = polygon.vertices.iter().map(|it| it.position).collect();
        let piece = holes::without_slits(&polygon.vertices).unwrap_or(vec![points]);
        match (is_clockwise(&piece[0]), polygon.role) {
            (false, _) => {}
            (true, Role::Wall) => label = "cage".into(),
            (true, _) => label = format!("{label} inverted").trim().into(),
        }
        let kept = Kept::of_polygon(polygon);
        write!(self.out, "    <path ")?;
        if !label.is_empty() {
            write!(self.out, r#"inkscape:label="{label}" "#)?;
        }
        let paint = Paint::of_styles(&self.draft.polygons.styles, kept.style, kept.main_edge());
        match paint.and_then(|it| it.fill) {
            Some(colour) => write!(self.out, r#"style="fill:#{colour:06x};fill-rule:evenodd"#)?,
            None => write!(self.out, r#"style="fill:none"#)?,
        }
        if let Some(stroke) = paint.and_then(|it| it.stroke) {
            let dashes = if stroke.dash > 0 {
                ";stroke-dasharray:8,4"
            } else {
                ""
            };
            write!(
                self.out,
                ";stroke:#{:06x};stroke-width:{};stroke-linejoin:round{dashes}",
                stroke.colour, stroke.width
            )?;
        }
        write!(self.out, "\" {kept}\n          d=\"")?;
        for (count, contour) in piece.iter().enumerate() {
            write!(self.out, "{}M", if count > 0 { " " } else { "" })?;
            for &point in contour {
                let DVec2 { x, y } = self.on_page(point);
                write!(self.out, " {x},{y}")?;
            }
            write!(self.out, " Z")?;
        }
        writeln!(self.out, "\"/>")
    }

    /// A triangle for what has a direction, and else a circle.
    fn marker(&mut self, thing: &Thing, label: &str) -> fmt::Result {
        let at = self.on_page(thing.position);
        let of_team =
            |team: Option<Team>| team.map_or(0xffffff, |it| TEAM_COLOURS[usize::from(it.number())]);
        let (colour, size, direction) = match thing.kind {
            ThingKind::Base {
                direction, team, ..
            } => (of_team(team), 9.0, Some(direction)),
            ThingKind::Cannon { direction, .. } => (0xffbb33, 3.0, Some(direction)),
            ThingKind::Ball { team, .. } => (of_team(team), 10.0, None),
            ThingKind::Fuel { .. } => (0xff3a27, 14.0, None),
            ThingKind::Checkpoint => (0xffbb33, 17.0, None),
            ThingKind::Gravity { .. } => (0x8490ad, 12.0, None),
            ThingKind::ItemConcentrator | ThingKind::AsteroidConcentrator => (0x3fd060, 14.0, None),
            ThingKind::Target { .. } | ThingKind::Wormhole(_) => (0xffbb33, 4.0, None),
        };
        let mut attributes = format!(r#"inkscape:label="{label}" style="fill:#{colour:06x}""#);
        if let ThingKind::Ball {
            style: Some(style), ..
        } = thing.kind
        {
            write!(attributes, r#" xp:style="{style}""#)?;
        }
        let Some(direction) = direction else {
            return writeln!(
                self.out,
                r#"    <circle {attributes} cx="{}" cy="{}" r="{size}"/>"#,
                at.x, at.y
            );
        };
        // In whole clicks, so that the corners' mean is the position exactly.
        let ahead =
            DVec2::from_angle(f64::from(direction) * std::f64::consts::PI / 64.0) * size * PIXEL;
        let ahead = ahead.round().as_ivec2();
        let corners = [2 * ahead, ahead.perp() - ahead, -ahead.perp() - ahead];
        let [a, b, c] = corners
            .map(|it| self.on_page(thing.position + it))
            .map(|it| format!("{},{}", it.x, it.y));
        writeln!(self.out, r#"    <path {attributes} d="M {a} {b} {c} Z"/>"#)
    }

    /// Beside the page.
    fn options(&mut self) -> fmt::Result {
        let all = &self.draft.polygons;
        let wrap = (
            "edgeWrap".to_owned(),
            if all.wraps { "yes" } else { "no" }.to_owned(),
        );
        let lines: Vec<_> = self.draft.options.iter().chain([&wrap]).collect();
        let size = (all.size.y / (lines.len() as i32 * 3 / 2).max(60)).max(12);
        let x = all.size.x + 2 * size;
        write!(
            self.out,
            r#"    <text xml:space="preserve" x="{x}" y="{size}" style="font-size:{size}px;line-height:1.25;font-family:monospace;fill:#c9d2e6">"#
        )?;
        for (row, (name, value)) in (0..).zip(lines) {
            let (y, value) = (
                f64::from(size) * (1.0 + 1.25 * f64::from(row)),
                options::escaped(value),
            );
            // The line break is inside the tag, where it is no part of the text.
            write!(
                self.out,
                "<tspan\n      sodipodi:role=\"line\" x=\"{x}\" y=\"{y}\">{}: {}</tspan>",
                Escaped(name),
                Escaped(&value)
            )?;
        }
        writeln!(self.out, "</text>")
    }
}

fn team_words(team: Option<Team>) -> String {
    team.map(|team| format!(" team {team}")).unwrap_or_default()
}

fn role_label(role: Role) -> String {
    match role {
        Role::Decor => "decor".into(),
        Role::BallArea => "ball area".into(),
        Role::BallTarget(team) => format!("ball target{}", team_words(team)),
        Role::FrictionArea(friction) => format!("friction {friction}"),
        _ => "wall".into(),
    }
}

fn label(kind: &ThingKind) -> String {
    fn detail(word: &str, value: Option<impl fmt::Display>) -> String {
        value
            .map(|value| format!(" {word} {value}"))
            .unwrap_or_default()
    }
    let listed = |items: &[InitialItem]| -> String {
        items
            .iter()
            .map(|it| detail(&it.option, Some(it.count)))
            .collect()
    };
    match kind {
        ThingKind::Base {
            team, order, items, ..
        } => {
            let order = detail("order", Some(order).filter(|&&it| it != 0));
            format!("base{}{order}{}", team_words(*team), listed(items))
        }
        ThingKind::Cannon {
            team,
            items,
            smartness,
            shot_speed,
            ..
        } => {
            let aim = detail("smartness", *smartness) + &detail("shotSpeed", *shot_speed);
            format!("cannon{}{aim}{}", team_words(*team), listed(items))
        }
        ThingKind::Fuel { team } => format!("fuel{}", team_words(*team)),
        ThingKind::Ball { team, .. } => format!("ball{}", team_words(*team)),
        ThingKind::Target { team } => format!("target{}", team_words(*team)),
        ThingKind::Wormhole(Wormhole::BothWays) => "wormhole".into(),
        ThingKind::Wormhole(way) => format!("wormhole {}", word_for(&WORMHOLES, *way)),
        ThingKind::Checkpoint => "checkpoint".into(),
        ThingKind::ItemConcentrator => "item concentrator".into(),
        ThingKind::AsteroidConcentrator => "asteroid concentrator".into(),
        ThingKind::Gravity { kind, force } => {
            format!("gravity {} force {force}", word_for(&GRAVITIES, *kind))
        }
    }
}
