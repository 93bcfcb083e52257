//! The command line of a program that flies on a server with no window.

use std::net::SocketAddr;

use xpilot_client::{Login, names};
use xpilot_formats::Diagnostic;

use super::settings::UserFiles;
use super::{address, bot, command};
use crate::owner_key;

/// Who wants to join, and where.
#[derive(Debug)]
pub struct Guest {
    pub login: Login,
    host: String,
    port: u16,
}

impl Guest {
    /// Takes the flags of `xpilot`. Without a host, this machine is meant. The user's own settings
    /// have no say, so that a program flies alike for everyone.
    ///
    /// # Errors
    /// Wrong usage, or a value that cannot be used.
    pub fn parse(words: Vec<String>) -> Result<Self, Diagnostic> {
        let (host, port, flags) = command::parse_for_guest(words)?;
        let is_named = flags.contains_key("name");
        let pilot = UserFiles::default().pilot(flags)?;
        pilot.report();
        let mut login = pilot.settings.login();
        // Programs look for their name in messages, as the original servers spell it.
        login.nick = names::classic(if is_named { &login.nick } else { bot::NICK });
        login.takes_a_number = !is_named;
        let port = port.unwrap_or(pilot.settings.port);
        Ok(Self { login, host, port })
    }

    /// Finds the server. One that this account runs will make the guest an operator.
    ///
    /// # Errors
    /// The host is unknown.
    pub fn find_server(&mut self) -> Result<SocketAddr, Diagnostic> {
        let server = address::look_up(&self.host, self.port)?;
        let folder = xpilot_settings::config_folder();
        self.login.owner_key = folder.and_then(|folder| owner_key::read(&folder, server));
        Ok(server)
    }
}
