//! Logins from forged addresses, which never hear the server, against newcomers who do.

use std::net::{Ipv4Addr, SocketAddr};

use xpilot_client::{Disconnect, Login};
use xpilot_pilot::Key;
use xpilot_wire::contact::{Answer, Reply, Request};
use xpilot_wire::{ClientPacket, Dialect, Downlink, Extensions, Version};

use crate::link::{Link, Net, room};
use crate::login::application;
use crate::seats::line_up;

const SLOW_LINK: Link = Link {
    loss: 0,
    duplication: 0,
    damage: 0,
    delay_ms: 100,
    jitter_ms: 0,
};

fn dialect() -> Dialect {
    Dialect::new(Version::NEWEST, None)
}

pub(crate) fn send(net: &mut Net, from: SocketAddr, packet: ClientPacket) {
    let mut datagram = Vec::new();
    packet.write(&mut datagram, dialect());
    net.server.handle_datagram(net.now, from, &datagram);
}

fn send_entry(net: &mut Net, from: SocketAddr, nick: &str, greeting: Option<Extensions>) {
    let request = Request {
        version: Version::NEWEST,
        user: "old".into(),
        port: from.port(),
        query: application(nick),
        greeting,
    };
    let mut datagram = Vec::new();
    request.write(&mut datagram);
    net.server.handle_datagram(net.now, from, &datagram);
}

fn send_verify(net: &mut Net, from: SocketAddr, nick: &str) {
    let (user, nick, display) = ("old".into(), nick.into(), String::new());
    let verify = ClientPacket::Verify {
        user,
        nick,
        display,
    };
    send(net, from, verify);
}

/// The last datagram that the server has ready for `address`. The others are lost.
fn reply_to(net: &mut Net, address: SocketAddr) -> Vec<u8> {
    let mut reply = Vec::new();
    while let Some((to, datagram)) = net.server.poll_transmit() {
        if to == address {
            reply = datagram.to_vec();
        }
    }
    reply
}

/// Each forged login has an address of its own, and goes as far as one can without hearing. Some
/// pass for our client, some take the newcomer's nick, and a few its address.
fn flood(net: &mut Net, seconds: f32, per_second: u32) {
    for _ in 0..(seconds * 100.0).round() as u32 {
        net.run(0.01);
        let first = net.server.summary().counts.datagrams_in as u32;
        for number in first..first + per_second / 100 {
            let ip = match number % 1000 {
                0 => Net::address(0).ip(),
                _ => Ipv4Addr::from_bits(0x0A00_0000 + number).into(),
            };
            let (from, ghost) = (SocketAddr::new(ip, 7), format!("G{number}"));
            let nick = if number % 3 == 0 { "New" } else { &ghost };
            send_entry(net, from, nick, (number % 2 == 0).then(Extensions::all));
            send_verify(net, from, nick);
            let (offset, stamp) = (8, number);
            send(net, from, ClientPacket::Ack { offset, stamp });
        }
        net.run(0.0);
        net.strays.clear();
    }
}

/// It asks from one port and verifies from `from`, with 0.2 s of flood between its steps if
/// `floods` logins a second are not 0. Gives whether it is sent the map.
pub(crate) fn log_in_as_original(net: &mut Net, from: SocketAddr, nick: &str, floods: u32) -> bool {
    let wait = |net: &mut Net| flood(net, if floods > 0 { 0.2 } else { 0.0 }, floods);
    let asker = SocketAddr::new(from.ip(), from.port() + 1);
    net.run(0.0);
    send_entry(net, asker, nick, None);
    match Reply::read(&reply_to(net, asker)).unwrap().answer {
        Answer::Admitted { .. } => wait(net),
        Answer::Queued(_) => return false,
        refusal => panic!("{refusal:?}"),
    }
    send_verify(net, from, nick);
    let challenge = reply_to(net, from);
    let Ok(Downlink::Stream(segment)) = Downlink::read(&challenge, dialect(), None) else {
        panic!("no challenge");
    };
    wait(net);
    let (offset, stamp) = (segment.data.len() as u32, segment.stamp);
    send(net, from, ClientPacket::Ack { offset, stamp });
    let reply = reply_to(net, from);
    matches!(Downlink::read(&reply, dialect(), None), Ok(Downlink::Stream(it)) if it.offset == offset)
}

fn original() -> SocketAddr {
    ([203, 0, 113, 5], 500).into()
}

#[test]
fn newcomers_who_answer_get_in_during_a_flood_that_fills_every_table() {
    let mut net = Net::over(SLOW_LINK, 0, room("_  _", &[]));
    flood(&mut net, 3.5, 20_000);
    assert!(log_in_as_original(&mut net, original(), "Old", 20_000));
    let new = net.start(Login::new("New"));
    flood(&mut net, 1.6, 20_000);
    assert_eq!(net.game(new).players[0].nick, "New");
}

#[test]
fn a_flood_gets_fewer_datagrams_back_than_it_sends() {
    let mut net = Net::new(room("_", &[]));
    flood(&mut net, 1.0, 10_000);
    net.run(20.0);
    let counts = net.server.summary().counts;
    assert!(counts.datagrams_out < counts.datagrams_in, "{counts:?}");
}

#[test]
fn a_flood_moves_no_robot_and_no_paused_pilot() {
    let mut net = Net::new(room("_  _", &[("maxRobots", "2")]));
    let ace = net.join("Ace");
    let before = net.messages(ace);
    flood(&mut net, 5.0, 200);
    assert_eq!(
        (line_up(&net, ace), net.messages(ace)),
        ("P R".into(), before)
    );

    net.join("Bob");
    net.tap(ace, Key::Pause);
    flood(&mut net, 5.0, 200);
    assert_eq!(line_up(&net, ace), "P P");
    assert!(log_in_as_original(&mut net, original(), "Old", 200));
}

#[test]
fn a_flood_that_has_filled_the_queue_keeps_nobody_from_a_base_that_comes_free() {
    let mut net = Net::new(room("_  _", &[]));
    let [ace, bob] = ["Ace", "Bob"].map(|nick| net.join(nick));
    flood(&mut net, 1.0, 500);
    assert_eq!(net.server.summary().waiting, 20);
    let new = net.start(Login::new("New"));
    flood(&mut net, 1.0, 500);
    assert!(net.clients[new].queue_place().is_some());
    assert!(!log_in_as_original(&mut net, original(), "Old", 500));

    net.clients[ace].close(Disconnect::Left);
    flood(&mut net, 3.0, 500);
    assert_eq!(net.game(new).players.len(), 2);
    net.clients[bob].close(Disconnect::Left);
    flood(&mut net, 2.5, 500);
    assert!(log_in_as_original(&mut net, original(), "Old", 500));
}

#[test]
fn an_original_client_that_answers_keeps_its_turn_in_the_queue() {
    let mut net = Net::new(room("_", &[]));
    let ace = net.join("Ace");
    assert!(!log_in_as_original(&mut net, original(), "Old", 0));
    let new = net.join("New");
    assert_eq!(net.clients[new].queue_place(), Some(2));
    net.clients[ace].close(Disconnect::Left);
    net.run(1.5);
    assert!(log_in_as_original(&mut net, original(), "Old", 0));
    net.run(3.0);
    assert_eq!(net.clients[new].queue_place(), Some(1));
}
