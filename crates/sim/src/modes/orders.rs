//! What an operator, or a pilot's word, changes in the middle of a game.

use std::sync::Arc;

use xpilot_formats::map::{GravityField, Mode, Team};
use xpilot_formats::options::{Effect, Setting};

use crate::items::Supplies;
use crate::pilot::{Bench, Seat};
use crate::wormholes::Wormholes;
use crate::{Event, World};

impl World {
    pub(crate) fn set_rule(&mut self, setting: &Setting) {
        let (spec, arena) = (setting.spec(), &mut self.arena);
        if !spec.is_rule() || !spec.is_tunable() {
            return;
        }
        Arc::make_mut(&mut arena.rules).apply(setting);
        let rules = Arc::clone(&arena.rules);
        arena.physics = xpilot_motion::Physics::new(&rules);
        arena.supplies = Supplies::new(&rules, arena.grid());
        match spec.effect() {
            Some(Effect::Wormholes) => {
                arena.wormholes = Wormholes::new(arena.map(), &rules, &mut self.random)
            }
            Some(Effect::Lives) if rules.limited_lives => self.restart(false),
            Some(Effect::Laps) if arena.map().mode() == Mode::Race => self.restart(false),
            Some(Effect::RoundClock) => self.set_round_clock(),
            Some(Effect::GameClock) => self.set_game_clock(),
            Some(Effect::Alliances) if !rules.allow_alliances => {
                for seat in 0..self.pilots.len() {
                    self.pilots[seat].invited = None;
                    self.leave_alliance(seat);
                }
            }
            Some(Effect::Gravity) => {
                let gravity = GravityField::new(arena.grid(), &rules);
                arena.terrain = Arc::new(arena.terrain.with_gravity(gravity));
            }
            _ => {}
        }
        self.events.push(Event::RulesChanged);
    }

    pub(crate) fn change_team(&mut self, seat: Seat, team: Team) {
        let old = self.pilots[seat].team;
        let has_bases = (self.arena.map().bases().iter()).any(|base| base.team == Some(team));
        if self.arena.map().mode() != Mode::Teams || old == Some(team) || !has_bases {
            return;
        }
        let team = Some(team);
        let Some((home, _)) = self.free_base(team).or_else(|| self.guest_home(team)) else {
            return;
        };
        self.drop_balls(seat);
        self.move_home(seat, home);
        self.pilots[seat].team = team;
        if self.arena.rules.team_share_score {
            self.add_to_team(old, -self.pilots[seat].score);
            self.share_team_score(team);
        }
        let is_contested = self.contenders().any(|other| other.team != team);
        let pilot = &self.pilots[seat];
        self.events.push(Event::ChangedTeam(pilot.id));
        if self.arena.rules.limited_lives
            && is_contested
            && !pilot.is_paused()
            && pilot.bench.is_none()
        {
            self.bench(seat, Bench::Waiting);
        }
    }

    pub(crate) fn force_pause(&mut self, seat: Seat) {
        if self.pilots[seat].is_paused() {
            return;
        }
        if self.pilots[seat].is_flying() {
            self.send_home(seat);
        }
        self.pause(seat);
    }
}
