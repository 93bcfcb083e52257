//! Flight on polygon maps.
#![cfg(test)]

mod flight;
mod never_inside;
mod walls;

use glam::{IVec2, Vec2};
use xpilot_formats::map::{
    EdgeStyle, GravityField, Mode, Polygon, Polygons, Role, Styles, Thing, ThingKind, Vertex,
};
use xpilot_formats::options::Rules;
use xpilot_formats::{Map, Ship};
use xpilot_motion::{Craft, FlightControls, Physics, Space, Touch, Trails, clicks};
use xpilot_pilot::{Heading, Pace};

/// In pixels. It is no whole number of blocks either way.
const SIZE: IVec2 = IVec2::new(1210, 1133);
const SOLID: u8 = 1;

/// A position in pixels, as clicks.
fn at(x: i32, y: i32) -> IVec2 {
    IVec2::new(x, y) * clicks::PIXEL
}

fn polygon(role: Role, points: impl IntoIterator<Item = IVec2>) -> Polygon {
    let vertex = |position| Vertex {
        position,
        edge: SOLID,
    };
    Polygon {
        vertices: points.into_iter().map(vertex).collect(),
        style: 0,
        destroyed_style: None,
        role,
    }
}

/// Anticlockwise, from the lower left corner. The corners are in pixels.
fn rectangle(role: Role, [left, bottom, right, top]: [i32; 4]) -> Polygon {
    let corners = [(left, bottom), (right, bottom), (right, top), (left, top)];
    polygon(role, corners.map(|(x, y)| at(x, y)))
}

fn reversed(mut polygon: Polygon) -> Polygon {
    polygon.vertices[1..].reverse();
    polygon
}

fn with_internal(mut polygon: Polygon, edges: &[usize]) -> Polygon {
    for &edge in edges {
        polygon.vertices[edge].edge = EdgeStyle::INTERNAL;
    }
    polygon
}

fn space_under(rules: &Rules, polygons: Vec<Polygon>) -> Space {
    space_with(rules, polygons, Vec::new())
}

fn space_with(rules: &Rules, polygons: Vec<Polygon>, things: Vec<Thing>) -> Space {
    let polygons = Polygons {
        size: SIZE,
        wraps: false,
        styles: Styles::plain(),
        polygons,
        things,
    };
    let (name, none) = (String::new, GravityField::default());
    let map = Map::of_polygons(name(), name(), Mode::FreeForAll, polygons, none).unwrap();
    Space::new(map.with_gravity(GravityField::of(&map, rules)).into())
}

fn space(polygons: Vec<Polygon>) -> Space {
    space_under(&Rules::for_polygons(), polygons)
}

/// The default ship, alone on a map.
struct Flight {
    space: Space,
    physics: Physics,
    pace: Pace,
    shape: Ship,
    craft: Craft,
    controls: FlightControls,
}

impl Flight {
    /// It starts at rest, facing right.
    fn new(rules: &Rules, polygons: Vec<Polygon>, position: IVec2) -> Self {
        let shape = Ship::default();
        let mut controls = FlightControls::default();
        (controls.handling.power, controls.handling.turn_resistance) = (40.0, 0.0);
        Self {
            space: space_under(rules, polygons),
            physics: Physics::new(rules),
            pace: Pace::of(rules),
            craft: Craft::new(&shape, position, Heading::new(0), 20.0),
            shape,
            controls,
        }
    }

    fn step(&mut self) -> Vec<Touch> {
        let (walls, trails) = (self.space.walls(|_| true), &mut Trails::default());
        let (controls, step) = (&self.controls, self.pace.step(0));
        (self.craft).fly(&self.shape, controls, &self.physics, step, &walls, trails)
    }

    fn steps(&mut self, count: usize) -> Vec<Touch> {
        (0..count).flat_map(|_| self.step()).collect()
    }

    fn fits(&self) -> bool {
        let walls = self.space.walls(|_| true);
        (self.craft.stuck_in(&self.shape, &self.physics, &walls)).is_none()
    }

    fn velocity(&self) -> Vec2 {
        self.craft.body.velocity
    }
}
