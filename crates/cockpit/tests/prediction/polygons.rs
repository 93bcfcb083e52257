//! Prediction on polygon maps, where flight follows XPilot NG.

use xpilot_motion::{Geometry, Outline};
use xpilot_pilot::Key;

use crate::measure::{fly, spread};
use crate::rig::{Network, Picture, Rig};
use crate::{assert_shots_are_true, assert_tow_is_true};

/// A map of 4,000 pixels a side with these things in it, whose coordinates are pixels.
fn rig(things: &str, options: &[(&str, &str)]) -> Rig {
    let map = format!(
        r#"<XPilotMap><GeneralOptions>
        <Option name="mapWidth" value="4000"/><Option name="mapHeight" value="4000"/>
        <Option name="edgeWrap" value="yes"/><Option name="maxRobots" value="0"/>
        <Option name="itemProbMult" value="0"/><Option name="selfImmunity" value="yes"/>
        </GeneralOptions><Edgestyle id="e"/><Polystyle id="p" defedge="e"/><Scale value="64"/>
        <Base x="20" y="20" team="1"/>{things}</XPilotMap>"#
    );
    Rig::new(&map, options, Network::POOR, 1)
}

/// It lies over the seam, round the base, with slopes and a spike.
const CAGE: &str = r#"<Polygon x="3850" y="3900" style="p">
    <Offset x="-20" y="250"/><Offset x="330" y="30"/><Offset x="20" y="-300"/><Offset x="-90" y="-20"/>
    <Offset x="-10" y="90"/><Offset x="-10" y="-100"/><Offset x="-220" y="50"/></Polygon>"#;

#[test]
fn the_ship_is_drawn_where_the_server_has_it_among_slopes() {
    let rare = [
        ("fastAim", "yes"),
        ("ngControls", "yes"),
        ("legacyMode", "yes"),
        ("playerWallBounceType", "2"),
        ("turnGrip", "1"),
    ];
    for options in [&[][..], &rare, &[("initialFuel", "0"), ("gravity", "-0.4")]] {
        // Exhaust that bounces pushes the ship by chance.
        let mut rig = rig(CAGE, &[options, &[("sparksWallBounce", "no")]].concat());
        fly(&mut rig, 30, 1);
        let game = rig.game();
        let (walls, reach) = (
            game.flight_model().unwrap().0.walls(|_| true),
            Outline::round(15.0),
        );
        let ships = rig.truth.values().filter_map(|it| it.1.own_ship);
        let near_walls = ships
            .filter(|it| walls.overlap(it.position, &reach).is_some())
            .count();
        assert!(near_walls > 200, "{near_walls} with {options:?}");
        let errors = rig.own_errors();
        assert!(errors.len() > 1800, "{}", errors.len());
        let [_, high, _] = spread(errors);
        assert!(high < 0.5, "{high} px with {options:?}");
        let is_foreseen = |it: &Picture| rig.truth[&it.view.steps()].1.own_ship.is_some();
        assert!(rig.pictures.iter().all(is_foreseen), "{options:?}");
        let power = game.own_craft().unwrap().1.handling.power;
        assert_eq!(power == 3.0, options.contains(&("initialFuel", "0")));
    }
}

#[test]
fn shots_are_drawn_where_the_server_has_them() {
    let rare = [
        ("fireRepeatRate", "2.6"),
        ("fastAim", "yes"),
        ("ngControls", "yes"),
    ];
    for options in [&[][..], &rare] {
        let mut rig = rig(
            "",
            &[options, &[("friction", "0.05"), ("initialFuel", "1000")]].concat(),
        );
        fly(&mut rig, 20, 3);
        assert_shots_are_true(&rig);
    }
}

#[test]
fn a_towed_ball_is_drawn_as_it_bounces() {
    // Each team starts above the other's ball, whose rim strikes a corner as it is lifted.
    let half = |x: i32, team| {
        let (ball, corner) = (x + 20, x + 26);
        format!(
            r#"<Ball x="{ball}" y="3920" team="{team}"/><Polygon x="{corner}" y="3945" style="p">
            <Offset x="80" y="0"/><Offset x="0" y="30"/><Offset x="-80" y="-30"/></Polygon>"#
        )
    };
    let things = half(0, 2) + &half(2000, 1) + r#"<Base x="2020" y="20" team="2"/>"#;
    let options = [
        ("teamPlay", "yes"),
        ("allowViewing", "yes"),
        ("gravity", "0"),
        ("sparksWallBounce", "no"),
    ];
    let mut rig = rig(&things, &options);
    rig.set_key(Key::Connector, true);
    rig.tap(Key::Thrust, 0.2);
    rig.run(4.3);
    // Only the server knows when the line takes hold, so the first pictures of it are put right.
    let is_towing = |it: &Picture| it.view.balls.iter().any(|ball| ball.towed_by.is_some());
    let taken = rig.pictures.iter().position(is_towing).unwrap();
    rig.pictures.drain(..taken + 20);
    let is_deflected = |it: &Picture| it.view.balls.iter().any(|ball| ball.velocity.x < -0.2);
    assert!(
        rig.pictures.iter().any(is_deflected),
        "{:?}",
        rig.game().view
    );
    assert_tow_is_true(&rig, 0.3);
}
