//! How robots take what happens to them: war, alliances, talk and giving up.

use xpilot_formats::map::Mode;
use xpilot_pilot::{PilotId, Standing, Status};
use xpilot_sim::{AllianceNews, Cause, Command, Diplomacy, Event};
use xpilot_wire::StreamPacket;

use super::Core;
use crate::chat::{self, Audience};
use crate::robots::{self, banter};

/// A talking robot remarks on one kill in this many.
const KILLS_PER_REMARK: u32 = 3;

impl Core {
    pub(super) fn let_robots_react(&mut self, event: &Event) {
        match *event {
            Event::Killed { victim, ref cause } => {
                let killer = killer(cause)
                    .filter(|&killer| killer != victim && self.roster.is_pilot(killer));
                if let Some(robot) = killer
                    .filter(|&killer| self.robots.contains(killer) && self.roster.is_pilot(victim))
                {
                    self.savour_kill(robot, victim);
                }
                if self.robots.contains(victim) {
                    self.suffer_death(victim, killer);
                }
            }
            Event::Reprogrammed { robot, by, quarry } if self.robots.hunt(robot, Some(quarry)) => {
                self.tell(
                    Audience::Everyone,
                    &StreamPacket::Seek {
                        programmer: by,
                        robot,
                        sought: quarry,
                    },
                );
            }
            Event::Alliance(AllianceNews::Invited { host, guest })
                if self.robots.contains(guest) =>
            {
                let answer = if self.would_ally(guest, host) {
                    Diplomacy::Accept
                } else {
                    Diplomacy::Refuse
                };
                self.commands.push(Command::Ally(guest, answer(host)));
            }
            Event::Alliance(AllianceNews::Allied { .. }) | Event::Left(_) => {
                for (robot, quarry) in self.robots.hunts() {
                    if self.world.standing(quarry).is_none() || self.are_allies(robot, quarry) {
                        self.make_peace(robot);
                    }
                }
            }
            Event::RoundEnded { .. } => self
                .robots
                .resigned()
                .into_iter()
                .for_each(|robot| self.give_up(robot)),
            _ => {}
        }
    }

    fn savour_kill(&mut self, robot: PilotId, victim: PilotId) {
        self.make_peace(robot);
        if self.robots.roll(KILLS_PER_REMARK) == 0 && !self.are_friends(robot, victim) {
            self.remark(robot, banter::ON_A_KILL, victim);
        }
    }

    fn suffer_death(&mut self, robot: PilotId, killer: Option<PilotId>) {
        let (rules, standing) = (self.world.rules(), self.standing(robot));
        if rules.robots_leave && !rules.limited_lives && robots::has_had_enough(standing, rules) {
            return self.give_up(robot);
        }
        // Replaced at once, it could bring fresh lives into the round for ever. A solo pilot keeps
        // the same rivals from round to round.
        let is_knocked_out = self.world.map().mode() == Mode::FreeForAll && !self.seating.is_solo();
        if rules.robots_leave
            && standing.status == Status::Dead
            && (is_knocked_out || robots::scores_too_little(standing.score, rules))
        {
            self.robots.resign(robot);
        }
        if let Some(enemy) = killer.filter(|&killer| !self.are_friends(robot, killer))
            && (self.robots.roll(100) as f32) < self.standing(enemy).score - standing.score
            && self.robots.hunt(robot, Some(enemy))
        {
            self.tell(
                Audience::Everyone,
                &StreamPacket::War {
                    robot,
                    enemy: Some(enemy),
                },
            );
            self.remark(robot, banter::ON_WAR, enemy);
        }
    }

    fn make_peace(&mut self, robot: PilotId) {
        if self.robots.hunt(robot, None) {
            self.tell(
                Audience::Everyone,
                &StreamPacket::War { robot, enemy: None },
            );
        }
    }

    fn give_up(&mut self, robot: PilotId) {
        self.remark(robot, banter::ON_LEAVING, robot);
        self.replace_robot(robot);
    }

    /// An alliance that has a person in it leaves such choices to them.
    fn would_ally(&self, robot: PilotId, host: PilotId) -> bool {
        let score = self.standing(robot).score;
        self.world.placement(host).is_some()
            && !self
                .roster
                .people()
                .any(|person| self.are_allies(robot, person.id))
            && !self.robots.hunts().contains(&(robot, host))
            && self.standing(host).score >= score - self.robots.tolerance(robot, score)
    }

    fn remark(&mut self, robot: PilotId, lines: &[&str], other: PilotId) {
        if self.world.rules().robots_talk {
            let line = lines[self.robots.roll(lines.len() as u32) as usize]
                .replace('@', self.roster.nick(other));
            self.pass_on(
                Audience::Everyone,
                robot,
                chat::signed(&line, self.roster.nick(robot)),
            );
        }
    }

    fn standing(&self, pilot: PilotId) -> Standing {
        self.world.standing(pilot).unwrap_or_default()
    }

    fn are_allies(&self, a: PilotId, b: PilotId) -> bool {
        self.standing(a)
            .alliance
            .is_some_and(|alliance| self.standing(b).alliance == Some(alliance))
    }

    fn are_friends(&self, a: PilotId, b: PilotId) -> bool {
        self.are_allies(a, b)
            || self
                .world
                .team(a)
                .is_some_and(|team| self.world.team(b) == Some(team))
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
