//! `/ally`, and the marks in the score list.

use crate::link::{Net, room};

const NICKS: [&str; 3] = ["Ace", "Bob", "Cat"];

fn three_pilots(options: &[(&str, &str)]) -> Net {
    let mut net = Net::new(room("_  _  _  _", options));
    for nick in NICKS {
        net.join(nick);
    }
    net
}

/// What a client shows for each pilot: the number or `-`, and `+` for an ally.
fn marks(net: &Net, client: usize) -> String {
    let mark = |nick| {
        let standing = net.row(client, nick).standing;
        let number = standing
            .alliance
            .map_or("-".to_owned(), |number| number.to_string());
        number + if standing.allied { "+" } else { "" }
    };
    NICKS.map(mark).join(" ")
}

#[test]
fn a_secret_alliance_is_known_to_its_members_alone() {
    let mut net = three_pilots(&[]);
    let before = net.messages(2);
    assert_eq!(
        net.ask(0, "/ally invite b"),
        " < You have invited Bob to be your ally >"
    );
    assert!(net.has_heard(1, " < Ace invites you"));
    assert_eq!(
        net.ask(1, "/al li"),
        "You are invited by: Ace. [*Server reply*]"
    );
    assert_eq!(
        net.ask(1, "/ally a"),
        " < Ace and Bob are now together in your alliance >"
    );
    assert_eq!(
        [0, 1, 2].map(|client| marks(&net, client)),
        ["-+ -+ -", "-+ -+ -", "- - -"]
    );
    assert_eq!(
        net.game(0)
            .view
            .ships
            .iter()
            .filter(|ship| ship.friend)
            .count(),
        1
    );
    assert_eq!(net.messages(2), before);
    assert_eq!(
        net.ask(2, "/ally list"),
        "You are in no alliance. [*Server reply*]"
    );

    net.ask(2, "/ally invite Ace");
    net.ask(0, "/ally invite Cat");
    assert_eq!(marks(&net, 2), "-+ -+ -+");
    assert_eq!(
        net.ask(2, "/ally list"),
        "Your alliance: Ace, Bob and Cat. [*Server reply*]"
    );
    assert_eq!(net.ask(0, "/ally leave"), " < Ace has left your alliance >");
    assert_eq!(
        [0, 1].map(|client| marks(&net, client)),
        ["- - -", "- -+ -+"]
    );
    net.ask(1, "/ally leave");
    assert!(net.has_heard(2, "Only Cat remained"));
    assert_eq!(marks(&net, 2), "- - -");
}

#[test]
fn an_announced_alliance_is_known_to_all_and_to_newcomers() {
    let mut net = three_pilots(&[("announceAlliances", "yes")]);
    let bobs_id = net.game(1).me;
    net.ask(0, &format!("/ally invite {bobs_id}"));
    net.ask(1, "/ally accept Ace");
    assert!(net.has_heard(2, "Ace and Bob are now together in alliance 0"));
    let dan = net.join("Dan");
    assert_eq!(
        [0, 2, dan].map(|client| marks(&net, client)),
        ["0+ 0+ -", "0 0 -", "0 0 -"]
    );
    assert_eq!(
        net.ask(dan, "/ally list"),
        "Alliance 0: Ace and Bob. [*Server reply*]"
    );
    assert!(
        net.ask(0, "/ally invite Bob")
            .starts_with("Bob is your ally already.")
    );
}

#[test]
fn invitations_can_be_refused_and_taken_back() {
    let mut net = three_pilots(&[]);
    net.ask(0, "/ally invite Cat");
    net.ask(1, "/ally invite Cat");
    net.ask(2, "/ally refuse");
    assert!(net.has_heard(0, "Cat has refused") && net.has_heard(1, "Cat has refused"));
    net.ask(0, "/ally invite Bob");
    net.ask(0, "/ally cancel");
    assert!(net.has_heard(1, "Ace has taken back the invitation"));
    assert_eq!(marks(&net, 0), "- - -");
}

#[test]
fn every_mistake_gets_a_reply() {
    let mut net = three_pilots(&[]);
    for (line, reply) in [
        ("/ally", "Say /ally invite NICK"),
        ("/ally l", "Say /ally invite NICK"),
        ("/ally invite", "Say /ally invite NICK"),
        ("/ally invite Ace", "You cannot invite yourself."),
        ("/ally invite Zed", "Zed does not match any player."),
        ("/ally accept", "Nobody has invited you."),
        ("/ally refuse Bob", "Bob has not invited you."),
        ("/ally cancel", "You have not invited anyone."),
        ("/ally leave", "You are in no alliance."),
    ] {
        assert!(net.ask(0, line).starts_with(reply), "{line}");
    }
    for options in [("allowAlliances", "no"), ("teamPlay", "yes")] {
        assert!(
            three_pilots(&[options])
                .ask(0, "/ally invite Bob")
                .starts_with("There are no alliances")
        );
    }
}

#[test]
fn a_request_that_another_of_the_same_step_has_overtaken_gets_a_reply() {
    let mut net = Net::new(room("_  _", &[]));
    net.join("Ace");
    let mut old = crate::original::Original::join(&mut net, 1, "Old", "someone").unwrap();
    old.say(&mut net, "/ally invite Ace");
    for sequence in [2, 3] {
        let text = "/ally cancel".to_owned();
        old.send(
            &mut net,
            &xpilot_wire::ClientPacket::Talk { sequence, text },
        );
    }
    old.run(&mut net, 0.5);
    assert!(old.has_heard("You have taken back your invitation to Ace"));
    assert!(old.has_heard("Nothing was done: there is no such invitation"));
}
