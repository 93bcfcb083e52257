//! Who is asking, and on behalf of which site.

use std::net::{IpAddr, SocketAddr};
use std::str::FromStr;

use axum::http::uri::Authority;
use axum::http::{HeaderMap, header};
use ipnet::IpNet;

/// The other end of the TCP connection.
#[derive(Clone, Copy)]
pub(crate) struct TcpAddress(pub(crate) IpAddr);

/// The browser's own address.
#[derive(Clone, Copy)]
pub(crate) struct BrowserAddress(pub(crate) IpAddr);

/// The proxies whose word counts. It is read from addresses and networks with commas between.
#[derive(Clone, Debug, Default)]
pub struct Proxies(Vec<IpNet>);

#[derive(Debug, thiserror::Error)]
#[error("`{0}` is neither an address such as 127.0.0.1 nor a network such as 10.0.0.0/8")]
pub struct BadProxy(String);

impl FromStr for Proxies {
    type Err = BadProxy;

    fn from_str(list: &str) -> Result<Self, BadProxy> {
        let words = list.split([',', ' ']).filter(|word| !word.is_empty());
        let nets = words.map(|word| {
            let address = word.parse().map(|ip: IpAddr| ip.to_canonical().into());
            (address.or_else(|_| word.parse())).map_err(|_| BadProxy(word.to_owned()))
        });
        nets.collect::<Result<_, _>>().map(Self)
    }
}

impl Proxies {
    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn trusts(&self, ip: IpAddr) -> bool {
        self.0.iter().any(|net| net.contains(&ip.to_canonical()))
    }

    /// Each proxy adds the address that it heard from, so the list is believed from its end, for
    /// as long as it names proxies of ours.
    pub(crate) fn browser_address(
        &self,
        TcpAddress(peer): TcpAddress,
        headers: &HeaderMap,
    ) -> BrowserAddress {
        let lines = headers.get_all("x-forwarded-for").into_iter().rev();
        let mut hops = lines.flat_map(|line| line.as_bytes().rsplit(|&byte| byte == b','));
        let mut ip = peer;
        while self.trusts(ip)
            && let Some(hop) = hops.next().and_then(address)
        {
            ip = hop;
        }
        BrowserAddress(ip.to_canonical())
    }

    /// Whether the request is from our own page, or from a program that is no browser.
    pub(crate) fn is_same_origin(&self, TcpAddress(peer): TcpAddress, headers: &HeaderMap) -> bool {
        let Some(origin) = headers.get(header::ORIGIN) else {
            return true;
        };
        // No page can forge this, and it holds where a proxy has lost the name of the site.
        if text(headers, "sec-fetch-site") == Some("same-origin") {
            return true;
        }
        let origin = origin.to_str().ok().and_then(|it| it.split_once("://"));
        let Some((scheme, site)) = origin else {
            return false;
        };
        let forwarded = text(headers, "x-forwarded-host").filter(|_| self.trusts(peer));
        let first = forwarded.and_then(|hosts| hosts.split(',').next());
        let usual_port = if scheme == "https" { ":443" } else { ":80" };
        first.or(text(headers, "host")).is_some_and(|host| {
            let host = host.strip_suffix(usual_port).unwrap_or(host);
            host.eq_ignore_ascii_case(site)
        })
    }
}

/// Some proxies give the port too.
fn address(hop: &[u8]) -> Option<IpAddr> {
    let hop = str::from_utf8(hop).ok()?.trim();
    let with_port = || hop.parse().map(|it: SocketAddr| it.ip());
    hop.parse().or_else(|_| with_port()).ok()
}

fn text<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get(name)?.to_str().ok()
}

/// Another site can make its own name lead to 127.0.0.1, but its requests still bear that name.
pub(crate) fn names_this_machine(headers: &HeaderMap) -> bool {
    let authority = text(headers, "host").and_then(|it| it.parse::<Authority>().ok());
    authority.is_some_and(|authority| {
        let host = authority.host().trim_matches(['[', ']']);
        host.eq_ignore_ascii_case("localhost") || host.parse::<IpAddr>().is_ok()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn headers(lines: &str) -> HeaderMap {
        let pairs = lines.lines().map(|line| line.split_once(": ").unwrap());
        let pairs = pairs.map(|(name, value)| (name.parse().unwrap(), value.parse().unwrap()));
        pairs.collect()
    }

    fn proxies() -> Proxies {
        "127.0.0.1, 10.0.0.0/8".parse().unwrap()
    }

    #[test]
    fn only_trusted_proxies_name_the_visitor() {
        for (peer, forwarded, visitor) in [
            ("192.0.2.9", "127.0.0.1", "192.0.2.9"),
            ("127.0.0.1", "192.0.2.1", "192.0.2.1"),
            ("::ffff:127.0.0.1", "[2001:db8::1]:4711", "2001:db8::1"),
            ("127.0.0.1", "192.0.2.6, 192.0.2.1, 10.1.1.1", "192.0.2.1"),
            (
                "127.0.0.1",
                "10.1.1.1\nx-forwarded-for: 192.0.2.1",
                "192.0.2.1",
            ),
            ("127.0.0.1", "junk, 192.0.2.1", "192.0.2.1"),
            ("127.0.0.1", "192.0.2.6, unknown", "127.0.0.1"),
        ] {
            let headers = headers(&format!("x-forwarded-for: {forwarded}"));
            let BrowserAddress(found) =
                proxies().browser_address(TcpAddress(peer.parse().unwrap()), &headers);
            assert_eq!(found.to_string(), visitor, "{peer} {forwarded}");
        }
    }

    #[test]
    fn the_origin_must_be_the_host() {
        let behind = "host: inner\nx-forwarded-host: a.test:443\norigin: https://a.test";
        for (peer, lines, same) in [
            ("::1", "host: a.test:8080\norigin: http://a.test:8080", true),
            ("::1", "host: a.test", true),
            ("::1", "host: a.test:8080\norigin: http://a.test", false),
            ("::1", "host: a.test\norigin: https://b.test", false),
            ("::1", "host: a.test\norigin: null", false),
            (
                "::1",
                "origin: https://a.test\nsec-fetch-site: same-origin",
                true,
            ),
            (
                "::1",
                "origin: https://a.test\nsec-fetch-site: same-site",
                false,
            ),
            ("::1", behind, false),
            ("127.0.0.1", behind, true),
        ] {
            let found =
                proxies().is_same_origin(TcpAddress(peer.parse().unwrap()), &headers(lines));
            assert_eq!(found, same, "{lines}");
        }
    }

    #[test]
    fn a_name_that_anyone_could_point_here_is_not_ours() {
        let is_ours = |host| names_this_machine(&headers(&format!("host: {host}")));
        assert_eq!(
            ["localhost:1", "127.0.0.1", "[::1]:80"].map(is_ours),
            [true; 3]
        );
        let others = ["a.test", "localhost.a.test", "127.0.0.1.a.test:1"];
        assert_eq!(others.map(is_ours), [false; 3]);
    }

    #[test]
    fn a_bad_proxy_is_named() {
        let error = "::1,proxy.test".parse::<Proxies>().unwrap_err();
        assert!(error.to_string().starts_with("`proxy.test` is neither"));
    }
}
