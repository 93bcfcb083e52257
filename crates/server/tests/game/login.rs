//! Getting in, being kept out, and losing touch.

use std::net::SocketAddr;
use std::time::Duration;

use xpilot_client::{Client, Disconnect, Login};
use xpilot_pilot::PilotId;
use xpilot_wire::contact::{Answer, Application, Order, Query, Refusal, Reply, Request};
use xpilot_wire::{ClientPacket, Dialect, Downlink, Version};

use crate::link::{Link, Net, SERVER, config, room};

pub(crate) const BAD_LINK: Link = Link {
    loss: 30,
    duplication: 10,
    damage: 0,
    delay_ms: 250,
    jitter_ms: 100,
};

pub(crate) fn stranger(port: u16) -> SocketAddr {
    ([192, 0, 2, 9], port).into()
}

/// Asks as an original client does: without a greeting.
pub(crate) fn ask_from(net: &mut Net, from: SocketAddr, version: u16, query: Query) -> Vec<Reply> {
    ask_as("old", net, from, version, query)
}

pub(crate) fn ask_as(
    user: &str,
    net: &mut Net,
    from: SocketAddr,
    version: u16,
    query: Query,
) -> Vec<Reply> {
    let mut datagram = Vec::new();
    Request {
        version: Version(version),
        user: user.into(),
        port: 1,
        query,
        greeting: None,
    }
    .write(&mut datagram);
    let earlier = net.strays.len();
    net.server.handle_datagram(net.now, from, &datagram);
    net.run(0.0);
    (net.strays.drain(earlier..))
        .map(|datagram| Reply::read(&datagram).unwrap())
        .collect()
}

fn ask(net: &mut Net, version: u16, query: Query) -> Reply {
    ask_from(net, stranger(1), version, query).remove(0)
}

pub(crate) fn application(nick: &str) -> Query {
    Query::Enter(Application {
        nick: nick.into(),
        display: String::new(),
        host: "far".into(),
        team: None,
        introduction: None,
    })
}

pub(crate) fn enter(net: &mut Net, nick: &str) -> Answer {
    ask(net, 0x3103, application(nick)).answer
}

/// From a fresh socket, as the original clients do.
pub(crate) fn verify(net: &mut Net, nick: &str) {
    let mut datagram = Vec::new();
    ClientPacket::Verify {
        user: "old".into(),
        nick: nick.into(),
        display: String::new(),
    }
    .write(&mut datagram, Dialect::new(Version::OLDEST, None));
    net.server.handle_datagram(net.now, stranger(2), &datagram);
    net.run(0.0);
}

/// The end and the stamp of the last segment that a stranger was sent.
pub(crate) fn last_segment(net: &Net) -> Option<(u32, u32)> {
    let dialect = Dialect::new(Version::OLDEST, None);
    match Downlink::read(net.strays.last()?, dialect, None) {
        Ok(Downlink::Stream(it)) => Some((it.offset + it.data.len() as u32, it.stamp)),
        _ => None,
    }
}

pub(crate) fn acknowledge(net: &mut Net, offset: u32, stamps: impl IntoIterator<Item = u32>) {
    let (mut datagram, dialect) = (Vec::new(), Dialect::new(Version::OLDEST, None));
    for stamp in stamps {
        ClientPacket::Ack { offset, stamp }.write(&mut datagram, dialect);
    }
    net.server.handle_datagram(net.now, stranger(2), &datagram);
    net.run(0.0);
}

/// Takes an original client as far as the proof of its address.
pub(crate) fn prove(net: &mut Net, nick: &str) {
    enter(net, nick);
    verify(net, nick);
    let (end, stamp) = last_segment(net).unwrap();
    acknowledge(net, end, [stamp]);
}

pub(crate) fn refusal(answer: &Answer) -> Option<Refusal> {
    match *answer {
        Answer::Refused { refusal, .. } => Some(refusal),
        _ => None,
    }
}

#[test]
fn a_pilot_gets_the_map_and_a_ship() {
    let mut net = Net::new(room("_  #  _", &[]));
    let ace = net.join("ace");
    let game = net.game(ace);
    assert_eq!(
        (game.map.name(), game.map.bases().len(), game.fps),
        ("Øya 星", 2, 14)
    );
    assert_eq!(
        (game.me, game.players[0].nick.as_str(), game.limited_lives),
        (PilotId(1), "Ace", false)
    );
    assert_eq!(game.view.ships[0].pilot, game.me);
    assert!(game.players[0].standing.base.is_some());
    assert_eq!(
        net.messages(ace),
        ["Welcome to \"Øya 星\", made by nobody."]
    );
}

#[test]
fn others_hear_of_an_arrival_and_a_departure() {
    let mut net = Net::new(room("_  _", &[]));
    let [ace, bob] = ["Ace", "Bob"].map(|nick| net.join(nick));
    net.clients[bob].close(Disconnect::Left);
    net.run(1.0);
    let news = [
        "Bob (pilot) has entered \"Øya 星\", made by nobody.",
        "Bob left this world.",
    ];
    assert_eq!(net.messages(ace)[1..], news);
    assert_eq!(net.game(ace).players.len(), 1);
    let cat = net.join("Cat");
    assert_eq!(net.game(cat).me, PilotId(3), "Bob's id rests");
}

#[test]
fn a_map_of_many_segments_arrives_over_a_bad_link() {
    let grid = format!(
        "_{}",
        format!("{}\n{}\n", "x ".repeat(50), " x".repeat(50)).repeat(50)
    );
    for seed in 0..5 {
        let config = config(grid.trim_end(), &[]);
        let sent = config.map.blocks().cloned();
        let mut net = Net::over(BAD_LINK, seed, config);
        let ace = net.join("Ace");
        assert_eq!(net.game(ace).map.blocks(), sent.as_ref());
    }
}

#[test]
fn refusals_say_why() {
    let mut net = Net::new(room("_  _", &[]));
    let [_, twin, _] = ["Ace", "aCE", "Bob"].map(|nick| net.join(nick));
    assert_eq!(net.farewell(twin), Disconnect::NameInUse("ACE".into()));
    assert_eq!(refusal(&enter(&mut net, "Cat")), Some(Refusal::GAME_FULL));

    let mut net = Net::new(room("_  _", &[("maxClientsPerIP", "1")]));
    let [_, second] = ["Ace", "Bob"].map(|nick| net.join(nick));
    assert!(
        net.farewell(second)
            .to_string()
            .contains("no more than 1 from one address")
    );
}

#[test]
fn a_denied_address_gets_no_answer() {
    let mut net = Net::new(room("_", &[("denyHosts", "192.0.2.0/24")]));
    let ace = net.join("Ace");
    assert_eq!(net.farewell(ace), Disconnect::NoAnswer(SERVER));
}

#[test]
fn an_original_client_whose_echo_is_lost_is_challenged_again() {
    let mut net = Net::new(room("_", &[]));
    enter(&mut net, "Old");
    verify(&mut net, "Old");
    net.strays.clear();
    net.run(2.5);
    let (end, stamp) = last_segment(&net).unwrap();
    acknowledge(&mut net, end, [stamp]);
    assert!(last_segment(&net).unwrap().0 > end, "the map follows");
}

#[test]
fn those_who_come_at_once_for_the_last_base_wait_in_the_queue() {
    for seed in 0..5 {
        let mut net = Net::over(BAD_LINK, seed, room("_", &[]));
        let all = ["Ace", "Bob", "Cat"].map(|nick| net.start(Login::new(nick)));
        net.run(40.0);
        let mut places = all.map(|client| net.clients[client].queue_place());
        places.sort();
        assert_eq!(places, [None, Some(1), Some(2)], "seed {seed}");
        assert_eq!(net.server.summary().people, 1);
    }
}

#[test]
fn a_login_from_a_fresh_socket_is_taken_and_ended_if_it_stalls() {
    let (mut net, dialect) = (
        Net::new(room("_", &[])),
        Dialect::new(Version::OLDEST, None),
    );
    prove(&mut net, "Ghost");
    net.run(41.0);
    let read = |datagram| Downlink::read(datagram, dialect, None).unwrap();
    assert!(matches!(read(&net.strays[0]), Downlink::Stream(segment) if segment.data.len() == 8));
    assert_eq!(
        read(net.strays.last().unwrap()),
        Downlink::Quit("the login took too long".into())
    );
}

#[test]
fn each_end_gives_up_on_a_silent_other() {
    let mut net = Net::new(room("_", &[]));
    let ace = net.join("Ace");
    net.run(60.0);
    net.link.loss = 100;
    net.run(14.0);
    assert_eq!(net.game(ace).players.len(), 1);
    net.run(2.0);
    assert_eq!(net.farewell(ace), Disconnect::Silent);

    net.link.loss = 0;
    assert!(matches!(
        enter(&mut net, "Bob"),
        Answer::Refused {
            refusal: Refusal::GAME_FULL,
            ..
        }
    ));
    net.run(15.0);
    assert!(matches!(enter(&mut net, "Bob"), Answer::Admitted { .. }));
}

#[test]
fn a_server_may_answer_from_another_of_its_addresses() {
    let mut net = Net::new(room("_", &[]));
    let mut client = Client::new(
        net.now,
        stranger(SERVER.port()),
        Net::address(0).port(),
        Login::new("Ace"),
    );
    net.server.handle_datagram(
        net.now,
        Net::address(0),
        &client.poll_transmit().unwrap().datagram,
    );
    net.clients.push(client);
    net.run(1.0);
    assert_eq!(net.game(0).me, PilotId(1));
}

#[test]
fn the_server_stays_up_unless_no_quit_is_off() {
    for (no_quit, stays) in [("yes", true), ("no", false)] {
        let mut net = Net::new(room("_", &[("noQuit", no_quit)]));
        let ace = net.join("Ace");
        net.clients[ace].close(Disconnect::Left);
        net.run(1.0);
        assert_eq!(net.server.poll_timeout().is_some(), stays);
    }
}

#[test]
fn missed_ticks_are_not_made_up() {
    let mut net = Net::new(room("_", &[("FPS", "10")]));
    let after_a_stall = net.now + Duration::from_secs(5);
    net.server.handle_timeout(after_a_stall);
    assert_eq!(
        net.server.poll_timeout(),
        Some(after_a_stall + Duration::from_millis(100))
    );
    net.server
        .handle_timeout(after_a_stall + Duration::from_millis(130));
    assert_eq!(
        net.server.poll_timeout(),
        Some(after_a_stall + Duration::from_millis(200))
    );
}

#[test]
fn the_contact_port_answers_in_the_clients_version() {
    let mut net = Net::new(room("_  _", &[("maxRobots", "1"), ("password", "secret")]));
    let refusal = |reply: Reply| refusal(&reply.answer);
    for (claimed, answered) in [(0x3103, 0x3103), (0x4501, 0x4501), (0x4F15, 0x4501)] {
        let plain = Reply {
            version: Version(answered),
            answer: Answer::Contact(None),
        };
        assert_eq!(ask(&mut net, claimed, Query::Contact), plain);
    }
    assert_eq!(
        refusal(ask(&mut net, 0x3102, Query::Contact)),
        Some(Refusal::VERSION)
    );
    assert_eq!(
        refusal(ask(&mut net, 0x4F15, Query::Status)),
        Some(Refusal::VERSION)
    );
    let order = Query::Owner {
        key: 0,
        order: Order::ToggleLock,
    };
    assert_eq!(
        refusal(ask(&mut net, 0x4501, order)),
        Some(Refusal::NOT_OWNER)
    );

    let Answer::Status(status) = ask(&mut net, 0x3280, Query::Status).answer else {
        panic!("no status")
    };
    assert!(
        status.contains("WORLD ( 22x 11)..: Øya ?\n") && status.contains("PLAYERS ( 1/ 2)..:"),
        "{status}"
    );
    let first_page = ask(&mut net, 0x4501, Query::Options).answer;
    assert!(matches!(first_page, Answer::Options(list) if list.contains(&"mapWidth:22".into())));
}

#[test]
fn a_maps_control_characters_reach_no_terminal() {
    let mut net = Net::new(room(
        "_",
        &[("mapName", "a\u{1b}b"), ("mapAuthor", "c\u{7}d")],
    ));
    for query in [Query::Status, Query::Options] {
        let mut datagram = Vec::new();
        ask(&mut net, 0x4501, query).write(&mut datagram);
        net.strays.push(datagram);
    }
    let texts = net.strays.concat();
    let has = |text: &[u8]| texts.windows(text.len()).any(|window| window == text);
    assert!(has(br"mapName:a\u{1b}b") && !has(b"a\x1bb") && !has(b"c\x07d"));
}

#[test]
fn of_two_namesakes_who_come_at_once_the_second_is_told_so() {
    let link = Link {
        delay_ms: 20,
        ..Link::default()
    };
    let mut net = Net::over(link, 0, room("_  _", &[]));
    let [first, second] = ["Ace"; 2].map(|nick| net.start(Login::new(nick)));
    net.run(2.0);
    assert_eq!(net.game(first).players.len(), 1);
    let told = net.farewell(second).to_string();
    assert!(told.contains("name"), "{told}");
}

#[test]
fn a_newcomer_gets_in_from_the_port_of_a_pilot_who_vanished() {
    let mut net = Net::new(room("_  _  _", &[]));
    let [ace, bob] = ["Ace", "Bob"].map(|nick| net.join(nick));
    net.clients[bob] = Client::new(net.now, SERVER, Net::address(bob).port(), Login::new("Cat"));
    net.run(3.0);
    assert!(net.has_heard(bob, "Welcome"));
    assert!(net.has_heard(ace, "Bob left this world."));
}
