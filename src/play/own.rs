//! A game that this program serves itself.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::sync::Arc;

use xpilot_client::DEFAULT_PORT;
use xpilot_formats::map::{self, Loaded};
use xpilot_formats::options::{Host, Layers};
use xpilot_formats::{Diagnostic, Source};
use xpilot_server::{Handle, Opponents, StartError};
use xpilot_settings::Solo;

use super::address;
use crate::web::{self, Gateway};
use crate::{host, replay_tool, report};

/// It runs until this is dropped.
pub(super) struct OwnGame {
    /// First, so that it closes before the server.
    page: Option<Gateway>,
    pub(super) handle: Arc<Handle>,
    /// Where it is to listen once it is open to friends.
    pub(super) door: SocketAddr,
    /// The options for the page that friends get then, if they get one.
    page_options: Option<Host>,
    /// Its public port, and words on how to join.
    pub(super) invitation: Option<(u16, String)>,
}

impl OwnGame {
    /// The game that the flags ask for. What they leave open is as the menu last had it, and
    /// `solo` is made to say what is played. Findings about the map are printed.
    pub(super) fn first(flags: &Layers, solo: &mut Solo) -> Result<Self, Diagnostic> {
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
            solo.skill = u8::try_from(rules.robot_skill).ok();
        }
        let mut layers = layers_for(flags, solo)?;
        let mut loaded = host::load(&layers);
        // A map that has moved since it was chosen must not keep the pilot from the menu.
        if let Some(map) = solo.map.take_if(|_| loaded.has_errors()) {
            let message =
                format!("the last map, `{map}`, cannot be played, so this is the default one");
            report::eprint(&[Diagnostic::warning("last-map", message)]);
            layers = layers_for(flags, solo)?;
            loaded = host::load(&layers);
        }
        report::eprint(&loaded.diagnostics);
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
        if has_address(flags) || flags.has_flag("webPort") {
            game.door = game.handle.local_addr();
            game.invite(game.door);
        }
        Ok(game)
    }

    /// One that the menu has set up. The flags' rules hold, and it is closed to friends.
    pub(super) fn next(flags: &Layers, solo: &Solo, door: SocketAddr) -> Result<Self, Diagnostic> {
        let record_file = replay_tool::next_name(&flags.host().record_file);
        // A grid among the flags would win over the map's.
        let flags = if flags.has_map_data() {
            &Layers::stock()
        } else {
            flags
        };
        let layers = layers_for(flags, solo)?;
        let mut loaded = host::load(&layers);
        loaded.host.record_file = record_file;
        let mut game = Self::private(&layers, loaded, solo.robots.map(usize::from))?;
        game.door = door;
        Ok(game)
    }

    /// On the default map, if there is no other.
    pub(super) fn test(map: Option<&Source>, robots: Option<usize>) -> Result<Self, Diagnostic> {
        let layers = layers_for(&Layers::stock(), &Solo::default())?;
        let loaded = map.map_or_else(|| host::load(&layers), |map| map::load(map, &layers));
        Self::private(&layers, loaded, robots)
    }

    fn private(
        layers: &Layers,
        mut loaded: Loaded,
        robots: Option<usize>,
    ) -> Result<Self, Diagnostic> {
        if let Some(error) = loaded.diagnostics.iter().find(|found| found.is_error()) {
            return Err(error.clone());
        }
        (loaded.host.server_host, loaded.host.contact_port) = (Ipv4Addr::LOCALHOST.to_string(), 0);
        Self::spawn(layers, loaded, robots)
    }

    fn spawn(layers: &Layers, loaded: Loaded, robots: Option<usize>) -> Result<Self, Diagnostic> {
        let opponents = robots.map_or(Opponents::AsTheMapSuggests, Opponents::Exactly);
        let handle = host::serve(layers, loaded, Some(opponents))?
            .spawn()
            .map_err(|cause| {
                Diagnostic::error("cannot-serve", format!("cannot start the server: {cause}"))
            })?;
        // Flags that give an address ask for no more than they say.
        let has_page = layers.has_flag("webPort") || !has_address(layers);
        Ok(Self {
            page: None,
            page_options: has_page.then(|| layers.host()),
            handle: Arc::new(handle),
            door: USUAL_DOOR,
            invitation: None,
        })
    }

    /// Where this machine reaches it.
    pub(super) fn address(&self) -> SocketAddr {
        address::from_here(self.handle.local_addr())
    }

    /// Prints the invitation, if it is open.
    pub(super) fn announce(&self) -> Result<(), Diagnostic> {
        self.invitation
            .iter()
            .try_for_each(|(_, words)| report::println(words))
    }

    /// If its port is taken, any other will do.
    pub(super) fn open(&mut self) -> Result<(), Diagnostic> {
        let opened = match self.handle.open(self.door) {
            Err(StartError::PortTaken(_)) => self.handle.open((self.door.ip(), 0).into()),
            opened => opened,
        };
        self.invite(opened.map_err(|cause| Diagnostic::error("cannot-serve", cause.to_string()))?);
        if let (Err(error), Some((_, words))) = (self.serve_page(), &mut self.invitation) {
            *words += &format!("\nBrowsers cannot join: {}.", error.message);
        }
        Ok(())
    }

    /// If it is open, browsers may join from wherever other clients may.
    pub(super) fn serve_page(&mut self) -> Result<(), Diagnostic> {
        let (Some(options), Some((_, words))) = (&mut self.page_options, &mut self.invitation)
        else {
            return Ok(());
        };
        if options.web_host.is_empty() {
            options.web_host = self.door.ip().to_string();
        }
        let page = self.page.insert(web::for_friends(&self.handle, options)?);
        *words += &format!("\n{}", web::invitation(page));
        Ok(())
    }

    fn invite(&mut self, listening: SocketAddr) {
        self.invitation = Some((listening.port(), host::invitation(listening)));
    }
}

pub(super) const USUAL_DOOR: SocketAddr =
    SocketAddr::new(IpAddr::V4(Ipv4Addr::UNSPECIFIED), DEFAULT_PORT);

fn has_address(flags: &Layers) -> bool {
    flags.has_flag("serverHost") || flags.has_flag("port")
}

/// The flags, with the menu's choices over them.
pub(super) fn layers_for(flags: &Layers, solo: &Solo) -> Result<Layers, Diagnostic> {
    let mut layers = flags.clone();
    // Here no team is kept for the robots, so a map whose bases are all theirs must load too.
    layers.set("reserveRobotTeam", "no")?;
    if let Some(map) = &solo.map {
        layers.set("mapFileName", if map == "-" { "./-" } else { map })?;
    }
    if let Some(skill) = solo.skill {
        layers.set("robotSkill", &skill.to_string())?;
    }
    Ok(layers)
}
