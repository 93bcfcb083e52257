//! The map's name and the score list, under the radar.

use glam::vec2;
use xpilot_formats::map::Mode;
use xpilot_pilot::{Player, Status};

use super::Hud;
use crate::rect::Rect;
use crate::{Colour, Text};

const SIZE: f32 = 13.0;
const ROW: f32 = 19.0;
const ADVANCE: f32 = SIZE * Text::ADVANCE;

/// The cells of one row; an empty one is left blank.
#[derive(Default)]
struct Row<'a> {
    mark: String,
    name: &'a str,
    team: String,
    lives: String,
    score: String,
}

impl Hud<'_> {
    pub(super) fn scores(&mut self, room: Rect) {
        let mut row = Rect::new(
            room.min.with_y(room.max.y - ROW - 9.0),
            room.size().with_y(ROW),
        );
        let at = vec2(row.min.x, row.centre().y);
        let title = Text::new(self.map.name(), at, 14.0, Colour::WHITE);
        self.pen.write(title.within(room.size().x));
        step(&mut row, ROW + 8.0);

        let heading = Row {
            name: "PILOT",
            team: "TM".to_owned(),
            lives: "LIFE".to_owned(),
            score: "SCORE".to_owned(),
            ..Row::default()
        };
        self.row(&mut row, &heading, 11.0, Colour::SLATE);
        self.rule(&mut row);

        let mut teams = self.situation.team_scores.to_vec();
        teams.retain(|_| self.map.mode() == Mode::Teams);
        teams.sort_by(|(_, one), (_, other)| other.total_cmp(one));
        let rows = ((row.max.y - room.min.y) / ROW) as usize;
        teams.truncate(rows / 2);
        self.pilots(&mut row, rows - teams.len());
        if !teams.is_empty() {
            self.rule(&mut row);
        }
        for (team, score) in teams {
            let cells = Row {
                name: "Team",
                team: team.to_string(),
                score: points(score),
                ..Row::default()
            };
            let mine = self.situation.is_my_team(Some(team));
            let colour = if mine { Colour::FRIEND } else { Colour::SILVER };
            self.row(&mut row, &cells, SIZE, colour);
        }
    }

    /// Best first. If they do not all fit, one's own row is among those that do.
    fn pilots(&mut self, row: &mut Rect, rows: usize) {
        let mut players: Vec<_> = self.situation.players.iter().collect();
        players.sort_by(|one, other| other.standing.score.total_cmp(&one.standing.score));
        let all = players.len();
        if all > rows {
            let shown = rows.saturating_sub(1).max(1);
            let me = players.iter().position(|row| row.id == self.situation.me);
            if let Some(me) = me.filter(|&me| me >= shown) {
                players.swap(me, shown - 1);
            }
            players.truncate(shown);
        }
        for player in &players {
            self.pilot(row, player);
        }
        if players.len() < all {
            let name = &format!("and {} more", all - players.len());
            let cells = Row {
                name,
                ..Row::default()
            };
            self.row(row, &cells, SIZE, Colour::SLATE);
        }
    }

    fn pilot(&mut self, row: &mut Rect, player: &Player) {
        let standing = player.standing;
        let me = player.id == self.situation.me;
        if me {
            self.pen
                .fill(row.grown(vec2(5.0, 0.0)), Colour::BLUE.faded(0.25));
        }
        let colour = match standing.status {
            Status::Paused | Status::Dead | Status::Waiting => Colour::SLATE,
            _ if me => Colour::WHITE,
            _ if self.situation.is_my_team(player.team) => Colour::FRIEND,
            _ => Colour::SILVER,
        };
        if self.situation.show_logins {
            let login = format!("{}={}@{}", player.nick, player.user, player.host);
            let text = Text::new(&login, vec2(row.min.x, row.centre().y), 11.0, colour);
            self.pen.write(text.within(row.size().x));
            return step(row, ROW);
        }
        let cells = Row {
            mark: standing.status.mark().to_string(),
            name: &player.nick,
            team: player.team.map(|team| team.to_string()).unwrap_or_default(),
            lives: standing.lives.to_string(),
            score: points(standing.score),
        };
        self.row(row, &cells, SIZE, colour);
    }

    fn row(&mut self, row: &mut Rect, cells: &Row, size: f32, colour: Colour) {
        let y = row.centre().y;
        let mut right = row.max.x;
        let columns = [
            (&cells.score, 6.5, true),
            (&cells.lives, 4.0, self.situation.limited_lives),
            (&cells.team, 2.0, self.map.mode() == Mode::Teams),
        ];
        for (cell, width, _) in columns.into_iter().filter(|&(.., shown)| shown) {
            if !cell.is_empty() {
                self.pen
                    .write(Text::new(cell, vec2(right, y), size, colour).right_aligned());
            }
            right -= width * ADVANCE;
        }
        if !cells.mark.trim().is_empty() {
            let mark = Text::new(&cells.mark, vec2(row.min.x, y), 11.0, Colour::SLATE);
            self.pen.write(mark);
        }
        let left = row.min.x + 1.6 * ADVANCE;
        let name = Text::new(cells.name, vec2(left, y), size, colour);
        self.pen.write(name.within(right - left));
        step(row, ROW);
    }

    fn rule(&mut self, row: &mut Rect) {
        let line = Rect::new(row.min.with_y(row.max.y - 2.0), row.size().with_y(1.0));
        self.pen.fill(line, Colour::RULE);
        step(row, 5.0);
    }
}

fn step(row: &mut Rect, down: f32) {
    row.min.y -= down;
    row.max.y -= down;
}

/// Tenths are dropped when the column is full.
fn points(score: f32) -> String {
    let decimals = usize::from(score.abs() < 999.95);
    format!("{score:.decimals$}")
}
