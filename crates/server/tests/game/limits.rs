//! What one address can make the server do, and what it cannot do to the others.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};

use xpilot_client::{Disconnect, Login};
use xpilot_server::Opponents;
use xpilot_wire::contact::{Query, Refusal};
use xpilot_wire::{ClientPacket, Dialect, Version};

use crate::contact::{ask_as_owner, console};
use crate::flood::{log_in_as_original, send};
use crate::link::{Net, SERVER, config, room};
use crate::login::{acknowledge, ask_from, enter, last_segment, refusal, stranger, verify};
use crate::operators::{is_operator, ruled};
use crate::seats::join_team;

fn hall() -> Net {
    Net::new(config(&"_ ".repeat(40), &[("mapHeight", "10")]))
}

/// The bytes sent back in a minute in which each of `sources` asks ten times a second.
fn harvest(net: &mut Net, sources: &[SocketAddr], query: &Query) -> u64 {
    let before = net.server.summary().counts.bytes_out;
    for _ in 0..600 {
        for &from in sources {
            ask_from(net, from, 0x4501, query.clone());
        }
        net.run(0.1);
    }
    net.server.summary().counts.bytes_out - before
}

#[test]
fn the_server_is_no_use_as_an_amplifier() {
    let mut net = Net::new(room("_", &[]));
    let to_one = harvest(&mut net, &[stranger(1), stranger(2)], &Query::Options);
    assert!((60_000..105_000).contains(&to_one), "{to_one}");
    let crowd: Vec<_> = (0..100).map(|n| ([203, 0, 113, n], 1).into()).collect();
    let to_all = harvest(&mut net, &crowd, &Query::Options);
    assert!((1_500_000..1_720_000).contains(&to_all), "{to_all}");
    assert!(!ask_from(&mut net, console(), 0x4501, Query::Options).is_empty());
    let ace = net.join("Ace");
    assert_eq!(net.game(ace).players.len(), 1);
}

#[test]
fn requests_are_limited_for_each_household_but_not_for_loopback() {
    let mut net = Net::new(room("_", &[]));
    let mut answered = |source: fn(u16) -> String| {
        let ask = |n| ask_from(&mut net, source(n).parse().unwrap(), 0x4501, Query::Contact).len();
        (1..=300).map(ask).sum::<usize>()
    };
    assert_eq!(answered(|n| format!("203.0.113.1:{n}")), 200);
    assert_eq!(answered(|n| format!("[2001:db8::{n}]:1")), 200);
    assert_eq!(answered(|n| format!("[2001:db8:{n}::1]:1")), 300);
    assert_eq!(answered(|n| format!("127.0.0.1:{n}")), 300);
    assert_eq!(net.server.summary().counts.ignored, 200);
}

#[test]
fn a_forged_login_cannot_turn_the_map_or_the_frames_on_a_victim() {
    let mut net = hall();
    enter(&mut net, "Ghost");
    verify(&mut net, "Ghost");
    for stamp in 0..500 {
        let mut ack = Vec::new();
        ClientPacket::Ack { offset: 8, stamp }.write(&mut ack, Dialect::new(Version::OLDEST, None));
        net.server.handle_datagram(net.now, stranger(2), &ack);
        net.run(0.1);
    }
    let bytes = net.strays.concat().len();
    assert!(bytes < 1000, "{bytes}");
}

#[test]
fn a_logins_secret_cannot_be_found_by_trying() {
    // Each list of guesses is one datagram.
    let gets_the_map = |guesses: &[&[u32]]| {
        let mut net = hall();
        enter(&mut net, "Ghost");
        verify(&mut net, "Ghost");
        let (end, secret) = last_segment(&net).unwrap();
        net.run(12.0);
        assert_eq!(last_segment(&net), Some((end, secret)));
        for errors in guesses {
            acknowledge(&mut net, end, errors.iter().map(|by| secret + by));
        }
        last_segment(&net).unwrap().0 > end
    };
    assert!(gets_the_map(&[&[0]]) && gets_the_map(&[&[9999], &[0]]));
    assert!(!gets_the_map(&[&[100]]) && !gets_the_map(&[&[9999, 0]]));
    assert!(!gets_the_map(&[&[&[9999][..]; 200][..], &[&[0]]].concat()));
}

#[test]
fn a_login_that_creeps_does_not_hold_a_base_for_ever() {
    let mut net = Net::new(room("_", &[]));
    enter(&mut net, "Ghost");
    verify(&mut net, "Ghost");
    let (end, stamp) = last_segment(&net).unwrap();
    for byte in 0..20 {
        acknowledge(&mut net, end + byte, [stamp]);
        assert_eq!(refusal(&enter(&mut net, "Bob")), Some(Refusal::GAME_FULL));
        net.run(30.5);
    }
    assert_eq!(refusal(&enter(&mut net, "Bob")), None);
}

#[test]
fn each_of_many_bots_at_one_address_gets_the_option_list() {
    let mut net = hall();
    let home = SocketAddr::new(Net::address(0).ip(), 1);
    let is_answered = |net: &mut Net| !ask_from(net, home, 0x4501, Query::Options).is_empty();
    (0..12).for_each(|n| _ = net.join(&format!("Bot{n}")));
    assert!((0..12).all(|_| is_answered(&mut net)));
    assert!(!(0..12).all(|_| is_answered(&mut net)));
}

#[test]
fn changes_of_team_are_limited_as_arrivals_are() {
    let mut net = Net::new(room("1  2", &[("teamPlay", "yes")]));
    let ace = join_team(&mut net, "Ace", 1);
    (0..200).for_each(|n| net.clients[ace].talk(&format!("/team {}", 2 - n % 2)));
    net.run_until_heard(ace, "Too many have come or changed team", 100);
}

#[test]
fn coming_and_going_is_limited_and_those_who_stay_play_on() {
    let mut net = hall();
    let ace = net.join_from([198, 51, 100, 7], Login::new("Ace"));
    for n in 0..80 {
        let visitor = net.start(Login::new(format!("V{n}")));
        net.run(0.1);
        net.clients[visitor].close(Disconnect::Left);
    }
    assert!((0..80).any(|n| net.farewell(1 + n).to_string().contains("too many logins")));
    assert_eq!(net.server.summary().counts.joins, 1 + 64 + 3);
    assert_eq!(
        net.ask(ace, "hello").rsplit('|').next(),
        Some("hello [Ace]")
    );
}

#[test]
fn logins_from_many_addresses_cannot_bury_a_pilot_in_news_of_robots() {
    let mut net = Net::new(room("_  _", &[("maxRobots", "1")]));
    let ace = net.join("Ace");
    let mut seated = 0;
    for n in 0..1000_u16 {
        let [high, low] = n.to_be_bytes();
        let from = ([198, 18, high, low], 1).into();
        seated += usize::from(log_in_as_original(&mut net, from, "Visitor", 0));
        send(&mut net, from, ClientPacket::Quit);
        net.run(0.01);
    }
    assert!((290..=300).contains(&seated), "{seated}");
    assert!(net.ask(ace, "hello").contains("hello [Ace]"));
}

#[test]
fn guesses_at_the_password_are_limited_across_connections() {
    let (mut net, _) = ruled(room("_  _", &[]));
    let far = [198, 51, 100, 7];
    let bob = net.join_from(far, Login::new("Bob"));
    (0..6).for_each(|n| net.clients[bob].talk(&format!("/password {n}")));
    net.run(3.0);
    net.clients[bob].close(Disconnect::Left);
    let cat = net.join_from(far, Login::new("Cat"));
    assert!(
        net.ask(cat, "/password sword fish")
            .starts_with("Too many tries")
    );
    assert!(!is_operator(&mut net, cat));
    net.run(10.0);
    assert!(
        net.ask(cat, "/password sword fish")
            .contains("operator now")
    );
}

#[test]
fn a_client_that_takes_ten_seconds_at_each_step_gets_in() {
    let mut net = Net::new(room("_", &[]));
    let ace = net.start(Login::new("Ace"));
    let mut asleep = net.clients.remove(ace);
    for _ in 0..8 {
        while let Some(transmit) = asleep.poll_transmit() {
            net.server
                .handle_datagram(net.now, Net::address(ace), &transmit.datagram);
        }
        net.run(10.0);
        for datagram in net.strays.drain(..) {
            asleep.handle_datagram(net.now, SERVER, &datagram);
        }
    }
    net.clients.push(asleep);
    assert_eq!(net.game(ace).players.len(), 1);
}

#[test]
fn a_gateways_socket_counts_as_its_browser() {
    let options = [("maxClientsPerIP", "1"), ("denyHosts", "203.0.113.66")];
    let mut config = room("_  _  _  _", &options);
    config.opponents = Some(Opponents::Exactly(0));
    let mut net = Net::new(config);
    let browser = |last| Some(IpAddr::from([203, 0, 113, last]));
    let socket = |client| (Ipv4Addr::LOCALHOST, Net::address(client).port()).into();
    let [first, same, other, denied] = [(0, 1), (1, 1), (2, 2), (3, 66)].map(|(client, last)| {
        net.server
            .set_stand_in(net.now, socket(client), browser(last));
        net.join_from(Ipv4Addr::LOCALHOST, Login::new(format!("B{client}")))
    });
    assert!(!is_operator(&mut net, first));
    assert!(net.farewell(same).to_string().contains("maxClientsPerIP"));
    assert_eq!(net.game(other).players.len(), 2);
    assert_eq!(net.farewell(denied), Disconnect::NoAnswer(SERVER));

    let is_owner = |net: &mut Net| ask_as_owner(net, console(), Query::Credentials).is_none();
    net.server
        .set_stand_in(net.now, console(), Some(Ipv4Addr::LOCALHOST.into()));
    assert!(!is_owner(&mut net));
    net.server.set_stand_in(net.now, console(), None);
    net.run(1.0);
    assert!(!is_owner(&mut net), "its last datagrams may still come");
    net.run(5.0);
    assert!(is_owner(&mut net));
}
