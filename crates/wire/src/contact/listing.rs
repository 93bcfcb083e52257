//! What a server tells a metaserver, which is one text of `add KEY VALUE` lines, and the line that
//! the metaserver makes of it for clients.

use std::net::SocketAddrV4;

use xpilot_formats::map::{Mode, Team};
use xpilot_formats::{Map, printable};
use xpilot_pilot::Player;

use crate::MAX_DATAGRAM;
use crate::codec::{Charset::Latin1, Put, latin1};

/// Where metaservers take reports.
pub const METASERVER_PORT: u16 = 5500;
/// The TCP port at which they give their list.
pub const LIST_PORT: u16 = 4401;
/// In characters, of a text in that list.
const LONGEST_TEXT: usize = 80;

#[derive(Debug)]
pub struct Listing<'a> {
    pub host: &'a str,
    pub port: u16,
    pub version: &'a str,
    pub map: &'a Map,
    pub fps: u16,
    /// As in the status text.
    pub state: &'a str,
    pub seconds_up: u64,
    /// How many people are not paused.
    pub active: usize,
    pub waiting: usize,
    /// The free bases of each team that has bases, or of no team.
    pub free: &'a [(Option<Team>, usize)],
    pub people: &'a [&'a Player],
    pub status: &'a str,
}

impl Listing<'_> {
    /// One datagram. What does not fit is cut from the end.
    pub fn write(&self, out: &mut Vec<u8>) {
        let (map, size) = (self.map, self.map.extent().blocks());
        let number = |team: Option<Team>| team.map(|team| team.to_string());
        let free = self.free.iter();
        let free =
            free.map(|&(team, bases)| format!("{}={bases}", number(team).unwrap_or_default()));
        let teams = self.free.iter().filter(|(team, _)| team.is_some());
        let people = self.people.iter().map(|person| {
            let names = [&person.nick, &person.user, &person.host];
            let [nick, user, host] = names.map(|it| it.replace([',', '=', '@', '{', '}'], "_"));
            let team = number(person.team).map(|team| format!("{{{team}}}"));
            format!("{nick}={user}@{host}{}", team.unwrap_or_default())
        });
        let fields = [
            ("server", self.host.to_owned()),
            ("users", self.active.to_string()),
            ("version", self.version.to_owned()),
            ("map", format!("{:.79}", map.name())),
            ("sizeMap", format!("{:3}x{:3}", size.x, size.y)),
            ("author", format!("{:.79}", map.author())),
            ("bases", map.bases().len().to_string()),
            ("fps", self.fps.to_string()),
            ("port", self.port.to_string()),
            ("mode", self.state.to_owned()),
            ("teams", teams.count().to_string()),
            ("free", free.collect::<Vec<_>>().join(",")),
            ("timing", u8::from(map.mode() == Mode::Race).to_string()),
            ("stime", self.seconds_up.to_string()),
            ("queue", self.waiting.to_string()),
            ("sound", "no".to_owned()),
            ("players", people.collect::<Vec<_>>().join(",")),
        ];
        let mut text = String::new();
        for (key, value) in fields {
            if key != "players" || !value.is_empty() {
                text += &format!("add {key} {}\n", field(&value));
            }
        }
        text += &format!("add status {}", self.status);
        out.put_text(&text, MAX_DATAGRAM - 1, Latin1);
    }
}

/// The datagram that takes a server off the list.
pub fn write_unlisting(out: &mut Vec<u8>, host: &str) {
    let text = format!("server {}\nremove", field(host));
    out.put_text(&text, MAX_DATAGRAM - 1, Latin1);
}

/// The list that clients fetch has colons between its fields.
fn field(value: &str) -> String {
    printable(value).replace(':', "_")
}

/// What a metaserver's list says of one game. Its texts are printable, and none of it has been checked.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ListedGame {
    /// The name that the server goes by.
    pub host: String,
    pub address: SocketAddrV4,
    pub map: String,
    /// As in the status text.
    pub state: String,
    /// Those who are not paused.
    pub people: u16,
    pub bases: u16,
}

impl ListedGame {
    /// A line has 18 fields with colons between them. `None` if it is anything else.
    pub fn read(line: &[u8]) -> Option<Self> {
        let line = str::from_utf8(line).map_or_else(|_| latin1(line), str::to_owned);
        let fields = Vec::from_iter(line.splitn(19, ':').map(str::trim));
        let [_, host, port, people, map, _, _, state, bases, .., ip, _, _] =
            <[&str; 18]>::try_from(fields).ok()?;
        let text = |field: &str| printable(field).chars().take(LONGEST_TEXT).collect();
        Some(Self {
            host: text(if host.is_empty() { ip } else { host }),
            address: SocketAddrV4::new(ip.parse().ok()?, port.parse().ok()?),
            map: text(map),
            state: text(state),
            people: people.parse().ok()?,
            bases: bases.parse().ok()?,
        })
    }
}
