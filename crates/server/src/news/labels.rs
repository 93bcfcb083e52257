//! What floats beside the points that a pilot has won or lost.

use xpilot_sim::{Obstacle, Reason};

use crate::roster::Roster;

pub(crate) fn label(reason: Reason, roster: &Roster) -> String {
    match reason {
        Reason::Pilot(other) => roster.nick(other),
        Reason::Crash(obstacle) => return format!("[{}]", name_of(obstacle)),
        Reason::Shove => "[Shove]",
        Reason::Explosion => "[Explosion]",
        Reason::Ball => "Ball",
        Reason::StrayShot => "[Stray shot]",
        Reason::CannonFire | Reason::CannonDestroyed => "Cannon",
        Reason::Asteroid => "[Asteroid]",
        Reason::SelfDestruct => "Self-Destruct",
        Reason::TargetDestroyed => "Target: ",
        Reason::Treasure => "Treasure: ",
        Reason::Deadliest => "[Deadliest]",
        Reason::Deadly => "[Deadly]",
        Reason::Winner => "[Winner]",
        Reason::Position(position) => return format!("[Position {position}]"),
        Reason::FastestLap { shared: false } => "[Fastest lap]",
        Reason::FastestLap { shared: true } => "[Joint fastest lap]",
        _ => "",
    }
    .to_owned()
}

pub(super) fn name_of(obstacle: Obstacle) -> &'static str {
    match obstacle {
        Obstacle::Target => "Target",
        Obstacle::Treasure => "Treasure",
        Obstacle::Cannon => "Cannon",
        _ => "Wall",
    }
}
