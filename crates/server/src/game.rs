//! The world, the options in force, and what follows from them.

use std::cell::OnceCell;
use std::sync::Arc;

use xpilot_formats::Map;
use xpilot_formats::options::{Host, Rules};
use xpilot_pilot::Pace;
use xpilot_sim::{Command, World};
use xpilot_wire::{Dialect, Extensions, Setup};

use crate::picture::Picture;
use crate::seating::{Opponents, Seating};
use crate::ships::ShipPolicy;

pub(crate) struct HostedGame {
    pub(crate) world: World,
    /// For the world's next step, in the order that they arose.
    pub(crate) commands: Vec<Command>,
    pub(crate) host: Host,
    pub(crate) opponents: Option<Opponents>,
    pub(crate) setup: Setup,
    /// Rounded.
    pub(crate) steps_a_second: u16,
    /// Of a polygon map, once a client has needed it.
    picture: OnceCell<Arc<Picture>>,
    pub(crate) seating: Seating,
    pub(crate) ships: ShipPolicy,
}

impl HostedGame {
    pub(crate) fn new(world: World, host: Host, opponents: Option<Opponents>) -> Self {
        let (map, rules) = (world.map(), world.rules());
        let mut game = Self {
            commands: Vec::new(),
            setup: Setup::new(Arc::clone(map), rules),
            steps_a_second: 0,
            picture: OnceCell::new(),
            seating: Seating::new(map, rules, opponents),
            ships: ShipPolicy::new(rules, &host),
            world,
            host,
            opponents,
        };
        game.follow_options();
        game
    }

    pub(crate) fn change_map(&mut self, world: World, setup: Setup) {
        (self.world, self.setup, self.picture) = (world, setup, OnceCell::new());
        self.commands.clear();
        self.follow_options();
    }

    /// Renews all that was worked out from the options.
    pub(crate) fn follow_options(&mut self) {
        let (map, rules) = (self.world.map(), self.world.rules());
        self.setup.map = Arc::clone(map);
        self.setup.follow(rules);
        self.steps_a_second = Pace::steps_a_second(rules).round() as u16;
        self.seating = Seating::new(map, rules, self.opponents);
        self.ships = ShipPolicy::new(rules, &self.host);
    }

    /// `None` unless the game is private.
    pub(crate) fn join_password(&self) -> Option<&str> {
        Some(self.host.join_password.trim()).filter(|it| !it.is_empty())
    }

    pub(crate) fn assigns_teams(&self) -> bool {
        self.world.rules().team_assign || self.seating.is_solo()
    }

    /// False for a dialect that was agreed on before a change to the other kind of map.
    pub(crate) fn suits(&self, dialect: Dialect) -> bool {
        match self.setup.map.polygons() {
            Some(_) => dialect.has_polygons() || !dialect.uses(Extensions::WHOLE_MAP),
            None => !dialect.has_polygons(),
        }
    }

    /// On a polygon map, every original client gets its frames as it would from NG.
    pub(crate) fn counts_steps_for(&self, dialect: Dialect) -> bool {
        self.setup.map.polygons().is_some() && dialect.extensions().is_none()
    }

    /// `None` unless the map is one of polygons, and the client knows only blocks.
    pub(crate) fn picture_for(&self, dialect: Dialect) -> Option<&Arc<Picture>> {
        let map = &self.setup.map;
        let polygons = map.polygons().filter(|_| !dialect.has_polygons())?;
        Some((self.picture).get_or_init(|| Arc::new(Picture::new(map, polygons))))
    }

    pub(crate) fn setup_for(&self, dialect: Dialect) -> Setup {
        let mut setup = match self.picture_for(dialect) {
            Some(picture) => Setup::new(Arc::clone(&picture.map), self.world.rules()),
            None => self.setup.clone(),
        };
        if self.counts_steps_for(dialect) {
            setup.fps = self.steps_a_second;
        }
        setup
    }

    /// Whether the world must move even if it is standing still: to let pilots come and go, or to
    /// carry out an order.
    pub(crate) fn has_urgent_commands(&self) -> bool {
        use Command::{Bank, Input, Tune};
        !(self.commands.iter()).all(|it| matches!(it, Input(..) | Tune(..) | Bank(..)))
    }

    /// What a pilot taps while the game stands still must not go off when it resumes.
    pub(crate) fn keep_only_the_last_input(&mut self) {
        let is_input = |command: &mut Command| matches!(command, Command::Input(..));
        let last = self.commands.extract_if(.., is_input).last();
        self.commands.extend(last);
    }
}

/// The world that a server starts a map with.
pub(crate) fn new_world(
    map: Arc<Map>,
    mut rules: Rules,
    seed: u64,
    opponents: Option<Opponents>,
) -> World {
    // Otherwise nobody could hurt anybody.
    rules.team_immunity &=
        !(opponents.is_some() && Seating::new(&map, &rules, opponents).has_one_team());
    // So that the option list gives the steps that a tick really has.
    rules.steps_per_tick = Pace::of(&rules).steps().into();
    let mut world = World::new(map, rules, seed);
    if opponents.is_some() {
        world.share_bases();
    }
    world
}
