//! The queue, the owner's orders and reports to a metaserver.

use std::net::{Ipv4Addr, SocketAddr};

use xpilot_client::{Disconnect, Login};
use xpilot_pilot::{Key, Meter};
use xpilot_server::Metaserver;
use xpilot_wire::contact::{Answer, Order, Query, Refusal, Reply};

use crate::link::{Net, SERVER, room};
use crate::login::{application, ask_as, ask_from, refusal, stranger};
use crate::maps::with_rooms;
use crate::operators::ruled;
use crate::seats::{join_team, line_up};

pub(crate) fn console() -> SocketAddr {
    (Ipv4Addr::LOCALHOST, 9).into()
}

fn answer(net: &mut Net, from: SocketAddr, query: Query) -> Answer {
    ask_from(net, from, 0x4501, query).pop().unwrap().answer
}

/// With the owner's key as the user name.
pub(crate) fn ask_as_owner(net: &mut Net, from: SocketAddr, query: Query) -> Option<Refusal> {
    let key = net.server.owner_key().clone();
    refusal(&ask_as(key.reveal(), net, from, 0x4501, query)[0].answer)
}

fn order(net: &mut Net, order: Order) -> Option<Refusal> {
    let refusal = ask_as_owner(net, console(), Query::Owner { key: 1, order });
    net.run(0.5);
    refusal
}

#[test]
fn the_queue_is_served_in_order_unless_an_operator_says_otherwise() {
    let (mut net, ace) = ruled(room("_  _", &[]));
    let [bob, cat, dan, eve] = ["Bob", "Cat", "Dan", "Eve"].map(|nick| net.join(nick));
    assert!(
        net.ask(bob, "/queue")
            .starts_with("Waiting: Cat, Dan, Eve.")
    );
    assert!(net.ask(ace, "/advance eve").starts_with("Eve is next"));
    net.run(60.0);
    let places = [cat, dan, eve].map(|client| net.clients[client].queue_place());
    assert_eq!(places, [2, 3, 1].map(Some));
    for (leaver, next) in [(bob, eve), (eve, cat)] {
        net.clients[leaver].close(Disconnect::Left);
        net.run(1.0);
        assert_eq!(net.game(next).players.len(), 2);
    }
    net.clients[dan].close(Disconnect::Left);
    net.run(31.0);
    assert!(net.ask(ace, "/queue").starts_with("Nobody is waiting."));
}

#[test]
fn an_original_client_in_the_queue_is_kept_informed_without_asking() {
    let mut net = Net::new(room("_", &[]));
    let ace = net.join("Ace");
    assert_eq!(
        answer(&mut net, stranger(1), application("Old")),
        Answer::Queued(1)
    );
    let heard = |net: &mut Net| {
        net.run(7.0);
        let datagrams = net.strays.drain(..);
        datagrams
            .map(|it| Reply::read(&it).unwrap().answer)
            .collect::<Vec<_>>()
    };
    assert_eq!(heard(&mut net), [Answer::Queued(1), Answer::Queued(1)]);
    net.clients[ace].close(Disconnect::Left);
    let (news, port) = (heard(&mut net), SERVER.port());
    let calls = news.iter().filter(|it| **it == Answer::Admitted { port });
    assert!(calls.count() > 2, "{news:?}");
}

#[test]
fn the_queue_has_an_end() {
    let mut net = Net::new(room("_", &[]));
    net.join("Ace");
    let mut waiting_from = |machine: u8| {
        let is_queued = |n: &u8| {
            let login = Login::new(format!("P{machine} {n}"));
            let client = net.join_from([203, 0, 113, machine], login);
            net.clients[client].queue_place().is_some()
        };
        (0..10).filter(is_queued).count()
    };
    assert_eq!([1, 2, 3].map(&mut waiting_from), [8, 8, 4]);
    let late = net.join("Bob");
    assert_eq!(net.farewell(late), Disconnect::GameFull);
    let old = answer(&mut net, stranger(1), application("Old"));
    assert_eq!(refusal(&old), Some(Refusal::GAME_FULL));
}

#[test]
fn a_paused_pilot_makes_way_for_one_who_waits() {
    let mut net = Net::new(room("_", &[]));
    let [ace, bob] = ["Ace", "Bob"].map(|nick| net.join(nick));
    net.tap(ace, Key::Pause);
    net.run(1.0);
    assert!(
        net.farewell(ace)
            .to_string()
            .contains("paused while others waited")
    );
    assert_eq!(net.game(bob).players.len(), 1);
}

#[test]
fn the_owner_is_on_loopback_and_has_the_key() {
    let mut net = Net::new(room("_", &[]));
    let lock = Query::Owner {
        key: 1,
        order: Order::ToggleLock,
    };
    for query in [Query::Credentials, lock.clone()] {
        let keyless = refusal(&answer(&mut net, console(), query.clone()));
        let far = ask_as_owner(&mut net, stranger(1), query);
        assert_eq!([keyless, far], [Some(Refusal::NOT_OWNER); 2]);
    }
    assert!(!net.server.summary().is_locked);
    let as_a_pilot = ask_as_owner(&mut net, console(), application("Boss"));
    assert_eq!(as_a_pilot, Some(Refusal::INVALID));
    for query in [Query::Credentials, lock] {
        assert_eq!(ask_as_owner(&mut net, console(), query), None);
    }
    assert!(net.server.summary().is_locked);
}

#[test]
fn the_owner_speaks_tunes_and_kicks() {
    let mut net = Net::new(room(
        "_  _  _  _",
        &[("minRobots", "2"), ("maxRobots", "2")],
    ));
    let ace = net.join("Ace");
    let set = |text: &str| Order::SetOption(text.into());
    for (wish, refusal) in [
        (Order::Message("back \u{1b}soon".into()), None),
        (Order::MaxRobots(1), None),
        (set("shotSpeed:3"), None),
        (set("shotSpeed"), Some(Refusal::INVALID)),
        (set("shotSpeed:fast"), Some(Refusal::INVALID)),
        (set("warp:9"), Some(Refusal::NO_SUCH_OPTION)),
        (set("FPS:9"), Some(Refusal::FIXED_OPTION)),
        (Order::Kick("Bob".into()), Some(Refusal::NO_SUCH_PLAYER)),
        (Order::Kick("pilot".into()), Some(Refusal::NO_SUCH_PLAYER)),
    ] {
        assert_eq!(order(&mut net, wish.clone()), refusal, "{wish:?}");
    }
    assert!(net.has_heard(ace, r"back \u{1b}soon [*Server owner*]"));
    assert_eq!(line_up(&net, ace), "P R");
    assert!(net.ask(ace, "/get shotSpeed").contains("is 3."));
    order(&mut net, Order::Kick("ACE".into()));
    assert!(
        net.farewell(ace)
            .to_string()
            .contains("kicked out by the owner")
    );
}

#[test]
fn a_shutdown_counts_down_and_can_be_called_off() {
    let mut net = Net::new(room("_", &[]));
    let ace = net.join("Ace");
    let shutdown = |seconds| Order::Shutdown {
        seconds,
        reason: "new disk".into(),
    };
    for seconds in [i32::MAX, 5] {
        order(&mut net, shutdown(seconds));
    }
    assert_eq!(net.game(ace).view.hud.countdowns[0].meter, Meter::Shutdown);
    let status = answer(&mut net, stranger(1), Query::Status);
    assert!(matches!(status, Answer::Status(text) if text.contains(": shutting down\n")));
    order(&mut net, shutdown(0));
    net.run(10.0);
    assert!(net.has_heard(ace, "called off"));
    order(&mut net, shutdown(5));
    net.run(5.0);
    assert_eq!(net.farewell(ace), Disconnect::Ended("new disk".into()));
    assert_eq!(net.server.poll_timeout(), None);
}

#[test]
fn a_shutdown_keeps_its_time_when_the_next_map_is_faster() {
    let (mut net, ace) = ruled(with_rooms(room("_", &[("stepsPerTick", "4")])));
    let (seconds, reason) = (20, String::new());
    order(&mut net, Order::Shutdown { seconds, reason });
    net.clients[ace].talk("/map cell");
    net.run(19.0);
    assert_eq!(net.server.summary().fps, 20);
    assert!(net.server.poll_timeout().is_some());
    net.run(1.0);
    assert_eq!(net.server.poll_timeout(), None);
}

#[test]
fn a_metaserver_hears_of_changes_and_of_the_end() {
    let mut config = room("1  1  2", &[("teamPlay", "yes"), ("mapName", "A:\nadd B")]);
    config.metaserver = Some(Metaserver {
        address: stranger(Metaserver::USUAL_PORT),
        public_host: "games.example".into(),
    });
    let mut net = Net::new(config);
    join_team(&mut net, "A,b=c", 1);
    net.run(179.0);
    assert_eq!(net.strays.len(), 2);
    let expected = concat!(
        "add server games.example\nadd users 1\nadd version ",
        env!("CARGO_PKG_VERSION"),
        "\nadd map A_ add B\nadd sizeMap  22x 11\nadd author nobody\nadd bases 3\nadd fps 14\n",
        "add port 15345\nadd mode ok\nadd teams 2\nadd free 1=1,2=1\nadd timing 0\nadd stime 5\n",
        "add queue 0\nadd sound no\nadd players A_b_c=pilot@hidden{1}\nadd status SERVER VERSION"
    );
    let report = String::from_utf8_lossy(&net.strays[1]);
    assert!(
        report.starts_with(expected) && report.ends_with('\0'),
        "{report}"
    );
    net.run(10.0);
    net.server.stop();
    net.run(0.0);
    assert_eq!(net.strays[3..], [b"server games.example\nremove\0"]);
}

#[test]
fn unasked_a_server_sends_nothing_to_anyone() {
    let mut net = Net::new(room("_", &[]));
    net.join_as(Login::new("Ace"));
    net.run(200.0);
    net.server.stop();
    net.run(0.0);
    assert!(net.strays.is_empty());
}

#[test]
fn the_status_gives_the_rate_of_frames_and_any_finer_pace() {
    let ng = [("gameSpeed", "12.5"), ("FPS", "50")];
    for (options, line) in [
        (&[][..], ": 14 fps\n"),
        (&ng, ": 13 fps (gameSpeed 12.5, stepsPerTick 4)\n"),
    ] {
        let mut net = Net::new(room("_", options));
        let status = answer(&mut net, stranger(1), Query::Status);
        assert!(
            matches!(&status, Answer::Status(text) if text.contains(line)),
            "{status:?}"
        );
    }
}
