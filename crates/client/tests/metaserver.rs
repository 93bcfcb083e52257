//! Lists of games, from a stand-in on loopback. One that names any other address is only read.
#![allow(
    clippy::unwrap_used,
    reason = "clippy does not see that the helpers here are tests too"
)]

use std::io::{self, ErrorKind, Write};
use std::net::{SocketAddr, TcpListener, TcpStream, UdpSocket};
use std::thread;
use std::time::Duration;

use xpilot_client::metaserver::{GameList, MAX_GAMES};
use xpilot_wire::Version;
use xpilot_wire::contact::{Answer, Reply};

const PATIENT: Duration = Duration::from_secs(60);

fn line(map: &str, people: u32, address: &str) -> String {
    let (ip, port) = address.split_once(':').unwrap();
    format!(
        "4.5.5:host.example:{port}:{people}:{map}: 50x 50:Ann:ok:16:14:A=b@c:no:9:0:0:{ip}:=3:0\n"
    )
}

fn fetch(
    patience: Duration,
    speak: impl FnOnce(&mut TcpStream) -> io::Result<()> + Send,
) -> io::Result<GameList> {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    thread::scope(|scope| {
        scope.spawn(|| speak(&mut listener.accept()?.0));
        GameList::fetch(listener.local_addr()?, patience)
    })
}

fn fetch_text(text: &str) -> GameList {
    fetch(PATIENT, |out| out.write_all(text.as_bytes())).unwrap()
}

fn maps(list: &GameList) -> Vec<&str> {
    list.games.iter().map(|it| &*it.listed.map).collect()
}

#[test]
fn an_empty_list_is_no_error_and_one_that_is_cut_off_keeps_its_whole_lines() {
    let empty = fetch_text("");
    assert!(empty.games.is_empty() && !empty.is_cut_off);
    let text = line("A", 1, "127.0.0.1:2001") + "\r\n" + &line("B", 2, "127.0.0.12:2002");
    for whole in [&text, text.trim_end(), &text.replace('\n', "\r\n")] {
        let list = fetch_text(whole);
        assert_eq!(
            (maps(&list), list.left_out, list.is_cut_off),
            (vec!["B", "A"], 0, false)
        );
    }
    // In the middle of the address, whose start is another address.
    let list = fetch_text(text.strip_suffix("2:=3:0\n").unwrap());
    assert_eq!((maps(&list), list.is_cut_off), (vec!["A"], true));
}

#[test]
fn a_silent_a_slow_and_an_endless_list_all_come_to_an_end() {
    let wait = |out: &mut TcpStream| io::copy(out, &mut io::sink()).map(drop);
    let silent = fetch(Duration::from_millis(200), wait);
    assert_eq!(silent.unwrap_err().kind(), ErrorKind::TimedOut);
    for (patience, pause, piece) in [
        (
            Duration::from_secs(3),
            Duration::from_millis(50),
            "x".to_owned(),
        ),
        (PATIENT, Duration::ZERO, "x".repeat(4096)),
    ] {
        let list = fetch(patience, |out| {
            out.write_all(line("A", 1, "127.0.0.1:2001").as_bytes())?;
            loop {
                thread::sleep(pause);
                out.write_all(piece.as_bytes())?;
            }
        });
        let list = list.unwrap();
        assert_eq!((maps(&list), list.is_cut_off), (vec!["A"], true));
    }
}

#[test]
fn a_list_leads_to_no_address_that_is_nearer_than_its_metaserver() {
    let addresses = "192.0.2.7 10.0.0.1 172.16.0.1 192.168.1.1 100.64.0.1 127.0.0.1 \
        169.254.1.1 0.0.0.0 224.0.0.1 255.255.255.255 localhost 0x7f.1";
    let lines = addresses
        .split(' ')
        .map(|ip| line(ip, 1, &format!("{ip}:15345")));
    let text = String::from_iter(lines) + &line("dns", 1, "192.0.2.7:53");
    for (metaserver, kept) in [
        ("192.0.2.1", 1),
        ("2001:db8::1", 1),
        ("10.1.1.1", 5),
        ("::1", 6),
    ] {
        let list = GameList::read(text.as_bytes(), metaserver.parse().unwrap());
        assert_eq!(maps(&list), Vec::from_iter(addresses.split(' ').take(kept)));
        assert_eq!(list.left_out, 13 - kept);
    }
}

#[test]
fn a_hostile_list_is_held_to_the_limits_and_its_names_stay_text() {
    let read = |bytes: &[u8]| GameList::read(bytes, [127, 0, 0, 1].into());
    let count = |address: fn(u32) -> String| {
        let text = String::from_iter((0..1000).map(|it| line("A", it % 9, &address(it))));
        read(text.as_bytes()).games.len()
    };
    assert_eq!(count(|_| "127.0.0.1:2000".into()), 1);
    assert_eq!(
        count(|it| format!("127.0.0.{}:{}", it % 200, 2000 + it)),
        16
    );
    assert_eq!(
        count(|it| format!("127.{}.{}.1:2000", it / 100, it % 100)),
        MAX_GAMES
    );

    let text = line(
        &format!("\x1b[2J\u{202e}<b>{}", "o".repeat(9000)),
        1,
        "127.0.0.1:2000",
    );
    let list = read(text.as_bytes());
    assert!(maps(&list)[0].starts_with(r"\u{1b}[2J\u{202e}<b>o") && maps(&list)[0].len() == 80);
    let latin1 = line("Øya", 1, "127.0.0.1:2000");
    assert_eq!(
        maps(&read(&Vec::from_iter(latin1.chars().map(|it| it as u8)))),
        ["Øya"]
    );
    for bad in [
        line("a:b", 1, "127.0.0.1:2000"),
        line("A", 70_000, "127.0.0.1:2000"),
        line("A", 1, "127.0.0.1:70000"),
    ] {
        assert_eq!(read(bad.as_bytes()).left_out, 1);
    }
}

#[test]
fn a_game_is_called_only_by_the_ping_and_at_most_twice() {
    let [live, silent] = [(); 2].map(|()| UdpSocket::bind("127.0.0.1:0").unwrap());
    let entry =
        |map, people, at: &UdpSocket| line(map, people, &at.local_addr().unwrap().to_string());
    let mut list = fetch_text(&(entry("Silent", 9, &silent).repeat(5) + &entry("Live", 1, &live)));
    silent.set_nonblocking(true).unwrap();
    let calls = || std::iter::from_fn(|| silent.recv(&mut [0; 64]).ok()).count();
    assert_eq!(calls(), 0);
    thread::spawn(move || {
        let (version, answer, mut reply) = (Version::NEWEST, Answer::Contact(None), Vec::new());
        Reply { version, answer }.write(&mut reply);
        while let Ok::<(_, SocketAddr), _>((_, from)) = live.recv_from(&mut [0; 64]) {
            live.send_to(&reply, from).unwrap();
        }
    });
    list.ping().unwrap();
    assert_eq!((maps(&list), calls()), (vec!["Live", "Silent"], 2));
    assert!(list.games[0].ping.is_some() && list.games[1].ping.is_none());
}
