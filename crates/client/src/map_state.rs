//! Fuel stations, cannons, targets and the styles of polygons, of which a server sends only the changes.

use std::collections::BTreeMap;

use glam::IVec2;
use xpilot_formats::Map;
use xpilot_formats::map::BLOCK;
use xpilot_motion::clicks;
use xpilot_pilot::View;
use xpilot_pilot::view::{Cannon, Restyled, Station, Target};
use xpilot_wire::{ClientPacket, Fixture};

/// Keeps a frame's answer well inside what a server reads; the rest will be sent again.
const MAX_ANSWERS: usize = 70;

#[derive(Debug)]
pub(crate) struct MapState {
    stations: Vec<Station>,
    cannons: Vec<Cannon>,
    targets: Vec<Target>,
    /// By polygon, for those that are not in their own style.
    styles: BTreeMap<u16, u8>,
}

impl MapState {
    pub(crate) fn new(map: &Map) -> Self {
        let indices = |count| (0..=u16::MAX).take(count);
        let full = |index| Station {
            index,
            fuel: Station::FULL,
        };
        let standing = |index| Cannon {
            index,
            standing: true,
        };
        let intact = |index| Target {
            index,
            standing: true,
            strength: Target::INTACT,
        };
        Self {
            stations: indices(map.fuel_stations().len()).map(full).collect(),
            cannons: indices(map.cannons().len()).map(standing).collect(),
            targets: indices(map.targets().len()).map(intact).collect(),
            styles: BTreeMap::new(),
        }
    }

    /// Takes in the changes that a frame lists, and returns the packets that confirm them.
    pub(crate) fn learn(&mut self, view: &View, map: &Map) -> Vec<ClientPacket> {
        let stations = store(&mut self.stations, &view.stations, |station| station.index);
        let cannons = store(&mut self.cannons, &view.cannons, |cannon| cannon.index);
        let targets = store(&mut self.targets, &view.targets, |target| target.index);
        let polygons = (view.restyled.iter()).filter_map(|&change| self.restyle(change, map));
        let polygons = Vec::from_iter(polygons).into_iter();
        let seen = |fixture| {
            move |index| ClientPacket::Seen {
                fixture,
                frame: view.tick,
                index,
            }
        };
        (cannons.map(seen(Fixture::Cannon)))
            .chain(stations.map(seen(Fixture::Station)))
            .chain(targets.map(seen(Fixture::Target)))
            .chain(polygons.map(seen(Fixture::Polygon)))
            .take(MAX_ANSWERS)
            .collect()
    }

    /// Returns the polygon's index, if the map has it.
    fn restyle(&mut self, Restyled { polygon, style }: Restyled, map: &Map) -> Option<u16> {
        let shown = map.polygons()?;
        let own = shown.polygons.get(usize::from(polygon))?.style;
        match style != own && usize::from(style) < shown.styles.fills.len() {
            true => self.styles.insert(polygon, style),
            false => self.styles.remove(&polygon),
        };
        Some(polygon)
    }

    /// Replaces a frame's changes with the state of everything in sight.
    pub(crate) fn fill_in(&self, view: &mut View, map: &Map) {
        let (centre, reach) = (view.centre, (view.size / 2 + BLOCK).as_vec2());
        let in_sight = |position: IVec2| {
            map.extent()
                .offset(centre, clicks::to_pixels(position))
                .abs()
                .cmple(reach)
                .all()
        };
        let stations = self.stations.iter().zip(map.fuel_stations());
        view.stations = stations
            .filter(|(_, site)| in_sight(site.position))
            .map(|(&state, _)| state)
            .collect();
        let cannons = self.cannons.iter().zip(map.cannons());
        view.cannons = cannons
            .filter(|(_, post)| in_sight(post.position))
            .map(|(&state, _)| state)
            .collect();
        view.targets.clone_from(&self.targets);
        let styles = self.styles.iter();
        view.restyled =
            Vec::from_iter(styles.map(|(&polygon, &style)| Restyled { polygon, style }));
        let fills = map.polygons().map_or(0, |it| it.styles.fills.len());
        for ball in &mut view.balls {
            ball.style.take_if(|style| usize::from(*style) >= fills);
        }
    }
}

/// Returns the indices of the changes, less any that the map does not have.
fn store<T: Copy>(known: &mut [T], changes: &[T], index: fn(&T) -> u16) -> std::vec::IntoIter<u16> {
    let mut stored = Vec::new();
    for change in changes {
        if let Some(state) = known.get_mut(usize::from(index(change))) {
            *state = *change;
            stored.push(index(change));
        }
    }
    stored.into_iter()
}
