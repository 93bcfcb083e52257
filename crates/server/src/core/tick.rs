//! One tick: step the world, tell what happened, send the frames.

use std::time::Instant;

use xpilot_sim::{Command, World};

use super::Core;
use super::ending::Timer;

/// With `noQuit` off.
const SECONDS_FOR_A_FIRST_PILOT: u32 = 300;

impl Core {
    pub(super) fn tick(&mut self, now: Instant) {
        self.ticks = self.ticks.wrapping_add(1);
        self.counts.ticks += 1;
        self.tend_connections(now);
        self.run_timers();
        if self.is_deserted()
            && !self.host.no_quit
            && self.ticks / u32::from(self.setup.fps) >= SECONDS_FOR_A_FIRST_PILOT
        {
            self.stop_because("nobody has come, and noQuit is off");
        }
        if self.next_tick.is_some() {
            self.make_changes(now);
            self.play();
            self.send_frames();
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

    fn play(&mut self) {
        let is_frozen = self.is_frozen();
        let is_watched = self.peers.values().any(|peer| peer.pilot().is_some());
        let is_running = (is_watched || self.host.idle_run) && !is_frozen;
        if is_running {
            self.robots
                .fly(&self.world, &mut self.view, &mut self.commands);
        }
        // A game that stands still takes a step to let pilots come and go, or to carry out an order.
        let can_wait = |it: &Command| {
            matches!(
                it,
                Command::Input(..) | Command::Tune(..) | Command::Bank(..)
            )
        };
        if is_running || !self.commands.iter().all(can_wait) {
            self.step();
        } else if is_frozen {
            // What the pilot taps meanwhile must not go off when the game resumes.
            let is_input = |command: &Command| matches!(command, Command::Input(..));
            let last = self.commands.extract_if(.., |it| is_input(it)).last();
            self.commands.extend(last);
        }
    }

    fn step(&mut self) {
        let events = match &mut self.tape {
            Some(tape) => tape.recorder.step(&mut self.world, &self.commands),
            None => self.world.step(&self.commands),
        };
        let events = events.to_vec();
        self.commands.clear();
        (self.peers.values_mut()).for_each(|peer| peer.allow_more_commands());
        self.report_scores();
        for event in &events {
            self.report(event);
            self.let_robots_react(event);
        }
    }

    fn send_frames(&mut self) {
        let grid = self.setup.map.grid();
        let ending = self.shutdown.as_ref().or(self.intermission.as_ref());
        let ending = ending.and_then(Timer::countdown);
        for (&address, peer) in &mut self.peers {
            peer.send_motd(&self.motd);
            peer.send_login_segments(address, self.ticks, &mut self.outbox);
            let view_into = match peer.guest.is_operator() {
                true => World::owners_view_into,
                false => World::view_into,
            };
            if let Some(id) =
                peer.due_a_frame(self.ticks, self.setup.fps, self.host.ignore_20_max_fps)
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
                    peer.write_frame(out, &self.view, grid, self.ticks)
                });
            }
        }
    }
}
