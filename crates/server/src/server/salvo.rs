//! Sending many datagrams with few calls to the system.

use std::net::SocketAddr;

use mio::net::UdpSocket;

type Datagram<'a> = (SocketAddr, &'a [u8]);

/// One that cannot be sent does not hold up the rest.
pub(super) fn send(socket: &UdpSocket, mut datagrams: &[Datagram<'_>]) {
    while let [(to, first), rest @ ..] = datagrams {
        let sent = match rest {
            #[cfg(target_os = "linux")]
            [_, ..] => send_some(socket, datagrams),
            _ => socket.send_to(first, *to).map(|_| 1),
        };
        // To the protocol a failure is one more lost datagram.
        let sent = sent.inspect_err(|error| tracing::debug!(%error, %to, "could not send"));
        datagrams = &datagrams[sent.unwrap_or(1).max(1)..];
    }
}

/// Gives how many went, or why the first did not.
#[cfg(target_os = "linux")]
fn send_some(socket: &UdpSocket, datagrams: &[Datagram<'_>]) -> std::io::Result<usize> {
    use rustix::net::addr::SocketAddrArg;
    use rustix::net::{MMsgHdr, SendAncillaryBuffer, SendFlags, sendmmsg};

    /// More would save next to nothing, and all after a failure are laid out again.
    const MOST: usize = 32;
    let parts = datagrams.iter().take(MOST).map(|(to, bytes)| {
        let no_control = SendAncillaryBuffer::default();
        (to.as_any(), [std::io::IoSlice::new(bytes)], no_control)
    });
    let mut parts: Vec<_> = parts.collect();
    let mut headers: Vec<_> = (parts.iter_mut())
        .map(|(to, bytes, control)| MMsgHdr::new_with_addr(to, bytes, control))
        .collect();
    Ok(sendmmsg(socket, &mut headers, SendFlags::empty())?)
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn all_that_can_be_sent_arrive_once_and_in_order() {
        let socket = UdpSocket::bind(([127, 0, 0, 1], 0).into()).unwrap();
        let client = std::net::UdpSocket::bind("127.0.0.1:0").unwrap();
        (client.set_read_timeout(Some(Duration::from_secs(10)))).unwrap();
        let too_long = vec![0; 1 << 16];
        let numbers: Vec<_> = (0..100).map(|number| [number]).collect();
        let is_lost = |number: u8| [0, 1, 40, 98].contains(&number);
        let datagrams: Vec<_> = (numbers.iter())
            .map(|bytes| {
                if is_lost(bytes[0]) {
                    &too_long[..]
                } else {
                    bytes
                }
            })
            .map(|bytes| (client.local_addr().unwrap(), bytes))
            .collect();
        send(&socket, &datagrams);
        for number in (0..100).filter(|&number| !is_lost(number)) {
            let mut buffer = [0; 8];
            let length = client.recv(&mut buffer).unwrap();
            assert_eq!(buffer[..length], [number]);
        }
    }
}
