//! What every robot knows of the map.

use std::sync::Arc;

use glam::Vec2;
use xpilot_formats::Map;
use xpilot_formats::map::{Block, Extent, Role, Team, Terrain, ThingKind};
use xpilot_formats::options::Rules;
use xpilot_motion::clicks::to_pixels;
use xpilot_motion::{FreeFlight, Friction, Surface, Surroundings};

use super::blocks::{self, BlockWalls};
use super::caves::Caves;
use super::cells::{Cells, square};
use super::places::Places;
use super::polygons::PolygonWalls;
use super::walls::Walls;

/// The map and its rules, made ready for finding ways. Flying changes nothing in it, so one serves
/// all the robots of all the games that have this map and these rules, on any number of threads.
#[derive(Debug)]
pub struct Chart {
    pub(crate) map: Arc<Map>,
    pub(crate) rules: Rules,
    pub(crate) flight: FreeFlight,
    /// The surroundings, where they are the same all over.
    pub(crate) even: Option<Surroundings>,
    /// It has wormholes or sources of gravity, so an open line may still be a bad one.
    pub(super) has_traps: bool,
    has_friction_areas: bool,
    /// It wraps wherever ships can fly over the seam, whether or not the rules measure that way.
    extent: Extent,
    pub(super) cells: Cells,
    pub(super) caves: Caves,
    pub(super) walls: Box<dyn Walls>,
    pub(crate) places: Places,
}

impl Chart {
    pub fn new(map: Arc<Map>, rules: &Rules) -> Self {
        let (mut has_traps, mut has_friction_areas) = (!map.wormholes().is_empty(), false);
        let mut extent = map.extent();
        let (walls, cells, places): (Box<dyn Walls>, _, _) = match map.terrain() {
            Terrain::Blocks(grid) => {
                grid.cells().for_each(|(_, block)| {
                    has_traps |= matches!(block, Block::Gravity(_));
                    has_friction_areas |= block == Block::Friction;
                });
                let cells = blocks::cells_of(grid);
                let walls = BlockWalls::new(&map, &cells, has_friction_areas);
                (Box::new(walls), cells, Places::on_blocks(&map))
            }
            Terrain::Polygons(polygons) => {
                has_traps |=
                    (polygons.things.iter()).any(|it| matches!(it.kind, ThingKind::Gravity { .. }));
                has_friction_areas =
                    (polygons.polygons.iter()).any(|it| matches!(it.role, Role::FrictionArea(_)));
                let (walls, cells) = PolygonWalls::new(&map, polygons);
                if cells.is_seam_open() {
                    extent = walls.edges.torus;
                }
                let places = Places::on_polygons(&map, polygons, &walls, &cells);
                (Box::new(walls), cells, places)
            }
        };
        Self {
            rules: rules.clone(),
            flight: FreeFlight::new(rules),
            even: even_surroundings(&map, has_friction_areas),
            has_traps,
            has_friction_areas,
            extent,
            caves: Caves::new(&cells),
            cells,
            walls,
            places,
            map,
        }
    }

    /// Takes on changed rules, and the same map with the gravity that they give. Measuring the walls
    /// again would hold up a game on a large map.
    pub fn follow_rules(&mut self, map: Arc<Map>, rules: &Rules) {
        self.even = even_surroundings(&map, self.has_friction_areas);
        self.flight = FreeFlight::new(rules);
        (self.map, self.rules) = (map, rules.clone());
    }

    /// In pixels.
    pub(crate) fn size(&self) -> Vec2 {
        self.extent.size().as_vec2()
    }

    #[inline]
    pub(crate) fn offset(&self, from: Vec2, to: Vec2) -> Vec2 {
        self.extent.offset(from, to)
    }

    #[inline]
    pub(crate) fn distance(&self, from: Vec2, to: Vec2) -> f32 {
        self.offset(from, to).length()
    }

    /// Whether a place is in a small cave that has a base, but no way to the map's other bases.
    pub(crate) fn is_caged_base(&self, position: Vec2) -> bool {
        /// The cells to each side beyond which a cave is not small.
        const REACH: i32 = 10;
        let (cells, middle) = (&self.cells, self.cells.at(position));
        let ours = self.caves.at(cells, middle);
        let is_inside =
            |cell| cell == middle || ours.is_some() && self.caves.at(cells, cell) == ours;
        let bases = || (self.map.bases().iter()).map(|it| cells.at(to_pixels(it.position)));
        let rim = square(REACH).filter(|hop| hop.abs().max_element() == REACH);
        let mouths = self.places.mouths.iter().map(|&it| cells.at(it));
        !(rim.map(|hop| middle.wrapping_add(hop)).chain(mouths)).any(is_inside)
            && bases().any(is_inside)
            && !bases().all(is_inside)
    }

    /// The team that has a base there.
    pub(crate) fn base_team_at(&self, position: Vec2) -> Option<Team> {
        self.walls.base_team_at(self, position)
    }

    /// If a ball's home is there, whether it starts with a ball.
    pub(crate) fn treasure_at(&self, position: Vec2) -> Option<bool> {
        self.walls.treasure_at(self, position)
    }

    /// Whether it is a wormhole that takes ships in.
    pub(super) fn is_entrance(&self, surface: Surface) -> bool {
        matches!(surface, Surface::Wormhole(index) if self.map.wormholes()[index].kind.is_entrance())
    }

    /// Pixels by which a ball reaches beyond its centre, when it meets a wall or a ball target.
    pub(crate) fn ball_radius(&self) -> f32 {
        self.map.polygons().map_or(0.0, |_| self.rules.ball_radius)
    }

    #[inline]
    pub(crate) fn gravity(&self, position: Vec2) -> Vec2 {
        self.surroundings(position).gravity
    }

    /// The gravity that shots feel.
    pub(crate) fn shot_gravity(&self, position: Vec2) -> Vec2 {
        self.gravity(position) * f32::from(self.rules.shots_gravity)
    }

    #[inline(always)]
    pub(crate) fn surroundings(&self, position: Vec2) -> Surroundings {
        (self.even).unwrap_or_else(|| self.walls.surroundings(self, position))
    }

    pub(crate) fn ticks(&self, seconds: u32) -> u32 {
        self.rules.ticks(seconds as i32) as u32
    }
}

fn even_surroundings(map: &Map, has_friction_areas: bool) -> Option<Surroundings> {
    let (gravity, friction) = (map.even_gravity()?, Friction::Usual);
    (!has_friction_areas).then_some(Surroundings { gravity, friction })
}

#[cfg(test)]
mod tests {
    use glam::IVec2;
    use xpilot_formats::map::{GravityField, Grid, Mode};

    use super::*;

    #[test]
    fn new_rules_are_followed_without_measuring_the_walls_again() {
        let mut grid = Grid::new(IVec2::splat(20), true).unwrap();
        let map = |grid: &Grid, rules| {
            let (name, gravity) = (String::new, GravityField::new(grid, rules));
            Map::new(name(), name(), Mode::FreeForAll, grid.clone(), gravity).into()
        };
        let (old, mut new) = (Rules::default(), Rules::default());
        (new.gravity, new.friction) = (0.5, 0.25);
        let mut chart = Chart::new(map(&grid, &old), &old);
        // Only measuring would find this.
        grid[IVec2::ZERO] = Block::Wall;
        chart.follow_rules(map(&grid, &new), &new);
        assert!(chart.cells.is_open(IVec2::ZERO));
        assert_eq!(chart.flight.coasted(Vec2::X, Friction::Usual).x, 0.75);
        assert_eq!(chart.gravity(Vec2::ZERO).y, 0.5);
        assert_eq!(chart.rules, new);
    }
}
