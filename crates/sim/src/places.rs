//! Where things can be put. A block map answers by the block that holds a place, and a polygon map
//! by the walls around it. Positions are in clicks.

use glam::IVec2;
use xpilot_formats::map::{BLOCK, Block, Terrain};
use xpilot_motion::{Geometry, Outline, Surface, clicks};

use crate::stage::Stage;
use crate::state::HIT_RADIUS;

/// On a polygon map, the pixels from a base within which a ship is on it.
const BASE_REACH: f32 = 1.5 * BLOCK as f32;

/// The room in pixels that a ship of any shape needs at any heading.
const SHIP_ROOM: f32 = 1.5 * HIT_RADIUS;

impl Stage {
    /// Whether something with this `radius` in pixels can appear there. On a block map, only its
    /// centre counts.
    pub(crate) fn is_open(&self, spot: IVec2, radius: f32) -> bool {
        self.has_room(spot, radius, |block| !block.is_solid())
    }

    pub(crate) fn takes_a_ship(&self, spot: IVec2) -> bool {
        self.is_open(spot, SHIP_ROOM)
    }

    /// With nothing there at all, not even a base.
    pub(crate) fn takes_a_home(&self, spot: IVec2) -> bool {
        self.has_room(spot, SHIP_ROOM, |block| block == Block::Empty)
    }

    pub(crate) fn takes_an_asteroid(&self, spot: IVec2, radius: f32) -> bool {
        self.has_room(spot, radius, |block| {
            !block.is_solid() && !matches!(block, Block::Base { .. } | Block::Wormhole(_))
        })
    }

    /// A cannon's place does, since a destroyed cannon spills its stock.
    pub(crate) fn takes_a_pack(&self, spot: IVec2) -> bool {
        match self.block_at(spot) {
            Some(block) => !block.is_solid() || matches!(block, Block::Cannon { .. }),
            None => {
                let is_there = |it| stops_ships(it) && !matches!(it, Surface::Cannon(_));
                self.space.walls(is_there).embedded(spot).is_none()
            }
        }
    }

    /// On a block map, a ball that is put in a wall is found out when it moves.
    pub(crate) fn takes_a_ball(&self, spot: IVec2, radius: f32) -> bool {
        let walls = self.space.walls(|surface| surface == Surface::Wall);
        self.map().blocks().is_some() || walls.overlap(spot, &Outline::round(radius)).is_none()
    }

    /// Whether there is a wall in the block at `to` or, among polygons, on the way there.
    pub(crate) fn is_barred(&self, from: IVec2, to: IVec2) -> bool {
        match self.map().terrain() {
            Terrain::Blocks(grid) => grid.get(clicks::cell(to)).is_some_and(Block::is_solid),
            Terrain::Polygons(_) => self.space.walls(stops_ships).between(from, to).is_some(),
        }
    }

    /// Near enough to take it as its home, or to pause there.
    pub(crate) fn is_on_base(&self, ship: IVec2, base: IVec2) -> bool {
        match self.map().terrain() {
            Terrain::Blocks(_) => clicks::cell(ship) == clicks::cell(base),
            Terrain::Polygons(_) => self.distance(ship, base) < BASE_REACH,
        }
    }

    /// Far enough to hover.
    pub(crate) fn is_away_from_base(&self, ship: IVec2, base: IVec2) -> bool {
        match self.map().terrain() {
            Terrain::Blocks(_) => {
                (clicks::cell(ship) - clicks::cell(base))
                    .abs()
                    .max_element()
                    > 2
            }
            Terrain::Polygons(_) => !self.is_on_base(ship, base),
        }
    }

    /// In pixels.
    pub(crate) fn distance(&self, from: IVec2, to: IVec2) -> f32 {
        let [from, to] = [from, to].map(clicks::to_pixels);
        self.extent().offset(from, to).length()
    }

    /// `None` on a polygon map.
    pub(crate) fn block_at(&self, position: IVec2) -> Option<Block> {
        Some(self.map().blocks()?[clicks::cell(position)])
    }

    fn has_room(&self, spot: IVec2, radius: f32, suits: impl Fn(Block) -> bool) -> bool {
        let walls = self.space.walls(stops_ships);
        let fits = || walls.overlap(spot, &Outline::round(radius)).is_none();
        self.block_at(spot).map_or_else(fits, suits)
    }
}

/// Whether it can, when it stands.
fn stops_ships(surface: Surface) -> bool {
    !matches!(surface, Surface::BallTarget(_))
}
