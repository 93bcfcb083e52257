//! One step: move the world, tell what happened, send the frames.

use std::time::{Duration, Instant};

use xpilot_sim::{Command, World};

use super::Core;
use super::ending::Timer;

/// With `noQuit` off.
const WAIT_FOR_A_FIRST_PILOT: Duration = Duration::from_secs(300);
/// While the game stands still, no more of the pilots' commands are gathered past this many.
const MAX_WAITING_COMMANDS: usize = 4096;

impl Core {
    pub(super) fn run_step(&mut self, now: Instant) {
        if self.clock.step.is_first() {
            self.counts.ticks += 1;
            self.tend_connections(now);
            self.run_timers();
            let is_late = now >= self.clock.started + WAIT_FOR_A_FIRST_PILOT;
            if is_late && !self.host.no_quit && self.is_deserted() {
                self.stop_because("nobody has come, and noQuit is off");
            }
            if self.clock.due.is_none() {
                return;
            }
            self.make_changes(now);
            self.begin_tick();
        }
        if self.is_moving {
            self.step();
        }
        self.send_frames();
        if self.clock.step.is_last() {
            self.keep_listed(now);
            self.tend_tape(now);
        }
    }

    fn tend_connections(&mut self, now: Instant) {
        self.origins.forget(now);
        self.limits.forget(now);
        self.travel.forget(now);
        self.expire_tickets(now);
        self.tend_absences();
        while let Some((address, fault)) = self.peers.iter().find_map(|(&address, peer)| {
            let is_denied = self.denied.contains(peer.guest.origin.ip);
            let denial = is_denied.then_some("your address is no longer welcome (denyHosts)");
            Some((address, denial.or(peer.fault(now))?))
        }) {
            self.dismiss(address, fault);
        }
        if self.lock_lapses && self.guests().next().is_none() && !self.travel.expects_anyone() {
            self.set_lock(false, "the server");
        }
        self.tend_queue(now);
    }

    pub(super) fn is_frozen(&self) -> bool {
        let people = self.peers.values().filter(|peer| peer.pilot().is_some());
        self.is_paused && self.seating.is_solo() && people.count() <= 1
    }

    fn begin_tick(&mut self) {
        let is_frozen = self.is_frozen();
        let is_watched = self.peers.values().any(|peer| peer.pilot().is_some());
        let is_running = (is_watched || self.host.idle_run) && !is_frozen;
        if is_running {
            self.robots
                .fly(&self.world, &mut self.view, &mut self.commands);
        }
        // A game that stands still takes a tick to let pilots come and go, or to carry out an order.
        let can_wait = |it: &Command| {
            matches!(
                it,
                Command::Input(..) | Command::Tune(..) | Command::Bank(..)
            )
        };
        self.is_moving = is_running || !self.commands.iter().all(can_wait);
        if !self.is_moving {
            self.clock.skip_to_last_step();
            if self.commands.len() < MAX_WAITING_COMMANDS {
                self.gather_commands(u64::MAX);
            }
            // What the pilot taps meanwhile must not go off when the game resumes.
            let is_input = |command: &Command| matches!(command, Command::Input(..));
            let last = self.commands.extract_if(.., |it| is_input(it)).last();
            self.commands.extend(last);
        }
    }

    fn gather_commands(&mut self, step: u64) {
        for peer in self.peers.values_mut() {
            peer.hand_over_commands(step, &mut self.commands);
        }
    }

    fn step(&mut self) {
        self.gather_commands(self.world.steps() + 1);
        let events = match &mut self.tape {
            Some(tape) => tape.recorder.step(&mut self.world, &self.commands),
            None => self.world.step(&self.commands),
        };
        let events = events.to_vec();
        self.commands.clear();
        // News is worded from the standings that its events have left.
        if self.clock.step.is_last() || !events.is_empty() {
            self.report_scores();
        }
        for event in &events {
            self.report(event);
            self.let_robots_react(event);
        }
    }

    fn send_frames(&mut self) {
        let ending = self.shutdown.as_ref().or(self.intermission.as_ref());
        let ending = ending.and_then(Timer::countdown);
        for (&address, peer) in &mut self.peers {
            if self.clock.step.is_last() {
                peer.send_motd(&self.motd);
                peer.send_login_segments(address, self.clock.ticks, &mut self.outbox);
            }
            let view_into = match peer.guest.is_operator() {
                true => World::owners_view_into,
                false => World::view_into,
            };
            if let Some(id) =
                peer.due_a_frame(&self.clock, self.setup.fps, self.host.ignore_20_max_fps)
                && view_into(&self.world, id, peer.viewport, &mut self.view)
            {
                if let Some(ending) = ending {
                    self.view
                        .hud
                        .countdowns
                        .retain(|countdown| countdown.meter != ending.meter);
                    self.view.hud.countdowns.push(ending);
                }
                self.outbox.send(address, |out| {
                    peer.write_frame(out, &self.view, &self.world, self.clock.ticks)
                });
            }
        }
    }
}
