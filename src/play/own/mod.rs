//! A game that this program serves itself.

#[cfg(feature = "window")]
mod window;

use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use xpilot_client::DEFAULT_PORT;
use xpilot_formats::Diagnostic;
use xpilot_formats::map::Loaded;
use xpilot_formats::options::Layers;
use xpilot_server::{Handle, Opponents};
use xpilot_settings::Solo;

use crate::{host, report};

/// It runs until this is dropped.
pub(super) struct OwnGame {
    /// First, so that it closes before the server.
    #[cfg(feature = "window")]
    page: Option<crate::web::Gateway>,
    pub(super) handle: Arc<Handle>,
    /// Where it is to listen once it is open to friends.
    pub(super) public_address: SocketAddr,
    /// The options for the page that friends get then, if they get one.
    #[cfg(feature = "window")]
    page_options: Option<xpilot_formats::options::Host>,
    /// Its public port, and words on how to join.
    pub(super) invitation: Option<(u16, String)>,
    /// Until it is open, every map that it changes to has the defaults of a solo game.
    is_solo: Arc<AtomicBool>,
}

impl OwnGame {
    /// The game that the flags ask for. What they leave open is as the menu last had it, and
    /// `solo` is made to say what is played. Findings about the map are printed. Bans are kept
    /// in the config `folder`.
    pub(super) fn first(
        flags: &Layers,
        solo: &mut Solo,
        folder: Option<&Path>,
    ) -> Result<Self, Diagnostic> {
        let (host, rules) = (flags.host(), flags.rules());
        let names_map = ["mapFileName", "defaultsFileName", "mapRotation"]
            .iter()
            .any(|it| flags.has_flag(it));
        if names_map || flags.has_map_data() {
            (solo.map, solo.robots) = (None, None);
        }
        if flags.has_flag("robots") {
            solo.robots = Some(u8::try_from(rules.max_robots).unwrap_or(u8::MAX));
        }
        if flags.has_flag("robotSkill") {
            solo.skill = u8::try_from(rules.robot_skill).ok().filter(|&it| it > 0);
        }
        if flags.has_flag("stepsPerTick") {
            solo.steps = u8::try_from(rules.steps_per_tick).ok();
        }
        let is_open = has_address(flags) || flags.has_flag("webPort");
        let mut layers = layers_for(flags, solo, is_open)?;
        let mut loaded = host::load(&layers);
        // A map that has moved since it was chosen must not keep the pilot from the menu.
        if let Some(map) = solo.map.take_if(|_| loaded.has_errors()) {
            let message =
                format!("the last map, `{map}`, cannot be played, so this is the default one");
            report::eprint(&[Diagnostic::warning("last-map", message)]);
            layers = layers_for(flags, solo, is_open)?;
            loaded = host::load(&layers);
        }
        report::eprint(&loaded.diagnostics);
        host::keep_bans_in(folder, &mut loaded.host);
        if flags.has_flag("mapFileName") {
            solo.map = Some(host.map_file_name).filter(|name| name != "-");
        }

        if !has_address(flags) {
            loaded.host.contact_port = 0;
        }
        // Only `-serverHost` opens the game to the network.
        if !flags.has_flag("serverHost") {
            loaded.host.server_host = Ipv4Addr::LOCALHOST.to_string();
        }
        let mut game = Self::spawn(&layers, loaded, solo.robots.map(usize::from))?;
        if is_open {
            game.public_address = game.handle.local_addr();
            game.invite(game.public_address);
        }
        Ok(game)
    }

    fn spawn(layers: &Layers, loaded: Loaded, robots: Option<usize>) -> Result<Self, Diagnostic> {
        let opponents = robots.map_or(Opponents::AsTheMapSuggests, Opponents::Exactly);
        let is_solo = Arc::new(AtomicBool::new(true));
        let handle = host::bind(layers, loaded, Some(opponents), Arc::clone(&is_solo))?
            .spawn()
            .map_err(|cause| {
                Diagnostic::error("cannot-serve", format!("cannot start the server: {cause}"))
            })?;
        Ok(Self {
            #[cfg(feature = "window")]
            page: None,
            // Flags that give an address ask for no more than they say.
            #[cfg(feature = "window")]
            page_options: (layers.has_flag("webPort") || !has_address(layers))
                .then(|| layers.host()),
            handle: Arc::new(handle),
            public_address: USUAL_ADDRESS,
            invitation: None,
            is_solo,
        })
    }

    /// Prints the invitation, if it is open.
    pub(super) fn announce(&self) -> Result<(), Diagnostic> {
        self.invitation
            .iter()
            .try_for_each(|(_, words)| report::println(words))
    }

    fn invite(&mut self, listening: SocketAddr) {
        self.is_solo.store(false, Ordering::Relaxed);
        self.invitation = Some((listening.port(), host::invitation(listening)));
    }
}

pub(super) const USUAL_ADDRESS: SocketAddr =
    SocketAddr::new(IpAddr::V4(Ipv4Addr::UNSPECIFIED), DEFAULT_PORT);

fn has_address(flags: &Layers) -> bool {
    flags.has_flag("serverHost") || flags.has_flag("port")
}

/// The flags, with the menu's choices over them. A game that is open to friends from its start
/// has the pace and the robots that `xpilots` would give it.
pub(super) fn layers_for(flags: &Layers, solo: &Solo, is_open: bool) -> Result<Layers, Diagnostic> {
    let mut layers = flags.clone();
    layers.set_solo(!is_open);
    // Here no team is kept for the robots, so a map whose bases are all theirs must load too.
    layers.set("reserveRobotTeam", "no")?;
    if let Some(map) = &solo.map {
        layers.set("mapFileName", if map == "-" { "./-" } else { map })?;
    }
    if let Some(skill) = solo.skill {
        layers.set("robotSkill", &skill.to_string())?;
    }
    if let Some(steps) = solo.steps {
        layers.set("stepsPerTick", &steps.to_string())?;
    }
    Ok(layers)
}
