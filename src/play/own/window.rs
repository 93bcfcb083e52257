//! What the menu and the editors do with a game of one's own.

use std::net::{Ipv4Addr, SocketAddr};
use std::path::Path;

use xpilot_desktop::editors;
use xpilot_formats::map::{self, Loaded};
use xpilot_formats::options::Layers;
use xpilot_formats::{Diagnostic, Ship};
use xpilot_server::StartError;
use xpilot_settings::Solo;

use super::{OwnGame, layers_for};
use crate::play::address;
use crate::{host, web};

impl OwnGame {
    /// One that the menu has set up. The flags' rules hold, and it is closed to friends
    /// until it is [opened](Self::open), which `will_open` announces.
    pub(crate) fn next(
        flags: &Layers,
        solo: &Solo,
        will_open: bool,
        public_address: SocketAddr,
        folder: Option<&Path>,
    ) -> Result<Self, Diagnostic> {
        let record_file = flags.host().record_file;
        // A grid among the flags would win over the map's.
        let flags = if flags.has_map_data() {
            &Layers::stock()
        } else {
            flags
        };
        let layers = layers_for(flags, solo, will_open)?;
        let mut loaded = host::load(&layers);
        loaded.host.record_file = record_file;
        host::keep_bans_in(folder, &mut loaded.host);
        let mut game = Self::private(&layers, loaded, solo.robots.map(usize::from))?;
        game.public_address = public_address;
        Ok(game)
    }

    /// On the default map, if there is no other. A map that is being tried keeps its own rules.
    pub(crate) fn test(test: &editors::TestFlight) -> Result<Self, Diagnostic> {
        let mut layers = layers_for(&Layers::stock(), &Solo::default(), false)?;
        for (option, count) in test.ship.iter().flat_map(|ship| items_to_try(ship)) {
            layers.set(option, &count.to_string())?;
        }
        let map = test.map.as_ref();
        let loaded = map.map_or_else(|| host::load(&layers), |map| map::load(map, &layers));
        Self::private(&layers, loaded, test.robots)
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

    /// Where this machine reaches it.
    pub(crate) fn address(&self) -> SocketAddr {
        address::from_here(self.handle.local_addr())
    }

    /// If its port is taken, any other will do.
    pub(crate) fn open(&mut self) -> Result<(), Diagnostic> {
        let opened = match self.handle.open(self.public_address) {
            Err(StartError::PortTaken(_)) => self.handle.open((self.public_address.ip(), 0).into()),
            opened => opened,
        };
        self.invite(opened.map_err(|cause| Diagnostic::error("cannot-serve", cause.to_string()))?);
        if let (Err(error), Some((_, words))) = (self.serve_page(), &mut self.invitation) {
            *words += &format!("\nBrowsers cannot join: {}.", error.message);
        }
        Ok(())
    }

    /// If it is open, browsers may join from wherever other clients may.
    pub(crate) fn serve_page(&mut self) -> Result<(), Diagnostic> {
        let (Some(options), Some((_, words))) = (&mut self.page_options, &mut self.invitation)
        else {
            return Ok(());
        };
        if options.web_host.is_empty() {
            options.web_host = self.public_address.ip().to_string();
        }
        let page = self.page.insert(web::for_friends(&self.handle, options)?);
        *words += &format!("\n{}", web::invitation(page));
        Ok(())
    }
}

/// The options for what each life begins with, so that every gun and rack of the ship fires.
/// A ship without side or rear guns gets one item too, to show where such shots then come from.
fn items_to_try(ship: &Ship) -> [(&'static str, usize); 3] {
    const MISSILES: usize = 10;
    let side = ship.left_guns().len().max(ship.right_guns().len());
    let rear = ship
        .left_rear_guns()
        .len()
        .max(ship.right_rear_guns().len());
    [
        // A wide-angle item adds a shot on each side, but a rear-shot item only one in all.
        ("initialWideangles", side.max(1)),
        ("initialRearshots", (2 * rear).max(1)),
        ("initialMissiles", MISSILES),
    ]
}
