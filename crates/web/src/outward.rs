//! Which of this machine's addresses to give to friends.

use std::net::IpAddr;
use std::path::Path;

/// How the interfaces of containers, virtual machines and VPNs are named, in lower case.
const VIRTUAL: [&str; 22] = [
    "br-",
    "bridge",
    "cali",
    "cni",
    "docker",
    "flannel",
    "ham",
    "incusbr",
    "lxc",
    "lxdbr",
    "podman",
    "tailscale",
    "tap",
    "tun",
    "utun",
    "vbox",
    "veth",
    "virbr",
    "vmnet",
    "waydroid",
    "wg",
    "zt",
];
/// Windows names an interface in words.
const VIRTUAL_WORDS: [&str; 4] = ["virtual", "vmware", "vpn", "zerotier"];
/// Docker and Podman leave these in a container, whose addresses only its host can reach.
const CONTAINER_MARKS: [&str; 2] = ["/.dockerenv", "/run/.containerenv"];

/// An IPv4 address by which a neighbour can reach this machine, if one is known.
pub fn outward_address() -> Option<IpAddr> {
    let is_contained = CONTAINER_MARKS.iter().any(|mark| Path::new(mark).exists())
        || std::env::var_os("KUBERNETES_SERVICE_HOST").is_some();
    let interfaces = if_addrs::get_if_addrs().ok().filter(|_| !is_contained)?;
    // A tunnel has one other end, and so no neighbours.
    let open = (interfaces.iter()).filter(|it| it.is_oper_up() && !it.is_p2p());
    choose(open.map(|it| (it.name.as_str(), it.ip())))
}

fn choose<'a>(mut interfaces: impl Iterator<Item = (&'a str, IpAddr)>) -> Option<IpAddr> {
    interfaces.find_map(|(name, ip)| {
        let name = name.to_ascii_lowercase();
        let is_virtual = VIRTUAL.iter().any(|start| name.starts_with(start))
            || VIRTUAL_WORDS.iter().any(|word| name.contains(word));
        let is_open = matches!(ip, IpAddr::V4(ip) if !ip.is_loopback() && !ip.is_link_local());
        (is_open && !is_virtual).then_some(ip)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_address_of_a_container_or_a_vpn_is_given() {
        let interfaces = [
            ("lo", "127.0.0.1"),
            ("docker0", "172.17.0.1"),
            ("br-5f2c", "172.18.0.1"),
            ("tailscale0", "100.64.0.3"),
            ("vEthernet (WSL)", "172.20.0.1"),
            ("OpenVPN TAP-Windows6", "10.8.0.2"),
            ("eth0", "169.254.1.1"),
            ("wlp2s0", "2001:db8::1"),
            ("wlp2s0", "192.168.1.5"),
        ]
        .map(|(name, ip)| (name, ip.parse().unwrap()));
        assert_eq!(choose(interfaces.into_iter()), "192.168.1.5".parse().ok());
        assert_eq!(choose(interfaces.into_iter().take(8)), None);
    }
}
