//! Polygon maps, for our own client, NG's, and those that know only blocks.

use std::sync::Arc;

use glam::IVec2;
use xpilot_client::{Login, State};
use xpilot_formats::Map;
use xpilot_formats::map::{Block, Corner, FillStyle, Image};
use xpilot_formats::options::Rules;
use xpilot_pilot::view::Restyled;
use xpilot_pilot::{Control, HandlingSet, Key, Keys, PilotId, Status, View};
use xpilot_server::{Config, Library};
use xpilot_wire::{ClientPacket, Fixture, StreamPacket, Version};

use crate::link::{Link, Net, loaded, room};
use crate::maps::run_until_on;
use crate::operators::ruled;
use crate::original::Original;

/// In pixels.
fn polygon(corners: &[(i32, i32)], inner: &str) -> String {
    let (x, y) = corners[0];
    let edges = corners.iter().zip(corners.iter().cycle().skip(1));
    let offsets = edges.map(|(from, to)| format!("<Offset {}/>", at(to.0 - from.0, to.1 - from.1)));
    let offsets: String = offsets.collect();
    format!(
        "<Polygon {} style='rock'>{inner}{offsets}</Polygon>",
        at(x, y)
    )
}

fn at(x: i32, y: i32) -> String {
    format!("x='{}' y='{}'", 64 * x, 64 * y)
}

/// 40 blocks a side, with no gravity, shields or robots.
pub(crate) fn field(elements: &str, options: &[(&str, &str)]) -> Config {
    let text = format!(
        "<XPilotMap><GeneralOptions><Option name='mapName' value='Cave'/>\
         <Option name='mapWidth' value='1400'/><Option name='mapHeight' value='1400'/>\
         <Option name='allowShields' value='no'/><Option name='playerStartsShielded' value='no'/>\
         <Option name='maxRobots' value='0'/><Option name='dataURL' value='http://example.org/c.xpd'/>\
         </GeneralOptions><Edgestyle id='line'/><Bmpstyle id='stone' filename='stone.ppm'/>\
         <Polystyle id='rock' defedge='line' flags='2'/><Polystyle id='ruin' defedge='line'/>\
         {elements}</XPilotMap>"
    );
    loaded(text, options)
}

/// A cage, with a base of team 1 whose ship points at the back of a cannon.
fn cave(more: &str, options: &[(&str, &str)]) -> Config {
    let cage = polygon(&[(70, 70), (70, 1330), (1330, 1330), (1330, 70)], "");
    let ruin = "<Style state='destroyed' id='ruin'/>";
    let cannon = polygon(&[(680, 900), (720, 900), (700, 920)], ruin);
    let (base, muzzle) = (at(700, 700), at(700, 921));
    let elements = format!("{cage}<Cannon {muzzle}>{cannon}</Cannon><Base team='1' {base}/>{more}");
    field(&elements, options)
}

fn join(net: &mut Net, version: u16) -> Original {
    let nick = format!("V{version:x}");
    Original::join_as(net, Version(version), version, &nick, "user").unwrap()
}

fn hold(net: &mut Net, client: &Original, sequence: u32, keys: &[Key]) {
    let keys: Keys = keys.iter().copied().collect();
    client.send(net, &ClientPacket::Keyboard { sequence, keys });
}

/// The differences between the numbers of the next second's frames.
fn gaps(net: &mut Net, client: &mut Original) -> Vec<u32> {
    client.run(net, 0.2);
    client.views.clear();
    client.run(net, 1.0);
    let pairs = client.views.windows(2);
    let mut gaps: Vec<_> = pairs.map(|it| it[1].tick - it[0].tick).collect();
    gaps.dedup();
    gaps
}

#[test]
fn ng_s_client_gets_the_polygons_its_own_entry_and_the_greeting() {
    let second = format!("<Base team='1' {}/>", at(300, 300));
    let mut net = Net::new(cave(&second, &[("greeting", "Mind the cannon.")]));
    net.join("Ace");
    let ng = join(&mut net, 0x4F15);
    let setup = ng.setup.as_ref().unwrap();
    assert_eq!(setup.map.polygons().unwrap().polygons.len(), 2);
    assert_eq!(
        (setup.fps, &*setup.data_url),
        (50, "http://example.org/c.xpd")
    );
    let is_own = |it: &_| matches!(it, StreamPacket::OwnPlayer(player) if player.nick == "V4f15");
    assert!(ng.heard.iter().any(is_own));
    assert!(ng.players().iter().all(|it| it.nick == "Ace"));
    assert!(ng.has_heard("Mind the cannon. [*Server greeting*]") && !ng.has_heard("blocks"));
}

#[test]
fn an_original_gets_every_step_or_as_many_as_it_asks_for() {
    for (version, fps, asked, gap) in [
        (0x4F15, "50", None, 1),
        (0x4F15, "100", None, 2),
        (0x4F15, "100", Some(100), 1),
        (0x4F15, "50", Some(20), 3),
        (0x4501, "50", Some(20), 1),
        (0x4501, "50", Some(25), 2),
    ] {
        let mut net = Net::new(cave("", &[("FPS", fps)]));
        let mut client = join(&mut net, version);
        asked.inspect(|&rate| client.send(&mut net, &ClientPacket::FrameRate(rate)));
        assert_eq!(gaps(&mut net, &mut client), [gap], "{version:x} at {fps}");
    }
}

#[test]
fn a_paused_pilot_gets_fewer_frames() {
    let mut net = Net::new(cave("", &[("pausedFPS", "10")]));
    let mut ng = join(&mut net, 0x4F15);
    assert_eq!(gaps(&mut net, &mut ng), [1]);
    hold(&mut net, &ng, 1, &[Key::Pause]);
    assert_eq!(gaps(&mut net, &mut ng), [5]);
}

#[test]
fn a_pilot_who_waits_for_the_next_round_gets_fewer_frames() {
    let bases = [300, 500].map(|x| format!("<Base team='1' {}/>", at(x, 300)));
    let options = [
        ("waitingFPS", "25"),
        ("limitedLives", "yes"),
        ("worldLives", "3"),
    ];
    let mut net = Net::new(cave(&bases.concat(), &options));
    let ace = net.join("Ace");
    net.join("Bob");
    // A round is under way once somebody has lost a life.
    net.run(4.0);
    net.tap(ace, Key::SelfDestruct);
    net.run(15.0);
    let mut ng = join(&mut net, 0x4F15);
    assert_eq!(net.row(ace, "V4f15").standing.status, Status::Waiting);
    assert_eq!(gaps(&mut net, &mut ng), [2]);
}

#[test]
fn the_pointer_s_total_makes_up_for_lost_moves_and_a_copy_does_nothing() {
    let mut net = Net::new(cave("", &[]));
    let mut ng = join(&mut net, 0x4F15);
    for (control, value) in [(Control::TurnSpeed, 16.0), (Control::TurnResistance, 0.0)] {
        ng.send(
            &mut net,
            &ClientPacket::Tune(HandlingSet::Active, control, value),
        );
    }
    ng.run(&mut net, 4.0);
    let headings = [8, 8, 40, 32].map(|total| {
        ng.send(&mut net, &ClientPacket::Pointer(total));
        ng.run(&mut net, 0.2);
        ng.views.last().unwrap().hud.heading.steps()
    });
    assert_eq!(headings, [30, 30, 22, 24]);
}

#[test]
fn a_style_is_repeated_over_a_bad_link_until_it_is_confirmed() {
    let mut net = Net::new(cave("", &[("cannonDeadTicks", "100")]));
    let mut ng = join(&mut net, 0x4F15);
    ng.run(&mut net, 4.0);
    net.link.loss = 50;
    hold(&mut net, &ng, 1, &[Key::FireShot]);
    ng.run(&mut net, 0.2);
    hold(&mut net, &ng, 2, &[]);
    for (seconds, style) in [(3.0, 1), (8.0, 0)] {
        ng.run(&mut net, seconds);
        let last = ng.views.last().unwrap();
        assert_eq!(last.restyled, [Restyled { polygon: 1, style }]);
        let (fixture, frame, index) = (Fixture::Polygon, last.tick, 1);
        ng.send(
            &mut net,
            &ClientPacket::Seen {
                fixture,
                frame,
                index,
            },
        );
        ng.run(&mut net, 0.5);
        assert_eq!(ng.views.last().unwrap().restyled, []);
    }
    assert!(ng.views.iter().all(|view| view.cannons.is_empty()));
}

#[test]
fn our_client_gets_the_whole_map_and_a_cannon_s_fate_over_a_bad_link() {
    let mut config = cave("", &[]);
    let mut polygons = config.map.polygons().unwrap().clone();
    assert!(polygons.styles.fills[0].has(FillStyle::TEXTURED));
    let byte = |index: u32| (index.wrapping_mul(index).wrapping_mul(0x9E37_79B9) >> 24) as u8;
    polygons.styles.textures[0].image = Some(Arc::new(Image {
        width: 1000,
        height: 1000,
        rgb: (0..3_000_000).map(byte).collect(),
    }));
    let (name, mode, gravity) = (String::new, config.map.mode(), config.map.gravity().clone());
    config.map =
        Arc::new(Map::of_polygons(name(), name(), mode, polygons.clone(), gravity).unwrap());
    let link = Link {
        loss: 2,
        duplication: 2,
        delay_ms: 25,
        jitter_ms: 2,
        ..Link::default()
    };
    let mut net = Net::over(link, 1, config);
    let (began, ace) = (net.now, net.join("Ace"));
    assert!((net.now - began).as_secs() < 12, "{:?}", net.now - began);
    assert!(net.game(ace).map.polygons() == Some(&polygons));

    net.link.loss = 30;
    net.run(4.0);
    net.hold(ace, &[Key::FireShot]);
    net.run(3.0);
    let View {
        restyled, cannons, ..
    } = &net.game(ace).view;
    let (polygon, style) = (1, 1);
    assert_eq!(
        (&restyled[..], cannons[0].standing),
        (&[Restyled { polygon, style }][..], false)
    );
}

/// Of the picture's lower left corner, as a block map would have it.
fn rows(client: &Original, columns: i32, rows: i32) -> Vec<String> {
    let grid = client.setup.as_ref().unwrap().map.blocks().unwrap();
    let symbol = |x, y| match grid[IVec2::new(x, y)] {
        Block::Empty => '.',
        Block::Wall => 'x',
        Block::HalfWall(Corner::LowerLeft) => 'w',
        Block::HalfWall(Corner::LowerRight) => 'q',
        Block::HalfWall(Corner::UpperLeft) => 's',
        Block::HalfWall(Corner::UpperRight) => 'a',
        Block::Treasure { .. } => '*',
        Block::Base { .. } => '_',
        _ => '?',
    };
    let row = |y| (0..columns).map(|x| symbol(x, y)).collect();
    (0..rows).rev().map(row).collect()
}

#[test]
fn a_client_that_knows_only_blocks_gets_a_picture_and_a_warning() {
    let slope = polygon(&[(70, 70), (175, 70), (70, 175)], "");
    let thin = polygon(&[(226, 105), (229, 105), (229, 175), (226, 175)], "");
    let square = |x| polygon(&[(x, 105), (x + 35, 105), (x + 35, 140), (x, 140)], "");
    let (goal, decor) = (square(280), square(350));
    let more =
        format!("{slope}{thin}<BallTarget team='1'>{goal}</BallTarget><Decor>{decor}</Decor>");
    for version in [0x4501, 0x3103] {
        let mut net = Net::new(cave(&more, &[]));
        let old = join(&mut net, version);
        let picture = [
            "xx..........",
            "xxw...x.....",
            "xxxw..x.*...",
            "xxxxw.......",
            "xxxxxxxxxxxx",
            "xxxxxxxxxxxx",
        ];
        assert_eq!(rows(&old, 12, 6), picture);
        assert!(old.has_heard("This is a polygon map") && !old.views.is_empty());
    }
}

#[test]
fn a_wall_over_the_seam_is_in_the_picture_on_both_sides() {
    let wall = polygon(
        &[(1330, 1330), (1505, 1330), (1505, 1505), (1330, 1505)],
        "",
    );
    let mut net = Net::new(field(
        &format!("{wall}<Base team='1' {}/>", at(160, 20)),
        &[],
    ));
    let expected = ["", "xxx..", "xxx..", "xxx._"].map(|start| {
        let end = if start.is_empty() { "" } else { "xx" };
        format!("{start:.<38}{end:.<2}")
    });
    assert_eq!(rows(&join(&mut net, 0x4501), 40, 4), expected);
}

#[test]
fn numbers_name_the_right_base_and_fuel_in_the_picture() {
    let (base, near, far) = (at(1000, 300), at(1012, 300), at(300, 300));
    let elements = format!(
        "<Base team='1' {base}/><Base team='1' order='1' {far}/><Fuel {near}/><Fuel {far}/>"
    );
    let mut net = Net::new(field(&elements, &[]));
    let mut old = join(&mut net, 0x4501);
    hold(&mut net, &old, 1, &[Key::Refuel]);
    old.run(&mut net, 5.0);
    let map = &old.setup.as_ref().unwrap().map;
    let base = old.heard.iter().find_map(|packet| match packet {
        StreamPacket::Base(_, base) => Some(map.bases()[usize::from(*base)].cell()),
        _ => None,
    });
    assert_eq!(base, Some(IVec2::new(28, 8)));
    // The station shares the base's block, and so stands in the next.
    let drained = old.views.last().unwrap().stations[0].index;
    assert_eq!(
        map.fuel_stations()[usize::from(drained)].cell(),
        IVec2::new(29, 8)
    );
}

#[test]
fn a_newcomer_has_the_base_that_a_paused_pilot_gave_up() {
    let rival = format!("<Base team='2' {}/>", at(300, 300));
    let mut net = Net::new(cave(
        &rival,
        &[("teamPlay", "yes"), ("baselessPausing", "yes")],
    ));
    let ace = net.join("Ace");
    let mut ng = join(&mut net, 0x4F15);
    let base = net.row(ace, "Ace").standing.base.unwrap();
    net.tap(ace, Key::Pause);
    ng.run(&mut net, 0.5);
    assert!(
        ng.heard
            .contains(&StreamPacket::Base(PilotId(u16::MAX), base))
    );
    let bob = net.join("Bob");
    assert_eq!(net.row(bob, "Bob").standing.base, Some(base));
    assert_eq!(net.row(ace, "Ace").standing.status, Status::Paused);
    let late = net.join("Late");
    assert_eq!(net.clients[late].queue_place(), Some(1));
}

#[test]
fn an_option_of_the_other_kind_of_map_cannot_be_set() {
    for (config, option) in [
        (cave("", &[]), "wormTime"),
        (room("_", &[]), "constantSpeed"),
    ] {
        let (mut net, ace) = ruled(config);
        let answer = net.ask(ace, &format!("/set {option} 1"));
        assert!(answer.contains("no effect on this kind of map"), "{answer}");
    }
}

#[derive(Debug)]
struct BothKinds;

impl Library for BothKinds {
    fn names(&self) -> Vec<String> {
        Vec::new()
    }

    fn load(&self, name: &str) -> Result<(Arc<Map>, Rules), String> {
        let base = format!("<Base team='1' {}/>", at(300, 300));
        let config = match name {
            "Cave" => cave(&base.repeat(2), &[]),
            _ => room("_", &[("mapName", name)]),
        };
        Ok((config.map, config.rules))
    }
}

fn with_both_kinds(mut config: Config) -> Config {
    config.library = Some(Arc::new(BothKinds));
    config
}

#[test]
fn our_clients_follow_to_the_other_kind_of_map_from_the_game_and_the_queue() {
    let (mut net, ace) = ruled(with_both_kinds(room("_", &[])));
    let bob = net.join("Bob");
    assert_eq!(net.clients[bob].queue_place(), Some(1));
    net.clients[ace].talk("/map Cave");
    run_until_on(&mut net, "Cave", &[ace, bob]);
    assert!(
        [ace, bob]
            .iter()
            .all(|&it| net.game(it).map.polygons().is_some())
    );

    net.join("Cy");
    let dee = net.join_as(Login::new("Dee"));
    assert_eq!(net.clients[dee].queue_place(), Some(1));
    net.clients[ace].talk("/map Cell");
    run_until_on(&mut net, "Cell", &[ace]);
    net.killed.extend([ace, bob, dee - 1]);
    run_until_on(&mut net, "Cell", &[dee]);
    assert!(matches!(net.clients[dee].state(), State::Playing(it) if it.map.blocks().is_some()));
}

#[test]
fn originals_are_asked_to_join_again_and_then_get_the_other_kind_of_map() {
    let (mut net, ace) = ruled(with_both_kinds(room("_  _  _", &[])));
    let mut originals = [0x4F15, 0x4501].map(|version| join(&mut net, version));
    net.clients[ace].talk("/map Cave");
    for client in &mut originals {
        client.run(&mut net, 2.0);
        assert!(client.farewell.as_ref().unwrap().contains("join again"));
    }
    let mut originals = [0x4F15, 0x4501].map(|version| join(&mut net, version));
    let has_polygons = |it: &Original| it.setup.as_ref().unwrap().map.polygons().is_some();
    assert_eq!(originals.each_ref().map(has_polygons), [true, false]);
    net.clients[ace].talk("/map Cell");
    originals[0].run(&mut net, 2.0);
    assert!(
        originals[0]
            .farewell
            .as_ref()
            .unwrap()
            .contains("join again")
    );
}

#[test]
fn ng_s_client_is_not_sent_blocks_if_the_map_changes_during_its_login() {
    let (mut net, ace) = ruled(with_both_kinds(cave(
        &format!("<Base team='1' {}/>", at(99, 99)),
        &[],
    )));
    let mut ng = Original::enter(&mut net, Version::POLYGONS, 1, "Ng", "user").unwrap();
    net.clients[ace].talk("/map Cell");
    net.run(1.0);
    ng.log_in(&mut net, "Ng", "user");
    assert_eq!(
        ng.farewell.as_deref(),
        Some("the map has changed; please join again")
    );
}

#[test]
fn a_newcomer_is_told_who_is_it() {
    let second = format!("<Base team='1' {}/>", at(300, 300));
    let mut net = Net::new(cave(&second, &[("tagGame", "yes")]));
    let ace = net.join("Ace");
    net.run_until_heard(ace, "Ace is 'it' now.", 5);
    let bob = net.join("Bob");
    net.run_until_heard(bob, "Ace is 'it' now.", 1);
}
