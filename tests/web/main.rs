//! The gateway, as visitors meet it. `tests/browser` tries the page.

mod visitor;

use std::io::{Read, Write};
use std::net::{Ipv4Addr, SocketAddr};
use std::sync::Arc;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use visitor::{PATIENCE, Site, TOKEN, Visitor, ask, connect, get, metric, xpilots};
use xpilot::host;
use xpilot_formats::Ship;
use xpilot_formats::options::Layers;
use xpilot_server::Opponents;
use xpilot_web::{Config, Gateway, Profile, StartError, Upstream};

const BEHIND_A_PROXY: [&str; 2] = ["-trustedProxy", "127.0.0.1"];

fn wait_for(what: &str, mut is_so: impl FnMut() -> bool) {
    let deadline = Instant::now() + PATIENCE;
    while !is_so() {
        assert!(Instant::now() < deadline, "waited in vain for {what}");
        std::thread::sleep(Duration::from_millis(25));
    }
}

/// Keeps up with the frames until a message holds the words, and gives that one.
fn hear(visitor: &mut Visitor, words: &str) -> String {
    let (deadline, mut heard) = (Instant::now() + PATIENCE, Vec::new());
    while let Some(news) = visitor.next().filter(|_| Instant::now() < deadline) {
        visitor.acknowledge();
        if news.to_string().contains(words) {
            return news.to_string();
        }
        heard.extend(Some(news).filter(|news| !news.is_null()));
    }
    panic!("no {words} in {heard:?}");
}

fn pilot(site: SocketAddr, from: &str, name: &str) -> Visitor {
    let mut visitor = Visitor::join(site, from, name, false);
    hear(&mut visitor, r#""type":"map""#);
    visitor
}

fn body(answer: &str) -> Value {
    let (_, body) = answer.split_once("\r\n\r\n").expect("a body");
    serde_json::from_str(body).expect("JSON")
}

/// The server's own report, which has each player's user.
fn report(site: &Site) -> String {
    xpilot_client::inquiry::status(site.game)
        .expect("it answers")
        .text
}

#[test]
fn the_status_has_the_game_and_nobodys_address() {
    let site = Site::start(&[&BEHIND_A_PROXY[..], &["-map", "harbours"]].concat());
    let _web = pilot(site.address, "192.0.2.7", "Björn");
    wait_for("the pilot", || metric(site.address, "people") == 1.0);
    let answer = get(site.address, "/status.json");
    let status = body(&answer);
    assert_eq!(
        (&status["state"], &status["browsers"]),
        (&json!("ok"), &json!(1))
    );
    assert_eq!(status["map"]["teams"].as_array().unwrap().len(), 2);
    let players = status["players"].as_array().unwrap();
    assert!(players.iter().any(|it| it["name"] == "Björn"), "{status}");
    assert!(!answer.contains("192.0.2.7"));

    wait_for("health", || {
        get(site.address, "/healthz").starts_with("HTTP/1.1 200")
    });
    assert!(get(site.address, "/map.png").contains("PNG"));
}

#[test]
fn only_the_pages_files_are_served() {
    let site = Site::start(&[]);
    let page = get(site.address, "/?name=Web");
    assert!(page.contains("content-security-policy: default-src 'none';"));
    let tag = page.lines().find_map(|line| line.strip_prefix("etag: "));
    let known = format!("If-None-Match: {}\r\n\r\n", tag.unwrap());
    assert!(ask(site.address, "GET /", "localhost", &known).starts_with(b"HTTP/1.1 304"));
    assert!(get(site.address, "/sounds/0.pcm").starts_with("HTTP/1.1 200"));
    for path in ["/../Cargo.toml", "/sounds/999.pcm", "/sounds/00.pcm"] {
        assert!(
            get(site.address, path).starts_with("HTTP/1.1 404"),
            "{path}"
        );
    }
    let long = format!("Content-Length: 9000\r\n\r\n{:9000}", "");
    assert!(ask(site.address, "POST /ship", "localhost", &long).starts_with(b"HTTP/1.1 413"));
}

#[test]
fn other_sites_are_kept_out() {
    let site = Site::start(&[]);
    let from = |origin: &str| Visitor::open(site.address, "Origin", origin).map(drop);
    assert_eq!(from(&format!("http://{}", site.address)), Ok(()));
    assert!(from("http://other.test").unwrap_err().contains("403"));
    let rebound = ask(site.address, "GET /status.json", "other.test", "\r\n");
    assert!(rebound.starts_with(b"HTTP/1.1 421"));
}

#[test]
fn a_forwarded_address_counts_only_from_a_trusted_proxy() {
    let site = Site::start(&["-trustedProxy", "192.0.2.99", "-maxClientsPerIP", "1"]);
    let _first = pilot(site.address, "192.0.2.1", "First");
    let mut second = Visitor::join(site.address, "192.0.2.2", "Second", false);
    assert!(hear(&mut second, "closed").contains("maxClientsPerIP"));
}

#[test]
fn the_servers_limit_is_on_each_browsers_own_address() {
    let site = Site::start(&[&BEHIND_A_PROXY[..], &["-maxClientsPerIP", "1"]].concat());
    let _first = pilot(site.address, "192.0.2.1", "First");
    let _other = pilot(site.address, "192.0.2.2", "Other");
    let mut second = Visitor::join(site.address, "192.0.2.1", "Second", false);
    assert!(hear(&mut second, "closed").contains("maxClientsPerIP"));
}

#[test]
fn one_address_cannot_take_every_socket() {
    let site = Site::start(&BEHIND_A_PROXY);
    let open = |from| Visitor::open(site.address, "X-Forwarded-For", from);
    // On a slow machine the first may time out before the last is in.
    let crowd = (0..200).map_while(|_| open("192.0.2.1").ok());
    let crowd: Vec<_> = crowd.collect();
    assert!((40..200).contains(&crowd.len()), "{}", crowd.len());
    assert!(open("192.0.2.2").is_ok());
}

#[test]
fn a_class_that_watches_leaves_room_for_its_pilots() {
    let site = Site::start(&[&BEHIND_A_PROXY[..], &["-robots", "0"]].concat());
    let watch = |number| {
        let mut visitor = Visitor::join(site.address, "192.0.2.1", &format!("S{number}"), true);
        hear(&mut visitor, "null");
        visitor
    };
    let _class: Vec<_> = (0..41).map(watch).collect();
    pilot(site.address, "192.0.2.1", "Web");
}

#[test]
fn too_many_requests_are_refused_for_that_address_alone() {
    let site = Site::start(&BEHIND_A_PROXY);
    let review = |from: &str| {
        let rest = format!("X-Forwarded-For: {from}\r\nContent-Length: 1\r\n\r\n?");
        ask(site.address, "POST /ship", "localhost", &rest)
    };
    assert!((0..100_000).any(|_| review("192.0.2.1").starts_with(b"HTTP/1.1 429")));
    assert!(review("192.0.2.2").starts_with(b"HTTP/1.1 200"));
}

#[test]
fn connections_that_stall_do_not_shut_the_page() {
    let post = "POST /ship HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99\r\n\r\n(";
    let unread = "GET /sounds/0.pcm HTTP/1.1\r\nHost: localhost\r\n\r\n".repeat(2);
    for flags in [&[][..], &BEHIND_A_PROXY] {
        let site = Site::start(flags);
        for start in [post, "GET / HTTP/1.1\r\nHo", "", &unread] {
            let stall = |_| {
                let mut stream = connect(site.address);
                stream.write_all(start.as_bytes()).unwrap();
                stream
            };
            let _stalled: Vec<_> = (0..420).map(stall).collect();
            for path in ["/healthz", "/", "/status.json"] {
                let answer = get(site.address, path);
                assert!(answer.starts_with("HTTP/1.1 200"), "{start}: {answer}");
            }
        }
        pilot(site.address, "192.0.2.7", "Web");
    }
}

#[test]
fn a_ship_that_never_arrives_is_given_up() {
    let site = Site::start(&[]);
    let (mut stream, mut answer) = (connect(site.address), String::new());
    let post = "POST /ship HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99\r\n\r\n(";
    stream.write_all(post.as_bytes()).unwrap();
    stream.read_to_string(&mut answer).unwrap();
    assert!(answer.starts_with("HTTP/1.1 408"), "{answer}");
}

#[test]
fn the_metrics_are_for_whoever_has_the_token() {
    let status = |site: &Site, proof: &str| {
        let rest = format!("Authorization: {proof}\r\n\r\n");
        let answer = ask(site.address, "GET /metrics", "localhost", &rest);
        let answer = String::from_utf8(answer).unwrap();
        (answer[9..12].to_owned(), answer.contains("xpilot_people"))
    };
    let (site, refused) = (Site::start(&[]), ("401".to_owned(), false));
    let right = format!("bearer {TOKEN}");
    assert_eq!(status(&site, &right), ("200".to_owned(), true));
    for wrong in ["", "Bearer ", &right[..20], &format!("Basic {TOKEN}")] {
        assert_eq!(status(&site, wrong), refused, "{wrong}");
    }
    let unset = Site::run(&mut xpilots(&[]));
    for proof in ["", "Bearer ", &right] {
        assert_eq!(status(&unset, proof), refused, "{proof}");
    }
}

#[test]
fn a_denied_address_gets_no_seat() {
    let site = Site::start(&[&BEHIND_A_PROXY[..], &["-denyHosts", "192.0.2.1"]].concat());
    let mut denied = Visitor::join(site.address, "192.0.2.1", "Denied", false);
    let _other = pilot(site.address, "192.0.2.2", "Other");
    assert!(hear(&mut denied, "closed").contains("does not answer"));
}

#[test]
fn a_browser_on_this_machine_is_no_operator() {
    let mut layers = Layers::stock();
    layers.set("serverHost", "127.0.0.1").unwrap();
    layers.set("port", "0").unwrap();
    let server = host::serve(&layers, host::load(&layers), Some(Opponents::Exactly(0))).unwrap();
    let server = Arc::new(server.spawn().unwrap());
    let config = Config::new(Upstream::Own(server));
    let gateway = Gateway::start((Ipv4Addr::LOCALHOST, 0).into(), config).unwrap();
    // The first to come from this machine would be the one who started the game.
    let mut web = pilot(gateway.local_addr(), "127.0.0.1", "Web");
    web.send(json!({ "type": "talk", "text": "/lock 1" }));
    assert!(hear(&mut web, "Server reply").contains("operator"));
}

#[test]
fn anothers_server_is_played_from_this_machine_alone() {
    let site = Site::start(&[]);
    let mut config = Config::new(Upstream::Foreign(site.game));
    config.own_profile.insert(Profile::default()).login.user = "root".to_owned();
    let start = |ip: Ipv4Addr, config: &Config| Gateway::start((ip, 0).into(), config.clone());
    let open = start(Ipv4Addr::UNSPECIFIED, &config);
    assert!(matches!(open, Err(StartError::NotPrivate)));

    let gateway = start(Ipv4Addr::LOCALHOST, &config).unwrap();
    let _web = pilot(gateway.local_addr(), "192.0.2.7", "Web");
    let status = body(&get(gateway.local_addr(), "/status.json"));
    assert_eq!(status["map"]["name"], "Citadel");
    assert!(status["report"].as_str().unwrap().contains("pilot@hidden"));
    drop(gateway);
    wait_for("the goodbye", || !report(&site).contains("pilot@hidden"));

    config.proxies = "127.0.0.1".parse().unwrap();
    assert!(matches!(
        start(Ipv4Addr::LOCALHOST, &config),
        Err(StartError::NotPrivate)
    ));
}

#[test]
fn only_the_printed_link_gives_a_pilots_own_name_ship_and_keys() {
    let site = Site::start(&[]);
    let mut config = Config::new(Upstream::Foreign(site.game));
    let own = config.own_profile.insert(Profile::default());
    own.login.nick = "Solo".to_owned();
    own.login.ship = Ship::parse("(shape: 15,0 -9,10 -5,0 -9,-10)").unwrap().0;
    own.preferences.macros[6] = "my own words".to_owned();
    let start = || Gateway::start((Ipv4Addr::LOCALHOST, 0).into(), config.clone()).unwrap();
    let path = |gateway: &Gateway| format!("/{}", gateway.link().splitn(4, '/').last().unwrap());
    let (gateway, earlier) = (start(), start());
    let address = gateway.local_addr();
    let paths = [path(&gateway), "/".to_owned(), path(&earlier)];
    for (number, path) in paths.iter().enumerate() {
        let is_own = number == 0;
        assert!(get(address, &format!("{path}?name=Web")).contains("<canvas"));
        let gallery = body(&get(address, &format!("{path}gallery.json")));
        assert_eq!(gallery["nick"] == "Solo", is_own, "{path}");
        assert_eq!(gallery["ships"][0]["label"] == "Yours", is_own, "{path}");

        let mut web = Visitor::open_at(address, path, "Accept", "*/*").unwrap();
        web.send(json!({
            "type": "join", "ticket": format!("{number:16}"), "name": format!("Web{number}"),
            "visit": 1, "size": [1280, 768],
        }));
        hear(&mut web, "Welcome to");
        web.send(json!({ "type": "press", "key": "F7" }));
        web.send(json!({ "type": "talk", "text": "the last words" }));
        let first = hear(&mut web, &format!(" words [Web{number}]"));
        assert_eq!(first.contains("my own words"), is_own, "{path}: {first}");
    }
}

#[test]
fn a_slow_page_misses_frames_and_holds_nobody_up() {
    let site = Site::start(&["-stepsPerTick", "4"]);
    let mut slow = Visitor::join(site.address, "", "Slow", false);
    let mut quick = pilot(site.address, "", "Quick");
    wait_for("skipped frames", || {
        hear(&mut quick, "null");
        slow.send(json!({ "type": "releaseAll" }));
        metric(site.address, "web_skipped_frames_total") >= 20.0
    });
    // What was sent to it is all here by the time that it hears the goodbye.
    slow.send(json!("nonsense"));
    while slow.next().is_some() {}
    // Half a second has seven ticks, with two frames each.
    assert!((1..=14).contains(&slow.frames), "{}", slow.frames);
}

#[test]
fn a_page_that_breaks_the_rules_loses_its_seat() {
    let site = Site::start(&[]);
    let mut web = pilot(site.address, "", "Web");
    for order in [
        json!({ "type": "press", "key": "no such key" }),
        json!({ "type": "screen", "size": [0, 65535], "touch": true }),
        json!({ "type": "steer", "by": 1e300 }),
        json!({ "type": "seen", "frames": u64::MAX }),
        json!({ "type": "talk", "text": "still\u{0} here" }),
    ] {
        web.send(order);
    }
    hear(&mut web, "here [Web]");
    web.send(json!({ "type": "fly" }));
    assert!(hear(&mut web, "closed").contains("something unknown"));

    let mut flood = pilot(site.address, "", "Flood");
    wait_for("a refusal", || {
        flood.send(json!({ "type": "release", "key": "x".repeat(60_000) }));
        metric(site.address, "web_refusals_total") == 2.0
    });
    wait_for("both to leave", || !report(&site).contains("pilot@hidden"));
}

#[test]
fn a_wrong_setting_is_named() {
    let site = Site::start(&[]);
    let taken = site.address.port().to_string();
    for (flags, words) in [
        (["-webPort", &taken], "is taken"),
        (["-trustedProxy", "proxy.test"], "`proxy.test` is neither"),
        (["-metricsTokenFileName", "Cargo.toml"], "must be one word"),
    ] {
        let output = xpilots(&flags).output().unwrap();
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(
            output.status.code() == Some(1) && said.contains(words),
            "{said}"
        );
    }
}

/// Joins from a tab of one and the same browser.
fn tab(site: &Site, ticket: char, visit: u32, name: &str) -> Visitor {
    let mut visitor = Visitor::open(site.address, "Accept", "*/*").expect("it lets us in");
    visitor.send(json!({
        "type": "join", "ticket": ticket.to_string().repeat(16), "visit": visit,
        "key": "the browser's own key", "name": name, "size": [1280, 768],
    }));
    visitor
}

#[test]
fn a_tabs_later_visit_ends_its_earlier_one() {
    let site = Site::start(&[]);
    let mut stalled = tab(&site, 'a', 1, "Old");
    hear(&mut stalled, "standing");
    let mut later = tab(&site, 'a', 2, "New");
    assert!(hear(&mut later, "standing").contains("New"));
    while stalled.next().is_some() {}
    let mut late = tab(&site, 'a', 1, "Old");
    hear(&mut late, "edition");
    assert_eq!(late.next(), None);
    assert!(hear(&mut tab(&site, 'b', 0, "Ancient"), "closed").contains("reload it"));
    wait_for("one pilot", || {
        let report = report(&site);
        report.contains(" New ") && !report.contains(" Old ")
    });
}

#[test]
fn a_new_tab_takes_over_from_one_that_has_fallen_silent() {
    let site = Site::start(&[]);
    let mut silent = tab(&site, 'a', 1, "Web");
    hear(&mut silent, "standing");
    wait_for("the ship to be taken out", || {
        get(site.address, "/status.json").contains("paused")
    });
    assert!(hear(&mut tab(&site, 'b', 1, "Web"), "standing").contains(r#""Web""#));
}

#[test]
fn a_tab_that_only_watches_leaves_the_key_to_one_that_plays() {
    let site = Site::start(&[]);
    let mut watcher = Visitor::open(site.address, "Accept", "*/*").unwrap();
    watcher.send(json!({
        "type": "join", "ticket": "a".repeat(16), "visit": 1, "watch": true,
        "key": "the browser's own key", "size": [1280, 768],
    }));
    hear(&mut watcher, "standing");
    let mut silent = tab(&site, 'b', 1, "Web");
    hear(&mut silent, "standing");
    while watcher.next().is_some() {}
    wait_for("the ship to be taken out", || {
        get(site.address, "/status.json").contains("paused")
    });
    // Only with the same key can this take over the name.
    assert!(hear(&mut tab(&site, 'c', 1, "Web"), "standing").contains(r#""Web""#));
}

#[test]
fn the_school_has_room_of_its_own_and_takes_none_in_the_game() {
    let site = Site::start(&[&BEHIND_A_PROXY[..], &["-robots", "0"]].concat());
    let enrol = |number: usize| {
        let from = format!("192.0.2.{number}");
        let mut pupil = Visitor::open(site.address, "X-Forwarded-For", &from).unwrap();
        pupil.send(json!({
            "type": "join", "ticket": format!("{number:16}"), "visit": 1, "lesson": "turn",
            "size": [320, 400],
        }));
        pupil
    };
    let mut class: Vec<_> = (0..64).map(enrol).collect();
    for pupil in &mut class {
        hear(pupil, r#""lesson":"turn""#);
    }
    assert!(hear(&mut enrol(64), "closed").contains("the flight school is full"));
    let _web = pilot(site.address, "192.0.2.99", "Web");
    wait_for("the one pilot", || metric(site.address, "people") == 1.0);
}
