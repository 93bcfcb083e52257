//! The table at the end of a round, a race or a game.

use glam::{Vec2, vec2};
use xpilot_pilot::{Contest, Results, Tally};

use super::notices::{LINE, SIZE};
use super::room::SURROUNDINGS;
use super::{HudLayer, MARGIN};
use crate::rect::Rect;
use crate::{Colour, Text};

/// In seconds, while the game goes on.
const READING_TIME: u32 = 8;
const MOST_ROWS: usize = 10;
/// In characters: the nick with its place, and then each figure.
const NICK: usize = 18;
const FIGURES: [(&str, usize); 4] = [("Score", 7), ("Kills", 7), ("Deaths", 8), ("Accuracy", 10)];

impl<'a> HudLayer<'a> {
    fn results_to_show(&self) -> Option<&'a Results> {
        let situation = self.situation;
        situation
            .results
            .filter(|it| match situation.is_game_over() {
                true => it.contest == Contest::Game,
                false => situation.age(it.tick) < READING_TIME * situation.fps,
            })
    }

    /// With as many of the best as there is room for. The pilot's own row is always among them.
    pub(super) fn summary(&mut self) {
        let Some(results) = self.results_to_show() else {
            return;
        };
        let columns = (NICK + FIGURES.iter().map(|it| it.1).sum::<usize>()) as f32;
        let size = SIZE.min((self.view.size().x - 3.0 * MARGIN) / (columns * Text::ADVANCE));
        let width = (columns * size * Text::ADVANCE + 2.0 * MARGIN).ceil();
        let wanted = |rows: usize| {
            let size = vec2(width, (rows + 1) as f32 * LINE + MARGIN);
            let below = vec2(size.x / 2.0, size.y + SURROUNDINGS.y / 2.0 + 4.0);
            Rect::new((self.centre - below).floor(), size)
        };
        let mut counts = (1..=results.tallies.len().min(MOST_ROWS)).rev();
        let Some(count) = counts.find(|&rows| self.find_room(wanted(rows)).is_some()) else {
            return;
        };
        let Some(plate) = self.plate(wanted(count), Colour::RULE) else {
            return;
        };

        let me = self.situation.me;
        let mut rows = Vec::from_iter(results.tallies.iter().enumerate());
        if let Some(mine) = (rows.iter().position(|it| it.1.pilot == me)).filter(|&it| it >= count)
        {
            rows.swap(count - 1, mine);
        }
        let head = (line("", FIGURES.map(|it| it.0.to_owned())), Colour::SLATE);
        let lines = rows[..count].iter().map(|&(place, tally)| {
            let colour = match tally.pilot == me {
                true => Colour::GREEN,
                false if self.situation.is_my_team(tally.team) => Colour::FRIEND,
                false => Colour::SILVER,
            };
            (
                line(&format!("{:>2} {}", place + 1, tally.nick), figures(tally)),
                colour,
            )
        });
        let first = vec2(plate.min.x + MARGIN, plate.max.y - (MARGIN + LINE) / 2.0);
        for (n, (line, colour)) in (0u8..).zip([head].into_iter().chain(lines)) {
            let at = first - Vec2::Y * LINE * f32::from(n);
            self.pen.write(Text::new(&line, at, size, colour));
        }
    }
}

fn figures(tally: &Tally) -> [String; 4] {
    let accuracy = tally.accuracy().map(|it| format!("{:.0}%", 100.0 * it));
    [
        (tally.score.round() as i32).to_string(),
        tally.kills.to_string(),
        tally.deaths.to_string(),
        accuracy.unwrap_or_else(|| "-".to_owned()),
    ]
}

fn line(nick: &str, figures: [String; 4]) -> String {
    let cells = figures.iter().zip(FIGURES);
    let cells = cells.map(|(figure, (_, width))| format!("{figure:>width$}"));
    format!("{nick:NICK$.NICK$}{}", String::from_iter(cells))
}
