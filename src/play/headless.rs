//! What `xpilot` does without a window.

use xpilot_client::inquiry;
use xpilot_robots::Character;

use super::command::Headless;
use super::settings::{Flags, UserFiles};
use super::{Failure, address, bot, identity, pilot};
use crate::report;

/// The pilot's own file has no say here: a bot would take its owner's name.
pub(super) fn run(
    headless: &Headless,
    host: &str,
    port: Option<u16>,
    flags: &Flags,
) -> Result<(), Failure> {
    let mut settings = pilot(&UserFiles::default(), flags)?.settings;
    let server = address::look_up(host, port.unwrap_or(settings.port))?;
    match *headless {
        Headless::List => report::println(inquiry::status(server).map_err(address::no_game)?.text)?,
        Headless::Bot { skill } => {
            let folder = xpilot_settings::config_folder();
            let _key = identity::take_key(folder.as_deref(), "bot", flags, &mut settings.login);
            if !flags.contains_key("name") {
                bot::NICK.clone_into(&mut settings.login.nick);
            }
            settings.login.takes_a_number = settings.login.nick == bot::NICK;
            let mut character = Character::default();
            character.skill = skill;
            bot::run(server, settings.login(), character)?;
        }
    }
    Ok(())
}
