//! A link as bad as any that is still worth playing on.

use xpilot_client::Login;

use crate::link::{Link, Net, room};

const LINK: Link = Link {
    loss: 30,
    duplication: 30,
    damage: 0,
    delay_ms: 300,
    jitter_ms: 300,
};

#[test]
fn two_who_log_in_and_talk_at_once_hear_every_line_exactly_once() {
    let nicks = ["Ace", "Bob"];
    let lines = |nick| (0..15).map(move |n| format!("{nick} says {n}"));
    for seed in 0..20 {
        let mut net = Net::over(LINK, seed, room("_  _", &[]));
        let pilots = nicks.map(|nick| net.start(Login::new(nick)));
        net.run(40.0);
        for (pilot, nick) in pilots.into_iter().zip(nicks) {
            lines(nick).for_each(|line| net.clients[pilot].talk(&line));
        }
        net.run(60.0);
        for heard in pilots.map(|pilot| net.messages(pilot)) {
            for nick in nicks {
                let signature = format!(" [{nick}]");
                let said = heard
                    .iter()
                    .filter_map(|line| line.strip_suffix(&signature));
                assert!(said.eq(lines(nick)), "seed {seed}: {heard:#?}");
            }
        }
    }
}
