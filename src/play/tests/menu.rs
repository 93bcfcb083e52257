//! The window's screens, with a real server and real files but no display.

use std::fs;
use std::net::{Ipv4Addr, SocketAddr};
use std::sync::Arc;
use std::time::{Duration, Instant};

use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use tempfile::TempDir;
use xpilot_client::controls::Keysym;
use xpilot_client::{Connection, Game, Login, State};
use xpilot_desktop::Screens;
use xpilot_formats::options::Layers;
use xpilot_settings::Solo;

use crate::play::own::OwnGame;
use crate::play::services::{self, Program};
use crate::play::settings::UserFiles;

pub(super) struct Window(pub(super) Harness<'static, Option<Screens>>);

impl Window {
    /// As `xpilot WORDS` would open it, but kept to loopback.
    pub(super) fn open(home: &TempDir, words: &str) -> Self {
        let home = UserFiles {
            folder: Some(home.path().join("xpilot")),
            xpilotrc: Some(home.path().join("rc")).filter(|path| path.exists()),
        };
        let (game, mut pilot) = super::start(words, &home).unwrap();
        let (mut program, opening) = Program::with_game(home, &mut pilot, game).unwrap();
        (program.public_address, program.neighbours) =
            ((Ipv4Addr::LOCALHOST, 0).into(), vec![Ipv4Addr::LOCALHOST]);
        let show = |ui: &mut egui::Ui, screens: &mut Option<Screens>| {
            if let Some(screens) = screens {
                screens.follow();
                screens.show(ui);
            }
        };
        let builder = Harness::builder()
            .with_size([800.0, 600.0])
            .allow_missing_glyphs();
        let mut harness = builder.build_ui_state(show, None);
        let screens = Screens::new(
            opening,
            services::startup(&pilot),
            Arc::new(program),
            &harness.ctx,
        );
        *harness.state_mut() = Some(screens);
        let mut window = Self(harness);
        window.sees("a game", |_| true);
        window
    }

    pub(super) fn screens(&mut self) -> &mut Screens {
        self.0.state_mut().as_mut().unwrap()
    }

    pub(super) fn quit(self) {
        self.0.into_state().unwrap().leave().unwrap();
    }

    pub(super) fn wait(&mut self, what: &str, mut is_done: impl FnMut(&mut Self) -> bool) {
        let deadline = Instant::now() + Duration::from_secs(60);
        self.0.step();
        while !is_done(self) {
            assert!(Instant::now() < deadline, "gave up waiting for {what}");
            std::thread::sleep(Duration::from_millis(20));
            self.0.step();
        }
    }

    pub(super) fn sees(&mut self, what: &str, mut test: impl FnMut(&Game) -> bool) {
        self.wait(what, |window| {
            window.screens().game().is_some_and(&mut test)
        });
    }

    pub(super) fn reads(&mut self, text: &str) {
        self.wait(text, |window| window.says(text));
    }

    /// In a widget or in the game's picture, which may break a line anywhere.
    fn says(&mut self, text: &str) -> bool {
        let scene = self.screens().scene().into_iter();
        let drawn = scene.flat_map(|it| &it.frame().hud.texts);
        let drawn: String = drawn.flat_map(|it| it.text.split(' ')).collect();
        drawn.contains(&text.replace(' ', ""))
            || self.0.query_all_by_label_contains(text).next().is_some()
    }

    pub(super) fn click(&mut self, label: &str) {
        self.wait(label, |window| window.0.query_by_label(label).is_some());
        self.0.run_steps(2);
        self.0.get_by_label(label).click();
        self.0.run_steps(2);
    }

    /// As a screen reader would, so it need not be in sight.
    pub(super) fn activate(&mut self, label: &str) {
        self.0.get_by_label(label).click_accesskit();
        self.0.run_steps(2);
    }

    /// Each key goes where the event loop would send it.
    pub(super) fn tap(&mut self, names: &str) {
        for name in names.split(' ') {
            let key = Keysym::from_name(name).unwrap();
            if !self.screens().press(key) {
                self.0.key_press(egui::Key::from_name(name).unwrap());
            }
            self.screens().release(key);
            self.0.run_steps(3);
        }
    }

    pub(super) fn paste(&mut self, text: &str) {
        self.0.event(egui::Event::Paste(text.to_owned()));
        self.0.step();
    }

    fn thrusts_with(&mut self, name: &str) {
        let key = Keysym::from_name(name).unwrap();
        self.sees("a ship at rest", |game| {
            game.view.hud.flying && !game.view.hud.thrusting
        });
        self.screens().press(key);
        self.sees("thrust", |game| game.view.hud.thrusting);
        self.screens().release(key);
    }
}

fn is_chosen_game(game: &Game) -> bool {
    let has_my_ship = |me: &xpilot_pilot::Player| {
        let manta = crate::ships::built_in()
            .into_iter()
            .find(|it| it.name() == Some("Manta"));
        me.ship.outline() == manta.unwrap().outline()
    };
    game.map.name() == "Harbours"
        && game.players.len() == 3
        && game.player(game.me).is_some_and(has_my_ship)
}

#[test]
fn the_key_records_what_the_pilot_sees_through_a_change_of_map() {
    use xpilot_replay::{Ending, Recording, ViewPlayback};

    let home = TempDir::new().unwrap();
    let folder = home.path().join("xpilot/recordings");
    let mut window = Window::open(&home, "-name Ace -robots 1 -keyToggleRecord F2");
    let files = || Vec::from_iter(fs::read_dir(&folder).unwrap().map(|it| it.unwrap().path()));
    let played = |file: &std::path::Path| {
        let mut playback = ViewPlayback::new(Recording::new(fs::read(file).ok()?).ok()?).ok()?;
        playback.seek(Duration::MAX);
        Some(playback)
    };
    window.tap("F2");
    let [first] = &files()[..] else {
        panic!("{:?}", files());
    };
    window.reads(&format!("Recording to {}", first.display()));
    // A kill would leave what is in the file now.
    let reaches = |window: &mut Window| {
        let game = window.screens().game().unwrap();
        let (map, tick) = (game.map.name().to_owned(), game.view.tick);
        window.wait("the tick to be written", |_| {
            played(first).is_some_and(|it| {
                it.game_view().map.name() == map && it.game_view().view.tick > tick
            })
        });
    };
    reaches(&mut window);
    window.tap("Escape");
    window.click("Serpent");
    window.sees("the next map", |game| game.map.name() == "Serpent");
    reaches(&mut window);
    window.tap("F2");
    window.reads(&format!("The recording is in {}", first.display()));
    let before = fs::read(first).unwrap();

    // The second is ended by quitting.
    window.tap("F2");
    window.quit();
    assert_eq!((files().len(), fs::read(first).unwrap()), (2, before));
    for file in files() {
        assert_eq!(
            played(&file).unwrap().recording().ending(),
            &Ending::Complete
        );
    }
    let mut playback = played(first).unwrap();
    playback.seek(Duration::ZERO);
    assert_eq!(playback.game_view().map.name(), "Citadel");
}

#[test]
fn a_recording_that_cannot_be_made_says_why() {
    let home = TempDir::new().unwrap();
    fs::create_dir(home.path().join("xpilot")).unwrap();
    fs::write(home.path().join("xpilot/recordings"), "").unwrap();
    let mut window = Window::open(&home, "-robots 0 -keyToggleRecord F2");
    window.tap("F2");
    window.reads("Cannot record in");
}

#[test]
fn a_map_a_ship_robots_and_a_key_are_chosen_and_last_over_a_restart() {
    let home = TempDir::new().unwrap();
    let mut window = Window::open(&home, "");
    window.sees("the default game", |game| {
        game.map.name() == "Citadel" && game.players.len() > 3
    });
    window.tap("Escape");
    window.reads("Paused");
    window.sees("a standstill", |game| {
        game.view_arrived.elapsed().as_secs() >= 3
    });
    assert!(!window.says("LINK LOST"));
    window.click("Ship");
    window.click("Manta");
    window.click("Controls");
    window.click("Thrust: Up");
    window.tap("t");
    window.reads("T was taken from Transporter");
    window.click("Play");
    window.tap("Down Right Right Right");
    window.click("Harbours");
    window.sees("the chosen game", is_chosen_game);
    window.thrusts_with("t");
    window.quit();

    let mut window = Window::open(&home, "");
    window.sees("the same game", is_chosen_game);
    window.thrusts_with("t");
    window.tap("Escape");
    window.click("Controls");
    window.reads("Thrust: T");
    assert!(window.0.query_by_label("Transporter: T").is_none());
}

#[test]
fn a_key_with_alt_and_alt_itself_can_be_chosen() {
    let home = TempDir::new().unwrap();
    let mut window = Window::open(&home, "-robots 0");
    let alt = Keysym::from_name("Alt_L").unwrap();
    window.tap("Escape");
    window.click("Controls");
    window.click("Thrust: Up");
    window.screens().press(alt);
    window.tap("Alt+@t");
    window.screens().release(alt);
    window.reads("Thrust: Alt+T");
    window.click("Fire: Enter");
    window.screens().press(alt);
    window.screens().release(alt);
    window.reads("Fire: LeftAlt");
}

#[test]
fn the_help_holds_a_game_of_one_s_own_still() {
    let home = TempDir::new().unwrap();
    let mut window = Window::open(&home, "-robots 1");
    for closing in ["F1 F1 F1", "Escape"] {
        window.sees("a running game", |game| {
            game.view_arrived.elapsed().as_secs() < 1
        });
        window.tap("F1");
        window.sees("a standstill", |game| {
            game.view_arrived.elapsed().as_secs() >= 1
        });
        window.tap(closing);
    }
    window.thrusts_with("Up");
}

#[test]
fn the_keyboard_alone_changes_the_name_and_the_ship() {
    let home = TempDir::new().unwrap();
    let mut window = Window::open(&home, "-name Bj -robots 0");
    window.tap("Escape Down Right Down");
    window.paste("örn");
    window.reads("know you as Bjorn");
    window.tap("Down Down Down Right Return Escape");
    let mut id = None;
    window.sees("the promise", |game| {
        id = game
            .player(game.me)
            .filter(|me| me.nick == "Bj")
            .map(|me| me.id);
        (game.messages.iter()).any(|it| it.text.contains("new name and ship with your next life"))
    });
    // A paused pilot has no ship either.
    window.tap("Pause");
    let first = &crate::ships::built_in()[0];
    window.sees("the new pilot", |game| {
        game.player(game.me).is_some_and(|me| {
            Some(me.id) == id && me.nick == "Björn" && me.ship.outline() == first.outline()
        })
    });
}

#[test]
fn a_veteran_has_classic_keys_macros_and_a_button_for_the_menu() {
    let (home, xpilotrc) = (
        TempDir::new().unwrap(),
        "xpilot.name: Vet\nxpilot.msg1: I am #sn\n",
    );
    fs::write(home.path().join("rc"), xpilotrc).unwrap();
    let mut window = Window::open(&home, "-robots 0");
    window.tap("Escape F1");
    window.sees("the spare handling", |game| {
        game.view.hud.handling.power == 35.0
    });
    window.sees("the macro", |game| {
        game.messages.iter().any(|it| it.text == "I am Vet [Vet]")
    });
    for (key, answer) in [("KP_5", "Recording to"), ("F8", "Sound off")] {
        // An answer is shown only for a moment.
        window.wait(answer, |window| {
            window.tap(key);
            window.says(answer)
        });
    }
    window.click("Open the menu");
    window.click("Controls");
    window.reads("F1 sends your macro, so use F2.");
    window.click("WASD");
    window.click("Resume");
    window.thrusts_with("w");
    window.quit();
    assert_eq!(
        fs::read_to_string(home.path().join("rc")).unwrap(),
        xpilotrc
    );
}

#[test]
fn chat_takes_a_long_paste_and_recalls_it() {
    let home = TempDir::new().unwrap();
    let mut window = Window::open(&home, "-robots 0");
    let heard = |game: &Game| {
        game.messages
            .iter()
            .map(|it| it.text.matches("wxyz").count())
            .sum::<usize>()
    };
    window.tap("m");
    window.paste(&"wxyz\n".repeat(100));
    window.tap("Return");
    window.sees("every word", |game| heard(game) == 100);
    window.tap("m Up Return");
    window.sees("them again", |game| heard(game) == 200);
}

#[test]
fn a_server_is_found_joined_and_remembered() {
    let server = OwnGame::first(&Layers::stock(), &mut Solo::default(), None).unwrap();
    let (home, address) = (TempDir::new().unwrap(), server.address());
    fs::write(
        home.path().join("rc"),
        format!("*port: {}\n*preset: default", address.port()),
    )
    .unwrap();
    let mut window = Window::open(&home, "-map serpent -robots 0");
    window.tap("Escape");
    window.click("Join");
    window.click("Search the local network");
    window.wait("an answer", |window| {
        // A search is brief, and a starved server may miss it.
        if window
            .0
            .query_by_label_contains("No server answered")
            .is_some()
        {
            window.click("Search the local network");
        }
        window.0.query_by_label(&address.to_string()).is_some()
    });
    window.click(&address.to_string());
    window.sees("the other game", |game| game.map.name() == "Citadel");
    window.quit();

    let mut window = Window::open(&home, "-map serpent -robots 0");
    window.tap("Escape");
    window.click("Join");
    window.reads(&address.to_string());
    window.reads("Ask who is playing there");
    window.tap("Down");
    window.paste("127.0.0.1:x");
    window.tap("Return");
    window.reads("is not a port");
}

#[test]
fn a_friend_joins_a_game_that_is_opened_in_the_menu() {
    let home = TempDir::new().unwrap();
    let mut window = Window::open(&home, "-robots 0");
    window.tap("Escape");
    window.click("Harbours");
    window.tap("Escape");
    window.click("Host");
    window.click("Open this game to friends");
    let invitation = window
        .0
        .get_by_label_contains("Listening on")
        .value()
        .unwrap();
    let address: SocketAddr = invitation
        .split(' ')
        .find_map(|word| word.parse().ok())
        .unwrap();
    assert!(invitation.contains("http://127.0.0.1:"), "{invitation}");
    let friend = Connection::open(address, Login::new("Friend"), || ()).unwrap();
    window.reads("Friend");
    window.reads("The game goes on");
    assert!(!matches!(friend.state(), State::Closed(_)));
}

#[test]
fn a_damaged_settings_file_is_reported_and_left_alone() {
    let (home, damaged) = (TempDir::new().unwrap(), [0x1f, 0x8b, 1, 2, 3]);
    let file = home.path().join("xpilot/settings");
    fs::create_dir(home.path().join("xpilot")).unwrap();
    fs::write(&file, damaged).unwrap();
    let mut window = Window::open(&home, "-robots 0");
    window.tap("Escape");
    window.click("Settings");
    window.click("Mute");
    window.reads("your choices are not saved");
    window.quit();
    assert_eq!(fs::read(file).unwrap(), damaged);
}

#[test]
fn a_full_game_is_watched_and_joined_from_its_queue() {
    let (home, mut layers) = (TempDir::new().unwrap(), Layers::stock());
    let map = home.path().join("one-base.xp");
    let rows = "xxxxxxx\nx     x\nx     x\nx     x\nx  _  x\nxxxxxxx";
    fs::write(&map, format!("mapData: \\multiline: End\n{rows}\nEnd\n")).unwrap();
    layers.set("mapFileName", map.to_str().unwrap()).unwrap();
    layers.set("robots", "0").unwrap();
    layers.set("allowViewing", "yes").unwrap();
    let server = OwnGame::first(&layers, &mut Solo::default(), None).unwrap();
    let address = server.address();
    let first = Connection::open(address, Login::new("First"), || ()).unwrap();

    let mut window = Window::open(&home, &format!("-watch {address} -name Second"));
    window.reads("The action: First");
    window.tap("Right");
    window.reads("Watching First");
    window.tap("Return");
    window.reads("Number 1 in the queue");
    window.tap("Down");
    window.reads("Enter join");
    window.quit();

    let mut window = Window::open(&home, &format!("{address} -name Second"));
    window.reads("Number 1 in the queue");
    drop(first);
    window.sees("a ship of one's own", |game| game.watching.is_none());
    window.thrusts_with("Up");
    window.tap("Escape");
    window.click("Join");
    window.click(&format!("Watch {address}"));
    window.sees("the game from outside", |game| game.watching.is_some());
}
