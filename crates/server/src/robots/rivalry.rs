//! How robots take what happens to them: war, alliances, talk, giving up and adjusting their skill.

use xpilot_formats::map::Mode;
use xpilot_formats::options::Rules;
use xpilot_pilot::{PilotId, Standing, Status};
use xpilot_sim::{AllianceNews, Cause, Command, Diplomacy, Event};
use xpilot_wire::StreamPacket;

use super::banter;
use super::level::Bout;
use super::members::Robots;
use crate::game::HostedGame;
use crate::listeners::Listeners;
use crate::message::{Audience, signed};

/// A talking robot remarks on one kill in this many.
const KILLS_PER_REMARK: u32 = 3;

/// The robots, the game that they are in, and those who hear of their doings.
pub(crate) struct Rivalry<'a> {
    pub(crate) robots: &'a mut Robots,
    pub(crate) game: &'a mut HostedGame,
    pub(crate) listeners: &'a mut Listeners,
}

impl Rivalry<'_> {
    pub(crate) fn follow(&mut self, event: &Event) {
        if let Some(bout) = self.bout(event) {
            (self.robots).adjust(bout, &self.game.world, &mut self.game.commands);
        }
        match *event {
            Event::Killed { victim, ref cause } => {
                let is_pilot = |id| self.listeners.roster.is_pilot(id);
                let killer = killer(cause).filter(|&it| it != victim && is_pilot(it));
                if let Some(robot) =
                    killer.filter(|&it| self.robots.contains(it) && is_pilot(victim))
                {
                    self.savour_kill(robot, victim);
                }
                if self.robots.contains(victim) {
                    self.suffer_death(victim, killer);
                }
            }
            Event::Reprogrammed { robot, by, quarry } if self.robots.hunt(robot, Some(quarry)) => {
                let (programmer, sought) = (by, quarry);
                let packet = StreamPacket::Seek {
                    programmer,
                    robot,
                    sought,
                };
                self.listeners.tell(Audience::Everyone, &packet);
            }
            Event::Alliance(AllianceNews::Invited { host, guest })
                if self.robots.contains(guest) =>
            {
                let answer = if self.would_ally(guest, host) {
                    Diplomacy::Accept
                } else {
                    Diplomacy::Refuse
                };
                self.game.commands.push(Command::Ally(guest, answer(host)));
            }
            Event::Alliance(AllianceNews::Allied { .. }) | Event::Left(_) => {
                for (robot, quarry) in self.robots.hunts() {
                    if self.game.world.standing(quarry).is_none() || self.are_allies(robot, quarry)
                    {
                        self.make_peace(robot);
                    }
                }
            }
            Event::RoundEnded { .. } => {
                (self.robots.resigned().iter()).for_each(|&it| self.give_up(it))
            }
            _ => {}
        }
    }

    /// What an event tells of how the people do against the robots. A crash counts as a loss.
    fn bout(&self, event: &Event) -> Option<Bout> {
        let roster = &self.listeners.roster;
        let is_person = |id| roster.is_person(id);
        match *event {
            Event::Killed {
                cause: Cause::SelfDestruct | Cause::TeamBeaten,
                ..
            } => None,
            Event::Killed { victim, ref cause } => {
                match killer(cause).filter(|&it| it != victim && is_person(it)) {
                    Some(person) => (self.robots.contains(victim)
                        && !self.are_friends(person, victim))
                    .then_some(Bout::FightWon),
                    None => is_person(victim).then_some(Bout::Lost),
                }
            }
            Event::Finished {
                pilot, position: 1, ..
            } => match is_person(pilot) {
                true => self.robots.ids().next().map(|_| Bout::RaceWon),
                false => roster.people().next().map(|_| Bout::Lost),
            },
            _ => None,
        }
    }

    fn savour_kill(&mut self, robot: PilotId, victim: PilotId) {
        self.make_peace(robot);
        if self.robots.roll(KILLS_PER_REMARK) == 0 && !self.are_friends(robot, victim) {
            self.remark(robot, banter::ON_A_KILL, victim);
        }
    }

    fn suffer_death(&mut self, robot: PilotId, killer: Option<PilotId>) {
        let (rules, standing) = (self.game.world.rules(), self.standing(robot));
        if rules.robots_leave && !rules.limited_lives && has_had_enough(standing, rules) {
            return self.give_up(robot);
        }
        // Replaced at once, it could bring fresh lives into the round for ever. A solo pilot keeps
        // the same rivals from round to round.
        let is_knocked_out =
            self.game.world.map().mode() == Mode::FreeForAll && !self.game.seating.is_solo();
        if rules.robots_leave
            && standing.status == Status::Dead
            && (is_knocked_out || scores_too_little(standing.score, rules))
        {
            self.robots.resign(robot);
        }
        if let Some(enemy) = killer.filter(|&killer| !self.are_friends(robot, killer))
            && (self.robots.roll(100) as f32) < self.standing(enemy).score - standing.score
            && self.robots.hunt(robot, Some(enemy))
        {
            self.tell_war(robot, Some(enemy));
            self.remark(robot, banter::ON_WAR, enemy);
        }
    }

    fn make_peace(&mut self, robot: PilotId) {
        if self.robots.hunt(robot, None) {
            self.tell_war(robot, None);
        }
    }

    fn tell_war(&mut self, robot: PilotId, enemy: Option<PilotId>) {
        (self.listeners).tell(Audience::Everyone, &StreamPacket::War { robot, enemy });
    }

    /// Another takes its place within the tick, so the sides stay as they are.
    fn give_up(&mut self, robot: PilotId) {
        self.remark(robot, banter::ON_LEAVING, robot);
        let (team, why) = (self.game.world.team(robot), "has had enough");
        self.robots.remove(robot, why, self.game, self.listeners);
        self.robots.add(team, self.game, self.listeners);
    }

    /// An alliance that has a person in it leaves such choices to them.
    fn would_ally(&self, robot: PilotId, host: PilotId) -> bool {
        let score = self.standing(robot).score;
        self.game.world.placement(host).is_some()
            && !(self.listeners.roster.people()).any(|it| self.are_allies(robot, it.id))
            && !self.robots.hunts().contains(&(robot, host))
            && self.standing(host).score >= score - self.robots.tolerance(robot, score)
    }

    fn remark(&mut self, robot: PilotId, lines: &[&str], other: PilotId) {
        if self.game.world.rules().robots_talk {
            let line = lines[self.robots.roll(lines.len() as u32) as usize];
            let roster = &self.listeners.roster;
            let text = signed(&line.replace('@', roster.nick(other)), roster.nick(robot));
            self.listeners.pass_on(Audience::Everyone, robot, text);
        }
    }

    fn standing(&self, pilot: PilotId) -> Standing {
        self.game.world.standing(pilot).unwrap_or_default()
    }

    fn are_allies(&self, a: PilotId, b: PilotId) -> bool {
        let alliance = self.standing(a).alliance;
        alliance.is_some() && alliance == self.standing(b).alliance
    }

    fn are_friends(&self, a: PilotId, b: PilotId) -> bool {
        let team = |pilot| self.game.world.team(pilot);
        self.are_allies(a, b) || team(a).is_some() && team(a) == team(b)
    }
}

fn killer(cause: &Cause) -> Option<PilotId> {
    match *cause {
        Cause::Shot { by }
        | Cause::Weapon { by, .. }
        | Cause::Explosion { by }
        | Cause::Ball { by } => by,
        Cause::RunOver { by } => Some(by),
        Cause::Crash { ref pushers, .. } => pushers.last().copied(),
        _ => None,
    }
}

fn scores_too_little(score: f32, rules: &Rules) -> bool {
    rules.robot_leave_score != 0 && score < rules.robot_leave_score as f32
}

/// Where lives are not limited, and so count deaths upward from `worldLives`.
fn has_had_enough(Standing { score, lives, .. }: Standing, rules: &Rules) -> bool {
    let deaths = i32::from(lives) - rules.world_lives;
    let (most_deaths, least_ratio) = (rules.robot_leave_life, rules.robot_leave_ratio);
    deaths > 0
        && (most_deaths != 0 && deaths >= most_deaths
            || scores_too_little(score, rules)
            || least_ratio != 0 && score / ((deaths + 1) as f32) < least_ratio as f32)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_test_for_leaving_has_its_threshold_and_is_off_at_0() {
        for (deaths, score, limits, leaves) in [
            (49, 0.0, (50, -90, -5), false),
            (50, 0.0, (50, -90, -5), true),
            (40, -90.0, (50, -90, -5), false),
            (40, -91.0, (50, -90, -5), true),
            (1, -10.0, (50, -90, -5), false),
            (1, -11.0, (50, -90, -5), true),
            (0, -99.0, (50, -90, -5), false),
            (99, -999.0, (0, 0, 0), false),
        ] {
            let (mut rules, mut standing) = (Rules::default(), Standing::default());
            (
                rules.robot_leave_life,
                rules.robot_leave_score,
                rules.robot_leave_ratio,
            ) = limits;
            (rules.world_lives, standing.lives, standing.score) = (100, 100 + deaths, score);
            assert_eq!(
                has_had_enough(standing, &rules),
                leaves,
                "{deaths}, {score}"
            );
        }
    }
}
