//! What a robot does first, tick by tick.

use glam::Vec2;
use xpilot_formats::map::centre_of;
use xpilot_pilot::{Key, Meter, PilotId};

use crate::cockpit::Cockpit;
use crate::craft::{Action, is_running};
use crate::duel::Duel;
use crate::errands::{self, Errands};
use crate::gear::{self, Gear, Plight};
use crate::helm::{self, STRETCH, Verdict};
use crate::mood::{Age, Dice};
use crate::race;
use crate::route::Goal;
use crate::senses::Senses;
use crate::squad::Squad;
use crate::threats::Threats;
use crate::towing::{self, Towing};

/// Seconds that a ship may go nowhere before it blows itself up.
const STRANDED: u32 = 60;
/// Pixels within which a foe is fought even by a robot with other things to do.
const SELF_DEFENCE: f32 = 330.0;

#[derive(Debug)]
pub(crate) struct Mind {
    pub(crate) quarry: Option<PilotId>,
    pub(crate) cockpit: Cockpit,
    squad: Squad,
    threats: Threats,
    life: Life,
}

/// What is forgotten with each ship.
#[derive(Debug, Default)]
struct Life {
    age: Age,
    /// Actions planned at one look, and how many of them are left.
    stretch: [Action; STRETCH],
    unflown: usize,
    /// Ticks for which foes have been in range, up to its time of reaction and a little more.
    contact: u32,
    /// Where and at what age it was last seen to get anywhere.
    landmark: (Vec2, u32),
    errands: Errands,
    towing: Towing,
    gear: Gear,
}

impl Mind {
    pub(crate) fn new(dice: Dice) -> Self {
        Self {
            quarry: None,
            cockpit: Cockpit::new(dice),
            squad: Squad::default(),
            threats: Threats::default(),
            life: Life::default(),
        }
    }

    /// Its ship is gone.
    pub(crate) fn forget(&mut self) {
        self.life = Life::default();
        self.cockpit.navigator.forget();
    }

    /// Flies on as planned, if it is on a stretch, and gives the steps to turn left by.
    pub(crate) fn coast(&mut self) -> Option<i32> {
        let life = &mut self.life;
        life.unflown = life.unflown.checked_sub(1)?;
        life.age.ticks += 1;
        life.age.idle += 1;
        let action = life.stretch[life.unflown];
        self.cockpit.hands.carry_on(action.thrust);
        Some(action.turn)
    }

    /// Works the keys, and gives the steps to turn left by.
    pub(crate) fn act(&mut self, may_coast: bool, senses: &Senses) -> i32 {
        self.take_stock(senses);
        self.cockpit.cruising = None;
        let duel = self.pick_a_fight(senses);
        let wish = self
            .pursue(duel.as_ref(), senses)
            .unwrap_or_else(|| senses.craft.brake(senses.chart));
        if let Some(duel) = &duel {
            duel.shoot(&mut self.cockpit, senses);
            if self.cockpit.mood.cunning {
                self.life.gear.attack(duel, &mut self.cockpit, senses);
            }
        }
        errands::top_up(&mut self.cockpit, senses);

        let prey = duel
            .as_ref()
            .filter(|duel| duel.is_ramming())
            .map(|duel| duel.foe.pilot);
        self.threats.scan(prey, self.cockpit.mood.alert, senses);
        let is_calm = may_coast && duel.is_none() && self.threats.is_empty();
        let verdict = is_calm
            .then(|| self.begin_stretch(senses))
            .flatten()
            .unwrap_or_else(|| self.steer(self.threats.dodge(wish, senses), may_coast, senses));
        self.protect(&verdict, senses);
        if verdict.action.thrust {
            self.cockpit
                .hands
                .insist(Key::Thrust, senses.view.hud.thrusting);
        }
        if self.is_stranded(duel.is_some(), senses) != is_running(Meter::SelfDestruct, senses.view)
        {
            self.cockpit.hands.tap(Key::SelfDestruct);
        }
        if self.life.unflown > 1 && self.cockpit.hands.are_busy() {
            self.life.unflown = 0;
        }
        self.life.age = Age {
            ticks: self.life.age.ticks + 1,
            idle: 0,
        };
        verdict.action.turn
    }

    /// Plans the next tick too, where there is room, unless it is keen.
    fn steer(&mut self, wish: Action, may_coast: bool, senses: &Senses) -> Verdict {
        let (craft, terrain) = (&senses.craft, &senses.terrain);
        if may_coast
            && !senses.talent.is_keen
            && let Some(next) = helm::vet_two(wish, craft, terrain)
        {
            (self.life.stretch[0], self.life.unflown) = (next, 1);
            return Verdict::safe(wish);
        }
        helm::vet(wish, craft, terrain)
    }

    /// Plans several ticks at once, where nothing calls for a look in each.
    fn begin_stretch(&mut self, senses: &Senses) -> Option<Verdict> {
        let wanted = self.cockpit.cruising?;
        self.life.stretch = helm::stretch(wanted, &senses.craft, &senses.terrain)?;
        self.life.unflown = STRETCH - 1;
        Some(Verdict::safe(self.life.stretch[STRETCH - 1]))
    }

    fn take_stock(&mut self, senses: &Senses) {
        let (age, cockpit) = (self.life.age, &mut self.cockpit);
        cockpit.mood.drift(age, senses.talent, &mut cockpit.dice);
        if age.ticks == 0 {
            self.squad
                .begin_life(cockpit.dice.chance(senses.talent.boldness));
        }
        if senses.terrain.team.is_some() {
            self.squad.observe(age, cockpit, senses);
        }
    }

    /// The foe to fight, once it has had time to react.
    fn pick_a_fight<'a>(&mut self, senses: &Senses<'a>) -> Option<Duel<'a>> {
        let duel = if self.cockpit.mood.merciful {
            None
        } else {
            Duel::choose(self.quarry, senses)
        };
        if let Some(pilot) = duel.as_ref().map(|duel| duel.foe.pilot).or(self.quarry) {
            let nearest = senses
                .foes()
                .min_by_key(|foe| senses.distance_to(foe.position) as u32);
            gear::lock_on(
                pilot,
                nearest.is_some_and(|foe| foe.pilot == pilot),
                &mut self.cockpit,
                senses,
            );
        }
        let (contact, reaction) = (&mut self.life.contact, senses.talent.reaction);
        let ticks = 1 + self.life.age.idle.min(1);
        *contact = if duel.is_some() {
            (*contact + ticks).min(2 * reaction + 1)
        } else {
            contact.saturating_sub(ticks)
        };
        duel.filter(|_| *contact > reaction)
    }

    /// The most pressing thing that can be done.
    fn pursue(&mut self, duel: Option<&Duel>, senses: &Senses) -> Option<Action> {
        if let Some(checkpoints) = race::checkpoints_ahead(senses) {
            return self.race(&checkpoints, senses);
        }
        let ticks = 1 + self.life.age.idle;
        let (
            cockpit,
            Life {
                errands,
                towing,
                gear,
                ..
            },
        ) = (&mut self.cockpit, &mut self.life);
        if let Some(ball) = senses.craft.ball {
            return towing.deliver(ball, self.squad.home(senses)?, cockpit, senses);
        }
        let low = senses.talent.reserve * (senses.rules.initial_fuel as f32).min(1000.0);
        // A shield eats fuel, so a long fight has to be broken off.
        let running_dry = senses.fuel() < low * if errands.is_refuelling() { 1.0 } else { 0.6 };
        if running_dry && let Some(action) = errands.refuel(low, cockpit, senses) {
            return Some(action);
        }
        let busy = self.squad.is_on_a_mission() || errands.is_refuelling();
        if let Some(duel) =
            duel.filter(|duel| !busy || (duel.distance < SELF_DEFENCE && !duel.foe.devices.shield))
        {
            return Some(duel.manoeuvre(cockpit, senses));
        }
        if self.squad.is_guarding() {
            gear.fortify(cockpit, senses);
        }
        let detour = senses.talent.cunning.max(0.5) * if busy { 150.0 } else { 450.0 };
        let merciful = cockpit.mood.merciful;
        errands
            .collect(detour, ticks, senses)
            .or_else(|| errands.refuel(low, cockpit, senses))
            .or_else(|| self.squad.play(cockpit, senses))
            .or_else(|| Errands::silence_cannon(cockpit, senses))
            .or_else(|| (!merciful).then(|| errands.hunt(self.quarry, cockpit, senses))?)
            .or_else(|| errands.roam(cockpit, senses))
    }

    fn race(&mut self, checkpoints: &[Goal], senses: &Senses) -> Option<Action> {
        /// A pit stop costs the race, so it is put off until the fuel is nearly gone.
        const PIT_STOP: f32 = 80.0;
        let (cockpit, life) = (&mut self.cockpit, &mut self.life);
        if let Some(ball) = senses.craft.ball {
            return life.towing.haul(ball, checkpoints, cockpit, senses);
        }
        let free_balls = senses
            .view
            .balls
            .iter()
            .filter(|ball| ball.towed_by.is_none())
            .map(|ball| ball.position);
        let treasures = senses
            .chart
            .map
            .treasures()
            .iter()
            .map(|site| centre_of(site.cell));
        let ball = senses
            .rules
            .ballrace
            .then(|| {
                senses
                    .nearest(free_balls)
                    .or_else(|| senses.nearest(treasures))
            })
            .flatten();
        life.errands
            .refuel(
                PIT_STOP.min(senses.rules.initial_fuel as f32 / 4.0),
                cockpit,
                senses,
            )
            .or_else(|| towing::fetch(ball?, checkpoints, cockpit, senses))
            .or_else(|| cockpit.follow(checkpoints, senses.talent.race_pace, senses))
            .or_else(|| life.errands.roam(cockpit, senses))
    }

    fn protect(&mut self, verdict: &Verdict, senses: &Senses) {
        /// Pixels by which a forecast may be wrong.
        const DOUBT: f32 = 6.0;
        let struck = self.threats.is_imminent(verdict.action, DOUBT, senses);
        let plight = Plight {
            threats: &self.threats,
            struck,
            doomed: verdict.doomed,
        };
        self.life.gear.defend(&plight, &mut self.cockpit, senses);
        let hands = &mut self.cockpit.hands;
        // The shield that a ship appears with comes down only after its key has been pressed.
        let left_up = senses.devices().shield && !hands.held(Key::Shield);
        if left_up || ((struck || verdict.brace) && gear::can_shield(senses)) {
            hands.insist(Key::Shield, senses.devices().shield);
            hands.release(Key::FireShot);
            hands.release(Key::FireLaser);
        }
    }

    /// Out of fuel, or wedged somewhere. A new ship is the only way on.
    fn is_stranded(&mut self, is_fighting: bool, senses: &Senses) -> bool {
        let life = &mut self.life;
        if life.age.ticks == 0
            || is_fighting
            || senses.distance_to(life.landmark.0) > 70.0
            || self.squad.is_guarding()
        {
            life.landmark = (senses.craft.position, life.age.ticks);
        }
        senses.view.hud.fuel == 0 || life.age.ticks - life.landmark.1 > senses.chart.ticks(STRANDED)
    }
}
