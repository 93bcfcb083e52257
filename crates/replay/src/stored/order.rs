//! Every command but an input.

use std::sync::Arc;

use glam::Vec2;
use serde::{Deserialize, Serialize};
use xpilot_formats::Ship;
use xpilot_formats::map::Team;
use xpilot_pilot::{Control, HandlingSet, Heading, Item, LaserMode, Modifiers, Nuclear, PilotId};
use xpilot_sim::{Career, Command, Diplomacy, Entrant, Placement, Thing};

use super::rules::{Value, changes_a_world};
use super::team;

// Things go by their place in these lists, which are part of the format.
const SETS: [HandlingSet; 2] = [HandlingSet::Active, HandlingSet::Spare];
const CONTROLS: [Control; 3] = [Control::Power, Control::TurnSpeed, Control::TurnResistance];
const NUCLEAR: [Nuclear; 3] = [Nuclear::Off, Nuclear::On, Nuclear::Full];
const LASERS: [LaserMode; 3] = [LaserMode::Plain, LaserMode::Stun, LaserMode::Blind];

/// Of a position, a speed or an amount of fuel.
const MOST: f32 = 1e6;
/// The fullest ship takes half as much.
const MAX_SHIP_BYTES: usize = 1024;

/// A position and a velocity, in pixels.
type Motion = [f32; 4];

#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Order {
    /// By one pilot, or for one.
    Pilot(u16, Deed),
    Set(String, Value),
    NewRound,
    NewGame,
    /// The item has its number in the protocol.
    Pack {
        item: u8,
        count: u8,
        motion: Motion,
    },
    Asteroid {
        size: u8,
        motion: Motion,
    },
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Deed {
    Join {
        /// As the protocol has it: every point spelled out, and neither name nor author.
        ship: String,
        team: Option<u8>,
        robot: bool,
    },
    Leave,
    Tune {
        set: u8,
        control: u8,
        value: f32,
    },
    Bank {
        bank: u8,
        nuclear: u8,
        cluster: bool,
        implosion: bool,
        /// Velocity, minis, spread and power.
        levels: [u8; 4],
        laser: u8,
    },
    Invite(u16),
    CancelInvitation,
    Accept(u16),
    Refuse(u16),
    LeaveAlliance,
    ChangeTeam(u8),
    Pause,
    Place {
        motion: Motion,
        heading: u8,
        fuel: f32,
        shield: bool,
    },
    /// From format 2 on, as is the next. The ship is written as for a join.
    Reshape(String),
    /// A join by a pilot who has been in the world before.
    Return {
        ship: String,
        team: Option<u8>,
        robot: bool,
        left_at: u32,
        score: f32,
        lives: i16,
        deaths: u16,
        is_out: bool,
    },
    Shelter,
    /// With the career, less its score, which stays in the world.
    Resume {
        left_at: u32,
        lives: i16,
        deaths: u16,
        is_out: bool,
    },
}

impl Order {
    /// `None` for a command that the format lacks.
    pub(crate) fn store(command: &Command) -> Option<Self> {
        let (PilotId(pilot), deed) = match *command {
            Command::Set(ref setting) => {
                let name = setting.spec().name().to_owned();
                return Some(Self::Set(name, Value::store(setting.value())?));
            }
            Command::NewRound => return Some(Self::NewRound),
            Command::NewGame => return Some(Self::NewGame),
            Command::Spawn {
                thing,
                position,
                velocity,
            } => return Self::spawn(thing, motion(position, velocity)),
            Command::Join(pilot, ref entrant) => (pilot, Deed::join(entrant)),
            Command::Leave(pilot) => (pilot, Deed::Leave),
            Command::Tune(pilot, set, control, value) => {
                let (set, control) = (place_in(&SETS, set)?, place_in(&CONTROLS, control)?);
                (
                    pilot,
                    Deed::Tune {
                        set,
                        control,
                        value,
                    },
                )
            }
            Command::Bank(pilot, bank, modifiers) => (pilot, Deed::bank(bank, modifiers)?),
            Command::Ally(pilot, request) => (pilot, Deed::ally(request)?),
            Command::ChangeTeam(pilot, team) => (pilot, Deed::ChangeTeam(team.number())),
            Command::Reshape(pilot, ref ship) => (pilot, Deed::Reshape(ship.to_wire().concat())),
            Command::Pause(pilot) => (pilot, Deed::Pause),
            Command::Shelter(pilot) => (pilot, Deed::Shelter),
            Command::Resume(pilot, it) => (
                pilot,
                Deed::Resume {
                    left_at: it.tick,
                    lives: it.lives,
                    deaths: it.deaths,
                    is_out: it.is_out,
                },
            ),
            Command::Place(pilot, placement) => (pilot, Deed::place(placement)),
            _ => return None,
        };
        Some(Self::Pilot(pilot, deed))
    }

    fn spawn(thing: Thing, motion: Motion) -> Option<Self> {
        match thing {
            Thing::Pack { item, count } => Some(Self::Pack {
                item: item as u8,
                count,
                motion,
            }),
            Thing::Asteroid { size } => Some(Self::Asteroid { size, motion }),
            _ => None,
        }
    }

    pub(crate) fn restore(&self) -> Result<Command, String> {
        let (thing, motion) = match *self {
            Self::Pilot(pilot, ref deed) => return deed.restore(PilotId(pilot)),
            Self::Set(ref name, ref value) => {
                let setting = Some(value.restore(name)?).filter(changes_a_world);
                let fixed = || format!("the rule {name} cannot change during a game");
                return setting.map(Command::Set).ok_or_else(fixed);
            }
            Self::NewRound => return Ok(Command::NewRound),
            Self::NewGame => return Ok(Command::NewGame),
            Self::Pack {
                item,
                count,
                motion,
            } => {
                let item = pick(&Item::ALL, item, "item")?;
                (Thing::Pack { item, count }, motion)
            }
            Self::Asteroid { size, motion } => (Thing::Asteroid { size }, motion),
        };
        let (position, velocity) = vectors(motion)?;
        Ok(Command::Spawn {
            thing,
            position,
            velocity,
        })
    }
}

impl Deed {
    fn join(entrant: &Entrant) -> Self {
        let ship = entrant.ship.to_wire().concat();
        let (team, robot) = (entrant.team.map(Team::number), entrant.robot);
        match entrant.career {
            None => Self::Join { ship, team, robot },
            Some(career) => Self::Return {
                ship,
                team,
                robot,
                left_at: career.tick,
                score: career.score,
                lives: career.lives,
                deaths: career.deaths,
                is_out: career.is_out,
            },
        }
    }

    fn bank(bank: u8, it: Modifiers) -> Option<Self> {
        Some(Self::Bank {
            bank,
            nuclear: place_in(&NUCLEAR, it.nuclear)?,
            cluster: it.cluster,
            implosion: it.implosion,
            levels: [it.velocity, it.minis, it.spread, it.power],
            laser: place_in(&LASERS, it.laser)?,
        })
    }

    fn ally(request: Diplomacy) -> Option<Self> {
        Some(match request {
            Diplomacy::Invite(other) => Self::Invite(other.0),
            Diplomacy::Cancel => Self::CancelInvitation,
            Diplomacy::Accept(other) => Self::Accept(other.0),
            Diplomacy::Refuse(other) => Self::Refuse(other.0),
            Diplomacy::Leave => Self::LeaveAlliance,
            _ => return None,
        })
    }

    fn place(it: Placement) -> Self {
        Self::Place {
            motion: motion(it.position, it.velocity),
            heading: it.heading.steps(),
            fuel: it.fuel,
            shield: it.shield,
        }
    }

    fn restore(&self, pilot: PilotId) -> Result<Command, String> {
        let ally = |request| Command::Ally(pilot, request);
        Ok(match *self {
            Self::Join {
                ref ship,
                team,
                robot,
            } => Command::Join(pilot, entrant(ship, team, robot)?),
            Self::Return {
                ref ship,
                team,
                robot,
                left_at,
                score,
                lives,
                deaths,
                is_out,
            } => {
                if !score.is_finite() || lives < 0 {
                    return Err("a returning pilot's score or lives are out of range".into());
                }
                let mut entrant = entrant(ship, team, robot)?;
                entrant.career = Some(Career {
                    tick: left_at,
                    score,
                    lives,
                    deaths,
                    is_out,
                });
                Command::Join(pilot, entrant)
            }
            Self::Reshape(ref ship) => Command::Reshape(pilot, shape(ship)?),
            Self::Leave => Command::Leave(pilot),
            Self::Tune {
                set,
                control,
                value,
            } => {
                let set = pick(&SETS, set, "set of controls")?;
                Command::Tune(pilot, set, pick(&CONTROLS, control, "control")?, value)
            }
            Self::Bank {
                bank,
                nuclear,
                cluster,
                implosion,
                levels,
                laser,
            } => {
                if levels.iter().any(|&level| level > Modifiers::MOST) {
                    return Err("a modifier is too high".into());
                }
                let [velocity, minis, spread, power] = levels;
                let modifiers = Modifiers {
                    nuclear: pick(&NUCLEAR, nuclear, "nuclear mode")?,
                    cluster,
                    implosion,
                    velocity,
                    minis,
                    spread,
                    power,
                    laser: pick(&LASERS, laser, "laser mode")?,
                };
                Command::Bank(pilot, bank, modifiers)
            }
            Self::Invite(other) => ally(Diplomacy::Invite(PilotId(other))),
            Self::CancelInvitation => ally(Diplomacy::Cancel),
            Self::Accept(other) => ally(Diplomacy::Accept(PilotId(other))),
            Self::Refuse(other) => ally(Diplomacy::Refuse(PilotId(other))),
            Self::LeaveAlliance => ally(Diplomacy::Leave),
            Self::ChangeTeam(number) => {
                Command::ChangeTeam(pilot, Team::new(number).ok_or("a team is unknown")?)
            }
            Self::Pause => Command::Pause(pilot),
            Self::Shelter => Command::Shelter(pilot),
            Self::Resume { lives: ..0, .. } => {
                return Err("a pilot's lives are out of range".into());
            }
            Self::Resume {
                left_at,
                lives,
                deaths,
                is_out,
            } => Command::Resume(
                pilot,
                Career {
                    tick: left_at,
                    score: 0.0,
                    lives,
                    deaths,
                    is_out,
                },
            ),
            Self::Place {
                motion,
                heading,
                fuel,
                shield,
            } => {
                if !(0.0..=MOST).contains(&fuel) {
                    return Err("a ship's fuel is out of range".into());
                }
                let (position, velocity) = vectors(motion)?;
                let placement = Placement {
                    position,
                    velocity,
                    heading: Heading::new(heading.into()),
                    fuel,
                    shield,
                };
                Command::Place(pilot, placement)
            }
        })
    }
}

pub(super) fn shape(text: &str) -> Result<Arc<Ship>, &'static str> {
    let text = Some(text).filter(|text| text.len() <= MAX_SHIP_BYTES);
    let ship = text.and_then(Ship::parse_unchecked);
    ship.map(Arc::new).ok_or("a ship cannot be read")
}

fn entrant(ship: &str, number: Option<u8>, robot: bool) -> Result<Entrant, String> {
    let mut entrant = Entrant::human(shape(ship)?, team(number)?);
    entrant.robot = robot;
    Ok(entrant)
}

fn motion(position: Vec2, velocity: Vec2) -> Motion {
    [position.x, position.y, velocity.x, velocity.y]
}

fn vectors(motion: Motion) -> Result<(Vec2, Vec2), &'static str> {
    let is_sound = motion.iter().all(|number| number.abs() <= MOST);
    let vectors = (Vec2::from_slice(&motion), Vec2::from_slice(&motion[2..]));
    (is_sound.then_some(vectors)).ok_or("a position or a speed is out of range")
}

fn place_in<T: PartialEq>(list: &[T], thing: T) -> Option<u8> {
    list.iter().position(|it| *it == thing).map(|at| at as u8)
}

fn pick<T: Copy>(list: &[T], number: u8, what: &str) -> Result<T, String> {
    let thing = list.get(usize::from(number)).copied();
    thing.ok_or_else(|| format!("there is no {what} {number}"))
}
