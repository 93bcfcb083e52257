//! Our client and our bot on XPilot NG's server, where it differs from the older ones.

use std::net::SocketAddr;
use std::sync::mpsc;

use tempfile::TempDir;
use xpilot_client::{Game, Login};
use xpilot_formats::map::Team;
use xpilot_pilot::{Heading, Input, Key, Keys};

use crate::rig::{Running, Witness};
use crate::{COURT, home_with_map, original_server};

/// The court's cannon, and its style once it is destroyed.
const CANNON: (u16, u8) = (2, 2);

fn court(flags: &str) -> (Running, SocketAddr, TempDir) {
    let home = TempDir::new().unwrap();
    let (server, address) = original_server("ng", &home, COURT.as_ref(), flags);
    (server, address, home)
}

/// With the handling that is meant for the mouse: a heading for every four pixels.
fn join(server: SocketAddr, nick: &str, team: u8) -> Witness {
    let mut login = Login::new(nick);
    login.team = Team::new(team);
    (login.handling.turn_speed, login.handling.turn_resistance) = (16.0, 0.0);
    let pilot = Witness::join(server, login);
    pilot.sees_ship(nick, "one's own ship", |_| true);
    pilot
}

fn hold(pilot: &Witness, keys: &[Key]) {
    pilot.0.input(Keys::from_iter(keys.iter().copied()).into());
}

fn sees(pilot: &Witness, what: &str, is_so: impl Fn(&Game) -> bool) {
    pilot.sees(what, |game| is_so(game).then_some(()));
}

/// Every frame comes, and speeds are those of the rules.
fn keeps_time(pilot: &Witness, fps: u16, game_speed: f32) {
    sees(pilot, "the game's speed", |game| {
        game.tick_rate == game_speed
    });
    let (copies, games) = mpsc::sync_channel(1000);
    pilot.0.copy_games_to(copies);
    let ticks = |game: &Game| game.view.steps() as f32 * game.view.step.pace().share();
    let times = Vec::from_iter(games.iter().take(50).map(|game| ticks(&game)));
    let gaps = times.windows(2).map(|pair| pair[1] - pair[0]);
    let least = gaps.filter(|&gap| gap > 0.0).fold(f32::MAX, f32::min);
    assert!(
        (least - game_speed / f32::from(fps)).abs() < 0.001,
        "{least}"
    );

    hold(pilot, &[Key::Shield]);
    hold(pilot, &[Key::FireShot]);
    sees(pilot, "a shot at the speed of the rules", |game| {
        let flown = game
            .view
            .shots
            .iter()
            .filter(|it| it.position.y > game.view.centre.y + 100.0);
        flown
            .into_iter()
            .any(|it| (it.velocity.y - 21.0).abs() < 1.0)
    });
}

fn steers_by_mouse(pilot: &Witness) {
    for (pixels, heading) in [(40, 12), (-8, 16), (-32, 32)] {
        for _ in 0..2 {
            let keys = Keys::NONE;
            pilot.0.input(Input {
                keys,
                pointer: pixels,
            });
        }
        sees(pilot, "the mouse's turn", |game| {
            game.view.hud.heading == Heading::new(heading) && game.pending_moves().count() == 0
        });
    }
}

pub(crate) fn our_client_plays_on_polygons(fps: u16) {
    let (_server, address, _home) = court(&format!("-FPS {fps}"));
    let ace = join(address, "Ace", 2);
    let map = ace.sees("the map", |game| Some(game.map.clone()));
    assert_eq!((map.name(), map.extent().size().x), ("Court", 1400));
    assert_eq!(map.polygons().unwrap().polygons.len(), 4);
    sees(&ace, "the ball in its style", |game| {
        game.view.balls.iter().any(|ball| ball.style == Some(3))
    });
    steers_by_mouse(&ace);
    keeps_time(&ace, fps, 12.5);
    sees(&ace, "the cannon's end", |game| {
        (game.view.restyled.iter()).any(|it| (it.polygon, it.style) == CANNON)
    });
    hold(&ace, &[Key::Thrust]);
    sees(&ace, "a climb", |game| {
        game.view.hud.thrusting && game.view.velocity.y > 8.0
    });
    hold(&ace, &[]);

    let team = |game: &Game| game.player(game.me).unwrap().team;
    assert_eq!(ace.sees("the team", team).number(), 2);
    ace.0.talk("/team 4");
    sees(&ace, "the new team", |game| team(game) == Team::new(4));
    hold(&ace, &[Key::SelfDestruct]);
    sees(&ace, "the ship that is about to appear", |game| {
        game.view.appearing.iter().any(|it| it.pilot == game.me)
    });
}

pub(crate) fn our_client_races_on_polygons() {
    let (_server, address, _home) = court("+teamPlay -timing");
    let aces = ["Ace", "Bob"].map(|nick| join(address, nick, 0));
    // Of the two bases that are given out first, one lies under the checkpoint.
    aces.iter().for_each(|ace| hold(ace, &[Key::Thrust]));
    sees(&aces[0], "a checkpoint that is passed", |game| {
        game.players.iter().any(|it| it.standing.lap == 1)
    });
}

pub(crate) fn our_client_keeps_time_on_blocks() {
    let (home, map) = home_with_map();
    let (_server, address) = original_server("ng", &home, &map, "-password open");
    let ace = join(address, "Ace", 0);
    steers_by_mouse(&ace);
    keeps_time(&ace, 50, 12.5);
    ace.0.talk("/password open");
    ace.0.talk("/set gameSpeed 20");
    keeps_time(&ace, 50, 20.0);
}
