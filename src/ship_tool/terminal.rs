//! Ships drawn with Braille characters, which have two dots across and four down.

use glam::IVec2;
use xpilot_formats::Ship;
use xpilot_formats::ship::{Part, REACH};
use xpilot_scene::{Colour, Exhibit};

const DOTS: IVec2 = IVec2::new(2, 4);
const PIXELS: i32 = 2 * REACH + 1;

/// Where several share a place, the first are shown.
const MARKS: [(Part, char); 9] = [
    (Part::MainGun, 'M'),
    (Part::Engine, 'E'),
    (Part::LeftGun, 'G'),
    (Part::RightGun, 'G'),
    (Part::LeftRearGun, 'B'),
    (Part::RightRearGun, 'B'),
    (Part::LeftLight, 'L'),
    (Part::RightLight, 'R'),
    (Part::MissileRack, 'K'),
];

/// One ship with a row and two columns to each pixel, its axes, and a list of its attachments.
pub(super) fn one(exhibit: Exhibit, colour: bool) -> String {
    let (ship, mut lines) = (exhibit.ship, vec![title(exhibit), String::new()]);
    if let Some(author) = ship.author() {
        lines[0] += &format!(", by {}", xpilot_formats::printable(author));
    }
    let heights = Part::all()
        .flat_map(|part| ship.points(part))
        .map(|at| at.y);
    let shown = heights.clone().min().unwrap_or(0)..=heights.max().unwrap_or(0);
    for (y, row) in (-REACH..=REACH).rev().zip(draw(ship, 4, colour)) {
        if shown.contains(&y) {
            let label = if y % 5 == 0 {
                y.to_string()
            } else {
                String::new()
            };
            lines.push(format!("{label:>3}  {row}").trim_end().to_owned());
        }
    }
    let ticks = (-REACH..=REACH).step_by(5).map(|x| format!("{x:>4}      "));
    lines.push(format!("  {}\n", ticks.collect::<String>().trim_end()));
    for (part, letter) in MARKS
        .into_iter()
        .filter(|&(part, _)| !ship.points(part).is_empty())
    {
        let points: Vec<_> = ship
            .points(part)
            .iter()
            .map(|at| format!("{},{}", at.x, at.y))
            .collect();
        let letter = painted(letter, part, colour);
        lines.push(format!(
            "  {letter}  {:14}{}",
            part.keyword(),
            points.join(" ")
        ));
    }
    lines.join("\n")
}

/// Ships at half that size, two abreast, and a key to the letters.
pub(super) fn sheet(exhibits: &[Exhibit], colour: bool) -> String {
    const WIDTH: usize = PIXELS as usize;
    let mut lines = Vec::new();
    for pair in exhibits.chunks(2) {
        let names = pair
            .iter()
            .map(|&it| format!("{:^WIDTH$.WIDTH$}", title(it)));
        let mut rows = vec![names.collect::<Vec<_>>()];
        let drawings: Vec<_> = pair.iter().map(|it| draw(it.ship, 2, colour)).collect();
        rows.extend(
            (0..drawings[0].len()).map(|y| drawings.iter().map(|it| it[y].clone()).collect()),
        );
        let rows = rows
            .iter()
            .map(|row| row.join("      ").trim_end().to_owned());
        lines.extend(rows.filter(|row| !row.is_empty()).chain([String::new()]));
    }
    lines.push("M main gun, G side gun, B rear gun, K rack, E engine, L and R lights".into());
    lines.join("\n")
}

fn title(exhibit: Exhibit) -> String {
    let mark = if exhibit.is_refused { "(refused) " } else { "" };
    format!("{mark}{}", exhibit.name)
}

/// Rows of equal width, top first, with `zoom` dots to a pixel.
fn draw(ship: &Ship, zoom: i32, colour: bool) -> Vec<String> {
    let size = (PIXELS * zoom + DOTS - 1) / DOTS;
    let dot = |point: IVec2| (point.with_y(-point.y) + REACH) * zoom + (zoom - 1) / 2;
    let index = |dot: IVec2| (dot.y / DOTS.y * size.x + dot.x / DOTS.x) as usize;
    let mut patterns = vec![0_u8; size.element_product() as usize];
    let outline = ship.outline().iter().map(|&point| dot(point));
    for (from, to) in outline.clone().zip(outline.cycle().skip(1)) {
        let steps = (to - from).abs().max_element().max(1);
        for step in 0..=steps {
            let at = from
                .as_vec2()
                .lerp(to.as_vec2(), step as f32 / steps as f32);
            let at = at.round().as_ivec2();
            let bits = [[0, 1, 2, 6], [3, 4, 5, 7]];
            patterns[index(at)] |= 1 << bits[(at.x % DOTS.x) as usize][(at.y % DOTS.y) as usize];
        }
    }
    let mut letters = vec![None; patterns.len()];
    for (part, letter) in MARKS {
        for &point in ship.points(part) {
            let room = &mut letters[index(dot(point))..][..(zoom / DOTS.x) as usize];
            if let Some(free) = room.iter_mut().find(|letter| letter.is_none()) {
                *free = Some(painted(letter, part, colour));
            }
        }
    }
    let braille = |pattern| char::from_u32(0x2800 + u32::from(pattern)).filter(|_| pattern > 0);
    let cells = letters
        .into_iter()
        .zip(patterns)
        .map(|(letter, pattern): (_, u8)| {
            letter.unwrap_or_else(|| braille(pattern).unwrap_or(' ').to_string())
        });
    let cells: Vec<_> = cells.collect();
    cells.chunks(size.x as usize).map(<[_]>::concat).collect()
}

fn painted(letter: char, part: Part, colour: bool) -> String {
    let Colour([red, green, blue, _]) = Colour::of_part(part);
    match colour {
        true => format!("\x1b[1;38;2;{red};{green};{blue}m{letter}\x1b[0m"),
        false => letter.to_string(),
    }
}
