//! From a loaded map to a server that has its port.

mod library;
mod log;
mod robots;

use std::net::{IpAddr, Ipv4Addr, SocketAddr, ToSocketAddrs};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use xpilot_client::DEFAULT_PORT;
use xpilot_formats::Diagnostic;
use xpilot_formats::map::Loaded;
use xpilot_formats::options::{Host, Layers};
use xpilot_formats::ship::Strictness;
use xpilot_server::{Config, Metaserver, Opponents, Server, StartError};

use self::library::MapLibrary;
pub use self::log::Log;
use crate::{files, maps, report, ships};

/// The map that a server starts with: the one named, or else the first of the rotation.
pub fn load(layers: &Layers) -> Loaded {
    let loaded = maps::load(layers);
    let is_named = !loaded.host.map_file_name.is_empty() || layers.has_map_data();
    let first = library::rotation(&loaded.host).next().filter(|_| !is_named);
    let from_rotation = first.map(|name| MapLibrary::new(layers, &loaded.host, None).read(name));
    let mut loaded = from_rotation.unwrap_or(loaded);
    let has_one = !loaded.host.password.is_empty() || !loaded.host.join_password.is_empty();
    if !loaded.host.password_file_name.is_empty() && !has_one {
        let message = "the file that passwordFileName names sets no password";
        let help = "its line must be `password: ` or `joinPassword: `, and then the password";
        (loaded.diagnostics).push(Diagnostic::error("no-password", message).with_help(help));
    }
    if loaded.host.join_password.is_empty() && means_to_be_private(&loaded.host) {
        let message =
            "the file that passwordFileName names speaks of joinPassword, but does not set it";
        let help = "it needs a line of its own: `joinPassword: ` and then the password";
        (loaded.diagnostics).push(Diagnostic::error("no-password", message).with_help(help));
    }
    loaded
}

/// A slip in the password file must not leave a club's game open to everyone.
fn means_to_be_private(host: &Host) -> bool {
    let name = Some(&host.password_file_name).filter(|it| !it.is_empty());
    let file = name.and_then(|it| files::read(it.as_ref()).ok());
    file.is_some_and(|file| {
        let lines = file.text().split(['\r', '\n']).map(str::trim);
        let mut lines = lines
            .filter(|it| !it.starts_with('#'))
            .map(str::to_lowercase);
        lines.any(|line| line.starts_with("jo") || line.contains("joinpass"))
    })
}

/// Has the bans kept in the config folder, unless the host has named a file for them.
pub fn keep_bans_in(folder: Option<&Path>, host: &mut Host) {
    let usual = folder.and_then(|it| it.join("bans").into_os_string().into_string().ok());
    if host.ban_file_name.is_empty() {
        host.ban_file_name = usual.unwrap_or_default();
    }
}

/// A server at the address and port that the options give. `loaded` has come from `layers`, which
/// also apply to each later map. Without `opponents`, the robot options decide.
///
/// # Errors
/// A map has an error, a file that an option names cannot be read, or the server cannot listen there.
pub fn serve(
    layers: &Layers,
    loaded: Loaded,
    opponents: Option<Opponents>,
) -> Result<Server, Diagnostic> {
    bind(layers, loaded, opponents, Arc::default())
}

/// Where a server listens, and the command that joins it.
pub fn invitation(listening: SocketAddr) -> String {
    invitation_at(listening, xpilot_web::outward_address())
}

fn invitation_at(listening: SocketAddr, outward: Option<IpAddr>) -> String {
    let outward = outward.filter(|_| listening.ip().is_unspecified());
    let ip = outward.unwrap_or(listening.ip());
    let target = match (ip.is_unspecified(), listening.port()) {
        (true, DEFAULT_PORT) => "HOST".to_owned(),
        (true, port) => format!("HOST:{port}"),
        (false, DEFAULT_PORT) => ip.to_string(),
        (false, port) => SocketAddr::new(ip, port).to_string(),
    };
    let how = if ip.is_unspecified() {
        format!(
            "Friends join with `xpilot {target}`, where HOST is this machine's name or address."
        )
    } else if ip.is_loopback() {
        format!(
            "Only this machine can join, with `xpilot {target}`; \
             `-serverHost 0.0.0.0` lets others in."
        )
    } else {
        format!("Friends join with `xpilot {target}`.")
    };
    format!("Listening on {listening} (UDP). {how}")
}

/// Like [`serve`]. While `is_solo` holds, a later map gets the pace of a solo game.
pub(crate) fn bind(
    layers: &Layers,
    loaded: Loaded,
    opponents: Option<Opponents>,
    is_solo: Arc<AtomicBool>,
) -> Result<Server, Diagnostic> {
    let address = address(&loaded.host)?;
    let mut config = config(layers, loaded, opponents, is_solo)?;
    config.metaserver = metaserver(&config.host, address)?;
    Server::bind(address, config).map_err(|error| {
        let failure = Diagnostic::error("cannot-serve", error.to_string());
        match error {
            StartError::PortTaken(_) => {
                failure.with_help("choose another with `-port N`; 0 takes any free one")
            }
            _ => failure,
        }
    })
}

/// All that a server is started with, but for what concerns the network. It prints the warnings.
///
/// # Errors
/// A map has an error, or a file that an option names cannot be read.
pub fn config(
    layers: &Layers,
    loaded: Loaded,
    opponents: Option<Opponents>,
    is_solo: Arc<AtomicBool>,
) -> Result<Config, Diagnostic> {
    let playable = !loaded.has_errors();
    let map = loaded.map.filter(|_| playable);
    let map = map.ok_or_else(|| Diagnostic::error("unplayable-map", "the map cannot be played"))?;
    let seed = loaded.host.seed.map_or_else(getrandom::u64, Ok);
    let seed = seed.map_err(|cause| {
        Diagnostic::error(
            "cannot-serve",
            format!("the system gives no random numbers: {cause}"),
        )
    })?;
    tracing::info!(map = map.name(), seed, "starting");

    let mut config = Config::new(Arc::new(map), loaded.rules, loaded.host, seed);
    config.robot_ships = ships::built_in().into_iter().map(Arc::new).collect();
    config.opponents = opponents;
    let ban_file = Some(&config.host.ban_file_name).filter(|name| !name.is_empty());
    config.ban_file = ban_file.map(Into::into);
    let mut warnings = read_files(&mut config)?;
    let robot_layers = Some(maps::with_defaults(layers)?).filter(|_| opponents.is_none());
    if let Some(layers) = &robot_layers {
        config.hosts_game_duration = Some(layers.rules().game_duration);
        warnings.extend(robots::make_room(layers, &config.map, &mut config.rules));
    }
    // A grid among the options would win over that of every other map.
    if !layers.has_map_data() {
        let mut library = MapLibrary::new(layers, &config.host, robot_layers);
        library.is_solo = Some(is_solo);
        config.rotation = library.check(&config.host, &mut warnings)?;
        config.library = Some(Arc::new(library));
    } else if !config.host.map_rotation.is_empty() {
        let message = "mapRotation cannot be used with mapData among the options";
        return Err(Diagnostic::error("cannot-serve", message));
    }
    report::eprint(&warnings);
    Ok(config)
}

/// Takes in the robots file and the message of the day, and gives the warnings about them.
fn read_files(config: &mut Config) -> Result<Vec<Diagnostic>, Diagnostic> {
    let (host, mut warnings) = (&config.host, Vec::new());
    if !host.robot_file.is_empty() {
        let strictness = if host.strict_ship_shapes {
            Strictness::Strict
        } else {
            Strictness::Lenient
        };
        (config.robots, warnings) =
            xpilot_formats::robots::read(&files::read(host.robot_file.as_ref())?, strictness);
    }
    if !host.motd_file_name.is_empty() {
        let file = files::read(host.motd_file_name.as_ref())?;
        warnings.extend(file.damage());
        if file.text().len() > Config::MAX_MOTD_BYTES {
            let message = format!(
                "clients get only the first {} bytes of {}",
                Config::MAX_MOTD_BYTES,
                file.name()
            );
            warnings.push(Diagnostic::warning("long-motd", message));
        }
        config.motd = file.text().to_owned();
    }
    Ok(warnings)
}

/// It is looked up once, and only if the host has asked to be listed.
fn metaserver(host: &Host, listening: SocketAddr) -> Result<Option<Metaserver>, Diagnostic> {
    if !host.report_to_meta_server {
        return Ok(None);
    }
    let error = |message: String| Diagnostic::error("bad-metaserver", message);
    let name = host.meta_server.as_str();
    let public_host = match host.public_host.as_str() {
        _ if name.is_empty() => {
            return Err(error("-reportMeta needs `-metaServer HOST`".into()));
        }
        "" if listening.ip().is_unspecified() => {
            let need = "-reportMeta needs `-publicHost NAME`, by which players find this server";
            return Err(error(need.into()));
        }
        "" => host.server_host.clone(),
        given => given.to_owned(),
    };
    let found = (name.to_socket_addrs())
        .or_else(|_| (name, Metaserver::USUAL_PORT).to_socket_addrs())
        .map_err(|cause| error(format!("cannot find the metaserver `{name}`: {cause}")))?
        .find(|address| address.is_ipv4() == listening.is_ipv4());
    let unreachable = || {
        error(format!(
            "`{name}` has no address that {listening} can send to"
        ))
    };
    Ok(Some(Metaserver {
        address: found.ok_or_else(unreachable)?,
        public_host,
    }))
}

fn address(host: &Host) -> Result<SocketAddr, Diagnostic> {
    let (name, port) = (host.server_host.as_str(), host.contact_port as u16);
    if name.is_empty() {
        return Ok((Ipv4Addr::UNSPECIFIED, port).into());
    }
    look_up(name, port)
}

/// An address to listen at. Where a name has both kinds, IPv4 wins, since the original clients have no other.
pub(crate) fn look_up(name: &str, port: u16) -> Result<SocketAddr, Diagnostic> {
    let found = (name, port)
        .to_socket_addrs()
        .map_err(|cause| cause.to_string());
    let best = found.and_then(|all| {
        all.min_by_key(SocketAddr::is_ipv6)
            .ok_or_else(|| "it has no address".into())
    });
    best.map_err(|cause| {
        Diagnostic::error(
            "bad-server-host",
            format!("cannot listen on `{name}`: {cause}"),
        )
    })
}

#[cfg(test)]
mod tests {
    use super::invitation_at;

    #[test]
    fn the_invitation_gives_the_command_to_join_with() {
        for (listening, how) in [
            ("0.0.0.0:15345", "Friends join with `xpilot HOST`, where"),
            ("0.0.0.0:7", "Friends join with `xpilot HOST:7`, where"),
            ("192.0.2.1:15345", "Friends join with `xpilot 192.0.2.1`."),
            ("[::1]:7", "this machine can join, with `xpilot [::1]:7`"),
        ] {
            let said = invitation_at(listening.parse().unwrap(), None);
            assert!(said.contains(listening) && said.contains(how), "{said}");
        }
    }

    #[test]
    fn friends_are_told_an_address_that_they_can_use() {
        let said =
            |listening: &str| invitation_at(listening.parse().unwrap(), "192.0.2.1".parse().ok());
        assert!(said("0.0.0.0:7").contains("`xpilot 192.0.2.1:7`"));
        assert!(said("127.0.0.1:7").contains("`xpilot 127.0.0.1:7`"));
    }
}
