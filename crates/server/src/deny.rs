//! The addresses that are shut out: those of `denyHosts`, and those that operators have banned.

use std::collections::VecDeque;
use std::fmt;
use std::net::IpAddr;

use ipnet::IpNet;
use xpilot_formats::printable;
use xpilot_pilot::PilotId;

use crate::config::StartError;

/// Every datagram is checked against all of them.
pub(crate) const MAX_BANS: usize = 1000;

/// An address or a range that an operator has shut out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ban {
    pub(crate) range: IpNet,
    /// Empty if the ban was not by a pilot's name.
    pub(crate) nick: String,
}

/// As a line of the file of bans.
impl fmt::Display for Ban {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line = format!("{} {}", shown(self.range), self.nick);
        f.write_str(line.trim_end())
    }
}

/// What the file of bans must be told, and the operator who is to hear if that fails.
#[derive(Debug)]
pub(crate) struct BanChange {
    pub(crate) ban: Ban,
    pub(crate) is_lifted: bool,
    pub(crate) operator: PilotId,
}

/// The two lists are apart, so that a change to one lifts nothing in the other.
#[derive(Debug)]
pub(crate) struct Denied {
    pub(crate) hosts: Vec<IpNet>,
    pub(crate) bans: Vec<Ban>,
    /// `None` if no file keeps the bans.
    pub(crate) changes: Option<VecDeque<BanChange>>,
}

impl Denied {
    pub(crate) fn new(deny_hosts: &str) -> Result<Self, StartError> {
        let (hosts, bans, changes) = (ranges(deny_hosts)?, Vec::new(), None);
        Ok(Self {
            hosts,
            bans,
            changes,
        })
    }

    pub(crate) fn note_change(&mut self, ban: Ban, is_lifted: bool, operator: PilotId) {
        if let Some(changes) = &mut self.changes {
            changes.push_back(BanChange {
                ban,
                is_lifted,
                operator,
            });
        }
    }

    pub(crate) fn contains(&self, address: IpAddr) -> bool {
        let mut all = (self.hosts.iter()).chain(self.bans.iter().map(|ban| &ban.range));
        all.any(|range| range.contains(&address.to_canonical()))
    }
}

/// Refuses ranges that would shut out the operator who gives them.
pub(crate) fn spare(operator: IpAddr, ranges: &[IpNet]) -> Result<(), String> {
    match ranges.iter().find(|range| range.contains(&operator)) {
        Some(&range) => Err(format!(
            "That would shut you out too, since your own address is in {}.",
            shown(range)
        )),
        None => Ok(()),
    }
}

/// Reads `denyHosts`, whose entries stand between blanks, commas or semicolons.
pub(crate) fn ranges(text: &str) -> Result<Vec<IpNet>, StartError> {
    let entries = text.split(|it: char| it.is_whitespace() || it == ',' || it == ';');
    let read = |entry| range(entry).ok_or_else(|| StartError::DenyHosts(printable(entry)));
    entries.filter(|it| !it.is_empty()).map(read).collect()
}

/// Reads `address`, `address/16` or `address/255.255.0.0`.
pub(crate) fn range(entry: &str) -> Option<IpNet> {
    let Some((address, mask)) = entry.split_once('/') else {
        return Some(entry.parse::<IpAddr>().ok()?.to_canonical().into());
    };
    let address: IpAddr = address.parse().ok()?;
    let range = match mask.parse::<u8>() {
        // The first 96 bits of `::ffff:192.0.2.0` only say that it is an IPv4 address.
        Ok(length) if address != address.to_canonical() => {
            IpNet::new(address.to_canonical(), length.checked_sub(96)?)
        }
        Ok(length) => IpNet::new(address, length),
        Err(_) => IpNet::with_netmask(address, mask.parse().ok()?),
    };
    Some(range.ok()?.trunc())
}

/// A single address is shown without its mask.
pub(crate) fn shown(range: IpNet) -> String {
    match range.prefix_len() == range.max_prefix_len() {
        true => range.addr().to_string(),
        false => range.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn addresses_and_networks_are_matched() {
        let hosts = "192.0.2.7, 198.51.100.9/255.255.255.0;203.0.113.0/25 ::ffff:10.0.0.0/104";
        let list = Denied::new(hosts).unwrap();
        for (address, denied) in [
            ("192.0.2.7", true),
            ("192.0.2.8", false),
            ("::ffff:198.51.100.200", true),
            ("203.0.113.127", true),
            ("203.0.113.128", false),
            ("10.9.9.9", true),
        ] {
            assert_eq!(list.contains(address.parse().unwrap()), denied, "{address}");
        }
    }

    #[test]
    fn an_entry_that_is_no_range_is_an_error() {
        for entry in [
            "example.org",
            "192.0.2.0/33",
            "192.0.2.0/",
            "10.0.0.0/255.0.255.0",
        ] {
            assert!(ranges(entry).unwrap_err().to_string().contains(entry));
        }
    }
}
