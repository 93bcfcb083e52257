//! Who may see which of the host's options.

use xpilot_formats::options::{self, Spec};
use xpilot_wire::contact::{Answer, Query};

use crate::link::room;
use crate::login::{ask_from, stranger};
use crate::operators::ruled;

/// The host's options that anyone may see. Add one here only if it tells nothing of the machine, its
/// files, its network or a person, and update "Who can see what" in `docs/hosting.md`.
const PUBLIC: [&str; 16] = [
    "mapRotation",
    "contactPort",
    "maxClientsPerIP",
    "maxSpectators",
    "strictShipShapes",
    "idleRun",
    "noQuit",
    "logRobots",
    "ignore20MaxFPS",
    "reportToMetaServer",
    "publicHost",
    "searchDomainForXPilot",
    "pLockServer",
    "timerResolution",
    "clientPortStart",
    "clientPortEnd",
];

#[test]
fn a_hosts_option_is_private_unless_it_is_declared_public() {
    let (mut net, _) = ruled(room("_  _", &[]));
    let bob = net.join("Bob");
    let pages = ask_from(&mut net, stranger(1), 0x4501, Query::Options);
    let list: Vec<_> = (pages.into_iter())
        .flat_map(|reply| match reply.answer {
            Answer::Options(entries) => entries,
            other => panic!("{other:?}"),
        })
        .collect();
    let hosts = options::all().iter().filter(|spec| !spec.is_rule());
    for name in hosts.map(Spec::name) {
        let is_listed = list.iter().any(|it| it.starts_with(&format!("{name}:")));
        let is_told = (net.ask(bob, &format!("/get {name}"))).starts_with("The value");
        assert_eq!([is_listed, is_told], [PUBLIC.contains(&name); 2], "{name}");
    }
}

#[test]
fn nobody_else_hears_that_a_private_option_is_set() {
    let (mut net, ace) = ruled(room("_  _", &[]));
    let bob = net.join("Bob");
    let before = net.messages(bob);
    for spec in options::all() {
        if !spec.is_rule() && spec.is_tunable() && !PUBLIC.contains(&spec.name()) {
            let said = net.ask(ace, &format!("/set {} 203.0.113.7", spec.name()));
            assert!(said.contains("is set."), "{said}");
        }
    }
    assert!(net.has_heard(ace, "denyHosts is set."));
    assert_eq!(net.messages(bob), before);
}
