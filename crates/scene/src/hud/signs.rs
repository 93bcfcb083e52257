//! Large words: who has won, why the pilot is not flying, and the countdowns that must not be missed.

use glam::{Vec2, vec2};
use xpilot_formats::map::Mode;
use xpilot_pilot::{Contest, Meter, Player, Status, Winner};

use super::meters::Changes;
use super::{HudLayer, MARGIN};
use crate::rect::Rect;
use crate::{Colour, Text};

/// In seconds: how long the winner of a round is shown, and how long a death explains an absence.
const NEWS_TIME: u32 = 5;

struct Sign {
    title: String,
    detail: String,
    colour: Colour,
    /// Of the title's letters.
    size: f32,
}

impl Sign {
    fn new(title: &str, detail: &str, colour: Colour) -> Self {
        Self {
            title: title.to_owned(),
            detail: detail.to_owned(),
            colour,
            size: 22.0,
        }
    }

    fn large(self) -> Self {
        Self { size: 30.0, ..self }
    }
}

impl HudLayer<'_> {
    /// `order` is the score list's.
    pub(super) fn sign(&mut self, changes: &Changes, order: &[&Player]) {
        let situation = self.situation;
        let alarm = (situation.guide.alarm).map(|it| Sign::new(it.0, it.1, Colour::AMBER));
        let own = || {
            (self.finished(order).or_else(|| self.benched()))
                .or_else(|| self.countdown())
                .or_else(|| self.returning(changes))
        };
        let is_spectator = situation.watching.is_some();
        let banner = (situation.guide.lesson).and_then(|it| it.banner.as_ref());
        let banner = banner.map(|it| Sign::new(&it.title, &it.detail, it.colour).large());
        let sign = alarm.or(banner).or_else(|| self.outcome());
        let Some(sign) = sign.or_else(|| (!is_spectator).then(own)?) else {
            return;
        };

        let widest = self.view.size().x - 4.0 * MARGIN;
        let title = Text::new(&sign.title, Vec2::Y * 10.0, sign.size, sign.colour).within(widest);
        let detail = Text::new(&sign.detail, Vec2::Y * -18.0, 13.0, Colour::SILVER).within(widest);
        let width = title.width().max(detail.width()).max(160.0);
        let size = vec2((width / 2.0 + MARGIN).ceil() * 2.0, 64.0);
        // Whoever watches another wants to see the fight, so the sign moves out of its way.
        let highest = self.view.max.y - self.centre.y - size.y / 2.0;
        let height = match is_spectator || situation.watched().is_some() {
            true => (highest - 8.0 * MARGIN).max(140.0),
            false => 140.0,
        };
        let at = self.centre + Vec2::Y * height.min(highest).floor();
        let Some(plate) = self.plate(Rect::around(at, size), sign.colour.faded(0.6)) else {
            return;
        };
        for mut text in [title, detail] {
            text.position += plate.centre();
            self.pen.write(text.centred());
        }
    }

    fn is_news(&self, tick: u32) -> bool {
        self.situation.age(tick) < NEWS_TIME * self.situation.fps
    }

    /// Who has won the game that is over, or what has just ended.
    fn outcome(&self) -> Option<Sign> {
        let (situation, is_over) = (self.situation, self.situation.is_game_over());
        let results = situation.results.filter(|it| match is_over {
            true => it.contest == Contest::Game,
            false => self.is_news(it.tick),
        });
        let (contest, winner) = match results {
            Some(results) => (results.contest, results.winner.clone()),
            None if is_over => (Contest::Game, situation.top_scorer(self.map.mode())),
            None => return None,
        };
        let plays = situation.watching.is_none();
        let (title, colour) = match winner {
            Winner::Pilot(id, _) if plays && id == situation.me => {
                ("YOU WIN".into(), Colour::GREEN)
            }
            Winner::Team(team) if plays && situation.is_my_team(Some(team)) => {
                ("YOUR TEAM WINS".into(), Colour::GREEN)
            }
            Winner::Pilot(_, nick) => (format!("{nick} WINS"), Colour::AMBER),
            Winner::Team(team) => (format!("TEAM {team} WINS"), Colour::AMBER),
            Winner::Robots => ("THE ROBOTS WIN".into(), Colour::AMBER),
            Winner::Nobody => ("NOBODY WINS".into(), Colour::SILVER),
        };
        let what = match contest {
            Contest::Round => "round",
            Contest::Race => "race",
            Contest::Game => "game",
        };
        let detail = match situation.countdown(Meter::RoundDelay).filter(|_| !is_over) {
            Some(ticks) => format!("The next {what} starts in {}", situation.seconds(ticks)),
            None => format!("The {what} is over"),
        };
        Some(Sign::new(&title, &detail, colour).large())
    }

    /// For a racer who has flown every lap, while others are still on the course.
    fn finished(&self, order: &[&Player]) -> Option<Sign> {
        let situation = self.situation;
        let place = order.iter().position(|it| it.id == situation.me)?;
        let detail = "The others are still racing";
        (situation.view.hud.game_over && situation.has_finished(order[place])).then(|| {
            match place + 1 {
                1 => Sign::new("YOU WIN", detail, Colour::GREEN).large(),
                place => Sign::new(&format!("FINISHED: PLACE {place}"), detail, Colour::FRIEND),
            }
        })
    }

    fn benched(&self) -> Option<Sign> {
        let hud = &self.situation.view.hud;
        let me = self.situation.player(self.situation.me);
        let (out, next) = match self.map.mode() {
            Mode::Race => ("OUT OF THIS RACE", "You fly in the next race"),
            Mode::FreeForAll | Mode::Teams => ("OUT OF THIS ROUND", "You fly in the next round"),
        };
        // The score list lags by up to a second, so it only tells the kinds of absence apart.
        let mut sign = match me.map(|me| me.standing.status) {
            _ if hud.paused => Sign::new("PAUSED", "The game goes on without you", Colour::FRIEND),
            _ if !hud.game_over => return None,
            Some(Status::Waiting) => Sign::new("WAITING", next, Colour::AMBER),
            _ => Sign::new(out, next, Colour::AMBER),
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
        let situation = self.situation;
        if situation.view.hud.flying {
            return None;
        }
        if let Some(death) = situation.death.filter(|it| self.is_news(it.tick)) {
            let killer = death.killer.filter(|&id| id != situation.me);
            let detail = match killer.and_then(|id| situation.player(id)) {
                Some(killer) => format!("By {} ({})", killer.nick, death.cause),
                None => format!("By {}", death.cause),
            };
            return Some(Sign::new("DESTROYED", &detail, Colour::RED));
        }
        // Where a server tells of no deaths, the end of a round looks the same as one.
        Some(match self.map.mode() {
            Mode::FreeForAll if !situation.limited_lives && !changes.was_benched() => {
                Sign::new("DESTROYED", "Returning to your base", Colour::RED)
            }
            _ => Sign::new("RETURNING", "A new ship is on its way", Colour::SILVER),
        })
    }
}
