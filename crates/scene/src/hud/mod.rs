//! The HUD layer: instruments round the ship, messages at the view's edges, and the side panel.

mod chart;
mod gauges;
mod guide;
pub(crate) mod help;
mod legend;
mod lesson;
mod marks;
mod meters;
mod notices;
mod pointers;
mod radar;
mod room;
mod scores;
mod signs;
mod summary;

use glam::{Vec2, vec2};
use xpilot_formats::Map;
use xpilot_formats::map::Mode;
use xpilot_pilot::{Award, Player, Status};

use crate::pen::Pen;
use crate::rect::Rect;
use crate::{Colour, Layout, Situation, Text};
use meters::Changes;
use radar::Radar;
use scores::Ranking;

/// How long an award shows.
pub(crate) const AWARD_TICKS: u32 = 70;
/// Between the view's or the panel's edge and what is written there.
const MARGIN: f32 = 12.0;

pub(crate) fn award_colour(award: &Award) -> Colour {
    if award.points < 0.0 {
        Colour::AMBER
    } else {
        Colour::GREEN
    }
}

/// The opacity of something that fades in the last second of its life.
pub(crate) fn fade_out(age: u32, life: u32) -> f32 {
    (life.saturating_sub(age) as f32 / 14.0).min(1.0)
}

/// Whether a row of the score list can win anything.
fn competes(player: &Player) -> bool {
    !matches!(
        player.standing.status,
        Status::Tank | Status::Paused | Status::Waiting
    )
}

/// What the HUD remembers from tick to tick.
#[derive(Default)]
pub(crate) struct Instruments {
    radar: Radar,
    changes: Changes,
    ranking: Ranking,
}

impl Instruments {
    /// Gives the places that the world's labels must keep clear of.
    pub(crate) fn draw(
        &mut self,
        pen: Pen,
        map: &Map,
        situation: &Situation,
        layout: &Layout,
    ) -> Vec<Rect> {
        self.changes.watch(situation);
        let order = self.ranking.sort(situation.players, map.mode());
        let mut hud = HudLayer {
            pen,
            map,
            situation,
            view: layout.view,
            centre: layout.view.centre().floor(),
            magnification: layout.magnification(situation.view.size),
            taken: layout.kept_free().collect(),
        };
        hud.marker();
        hud.blindness();
        let follows_a_ship = situation.view.hud.flying || situation.watched().is_some();
        if follows_a_ship && situation.looks.hud && situation.watching.is_none() {
            hud.gauges(&self.changes);
        }
        if follows_a_ship && map.mode() == Mode::Race {
            hud.race_readings(&order);
        }
        let written = hud.pen.layer.texts.iter();
        hud.taken
            .extend(written.map(|text| text.bounds().grown(Vec2::splat(2.0))));

        // Each of these makes way for those before it.
        hud.lesson_card();
        hud.sign(&self.changes, &order);
        hud.advice();
        hud.spectator_s_lines();
        hud.meters(&self.changes);
        hud.summary();
        hud.key_hints();
        hud.announcements();
        hud.notices();
        if follows_a_ship {
            hud.pointers();
        }
        hud.signposts();
        hud.ghost();

        let panel = layout.panel;
        hud.pen.fill(panel, Colour::PANEL);
        let mut room = panel.grown(Vec2::splat(-MARGIN));
        let rule = if layout.is_upright() {
            let square = Rect::new(room.min, Vec2::splat(room.size().y));
            self.radar.draw(&mut hud, square);
            // The list leaves its own space above and below.
            room = room.grown(Vec2::Y * MARGIN);
            room.min.x = square.max.x + 2.0 * MARGIN;
            Rect::new(panel.min, panel.size().with_y(1.0))
        } else {
            room.max.y = self.radar.draw(&mut hud, room);
            Rect::new(vec2(panel.max.x - 1.0, 0.0), panel.size().with_x(1.0))
        };
        hud.pen.fill(rule, Colour::RULE);
        if situation.guide.help_page.is_empty() {
            hud.scores(layout.free_part(room), &order);
        }
        hud.taken
    }
}

struct HudLayer<'a> {
    pen: Pen<'a>,
    map: &'a Map,
    situation: &'a Situation<'a>,
    view: Rect,
    /// Where the ship is.
    centre: Vec2,
    /// The HUD's units to a pixel of the world.
    magnification: f32,
    taken: Vec<Rect>,
}

impl HudLayer<'_> {
    /// A text placed from the ship.
    fn text(&self, text: &str, x: f32, y: f32, colour: Colour) -> Text {
        Text::new(text, self.centre + vec2(x, y), 13.0, colour)
    }
}
