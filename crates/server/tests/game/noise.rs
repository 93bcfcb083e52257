//! Garbage, in every state of a connection.

use proptest::prelude::*;
use xpilot_client::{Disconnect, Login};
use xpilot_pilot::Key;

use crate::link::{Link, Net, SERVER, room};

#[test]
fn an_undefined_packet_ends_only_its_own_connection() {
    let mut net = Net::new(room("_  _", &[]));
    let [ace, bob] = ["Ace", "Bob"].map(|nick| net.join(nick));
    net.server
        .handle_datagram(net.now, Net::address(bob), &[200]);
    net.run(1.0);
    assert_eq!(
        net.farewell(bob),
        Disconnect::Ended("undefined packet 200".into())
    );
    assert!(net.has_heard(ace, "Bob left this world."));
}

/// Starts with a likely type byte, and has the small numbers that make lengths and strings work.
fn garbage() -> impl Strategy<Value = Vec<u8>> {
    let rest = prop::collection::vec(prop_oneof![0..3_u8, any::<u8>()], 0..40);
    (0..82_u8, rest).prop_map(|(code, rest)| [&[code], &rest[..]].concat())
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(150))]

    #[test]
    fn garbage_in_one_connection_leaves_the_other_playing(
        steps in prop::collection::vec((0.0..0.1_f32, garbage(), garbage()), 1..30),
    ) {
        let mut net = Net::over(Link { delay_ms: 30, ..Link::default() }, 0, room("_  #  _", &[]));
        let (ace, bob) = (net.join("Ace"), net.start(Login::new("Bob")));
        for (pause, up, down) in steps {
            net.run(pause);
            net.server.handle_datagram(net.now, Net::address(bob), &up);
            net.clients[bob].handle_datagram(net.now, SERVER, &down);
        }
        let tick = net.game(ace).view.tick;
        net.run(0.5);
        prop_assert!(net.game(ace).view.tick > tick);
    }

    #[test]
    fn a_link_that_damages_datagrams_leaves_the_server_fit(seed: u64) {
        let link = Link { damage: 10, duplication: 10, jitter_ms: 100, ..Link::default() };
        let mut net = Net::over(link, seed, room("_ _ r # _ _ _ _ _ _", &[]));
        for nick in ["Ace", "Bob"] {
            let pilot = net.start(Login::new(nick));
            net.hold(pilot, &[Key::Thrust, Key::FireShot, Key::TurnLeft]);
            net.clients[pilot].talk("hello");
        }
        net.run(3.0);
        net.link = Link::default();
        let cat = net.join("Cat");
        prop_assert!(net.has_heard(cat, "Welcome"));
    }
}
