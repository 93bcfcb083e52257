//! The map's name, the clock and the score list, under the radar.

use std::cmp::Reverse;
use std::collections::HashMap;

use glam::vec2;
use xpilot_formats::map::Mode;
use xpilot_pilot::{PilotId, Player, Status};

use super::{HudLayer, competes};
use crate::art::Art;
use crate::art::symbols::checkpoint_name;
use crate::rect::Rect;
use crate::{Colour, Text};

const SIZE: f32 = 13.0;
const ROW: f32 = 19.0;
/// The height that a line between rows takes.
const RULE: f32 = 5.0;
const ADVANCE: f32 = SIZE * Text::ADVANCE;

/// Each pilot's place at the last tick.
#[derive(Default)]
pub(super) struct Ranking(HashMap<PilotId, usize>);

impl Ranking {
    /// Best first. Of racers who have come equally far, the one who got there first stays ahead.
    pub(super) fn sort<'a>(&mut self, players: &'a [Player], mode: Mode) -> Vec<&'a Player> {
        let mut order: Vec<_> = players.iter().collect();
        order.sort_by(|one, other| other.standing.score.total_cmp(&one.standing.score));
        if mode == Mode::Race {
            order.sort_by_key(|player| {
                let progress = (player.standing.lap > 0).then(|| {
                    let before = self.0.get(&player.id).copied().unwrap_or(usize::MAX);
                    (
                        player.standing.lap,
                        player.standing.checkpoint,
                        Reverse(before),
                    )
                });
                Reverse((competes(player), progress))
            });
            self.0 = order.iter().map(|player| player.id).zip(0..).collect();
        }
        order
    }
}

/// The cells of one row; an empty one is left blank.
#[derive(Default)]
struct Row<'a> {
    mark: String,
    name: &'a str,
    /// The team, or else the alliance.
    side: String,
    lap: String,
    lives: String,
    score: String,
}

impl HudLayer<'_> {
    pub(super) fn scores(&mut self, room: Rect, order: &[&Player]) {
        let mut row = Rect::new(
            room.min.with_y(room.max.y - ROW - 9.0),
            room.size().with_y(ROW),
        );
        if row.min.y < room.min.y {
            return;
        }
        let at = vec2(row.min.x, row.centre().y);
        let title = Text::new(self.map.name(), at, 14.0, Colour::WHITE);
        let mut width = room.size().x;
        if let Some(time) = self.time_of_day() {
            let clock = Text::new(&time, at.with_x(row.max.x), SIZE, Colour::SILVER);
            width -= clock.width() + ADVANCE;
            self.pen.write(clock.right_aligned());
        }
        self.pen.write(title.within(width));
        step(&mut row, ROW + 8.0);
        // The heading needs a pilot under it.
        if row.min.y - ROW - RULE < room.min.y {
            return;
        }

        let heading = Row {
            name: "PILOT",
            side: if self.map.mode() == Mode::Teams {
                "TM"
            } else {
                "AL"
            }
            .to_owned(),
            lap: "LAP".to_owned(),
            lives: "LIFE".to_owned(),
            score: "SCORE".to_owned(),
            ..Row::default()
        };
        self.row(&mut row, &heading, 11.0, Colour::SLATE);
        self.rule(&mut row);

        let mut teams = self.situation.team_scores.to_vec();
        teams.retain(|_| self.map.mode() == Mode::Teams);
        teams.sort_by(|(_, one), (_, other)| other.total_cmp(one));
        let rule = if teams.is_empty() { 0.0 } else { RULE };
        let rows = ((row.max.y - rule - room.min.y) / ROW) as usize;
        teams.truncate(rows / 2);
        self.pilots(&mut row, order, rows - teams.len());
        if !teams.is_empty() {
            self.rule(&mut row);
        }
        for (team, score) in teams {
            let members = order
                .iter()
                .filter(|it| it.team == Some(team) && competes(it));
            let lives: i32 = members.map(|it| i32::from(it.standing.lives)).sum();
            let cells = Row {
                name: &format!("Team {team}"),
                lives: lives.to_string(),
                score: points(score),
                ..Row::default()
            };
            let mine = self.situation.is_my_team(Some(team));
            let colour = if mine { Colour::FRIEND } else { Colour::SILVER };
            self.row(&mut row, &cells, SIZE, colour);
        }
    }

    fn time_of_day(&self) -> Option<String> {
        let looks = self.situation.looks;
        let (hour, minute) = self.situation.time_of_day.filter(|_| looks.clock)?;
        let half = if hour < 12 { "AM" } else { "PM" };
        Some(match looks.clock_am_pm {
            true => format!("{}:{minute:02} {half}", (hour + 11) % 12 + 1),
            false => format!("{hour:02}:{minute:02}"),
        })
    }

    /// The sole leader in points, which count per life where lives are unlimited.
    fn best(&self) -> Option<PilotId> {
        let merit = |player: &Player| match self.situation.limited_lives {
            true => player.standing.score,
            false => player.standing.score / (f32::from(player.standing.lives.max(0)) + 1.0),
        };
        let field = || self.situation.players.iter().filter(|it| competes(it));
        let best = field().max_by(|one, other| merit(one).total_cmp(&merit(other)))?;
        let alone = field().filter(|it| merit(it) == merit(best)).count() == 1;
        (alone && merit(best) > 0.0).then_some(best.id)
    }

    /// If they do not all fit, one's own row is among those that do.
    fn pilots(&mut self, row: &mut Rect, order: &[&Player], rows: usize) {
        let mut players = order.to_vec();
        let all = players.len();
        if all > rows {
            let shown = rows.saturating_sub(1).max(1);
            let me = players.iter().position(|row| row.id == self.situation.me);
            if let Some(me) = me.filter(|&me| me >= shown) {
                players.swap(me, shown - 1);
            }
            players.truncate(shown);
        }
        let best = self.best();
        for player in &players {
            if Some(player.id) == best {
                let at = vec2(row.min.x - 6.0, row.centre().y);
                self.pen.put(Art::Arrow, at, Colour::AMBER).scaled(0.65);
            }
            self.pilot(row, player);
        }
        if players.len() < all.min(rows) {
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
            _ if self.situation.is_friend(player) => Colour::FRIEND,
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
            side: match (player.team, standing.alliance) {
                (Some(team), _) if self.map.mode() == Mode::Teams => team.to_string(),
                (_, Some(alliance)) => alliance.to_string(),
                _ if standing.allied => "+".to_owned(),
                _ => String::new(),
            },
            lap: match standing.lap {
                0 => String::new(),
                _ if self.situation.has_finished(player) => "FIN".to_owned(),
                lap => format!("{lap}{}", checkpoint_name(standing.checkpoint)),
            },
            lives: standing.lives.to_string(),
            score: points(standing.score),
        };
        self.row(row, &cells, SIZE, colour);
    }

    fn row(&mut self, row: &mut Rect, cells: &Row, size: f32, colour: Colour) {
        let y = row.centre().y;
        let mut right = row.max.x;
        let mut standings = self.situation.players.iter().map(|it| it.standing);
        let has_sides = self.map.mode() == Mode::Teams
            || standings.any(|it| it.allied || it.alliance.is_some());
        let racing = self.map.mode() == Mode::Race;
        // A narrow panel has room for a racer's name, or for the lives.
        let has_lives = self.situation.limited_lives && !(racing && row.size().x < 200.0);
        let columns = [
            (&cells.score, 6.5, true),
            (&cells.lives, 4.5, has_lives),
            (&cells.lap, 3.5, racing),
            (&cells.side, 2.5, has_sides),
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
        step(row, RULE);
    }
}

fn step(row: &mut Rect, down: f32) {
    row.min.y -= down;
    row.max.y -= down;
}

/// Tenths are dropped when the column is full.
fn points(score: f32) -> String {
    // Or a sliver of a loss would read as -0.0.
    let score = if score.abs() < 0.05 { 0.0 } else { score };
    let decimals = usize::from(score.abs() < 999.95);
    format!("{score:.decimals$}")
}
