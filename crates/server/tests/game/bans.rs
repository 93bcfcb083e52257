//! `/ban` and `/unban`.

use xpilot_client::{Disconnect, Login};

use crate::link::{Net, SERVER, room};
use crate::operators::ruled;

const BOBS: [u8; 4] = [198, 51, 100, 7];

fn is_kept_out(net: &mut Net, ip: [u8; 4]) -> bool {
    let client = net.join_from(ip, Login::new("Again"));
    net.clients[client].close(Disconnect::Left);
    net.run(0.5);
    net.farewell(client) == Disconnect::NoAnswer(SERVER)
}

#[test]
fn a_pilot_is_banned_by_nick_and_only_operators_learn_the_address() {
    let (mut net, ace) = ruled(room("_  _  _", &[]));
    let (bob, cat) = (net.join_from(BOBS, Login::new("Bob")), net.join("Cat"));
    assert!(net.ask(ace, "/ban").starts_with("Nobody is banned."));
    assert!(net.ask(ace, "/ban bob").contains("198.51.100.7 is banned"));
    let farewell = Disconnect::Ended("you were banned by Ace".into());
    assert_eq!(net.farewell(bob), farewell);
    assert!(is_kept_out(&mut net, BOBS));
    assert!(
        net.ask(ace, "/ban")
            .starts_with("Banned: 198.51.100.7 Bob.")
    );
    for line in ["/ban", "/ban Ace", "/unban Bob"] {
        assert!(net.ask(cat, line).starts_with("Only an operator"), "{line}");
    }
    assert!(net.ask(ace, "/unban BOB").contains("is lifted."));
    assert!(!is_kept_out(&mut net, BOBS));
    assert!(net.has_heard(cat, "Bob was banned by Ace.") && !net.has_heard(cat, "198.51"));
}

#[test]
fn bans_add_up_and_deny_hosts_lifts_none_of_them() {
    let (mut net, ace) = ruled(room("_  _", &[]));
    let bob = net.join_from(BOBS, Login::new("Bob"));
    for line in [
        "/ban 198.51.100.9/24",
        "/ban 203.0.113.5",
        "/set denyHosts 203.0.113.5",
    ] {
        net.ask(ace, line);
    }
    assert!(net.farewell(bob).to_string().contains("banned"));
    let list = net.ask(ace, "/ban");
    assert!(
        list.starts_with("Banned: 203.0.113.5, 198.51.100.0/24."),
        "{list}"
    );
    assert!(list.contains("In denyHosts: 203.0.113.5."), "{list}");
    assert!(
        net.ask(ace, "/unban 203.0.113.5")
            .contains("denyHosts still covers it")
    );
    net.ask(ace, "/set denyHosts \"\"");
    assert!(is_kept_out(&mut net, BOBS) && !is_kept_out(&mut net, [203, 0, 113, 5]));
}

#[test]
fn a_slip_bans_nobody() {
    let (mut net, ace) = ruled(room("_  _  _", &[("maxRobots", "1")]));
    let robot = format!("/ban {}", net.game(ace).players[1].nick);
    let neighbour = net.join("Nextdoor");
    for (line, reply) in [
        ("/ban Ace", "would shut you out"),
        ("/ban Nextdoor", "would shut you out"),
        ("/ban 192.0.2.0/24", "would shut you out"),
        (
            "/set denyHosts 10.0.0.1, 203.0.113.0/2",
            "would shut you out",
        ),
        ("/ban 10.0.0.0/2", "too wide"),
        ("/ban 2001:db8::/6", "too wide"),
        ("/ban 10.0.0.0/33", "not an IP address"),
        ("/ban 10.0.0", "not an IP address"),
        (&robot, "A robot has no address"),
        ("/unban Bob", "There is no ban of Bob"),
    ] {
        let said = net.ask(ace, line);
        assert!(said.contains(reply), "{line}: {said}");
    }
    assert_eq!(net.ask(ace, "/ban"), "Nobody is banned. [*Server reply*]");
    assert_eq!(net.game(neighbour).players.len(), 3);
}

#[test]
fn a_ban_is_lifted_by_a_nick_without_its_accents() {
    let (mut net, ace) = ruled(room("_  _", &[]));
    net.join_from(BOBS, Login::new("Björn"));
    net.ask(ace, "/ban bjorn");
    assert!(net.ask(ace, "/unban bjorn").contains("is lifted."));
}

#[test]
fn no_ban_shuts_out_the_servers_own_machine() {
    let (mut net, ace) = ruled(room("_  _", &[]));
    net.join_from([127, 0, 0, 1], Login::new("Local"));
    for line in ["/ban Local", "/ban 127.0.0.0/8", "/ban ::1"] {
        let said = net.ask(ace, line);
        assert!(said.contains("the server's own machine"), "{line}: {said}");
    }
}

#[test]
fn a_nick_that_begins_with_a_digit_is_not_taken_for_another_pilots_id() {
    let (mut net, ace) = ruled(room("_  _  _", &[]));
    let bob = net.join_from(BOBS, Login::new("Bob"));
    let id = net.game(bob).me.0;
    let said = net.ask(ace, &format!("/ban 00{id}"));
    assert!(said.contains("does not match any player"), "{said}");
    net.join(&format!("{id}Pac"));
    let said = net.ask(ace, &format!("/kick {id}"));
    assert!(said.contains("matches more than one player"), "{said}");
    assert_eq!(net.game(bob).players.len(), 3);
}
