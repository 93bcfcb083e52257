//! `xpilot -bot`: one of our robots as an ordinary client.

mod pilot;

use std::net::SocketAddr;
use std::sync::{OnceLock, mpsc};
use std::time::Duration;

use xpilot_client::{Connection, Disconnect, Login, State, inquiry};
use xpilot_formats::Diagnostic;
use xpilot_robots::{Character, Robot};

use super::address::no_game;
use crate::{report, signals};
use pilot::Pilot;

/// The nick of a bot that was given none. A number is added while it is in use.
pub(super) const NICK: &str = "Bot";
/// How soon a signal is noticed while the server is silent.
const WATCH: Duration = Duration::from_millis(200);

/// Flies, and prints the game's messages, until a signal comes or the connection ends.
pub(super) fn run(
    server: SocketAddr,
    mut login: Login,
    character: Character,
) -> Result<(), Diagnostic> {
    let stop = signals::catch()?;
    login.viewport = Robot::VIEWPORT;
    match fly(server, login, character, stop)? {
        Disconnect::Left => Ok(()),
        why => Err(no_game(why)),
    }
}

/// Gives the reason why the flight ended.
fn fly(
    server: SocketAddr,
    login: Login,
    character: Character,
    stop: &OnceLock<()>,
) -> Result<Disconnect, Diagnostic> {
    let (wake, woken) = mpsc::sync_channel(1);
    let connection = Connection::open(server, login, move || _ = wake.try_send(()))
        .map_err(|cause| no_game(cause.into()))?;
    let (mut pilot, mut printed, mut place) = (None::<Pilot>, 0, None);
    while stop.get().is_none() {
        match connection.state() {
            State::Closed(why) => return Ok(why),
            State::Playing(game) => {
                if let Some(pilot) = pilot.as_mut().filter(|pilot| pilot.knows(&game)) {
                    for message in game.new_messages(&mut printed) {
                        pilot.hear(&message.text);
                        report::println(&message.text)?;
                    }
                    pilot.fly(&game, &connection);
                } else {
                    let options = inquiry::options(server).map_err(no_game)?;
                    (pilot, printed) = (Some(Pilot::new(&game, &options, character)), 0);
                }
            }
            State::Connecting => {
                let before = std::mem::replace(&mut place, connection.queue_place());
                if let Some(place) = place.filter(|_| place != before) {
                    report::println(format_args!(
                        "Waiting for a base: number {place} in the queue."
                    ))?;
                }
            }
        }
        let _ = woken.recv_timeout(WATCH);
    }
    Ok(Disconnect::Left)
}
