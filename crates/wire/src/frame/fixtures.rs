//! The state of fuel stations, cannons, targets and polygons, which is sent only until it is confirmed.
//!
//! ```text
//! FUEL:   u16 index, u16 fuel
//! CANNON: u16 index, u16 dead ticks
//! TARGET: u16 index, u16 dead ticks, u16 strength
//! POLYSTYLE: u16 polygon, u16 style
//! ```
//!
//! No client counts dead ticks down, so 1 stands for any number of them.

use bytes::{Buf, BufMut};
use xpilot_formats::Map;
use xpilot_formats::map::BLOCK;
use xpilot_pilot::View;
use xpilot_pilot::view::{Cannon, Restyled, Station, Target};

use super::write::Page;
use crate::codec::{Malformed, Result};
use crate::dialect::since;
use crate::{Dialect, Extensions, Fixture, code};

/// As many as an original client answers in one frame.
const MAX_PER_FRAME: usize = 70;
/// A station fills a little in every tick, and a client answers each piece of news with a datagram.
/// So for an original client, which only draws a gauge, a rise waits until it makes a pixel.
const VISIBLE_RISE: u16 = Station::FULL / BLOCK as u16;

/// What one client has been told.
#[derive(Debug)]
pub(super) struct Ledger {
    cannons: Vec<Entry<1>>,
    stations: Vec<Entry<1>>,
    targets: Vec<Entry<2>>,
    /// The polygons that can change, each in its own style, and what has been told of each.
    changeable: Vec<Restyled>,
    styles: Vec<Entry<1>>,
}

#[derive(Clone, Copy, Debug)]
struct Entry<const N: usize> {
    /// The packet's fields after the index.
    state: [u16; N],
    /// The frame in which `state` was new, until the client has confirmed it.
    unconfirmed_since: Option<u32>,
}

impl Ledger {
    /// Clients start with everything full and standing.
    pub(super) fn new(map: &Map, dialect: Dialect) -> Self {
        let polygons = map.polygons().filter(|_| dialect.has(since::POLYGON_STYLE));
        let changeable: Vec<_> = (0..=u16::MAX)
            .zip(polygons.iter().flat_map(|it| &it.polygons))
            .filter(|(_, it)| it.destroyed_style.is_some())
            .map(|(polygon, it)| Restyled {
                polygon,
                style: it.style,
            })
            .collect();
        // NG's client knows of no cannons or targets on a polygon map.
        let is_ng = dialect.has_polygons() && dialect.extensions().is_none();
        let known = |count| if is_ng { 0 } else { count };
        Self {
            cannons: vec![Entry::new([0]); known(map.cannons().len())],
            stations: vec![Entry::new([Station::FULL]); map.fuel_stations().len()],
            targets: vec![Entry::new([0, Target::INTACT]); known(map.targets().len())],
            styles: changeable
                .iter()
                .map(|it| Entry::new([it.style.into()]))
                .collect(),
            changeable,
        }
    }

    pub(super) fn confirm(&mut self, fixture: Fixture, index: u16, frame: u32) -> Result<()> {
        let at = usize::from(index);
        let confirmed = match fixture {
            Fixture::Cannon => self.cannons.get_mut(at).map(|it| it.confirm(frame)),
            Fixture::Station => self.stations.get_mut(at).map(|it| it.confirm(frame)),
            Fixture::Target => self.targets.get_mut(at).map(|it| it.confirm(frame)),
            Fixture::Polygon => {
                let at = self
                    .changeable
                    .binary_search_by_key(&index, |it| it.polygon);
                at.ok().map(|at| self.styles[at].confirm(frame))
            }
        };
        confirmed.ok_or(Malformed::Invalid("map ack"))
    }

    pub(super) fn write(&mut self, page: &mut Page<'_>, view: &View) {
        let is_exact = page.dialect.uses(Extensions::MOTION);
        let mut news = News {
            page,
            allowance: MAX_PER_FRAME,
        };
        for cannon in &view.cannons {
            news.tell(
                code::CANNON,
                &mut self.cannons,
                cannon.index,
                [(!cannon.standing).into()],
            );
        }
        for station in &view.stations {
            let told = self.stations.get(usize::from(station.index));
            let told = told.map_or(station.fuel, |entry| entry.state[0]);
            let is_slight = (told..Station::FULL.min(told.saturating_add(VISIBLE_RISE)))
                .contains(&station.fuel);
            let fuel = if is_slight && !is_exact {
                told
            } else {
                station.fuel
            };
            news.tell(code::FUEL, &mut self.stations, station.index, [fuel]);
        }
        for target in &view.targets {
            let state = [(!target.standing).into(), target.strength];
            news.tell(code::TARGET, &mut self.targets, target.index, state);
        }
        let mut restyled = view.restyled.iter().peekable();
        for (own, told) in self.changeable.iter().zip(&mut self.styles) {
            let now = restyled
                .next_if(|it| it.polygon == own.polygon)
                .unwrap_or(own);
            news.tell_of(code::POLYSTYLE, told, own.polygon, [now.style.into()]);
        }
    }
}

impl<const N: usize> Entry<N> {
    fn new(state: [u16; N]) -> Self {
        Self {
            state,
            unconfirmed_since: None,
        }
    }

    fn confirm(&mut self, frame: u32) {
        self.unconfirmed_since.take_if(|since| *since <= frame);
    }
}

/// One frame's share of map state.
struct News<'a, 'b> {
    page: &'a mut Page<'b>,
    allowance: usize,
}

impl News<'_, '_> {
    fn tell<const N: usize>(
        &mut self,
        code: u8,
        told: &mut [Entry<N>],
        index: u16,
        state: [u16; N],
    ) {
        // An index beyond the map would make an original client quit.
        if let Some(entry) = told.get_mut(usize::from(index)) {
            self.tell_of(code, entry, index, state);
        }
    }

    fn tell_of<const N: usize>(
        &mut self,
        code: u8,
        entry: &mut Entry<N>,
        index: u16,
        state: [u16; N],
    ) {
        if entry.state != state {
            *entry = Entry {
                state,
                unconfirmed_since: Some(self.page.frame),
            };
        }
        if entry.unconfirmed_since.is_some() && self.allowance > 0 {
            self.allowance -= 1;
            self.page.fit(|page| {
                page.out.put_u8(code);
                page.out.put_u16(index);
                page.out
                    .extend(state.into_iter().flat_map(u16::to_be_bytes));
            });
        }
    }
}

pub(super) fn read_station(input: &mut &[u8]) -> Result<Station> {
    Ok(Station {
        index: input.try_get_u16()?,
        fuel: input.try_get_u16()?.min(Station::FULL),
    })
}

pub(super) fn read_cannon(input: &mut &[u8]) -> Result<Cannon> {
    Ok(Cannon {
        index: input.try_get_u16()?,
        standing: input.try_get_u16()? == 0,
    })
}

/// `None` for a style that no map can have.
pub(super) fn read_style(input: &mut &[u8]) -> Result<Option<Restyled>> {
    let (polygon, style) = (input.try_get_u16()?, input.try_get_u16()?);
    Ok(u8::try_from(style)
        .ok()
        .map(|style| Restyled { polygon, style }))
}

pub(super) fn read_target(input: &mut &[u8]) -> Result<Target> {
    Ok(Target {
        index: input.try_get_u16()?,
        standing: input.try_get_u16()? == 0,
        strength: input.try_get_u16()?.min(Target::INTACT),
    })
}
