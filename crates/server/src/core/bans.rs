//! `/ban` and `/unban`. Addresses are told only to the operator who asks, and to the log.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};

use ipnet::IpNet;
use xpilot_pilot::PilotId;
use xpilot_wire::names::fold;

use super::Core;
use super::orders::log_deed;
use crate::deny::{self, Ban, MAX_BANS, shown};

/// A wider range is far more likely a slip, such as `/2` for `/24`, than meant.
const SHORTEST_PREFIX: u8 = 8;
const SHORTEST_IPV6_PREFIX: u8 = 24;

/// Whom `/ban` names.
#[derive(Debug)]
pub(crate) enum Target {
    Pilot(PilotId),
    Range(IpNet),
}

/// What the file of bans must be told, and the operator who is to hear if that fails.
#[derive(Debug)]
pub(crate) struct BanChange {
    pub(crate) ban: Ban,
    pub(crate) is_lifted: bool,
    pub(crate) operator: PilotId,
}

impl Core {
    /// Takes the bans of earlier runs. From then on, changes wait for `poll_ban_change`.
    pub(crate) fn keep_bans(&mut self, bans: Vec<Ban>) {
        (self.denied.bans, self.ban_changes) = (bans, Some(Default::default()));
    }

    pub(crate) fn poll_ban_change(&mut self) -> Option<BanChange> {
        self.ban_changes.as_mut()?.pop_front()
    }

    pub(crate) fn handle_unkept_ban(&mut self, operator: PilotId) {
        let text = "The file of bans could not be changed, so that holds only until the server \
            stops. The log says why.";
        self.reply(operator, text);
    }

    pub(super) fn list_bans(&mut self, operator: PilotId) {
        // The newest are first, since a long list is cut short.
        let bans: Vec<_> = self.denied.bans.iter().rev().map(Ban::to_string).collect();
        let hosts: Vec<_> = self.denied.hosts.iter().copied().map(shown).collect();
        if bans.is_empty() {
            self.reply(operator, "Nobody is banned.");
        }
        self.reply_with_list(operator, "Banned", &bans);
        self.reply_with_list(operator, "In denyHosts", &hosts);
    }

    pub(super) fn ban(
        &mut self,
        (operator, from): (PilotId, SocketAddr),
        target: Target,
    ) -> Result<(), String> {
        let (range, nick) = match target {
            Target::Range(range) => (range, String::new()),
            Target::Pilot(id) => {
                let peer = self.peers.values().find(|peer| peer.pilot() == Some(id));
                let peer = peer.ok_or("A robot has no address to ban; /kick removes it.")?;
                (
                    peer.guest.origin.household(),
                    self.roster.nick(id).to_owned(),
                )
            }
        };
        let address = shown(range);
        let shortest = match range.addr() {
            IpAddr::V4(_) => SHORTEST_PREFIX,
            IpAddr::V6(_) => SHORTEST_IPV6_PREFIX,
        };
        if range.prefix_len() < shortest {
            return Err(format!(
                "{address} is too wide a range; the widest is /{shortest}."
            ));
        }
        self.spare_operator(from, &[range])?;
        // The file of bans also holds for the games that its account plays alone.
        let own: [IpAddr; 2] = [Ipv4Addr::LOCALHOST.into(), Ipv6Addr::LOCALHOST.into()];
        if own.iter().any(|ip| range.contains(ip)) {
            return Err(format!(
                "{address} is the server's own machine, so that would shut out its owner. /kick removes a pilot."
            ));
        }
        if self.denied.bans.iter().any(|ban| ban.range == range) {
            return Err(format!("{address} is banned already."));
        }
        if self.denied.bans.len() >= MAX_BANS {
            return Err(format!(
                "There are {MAX_BANS} bans already; lift some with /unban."
            ));
        }
        let ban = Ban { range, nick };
        let by = self.roster.nick(operator).to_owned();
        log_deed(&format!("{ban} was banned by {by}."));
        let hit = (self.peers.values()).filter(|peer| range.contains(&peer.guest.origin.ip));
        for victim in hit.filter_map(|peer| peer.pilot()).collect::<Vec<_>>() {
            self.announce(&format!("{} was banned by {by}.", self.roster.nick(victim)));
            self.send_away(victim, &format!("you were banned by {by}"));
            self.absentees.disown(victim);
        }
        let how_long = match self.ban_changes {
            Some(_) => "",
            None => " until the server stops",
        };
        let text = format!("{address} is banned{how_long}. /unban {address} lifts that.");
        self.reply(operator, &text);
        self.denied.bans.push(ban.clone());
        self.note_ban_change(ban, false, operator);
        Ok(())
    }

    /// Refuses ranges that would shut out the operator who gives them.
    pub(super) fn spare_operator(&self, from: SocketAddr, ranges: &[IpNet]) -> Result<(), String> {
        let own = self.origins.of(from).ip;
        match ranges.iter().find(|range| range.contains(&own)) {
            Some(&range) => Err(format!(
                "That would shut you out too, since your own address is in {}.",
                shown(range)
            )),
            None => Ok(()),
        }
    }

    /// `name` is the range of a ban, or the nick that it was made by.
    pub(super) fn unban(&mut self, operator: PilotId, name: &str) -> Result<(), String> {
        let range = deny::range(name);
        let is_named = |ban: &mut Ban| match range {
            Some(range) => ban.range == range,
            None => !ban.nick.is_empty() && fold(&ban.nick) == fold(name),
        };
        let lifted: Vec<_> = self.denied.bans.extract_if(.., is_named).collect();
        if lifted.is_empty() {
            return Err(format!(
                "There is no ban of {name}; /ban lists those there are."
            ));
        }
        for ban in lifted {
            log_deed(&format!(
                "{ban} was unbanned by {}.",
                self.roster.nick(operator)
            ));
            let still = match self.denied.contains(ban.range.addr()) {
                true => ", but another ban or denyHosts still covers it",
                false => "",
            };
            self.reply(operator, &format!("The ban of {ban} is lifted{still}."));
            self.note_ban_change(ban, true, operator);
        }
        Ok(())
    }

    fn note_ban_change(&mut self, ban: Ban, is_lifted: bool, operator: PilotId) {
        if let Some(changes) = &mut self.ban_changes {
            changes.push_back(BanChange {
                ban,
                is_lifted,
                operator,
            });
        }
    }
}
