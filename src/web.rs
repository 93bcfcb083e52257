//! Puts the page in front of a server.

use std::net::{Ipv4Addr, SocketAddr};
use std::sync::{Arc, OnceLock};

use xpilot_client::controls::Preferences;
use xpilot_client::{DEFAULT_PORT, Login};
use xpilot_formats::Diagnostic;
use xpilot_formats::options::Host;
use xpilot_server::Handle;
use xpilot_web::{Config, StartError};
pub use xpilot_web::{Gateway, Upstream};

use crate::{host, report, ships};

/// The gateway that `webPort` asks for, if it does.
///
/// # Errors
/// `webHost` or `trustedProxy` is wrong, or the port is taken.
pub fn beside(server: &Arc<Handle>, host: &Host) -> Result<Option<Gateway>, Diagnostic> {
    let config = Config::new(Upstream::Own(Arc::clone(server)));
    let gateway = || start(address(host, server.local_addr())?, host, config);
    (host.web_port >= 0).then(gateway).transpose()
}

/// A gateway that other machines can reach, for a solo game that has been opened to them.
///
/// # Errors
/// As for [`beside`].
#[cfg(feature = "window")]
pub(crate) fn for_friends(server: &Arc<Handle>, host: &Host) -> Result<Gateway, Diagnostic> {
    let config = Config::new(Upstream::Own(Arc::clone(server)));
    start(address(host, (Ipv4Addr::UNSPECIFIED, 0))?, host, config)
}

/// Serves the page to this machine's own pilot, until `stop` is filled.
///
/// # Errors
/// As for [`beside`].
pub fn play(
    upstream: Upstream,
    host: &Host,
    login: Login,
    preferences: Preferences,
    stop: &OnceLock<()>,
) -> Result<(), Diagnostic> {
    let address = address(host, (Ipv4Addr::LOCALHOST, 0))?;
    let mut config = Config::new(upstream);
    // Others must not get this pilot's name and keys, or macros that may hold a password.
    if address.ip().is_loopback() && host.trusted_proxy.is_empty() {
        (config.login, config.preferences) = (login, preferences);
    }
    let gateway = start(address, host, config)?;
    let link = gateway.link();
    report::println(format!("Open {link} in a browser to play. Ctrl-C ends it."))?;
    stop.wait();
    Ok(())
}

pub fn invitation(gateway: &Gateway) -> String {
    let who = if gateway.local_addr().ip().is_loopback() {
        "Browsers on this machine"
    } else {
        "Friends with only a browser"
    };
    format!("{who} play at {}", gateway.link())
}

/// That of `webHost`, or else the usual one. Its port is yet to be chosen.
fn address(host: &Host, usual: impl Into<SocketAddr>) -> Result<SocketAddr, Diagnostic> {
    match host.web_host.as_str() {
        "" => Ok(usual.into()),
        name => host::look_up(name, 0),
    }
}

fn start(mut address: SocketAddr, host: &Host, mut config: Config) -> Result<Gateway, Diagnostic> {
    config.gallery = ships::built_in();
    config.proxies = (host.trusted_proxy.parse())
        .map_err(|cause| Diagnostic::error("bad-proxy", format!("trustedProxy: {cause}")))?;
    let asked = u16::try_from(host.web_port).ok();
    // The same port each time keeps the link good, and what the browser remembers for it.
    address.set_port(asked.unwrap_or(DEFAULT_PORT));
    let started = match Gateway::start(address, config.clone()) {
        Err(StartError::PortTaken(_)) if asked.is_none() => {
            Gateway::start((address.ip(), 0).into(), config)
        }
        started => started,
    };
    started.map_err(|error| {
        let failure = Diagnostic::error("cannot-serve", error.to_string());
        match error {
            StartError::PortTaken(_) => {
                failure.with_help("choose another with `-webPort N`; 0 takes any free one")
            }
            _ => failure,
        }
    })
}
