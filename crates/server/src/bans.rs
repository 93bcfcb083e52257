//! `/ban` and `/unban`. Addresses are told only to the operator who asks, and to the log.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use xpilot_pilot::PilotId;
use xpilot_wire::names::fold;

use crate::chat::BanTarget;
use crate::deny::{self, Ban, Denied, MAX_BANS, shown};
use crate::listeners::{Listeners, log_deed};
use crate::peers::Parting;

/// A wider range is far more likely a slip, such as `/2` for `/24`, than meant.
const SHORTEST_PREFIX: u8 = 8;
const SHORTEST_IPV6_PREFIX: u8 = 24;

pub(crate) fn list(operator: PilotId, denied: &Denied, listeners: &mut Listeners) {
    // The newest are first, since a long list is cut short.
    let bans: Vec<_> = denied.bans.iter().rev().map(Ban::to_string).collect();
    let hosts: Vec<_> = denied.hosts.iter().copied().map(shown).collect();
    if bans.is_empty() {
        listeners.reply(operator, "Nobody is banned.");
    }
    listeners.reply_with_list(operator, "Banned", &bans);
    listeners.reply_with_list(operator, "In denyHosts", &hosts);
}

pub(crate) fn ban(
    operator: PilotId,
    target: BanTarget,
    denied: &mut Denied,
    listeners: &mut Listeners,
) -> Result<(), String> {
    let Listeners { peers, roster, .. } = listeners;
    let (range, nick) = match target {
        BanTarget::Range(range) => (range, String::new()),
        BanTarget::Pilot(id) => {
            let peer = peers.of_pilot(id);
            let peer = peer.ok_or("A robot has no address to ban; /kick removes it.")?;
            (peer.guest.machine.household(), roster.nick(id).to_owned())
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
    let own = peers.of_pilot(operator).ok_or("You have left.")?;
    deny::spare(own.guest.machine.ip, &[range])?;
    // The file of bans also holds for the games that its account plays alone.
    let own: [IpAddr; 2] = [Ipv4Addr::LOCALHOST.into(), Ipv6Addr::LOCALHOST.into()];
    if own.iter().any(|ip| range.contains(ip)) {
        return Err(format!(
            "{address} is the server's own machine, so that would shut out its owner. /kick removes a pilot."
        ));
    }
    if denied.bans.iter().any(|ban| ban.range == range) {
        return Err(format!("{address} is banned already."));
    }
    if denied.bans.len() >= MAX_BANS {
        return Err(format!(
            "There are {MAX_BANS} bans already; lift some with /unban."
        ));
    }
    let (ban, by) = (Ban { range, nick }, roster.nick(operator).to_owned());
    log_deed(&format!("{ban} was banned by {by}."));
    let hit = (peers.iter()).filter(|peer| range.contains(&peer.guest.machine.ip));
    for victim in hit.filter_map(|peer| peer.pilot()).collect::<Vec<_>>() {
        let nick = listeners.roster.nick(victim);
        listeners.announce(&format!("{nick} was banned by {by}."));
        let reason = format!("you were banned by {by}");
        listeners.peers.send_away(victim, &reason, Parting::ForGood);
    }
    let how_long = match denied.changes {
        Some(_) => "",
        None => " until the server stops",
    };
    let text = format!("{address} is banned{how_long}. /unban {address} lifts that.");
    listeners.reply(operator, &text);
    denied.bans.push(ban.clone());
    denied.note_change(ban, false, operator);
    Ok(())
}

/// `name` is the range of a ban, or the nick that it was made by.
pub(crate) fn unban(
    operator: PilotId,
    name: &str,
    denied: &mut Denied,
    listeners: &mut Listeners,
) -> Result<(), String> {
    let range = deny::range(name);
    let is_named = |ban: &mut Ban| match range {
        Some(range) => ban.range == range,
        None => !ban.nick.is_empty() && fold(&ban.nick) == fold(name),
    };
    let lifted: Vec<_> = denied.bans.extract_if(.., is_named).collect();
    if lifted.is_empty() {
        return Err(format!(
            "There is no ban of {name}; /ban lists those there are."
        ));
    }
    for ban in lifted {
        let by = listeners.roster.nick(operator);
        log_deed(&format!("{ban} was unbanned by {by}."));
        let still = match denied.contains(ban.range.addr()) {
            true => ", but another ban or denyHosts still covers it",
            false => "",
        };
        listeners.reply(operator, &format!("The ban of {ban} is lifted{still}."));
        denied.note_change(ban, true, operator);
    }
    Ok(())
}
