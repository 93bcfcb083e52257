//! What is solid, and from which side.

use glam::IVec2;
use xpilot_formats::map::Role;
use xpilot_motion::{Friction, Geometry, Outline, Part, Surface};

use crate::{at, polygon, rectangle, reversed, space, with_internal};

#[test]
fn an_edge_is_solid_from_its_right_alone() {
    let obstacle = rectangle(Role::Wall, [100, 100, 300, 300]);
    let (inside, outside) = (at(200, 200), at(500, 200));
    for (polygon, open, solid) in [
        (obstacle.clone(), outside, inside),
        (reversed(obstacle), inside, outside),
    ] {
        let space = space(vec![polygon]);
        let walls = space.walls(|_| true);
        let contact = walls.between(open, solid).unwrap();
        assert_eq!(open + contact.when.of(solid - open), at(300, 200));
        assert_eq!(contact.normal.signum(), (open - solid).signum());
        assert!(walls.between(solid, open).is_none());
        assert_eq!(walls.embedded(open), None);
        assert_eq!(walls.embedded(solid), Some(Surface::Wall));
    }
}

#[test]
fn internal_edges_stop_nothing_but_bound_the_inside() {
    let left = with_internal(rectangle(Role::Wall, [100, 100, 200, 300]), &[1, 3]);
    let right = with_internal(rectangle(Role::Wall, [200, 100, 300, 300]), &[3]);
    let space = space(vec![left, right]);
    let walls = space.walls(|_| true);
    assert!(walls.between(at(50, 200), at(350, 200)).is_none());
    assert!(walls.between(at(350, 200), at(50, 200)).is_some());
    assert!(walls.between(at(200, 50), at(200, 150)).is_some());
    assert_eq!(walls.embedded(at(200, 200)), Some(Surface::Wall));
}

#[test]
fn holes_are_open_and_overlaps_solid() {
    let space = space(vec![
        rectangle(Role::Wall, [100, 100, 600, 600]),
        reversed(rectangle(Role::Wall, [200, 200, 400, 400])),
        rectangle(Role::Wall, [250, 250, 300, 300]),
        rectangle(Role::Wall, [500, 500, 700, 700]),
    ]);
    let is_solid = |place: i32| space.walls(|_| true).embedded(at(place, place)).is_some();
    assert_eq!([50, 220, 350, 800].map(is_solid), [false; 4]);
    assert_eq!([150, 275, 450, 550, 650].map(is_solid), [true; 5]);
}

#[test]
fn an_outline_runs_over_the_seam_in_a_world_that_does_not_wrap() {
    let space = space(vec![rectangle(Role::Wall, [1110, 1033, 1310, 1233])]);
    let walls = space.walls(|_| true);
    for corner in [
        at(5, 5),
        at(1200, 5),
        at(5, 1130),
        at(1200, 1130),
        at(-5, -5),
    ] {
        assert_eq!(walls.embedded(corner), Some(Surface::Wall), "{corner}");
    }
    let (from, to) = (at(200, 50), at(-3000, 50));
    assert_eq!(
        walls.between(from, to).unwrap().when.of(to - from),
        at(-100, 0)
    );
    let (from, to) = (at(50, 200), at(50, 3000));
    assert_eq!(
        walls.between(from, to).unwrap().when.of(to - from),
        at(0, 833)
    );
}

#[test]
fn each_role_has_its_surface_and_decor_none() {
    let roles = [
        Role::Decor,
        Role::FrictionArea(0.25),
        Role::BallArea,
        Role::BallTarget(None),
    ];
    let nested = (1..)
        .zip(roles)
        .map(|(n, role)| rectangle(role, [50 * n, 50 * n, 900, 900]));
    let space = space(nested.collect());
    let first = |is_there: fn(Surface) -> bool| {
        let walls = space.walls(is_there);
        let hit = walls
            .between(at(10, 500), at(500, 500))
            .map(|it| it.surface);
        assert_eq!(hit, walls.embedded(at(500, 500)));
        hit
    };
    assert_eq!(first(|_| true), Some(Surface::BallArea));
    assert_eq!(
        first(|it| it != Surface::BallArea),
        Some(Surface::BallTarget(None))
    );
    assert_eq!(first(|it| it == Surface::Wall), None);
    let friction = |x| space.surroundings(at(x, 500)).friction;
    assert_eq!(
        [75, 125].map(friction),
        [Friction::Usual, Friction::Area(0.25)]
    );
}

#[test]
fn a_spike_meets_a_side_between_two_points() {
    let spike = [at(400, 200), at(700, 199), at(700, 201)];
    let space = space(vec![polygon(Role::Wall, spike)]);
    let walls = space.walls(|_| true);
    let square = [at(-10, -10), at(10, -10), at(10, 10), at(-10, 10)];
    let contact = (walls.first_contact(at(300, 200), &square, at(200, 0))).unwrap();
    assert_eq!(contact.when.of(at(200, 0)), at(90, 0));
    assert_eq!(
        (contact.part, contact.normal.signum()),
        (Part::Side, IVec2::NEG_X)
    );

    // What has been put on the spike can leave it.
    assert_eq!(walls.overlap(at(395, 200), &square), Some(Surface::Wall));
    assert!((walls.first_contact(at(395, 200), &square, at(-50, 0))).is_none());
    assert_eq!(walls.overlap(at(380, 200), &Outline::round(19.0)), None);
}

#[test]
fn a_cage_is_known_by_its_bases_when_larger_scenery_stands_outside() {
    let polygons = vec![
        reversed(rectangle(Role::Wall, [100, 100, 400, 400])),
        rectangle(Role::Wall, [200, 200, 300, 300]),
        rectangle(Role::Wall, [500, 500, 1100, 1100]),
    ];
    let kind = crate::ThingKind::Base {
        direction: 0,
        team: None,
        order: 0,
        items: Vec::new(),
    };
    let position = at(150, 150);
    let space = crate::space_with(
        &crate::Rules::for_polygons(),
        polygons,
        vec![crate::Thing { position, kind }],
    );
    let is_solid = |place: i32| space.walls(|_| true).embedded(at(place, place)).is_some();
    assert_eq!([150, 250, 450].map(is_solid), [false, true, true]);
}
