//! The addresses that `denyHosts` shuts out.

use std::net::{IpAddr, Ipv4Addr};

use xpilot_formats::printable;

use crate::StartError;

/// Networks, as the bits of an IPv6 address and mask.
#[derive(Debug)]
pub(crate) struct DenyList(Vec<(u128, u128)>);

impl DenyList {
    /// Entries are `address`, `address/255.255.0.0` or `address/16`, between blanks, commas or
    /// semicolons.
    pub(crate) fn parse(text: &str) -> Result<Self, StartError> {
        let entries = text
            .split([' ', '\t', '\n', ',', ';'])
            .filter(|entry| !entry.is_empty());
        let parse = |entry| network(entry).ok_or_else(|| StartError::DenyHosts(printable(entry)));
        entries.map(parse).collect::<Result<_, _>>().map(Self)
    }

    pub(crate) fn contains(&self, address: IpAddr) -> bool {
        self.0
            .iter()
            .any(|&(network, mask)| (bits(address) ^ network) & mask == 0)
    }
}

fn bits(address: IpAddr) -> u128 {
    match address {
        IpAddr::V4(address) => address.to_ipv6_mapped().to_bits(),
        IpAddr::V6(address) => address.to_bits(),
    }
}

fn network(entry: &str) -> Option<(u128, u128)> {
    let Some((address, mask)) = entry.split_once('/') else {
        return Some((bits(entry.parse().ok()?), u128::MAX));
    };
    let address: IpAddr = address.parse().ok()?;
    let mask = match mask.parse::<Ipv4Addr>() {
        Ok(dotted) => !u128::from(!dotted.to_bits()),
        Err(_) => {
            let width: u32 = if address.is_ipv4() { 32 } else { 128 };
            u128::MAX.unbounded_shl(width.checked_sub(mask.parse().ok()?)?)
        }
    };
    Some((bits(address), mask))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn addresses_and_networks_are_matched() {
        let list = DenyList::parse("192.0.2.7, 198.51.100.0/255.255.255.0;203.0.113.0/25").unwrap();
        for (address, denied) in [
            ("192.0.2.7", true),
            ("192.0.2.8", false),
            ("::ffff:198.51.100.200", true),
            ("203.0.113.127", true),
            ("203.0.113.128", false),
        ] {
            assert_eq!(list.contains(address.parse().unwrap()), denied, "{address}");
        }
    }

    #[test]
    fn an_entry_that_would_deny_nobody_is_an_error() {
        for entry in ["example.org", "192.0.2.0/33", "192.0.2.0/"] {
            assert!(
                DenyList::parse(entry)
                    .unwrap_err()
                    .to_string()
                    .contains(entry)
            );
        }
    }
}
