//! The usual mistakes, and how each is told from one moment of flight.

use glam::Vec2;
use xpilot_formats::map::Extent;
use xpilot_formats::options::Rules;
use xpilot_goals::Goal;
use xpilot_pilot::view::{BeamKind, ShotKind};
use xpilot_pilot::{Heading, Key, View};
use xpilot_sim::ShipState;

use crate::Words;

/// Pixels within which a shot is a danger, and an item is about to be reached.
const NEAR: f32 = 260.0;
/// In pixels a tick: a ship that hardly moves, one that clearly does, and one that is hard to stop.
const STILL: f32 = 0.7;
const MOVING: f32 = 1.5;
const FAST: f32 = 4.5;
/// The ticks that a newcomer takes to turn round.
const TURNING_ROUND: f32 = 20.0;
/// The most heading steps by which a fair aim is off.
const FAIR_AIM: i32 = 8;

/// All that a mistake is told from.
pub(crate) struct Moment<'a> {
    pub(crate) goal: &'a Goal,
    pub(crate) with: Option<Key>,
    pub(crate) view: &'a View,
    pub(crate) ship: ShipState,
    pub(crate) rules: &'a Rules,
    pub(crate) extent: Extent,
    pub(crate) gravity: Vec2,
    /// From the ship to the mark.
    pub(crate) way: Option<Vec2>,
    pub(crate) is_inside: bool,
    /// The mark is a place to fly to.
    pub(crate) travels: bool,
    pub(crate) lacks_item: bool,
    /// Pixels from the mark to the shot that is nearest to it.
    pub(crate) nearest_miss: f32,
}

macro_rules! mistakes {
    ($($name:ident, $patience:literal, $words:literal;)*) => {
        /// Of two that are made at once, the earlier is told.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum Mistake {
            $(#[doc = $words] $name,)*
        }

        impl Mistake {
            pub const ALL: &[Self] = &[$(Self::$name,)*];

            /// Seconds for which it must go on before it is worth a word.
            pub(crate) fn patience(self) -> f32 {
                match self {
                    $(Self::$name => $patience,)*
                }
            }

            pub fn words(self) -> Words {
                Words::new(match self {
                    $(Self::$name => $words,)*
                })
            }
        }
    };
}

mistakes! {
    Unshielded, 0.2, "Shots are coming: hold {keyShield}";
    Falling, 0.2, "You are falling too fast: nose up, and press {keyThrust}";
    SittingStill, 0.5, "A ship that sits still gets hit. Keep moving";
    ShieldStopsGun, 0.5, "You cannot fire with the shield up. Let go of {keyShield}";
    ShieldStopsItem, 0.3, "Items pass through a shield. Tap {keyShield} to lower it";
    NoneLeft, 2.0, "You have none left. Fly to the ring for more";
    WrongWeapon, 0.3, "Your gun is no use here. Use what you picked up";
    OffTarget, 1.5, "Shots go where your nose points. Turn it to the cross";
    OutOfReach, 3.0, "Your shots do not get there. Fly nearer, or round the wall";
    Spinning, 2.0, "You are spinning. Turn with short taps";
    FarFromFuel, 1.5, "Fuel flows only inside the ring. Get there, then hold {keyRefuel}";
    HoseDropped, 0.7, "The hose is not on. Let go of {keyRefuel}, and hold it again";
    NotRefuelling, 2.0, "You are close enough. Now hold {keyRefuel}";
    LineSlack, 2.5, "Keep {keyConnector} down, and fly away until the line is solid";
    NotTakingBall, 2.0, "You are close enough. Now hold {keyConnector}";
    BallLost, 1.5, "You have lost the ball. Fly to it, and hold {keyConnector}";
    Tilted, 1.0, "A ship lands on its tail. Turn your nose straight up";
    TooFast, 0.4, "Too fast: turn round, and press {keyThrust} to slow down";
    Drifting, 1.2, "You are still drifting: turn round, and tap {keyThrust}";
    TooHigh, 0.8, "Too high. Let go of {keyThrust}, and gravity brings you down";
    WrongWay, 0.7, "Thrust pushes where your nose points. Turn to the mark first";
    MissedCheckpoint, 2.0, "That checkpoint has not counted. Go back to the ring";
    DriftingAway, 2.0, "You are drifting away. Point at the mark, and tap {keyThrust}";
    Waiting, 10.0, "Point your nose at the mark, and press {keyThrust}";
}

impl Mistake {
    pub(crate) fn is_made(self, it: &Moment) -> bool {
        let Moment {
            goal,
            view,
            way,
            is_inside,
            ..
        } = *it;
        let ShipState { keys, shield, .. } = it.ship;
        let (velocity, nose) = (view.velocity, view.hud.heading.unit());
        let (towards, distance) = way.map_or((Vec2::ZERO, 0.0), Vec2::normalize_and_length);
        let (speed, closing) = (velocity.length(), velocity.dot(towards));
        let up = -it.gravity.normalize_or_zero();
        let thrusts = view.hud.thrusting;
        let brakes = nose.dot(velocity) < -0.7 * speed;
        let has_beam = |kind| view.beams.iter().any(|beam| beam.kind == kind);
        let fires = keys.contains(Key::FireShot);
        let fights = matches!(goal, Goal::Destroy(_) | Goal::ShootDown(_));
        let aims = (way.filter(|_| fights && fires && !it.travels))
            .map(|way| view.hud.heading.turn_to(Heading::nearest(way)).abs() <= FAIR_AIM);
        let is_on_the_way = way.is_some() && !is_inside && it.travels;
        let refuels = matches!(goal, Goal::Refuel(_)) && !has_beam(BeamKind::Refuel);
        let needs_ball = matches!(goal, Goal::Tow | Goal::Cash(_)) && it.ship.ball.is_none();
        match self {
            Self::Unshielded => it.with == Some(Key::Shield) && !shield && is_under_fire(it),
            Self::Falling => matches!(goal, Goal::Land { .. }) && velocity.dot(up) < -FAST,
            Self::SittingStill => !shield && speed < MOVING && is_under_fire(it),
            Self::ShieldStopsGun => fights && fires && shield,
            Self::ShieldStopsItem => {
                it.lacks_item && shield && distance < NEAR && !it.rules.shielded_item_pickup
            }
            Self::NoneLeft => it.lacks_item && !matches!(goal, Goal::Collect(_)),
            Self::WrongWeapon => fights && fires && it.with.is_some_and(|it| it != Key::FireShot),
            Self::OffTarget => aims == Some(false),
            Self::OutOfReach => aims == Some(true) && !shield && it.nearest_miss > NEAR / 2.0,
            Self::Spinning => {
                matches!(goal, Goal::Face { .. })
                    && keys.contains(Key::TurnLeft) != keys.contains(Key::TurnRight)
            }
            Self::FarFromFuel => refuels && keys.contains(Key::Refuel) && !is_inside,
            Self::HoseDropped => refuels && keys.contains(Key::Refuel) && is_inside,
            Self::NotRefuelling => refuels && !keys.contains(Key::Refuel) && is_inside,
            Self::LineSlack => needs_ball && has_beam(BeamKind::Connector) && closing > -STILL,
            Self::NotTakingBall => needs_ball && is_inside && !keys.contains(Key::Connector),
            Self::BallLost => needs_ball && *goal != Goal::Tow && !is_inside,
            Self::Tilted => matches!(*goal, Goal::Land { facing, .. }
                if is_inside && speed < FAST && view.hud.heading.turn_to(facing).abs() > Goal::LANDING_TILT),
            Self::TooFast => {
                let push = view.hud.handling.power / it.ship.craft.body.mass;
                let needed = closing * TURNING_ROUND + closing * closing / (2.0 * push);
                matches!(goal, Goal::Stop { .. } | Goal::Refuel(_))
                    && closing > FAST
                    && needed > distance
                    && !brakes
            }
            Self::Drifting => {
                matches!(goal, Goal::Stop { .. })
                    && speed > Goal::STOPPING_SPEED
                    && (is_inside || closing < 0.0)
                    && !(brakes && thrusts)
            }
            Self::TooHigh => {
                is_on_the_way && thrusts && towards.dot(up) < -0.7 && velocity.dot(up) > -STILL
            }
            Self::WrongWay => {
                let holds_up = nose.dot(up) > 0.5;
                is_on_the_way && thrusts && nose.dot(towards) < 0.0 && closing < STILL && !holds_up
            }
            Self::MissedCheckpoint => *goal == Goal::Finish && closing < -MOVING,
            Self::DriftingAway => {
                is_on_the_way
                    && closing < -MOVING
                    && !matches!(goal, Goal::Stop { .. } | Goal::Finish)
            }
            Self::Waiting => is_on_the_way && speed < STILL && !thrusts,
        }
    }
}

fn is_under_fire(it: &Moment) -> bool {
    it.view.shots.iter().any(|shot| {
        let way = it.extent.offset(shot.position, it.view.centre);
        shot.kind != ShotKind::Harmless && way.length() < NEAR && way.dot(shot.velocity) > 0.0
    })
}
