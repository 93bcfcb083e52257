//! One tick: step the world, tell what happened, send the frames.

use std::time::Instant;

use super::Core;

/// With `noQuit` off.
const SECONDS_FOR_A_FIRST_PILOT: u32 = 300;

impl Core {
    pub(super) fn tick(&mut self, now: Instant) {
        self.ticks = self.ticks.wrapping_add(1);
        self.expire_tickets(now);
        while let Some((address, fault)) = self
            .peers
            .iter()
            .find_map(|(&address, peer)| Some((address, peer.fault(now)?)))
        {
            self.dismiss(address, fault);
        }

        self.count_down_ending();
        let is_deserted = self.peers.is_empty() && self.tickets.is_empty();
        if is_deserted
            && !self.host.no_quit
            && self.ticks / u32::from(self.setup.fps) >= SECONDS_FOR_A_FIRST_PILOT
        {
            tracing::info!("stopping, since nobody has come and noQuit is off");
            return self.stop();
        }

        let running = self.host.idle_run || self.peers.values().any(|peer| peer.pilot().is_some());
        if running {
            self.robots
                .fly(&self.world, &mut self.view, &mut self.commands);
        }
        // A game that waits for people still lets robots come and go.
        if running || !self.commands.is_empty() {
            let events = self.world.step(&self.commands).to_vec();
            self.commands.clear();
            self.report_scores();
            for event in &events {
                self.report(event);
                self.let_robots_react(event);
            }
        }
        self.send_frames();
    }

    fn send_frames(&mut self) {
        let grid = self.setup.map.grid();
        for (&address, peer) in &mut self.peers {
            peer.begin_tick(&self.motd);
            peer.send_login_segments(address, self.ticks, &mut self.outbox);
            if let Some(id) =
                peer.due_a_frame(self.ticks, self.setup.fps, self.host.ignore_20_max_fps)
                && self.world.view_into(id, peer.viewport, &mut self.view)
            {
                if let Some(ending) = self.ending {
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
