//! What pilots are called, and who may learn their logins.

use xpilot_client::{Disconnect, Login};
use xpilot_pilot::Key;
use xpilot_server::Metaserver;
use xpilot_wire::contact::{Answer, Query, Reply, Request};
use xpilot_wire::{Extensions, Version};

use crate::link::{Net, room};
use crate::login::stranger;
use crate::original::Original;
use crate::recording;

fn status(net: &mut Net, greeting: Option<Extensions>) -> String {
    let request = Request {
        version: Version::NEWEST,
        user: "pilot".into(),
        port: 1,
        query: Query::Status,
        greeting,
    };
    let mut datagram = Vec::new();
    request.write(&mut datagram);
    net.server.handle_datagram(net.now, stranger(1), &datagram);
    net.run(0.0);
    match Reply::read(net.strays.last().unwrap()).unwrap().answer {
        Answer::Utf8Status(text) if greeting.is_some() => text,
        Answer::Status(text) if greeting.is_none() => text,
        other => panic!("{other:?}"),
    }
}

#[test]
fn only_the_log_has_an_original_s_login_and_machine() {
    let mut config = room("_  _  _", &[]);
    config.metaserver = Some(Metaserver {
        address: stranger(5500),
        public_host: "game.example.org".into(),
    });
    let mut net = recording::recorded(config);
    net.overheard = Some(Vec::new());
    let ace = net.join("Ace");
    Original::join(&mut net, 11, "Maverick", "pmitchell").unwrap();
    // One that was given no name goes by its login.
    let mut unnamed = Original::join(&mut net, 12, "Jsmith", "jsmith").unwrap();
    unnamed.say(&mut net, "hello");
    unnamed.run(&mut net, 6.0);

    // It finds itself by the nick that it sent, and then learns what the others call it.
    let [as_sent, as_known, ..] = unnamed.players()[..] else {
        panic!()
    };
    assert_eq!((&*as_sent.nick, as_sent.id), ("Jsmith", as_known.id));
    assert!(unnamed.has_heard(&format!("others know you as {}.", as_known.nick)));
    assert!(net.has_heard(ace, &format!("hello [{}]", as_known.nick)));
    let row = net.row(ace, "Maverick");
    assert_eq!([row.user, row.host], ["pilot", "hidden"]);
    assert!(status(&mut net, None).contains("pilot@hidden"));
    assert!(net.strays.iter().any(|it| it.starts_with(b"add server")));

    let sent = String::from_utf8_lossy(&net.overheard.take().unwrap().concat()).to_lowercase();
    let file = recording::layout::unpack(&recording::file(&mut net)).concat();
    let kept = format!(
        "{}{:?}",
        String::from_utf8_lossy(&file),
        net.server.summary().players
    );
    let log = crate::log::written();
    for (secret, times_sent) in [("pmitchell", 0), ("desk7", 0), ("jsmith", 1)] {
        assert_eq!(sent.matches(secret).count(), times_sent, "{secret}");
        assert!(!kept.to_lowercase().contains(secret), "{secret}");
        assert!(log.contains(secret), "{secret}");
    }
}

#[test]
fn an_original_chooses_a_name_by_command_and_may_choose_its_login() {
    let mut net = Net::new(room("_  _", &[]));
    let ace = net.join("Ace");
    let mut bob = Original::join(&mut net, 11, "Bob", "bob").unwrap();
    bob.say(&mut net, "/name Bob");
    let (sequence, keys) = (1, [Key::Pause].into_iter().collect());
    bob.send(
        &mut net,
        &xpilot_wire::ClientPacket::Keyboard { sequence, keys },
    );
    bob.run(&mut net, 1.0);
    assert_eq!(net.row(ace, "Bob").id, bob.players()[0].id);
    assert_eq!(bob.players().last().unwrap().nick, "Bob");
}

#[test]
fn our_programs_keep_a_name_and_old_ones_get_it_in_ascii() {
    let mut net = Net::new(room("_  _  _  _  _", &[]));
    let pilots = ["Björn", "Женя", "007", "2Pac"].map(|nick| (net.join(nick), nick));
    let mut old = Original::join(&mut net, 11, "Old", "x").unwrap();
    for (client, nick) in pilots {
        assert_eq!(net.row(pilots[0].0, nick).id, net.game(client).me);
        assert!(status(&mut net, Some(Extensions::UTF8)).contains(&format!(" {nick} ")));
        net.ask(client, "på ny");
    }
    old.run(&mut net, 1.0);
    for plain in ["Bjorn", "Zhenia", "007", "2Pac"] {
        assert!(old.players().iter().any(|it| it.nick == plain), "{plain}");
        assert!(old.has_heard(&format!("på ny [{plain}]")), "{plain}");
        assert!(status(&mut net, None).contains(&format!(" {plain} ")));
    }
    old.say(&mut net, "Bjorn: psst");
    assert!(net.has_heard(pilots[0].0, "psst [Old]:[Björn]"));
}

#[test]
fn a_name_that_could_pass_for_another_is_in_use_or_gets_a_number() {
    let mut net = Net::new(room("_  _  _  _", &[]));
    net.join("Björn");
    for nick in ["Bjorn", "BJÖRN", "Вjörn", "Björ\u{200b}n\u{202e}"] {
        let double = net.join(nick);
        assert!(
            matches!(net.farewell(double), Disconnect::NameInUse(_)),
            "{nick}"
        );
    }
    for nick in ["Björn2", "Björn3"] {
        let mut login = Login::new("Björn");
        login.takes_a_number = true;
        let twin = net.join_as(login);
        assert_eq!(net.row(twin, nick).id, net.game(twin).me);
    }
}
