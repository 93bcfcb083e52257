//! The map's symbols that move, or that change with the game.

use std::f32::consts::FRAC_PI_4;

use glam::{Vec2, vec2};
use xpilot_formats::Map;
use xpilot_formats::map::{Facing, Gravity, Mode, Post, Site, Team, ThingKind};
use xpilot_pilot::view::{Station, Target};
use xpilot_pilot::{Heading, Player};

use super::WorldLayer;
use super::labels::Rank;
use crate::art::Art;
use crate::art::symbols::{HALF, SIDE};
use crate::pen::radians;
use crate::places::in_pixels;
use crate::{Colour, Text};

/// A number is an index into the map's list of such things.
#[derive(Clone, Copy)]
pub(super) enum Fixture {
    Fuel(usize),
    Cannon(usize),
    Base(usize),
    Treasure(usize),
    Target(usize),
    Checkpoint(usize),
    Wormhole,
    ItemConcentrator,
    AsteroidConcentrator,
    Gravity(Gravity),
}

/// All that a map has, with their places.
pub(super) fn of(map: &Map) -> impl Iterator<Item = (Vec2, Fixture)> {
    fn sites(list: &[Site], kind: fn(usize) -> Fixture) -> impl Iterator<Item = (Vec2, Fixture)> {
        (list.iter().map(|it| in_pixels(it.position))).zip((0..).map(kind))
    }
    fn posts(list: &[Post], kind: fn(usize) -> Fixture) -> impl Iterator<Item = (Vec2, Fixture)> {
        (list.iter().map(|it| in_pixels(it.position))).zip((0..).map(kind))
    }
    // A polygon map gives its wormholes their look, and a block map's chunks hold its gravity.
    let holes = map.blocks().map_or(&[][..], |_| map.wormholes()).iter();
    let holes = holes.filter(|it| it.kind.is_entrance());
    let things = map.polygons().into_iter().flat_map(|it| &it.things);
    let gravity = things.filter_map(|thing| match thing.kind {
        ThingKind::Gravity { kind, force } if force != 0.0 => {
            let fixture = Fixture::Gravity(kind);
            Some((in_pixels(thing.position), fixture))
        }
        _ => None,
    });
    gravity
        .chain(holes.map(|it| (in_pixels(it.position), Fixture::Wormhole)))
        .chain(sites(map.item_concentrators(), |_| {
            Fixture::ItemConcentrator
        }))
        .chain(sites(map.asteroid_concentrators(), |_| {
            Fixture::AsteroidConcentrator
        }))
        .chain(sites(map.checkpoints(), Fixture::Checkpoint))
        .chain(sites(map.fuel_stations(), Fixture::Fuel))
        .chain(sites(map.treasures(), Fixture::Treasure))
        .chain(sites(map.targets(), Fixture::Target))
        .chain(posts(map.cannons(), Fixture::Cannon))
        .chain(posts(map.bases(), Fixture::Base))
}

impl WorldLayer<'_> {
    pub(super) fn fixture(&mut self, fixture: Fixture, at: Vec2) {
        let ticks = self.situation.ticks();
        match fixture {
            Fixture::Fuel(index) => self.fuel_station(index, at),
            Fixture::Cannon(index) => self.cannon(index, at),
            Fixture::Base(index) => self.base(index, at),
            Fixture::Treasure(index) => self.treasure(index, at),
            Fixture::Target(index) => self.target(index, at),
            Fixture::Checkpoint(index) => self.checkpoint(index, at),
            Fixture::Wormhole => self.wormhole(at),
            Fixture::ItemConcentrator => self.pen.item_concentrator(at, ticks),
            Fixture::AsteroidConcentrator => self.pen.asteroid_concentrator(at, ticks),
            Fixture::Gravity(kind) => {
                self.pen.put(Art::Gravity(kind), at, Colour::WHITE);
            }
        }
    }

    /// On a polygon map, cannons and targets are drawn by their polygons.
    fn has_blocks(&self) -> bool {
        self.map.blocks().is_some()
    }

    fn team_digit(&mut self, team: Option<Team>, at: Vec2, size: f32) {
        if let (Some(digit), Mode::Teams) = (team, self.map.mode()) {
            let text = Text::new(&digit.to_string(), at, size, self.situation.side(team));
            let text = text.centred();
            self.labels.keep_clear(text.bounds());
            self.pen.write(text);
        }
    }

    fn fuel_station(&mut self, index: usize, at: Vec2) {
        let mut stations = self.situation.view.stations.iter();
        let fuel = stations
            .find(|station| usize::from(station.index) == index)
            .map_or(Station::FULL, |station| station.fuel.min(Station::FULL));
        let level = f32::from(fuel) / f32::from(Station::FULL);
        let tank = self.pen.fuel_station(at, level);
        self.labels.keep_clear(tank);
    }

    fn cannon(&mut self, index: usize, at: Vec2) {
        let Post {
            direction, team, ..
        } = self.map.cannons()[index];
        let mut cannons = self.situation.view.cannons.iter();
        if cannons.any(|cannon| usize::from(cannon.index) == index && !cannon.standing) {
            return;
        }
        let colour = if self.situation.is_my_team(team) {
            self.friend_mark(at);
            Colour::FRIEND
        } else {
            Colour::WHITE
        };
        if self.has_blocks() {
            self.pen
                .put(Art::Cannon, at, colour)
                .turned(radians(Heading::new(direction.into())));
        }
    }

    fn base(&mut self, index: usize, at: Vec2) {
        let base = self.map.bases()[index];
        let (heading, place) = (
            Heading::new(base.direction.into()),
            in_pixels(base.position),
        );
        let mut players = self.situation.players.iter();
        let owner = players.find(|player| player.standing.base.map(usize::from) == Some(index));
        let colour = owner.map_or(Colour::SILVER, |_| Colour::WHITE);
        self.pen.put(Art::Base, at, colour).turned(radians(heading));

        // Another's ship on its base already bears the name.
        let is_home = |owner: &&Player| {
            let mut ships = self.situation.view.ships.iter();
            owner.id != self.situation.me
                && ships.any(|ship| {
                    let away = self.map.extent().offset(ship.position, place);
                    ship.pilot == owner.id && away.length() < SIDE
                })
        };
        let name = match (base.team, owner.filter(|owner| !is_home(owner))) {
            (Some(team), Some(owner)) => format!("{team} {}", owner.nick),
            (Some(team), None) => team.to_string(),
            (None, Some(owner)) => owner.nick.clone(),
            (None, None) => return,
        };
        let behind = at - heading.unit() * (HALF + 11.0);
        // It is written on the wall behind the base, and polygons are brighter than blocks.
        let colour = if self.has_blocks() {
            Colour::SLATE
        } else {
            Colour::SILVER
        };
        let text = Text::new(&name, behind, 12.0, colour);
        let text = match base.facing() {
            Facing::Up | Facing::Down => text.centred(),
            Facing::Right => text.right_aligned(),
            Facing::Left => text,
        };
        // A fuel station is often right behind a base.
        let further = -heading.unit() * SIDE;
        self.labels.offer(Rank::Base, text, Some(further));
    }

    fn treasure(&mut self, index: usize, at: Vec2) {
        let team = self.map.treasures()[index].team;
        let colour = self.situation.side(team);
        let (art, digit_height) = match self.has_blocks() {
            true => (Art::Treasure, 11.0),
            false => (Art::BallHome, 0.0),
        };
        self.pen.put(art, at, colour);
        self.team_digit(team, at + vec2(0.0, digit_height), 10.0);
        if self.map.mode() == Mode::Teams {
            let name = if self.situation.is_my_team(team) {
                "Yours"
            } else {
                "Enemy"
            };
            let text = Text::new(name, at - Vec2::Y * (HALF + 11.0), 12.0, colour);
            self.labels.offer(Rank::Base, text.centred(), None);
        }
    }

    fn target(&mut self, index: usize, at: Vec2) {
        let team = self.map.targets()[index].team;
        let mut targets = self.situation.view.targets.iter();
        let state = targets.find(|target| usize::from(target.index) == index);
        if state.is_some_and(|target| !target.standing) {
            return;
        }
        if self.has_blocks() {
            self.pen.put(Art::Target, at, self.situation.side(team));
        }
        self.team_digit(team, at, 13.0);
        if self.situation.is_my_team(team) {
            self.friend_mark(at + Vec2::Y * (HALF + 6.0));
        }
        if let Some(target) = state.filter(|target| target.strength < Target::INTACT) {
            let damage = 1.0 - f32::from(target.strength) / f32::from(Target::INTACT);
            // A target's polygon is often red itself.
            let colour = if self.has_blocks() {
                Colour::RED
            } else {
                Colour::AMBER
            };
            self.pen
                .put(Art::Cross(24), at, colour)
                .turned(FRAC_PI_4)
                .scaled(damage);
        }
    }

    pub(super) fn wormhole(&mut self, at: Vec2) {
        self.pen.wormhole(at, self.situation.ticks());
    }

    fn checkpoint(&mut self, index: usize, at: Vec2) {
        let Ok(place) = u8::try_from(index) else {
            return;
        };
        let next = place == self.situation.view.hud.next_checkpoint;
        let colour = if next { Colour::AMBER } else { Colour::BLUE };
        if next {
            self.pen
                .put(Art::Speck, at, colour.faded(0.3))
                .turned(FRAC_PI_4)
                .scaled(SIDE * FRAC_PI_4.cos());
            self.pen.put(Art::DashedRing(30), at, colour);
        }
        self.pen.checkpoint(place, at, colour);
    }
}
