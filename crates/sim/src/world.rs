//! The public face: a world joins the stage, the rules, the state and the working space.

use std::sync::Arc;

use glam::Vec2;
use xpilot_formats::map::Team;
use xpilot_formats::options::{Effect, Rules, Setting};
use xpilot_formats::{Map, Ship};
use xpilot_pilot::{Pace, PilotId, Standing, View, Viewport};

use crate::command::{Career, Command, Placement};
use crate::event::Event;
use crate::exact::{self, Gunnery, ObjectState, ShipState};
use crate::pilots::alliance;
use crate::rejection::{Rejection, RuleError};
use crate::ruleset::{self, Ruleset};
use crate::scratch::Scratch;
use crate::snapshot::{self, Snapshot, SnapshotError};
use crate::stage::Stage;
use crate::state::{Objects, Pilots, Presence, WorldState};
use crate::view::{self, LazyIndex, Onlooker, Viewpoint};
use crate::{digest, fuel, keys, orders, step};

/// One game. It has no clock: time passes only in [`step`](Self::step).
#[derive(Debug)]
pub struct World {
    stage: Arc<Stage>,
    rules: Arc<Ruleset>,
    state: WorldState,
    scratch: Scratch,
    index: LazyIndex,
    events: Vec<Event>,
}

impl World {
    /// Rises with each release that would play the same commands differently. The old behaviour
    /// stays, chosen by [`rules_version`](Self::rules_version), so that recordings go on playing.
    pub const RULES_VERSION: u32 = 2;

    /// An empty world, with the gravity that `rules` give. A rule that it cannot have is put right,
    /// and reported by an [`Event::RuleCorrected`] at once and in the first step.
    pub fn new(map: Arc<Map>, rules: Rules, seed: u64) -> Self {
        Self::create(Self::RULES_VERSION, map, rules, seed)
    }

    /// As [`new`](Self::new), but it puts nothing right.
    ///
    /// # Errors
    /// The first rule that is out of its range, or at odds with the map.
    pub fn try_new(map: Arc<Map>, mut rules: Rules, seed: u64) -> Result<Self, RuleError> {
        let error = ruleset::correct(&mut rules, &map).into_iter().next();
        error.map_or_else(|| Ok(Self::new(map, rules, seed)), Err)
    }

    /// As [`new`](Self::new), but it plays as the releases with that
    /// [`RULES_VERSION`](Self::RULES_VERSION) did. `None` for a version that this one does not know.
    pub fn with_rules_version(
        version: u32,
        map: Arc<Map>,
        rules: Rules,
        seed: u64,
    ) -> Option<Self> {
        let is_known = (1..=Self::RULES_VERSION).contains(&version);
        is_known.then(|| Self::create(version, map, rules, seed))
    }

    fn create(version: u32, map: Arc<Map>, mut rules: Rules, seed: u64) -> Self {
        let errors = ruleset::correct(&mut rules, &map);
        let stage = Arc::new(Stage::new(map)).under(&rules);
        let rules = Arc::new(Ruleset::new(version, rules, stage.map()));
        let state = WorldState::new(&stage, &rules, seed);
        let mut world = Self::from(Snapshot {
            stage,
            rules,
            state,
        });
        (world.events).extend(errors.into_iter().map(Event::RuleCorrected));
        world
    }

    /// Another world, as [`reset`](Self::reset) would leave this one. The two share the map and the
    /// rules, so this is the cheap way to make many.
    #[must_use]
    pub fn with_seed(&self, seed: u64) -> Self {
        Self::from(self.snapshot_of(self.empty_state(seed)))
    }

    /// Makes it an empty world again, with another seed. The rules in force stay, and so does
    /// [`share_bases`](Self::share_bases).
    pub fn reset(&mut self, seed: u64) {
        self.state.clone_from(&self.empty_state(seed));
        self.index.expire();
        self.events.clear();
    }

    fn empty_state(&self, seed: u64) -> WorldState {
        let mut state = WorldState::new(&self.stage, &self.rules, seed);
        state.entities.pilots.shares_bases = self.shares_bases();
        state
    }

    /// The game as it is now, to [`restore`](Self::restore) later or to make a world from.
    pub fn snapshot(&self) -> Snapshot {
        self.snapshot_of(self.state.clone())
    }

    fn snapshot_of(&self, state: WorldState) -> Snapshot {
        Snapshot {
            stage: Arc::clone(&self.stage),
            rules: Arc::clone(&self.rules),
            state,
        }
    }

    /// Makes it the game that the snapshot was taken of, with that game's map and rules. It allocates
    /// nothing once its lists have been as long as the snapshot's.
    pub fn restore(&mut self, snapshot: &Snapshot) {
        if !Arc::ptr_eq(&self.stage, &snapshot.stage) {
            self.stage = Arc::clone(&snapshot.stage);
            (self.scratch, self.index) = (Scratch::new(&self.stage), LazyIndex::default());
        }
        self.rules.clone_from(&snapshot.rules);
        self.state.clone_from(&snapshot.state);
        self.index.expire();
        self.events.clear();
    }

    /// Reads what [`Snapshot::to_bytes`] wrote for a game on this world's map.
    ///
    /// # Errors
    /// The bytes are no snapshot, are damaged, or are for another map or a later release.
    pub fn read_snapshot(&self, bytes: &[u8]) -> Result<Snapshot, SnapshotError> {
        snapshot::read(bytes, &self.stage, &self.rules, Self::RULES_VERSION)
    }

    /// Lets pilots join when no base is free: they appear in open space near one. A solo game needs
    /// this for its opponents on a map with a single base.
    pub fn share_bases(&mut self) {
        self.state.entities.pilots.shares_bases = true;
    }

    /// Carries out `commands` in order, then runs one step. That is a whole tick, unless the rules
    /// set a finer [`pace`](Self::pace).
    pub fn step(&mut self, commands: &[Command]) -> &[Event] {
        if self.state.steps > 0 {
            self.events.clear();
        }
        self.index.expire();
        self.state.steps += 1;
        let mut parts = (self.state).split(&self.stage, &self.rules, &mut self.events);
        keys::end_taps(&mut parts.0, parts.1, parts.2);
        for (command, order) in commands.iter().enumerate() {
            let mut outcome = Ok(());
            if let Command::Set(setting) = order {
                outcome = self.change_rule(setting);
                parts = (self.state).split(&self.stage, &self.rules, &mut self.events);
            }
            let (now, all, round) = &mut parts;
            if let Err(why) = outcome.and_then(|()| orders::carry_out(now, all, round, order)) {
                now.events.push(Event::Rejected { command, why });
            }
        }
        step::run(&mut parts.0, parts.1, parts.2, &mut self.scratch);
        &self.events
    }

    /// Other worlds may share the rules and the stage, so this one gets new ones.
    fn change_rule(&mut self, setting: &Setting) -> Result<(), Rejection> {
        orders::check_rule(setting.spec(), self.rules())?;
        let mut rules = self.rules().clone();
        rules.apply(setting);
        if setting.spec().effect() == Some(Effect::Gravity) {
            self.stage = self.stage.under(&rules);
        }
        self.rules = Arc::new(Ruleset::new(self.rules.version, rules, self.map()));
        Ok(())
    }
}

impl From<Snapshot> for World {
    fn from(
        Snapshot {
            stage,
            rules,
            state,
        }: Snapshot,
    ) -> Self {
        Self {
            scratch: Scratch::new(&stage),
            index: LazyIndex::default(),
            events: Vec::new(),
            stage,
            rules,
            state,
        }
    }
}

impl Clone for World {
    fn clone(&self) -> Self {
        let mut world = Self::from(self.snapshot());
        world.events.clone_from(&self.events);
        world
    }
}

/// What can be asked of a world.
impl World {
    pub fn map(&self) -> &Arc<Map> {
        self.stage.space.map()
    }

    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    pub fn rules_version(&self) -> u32 {
        self.rules.version
    }

    /// The one that it was made or last reset with.
    pub fn seed(&self) -> u64 {
        self.state.seed
    }

    pub fn shares_bases(&self) -> bool {
        self.everyone().shares_bases
    }

    /// Whether [`Command::Ally`] does anything in this game.
    pub fn allows_alliances(&self) -> bool {
        alliance::are_allowed(&self.stage, &self.rules)
    }

    /// How many steps a tick has.
    pub fn pace(&self) -> Pace {
        self.rules.pace
    }

    /// How many ticks have begun.
    pub fn tick(&self) -> u32 {
        self.state.time(self.pace()).0
    }

    /// How many steps have run.
    pub fn steps(&self) -> u64 {
        self.state.steps
    }

    /// What the last step reported.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// Two worlds that have drifted apart give different digests, as soon as that moves or scores
    /// anything. It is no cryptographic hash.
    /// For one [rules version](Self::rules_version) it is the same in every release.
    pub fn digest(&self) -> u64 {
        digest::of(&self.state, self.tick(), self.map().checkpoints().len())
    }

    /// What a pilot sees now; `None` for one who is not in the game. One who is out of play sees what
    /// its locked ship sees, where the rules allow that.
    pub fn view(&self, pilot: PilotId, viewport: Viewport) -> Option<View> {
        let mut view = View::default();
        self.view_into(pilot, viewport, &mut view).then_some(view)
    }

    /// As [`view`](Self::view), but reuses the memory of an earlier one. Tells whether there is such a pilot.
    pub fn view_into(&self, pilot: PilotId, viewport: Viewport, view: &mut View) -> bool {
        let may_spy = self.rules.allow_viewing;
        self.show(pilot, viewport, view, Onlooker::Pilot { may_spy })
    }

    /// As [`view_into`](Self::view_into), for a server's owner, who needs no `allowViewing`.
    pub fn owners_view_into(&self, pilot: PilotId, viewport: Viewport, view: &mut View) -> bool {
        self.show(pilot, viewport, view, Onlooker::Pilot { may_spy: true })
    }

    /// Whether a spectator may follow the pilot now: one who is flying or on the way home, with no cloak on.
    pub fn can_be_followed(&self, pilot: PilotId) -> bool {
        self.everyone()
            .by_id(pilot)
            .is_some_and(|it| match it.presence {
                Presence::Flying | Presence::Killed => !it.is_tank() && !it.ship.cloak,
                Presence::Returning { ticks_left } => ticks_left > 0 || it.bench.is_none(),
                Presence::Paused { .. } => false,
            })
    }

    /// What the pilot sees, less what cloaks and secret alliances hide from the pilot's foes. Tells
    /// whether the pilot [can be followed](Self::can_be_followed).
    pub fn spectators_view_into(
        &self,
        pilot: PilotId,
        viewport: Viewport,
        view: &mut View,
    ) -> bool {
        self.can_be_followed(pilot) && self.show(pilot, viewport, view, Onlooker::Spectator)
    }

    fn show(
        &self,
        pilot: PilotId,
        viewport: Viewport,
        view: &mut View,
        onlooker: Onlooker,
    ) -> bool {
        let Some(seat) = self.everyone().find(pilot) else {
            return false;
        };
        let game = (&*self.stage, &*self.rules, &self.state);
        let from = Viewpoint::new(game, &self.index, seat, viewport, onlooker);
        view::show(&from, view);
        true
    }

    /// Everyone in the game, released tanks too, in the order they joined.
    pub fn pilots(&self) -> impl Iterator<Item = PilotId> {
        self.everyone().iter().map(|pilot| pilot.id)
    }

    /// The shape that a ship has.
    pub fn shape(&self, pilot: PilotId) -> Option<&Arc<Ship>> {
        Some(&self.everyone().by_id(pilot)?.ship.shape.0)
    }

    pub fn standing(&self, pilot: PilotId) -> Option<Standing> {
        let checkpoints = self.map().checkpoints().len();
        Some(self.everyone().by_id(pilot)?.standing(checkpoints))
    }

    pub fn gunnery(&self, pilot: PilotId) -> Option<Gunnery> {
        Some(self.everyone().by_id(pilot)?.gunnery)
    }

    pub fn team(&self, pilot: PilotId) -> Option<Team> {
        self.everyone().by_id(pilot)?.team
    }

    /// The pilot who is "it", under `tagGame`.
    pub fn tagged(&self) -> Option<PilotId> {
        self.everyone().tagged.filter(|_| self.rules.tag_game)
    }

    /// The sum of all that the team's members have won and lost.
    pub fn team_score(&self, team: Team) -> f32 {
        self.everyone().team_scores[usize::from(team.number())]
    }

    /// The pilots whose invitations to `pilot` are open.
    pub fn invitations_to(&self, pilot: PilotId) -> impl Iterator<Item = PilotId> {
        (self.everyone().iter()).filter_map(move |it| (it.invited == Some(pilot)).then_some(it.id))
    }

    /// What the pilot would take along by leaving now. Once a round with limited lives is under
    /// way, a ship that is left in flight counts as lost, so that leaving is no escape from a death.
    pub fn career(&self, pilot: PilotId) -> Option<Career> {
        let pilot = self.everyone().by_id(pilot).filter(|it| !it.is_tank())?;
        let is_under_way = self.everyone().are_under_way(&self.rules, |_| true);
        let loses_ship = is_under_way && pilot.is_flying();
        Some(Career {
            tick: self.tick(),
            score: pilot.score,
            lives: pilot.lives - i16::from(loses_ship && pilot.lives > 0),
            deaths: pilot.round_deaths.saturating_add(loses_ship.into()),
            is_out: pilot.bench.is_some()
                || (is_under_way && pilot.is_paused())
                || (loses_ship && pilot.lives == 0),
        })
    }

    /// A flying ship's exact place and fuel, which no pilot's view has.
    pub fn placement(&self, pilot: PilotId) -> Option<Placement> {
        let pilot = self.everyone().by_id(pilot).filter(|it| it.is_flying())?;
        Some(Placement {
            position: pilot.body().exact(),
            velocity: pilot.body().velocity,
            heading: pilot.ship.craft.heading,
            fuel: fuel::in_units(pilot.ship.fuel),
            shield: pilot.ship.shield,
        })
    }

    /// All that a ship's next steps depend on. `None` unless that pilot is flying.
    pub fn ship_state(&self, pilot: PilotId) -> Option<ShipState> {
        let balls = &self.lists().balls;
        exact::ship(&self.rules, self.everyone(), balls, pilot, self.steps())
    }

    /// Everything in flight other than ships. The shots come first, and the sparks last.
    pub fn objects(&self) -> impl Iterator<Item = ObjectState> {
        exact::objects(&self.stage, self.lists(), self.state.time(self.pace()).1)
    }

    /// How many [`objects`](Self::objects) there are.
    pub fn object_count(&self) -> usize {
        self.lists().count()
    }

    /// The exact position of every shot, oldest first.
    pub fn shots(&self) -> impl Iterator<Item = Vec2> {
        self.lists().shots.iter().map(|shot| shot.body.exact())
    }

    /// The exact position of every ball, in the order of their treasures.
    pub fn balls(&self) -> impl Iterator<Item = Vec2> {
        self.lists().balls.iter().map(|ball| ball.body.exact())
    }

    fn everyone(&self) -> &Pilots {
        &self.state.entities.pilots
    }

    fn lists(&self) -> &Objects {
        &self.state.entities.objects
    }
}
