//! What the map says of each base, cannon, treasure, target and checkpoint, in one form for both
//! kinds of map. Each list is in the order of the map's own.

use glam::{IVec2, Vec2};
use xpilot_formats::Map;
use xpilot_formats::map::{
    BALL_HEIGHT, BLOCK, Block, Extent, Grid, InitialItem, Polygon, Polygons, Post, Role, Site,
    Terrain, ThingKind,
};
use xpilot_formats::options::Rules;

use xpilot_motion::Surface;
use xpilot_motion::clicks::{self, BLOCK_CLICKS};
use xpilot_pilot::Item;
use xpilot_pilot::view::Restyled;

#[derive(Clone, Debug, Default)]
pub(crate) struct Sites {
    pub(crate) bases: Vec<BaseSite>,
    pub(crate) cannons: Vec<CannonSite>,
    pub(crate) treasures: Vec<TreasureSite>,
    pub(crate) targets: Vec<Footprint>,
    /// The pixels that their radius is measured from.
    pub(crate) checkpoints: Vec<Vec2>,
    /// The polygons that look different while their cannon or target is destroyed.
    pub(crate) ruins: Vec<(Surface, Restyled)>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct BaseSite {
    /// The free bases that have the lowest are given out first.
    pub(crate) order: i32,
    pub(crate) items: OwnItems,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct CannonSite {
    /// Where its fire starts, in clicks.
    pub(crate) muzzle: IVec2,
    pub(crate) items: OwnItems,
    smartness: Option<u8>,
    pub(crate) shot_speed: Option<f32>,
    /// Empty for a block, which crushes a ship that it returns around.
    pub(crate) footprint: Footprint,
}

impl CannonSite {
    /// From 0 to 3.
    pub(crate) fn smartness(&self, rules: &Rules) -> i32 {
        (self.smartness.map_or(rules.cannon_smartness, i32::from)).clamp(0, 3)
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct TreasureSite {
    /// Where its ball lies, in clicks, if it has one.
    pub(crate) ball: Option<IVec2>,
    pub(crate) style: Option<u8>,
}

/// The amounts that one base or cannon has in place of the map's.
#[derive(Clone, Debug, Default)]
pub(crate) struct OwnItems(Vec<(Item, u16)>);

impl OwnItems {
    pub(crate) const NONE: &Self = &Self(Vec::new());

    fn new(items: &[InitialItem]) -> Self {
        let amount = |it: &InitialItem| {
            let is_meant = |&item: &Item| initial_option(item) == it.option;
            Some((Item::ALL.into_iter().find(is_meant)?, it.count))
        };
        Self(items.iter().filter_map(amount).collect())
    }

    /// Fuel is in units.
    pub(crate) fn of(&self, item: Item) -> Option<i32> {
        (self.0.iter()).find_map(|&(own, count)| (own == item).then_some(count.into()))
    }
}

fn initial_option(item: Item) -> &'static str {
    match item {
        Item::Fuel => "initialFuel",
        Item::WideAngle => "initialWideangles",
        Item::RearShot => "initialRearshots",
        Item::Afterburner => "initialAfterburners",
        Item::Cloak => "initialCloaks",
        Item::Sensor => "initialSensors",
        Item::Transporter => "initialTransporters",
        Item::Tank => "initialTanks",
        Item::Mine => "initialMines",
        Item::Missile => "initialMissiles",
        Item::Ecm => "initialECMs",
        Item::Laser => "initialLasers",
        Item::EmergencyThrust => "initialEmergencyThrusts",
        Item::TractorBeam => "initialTractorBeams",
        Item::Autopilot => "initialAutopilots",
        Item::EmergencyShield => "initialEmergencyShields",
        Item::Deflector => "initialDeflectors",
        Item::Hyperjump => "initialHyperJumps",
        Item::Phasing => "initialPhasings",
        Item::Mirror => "initialMirrors",
        Item::Armor => "initialArmor",
    }
}

/// Boxes that cover a target or a cannon. Each is a centre and half a size, in pixels.
#[derive(Clone, Debug, Default)]
pub(crate) struct Footprint(Vec<(Vec2, Vec2)>);

impl Footprint {
    fn cover(&mut self, polygon: &Polygon, extent: Extent) {
        let (low, high) = polygon.bounds();
        let centre = clicks::to_pixels(clicks::confine(extent, polygon.middle()));
        self.0.push((centre, clicks::to_pixels(high - low) / 2.0));
    }

    /// Whether something that reaches `radius` pixels from `place` may overlap it.
    pub(crate) fn is_near(&self, extent: Extent, place: Vec2, radius: f32) -> bool {
        (self.0.iter()).any(|&(centre, half)| {
            extent
                .offset(centre, place)
                .abs()
                .cmple(half + radius)
                .all()
        })
    }
}

impl Sites {
    pub(crate) fn new(map: &Map) -> Self {
        match map.terrain() {
            Terrain::Blocks(grid) => Self::on_blocks(map, grid),
            Terrain::Polygons(polygons) => Self::among(polygons),
        }
    }

    /// A guest and a tank have no base.
    pub(crate) fn items_at(&self, base: Option<u16>) -> &OwnItems {
        base.map_or(OwnItems::NONE, |base| &self.bases[usize::from(base)].items)
    }

    fn on_blocks(map: &Map, grid: &Grid) -> Self {
        let cannon = |post: &Post| CannonSite {
            muzzle: post.position - post.facing().unit() * (BLOCK_CLICKS / 6 - 1),
            ..CannonSite::default()
        };
        let treasure = |site: &Site| TreasureSite {
            ball: matches!(grid[site.cell()], Block::Treasure { has_ball: true, .. })
                .then_some(site.position + IVec2::Y * (BALL_HEIGHT - BLOCK_CLICKS / 2)),
            style: None,
        };
        let half = Vec2::splat(BLOCK as f32 / 2.0);
        let centre = |site: &Site| clicks::to_pixels(site.position);
        Self {
            bases: vec![BaseSite::default(); map.bases().len()],
            cannons: map.cannons().iter().map(cannon).collect(),
            treasures: map.treasures().iter().map(treasure).collect(),
            targets: Vec::from_iter(
                (map.targets().iter()).map(|site| Footprint(vec![(centre(site), half)])),
            ),
            // The original measures from the block's lower left corner.
            checkpoints: Vec::from_iter(map.checkpoints().iter().map(|site| centre(site) - half)),
            ruins: Vec::new(),
        }
    }

    fn among(polygons: &Polygons) -> Self {
        let mut sites = Self::default();
        for thing in &polygons.things {
            sites.add(thing.position, &thing.kind);
        }
        for (number, polygon) in polygons.polygons.iter().enumerate() {
            let (surface, footprint) = match polygon.role {
                Role::Target(index) => {
                    let index = usize::from(index);
                    (Surface::Target(index), &mut sites.targets[index])
                }
                Role::Cannon(index) => {
                    let index = usize::from(index);
                    (Surface::Cannon(index), &mut sites.cannons[index].footprint)
                }
                Role::Wall | Role::Decor | Role::BallArea | Role::BallTarget(_) => continue,
                Role::Wormhole(_) | Role::FrictionArea(_) => continue,
            };
            footprint.cover(polygon, polygons.extent());
            if let Some(style) = polygon.destroyed_style.filter(|&it| it != polygon.style) {
                let polygon = number as u16;
                sites.ruins.push((surface, Restyled { polygon, style }));
            }
        }
        sites
    }

    fn add(&mut self, position: IVec2, kind: &ThingKind) {
        match *kind {
            ThingKind::Base {
                order, ref items, ..
            } => self.bases.push(BaseSite {
                order,
                items: OwnItems::new(items),
            }),
            ThingKind::Cannon {
                ref items,
                smartness,
                shot_speed,
                ..
            } => self.cannons.push(CannonSite {
                muzzle: position,
                items: OwnItems::new(items),
                smartness,
                shot_speed: shot_speed.filter(|&speed| speed > 0.0),
                footprint: Footprint::default(),
            }),
            ThingKind::Ball { style, .. } => self.treasures.push(TreasureSite {
                ball: Some(position),
                style,
            }),
            ThingKind::Target { .. } => self.targets.push(Footprint::default()),
            ThingKind::Checkpoint => self.checkpoints.push(clicks::to_pixels(position)),
            ThingKind::Fuel { .. } | ThingKind::Wormhole(_) | ThingKind::Gravity { .. } => {}
            ThingKind::ItemConcentrator | ThingKind::AsteroidConcentrator => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use xpilot_formats::options;

    use super::*;

    #[test]
    fn each_item_s_option_goes_by_its_first_name() {
        for name in Item::ALL.map(initial_option) {
            assert_eq!(options::find(name).map(|spec| spec.name()), Some(name));
        }
    }
}
