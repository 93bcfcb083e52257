//! A metaserver's list of games, and how far away each is.
//!
//! Anyone can put anything on such a list. So no name in it is looked up, it cannot lead to an address
//! that is nearer than the metaserver itself, and each game is sent at most two small datagrams.

use std::cmp::Reverse;
use std::io::{self, ErrorKind, Read};
use std::net::{IpAddr, Ipv4Addr, SocketAddr, TcpStream};
use std::time::{Duration, Instant};

use xpilot_wire::MAX_DATAGRAM;
use xpilot_wire::contact::Reply;
pub use xpilot_wire::contact::{LIST_PORT, ListedGame, PRIVATE};

pub const MAX_GAMES: usize = 256;
/// Of a /24 range, which may be one victim's.
const MAX_GAMES_OF_A_NETWORK: usize = 16;
const MAX_BYTES: usize = 1 << 20;
/// Lower ones belong to other services.
const LOWEST_PORT: u16 = 1024;
const CALLS: usize = 2;
const CALL_INTERVAL: Duration = Duration::from_millis(5);
const LONGEST_PING: Duration = Duration::from_secs(1);
/// At this ping, a game needs twice the pilots to be as good as one next door.
const FAR: Duration = Duration::from_millis(100);

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FoundGame {
    pub listed: ListedGame,
    /// `None` unless it has answered.
    pub ping: Option<Duration>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct GameList {
    /// The liveliest near game is first.
    pub games: Vec<FoundGame>,
    /// Lines that make no sense, repeat a game, give an address that is not to be called, or pass a limit.
    pub left_out: usize,
    /// The metaserver broke off, took too long or said too much.
    pub is_cut_off: bool,
}

impl GameList {
    /// Takes as much of the list as comes within `patience`. No game is called.
    ///
    /// # Errors
    /// The metaserver cannot be reached, or has sent nothing by then.
    pub fn fetch(metaserver: SocketAddr, patience: Duration) -> io::Result<Self> {
        let began = Instant::now();
        let mut stream = TcpStream::connect_timeout(&metaserver, patience)?;
        let (mut bytes, mut buffer) = (Vec::new(), [0; 8192]);
        let mut read_on = |bytes: &mut Vec<u8>| {
            let left = Some(patience.saturating_sub(began.elapsed())).filter(|it| !it.is_zero());
            stream.set_read_timeout(Some(left.ok_or(ErrorKind::TimedOut)?))?;
            let length = stream.read(&mut buffer)?;
            bytes.extend(&buffer[..length]);
            io::Result::Ok(length)
        };
        let is_cut_off = loop {
            match read_on(&mut bytes).map_err(|it| it.kind()) {
                Ok(0) => break false,
                Ok(_) if bytes.len() > MAX_BYTES => break true,
                Ok(_) | Err(ErrorKind::Interrupted) => {}
                Err(_) if !bytes.is_empty() => break true,
                Err(ErrorKind::WouldBlock) => return Err(ErrorKind::TimedOut.into()),
                Err(kind) => return Err(kind.into()),
            }
        };
        let mut list = Self::read(&bytes, metaserver.ip());
        list.is_cut_off |= is_cut_off;
        Ok(list)
    }

    /// Reads the text that the metaserver at this address has sent.
    pub fn read(bytes: &[u8], metaserver: IpAddr) -> Self {
        let lines = bytes.split(|byte| b"\r\n".contains(byte));
        let lines = lines.filter(|line| !line.trim_ascii().is_empty());
        let lines = Vec::from_iter(lines.map(ListedGame::read));
        let is_cut_off = lines.last() == Some(&None) && !bytes.ends_with(b"\n");
        let (count, mut all) = (lines.len(), Vec::from_iter(lines.into_iter().flatten()));
        // The limits then leave out the emptiest.
        all.sort_by_key(|it| Reverse(people(it)));
        let nearest = Reach::of(metaserver).unwrap_or(Reach::Internet);
        let mut games = Vec::<FoundGame>::new();
        for listed in all {
            let address = listed.address;
            let is_neighbour = |ip: &Ipv4Addr| ip.octets()[..3] == address.ip().octets()[..3];
            let known = games.iter().map(|it| it.listed.address);
            if games.len() < MAX_GAMES
                && Reach::of((*address.ip()).into()) >= Some(nearest)
                && address.port() >= LOWEST_PORT
                && !known.clone().any(|it| it == address)
                && known.filter(|it| is_neighbour(it.ip())).count() < MAX_GAMES_OF_A_NETWORK
            {
                games.push(FoundGame { listed, ping: None });
            }
        }
        Self {
            left_out: count - games.len(),
            games,
            is_cut_off,
        }
    }

    /// Calls each game, which takes a few seconds at most, and sorts the list anew.
    ///
    /// # Errors
    /// This machine gives no socket.
    pub fn ping(&mut self) -> io::Result<()> {
        for _ in 0..CALLS {
            call(Vec::from_iter(
                self.games.iter_mut().filter(|it| it.ping.is_none()),
            ))?;
        }
        self.games.sort_by_key(FoundGame::order);
        Ok(())
    }
}

impl FoundGame {
    /// Games that are open and answer come first, by their pilots and their nearness together.
    fn order(&self) -> impl Ord + use<> {
        let distance = self.ping.unwrap_or_default().div_duration_f32(FAR);
        let appeal = 1000.0 * f32::from(people(&self.listed)) / (1.0 + distance * distance);
        let is_closed = ["locked", "shutting down", PRIVATE]
            .iter()
            .any(|it| self.listed.state.contains(it));
        (
            self.ping.is_none(),
            is_closed,
            Reverse(appeal as u32),
            self.ping,
        )
    }
}

/// No more than the game has room for.
fn people(game: &ListedGame) -> u16 {
    game.people.min(game.bases)
}

/// From the nearest to the farthest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Reach {
    Machine,
    Network,
    Internet,
}

impl Reach {
    /// `None` for an address at which no game can be.
    fn of(ip: IpAddr) -> Option<Self> {
        Some(match ip.to_canonical() {
            ip if ip.is_loopback() => Self::Machine,
            IpAddr::V4(ip) => match ip.octets() {
                [0 | 224.., ..] | [169, 254, ..] | [192, 0, 0, _] => return None,
                // Shared by a provider's customers, and kept for tests.
                [100, 64..128, ..] | [198, 18 | 19, ..] => Self::Network,
                _ if ip.is_private() => Self::Network,
                _ => Self::Internet,
            },
            IpAddr::V6(ip) if ip.is_unique_local() => Self::Network,
            IpAddr::V6(_) => Self::Internet,
        })
    }
}

/// Once each, from a new socket, so that no late answer is taken for a quick one.
fn call(mut games: Vec<&mut FoundGame>) -> io::Result<()> {
    let is_local = games.iter().all(|it| it.listed.address.ip().is_loopback());
    let (socket, datagram) = crate::inquiry::contact_call(is_local)?;
    socket.set_read_timeout(Some(CALL_INTERVAL))?;
    let mut buffer = [0; MAX_DATAGRAM];
    let mut called = Vec::<Instant>::new();
    while games.iter().any(|it| it.ping.is_none()) {
        let pause = called.last().map_or(Duration::MAX, Instant::elapsed);
        match games.get(called.len()) {
            Some(next) if pause >= CALL_INTERVAL => {
                called.push(Instant::now());
                // A game that cannot be reached is one that does not answer.
                let _ = socket.send_to(&datagram, next.listed.address);
            }
            None if pause >= LONGEST_PING => break,
            _ => {}
        }
        // An error here is only a time-out, or word that nobody listens.
        if let Ok((length, from)) = socket.recv_from(&mut buffer)
            && Reply::read(&buffer[..length]).is_ok()
            && let Some((game, since)) =
                (games.iter_mut().zip(&called)).find(|it| from == it.0.listed.address.into())
        {
            game.ping.get_or_insert(since.elapsed());
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_liveliest_near_game_is_first_and_closed_or_silent_ones_are_last() {
        let games = [
            (6, Some(60), "ok"),
            (2, Some(20), "ok"),
            (8, Some(300), "ok"),
            (0, Some(5), "ok"),
            (0, Some(40), "ok"),
            (9, Some(10), PRIVATE),
            (9, None, "ok"),
        ]
        .map(|(people, ping, state)| {
            let line =
                format!("4.5.5:h:15345:{people}:m:1x1:a:{state}:16:14::no:1:0:0:192.0.2.1:=1:0");
            let listed = ListedGame::read(line.as_bytes()).unwrap();
            let ping = ping.map(Duration::from_millis);
            FoundGame { listed, ping }
        });
        assert!(games.is_sorted_by(|a, b| a.order() < b.order()));
    }
}
