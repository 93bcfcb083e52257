//! A polygon map drawn in blocks, for clients that know no others. Play follows the polygons.

mod walls;

use std::sync::Arc;

use glam::IVec2;
use xpilot_formats::Map;
use xpilot_formats::map::{
    Block, CLICKS_IN_A_PIXEL, GravityField, Grid, Polygons, Post, Site, Wormhole, cell_at,
    centre_of,
};
use xpilot_pilot::View;
use xpilot_wire::StreamPacket;

/// A thing whose block is taken moves this many blocks at most, or else is not shown.
const REACH: i32 = 3;
/// A block map's are the letters.
const LAST_CHECKPOINT: u8 = 25;

#[derive(Debug)]
pub(crate) struct Picture {
    pub(crate) map: Arc<Map>,
    /// For each on the real map, its number in the picture.
    bases: Vec<Option<u16>>,
    stations: Vec<Option<u16>>,
}

impl Picture {
    pub(crate) fn new(map: &Map, polygons: &Polygons) -> Self {
        let mut grid = walls::draw(polygons, map.bases());
        let mut put = |position, block| put(&mut grid, position, block);
        let base = |it: &Post| {
            let (facing, team) = (it.facing(), it.team);
            put(it.position, Block::Base { facing, team })
        };
        let bases: Vec<_> = map.bases().iter().map(base).collect();
        let station = |it: &Site| put(it.position, Block::Fuel { team: it.team });
        let stations: Vec<_> = map.fuel_stations().iter().map(station).collect();
        for (number, checkpoint) in (0..=LAST_CHECKPOINT).zip(map.checkpoints()) {
            put(checkpoint.position, Block::Checkpoint(number));
        }
        for hole in map.wormholes() {
            let kind = match hole.kind {
                Wormhole::Fixed => Wormhole::Entrance,
                kind => kind,
            };
            put(hole.position, Block::Wormhole(kind));
        }
        for site in map.item_concentrators() {
            put(site.position, Block::ItemConcentrator);
        }
        for site in map.asteroid_concentrators() {
            put(site.position, Block::AsteroidConcentrator);
        }
        let (name, author) = (map.name().to_owned(), map.author().to_owned());
        let map = Map::new(name, author, map.mode(), grid, GravityField::default());
        Self {
            map: Arc::new(map),
            bases: numbers(&bases),
            stations: numbers(&stations),
        }
    }

    /// The packet as it is to be sent, if at all. A number beyond its map makes a client quit.
    pub(crate) fn translate(&self, packet: &StreamPacket) -> Option<StreamPacket> {
        let mut packet = packet.clone();
        match &mut packet {
            StreamPacket::Base(_, base) => *base = (*self.bases.get(usize::from(*base))?)?,
            StreamPacket::Timing { checkpoint, .. } => {
                *checkpoint = LAST_CHECKPOINT.min(*checkpoint)
            }
            _ => {}
        }
        Some(packet)
    }

    pub(crate) fn translate_view(&self, view: &mut View) {
        view.hud.next_checkpoint = view.hud.next_checkpoint.min(LAST_CHECKPOINT);
        view.stations.retain_mut(|station| {
            let number = self.stations.get(usize::from(station.index));
            number
                .and_then(|it| it.map(|number| station.index = number))
                .is_some()
        });
    }
}

/// In its own block, or else in the nearest that nothing stands in. Gives which that is.
fn put(grid: &mut Grid, clicks: IVec2, block: Block) -> Option<IVec2> {
    let position = clicks.as_vec2() / CLICKS_IN_A_PIXEL as f32;
    let own = cell_at(position);
    let near = (-REACH..=REACH).flat_map(|x| (-REACH..=REACH).map(move |y| own + IVec2::new(x, y)));
    let ranked = near.filter_map(|cell| {
        let hides_something = match grid.get(cell)? {
            Block::Empty => false,
            Block::Wall | Block::HalfWall(_) | Block::Treasure { .. } => cell != own,
            _ => return None,
        };
        let distance = position.distance_squared(centre_of(cell)) as u32;
        Some(((cell != own, hides_something, distance), cell))
    });
    let (_, cell) = ranked.min_by_key(|&(rank, _)| rank)?;
    grid[cell] = block;
    Some(cell.rem_euclid(grid.size()))
}

/// A client numbers the things of a kind in the order of their columns and rows.
fn numbers(cells: &[Option<IVec2>]) -> Vec<Option<u16>> {
    let mut order: Vec<_> = cells.iter().flatten().map(IVec2::to_array).collect();
    order.sort_unstable();
    let number = |cell: IVec2| order.binary_search(&cell.to_array()).ok()?.try_into().ok();
    cells.iter().map(|cell| cell.and_then(number)).collect()
}
