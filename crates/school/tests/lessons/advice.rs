//! A clumsy pilot makes each usual mistake, and hears the right words.

use Key::*;
use xpilot_pilot::{Heading, Key};
use xpilot_school::{Mistake, Subject};

use crate::pilots::{Ace, Novice};
use crate::rig::{Rig, keys};

impl Rig {
    /// Flown up to this exercise by a pilot who has the usual handling.
    pub(crate) fn at(name: &str, exercise: usize) -> Self {
        let (mut rig, mut novice) = (Self::new(name), Novice::new(1));
        assert!(rig.fly_until(90.0, |it| novice.fly(it), |it| it.report().done == exercise));
        rig
    }

    fn turn_to(&mut self, heading: i32) {
        let is_there = |it: &Self| it.view().hud.heading.turn_to(Heading::new(heading)).abs() < 4;
        assert!(self.fly_until(3.0, |_| keys(&[TurnLeft]), is_there));
    }

    /// Holds the keys until there is advice, and gives its words.
    fn advice(&mut self, held: &[Key]) -> String {
        self.hold(held, 0.05);
        let heard = self.mistakes().len();
        self.fly_until(20.0, |_| keys(held), |it| it.mistakes().len() > heard);
        self.report().words.spell(|key| format!("<{key:?}>"))
    }

    #[track_caller]
    fn hears(&mut self, held: &[Key], mistake: Mistake) {
        assert_eq!(
            self.advice(held),
            mistake.words().spell(|key| format!("<{key:?}>"))
        );
    }

    fn fly_into_the_ring(&mut self) {
        let mut novice = Novice::new(1);
        let is_well_inside = |it: &Self| {
            let mark = it.report().mark.expect("it has a mark");
            mark.place.distance(it.view().centre) < mark.radius - 25.0
        };
        let steer = |it: &Self| {
            let mut input = novice.fly(it);
            input.keys.set(Connector, false);
            input.keys.set(Refuel, false);
            input
        };
        assert!(self.fly_until(60.0, steer, is_well_inside));
    }
}

#[test]
fn in_steering() {
    Rig::new("lift-off").hears(&[], Mistake::Waiting);
    Rig::new("lift-off").hears(&[Thrust], Mistake::TooHigh);
    Rig::new("turn").hears(&[TurnRight], Mistake::Spinning);

    let mut rig = Rig::new("stop");
    rig.turn_to(64);
    rig.hears(&[Thrust], Mistake::WrongWay);

    let mut rig = Rig::new("stop");
    rig.turn_to(36);
    rig.hold(&[Thrust], 0.4);
    rig.hears(&[], Mistake::DriftingAway);

    let mut rig = Rig::new("lap");
    rig.hold(&[Thrust], 1.0);
    rig.hold(&[], 1.0);
    rig.turn_to(64);
    rig.hold(&[Thrust], 1.0);
    rig.hears(&[], Mistake::MissedCheckpoint);
}

#[test]
fn in_stopping() {
    let mut rig = Rig::new("stop");
    rig.hold(&[Thrust], 0.5);
    assert_eq!(
        rig.advice(&[]),
        "You are still drifting: turn round, and tap <Thrust>"
    );

    let mut rig = Rig::new("stop");
    rig.hold(&[Thrust], 1.2);
    rig.hears(&[], Mistake::TooFast);
}

#[test]
fn in_landing() {
    Rig::at("land", 1).hears(&[], Mistake::Falling);

    let mut rig = Rig::at("land", 1);
    rig.fly_into_the_ring();
    rig.turn_to(64);
    rig.hears(&[], Mistake::Tilted);
}

#[test]
fn in_refuelling() {
    let mut rig = Rig::at("refuel", 1);
    rig.hears(&[], Mistake::NotRefuelling);
    assert!(rig.fly_until(9.0, |_| keys(&[Refuel]), |it| it.report().done == 2));
    rig.hears(&[Refuel], Mistake::FarFromFuel);

    // A key that goes down out of reach does nothing, however long it is held.
    let (mut rig, mut novice) = (Rig::new("refuel"), Novice::new(1));
    let too_early = |it: &Rig| {
        let mut input = novice.fly(it);
        input.keys.set(Refuel, true);
        input
    };
    rig.fly_until(40.0, too_early, |it| !it.mistakes().is_empty());
    assert_eq!(rig.mistakes(), [Mistake::HoseDropped]);
}

#[test]
fn in_shooting() {
    let mut rig = Rig::new("shoot");
    rig.turn_to(50);
    rig.hears(&[FireShot], Mistake::OffTarget);

    // The rock lies between the base and the last target.
    let mut rig = Rig::of(
        crate::attempts::variant(
            "shoot",
            "goal: destroy 3\nsay: Three\ngoal: destroy 1\nsay: Four",
        ),
        1,
    );
    let mut novice = Novice::new(1);
    assert!(rig.fly_until(60.0, |it| novice.fly(it), |it| it.report().done == 1));
    rig.turn_to(
        Heading::nearest(rig.report().mark.expect("a target").place - rig.view().centre)
            .steps()
            .into(),
    );
    rig.hears(&[FireShot], Mistake::OutOfReach);

    Rig::at("duel", 1).hears(&[Shield, FireShot], Mistake::ShieldStopsGun);
}

#[test]
fn under_fire() {
    let mut rig = Rig::at("shield", 2);
    rig.hold(&[Thrust], 1.0);
    rig.hears(&[], Mistake::Unshielded);

    let (mut rig, mut novice) = (Rig::at("shield", 5), Novice::new(1));
    assert!(rig.fly_until(30.0, |it| novice.fly(it), |it| it.view().centre.x > 1900.0));
    rig.hears(&[], Mistake::SittingStill);
}

#[test]
fn with_items() {
    let mut rig = Rig::new("items");
    rig.hold(&[Shield, Thrust], 0.5);
    rig.hears(&[Shield], Mistake::ShieldStopsItem);

    let mut rig = Rig::at("items", 2);
    rig.turn_to(80);
    rig.hears(&[FireShot], Mistake::WrongWeapon);
    let waste = |it: &Rig| keys(&[FireTorpedo][..usize::from(it.view().tick.is_multiple_of(4))]);
    rig.hold(&[Thrust], 1.0);
    assert!(rig.fly_until(15.0, waste, |it| it.report().subject
        == Subject::Mistake(Mistake::NoneLeft)));
    let mut ace = Ace::new(&mut rig);
    assert!(rig.fly_until(40.0, |it| ace.fly(it), |it| it.pass().is_some()));
    assert_eq!(rig.mishaps(), []);
}

#[test]
fn with_a_ball() {
    let mut rig = Rig::new("ball");
    rig.hold(&[Thrust], 0.55);
    rig.hears(&[], Mistake::NotTakingBall);
    rig.hears(&[Connector], Mistake::LineSlack);

    let mut rig = Rig::at("ball", 1);
    rig.hold(&[DropBall, Thrust], 0.5);
    rig.hears(&[], Mistake::BallLost);
}

#[test]
fn advice_neither_flickers_nor_nags() {
    // Both a mistake that never ends, and one that comes and goes with every few ticks.
    for rest in [0, 1] {
        let mut rig = Rig::new("turn");
        let spin = |it: &Rig| keys(&[TurnRight][..usize::from(it.view().tick % 5 >= rest)]);
        rig.fly_until(60.0, spin, |_| false);
        let spans = rig
            .heard
            .windows(2)
            .map(|it| (it[0].1.subject, it[1].0 - it[0].0));
        let (plain, advice): (Vec<_>, Vec<_>) = spans.partition(|it| it.0 == Subject::Exercise);
        assert!((2..=4).contains(&advice.len()), "{advice:?}");
        assert!(
            advice.iter().all(|it| (2.4..6.1).contains(&it.1)),
            "{advice:?}"
        );
        assert!(
            plain[0].1 > 1.9 && plain.is_sorted_by_key(|it| it.1),
            "{plain:?}"
        );
    }
}
