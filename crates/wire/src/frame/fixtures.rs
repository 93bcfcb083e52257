//! The state of fuel stations, cannons and targets, which is sent only until it is confirmed.
//!
//! ```text
//! FUEL:   u16 index, u16 fuel
//! CANNON: u16 index, u16 dead ticks
//! TARGET: u16 index, u16 dead ticks, u16 strength
//! ```
//!
//! No client counts dead ticks down, so 1 stands for any number of them.

use bytes::{Buf, BufMut};
use xpilot_formats::Map;
use xpilot_formats::map::BLOCK;
use xpilot_pilot::View;
use xpilot_pilot::view::{Cannon, Station, Target};

use super::write::Page;
use crate::codec::{Malformed, Result};
use crate::{Extensions, Fixture, code};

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
    pub(super) fn new(map: &Map) -> Self {
        Self {
            cannons: vec![Entry::new([0]); map.cannons().len()],
            stations: vec![Entry::new([Station::FULL]); map.fuel_stations().len()],
            targets: vec![Entry::new([0, Target::INTACT]); map.targets().len()],
        }
    }

    pub(super) fn confirm(&mut self, fixture: Fixture, index: u16, frame: u32) -> Result<()> {
        let index = usize::from(index);
        let since = match fixture {
            Fixture::Cannon => self
                .cannons
                .get_mut(index)
                .map(|it| &mut it.unconfirmed_since),
            Fixture::Station => self
                .stations
                .get_mut(index)
                .map(|it| &mut it.unconfirmed_since),
            Fixture::Target => self
                .targets
                .get_mut(index)
                .map(|it| &mut it.unconfirmed_since),
        };
        since
            .ok_or(Malformed::Invalid("map ack"))?
            .take_if(|since| *since <= frame);
        Ok(())
    }

    pub(super) fn write(&mut self, page: &mut Page<'_>, view: &View) {
        let is_exact = page.dialect.uses(Extensions::MOTION);
        let mut news = News {
            page,
            frame: view.tick,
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
    }
}

impl<const N: usize> Entry<N> {
    fn new(state: [u16; N]) -> Self {
        Self {
            state,
            unconfirmed_since: None,
        }
    }
}

/// One frame's share of map state.
struct News<'a, 'b> {
    page: &'a mut Page<'b>,
    frame: u32,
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
        let Some(entry) = told.get_mut(usize::from(index)) else {
            return;
        };
        if entry.state != state {
            *entry = Entry {
                state,
                unconfirmed_since: Some(self.frame),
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

pub(super) fn read_target(input: &mut &[u8]) -> Result<Target> {
    Ok(Target {
        index: input.try_get_u16()?,
        standing: input.try_get_u16()? == 0,
        strength: input.try_get_u16()?.min(Target::INTACT),
    })
}
