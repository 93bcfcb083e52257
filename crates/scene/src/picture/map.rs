//! Any rectangle of a map.

use std::f32::consts::PI;

use glam::{IVec2, Vec2, vec2};
use xpilot_formats::Map;
use xpilot_formats::map::{Block, Mode, Team, Terrain, Wormhole, cell_at, centre_of};
use xpilot_pilot::Heading;

use super::flat::{Kind, kind_of};
use super::{Picture, Symbols};
use crate::art::Art;
use crate::art::ground::{self, CHUNK};
use crate::art::symbols::{HALF, SIDE};
use crate::pen::radians;
use crate::rect::Rect;
use crate::{Colour, ShapeId, Text, tiles};

/// Which part of a map a picture shows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// The map's pixel at the middle of the canvas.
    pub centre: Vec2,
    /// Canvas units to a pixel of the map. The game is played at 1.
    pub zoom: f32,
}

pub(super) struct Chunk {
    shape: ShapeId,
    /// What it was drawn from, the ring around it included.
    blocks: Vec<Option<Block>>,
}

impl Picture {
    /// Draws what the camera sees of a map. On a block map, the cost depends on nothing else.
    pub fn map(&mut self, map: &Map, camera: Camera) {
        self.map_without(map, camera, &[]);
    }

    /// Draws nothing for the blocks of the kinds that are `left_out`.
    pub(super) fn map_without(&mut self, map: &Map, camera: Camera, left_out: &[Kind]) {
        let grid = match map.terrain() {
            Terrain::Blocks(grid) => grid,
            Terrain::Polygons(polygons) => return self.polygon_map(map, polygons, camera),
        };
        let teams = map.mode() == Mode::Teams;
        self.blocks(grid.size(), camera, left_out, |cell| {
            match grid.get(cell)? {
                Block::Treasure { has_ball, .. } if !teams => Some(Block::Treasure {
                    team: None,
                    has_ball,
                }),
                Block::Target { .. } if !teams => Some(Block::Target { team: None }),
                block => Some(block),
            }
        });
    }

    /// Like [`map`](Self::map), for one that is being edited. It also shows each `$`.
    pub fn symbols(&mut self, symbols: &Symbols, camera: Camera) {
        self.blocks(symbols.size, camera, &[], |cell| symbols.block(cell));
        let (first, last) = self.cells_in_sight(symbols.size, camera);
        for cell in tiles::cells(last - first + 1).map(|cell| first + cell) {
            if let Some(symbol) = symbols.unseen(cell) {
                let text = Text::new(&symbol.to_string(), centre_of(cell), 22.0, Colour::SLATE);
                self.world().write(text.centred());
            }
        }
    }

    pub(super) fn aim(&mut self, camera: Camera) {
        let origin = self.size / 2.0 - camera.centre * camera.zoom;
        self.frame.world.restart(origin, Vec2::ZERO, camera.zoom);
    }

    /// The first and the last, with a block to spare for what reaches in.
    fn cells_in_sight(&self, size: IVec2, camera: Camera) -> (IVec2, IVec2) {
        let reach = self.size / camera.zoom / 2.0 + SIDE;
        let first = cell_at(camera.centre - reach).clamp(IVec2::ZERO, size);
        let last = cell_at(camera.centre + reach).clamp(IVec2::NEG_ONE, size - 1);
        (first, last)
    }

    fn blocks(
        &mut self,
        size: IVec2,
        camera: Camera,
        left_out: &[Kind],
        block: impl Fn(IVec2) -> Option<Block>,
    ) {
        let is_drawn = |block: &Block| !left_out.contains(&kind_of(*block));
        // A chunk has nothing at all for a fixture, while an empty block may get a dot.
        let ground = |block| {
            Some(block)
                .filter(is_drawn)
                .unwrap_or(Block::ItemConcentrator)
        };
        self.aim(camera);
        let (first, last) = self.cells_in_sight(size, camera);
        let (low, high) = (first / CHUNK, last.div_euclid(IVec2::splat(CHUNK)));
        for corner in tiles::cells(high - low + 1).map(|chunk| (low + chunk) * CHUNK) {
            let extent = (size - corner).clamp(IVec2::ZERO, IVec2::splat(CHUNK));
            let shape = self.chunk(corner, extent, |cell| block(corner + cell).map(ground));
            let at = corner.as_vec2() * SIDE;
            self.world().place(shape, at, Colour::WHITE);
        }
        // Beyond an edge that wraps there are blocks, and nothing to bounce off.
        if block(IVec2::NEG_ONE).is_none() {
            let whole = Rect::new(Vec2::ZERO, size.as_vec2() * SIDE);
            self.world().border(whole, Colour::BLUE);
        }
        for cell in tiles::cells(last - first + 1).map(|cell| first + cell) {
            if let Some(block) = block(cell).filter(is_drawn) {
                self.fixture(block, centre_of(cell));
            }
        }
    }

    fn chunk(
        &mut self,
        corner: IVec2,
        size: IVec2,
        block: impl Fn(IVec2) -> Option<Block>,
    ) -> ShapeId {
        let blocks: Vec<_> = tiles::cells(size + 2).map(|cell| block(cell - 1)).collect();
        let sketch = || ground::chunk(size, |cell| block(cell).unwrap_or_default());
        let chunk = self.chunks.entry(corner).or_insert_with(|| Chunk {
            shape: self.catalogue.define(sketch()),
            blocks: blocks.clone(),
        });
        if chunk.blocks != blocks {
            self.catalogue.redefine(chunk.shape, sketch());
            chunk.blocks = blocks;
        }
        chunk.shape
    }

    pub(super) fn team_digit(&mut self, team: Option<Team>, at: Vec2, size: f32) {
        if let Some(team) = team {
            let digit = Text::new(&team.to_string(), at, size, Colour::of_team(team));
            self.world().write(digit.centred());
        }
    }

    pub(super) fn base(&mut self, at: Vec2, direction: u8, team: Option<Team>) {
        let heading = Heading::new(direction.into());
        let (colour, angle) = (
            team.map_or(Colour::WHITE, Colour::of_team),
            radians(heading),
        );
        let mut pen = self.world();
        pen.put(Art::Base, at, colour).turned(angle);
        // A base alone is a thin line, so it gets the ship that would stand on it.
        let ship = pen
            .catalogue
            .hull(xpilot_formats::Ship::default().outline());
        pen.place(ship.plain, at, colour).turned(angle);
        self.team_digit(team, at - heading.unit() * 2.0, 11.0);
    }

    pub(super) fn fixture(&mut self, block: Block, at: Vec2) {
        /// A moment at which the turning symbols are easy to make out.
        const TICK: f32 = 14.0;
        let colour = |team: Option<Team>, neutral| team.map_or(neutral, Colour::of_team);
        let mut pen = self.world();
        let (team, spot, size) = match block {
            Block::Base { facing, team } => return self.base(at, facing.steps(), team),
            Block::Treasure { team, has_ball } => {
                pen.put(Art::Treasure, at, colour(team, Colour::RED));
                if has_ball {
                    pen.put(Art::Ball, at - vec2(0.0, 7.0), colour(team, Colour::WHITE));
                }
                (team, vec2(0.0, HALF - 7.0), 10.0)
            }
            Block::Target { team } => {
                pen.put(Art::Target, at, colour(team, Colour::RED));
                (team, Vec2::ZERO, 13.0)
            }
            Block::Cannon { facing, team } => {
                pen.put(Art::Cannon, at, colour(team, Colour::WHITE))
                    .turned(radians(facing.into()));
                return;
            }
            Block::Fuel { .. } => {
                pen.fuel_station(at, 1.0);
                return;
            }
            Block::Wormhole(Wormhole::BothWays) => {
                // The game draws both kinds alike; an author needs to see the exit in this one.
                pen.put(Art::DashedRing(20), at, Colour::RED.faded(0.45))
                    .turned(PI);
                return pen.wormhole(at, TICK);
            }
            Block::Wormhole(Wormhole::Entrance | Wormhole::Fixed) => return pen.wormhole(at, TICK),
            Block::Checkpoint(place) => return pen.checkpoint(place, at, Colour::AMBER),
            Block::ItemConcentrator => return pen.item_concentrator(at, TICK),
            Block::AsteroidConcentrator => return pen.asteroid_concentrator(at, TICK),
            _ => return,
        };
        self.team_digit(team, at + spot, size);
    }
}
