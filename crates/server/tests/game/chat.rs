//! Talking.

use xpilot_client::{Disconnect, Login};
use xpilot_wire::names;

use crate::link::{Net, config, room};
use crate::login::BAD_LINK;
use crate::seats::join_team;

/// What Ace and Alf of team 1, and Bob of team 2, hear when Ace says `line`.
fn heard(line: &str) -> [String; 3] {
    heard_after(|net| net.clients[0].talk(line))
}

fn heard_after(say: impl FnOnce(&mut Net)) -> [String; 3] {
    let mut net = Net::new(room("1  1  2", &[("teamPlay", "yes")]));
    let pilots =
        [("Ace", 1), ("Alf", 1), ("Bob", 2)].map(|(nick, team)| join_team(&mut net, nick, team));
    let before = pilots.map(|pilot| net.messages(pilot).len());
    say(&mut net);
    net.run(1.0);
    pilots.map(|pilot| net.messages(pilot)[before[pilot]..].join("|"))
}

#[test]
fn a_line_reaches_whom_it_names() {
    assert_eq!(heard("hej på 星 :-)"), ["hej på 星 :-) [Ace]"; 3]);
    assert_eq!(heard("1: go"), [" go [Ace]:[1]", " go [Ace]:[1]", ""]);
    assert_eq!(heard("2: boo"), [" boo [Ace]:[2]", "", " boo [Ace]:[2]"]);
    assert_eq!(
        heard("b:psst"),
        ["psst [Ace]:[Bob]", "", "psst [Ace]:[Bob]"]
    );
}

#[test]
fn a_colon_sends_no_line_astray_from_our_client_or_an_original() {
    for line in ["see you at 5:30", "nice shot :D", "2:0 for you"] {
        let everyone = [(); 3].map(|()| format!("{line} [Ace]"));
        assert_eq!(heard(line), everyone);
        assert_eq!(
            heard_after(|net| _ = net.ask_as_original(0, line)),
            everyone
        );
    }
    let (line, private) = ("Bob:(secret)", "(secret) [Ace]:[Bob]");
    assert_eq!(heard(line), [private, "", private]);
    let from_original = heard_after(|net| _ = net.ask_as_original(0, line));
    assert_eq!(from_original, [private, "", private]);
}

#[test]
fn a_line_that_only_looks_private_can_be_told_to_everyone() {
    let heard = heard_after(|net| net.clients[0].tell_everyone("note: hello"));
    assert_eq!(heard, ["note: hello [Ace]"; 3]);
}

#[test]
fn a_long_line_with_a_late_colon_arrives_whole() {
    let line = format!("{}and now: {}end", "word ".repeat(30), "more ".repeat(60));
    let [.., bob] = heard(&line);
    assert_eq!(bob.replace(" [Ace]|", " "), format!("{line} [Ace]"));
}

#[test]
fn only_the_sender_hears_of_a_line_that_goes_nowhere() {
    for (line, reply) in [
        ("7: hi", "Message not sent, nobody is in team 7!"),
        ("a: hi", "Message not sent, a matches more than one player!"),
        (
            "zed: hi",
            "Message not sent, zed does not match any player!",
        ),
        (
            "/shout secret",
            "This server has no command /shout; /help lists those it has. [*Server reply*]",
        ),
        (
            "God: hi",
            "Message not sent, this server takes no messages for its host!",
        ),
    ] {
        assert_eq!(heard(line), [reply, "", ""]);
    }
}

#[test]
fn control_characters_stay_text_and_cannot_push_out_the_senders_name() {
    let [.., bob] = heard_after(|net| _ = net.ask_as_original(0, &"\u{1b}".repeat(79)));
    assert!(
        bob.starts_with(r"\u{1b}") && bob.ends_with(" [Ace]"),
        "{bob}"
    );
}

#[test]
fn every_line_arrives_once_and_in_order_over_a_bad_link() {
    for seed in 0..5 {
        let mut net = Net::over(BAD_LINK, seed, room("_  _", &[]));
        let [ace, bob] = ["Ace", "Bob"].map(|nick| net.join(nick));
        for n in 0..20 {
            net.clients[ace].talk(&format!("line {n}"));
        }
        net.run(60.0);
        let expected: Vec<_> = (0..20).map(|n| format!("line {n} [Ace]")).collect();
        assert_eq!(net.messages(bob)[1..], expected);
    }
}

#[test]
fn a_flood_of_chat_is_slowed_and_none_is_lost() {
    let mut net = Net::new(room("_  _", &[]));
    let [ace, bob] = ["Ace", "Bob"].map(|nick| net.join(nick));
    for n in 0..40 {
        net.clients[ace].talk(&format!("line {n}"));
    }
    net.run(3.0);
    assert!(net.has_heard(bob, "line 10 ") && !net.has_heard(bob, "line 16 "));
    net.run(15.0);
    assert_eq!(net.messages(bob).len(), 1 + 40);
}

#[test]
fn a_crowd_that_talks_faster_than_the_stream_does_not_bury_the_news() {
    let mut net = Net::new(config(&"_ ".repeat(32), &[]));
    let crowd: Vec<_> = (0..32)
        .map(|n| net.start(Login::new(format!("P{n}"))))
        .collect();
    for &pilot in &crowd {
        net.clients[pilot].talk(&"🚀".repeat(4000));
    }
    net.run(15.0);
    net.clients[31].close(Disconnect::Left);
    net.run(2.0);
    assert_eq!(net.game(0).players.len(), 31);
}

#[test]
fn a_nick_with_no_spelling_in_ascii_does_not_catch_the_lines_of_others() {
    let has_none = |c: &char| {
        names::nick(&c.to_string()) == c.to_string() && names::fold(&c.to_string()).is_empty()
    };
    let nick = ('\u{400}'..)
        .take(0x4000)
        .find(has_none)
        .unwrap()
        .to_string();
    let mut net = Net::new(room("_  _  _", &[]));
    let [ace, bob, _] = ["Ace", "Bob", &nick].map(|nick| net.join(nick));
    net.ask(ace, ":) well done");
    assert!(net.has_heard(bob, ":) well done [Ace]"), "{nick}");
    let said = net.ask(ace, &format!("{nick}: psst"));
    assert!(said.ends_with(&format!(":[{nick}]")), "{said}");
}
