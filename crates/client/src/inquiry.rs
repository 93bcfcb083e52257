//! Questions to a server's contact port. Each call waits for its answer, a few seconds at most.

use std::collections::BTreeMap;
use std::io::{self, ErrorKind};
use std::net::{Ipv4Addr, SocketAddr, UdpSocket};
use std::time::{Duration, Instant};

use xpilot_formats::printable;
use xpilot_wire::contact::{Answer, Query, Reply, Request};
use xpilot_wire::{Extensions, MAX_DATAGRAM, Version};

use crate::Disconnect;
use crate::connection::local_address;

const TRIES: usize = 4;
const PATIENCE: Duration = Duration::from_secs(1);
/// The option list does not say where it ends, so its further pages are awaited this long.
const PAGE_PATIENCE: Duration = Duration::from_millis(250);
/// The originals send 2.
const MAX_PAGES: usize = 16;

/// How a server describes itself.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Status {
    /// Printable lines for a font of fixed width: version, state, map and players.
    pub text: String,
    pub round_trip: Duration,
}

pub fn status(server: SocketAddr) -> Result<Status, Disconnect> {
    let line = Line::open(server)?;
    let is_status = |answer: &Answer| matches!(answer, Answer::Status(_) | Answer::Utf8Status(_));
    match line.ask(&Query::Status, is_status)? {
        (
            Reply {
                answer: Answer::Status(text) | Answer::Utf8Status(text),
                ..
            },
            round_trip,
        ) => {
            let lines: Vec<_> = text.trim_end().lines().map(printable).collect();
            Ok(Status {
                text: lines.join("\n"),
                round_trip,
            })
        }
        (reply, _) => Err(refusal(&reply)),
    }
}

/// The printable value of each option that a server shows, by name. A lost datagram leaves some out.
pub fn options(server: SocketAddr) -> Result<BTreeMap<String, String>, Disconnect> {
    let line = Line::open(server)?;
    let is_page = |answer: &Answer| matches!(answer, Answer::Options(_));
    let mut reply = line.ask(&Query::Options, is_page)?.0;
    let mut options = BTreeMap::new();
    for _ in 0..MAX_PAGES {
        let Answer::Options(entries) = &reply.answer else {
            return Err(refusal(&reply));
        };
        let pairs = entries.iter().filter_map(|entry| entry.split_once(':'));
        options.extend(pairs.map(|(name, value)| (printable(name), printable(value))));
        match line.listen(PAGE_PATIENCE, |reply| is_page(&reply.answer))? {
            Some(next) => reply = next,
            None => break,
        }
    }
    Ok(options)
}

/// The name and the new value of an option, if the message is a server's news of a change. Ours and
/// the originals use the same words. No pilot can, since chat ends in `]`.
pub fn changed_option(message: &str) -> Option<(&str, &str)> {
    let news = message.strip_prefix(" < Option ")?.strip_suffix('>')?;
    let (name, rest) = news.split_once(" set to ")?;
    Some((name, rest.split_once(" by ")?.0))
}

fn refusal(reply: &Reply) -> Disconnect {
    match &reply.answer {
        Answer::Refused { refusal, .. } if reply.version.is_supported() => {
            Disconnect::Refused(refusal.to_string())
        }
        _ => Disconnect::Incompatible(reply.version),
    }
}

struct Line {
    socket: UdpSocket,
    server: SocketAddr,
    version: Version,
    /// Only a server that has greeted back is greeted again.
    greeting: Option<Extensions>,
}

impl Line {
    /// Makes contact, to learn which version the server speaks.
    fn open(server: SocketAddr) -> Result<Self, Disconnect> {
        let socket = UdpSocket::bind((local_address(server.ip()), 0))?;
        let mut line = Self {
            socket,
            server,
            version: Version::NEWEST,
            greeting: Some(Extensions::UTF8),
        };
        let Reply { version, answer } = line.ask(&Query::Contact, |_| true)?.0;
        line.version = version;
        line.greeting
            .take_if(|_| !matches!(answer, Answer::Contact(Some(_))));
        if !line.version.is_supported() {
            return Err(Disconnect::Incompatible(line.version));
        }
        Ok(line)
    }

    /// Gives the wanted reply or the refusal, and how long it took.
    fn ask(
        &self,
        query: &Query,
        wanted: impl Fn(&Answer) -> bool,
    ) -> Result<(Reply, Duration), Disconnect> {
        let request = Request {
            version: self.version,
            user: "pilot".to_owned(),
            port: self.socket.local_addr()?.port(),
            query: query.clone(),
            greeting: self.greeting,
        };
        let mut datagram = Vec::new();
        request.write(&mut datagram);
        let settles = |reply: &Reply| match reply.answer {
            Answer::Refused { code, .. } => code == request.code(),
            ref answer => wanted(answer),
        };
        for _ in 0..TRIES {
            let asked = Instant::now();
            self.socket.send_to(&datagram, self.server)?;
            if let Some(reply) = self.listen(PATIENCE, settles)? {
                return Ok((reply, asked.elapsed()));
            }
        }
        Err(Disconnect::NoAnswer(self.server))
    }

    fn listen(
        &self,
        patience: Duration,
        wanted: impl Fn(&Reply) -> bool,
    ) -> io::Result<Option<Reply>> {
        use ErrorKind::{ConnectionReset, Interrupted, TimedOut, WouldBlock};
        let (began, mut buffer) = (Instant::now(), [0; MAX_DATAGRAM]);
        loop {
            let left = patience.saturating_sub(began.elapsed());
            if left.is_zero() {
                return Ok(None);
            }
            self.socket.set_read_timeout(Some(left))?;
            match self.socket.recv_from(&mut buffer) {
                // A server with several addresses may answer from another than the one we called.
                Ok((length, from)) if from.port() == self.server.port() => {
                    if let Some(reply) = Reply::read(&buffer[..length]).ok().filter(&wanted) {
                        return Ok(Some(reply));
                    }
                }
                Err(error)
                    if !matches!(
                        error.kind(),
                        ConnectionReset | Interrupted | TimedOut | WouldBlock
                    ) =>
                {
                    return Err(error);
                }
                _ => {}
            }
        }
    }
}

/// A new socket, and the request with which it asks who is there. One that `is_local` reaches only
/// this machine.
///
/// # Errors
/// The system gives no socket.
pub fn contact_call(is_local: bool) -> io::Result<(UdpSocket, Vec<u8>)> {
    let here = match is_local {
        true => Ipv4Addr::LOCALHOST,
        false => Ipv4Addr::UNSPECIFIED,
    };
    let socket = UdpSocket::bind((here, 0))?;
    let request = Request {
        version: Version::NEWEST,
        user: "pilot".to_owned(),
        port: socket.local_addr()?.port(),
        query: Query::Contact,
        greeting: None,
    };
    let mut datagram = Vec::new();
    request.write(&mut datagram);
    Ok((socket, datagram))
}
