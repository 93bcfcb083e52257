//! The robots that are flying.

use std::collections::BTreeMap;
use std::sync::Arc;

use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;
use xpilot_formats::Ship;
use xpilot_formats::map::Team;
use xpilot_formats::robots::Record;
use xpilot_pilot::{Control, HandlingSet, PilotId, View};
use xpilot_robots::{Character, Chart, Robot};
use xpilot_sim::{Command, World};

use super::cast::Cast;
use super::level::{Bout, Level};

pub(super) struct FlyingRobot {
    robot: Robot,
    pub(super) team: Option<Team>,
    character: Character,
    /// Whom it is at war with, or has been programmed to seek.
    quarry: Option<PilotId>,
    /// It leaves when the round ends.
    resigned: bool,
}

pub(crate) struct Robots {
    /// Made for the first robot, so that a game without any does not pay for it.
    chart: Option<Chart>,
    pub(super) flying: BTreeMap<PilotId, FlyingRobot>,
    pub(super) cast: Cast,
    /// It lasts through changes of map, as the people's skill does.
    level: Level,
    dice: Pcg32,
}

impl Robots {
    pub(crate) fn new(records: Vec<Record>, ships: &[Arc<Ship>], seed: u64) -> Self {
        Self {
            chart: None,
            flying: BTreeMap::new(),
            cast: Cast::new(records, ships, seed),
            level: Level::default(),
            dice: Pcg32::new(seed, 0),
        }
    }

    pub(crate) fn ids(&self) -> impl Iterator<Item = PilotId> {
        self.flying.keys().copied()
    }

    pub(crate) fn contains(&self, id: PilotId) -> bool {
        self.flying.contains_key(&id)
    }

    /// Puts a robot in the ship that `commands` has just asked for.
    pub(crate) fn recruit(
        &mut self,
        id: PilotId,
        team: Option<Team>,
        record: &Record,
        world: &World,
        commands: &mut Vec<Command>,
    ) {
        self.chart
            .get_or_insert_with(|| Chart::new(Arc::clone(world.map()), world.rules()));
        let attack = 25 + self.roll(51) as u8;
        let mut character = Character::default();
        character.skill = self.level.skill(world.rules());
        (character.attack, character.defence) = record.temper.unwrap_or((attack, 100 - attack));
        let robot = Robot::new(id, team, character, self.dice.next_u64());
        commands.extend(settings(id, &robot));
        let member = FlyingRobot {
            robot,
            team,
            character,
            quarry: None,
            resigned: false,
        };
        self.flying.insert(id, member);
    }

    /// Those that are flying are forgotten.
    pub(crate) fn move_to(&mut self, chart: Chart) {
        self.flying.clear();
        self.chart = Some(chart);
    }

    /// After a rule has changed. Each robot makes its plans anew.
    pub(crate) fn follow_rules(&mut self, world: &World, commands: &mut Vec<Command>) {
        if let Some(chart) = &mut self.chart {
            chart.follow_rules(Arc::clone(world.map()), world.rules());
        }
        for (&id, member) in &mut self.flying {
            member.character.skill = self.level.skill(world.rules());
            member.robot = Robot::new(id, member.team, member.character, self.dice.next_u64());
            member.robot.hunt(member.quarry);
            commands.extend(settings(id, &member.robot));
        }
    }

    /// Under `robotSkill` 0, makes them all a little better or worse.
    pub(super) fn adjust(&mut self, bout: Bout, world: &World, commands: &mut Vec<Command>) {
        if world.rules().robot_skill != 0 {
            return;
        }
        self.level = self.level.after(bout);
        let skill = self.level.skill(world.rules());
        for (&id, member) in &mut self.flying {
            if std::mem::replace(&mut member.character.skill, skill) != skill {
                member.robot.set_skill(skill);
                commands.extend(settings(id, &member.robot));
            }
        }
    }

    pub(crate) fn retire(&mut self, id: PilotId) {
        self.flying.remove(&id);
    }

    /// Shows each robot that wants it its view, in the memory of `view`, and adds its answer to `commands`.
    pub(crate) fn fly(&mut self, world: &World, view: &mut View, commands: &mut Vec<Command>) {
        let Some(chart) = &self.chart else { return };
        for (&id, member) in &mut self.flying {
            if let Some(input) = member.robot.coast(world.steps()) {
                commands.push(Command::Input(id, input));
            } else if world.view_into(id, Robot::VIEWPORT, view) {
                commands.push(Command::Input(id, member.robot.fly(chart, view)));
            }
        }
    }

    /// Returns whether that is a change.
    pub(crate) fn hunt(&mut self, id: PilotId, quarry: Option<PilotId>) -> bool {
        self.flying.get_mut(&id).is_some_and(|member| {
            member.robot.hunt(quarry);
            std::mem::replace(&mut member.quarry, quarry) != quarry
        })
    }

    /// Each robot that has a quarry, with it.
    pub(crate) fn hunts(&self) -> Vec<(PilotId, PilotId)> {
        let hunts = (self.flying.iter()).filter_map(|(&id, it)| Some((id, it.quarry?)));
        hunts.collect()
    }

    pub(crate) fn resign(&mut self, id: PilotId) {
        self.flying.entry(id).and_modify(|it| it.resigned = true);
    }

    pub(crate) fn resigned(&self) -> Vec<PilotId> {
        self.ids().filter(|id| self.flying[id].resigned).collect()
    }

    /// How far below its own a score may be before a robot thinks its owner no use as an ally.
    pub(crate) fn tolerance(&self, id: PilotId, score: f32) -> f32 {
        self.flying.get(&id).map_or(0.0, |member| {
            f32::from(member.character.defence).max(score.abs() / 10.0)
        })
    }

    /// From 0 up to `sides`.
    pub(crate) fn roll(&mut self, sides: u32) -> u32 {
        self.dice.next_u32() % sides
    }
}

fn settings(id: PilotId, robot: &Robot) -> impl Iterator<Item = Command> + use<> {
    let handling = robot.handling();
    let tune =
        move |control| Command::Tune(id, HandlingSet::Active, control, handling.get(control));
    Control::ALL.into_iter().map(tune)
}
