//! Puts the page in front of a server.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::sync::{Arc, OnceLock};

use xpilot_client::DEFAULT_PORT;
use xpilot_formats::Diagnostic;
use xpilot_formats::options::Host;
use xpilot_server::Handle;
use xpilot_settings::Settings;
use xpilot_web::{Config, StartError};
pub use xpilot_web::{Gateway, Upstream};

use crate::{files, host, report, ships};

/// The gateway that `webPort` asks for, if it does.
///
/// # Errors
/// `webHost`, `trustedProxy` or the metrics token is wrong, or the port is taken.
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

/// Serves the page to this machine's own pilot, until `stop` is filled. The link ends in `query`.
///
/// # Errors
/// As for [`beside`].
pub(crate) fn play(
    upstream: Upstream,
    host: &Host,
    settings: Settings,
    query: &str,
    stop: &OnceLock<()>,
) -> Result<(), Diagnostic> {
    let address = address(host, (Ipv4Addr::LOCALHOST, 0))?;
    let mut config = Config::new(upstream);
    // The link to a page that is open to others gets passed on, and macros may hold a password.
    if address.ip().is_loopback() && host.trusted_proxy.is_empty() {
        config.own_profile = Some(settings.into());
    }
    let gateway = start(address, host, config)?;
    let link = gateway.link();
    report::println(format!(
        "Open {link}{query} in a browser to play. Ctrl-C ends it."
    ))?;
    stop.wait();
    Ok(())
}

/// The link for friends.
pub fn invitation(gateway: &Gateway) -> String {
    invitation_at(gateway.local_addr(), xpilot_web::outward_address())
}

fn invitation_at(listening: SocketAddr, outward: Option<IpAddr>) -> String {
    let (ip, port) = (listening.ip(), listening.port());
    let friends = "Friends with only a browser play at";
    match Some(ip).filter(|ip| !ip.is_unspecified()).or(outward) {
        _ if ip.is_loopback() => format!("Browsers on this machine play at http://{listening}/"),
        Some(ip) => format!("{friends} http://{}/", SocketAddr::new(ip, port)),
        None => {
            format!("{friends} http://HOST:{port}/, where HOST is this machine's name or address.")
        }
    }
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
    if !host.metrics_token_file_name.is_empty() {
        let file = files::read(host.metrics_token_file_name.as_ref())?;
        let token = file.text().parse().map_err(|cause| {
            let message = format!("{}, which metricsTokenFileName names: {cause}", file.name());
            Diagnostic::error("bad-token", message).with_help("`openssl rand -hex 16` makes one")
        });
        config.metrics_token = Some(token?);
    }
    let asked = u16::try_from(host.web_port).ok();
    // The same port each time keeps what the browser remembers for the page.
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

#[cfg(test)]
mod tests {
    use super::invitation_at;

    #[test]
    fn friends_are_never_given_a_link_that_leads_to_their_own_machine() {
        for (listening, outward, words) in [
            ("0.0.0.0:7", "192.0.2.1", "play at http://192.0.2.1:7/"),
            ("0.0.0.0:7", "", "play at http://HOST:7/, where"),
            ("192.0.2.2:7", "192.0.2.1", "play at http://192.0.2.2:7/"),
            (
                "[::1]:7",
                "192.0.2.1",
                "on this machine play at http://[::1]:7/",
            ),
        ] {
            let said = invitation_at(listening.parse().unwrap(), outward.parse().ok());
            assert!(said.contains(words), "{said}");
        }
    }
}
