//! A browser's client and cockpit. They have no socket, and take the time as an argument.

mod deck;
mod entry;
mod page;
mod pause;
mod school;
mod tally;
#[cfg(test)]
mod tests;

use std::sync::Arc;
use std::time::Instant;

use xpilot_client::controls::{Action, Controls, Macro};
use xpilot_client::{Client, Follow, Game, Login, Prospect, State};
use xpilot_cockpit::sound::{LOOP_HOLD, SAMPLE_RATE, Sound};
use xpilot_cockpit::{Cockpit, Records, next_lesson};
use xpilot_pilot::Status;

use crate::messages::{FromPage, Numbered, Sounds, ToPage};
use crate::metrics::Counters;
use crate::settings::PageSettings;
use crate::upstream::Route;
use crate::{Config, Profile, keys};
pub(crate) use deck::ButtonRow;
use entry::closing_message;
pub(crate) use entry::{Choice, Join, Standing};
pub(crate) use page::Page;
use pause::Pause;
use school::Schooling;
pub(crate) use school::Stage;
use tally::Tallier;

/// The page moves things on between frames, so more would cost bytes and show little.
const FRAMES_PER_TICK: u8 = 2;

pub(crate) struct BrowserPilot {
    pub(crate) client: Client,
    profile: Arc<Profile>,
    settings: PageSettings,
    cockpit: Cockpit,
    is_in_menu: bool,
    pause: Pause,
    pub(crate) game: Option<Arc<Game>>,
    schooling: Option<Schooling>,
    tallier: Option<Tallier>,
    /// The server is in this program.
    is_near: bool,
    /// How many messages its pages have had.
    lines: usize,
}

impl BrowserPilot {
    /// [`Self::new`] makes the login, and the warnings about it.
    fn with_login(
        now: Instant,
        config: &Config,
        profile: Arc<Profile>,
        join: &Join,
        (mut login, warnings): (Login, Vec<String>),
        route: Option<Route>,
    ) -> Self {
        let is_near = route.is_none_or(|it| it.is_own);
        login.frames_per_tick = FRAMES_PER_TICK;
        // Only what lies beyond the delay can hide it. Beside our own server, that is the page.
        login.predicts = !is_near;
        login.viewport.size = page::layout(join.screen).view_size();

        let mut cockpit = Cockpit::new(Controls::new(keys::preferences(&profile)));
        (cockpit.warnings, cockpit.options.predicts) = (warnings, login.predicts);
        let (schooling, client) = match route {
            Some(route) => (
                None,
                Client::new(now, route.server, route.local_port, login),
            ),
            None => {
                let lesson = join.lesson.as_deref().unwrap_or_default();
                let (schooling, client) = Schooling::open(now, lesson, login);
                (Some(schooling), client)
            }
        };
        Self {
            client,
            schooling,
            tallier: route.and(config.upstream.own()).map(Tallier::new),
            is_near,
            settings: PageSettings::new(now, Arc::clone(&profile)),
            profile,
            cockpit,
            is_in_menu: false,
            pause: Pause::new(config.upstream.own()),
            game: None,
            lines: 0,
        }
    }

    /// Takes on a page that knows nothing yet, and holds no keys.
    pub(crate) fn welcome(&mut self, join: &Join) -> Page {
        self.is_in_menu = false;
        let mut page = Page::new(join.screen, self.lines);
        page.tell(&ToPage::Welcome {
            sounds: Sounds {
                rate: SAMPLE_RATE,
                hold: LOOP_HOLD,
                loops: Sound::ALL.iter().map(|sound| sound.is_loop()).collect(),
            },
        });
        page.tell(&keys::message(&self.cockpit.controls));
        self.obey(FromPage::ReleaseAll, &mut page);
        self.obey(FromPage::Screen(join.screen), &mut page);
        page
    }

    /// `None` once the pilot has left.
    pub(crate) fn poll_timeout(&self) -> Option<Instant> {
        let own = self.client.poll_timeout()?;
        Some(self.schooling.as_ref().map_or(own, Schooling::poll_timeout))
    }

    /// A lesson keeps its client's time in [`follow`](Self::follow).
    pub(crate) fn handle_timeout(&mut self, now: Instant) {
        if self.schooling.is_none() {
            self.client.handle_timeout(now);
        }
    }

    /// Takes a message from the page.
    pub(crate) fn hear(&mut self, now: Instant, config: &Config, heard: Numbered, page: &mut Page) {
        if let (Some(it), FromPage::Press { .. }) = (&mut self.schooling, &heard.message) {
            it.last_pressed = now;
        }
        if let (Some(it), FromPage::Menu { open: true }) = (&mut self.tallier, &heard.message) {
            it.hurry(now);
        }
        match heard.message {
            FromPage::Change(choice) => self.change(config, &choice),
            message => self.obey(message, page),
        }
        if let Some(number) = heard.input {
            // This sends the pointer's move, which then has its number too.
            if let Some(game) = &self.game {
                self.cockpit.follow(game, &mut self.client);
            }
            page.inputs.add(now, number, self.client.inputs_sent());
        }
    }

    fn obey(&mut self, message: FromPage, page: &mut Page) {
        let Self {
            client,
            cockpit,
            game,
            settings,
            ..
        } = self;
        page.has_acted |= !matches!(message, FromPage::Seen { .. });
        match message {
            FromPage::Join(_) | FromPage::Change(_) => {}
            FromPage::Screen(screen) => {
                (cockpit.options.touch, cockpit.options.help_is_pictures) =
                    (screen.touch, screen.touch);
                client.set_viewport(page.resize(screen));
            }
            FromPage::Press { key } => self.press(&key, page),
            FromPage::Release { key } => match keys::keysym(&key) {
                Some(key) => cockpit.release(key, client),
                None => keys::actions(&key).for_each(|it| cockpit.release_action(it, client)),
            },
            FromPage::Follow { pilot } => client.follow(Follow::Pilot(pilot)),
            FromPage::Stored { text } => settings.read(text),
            FromPage::Records { text, offer } => {
                cockpit.set_records(Records::read(&text).unwrap_or_default());
                cockpit.options.offers_school = offer;
            }
            FromPage::Adjust(adjustment) => settings.adjust(adjustment, &cockpit.controls),
            FromPage::Keymap { typed } => {
                let keymap = keys::keymap(&typed);
                if keymap != *cockpit.controls.keymap() {
                    cockpit.set_keymap(keymap);
                    settings.relabel();
                    page.tell(&keys::message(&cockpit.controls));
                }
            }
            FromPage::Menu { open } => {
                self.is_in_menu = open;
                cockpit.options.help = None;
            }
            FromPage::ReleaseAll => cockpit.release_all(client),
            FromPage::Steer { by } => cockpit.move_pointer(by.clamp(-4096.0, 4096.0)),
            FromPage::Draft { text } => {
                if let Some(preview) = game.as_ref().map(|game| game.preview(&text)) {
                    let (words, goes) = (preview.words, preview.verdict == Prospect::Goes);
                    page.tell(&ToPage::Addressee { words, goes });
                }
            }
            FromPage::Talk { text, everyone } if everyone => client.tell_everyone(&text),
            FromPage::Talk { text, .. } => match game.as_ref().map(|game| game.preview(&text)) {
                Some(preview) if preview.verdict != Prospect::Goes => {
                    page.tell(&ToPage::Unsent {
                        text,
                        why: preview.words,
                        doubtful: preview.verdict == Prospect::Doubtful,
                    });
                }
                _ => client.talk(&text),
            },
            FromPage::Seen { frames } => page.has_seen(frames),
        }
    }

    fn press(&mut self, name: &str, page: &mut Page) {
        let (cockpit, client) = (&mut self.cockpit, &mut self.client);
        let left_to_do = match keys::bound(name, &cockpit.controls) {
            Some(key) => cockpit.press(key, client),
            None => cockpit.press_actions(&Vec::from_iter(keys::actions(name)), client),
        };
        for action in left_to_do {
            match (action, self.game.as_deref()) {
                (Action::Join, _) => client.play(&client.login().clone()),
                (Action::Mute, _) => self.settings.toggle_mute(),
                (Action::Again, _) => self.schooling.iter_mut().for_each(Schooling::again),
                (Action::School, _) => match self.schooling.as_mut().map(Schooling::go_on) {
                    Some(true) => {}
                    Some(false) => page.tell(&ToPage::Go { lesson: None }),
                    // A slip of the finger must not take a pilot from the others.
                    None if !cockpit.options.offers_school
                        && self.game.as_deref().is_some_and(has_company) =>
                    {
                        cockpit.tell("The flight school is in the menu");
                    }
                    None => {
                        let lesson = Some(&*next_lesson(cockpit.records()).id);
                        page.tell(&ToPage::Go { lesson });
                    }
                },
                (Action::Macro(number), Some(game)) => {
                    say_macro(&cockpit.controls, number, game, client);
                }
                // The page opens its menu and chat line by itself.
                _ => {}
            }
        }
    }

    /// To be called after anything has happened.
    pub(crate) fn follow(&mut self, now: Instant, page: Option<&mut Page>, counters: &Counters) {
        let is_reading = self.is_in_menu || self.cockpit.options.help.is_some();
        if let Some(schooling) = &mut self.schooling {
            // A lesson waits for a page that is hidden or cut off.
            let is_unseen = page.as_ref().is_none_or(|it| it.is_behind());
            if !is_unseen {
                schooling.last_seen = now;
            }
            schooling.serve(
                now,
                is_reading || is_unseen,
                &mut self.client,
                &mut self.cockpit,
            );
        }
        let state = self.client.state();
        if let State::Playing(game) = &state {
            self.game = Some(Arc::clone(game));
            self.cockpit.follow(game, &mut self.client);
        }
        let is_in_the_game = matches!(state, State::Playing(_)) && !self.is_watching();
        self.cockpit.options.is_paused = match self.schooling {
            Some(_) => is_reading,
            None => self.pause.ask(is_reading && is_in_the_game),
        };
        let Some(page) = page else { return };
        if let Some(earned) = self.cockpit.take_earned() {
            page.tell(&ToPage::Earned {
                text: earned.write(),
            });
        }
        if let (Some(tallier), State::Playing(game)) = (&mut self.tallier, &state) {
            tallier.count(now, game, &mut self.cockpit);
        }
        page.set_stage(self.schooling.as_ref().map(Schooling::stage));
        if let Some(sheet) = (self.settings).settle(now, &mut self.cockpit, &mut self.client) {
            page.tell(&keys::message(&self.cockpit.controls));
            page.tell(&ToPage::Settings(sheet));
            page.has_acted = true;
        }
        let options = &mut self.cockpit.options;
        options.added_ping = page.round_trip;
        // Nothing is lost within this program, or on a WebSocket.
        options.loss &= !self.is_near;
        page.set_reading(options.help.is_some(), options.is_paused);
        match state {
            State::Connecting => page.wait(self.client.queue_place()),
            State::Playing(game) => page.show(now, &game, &mut self.cockpit, counters),
            State::Closed(why) => page.tell(&closing_message(&why)),
        }
        self.lines = page.lines;
    }
}

fn has_company(game: &Game) -> bool {
    let is_person = |status| !matches!(status, Status::Robot | Status::Tank);
    let mut others = game.players.iter().filter(|it| it.id != game.me);
    game.watching.is_none() && others.any(|it| is_person(it.standing.status))
}

fn say_macro(controls: &Controls, number: u8, game: &Game, client: &mut Client) {
    let text = controls.preferences().macros[usize::from(number)].parse::<Macro>();
    if let (Ok(text), Some(me)) = (text, game.player(game.me)) {
        let locked = game.view.hud.lock.and_then(|lock| game.player(lock.pilot));
        let dice = &mut |sides| getrandom::u32().unwrap_or(0) as usize % sides;
        text.expand(me, locked, dice)
            .iter()
            .for_each(|line| client.talk(line));
    }
}
