//! Only a secret puts anyone in charge, and no secret is ever sent or passed on.

use std::net::Ipv4Addr;
use std::time::Instant;

use xpilot_client::{Client, Login, OwnerKey};
use xpilot_pilot::Key;
use xpilot_server::Opponents;
use xpilot_wire::contact::{Answer, Reply};
use xpilot_wire::{Extensions, Version};

use crate::link::{Net, SERVER, room};
use crate::login::BAD_LINK;
use crate::operators::{is_operator, owner, ruled};

fn with_password(password: &str) -> Net {
    let mut config = room("_  _  _  _", &[]);
    config.host.password = password.to_owned();
    Net::new(config)
}

pub(crate) fn was_on_the_wire(net: &Net, text: &str) -> bool {
    let has_it = |datagram: &Vec<u8>| datagram.windows(text.len()).any(|it| it == text.as_bytes());
    net.overheard.iter().flatten().any(has_it)
}

#[test]
fn no_password_or_key_crosses_the_network() {
    let mut net = with_password("club#42");
    net.overheard = Some(Vec::new());
    let (ace, boss) = (net.join("Ace"), owner(&mut net, "Boss"));
    for line in [
        " /password club#42",
        "/pasword club#42",
        "\\password club#42",
    ] {
        assert!(net.ask(ace, line).contains("operator now"), "{line}");
    }
    assert!(net.ask(ace, "/set password: first-eel").contains("is set"));
    assert!(
        net.ask(ace, "/set pasword second-eel")
            .contains("no option")
    );
    assert!(net.ask(boss, "/s password third-eel").contains("is set"));
    net.ask(ace, "an open line");
    assert!(was_on_the_wire(&net, "an open line"));
    let key = net.server.owner_key().reveal().to_owned();
    for secret in ["club", "-eel", &key] {
        assert!(!was_on_the_wire(&net, secret), "{secret}");
    }
}

#[test]
fn a_long_password_is_taken_whole_over_a_bad_link() {
    let password = "ö".repeat(200);
    let mut net = with_password(&password);
    net.link = BAD_LINK;
    let [ace, bob] = ["Ace", "Bob"].map(|nick| net.join(nick));
    net.clients[ace].talk(&format!("/password {password}"));
    net.clients[bob].talk(&format!("/password {}", "ö".repeat(199)));
    net.run_until_heard(ace, "operator now", 30);
    net.run_until_heard(bob, "not the password", 30);
}

#[test]
fn an_original_clients_password_reaches_nobody_else() {
    let mut net = with_password("club#42");
    let [old, bob] = ["Old", "Bob"].map(|nick| net.join(nick));
    for line in [
        " /password club#42",
        "/pasword club#42",
        "7password club#42",
    ] {
        assert!(net.ask_as_original(old, line).contains("operator now"));
    }
    net.ask_as_original(old, "/set password=eel");
    assert!(net.has_heard(old, "password is set"));
    for secret in ["club", "eel"] {
        assert!(!net.has_heard(old, secret) && !net.has_heard(bob, secret));
    }
}

#[test]
fn a_new_password_ends_the_power_that_the_old_one_gave() {
    let mut net = with_password("old");
    let [ace, bob] = ["Ace", "Bob"].map(|nick| net.join(nick));
    let boss = owner(&mut net, "Boss");
    for pilot in [ace, bob] {
        net.ask(pilot, "/password old");
    }
    net.ask(ace, "/set password new");
    assert!(net.has_heard(bob, "no longer an operator"));
    let ranks = [ace, bob, boss].map(|pilot| is_operator(&mut net, pilot));
    assert_eq!(ranks, [true, false, true]);
    net.ask(boss, "/set password newer");
    assert!(!is_operator(&mut net, ace));
    assert!(net.ask(bob, "/password newer").contains("operator now"));
}

#[test]
fn being_first_and_on_the_servers_machine_gives_no_power() {
    let mut config = room("_  _  _", &[]);
    config.opponents = Some(Opponents::Exactly(0));
    let mut net = Net::new(config);
    let eve = net.join_from(Ipv4Addr::LOCALHOST, Login::new("Eve"));
    let mut stale = Login::new("Mal");
    stale.owner_key = Some(OwnerKey::random());
    let mal = net.join_from(Ipv4Addr::LOCALHOST, stale);
    let boss = owner(&mut net, "Boss");
    let ranks = [eve, mal, boss].map(|pilot| is_operator(&mut net, pilot));
    assert_eq!(ranks, [false, false, true]);
}

#[test]
fn only_an_operator_watches_a_foe_where_the_map_forbids_it() {
    for (line, watches) in [("/password sword fish", true), ("hello", false)] {
        let (mut net, ace) = ruled(room("_        _", &[]));
        let eve = net.join_from(Ipv4Addr::LOCALHOST, Login::new("Eve"));
        net.ask(eve, line);
        net.tap(eve, Key::Pause);
        net.tap(eve, Key::LockClose);
        let [ace, eve] = [ace, eve].map(|client| net.game(client).view.centre);
        assert_eq!(ace == eve, watches);
    }
}

#[test]
fn a_user_name_never_stands_for_a_nick() {
    let (mut net, ace) = ruled(room("_  _  _", &[]));
    let mut login = Login::new("Eve");
    login.user = "bob".to_owned();
    let eve = net.join_as(login);
    assert!(net.ask(ace, "Bob: secret").contains("does not match"));
    assert!(
        net.ask_as_original(ace, "Bob: secret")
            .contains("does not match")
    );
    assert!(
        net.ask_as_original(ace, "/kick Bob")
            .contains("does not match")
    );
    assert!(!net.has_heard(eve, "secret"));
}

#[test]
fn a_slip_in_setting_the_password_can_be_put_right() {
    for slip in [
        "/set pasword eel",
        "/set passwordFileName eel",
        "/sett password eel",
        "/sx password eel",
    ] {
        let (mut net, ace) = ruled(room("_  _", &[]));
        net.ask(ace, slip);
        let said = net.ask(ace, "/set password cod");
        assert!(said.starts_with("password is set."), "{slip}: {said}");
    }
}

#[test]
fn the_owners_client_follows_no_answer_from_another_address() {
    let (version, answer) = (Version::NEWEST, Answer::Contact(Some(Extensions::all())));
    let (other, mut reply) = (([192, 0, 2, 66], SERVER.port()).into(), Vec::new());
    Reply { version, answer }.write(&mut reply);
    for (key, follows) in [(None, true), (Some(OwnerKey::random()), false)] {
        let (now, mut login) = (Instant::now(), Login::new("Boss"));
        login.owner_key = key;
        let mut client = Client::new(now, SERVER, 1, login);
        client.handle_datagram(now, other, &reply);
        let mut sent = std::iter::from_fn(|| client.poll_transmit());
        assert_eq!(sent.any(|it| it.to == other), follows);
    }
}
