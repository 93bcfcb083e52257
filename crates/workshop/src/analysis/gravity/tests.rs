//! The range against ships that really fly.

use std::collections::BTreeSet;

use glam::IVec2;
use proptest::prelude::*;
use xpilot_formats::map::Terrain;
use xpilot_formats::options::Layers;
use xpilot_formats::{Ship, Source, map};
use xpilot_motion::{Craft, FlightControls, Physics, Space, Trails, clicks};
use xpilot_pilot::{Heading, Pace};

use super::{AT_REST, Engine, Field, Lattice, Range};
use crate::polygons::Draft;

proptest! {
    #![proptest_config(ProptestConfig::with_cases(16))]

    #[test]
    fn no_ship_leaves_its_range_where_walls_give_no_speed_back(
        rows in prop::collection::vec("([xxxsawqijkm+<>-]|[.]|[.]|[.]|[.]){12}", 12),
        (gravity, angle, mass) in (0..4, 0..360, 15..90),
        ([wraps, as_polygons], steps, friction) in (any::<[bool; 2]>(), 1..4, 0..3),
        moves in prop::collection::vec((-40..40, 1..25), 40),
    ) {
        let mut rows = rows;
        rows[6].replace_range(6..7, "_");
        let text = format!(
            "playerWallBounceBrakeFactor: 0\nedgeBounce: no\ngravity: {gravity}\ngravityAngle: {angle}\n\
             shipMass: {mass}\nedgeWrap: {wraps}\nstepsPerTick: {steps}\nfriction: 0.{friction}\n\
             mapData: \\multiline: End\n{}\nEnd\n",
            rows.join("\n")
        );
        let mut source = Source::new("random.xp", &text);
        if as_polygons {
            source = Source::new("random.xp2", Draft::read(&source, &Layers::stock()).0.unwrap().to_xp2());
        }
        let loaded = map::load(&source, &Layers::stock());
        let (map, rules) = (loaded.map.unwrap(), &loaded.rules);
        let lattice = match map.terrain() {
            Terrain::Blocks(grid) => Lattice::of_blocks(grid),
            Terrain::Polygons(all) => Lattice::of_polygons(all),
        };
        let points_by = |place: IVec2| match as_polygons {
            true => Vec::from_iter(lattice.around(place, place).map(|it| lattice.index(it))),
            false => vec![lattice.index(clicks::cell(place))],
        };
        let base = map.bases()[0].position;
        let field = Field::new(&map, &lattice, Engine::new(&map, rules).unwrap(), points_by);
        let mut range = Range::new(&field);
        range.start(&points_by(base), AT_REST);
        prop_assert!(!range.may_reach(|_| false), "the search ends");
        let reached = BTreeSet::from_iter(range.reached());

        let (space, physics, pace) = (Space::new(map.clone().into()), Physics::new(rules), Pace::of(rules));
        let (shape, walls, mut trails) = (Ship::default(), space.walls(|_| true), Trails::default());
        let mut craft = Craft::new(&shape, base, Heading::new(0), rules.ship_mass);
        let mut controls = FlightControls { thrusting: true, ..FlightControls::default() };
        (controls.handling.power, controls.handling.turn_resistance) = (55.0, 0.0);
        for (turn, ticks) in moves {
            craft.turn_rate = turn as f32;
            for step in (0..ticks).flat_map(|_| 0..pace.steps()) {
                craft.fly(&shape, &controls, &physics, pace.step(step), &walls, &mut trails);
                let is_in_range = points_by(craft.body.position).iter().any(|it| reached.contains(it));
                prop_assert!(is_in_range, "{} on\n{text}", craft.body.cell());
            }
        }
    }
}
