//! From the game, and all that the cockpit has to say about it, to a scene.

use std::sync::Arc;
use std::time::{Duration, Instant};

use xpilot_client::Game;
use xpilot_client::controls::Action;
use xpilot_pilot::{Looks, View};
use xpilot_scene::{KeyHint, Layout, Scene, Situation, Turn};

use super::{Cockpit, Picture, situation};
use crate::coach::{self, Advice};
use crate::easing::progress;
use crate::help::HelpPage;
use crate::teacher::Teacher;
use crate::{Options, local_time, spectator};

/// How long the goal, and the offer and the warnings, stay over the game.
const GOAL_TIME: Duration = Duration::from_secs(15);
const WARNING_TIME: Duration = Duration::from_secs(20);

impl Cockpit {
    /// Draws the [scene](Self::scene) as it is at `now`, and says whether more than the time has changed.
    ///
    /// A new map gets a new scene, whose shapes count from 0 again: compare [`Scene::map`].
    pub fn draw(&mut self, now: Instant, layout: Layout) -> bool {
        let Some(game) = self.game.clone() else {
            return false;
        };
        let picture = (self.picture.take()).filter(|it| Arc::ptr_eq(it.scene.map(), &game.map));
        let mut picture = picture.unwrap_or_else(|| Picture {
            scene: Scene::new(game.map.clone()),
            since: game.view_arrived,
            drawn: None,
            view: View::default(),
        });
        let is_news = self.draw_into(&mut picture, &game, now, layout);
        self.picture = Some(picture);
        is_news
    }

    fn draw_into(
        &mut self,
        picture: &mut Picture,
        game: &Arc<Game>,
        now: Instant,
        layout: Layout,
    ) -> bool {
        let (options, predicts, t) = (self.options, self.predicts(), progress(game, now));
        let last = picture.drawn.replace((game.clone(), layout, options));
        let forecast = predicts.then(|| game.forecast(now)).flatten();
        // A forecast has the pilot's turn already, whenever the keys fly the ship.
        let round_trip = game.link.ping.unwrap_or_default().as_secs_f32() * game.tick_rate;
        let steered = predicts
            && forecast.is_none()
            && game.watching.is_none()
            && self.turns.steer(&game.view, t, round_trip);
        let is_news = steered
            || !last.is_some_and(|last| {
                Arc::ptr_eq(&last.0, game) && (last.1, last.2) == (layout, options)
            });
        if !is_news && !options.smooth {
            return false;
        }
        forecast.iter().for_each(|it| self.ears.foresee(it));
        let ticks_ahead = forecast.as_ref().map_or(0.0, |it| {
            (it.steps - game.view.steps() as f64) as f32 * game.view.step.pace().share() - t
        });
        let own_turn;
        (picture.view, own_turn) = match predicts {
            true => self.easing.view(game, forecast, now),
            false => (game.view.clone(), None),
        };
        let is_shown = |turn: &Turn| {
            turn.pilot != game.me || game.watching.is_some() || predicts && own_turn.is_none()
        };
        let turns = self.turns.current(t).filter(is_shown).chain(own_turn);
        let turns = Vec::from_iter(turns.filter(|_| options.smooth));

        let mut situation = situation(game, &picture.view);
        show_as(
            &mut situation,
            game,
            options,
            self.controls.preferences().looks,
        );
        situation.turns = &turns;
        let help = HelpPage::open(options, &self.controls, &layout);
        self.help_pages = help.as_ref().map_or(self.help_pages, |it| it.pages);
        let is_covered = help.as_ref().is_some_and(HelpPage::covers_the_game);
        let hints = options.hints && !is_covered && game.watching.is_none();
        let advice = self.advice(&situation, game, hints);
        self.advised = advice
            .as_ref()
            .map_or_else(Vec::new, |it| it.buttons.clone());
        let keys = self
            .key_hints(game, hints)
            .filter(|_| !is_covered)
            .unwrap_or_default();
        let alarm = options.silence.map(|seconds| silence(game, seconds));
        let (card, offer) = (self.teacher.as_ref().map(Teacher::card), self.offer());
        let age = game.view_arrived.duration_since(picture.since);

        let guide = &mut situation.guide;
        (guide.keys, guide.signposts, guide.lesson) = (&keys, &self.tour.signposts, card.as_ref());
        guide.alarm = alarm.as_deref().map(|words| ("LINK LOST", words));
        if let Some(advice) = advice.as_ref().filter(|_| !is_covered) {
            (guide.advice, guide.item) = (Some(advice.words.as_str()), advice.item);
        }
        help.iter().for_each(|it| it.show(guide));
        if help.is_some() || hints && age < GOAL_TIME {
            guide.goal = self.goal();
        }
        if age < WARNING_TIME {
            (guide.offer, guide.warnings) = (offer.as_deref().filter(|_| hints), &self.warnings);
        }
        if let Some(teacher) = &self.teacher {
            guide.is_correction = teacher.is_correcting();
            // A lesson says one thing at a time, and has its own verdict.
            (situation.show_messages, situation.results) = (false, None);
        } else {
            self.logbook.show(guide, game, ticks_ahead);
        }
        picture.scene.draw(&situation, &layout);
        is_news
    }

    /// The one line under the ship. Without `hints` it has only answers and lessons.
    fn advice(&mut self, situation: &Situation, game: &Game, hints: bool) -> Option<Advice> {
        let (controls, touch) = (&self.controls, self.options.touch);
        let standing = match &self.teacher {
            Some(teacher) => Some(teacher.advice(controls, touch)),
            None => {
                let coached = self.coach.advise(situation, &game.map, controls, touch);
                let is_urgent = coached.as_ref().is_some_and(|it| it.item.is_some());
                let sight = self
                    .tour
                    .tip(situation.view, &game.map)
                    .filter(|_| !is_urgent);
                let sight = sight.and_then(|tip| Advice::of(tip, None, controls, touch));
                sight.or(coached).filter(|_| hints)
            }
        };
        (game.pause_wait().filter(|_| game.watching.is_none()))
            .map(coach::pause_countdown)
            .or_else(|| self.answers.current(controls, touch))
            .or(standing)
    }

    fn key_hints(&self, game: &Game, hints: bool) -> Option<Vec<KeyHint>> {
        let controls = &self.controls;
        match (&game.watching, &self.teacher) {
            _ if self.options.touch => None,
            (Some(watching), _) => Some(spectator::key_hints(watching, controls)),
            (_, Some(teacher)) => Some(teacher.key_hints(controls)),
            _ => hints.then(|| self.hints.current(controls, &game.map, self.kit.has_balls)),
        }
    }

    fn offer(&self) -> Option<String> {
        match self.options.touch {
            _ if !self.options.offers_school || self.teacher.is_some() => None,
            true => Some("New here? \"Help\" has a flight school".to_owned()),
            false => (self.controls.labels(Action::School).next())
                .map(|key| format!("New here? {key} starts the flight school")),
        }
    }
}

fn silence(game: &Game, seconds: u64) -> String {
    match game.is_kept_safe() && game.watching.is_none() {
        true => format!("No word for {seconds} s. Your ship is kept safe"),
        false => format!("No word from the server for {seconds} s"),
    }
}

fn show_as(situation: &mut Situation, game: &Game, options: Options, looks: Looks) {
    situation.looks = looks;
    let now = looks.clock.then(local_time);
    situation.time_of_day = now.map(|now| (now.hour(), now.minute()));
    situation.is_recording = options.recording;
    situation.is_muted = options.muted;
    situation.show_messages = options.messages;
    situation.show_items = options.items;
    let ping = game.link.ping.filter(|_| options.ping);
    situation.ping = ping.map(|ping| ping + options.added_ping);
    situation.loss = options.loss.then_some(game.link.loss);
    situation.show_logins = options.logins;
}
