//! Everyone who has proven their address, and has a ship or is on the way to one.

use std::collections::{BTreeMap, VecDeque};
use std::net::SocketAddr;

use xpilot_pilot::PilotId;

use crate::guest::Guest;
use crate::peer::Peer;

/// A connection that has ended. The core says its goodbye, and takes its ship out of the game.
pub(crate) struct Departure {
    pub(crate) address: SocketAddr,
    pub(crate) peer: Peer,
    pub(crate) reason: String,
    pub(crate) parting: Parting,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Parting {
    Goodbye,
    /// A newcomer has the port, and would take a goodbye for its own.
    Silent,
    /// With a goodbye, and the pilot's name and score are not kept for them.
    ForGood,
}

#[derive(Default)]
pub(crate) struct Peers {
    pub(crate) by_address: BTreeMap<SocketAddr, Peer>,
    pub(crate) departures: VecDeque<Departure>,
}

impl Peers {
    pub(crate) fn iter(&self) -> impl Iterator<Item = &Peer> {
        self.by_address.values()
    }

    pub(crate) fn iter_mut(&mut self) -> impl Iterator<Item = &mut Peer> {
        self.by_address.values_mut()
    }

    pub(crate) fn guests(&self) -> impl Iterator<Item = &Guest> {
        self.iter().map(|peer| &peer.guest)
    }

    pub(crate) fn pilots(&self) -> impl Iterator<Item = PilotId> {
        self.iter().filter_map(Peer::pilot)
    }

    pub(crate) fn find(&self, wanted: impl Fn(&Peer) -> bool) -> Option<(SocketAddr, &Peer)> {
        let (&address, peer) = self.by_address.iter().find(|(_, peer)| wanted(peer))?;
        Some((address, peer))
    }

    pub(crate) fn of_pilot(&mut self, id: PilotId) -> Option<&mut Peer> {
        self.iter_mut().find(|peer| peer.pilot() == Some(id))
    }

    pub(crate) fn dismiss(&mut self, address: SocketAddr, reason: &str, parting: Parting) {
        if let Some(peer) = self.by_address.remove(&address) {
            let reason = reason.to_owned();
            self.departures.push_back(Departure {
                address,
                peer,
                reason,
                parting,
            });
        }
    }

    pub(crate) fn send_away(&mut self, id: PilotId, reason: &str, parting: Parting) {
        if let Some((address, _)) = self.find(|peer| peer.pilot() == Some(id)) {
            self.dismiss(address, reason, parting);
        }
    }

    /// Says goodbye to each for which there is a reason.
    pub(crate) fn dismiss_each<'a>(&mut self, reason: impl Fn(&Peer) -> Option<&'a str>) {
        let all = self.by_address.iter();
        let leavers = all.filter_map(|(&address, peer)| Some((address, reason(peer)?)));
        for (address, reason) in leavers.collect::<Vec<_>>() {
            self.dismiss(address, reason, Parting::Goodbye);
        }
    }
}
