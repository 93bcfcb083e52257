//! What a step reports.

use glam::IVec2;
use serde::{Deserialize, Serialize};
use xpilot_formats::map::Team;
use xpilot_pilot::{Item, Modifiers, PilotId};

use crate::rejection::{Rejection, RuleError};

/// A `by` of `None` is a cannon, or nobody who is still in the game. Times are in ticks.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event {
    Joined(PilotId),
    /// The pilot could not join. [`Rejected`](Self::Rejected) follows, and says why.
    Refused(PilotId),
    /// The command with this index in the step's list has done nothing.
    Rejected {
        command: usize,
        why: Rejection,
    },
    /// The world was made with a rule that it cannot have, and plays by another value.
    RuleCorrected(RuleError),
    /// A pilot has left, or a released tank is gone.
    Left(PilotId),
    /// The tank is in the game like a pilot, under one of the [`TANK_IDS`](crate::TANK_IDS).
    TankReleased {
        tank: PilotId,
        by: PilotId,
    },
    /// Under `tagGame`, the pilot is "it" now: by killing `from`, or else by chance.
    Tagged {
        pilot: PilotId,
        from: Option<PilotId>,
    },
    /// Under `survivalScore`, a ship has died after a long time with no shield.
    Survived {
        pilot: PilotId,
        ticks: u32,
    },
    /// Under `elimination`, the pilot was the last to finish a lap, and is out of the race.
    Eliminated(PilotId),
    /// `from` is the pilot who had that base, and has been given another.
    ChangedHome {
        pilot: PilotId,
        from: Option<PilotId>,
    },
    ChangedTeam(PilotId),
    /// [`World::rules`](crate::World::rules) has a new value, and the map may have new gravity.
    RulesChanged,
    PausedForIdling(PilotId),
    /// It has touched no key for `maxPauseTime`, and should be sent away.
    PausedTooLong(PilotId),
    Alliance(AllianceNews),

    Killed {
        victim: PilotId,
        cause: Cause,
    },
    /// `cell` is the block where the points were won or lost.
    Scored {
        pilot: PilotId,
        points: f32,
        cell: IVec2,
        reason: Reason,
    },
    PickedUp {
        pilot: PilotId,
        item: Item,
    },
    /// A key could not do what it does. Only the pilot need be told.
    Denied {
        pilot: PilotId,
        denial: Denial,
    },
    NukeLaunched {
        pilot: PilotId,
        weapon: Weapon,
    },
    /// A ship has lived through a missile.
    Absorbed {
        pilot: PilotId,
        weapon: Weapon,
        by: Option<PilotId>,
    },
    MineTripped {
        pilot: PilotId,
        weapon: Weapon,
        laid_by: Option<PilotId>,
        controlled_by: Option<PilotId>,
    },
    Stunned {
        pilot: PilotId,
        by: Option<PilotId>,
    },
    /// `amount` is a count, or units of fuel.
    Robbed {
        victim: PilotId,
        by: Option<PilotId>,
        item: Item,
        amount: i32,
    },
    /// An ECM has turned a robot's lock on `quarry`.
    Reprogrammed {
        robot: PilotId,
        by: PilotId,
        quarry: PilotId,
    },

    TargetDestroyed {
        index: u16,
        by: PilotId,
    },
    BallReplaced {
        pilot: PilotId,
        team: Team,
    },
    BallCashed {
        pilot: PilotId,
        team: Team,
        loser: Team,
        ticks_loose: u32,
    },

    /// The pilot has passed the first checkpoint for the first time.
    RaceStarted(PilotId),
    LapCompleted {
        pilot: PilotId,
        lap: u16,
        ticks: u32,
        best: u32,
    },
    /// Positions count from 1.
    Finished {
        pilot: PilotId,
        position: u16,
        ticks: u32,
        points: f32,
    },
    FastestLap {
        pilots: Vec<PilotId>,
        ticks: u32,
    },

    RoundDelayed {
        seconds: i32,
    },
    /// The delay is over.
    RoundStarted,
    TimeUp,
    /// `played` counts the team rounds or races so far.
    RoundEnded {
        outcome: Outcome,
        deadliest: Option<Deadliest>,
        played: i32,
    },
    /// By `gameDuration` if `time_up`, and otherwise by `roundsToPlay`. Nobody flies until a
    /// [`Command::NewRound`](crate::Command::NewRound) or `NewGame`.
    GameOver {
        time_up: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Weapon {
    pub kind: WeaponKind,
    pub modifiers: Modifiers,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum WeaponKind {
    Shot,
    /// What a cluster weapon bursts into.
    Fragment,
    Mine,
    /// A thrown mine.
    Bomb,
    Torpedo,
    HeatSeeker,
    SmartMissile,
    Laser,
}

/// How a ship died. A `by` may be the victim; `None` is nobody who is still in the game.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Cause {
    /// From the plain gun.
    Shot {
        by: Option<PilotId>,
    },
    /// A missile, a cluster fragment or a laser.
    Weapon {
        weapon: Weapon,
        by: Option<PilotId>,
    },
    /// `team` is the cannon's.
    CannonFire {
        weapon: Weapon,
        team: Option<Team>,
    },
    /// Wreckage, or debris that took the last of its fuel.
    Explosion {
        by: Option<PilotId>,
    },
    Ball {
        by: Option<PilotId>,
    },
    Asteroid,
    /// The other ship, which may be a tank, survived.
    RunOver {
        by: PilotId,
    },
    /// Both died, so each has an event that names the other.
    Collision {
        with: PilotId,
    },
    Crash {
        obstacle: Obstacle,
        how: Crash,
        /// The first point of its outline hit.
        head_first: bool,
        /// Who had just shoved it.
        pushers: Vec<PilotId>,
    },
    SelfDestruct,
    /// Its team lost its treasure or its last target.
    TeamBeaten,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Obstacle {
    Wall,
    Target,
    Treasure,
    Cannon,
}

/// Why touching an obstacle was fatal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Crash {
    /// Too fast, or into something that always kills.
    Smashed,
    /// At too wide an angle.
    Trashed,
    /// With no fuel left.
    Smacked,
    /// Found inside it.
    Embedded,
}

/// What an award was for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reason {
    /// Killing, or being killed by, this pilot.
    Pilot(PilotId),
    Crash(Obstacle),
    /// A crash after a shove.
    Shove,
    Explosion,
    Ball,
    /// A weapon that is nobody's.
    StrayShot,
    CannonFire,
    /// Breaking one, or being killed by one.
    Asteroid,
    SelfDestruct,
    CannonDestroyed,
    TargetDestroyed,
    /// A ball cashed, lost or replaced.
    Treasure,
    /// The round's best ratio of kills to deaths.
    Deadliest,
    /// The same, shared.
    Deadly,
    Winner,
    Position(u16),
    FastestLap {
        shared: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Denial {
    /// For a nuke.
    TooFew {
        item: Item,
        needed: i32,
    },
    TooLittleFuel {
        needed: i32,
    },
    BaseMining,
    /// Under `captureTheFlag`, the team's own ball must be at home.
    TreasureNotSafe,
    /// Under `baselessPausing`, a pause ends only when the team has a free base.
    NoFreeBase,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outcome {
    Pilot(PilotId),
    Robots,
    Team(Team, Victory),
    RaceOver,
    EveryoneDied,
    Draw,
    /// A draw, so that a human who has just joined can take part.
    Restarted,
}

/// Why a team won.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Victory {
    StayedAlive,
    StayedInTheGame,
    CashedMost,
    /// It had the most balls left.
    KeptMost,
    ScoredMost,
}

/// Those with the round's best ratio of kills to deaths, and the first one's figures.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Deadliest {
    pub pilots: Vec<PilotId>,
    pub kills: u16,
    pub deaths: u16,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum AllianceNews {
    Invited {
        host: PilotId,
        guest: PilotId,
    },
    Cancelled {
        host: PilotId,
        guest: PilotId,
    },
    Refused {
        host: PilotId,
        guest: PilotId,
    },
    /// With everyone whom either was allied with.
    Allied {
        host: PilotId,
        guest: PilotId,
        alliance: u8,
    },
    /// All ten alliances are in use.
    TooMany {
        host: PilotId,
        guest: PilotId,
    },
    Left {
        pilot: PilotId,
        alliance: u8,
    },
    Dissolved {
        last: PilotId,
        alliance: u8,
    },
}
