//! The map's symbols that move, or that change with the game.

use std::f32::consts::FRAC_PI_4;

use glam::{IVec2, Vec2, vec2};
use xpilot_formats::map::{Block, Facing, Mode, Team, centre_of};
use xpilot_pilot::Player;
use xpilot_pilot::view::{Station, Target};

use super::WorldLayer;
use super::labels::Rank;
use crate::art::Art;
use crate::art::symbols::{HALF, SIDE};
use crate::pen::radians;
use crate::{Colour, Text};

/// The number of the thing on a cell, in one of the map's lists.
fn number<T>(list: &[T], cell: IVec2, cell_of: impl Fn(&T) -> IVec2) -> Option<u16> {
    let found = list.binary_search_by_key(&cell.to_array(), |thing| cell_of(thing).to_array());
    found.ok()?.try_into().ok()
}

impl WorldLayer<'_> {
    pub(super) fn fixture(&mut self, cell: IVec2, at: Vec2) {
        let ticks = self.situation.ticks();
        match self.map.grid()[cell] {
            Block::Fuel { .. } => self.fuel_station(cell, at),
            Block::Cannon { facing, team } => self.cannon(cell, at, facing, team),
            Block::Base { facing, team } => self.base(cell, at, facing, team),
            Block::Treasure { team, .. } => self.treasure(at, team),
            Block::Target { team } => self.target(cell, at, team),
            Block::Wormhole(_) => self.wormhole(at),
            Block::Checkpoint(place) => self.checkpoint(place, at),
            Block::ItemConcentrator => self.pen.item_concentrator(at, ticks),
            Block::AsteroidConcentrator => self.pen.asteroid_concentrator(at, ticks),
            _ => {}
        }
    }

    fn team_digit(&mut self, team: Option<Team>, at: Vec2, size: f32) {
        if let (Some(digit), Mode::Teams) = (team, self.map.mode()) {
            let text = Text::new(&digit.to_string(), at, size, self.situation.side(team));
            let text = text.centred();
            self.labels.keep_clear(text.bounds());
            self.pen.write(text);
        }
    }

    fn fuel_station(&mut self, cell: IVec2, at: Vec2) {
        let index = number(self.map.fuel_stations(), cell, |site| site.cell());
        let mut stations = self.situation.view.stations.iter();
        let fuel = stations
            .find(|station| Some(station.index) == index)
            .map_or(Station::FULL, |station| station.fuel.min(Station::FULL));
        let level = f32::from(fuel) / f32::from(Station::FULL);
        let tank = self.pen.fuel_station(at, level);
        self.labels.keep_clear(tank);
    }

    fn cannon(&mut self, cell: IVec2, at: Vec2, facing: Facing, team: Option<Team>) {
        let index = number(self.map.cannons(), cell, |post| post.cell());
        let mut cannons = self.situation.view.cannons.iter();
        if cannons.any(|cannon| Some(cannon.index) == index && !cannon.standing) {
            return;
        }
        let colour = if self.situation.is_my_team(team) {
            self.friend_mark(at);
            Colour::FRIEND
        } else {
            Colour::WHITE
        };
        self.pen
            .put(Art::Cannon, at, colour)
            .turned(radians(facing.into()));
    }

    fn base(&mut self, cell: IVec2, at: Vec2, facing: Facing, team: Option<Team>) {
        let index = number(self.map.bases(), cell, |post| post.cell());
        let mut players = self.situation.players.iter();
        let owner = players.find(|player| index.is_some() && player.standing.base == index);
        let colour = owner.map_or(Colour::SILVER, |_| Colour::WHITE);
        self.pen
            .put(Art::Base, at, colour)
            .turned(radians(facing.into()));

        // Another's ship on its base already bears the name.
        let is_home = |owner: &&Player| {
            let mut ships = self.situation.view.ships.iter();
            owner.id != self.situation.me
                && ships.any(|ship| {
                    ship.pilot == owner.id
                        && self
                            .map
                            .grid()
                            .offset(ship.position, centre_of(cell))
                            .length()
                            < SIDE
                })
        };
        let name = match (team, owner.filter(|owner| !is_home(owner))) {
            (Some(team), Some(owner)) => format!("{team} {}", owner.nick),
            (Some(team), None) => team.to_string(),
            (None, Some(owner)) => owner.nick.clone(),
            (None, None) => return,
        };
        let behind = at - facing.unit().as_vec2() * (HALF + 11.0);
        let text = Text::new(&name, behind, 12.0, Colour::SLATE);
        let text = match facing {
            Facing::Up | Facing::Down => text.centred(),
            Facing::Right => text.right_aligned(),
            Facing::Left => text,
        };
        // A fuel station is often right behind a base.
        let further = -facing.unit().as_vec2() * SIDE;
        self.labels.offer(Rank::Base, text, Some(further));
    }

    fn treasure(&mut self, at: Vec2, team: Option<Team>) {
        let colour = self.situation.side(team);
        self.pen.put(Art::Treasure, at, colour);
        self.team_digit(team, at + vec2(0.0, 11.0), 10.0);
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

    fn target(&mut self, cell: IVec2, at: Vec2, team: Option<Team>) {
        let index = number(self.map.targets(), cell, |site| site.cell());
        let mut targets = self.situation.view.targets.iter();
        let state = targets.find(|target| Some(target.index) == index);
        if state.is_some_and(|target| !target.standing) {
            return;
        }
        self.pen.put(Art::Target, at, self.situation.side(team));
        self.team_digit(team, at, 13.0);
        if self.situation.is_my_team(team) {
            self.friend_mark(at + Vec2::Y * (HALF + 6.0));
        }
        if let Some(target) = state.filter(|target| target.strength < Target::INTACT) {
            let damage = 1.0 - f32::from(target.strength) / f32::from(Target::INTACT);
            self.pen
                .put(Art::Cross(24), at, Colour::RED)
                .turned(FRAC_PI_4)
                .scaled(damage);
        }
    }

    pub(super) fn wormhole(&mut self, at: Vec2) {
        self.pen.wormhole(at, self.situation.ticks());
    }

    fn checkpoint(&mut self, place: u8, at: Vec2) {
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
