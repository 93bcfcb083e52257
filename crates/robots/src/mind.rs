//! What a robot does first, tick by tick.

use serde::{Deserialize, Serialize};
use xpilot_motion::clicks::to_pixels;
use xpilot_pilot::{Key, Meter, PilotId};

use crate::driver::Driver;
use crate::duel::{Duel, Impatience};
use crate::errands::{self, Errands};
use crate::items::{self, Danger, ItemUse};
use crate::map::Goal;
use crate::mood::{Age, Dice};
use crate::plan::{Move, Plan, SHORT_PLAN};
use crate::race;
use crate::run_up::{self, RunUp};
use crate::safety::{self, SafeAction};
use crate::senses::{Senses, is_running};
use crate::ship::Manoeuvre;
use crate::stranding::{self, Landmark, NOWHERE, Remedy};
use crate::team_play::TeamPlay;
use crate::threats::Threats;
use crate::towing::{self, Towing};

/// Pixels within which a foe is fought even by a robot with other things to do.
const SELF_DEFENCE: f32 = 330.0;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Mind {
    pub(crate) quarry: Option<PilotId>,
    pub(crate) driver: Driver,
    team_play: TeamPlay,
    #[serde(skip)]
    threats: Threats,
    life: Life,
}

/// What is forgotten with each ship.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Life {
    age: Age,
    /// Ticks for which foes have been in range, up to its time of reaction and a little more.
    contact: u32,
    landmark: Landmark,
    errands: Errands,
    towing: Towing,
    item_use: ItemUse,
    // Format 1 of a saved robot ends here.
    run_up: Option<RunUp>,
    impatience: Impatience,
    /// Ticks since its fuel ran out.
    dry_for: u32,
}

impl Mind {
    pub(crate) fn new(dice: Dice) -> Self {
        Self {
            quarry: None,
            driver: Driver::new(dice),
            team_play: TeamPlay::default(),
            threats: Threats::default(),
            life: Life::default(),
        }
    }

    /// It has no ship to fly for so many ticks.
    pub(crate) fn sit_out(&mut self, ticks: usize) -> Plan {
        self.life = Life::default();
        self.driver.navigator.forget();
        (self.driver.keys).finish(Plan::of(std::iter::repeat_n(Move::default(), ticks)))
    }

    /// Whether it has looked around from its present ship.
    pub(crate) fn has_flown(&self) -> bool {
        self.life.age.ticks > 0
    }

    /// Plans the next tick, and more if it `may_coast` and has room.
    pub(crate) fn act(&mut self, may_coast: bool, senses: &Senses) -> Plan {
        self.take_stock(senses);
        self.driver.cruising = None;
        let duel = self.pick_a_fight(senses);
        let intent = self.pursue(duel.as_ref(), senses);
        let intent = run_up::steer(&mut self.life.run_up, &mut self.driver, senses)
            .or(intent)
            .unwrap_or_else(|| senses.ship.brake(senses.chart));
        if let Some(duel) = &duel {
            duel.shoot(&mut self.driver, senses);
            if self.driver.mood.cunning {
                self.life.item_use.attack(duel, &mut self.driver, senses);
            }
        }
        errands::top_up(&mut self.driver, senses);

        let rammed = duel.as_ref().filter(|duel| duel.is_ramming());
        let prey = rammed.map(|duel| duel.foe.pilot);
        self.threats.scan(prey, self.driver.mood.alert, senses);
        let is_calm = may_coast && duel.is_none() && self.threats.is_empty();
        let (mut plan, safe) = is_calm
            .then(|| self.cruise(senses))
            .flatten()
            .unwrap_or_else(|| Self::steer(self.threats.dodge(intent, senses), may_coast, senses));
        self.protect(&safe, senses);
        if safe.manoeuvre.thrust {
            (self.driver.keys).insist(Key::Thrust, senses.view.hud.thrusting);
        }
        self.break_deadlock(duel.is_some(), senses);
        if plan.ticks > 2 && self.driver.keys.are_busy() {
            plan.ticks = 1;
        }
        self.life.age = Age {
            ticks: self.life.age.ticks.saturating_add(plan.ticks.into()),
            idle: plan.ticks - 1,
        };
        self.driver.keys.finish(plan)
    }

    /// Plans the next tick too, where there is room, unless it is keen.
    fn steer(intent: Manoeuvre, may_coast: bool, senses: &Senses) -> (Plan, SafeAction) {
        let (ship, obstacles) = (&senses.ship, &senses.obstacles);
        if may_coast
            && !senses.talent.is_keen
            && let Some(plan) = safety::plan_two(intent, ship, obstacles)
        {
            return (plan, SafeAction::plain(intent));
        }
        let safe = safety::check(intent, ship, obstacles);
        (Plan::of([safe.manoeuvre]), safe)
    }

    /// Plans several ticks at once, where nothing calls for a look in each.
    fn cruise(&self, senses: &Senses) -> Option<(Plan, SafeAction)> {
        let (wanted, steady_for) = self.driver.cruising.filter(|it| it.1 >= SHORT_PLAN)?;
        let most = match senses.foes().next() {
            None => steady_for.min(senses.talent.plan),
            Some(_) if senses.talent.is_keen => return None,
            Some(_) => SHORT_PLAN,
        };
        let plan = safety::plan_cruise(wanted, most, &senses.ship, &senses.obstacles)?;
        Some((plan, SafeAction::plain(plan.moves[0])))
    }

    fn take_stock(&mut self, senses: &Senses) {
        let (age, driver) = (self.life.age, &mut self.driver);
        driver.mood.drift(age, senses.talent, &mut driver.dice);
        if age.ticks == 0 {
            self.team_play
                .begin_life(driver.dice.chance(senses.talent.boldness));
        }
        if senses.obstacles.team.is_some() {
            self.team_play.observe(age, driver, senses);
        }
    }

    /// The foe to fight, once it has had time to react.
    fn pick_a_fight<'a>(&mut self, senses: &Senses<'a>) -> Option<Duel<'a>> {
        let duel = if self.driver.mood.merciful {
            None
        } else {
            Duel::choose(self.quarry, self.life.impatience, senses)
        };
        let ticks = self.life.age.since_last_look();
        self.life.impatience = self.life.impatience.after(ticks, duel.is_some());
        if let Some(pilot) = duel.as_ref().map(|duel| duel.foe.pilot).or(self.quarry) {
            items::lock_on(pilot, &mut self.driver, senses);
        }
        let (contact, reaction) = (&mut self.life.contact, senses.talent.reaction);
        // A foe that came into range between two looks has been there for about half of that time.
        let ticks = 1 + u32::from(self.life.age.idle).div_ceil(2);
        *contact = if duel.is_some() {
            contact.saturating_add(ticks).min(2 * reaction + 1)
        } else {
            contact.saturating_sub(ticks)
        };
        duel.filter(|_| *contact > reaction)
    }

    /// The most pressing thing that can be done.
    fn pursue(&mut self, duel: Option<&Duel>, senses: &Senses) -> Option<Manoeuvre> {
        if let Some(place) = senses.destination {
            return self.driver.settle_at(place, senses);
        }
        if let Some(checkpoints) = race::checkpoints_ahead(senses) {
            return self.race(&checkpoints, senses);
        }
        let ticks = self.life.age.since_last_look();
        let (driver, life) = (&mut self.driver, &mut self.life);
        let errands = &mut life.errands;
        if let Some(ball) = senses.ship.ball {
            let target = self.team_play.ball_target(senses)?;
            return life.towing.deliver(ball, target, driver, senses);
        }
        let low = senses.talent.reserve * (senses.rules.initial_fuel as f32).min(1000.0);
        // A shield eats fuel, so a long fight has to be broken off.
        let running_dry = senses.fuel() < low * if errands.is_refuelling() { 1.0 } else { 0.6 };
        if running_dry && let Some(manoeuvre) = errands.refuel(low, driver, senses) {
            return Some(manoeuvre);
        }
        let busy = self.team_play.is_on_a_mission() || errands.is_refuelling();
        if let Some(duel) =
            duel.filter(|duel| !busy || (duel.distance < SELF_DEFENCE && !duel.foe.devices.shield))
        {
            return Some(duel.manoeuvre(driver, senses));
        }
        if self.team_play.is_guarding() {
            life.item_use.fortify(driver, senses);
        }
        let detour = senses.talent.cunning.max(0.5) * if busy { 150.0 } else { 450.0 };
        let hunts = !driver.mood.merciful && (senses.is_armed() || senses.can_ram());
        errands
            .collect(detour, ticks, senses)
            .or_else(|| errands.refuel(low, driver, senses))
            .or_else(|| self.team_play.play(driver, senses))
            .or_else(|| Errands::silence_cannon(driver, senses))
            .or_else(|| hunts.then(|| errands.hunt(self.quarry, driver, senses))?)
            .or_else(|| errands.roam(driver, senses))
    }

    fn race(&mut self, checkpoints: &[Goal], senses: &Senses) -> Option<Manoeuvre> {
        /// A pit stop costs the race, so it is put off until the fuel is nearly gone.
        const PIT_STOP: f32 = 80.0;
        let (driver, life) = (&mut self.driver, &mut self.life);
        if let Some(ball) = senses.ship.ball {
            return life.towing.haul(ball, checkpoints, driver, senses);
        }
        let loose = senses.view.balls.iter().filter(|it| it.towed_by.is_none());
        let treasures = senses
            .map
            .treasures()
            .iter()
            .map(|it| to_pixels(it.position));
        let ball = || (senses.nearest(loose.map(|it| it.position))).or(senses.nearest(treasures));
        let ball = senses.rules.ballrace.then(ball).flatten();
        let low = PIT_STOP.min(senses.rules.initial_fuel as f32 / 4.0);
        (life.errands.refuel(low, driver, senses))
            .or_else(|| towing::fetch(ball?, checkpoints, driver, senses))
            .or_else(|| driver.follow(checkpoints, senses.talent.race_pace, senses))
            .or_else(|| life.errands.roam(driver, senses))
    }

    fn protect(&mut self, safe: &SafeAction, senses: &Senses) {
        /// Pixels by which a forecast may be wrong.
        const DOUBT: f32 = 6.0;
        let struck = self.threats.is_imminent(safe.manoeuvre, DOUBT, senses);
        let danger = Danger {
            threats: &self.threats,
            struck,
            doomed: safe.doomed,
        };
        self.life.item_use.defend(&danger, &mut self.driver, senses);
        let keys = &mut self.driver.keys;
        // The shield that a ship appears with comes down only after its key has been pressed.
        let left_up = senses.devices.shield && !keys.held(Key::Shield);
        if left_up || ((struck || safe.brace) && items::can_shield(senses)) {
            keys.insist(Key::Shield, senses.devices.shield);
            keys.release(Key::FireShot);
            keys.release(Key::FireLaser);
        }
    }

    /// Tries for another goal if it gets nowhere, and for a new ship if that does not help.
    fn break_deadlock(&mut self, is_fighting: bool, senses: &Senses) {
        let (age, life) = (self.life.age, &mut self.life);
        let has_arrived = (senses.destination).is_some_and(|it| senses.distance_to(it) < NOWHERE);
        let means_to_stay = is_fighting || has_arrived || self.team_play.is_guarding();
        let remedy = life.landmark.watch(age, means_to_stay, senses);
        if remedy == Some(Remedy::AnotherGoal) && !life.errands.is_refuelling() {
            self.driver.navigator.give_up(senses.view.tick);
        }
        let is_dry = senses.view.hud.fuel == 0;
        life.dry_for = life.dry_for.saturating_add(age.since_last_look()) * u32::from(is_dry);
        let is_counting = is_running(Meter::SelfDestruct, senses.view);
        let is_hopeless = match is_dry {
            true => is_counting || stranding::is_adrift_for_good(life.dry_for, senses),
            false => remedy == Some(Remedy::NewShip),
        };
        if is_hopeless != is_counting {
            self.driver.keys.tap(Key::SelfDestruct);
        }
    }
}
