//! The one server that a gateway talks to.

use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::Arc;
use std::time::Instant;

use tokio::net::UdpSocket;
use xpilot_client::{Client, Transmit};
use xpilot_server::{Handle, StandIn, Summary};

#[derive(Clone, Debug)]
pub enum Upstream {
    /// A server in this program. It is told each browser's address, and grants none of them what it
    /// grants to this machine.
    Own(Arc<Handle>),
    /// Any other. It would take every browser for this machine, so the page is on loopback only.
    Foreign(SocketAddr),
}

/// One browser's socket towards the server.
pub(crate) struct ServerSocket {
    /// Declared first, since it must end before the socket closes.
    _stand_in: Option<StandIn>,
    socket: UdpSocket,
    pub(crate) route: Route,
}

#[derive(Clone, Copy)]
pub(crate) struct Route {
    pub(crate) server: SocketAddr,
    pub(crate) local_port: u16,
    /// The server is in this program, so all the delay lies between the gateway and the page.
    pub(crate) is_own: bool,
}

impl Upstream {
    pub(crate) fn own(&self) -> Option<Arc<Handle>> {
        match self {
            Self::Own(handle) => Some(Arc::clone(handle)),
            Self::Foreign(_) => None,
        }
    }

    /// Another's server gives none.
    pub(crate) fn summary(&self) -> Option<Arc<Summary>> {
        Some(self.own()?.summary())
    }

    pub(crate) async fn connect(&self, browser: IpAddr) -> io::Result<ServerSocket> {
        let (server, source) = match self {
            Self::Own(handle) => {
                let mut server = handle.local_addr();
                server.set_ip(match server.ip() {
                    IpAddr::V4(Ipv4Addr::UNSPECIFIED) => Ipv4Addr::LOCALHOST.into(),
                    IpAddr::V6(Ipv6Addr::UNSPECIFIED) => Ipv6Addr::LOCALHOST.into(),
                    ip => ip,
                });
                (server, server.ip())
            }
            &Self::Foreign(server) => match server.ip() {
                ip if ip.is_loopback() => (server, ip),
                IpAddr::V4(_) => (server, Ipv4Addr::UNSPECIFIED.into()),
                IpAddr::V6(_) => (server, Ipv6Addr::UNSPECIFIED.into()),
            },
        };
        let socket = UdpSocket::bind((source, 0)).await?;
        socket.writable().await?;
        let stand_in = match self {
            Self::Own(handle) => Some(handle.stand_in(socket.local_addr()?, browser)),
            Self::Foreign(_) => None,
        };
        let route = Route {
            server,
            local_port: socket.local_addr()?.port(),
            is_own: stand_in.is_some(),
        };
        Ok(ServerSocket {
            _stand_in: stand_in,
            socket,
            route,
        })
    }
}

impl ServerSocket {
    /// A client follows a server that answers from another of its addresses. Ours never does, so
    /// such an answer is a stranger's, who would then have the browser.
    fn hears(&self, from: SocketAddr) -> bool {
        !self.route.is_own || from == self.route.server
    }

    /// Gives the client the next datagram, or `all` that are waiting. Nothing is lost if this is cancelled.
    pub(crate) async fn receive(&self, client: &mut Client, room: &mut [u8], all: bool) {
        // An error tells of a port that is closed, which the client finds by the silence.
        let mut received = self.socket.recv_from(room).await;
        while let Ok((length, from)) = received {
            if self.hears(from) {
                client.handle_datagram(Instant::now(), from, &room[..length]);
            }
            if !all {
                break;
            }
            received = self.socket.try_recv_from(room);
        }
    }

    pub(crate) fn flush(&self, client: &mut Client) {
        while let Some(Transmit { to, datagram }) = client.poll_transmit() {
            // A failure is no worse than a datagram lost on the way.
            let _ = self.socket.try_send_to(&datagram, to);
        }
    }
}
