//! Linux's way to learn which of this machine's addresses a datagram was sent to, and to answer
//! from it. Left to itself, the system answers from whichever address is nearest to the asker, and
//! clients and routers drop such an answer.

use std::io::{self, IoSlice, IoSliceMut};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::os::fd::AsRawFd;

use mio::net::UdpSocket;
use nix::libc::{in_addr, in_pktinfo, in6_addr, in6_pktinfo};
use nix::sys::socket::{
    ControlMessage, ControlMessageOwned, MsgFlags, MultiHeaders, RecvMsg, SockaddrStorage,
    recvmmsg, sendmmsg, setsockopt, sockopt,
};

use xpilot_wire::MAX_DATAGRAM;

use super::routes::{Arrival, Datagram};

/// More in one call would save next to nothing, and all after a failure are laid out again.
const MOST: usize = 32;

/// Has the system tell [`receive`] the address asked.
pub(super) fn ask_for_addresses(socket: &UdpSocket) -> io::Result<()> {
    // A socket on `::` hears IPv4 too.
    setsockopt(socket, sockopt::Ipv4PacketInfo, &true)?;
    if socket.local_addr()?.is_ipv6() {
        setsockopt(socket, sockopt::Ipv6RecvPacketInfo, &true)?;
    }
    Ok(())
}

/// Fills as many of the buffers as there are datagrams, with one call to the system.
pub(super) fn receive(
    socket: &UdpSocket,
    buffers: &mut [[u8; MAX_DATAGRAM]],
    mut note: impl FnMut(usize, Arrival),
) -> io::Result<()> {
    // The system shortens the lengths in them, so they cannot be used again.
    let room = nix::cmsg_space!(in_pktinfo, in6_pktinfo);
    let mut headers = MultiHeaders::preallocate(buffers.len(), Some(room));
    let mut parts = Vec::from_iter(buffers.iter_mut().map(|it| [IoSliceMut::new(it)]));
    let (socket, flags) = (socket.as_raw_fd(), MsgFlags::empty());
    for (index, message) in recvmmsg(socket, &mut headers, &mut parts, flags, None)?.enumerate() {
        arrival(&message).inspect(|&it| note(index, it));
    }
    Ok(())
}

fn arrival(message: &RecvMsg<'_, '_, SockaddrStorage>) -> Option<Arrival> {
    let from = message.address.and_then(|from| {
        let v4 = from.as_sockaddr_in().map(|&it| SocketAddr::V4(it.into()));
        v4.or_else(|| from.as_sockaddr_in6().map(|&it| SocketAddr::V6(it.into())))
    });
    let asked = message.cmsgs().ok()?.find_map(|control| match control {
        // For a broadcast this field holds the address of the interface that heard it.
        ControlMessageOwned::Ipv4PacketInfo(info) => {
            Some(Ipv4Addr::from(info.ipi_spec_dst.s_addr.to_ne_bytes()).into())
        }
        ControlMessageOwned::Ipv6PacketInfo(info) => Some(Ipv6Addr::from(info.ipi6_addr.s6_addr))
            .filter(|ip| !ip.is_multicast() && ip.to_ipv4_mapped().is_none())
            .map(IpAddr::V6),
        _ => None,
    });
    Some((message.bytes, from?, asked))
}

/// Gives how many went, or why the first did not.
pub(super) fn send_some(
    socket: &UdpSocket,
    source: Option<IpAddr>,
    datagrams: &[Datagram<'_>],
) -> io::Result<usize> {
    let datagrams = datagrams.iter().take(MOST);
    let (addresses, parts): (Vec<_>, Vec<_>) = datagrams
        .map(|&(to, bytes)| (Some(SockaddrStorage::from(to)), [IoSlice::new(bytes)]))
        .unzip();
    let (v4, v6);
    let (control, room) = match source {
        None => (None, None),
        Some(IpAddr::V4(ip)) => {
            let s_addr = u32::from_ne_bytes(ip.octets());
            v4 = in_pktinfo {
                ipi_ifindex: 0,
                ipi_spec_dst: in_addr { s_addr },
                ipi_addr: in_addr { s_addr: 0 },
            };
            let room = nix::cmsg_space!(in_pktinfo);
            (Some(ControlMessage::Ipv4PacketInfo(&v4)), Some(room))
        }
        Some(IpAddr::V6(ip)) => {
            let s6_addr = ip.octets();
            v6 = in6_pktinfo {
                ipi6_ifindex: 0,
                ipi6_addr: in6_addr { s6_addr },
            };
            let room = nix::cmsg_space!(in6_pktinfo);
            (Some(ControlMessage::Ipv6PacketInfo(&v6)), Some(room))
        }
    };
    let mut headers = MultiHeaders::preallocate(parts.len(), room);
    let (socket, control, flags) = (socket.as_raw_fd(), control.as_slice(), MsgFlags::empty());
    Ok(sendmmsg(socket, &mut headers, &parts, &addresses, control, flags)?.count())
}
