//! Large words: why the pilot is not flying, and the countdowns that must not be missed.

use glam::{Vec2, vec2};
use xpilot_formats::map::Mode;
use xpilot_pilot::{Meter, Status};

use super::meters::Changes;
use super::{HudLayer, MARGIN};
use crate::rect::Rect;
use crate::{Colour, Situation, Text};

struct Sign {
    title: String,
    detail: String,
    colour: Colour,
}

impl Sign {
    fn new(title: &str, detail: &str, colour: Colour) -> Self {
        Self {
            title: title.to_owned(),
            detail: detail.to_owned(),
            colour,
        }
    }
}

impl HudLayer<'_> {
    pub(super) fn sign(&mut self, changes: &Changes) {
        let Some(sign) = (self.game_over())
            .or_else(|| self.benched())
            .or_else(|| self.countdown())
            .or_else(|| self.returning(changes))
        else {
            return;
        };
        let size = vec2(300.0, 64.0);
        // Whoever watches another wants to see the fight, so the sign moves out of its way.
        let highest = self.view.max.y - self.centre.y - size.y / 2.0 - 8.0 * MARGIN;
        let height = match self.situation.view.hud.game_over && !self.situation.is_game_over() {
            true => highest.floor().max(140.0),
            false => 140.0,
        };
        let plate = Rect::around(self.centre + Vec2::Y * height, size);
        self.plate(plate, sign.colour.faded(0.6));
        for (words, y, size, colour) in [
            (&sign.title, 11.0, 22.0, sign.colour),
            (&sign.detail, -15.0, 13.0, Colour::SILVER),
        ] {
            let text = Text::new(words, plate.centre() + Vec2::Y * y, size, colour);
            self.pen.write(text.within(plate.size().x).centred());
        }
    }

    fn game_over(&self) -> Option<Sign> {
        self.situation.is_game_over().then(|| {
            let top_score = self.situation.top_score(self.map.mode());
            match top_score.has_won {
                true => Sign::new("GAME OVER: YOU WIN", &top_score.words, Colour::GREEN),
                false => Sign::new("GAME OVER", &top_score.words, Colour::AMBER),
            }
        })
    }

    fn benched(&self) -> Option<Sign> {
        let hud = &self.situation.view.hud;
        let me = self.situation.player(self.situation.me);
        let racing = self.map.mode() == Mode::Race;
        let next = match racing {
            true => "You fly in the next race",
            false => "You fly in the next round",
        };
        // The score list lags by up to a second, so it only tells the kinds of absence apart.
        let mut sign = match me.map(|me| me.standing.status) {
            _ if hud.paused => Sign::new("PAUSED", "The game goes on without you", Colour::FRIEND),
            _ if !hud.game_over => return None,
            Some(Status::Waiting) => Sign::new("WAITING", next, Colour::AMBER),
            _ if racing => Sign::new("YOUR RACE IS OVER", next, Colour::AMBER),
            _ => Sign::new("OUT OF THIS ROUND", next, Colour::AMBER),
        };
        if let Some(watched) = self.situation.watched() {
            sign.detail = format!("Watching {}", watched.nick);
        }
        Some(sign)
    }

    fn countdown(&self) -> Option<Sign> {
        let start = match self.map.mode() {
            Mode::Race => "The race is about to start",
            Mode::FreeForAll | Mode::Teams => "The round is about to start",
        };
        [
            (Meter::RoundDelay, start, Colour::AMBER),
            (Meter::SelfDestruct, "Self-destruct", Colour::RED),
        ]
        .into_iter()
        .find_map(|(meter, detail, colour)| {
            let seconds = self.situation.seconds(self.situation.countdown(meter)?);
            Some(Sign::new(&seconds.to_string(), detail, colour))
        })
    }

    fn returning(&self, changes: &Changes) -> Option<Sign> {
        let Situation {
            view,
            limited_lives,
            ..
        } = *self.situation;
        // The end of a round sends its winner home as well, and looks the same as a death.
        (!view.hud.flying).then(|| match self.map.mode() {
            Mode::FreeForAll if !limited_lives && !changes.was_benched() => {
                Sign::new("DESTROYED", "Returning to your base", Colour::RED)
            }
            _ => Sign::new("RETURNING", "A new ship is on its way", Colour::SILVER),
        })
    }
}
