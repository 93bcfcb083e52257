//! From the game and the pilot's hands to input, picture and sound.

mod drawing;
mod progress;

use std::sync::Arc;
use std::time::{Duration, Instant};

use xpilot_client::controls::{Action, Controls, Keymap, Keysym, Preferences};
use xpilot_client::{Game, State};
use xpilot_pilot::{HandlingSet, Input, Key, View};
use xpilot_scene::{Layout, Scene, Situation};

use crate::answers::Answers;
use crate::coach::Coach;
use crate::easing::{self, Easing};
use crate::hints::Hints;
use crate::kit::Kit;
use crate::logbook::Logbook;
use crate::sound::{Cue, Ears};
use crate::teacher::Teacher;
use crate::tour::{self, Tour};
use crate::trigger::Trigger;
use crate::turns::Turns;
use crate::{Button, Link, Offer, Options, buttons, guide, spectator};

/// Without a new frame, nothing moves for longer than this.
const MOTION_TIME: Duration = Duration::from_millis(700);

/// One pilot's seat. It lasts through changes of map.
pub struct Cockpit {
    pub controls: Controls,
    pub options: Options,
    /// Shown over the first seconds of each map.
    pub warnings: Vec<String>,
    game: Option<Arc<Game>>,
    /// Pixels that the pointer has moved and the server has yet to hear of.
    pointer: f64,
    kit: Kit,
    answers: Answers,
    coach: Coach,
    /// The buttons that the advice last drawn has named.
    advised: Vec<Button>,
    /// In a lesson, it speaks in place of the coach.
    teacher: Option<Teacher>,
    tour: Tour,
    logbook: Logbook,
    trigger: Option<Trigger>,
    hints: Hints,
    /// How many the help had when it was last drawn.
    help_pages: usize,
    turns: Turns,
    easing: Easing,
    ears: Ears,
    picture: Option<Picture>,
}

struct Picture {
    scene: Scene,
    since: Instant,
    /// What the scene's frame was drawn from.
    drawn: Option<(Arc<Game>, Layout, Options)>,
    /// The game's view, with things where they were drawn.
    view: View,
}

impl Cockpit {
    pub fn new(controls: Controls) -> Self {
        let looks = controls.preferences().looks;
        Self {
            options: Options {
                items: looks.items,
                ping: looks.ping_meter,
                loss: looks.loss_meter,
                ..Options::default()
            },
            controls,
            warnings: Vec::new(),
            game: None,
            pointer: 0.0,
            kit: Kit::default(),
            answers: Answers::default(),
            coach: Coach::default(),
            advised: Vec::new(),
            teacher: None,
            tour: Tour::default(),
            logbook: Logbook::default(),
            trigger: None,
            hints: Hints::default(),
            help_pages: 0,
            turns: Turns::default(),
            easing: Easing::default(),
            ears: Ears::default(),
            picture: None,
        }
    }

    /// Takes the latest game, and sends the pointer's motion. Call it whenever there may be news,
    /// and after the pointer has moved; the same game twice does no harm.
    pub fn follow(&mut self, game: &Arc<Game>, link: &mut impl Link) {
        self.take(game);
        let inputs = self.controls.set_flying(is_flying(game));
        self.send(inputs, link);
        if self.trigger.take_if(|it| it.is_done(game)).is_some() {
            let input = self.controls.hold_fire(false);
            self.send(input, link);
        }
        // The server turns at least a little for each report, so motion is gathered into few.
        let pixels = self.pointer as i16;
        if pixels != 0 {
            self.pointer = self.pointer.fract();
            self.hints.notice(Action::Game(Key::TurnLeft));
            self.send([self.controls.steer(pixels)], link);
        }
    }

    fn take(&mut self, game: &Arc<Game>) {
        let last = self.game.replace(game.clone());
        let Some(last) = last.filter(|last| Arc::ptr_eq(&last.map, &game.map)) else {
            self.coach.change_map();
            self.ears.change_map();
            self.logbook.change_map();
            (self.easing, self.tour) = (Easing::default(), Tour::of(&game.map));
            (self.kit, self.answers) = (Kit::on(&game.map), Answers::default());
            return self
                .turns
                .follow(&game.view, game.me, 0.0, game.pending_moves());
        };
        // A spectator's view cuts from one pilot to another, and that is no event to be heard.
        match last.me == game.me {
            true => self.ears.listen(&last, game),
            false => self.ears.change_map(),
        }
        self.keep_log(&last, game);
        if last.view.steps() != game.view.steps() {
            let t = easing::progress(&last, game.view_arrived);
            self.turns
                .follow(&game.view, game.me, t, game.pending_moves());
            self.kit.follow(&game.view);
            self.answers.follow(game);
            if self.predicts() {
                self.easing.follow(&last, game);
            }
        } else {
            self.turns.point(&game.view, game.pending_moves());
        }
        if last.view.tick != game.view.tick && is_flying(game) {
            self.hints.fly(game.tick_rate.recip());
        }
    }

    fn predicts(&self) -> bool {
        self.options.smooth && self.options.predicts
    }

    /// Gives the key's actions that are left to the caller, such as the menu and the chat line.
    #[must_use = "the cockpit cannot do these"]
    pub fn press(&mut self, key: Keysym, link: &mut impl Link) -> Vec<Action> {
        let actions = self.controls.actions(key).collect();
        self.carry_out(actions, |controls| controls.press(key), link)
    }

    /// As [`press`](Self::press), for a button that stands for an action whatever its keys are.
    #[must_use = "the cockpit cannot do these"]
    pub fn press_action(&mut self, action: Action, link: &mut impl Link) -> Vec<Action> {
        self.press_actions(&[action], link)
    }

    /// For a button that stands for several at once. It is told that it did nothing only if none can work.
    #[must_use = "the cockpit cannot do these"]
    pub fn press_actions(&mut self, actions: &[Action], link: &mut impl Link) -> Vec<Action> {
        let press = |controls: &mut Controls| {
            actions
                .iter()
                .fold(None, |input, &it| controls.press_action(it).or(input))
        };
        self.carry_out(actions.to_vec(), press, link)
    }

    fn carry_out(
        &mut self,
        mut actions: Vec<Action>,
        press: impl FnOnce(&mut Controls) -> Option<Input>,
        link: &mut impl Link,
    ) -> Vec<Action> {
        if let Some(watching) = self.game.as_ref().and_then(|game| game.watching.as_ref()) {
            let act = |action| spectator::act(action, watching, link);
            actions = actions.into_iter().filter_map(act).collect();
        } else if self.teacher.is_some() && actions.contains(&Action::Game(Key::Pause)) {
            // The game's own pause would run the clock, or hover for the pilot. The help stops both.
            actions = vec![Action::Help];
        } else {
            self.fly(&actions, press, link);
        }
        actions.retain(|&action| !self.act(action, link));
        actions
    }

    fn fly(
        &mut self,
        actions: &[Action],
        press: impl FnOnce(&mut Controls) -> Option<Input>,
        link: &mut impl Link,
    ) {
        let was_shielded = self.controls.held().contains(Key::Shield);
        let input = press(&mut self.controls);
        let fires = |it: Input| it.keys.contains(Key::FireShot) && !it.keys.contains(Key::Shield);
        self.send(input, link);
        if was_shielded && input.is_some_and(fires) {
            self.trigger = self.game.as_deref().map(Trigger::pull);
            let input = self.controls.hold_fire(self.trigger.is_some());
            self.send(input, link);
        }
        self.kit.compass_is_off ^= actions.contains(&Action::Game(Key::ToggleCompass));
        // A key that also does something of the client's own is never dead.
        let in_flight = (actions.iter()).filter(|it| !matches!(it, Action::TalkCursor(_)));
        let keys: Option<Vec<_>> = in_flight.map(|action| action.game_key()).collect();
        if let (Some(keys), Some(game)) = (keys, &self.game) {
            self.answers.hear(&keys, game, &self.kit, &self.controls);
        }
    }

    /// Shows a line in place of the advice for a few seconds.
    pub fn tell(&mut self, words: &str) {
        if let Some(game) = &self.game {
            self.answers.tell(words, game);
            self.redraw();
        }
    }

    pub fn release_action(&mut self, action: Action, link: &mut impl Link) {
        let input = self.controls.release_action(action);
        self.send(input, link);
    }

    pub fn release(&mut self, key: Keysym, link: &mut impl Link) {
        let input = self.controls.release(key);
        self.send(input, link);
    }

    /// For when the keys go elsewhere: to another window, a menu or the chat line.
    pub fn release_all(&mut self, link: &mut impl Link) {
        let input = self.controls.release_all();
        self.send(input, link);
    }

    /// The keyboard's layout has changed, or more has become known of it.
    pub fn set_keymap(&mut self, keymap: Keymap) {
        self.controls.set_keymap(keymap);
        self.redraw();
    }

    /// Held keys are let go, since they may now mean something else.
    pub fn set_preferences(&mut self, preferences: Preferences, link: &mut impl Link) {
        let input = self.controls.set_preferences(preferences);
        self.send(input, link);
        self.redraw();
    }

    /// Something in the picture has changed that is neither in the game nor in the options.
    fn redraw(&mut self) {
        if let Some(picture) = &mut self.picture {
            picture.drawn = None;
        }
    }

    /// What a touch screen should offer now: what is aboard or applies, and all that the advice names.
    pub fn buttons(&self) -> Vec<Offer> {
        self.game.as_ref().map_or_else(Vec::new, |game| {
            let situation = situation(game, &game.view);
            buttons::offers(&situation, &game.map, &self.kit, &self.advised)
        })
    }

    /// How the map is won. A lesson says that for itself.
    pub fn goal(&self) -> Option<&'static str> {
        let game = self.game.as_ref().filter(|_| self.teacher.is_none())?;
        if !self.tour.signposts.is_empty() {
            return Some(tour::GOAL);
        }
        Some(guide::goal(
            &game.map,
            self.kit.has_balls,
            game.limited_lives,
        ))
    }

    /// Steers by pixels to the right. The next [`follow`](Self::follow) sends them.
    pub fn move_pointer(&mut self, pixels: f64) {
        if pixels.is_finite() {
            self.pointer += pixels;
        }
    }

    /// What was last drawn.
    pub fn scene(&self) -> Option<&Scene> {
        self.picture.as_ref().map(|picture| &picture.scene)
    }

    /// The view that the scene was last drawn from.
    pub fn drawn_view(&self) -> Option<&View> {
        self.picture.as_ref().map(|picture| &picture.view)
    }

    /// Whether a later picture would differ, even with no news.
    pub fn is_moving(&self, now: Instant) -> bool {
        let is_recent = |game: &Arc<Game>| now < game.view_arrived + MOTION_TIME;
        self.options.smooth && self.game.as_ref().is_some_and(is_recent)
    }

    /// The `t` at which to paint the scene: the share of a tick since its view arrived, at most 1.
    /// `None` if smooth motion is off; then paint at 0.
    pub fn progress(&self, now: Instant) -> Option<f32> {
        let (game, ..) = self.picture.as_ref()?.drawn.as_ref()?;
        self.options.smooth.then(|| easing::progress(game, now))
    }

    /// What the latest tick sounds like. Each tick's cues are given once.
    pub fn take_cues(&mut self) -> Vec<Cue> {
        self.ears.take_cues()
    }

    fn send(&mut self, inputs: impl IntoIterator<Item = Input>, link: &mut impl Link) {
        for input in inputs {
            // A new frame's corrections are eased and an input's effect is not, so each is taken apart.
            self.catch_up(link);
            link.input(input);
            self.turns.hold(input.keys);
            self.catch_up(link);
        }
    }

    fn catch_up(&mut self, link: &impl Link) {
        if let State::Playing(game) = link.state() {
            self.take(&game);
        }
    }

    /// Whether it is done with.
    fn act(&mut self, action: Action, link: &mut impl Link) -> bool {
        self.hints.notice(action);
        match action {
            Action::Game(_) => {}
            Action::Help => {
                let has_more = |&next: &usize| next < self.help_pages;
                self.options.help = match self.options.help {
                    None => Some(0),
                    Some(page) => Some(page + 1).filter(has_more),
                };
            }
            Action::Menu if self.options.help.is_some() => self.options.help = None,
            Action::Increase(_) | Action::Decrease(_) => {
                let handling = self.game.as_ref().map(|game| game.view.hud.handling);
                if let Some((control, value)) = handling.and_then(|it| action.tuning(it)) {
                    link.tune(HandlingSet::Active, control, value);
                }
            }
            Action::IdMode => self.options.logins ^= true,
            Action::ToggleOwnedItems => self.options.items ^= true,
            Action::ToggleMessages => self.options.messages ^= true,
            Action::LinkMeters => {
                let are_shown = self.options.ping || self.options.loss;
                (self.options.ping, self.options.loss) = (!are_shown, !are_shown);
            }
            _ => return false,
        }
        true
    }
}

/// A spectator's instruments are those of the pilot who is followed.
fn is_flying(game: &Game) -> bool {
    game.view.hud.flying && game.watching.is_none()
}

fn situation<'a>(game: &'a Game, view: &'a View) -> Situation<'a> {
    let mut situation = Situation::of(game);
    situation.view = view;
    situation.watching = game.watching.as_ref();
    situation.laps = game.laps;
    situation.results = game.results.as_deref();
    situation.death = game.death.as_ref();
    situation
}
